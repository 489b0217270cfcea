//! The mean and the variance of a mixture of univariate distributions, from those of its components.

use super::Univariate;

/// Averages a function of a component over the mixture's weights.
pub(crate) type Average<'a> = &'a dyn Fn(&dyn Fn(&dyn Univariate) -> f64) -> f64;

pub(crate) fn compute_expectation(average: Average) -> Option<f64> {
    Some(average(&|component| component.expectation().unwrap_or(f64::NAN))).filter(|mean| !mean.is_nan())
}

/// By the law of total variance.
pub(crate) fn compute_variance(average: Average) -> Option<f64> {
    let mean = compute_expectation(average)?;
    let compute_squared_error = |component: &dyn Univariate| {
        let moments = component.expectation().zip(component.variance());
        moments.map_or(f64::NAN, |(own_mean, variance)| variance + (own_mean - mean) * (own_mean - mean))
    };
    Some(average(&compute_squared_error)).filter(|variance| variance.is_finite())
}
