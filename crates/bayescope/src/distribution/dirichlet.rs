//! The Dirichlet distribution.

use libm::exp;

use crate::math::special::{digamma, log_dirichlet_density, log_rising, log_sum_exp};
use crate::math::vector::scaled;
use crate::{Beta, Result, Rng, check};

/// Dir(π | α) = Γ(Σα) ∏ πₖ^(αₖ − 1) / Γ(αₖ), for proportions π that sum to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Dirichlet {
    pub(crate) alpha: Vec<f64>,
}

impl Dirichlet {
    /// Checks the parameters.
    pub fn new(alpha: Vec<f64>) -> Result<Self> {
        check::each("alpha", &alpha, check::positive)?;
        Ok(Self { alpha })
    }

    /// The concentration of each category.
    pub fn alpha(&self) -> &[f64] {
        &self.alpha
    }

    /// Σα.
    pub fn total(&self) -> f64 {
        self.alpha.iter().sum()
    }

    /// The expected proportions.
    pub fn mean(&self) -> Vec<f64> {
        let total = self.total();
        self.alpha.iter().map(|alpha| alpha / total).collect()
    }

    /// The expected logarithm of each proportion.
    pub fn expected_logs(&self) -> Vec<f64> {
        let total = digamma(self.total());
        self.alpha.iter().map(|&alpha| digamma(alpha) - total).collect()
    }

    /// The log density of one proportion for each category.
    pub fn log_density(&self, proportions: &[f64]) -> f64 {
        let sum: f64 = proportions.iter().sum();
        if (sum - 1.0).abs() > check::SUM_TOLERANCE {
            return f64::NEG_INFINITY;
        }
        log_dirichlet_density(&self.alpha, &scaled(proportions, 1.0 / sum))
    }

    /// The log probability of one sequence of labels with these counts, with the proportions integrated out.
    pub fn log_evidence(&self, counts: &[f64]) -> f64 {
        log_evidence(&self.alpha, counts)
    }

    /// The distribution of one proportion, among two or more.
    pub fn marginal(&self, category: usize) -> Beta {
        let others = self.alpha.iter().enumerate().filter(|&(k, _)| k != category).map(|(_, alpha)| alpha);
        Beta { a: self.alpha[category], b: others.sum() }
    }

    /// The logarithms of one sample, which stay finite when a proportion underflows.
    pub fn sample_logs(&self, rng: &mut Rng) -> Vec<f64> {
        let mut logs: Vec<f64> = self.alpha.iter().map(|&alpha| rng.log_gamma(alpha)).collect();
        if logs.iter().all(|&log| log == f64::NEG_INFINITY) {
            logs[rng.sample_vertex(&self.alpha)] = 0.0;
        }
        let total = log_sum_exp(&logs);
        for log in &mut logs {
            *log -= total;
        }
        logs
    }

    /// One sample.
    pub fn sample(&self, rng: &mut Rng) -> Vec<f64> {
        self.sample_logs(rng).into_iter().map(exp).collect()
    }
}

pub(crate) fn log_evidence(alpha: &[f64], counts: &[f64]) -> f64 {
    let log_numerator: f64 = alpha.iter().zip(counts).map(|(&alpha, &count)| log_rising(alpha, count)).sum();
    log_numerator - log_rising(alpha.iter().sum(), counts.iter().sum())
}
