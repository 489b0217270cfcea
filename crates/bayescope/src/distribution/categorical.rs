//! The categorical distribution.

use libm::log;

use super::univariate::count_quantile;
use crate::{Result, Rng, Univariate, check};

/// Cat(k | p) = pₖ, for an index k from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Categorical {
    pub(crate) p: Vec<f64>,
}

impl Categorical {
    /// Checks the parameters.
    pub fn new(p: Vec<f64>) -> Result<Self> {
        Ok(Self { p: check::proportions("p", p)? })
    }

    /// The probability of each category.
    pub fn p(&self) -> &[f64] {
        &self.p
    }

    /// The greatest index whose probability is above 0.
    fn last_category(&self) -> f64 {
        self.p.iter().rposition(|&p| p > 0.0).unwrap_or(0) as f64
    }

    fn expectation_of(&self, function: &dyn Fn(f64) -> f64) -> f64 {
        self.p.iter().enumerate().map(|(k, p)| p * function(k as f64)).sum()
    }
}

impl Univariate for Categorical {
    fn log_density(&self, x: f64) -> f64 {
        self.p.get(x as usize).filter(|_| check::is_count(x)).map_or(f64::NEG_INFINITY, |&p| log(p))
    }

    fn cdf(&self, x: f64) -> f64 {
        if x >= self.last_category() { 1.0 } else { self.expectation_of(&|k| f64::from(k <= x)).min(1.0) }
    }

    fn survival(&self, x: f64) -> f64 {
        if x < 0.0 { 1.0 } else { self.expectation_of(&|k| f64::from(k > x)).min(1.0) }
    }

    fn quantile(&self, p: f64) -> f64 {
        count_quantile(self, p).min(self.last_category())
    }

    fn expectation(&self) -> Option<f64> {
        Some(self.expectation_of(&|k| k))
    }

    fn variance(&self) -> Option<f64> {
        let mean = self.expectation_of(&|k| k);
        Some(self.expectation_of(&|k| (k - mean) * (k - mean)))
    }

    fn sample(&self, rng: &mut Rng) -> f64 {
        rng.index(&self.p) as f64
    }

    fn is_discrete(&self) -> bool {
        true
    }
}
