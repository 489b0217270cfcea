//! The input and the result of an update of q(S), which do not depend on the emission family.

use std::ops::Range;

use wide::f64x4;

use super::probabilities::StateProbabilities;
use crate::latent::task::Budget;
use crate::mixture::Points;
use crate::mixture::block::{
    BLOCK, Block, BlockSink, Row, ZERO_ROW, row_as_scalars, row_as_scalars_mut, split_into_blocks,
};
use crate::mixture::score::Score;

/// The lowest relative score. It is finite, so that its product with a probability of 0 is 0.
const MIN_SCORE: f64 = -1e300;

/// ⟨ln ·⟩ of every factor of the chain.
pub(super) struct ExpectedLogs {
    pub initial: Vec<f64>,
    /// K × K, with a row for each state that is left.
    pub transitions: Vec<f64>,
    /// Each state's expected log likelihood, up to a term common to all states.
    pub emissions: Vec<Score>,
}

impl ExpectedLogs {
    /// Fills each state's row with its scores for `block`, minus each time step's highest score.
    pub fn fill_relative_scores(&self, block: &Block, rows: &mut [Row]) {
        let max_scores = &mut [f64x4::splat(f64::MIN); BLOCK / 4][..block.group_count()];
        for (score, row) in self.emissions.iter().zip(&mut *rows) {
            score.fill(block, row);
            max_scores.iter_mut().zip(&*row).for_each(|(max_score, &score)| *max_score = max_score.fast_max(score));
        }
        for row in rows {
            for (score, &max_score) in row.iter_mut().zip(&*max_scores) {
                *score = (*score - max_score).fast_max(MIN_SCORE.into());
            }
            row_as_scalars_mut(row)[block.len..].fill(0.0);
        }
    }
}

/// q(S), as far as the parameters' update and the ELBO need it.
pub(super) struct Chain {
    pub probabilities: StateProbabilities,
    /// K × K expected counts, with a row for each state that is left.
    pub transition_counts: Vec<f64>,
    pub entropy: f64,
}

impl Chain {
    /// The chain that is certain of the labels that `get_label` returns, in order, for `step_count` time steps.
    pub async fn from_labels(
        state_count: usize,
        step_count: usize,
        get_label: &mut dyn FnMut(usize) -> u8,
        budget: &Budget,
    ) -> Self {
        let mut probabilities = StateProbabilities::with_capacity(state_count, step_count);
        let (mut transition_counts, mut previous) = (vec![0.0; state_count * state_count], None);
        for steps in split_into_blocks(0..step_count) {
            let labels: Vec<u8> = steps.map(&mut *get_label).collect();
            for &label in &labels {
                if let Some(previous) = previous.replace(usize::from(label)) {
                    transition_counts[previous * state_count + usize::from(label)] += 1.0;
                }
            }
            probabilities.push_labels(&labels);
            budget.record_work(BLOCK * (state_count + 20)).await;
        }
        Self { probabilities, transition_counts, entropy: 0.0 }
    }

    /// q(s₁), or zeros for an empty series.
    pub fn get_initial_counts(&self) -> Vec<f64> {
        let probabilities = &self.probabilities;
        if probabilities.step_count() == 0 {
            vec![0.0; probabilities.state_count()]
        } else {
            probabilities.iter_step(0).collect()
        }
    }

    /// Passes the points to `sink`, weighted by each state's probabilities. Tallied counts are passed once a value.
    pub async fn accumulate(&self, points: &Points, sink: &mut BlockSink<'_>, budget: &Budget) {
        let (state_count, mut block) = (self.probabilities.state_count(), Block::new(points.columns().len()));
        let mut pass_block = |columns: &[Vec<f64>], range: Range<usize>, weights: &[Row]| {
            block.load(columns, range);
            weights.iter().enumerate().for_each(|(state, weights)| sink(state, &block, weights));
        };
        let Some(value_counts) = &points.value_counts else {
            for steps in split_into_blocks(0..points.len()) {
                pass_block(points.columns(), steps.clone(), self.probabilities.block(steps.start));
                budget.record_work(BLOCK * estimate_emission_cost(points, state_count)).await;
            }
            return;
        };
        let mut tallies = vec![ZERO_ROW; value_counts.counts.len().div_ceil(BLOCK) * state_count];
        for steps in split_into_blocks(0..points.len()) {
            add_to_tallies(
                &mut tallies,
                &value_counts.value_indices[steps.clone()],
                self.probabilities.block(steps.start),
            );
            budget.record_work(BLOCK * state_count * 5).await;
        }
        for (values, weights) in split_into_blocks(0..value_counts.counts.len()).zip(tallies.chunks(state_count)) {
            pass_block(&value_counts.values, values.clone(), weights);
            budget.record_work(values.len() * state_count * 100).await;
        }
    }
}

/// The cost of scoring one time step under every state, or of adding it to their statistics.
pub(super) fn estimate_emission_cost(points: &Points, state_count: usize) -> usize {
    let is_untallied_count = points.value_counts.is_none() && points.support != crate::Support::Real;
    state_count * if is_untallied_count { 100 } else { points.columns().len().pow(2) + 8 }
}

/// `tallies` has a row for each state in each block of distinct values.
fn add_to_tallies(tallies: &mut [Row], value_indices: &[u16], probabilities: &[Row]) {
    for (offset, &value) in value_indices.iter().enumerate() {
        let (value_block, value_offset) = (usize::from(value) / BLOCK, usize::from(value) % BLOCK);
        for (tally, row) in tallies[value_block * probabilities.len()..].iter_mut().zip(probabilities) {
            row_as_scalars_mut(tally)[value_offset] += row_as_scalars(row)[offset];
        }
    }
}
