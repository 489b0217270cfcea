//! Sums over a row's observed cells, at a cost proportional to the fewer of its observed and its missing cells.

use std::ops::Range;

use wide::f64x2;

use super::sparse::SparseRows;
use super::table::{Entries, Table};
use crate::math::packed::add_scaled;

/// Which cells of a matrix are observed.
#[derive(Debug)]
pub(super) struct Pattern {
    /// Whether a row lists its missing cells, and not its observed ones.
    is_dense: Vec<bool>,
    /// Where each row starts in `indices`, and after them where the last one ends.
    starts: Vec<u32>,
    indices: Vec<u32>,
    /// A weight for every cell of the longest list: 1 for observed cells, and −1 for missing ones.
    weights: [Vec<f64>; 2],
}

impl Pattern {
    /// The indices of each row of `cells` must be ascending, and may repeat.
    pub fn new(cells: &SparseRows) -> Self {
        let (mut is_dense, mut starts, mut indices, mut max_length) = (Vec::new(), vec![0], Vec::new(), 0);
        for row in 0..cells.row_count() {
            let observed = cells.row(row).indices;
            is_dense.push(2 * observed.len() > cells.column_count() && observed.is_sorted_by(|a, b| a < b));
            if is_dense[row] {
                let mut remaining = observed.iter().peekable();
                indices
                    .extend((0..cells.column_count() as u32).filter(|column| remaining.next_if_eq(&column).is_none()));
            } else {
                indices.extend_from_slice(observed);
            }
            max_length = max_length.max(indices.len() - starts[row] as usize);
            starts.push(indices.len() as u32);
        }
        Self { is_dense, starts, indices, weights: [1.0, -1.0].map(|weight| vec![weight; max_length]) }
    }

    /// For each of `rows`, whether it is dense, and its missing cells if so or else its observed ones.
    #[inline]
    pub fn iter_rows(&self, rows: Range<usize>) -> impl Iterator<Item = (bool, &[u32])> {
        let (indices, bounds) = (&self.indices[..], self.starts[rows.start..=rows.end].array_windows());
        (self.is_dense[rows].iter().zip(bounds))
            .map(move |(&is_dense, &[start, end])| (is_dense, &indices[start as usize..end as usize]))
    }

    /// The difference of `row` from a complete row if it is dense, or else from an empty one.
    #[inline]
    fn get_differences(&self, row: usize) -> Entries<'_> {
        let indices = &self.indices[self.starts[row] as usize..self.starts[row + 1] as usize];
        Entries { indices, weights: &self.weights[usize::from(self.is_dense[row])] }
    }

    /// How many rows of a table [`Self::gather`] and [`Self::scatter`] visit for `row`.
    #[inline]
    pub fn count_visits(&self, row: usize) -> usize {
        self.get_differences(row).indices.len() + 1
    }

    /// Sets `sum` to the sum of the rows of `table` that `row` observes. `total` is the sum of all of them.
    #[inline]
    pub fn gather(&self, row: usize, table: &Table, total: &[f64x2], sum: &mut [f64x2]) {
        let factor = f64::from(self.is_dense[row]);
        sum.iter_mut().zip(total).for_each(|(sum, &total)| *sum = total * factor);
        table.gather(0, self.get_differences(row), sum);
    }

    /// Adds `vector` to the rows of `table` that `row` observes, once the caller has added `shared` to every row.
    #[inline]
    pub fn scatter(&self, row: usize, vector: &[f64x2], table: &mut Table, shared: &mut [f64x2]) {
        if self.is_dense[row] {
            add_scaled(shared, 1.0, vector);
        }
        table.scatter(0, self.get_differences(row), vector);
    }
}
