//! The gamma distribution.

use libm::{exp, log};

use crate::math::special::{digamma, gamma_quantile, gamma_tails, log_gamma_density};
use crate::{NegativeBinomial, Result, Rng, Univariate, check};

/// Gam(λ | a, b) = bᵃ λᵃ⁻¹ e^−bλ / Γ(a).
///
/// ```
/// use bayescope::{Gamma, Univariate};
/// let exponential = Gamma::new(1.0, 2.0)?;
/// assert!((exponential.quantile(0.5) - 2f64.ln() / 2.0).abs() < 1e-14);
/// # Ok::<(), bayescope::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gamma {
    pub(crate) shape: f64,
    pub(crate) rate: f64,
}

impl Gamma {
    /// Checks the parameters.
    pub fn new(shape: f64, rate: f64) -> Result<Self> {
        Ok(Self { shape: check::positive("shape", shape)?, rate: check::positive("rate", rate)? })
    }

    /// The shape, a.
    pub fn shape(&self) -> f64 {
        self.shape
    }

    /// The rate, b: the inverse of the scale.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// a / b.
    pub fn mean(&self) -> f64 {
        self.shape / self.rate
    }

    /// The expectation of ln λ.
    pub fn expected_log(&self) -> f64 {
        digamma(self.shape) - log(self.rate)
    }

    /// The distribution of a Poisson count whose rate has this distribution.
    pub fn predictive(&self) -> NegativeBinomial {
        NegativeBinomial { r: self.shape, p: 1.0 / (self.rate + 1.0), q: self.rate / (self.rate + 1.0) }
    }

    /// The logarithm of one sample, which stays finite when the sample underflows.
    pub fn sample_log(&self, rng: &mut Rng) -> f64 {
        rng.log_gamma(self.shape) - log(self.rate)
    }
}

impl Univariate for Gamma {
    fn log_density(&self, x: f64) -> f64 {
        log_gamma_density(self.shape, self.rate, x)
    }

    fn cdf(&self, x: f64) -> f64 {
        gamma_tails(self.shape, self.rate * x.max(0.0)).lower_probability()
    }

    fn survival(&self, x: f64) -> f64 {
        gamma_tails(self.shape, self.rate * x.max(0.0)).upper_probability()
    }

    fn quantile(&self, p: f64) -> f64 {
        gamma_quantile(self.shape, p, 1.0 - p) / self.rate
    }

    fn expectation(&self) -> Option<f64> {
        Some(self.mean())
    }

    fn variance(&self) -> Option<f64> {
        Some(self.mean() / self.rate)
    }

    fn sample(&self, rng: &mut Rng) -> f64 {
        exp(self.sample_log(rng))
    }
}
