//! Each time step's probability of each state, in the mixtures' blocks.

use std::ops::Range;

use crate::latent::output::find_label;
use crate::mixture::block::{BLOCK, Row, ZERO_ROW, row_as_scalars, row_as_scalars_mut};

/// q(sₜ) for every time step.
#[derive(Clone, Debug)]
pub struct StateProbabilities {
    /// For each block of time steps, a row for each state. Entries beyond the series are 0.
    rows: Vec<Row>,
    state_count: usize,
    step_count: usize,
}

impl StateProbabilities {
    /// With no blocks yet.
    pub(super) fn with_capacity(state_count: usize, step_count: usize) -> Self {
        Self { rows: Vec::with_capacity(step_count.div_ceil(BLOCK) * state_count), state_count, step_count }
    }

    /// Appends a block of zeros.
    pub(super) fn push_block(&mut self) -> &mut [Row] {
        let start = self.rows.len();
        self.rows.resize(start + self.state_count, ZERO_ROW);
        &mut self.rows[start..]
    }

    /// Appends a block that is certain of `labels`.
    pub(super) fn push_labels(&mut self, labels: &[u8]) {
        let rows = self.push_block();
        labels
            .iter()
            .enumerate()
            .for_each(|(offset, &label)| row_as_scalars_mut(&mut rows[usize::from(label)])[offset] = 1.0);
    }

    fn get_row_range(&self, step: usize) -> Range<usize> {
        let start = step / BLOCK * self.state_count;
        start..start + self.state_count
    }

    /// The block that has `step`.
    pub(super) fn block(&self, step: usize) -> &[Row] {
        &self.rows[self.get_row_range(step)]
    }

    pub(super) fn block_mut(&mut self, step: usize) -> &mut [Row] {
        let range = self.get_row_range(step);
        &mut self.rows[range]
    }

    /// K.
    pub fn state_count(&self) -> usize {
        self.state_count
    }

    /// The length of the series.
    pub fn step_count(&self) -> usize {
        self.step_count
    }

    /// The probability of each state at `step`.
    pub fn iter_step(&self, step: usize) -> impl Iterator<Item = f64> {
        self.block(step).iter().map(move |row| row_as_scalars(row)[step % BLOCK])
    }

    /// For each state, a column with each time step's probability of it.
    pub fn to_columns(&self) -> Vec<Vec<f64>> {
        let read_column = |state| {
            let mut column = Vec::with_capacity(self.step_count + BLOCK);
            self.rows
                .iter()
                .skip(state)
                .step_by(self.state_count)
                .for_each(|row| column.extend_from_slice(row_as_scalars(row)));
            column.truncate(self.step_count);
            column
        };
        (0..self.state_count).map(read_column).collect()
    }

    /// Each time step's most probable state.
    pub fn compute_labels(&self) -> Vec<u8> {
        (0..self.step_count).map(|step| find_label(self.iter_step(step))).collect()
    }
}
