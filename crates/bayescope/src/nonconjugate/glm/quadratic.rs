//! A sum of squared residuals as a quadratic form, whose cost does not depend on the number of rows.

use wide::f64x2;

use crate::math::packed::{PackedMatrix, pack};
use crate::math::vector::dot;

/// Σ (b − a · z)² over rows `[a…, b]`.
pub(super) struct SquareSum {
    matrix: PackedMatrix,
    linear: Vec<f64x2>,
    constant: f64,
}

impl SquareSum {
    /// `order` is the length of z.
    pub fn new(order: usize, rows: &[Vec<f64>]) -> Self {
        let columns: Vec<Vec<f64>> = (0..=order).map(|index| rows.iter().map(|row| row[index]).collect()).collect();
        let entry = |i: usize, j: usize| dot(&columns[i], &columns[j]);
        Self {
            matrix: PackedMatrix::from_fn(order, &entry),
            linear: pack(&(0..order).map(|index| entry(index, order)).collect::<Vec<_>>()),
            constant: entry(order, order),
        }
    }

    /// Returns the sum, and adds the gradient of −½ `precision` times it to `gradient`.
    #[inline]
    pub fn evaluate(&self, z: &[f64x2], precision: f64, gradient: &mut [f64x2]) -> f64 {
        let mut decrease = f64x2::ZERO;
        for (((product, &linear), &z), gradient) in self.matrix.multiply(z).zip(&self.linear).zip(z).zip(gradient) {
            let score = linear - product;
            *gradient += score * precision;
            decrease += z * (linear + score);
        }
        (self.constant - decrease.reduce_add()).abs()
    }
}
