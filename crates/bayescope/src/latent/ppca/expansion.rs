//! Parameter expansion: the affine map of the latent space that maximizes the ELBO (after Luttinen and Ilin, 2010).
//!
//! Mapping x to A (x − b), w to A⁻ᵀ w and μ to μ + w · b leaves the mean fit unchanged, so coordinate ascent moves along
//! these directions very slowly. A is symmetric, so that the components keep their orientation.

use std::ops::Range;

use nalgebra::{DMatrix, DVector, SymmetricEigen};

use super::data::Cells;
use super::model::PpcaModel;
use super::parameters::{LatentStatistics, Parameters};
use crate::latent::task::Budget;
use crate::math::packed::add_scaled;

const MAX_EIGEN_ITERATIONS: usize = 2000;

fn compute_eigendecomposition(matrix: DMatrix<f64>) -> Option<SymmetricEigen<f64, nalgebra::Dyn>> {
    SymmetricEigen::try_new(matrix, f64::EPSILON, MAX_EIGEN_ITERATIONS)
}

/// The symmetric `matrix` with `transform` applied to its eigenvalues, if the result is finite.
fn map_eigenvalues(matrix: DMatrix<f64>, transform: &dyn Fn(f64) -> f64) -> Option<DMatrix<f64>> {
    let SymmetricEigen { eigenvectors, eigenvalues } = compute_eigendecomposition(matrix)?;
    let mut scaled = eigenvectors.transpose();
    for (mut row, &eigenvalue) in scaled.row_iter_mut().zip(&eigenvalues) {
        row *= transform(eigenvalue);
    }
    Some(eigenvectors * scaled).filter(|result| result.iter().all(|entry| entry.is_finite()))
}

/// x ↦ `matrix` (x − `shift`).
pub(super) struct LatentMap {
    pub matrix: DMatrix<f64>,
    pub shift: DVector<f64>,
}

impl LatentMap {
    /// The optimal shift, and then the optimal matrix. It is `None` if the moments are singular to rounding error.
    pub fn optimize(
        model: &PpcaModel,
        cells: &Cells,
        parameters: &Parameters,
        statistics: &LatentStatistics,
    ) -> Option<Self> {
        let layout = parameters.layout;
        let (row_count, column_count) = (cells.centered.row_count() as f64, cells.columns.len() as f64);
        let latent_sum = layout.read_vector(&statistics.total_moments);

        // The ELBO is quadratic in b, through the priors of x and μ and the variance of w · x.
        let (mut curvature, mut gradient) = (parameters.weights.create_row(), latent_sum.clone());
        let mut point_moments = parameters.weights.create_row();
        for (column, summary) in cells.columns.iter().enumerate() {
            let (weights, precision) = (parameters.weights.row(column), parameters.noise.mean());
            let loadings = layout.vector(weights);
            layout.write_point(&mut point_moments, loadings);
            add_scaled(&mut curvature, model.mean_precision(), &point_moments);
            // It is now minus the covariance.
            add_scaled(&mut point_moments, -1.0, weights);
            add_scaled(&mut curvature, -precision * summary.count, &point_moments);
            let column_sum = layout.read_vector(statistics.column_moments.row(column));
            gradient.gemv(-precision, &layout.read_matrix(&point_moments), &column_sum, 1.0);
            let pull = model.mean_precision() * (summary.center + parameters.offsets[column]);
            gradient.iter_mut().zip(loadings).for_each(|(entry, loading)| *entry -= pull * loading);
        }
        layout.add_to_diagonal(&mut curvature, row_count);
        let shift = map_eigenvalues(layout.read_matrix(&curvature), &f64::recip)? * gradient;

        // In a basis where Σ⟨xxᵀ⟩ is I and α Σ⟨wwᵀ⟩ is diagonal with entries e, AᵀA is diagonal with entries t, each
        // of which maximizes (N − D) ln t − t − e / t.
        let mut scatter = layout.read_matrix(&statistics.total_moments);
        shift_scatter(&mut scatter, &latent_sum, row_count, &shift);
        let root = map_eigenvalues(scatter.clone(), &f64::sqrt)?;
        let inverse_root = map_eigenvalues(scatter, &|eigenvalue| eigenvalue.sqrt().recip())?;
        let weight_scatter = layout.read_matrix(&parameters.weights.compute_total()) * model.weight_precision();
        let half_excess = 0.5 * (row_count - column_count);
        let optimize_scale = |e: f64| {
            let root = (half_excess * half_excess + e).sqrt();
            if half_excess > 0.0 { half_excess + root } else { e / (root - half_excess) }
        };
        let scales = map_eigenvalues(&root * weight_scatter * &root, &optimize_scale)?;
        let matrix = map_eigenvalues(&inverse_root * scales * &inverse_root, &f64::sqrt)?;
        Some(Self { matrix, shift })
    }

