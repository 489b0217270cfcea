//! Argument validation for constructors. Each function reports `field` as the path in its error.

use crate::{Error, Requirement, Result};

/// The maximum count, 2⁵³ − 1. Larger integers are not all distinct as `f64` values.
pub const MAX_COUNT: f64 = 9_007_199_254_740_991.0;

/// The tolerance on |sum − 1| for proportions, which accepts values rounded to seven digits.
pub(crate) const SUM_TOLERANCE: f64 = 1e-6;

fn require(is_satisfied: bool, field: &str, requirement: Requirement, bound: Option<f64>, value: f64) -> Result<f64> {
    if is_satisfied { Ok(value) } else { Err(Error { bound, ..Error::new(field, requirement).with_value(value) }) }
}

/// Accepts a number that is neither NaN nor infinite.
pub fn finite(field: &str, value: f64) -> Result<f64> {
    require(value.is_finite(), field, Requirement::Finite, None, value)
}

/// Accepts a finite number above zero.
pub fn positive(field: &str, value: f64) -> Result<f64> {
    require(value > 0.0 && value.is_finite(), field, Requirement::Positive, None, value)
}

/// Accepts a finite number of at least zero, and converts −0 to 0.
pub fn non_negative(field: &str, value: f64) -> Result<f64> {
    require(value >= 0.0 && value.is_finite(), field, Requirement::NonNegative, None, value + 0.0)
}

/// Accepts a finite number above `bound`.
pub fn above(field: &str, value: f64, bound: f64) -> Result<f64> {
    require(value > bound && value.is_finite(), field, Requirement::Above, Some(bound), value)
}

/// Accepts a number below `bound`.
pub fn below(field: &str, value: f64, bound: f64) -> Result<f64> {
    require(value < bound, field, Requirement::Below, Some(bound), value)
}

/// Accepts a number from `min` to `max`, inclusive.
pub(crate) fn between(field: &str, value: f64, min: f64, max: f64) -> Result<f64> {
    require(value >= min, field, Requirement::AtLeast, Some(min), value)?;
    require(value <= max, field, Requirement::AtMost, Some(max), value)
}

/// Accepts the mass of a credible interval: a number above 0 and below 1.
pub fn credible_mass(field: &str, value: f64) -> Result<f64> {
    below(field, positive(field, value)?, 1.0)
}

/// Accepts a number from 0 to 1.
pub fn probability(field: &str, value: f64) -> Result<f64> {
    require((0.0..=1.0).contains(&value), field, Requirement::Probability, None, value)
}

/// Accepts an integer from 0 to `max`.
pub fn integer(field: &str, value: f64, max: f64) -> Result<f64> {
    require(is_count(value) && value <= max, field, Requirement::Integer, Some(max), value)
}

/// Accepts a length equal to `expected`.
pub fn length(field: &str, length: usize, expected: usize) -> Result<()> {
    require(length == expected, field, Requirement::Length, Some(expected as f64), length as f64).map(drop)
}

/// Accepts a length from `min` to `max`.
pub fn length_between(field: &str, length: usize, min: usize, max: usize) -> Result<()> {
    require(length >= min, field, Requirement::MinLength, Some(min as f64), length as f64)?;
    require(length <= max, field, Requirement::MaxLength, Some(max as f64), length as f64).map(drop)
}

/// Accepts a vector that is not empty and whose entries all pass `check`.
pub fn each(field: &str, values: &[f64], check: fn(&str, f64) -> Result<f64>) -> Result<()> {
    length_between(field, values.len(), 1, usize::MAX)?;
    for (row, &value) in values.iter().enumerate() {
        check(field, value).map_err(|error| error.at_row(row))?;
    }
    Ok(())
}

/// Accepts probabilities that sum to 1 within `SUM_TOLERANCE`, and returns them normalized.
pub fn proportions(field: &str, values: Vec<f64>) -> Result<Vec<f64>> {
    each(field, &values, probability)?;
    let sum: f64 = values.iter().sum();
    require((sum - 1.0).abs() <= SUM_TOLERANCE, field, Requirement::SumToOne, None, sum)?;
    let is_normalized = (sum - 1.0).abs() <= values.len() as f64 * f64::EPSILON;
    Ok(if is_normalized { values } else { crate::math::vector::scaled(&values, 1.0 / sum) })
}

/// Accepts a finite `mean` vector whose length equals `dimension`, the order of the matrix named `field`.
pub(crate) fn mean_and_matrix(mean: &[f64], field: &str, dimension: usize) -> Result<()> {
    each("mean", mean, finite)?;
    square_matrix(field, dimension, mean.len())
}

/// Accepts a matrix with `expected` rows.
pub(crate) fn square_matrix(field: &str, row_count: usize, expected: usize) -> Result<()> {
    if row_count == expected { Ok(()) } else { Err(Error::new(field, Requirement::Square).with_bound(expected as f64)) }
}

/// Whether `value` is a finite, non-negative integer.
pub(crate) fn is_count(value: f64) -> bool {
    value >= 0.0 && value.is_finite() && value == value.floor()
}
