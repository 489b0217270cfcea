//! The animation of `ab-test`: its frames, quantities and results.

use std::cell::RefCell;
use std::rc::Rc;

use bayescope::plain::Value;
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{Animation, AnimationInput};
use bayescope_scene::frame::Frame;
use bayescope_scene::iterative::timeline::StepPosition;
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::question::{self, IntervalRule, Quantity, Question};
use bayescope_scene::results::{ResultValue, Results};

use super::analysis::{Analysis, Prior};
use super::data_panel::draw_data;
use super::densities::{self, DIFFERENCE_PANEL, GROUPS_PANEL, LIFT_PANEL};
use super::groups::{estimate_dispersion, find_invalid_row, name_group};
use super::history::History;
use super::numbers::add_readouts;
use super::parameters::{GROUP, GROUP_COUNT, Input, Outcome};
use super::timeline::GroupTimeline;
use super::view::View;

/// Beyond this step, one observation moves the curves too little to be worth drawing the motion.
const MAX_INTERPOLATED_STEP: f64 = 50.0;
/// The points of the history: of data with an order, and of a smooth curve or a preview.
const FINE_POINT_COUNT: u32 = 120;
const COARSE_POINT_COUNT: u32 = 24;
const MAX_CACHED_ANALYSES: usize = 4;

struct AbTestAnimation {
    settings: Settings,
    outcome: Outcome,
    /// Why the typed numbers are inconsistent. They are accepted, so that they can be typed in any order.
    problem: Option<Message>,
    inference: Rc<Inference>,
}

/// What is reused when only the view changes.
struct Inference {
    prior: Prior,
    timeline: Rc<GroupTimeline>,
    history: History,
    /// The latest analyses, each with its time.
    analyses: RefCell<Vec<(f64, Option<Rc<Analysis>>)>>,
}

impl Inference {
    fn analyze(&self, t: f64) -> Option<Rc<Analysis>> {
        let mut analyses = self.analyses.borrow_mut();
        if let Some((_, analysis)) = analyses.iter().find(|(time, _)| *time == t) {
            return analysis.clone();
        }
        analyses.truncate(MAX_CACHED_ANALYSES - 1);
        analyses.insert(0, (t, Analysis::new(self.prior, self.timeline.summarize(t)).map(Rc::new)));
        analyses[0].1.clone()
    }
}

pub fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let AnimationInput { settings, data, .. } = *input;
    let (outcome, source) = (Outcome::from_settings(settings), Input::from_settings(settings));
    let last_group = settings.integer(GROUP_COUNT).max(2) - 1;
    let groups = if source == Input::Table { GROUP.map(|key| settings.integer(key).min(last_group)) } else { [0, 1] };
    let previous = input.previous.and_then(|(animation, _)| animation.downcast_ref::<AbTestAnimation>());
    let reusable = previous.filter(|previous| {
        let timeline = &previous.inference.timeline;
        Rc::ptr_eq(&timeline.data.columns, &data.columns) && timeline.groups == groups && previous.outcome == outcome
    });
    let mut problem = None;
    let timeline = if let Some(previous) = reusable {
        previous.inference.timeline.clone()
    } else if let Some((row, key)) = find_invalid_row(data, outcome) {
        if source != Input::Typed {
            return Err(Message::numbers("problem.in-row", &[row as f64 + 1.0]).with_argument(key.into()));
        }
        problem = Some(Message::new("invalid.in-group").with_argument(name_group(data, row)).with_argument(key.into()));
        let no_data = Dataset::new(data.names.clone(), Vec::new(), vec![Vec::new(); data.columns.len()]);
        Rc::new(GroupTimeline::new(no_data, groups))
    } else {
        Rc::new(GroupTimeline::new(data.clone(), groups))
    };
    let inference = if let Some(previous) = reusable.filter(|_| input.has_same_results) {
        previous.inference.clone()
    } else {
        let prior = Prior::from_settings(settings);
        let point_count = if input.is_preview || data.row_count() <= 2 { COARSE_POINT_COUNT } else { FINE_POINT_COUNT };
        let history = History::new(&timeline, prior, point_count);
        Rc::new(Inference { prior, timeline, history, analyses: RefCell::default() })
    };
    Ok(Box::new(AbTestAnimation { settings: settings.clone(), outcome, problem, inference }))
}

