//! A run between two iterations, and the posterior of one row.

use std::rc::Rc;

use super::data::PpcaData;
use super::expansion::find_principal_axes;
use super::parameters::{LatentStatistics, Parameters};
use crate::Gamma;
use crate::iterative::Summary;
use crate::latent::gaussian_table::Solver;
use crate::latent::output::write_columns;
use crate::latent::table::{Entries, Table};
use crate::math::vector::{combine_columns, dot};
use crate::plain::{Plain, Value};

/// q after an iteration. It stores each row's latent mean, and computes a row's covariance on demand.
#[derive(Clone, Debug)]
pub struct PpcaState {
    /// 0 at the start.
    pub iteration: u32,
    /// The evidence lower bound, constants included.
    pub elbo: f64,
    pub(super) data: PpcaData,
    pub(super) parameters: Rc<Parameters>,
    pub(super) latent_means: Rc<Table>,
    pub(super) statistics: Rc<LatentStatistics>,
}

/// One row's latent position and predicted cells.
#[derive(Clone, Debug, PartialEq)]
pub struct RowPosterior {
    /// ⟨x⟩.
    pub latent_mean: Vec<f64>,
    /// The M × M covariance of x, row by row.
    pub latent_covariance: Vec<f64>,
    /// Each column's predictive mean.
    pub means: Vec<f64>,
    /// Each column's predictive variance, with the noise at its expected precision.
    pub variances: Vec<f64>,
}

impl PpcaState {
    /// q of the noise precision.
    pub fn noise(&self) -> Gamma {
        self.parameters.noise
    }

    /// ⟨xₙ⟩ of one row.
    pub fn latent_mean(&self, row: usize) -> &[f64] {
        self.latent_means.values(row)
    }

    /// ⟨X⟩, as M columns of N.
    pub fn compute_latent(&self) -> Vec<Vec<f64>> {
        self.latent_means.map_columns(&|_, value| value)
    }

    /// ⟨W⟩, as M vectors of D.
    pub fn compute_loadings(&self) -> Vec<Vec<f64>> {
        self.parameters.layout.read_columns(&self.parameters.weights)
    }

    /// ⟨μ⟩.
    pub fn compute_means(&self) -> Vec<f64> {
        self.data
            .0
            .columns
            .iter()
            .zip(&self.parameters.offsets)
            .map(|(column, offset)| column.center + offset)
            .collect()
    }

    /// The rotation of the latent space that the model does not identify: M orthonormal vectors in order of explained
    /// variance. A latent position or a column's loadings has its dot products with them as principal coordinates.
    pub fn compute_principal_axes(&self) -> Vec<Vec<f64>> {
        find_principal_axes(&self.parameters).row_iter().map(|axis| axis.iter().copied().collect()).collect()
    }

    /// ⟨`w_d`⟩ · ⟨xₙ⟩ + ⟨`μ_d`⟩ for every cell, missing or not, as D columns of N.
    pub fn compute_reconstruction(&self) -> Vec<Vec<f64>> {
        let (latent, row_count) = (self.compute_latent().concat(), self.data.row_count());
        let reconstruct_column = |(column, mean): (usize, f64)| {
            let mut values = vec![0.0; row_count];
            let loadings = self.parameters.layout.vector(self.parameters.weights.row(column));
            combine_columns(&mut values, &latent, row_count, loadings);
            values.into_iter().map(|value| value + mean).collect()
        };
        self.compute_means().into_iter().enumerate().map(reconstruct_column).collect()
    }

    /// The posterior of one row of the data.
    pub fn compute_row_posterior(&self, row: usize) -> RowPosterior {
        let Entries { indices, weights: centered } = self.data.0.centered.row(row);
        let Parameters { layout, weights, offsets, offset_variances, noise, .. } = &*self.parameters;
        let residuals: Vec<f64> =
            indices.iter().zip(centered).map(|(&column, value)| value - offsets[column as usize]).collect();
        let mut record = weights.create_row();
        weights.gather(0, Entries { indices, weights: &vec![1.0; indices.len()] }, &mut record);
        self.parameters.complete_latent_record(Entries { indices, weights: &residuals }, &mut record);
        Solver::new(*layout).solve(&mut record);
        let (mut means, mut variances) = (self.compute_means(), Vec::new());
        for (column, mean) in means.iter_mut().enumerate() {
            let product = dot(layout.vector(weights.row(column)), layout.vector(&record));
            let product_variance = layout.compute_product_trace(weights.row(column), &record) - product * product;
            *mean += product;
            variances.push(product_variance.max(0.0) + offset_variances[column] + 1.0 / noise.mean());
        }
        let latent_covariance = layout.compute_covariance(&record).as_slice().to_vec();
        RowPosterior { latent_mean: layout.vector(&record).to_vec(), latent_covariance, means, variances }
    }
}

impl Summary for PpcaState {
    fn to_properties(&self) -> Vec<(&'static str, Value)> {
        vec![
            ("iteration", Value::Number(self.iteration.into())),
            ("elbo", self.elbo.into()),
            ("noise", self.noise().to_value()),
            ("loadings", write_columns(self.compute_loadings())),
            ("means", Value::Vector(self.compute_means())),
            ("latent", write_columns(self.compute_latent())),
            ("reconstruction", write_columns(self.compute_reconstruction())),
        ]
    }
}
