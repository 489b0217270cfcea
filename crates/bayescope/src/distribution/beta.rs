//! The beta distribution.

use crate::math::special::{beta_odds_quantile, beta_tails, log_dirichlet_density};
use crate::{Result, Rng, Univariate, check};

/// Beta(μ | a, b) = μᵃ⁻¹ (1 − μ)ᵇ⁻¹ / B(a, b).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beta {
    pub(crate) a: f64,
    pub(crate) b: f64,
}

impl Beta {
    /// Checks the parameters.
    pub fn new(a: f64, b: f64) -> Result<Self> {
        Ok(Self { a: check::positive("a", a)?, b: check::positive("b", b)? })
    }

    /// The shape that counts ones.
    pub fn a(&self) -> f64 {
        self.a
    }

    /// The shape that counts zeros.
    pub fn b(&self) -> f64 {
        self.b
    }
}

impl Univariate for Beta {
    fn log_density(&self, x: f64) -> f64 {
        log_dirichlet_density(&[self.a, self.b], &[x, 1.0 - x])
    }

    fn cdf(&self, x: f64) -> f64 {
        let x = x.clamp(0.0, 1.0);
        beta_tails(self.a, self.b, x, 1.0 - x).lower_probability()
    }

    fn survival(&self, x: f64) -> f64 {
        let x = x.clamp(0.0, 1.0);
        beta_tails(self.a, self.b, x, 1.0 - x).upper_probability()
    }

    fn quantile(&self, p: f64) -> f64 {
        1.0 / (1.0 + 1.0 / beta_odds_quantile(self.a, self.b, p, 1.0 - p))
    }

    fn expectation(&self) -> Option<f64> {
        Some(self.a / (self.a + self.b))
    }

    fn variance(&self) -> Option<f64> {
        let total = self.a + self.b;
        Some(self.a / total * (self.b / total) / (total + 1.0))
    }

    fn sample(&self, rng: &mut Rng) -> f64 {
        rng.beta(self.a, self.b)
    }
}
