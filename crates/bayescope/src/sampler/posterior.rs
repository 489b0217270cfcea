//! A whole run: several chains, their draws, and the diagnosis.

use std::rc::Rc;

use super::autocovariance::subtract_mean;
use super::chain::{ChainWork, Iteration, Sampler};
use super::config::{Algorithm, PosteriorConfig, SamplerConfig};
use super::density::{LogDensity, ParameterName};
use super::diagnostics::{Diagnostics, RankNormalizer, compute_quantile, sort_with_indices};
use super::draws::Draws;
use super::kernel::Termination;
use super::warning::{Problem, Remedy, Warning};
use crate::iterative::{Iterative, Progress};
use crate::math::vector::{all_finite, column_sum};
use crate::{Error, Requirement, Result};

const MAX_R_HAT: f64 = 1.01;
const MIN_EFFECTIVE_SIZE_PER_CHAIN: f64 = 100.0;
const MAX_TRUNCATED_FRACTION: f64 = 0.01;
/// The number of draws that one slice diagnoses.
const DIAGNOSED_DRAWS_PER_SLICE: usize = 16_000;
/// The fraction of the progress that is attributed to the chains, and not to their diagnosis.
const SAMPLING_PROGRESS: f64 = 0.95;

/// One parameter's estimates, over all chains.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParameterSummary {
    /// The parameter's name.
    pub name: ParameterName,
    /// The mean.
    pub mean: f64,
    /// The standard deviation.
    pub sd: f64,
    /// The median.
    pub median: f64,
    /// The equal-tailed 95 % interval.
    pub interval: (f64, f64),
    /// R-hat and the effective sample sizes.
    pub diagnostics: Diagnostics,
}

/// The behavior of one chain after warm-up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChainStatistics {
    /// The indices of the draws whose transitions diverged.
    pub divergent_draws: Vec<u32>,
    /// The number of trajectories that reached the maximum tree depth.
    pub truncated_count: u32,
    /// The greatest tree depth.
    pub max_tree_depth: u32,
    /// The mean acceptance probability of a Markov chain.
    pub mean_acceptance: f64,
    /// The adapted step size of a Markov chain.
    pub step_size: Option<f64>,
    /// Whether the adapted metric is dense.
    pub has_dense_metric: bool,
    /// The number of evaluations of the density, warm-up included.
    pub evaluation_count: u64,
}

/// The result of a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Posterior {
    /// The run's options, with `warmup` and `target_acceptance` resolved.
    pub config: PosteriorConfig,
    /// The draws.
    pub draws: Draws,
    /// Each parameter's estimates.
    pub parameters: Vec<ParameterSummary>,
    /// Each chain's statistics.
    pub chains: Vec<ChainStatistics>,
    /// At most one warning for each [`Problem`], the most serious first.
    pub warnings: Vec<Warning>,
}

impl Posterior {
    /// The number of divergent transitions after warm-up.
    pub fn divergence_count(&self) -> usize {
        self.chains.iter().map(|chain| chain.divergent_draws.len()).sum()
    }

    /// Whether no warning casts doubt on the draws.
    pub fn is_converged(&self) -> bool {
        !self.warnings.iter().any(|warning| warning.problem.affects_convergence())
    }

    /// The options with the warnings' remedies applied, or `None` if the run has converged or no option would help.
    pub fn create_remedied_config(&self) -> Option<PosteriorConfig> {
        let mut config = self.config;
        let max_draw_count = config.compute_max_draw_count(self.parameters.len());
        self.warnings
            .iter()
            .for_each(|warning| warning.remedy.apply_to_config(&self.config, max_draw_count, &mut config));
        (!self.is_converged() && config != self.config).then_some(config)
    }

