//! The negative binomial distribution.

use libm::exp;

use super::univariate::count_quantile;
use crate::math::special::{beta_tails, log_binomial, log_ratio};
use crate::{Result, Rng, Univariate, check};

/// NB(k | r, p) = Γ(k + r) / (k! Γ(r)) · (1 − p)ʳ pᵏ. R's `dnbinom` and `scipy.stats.nbinom` take 1 − p.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NegativeBinomial {
    pub(crate) r: f64,
    pub(crate) p: f64,
    /// 1 − p, stored separately because a vague prior makes p close to 1.
    pub(crate) q: f64,
}

impl NegativeBinomial {
    /// Checks the parameters.
    pub fn new(r: f64, p: f64) -> Result<Self> {
        let (r, p) = (check::positive("r", r)?, check::probability("p", p)?);
        check::below("p", p, 1.0)?;
        Ok(Self { r, p, q: 1.0 - p })
    }

    /// The shape, r.
    pub fn r(&self) -> f64 {
        self.r
    }

    /// The ratio that successive masses approach.
    pub fn p(&self) -> f64 {
        self.p
    }
}

impl Univariate for NegativeBinomial {
    fn log_density(&self, x: f64) -> f64 {
        if check::is_count(x) {
            log_binomial(x, self.r, self.p, self.q) + log_ratio(self.r, self.r + x)
        } else {
            f64::NEG_INFINITY
        }
    }

    fn cdf(&self, x: f64) -> f64 {
        if x < 0.0 || x.is_infinite() {
            f64::from(x > 0.0)
        } else {
            beta_tails(self.r, x.floor() + 1.0, self.q, self.p).lower_probability()
        }
    }

    fn survival(&self, x: f64) -> f64 {
        if x < 0.0 || x.is_infinite() {
            f64::from(x < 0.0)
        } else {
            beta_tails(self.r, x.floor() + 1.0, self.q, self.p).upper_probability()
        }
    }

    fn quantile(&self, p: f64) -> f64 {
        count_quantile(self, p)
    }

    fn expectation(&self) -> Option<f64> {
        Some(self.r * self.p / self.q)
    }

    fn variance(&self) -> Option<f64> {
        Some(self.r * self.p / self.q / self.q)
    }

    fn sample(&self, rng: &mut Rng) -> f64 {
        let rate = exp(rng.log_gamma(self.r)) * self.p / self.q;
        rng.poisson(rate)
    }

    fn is_discrete(&self) -> bool {
        true
    }
}
