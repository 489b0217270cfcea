//! The choice of algorithm and its options.

use super::density::Tuning;
use crate::{Result, check};

/// An inference algorithm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    /// The multinomial No-U-Turn sampler.
    #[default]
    Nuts,
    /// Hamiltonian Monte Carlo, with a Metropolis correction at the end of the trajectory.
    Hmc,
    /// Random-walk Metropolis, with Gaussian proposals.
    Metropolis,
    /// Independent draws from the Gaussian at the mode.
    Laplace,
    /// Independent draws from a mean-field Gaussian, which Adam fits during warm-up.
    Variational,
}

impl Algorithm {
    /// Every algorithm, in the order of [`Self::NAMES`].
    pub const ALL: [Self; 5] = [Self::Nuts, Self::Hmc, Self::Metropolis, Self::Laplace, Self::Variational];
    /// The values of the `algorithm` option.
    pub const NAMES: [&'static str; 5] = ["nuts", "hmc", "metropolis", "laplace", "variational"];

    /// The value of the `algorithm` option.
    pub const fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Whether the draws form a Markov chain whose stationary distribution is the exact posterior.
    pub fn is_markov_chain(self) -> bool {
        matches!(self, Self::Nuts | Self::Hmc | Self::Metropolis)
    }
}

/// The form of the covariance that scales momenta and proposals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MetricKind {
    /// Dense if the estimated correlations are strong, and otherwise diagonal.
    #[default]
    Auto,
    /// The identity, with no adaptation.
    Identity,
    /// One scale for each coordinate.
    Diagonal,
    /// A full covariance over the global coordinates.
    Dense,
}

impl MetricKind {
    /// Every kind, in the order of [`Self::NAMES`].
    pub const ALL: [Self; 4] = [Self::Auto, Self::Identity, Self::Diagonal, Self::Dense];
    /// The values of the `metric` option.
    pub const NAMES: [&'static str; 4] = ["auto", "identity", "diagonal", "dense"];
}

/// The options of one chain. `None` selects the model's default, or adaptation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SamplerConfig {
    /// The algorithm.
    pub algorithm: Algorithm,
    /// Iterations 1 to `warmup` adapt, and later ones are draws.
    pub warmup: Option<u32>,
    /// A fixed leapfrog step or proposal standard deviation, in units of the metric.
    pub step_size: Option<f64>,
    /// A fixed number of leapfrog steps for HMC. By default the integration time is random.
    pub leapfrog_count: Option<u32>,
    /// The form of the metric.
    pub metric: MetricKind,
    /// The mean acceptance probability to which the step size adapts.
    pub target_acceptance: Option<f64>,
    /// The maximum number of doublings of a NUTS trajectory.
    pub max_tree_depth: u32,
}

impl Default for SamplerConfig {
    fn default() -> Self {
        Self::new(Algorithm::Nuts)
    }
}

impl SamplerConfig {
    /// The maximum `warmup`, and the maximum number of draws of a chain.
    pub const MAX_ITERATIONS: u32 = 1_000_000;
    /// The maximum `leapfrog_count`.
    pub const MAX_LEAPFROG_COUNT: u32 = 1024;
    /// The maximum `max_tree_depth`.
    pub const MAX_TREE_DEPTH: u32 = 15;

    /// The defaults of `algorithm`.
    pub fn new(algorithm: Algorithm) -> Self {
        Self {
            algorithm,
            warmup: None,
            step_size: None,
            leapfrog_count: None,
            metric: MetricKind::Auto,
            target_acceptance: None,
            max_tree_depth: 10,
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        check_range("options.warmup", self.warmup.unwrap_or(0), 0, Self::MAX_ITERATIONS)?;
        check_range("options.leapfrogCount", self.leapfrog_count.unwrap_or(1), 1, Self::MAX_LEAPFROG_COUNT)?;
        check_range("options.maxTreeDepth", self.max_tree_depth, 1, Self::MAX_TREE_DEPTH)?;
        check::positive("options.stepSize", self.step_size.unwrap_or(1.0))?;
        let target = check::positive("options.targetAcceptance", self.target_acceptance.unwrap_or(0.5))?;
        check::below("options.targetAcceptance", target, 1.0).map(drop)
    }

    pub(super) fn resolve_warmup(&self, tuning: &Tuning) -> u32 {
        self.warmup.unwrap_or(match self.algorithm {
            Algorithm::Nuts | Algorithm::Hmc => tuning.warmup,
            Algorithm::Metropolis | Algorithm::Variational => 1000,
            Algorithm::Laplace => 0,
        })
    }

    pub(super) fn resolve_target_acceptance(&self, tuning: &Tuning, dimension: usize) -> f64 {
        self.target_acceptance.unwrap_or(match self.algorithm {
            // The optimum for a Gaussian target falls from 0.44 in one dimension to 0.234.
            Algorithm::Metropolis => 0.234 + 0.206 / dimension as f64,
            _ => tuning.target_acceptance,
        })
    }
}

/// The options of a run of several chains.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PosteriorConfig {
    /// The options of each chain.
    pub sampler: SamplerConfig,
    /// The number of chains.
    pub chain_count: u32,
    /// The number of draws that each chain keeps after warm-up.
    pub draw_count: u32,
    /// The seed of all chains.
    pub seed: u32,
}

impl Default for PosteriorConfig {
    fn default() -> Self {
        Self { sampler: SamplerConfig::default(), chain_count: 4, draw_count: 1000, seed: 1 }
    }
}

impl PosteriorConfig {
    /// The maximum `chain_count`.
    pub const MAX_CHAIN_COUNT: u32 = 64;
    /// The minimum `draw_count`, below which split chains have no variance.
    pub const MIN_DRAW_COUNT: u32 = 4;
    /// The maximum product of the numbers of chains, draws and parameters.
    const MAX_VALUE_COUNT: usize = 50_000_000;

    /// The maximum `draw_count` for a model with `parameter_count` parameters.
    pub(super) fn compute_max_draw_count(&self, parameter_count: usize) -> u32 {
        // Diagnosing a parameter takes as much memory as ten more parameters.
        let limit = Self::MAX_VALUE_COUNT / (parameter_count + 10) / self.chain_count as usize;
        SamplerConfig::MAX_ITERATIONS.min(limit as u32)
    }

    pub(super) fn validate(&self, parameter_count: usize) -> Result<()> {
        check_range("options.chains", self.chain_count, 1, Self::MAX_CHAIN_COUNT)?;
        check_range(
            "options.draws",
            self.draw_count,
            Self::MIN_DRAW_COUNT,
            self.compute_max_draw_count(parameter_count),
        )
    }
}

fn check_range(field: &str, value: u32, min: u32, max: u32) -> Result<()> {
    check::between(field, value.into(), min.into(), max.into()).map(drop)
}
