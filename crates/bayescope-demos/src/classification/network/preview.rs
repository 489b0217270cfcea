//! The runs during a gesture. Each frame continues many short chains, and the optimizer, from the frame before.

use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::nonconjugate::NeuralNetworkModel;
use bayescope::sampler::{Algorithm, ChainState, LogDensity, MetricKind, Sampler, SamplerConfig};
use bayescope_scene::message::Message;

use crate::monte_carlo::deadline::Deadline;
use crate::monte_carlo::recorded_chain::{RecordedChain, compute_chains};

pub const MAX_CHAIN_COUNT: usize = 64;
const MIN_CHAIN_COUNT: usize = 16;
const ITERATION_COUNT: usize = 2;
/// The work of the chains in one frame, in the nanoseconds of [`LogDensity::evaluation_cost`].
const FRAME_COST: usize = 1_100_000;
/// A run with no earlier state to continue is this many times as long.
const COLD_START_FACTOR: usize = 3;

/// The states that a preview continues from.
#[derive(Clone, Default)]
pub struct WarmStart {
    /// Each chain's weights, and its step size relative to [`estimate_step_size`].
    pub chains: Vec<(Vec<f64>, f64)>,
    /// A state of the optimizer before its last step.
    pub mean_field: Option<ChainState>,
    /// The number of earlier previews. It is the seed, so that each has new momenta.
    pub preview_count: u32,
}

pub struct PreviewRuns {
    start: WarmStart,
    chains: Vec<RecordedChain>,
    iteration_count: usize,
    pub mean_field: RecordedChain,
}

/// About half the stability limit of the leapfrog integrator, from a bound on the curvature at `weights`.
fn estimate_step_size(network: &NeuralNetworkModel, row_count: usize, weights: &[f64]) -> f64 {
    let unit_count = network.hidden_unit_count();
    let square_sum: f64 = weights.iter().skip(2 * unit_count).take(unit_count).map(|weight| weight * weight).sum();
    let data_curvature = network.precision() * row_count as f64 * ((1 + unit_count) as f64 + square_sum);
    (network.weight_precision() + data_curvature).sqrt().recip().max(1e-150)
}

impl PreviewRuns {
    pub fn new(
        network: &NeuralNetworkModel,
        density: &Rc<dyn LogDensity>,
        row_count: usize,
        mut start: WarmStart,
    ) -> Result<Self, Message> {
        start.chains.retain(|(weights, _)| weights.len() == density.dimension());
        start.mean_field.take_if(|state| state.position().len() != density.dimension());
        let (seed, evaluation_count) = (start.preview_count, FRAME_COST / density.evaluation_cost());
        let chain_count = (evaluation_count / 12 / ITERATION_COUNT).clamp(MIN_CHAIN_COUNT, MAX_CHAIN_COUNT);
        let leapfrog_count = (evaluation_count / chain_count / ITERATION_COUNT).clamp(6, 24);
        let mut chains = Vec::new();
        for index in 0..chain_count {
            let previous = start.chains.iter().cycle().nth(index);
            let (weights, step_factor) = previous.map_or((&[][..], 1.0), |(weights, factor)| (&weights[..], *factor));
            let config = SamplerConfig {
                warmup: Some(0),
                metric: MetricKind::Identity,
                step_size: Some(step_factor * estimate_step_size(network, row_count, weights)),
                leapfrog_count: Some(leapfrog_count as u32),
                ..SamplerConfig::new(Algorithm::Hmc)
            };
            let sampler = Sampler::new(density.clone(), config)?.for_chain(index as u32);
            let sampler = if previous.is_some() { sampler.with_start(weights.to_vec())? } else { sampler };
            chains.push(RecordedChain::new(sampler, seed, 1));
        }
        let iteration_count = ITERATION_COUNT * if start.chains.is_empty() { COLD_START_FACTOR } else { 1 };

        let length_factor = if start.mean_field.is_some() { 1 } else { COLD_START_FACTOR };
        let adam_step_count = ((evaluation_count / 50).clamp(10, 60) * length_factor) as u32;
        // The learning rate decays to 0 at the end of warm-up. The run stops one step earlier, so it can be continued.
        let adam = SamplerConfig { warmup: Some(adam_step_count + 1), ..SamplerConfig::new(Algorithm::Variational) };
        let mut mean_field = RecordedChain::new(Sampler::new(density.clone(), adam)?, seed, adam_step_count);
        if let Some(state) = &start.mean_field {
            mean_field = mean_field.with_initial_state(state.clone());
        }
        Ok(Self { start, chains, iteration_count, mean_field })
    }

    pub fn compute_until(&mut self, deadline: Deadline) -> Progress<()> {
        if !self.mean_field.compute_until(1, deadline).is_done() {
            return Progress::Pending(0.0);
        }
        compute_chains(&mut self.chains, self.iteration_count, deadline)
    }

    /// The last position of each chain.
    pub fn list_positions(&self) -> Result<Vec<Vec<f64>>, Message> {
        let index = self.iteration_count;
        self.chains.iter().map(|chain| Ok(chain.list_states(index)?[index].position().to_vec())).collect()
    }

    /// The final states, or the initial ones if the runs have not finished.
    pub fn create_warm_start(&self) -> WarmStart {
        let (Ok(positions), Ok([_, mean_field])) = (self.list_positions(), self.mean_field.list_states(1)) else {
            return self.start.clone();
        };
        let adapt_step_factor = |(index, chain): (usize, &RecordedChain)| {
            let step_factor = self.start.chains.iter().cycle().nth(index).map_or(1.0, |&(_, factor)| factor);
            let acceptance = chain.states()[self.iteration_count].transition().acceptance;
            (step_factor * if acceptance > 0.6 { 1.08 } else { 0.6 }).clamp(1e-3, 3.0)
        };
        WarmStart {
            chains: positions.into_iter().zip(self.chains.iter().enumerate().map(adapt_step_factor)).collect(),
            mean_field: Some(mean_field.clone()),
            preview_count: self.start.preview_count.wrapping_add(1),
        }
    }
}
