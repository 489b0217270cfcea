//! The statistic of Poisson counts.

use std::ops::Range;

use libm::log;

use super::category_counts::compute_histogram;
use super::is_emptied;
use crate::math::special::{deviance, log_poisson};
use crate::math::vector::column_sum;
use crate::{Result, Statistic, check};

/// Counts below this go into a histogram first, so that each distinct value's log mass is computed once.
const HISTOGRAM_BINS: usize = 256;

/// The weight and sum of counts, and their maximum log-likelihood. That replaces Σ ln x! as a centered scatter replaces
/// a sum of squares: it stays small, so nothing cancels when the counts are large.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    weight: f64,
    sum: f64,
    max_log_likelihood: f64,
}

impl Counts {
    /// From Σw, Σw·x and Σw·ln x!. The last affects only the evidence.
    pub fn new(weight: f64, sum: f64, log_factorials: f64) -> Self {
        let kernel = if sum > 0.0 { sum * (log(sum / weight) - 1.0) } else { 0.0 };
        Self { weight, sum, max_log_likelihood: kernel - log_factorials }
    }

    /// The statistic of any `n` counts with this `sum`. It determines the posterior and the predictive. The likelihood
    /// and the evidence computed from it omit a constant factor, which depends on the individual counts.
    pub fn from_summary(n: f64, sum: f64) -> Result<Self> {
        let weight = check::integer("n", n, check::MAX_COUNT)?;
        let sum = check::integer("sum", sum, if n == 0.0 { 0.0 } else { check::MAX_COUNT })?;
        Ok(Self { weight, sum, max_log_likelihood: 0.0 })
    }

    /// The statistic of `counts` with the given `weights`.
    pub(crate) fn weighted(counts: &[f64], weights: &[f64]) -> Self {
        let weight = column_sum(weights, weights, |w, _| w);
        let sum = column_sum(counts, weights, |x, w| x * w);
        // A mean that underflows would make every count above 0 impossible.
        let mean = if sum > 0.0 { (sum / weight).max(f64::MIN_POSITIVE) } else { 0.0 };
        let log_masses = counts.iter().zip(weights).filter(|&(_, &w)| w > 0.0).map(|(&x, w)| w * log_poisson(x, mean));
        Self { weight, sum, max_log_likelihood: log_masses.sum() }
    }

    /// Σw·x.
    pub fn sum(&self) -> f64 {
        self.sum
    }

    /// The mean count, or 0 with no data.
    pub fn mean(&self) -> f64 {
        if self.weight == 0.0 { 0.0 } else { self.sum / self.weight }
    }

    /// Σw·ln Poi(x | rate).
    pub fn log_likelihood(&self, rate: f64) -> f64 {
        self.max_log_likelihood - self.weight * deviance(self.mean(), rate)
    }
}

impl Statistic for Counts {
    fn weight(&self) -> f64 {
        self.weight
    }

    fn add(&mut self, point: &[f64], weight: f64) {
        let x = point[0];
        self.merge(&Self { weight, sum: weight * x, max_log_likelihood: weight * log_poisson(x, x) });
    }

    fn merge(&mut self, other: &Self) {
        let weight = self.weight + other.weight;
        let sum = self.sum + other.sum;
        *self = if is_emptied(self.weight, other.weight) {
            Self::default()
        } else if sum > 0.0 {
            Self {
                weight,
                sum,
                max_log_likelihood: self.log_likelihood(sum / weight) + other.log_likelihood(sum / weight),
            }
        } else {
            Self { weight, ..Self::default() }
        };
    }

    fn add_rows(&mut self, columns: &[&[f64]], rows: Range<usize>) {
        let column = &columns[0][rows];
        let mut block =
            Self { weight: column.len() as f64, sum: column_sum(column, column, |x, _| x), max_log_likelihood: 0.0 };
        let mean = block.mean();
        let mut binned_count = 0.0;
        for (x, frequency) in
            compute_histogram(column, HISTOGRAM_BINS).into_iter().enumerate().filter(|&(_, frequency)| frequency > 0.0)
        {
            block.max_log_likelihood += frequency * log_poisson(x as f64, mean);
            binned_count += frequency;
        }
        if binned_count < block.weight {
            block.max_log_likelihood +=
                column.iter().filter(|&&x| x >= HISTOGRAM_BINS as f64).map(|&x| log_poisson(x, mean)).sum::<f64>();
        }
        self.merge(&block);
    }
}
