//! The updates of the three factors, in two passes over the cells.
//!
//! A cell adds the elementwise product of two factors' moments to the third's natural parameters. Summing one factor's
//! moments along each fiber first leaves only additions for each cell, and that sum serves both other factors.

use std::ops::Range;

use nalgebra::DVector;
use wide::f64x2;

use super::data::{Cells, TensorAxis};
use super::factor_prior::FactorPrior;
use super::fiber_kernels::{FiberSums, SummedMoments};
use super::fibers::Fibers;
use super::state::Factor;
use crate::latent::gaussian_table::{BATCH_SIZE, Layout, Solver, split_into_batches};
use crate::latent::table::{Table, multiply_by_scalar};
use crate::latent::task::Budget;
use crate::math::packed::add_scaled;
use crate::math::vector::dot;

/// Fibers are summed in ranges of about this many cells, so that a pass can pause between them.
const RANGE_CELL_COUNT: usize = 8192;

/// The inputs that all updates of an iteration share.
pub(super) struct Updater<'a> {
    pub cells: &'a Cells,
    pub layout: Layout,
    /// ⟨λ⟩.
    pub noise_precision: f64,
    pub budget: &'a Budget,
}

/// A factor's moments, and Σ ln |precision| over its columns.
pub(super) struct FactorUpdate {
    pub moments: Table,
    pub log_determinant: f64,
}

/// How a pass gets the moments of its outer axis.
#[derive(Clone, Copy)]
enum Outer<'a> {
    /// It computes them, from this prior and these moments of the inner axis.
    Update(&'a FactorPrior, &'a Table),
    /// They are up to date.
    Given(&'a Table),
}

