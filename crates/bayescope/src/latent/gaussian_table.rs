//! Many small Gaussians as the rows of a [`Table`], and the kernel that converts them from natural parameters.
//!
//! A record is a packed symmetric matrix followed by a vector. It holds either the moments ⟨xxᵀ⟩ and ⟨x⟩, or the
//! natural parameters Λ and Λ⟨x⟩.

use nalgebra::{DMatrix, DVector};
use wide::{bytemuck, f64x2, f64x4};

use super::table::Table;
use crate::math::packed::{as_scalars, as_scalars_mut};
use crate::math::simd;
use crate::math::vector::dot;

/// How many records [`Solver::solve`] converts at once.
pub(super) const BATCH_SIZE: usize = 4;

/// The positions of a record's entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub dimension: usize,
    /// The index of the vector's first pair, and so the number of pairs before it.
    pub vector_pair: usize,
}

/// The index of an entry in a lower triangle that is packed row by row.
#[inline]
fn get_packed_index(row: usize, column: usize) -> usize {
    let (row, column) = (row.max(column), row.min(column));
    row * (row + 1) / 2 + column
}

impl Layout {
    pub fn new(dimension: usize) -> Self {
        Self { dimension, vector_pair: get_packed_index(dimension, 0).div_ceil(2) }
    }

    /// The numbers in a record, padding included.
    pub fn width(self) -> usize {
        2 * self.vector_pair + self.dimension.next_multiple_of(2)
    }

    /// The cost of converting one record.
    pub fn solve_cost(self) -> usize {
        (self.dimension + 6) * self.width() + 50
    }

    pub fn create_table(self, record_count: usize) -> Table {
        Table::zeros(record_count, self.width())
    }

    #[inline]
    pub fn vector(self, record: &[f64x2]) -> &[f64] {
        &as_scalars(record)[2 * self.vector_pair..][..self.dimension]
    }

    #[inline]
    pub fn vector_mut(self, record: &mut [f64x2]) -> &mut [f64] {
        &mut as_scalars_mut(record)[2 * self.vector_pair..][..self.dimension]
    }

    /// A record with this symmetric matrix, of which only the lower triangle is read, and this vector.
    pub fn write_record(self, record: &mut [f64x2], matrix: &DMatrix<f64>, vector: &[f64]) {
        for row in 0..self.dimension {
            for column in 0..=row {
                as_scalars_mut(record)[get_packed_index(row, column)] = matrix[(row, column)];
            }
        }
        self.vector_mut(record).copy_from_slice(vector);
    }

    /// Sets `record` to the moments of a point mass at `point`.
    pub fn write_point(self, record: &mut [f64x2], point: &[f64]) {
        let products = (0..self.dimension).flat_map(|row| point[..=row].iter().map(move |x| x * point[row]));
        as_scalars_mut(record).iter_mut().zip(products).for_each(|(entry, product)| *entry = product);
        self.vector_mut(record).copy_from_slice(point);
    }

    pub fn read_matrix(self, record: &[f64x2]) -> DMatrix<f64> {
        let entries = as_scalars(record);
        DMatrix::from_fn(self.dimension, self.dimension, |row, column| entries[get_packed_index(row, column)])
    }

    pub fn read_vector(self, record: &[f64x2]) -> DVector<f64> {
        DVector::from_column_slice(self.vector(record))
    }

    /// The covariance of a record of moments.
    pub fn compute_covariance(self, record: &[f64x2]) -> DMatrix<f64> {
        let (entries, mean) = (as_scalars(record), self.vector(record));
        DMatrix::from_fn(self.dimension, self.dimension, |row, column| {
            let entry = entries[get_packed_index(row, column)] - mean[row] * mean[column];
            if row == column { entry.max(0.0) } else { entry }
        })
    }

    #[inline]
    pub fn add_to_diagonal(self, record: &mut [f64x2], value: f64) {
        (0..self.dimension).for_each(|axis| as_scalars_mut(record)[get_packed_index(axis, axis)] += value);
    }

    pub fn compute_trace(self, record: &[f64x2]) -> f64 {
        (0..self.dimension).map(|axis| as_scalars(record)[get_packed_index(axis, axis)]).sum()
    }

    /// tr(A B), for the matrices of two records.
    pub fn compute_product_trace(self, a: &[f64x2], b: &[f64x2]) -> f64 {
        let (a, b) = (&as_scalars(a)[..get_packed_index(self.dimension, 0)], as_scalars(b));
        let diagonal = (0..self.dimension).map(|axis| get_packed_index(axis, axis)).map(|index| a[index] * b[index]);
        2.0 * dot(a, b) - diagonal.sum::<f64>()
    }

