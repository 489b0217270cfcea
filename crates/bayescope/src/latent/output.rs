//! Conversions that several models' results share.

use crate::plain::Value;

/// An array of arrays of numbers.
pub(super) fn write_columns(columns: Vec<Vec<f64>>) -> Value {
    Value::List(columns.into_iter().map(Value::Vector).collect())
}

/// The index of the first largest of `scores`.
pub(super) fn find_label(scores: impl Iterator<Item = f64>) -> u8 {
    scores.enumerate().fold((0, f64::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best }).0 as u8
}
