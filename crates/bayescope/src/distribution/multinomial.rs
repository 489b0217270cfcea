//! The multinomial distribution.

use crate::math::special::log_poisson;
use crate::{Binomial, Result, Rng, check};

/// Mult(m | M, p) = M! ∏ pₖ^mₖ / mₖ!, for counts m that sum to M.
#[derive(Clone, Debug, PartialEq)]
pub struct Multinomial {
    pub(crate) trials: f64,
    pub(crate) p: Vec<f64>,
}

impl Multinomial {
    /// Checks the parameters.
    pub fn new(trials: f64, p: Vec<f64>) -> Result<Self> {
        Ok(Self { trials: check::integer("trials", trials, check::MAX_COUNT)?, p: check::proportions("p", p)? })
    }

    /// The number of trials, M.
    pub fn trials(&self) -> f64 {
        self.trials
    }

    /// The probability of each category.
    pub fn p(&self) -> &[f64] {
        &self.p
    }

    /// The log mass of one count for each category.
    pub fn log_density(&self, counts: &[f64]) -> f64 {
        if !counts.iter().all(|&k| check::is_count(k)) || counts.iter().sum::<f64>() != self.trials {
            return f64::NEG_INFINITY;
        }
        let independent: f64 = counts.iter().zip(&self.p).map(|(&k, p)| log_poisson(k, self.trials * p)).sum();
        independent - log_poisson(self.trials, self.trials)
    }

    /// The distribution of one category's count.
    pub fn marginal(&self, category: usize) -> Binomial {
        Binomial { trials: self.trials, p: self.p[category] }
    }

    /// One sample.
    pub fn sample(&self, rng: &mut Rng) -> Vec<f64> {
        // Summing each suffix of `p` in full would take quadratic time, so the suffixes at block boundaries are stored.
        const BLOCK_LENGTH: usize = 32;
        let mut suffix_sums = vec![0.0; self.p.len().div_ceil(BLOCK_LENGTH) + 1];
        for (index, block) in self.p.chunks(BLOCK_LENGTH).enumerate().rev() {
            suffix_sums[index] = block.iter().sum::<f64>() + suffix_sums[index + 1];
        }
        let mut remaining_trials = self.trials;
        let sample_count = |k: usize| {
            let block_sum: f64 = self.p[k..].iter().take(BLOCK_LENGTH - k % BLOCK_LENGTH).sum();
            let remaining_probability = block_sum + suffix_sums[k / BLOCK_LENGTH + 1];
            let conditional_probability = if self.p[k] > 0.0 { self.p[k] / remaining_probability } else { 0.0 };
            let count = rng.binomial(remaining_trials, conditional_probability);
            remaining_trials -= count;
            count
        };
        (0..self.p.len()).map(sample_count).collect()
    }
}