    /// Each coordinate of the records' vectors, as a column.
    pub fn read_columns(self, table: &Table) -> Vec<Vec<f64>> {
        let read_column = |axis| (0..table.row_count()).map(|row| self.vector(table.row(row))[axis]).collect();
        (0..self.dimension).map(read_column).collect()
    }
}

/// Converts natural parameters to moments with the sweep operator, one record in each SIMD lane.
pub(super) struct Solver {
    layout: Layout,
    /// The packed triangle, with the vector as a further row.
    entries: Vec<f64x4>,
    pivot_column: Vec<f64x4>,
}

impl Solver {
    pub fn new(layout: Layout) -> Self {
        let entries = vec![f64x4::ZERO; get_packed_index(layout.dimension, layout.dimension) + 1];
        Self { layout, entries, pivot_column: vec![f64x4::ZERO; layout.dimension + 1] }
    }

    /// Converts 1 to [`BATCH_SIZE`] consecutive `records` in place, and returns the sum of their ln |Λ|. That is NaN if
    /// a precision is not positive definite.
    pub fn solve(&mut self, records: &mut [f64x2]) -> f64 {
        let Self { layout, entries, pivot_column } = self;
        let (dimension, width, vector_start) = (layout.dimension, layout.width(), 2 * layout.vector_pair);
        let triangle_length = get_packed_index(dimension, 0);
        let records = as_scalars_mut(records);
        let record_count = records.len() / width;
        // Unused lanes repeat the last record.
        let lanes: [&[f64]; BATCH_SIZE] = std::array::from_fn(|lane| &records[lane.min(record_count - 1) * width..]);
        let sources = (0..triangle_length).chain(vector_start..vector_start + dimension);
        for (entry, index) in entries.iter_mut().zip(sources) {
            *entry = [lanes[0][index], lanes[1][index], lanes[2][index], lanes[3][index]].into();
        }
        entries[triangle_length + dimension] = f64x4::ZERO;

        let mut log_determinants = [f64x2::ZERO; 2];
        for pivot in 0..dimension {
            let [low, high]: [f64x2; 2] = bytemuck::must_cast(entries[get_packed_index(pivot, pivot)]);
            log_determinants = [log_determinants[0] + simd::ln(low), log_determinants[1] + simd::ln(high)];
            sweep_pivot(entries, pivot_column, pivot);
        }

        // The triangle is now −Λ⁻¹, and the last row is the mean.
        let (triangle, mean) = entries.split_at_mut(triangle_length);
        for row in 0..dimension {
            for (entry, &other) in triangle[get_packed_index(row, 0)..].iter_mut().zip(&mean[..=row]) {
                *entry = mean[row] * other - *entry;
            }
        }
        for (lane, record) in records.chunks_exact_mut(width).take(BATCH_SIZE).enumerate() {
            let (matrix, vector) = record.split_at_mut(vector_start);
            matrix.iter_mut().zip(&*triangle).for_each(|(target, entry)| *target = entry.as_array()[lane]);
            vector.iter_mut().zip(&mean[..dimension]).for_each(|(target, entry)| *target = entry.as_array()[lane]);
        }
        as_scalars(&log_determinants)[..record_count].iter().sum()
    }
}

/// One step of Gauss–Jordan elimination that keeps the packed matrix symmetric.
#[inline]
fn sweep_pivot(entries: &mut [f64x4], pivot_column: &mut [f64x4], pivot: usize) {
    for (row, entry) in pivot_column.iter_mut().enumerate() {
        *entry = entries[get_packed_index(row, pivot)];
    }
    let reciprocal = f64x4::ONE / pivot_column[pivot];
    let mut remaining = &mut *entries;
    for (row, &entry) in pivot_column.iter().enumerate() {
        let (current, rest) = remaining.split_at_mut(row + 1);
        let factor = entry * reciprocal;
        if row == pivot {
            for target in &mut *current {
                *target *= reciprocal;
            }
            current[pivot] = -reciprocal;
        } else {
            current.iter_mut().zip(&*pivot_column).for_each(|(target, &source)| *target -= factor * source);
            if let Some(target) = current.get_mut(pivot) {
                *target = factor;
            }
        }
        remaining = rest;
    }
}

/// Consecutive ranges of at most [`BATCH_SIZE`] that cover `0..count`.
pub(super) fn split_into_batches(count: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    (0..count).step_by(BATCH_SIZE).map(move |start| start..count.min(start + BATCH_SIZE))
}
