//! Random-walk Metropolis.

use wide::f64x2;

use super::kernel::{Context, Kernel, StepLabel, Transition};
use super::point::Point;
use crate::math::packed::{create_zeros, fill_normals};

pub(super) struct Metropolis {
    proposal: Point,
    noise: Vec<f64x2>,
}

impl Metropolis {
    pub fn new(dimension: usize) -> Self {
        Self { proposal: Point::at_origin(dimension), noise: create_zeros(dimension) }
    }
}

impl Kernel for Metropolis {
    fn begin(&mut self, context: &mut Context) {
        self.proposal.copy_from(context.current);
        context.record_step(&self.proposal, None, StepLabel::default());
    }

    fn advance(&mut self, context: &mut Context) -> Option<Transition> {
        fill_normals(&mut self.noise, self.proposal.dimension, context.rng);
        context.metric.move_position(&mut self.proposal.position, context.step_size, &self.noise);
        self.proposal.evaluate(context.density);
        let energy_error = context.current.log_density - self.proposal.log_density;
        context.record_step(&self.proposal, None, StepLabel { energy_error, time_index: 1, doubling: 0 });
        Some(context.accept_or_reject(&self.proposal, energy_error))
    }
}
