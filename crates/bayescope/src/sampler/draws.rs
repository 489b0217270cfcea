//! The draws of every parameter from several chains.

use super::diagnostics::{compute_quantile, sort_with_indices};
use crate::{Result, check};

/// For each parameter, the draws of chain 0, then those of chain 1, and so on.
#[derive(Clone, Debug, PartialEq)]
pub struct Draws {
    pub(super) values: Vec<f64>,
    pub(super) sample_count: usize,
}

impl Draws {
    /// `values` has `sample_count` draws of the first parameter, then as many of the second, and so on.
    pub fn new(values: Vec<f64>, sample_count: usize) -> Result<Self> {
        check::length_between("draws", sample_count, 1, values.len())?;
        check::length("draws", values.len(), values.len() / sample_count * sample_count)?;
        check::each("draws", &values, check::finite)?;
        Ok(Self { values, sample_count })
    }

    /// From the parameters of each draw.
    pub fn from_rows(rows: &[Vec<f64>]) -> Result<Self> {
        let parameter_count = rows.first().map_or(0, Vec::len);
        rows.iter().try_for_each(|row| check::length("draws", row.len(), parameter_count))?;
        Self::new((0..parameter_count).flat_map(|index| rows.iter().map(move |row| row[index])).collect(), rows.len())
    }

    /// The number of draws of each parameter, over all chains.
    pub fn sample_count(&self) -> usize {
        self.sample_count
    }

    /// The number of parameters.
    pub fn parameter_count(&self) -> usize {
        self.values.len() / self.sample_count
    }

    /// The draws of one parameter.
    pub fn parameter(&self, index: usize) -> &[f64] {
        &self.values[index * self.sample_count..][..self.sample_count]
    }

    /// At most `max_count` evenly spaced draws, and at least one.
    pub fn thin(&self, max_count: usize) -> Self {
        let interval = self.sample_count.div_ceil(max_count.max(1));
        let columns = self.values.chunks_exact(self.sample_count);
        let values = columns.flat_map(|column| column.iter().step_by(interval).copied()).collect();
        Self { values, sample_count: self.sample_count.div_ceil(interval) }
    }

    /// The equal-tailed interval that holds `mass` of `values`, which must not be empty.
    pub fn compute_interval(values: &[f64], mass: f64) -> (f64, f64) {
        let sorted = sort_with_indices(values);
        (compute_quantile(&sorted, 0.5 - 0.5 * mass), compute_quantile(&sorted, 0.5 + 0.5 * mass))
    }
}