impl AbTestAnimation {
    fn analyze(&self, t: f64) -> Option<Rc<Analysis>> {
        self.inference.analyze(t).filter(|_| self.problem.is_none())
    }

    fn analyze_all_data(&self) -> Option<Rc<Analysis>> {
        self.analyze(self.step_count().into())
    }

    /// It is the same at every step, so that no panel appears during playback.
    fn shows_lift(&self) -> bool {
        self.analyze_all_data().is_none_or(|analysis| analysis.has_meaningful_lift())
    }

    fn group_names(&self) -> [Message; 2] {
        let timeline = &self.inference.timeline;
        timeline.groups.map(|index| name_group(&timeline.data, index))
    }

    fn list_quantities(&self, analysis: &Analysis) -> Vec<Quantity> {
        let [a, b] = self.group_names();
        let difference = Message::new("label.difference").with_argument(a.clone()).with_argument(b.clone());
        vec![
            Quantity::from_univariate("quantity.difference", difference, analysis.difference.clone())
                .in_panel(DIFFERENCE_PANEL),
            Quantity::from_univariate("quantity.lift", "quantity.lift".into(), analysis.lift.clone())
                .in_panel(LIFT_PANEL),
            Quantity::from_univariate("quantity.group-a", a, analysis.posteriors[0].clone()),
            Quantity::from_univariate("quantity.group-b", b, analysis.posteriors[1].clone()),
        ]
    }

    /// Why there is no posterior.
    fn explain_missing_posterior(&self) -> Message {
        let key = self.outcome.select(["problem.overflow", "caption.needs-exposure", "caption.needs-spread"]);
        self.problem.clone().unwrap_or(key.into())
    }

    fn describe_group(&self, step: u32, side: usize, analysis: Option<&Analysis>) -> Value {
        let timeline = &self.inference.timeline;
        let data = timeline.summarize(step.into())[side];
        let summary = if self.outcome == Outcome::Mean {
            vec![("n", data.size.into()), ("mean", data.mean.into()), ("sd", data.sd().into())]
        } else {
            vec![("n", data.size.into()), ("sum", data.sum.into())]
        };
        let mut fields = vec![("index", (timeline.groups[side] as f64).into()), ("summary", Value::Object(summary))];
        fields.extend(analysis.map(|analysis| ("posterior", analysis.descriptions[side].clone())));
        Value::Object(fields)
    }
}

impl Animation for AbTestAnimation {
    fn step_count(&self) -> u32 {
        self.inference.timeline.step_count()
    }

    /// The user's own numbers open on their answer.
    fn initial_step(&self) -> u32 {
        if Input::from_settings(&self.settings) == Input::Simulated { 0 } else { self.step_count() }
    }

    fn playback_speed(&self) -> (f64, f64) {
        (4.0, 14.0)
    }