    /// Maps the column statistics and q(μ). q(W) must be updated next, which does at least as well as mapping it.
    pub async fn apply(
        &self,
        cells: &Cells,
        parameters: &mut Parameters,
        statistics: &mut LatentStatistics,
        budget: &Budget,
    ) {
        let (layout, transpose) = (parameters.layout, self.matrix.transpose());
        let mut product = self.matrix.clone();
        let mut map_columns = |columns: Range<usize>| {
            for column in columns {
                let summary = cells.columns[column];
                parameters.offsets[column] += layout.read_vector(parameters.weights.row(column)).dot(&self.shift);
                let moments = statistics.column_moments.row_mut(column);
                let (mut scatter, sum) = (layout.read_matrix(moments), layout.read_vector(moments));
                shift_scatter(&mut scatter, &sum, summary.count, &self.shift);
                self.matrix.mul_to(&scatter, &mut product);
                product.mul_to(&transpose, &mut scatter);
                layout.write_record(moments, &scatter, self.map_sum(sum, summary.count).as_slice());
                let cross = statistics.cross_moments.values_mut(column);
                let mapped = self.map_sum(DVector::from_column_slice(cross), summary.centered_sum);
                cross.copy_from_slice(mapped.as_slice());
            }
        };
        budget.for_each_range(cells.columns.len(), 4 * layout.dimension.pow(3) + 1000, &mut map_columns).await;
    }

    /// Maps a weighted sum of points, whose weights add up to `total_weight`.
    fn map_sum(&self, mut sum: DVector<f64>, total_weight: f64) -> DVector<f64> {
        sum.axpy(-total_weight, &self.shift, 1.0);
        &self.matrix * sum
    }
}

/// Turns Σ xxᵀ of `count` points with this `sum` into Σ (x − `shift`)(x − `shift`)ᵀ.
fn shift_scatter(scatter: &mut DMatrix<f64>, sum: &DVector<f64>, count: f64, shift: &DVector<f64>) {
    scatter.ger(-1.0, sum, shift, 1.0);
    scatter.ger(-1.0, shift, sum, 1.0);
    scatter.ger(count, shift, shift, 1.0);
}

/// The orthogonal matrix whose rows are the principal axes of the mean loadings, longest first. Each has the sign that
/// makes its largest loading positive.
pub(super) fn find_principal_axes(parameters: &Parameters) -> DMatrix<f64> {
    let (layout, weights) = (parameters.layout, &parameters.weights);
    let loadings = DMatrix::from_fn(weights.row_count(), layout.dimension, |column, axis| {
        layout.vector(weights.row(column))[axis]
    });
    let mut axes = DMatrix::identity(layout.dimension, layout.dimension);
    let Some(SymmetricEigen { eigenvectors, mut eigenvalues }) =
        compute_eigendecomposition(loadings.transpose() * &loadings)
    else {
        return axes;
    };
    let rotated = loadings * &eigenvectors;
    for rank in 0..layout.dimension {
        let index = eigenvalues.imax();
        eigenvalues[index] = f64::NEG_INFINITY;
        let sign = rotated[(rotated.column(index).iamax(), index)].signum();
        (0..layout.dimension).for_each(|axis| axes[(rank, axis)] = sign * eigenvectors[(axis, index)]);
    }
    axes
}
