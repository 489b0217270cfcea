//! The structured update of q(S): forward–backward with the weights exp⟨ln ·⟩.
//!
//! The messages are rescaled only when they become small, which keeps the division off each step's critical path.

use std::ops::Range;

use wide::{bytemuck, f64x2};

use super::chain::{Chain, ExpectedLogs, estimate_emission_cost};
use super::probabilities::StateProbabilities;
use crate::latent::table::{Table, multiply_by_scalar, multiply_elementwise};
use crate::latent::task::Budget;
use crate::math::packed::{as_scalars, as_scalars_mut};
use crate::math::simd;
use crate::math::vector::{column_sum, dot};
use crate::mixture::Points;
use crate::mixture::block::{BLOCK, Block, Row, row_as_scalars, row_as_scalars_mut, split_into_blocks};

/// Transition weights are at least 10⁻¹⁰⁰, so a forward message sums to at least 10⁻¹⁵⁰ before it is rescaled.
const MIN_LOG_WEIGHT: f64 = -230.0;
const RESCALING_THRESHOLD: f64 = 1e-50;

/// Defines the kernels' widths in SIMD pairs. K is padded to the next one.
macro_rules! define_widths {
    ($($width:literal),*) => {
        const KERNELS: &[Kernels] =
            &[$(Kernels { pair_count: $width, forward: run_forward::<$width>, backward: run_backward::<$width> }),*];
    };
}
define_widths!(1, 2, 3, 4, 5, 6, 8, 12, 16);

struct Kernels {
    pair_count: usize,
    forward: fn(&mut Messages, Range<usize>),
    backward: fn(&mut Messages, Range<usize>),
}

/// Vectors over the states, padded with zeros.
struct Messages {
    pair_count: usize,
    /// A row for each state that is left.
    transitions: Table,
    /// A row for each state that is entered, as has `transition_sums`.
    transposed: Table,
    /// The expected transition counts, divided by their weights.
    transition_sums: Table,
    /// For each time step, its emission weights times any rescaling.
    emissions: Vec<f64x2>,
    /// For each time step, α, which the backward pass turns into q(sₜ).
    filtered: Vec<f64x2>,
    /// Forward, the next step's prediction. Backward, the later step's emission weights times its β.
    carried: Vec<f64x2>,
    log_normalizer: f64,
}

/// The optimal q(S) among all distributions over the whole chain.
pub(super) async fn infer_structured(logs: &ExpectedLogs, points: &Points, budget: &Budget) -> Chain {
    let (state_count, step_count) = (logs.initial.len(), points.len());
    let kernels = &KERNELS[KERNELS.partition_point(|kernels| 2 * kernels.pair_count < state_count)];
    let [initial_logs, transition_logs] = [&logs.initial, &logs.transitions]
        .map(|logs| logs.iter().map(|log| log.max(MIN_LOG_WEIGHT)).collect::<Vec<_>>());
    let mut messages = Messages::new(kernels.pair_count, &initial_logs, &transition_logs, step_count);
    let step_cost = state_count * (2 * kernels.pair_count + 10) + 20;

    // It holds the relative scores until the backward pass replaces them.
    let mut probabilities = StateProbabilities::with_capacity(state_count, step_count);
    let mut block = Block::new(points.columns().len());
    for steps in split_into_blocks(0..step_count) {
        block.load(points.columns(), steps.clone());
        let scores = probabilities.push_block();
        logs.fill_relative_scores(&block, scores);
        messages.push_emissions(scores, steps.len());
        (kernels.forward)(&mut messages, steps);
        budget.record_work(BLOCK * (step_cost + estimate_emission_cost(points, state_count))).await;
    }

    let mut expected_score = 0.0;
    for start in (0..step_count).step_by(BLOCK).rev() {
        let end = step_count.min(start + BLOCK);
        if end == step_count {
            messages.begin_backward(end - 1);
        }
        (kernels.backward)(&mut messages, start..end.min(step_count - 1));
        expected_score += messages.replace_scores(start..end, probabilities.block_mut(start));
        budget.record_work(BLOCK * 2 * step_cost).await;
    }

    let transition_counts: Vec<f64> = (0..state_count * state_count)
        .map(|index| (index / state_count, index % state_count))
        .map(|(from, to)| messages.transitions.values(from)[to] * messages.transition_sums.values(to)[from])
        .collect();
    let mut chain = Chain { probabilities, transition_counts, entropy: messages.log_normalizer - expected_score };
    chain.entropy -= dot(&chain.get_initial_counts(), &initial_logs) + dot(&chain.transition_counts, &transition_logs);
    chain
}

impl Messages {
    fn new(pair_count: usize, initial_logs: &[f64], transition_logs: &[f64], step_count: usize) -> Self {
        let state_count = initial_logs.len();
        let transitions = Table::from_fn(state_count, 2 * pair_count, &mut |from, to| {
            if to < state_count { libm::exp(transition_logs[from * state_count + to]) } else { 0.0 }
        });
        let transposed = Table::from_fn(state_count, 2 * pair_count, &mut |to, from| {
            if from < state_count { transitions.values(from)[to] } else { 0.0 }
        });
        let mut carried = transitions.create_row();
        as_scalars_mut(&mut carried).iter_mut().zip(initial_logs).for_each(|(weight, &log)| *weight = libm::exp(log));
        Self {
            pair_count,
            transitions,
            transposed,
            transition_sums: Table::zeros(state_count, 2 * pair_count),
            emissions: Vec::with_capacity(step_count * pair_count),
            filtered: Vec::with_capacity(step_count * pair_count),
            carried,
            log_normalizer: 0.0,
        }
    }

