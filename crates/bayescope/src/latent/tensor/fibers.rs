//! A tensor's cells, grouped for sums along one axis.

use std::ops::Range;

use crate::latent::pattern::Pattern;
use crate::latent::sparse::{SparseRows, compute_group_starts, sort_rows};
use crate::latent::table::Table;

/// The role of each axis in a pass. A fiber is the cells that share an outer and an inner index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Axes {
    pub outer: usize,
    pub inner: usize,
    pub summed: usize,
}

impl Axes {
    const ALONG_TIMES: Self = Self { outer: 0, inner: 1, summed: 2 };
    const ALONG_COLUMNS: Self = Self { outer: 0, inner: 2, summed: 1 };
    const ALONG_ROWS: Self = Self { outer: 1, inner: 2, summed: 0 };

    /// The axes of an iteration's two passes. They sum along the two longest axes, which gives the fewest fibers.
    pub fn select([row_count, column_count, time_count]: [usize; 3]) -> [Self; 2] {
        if time_count <= row_count.min(column_count) {
            [Self::ALONG_COLUMNS, Self::ALONG_ROWS]
        } else if column_count <= row_count {
            [Self::ALONG_TIMES, Self::ALONG_ROWS]
        } else {
            [Self::ALONG_TIMES, Self::ALONG_COLUMNS]
        }
    }
}

/// A row for each fiber, and a column for each index of the summed axis.
#[derive(Debug)]
pub(super) enum Values {
    Sparse(SparseRows),
    /// With 0 in a missing cell, and the sum in a repeated one.
    Dense(Table),
}

impl Values {
    /// Dense if more than half of that table is observed.
    fn new(cells: SparseRows) -> Self {
        if 2.0 * cells.values().len() as f64 <= cells.row_count() as f64 * cells.column_count() as f64 {
            return Self::Sparse(cells);
        }
        let mut table = Table::zeros(cells.row_count(), cells.column_count());
        for (fiber, entries) in cells.iter_rows(0..cells.row_count()).enumerate() {
            let row = table.values_mut(fiber);
            entries.indices.iter().zip(entries.weights).for_each(|(&index, value)| row[index as usize] += value);
        }
        Self::Dense(table)
    }
}

/// The fibers that have any cell, in order of their outer index.
#[derive(Debug)]
pub(super) struct Fibers {
    pub axes: Axes,
    pub values: Values,
    pub pattern: Pattern,
    pub inner_indices: Vec<u32>,
    outer_starts: Vec<u32>,
}

impl Fibers {
    /// Groups the cells that have these `indices` on each axis, and these `values`.
    pub fn new(axes: Axes, shape: [usize; 3], indices: &[Vec<u32>; 3], values: &[f64]) -> Self {
        let [outer, inner, summed] = [axes.outer, axes.inner, axes.summed].map(|axis| &indices[axis][..]);
        let get_fiber = |cell: u32| (outer[cell as usize], inner[cell as usize]);
        let (mut cells, mut outer_indices, mut inner_indices, mut lengths) =
            (SparseRows::new(shape[axes.summed]), Vec::new(), Vec::new(), Vec::new());
        for fiber in sort_rows(&[outer, inner, summed]).chunk_by(|&a, &b| get_fiber(a) == get_fiber(b)) {
            let (outer_index, inner_index) = get_fiber(fiber[0]);
            outer_indices.push(outer_index);
            inner_indices.push(inner_index);
            lengths.push(fiber.len() as u32);
            for &cell in fiber {
                cells.push(summed[cell as usize], values[cell as usize]);
            }
            cells.finish_row();
        }
        // Equally long fibers of one outer index are adjacent, so that the processor predicts where their loops end.
        let order = sort_rows(&[&outer_indices, &lengths]);
        let cells = cells.select_rows(&order);
        Self {
            axes,
            pattern: Pattern::new(&cells),
            values: Values::new(cells),
            inner_indices: order.iter().map(|&fiber| inner_indices[fiber as usize]).collect(),
            outer_starts: compute_group_starts(&outer_indices, shape[axes.outer]),
        }
    }

    /// The fibers of these consecutive outer indices.
    pub fn get_range(&self, outer_indices: Range<usize>) -> Range<usize> {
        self.outer_starts[outer_indices.start] as usize..self.outer_starts[outer_indices.end] as usize
    }

    /// The cost of a pass over `range`, for records of `width` numbers.
    pub fn estimate_cost(&self, range: Range<usize>, width: usize) -> f64 {
        let cell_count = match &self.values {
            Values::Sparse(cells) => cells.count_cells(range.clone()),
            Values::Dense(table) => range.len() * table.width() / 2,
        };
        (cell_count / 2 + 4 * range.len()) as f64 * width as f64
    }
}
