//! The distinct values of a column.

use crate::label::find_boolean_pair;
use crate::{Values, limits};

/// The rows that usually show that a column has too many values, without sorting all of it.
const PREFIX_LENGTH: usize = 1000;

/// The distinct `values` in ascending order, without NaN.
pub(crate) fn list_distinct(values: &[f64]) -> Vec<f64> {
    let mut distinct: Vec<_> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    distinct.sort_unstable_by(f64::total_cmp);
    distinct.dedup();
    distinct
}

impl Values {
    /// The number of distinct values that are not missing or, if there are more than `limit`, any number above it.
    /// The spellings of yes and no count as two.
    pub(crate) fn count_distinct(&self, limit: usize) -> usize {
        match self {
            Self::Numbers(numbers) => {
                let prefix_count = list_distinct(&numbers[..numbers.len().min(PREFIX_LENGTH)]).len();
                if prefix_count > limit { prefix_count } else { list_distinct(numbers).len() }
            }
            Self::Text { labels, .. } if labels.len() > limits::MAX_CATEGORIES => labels.len(),
            Self::Text { labels, .. } => find_boolean_pair(labels).map_or(labels.len(), |pair| pair.len()),
        }
    }
}
