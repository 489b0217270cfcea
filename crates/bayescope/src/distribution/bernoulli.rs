//! The Bernoulli distribution.

use libm::{log, log1p};

use crate::{Result, Rng, Univariate, check};

/// Bern(x | p) = pˣ (1 − p)¹⁻ˣ, for x of 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bernoulli {
    pub(crate) p: f64,
}

impl Bernoulli {
    /// Checks the parameters.
    pub fn new(p: f64) -> Result<Self> {
        Ok(Self { p: check::probability("p", p)? })
    }

    /// The probability of a 1.
    pub fn p(&self) -> f64 {
        self.p
    }
}

impl Univariate for Bernoulli {
    fn log_density(&self, x: f64) -> f64 {
        match x {
            0.0 => log1p(-self.p),
            1.0 => log(self.p),
            _ => f64::NEG_INFINITY,
        }
    }

    fn cdf(&self, x: f64) -> f64 {
        match x {
            ..0.0 => 0.0,
            0.0..1.0 => 1.0 - self.p,
            _ => 1.0,
        }
    }

    fn survival(&self, x: f64) -> f64 {
        match x {
            ..0.0 => 1.0,
            0.0..1.0 => self.p,
            _ => 0.0,
        }
    }

    fn quantile(&self, p: f64) -> f64 {
        f64::from(p > 1.0 - self.p)
    }

    fn expectation(&self) -> Option<f64> {
        Some(self.p)
    }

    fn variance(&self) -> Option<f64> {
        Some(self.p * (1.0 - self.p))
    }

    fn sample(&self, rng: &mut Rng) -> f64 {
        f64::from(rng.uniform() < self.p)
    }

    fn is_discrete(&self) -> bool {
        true
    }
}
