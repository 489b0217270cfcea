//! Positive-definite matrices, stored as Cholesky factors.

use std::borrow::Cow;

use libm::{log, log1p};

use crate::math::cholesky::CholeskyFactor;
use crate::math::vector::{all_finite, difference, dot, scaled, select};
use crate::{Error, Requirement, Result, check};

/// The tolerance on |Aᵢⱼ − Aⱼᵢ| / √(Aᵢᵢ Aⱼⱼ). A numerically inverted matrix is seldom exactly symmetric.
const SYMMETRY_TOLERANCE: f64 = 1e-7;
/// While every Aᵢᵢ (A⁻¹)ᵢᵢ is at most this, computing with the entries of A loses at most two significant digits.
const MAX_VARIANCE_INFLATION: f64 = 100.0;

/// A positive-definite matrix A = L Lᵀ. Wherever A's entries would lose precision, operations use L, so results stay
/// positive definite and accurate however ill-conditioned A is. Every tolerance is relative to the diagonal, so
/// validation does not depend on the variables' units.
///
/// ```
/// let covariance = bayescope::PositiveDefinite::new("covariance", 2, &[4.0, 2.0, 2.0, 2.0])?;
/// assert!((covariance.inverse().get(0, 1) + 0.5).abs() < 1e-15);
/// # Ok::<(), bayescope::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct PositiveDefinite {
    factor: CholeskyFactor,
    /// The entries of A, if `factor` was computed from them, so that a caller reads back exactly what it passed.
    cached_entries: Option<Vec<f64>>,
}

impl PositiveDefinite {
    /// From `dimension²` entries in row-major order. `field` is the matrix's path in an error.
    pub fn new(field: &str, dimension: usize, entries: &[f64]) -> Result<Self> {
        check_entries(field, dimension, entries)?;
        let mut symmetric = entries.to_vec();
        let sqrt_diagonal = |i: usize| entries[i * dimension + i].abs().sqrt();
        for i in 0..dimension {
            for j in 0..i {
                let (lower, upper) = (entries[i * dimension + j], entries[j * dimension + i]);
                if lower == upper {
                    continue;
                }
                if (lower - upper).abs() > SYMMETRY_TOLERANCE * sqrt_diagonal(i) * sqrt_diagonal(j) {
                    return Err(Error::new(field, Requirement::Symmetric));
                }
                let average = lower + 0.5 * (upper - lower);
                (symmetric[i * dimension + j], symmetric[j * dimension + i]) = (average, average);
            }
        }
        Self::from_entries_unchecked(dimension, symmetric).require_nonsingular(field)
    }

    /// From an array of rows.
    pub fn from_rows(field: &str, rows: &[Vec<f64>]) -> Result<Self> {
        rows.iter().try_for_each(|row| check::square_matrix(field, row.len(), rows.len()))?;
        Self::new(field, rows.len(), &rows.concat())
    }

    /// From the entries of L, in row-major order. Those above the diagonal are not read.
    pub fn from_factor(field: &str, dimension: usize, entries: &[f64]) -> Result<Self> {
        check_entries(field, dimension, entries)?;
        let mut factor = CholeskyFactor::zeros(dimension);
        for i in 0..dimension {
            for j in 0..=i {
                factor.column_mut(j)[i] = entries[i * dimension + j];
            }
        }
        Self::from_cholesky(factor).require_nonsingular(field)
    }

    /// A diagonal matrix.
    pub fn diagonal(field: &str, diagonal: &[f64]) -> Result<Self> {
        let dimension = diagonal.len();
        let mut entries = vec![0.0; dimension * dimension];
        entries.iter_mut().step_by(dimension + 1).zip(diagonal).for_each(|(entry, x)| *entry = *x);
        Self::new(field, dimension, &entries)
    }

    pub(crate) fn from_cholesky(factor: CholeskyFactor) -> Self {
        Self { factor, cached_entries: None }
    }

    pub(crate) fn from_entries_unchecked(dimension: usize, entries: Vec<f64>) -> Self {
        Self { factor: CholeskyFactor::factorize(dimension, &entries), cached_entries: Some(entries) }
    }

