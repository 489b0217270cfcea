//! The mean-field update of q(S) = Π q(sₜ): each time step in turn, given its two neighbors.

use std::ops::Range;

use wide::f64x2;

use super::chain::{Chain, ExpectedLogs, estimate_emission_cost};
use super::probabilities::StateProbabilities;
use crate::latent::table::{Table, multiply_by_scalar};
use crate::latent::task::Budget;
use crate::math::packed::{add_scaled, as_scalars, as_scalars_mut};
use crate::math::simd;
use crate::mixture::Points;
use crate::mixture::block::{BLOCK, Block, Row, row_as_scalars, row_as_scalars_mut, split_into_blocks};

/// The logit of the padding, which is finite so that its product with a probability of 0 is 0.
const PADDING_LOGIT: f64 = -1e305;

/// One sweep from `previous`. Without it, each time step takes account only of the one before.
pub(super) async fn infer_mean_field(
    logs: &ExpectedLogs,
    points: &Points,
    previous: Option<&StateProbabilities>,
    budget: &Budget,
) -> Chain {
    let (state_count, step_count) = (logs.initial.len(), points.len());
    let transitions =
        Table::from_fn(state_count, state_count, &mut |from, to| logs.transitions[from * state_count + to]);
    let mut sweep = Sweep {
        transposed: Table::from_fn(state_count, state_count, &mut |to, from| transitions.values(from)[to]),
        transition_counts: Table::zeros(state_count, state_count),
        before: transitions.create_row(),
        current: transitions.create_row(),
        entropy: 0.0,
        transitions,
    };
    let mut probabilities = StateProbabilities::with_capacity(state_count, step_count);
    let mut block = Block::new(points.columns().len());
    for steps in split_into_blocks(0..step_count) {
        block.load(points.columns(), steps.clone());
        let rows = probabilities.push_block();
        logs.fill_relative_scores(&block, rows);
        sweep.update_block(&logs.initial, previous, steps, rows);
        let step_cost = state_count * (3 * state_count + 30) + 100;
        budget.record_work(BLOCK * (step_cost + estimate_emission_cost(points, state_count))).await;
    }
    let transition_counts = (0..state_count).flat_map(|from| sweep.transition_counts.values(from)).copied().collect();
    Chain { probabilities, transition_counts, entropy: sweep.entropy }
}

struct Sweep {
    /// ⟨ln A⟩, and its transpose.
    transitions: Table,
    transposed: Table,
    transition_counts: Table,
    /// q of the time step before, which is zeros at the first.
    before: Vec<f64x2>,
    current: Vec<f64x2>,
    entropy: f64,
}

impl Sweep {
    /// Replaces the scores of `steps` in `rows` by their probabilities.
    fn update_block(
        &mut self,
        initial: &[f64],
        previous: Option<&StateProbabilities>,
        steps: Range<usize>,
        rows: &mut [Row],
    ) {
        for (offset, step) in steps.enumerate() {
            let (before, current) = (&as_scalars(&self.before)[..rows.len()], &mut self.current[..]);
            current.fill(PADDING_LOGIT.into());
            for ((logit, row), initial) in as_scalars_mut(current).iter_mut().zip(&*rows).zip(initial) {
                *logit = row_as_scalars(row)[offset] + if step == 0 { *initial } else { 0.0 };
            }
            for (from, &probability) in before.iter().enumerate() {
                add_scaled(current, probability, self.transitions.row(from));
            }
            if let Some(previous) = previous.filter(|previous| step + 1 < previous.step_count()) {
                for (to, probability) in previous.iter_step(step + 1).enumerate() {
                    add_scaled(current, probability, self.transposed.row(to));
                }
            }
            self.entropy += convert_to_probabilities(current);
            for (from, &probability) in before.iter().enumerate() {
                add_scaled(self.transition_counts.row_mut(from), probability, current);
            }
            rows.iter_mut()
                .zip(as_scalars(current))
                .for_each(|(row, &probability)| row_as_scalars_mut(row)[offset] = probability);
            std::mem::swap(&mut self.before, &mut self.current);
        }
    }
}

/// Applies the softmax to `logits`, and returns the entropy.
fn convert_to_probabilities(logits: &mut [f64x2]) -> f64 {
    let [even, odd] = logits.iter().fold(f64x2::splat(f64::MIN), |max, &logit| max.fast_max(logit)).to_array();
    let (max_logit, mut totals, mut weighted_logits) = (even.max(odd), f64x2::ZERO, f64x2::ZERO);
    for logit in &mut *logits {
        let difference = *logit - max_logit;
        *logit = simd::exp(difference);
        totals += *logit;
        weighted_logits += *logit * difference;
    }
    let total = totals.reduce_add();
    multiply_by_scalar(logits, 1.0 / total);
    libm::log(total) - weighted_logits.reduce_add() / total
}
