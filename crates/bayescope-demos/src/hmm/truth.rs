//! The simulated chain of states, and the series that it emits.

use bayescope_scene::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::random::{auxiliary_rng, simulate_columns};
use bayescope_schema::MAX_COUNT;

use super::parameters::{TRUE_DEVIATION, TRUE_STAY, is_gaussian};
use crate::keys;
use crate::ranking::sort_indices;

/// The samples of a Poisson with this rate stay below the largest count.
const MAX_RATE: f64 = MAX_COUNT / 2.0;

fn read_means(settings: &Settings) -> &[f64] {
    settings.numbers(if is_gaussian(settings) { keys::TRUE_MEAN } else { keys::TRUE_RATES })
}

/// The chain has its own generator, so that changing an emission parameter keeps the states.
fn simulate_states(settings: &Settings) -> Vec<u8> {
    let (state_count, stay_probability) = (read_means(settings).len(), settings.number(TRUE_STAY));
    let mut rng = auxiliary_rng(settings.number(keys::SEED) as u32);
    let mut state = (rng.uniform() * state_count as f64) as usize;
    let sample_next = |_| {
        let current = state;
        if rng.uniform() >= stay_probability {
            state = (state + 1 + (rng.uniform() * (state_count - 1) as f64) as usize) % state_count;
        }
        current as u8
    };
    (0..settings.integer(keys::SAMPLE_SIZE)).map(sample_next).collect()
}

pub fn simulate_data(settings: &Settings) -> Result<Vec<Vec<f64>>, Message> {
    let (means, deviations) = (read_means(settings), settings.numbers(TRUE_DEVIATION));
    let has_gaussian_emissions = is_gaussian(settings);
    if !has_gaussian_emissions && means.iter().any(|&rate| rate > MAX_RATE) {
        return Err(Message::numbers("problem.below", &[MAX_RATE]));
    }
    let mut states = simulate_states(settings).into_iter().map(usize::from);
    Ok(simulate_columns(settings, &mut |rng, point| {
        let state = states.next().unwrap_or_default();
        point[0] = if has_gaussian_emissions {
            means[state] + deviations[state] * rng.normal()
        } else {
            rng.poisson(means[state])
        };
    }))
}

/// Each time step's true state, numbered by ascending mean as the fitted states are.
pub fn compute_ranked_states(settings: &Settings) -> Vec<u8> {
    let order = sort_indices(read_means(settings));
    let mut states = simulate_states(settings);
    for state in &mut states {
        *state = order.iter().position(|index| index == state).unwrap_or_default() as u8;
    }
    states
}
