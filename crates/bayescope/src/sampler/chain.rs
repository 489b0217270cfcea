//! One chain of any algorithm, as an [`Iterative`].

use std::cell::OnceCell;
use std::rc::Rc;

use super::adaptation::{MetricAdaptation, StepSizeAdaptation, WindowSchedule};
use super::approximation::GaussianApproximation;
use super::config::{Algorithm, MetricKind, SamplerConfig};
use super::density::{Geometry, LogDensity};
use super::hmc::Hmc;
use super::integrator::Integrator;
use super::kernel::{Context, IterationTrace, Kernel, TraceStep, Transition};
use super::laplace::LaplaceFit;
use super::mean_field::{MeanField, MeanFieldStep};
use super::metric::Metric;
use super::metropolis::Metropolis;
use super::nuts::Nuts;
use super::point::Point;
use super::start::StartSearch;
use super::state::{AlgorithmState, ChainState, ChainSummary, MarkovState};
use crate::iterative::{Iterative, Progress};
use crate::{Result, Rng, check};

/// The duration of a slice, in the units of [`LogDensity::evaluation_cost`].
const SLICE_COST: usize = 1_000_000;
/// The generator stream of chain 0. Lower streams are left for simulating data.
const FIRST_STREAM: u32 = 1 << 16;

/// One chain: a density, an algorithm and a chain index. Iteration 0 initializes, iterations 1 to [`Self::warmup`]
/// adapt, and each later one is a draw.
#[derive(Clone)]
pub struct Sampler {
    density: Rc<dyn LogDensity>,
    config: SamplerConfig,
    warmup: u32,
    target_acceptance: f64,
    geometry: Geometry,
    parameter_count: usize,
    chain_index: u32,
    fixed_start: Option<Vec<f64>>,
    /// The result of the first fit that finished, among the chains with this start.
    laplace_cache: Rc<OnceCell<Result<Rc<GaussianApproximation>>>>,
}

/// An iteration in progress.
pub struct ChainWork(Stage);

enum Stage {
    Initialization(Box<Initialization>),
    Iteration(Box<Iteration>),
}

struct Initialization {
    rng: Rng,
    laplace_fit: LaplaceFit,
    start_search: StartSearch,
}

/// The state that an iteration is updating, and its buffers.
pub(super) struct Iteration {
    pub state: ChainState,
    rng: Rng,
    has_begun: bool,
    kernel: Option<Box<dyn Kernel>>,
    mean_field_step: Option<MeanFieldStep>,
    trace: Option<IterationTrace>,
}

impl Sampler {
    /// Chain 0. Fails if an option is out of range or the density is improper.
    pub fn new(density: Rc<dyn LogDensity>, config: SamplerConfig) -> Result<Self> {
        config.validate()?;
        density.check_proper()?;
        let tuning = density.tuning();
        Ok(Self {
            warmup: config.resolve_warmup(&tuning),
            target_acceptance: config.resolve_target_acceptance(&tuning, density.dimension()),
            geometry: tuning.geometry,
            parameter_count: density.parameter_names().len(),
            density,
            config,
            chain_index: 0,
            fixed_start: None,
            laplace_cache: Rc::default(),
        })
    }

    /// The chain with this index. Its draws do not depend on which other chains are run.
    pub fn for_chain(&self, chain_index: u32) -> Self {
        Self { chain_index, ..self.clone() }
    }

    /// Starts the chain, or the optimizer of an approximation, at `position`.
    pub fn with_start(self, position: Vec<f64>) -> Result<Self> {
        check::length("options.initialPosition", position.len(), self.density.dimension())?;
        check::each("options.initialPosition", &position, check::finite)?;
        Ok(Self { fixed_start: Some(position), laplace_cache: Rc::default(), ..self })
    }

    /// The density.
    pub fn density(&self) -> &dyn LogDensity {
        &*self.density
    }

    /// The options, as given.
    pub fn config(&self) -> &SamplerConfig {
        &self.config
    }

    /// The number of warm-up iterations.
    pub fn warmup(&self) -> u32 {
        self.warmup
    }

    /// The mean acceptance probability to which the step size adapts.
    pub fn target_acceptance(&self) -> f64 {
        self.target_acceptance
    }

