//! Student's t distribution in one dimension.

use std::f64::consts::PI;

use libm::{exp, log, log1p};

use super::univariate::symmetric_quantile;
use crate::math::special::{beta_odds_quantile, beta_tails, log_rising};
use crate::{Result, Rng, Univariate, check};

/// St(x | μ, λ, ν) ∝ (1 + λ (x − μ)² / ν)^(−(ν + 1) / 2).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StudentT {
    pub(crate) mean: f64,
    pub(crate) precision: f64,
    pub(crate) dof: f64,
}

impl StudentT {
    /// Checks the parameters.
    pub fn new(mean: f64, precision: f64, dof: f64) -> Result<Self> {
        Ok(Self {
            mean: check::finite("mean", mean)?,
            precision: check::positive("precision", precision)?,
            dof: check::positive("dof", dof)?,
        })
    }

    /// The center, μ.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The inverse of the squared scale, λ.
    pub fn precision(&self) -> f64 {
        self.precision
    }

    /// The degrees of freedom, ν.
    pub fn dof(&self) -> f64 {
        self.dof
    }

    /// The log density at the center.
    pub fn log_peak(&self) -> f64 {
        log_peak(1, log(self.precision), self.dof)
    }
}

impl Univariate for StudentT {
    fn log_density(&self, x: f64) -> f64 {
        let z = (x - self.mean).abs() * self.precision.sqrt() / self.dof.sqrt();
        // For large `z` the square would overflow, and the 1 is negligible.
        let log_base = if z < 1e100 { log1p(z * z) } else { 2.0 * log(z) };
        self.log_peak() - 0.5 * (self.dof + 1.0) * log_base
    }

    fn cdf(&self, x: f64) -> f64 {
        let d = x - self.mean;
        let odds = self.precision * d * d / self.dof;
        let tail =
            0.5 * beta_tails(0.5, 0.5 * self.dof, 1.0 / (1.0 + 1.0 / odds), 1.0 / (1.0 + odds)).upper_probability();
        if d < 0.0 { tail } else { 1.0 - tail }
    }

    fn survival(&self, x: f64) -> f64 {
        Self { mean: -self.mean, ..*self }.cdf(-x)
    }

    fn quantile(&self, p: f64) -> f64 {
        let square = |inside, outside| self.dof * beta_odds_quantile(0.5, 0.5 * self.dof, inside, outside);
        self.mean + symmetric_quantile(p, &square) / self.precision.sqrt()
    }

    fn expectation(&self) -> Option<f64> {
        (self.dof > 1.0).then_some(self.mean)
    }

    fn variance(&self) -> Option<f64> {
        (self.dof > 2.0).then(|| self.dof / (self.dof - 2.0) / self.precision)
    }

    fn sample(&self, rng: &mut Rng) -> f64 {
        self.mean + sample_scale_factor(self.dof, rng) * rng.normal() / self.precision.sqrt()
    }
}

/// The log density of a t at its center, in any dimension.
pub(super) fn log_peak(dimension: usize, log_det: f64, dof: f64) -> f64 {
    let half = 0.5 * dimension as f64;
    log_rising(0.5 * dof, half) - half * (log(dof) + log(PI)) + 0.5 * log_det
}

/// The random factor that turns a Gaussian sample into a t sample.
pub(super) fn sample_scale_factor(dof: f64, rng: &mut Rng) -> f64 {
    exp(0.5 * (log(0.5 * dof) - rng.log_gamma(0.5 * dof)))
}
