//! The runs of a scene at rest: one chain and the optimizer along the timeline, and four complete chains at its end.

use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::sampler::{Algorithm, LogDensity, Sampler, SamplerConfig};
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;

use super::preview::{MAX_CHAIN_COUNT, WarmStart};
use crate::classification::sampling::{TARGET_ACCEPTANCE, read_posterior_config, thin_draws};
use crate::monte_carlo::deadline::Deadline;
use crate::monte_carlo::posterior_run::PosteriorRun;
use crate::monte_carlo::recorded_chain::RecordedChain;

/// Each step is one warm-up iteration of NUTS.
pub const STEP_COUNT: u32 = 250;
pub const ADAM_STEPS_PER_STEP: u32 = 10;
/// It bounds a step of the animated chain to about as many gradients as a step of Adam.
const ANIMATED_TREE_DEPTH: u32 = 6;
/// The fraction of the progress bar for the optimizer.
const MEAN_FIELD_PROGRESS: f64 = 0.05;

pub struct TimelineRuns {
    pub animated_chain: RecordedChain,
    pub nuts: PosteriorRun,
    pub mean_field: RecordedChain,
    /// The states of the preview that these runs replaced, for a gesture that begins before they finish.
    preview_states: WarmStart,
}

impl TimelineRuns {
    pub fn new(settings: &Settings, density: Rc<dyn LogDensity>, preview_states: WarmStart) -> Result<Self, Message> {
        let nuts = SamplerConfig { warmup: Some(STEP_COUNT), ..SamplerConfig::default() };
        let target_acceptance = Some(settings.number(TARGET_ACCEPTANCE));
        let config = read_posterior_config(settings, SamplerConfig { target_acceptance, ..nuts });
        let animated = SamplerConfig { max_tree_depth: ANIMATED_TREE_DEPTH, target_acceptance: Some(0.8), ..nuts };
        let warmup = Some(STEP_COUNT * ADAM_STEPS_PER_STEP);
        let adam = SamplerConfig { warmup, ..SamplerConfig::new(Algorithm::Variational) };
        Ok(Self {
            animated_chain: RecordedChain::new(Sampler::new(density.clone(), animated)?, config.seed, 1),
            mean_field: RecordedChain::new(Sampler::new(density.clone(), adam)?, config.seed, ADAM_STEPS_PER_STEP),
            nuts: PosteriorRun::new(density, config, u64::MAX),
            preview_states,
        })
    }

    pub fn compute_until(&mut self, step: u32, deadline: Deadline) -> Progress<()> {
        if let Progress::Pending(fraction) = self.mean_field.compute_until(step as usize, deadline) {
            return Progress::Pending(MEAN_FIELD_PROGRESS * fraction);
        }
        let progress = match step {
            STEP_COUNT => self.nuts.compute_until(deadline),
            _ => self.animated_chain.compute_until(step as usize, deadline),
        };
        let Progress::Pending(fraction) = progress else { return progress };
        Progress::Pending(MEAN_FIELD_PROGRESS + (1.0 - MEAN_FIELD_PROGRESS) * fraction)
    }

    /// The most advanced states that have been computed.
    pub fn create_warm_start(&self) -> WarmStart {
        let mut start = self.preview_states.clone();
        if let Ok(positions) = self.nuts.list_positions() {
            let draws = thin_draws(&positions, MAX_CHAIN_COUNT);
            start.chains = draws.into_iter().map(|weights| (weights.to_vec(), 1.0)).collect();
        } else if start.chains.is_empty() {
            let states = self.animated_chain.states().iter().rev().take(MAX_CHAIN_COUNT);
            start.chains = states.map(|state| (state.position().to_vec(), 1.0)).collect();
        }
        let states = self.mean_field.states();
        let earlier = start.mean_field.as_ref().or(states.last());
        start.mean_field = states.get(STEP_COUNT as usize - 1).or(earlier).cloned();
        start
    }
}