    /// The density's parameters at `position`.
    pub fn compute_parameters(&self, position: &[f64]) -> Vec<f64> {
        let mut parameters = vec![0.0; self.parameter_count];
        self.density.compute_parameters(position, &mut parameters);
        parameters
    }

    /// Recomputes the iteration that follows `previous`, without pausing, and returns its interior. A draw from a
    /// fitted approximation has no steps.
    pub fn trace_iteration(&self, previous: &ChainState, seed: u32) -> IterationTrace {
        let mut work = self.create_iteration(previous.clone(), seed, previous.iteration.wrapping_add(1));
        work.trace = Some(IterationTrace::default());
        self.continue_iteration(&mut work, &mut { usize::MAX });
        IterationTrace { transition: work.state.transition, ..work.trace.unwrap_or_default() }
    }

    /// The number of evaluations in one slice.
    pub(super) fn compute_slice_length(&self) -> usize {
        (SLICE_COST / (self.density.evaluation_cost() + 10 * self.density.dimension())).max(1)
    }

    fn create_rng(&self, seed: u32, iteration: u32) -> Rng {
        Rng::new(seed, FIRST_STREAM.wrapping_add(self.chain_index), iteration.into())
    }

    pub(super) fn create_iteration(&self, mut state: ChainState, seed: u32, iteration: u32) -> Iteration {
        let dimension = self.density.dimension();
        let kernel: Option<Box<dyn Kernel>> = match self.config.algorithm {
            Algorithm::Nuts => Some(Box::new(Nuts::new(dimension, self.config.max_tree_depth))),
            Algorithm::Hmc => Some(Box::new(Hmc::new(dimension, self.config.leapfrog_count))),
            Algorithm::Metropolis => Some(Box::new(Metropolis::new(dimension))),
            Algorithm::Laplace | Algorithm::Variational => None,
        };
        state.iteration = iteration;
        let rng = self.create_rng(seed, iteration);
        Iteration { state, rng, has_begun: false, kernel, mean_field_step: None, trace: None }
    }

    /// Begins the iteration after the one that `work` has finished, reusing its buffers.
    pub(super) fn begin_next_iteration(&self, work: &mut Iteration, seed: u32) {
        work.state.iteration += 1;
        (work.rng, work.has_begun) = (self.create_rng(seed, work.state.iteration), false);
    }

    /// Works until the iteration ends or `budget`, a number of evaluations, is spent. Returns whether it has ended.
    pub(super) fn continue_iteration(&self, work: &mut Iteration, budget: &mut usize) -> bool {
        let initial_budget = *budget;
        let has_ended = match &work.state.algorithm {
            AlgorithmState::Markov(_) => self.continue_transition(work, budget),
            AlgorithmState::Fitting(_) => self.continue_adam_step(work, budget),
            AlgorithmState::Fitted(approximation, _) => {
                let noise = work.rng.normals(self.density.dimension());
                work.state.point = Point::new(&approximation.sample_from_noise(&noise));
                *budget = budget.saturating_sub(1);
                return true;
            }
        };
        work.state.evaluation_count += (initial_budget - *budget) as u64;
        has_ended
    }

    fn continue_transition(&self, work: &mut Iteration, budget: &mut usize) -> bool {
        let state = &mut work.state;
        let (AlgorithmState::Markov(markov), Some(kernel)) = (&mut state.algorithm, &mut work.kernel) else {
            return true;
        };
        // One step of the maximum size nearly decorrelates the position, which is all that burn-in needs.
        let is_burn_in = markov.is_window_redundant && state.iteration <= self.warmup;
        let mut context = Context {
            density: &*self.density,
            metric: &markov.metric,
            integrator: markov.integrator,
            step_size: markov.step_size,
            max_tree_depth: if is_burn_in { 1 } else { self.config.max_tree_depth },
            current: &mut state.point,
            rng: &mut work.rng,
            trace: work.trace.as_mut(),
        };
        if !std::mem::replace(&mut work.has_begun, true) {
            kernel.begin(&mut context);
        }
        while *budget > 0 {
            *budget -= 1;
            let Some(transition) = kernel.advance(&mut context) else { continue };
            state.transition = transition;
            if state.iteration <= self.warmup {
                self.adapt_kernel(markov, &state.point, &transition, state.iteration);
            } else {
                state.divergence_count += u32::from(state.is_divergent());
            }
            return true;
        }
        false
    }

