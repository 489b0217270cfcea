//! A position with its log density and gradient.

use wide::f64x2;

use super::density::LogDensity;
use crate::math::packed::{as_scalars, as_scalars_mut, copy_entries, create_zeros, dot, pack};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Point {
    pub dimension: usize,
    pub position: Vec<f64x2>,
    pub gradient: Vec<f64x2>,
    pub log_density: f64,
}

impl Point {
    /// A point that has not been evaluated.
    pub fn new(position: &[f64]) -> Self {
        let dimension = position.len();
        Self { dimension, position: pack(position), gradient: create_zeros(dimension), log_density: f64::NEG_INFINITY }
    }

    pub fn at_origin(dimension: usize) -> Self {
        Self::new(&vec![0.0; dimension])
    }

    pub fn position(&self) -> &[f64] {
        &as_scalars(&self.position)[..self.dimension]
    }

    pub fn gradient(&self) -> &[f64] {
        &as_scalars(&self.gradient)[..self.dimension]
    }

    /// Computes the log density and the gradient. A non-finite log density becomes −∞.
    #[inline]
    pub fn evaluate(&mut self, density: &dyn LogDensity) {
        let gradient = &mut as_scalars_mut(&mut self.gradient)[..self.dimension];
        let log_density = density.compute_log_density(&as_scalars(&self.position)[..self.dimension], gradient);
        self.log_density = if log_density.is_finite() { log_density } else { f64::NEG_INFINITY };
    }

    pub fn is_finite(&self) -> bool {
        self.log_density.is_finite() && dot(&self.gradient, &self.gradient).is_finite()
    }

    /// Copies `source` without allocating.
    #[inline]
    pub fn copy_from(&mut self, source: &Self) {
        copy_entries(&mut self.position, &source.position);
        copy_entries(&mut self.gradient, &source.gradient);
        self.log_density = source.log_density;
    }
}
