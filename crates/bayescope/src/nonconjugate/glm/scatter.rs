//! The weighted means and scatter of a regression's augmented rows, `[1, predictors…, response]`, in one pass.

use std::ops::Range;

use super::data::GlmData;
use crate::math::cholesky::CholeskyFactor;

/// The number of rows in one update of a factor. They stay in the CPU cache.
pub(super) const BLOCK_LENGTH: usize = 256;

/// The weighted statistics of the augmented rows. Without groups, all rows form one group.
#[derive(Clone)]
pub(super) struct GroupedScatter {
    /// The factor of the scatter about the group means.
    pub within: CholeskyFactor,
    /// The total weight of each group.
    pub weights: Vec<f64>,
    /// The mean augmented row of each group.
    pub means: Vec<Vec<f64>>,
}

impl GroupedScatter {
    /// The factor of the total scatter, with the within-group rows multiplied by `root_precision` and each group's mean
    /// row by `root_weight` of its total weight.
    pub fn compute_total_factor(&self, root_precision: f64, root_weight: &dyn Fn(f64) -> f64) -> CholeskyFactor {
        let mut factor = self.within.scaled(root_precision);
        for (weights, means) in self.weights.chunks(BLOCK_LENGTH).zip(self.means.chunks(BLOCK_LENGTH)) {
            let mut block = vec![0.0; factor.dimension() * weights.len()];
            for (group, (&weight, mean)) in weights.iter().zip(means).enumerate() {
                let root = root_weight(weight);
                mean.iter().enumerate().for_each(|(index, x)| block[index * weights.len() + group] = root * x);
            }
            factor.householder_update(&mut block, weights.len());
        }
        factor
    }
}

/// Accumulates a [`GroupedScatter`] by Welford's recurrence within each group.
pub(super) struct ScatterAccumulator {
    /// Its means are relative to `origin`.
    scatter: GroupedScatter,
    /// An augmented row near the data. Subtracting it avoids cancellation in a column with a large offset.
    origin: Vec<f64>,
    block: Vec<f64>,
}

impl ScatterAccumulator {
    /// `response_origin` is a typical response.
    pub fn new(data: &GlmData, response_origin: f64) -> Self {
        let mut origin = vec![1.0];
        origin.extend(data.predictors.iter().map(|column| column.first().copied().unwrap_or(0.0)));
        origin.push(response_origin);
        let group_count = data.group_count.max(1);
        let scatter = GroupedScatter {
            within: CholeskyFactor::zeros(origin.len()),
            weights: vec![0.0; group_count],
            means: vec![vec![0.0; origin.len()]; group_count],
        };
        Self { scatter, origin, block: Vec::new() }
    }

    /// `weights` and `responses` have an entry for each of `rows`.
    pub fn add_block(&mut self, data: &GlmData, rows: Range<usize>, weights: &[f64], responses: &[f64]) {
        let (scatter, length) = (&mut self.scatter, rows.len());
        let mut columns: Vec<&[f64]> = data.predictors.iter().map(|column| &column[rows.clone()]).collect();
        columns.push(responses);
        self.block.resize(self.origin.len() * length, 0.0);
        self.block[..length].fill(0.0);
        for (offset, (row, &weight)) in rows.zip(weights).enumerate() {
            let group = data.group(row);
            let previous_weight = scatter.weights[group];
            scatter.weights[group] += weight;
            let fraction = if weight > 0.0 { weight / (previous_weight + weight) } else { 0.0 };
            let root = (fraction * previous_weight).sqrt();
            let mut index = offset;
            for ((column, origin), mean) in columns.iter().zip(&self.origin[1..]).zip(&mut scatter.means[group][1..]) {
                let deviation = (column[offset] - origin) - *mean;
                *mean += fraction * deviation;
                index += length;
                self.block[index] = root * deviation;
            }
        }
        scatter.within.householder_update(&mut self.block, length);
    }

    /// The statistics of the rows so far, which are then discarded.
    pub fn take_scatter(&mut self) -> GroupedScatter {
        let mut scatter = self.scatter.clone();
        for (mean, offset) in scatter.means.iter_mut().zip(&mut self.scatter.means) {
            mean.iter_mut().zip(&self.origin).for_each(|(mean, origin)| *mean += origin);
            offset.fill(0.0);
        }
        self.scatter.weights.fill(0.0);
        self.scatter.within = CholeskyFactor::zeros(self.origin.len());
        scatter
    }
}