    fn adapt_kernel(&self, markov: &mut MarkovState, point: &Point, transition: &Transition, iteration: u32) {
        let mut step_size =
            markov.step_size_adaptation.update_step_size(transition.acceptance - self.target_acceptance);
        // The Laplace approximation is better than an estimate from a few draws.
        let schedule = WindowSchedule::new(self.warmup, if self.starts_from_laplace() { 60 } else { 10 });
        if let Some(adaptation) = &mut markov.metric_adaptation {
            adaptation.add_point(point, transition.has_moved);
            let is_window_end = schedule.is_window_end(iteration);
            // A better metric cannot lengthen a step that is at its maximum.
            let is_last_window = is_window_end && markov.step_size_adaptation.is_saturated();
            if is_window_end && let Some(metric) = adaptation.take_metric(self.config.metric) {
                markov.metric = Rc::new(metric);
                step_size = if std::mem::replace(&mut markov.is_metric_estimated, true) {
                    markov.step_size_adaptation.compute_averaged_step_size()
                } else {
                    self.compute_initial_step_size()
                };
                markov.step_size_adaptation = StepSizeAdaptation::new(step_size, markov.integrator.max_step_size());
            }
            if is_last_window || iteration >= schedule.last_end {
                markov.metric_adaptation = None;
            }
        }
        markov.is_window_redundant = iteration < schedule.last_end
            && markov.metric_adaptation.is_none()
            && markov.step_size_adaptation.is_saturated();
        if iteration == self.warmup {
            step_size = markov.step_size_adaptation.compute_averaged_step_size();
        }
        markov.step_size = self.config.step_size.unwrap_or(step_size);
    }

    /// A step size that suits a standard Gaussian.
    fn compute_initial_step_size(&self) -> f64 {
        let root = (self.density.dimension() as f64).sqrt();
        if self.config.algorithm == Algorithm::Metropolis { 2.38 / root } else { 1.4 / root.sqrt() }
    }

    fn continue_adam_step(&self, work: &mut Iteration, budget: &mut usize) -> bool {
        let state = &mut work.state;
        let AlgorithmState::Fitting(fit) = &mut state.algorithm else { return true };
        let step = work.mean_field_step.get_or_insert_with(|| MeanFieldStep::new(self.density.dimension()));
        let mut record_position = |point: &Point| {
            if let Some(trace) = &mut work.trace {
                let position = point.position().to_vec();
                trace.steps.push(TraceStep {
                    position,
                    velocity: vec![],
                    energy_error: 0.0,
                    time_index: 0,
                    doubling: 0,
                });
            }
        };
        if !std::mem::replace(&mut work.has_begun, true) {
            record_position(&state.point);
        }
        while *budget > 0 {
            *budget -= 1;
            let is_complete = step.evaluate_draw(&*self.density, fit, &mut work.rng);
            record_position(&step.draw);
            if is_complete {
                step.update_fit(
                    fit,
                    f64::from(self.warmup.saturating_sub(state.iteration) + 1) / f64::from(self.warmup),
                );
                state.point = Point::new(&fit.means());
                if state.iteration >= self.warmup {
                    state.algorithm = AlgorithmState::Fitted(Rc::new(fit.to_approximation()), fit.elbo);
                }
                work.mean_field_step = None;
                return true;
            }
        }
        false
    }

    fn starts_from_laplace(&self) -> bool {
        match self.config.algorithm {
            Algorithm::Laplace => true,
            _ if self.fixed_start.is_some() => false,
            Algorithm::Variational => self.geometry != Geometry::Irregular,
            _ => self.geometry == Geometry::Unimodal,
        }
    }

