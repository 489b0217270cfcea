//! Data-dependent default priors, calibrated so that using the data twice does not narrow the posterior.
//!
//! A prior or a "known" variance that is estimated from the data adds no information, yet a conjugate update counts it
//! as if it did. Each factor here scales the unbiased sample variance s², or the sample covariance, so that the 95 %
//! interval of a mean is Student's, x̄ ± t s / √n.
//!
//! ```
//! use bayescope::{Conjugate, GaussianGamma, GaussianModel, Univariate, default_prior};
//! let (row_count, mean, variance) = (2, 10.05, 0.125);
//! let shape = default_prior::choose_gamma_shape(row_count);
//! let rate = 0.5 * default_prior::calibrate_prior_scatter(row_count, shape) * variance;
//! let model = GaussianModel::new(GaussianGamma::new(mean, default_prior::MEAN_WEIGHT, shape, rate)?);
//! let (_, high) = model.posterior(&model.summarise(&[&[9.8, 10.3]])?).mean_marginal().interval(0.95);
//! assert!((high - mean - 12.706 * 0.25).abs() < 1e-3);
//! # Ok::<(), bayescope::Error>(())
//! ```

mod regression;

pub use regression::{RegressionConstraints, RegressionHyperparameters};

use crate::{Gaussian, Moments, PositiveDefinite, Result, Statistic, StudentT, Univariate};

/// β: the number of observations that the prior over a mean is worth.
pub const MEAN_WEIGHT: f64 = 0.01;
/// The upper end of the 95 % interval, at which the priors are calibrated.
const UPPER_QUANTILE: f64 = 0.975;
/// The relative shrinkage of every correlation, which keeps the covariance of collinear columns positive definite.
const CORRELATION_SHRINKAGE: f64 = 1e-9;

/// The shape a of the gamma prior over a precision. It is worth 2a observations: 5 % of `row_count`, from 0.2 to 2.
/// The Wishart prior over D columns with the same marginals has 2a + D − 1 degrees of freedom.
pub fn choose_gamma_shape(row_count: usize) -> f64 {
    (row_count as f64 / 40.0).clamp(0.1, 1.0)
}

/// The symmetric Dirichlet concentration: uniform for up to three categories, and never worth more than three
/// observations in all.
pub fn choose_dirichlet_concentration(category_count: usize) -> f64 {
    (3.0 / category_count as f64).min(1.0)
}

/// The shape and rate of the gamma prior over a Poisson rate: Jeffreys's shape, and a prior mean of `sample_mean` or
/// 10, whichever is greater. So the prior is worth at most 0.05 observations.
pub fn choose_poisson_prior(sample_mean: f64) -> [f64; 2] {
    [0.5, 0.5 / sample_mean.max(10.0)]
}

/// The factor on s² that gives a "known" variance, under a prior over the mean that is worth [`MEAN_WEIGHT`].
pub fn calibrate_known_variance(row_count: usize) -> f64 {
    let n = row_count.max(2) as f64;
    compute_variance_inflation(n - 1.0) * (n + MEAN_WEIGHT) / n
}

/// The factor on s² that gives 2b of a Gaussian-gamma prior, or W⁻¹ of a Gaussian-Wishart prior, whose gamma `shape`
/// is a. The posterior of the mean has n + 2a degrees of freedom where Student's t has n − 1, so its scale is wider.
pub fn calibrate_prior_scatter(row_count: usize, shape: f64) -> f64 {
    let n = row_count.max(2) as f64;
    let dof = n + 2.0 * shape;
    let ratio = compute_critical_value(n - 1.0) / compute_critical_value(dof);
    ratio * ratio * dof * (n + MEAN_WEIGHT) / n - (n - 1.0)
}

/// The same factor where the "known" mean is the sample mean, which uses up one degree of freedom. It makes the
/// posterior mean of the precision 1 / s².
pub fn calibrate_scatter_about_sample_mean(shape: f64) -> f64 {
    2.0 * shape + 1.0
}

/// The matrix with these `variances` on its diagonal and the sample correlations of `columns`. A constant column is
/// uncorrelated, and so are all columns unless there are more rows than columns.
pub fn estimate_covariance(columns: &[&[f64]], variances: &[f64]) -> Result<PositiveDefinite> {
    let (dimension, row_count) = (columns.len(), columns.first().map_or(0, |column| column.len()));
    let mut moments = Moments::empty(dimension);
    moments.add_rows(columns, 0..row_count);
    let scatter = moments.scatter();
    let rescale = |column: usize| {
        let squares = scatter[column * (dimension + 1)];
        if row_count > dimension && squares.is_normal() { variances[column].sqrt() / squares.sqrt() } else { 0.0 }
    };
    let entry = |index: usize| match (index / dimension, index % dimension) {
        (row, column) if row == column => variances[row],
        (row, column) => (1.0 - CORRELATION_SHRINKAGE) * scatter[index] * rescale(row) * rescale(column),
    };
    PositiveDefinite::new("covariance", dimension, &(0..dimension * dimension).map(entry).collect::<Vec<_>>())
}

/// (t / z)²: the factor on a variance estimated with `dof` degrees of freedom that widens a Gaussian's 95 % interval
/// to Student's.
fn compute_variance_inflation(dof: f64) -> f64 {
    let ratio = compute_critical_value(dof) / Gaussian::STANDARD.quantile(UPPER_QUANTILE);
    ratio * ratio
}

fn compute_critical_value(dof: f64) -> f64 {
    StudentT { mean: 0.0, precision: 1.0, dof }.quantile(UPPER_QUANTILE)
}
