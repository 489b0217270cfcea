//! The support of a model's data, and SIMD validation of columns against it.

use wide::f64x2;

use crate::math::vector::column_sum;
use crate::{Error, Requirement, Result, check};

/// The values that data may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Support {
    /// Any number within [`Support::MAX_MAGNITUDE`] of zero.
    Real,
    /// A count or an index.
    Integer {
        /// The inclusive upper bound.
        max: f64,
    },
}

impl Support {
    /// The maximum absolute value of a real observation. Sums of squares of such numbers cannot overflow.
    pub const MAX_MAGNITUDE: f64 = bayescope_schema::MAX_MAGNITUDE;

    /// The maximum observed count. Millions of them still sum exactly.
    pub const MAX_COUNT: f64 = bayescope_schema::MAX_COUNT;

    /// Checks that there are `dimension` columns of equal length and allowed values, and returns that length.
    pub fn check(self, dimension: usize, columns: &[&[f64]]) -> Result<usize> {
        check::length("data", columns.len(), dimension)?;
        let row_count = columns.first().map_or(0, |column| column.len());
        for (index, column) in columns.iter().enumerate() {
            let result = check::length("data", column.len(), row_count).and_then(|()| self.check_column(column));
            result.map_err(|error| error.in_column(index))?;
        }
        Ok(row_count)
    }

    /// Checks one column. An error has the index of the first invalid row.
    fn check_column(self, column: &[f64]) -> Result<()> {
        if self.contains_all(column) {
            return Ok(());
        }
        let Some(row) = column.chunks(1).position(|value| !self.contains_all(value)) else { return Ok(()) };
        let error = match self {
            Self::Integer { max } => Error::new("data", Requirement::Integer).with_bound(max),
            Self::Real if column[row].is_finite() => {
                Error::new("data", Requirement::Magnitude).with_bound(Self::MAX_MAGNITUDE)
            }
            Self::Real => Error::new("data", Requirement::Finite),
        };
        Err(error.with_value(column[row]).at_row(row))
    }

    /// Whether every value is in the support. The result is exact for one value. For several reals it is conservative:
    /// it is false whenever their absolute values sum to more than `MAX_MAGNITUDE`.
    fn contains_all(self, column: &[f64]) -> bool {
        match self {
            Self::Real => column_sum(column, column, |x, _| x.abs()) <= Self::MAX_MAGNITUDE,
            Self::Integer { max } => {
                column_sum(column, column, |x, _| (round_to_integer(x.abs(), max) - x).abs()) == 0.0
            }
        }
    }
}

/// Rounds min(`x`, `max`) to the nearest integer. `x` must be non-negative.
#[inline]
fn round_to_integer(x: f64x2, max: f64) -> f64x2 {
    // Adding and subtracting 2⁵² rounds to an integer.
    const ROUNDING_OFFSET: f64 = (1_u64 << 52) as f64;
    x.fast_min(max.into()) + ROUNDING_OFFSET - ROUNDING_OFFSET
}
