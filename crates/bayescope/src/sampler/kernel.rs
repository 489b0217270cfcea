//! What the Markov transition kernels share: their interface, their outcome, and the record of an iteration's interior.

use std::ops::RangeInclusive;

use wide::f64x2;

use super::density::LogDensity;
use super::integrator::Integrator;
use super::metric::Metric;
use super::point::Point;
use crate::Rng;
use crate::math::packed::{as_scalars, create_zeros};

/// Why a transition stopped evaluating the density.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Termination {
    /// It took all of its steps. Only NUTS never ends this way.
    #[default]
    Completed,
    /// The whole trajectory made a U-turn.
    UTurn,
    /// A part of the last doubling made a U-turn, so that doubling was discarded.
    SubtreeUTurn,
    /// The trajectory reached `max_tree_depth` doublings.
    MaxTreeDepth,
    /// The energy error exceeded 1,000, or the trajectory left the support.
    Divergence,
}

/// The outcome of one iteration.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transition {
    /// The acceptance probability. For NUTS, its mean over the trajectory.
    pub acceptance: f64,
    /// Whether the position changed.
    pub has_moved: bool,
    /// The number of doublings that NUTS began.
    pub tree_depth: u32,
    /// Why the transition stopped.
    pub termination: Termination,
}

/// One evaluation of the density within an iteration.
#[derive(Clone, Debug, PartialEq)]
pub struct TraceStep {
    /// The proposal, the end of the leapfrog step, or the draw from the variational approximation.
    pub position: Vec<f64>,
    /// The derivative of the position in forward time. It is empty without Hamiltonian dynamics.
    pub velocity: Vec<f64>,
    /// The energy minus that at the start. For Metropolis, the energy is the negated log density.
    pub energy_error: f64,
    /// The signed number of leapfrog steps from the start.
    pub time_index: i32,
    /// The doubling of NUTS, from 1, to which the step belongs.
    pub doubling: u32,
}

/// The interior of one iteration.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct IterationTrace {
    /// The start, and then each evaluation in order.
    pub steps: Vec<TraceStep>,
    /// The index in `steps` of the next state. It is 0 after a rejection.
    pub selected_index: usize,
    /// The time indices of the part of the trajectory that made a U-turn.
    pub u_turn: Option<RangeInclusive<i32>>,
    /// The outcome.
    pub transition: Transition,
}

/// A kernel's view of the chain.
pub(super) struct Context<'a> {
    pub density: &'a dyn LogDensity,
    pub metric: &'a Metric,
    pub integrator: Integrator,
    pub step_size: f64,
    /// At most the depth for which a NUTS kernel was created.
    pub max_tree_depth: u32,
    /// The chain's position, which a kernel overwrites when it accepts another.
    pub current: &'a mut Point,
    pub rng: &'a mut Rng,
    pub trace: Option<&'a mut IterationTrace>,
}

/// The arguments of [`Context::record_step`], as in [`TraceStep`].
#[derive(Clone, Copy, Default)]
pub(super) struct StepLabel {
    pub energy_error: f64,
    pub time_index: i32,
    pub doubling: u32,
}

impl Context<'_> {
    /// Appends a step to the trace, if there is one.
    #[inline]
    pub fn record_step(&mut self, point: &Point, momentum: Option<&[f64x2]>, label: StepLabel) {
        if let Some(trace) = &mut self.trace {
            trace.steps.push(create_step(self.metric, point, momentum, label));
        }
    }

    /// Accepts `proposal`, the last step recorded, with the Metropolis probability for `energy_error`.
    pub fn accept_or_reject(&mut self, proposal: &Point, energy_error: f64) -> Transition {
        let acceptance = libm::exp(-energy_error).min(1.0);
        let has_moved = self.rng.uniform() < acceptance;
        if has_moved {
            self.current.copy_from(proposal);
            if let Some(trace) = &mut self.trace {
                trace.selected_index = trace.steps.len() - 1;
            }
        }
        Transition { acceptance, has_moved, ..Transition::default() }
    }
}

#[cold]
fn create_step(metric: &Metric, point: &Point, momentum: Option<&[f64x2]>, label: StepLabel) -> TraceStep {
    let velocity = momentum.map_or_else(Vec::new, |momentum| {
        let mut velocity = create_zeros(point.dimension);
        metric.move_position(&mut velocity, 1.0, momentum);
        as_scalars(&velocity)[..point.dimension].to_vec()
    });
    let StepLabel { energy_error, time_index, doubling } = label;
    TraceStep { position: point.position().to_vec(), velocity, energy_error, time_index, doubling }
}

/// A Markov transition that can pause after any evaluation of the density. It holds only reusable buffers between
/// iterations.
pub(super) trait Kernel {
    /// Starts a transition from `context.current`.
    fn begin(&mut self, context: &mut Context);

    /// Evaluates the density once, and returns the outcome if the transition has ended.
    fn advance(&mut self, context: &mut Context) -> Option<Transition>;
}
