//! The demo's declaration: its data, presets and simulation.

use bayescope_scene::Message;
use bayescope_scene::demo::{DataConfig, Demo, Preset};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::random::simulate_columns;

use super::parameters::{PARAMETERS, SCHEMA};
use super::{animation, defaults};
use crate::datasets::{CAR_MAKERS, MOTOR_CARS, O_RINGS, WARP_BREAKS};
use crate::keys;

pub static DEMO: Demo = Demo {
    id: "glm",
    link_code: 25,
    version1_parameter_ids: &[],
    parameters: PARAMETERS,
    presets: &[
        Preset::new("cars", &[]).with_builtin_dataset(&MOTOR_CARS),
        Preset::new("groups", &[]).with_builtin_dataset(&CAR_MAKERS),
        Preset::new("counts", &[]).with_builtin_dataset(&WARP_BREAKS),
        Preset::new("collinear", &[(keys::CORRELATION, &[0.99])]),
    ],
    data: Some(DataConfig {
        schema: SCHEMA,
        builtin_datasets: &[&MOTOR_CARS, &CAR_MAKERS, &WARP_BREAKS, &O_RINGS],
        simulate_data,
        scale_prior_to_data: defaults::set_from_table,
        search_prior: None,
        is_sequential: false,
    }),
    update_dependents: |settings, key| {
        if key.is_none() && settings.is_simulated {
            defaults::set_for_simulation(settings);
        }
    },
    create_animation: animation::create_animation,
};

/// A Gaussian response, and two correlated standard Gaussian predictors.
#[allow(clippy::unnecessary_wraps, reason = "`DataConfig::simulate_data` has this signature")]
fn simulate_data(settings: &Settings) -> Result<Vec<Vec<f64>>, Message> {
    let weights = settings.numbers(keys::TRUE_WEIGHTS);
    let (correlation, noise_sd) = (settings.number(keys::CORRELATION), settings.number(keys::NOISE));
    Ok(simulate_columns(settings, &mut |rng, row| {
        row[1] = rng.normal();
        row[2] = correlation * row[1] + (1.0 - correlation * correlation).sqrt() * rng.normal();
        row[0] = weights[0] + weights[1] * row[1] + weights[2] * row[2] + noise_sd * rng.normal();
    }))
}
