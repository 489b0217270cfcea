//! q(W) q(μ) q(λ), q(X), and the update of each from the other.

use std::ops::Range;

use libm::log;
use wide::f64x2;

use super::data::Cells;
use super::model::PpcaModel;
use crate::Gamma;
use crate::latent::gaussian_table::{BATCH_SIZE, Layout, Solver, split_into_batches};
use crate::latent::noise::Residuals;
use crate::latent::table::{Entries, Table, multiply_by_scalar};
use crate::latent::task::Budget;
use crate::math::packed::add_scaled;
use crate::math::vector::dot;

/// q(W) q(μ) q(λ).
#[derive(Clone, Debug)]
pub(super) struct Parameters {
    pub layout: Layout,
    /// The moments of each `w_d`.
    pub weights: Table,
    /// Σ ln |precision of `w_d`|.
    pub weight_log_determinant: f64,
    /// ⟨`μ_d`⟩ minus its column's center.
    pub offsets: Vec<f64>,
    pub offset_variances: Vec<f64>,
    pub noise: Gamma,
}

/// The sums over q(X) that the parameters' updates and the ELBO need.
#[derive(Clone, Debug)]
pub(super) struct LatentStatistics {
    /// For each column, the sum of the moments of the rows that observe it.
    pub column_moments: Table,
    /// For each column, Σ (centered `y_nd`) ⟨xₙ⟩.
    pub cross_moments: Table,
    /// The sum of the moments of all rows.
    pub total_moments: Vec<f64x2>,
    /// Σ ln |precision of xₙ|.
    pub log_determinant: f64,
}

impl Parameters {
    /// The optimal q(X): each row's mean, and the statistics.
    pub async fn infer_latents(&self, cells: &Cells, budget: &Budget) -> (Table, LatentStatistics) {
        let (layout, row_count, column_count) = (self.layout, cells.centered.row_count(), cells.columns.len());
        let mut pass = LatentPass {
            total_weights: self.weights.compute_total(),
            residuals: vec![0.0; column_count],
            batch: layout.create_table(BATCH_SIZE),
            solver: Solver::new(layout),
            shared_moments: self.weights.create_row(),
            means: Table::zeros(row_count, layout.dimension),
            statistics: LatentStatistics {
                column_moments: layout.create_table(column_count),
                cross_moments: Table::zeros(column_count, layout.dimension),
                total_moments: self.weights.create_row(),
                log_determinant: 0.0,
            },
        };
        for rows in split_into_batches(row_count) {
            budget.record_work(pass.infer_rows(self, cells, rows)).await;
        }
        for (column, summary) in cells.columns.iter().enumerate() {
            let moments = pass.statistics.column_moments.row_mut(column);
            add_scaled(moments, 1.0, &pass.shared_moments);
            if summary.count == 0.0 {
                // The difference of two equal sums would leave their rounding error.
                moments.fill(f64x2::ZERO);
            }
        }
        (pass.means, pass.statistics)
    }

    /// Completes the natural parameters of a row's q(x). The matrix of `record` must be Σ ⟨`w_d` `w_d`ᵀ⟩ over the columns of
    /// `residuals`, whose weights are `y_d` − ⟨`μ_d`⟩.
    #[inline]
    pub fn complete_latent_record(&self, residuals: Entries, record: &mut [f64x2]) {
        let vector = &mut record[self.layout.vector_pair..];
        vector.fill(f64x2::ZERO);
        self.weights.gather(self.layout.vector_pair, residuals, vector);
        multiply_by_scalar(record, self.noise.mean());
        self.layout.add_to_diagonal(record, 1.0);
    }

    /// Updates q(W) and then q(μ).
    pub async fn update_columns(
        &mut self,
        model: &PpcaModel,
        cells: &Cells,
        statistics: &LatentStatistics,
        budget: &Budget,
    ) {
        let (layout, precision) = (self.layout, self.noise.mean());
        let mut solver = Solver::new(layout);
        self.weight_log_determinant = 0.0;
        for columns in split_into_batches(cells.columns.len()) {
            for column in columns.clone() {
                let record = self.weights.row_mut(column);
                record.copy_from_slice(statistics.column_moments.row(column));
                let vector = &mut record[layout.vector_pair..];
                multiply_by_scalar(vector, -self.offsets[column]);
                add_scaled(vector, 1.0, statistics.cross_moments.row(column));
                multiply_by_scalar(record, precision);
                layout.add_to_diagonal(record, model.weight_precision());
            }
            self.weight_log_determinant += solver.solve(self.weights.rows_mut(columns.clone()));
            for column in columns {
                let summary = cells.columns[column];
                let explained =
                    dot(layout.vector(self.weights.row(column)), layout.vector(statistics.column_moments.row(column)));
                let variance = 1.0 / (model.mean_precision() + precision * summary.count);
                self.offset_variances[column] = variance;
                self.offsets[column] = variance
                    * (precision * (summary.centered_sum - explained) - model.mean_precision() * summary.center);
            }
            budget.record_work(BATCH_SIZE * layout.solve_cost()).await;
        }
    }