    fn find_warnings(&self, density: &dyn LogDensity) -> Vec<Warning> {
        let sampler = &self.config.sampler;
        let mut warnings = Vec::new();
        let mut warn = |problem, value, parameter, remedy| warnings.push(Warning { problem, value, parameter, remedy });
        if self.divergence_count() > 0 {
            let can_raise =
                sampler.step_size.is_some() || sampler.target_acceptance < Some(Remedy::RAISED_TARGET_ACCEPTANCE);
            let remedy = if can_raise { Remedy::RaiseTargetAcceptance } else { Remedy::ChangeModel };
            warn(Problem::Divergences, self.divergence_count() as f64, None, remedy);
        }

        let (mut r_hat, mut effective_size) = ((0.0, None), (f64::INFINITY, None));
        for (_, summary) in self.parameters.iter().enumerate().filter(|(index, _)| density.is_identified(*index)) {
            let diagnostics = summary.diagnostics;
            // R-hat is NaN if no chain has moved.
            let value = if diagnostics.r_hat.is_nan() { f64::INFINITY } else { diagnostics.r_hat };
            if value > r_hat.0 {
                r_hat = (value, Some(summary.name));
            }
            let value = diagnostics.ess_bulk.min(diagnostics.ess_tail);
            if value < effective_size.0 {
                effective_size = (value, Some(summary.name));
            }
        }
        let prefers_nuts = matches!(sampler.algorithm, Algorithm::Metropolis | Algorithm::Variational);
        let remedy = if prefers_nuts { Remedy::UseNuts } else { Remedy::RunLonger };
        if r_hat.0 > MAX_R_HAT {
            warn(Problem::HighRHat, r_hat.0, r_hat.1, remedy);
        }
        if effective_size.0 < MIN_EFFECTIVE_SIZE_PER_CHAIN * f64::from(self.config.chain_count) {
            warn(Problem::LowEffectiveSize, effective_size.0, effective_size.1, remedy);
        }

        let truncated_count: f64 = self.chains.iter().map(|chain| f64::from(chain.truncated_count)).sum();
        if truncated_count > MAX_TRUNCATED_FRACTION * self.draws.sample_count() as f64 {
            let can_raise = sampler.max_tree_depth < SamplerConfig::MAX_TREE_DEPTH;
            let remedy = if can_raise { Remedy::RaiseTreeDepth } else { Remedy::ChangeModel };
            warn(Problem::MaxTreeDepth, truncated_count, None, remedy);
        }
        let collinear = density.collinear_parameters();
        if let Some(&index) = collinear.first() {
            let name = Some(self.parameters[index].name);
            warn(Problem::CollinearPredictor, collinear.len() as f64, name, Remedy::RemovePredictor);
        }
        warnings
    }
}

enum Stage {
    Initializing(ChainWork),
    Sampling(Box<Iteration>),
    Diagnosing(RankNormalizer),
    Finished,
}

/// A run in progress. Its draws are those of stepping each chain's [`Sampler`], however it is sliced.
pub struct PosteriorSampler {
    /// The chain in progress.
    sampler: Sampler,
    stage: Stage,
    statistics: ChainStatistics,
    names: Vec<ParameterName>,
    parameters: Vec<f64>,
    posterior: Posterior,
}

impl PosteriorSampler {
    /// Checks the options, and allocates the draws.
    pub fn new(density: Rc<dyn LogDensity>, mut config: PosteriorConfig) -> Result<Self> {
        let names = density.parameter_names();
        config.validate(names.len())?;
        let sampler = Sampler::new(density, config.sampler)?;
        config.sampler.warmup = Some(sampler.warmup());
        config.sampler.target_acceptance = Some(sampler.target_acceptance());
        let sample_count = config.chain_count as usize * config.draw_count as usize;
        let draws = Draws { values: vec![0.0; sample_count * names.len()], sample_count };
        Ok(Self {
            stage: Stage::Initializing(sampler.begin_iteration(None, config.seed, 0)),
            sampler,
            statistics: ChainStatistics::default(),
            parameters: vec![0.0; names.len()],
            names,
            posterior: Posterior { config, draws, parameters: Vec::new(), chains: Vec::new(), warnings: Vec::new() },
        })
    }

    /// Works for about a millisecond, or for one evaluation of the density if that takes longer.
    pub fn advance(&mut self) -> Result<Progress<()>> {
        self.stage = match std::mem::replace(&mut self.stage, Stage::Finished) {
            Stage::Initializing(mut work) => match self.sampler.advance(&mut work) {
                Ok(Progress::Done(state)) => {
                    Stage::Sampling(Box::new(self.sampler.create_iteration(state, self.posterior.config.seed, 1)))
                }
                Ok(Progress::Pending(_)) => Stage::Initializing(work),
                Err(error) => {
                    self.stage = self.begin_chain();
                    return Err(error);
                }
            },
            Stage::Sampling(work) => self.continue_chain(work),
            Stage::Diagnosing(normalizer) => match self.continue_diagnosis(&normalizer) {
                Ok(Progress::Done(())) => Stage::Finished,
                result => {
                    self.stage = Stage::Diagnosing(normalizer);
                    return result;
                }
            },
            Stage::Finished => Stage::Finished,
        };
        let config = &self.posterior.config;
        let iteration = match &self.stage {
            Stage::Finished => return Ok(Progress::Done(())),
            Stage::Sampling(work) => work.state.iteration() - 1,
            _ => 0,
        };
        let chain_fraction = f64::from(iteration) / f64::from(self.sampler.warmup() + config.draw_count);
        let fraction = (self.posterior.chains.len() as f64 + chain_fraction) / f64::from(config.chain_count);
        Ok(Progress::Pending(SAMPLING_PROGRESS * fraction))
    }

