//! The joint distribution of a Gaussian's mean and precision in one dimension.

use libm::{exp, log};

use crate::math::special::{LN_2PI, log_gamma_density, log_rising};
use crate::{Gamma, Result, Rng, StudentT, check};

/// NG(μ, λ | m, β, a, b) = N(μ | m, (βλ)⁻¹) Gam(λ | a, b).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GaussianGamma {
    pub(crate) mean: f64,
    pub(crate) beta: f64,
    pub(crate) shape: f64,
    pub(crate) rate: f64,
}

impl GaussianGamma {
    /// Checks the parameters.
    pub fn new(mean: f64, beta: f64, shape: f64, rate: f64) -> Result<Self> {
        let Gamma { shape, rate } = Gamma::new(shape, rate)?;
        Ok(Self { mean: check::finite("mean", mean)?, beta: check::positive("beta", beta)?, shape, rate })
    }

    /// The center of μ, m.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The pseudo-count of μ, β: its precision in units of λ.
    pub fn beta(&self) -> f64 {
        self.beta
    }

    /// The shape of λ, a.
    pub fn shape(&self) -> f64 {
        self.shape
    }

    /// The rate of λ, b.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// The log density at a mean and a precision.
    pub fn log_density(&self, mean: f64, precision: f64) -> f64 {
        let d = mean - self.mean;
        if precision <= 0.0 {
            // The Gaussian's factor √λ adds ½ to the gamma's shape, which determines the limit at 0.
            let log_limit = log_gamma_density(self.shape + 0.5, self.rate, precision);
            return log_limit + log_rising(self.shape, 0.5) + 0.5 * (log(self.beta) - log(self.rate) - LN_2PI);
        }
        let log_conditional = 0.5 * (log(self.beta) + log(precision) - LN_2PI - self.beta * d * (precision * d));
        log_conditional + log_gamma_density(self.shape, self.rate, precision)
    }

    /// The distribution of μ alone.
    pub fn mean_marginal(&self) -> StudentT {
        StudentT { mean: self.mean, precision: self.beta * self.shape / self.rate, dof: 2.0 * self.shape }
    }

    /// The distribution of λ alone.
    pub fn precision_marginal(&self) -> Gamma {
        Gamma { shape: self.shape, rate: self.rate }
    }

    /// One sample of \[μ, λ\].
    pub fn sample(&self, rng: &mut Rng) -> [f64; 2] {
        let log_precision = self.precision_marginal().sample_log(rng);
        [self.mean + rng.normal() * exp(-0.5 * (log_precision + log(self.beta))), exp(log_precision)]
    }
}
