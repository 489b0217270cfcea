//! The animation shared by all conjugate models: a timeline of observations, earlier and pinned posteriors, and
//! learning curves.

mod checkpoints;
pub mod estimates;
mod learning_curves;
mod snapshot;
mod summarized;

use std::any::Any;
use std::rc::Rc;

use bayescope::plain::Plain;
use bayescope::{Conjugate, Model, OnlineUpdater, Update};
use checkpoints::PosteriorCheckpoints;
use learning_curves::LearningCurves;
pub use snapshot::{ConjugateDemo, PosteriorSnapshot};
pub use summarized::FromSummary;

use crate::data::dataset::Dataset;
use crate::data::summary::SummaryKind;
use crate::demo::{Animation, AnimationInput};
use crate::frame::Frame;
use crate::interval::Interval;
use crate::iterative::timeline::StepPosition;
use crate::message::Message;
use crate::parameter::settings::Settings;
use crate::pin::PinnedPosterior;
use crate::plot::RenderContext;
use crate::question::{self, Quantity, Question};
use crate::results::{ResultValue, Results};

/// How many earlier posteriors show behind the current one.
const MAX_EARLIER_POSTERIORS: i32 = 4;

/// Unwraps the `Distribution` variant that the model is known to give, or returns `problem.mismatch`.
#[macro_export]
macro_rules! expect_family {
    ($family:ident, $distribution:expr) => {
        match $distribution {
            bayescope::Distribution::$family(distribution) => distribution,
            _ => return Err("problem.mismatch".into()),
        }
    };
}
pub use expect_family;

struct ConjugateAnimation {
    demo: Rc<dyn ConjugateDemo>,
    settings: Settings,
    model: Model,
    data: Dataset,
    cache: Rc<InferenceCache>,
    pinned: Option<Update>,
}

/// Results that need a pass over the data, reused when only view settings change.
struct InferenceCache {
    prior: Update,
    checkpoints: Rc<PosteriorCheckpoints>,
    extents: Vec<Interval>,
    learning_curves: LearningCurves,
}

/// An updater for `model`. Unlike dispatch through [`Model`], this links only that one model into an engine.
pub fn create_updater<M: Conjugate + 'static>(model: M) -> Box<dyn OnlineUpdater> {
    let empty = model.empty();
    Box::new((model, empty))
}

/// The previous demo, if it differs only in view settings or in points whose drag is in progress.
pub fn find_reusable_demo<'a, L: ConjugateDemo>(input: &AnimationInput<'a>) -> Option<&'a L> {
    let previous = input.previous?.0.downcast_ref::<ConjugateAnimation>()?;
    let is_similar =
        input.has_same_results || input.is_preview && previous.settings.equals_ignoring_groups(input.settings, &[]);
    (&*previous.demo as &dyn Any).downcast_ref().filter(|_| is_similar)
}

pub fn create_animation<M>(
    input: &AnimationInput,
    model: M,
    demo: Box<dyn ConjugateDemo>,
) -> Result<Box<dyn Animation>, Message>
where
    M: Conjugate + Into<Model> + 'static,
{
    let updater = create_updater(model.clone());
    create_dyn_animation(input, model.into(), &*updater, updater.clone_box(), demo)
}

/// As [`create_animation`], for a model of one column, whose data may be a typed summary.
pub fn create_univariate_animation<M>(
    input: &AnimationInput,
    model: M,
    demo: Box<dyn ConjugateDemo>,
) -> Result<Box<dyn Animation>, Message>
where
    M: Conjugate<Statistic: FromSummary> + Into<Model> + 'static,
{
    let statistic = match input.data.statistic() {
        Some(summary) => M::Statistic::from_summary(summary, &model.empty())?,
        None => model.empty(),
    };
    let updater = Box::new((model.clone(), statistic));
    create_dyn_animation(input, model.clone().into(), &*create_updater(model), updater, demo)
}

/// `prior_updater` holds no data, and `updater` holds those that precede the first row.
fn create_dyn_animation(
    input: &AnimationInput,
    model: Model,
    prior_updater: &dyn OnlineUpdater,
    updater: Box<dyn OnlineUpdater>,
    demo: Box<dyn ConjugateDemo>,
) -> Result<Box<dyn Animation>, Message> {
    let AnimationInput { settings, data, .. } = *input;
    let previous = input
        .previous
        .and_then(|(animation, _)| animation.downcast_ref::<ConjugateAnimation>())
        .filter(|_| input.has_same_results);
    let cache = if let Some(previous) = previous {
        previous.cache.clone()
    } else {
        model.check(&data.column_slices())?;
        let checkpoints = Rc::new(PosteriorCheckpoints::new(updater, data));
        let extents = data.extents();
        Rc::new(InferenceCache {
            prior: prior_updater.compute_update()?,
            learning_curves: LearningCurves::new(&checkpoints, &*demo, data.row_count())?,
            checkpoints,
            extents,
        })
    };
    let pinned = input.pinned.as_deref().and_then(|pinned| PinnedPosterior::decode(pinned, &cache.prior));
    Ok(Box::new(ConjugateAnimation {
        demo: demo.into(),
        settings: settings.clone(),
        model,
        data: data.clone(),
        cache,
        pinned,
    }))
}

