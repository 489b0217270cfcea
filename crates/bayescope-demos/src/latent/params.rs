//! The parameters that every latent-variable demo declares.

use bayescope::latent::Start;
use bayescope_scene::frame::ColorRole;
use bayescope_scene::metadata::{Control, Group};
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;

use crate::keys;

const STARTS: [Start; 4] = [Start::Guided, Start::Random, Start::Pilot, Start::Random];
const START_LABELS: &[&str] = &["start.guided", "start.random", "start.pilot", "start.checked-random"];
const CHECKED_RANDOM_START: usize = 3;
const MAX_ITERATIONS: u32 = 10_000;

/// A value of `start`, as a preset lists it.
pub type StartSetting = (ParameterKey, &'static [f64]);

pub const GUIDED_START: StartSetting = (keys::START, &[0.0]);
pub const RANDOM_START: StartSetting = (keys::START, &[1.0]);
pub const PILOT_START: StartSetting = (keys::START, &[2.0]);

pub const START: Parameter =
    Parameter::new(keys::START, Group::Run, Domain::Choice(START_LABELS.split_at(CHECKED_RANDOM_START).0), &[0.0]);
/// For a demo that runs [`super::Restarted`]. Its default, a checked random start, shows the most learning.
pub const RESTARTED_START: Parameter =
    Parameter::new(keys::START, Group::Run, Domain::Choice(START_LABELS), &[CHECKED_RANDOM_START as f64]);
pub const ELBO_BY_K: Parameter = Parameter::toggle(keys::ELBO_BY_K, true);
/// For a demo that has another chart beside its controls, and turns this one on for real data.
pub const OPTIONAL_ELBO_BY_K: Parameter = Parameter::toggle(keys::ELBO_BY_K, false).primary();

/// `k`: the number of states, components or topics.
pub const fn declare_component_count(max_count: u32, default: &'static [f64]) -> Parameter {
    Parameter::new(keys::CLUSTER_COUNT, Group::Model, Domain::Integer(1, max_count), default).primary()
}

pub const fn declare_iterations(default: &'static [f64]) -> Parameter {
    Parameter::new(keys::ITERATIONS, Group::Run, Domain::Integer(1, MAX_ITERATIONS), default)
}

pub const fn declare_run_seed(default: &'static [f64]) -> Parameter {
    Parameter::new(keys::RUN_SEED, Group::Run, Domain::Seed, default).role(ColorRole::Posterior)
}

pub fn read_component_count(settings: &Settings) -> usize {
    settings.integer(keys::CLUSTER_COUNT)
}

pub fn read_iteration_count(settings: &Settings) -> u32 {
    settings.integer(keys::ITERATIONS) as u32
}

pub fn read_run_seed(settings: &Settings) -> u32 {
    settings.number(keys::RUN_SEED) as u32
}

pub fn is_start_checked(settings: &Settings) -> bool {
    settings.integer(keys::START) == CHECKED_RANDOM_START
}

/// The value of `start` in the results.
pub fn read_start_name(settings: &Settings) -> &'static str {
    if is_start_checked(settings) { "checked-random" } else { read_start(settings).name() }
}

pub fn read_start(settings: &Settings) -> Start {
    STARTS[settings.integer(keys::START)]
}

/// Limits the slider of a 1-based index to `count` items. It keeps two positions, so that its range is not empty.
pub fn limit_index_slider(control: &mut Control, count: usize) {
    let slider = &mut control.entries[0];
    slider.max = count.max(2) as f64;
    slider.value = slider.value.min(slider.max);
    slider.log = false;
}

/// Sets the number of iterations and the start, each unless the user has set it.
pub fn set_default_run(settings: &mut Settings, iteration_count: f64, start: StartSetting) {
    for (key, values) in [(keys::ITERATIONS, &[iteration_count][..]), start] {
        if !settings.is_user_set(key) {
            settings.set_unchecked(key, values);
        }
    }
}

/// For a demo with [`RESTARTED_START`]: undoes the run and the chart that its `search_prior` chose for real data.
pub fn restore_simulated_run(settings: &mut Settings, iteration_count: f64) {
    set_default_run(settings, iteration_count, (keys::START, &[CHECKED_RANDOM_START as f64]));
    settings.set_unchecked(keys::ELBO_BY_K, &[0.0]);
}
