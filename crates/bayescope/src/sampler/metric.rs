//! The metric, stored as a square root F of a covariance. Momenta are standard Gaussian, and F maps them to velocities.

use nalgebra::DMatrix;
use wide::f64x2;

use super::config::MetricKind;
use crate::math::packed::{PackedMatrix, pack};

/// The maximum order at which [`MetricKind::Auto`] considers a dense metric. It covers a regression of 64 predictors.
const MAX_AUTO_DENSE_ORDER: usize = 72;
/// A dense metric is chosen if the eigenvalues of the standardized covariance span more than this ratio. Below it, the
/// shorter trajectories do not repay two matrix–vector products for each step.
const MIN_DENSE_CONDITION_NUMBER: f64 = 2.5;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Metric {
    /// The leading block of F, and its transpose. They are empty in a diagonal metric.
    factor: PackedMatrix,
    transposed_factor: PackedMatrix,
    /// The rest of the diagonal of F.
    scales: Vec<f64x2>,
}

impl Metric {
    pub fn from_scales(scales: &[f64]) -> Self {
        Self { factor: PackedMatrix::default(), transposed_factor: PackedMatrix::default(), scales: pack(scales) }
    }

    /// The order of the block whose covariance [`Self::from_estimate`] should be given, or 0 for none.
    pub fn compute_dense_order(kind: MetricKind, global_dimension: usize) -> usize {
        match kind {
            MetricKind::Dense => global_dimension,
            MetricKind::Auto if (2..=MAX_AUTO_DENSE_ORDER).contains(&global_dimension) => global_dimension,
            _ => 0,
        }
    }

    /// The metric with these `scales`. `standardized` is the covariance of the leading coordinates, each divided by its
    /// scale, and is used if `kind` and its condition number call for a dense metric.
    pub fn from_estimate(kind: MetricKind, scales: &[f64], standardized: Option<DMatrix<f64>>) -> Self {
        let Some((eigenvalues, eigenvectors)) = standardized.and_then(decompose_positive_definite) else {
            return Self::from_scales(scales);
        };
        let (min, max) = eigenvalues.iter().fold((f64::INFINITY, 0.0), |(min, max), &x| (x.min(min), x.max(max)));
        if kind == MetricKind::Auto && max < MIN_DENSE_CONDITION_NUMBER * min {
            return Self::from_scales(scales);
        }
        let order = eigenvalues.len();
        // A block of odd order shares its last pair with the next coordinate.
        let padded_order = order.next_multiple_of(2).min(scales.len());
        let entry = |row: usize, column: usize| {
            if row < order && column < order {
                scales[row] * eigenvectors[(row, column)] * eigenvalues[column].sqrt()
            } else {
                scales[row] * f64::from(row == column)
            }
        };
        Self {
            factor: PackedMatrix::from_fn(padded_order, &entry),
            transposed_factor: PackedMatrix::from_fn(padded_order, &|row, column| entry(column, row)),
            scales: pack(&scales[padded_order..]),
        }
    }

    pub fn is_dense(&self) -> bool {
        self.factor.pair_count() > 0
    }

    /// Adds `step · F · momentum` to `position`.
    #[inline]
    pub fn move_position(&self, position: &mut [f64x2], step: f64, momentum: &[f64x2]) {
        let (leading, trailing) = position.split_at_mut(self.factor.pair_count());
        leading.iter_mut().zip(self.factor.multiply(momentum)).for_each(|(x, velocity)| *x += velocity * step);
        for ((x, &scale), &p) in trailing.iter_mut().zip(&self.scales).zip(&momentum[leading.len()..]) {
            *x += scale * p * step;
        }
    }

    /// Sets `force` to Fᵀ · `gradient`.
    #[inline]
    pub fn compute_force(&self, gradient: &[f64x2], force: &mut [f64x2]) {
        let (leading, trailing) = force.split_at_mut(self.factor.pair_count());
        leading.iter_mut().zip(self.transposed_factor.multiply(gradient)).for_each(|(f, product)| *f = product);
        for ((f, &scale), &g) in trailing.iter_mut().zip(&self.scales).zip(&gradient[leading.len()..]) {
            *f = scale * g;
        }
    }
}

/// The eigenvalues and eigenvectors of a symmetric matrix, or `None` unless every eigenvalue is positive.
pub(super) fn decompose_positive_definite(matrix: DMatrix<f64>) -> Option<(Vec<f64>, DMatrix<f64>)> {
    if !matrix.as_slice().iter().all(|entry| entry.is_finite()) {
        return None;
    }
    let max_iterations = 100 * matrix.nrows();
    let eigen = matrix.try_symmetric_eigen(f64::EPSILON, max_iterations)?;
    let eigenvalues = eigen.eigenvalues.as_slice();
    eigenvalues.iter().all(|&value| value > 0.0).then(|| (eigenvalues.to_vec(), eigen.eigenvectors))
}
