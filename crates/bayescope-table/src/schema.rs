//! Checks a value against a model's data schema.

use crate::{DataKind, Key, limits};

/// The reason why `value` is invalid for `kind`, if it is. NaN is a missing value, and valid.
pub(crate) fn find_violation(kind: DataKind, value: f64) -> Option<Key> {
    if value.is_nan() {
        return None;
    }
    match kind {
        DataKind::Binary if value != 0.0 && value != 1.0 => Some(Key::NotBinary),
        DataKind::Category if value.fract() != 0.0 => Some(Key::NotCategory),
        DataKind::Count if value < 0.0 || value.fract() != 0.0 => Some(Key::NotCount),
        DataKind::Count if value > limits::MAX_COUNT => Some(Key::CountTooLarge),
        _ => (value.abs() > limits::MAX_MAGNITUDE).then_some(Key::NumberTooLarge),
    }
}