    /// Evaluates the density at most once, and returns the state of iteration 0 when it is complete.
    fn continue_initialization(&self, work: &mut Initialization) -> Result<Option<ChainState>> {
        let (density, fixed_start) = (&*self.density, self.fixed_start.as_deref());
        let laplace = match self.laplace_cache.get() {
            _ if !self.starts_from_laplace() => None,
            Some(Ok(approximation)) => Some(approximation),
            Some(Err(error)) if self.config.algorithm == Algorithm::Laplace => return Err(error.clone()),
            Some(Err(_)) => None,
            None => {
                if let Some(result) = work.laplace_fit.advance(density, fixed_start).transpose() {
                    self.laplace_cache.get_or_init(|| result.map(Rc::new));
                }
                return Ok(None);
            }
        };
        let point = match laplace {
            Some(laplace) if !self.config.algorithm.is_markov_chain() => Point::new(laplace.mean()),
            _ => match work.start_search.advance(density, fixed_start, laplace.map(Rc::as_ref), &mut work.rng)? {
                Some(point) => point,
                None => return Ok(None),
            },
        };
        let algorithm = match (self.config.algorithm, laplace) {
            (Algorithm::Laplace, Some(laplace)) => AlgorithmState::Fitted(laplace.clone(), None),
            (Algorithm::Variational, Some(laplace)) => {
                self.create_fitting_state(MeanField::from_approximation(laplace))
            }
            (Algorithm::Variational, None) => self.create_fitting_state(MeanField::from_position(point.position())),
            _ => AlgorithmState::Markov(self.create_markov_state(laplace.map(Rc::as_ref))),
        };
        let transition = Transition::default();
        Ok(Some(ChainState { iteration: 0, point, algorithm, transition, evaluation_count: 0, divergence_count: 0 }))
    }

    fn create_fitting_state(&self, fit: MeanField) -> AlgorithmState {
        if self.warmup == 0 {
            return AlgorithmState::Fitted(Rc::new(fit.to_approximation()), None);
        }
        AlgorithmState::Fitting(fit)
    }

    fn create_markov_state(&self, laplace: Option<&GaussianApproximation>) -> MarkovState {
        let (kind, dimension) = (self.config.metric, self.density.dimension());
        let is_adaptive = kind != MetricKind::Identity;
        let estimate = laplace.filter(|_| is_adaptive).map(|laplace| laplace.to_metric(kind));
        let is_hamiltonian = self.config.algorithm != Algorithm::Metropolis;
        let integrator = if is_hamiltonian && estimate.is_some() && self.config.step_size.is_none() {
            Integrator::GaussianExact
        } else {
            Integrator::Standard
        };
        let max_step_size = integrator.max_step_size();
        let step_size = self.config.step_size.unwrap_or(self.compute_initial_step_size().min(max_step_size));
        let dense_order = Metric::compute_dense_order(kind, self.density.global_dimension());
        MarkovState {
            is_metric_estimated: estimate.is_some(),
            metric: Rc::new(estimate.unwrap_or_else(|| Metric::from_scales(&vec![1.0; dimension]))),
            integrator,
            step_size,
            is_window_redundant: false,
            step_size_adaptation: StepSizeAdaptation::new(step_size, max_step_size),
            metric_adaptation: (is_adaptive && self.warmup > 0)
                .then(|| Box::new(MetricAdaptation::new(dimension, dense_order))),
        }
    }
}

impl Iterative for Sampler {
    type State = ChainState;
    type Work = ChainWork;
    type Summary = ChainSummary;

    fn begin_iteration(&self, previous: Option<&ChainState>, seed: u32, iteration: u32) -> ChainWork {
        ChainWork(match previous {
            Some(state) => Stage::Iteration(Box::new(self.create_iteration(state.clone(), seed, iteration))),
            None => Stage::Initialization(Box::new(Initialization {
                rng: self.create_rng(seed, 0),
                laplace_fit: LaplaceFit::new(),
                start_search: StartSearch::default(),
            })),
        })
    }

    /// The length of an iteration is not known in advance, so a pending one reports that half is done.
    fn advance(&self, work: &mut ChainWork) -> Result<Progress<ChainState>> {
        let mut budget = self.compute_slice_length();
        let state = match &mut work.0 {
            Stage::Initialization(work) => {
                (0..budget).find_map(|_| self.continue_initialization(work).transpose()).transpose()?
            }
            Stage::Iteration(work) => self.continue_iteration(work, &mut budget).then(|| work.state.clone()),
        };
        Ok(state.map_or(Progress::Pending(0.5), Progress::Done))
    }

    fn summarize(&self, state: &ChainState) -> ChainSummary {
        ChainSummary {
            iteration: state.iteration,
            parameters: self.compute_parameters(state.position()),
            evaluation_count: state.evaluation_count,
            divergence_count: state.divergence_count,
            log_density: state.log_density(),
            step_size: state.step_size(),
            transition: (self.config.algorithm.is_markov_chain() && state.iteration > 0).then_some(state.transition),
            elbo: state.elbo(),
        }
    }
}
