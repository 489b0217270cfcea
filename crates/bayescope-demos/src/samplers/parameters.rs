//! The parameter keys of `samplers`, and the algorithms that the settings select.

use bayescope::sampler::{Algorithm, MetricKind, SamplerConfig};
use bayescope_scene::parameter::settings::Settings;

use crate::keys;

bayescope_scene::parameter_keys! {
    ADAPT = "adapt",
    EXPRESSION = "expression",
    LEAPFROG_COUNT = "leapfrog-count",
    PROPOSAL_SD = "proposal-sd",
    STEP_SIZE = "step-size",
    TARGET = "target",
}

pub const DEFAULT_STEP_SIZE: f64 = 0.2;
pub const DEFAULT_ITERATION_COUNT: f64 = 2000.0;

/// The first five are those of `ALGORITHMS`.
pub const ALGORITHM_LABELS: &[&str] = &[
    "algorithm.metropolis",
    "algorithm.hmc",
    "algorithm.nuts",
    "algorithm.laplace",
    "algorithm.variational",
    "algorithm.mcmc",
    "algorithm.all",
    "algorithm.approximations",
];
const ALGORITHMS: &[Algorithm] =
    &[Algorithm::Metropolis, Algorithm::Hmc, Algorithm::Nuts, Algorithm::Laplace, Algorithm::Variational];

pub fn list_algorithms(settings: &Settings) -> &'static [Algorithm] {
    match settings.integer(keys::ALGORITHM) {
        index @ 0..5 => &ALGORITHMS[index..=index],
        5 => &ALGORITHMS[..3],
        6 => ALGORITHMS,
        _ => &ALGORITHMS[2..],
    }
}

pub fn get_algorithm_index(algorithm: Algorithm) -> usize {
    ALGORITHMS.iter().position(|&other| other == algorithm).unwrap_or_default()
}

/// Whether `algorithm` is selected and its step size is not adapted.
pub fn is_tuned_manually(settings: &Settings, algorithm: Algorithm) -> bool {
    !settings.is_enabled(ADAPT) && list_algorithms(settings).contains(&algorithm)
}

/// Whether the user left the step size and the number of iterations alone, so that a remedy may change them.
pub fn has_default_tuning(settings: &Settings) -> bool {
    (settings.is_enabled(ADAPT) || settings.number(STEP_SIZE) == DEFAULT_STEP_SIZE)
        && settings.number(keys::ITERATIONS) == DEFAULT_ITERATION_COUNT
}

/// The first half of the iterations is warm-up.
pub fn create_config(settings: &Settings, algorithm: Algorithm) -> SamplerConfig {
    let mut config = SamplerConfig::new(algorithm);
    if algorithm != Algorithm::Laplace {
        config.warmup = Some(settings.integer(keys::ITERATIONS) as u32 / 2);
    }
    if algorithm.is_markov_chain() && !settings.is_enabled(ADAPT) {
        config.metric = MetricKind::Identity;
        config.step_size =
            Some(settings.number(if algorithm == Algorithm::Metropolis { PROPOSAL_SD } else { STEP_SIZE }));
        config.leapfrog_count = Some(settings.integer(LEAPFROG_COUNT) as u32);
    }
    config
}
