//! Leave-one-out cross-validation by Pareto-smoothed importance sampling (Vehtari, Gelman and Gabry, 2017).

use std::f64::consts::LN_10;

use libm::{exp, expm1, log, log1p};
use wide::f64x2;

use super::diagnostics::sort_with_indices;
use crate::math::vector::column_sum;
use crate::simd;

/// The shortest tail to which a generalized Pareto distribution is fitted.
const MIN_TAIL_LENGTH: usize = 5;

/// The estimates for one observation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointwiseLoo {
    /// The log predictive density given all other observations.
    pub elpd: f64,
    /// The log predictive density given all observations.
    pub log_predictive: f64,
    /// The shape of the importance ratios' tail. It is infinite if the tail has too few distinct values to fit.
    pub pareto_k: f64,
}

impl PointwiseLoo {
    /// From the observation's finite log likelihood at each of one or more draws, which are taken to be independent.
    pub fn estimate(log_likelihoods: &[f64]) -> Self {
        let count = log_likelihoods.len();
        let sorted: Vec<f64> = sort_with_indices(log_likelihoods).iter().map(|item| item.value).collect();
        let (min, max) = (sorted[0], sorted[count - 1]);
        let log_predictive = max + log(column_sum(&sorted, &sorted, |x, _| simd::exp(x - max)) / count as f64);

        // The importance ratio of a draw is exp(min − log likelihood), so the largest is 1 and comes first.
        let max_tail_length = (count as f64 / 5.0).min(3.0 * (count as f64).sqrt()).ceil() as usize;
        let log_cutoff = (min - sorted[max_tail_length.min(count - 1)]).max(log(f64::MIN_POSITIVE));
        let (tail, body) = sorted.split_at(sorted.partition_point(|value| min - value > log_cutoff));
        let cutoff = exp(log_cutoff);
        let mut excesses: Vec<f64> = tail.iter().rev().map(|value| exp(min - value) - cutoff).collect();
        let pareto_k = smooth_tail(&mut excesses).unwrap_or(f64::INFINITY);

        // In the body, each product of a ratio and a likelihood is exp(min).
        let mut weight_sum = column_sum(body, body, |x, _| simd::exp(f64x2::splat(min) - x));
        let mut product_sum = body.len() as f64;
        for (value, excess) in tail.iter().rev().zip(excesses) {
            let weight = (excess + cutoff).min(1.0);
            weight_sum += weight;
            product_sum += exp(log(weight) + value - min);
        }
        Self { elpd: min + log(product_sum / weight_sum), log_predictive, pareto_k }
    }
}

/// Fits a generalized Pareto distribution to ascending `excesses` (Zhang and Stephens, 2009), replaces them with its
/// quantiles, and returns its shape after shrinking it toward 0.5.
fn smooth_tail(excesses: &mut [f64]) -> Option<f64> {
    if excesses.len() < MIN_TAIL_LENGTH {
        return None;
    }
    let count = excesses.len() as f64;
    let (quartile, max) = (excesses[(count / 4.0 + 0.5) as usize - 1], excesses[excesses.len() - 1]);
    let compute_shape = |theta: f64| column_sum(excesses, excesses, |x, _| simd::ln_1p(x * -theta)) / count;
    let grid_size = 30 + excesses.len().isqrt();
    let compute_theta = |j| 1.0 / max + (1.0 - (grid_size as f64 / (j as f64 + 0.5)).sqrt()) / (3.0 * quartile);
    let thetas: Vec<f64> = (0..grid_size).map(compute_theta).collect();
    let compute_profile = |&theta: &f64| {
        let shape = compute_shape(theta);
        count * (log(-theta / shape) - shape - 1.0)
    };
    let profile: Vec<f64> = thetas.iter().map(compute_profile).collect();
    let log_total = crate::special::log_sum_exp(&profile);
    let theta: f64 = thetas.iter().zip(&profile).map(|(theta, value)| theta * exp(value - log_total)).sum();
    let raw_shape = compute_shape(theta);
    let (scale, shape) = (-raw_shape / theta, (count * raw_shape + 5.0) / (count + 10.0));
    if !(scale > 0.0 && shape.is_normal()) {
        return None;
    }
    for (index, excess) in excesses.iter_mut().enumerate() {
        *excess = scale * expm1(-shape * log1p(-(index as f64 + 0.5) / count)) / shape;
    }
    Some(shape)
}

/// The estimates for a data set.
#[derive(Clone, Debug, PartialEq)]
pub struct Loo {
    /// The expected log pointwise predictive density, summed over the observations.
    pub elpd: f64,
    /// The standard error of `elpd`.
    pub standard_error: f64,
    /// The effective number of parameters.
    pub effective_parameter_count: f64,
    /// The Pareto k above which an observation's estimate is unreliable.
    pub pareto_k_threshold: f64,
    /// Each observation's estimates.
    pub pointwise: Vec<PointwiseLoo>,
}

impl Loo {
    /// Sums estimates that were each made from `sample_count` draws.
    pub fn new(pointwise: Vec<PointwiseLoo>, sample_count: usize) -> Self {
        let (elpd, standard_error) = sum_with_error(&pointwise.iter().map(|row| row.elpd).collect::<Vec<_>>());
        Self {
            elpd,
            standard_error,
            effective_parameter_count: pointwise.iter().map(|row| row.log_predictive - row.elpd).sum(),
            pareto_k_threshold: (1.0 - LN_10 / log(sample_count as f64)).min(0.7),
            pointwise,
        }
    }

    /// The number of observations whose Pareto k exceeds the threshold.
    pub fn unreliable_count(&self) -> usize {
        self.pointwise.iter().filter(|row| row.pareto_k > self.pareto_k_threshold).count()
    }

    /// This `elpd` minus that of another model of the same observations, and the standard error of that difference.
    pub fn compare(&self, other: &Self) -> crate::Result<(f64, f64)> {
        crate::check::length("pointwise", other.pointwise.len(), self.pointwise.len())?;
        let differences: Vec<f64> = self.pointwise.iter().zip(&other.pointwise).map(|(a, b)| a.elpd - b.elpd).collect();
        Ok(sum_with_error(&differences))
    }
}

fn sum_with_error(terms: &[f64]) -> (f64, f64) {
    let sum: f64 = terms.iter().sum();
    let mean = sum / terms.len() as f64;
    (sum, terms.iter().map(|term| (term - mean) * (term - mean)).sum::<f64>().sqrt())
}