impl ConjugateAnimation {
    fn list_quantities(&self, update: &Update) -> Vec<Quantity> {
        self.demo.quantities(update, &self.settings, &self.data).unwrap_or_default()
    }

    /// The evidence of counts depends on each of them, and not only on their total.
    fn has_evidence(&self) -> bool {
        self.data.statistic().is_none_or(|summary| summary.kind != SummaryKind::Total)
    }
}

impl Animation for ConjugateAnimation {
    fn step_count(&self) -> u32 {
        self.data.row_count() as u32
    }

    fn draw(&mut self, t: f64, context: &RenderContext) -> Result<Frame, Message> {
        let InferenceCache { prior, checkpoints, extents, learning_curves } = &*self.cache;
        let position = StepPosition::from_time(t);
        let n = position.step as usize;
        let at_step = checkpoints.update(n as f64)?;
        let interpolated = if t == n as f64 { at_step.clone() } else { checkpoints.update(t)? };
        let read_question = |update: &Update| Question::read(&self.settings, &|| self.list_quantities(update));
        let mut question = read_question(&at_step);
        if t != n as f64
            && let Some((question, interpolated)) = question.as_mut().zip(read_question(&interpolated))
        {
            question.plotted = interpolated.plotted;
        }
        let snapshot = PosteriorSnapshot {
            settings: &self.settings,
            model: &self.model,
            data: &self.data,
            extents,
            n,
            step_fraction: position.fraction,
            interpolated,
            prior,
            question: question.as_ref(),
            at_step,
            moments: checkpoints.moments(n),
            earlier_updates: if context.viewport.hides_history {
                Vec::new()
            } else {
                compute_earlier_updates(checkpoints, t)?
            },
            pinned: self.pinned.as_ref(),
            checkpoints,
        };
        let mut frame = self.demo.draw(&snapshot, context)?;
        frame.status = if snapshot.is_prior() {
            "status.prior".into()
        } else {
            Message::numbers("status.observations", &[snapshot.at_step.n])
        };
        if let Some(question) = &question {
            question.draw(&mut frame, context);
        }
        // A summary does not say in which order its observations came.
        if self.data.statistic().is_none() {
            learning_curves.draw(&mut frame, &snapshot, &self.demo, context);
        }
        if self.has_evidence() {
            frame.add_readout("readout.evidence", Message::numbers("precise", &[snapshot.at_step.log_evidence + 0.0]));
        }
        Ok(frame)
    }

    fn results(&mut self, step: u32) -> Result<Results, Message> {
        let update = self.cache.checkpoints.update(step.into())?;
        let extra_field = self.demo.extra_result(&update);
        let quantities = self.list_quantities(&update);
        let Update { n, posterior, predictive, log_evidence } = update;
        let mut fields = vec![
            ("model", ResultValue::Plain(self.model.to_value())),
            ("data", ResultValue::from_dataset(&self.data, step as usize)),
            ("n", ResultValue::Number(n)),
            ("posterior", ResultValue::Plain(posterior.to_value())),
            ("predictive", ResultValue::Plain(predictive.to_value())),
        ];
        let evidence = self.has_evidence().then_some(("logEvidence", ResultValue::Number(log_evidence)));
        let summary = self.data.statistic().map(|summary| ("summary", summarized::describe_summary(summary)));
        for field in [evidence, summary, extra_field] {
            fields.extend(field);
        }
        let mut results = Results(fields);
        question::add_results(&mut results, &self.settings, &quantities);
        Ok(results)
    }

    fn quantities(&self, step: u32) -> Vec<Quantity> {
        self.cache.checkpoints.update(step.into()).map(|update| self.list_quantities(&update)).unwrap_or_default()
    }

    fn accepts_statistic(&self) -> bool {
        self.data.columns.len() == 1
    }

    fn pinned_state(&self, step: u32) -> Option<Rc<dyn Any>> {
        Some(PinnedPosterior::encode(&self.cache.checkpoints.update(step.into()).ok()?))
    }

    fn notes(&self) -> Vec<Message> {
        self.demo.notes()
    }
}

/// The updates at powers of two before `t`. Doubling n moves the posterior by about the same fraction of its width, so
/// they are evenly spaced.
fn compute_earlier_updates(checkpoints: &PosteriorCheckpoints, t: f64) -> Result<Vec<(Update, f64)>, Message> {
    // Rank 0 is the prior, and rank r is 2^(r − 1) points.
    let rank = if t < 1.0 { t } else { libm::log2(t) + 1.0 };
    let latest_rank = rank.ceil() as i32 - 1;
    let mut updates = Vec::new();
    for earlier_rank in (latest_rank + 1 - MAX_EARLIER_POSTERIORS).max(0)..=latest_rank {
        let age = rank - f64::from(earlier_rank);
        let n = libm::exp2((earlier_rank - 1).into()).floor();
        let opacity = 0.55 * (4.0 * age).min(1.0) * (1.0 - age / f64::from(MAX_EARLIER_POSTERIORS));
        updates.push((checkpoints.update(n)?, opacity));
    }
    Ok(updates)
}
