//! The Cholesky factor L of a matrix L Lᵀ, with updates and downdates that never form L Lᵀ.

use nalgebra::DMatrix;

use crate::math::special::hypot;
use crate::math::vector::{all_finite, column_map, column_sum, combine_columns, dot};

/// A lower-triangular matrix L, stored in column-major order.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CholeskyFactor(DMatrix<f64>);

impl CholeskyFactor {
    /// A matrix A = L Lᵀ is ill-conditioned if any Lᵢᵢ² / Aᵢᵢ is below this.
    pub const MIN_RELATIVE_PIVOT: f64 = 1e-5;

    pub fn zeros(size: usize) -> Self {
        Self(DMatrix::zeros(size, size))
    }

    /// Factorizes a positive semi-definite matrix. A pivot within rounding error of 0 gives a column of zeros.
    pub fn factorize(size: usize, entries: &[f64]) -> Self {
        let mut factor = Self::zeros(size);
        let mut row = vec![0.0; size];
        for j in 0..size {
            let (earlier, later) = factor.0.as_mut_slice().split_at_mut(j * size);
            let column = &mut later[j..size];
            let input_column = &entries[j * size..][j..size];
            row[..j].iter_mut().enumerate().for_each(|(k, l)| *l = earlier[k * size + j]);
            combine_columns(column, &earlier[j..], size, &row[..j]);
            let pivot = input_column[0] - column[0];
            // A non-finite pivot is kept, so that the caller can detect the overflow.
            if pivot > 16.0 * f64::EPSILON * input_column[0].abs() || !pivot.is_finite() {
                let root = pivot.sqrt();
                column.iter_mut().zip(input_column).for_each(|(l, entry)| *l = (entry - *l) / root);
            } else {
                column.fill(0.0);
            }
        }
        factor
    }

    /// The entries of L Lᵀ.
    pub fn compute_product_entries(&self) -> Vec<f64> {
        let size = self.dimension();
        let mut entries = vec![0.0; size * size];
        let mut row = Vec::with_capacity(size);
        for j in 0..size {
            row.clear();
            row.extend((0..=j).map(|k| self.get(j, k)));
            combine_columns(&mut entries[j * size..][..size], self.0.as_slice(), size, &row);
        }
        entries
    }

    /// The entries of (L Lᵀ)⁻¹, in reverse column order, by Takahashi's recurrence.
    pub fn compute_inverse_entries(&self) -> Vec<f64> {
        let size = self.dimension();
        let mut entries = vec![0.0; size * size];
        for j in (0..size).rev() {
            let (column, later) = entries[j * size + j..].split_at_mut(size - j);
            let reciprocal = 1.0 / self.get(j, j);
            let subdiagonal = &self.column(j)[j + 1..];
            combine_columns(&mut column[1..], later.get(j + 1..).unwrap_or_default(), size, subdiagonal);
            for (k, entry) in column[1..].iter_mut().enumerate() {
                *entry = 0.0 - *entry * reciprocal;
                later[k * size + j] = *entry;
            }
            column[0] = (reciprocal - dot(&column[1..], subdiagonal)) * reciprocal;
        }
        entries
    }

    pub fn dimension(&self) -> usize {
        self.0.nrows()
    }

    pub fn get(&self, row: usize, column: usize) -> f64 {
        self.0.as_slice()[column * self.dimension() + row]
    }

    pub fn column(&self, j: usize) -> &[f64] {
        &self.0.as_slice()[j * self.dimension()..][..self.dimension()]
    }

    pub fn column_mut(&mut self, j: usize) -> &mut [f64] {
        let size = self.dimension();
        &mut self.0.as_mut_slice()[j * size..][..size]
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self(&self.0 * factor)
    }

    /// Whether every entry is finite and the diagonal is positive.
    pub fn is_nonsingular(&self) -> bool {
        all_finite(self.0.as_slice()) && (0..self.dimension()).all(|i| self.get(i, i) > 0.0)
    }

    /// Whether L Lᵀ is so nearly singular that its rounded entries no longer determine it to 10⁻¹⁰.
    pub fn is_ill_conditioned(&self) -> bool {
        self.has_small_pivot(&|i| (0..=i).map(|j| self.get(i, j) * self.get(i, j)).sum())
    }

    /// [`Self::is_ill_conditioned`], where `diagonal(i)` returns the precomputed entry (L Lᵀ)ᵢᵢ.
    pub fn has_small_pivot(&self, diagonal: &dyn Fn(usize) -> f64) -> bool {
        (0..self.dimension()).any(|i| self.get(i, i) * self.get(i, i) < Self::MIN_RELATIVE_PIVOT * diagonal(i))
    }

