//! Sufficient statistics of the conjugate models.

mod category_counts;
mod counts;
mod design;
mod moments;
mod scatter;

use std::ops::Range;

pub use category_counts::CategoryCounts;
pub use counts::Counts;
pub use design::Design;
pub use moments::Moments;
pub(crate) use scatter::Scatter;

use crate::{Result, Support};

/// A summary of weighted points. The points must have passed the model's [`check`](crate::Conjugate::check).
pub trait Statistic: Clone {
    /// The total weight: with weights of 1, the number of points.
    fn weight(&self) -> f64;

    /// Adds one point. A negative `weight` removes a point that was added before. Removing a far outlier causes
    /// cancellation, which only accumulating the statistic again repairs.
    fn add(&mut self, point: &[f64], weight: f64);

    /// Adds the points summarized by `other`.
    fn merge(&mut self, other: &Self);

    /// Adds a range of rows, each with weight 1, much faster than one at a time.
    fn add_rows(&mut self, columns: &[&[f64]], rows: Range<usize>);

    /// Checks columns of equal length against the model's `support` and adds them, in one pass where possible. After an
    /// error the statistic is invalid.
    fn add_checked(&mut self, columns: &[&[f64]], support: Support) -> Result<()> {
        let rows = support.check(columns.len(), columns)?;
        self.add_rows(columns, 0..rows);
        Ok(())
    }
}

/// Whether `weight` + `change` is zero up to rounding error.
fn is_emptied(weight: f64, change: f64) -> bool {
    weight + change <= 1e-12 * weight
}

/// Splits a range of rows into blocks that fit in the cache.
fn split_into_blocks(rows: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    let end = rows.end;
    rows.step_by(size).map(move |start| start..end.min(start + size))
}
