//! The diagnostics of one algorithm's chains, and the problem that they reveal.

use std::ops::RangeInclusive;

use bayescope::sampler::{Algorithm, ChainState, Problem, Remedy, Termination, Warning, diagnose};

const MAX_R_HAT: f64 = 1.01;
/// Above this R-hat, the chains are taken to be in separate modes.
const SEPARATED_R_HAT: f64 = 1.5;
const MIN_EFFECTIVE_SIZE: f64 = 400.0;

/// The iterations that count as draws at `iteration`: the second half of those so far.
pub fn select_draws(iteration: usize) -> RangeInclusive<usize> {
    iteration / 2 + 1..=iteration
}

/// One coordinate of the draws of a chain whose last state is the current one.
pub fn list_coordinates(states: &[ChainState], axis: usize) -> Vec<f64> {
    states[select_draws(states.len() - 1)].iter().map(|state| state.position()[axis]).collect()
}

pub fn is_divergent(state: &ChainState) -> bool {
    state.transition().termination == Termination::Divergence
}

/// The worst diagnostics over both coordinates.
#[derive(Clone, Copy)]
pub struct Diagnosis {
    pub iteration: usize,
    /// Infinite if no chain has moved.
    pub r_hat: f64,
    pub effective_size: f64,
    pub evaluation_count: f64,
    pub divergence_count: f64,
    pub acceptance: f64,
}

impl Diagnosis {
    /// Diagnoses `chains` as they were at `iteration`. It is `None` with too few draws.
    pub fn new(chains: &[(usize, &[ChainState])], iteration: usize) -> Option<Self> {
        let (mut r_hat, mut effective_size) = (0.0_f64, f64::INFINITY);
        for axis in 0..2 {
            let draws: Vec<_> =
                chains.iter().map(|(_, states)| list_coordinates(&states[..=iteration], axis)).collect();
            let diagnostics = diagnose(&draws.iter().map(Vec::as_slice).collect::<Vec<_>>()).ok()?;
            r_hat = r_hat.max(if diagnostics.r_hat.is_nan() { f64::INFINITY } else { diagnostics.r_hat });
            effective_size = effective_size.min(diagnostics.ess_bulk.min(diagnostics.ess_tail).max(1.0));
        }
        let (mut evaluation_count, mut divergence_count, mut acceptance_sum) = (0.0, 0.0, 0.0);
        for (_, states) in chains {
            evaluation_count += states[iteration].evaluation_count() as f64;
            for state in &states[select_draws(iteration)] {
                divergence_count += f64::from(is_divergent(state));
                acceptance_sum += state.transition().acceptance;
            }
        }
        let acceptance = acceptance_sum / (iteration.div_ceil(2) * chains.len()) as f64;
        Some(Self { iteration, r_hat, effective_size, evaluation_count, divergence_count, acceptance })
    }

    /// The most serious problem and its remedy.
    pub fn find_warning(&self, algorithm: Algorithm) -> Option<Warning> {
        let slow_remedy = if algorithm == Algorithm::Nuts { Remedy::RunLonger } else { Remedy::UseNuts };
        let (problem, value, remedy) = if self.divergence_count > 0.0 {
            (Problem::Divergences, self.divergence_count, Remedy::RaiseTargetAcceptance)
        } else if self.r_hat > MAX_R_HAT {
            let is_separated = algorithm == Algorithm::Nuts && self.r_hat > SEPARATED_R_HAT;
            (Problem::HighRHat, self.r_hat, if is_separated { Remedy::ChangeModel } else { slow_remedy })
        } else if self.effective_size < MIN_EFFECTIVE_SIZE {
            (Problem::LowEffectiveSize, self.effective_size, slow_remedy)
        } else {
            return None;
        };
        Some(Warning { problem, value, parameter: None, remedy })
    }
}