    /// The result, once [`Self::advance`] has finished.
    pub fn posterior(&self) -> Option<&Posterior> {
        matches!(self.stage, Stage::Finished).then_some(&self.posterior)
    }

    /// Does any remaining work, and returns the result.
    pub fn finish(mut self) -> Result<Posterior> {
        while !self.advance()?.is_done() {}
        Ok(self.posterior)
    }

    fn begin_chain(&mut self) -> Stage {
        self.sampler = self.sampler.for_chain(self.posterior.chains.len() as u32);
        Stage::Initializing(self.sampler.begin_iteration(None, self.posterior.config.seed, 0))
    }

    fn continue_chain(&mut self, mut work: Box<Iteration>) -> Stage {
        let PosteriorConfig { chain_count, draw_count, seed, .. } = self.posterior.config;
        let mut budget = self.sampler.compute_slice_length();
        while budget > 0 && self.sampler.continue_iteration(&mut work, &mut budget) {
            let state = &work.state;
            if let Some(draw_index) = state.iteration().checked_sub(self.sampler.warmup() + 1) {
                self.record_draw(&work, draw_index);
                if draw_index + 1 == draw_count {
                    self.posterior.chains.push(ChainStatistics {
                        mean_acceptance: self.statistics.mean_acceptance / f64::from(draw_count),
                        step_size: state.step_size(),
                        has_dense_metric: state.has_dense_metric(),
                        evaluation_count: state.evaluation_count(),
                        ..std::mem::take(&mut self.statistics)
                    });
                    if self.posterior.chains.len() < chain_count as usize {
                        return self.begin_chain();
                    }
                    return Stage::Diagnosing(RankNormalizer::new(chain_count as usize, draw_count as usize));
                }
            }
            self.sampler.begin_next_iteration(&mut work, seed);
        }
        Stage::Sampling(work)
    }

    fn record_draw(&mut self, work: &Iteration, draw_index: u32) {
        let Posterior { config, draws, chains, .. } = &mut self.posterior;
        self.sampler.density().compute_parameters(work.state.position(), &mut self.parameters);
        let sample_index = chains.len() * config.draw_count as usize + draw_index as usize;
        for (index, &value) in self.parameters.iter().enumerate() {
            draws.values[index * draws.sample_count + sample_index] = value;
        }
        let (transition, statistics) = (work.state.transition(), &mut self.statistics);
        if transition.termination == Termination::Divergence {
            statistics.divergent_draws.push(draw_index);
        }
        statistics.truncated_count += u32::from(transition.termination == Termination::MaxTreeDepth);
        statistics.max_tree_depth = statistics.max_tree_depth.max(transition.tree_depth);
        statistics.mean_acceptance += transition.acceptance;
    }

    fn continue_diagnosis(&mut self, normalizer: &RankNormalizer) -> Result<Progress<()>> {
        let Posterior { draws, parameters, .. } = &mut self.posterior;
        let slice_length = DIAGNOSED_DRAWS_PER_SLICE.div_ceil(draws.sample_count());
        for &name in self.names[parameters.len()..].iter().take(slice_length) {
            let mut values = draws.parameter(parameters.len()).to_vec();
            if !all_finite(&values) {
                return Err(Error::new("model", Requirement::Representable));
            }
            let sorted = sort_with_indices(&values);
            let mean = subtract_mean(&mut values);
            parameters.push(ParameterSummary {
                name,
                mean,
                sd: (column_sum(&values, &values, |x, _| x * x) / (values.len() - 1) as f64).sqrt(),
                median: compute_quantile(&sorted, 0.5),
                interval: (compute_quantile(&sorted, 0.025), compute_quantile(&sorted, 0.975)),
                diagnostics: normalizer.diagnose(&sorted),
            });
        }
        if parameters.len() < self.names.len() {
            let fraction = parameters.len() as f64 / self.names.len() as f64;
            return Ok(Progress::Pending(SAMPLING_PROGRESS + (1.0 - SAMPLING_PROGRESS) * fraction));
        }
        self.posterior.warnings = self.posterior.find_warnings(self.sampler.density());
        Ok(Progress::Done(()))
    }
}

/// Runs all chains without pausing.
pub fn sample_posterior(density: Rc<dyn LogDensity>, config: PosteriorConfig) -> Result<Posterior> {
    PosteriorSampler::new(density, config)?.finish()
}
