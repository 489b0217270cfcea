//! Samples one model in time slices, repeats a run that has not converged, and then checks the model.

use std::cell::{Cell, OnceCell, RefCell};
use std::pin::Pin;
use std::rc::Rc;

use bayescope::iterative::{Progress, poll_once, yield_now};
use bayescope::nonconjugate::{Coordinates, GlmDensity, GlmModel, GlmPreparation, Grouping};
use bayescope::sampler::{Draws, Loo, ParameterName, Posterior, PosteriorConfig, PosteriorSampler, Problem};
use bayescope::{MvGaussian, PositiveDefinite};
use bayescope_scene::{Clock, Dataset, Message, Quality};

use super::design::Design;
use super::parameters::{DEFAULT_PRIOR_WIDTH, Specification};
use super::validation::{REPLICATE_COUNT, cross_validate, simulate_replicates};
use crate::sampler_messages::{describe_error, describe_warning};

/// The number of draws from which curves are computed.
const THINNED_DRAW_COUNT: usize = 1000;
/// The progress at the ends of preparation and of sampling.
const PREPARED_PROGRESS: f64 = 0.1;
const SAMPLED_PROGRESS: f64 = 0.9;

/// A table's design with its priors.
pub struct Regression {
    pub design: Design,
    pub model: GlmModel,
}

pub struct Outcome {
    pub regression: Rc<Regression>,
    pub posterior: Posterior,
    pub quality: Quality,
    /// Whether an earlier run was discarded because it had not converged.
    pub is_retry: bool,
    pub thinned_draws: Draws,
    /// One draw for each replicate.
    pub replicate_draws: Draws,
    /// It is set after the estimates, which can be drawn without it.
    pub replicates: OnceCell<Vec<Vec<f64>>>,
    /// It is set last, and never in a preview.
    pub loo: OnceCell<Option<Loo>>,
}

/// How much of a fit a step needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Replicates,
    CrossValidation,
}

/// What the task has computed so far.
#[derive(Default)]
struct TaskOutput {
    progress: Cell<f64>,
    outcome: OnceCell<Result<Outcome, Message>>,
}

pub struct Fit {
    data: Dataset,
    specification: Specification,
    pub regression: Result<Rc<Regression>, Message>,
    task: RefCell<Option<Pin<Box<dyn Future<Output = ()>>>>>,
    output: Rc<TaskOutput>,
}

impl Fit {
    /// No sampling happens until [`Self::compute_until`].
    pub fn new(data: &Dataset, specification: Specification) -> Self {
        let regression = Design::new(data, &specification).and_then(|design| {
            let model = create_model(&design, specification.prior_width).map_err(describe_error)?;
            Ok(Rc::new(Regression { design, model }))
        });
        let output = Rc::new(TaskOutput::default());
        let task = run_task(regression.clone(), specification.config, specification.quality, output.clone());
        Self { data: data.clone(), specification, regression, task: RefCell::new(Some(Box::pin(task))), output }
    }

    pub fn matches(&self, data: &Dataset, specification: &Specification) -> bool {
        self.specification == *specification
            && (Rc::ptr_eq(&self.data.columns, &data.columns) || self.data.columns == data.columns)
            && (&self.data.names, &self.data.categories) == (&data.names, &data.categories)
    }

    pub fn matches_fit(&self, other: &Self) -> bool {
        self.matches(&other.data, &other.specification)
    }

    /// Returns the completed fraction.
    pub fn compute_until(&self, goal: Goal, clock: Clock, deadline: f64) -> f64 {
        let mut slot = self.task.borrow_mut();
        let has_replicates = || matches!(self.get_outcome(), Some(Ok(outcome)) if outcome.replicates.get().is_some());
        while let Some(task) = slot.as_mut().filter(|_| goal == Goal::CrossValidation || !has_replicates()) {
            if poll_once(task.as_mut()).is_ready() {
                *slot = None;
            } else if clock() >= deadline {
                return self.output.progress.get().min(0.999);
            }
        }
        1.0
    }

    /// The result of sampling, or `None` if that has not finished.
    pub fn get_outcome(&self) -> Option<Result<&Outcome, &Message>> {
        match &self.regression {
            Ok(_) => self.output.outcome.get().map(Result::as_ref),
            Err(error) => Some(Err(error)),
        }
    }
}

fn describe_run_error(error: bayescope::Error) -> Message {
    match error.field.as_str() {
        "options.draws" => Message::numbers("unfit.draws", error.bound.as_slice()),
        _ => describe_error(error),
    }
}

/// The default priors, with each weight's standard deviation multiplied by `prior_width` over its default.
fn create_model(design: &Design, prior_width: f64) -> bayescope::Result<GlmModel> {
    let grouping = if design.groups.is_some() { Grouping::VaryingIntercept } else { Grouping::None };
    let model = GlmModel::with_default_priors(design.likelihood, grouping, &design.list_columns())?;
    let (order, mut factor) = (model.prior.dimension(), model.prior.precision().factor_entries());
    (1..order).for_each(|index| factor[index * (order + 1)] *= DEFAULT_PRIOR_WIDTH / prior_width);
    let prior = MvGaussian::new(model.prior.mean().to_vec(), PositiveDefinite::from_factor("prior", order, &factor)?)?;
    Ok(GlmModel { prior, ..model })
}

