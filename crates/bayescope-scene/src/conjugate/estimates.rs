//! Sample estimates for data-dependent priors, stored as short decimals.

use bayescope::{PositiveDefinite, default_prior};

use crate::data::dataset::Dataset;
use crate::parameter::key::ParameterKey;
use crate::parameter::settings::{MatrixForm, Settings};
use crate::round;

/// Each column's unbiased sample variance. A constant column gets a positive fallback value.
pub fn estimate_variances(data: &Dataset) -> Vec<f64> {
    let n = data.observation_count().max(2) as f64;
    data.variances().iter().map(|variance| variance * n / (n - 1.0)).collect()
}

/// The unbiased sample covariance, regularized to be positive definite.
pub fn estimate_covariance(data: &Dataset) -> Option<PositiveDefinite> {
    default_prior::estimate_covariance(&data.column_slices(), &estimate_variances(data)).ok()
}

/// The sample mean, rounded to 1/100 of each column's conditional standard deviation, so that rounding adds no scatter
/// along a low-variance direction of `covariance`.
pub fn estimate_mean(data: &Dataset, covariance: &PositiveDefinite) -> Vec<f64> {
    let precision = covariance.inverse();
    let round_mean =
        |column| round::to_resolution(data.location_and_scale(column).0, 0.01 / precision.get(column, column).sqrt());
    (0..covariance.dimension()).map(round_mean).collect()
}

/// Each column's mean squared deviation from `mean`.
pub fn estimate_variances_about(data: &Dataset, mean: &[f64]) -> Vec<f64> {
    let compute_mean_square = |(column, &mean): (usize, &f64)| {
        let (sample_mean, deviation) = data.location_and_scale(column);
        deviation * deviation + (sample_mean - mean) * (sample_mean - mean)
    };
    mean.iter().enumerate().map(compute_mean_square).collect()
}

/// Sets a scalar parameter to three significant digits of `value`.
pub fn set_rounded(settings: &mut Settings, key: ParameterKey, value: f64) {
    settings.set_unchecked(key, &[round::to_significant_digits(value, 3)]);
}

/// Sets a matrix parameter, with three significant digits along the eigenvector of its smallest eigenvalue.
pub fn set_rounded_matrix(settings: &mut Settings, key: ParameterKey, matrix: &PositiveDefinite, form: MatrixForm) {
    let dimension = matrix.dimension();
    let inverse = matrix.inverse();
    // The sum of the variance inflation factors bounds the inverse of the correlation matrix's smallest eigenvalue.
    let inflation: f64 = (0..dimension).map(|index| matrix.get(index, index) * inverse.get(index, index)).sum();
    let digits = 3 + libm::log10(inflation).ceil().min(13.0) as i32;
    let mut values = vec![form.to_flag()];
    for row in 0..dimension {
        values.extend((row..dimension).map(|column| round::to_significant_digits(matrix.get(row, column), digits)));
    }
    settings.set_unchecked(key, &values);
}
