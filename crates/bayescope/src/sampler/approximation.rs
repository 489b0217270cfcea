//! A Gaussian approximation over a density's coordinates.

use nalgebra::DMatrix;

use super::config::MetricKind;
use super::metric::Metric;
use crate::math::cholesky::CholeskyFactor;
use crate::math::vector::{add_scaled, dot};
use crate::{MvGaussian, PositiveDefinite};

/// A Gaussian whose trailing, *local* coordinates are independent given the leading, *global* ones. Its size is linear
/// in the number of local coordinates. A mean-field approximation has no global coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct GaussianApproximation {
    pub(super) mean: Vec<f64>,
    /// The factor of the marginal precision of the global coordinates.
    pub(super) global_precision: CholeskyFactor,
    /// For each local coordinate in turn, the coefficients of its regression on the global ones.
    pub(super) local_slopes: Vec<f64>,
    /// The conditional standard deviation of each local coordinate.
    pub(super) local_scales: Vec<f64>,
    pub(super) optimizer_path: Vec<Vec<f64>>,
}

impl GaussianApproximation {
    pub(super) fn from_scales(mean: Vec<f64>, local_scales: Vec<f64>) -> Self {
        let global_precision = CholeskyFactor::zeros(0);
        Self { mean, global_precision, local_slopes: Vec::new(), local_scales, optimizer_path: Vec::new() }
    }

    /// The mean position.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// The positions that the optimizer visited on its way to the mode. It is empty for a mean-field approximation, and
    /// above 16 dimensions.
    pub fn optimizer_path(&self) -> &[Vec<f64>] {
        &self.optimizer_path
    }

    /// Maps standard Gaussian `noise`, with an entry for each coordinate, to a position.
    pub fn sample_from_noise(&self, noise: &[f64]) -> Vec<f64> {
        let (global_noise, local_noise) = noise.split_at(self.global_dimension());
        add_scaled(&self.mean, 1.0, &self.compute_deviation(global_noise, &|index| local_noise[index]))
    }

    /// The covariance of two coordinates.
    pub fn compute_covariance(&self, first: usize, second: usize) -> f64 {
        let shared = dot(&self.compute_loadings(first), &self.compute_loadings(second));
        let local_index = first.checked_sub(self.global_dimension()).filter(|_| first == second);
        shared + local_index.map_or(0.0, |index| self.local_scales[index] * self.local_scales[index])
    }

    /// The marginal distribution of the distinct coordinates at `indices`.
    pub fn compute_marginal(&self, indices: &[usize]) -> crate::Result<MvGaussian> {
        let entries: Vec<f64> =
            indices.iter().flat_map(|&i| indices.iter().map(move |&j| self.compute_covariance(i, j))).collect();
        let precision = PositiveDefinite::new("covariance", indices.len(), &entries)?.inverse();
        MvGaussian::new(indices.iter().map(|&index| self.mean[index]).collect(), precision)
    }

    pub(super) fn compute_standard_deviations(&self) -> Vec<f64> {
        (0..self.mean.len()).map(|index| self.compute_covariance(index, index).sqrt()).collect()
    }

    /// The product of the covariance and `gradient`.
    pub(super) fn compute_newton_step(&self, gradient: &[f64]) -> Vec<f64> {
        let (global_gradient, local_gradient) = gradient.split_at(self.global_dimension());
        let mut total = global_gradient.to_vec();
        for (index, &entry) in local_gradient.iter().enumerate() {
            total = add_scaled(&total, entry, self.slopes(index));
        }
        let global_noise = self.global_precision.solve(&total);
        self.compute_deviation(&global_noise, &|index| self.local_scales[index] * local_gradient[index])
    }

    pub(super) fn to_metric(&self, kind: MetricKind) -> Metric {
        let scales = self.compute_standard_deviations();
        let order = Metric::compute_dense_order(kind, self.global_dimension());
        let loadings: Vec<_> = (0..order).map(|index| self.compute_loadings(index)).collect();
        let compute_correlation = |i: usize, j: usize| dot(&loadings[i], &loadings[j]) / (scales[i] * scales[j]);
        Metric::from_estimate(kind, &scales, (order > 0).then(|| DMatrix::from_fn(order, order, compute_correlation)))
    }

    fn global_dimension(&self) -> usize {
        self.global_precision.dimension()
    }

    fn slopes(&self, local_index: usize) -> &[f64] {
        &self.local_slopes[local_index * self.global_dimension()..][..self.global_dimension()]
    }

    fn compute_deviation(&self, global_noise: &[f64], local_noise: &dyn Fn(usize) -> f64) -> Vec<f64> {
        let mut deviation = self.global_precision.transposed_solve(global_noise);
        for (index, scale) in self.local_scales.iter().enumerate() {
            deviation.push(dot(self.slopes(index), &deviation) + scale * local_noise(index));
        }
        deviation
    }

    /// The derivatives of a coordinate with respect to the global noise.
    fn compute_loadings(&self, index: usize) -> Vec<f64> {
        let order = self.global_dimension();
        if index >= order {
            return self.global_precision.solve(self.slopes(index - order));
        }
        self.global_precision.solve(&(0..order).map(|other| f64::from(other == index)).collect::<Vec<_>>())
    }
}
