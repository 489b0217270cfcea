//! The timeline: step 0 has the data alone, and each later step adds one replicated dataset to the fit. The last
//! one also cross-validates it.

use std::any::Any;
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use bayescope::nonconjugate::Likelihood;
use bayescope::sampler::Loo;
use bayescope_scene::demo::{Animation, AnimationInput};
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::results::{ResultColumn, ResultValue};
use bayescope_scene::{
    Clock, Control, Dataset, Frame, Message, Panel, PanelKind, Quality, Results, SliderValue, Widget, round,
};

use super::checks::{Histograms, describe_comparison, draw_loo};
use super::coefficients::{compute_unpooled_effects, draw_coefficients, draw_groups};
use super::curve::{Curve, FittedCurve, Scatter, draw_curve, get_response_name};
use super::design::Design;
use super::fit::{Fit, Goal, Outcome};
use super::numbers;
use super::parameters::{COLUMN_COUNT, PREDICT_AT, PREDICT_GROUP, ROLE, Role, Specification};
use super::prediction::{Prediction, Query, draw_prediction};
use super::validation::REPLICATE_COUNT;
use crate::keys;

/// With more controls of one kind than this, they start folded.
const MAX_PRIMARY_ROLE_COUNT: usize = 12;
const MAX_PRIMARY_INPUT_COUNT: usize = 4;

/// What the panels derive from the draws.
struct Summaries {
    curve: Curve,
    prediction: Prediction,
    unpooled_effects: Vec<f64>,
}

struct GlmAnimation {
    data: Dataset,
    fit: Rc<Fit>,
    pinned: Option<Rc<Fit>>,
    query: Query,
    /// The predictor along x, or 0 if there is none.
    x_column: usize,
    scatter: Scatter,
    /// Empty unless the data are simulated.
    true_weights: Vec<f64>,
    summaries: OnceCell<Summaries>,
    pinned_curve: OnceCell<Curve>,
    histograms: OnceCell<Histograms>,
    /// What the last interim frame showed.
    interim_stage: Option<Stage>,
}

/// The work in progress.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Sampling,
    Validating,
}

pub fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let settings = input.settings;
    let mut data = input.data.clone();
    if settings.integer(COLUMN_COUNT) != data.columns.len() {
        return Err("problem.mismatch".into());
    }
    // Unnamed columns are x₁, x₂, …, but the first is the response here.
    if data.names[0].key == "axis.x-of" {
        data.names.rotate_right(1);
        data.names[0] = "axis.y".into();
    }
    let specification =
        Specification::from_settings(settings, if input.is_preview { Quality::Preview } else { Quality::Final });
    let is_numeric = |column| {
        data.list_labels(column).is_empty() && matches!(specification.roles[column], Role::Predictor | Role::Unused)
    };
    let has_editable_points = specification.likelihood.has_scale() && (0..data.columns.len()).all(is_numeric);
    let previous = input.previous.and_then(|(previous, _)| previous.downcast_ref::<GlmAnimation>());
    let mut existing: Vec<Rc<Fit>> = Vec::new();
    if let Some(previous) = previous {
        existing.extend([&previous.fit].into_iter().chain(&previous.pinned).cloned());
    }
    let pinned = input.pinned.clone().and_then(|pinned| pinned.downcast::<Fit>().ok());
    let pinned = pinned.map(|pinned| existing.iter().find(|fit| fit.matches_fit(&pinned)).cloned().unwrap_or(pinned));
    let fit = existing.iter().chain(&pinned).find(|fit| fit.matches(&data, &specification)).cloned();
    let fit = fit.unwrap_or_else(|| Rc::new(Fit::new(&data, specification)));

    let design = get_design(&fit);
    let is_plottable = |&column: &usize| {
        (1..data.columns.len()).contains(&column) && design.is_none_or(|design| design.is_predictor(column))
    };
    let x_column = [settings.integer(keys::X_COLUMN)].into_iter().chain(1..data.columns.len()).find(is_plottable);
    let x_column = x_column.unwrap_or(0);
    let group_index = settings.integer(PREDICT_GROUP).checked_sub(1);
    let query = Query { row: settings.numbers(PREDICT_AT).to_vec(), group_index };
    let mut scatter = Scatter::new(&data, design, x_column, &query);
    scatter.is_editable = has_editable_points && x_column > 0;
    let true_weights = if settings.is_simulated { settings.numbers(keys::TRUE_WEIGHTS).to_vec() } else { Vec::new() };
    Ok(Box::new(GlmAnimation {
        data,
        fit,
        pinned,
        query,
        x_column,
        scatter,
        true_weights,
        summaries: OnceCell::new(),
        pinned_curve: OnceCell::new(),
        histograms: OnceCell::new(),
        interim_stage: None,
    }))
}

fn get_design(fit: &Fit) -> Option<&Design> {
    fit.regression.as_ref().ok().map(|regression| &regression.design)
}

fn get_goal(step: u32) -> Goal {
    if step as usize == REPLICATE_COUNT { Goal::CrossValidation } else { Goal::Replicates }
}

