//! The No-U-Turn sampler, with multinomial sampling and the generalized U-turn criterion (Betancourt, 2017).
//!
//! The tree is built without recursion, so that it can pause after any leapfrog step: a stack holds the complete
//! subtrees, and two of equal size merge as the digits of a binary counter carry.

use wide::f64x2;

use super::kernel::{Context, Kernel, Termination, Transition};
use super::leapfrog::{MAX_ENERGY_ERROR, PhasePoint};
use super::point::Point;
use crate::simd::Constants;

/// The cap on a log weight, which keeps the sum of weights finite. Only a chain far from the typical set reaches it.
const MAX_LOG_WEIGHT: f64 = 600.0;

/// Two coordinates of the momenta of consecutive leapfrog steps. `last` is at the end that is growing.
#[derive(Clone, Copy, Default)]
struct MomentumSpan {
    first: f64x2,
    last: f64x2,
    sum: f64x2,
}

pub(super) struct Nuts {
    /// The end that is being extended, and the other one.
    active_end: PhasePoint,
    inactive_end: PhasePoint,
    direction: i32,
    /// A stack of vectors of spans: the trajectory before this doubling, and then this doubling's complete subtrees.
    spans: Vec<MomentumSpan>,
    stack_length: usize,
    /// The number of doublings begun, and the number of steps in the last one.
    depth: u32,
    subtree_step_count: u32,
    /// The step of this doubling that is selected so far, and its index among all steps.
    candidate: Point,
    candidate_index: u32,
    selected_index: u32,
    /// The sums of exp(−energy error), before this doubling and within it.
    trajectory_weight: f64,
    subtree_weight: f64,
    step_count: u32,
    acceptance_sum: f64,
}

impl Nuts {
    pub fn new(dimension: usize, max_tree_depth: u32) -> Self {
        Self {
            active_end: PhasePoint::new(dimension),
            inactive_end: PhasePoint::new(dimension),
            direction: 1,
            spans: vec![MomentumSpan::default(); dimension.div_ceil(2) * (max_tree_depth as usize + 1)],
            stack_length: 0,
            depth: 0,
            subtree_step_count: 0,
            candidate: Point::at_origin(dimension),
            candidate_index: 0,
            selected_index: 0,
            trajectory_weight: 0.0,
            subtree_weight: 0.0,
            step_count: 0,
            acceptance_sum: 0.0,
        }
    }

    fn begin_doubling(&mut self, context: &mut Context) {
        if context.rng.bits() >> 63 == 1 {
            self.direction = -self.direction;
            std::mem::swap(&mut self.active_end, &mut self.inactive_end);
            for span in &mut self.spans[..self.active_end.momentum.len()] {
                std::mem::swap(&mut span.first, &mut span.last);
            }
        }
        self.depth += 1;
        (self.subtree_step_count, self.subtree_weight) = (0, 0.0);
    }

    /// Pushes the span of the active end alone.
    fn push_span(&mut self) {
        let momenta = &self.active_end.momentum;
        for (span, &momentum) in self.spans[self.stack_length * momenta.len()..].iter_mut().zip(momenta) {
            *span = MomentumSpan { first: momentum, last: momentum, sum: momentum };
        }
        self.stack_length += 1;
    }

    /// Merges the top two spans, and returns whether the result makes a U-turn. Each half is also tested together with
    /// the adjacent step of the other, which detects a trajectory that has completed a whole period.
    fn merge_spans(&mut self) -> bool {
        let pair_count = self.active_end.momentum.len();
        self.stack_length -= 1;
        let (earlier, later) = self.spans[(self.stack_length - 1) * pair_count..].split_at_mut(pair_count);
        let mut products = [f64x2::ZERO; 6];
        for (earlier, later) in earlier.iter_mut().zip(&*later) {
            let sum = earlier.sum + later.sum;
            let (extended_earlier, extended_later) = (earlier.sum + later.first, later.sum + earlier.last);
            products[0] += sum * earlier.first;
            products[1] += sum * later.last;
            products[2] += extended_earlier * earlier.first;
            products[3] += extended_earlier * later.first;
            products[4] += extended_later * earlier.last;
            products[5] += extended_later * later.last;
            (earlier.last, earlier.sum) = (later.last, sum);
        }
        products.iter().fold(false, |has_turned, product| has_turned | (product.reduce_add() <= 0.0))
    }

    /// Ends the transition at a U-turn of the last `span_length` steps.
    fn finish_at_u_turn(&self, context: &mut Context, termination: Termination, span_length: i32) -> Transition {
        if let Some(trace) = &mut context.trace {
            let end = self.active_end.time_index;
            let start = end - self.direction * (span_length - 1);
            trace.u_turn = Some(start.min(end)..=start.max(end));
        }
        self.finish(context, termination)
    }

    fn finish(&self, context: &mut Context, termination: Termination) -> Transition {
        if let Some(trace) = &mut context.trace {
            trace.selected_index = self.selected_index as usize;
        }
        let acceptance = self.acceptance_sum / f64::from(self.step_count);
        Transition { acceptance, has_moved: self.selected_index > 0, tree_depth: self.depth, termination }
    }
}

impl Kernel for Nuts {
    fn begin(&mut self, context: &mut Context) {
        self.active_end.begin_trajectory(context);
        self.inactive_end.copy_from(&self.active_end);
        (self.direction, self.stack_length, self.depth) = (1, 0, 0);
        (self.selected_index, self.step_count) = (0, 0);
        (self.trajectory_weight, self.acceptance_sum) = (1.0, 0.0);
        self.push_span();
        self.begin_doubling(context);
    }

    fn advance(&mut self, context: &mut Context) -> Option<Transition> {
        let energy_error = self.active_end.take_step(context, self.direction, self.depth);
        self.step_count += 1;
        if energy_error > MAX_ENERGY_ERROR {
            return Some(self.finish(context, Termination::Divergence));
        }
        // SIMD operations have no branch to mispredict.
        let weights = Constants::load().exp(f64x2::splat(-energy_error).fast_min(MAX_LOG_WEIGHT.into()));
        let weight = weights.to_array()[0];
        self.acceptance_sum += weights.fast_min(f64x2::ONE).to_array()[0];
        self.subtree_weight += weight;
        self.subtree_step_count += 1;
        if self.subtree_step_count == 1 || context.rng.uniform() * self.subtree_weight <= weight {
            self.candidate.copy_from(&self.active_end.point);
            self.candidate_index = self.step_count;
        }

        self.push_span();
        for level in 0..self.subtree_step_count.trailing_zeros() {
            if self.merge_spans() {
                return Some(self.finish_at_u_turn(context, Termination::SubtreeUTurn, 2 << level));
            }
        }
        if self.subtree_step_count < 1 << (self.depth - 1) {
            return None;
        }

        // Biased progressive sampling, which favors the new half of the trajectory.
        if context.rng.uniform() * self.trajectory_weight < self.subtree_weight {
            std::mem::swap(context.current, &mut self.candidate);
            self.selected_index = self.candidate_index;
        }
        self.trajectory_weight += self.subtree_weight;
        if self.merge_spans() {
            return Some(self.finish_at_u_turn(context, Termination::UTurn, 1 << self.depth));
        }
        if self.depth == context.max_tree_depth {
            return Some(self.finish(context, Termination::MaxTreeDepth));
        }
        self.begin_doubling(context);
        None
    }
}