    fn draw(&mut self, t: f64, context: &RenderContext) -> Result<Frame, Message> {
        let step = f64::from(StepPosition::from_time(t).step);
        let shows_lift = self.shows_lift();
        let at_step = self.analyze(step);
        let interpolated = self.analyze(if t < MAX_INTERPOLATED_STEP { t } else { step }).or_else(|| at_step.clone());
        let Inference { timeline, history, .. } = &*self.inference;
        let view = &View {
            context,
            settings: &self.settings,
            outcome: self.outcome,
            timeline,
            names: self.group_names(),
            summaries: timeline.summarize(step),
            at_step: at_step.as_deref(),
        };
        let mut frame = Frame::default();
        let mut question = None;
        if let Some((plotted, at_step)) = interpolated.as_deref().zip(view.at_step) {
            question = Question::read(&self.settings, &|| self.list_quantities(at_step));
            if let Some((question, other)) =
                question.as_mut().zip(Question::read(&self.settings, &|| self.list_quantities(plotted)))
            {
                question.plotted = other.plotted;
            }
            frame.panels.push(densities::draw_groups(view, plotted, at_step));
            frame.panels.push(densities::draw_difference(view, plotted, at_step, question.as_ref()));
            frame.panels.extend(shows_lift.then(|| densities::draw_lift(view, plotted, at_step, question.as_ref())));
            add_readouts(&mut frame, view, at_step, shows_lift);
        } else {
            for id in [GROUPS_PANEL, DIFFERENCE_PANEL].into_iter().chain(shows_lift.then_some(LIFT_PANEL)) {
                frame.panels.push(densities::create_empty_panel(view, id, self.explain_missing_posterior()));
            }
        }
        frame.panels.insert(2, history.draw_probability(view));
        frame.panels.extend([history.draw_losses(view), draw_data(view)]);
        if let Some(question) = question {
            question.draw(&mut frame, context);
        }
        let sizes = view.summaries.map(|summary| summary.size);
        frame.status = if step == 0.0 {
            "status.prior".into()
        } else {
            Message::numbers(self.outcome.select(["status.trials", "status.exposure", "status.sizes"]), &sizes)
        };
        Ok(frame)
    }

    fn results(&mut self, step: u32) -> Result<Results, Message> {
        let Inference { prior, timeline, .. } = &*self.inference;
        let analysis = self.analyze(step.into());
        let groups = [0, 1].map(|side| self.describe_group(step, side, analysis.as_deref()));
        let mut results = Results(vec![
            ("outcome", ResultValue::Tag(self.outcome.select(["proportion", "rate", "mean"]))),
            ("data", ResultValue::from_dataset(&timeline.data, timeline.data.row_count())),
            ("prior", ResultValue::Plain(prior.to_value())),
            ("groupNames", ResultValue::Messages(self.group_names().into())),
            ("groups", ResultValue::Plain(Value::List(groups.into()))),
        ]);
        let Some(analysis) = analysis else { return Ok(results) };
        let (comparison, mass) = (analysis.comparison(), IntervalRule::read(&self.settings).mass);
        let describe_interval = |(low, high)| ResultValue::Numbers(vec![low, high]);
        results.0.extend([
            ("probabilityGreater", ResultValue::Number(comparison.probability_greater)),
            ("expectedLoss", ResultValue::Numbers(comparison.expected_loss.into())),
            ("mass", ResultValue::Number(mass)),
            ("differenceInterval", describe_interval(analysis.difference.interval(mass))),
        ]);
        results.0.extend(self.shows_lift().then(|| ("liftInterval", describe_interval(analysis.lift.interval(mass)))));
        question::add_results(&mut results, &self.settings, &self.list_quantities(&analysis));
        Ok(results)
    }

    /// Before there is a posterior, those of the last step stand in, so that a question can be chosen.
    fn quantities(&self, step: u32) -> Vec<Quantity> {
        let analysis = self.analyze(step.into()).or_else(|| self.analyze_all_data());
        analysis.map(|analysis| self.list_quantities(&analysis)).unwrap_or_default()
    }

    fn column_names(&self) -> Option<Vec<Message>> {
        let keys: &[_] = match Input::from_settings(&self.settings) {
            Input::Table => return None,
            _ if self.inference.timeline.data.columns.len() == 2 => &["name.group", "axis.x"],
            _ => self.outcome.select([
                &["name.group", "name.successes", "axis.trials"],
                &["name.group", "name.events", "axis.exposure"],
                &["name.group", "axis.mean", "name.size", "name.sd"],
            ]),
        };
        Some(keys.iter().copied().map(Message::new).collect())
    }

    fn notes(&self) -> Vec<Message> {
        let timeline = &self.inference.timeline;
        let mut notes = Vec::new();
        if self.analyze_all_data().is_none() {
            notes.push(self.explain_missing_posterior());
        }
        let (dispersion, standard_error) = estimate_dispersion(&timeline.totals);
        if self.outcome == Outcome::Rate && timeline.data.columns.len() == 2 && dispersion > 1.0 + 3.0 * standard_error
        {
            notes.push(Message::numbers("note.overdispersed", &[dispersion]));
        }
        notes
    }
}
