//! The binomial distribution.

use super::univariate::count_quantile;
use crate::math::special::{beta_tails, log_binomial};
use crate::{Result, Rng, Univariate, check};

/// Bin(k | M, p) = C(M, k) pᵏ (1 − p)ᴹ⁻ᵏ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binomial {
    pub(crate) trials: f64,
    pub(crate) p: f64,
}

impl Binomial {
    /// Checks the parameters.
    pub fn new(trials: f64, p: f64) -> Result<Self> {
        Ok(Self { trials: check::integer("trials", trials, check::MAX_COUNT)?, p: check::probability("p", p)? })
    }

    /// The number of trials, M.
    pub fn trials(&self) -> f64 {
        self.trials
    }

    /// The probability of success in each trial.
    pub fn p(&self) -> f64 {
        self.p
    }
}

impl Univariate for Binomial {
    fn log_density(&self, x: f64) -> f64 {
        if check::is_count(x) && x <= self.trials {
            log_binomial(x, self.trials - x, self.p, 1.0 - self.p)
        } else {
            f64::NEG_INFINITY
        }
    }

    fn cdf(&self, x: f64) -> f64 {
        let k = x.floor();
        if k < 0.0 || k >= self.trials {
            return f64::from(k >= 0.0);
        }
        beta_tails(k + 1.0, self.trials - k, self.p, 1.0 - self.p).upper_probability()
    }

    fn survival(&self, x: f64) -> f64 {
        let k = x.floor();
        if k < 0.0 || k >= self.trials {
            return f64::from(k < 0.0);
        }
        beta_tails(k + 1.0, self.trials - k, self.p, 1.0 - self.p).lower_probability()
    }

    fn quantile(&self, p: f64) -> f64 {
        count_quantile(self, p).min(self.trials)
    }

    fn expectation(&self) -> Option<f64> {
        Some(self.trials * self.p)
    }

    fn variance(&self) -> Option<f64> {
        Some(self.trials * self.p * (1.0 - self.p))
    }

    fn sample(&self, rng: &mut Rng) -> f64 {
        rng.binomial(self.trials, self.p)
    }

    fn is_discrete(&self) -> bool {
        true
    }
}