/// The cross-validation that `step` shows, if there is any.
fn get_loo(outcome: &Outcome, step: u32) -> Option<&Loo> {
    outcome.get_loo().filter(|_| get_goal(step) == Goal::CrossValidation)
}

impl GlmAnimation {
    /// The estimates that `step` shows, if there are any.
    fn get_outcome(&self, step: u32) -> Option<&Outcome> {
        self.fit.get_outcome().filter(|_| step > 0)?.ok()
    }

    fn get_pinned_outcome(&self) -> Option<&Outcome> {
        self.pinned.as_ref()?.get_outcome()?.ok()
    }

    fn compute_curve(&self, outcome: &Outcome) -> Curve {
        let factor = get_design(&self.fit).and_then(|design| design.find_factor(self.x_column));
        Curve::new(outcome, &self.scatter, factor, &self.query)
    }

    fn get_summaries(&self, outcome: &Outcome) -> &Summaries {
        self.summaries.get_or_init(|| Summaries {
            curve: self.compute_curve(outcome),
            prediction: Prediction::new(outcome, &self.query),
            unpooled_effects: compute_unpooled_effects(outcome),
        })
    }

    fn draw_replicates(&self, context: &RenderContext, outcome: Option<&Outcome>, replicate_count: usize) -> Panel {
        let likelihood = get_design(&self.fit).map_or(Likelihood::Gaussian, |design| design.likelihood);
        let create_histograms = |replicates| Histograms::new(&self.data, likelihood, replicates);
        let histograms = match outcome.and_then(|outcome| outcome.replicates.get()) {
            Some(replicates) => self.histograms.get_or_init(|| create_histograms(replicates)),
            None => &create_histograms(&[]),
        };
        let panel = histograms.draw(context, get_response_name(&self.data), replicate_count);
        // The group effects are the third main panel, and a fourth would make all too narrow.
        let has_groups = get_design(&self.fit).is_some_and(|design| design.groups.is_some());
        if has_groups { Panel { kind: PanelKind::Minor, ..panel } } else { panel }
    }

    fn draw_data(&self, context: &RenderContext, step: u32) -> Frame {
        let mut panels = vec![draw_curve(context, &self.scatter, None), draw_coefficients(context, None, None, &[])];
        panels.extend(get_design(&self.fit).and_then(|design| draw_groups(context, design, None)));
        panels.push(self.draw_replicates(context, None, 0));
        panels.extend([draw_prediction(context, &get_response_name(&self.data), None), draw_loo(context, None, 0)]);
        let error = match &self.fit.regression {
            Err(error) => Some(error),
            Ok(_) => self.fit.get_outcome().filter(|_| step > 0).and_then(Result::err),
        };
        if error.is_none() {
            panels[1].caption = if step == 0 { "caption.data-only" } else { "caption.sampling" }.into();
        }
        let status = if error.is_some() { "status.unfit" } else { "status.data-only" }.into();
        Frame { status, panels, warning: error.cloned(), ..Frame::default() }
    }

    fn draw_fit(&self, context: &RenderContext, outcome: &Outcome, step: u32) -> Frame {
        let (design, pinned) = (&outcome.regression.design, self.get_pinned_outcome());
        let Summaries { curve, prediction, unpooled_effects } = self.get_summaries(outcome);
        let replicate_count = outcome.replicate_draws.sample_count().min(step as usize);
        let fitted = FittedCurve {
            design,
            curve,
            pinned: pinned.map(|pinned| self.pinned_curve.get_or_init(|| self.compute_curve(pinned))),
            prediction,
            replicate_index: replicate_count - 1,
        };
        let mut coefficients = draw_coefficients(context, Some(outcome), pinned, &self.true_weights);
        let mut loo = draw_loo(context, get_loo(outcome, step), self.data.row_count());
        let is_validated = |outcome: &Outcome| get_goal(step) == Goal::CrossValidation && outcome.loo.get().is_some();
        // While the pin is the current model, there is nothing to compare.
        let compared =
            pinned.filter(|pinned| !std::ptr::eq(*pinned, outcome) && is_validated(outcome) && is_validated(pinned));
        if let Some(pinned) = compared {
            for caption in [&mut coefficients.caption, &mut loo.caption] {
                let sentences = [describe_comparison(outcome, pinned), std::mem::take(caption)];
                *caption = sentences.into_iter().fold("sentences".into(), Message::with_argument);
            }
        }
        let status_key = match outcome.quality {
            Quality::Preview => "status.preview",
            Quality::Final if outcome.posterior.is_converged() => "status.converged",
            Quality::Final => {
                coefficients.caption = "caption.not-converged".into();
                "status.not-converged"
            }
        };
        let mut panels = vec![draw_curve(context, &self.scatter, Some(&fitted)), coefficients];
        panels.extend(draw_groups(context, design, Some((outcome, unpooled_effects))));
        panels.push(self.draw_replicates(context, Some(outcome), replicate_count));
        let response_name = get_response_name(&self.data);
        panels.extend([draw_prediction(context, &response_name, Some((design.likelihood, prediction))), loo]);
        let status = Message::numbers(status_key, &[replicate_count as f64]);
        let warning = outcome.describe_warnings().into_iter().next();
        let mut frame = Frame { status, panels, warning, ..Frame::default() };
        numbers::add_readouts(&mut frame, outcome, get_loo(outcome, step), compared, prediction);
        numbers::add_equations(&mut frame, outcome);
        frame
    }