impl Updater<'_> {
    /// Turns a batch of likelihood sums in `table` into moments under the natural parameters `prior`.
    #[inline(never)]
    fn solve_batch(&self, solver: &mut Solver, table: &mut Table, indices: Range<usize>, prior: &[f64x2]) -> f64 {
        for index in indices.clone() {
            multiply_by_scalar(table.row_mut(index), self.noise_precision);
            add_scaled(table.row_mut(index), 1.0, prior);
        }
        solver.solve(table.rows_mut(indices))
    }

    /// One pass over `fibers`. Returns the outer factor, which is empty if it was given, and adds the likelihood sums of
    /// the inner axis under that factor to `inner_sums`.
    async fn run_pass(
        &self,
        fibers: &Fibers,
        summed_moments: &Table,
        outer: Outer<'_>,
        mut inner_sums: Option<&mut Table>,
    ) -> FactorUpdate {
        let Self { cells, layout, budget, .. } = *self;
        let outer_count = cells.shape[fibers.axes.outer];
        let (mut prior, mut solver) = (summed_moments.create_row(), Solver::new(layout));
        let mut update = FactorUpdate { moments: layout.create_table(0), log_determinant: 0.0 };
        if let Outer::Update(outer_prior, _) = outer {
            outer_prior.write_natural_parameters(&mut prior);
            update.moments = layout.create_table(outer_count);
        }
        let summed_moments = SummedMoments::new(fibers, layout, summed_moments);
        let max_fiber_count = split_into_batches(outer_count).map(|batch| fibers.get_range(batch).len()).max();
        let mut records = layout.create_table(max_fiber_count.unwrap_or(0));
        let range_length = RANGE_CELL_COUNT / (cells.count / (fibers.inner_indices.len() + 1) + 1) + 1;

        for batch in split_into_batches(outer_count) {
            let Range { start: first_fiber, end } = fibers.get_range(batch.clone());
            let get_rows = |range: &Range<usize>| range.start - first_fiber..range.end - first_fiber;
            for start in (first_fiber..end).step_by(range_length) {
                let range = start..end.min(start + range_length);
                summed_moments.sum_along_fibers(range.clone(), records.rows_mut(get_rows(&range)));
                budget.record_work(fibers.estimate_cost(range, layout.width()) as usize).await;
            }
            let get_sums = |index: usize| {
                let range = fibers.get_range(index..index + 1);
                FiberSums { records: records.rows(get_rows(&range)), inner_indices: &fibers.inner_indices[range] }
            };
            let outer_moments = match outer {
                Outer::Given(moments) => moments,
                Outer::Update(_, inner_moments) => {
                    batch
                        .clone()
                        .for_each(|index| get_sums(index).add_to_outer(inner_moments, update.moments.row_mut(index)));
                    update.log_determinant += self.solve_batch(&mut solver, &mut update.moments, batch.clone(), &prior);
                    &update.moments
                }
            };
            if let Some(inner_sums) = &mut inner_sums {
                batch.for_each(|index| get_sums(index).add_to_inner(outer_moments.row(index), inner_sums));
            }
            budget.record_work(BATCH_SIZE * layout.solve_cost()).await;
        }
        update
    }

    /// Updates q(U) from the moments of V and S, and then q(V) from the new q(U). Also returns, for each time,
    /// Σ ⟨uuᵀ⟩ ∘ ⟨vvᵀ⟩ and Σ value · ⟨u⟩ ∘ ⟨v⟩ over its cells under both new factors.
    pub async fn update_rows_and_columns(&self, factors: &[Factor; 3]) -> ([FactorUpdate; 2], Table) {
        let Self { cells: Cells { shape, fibers: [first, second], .. }, layout, budget, .. } = *self;
        let [old_rows, old_columns, old_times] = factors;
        // V is the outer axis of the second pass, or else the inner axis of the first.
        let mut column_sums = (second.axes.outer != TensorAxis::Column as usize).then(|| layout.create_table(shape[1]));
        let outer = Outer::Update(&old_rows.prior, &factors[first.axes.inner].moments);
        let rows = self.run_pass(first, &factors[first.axes.summed].moments, outer, column_sums.as_mut()).await;

        let mut time_sums = layout.create_table(shape[2]);
        let Some(moments) = column_sums else {
            let outer = Outer::Update(&old_columns.prior, &old_times.moments);
            let columns = self.run_pass(second, &rows.moments, outer, Some(&mut time_sums)).await;
            return ([rows, columns], time_sums);
        };
        let (mut prior, mut solver) = (moments.create_row(), Solver::new(layout));
        let mut columns = FactorUpdate { moments, log_determinant: 0.0 };
        old_columns.prior.write_natural_parameters(&mut prior);
        for batch in split_into_batches(shape[1]) {
            columns.log_determinant += self.solve_batch(&mut solver, &mut columns.moments, batch, &prior);
            budget.record_work(BATCH_SIZE * layout.solve_cost()).await;
        }
        self.run_pass(second, &columns.moments, Outer::Given(&rows.moments), Some(&mut time_sums)).await;
        ([rows, columns], time_sums)
    }

    /// Updates q(S) from the time sums of [`Self::update_rows_and_columns`]: first the even time steps, which are independent given
    /// the odd ones, and then those.
    pub async fn update_times(&self, sums: &Table, mut moments: Table, prior: &FactorPrior) -> FactorUpdate {
        let (layout, time_count) = (self.layout, sums.row_count());
        let (mut batch, mut solver, mut log_determinant) = (layout.create_table(BATCH_SIZE), Solver::new(layout), 0.0);
        let (mut step_precision, mut pull) = (sums.create_row(), DVector::zeros(layout.dimension));
        let mut neighbor_sum = pull.clone();
        layout.write_record(&mut step_precision, &prior.precision, pull.as_slice());
        for parity in 0..2 {
            for indices in split_into_batches((time_count + 1 - parity) / 2) {
                let times = || indices.clone().map(|index| 2 * index + parity).enumerate();
                for (lane, time) in times() {
                    let before = if time == 0 { prior.mean.as_slice() } else { layout.vector(moments.row(time - 1)) };
                    neighbor_sum.copy_from_slice(before);
                    let has_next = time + 1 < time_count;
                    if has_next {
                        neighbor_sum
                            .iter_mut()
                            .zip(layout.vector(moments.row(time + 1)))
                            .for_each(|(sum, x)| *sum += x);
                    }
                    pull.gemv(1.0, &prior.precision, &neighbor_sum, 0.0);
                    let record = batch.row_mut(lane);
                    record.fill(f64x2::ZERO);
                    layout.vector_mut(record).copy_from_slice(pull.as_slice());
                    add_scaled(record, if has_next { 2.0 } else { 1.0 }, &step_precision);
                    add_scaled(record, self.noise_precision, sums.row(time));
                }
                log_determinant += solver.solve(batch.rows_mut(0..indices.len()));
                times().for_each(|(lane, time)| moments.row_mut(time).copy_from_slice(batch.row(lane)));
                self.budget.record_work(2 * BATCH_SIZE * layout.solve_cost()).await;
            }
        }
        FactorUpdate { moments, log_determinant }
    }

    /// The expected sum of squared residuals, from the time sums of [`Self::update_rows_and_columns`] and the moments of S.
    pub fn compute_squared_residuals(&self, sums: &Table, times: &Table) -> f64 {
        let layout = self.layout;
        let compute_term = |time| {
            let (sum, moments) = (sums.row(time), times.row(time));
            layout.compute_product_trace(sum, moments) - 2.0 * dot(layout.vector(sum), layout.vector(moments))
        };
        // `abs` keeps a NaN, and the sum is negative only by rounding error.
        (self.cells.sum_of_squares + (0..times.row_count()).map(compute_term).sum::<f64>()).abs()
    }
}
