//! One pass over the non-zero counts, which sums their expected allocation by row and by column without storing it.

use wide::f64x2;

use super::geometric_mean::convert_counts_to_weights;
use super::log_sum::LogSum;
use crate::latent::sparse::SparseRows;
use crate::latent::table::{Entries, Table, multiply_elementwise};
use crate::latent::task::Budget;
use crate::math::packed::{as_scalars, as_scalars_mut};

/// The cost of the special functions of one parameter.
const WEIGHT_COST: usize = 25;

/// A number for each component of each row and of each column: a weight, or an expected count.
#[derive(Clone, Debug)]
pub struct Factors {
    pub rows: Table,
    pub columns: Table,
}

impl Factors {
    pub fn component_count(&self) -> usize {
        self.rows.width()
    }

    pub fn has_shape(&self, cells: &SparseRows, component_count: usize) -> bool {
        (self.rows.row_count(), self.columns.row_count(), self.component_count())
            == (cells.row_count(), cells.column_count(), component_count)
    }

    /// Each component's sum over the columns.
    pub fn compute_totals(&self) -> Vec<f64> {
        as_scalars(&self.columns.compute_total())[..self.component_count()].to_vec()
    }

    /// Splits each count x of `cells` in proportion to these weights. Returns the expected counts, and Σ x ln(sum of the
    /// cell's weights).
    pub async fn allocate(self, cells: &SparseRows, budget: &Budget) -> (Self, f64) {
        let component_count = self.component_count();
        let mut pass = Pass::new(self, cells);
        let mut row = 0;
        while row < cells.row_count() {
            let cost;
            (row, cost) = pass.allocate_rows(cells, row);
            budget.record_work(cost).await;
        }
        let Pass { weights, mut column_sums, log_sum, .. } = pass;
        let mut scale = |columns: std::ops::Range<usize>| {
            multiply_elementwise(column_sums.rows_mut(columns.clone()), weights.columns.rows(columns));
        };
        budget.for_each_range(cells.column_count(), 2 * component_count, &mut scale).await;
        (Self { rows: weights.rows, columns: column_sums }, log_sum.finish())
    }
}

fn estimate_row_cost(cell_count: usize, component_count: usize) -> usize {
    (cell_count + 5) * (2 * component_count + 12)
}

/// The cost of [`update_allocation`].
pub fn estimate_pass_cost(cells: &SparseRows, component_count: usize) -> f64 {
    let parameter_count = (cells.row_count() + cells.column_count()) * component_count;
    cells.values().len() as f64 * (2 * component_count + 12) as f64 + (parameter_count * WEIGHT_COST) as f64
}

/// The variational update of the allocation, when a row's and a column's variables have the shapes `row_shape` and
/// `column_shape` plus their `counts`, and their ⟨ln ·⟩ add up to ψ of those shapes plus the component's `log_scales`.
///
/// Returns the new counts, and the terms of the ELBO that have a part for each cell or for each shape.
pub async fn update_allocation(
    cells: &SparseRows,
    counts: &Factors,
    (row_shape, column_shape): (f64, f64),
    log_scales: &[f64],
    budget: &Budget,
) -> (Factors, f64) {
    let mut weights = counts.clone();
    let mut shape_terms = 0.0;
    let zeros = vec![0.0; log_scales.len()];
    for (table, shape, log_scales) in
        [(&mut weights.rows, row_shape, &zeros[..]), (&mut weights.columns, column_shape, log_scales)]
    {
        // The padding gets the minimum weight, and so no counts.
        let mut padded_scales = table.create_row();
        padded_scales.fill(f64::NEG_INFINITY.into());
        as_scalars_mut(&mut padded_scales)[..log_scales.len()].copy_from_slice(log_scales);
        let row_count = table.row_count();
        let mut convert = |rows| shape_terms += convert_counts_to_weights(table.rows_mut(rows), shape, &padded_scales);
        budget.for_each_range(row_count, WEIGHT_COST * log_scales.len(), &mut convert).await;
    }
    let (next_counts, log_sum) = weights.allocate(cells, budget).await;
    (next_counts, log_sum + shape_terms)
}

struct Pass {
    /// A row's weights are replaced by its expected counts.
    weights: Factors,
    /// The columns' expected counts, divided by their weights.
    column_sums: Table,
    log_sum: LogSum,
    /// For each cell of one row, the sum of its weights. They are zero between rows.
    means: Vec<f64x2>,
    ratios: Vec<f64x2>,
}

impl Pass {
    /// [`Self::allocate_rows`] returns once it has reached this cost.
    const BLOCK_COST: usize = 100_000;

    fn new(weights: Factors, cells: &SparseRows) -> Self {
        let max_row_length = cells.compute_max_row_length();
        Self {
            column_sums: Table::zeros(cells.column_count(), weights.component_count()),
            log_sum: LogSum::new(max_row_length),
            means: vec![f64x2::ZERO; max_row_length.div_ceil(2)],
            ratios: vec![f64x2::ZERO; max_row_length.div_ceil(2)],
            weights,
        }
    }

    /// Allocates some rows from `row` on. Returns the next row and the cost.
    #[inline(never)]
    fn allocate_rows(&mut self, cells: &SparseRows, mut row: usize) -> (usize, usize) {
        let mut cost = 0;
        while row < cells.row_count() && cost < Self::BLOCK_COST {
            let Entries { indices, weights: counts } = cells.row(row);
            let row_weights = self.weights.rows.row_mut(row);
            self.weights.columns.add_dot_products(indices, row_weights, &mut self.means);
            // The weights' lower limits keep every mean above 10⁻²⁰⁰.
            self.log_sum.add_and_divide(counts, &mut self.means, &mut self.ratios);
            let entries = Entries { indices, weights: as_scalars(&self.ratios) };
            self.column_sums.scatter_and_gather(&self.weights.columns, entries, row_weights);
            cost += estimate_row_cost(counts.len(), self.column_sums.width());
            row += 1;
        }
        (row, cost)
    }
}