    fn get_pair_range(&self, steps: Range<usize>) -> Range<usize> {
        steps.start * self.pair_count..steps.end * self.pair_count
    }

    /// Appends `step_count` time steps, with the exponentials of their `scores`.
    fn push_emissions(&mut self, scores: &[Row], step_count: usize) {
        let start = self.emissions.len();
        self.emissions.resize(start + step_count * self.pair_count, f64x2::ZERO);
        self.filtered.resize(self.emissions.len(), f64x2::ZERO);
        let mut weights = [f64x2::ZERO; BLOCK / 2];
        for (state, scores) in scores.iter().enumerate() {
            let scores = &bytemuck::must_cast_slice::<_, f64x2>(scores)[..step_count.div_ceil(2)];
            weights.iter_mut().zip(scores).for_each(|(weight, &score)| *weight = simd::exp(score));
            let steps = as_scalars_mut(&mut self.emissions[start..]).chunks_exact_mut(2 * self.pair_count);
            steps.zip(as_scalars(&weights)).for_each(|(step, &weight)| step[state] = weight);
        }
    }

    /// Normalizes the `last` step, whose β is constant.
    fn begin_backward(&mut self, last: usize) {
        let pairs = self.get_pair_range(last..last + 1);
        let total: f64 = as_scalars(&self.filtered[pairs.clone()]).iter().sum();
        self.log_normalizer += libm::log(total);
        multiply_by_scalar(&mut self.filtered[pairs.clone()], 1.0 / total);
        self.carried.fill((1.0 / total).into());
        multiply_elementwise(&mut self.carried, &self.emissions[pairs]);
    }

    /// Replaces the scores of `steps` in `rows` by the probabilities, and returns the expected score.
    fn replace_scores(&self, steps: Range<usize>, rows: &mut [Row]) -> f64 {
        let (mut expected_score, step_count) = (0.0, steps.len());
        let probabilities = as_scalars(&self.filtered[self.get_pair_range(steps)]);
        for (state, row) in rows.iter_mut().enumerate() {
            let scores = *row;
            let steps = probabilities.chunks_exact(2 * self.pair_count);
            // Rounding could leave a certain state just above 1.
            let clamp = |probability: f64| if probability > 1.0 { 1.0 } else { probability };
            row_as_scalars_mut(row).iter_mut().zip(steps).for_each(|(entry, step)| *entry = clamp(step[state]));
            expected_score +=
                column_sum(&row_as_scalars(&scores)[..step_count], &row_as_scalars(row)[..step_count], |a, b| a * b);
        }
        expected_score
    }
}

fn run_forward<const PAIRS: usize>(messages: &mut Messages, steps: Range<usize>) {
    let pairs = messages.get_pair_range(steps);
    let transitions = messages.transitions.rows(0..messages.transitions.row_count()).as_chunks::<PAIRS>().0;
    let emissions = messages.emissions[pairs.clone()].as_chunks_mut::<PAIRS>().0;
    let mut predicted = messages.carried.as_chunks::<PAIRS>().0[0];
    for (emission, filtered) in emissions.iter_mut().zip(messages.filtered[pairs].as_chunks_mut::<PAIRS>().0) {
        let mut lane_totals = f64x2::ZERO;
        for pair in 0..PAIRS {
            filtered[pair] = predicted[pair] * emission[pair];
            lane_totals += filtered[pair];
        }
        let total = lane_totals.reduce_add();
        if total < RESCALING_THRESHOLD {
            messages.log_normalizer += rescale_step(filtered, emission, total);
        }
        predicted = [f64x2::ZERO; PAIRS];
        for (&weight, row) in as_scalars(filtered).iter().zip(transitions) {
            for pair in 0..PAIRS {
                predicted[pair] += row[pair] * weight;
            }
        }
    }
    messages.carried.copy_from_slice(&predicted);
}

/// Divides a step's message and emission weights by `total`, and returns its logarithm.
#[cold]
#[inline(never)]
fn rescale_step(filtered: &mut [f64x2], emission: &mut [f64x2], total: f64) -> f64 {
    multiply_by_scalar(filtered, 1.0 / total);
    multiply_by_scalar(emission, 1.0 / total);
    libm::log(total)
}

fn run_backward<const PAIRS: usize>(messages: &mut Messages, steps: Range<usize>) {
    let (pairs, states) = (messages.get_pair_range(steps), 0..messages.transposed.row_count());
    let transposed = messages.transposed.rows(states.clone()).as_chunks::<PAIRS>().0;
    let sums = messages.transition_sums.rows_mut(states).as_chunks_mut::<PAIRS>().0;
    let emissions = messages.emissions[pairs.clone()].as_chunks::<PAIRS>().0;
    let carried = &mut messages.carried.as_chunks_mut::<PAIRS>().0[0];
    for (emission, filtered) in emissions.iter().zip(messages.filtered[pairs].as_chunks_mut::<PAIRS>().0).rev() {
        let (alpha, mut beta) = (*filtered, [f64x2::ZERO; PAIRS]);
        for ((&weight, row), sum) in as_scalars(carried).iter().zip(transposed).zip(&mut *sums) {
            for pair in 0..PAIRS {
                beta[pair] += row[pair] * weight;
                sum[pair] += alpha[pair] * weight;
            }
        }
        for pair in 0..PAIRS {
            filtered[pair] = alpha[pair] * beta[pair];
            carried[pair] = emission[pair] * beta[pair];
        }
    }
}
