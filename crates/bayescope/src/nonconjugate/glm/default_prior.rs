//! Weakly informative priors that follow the columns' scales.

use libm::log;

use super::data::GlmData;
use crate::math::vector::column_sum;
use crate::nonconjugate::Likelihood;
use crate::{Gamma, MvGaussian, PositiveDefinite, Result};

/// The prior standard deviation of a coefficient, when the predictors and the linear predictor are standardized.
const STANDARDIZED_SCALE: f64 = 2.5;
/// The prior mean of the negative binomial's dispersion φ.
const DISPERSION_MEAN: f64 = 20.0;

pub(super) struct DefaultPriors {
    pub coefficients: MvGaussian,
    pub auxiliary: Gamma,
    pub group: Gamma,
}

/// The mean and the standard deviation. A constant column has its magnitude in place of the second, or 1 if that is 0.
fn compute_location_and_scale(column: &[f64]) -> (f64, f64) {
    let (count, first) = (column.len().max(1) as f64, column.first().copied().unwrap_or(0.0));
    let mean = first + column_sum(column, column, |x, _| x - first) / count;
    let variance = column_sum(column, column, |x, _| (x - mean) * (x - mean)) / (count - 1.0).max(1.0);
    (mean, [variance, mean * mean].into_iter().find(|square| square.is_normal()).unwrap_or(1.0).sqrt())
}

pub(super) fn create_default_priors(likelihood: Likelihood, data: &GlmData) -> Result<DefaultPriors> {
    // The location and scale of the linear predictor.
    let (location, scale) = match likelihood {
        Likelihood::Gaussian | Likelihood::StudentT { .. } => compute_location_and_scale(data.responses),
        Likelihood::Bernoulli | Likelihood::Binomial => (0.0, 1.0),
        Likelihood::Poisson | Likelihood::NegativeBinomial => {
            (log((data.responses.iter().sum::<f64>() + 1.0) / data.row_count().max(1) as f64), 1.0)
        }
    };
    // The weights are independent of each other and of the linear predictor at the predictors' means.
    let order = data.predictors.len() + 1;
    let root_precision = 1.0 / (STANDARDIZED_SCALE * scale);
    let (mut mean, mut factor) = (vec![0.0; order], vec![0.0; order * order]);
    (mean[0], factor[0]) = (location, root_precision);
    for (row, column) in (1..).zip(data.predictors) {
        let (column_mean, column_scale) = compute_location_and_scale(column);
        factor[row * order] = column_mean * root_precision;
        factor[row * order + row] = column_scale * root_precision;
    }
    Ok(DefaultPriors {
        coefficients: MvGaussian::new(mean, PositiveDefinite::from_factor("data", order, &factor)?)?,
        auxiliary: Gamma::new(1.0, 1.0 / if likelihood.has_scale() { scale } else { DISPERSION_MEAN })?,
        group: Gamma::new(2.0, 2.0 / scale)?,
    })
}