    /// Gives the control of one column's prediction input that column's labels or range.
    fn adjust_input_control(&self, control: &mut Control) {
        let (column, value) = (control.instance_index, control.entries[0].value);
        let labels = self.data.list_labels(column);
        if labels.is_empty() {
            let range = self.data.extent(column).to_axis_range().padded(0.1);
            let [min, max] = [range.min, range.max].map(|end| round::to_resolution(end, range.width() / 10.0));
            let Interval { min, max } = Interval::new(min, max).including(value);
            control.entries[0] = SliderValue { min, max, ..control.entries[0] };
        } else {
            convert_to_choice(control, labels.into_iter().map(Message::literal).collect());
        }
    }
}

fn convert_to_choice(control: &mut Control, options: Vec<Message>) {
    let max = options.len() as f64 - 1.0;
    let value = libm::round(control.entries[0].value).clamp(0.0, max);
    control.entries[0] = SliderValue { value, min: 0.0, max, log: false, integer: true };
    (control.widget, control.options) = (Widget::Choice, options);
}

impl Animation for GlmAnimation {
    fn step_count(&self) -> u32 {
        if self.data.row_count() == 0 { 0 } else { REPLICATE_COUNT as u32 }
    }

    fn initial_step(&self) -> u32 {
        self.step_count()
    }

    fn compute_until(&mut self, t: f64, clock: Clock, deadline: f64) -> f64 {
        if t == 0.0 {
            return 1.0;
        }
        let goal = get_goal(t.ceil() as u32);
        let fraction = self.fit.compute_until(goal, clock, deadline);
        match &self.pinned {
            Some(pinned) if fraction == 1.0 => pinned.compute_until(goal, clock, deadline),
            _ => fraction,
        }
    }

    fn draw(&mut self, t: f64, context: &RenderContext) -> Result<Frame, Message> {
        let step = t.ceil() as u32;
        Ok(match self.get_outcome(step) {
            Some(outcome) => self.draw_fit(context, outcome, step),
            None => self.draw_data(context, step),
        })
    }

    fn advance_interim_stage(&mut self) -> bool {
        let stage = Some(if self.fit.get_outcome().is_some() { Stage::Validating } else { Stage::Sampling });
        std::mem::replace(&mut self.interim_stage, stage) != stage
    }

    fn results(&mut self, step: u32) -> Result<Results, Message> {
        let mut results = Results(vec![("data", ResultValue::from_dataset(&self.data, self.data.row_count()))]);
        if let Ok(regression) = &self.fit.regression {
            numbers::add_model_results(&mut results, regression);
        }
        if let Some(outcome) = self.get_outcome(step) {
            let Summaries { prediction, unpooled_effects, .. } = self.get_summaries(outcome);
            numbers::add_posterior_results(
                &mut results,
                outcome,
                get_loo(outcome, step),
                self.get_pinned_outcome(),
                prediction,
            );
            results.0.push(("unpooledEffects", ResultValue::Numbers(unpooled_effects.clone())));
        }
        Ok(results)
    }

    fn row_results(&mut self, step: u32, rows: Range<usize>) -> Result<Vec<ResultColumn>, Message> {
        Ok(self
            .get_outcome(step)
            .map_or_else(Vec::new, |outcome| numbers::list_row_results(outcome, get_loo(outcome, step), rows)))
    }

    fn pinned_state(&self, _step: u32) -> Option<Rc<dyn Any>> {
        Some(self.fit.clone())
    }

    fn column_names(&self) -> Option<Vec<Message>> {
        Some(self.data.names.clone())
    }

    fn adjust_controls(&self, controls: &mut Vec<Control>) {
        let design = get_design(&self.fit);
        let column_count = self.data.columns.len();
        let is_input =
            |column| design.is_some_and(|design| design.is_predictor(column) || design.trials_column == Some(column));
        let input_count = (0..column_count).filter(|&column| is_input(column)).count();
        controls.retain_mut(|control| {
            if control.key == ROLE.0 {
                control.primary = column_count - 1 <= MAX_PRIMARY_ROLE_COUNT;
                return control.instance_index > 0;
            } else if control.key == PREDICT_AT.0 {
                control.primary = input_count <= MAX_PRIMARY_INPUT_COUNT;
                self.adjust_input_control(control);
                return is_input(control.instance_index);
            } else if control.key == PREDICT_GROUP.0 {
                let Some(groups) = design.and_then(|design| design.groups.as_ref()) else { return false };
                convert_to_choice(
                    control,
                    ["option.new-group".into()].into_iter().chain(groups.names.clone()).collect(),
                );
            } else if control.key == keys::X_COLUMN.0 {
                control.entries[0].value = self.x_column as f64;
                control.options.clone_from(&self.data.names);
                return input_count > 1;
            }
            true
        });
    }
}
