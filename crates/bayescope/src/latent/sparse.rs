//! Compressed sparse rows, and the counting sort that builds them from long tables.

use bayescope_schema::MAX_ROWS;

use super::limits::check_matrix_shape;
use super::table::Entries;
use crate::{Result, Support, check};

/// A matrix's stored cells, row by row.
#[derive(Clone, Debug)]
pub(super) struct SparseRows {
    /// Where each row starts, and after them where the last one ends.
    starts: Vec<u32>,
    indices: Vec<u32>,
    values: Vec<f64>,
    column_count: usize,
}

impl SparseRows {
    /// No rows.
    pub fn new(column_count: usize) -> Self {
        Self { starts: vec![0], indices: Vec::new(), values: Vec::new(), column_count }
    }

    /// Stores the value that `convert` returns, if any, for each column index and value of checked `columns`.
    pub fn from_columns(columns: &[Vec<f64>], convert: impl Fn(usize, f64) -> Option<f64>) -> Self {
        let mut rows = Self::new(columns.len());
        for row in 0..columns[0].len() {
            for (index, column) in columns.iter().enumerate() {
                if let Some(value) = convert(index, column[row]) {
                    rows.push(index as u32, value);
                }
            }
            rows.finish_row();
        }
        rows
    }

    /// Appends a cell to the unfinished row.
    pub fn push(&mut self, index: u32, value: f64) {
        self.indices.push(index);
        self.values.push(value);
    }

    pub fn finish_row(&mut self) {
        self.starts.push(self.indices.len() as u32);
    }

    /// Reorders each row so that equal small counts are adjacent, and otherwise keeps its order.
    pub fn group_equal_counts(&mut self) {
        const MAX_KEY: u32 = 255;
        const MIN_ROW_LENGTH: u32 = 8;
        for bounds in self.starts.windows(2).filter(|bounds| bounds[1] - bounds[0] >= MIN_ROW_LENGTH) {
            let cells = bounds[0] as usize..bounds[1] as usize;
            let (indices, values) = (self.indices[cells.clone()].to_vec(), self.values[cells.clone()].to_vec());
            let keys: Vec<u32> = values.iter().map(|&count| (count as u32).min(MAX_KEY)).collect();
            for (cell, source) in cells.zip(sort_rows(&[&keys])) {
                (self.indices[cell], self.values[cell]) = (indices[source as usize], values[source as usize]);
            }
        }
    }

    pub fn row_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn column_count(&self) -> usize {
        self.column_count
    }

    /// The stored values of all rows.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    #[inline]
    pub fn row(&self, row: usize) -> Entries<'_> {
        let cells = self.starts[row] as usize..self.starts[row + 1] as usize;
        Entries { indices: &self.indices[cells.clone()], weights: &self.values[cells] }
    }

    #[inline]
    pub fn iter_rows(&self, rows: std::ops::Range<usize>) -> impl Iterator<Item = Entries<'_>> {
        let (indices, values) = (&self.indices[..], &self.values[..self.indices.len()]);
        self.starts[rows.start..=rows.end].array_windows().map(move |&[start, end]| {
            let cells = start as usize..end as usize;
            Entries { indices: &indices[cells.clone()], weights: &values[cells] }
        })
    }

    /// The number of cells in these consecutive rows.
    pub fn count_cells(&self, rows: std::ops::Range<usize>) -> usize {
        (self.starts[rows.end] - self.starts[rows.start]) as usize
    }

    /// The most cells in any row.
    pub fn compute_max_row_length(&self) -> usize {
        self.starts.windows(2).map(|bounds| (bounds[1] - bounds[0]) as usize).max().unwrap_or(0)
    }

    pub fn select_rows(&self, rows: &[u32]) -> Self {
        let mut selection = Self::new(self.column_count);
        for &row in rows {
            let entries = self.row(row as usize);
            selection.indices.extend_from_slice(entries.indices);
            selection.values.extend_from_slice(entries.weights);
            selection.finish_row();
        }
        selection
    }
}

/// Checks that `columns` are equally long, and within the limits of a matrix.
pub(super) fn check_matrix(columns: &[Vec<f64>]) -> Result<()> {
    check_matrix_shape(columns.first().map_or(0, Vec::len), columns.len())?;
    check_equal_lengths("data", columns)
}

/// Checks that a long table has `column_count` equally long columns, and not too many rows.
pub(super) fn check_long_table(field: &str, columns: &[Vec<f64>], column_count: usize) -> Result<()> {
    check::length(field, columns.len(), column_count)?;
    check::length_between(field, columns[0].len(), 0, MAX_ROWS).map_err(|error| error.in_column(0))?;
    check_equal_lengths(field, columns)
}

fn check_equal_lengths(field: &str, columns: &[Vec<f64>]) -> Result<()> {
    for (index, column) in columns.iter().enumerate() {
        check::length(field, column.len(), columns[0].len()).map_err(|error| error.in_column(index))?;
    }
    Ok(())
}

/// Checks the values of `column`, which an error calls column `index` of the data.
pub(super) fn check_column(column: &[f64], index: usize, support: Support) -> Result<()> {
    support.check(1, &[column]).map(drop).map_err(|error| error.in_column(index))
}

/// Column `index` of `columns`, as integers below `count`.
pub(super) fn read_indices(columns: &[Vec<f64>], index: usize, count: usize) -> Result<Vec<u32>> {
    check_column(&columns[index], index, Support::Integer { max: count as f64 - 1.0 })?;
    Ok(columns[index].iter().map(|&value| value as u32).collect())
}

/// The largest index + 1.
pub(super) fn count_indices(indices: &[u32]) -> usize {
    indices.iter().max().map_or(0, |&max| max as usize + 1)
}

/// The row numbers in lexicographic order of `key_columns`, of which the first is the most significant.
pub(super) fn sort_rows(key_columns: &[&[u32]]) -> Vec<u32> {
    let mut order: Vec<u32> = (0..key_columns[0].len() as u32).collect();
    for keys in key_columns.iter().rev() {
        let mut positions = compute_group_starts(keys, count_indices(keys));
        let mut sorted = vec![0; order.len()];
        for row in order {
            let position = &mut positions[keys[row as usize] as usize];
            sorted[*position as usize] = row;
            *position += 1;
        }
        order = sorted;
    }
    order
}

/// For each key from 0 to `key_count` inclusive, how many of `keys` are smaller.
pub(super) fn compute_group_starts(keys: &[u32], key_count: usize) -> Vec<u32> {
    let mut starts = vec![0; key_count + 1];
    for &key in keys {
        starts[key as usize + 1] += 1;
    }
    for key in 0..key_count {
        starts[key + 1] += starts[key];
    }
    starts
}