    /// Adds `weight · v vᵀ` to L Lᵀ: by Givens rotations, or hyperbolic ones for a negative weight.
    pub fn rank_one_update(&mut self, v: &[f64], weight: f64) {
        self.rank_one_update_in_place(&mut v.to_vec(), weight);
    }

    /// [`Self::rank_one_update`], overwriting `v`.
    pub fn rank_one_update_in_place(&mut self, v: &mut [f64], weight: f64) {
        let root = weight.abs().sqrt();
        for x in v.iter_mut() {
            *x *= root;
        }
        for j in 0..self.dimension() {
            let (column, v) = (&mut self.column_mut(j)[j..], &mut v[j..]);
            let (a, b) = (column[0], v[0]);
            if b == 0.0 {
                continue;
            }
            if weight > 0.0 {
                let radius = hypot(a, b);
                let (cos, sin) = (a / radius, b / radius);
                for (l, x) in column.iter_mut().zip(v) {
                    (*l, *x) = (cos * *l + sin * *x, cos * *x - sin * *l);
                }
            } else if b.abs() < a * (1.0 - 16.0 * f64::EPSILON) {
                let sin = b / a;
                let cos = ((1.0 - sin) * (1.0 + sin)).sqrt();
                for (l, x) in column.iter_mut().zip(v) {
                    *l = (*l - sin * *x) / cos;
                    *x = cos * *x - sin * *l;
                }
            } else {
                // The downdate cancels the pivot, to within rounding error.
                column.fill(0.0);
                return;
            }
        }
    }

    /// Adds Xᵀ X to L Lᵀ by Householder reflections. `block` holds X, which has `row_count` rows, in column-major
    /// order, and is overwritten.
    pub fn householder_update(&mut self, block: &mut [f64], row_count: usize) {
        for j in 0..self.dimension() {
            let (pivot, later) = block[j * row_count..].split_at_mut(row_count);
            let squared_norm = column_sum(pivot, pivot, |x, _| x * x);
            if squared_norm == 0.0 {
                continue;
            }
            let factor_column = &mut self.column_mut(j)[j..];
            let norm = (factor_column[0] * factor_column[0] + squared_norm).sqrt();
            let householder_head = factor_column[0] + norm;
            for (entry, column) in factor_column[1..].iter_mut().zip(later.chunks_exact_mut(row_count)) {
                let coefficient = (*entry + column_sum(pivot, column, |v, x| v * x) / householder_head) / norm;
                // The reflection leaves the row negated; negating it back keeps the diagonal positive.
                *entry = coefficient * householder_head - *entry;
                column_map(column, pivot, pivot, |x, v, _| x - v * coefficient);
            }
            factor_column[0] = norm;
        }
    }

    /// Adds `weight · M Mᵀ` to L Lᵀ, where M is `other`.
    pub fn rank_k_update(&mut self, other: &Self, weight: f64) {
        for column in other.0.as_slice().to_vec().chunks_exact_mut(other.dimension().max(1)) {
            self.rank_one_update_in_place(column, weight);
        }
    }

    /// L v.
    pub fn mul_vector(&self, v: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; self.dimension()];
        combine_columns(&mut product, self.0.as_slice(), self.dimension(), v);
        product
    }

    /// Lᵀ v.
    pub fn transposed_mul_vector(&self, v: &[f64]) -> Vec<f64> {
        (0..self.dimension()).map(|j| dot(&self.column(j)[j..], &v[j..])).collect()
    }

    /// L⁻¹ v.
    pub fn solve(&self, v: &[f64]) -> Vec<f64> {
        let mut x = v.to_vec();
        for j in 0..self.dimension() {
            let column = self.column(j);
            x[j] /= column[j];
            let solved = x[j];
            x.iter_mut().zip(column).skip(j + 1).for_each(|(x, l)| *x -= l * solved);
        }
        x
    }

    /// L⁻ᵀ v. A `v` shorter than the matrix order is padded with zeros.
    pub fn transposed_solve(&self, v: &[f64]) -> Vec<f64> {
        let mut x = vec![0.0; self.dimension()];
        for j in (0..v.len()).rev() {
            let column = self.column(j);
            x[j] = (v[j] - dot(&column[j + 1..], &x[j + 1..v.len()])) / column[j];
        }
        x
    }
}
