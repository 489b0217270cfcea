//! 5.7: regression by a Bayesian neural network.

use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{DataConfig, Demo, Preset};
use bayescope_scene::message::Message;
use bayescope_scene::metadata::{DataSchema, Group};
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{random, round};

use super::animation::create_animation;
use super::model::{GAP, HIDDEN_UNIT_COUNT, NOISE_SD, QUERY, WEIGHT_SD, compute_true_output};
use crate::classification::sampling;
use crate::datasets::STOPPING_DISTANCE;
use crate::keys;
use crate::standardization::Standardization;

/// The least default noise, relative to the standard deviation of y. Less would make NUTS slow.
const MIN_RELATIVE_NOISE: f64 = 0.1;

/// The book's example: 50 unscaled points, a weight variance of 10 and a noise variance of 0.01. Unlike in the book x is
/// centered, without which NUTS diverges.
const BOOK_SETTINGS: &[(ParameterKey, &[f64])] = &[
    (GAP, &[0.0]),
    (keys::SAMPLE_SIZE, &[50.0]),
    (WEIGHT_SD, &[3.162]),
    (keys::CENTER, &[1.0, 0.0]),
    (keys::SCALE, &[1.0, 1.0]),
    (sampling::TARGET_ACCEPTANCE, &[0.99]),
    (sampling::DRAW_COUNT, &[400.0]),
];

pub static DEMO: Demo = Demo {
    id: "neural-network",
    link_code: 26,
    version1_parameter_ids: &[],
    parameters: &[
        Parameter::new(HIDDEN_UNIT_COUNT, Group::Model, Domain::Integer(1, 16), &[5.0]).primary(),
        Parameter::new(WEIGHT_SD, Group::Prior, Domain::Shape(0.1, 10.0), &[1.5]).primary(),
        Parameter::new(NOISE_SD, Group::Model, Domain::Scale, &[0.1]),
        Parameter::new(keys::CENTER, Group::Model, Domain::Location, &[1.0, 0.0]),
        Parameter::new(keys::SCALE, Group::Model, Domain::Scale, &[0.7, 0.35]),
        Parameter::new(GAP, Group::Truth, Domain::Between(0.0, 1.8), &[1.2]).primary(),
        Parameter::sample_size(&[16.0]),
        Parameter::seed(&[1.0]),
        sampling::declare_draw_count(&[350.0]),
        sampling::declare_target_acceptance(&[0.98]),
        sampling::RUN_SEED,
        Parameter::new(QUERY, Group::View, Domain::Location, &[1.0]),
    ],
    presets: &[
        Preset::new("no-gap", &[(GAP, &[0.0])]),
        Preset::new("book", BOOK_SETTINGS),
        Preset::new("stopping-distance", &[]).with_builtin_dataset(&STOPPING_DISTANCE),
    ],
    data: Some(DataConfig {
        schema: DataSchema::REGRESSION,
        builtin_datasets: &[&STOPPING_DISTANCE],
        simulate_data,
        scale_prior_to_data,
        search_prior: None,
        is_sequential: false,
    }),
    update_dependents: |_, _| (),
    create_animation,
};

/// Inputs are uniform on [0, 2] outside a gap centered on 1, and alternate between its two sides.
#[expect(clippy::unnecessary_wraps, reason = "the signature of `DataConfig::simulate_data`")]
fn simulate_data(settings: &Settings) -> Result<Vec<Vec<f64>>, Message> {
    let (gap_radius, noise_sd) = (settings.number(GAP) / 2.0, settings.number(NOISE_SD));
    let mut side = 1.0;
    Ok(random::simulate_columns(settings, &mut |rng, point| {
        side = -side;
        point[0] = 1.0 + side * (gap_radius + (1.0 - gap_radius) * rng.uniform());
        point[1] = compute_true_output(point[0]) + noise_sd * rng.normal();
    }))
}

fn scale_prior_to_data(settings: &mut Settings, data: &Dataset) {
    let [x, y] = [0, 1].map(|column| Standardization::from_column(data, column));
    settings.set_unchecked(keys::CENTER, &[x.center, y.center]);
    settings.set_unchecked(keys::SCALE, &[x.scale, y.scale]);
    let noise_sd = estimate_noise_sd(data).clamp(MIN_RELATIVE_NOISE * y.scale, y.scale);
    settings.set_unchecked(NOISE_SD, &[round::to_significant_digits(noise_sd, 2)]);
    settings.set_from_data(QUERY, x.center);
}

/// If the curve is smooth, the difference of two responses that are adjacent in x has twice the noise's variance.
fn estimate_noise_sd(data: &Dataset) -> f64 {
    let (xs, ys) = (&data.columns[0], &data.columns[1]);
    let mut rows: Vec<usize> = (0..data.row_count()).collect();
    // A table may be sorted by y within each x, so ties are put in a pseudorandom order.
    let scramble = |row: usize| (row as u32).wrapping_mul(0x9e37_79b9);
    rows.sort_unstable_by(|&a, &b| xs[a].total_cmp(&xs[b]).then(scramble(a).cmp(&scramble(b))));
    let square_sum: f64 = rows.windows(2).map(|pair| ys[pair[1]] - ys[pair[0]]).map(|step| step * step).sum();
    (square_sum / (2 * rows.len().saturating_sub(1)).max(1) as f64).sqrt()
}
