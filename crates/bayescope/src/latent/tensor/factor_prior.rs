//! q(μ, Λ) of one factor, by the conjugate models of a Gaussian on expected statistics.

use nalgebra::{DMatrix, DVector};

use crate::latent::gaussian_table::Layout;
use crate::latent::table::Table;
use crate::math::packed::add_scaled;
use crate::{Conjugate, GaussianWishart, Moments, MvGaussianModel, MvGaussianPrecisionModel, Result};

/// What a factor's update needs of q(μ, Λ).
#[derive(Clone, Debug)]
pub(super) struct FactorPrior {
    /// ⟨μ⟩.
    pub mean: DVector<f64>,
    /// ⟨Λ⟩.
    pub precision: DMatrix<f64>,
}

impl FactorPrior {
    /// The optimal q for independent columns with these `moments`, and its terms of the ELBO.
    pub fn fit_independent(prior: &GaussianWishart, moments: &Table) -> (Self, f64) {
        Self::fit_leading_columns(prior.clone(), moments, moments.row_count())
    }

    /// The same for a random walk. Its steps inform Λ alone, and then its first column informs μ and Λ.
    pub fn fit_random_walk(prior: &GaussianWishart, moments: &Table) -> Result<(Self, f64)> {
        let (layout, time_count) = (Layout::new(prior.dimension()), moments.row_count());
        // The expected outer product of a step is that of the step in the means, plus both covariances.
        let (mut scatter, mut point_moments) = (moments.create_row(), moments.create_row());
        let mut step = vec![0.0; layout.dimension];
        for time in 1..time_count {
            step.fill(0.0);
            for (record, sign) in [(moments.row(time - 1), -1.0), (moments.row(time), 1.0)] {
                step.iter_mut().zip(layout.vector(record)).for_each(|(step, mean)| *step += sign * mean);
                layout.write_point(&mut point_moments, layout.vector(record));
                add_scaled(&mut point_moments, -1.0, record);
                add_scaled(&mut scatter, -1.0, &point_moments);
            }
            layout.write_point(&mut point_moments, &step);
            add_scaled(&mut scatter, 1.0, &point_moments);
        }
        let origin = vec![0.0; layout.dimension];
        let scatter = layout.read_matrix(&scatter).as_slice().to_vec();
        let steps = Moments::new(time_count.saturating_sub(1) as f64, origin.clone(), scatter);
        let step_model = MvGaussianPrecisionModel::new(origin, prior.precision_marginal.clone())?;
        let precision_marginal = step_model.posterior(&steps);
        let step_terms = step_model.log_evidence_given(&steps, &precision_marginal);
        let updated_prior = GaussianWishart { mean: prior.mean.clone(), beta: prior.beta, precision_marginal };
        let (fit, first_terms) = Self::fit_leading_columns(updated_prior, moments, time_count.min(1));
        Ok((fit, step_terms + first_terms))
    }

    fn fit_leading_columns(prior: GaussianWishart, moments: &Table, count: usize) -> (Self, f64) {
        let layout = Layout::new(prior.dimension());
        let mut mean_moments = moments.create_row();
        (0..count).for_each(|index| add_scaled(&mut mean_moments, 1.0 / count as f64, moments.row(index)));
        let scatter = layout.compute_covariance(&mean_moments) * count as f64;
        let statistic = Moments::new(count as f64, layout.vector(&mean_moments).to_vec(), scatter.as_slice().to_vec());
        let model = MvGaussianModel::new(prior);
        let posterior = model.posterior(&statistic);
        let precision = DMatrix::from_fn(layout.dimension, layout.dimension, |row, column| {
            posterior.dof() * posterior.scale().get(row, column)
        });
        let terms = model.log_evidence_given(&statistic, &posterior);
        (Self { mean: DVector::from_vec(posterior.mean), precision }, terms)
    }

    /// Sets `record` to the natural parameters of N(⟨μ⟩, ⟨Λ⟩⁻¹).
    pub fn write_natural_parameters(&self, record: &mut [wide::f64x2]) {
        Layout::new(self.mean.len()).write_record(record, &self.precision, (&self.precision * &self.mean).as_slice());
    }
}