async fn prepare_density(regression: &Regression, progress: &Cell<f64>) -> bayescope::Result<GlmDensity> {
    let columns = regression.design.list_columns();
    let mut preparation = GlmPreparation::new(&regression.model, &columns, Coordinates::Whitened)?;
    loop {
        match preparation.advance(&columns)? {
            Progress::Pending(fraction) => progress.set(PREPARED_PROGRESS * fraction),
            Progress::Done(density) => return Ok(density),
        }
        yield_now().await;
    }
}

async fn sample_chains(
    density: &Rc<GlmDensity>,
    config: PosteriorConfig,
    progress: &Cell<f64>,
) -> bayescope::Result<Posterior> {
    let mut sampler = PosteriorSampler::new(density.clone(), config)?;
    while let Progress::Pending(fraction) = sampler.advance()? {
        progress.set(PREPARED_PROGRESS + (SAMPLED_PROGRESS - PREPARED_PROGRESS) * fraction);
        yield_now().await;
    }
    sampler.finish()
}

/// The options of a second run, if `posterior` has not converged. Where trajectories already reach the maximum tree
/// depth, the remedies would multiply the time by up to 16, so there is none.
fn create_retry_config(posterior: &Posterior) -> Option<PosteriorConfig> {
    let is_truncated = posterior.warnings.iter().any(|warning| warning.problem == Problem::MaxTreeDepth);
    posterior.create_remedied_config().filter(|_| !is_truncated)
}

async fn compute_outcome(
    regression: Rc<Regression>,
    config: PosteriorConfig,
    quality: Quality,
    progress: &Cell<f64>,
) -> bayescope::Result<Outcome> {
    let density = Rc::new(prepare_density(&regression, progress).await?);
    let mut posterior = sample_chains(&density, config, progress).await?;
    let retry_config = create_retry_config(&posterior).filter(|_| quality == Quality::Final);
    if let Some(config) = retry_config {
        drop(posterior);
        posterior = sample_chains(&density, config, progress).await?;
    }
    Ok(Outcome {
        regression,
        quality,
        is_retry: retry_config.is_some(),
        thinned_draws: posterior.draws.thin(THINNED_DRAW_COUNT),
        replicate_draws: posterior.draws.thin(REPLICATE_COUNT),
        posterior,
        replicates: OnceCell::new(),
        loo: OnceCell::new(),
    })
}

async fn run_task(
    regression: Result<Rc<Regression>, Message>,
    config: PosteriorConfig,
    quality: Quality,
    output: Rc<TaskOutput>,
) {
    let Ok(regression) = regression else { return };
    let result = compute_outcome(regression, config, quality, &output.progress).await;
    let Ok(outcome) = output.outcome.get_or_init(|| result.map_err(describe_run_error)) else { return };
    let Regression { design, model } = &*outcome.regression;
    let replicates = simulate_replicates(design, model, &outcome.replicate_draws, config.seed).await;
    outcome.replicates.get_or_init(|| replicates);
    if quality == Quality::Final {
        let report = |fraction| output.progress.set(SAMPLED_PROGRESS + (1.0 - SAMPLED_PROGRESS) * fraction);
        let loo = cross_validate(design, model, &outcome.posterior.draws, &report).await;
        outcome.loo.get_or_init(|| loo);
    }
}

impl Regression {
    pub fn get_display_name(&self, name: ParameterName) -> Message {
        let Design { terms, groups, .. } = &self.design;
        match (name.symbol, name.index, groups) {
            ("w", Some(index), _) => terms[index].name.clone(),
            ("u", Some(index), Some(groups)) => Message::new("term.group")
                .with_argument(self.design.data.names[groups.column].clone())
                .with_argument(groups.names[index].clone()),
            ("sigma", ..) => "term.sigma".into(),
            ("phi", ..) => "term.phi".into(),
            ("tau", ..) => "term.tau".into(),
            _ => "term.intercept".into(),
        }
    }
}

impl Outcome {
    pub fn get_loo(&self) -> Option<&Loo> {
        self.loo.get()?.as_ref()
    }

    /// The most serious first. A preview is too short to be diagnosed, so it has none.
    pub fn describe_warnings(&self) -> Vec<Message> {
        let get_name = |name| self.regression.get_display_name(name);
        let warnings = self.posterior.warnings.iter().filter(|_| self.quality == Quality::Final);
        warnings.map(|warning| describe_warning(warning, warning.parameter.map(get_name).unwrap_or_default())).collect()
    }

    pub fn list_means(&self) -> Vec<f64> {
        self.posterior.parameters.iter().map(|summary| summary.mean).collect()
    }

    /// This model's elpd minus that of `other` and its standard error, if both describe the same observations. A
    /// density and a probability are not comparable.
    pub fn compare(&self, other: &Self) -> Option<(f64, f64)> {
        let [own, others] = [self, other].map(|outcome| &outcome.regression.design);
        let is_comparable = own.likelihood.has_scale() == others.likelihood.has_scale()
            && own.data.columns[0] == others.data.columns[0];
        self.get_loo()?.compare(other.get_loo()?).ok().filter(|_| is_comparable)
    }
}
