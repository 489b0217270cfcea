//! The sampler's controls, and selections of draws.

use bayescope::sampler::{GaussianApproximation, PosteriorConfig, SamplerConfig};
use bayescope_scene::metadata::Group;
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::random;

use crate::keys;

bayescope_scene::parameter_keys! {
    DRAW_COUNT = "draws",
    TARGET_ACCEPTANCE = "target-acceptance",
}

pub const RUN_SEED: Parameter = Parameter::new(keys::RUN_SEED, Group::Run, Domain::Seed, &[1.0]);

pub const fn declare_draw_count(default: &'static [f64]) -> Parameter {
    Parameter::new(DRAW_COUNT, Group::Run, Domain::Integer(100, 8000), default)
}

pub const fn declare_target_acceptance(default: &'static [f64]) -> Parameter {
    Parameter::new(TARGET_ACCEPTANCE, Group::Run, Domain::Between(0.6, 0.999), default)
}

/// Four chains of `sampler`, with the scene's seed and number of draws.
pub fn read_posterior_config(settings: &Settings, sampler: SamplerConfig) -> PosteriorConfig {
    PosteriorConfig {
        sampler,
        chain_count: 4,
        draw_count: settings.integer(DRAW_COUNT) as u32,
        seed: settings.number(keys::RUN_SEED) as u32,
    }
}

/// Positions from `approximation`. The noise depends only on `seed`, so they move smoothly when it changes.
pub fn sample_approximation(approximation: &GaussianApproximation, seed: u32, count: usize) -> Vec<Vec<f64>> {
    let mut rng = random::auxiliary_rng(seed);
    (0..count).map(|_| approximation.sample_from_noise(&rng.normals(approximation.mean().len()))).collect()
}

/// At most `max_count` evenly spaced draws.
pub fn thin_draws(draws: &[Vec<f64>], max_count: usize) -> Vec<&[f64]> {
    draws.iter().step_by(draws.len().div_ceil(max_count).max(1)).map(Vec::as_slice).collect()
}
