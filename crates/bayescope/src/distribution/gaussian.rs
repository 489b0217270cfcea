//! The Gaussian distribution in one dimension.

use libm::{erfc, log};

use super::univariate::symmetric_quantile;
use crate::math::special::{LN_2PI, gamma_quantile};
use crate::{Result, Rng, Univariate, check};

/// N(x | μ, λ⁻¹) = √(λ / 2π) exp(−λ (x − μ)² / 2).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gaussian {
    pub(crate) mean: f64,
    pub(crate) precision: f64,
}

impl Gaussian {
    /// Checks the parameters.
    pub fn new(mean: f64, precision: f64) -> Result<Self> {
        Ok(Self { mean: check::finite("mean", mean)?, precision: check::positive("precision", precision)? })
    }

    /// The mean, μ.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The inverse of the variance, λ.
    pub fn precision(&self) -> f64 {
        self.precision
    }

    /// N(0, 1).
    pub const STANDARD: Self = Self { mean: 0.0, precision: 1.0 };

    /// The standard deviation.
    pub fn standard_deviation(&self) -> f64 {
        1.0 / self.precision.sqrt()
    }
}

impl Univariate for Gaussian {
    fn log_density(&self, x: f64) -> f64 {
        let d = x - self.mean;
        0.5 * (log(self.precision) - LN_2PI - self.precision * d * d)
    }

    fn cdf(&self, x: f64) -> f64 {
        0.5 * erfc((self.mean - x) * (0.5 * self.precision).sqrt())
    }

    fn survival(&self, x: f64) -> f64 {
        Self { mean: -self.mean, ..*self }.cdf(-x)
    }

    fn quantile(&self, p: f64) -> f64 {
        self.mean
            + self.standard_deviation()
                * symmetric_quantile(p, &|inside, outside| 2.0 * gamma_quantile(0.5, inside, outside))
    }

    fn expectation(&self) -> Option<f64> {
        Some(self.mean)
    }

    fn variance(&self) -> Option<f64> {
        Some(1.0 / self.precision)
    }

    fn sample(&self, rng: &mut Rng) -> f64 {
        self.mean + self.standard_deviation() * rng.normal()
    }
}
