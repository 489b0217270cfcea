//! The Poisson distribution.

use super::univariate::count_quantile;
use crate::math::special::{gamma_tails, log_poisson};
use crate::{Result, Rng, Univariate, check};

/// Poi(k | λ) = λᵏ e^−λ / k!.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Poisson {
    pub(crate) rate: f64,
}

impl Poisson {
    /// Checks the parameters. With a rate of 0 every count is 0.
    pub fn new(rate: f64) -> Result<Self> {
        Ok(Self { rate: check::non_negative("rate", rate)? })
    }

    /// The mean count, λ.
    pub fn rate(&self) -> f64 {
        self.rate
    }
}

impl Univariate for Poisson {
    fn log_density(&self, x: f64) -> f64 {
        // Adding zero turns the −0 of a certain count into 0.
        if check::is_count(x) { log_poisson(x, self.rate) + 0.0 } else { f64::NEG_INFINITY }
    }

    fn cdf(&self, x: f64) -> f64 {
        if x < 0.0 || x.is_infinite() {
            f64::from(x > 0.0)
        } else {
            gamma_tails(x.floor() + 1.0, self.rate).upper_probability()
        }
    }

    fn survival(&self, x: f64) -> f64 {
        if x < 0.0 || x.is_infinite() {
            f64::from(x < 0.0)
        } else {
            gamma_tails(x.floor() + 1.0, self.rate).lower_probability()
        }
    }

    fn quantile(&self, p: f64) -> f64 {
        count_quantile(self, p)
    }

    fn expectation(&self) -> Option<f64> {
        Some(self.rate)
    }

    fn variance(&self) -> Option<f64> {
        Some(self.rate)
    }

    fn sample(&self, rng: &mut Rng) -> f64 {
        rng.poisson(self.rate)
    }

    fn is_discrete(&self) -> bool {
        true
    }
}