    pub fn compute_residuals(&self, cells: &Cells, statistics: &LatentStatistics) -> Residuals {
        let layout = self.layout;
        let mut sum_of_squares = 0.0;
        for (column, summary) in cells.columns.iter().enumerate() {
            let (weights, moments, offset) =
                (self.weights.row(column), statistics.column_moments.row(column), self.offsets[column]);
            let loadings = layout.vector(weights);
            sum_of_squares += summary.centered_squares - 2.0 * dot(loadings, statistics.cross_moments.values(column))
                + layout.compute_product_trace(weights, moments)
                + 2.0 * offset * (dot(loadings, layout.vector(moments)) - summary.centered_sum)
                + summary.count * (offset * offset + self.offset_variances[column]);
        }
        // `abs` keeps a NaN, and the sum is negative only by rounding error.
        Residuals { count: cells.centered.values().len() as f64, sum_of_squares: sum_of_squares.abs() }
    }

    pub fn compute_elbo(&self, model: &PpcaModel, cells: &Cells, statistics: &LatentStatistics) -> f64 {
        let layout = self.layout;
        // Twice the KL divergence of `count` Gaussians from N(0, I / `precision`).
        let compute_divergence = |count: usize, precision: f64, total_moments: &[f64x2], log_determinant: f64| {
            precision * layout.compute_trace(total_moments) + log_determinant
                - (count * layout.dimension) as f64 * (1.0 + log(precision))
        };
        let latent_divergence =
            compute_divergence(cells.centered.row_count(), 1.0, &statistics.total_moments, statistics.log_determinant);
        let weight_divergence = compute_divergence(
            cells.columns.len(),
            model.weight_precision(),
            &self.weights.compute_total(),
            self.weight_log_determinant,
        );
        let mean_divergence: f64 = (cells.columns.iter().zip(&self.offsets).zip(&self.offset_variances))
            .map(|((summary, offset), variance)| {
                let (mean, variance_ratio) = (summary.center + offset, model.mean_precision() * variance);
                model.mean_precision() * mean * mean + variance_ratio - 1.0 - log(variance_ratio)
            })
            .sum();
        self.compute_residuals(cells, statistics).compute_elbo_terms(model.noise_prior(), self.noise)
            - 0.5 * (latent_divergence + weight_divergence + mean_divergence)
    }
}

/// The working memory and the results of one pass over the rows.
struct LatentPass {
    total_weights: Vec<f64x2>,
    residuals: Vec<f64>,
    batch: Table,
    solver: Solver,
    /// What every row of the statistics' `column_moments` still lacks.
    shared_moments: Vec<f64x2>,
    means: Table,
    statistics: LatentStatistics,
}

impl LatentPass {
    /// Infers one batch of rows, and returns the cost.
    fn infer_rows(&mut self, parameters: &Parameters, cells: &Cells, rows: Range<usize>) -> usize {
        let layout = parameters.layout;
        let mut cost = 0;
        for (lane, row) in rows.clone().enumerate() {
            let Entries { indices, weights: values } = cells.centered.row(row);
            for ((residual, &column), value) in self.residuals.iter_mut().zip(indices).zip(values) {
                *residual = value - parameters.offsets[column as usize];
            }
            let record = self.batch.row_mut(lane);
            cells.pattern.gather(row, &parameters.weights, &self.total_weights, record);
            parameters.complete_latent_record(Entries { indices, weights: &self.residuals }, record);
            cost += 2 * (cells.pattern.count_visits(row) * layout.width() + indices.len() * (layout.dimension + 5))
                + layout.solve_cost();
        }
        let statistics = &mut self.statistics;
        statistics.log_determinant += self.solver.solve(self.batch.rows_mut(0..rows.len()));
        for (lane, row) in rows.enumerate() {
            let moments = self.batch.row(lane);
            let mean = &moments[layout.vector_pair..];
            self.means.row_mut(row).copy_from_slice(mean);
            add_scaled(&mut statistics.total_moments, 1.0, moments);
            cells.pattern.scatter(row, moments, &mut statistics.column_moments, &mut self.shared_moments);
            statistics.cross_moments.scatter(0, cells.centered.row(row), mean);
        }
        cost
    }
}