    fn require_nonsingular(self, field: &str) -> Result<Self> {
        if self.factor.is_nonsingular() { Ok(self) } else { Err(Error::new(field, Requirement::PositiveDefinite)) }
    }

    /// Whether the entries of A, and not only those of L, fit in double precision.
    pub(crate) fn is_representable(&self) -> bool {
        self.factor.is_nonsingular() && (0..self.dimension()).all(|i| self.get(i, i).is_normal())
    }

    /// See [`CholeskyFactor::is_ill_conditioned`].
    pub(crate) fn is_ill_conditioned(&self) -> bool {
        self.factor.has_small_pivot(&|i| self.get(i, i))
    }

    pub(crate) fn cholesky(&self) -> &CholeskyFactor {
        &self.factor
    }

    /// The number of rows.
    pub fn dimension(&self) -> usize {
        self.factor.dimension()
    }

    /// One entry of A.
    pub fn get(&self, row: usize, column: usize) -> f64 {
        match &self.cached_entries {
            Some(entries) => entries[row * self.dimension() + column],
            None => (0..=row.min(column)).map(|k| self.factor(row, k) * self.factor(column, k)).sum(),
        }
    }

    /// One entry of L.
    pub fn factor(&self, row: usize, column: usize) -> f64 {
        self.factor.get(row, column)
    }

