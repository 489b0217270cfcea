//! Hamiltonian dynamics by the leapfrog integrator.

use wide::f64x2;

use super::kernel::{Context, StepLabel};
use super::point::Point;
use crate::math::packed::{add_scaled, copy_entries, create_zeros, dot, fill_normals};

/// The energy error above which a trajectory has diverged.
pub(super) const MAX_ENERGY_ERROR: f64 = 1000.0;

/// A position and a momentum.
pub(super) struct PhasePoint {
    pub point: Point,
    pub momentum: Vec<f64x2>,
    /// The gradient in the momentum's coordinates.
    force: Vec<f64x2>,
    initial_energy: f64,
    kick: f64,
    drift: f64,
    /// The signed number of steps from the start.
    pub time_index: i32,
}

impl PhasePoint {
    pub fn new(dimension: usize) -> Self {
        let (point, zeros) = (Point::at_origin(dimension), create_zeros(dimension));
        Self { point, momentum: zeros.clone(), force: zeros, initial_energy: 0.0, kick: 0.0, drift: 0.0, time_index: 0 }
    }

    /// Starts a trajectory at the chain's position, with a random momentum.
    pub fn begin_trajectory(&mut self, context: &mut Context) {
        self.point.copy_from(context.current);
        fill_normals(&mut self.momentum, self.point.dimension, context.rng);
        context.metric.compute_force(&self.point.gradient, &mut self.force);
        self.initial_energy = 0.5 * dot(&self.momentum, &self.momentum) - self.point.log_density;
        (self.kick, self.drift) = context.integrator.compute_lengths(context.step_size);
        self.time_index = 0;
        context.record_step(&self.point, Some(&self.momentum), StepLabel::default());
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.point.copy_from(&source.point);
        copy_entries(&mut self.momentum, &source.momentum);
        copy_entries(&mut self.force, &source.force);
        (self.kick, self.drift) = (source.kick, source.drift);
        (self.initial_energy, self.time_index) = (source.initial_energy, source.time_index);
    }

    /// Takes one step forward or backward in time, for a `direction` of 1 or −1. Returns the energy error, which is
    /// never NaN. `doubling` only labels the step in a trace.
    #[inline]
    pub fn take_step(&mut self, context: &mut Context, direction: i32, doubling: u32) -> f64 {
        let (kick, drift) = (self.kick * f64::from(direction), self.drift * f64::from(direction));
        add_scaled(&mut self.momentum, kick, &self.force);
        context.metric.move_position(&mut self.point.position, drift, &self.momentum);
        self.point.evaluate(context.density);
        context.metric.compute_force(&self.point.gradient, &mut self.force);
        let mut squared_norm = f64x2::ZERO;
        for (momentum, &force) in self.momentum.iter_mut().zip(&self.force) {
            *momentum += force * kick;
            squared_norm += *momentum * *momentum;
        }
        let difference = 0.5 * squared_norm.reduce_add() - self.point.log_density - self.initial_energy;
        let energy_error = if difference.is_nan() { f64::INFINITY } else { difference };
        self.time_index += direction;
        let label = StepLabel { energy_error, time_index: self.time_index, doubling };
        context.record_step(&self.point, Some(&self.momentum), label);
        energy_error
    }
}
