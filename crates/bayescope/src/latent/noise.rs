//! The precision of Gaussian noise, for models whose residuals are known only in expectation.

use libm::log;

use crate::Gamma;
use crate::math::special::{LN_2PI, log_ratio, log_rising};

/// The default prior counts as twice this many observations, with the fraction below of the data's variance each.
const DEFAULT_SHAPE: f64 = 0.1;
const DEFAULT_VARIANCE_FRACTION: f64 = 1e-3;
/// A smaller variance counts as none, so that precisions and their squares stay finite.
const MIN_VARIANCE: f64 = 1e-140;

/// The number of observed cells, and their expected sum of squared residuals.
#[derive(Clone, Copy, Debug)]
pub(super) struct Residuals {
    pub count: f64,
    pub sum_of_squares: f64,
}

impl Residuals {
    /// The optimal q of the precision.
    pub fn compute_posterior(self, prior: Gamma) -> Gamma {
        Gamma { shape: prior.shape + 0.5 * self.count, rate: prior.rate + 0.5 * self.sum_of_squares }
    }

    /// The expected log likelihood under `noise`, minus its KL divergence from `prior`. `noise` must have the optimal
    /// shape, for which ⟨ln λ⟩ cancels.
    pub fn compute_elbo_terms(self, prior: Gamma, noise: Gamma) -> f64 {
        let rate_shortfall = self.compute_posterior(prior).rate - noise.rate;
        log_rising(prior.shape, 0.5 * self.count)
            - prior.shape * log_ratio(noise.rate, prior.rate)
            - 0.5 * self.count * (LN_2PI + log(noise.rate))
            - noise.mean() * rate_shortfall
    }
}

/// A weak prior for data with this variance.
pub(super) fn create_default_prior(variance: f64) -> Gamma {
    Gamma { shape: DEFAULT_SHAPE, rate: DEFAULT_SHAPE * DEFAULT_VARIANCE_FRACTION * variance }
}

/// `variance`, or `fallback` if it is undefined or too small to give a scale.
pub(super) fn replace_degenerate_variance(variance: f64, fallback: f64) -> f64 {
    if variance > MIN_VARIANCE { variance } else { fallback }
}
