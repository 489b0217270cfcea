//! Hamiltonian Monte Carlo.

use super::config::SamplerConfig;
use super::kernel::{Context, Kernel, Termination, Transition};
use super::leapfrog::{MAX_ENERGY_ERROR, PhasePoint};

pub(super) struct Hmc {
    end: PhasePoint,
    fixed_leapfrog_count: Option<u32>,
    remaining_count: u32,
}

impl Hmc {
    pub fn new(dimension: usize, fixed_leapfrog_count: Option<u32>) -> Self {
        Self { end: PhasePoint::new(dimension), fixed_leapfrog_count, remaining_count: 0 }
    }
}

impl Kernel for Hmc {
    fn begin(&mut self, context: &mut Context) {
        self.end.begin_trajectory(context);
        self.remaining_count = self.fixed_leapfrog_count.unwrap_or_else(|| {
            // A standard Gaussian decorrelates at time π / 2. A fixed time could resonate with the target's period.
            let integration_time = 0.5 + 2.0 * context.rng.uniform();
            ((integration_time / context.step_size).ceil() as u32).clamp(1, SamplerConfig::MAX_LEAPFROG_COUNT)
        });
    }

    fn advance(&mut self, context: &mut Context) -> Option<Transition> {
        let energy_error = self.end.take_step(context, 1, 0);
        if energy_error > MAX_ENERGY_ERROR {
            return Some(Transition { termination: Termination::Divergence, ..Transition::default() });
        }
        self.remaining_count -= 1;
        (self.remaining_count == 0).then(|| context.accept_or_reject(&self.end.point, energy_error))
    }
}