    /// The entries of A, in row-major order.
    pub fn entries(&self) -> Cow<'_, [f64]> {
        self.cached_entries.as_deref().map_or_else(|| self.factor.compute_product_entries().into(), Cow::from)
    }

    /// The entries of L, in row-major order.
    pub fn factor_entries(&self) -> Vec<f64> {
        let dimension = self.dimension();
        (0..dimension * dimension).map(|index| self.factor(index / dimension, index % dimension)).collect()
    }

    /// The rows of A.
    pub fn to_rows(&self) -> Vec<Vec<f64>> {
        self.entries().chunks_exact(self.dimension().max(1)).map(Vec::from).collect()
    }

    /// ln |A|.
    pub fn log_det(&self) -> f64 {
        let mut log_sum = 0.0;
        let mut product = 1.0;
        for i in 0..self.dimension() {
            // To save logarithms, pivots are multiplied until `product` would overflow or underflow.
            if !(product * self.factor(i, i)).is_normal() {
                log_sum += log(std::mem::replace(&mut product, 1.0));
            }
            product *= self.factor(i, i);
        }
        2.0 * (log_sum + log(product))
    }

    /// ln |A + B| − ln |A|, where B is `other`. The matrix determinant lemma is applied to each column of B's factor,
    /// which avoids cancellation when B is much smaller than A.
    pub(crate) fn log_det_increment(&self, other: &Self) -> f64 {
        let mut sum = self.clone();
        let add_column = |j: usize| {
            let increment = log1p(sum.inverse_quadratic_form(other.factor.column(j)));
            sum = sum.add_outer_product(1.0, other.factor.column(j));
            increment
        };
        (0..self.dimension()).map(add_column).sum()
    }

    /// vᵀ A v.
    pub fn quadratic_form(&self, v: &[f64]) -> f64 {
        let transformed = self.factor.transposed_mul_vector(v);
        dot(&transformed, &transformed)
    }

    /// vᵀ A⁻¹ v.
    pub fn inverse_quadratic_form(&self, v: &[f64]) -> f64 {
        let transformed = self.factor.solve(v);
        dot(&transformed, &transformed)
    }

    /// (a − b)ᵀ A (a − b), which is infinite if it overflows.
    pub fn squared_distance(&self, a: &[f64], b: &[f64]) -> f64 {
        self.quadratic_form(&difference(a, b)).min(f64::INFINITY)
    }

    /// A v.
    pub fn mul_vector(&self, v: &[f64]) -> Vec<f64> {
        self.factor.mul_vector(&self.factor.transposed_mul_vector(v))
    }

    /// A⁻¹ v.
    pub fn solve(&self, v: &[f64]) -> Vec<f64> {
        self.factor.transposed_solve(&self.factor.solve(v))
    }

    /// L⁻ᵀ z, which turns standard Gaussian noise into noise with precision A.
    pub fn unwhiten(&self, z: &[f64]) -> Vec<f64> {
        self.factor.transposed_solve(z)
    }

    /// tr(A B).
    pub fn trace_of_product(&self, other: &Self) -> f64 {
        (0..self.dimension()).map(|j| self.quadratic_form(other.factor.column(j))).sum()
    }

    /// A⁻¹.
    pub fn inverse(&self) -> Self {
        self.well_conditioned_inverse().unwrap_or_else(|| self.inverse_by_givens_rotations())
    }

    /// A⁻¹ computed from its entries, or `None` if they are not normal numbers or exceed `MAX_VARIANCE_INFLATION`.
    pub(crate) fn well_conditioned_inverse(&self) -> Option<Self> {
        let dimension = self.dimension();
        let entries = self.factor.compute_inverse_entries();
        let is_well_conditioned = |i: usize| {
            let diagonal = self.get(i, i);
            let inverse = entries[i * dimension + i];
            diagonal.is_normal()
                && inverse.is_normal()
                && (0.0..=MAX_VARIANCE_INFLATION).contains(&(diagonal * inverse))
        };
        (0..dimension).all(is_well_conditioned).then(|| Self::from_entries_unchecked(dimension, entries))
    }

    fn inverse_by_givens_rotations(&self) -> Self {
        let mut inverse = CholeskyFactor::zeros(self.dimension());
        let unit_vector: Vec<f64> = (1..=self.dimension()).map(|i| f64::from(i == self.dimension())).collect();
        // Each suffix of `unit_vector` is a standard basis vector without its trailing zeros.
        for start in (0..self.dimension()).rev() {
            inverse.rank_one_update_in_place(&mut self.unwhiten(&unit_vector[start..]), 1.0);
        }
        Self::from_cholesky(inverse)
    }

    /// The principal submatrix of A at the distinct `indices`: the marginal of a covariance matrix.
    pub fn block(&self, indices: &[usize]) -> Self {
        let mut block = CholeskyFactor::zeros(indices.len());
        for j in 0..self.dimension() {
            block.rank_one_update(&select(self.factor.column(j), indices), 1.0);
        }
        Self::from_cholesky(block)
    }

    /// The inverse of the principal submatrix of A⁻¹ at `indices`: the marginal of a precision matrix.
    pub fn marginal(&self, indices: &[usize]) -> Self {
        if indices.iter().copied().eq(0..self.dimension()) {
            return self.clone();
        }
        self.inverse().block(indices).inverse()
    }

    /// `factor · A`, for a positive factor.
    pub fn scaled(&self, factor: f64) -> Self {
        Self {
            factor: self.factor.scaled(factor.sqrt()),
            cached_entries: self.cached_entries.as_ref().map(|cached_entries| scaled(cached_entries, factor)),
        }
    }

    /// `A + weight · B`, for a weight of at least 0.
    pub fn add_scaled(&self, weight: f64, other: &Self) -> Self {
        self.with_updated_factor(weight, &|factor| factor.rank_k_update(&other.factor, weight))
    }

    /// `A + weight · v vᵀ`, for a weight of at least 0.
    pub fn add_outer_product(&self, weight: f64, v: &[f64]) -> Self {
        self.with_updated_factor(weight, &|factor| factor.rank_one_update(v, weight))
    }

    fn with_updated_factor(&self, weight: f64, update: &dyn Fn(&mut CholeskyFactor)) -> Self {
        if weight <= 0.0 {
            return self.clone();
        }
        let mut factor = self.factor.clone();
        update(&mut factor);
        Self::from_cholesky(factor)
    }
}

fn check_entries(field: &str, dimension: usize, entries: &[f64]) -> Result<()> {
    if dimension.checked_mul(dimension) != Some(entries.len()) {
        return Err(Error::new(field, Requirement::Square).with_bound(dimension as f64));
    }
    if dimension > 0 && all_finite(entries) {
        return Ok(());
    }
    check::each(field, entries, check::finite).map_err(|error| Error { row: None, ..error })
}
