//! The parameters, presets and data of the `nmf` demo.

use bayescope_scene::demo::{DataConfig, Demo, Preset};
use bayescope_scene::metadata::Group;
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{DataSchema, Dataset, round};

use super::chords::{self, SCORE, Score};
use super::model::{self, ACTIVATION_SHAPE, BASIS_SHAPE};
use crate::keys;
use crate::latent::params::{self, GUIDED_START, PILOT_START, RANDOM_START};
use crate::matrix::{digits, input};

/// The size of the palette.
const MAX_COMPONENT_COUNT: u32 = 32;
const HANDWRITTEN_COMPONENT_COUNT: f64 = 12.0;
const ITERATION_COUNT: f64 = 50.0;
/// Components that overlap take longer to separate.
const LOADED_ITERATION_COUNT: f64 = 200.0;

pub static DEMO: Demo = Demo {
    id: "nmf",
    link_code: 30,
    version1_parameter_ids: &[],
    parameters: &[
        params::declare_component_count(MAX_COMPONENT_COUNT, &[3.0]),
        Parameter::new(BASIS_SHAPE, Group::Prior, Domain::Shape(0.01, 100.0), &[0.5]).independent(),
        Parameter::new(ACTIVATION_SHAPE, Group::Prior, Domain::Shape(0.01, 100.0), &[0.5]).independent(),
        Parameter::new(keys::PRIOR_MEAN, Group::Prior, Domain::Scale, &[3.0]).independent(),
        chords::NOTE_COUNT_PARAMETER,
        chords::SCORE_PARAMETER,
        chords::LOUDNESS_PARAMETER,
        input::declare_row_count(&[64.0]),
        Parameter::seed(&[1.0]),
        params::START,
        params::declare_iterations(&[ITERATION_COUNT]),
        params::declare_run_seed(&[1.0]),
        params::OPTIONAL_ELBO_BY_K,
        input::declare_images(false),
    ],
    presets: &[
        Preset::new("strokes", &[]).with_builtin_dataset(&digits::HANDWRITTEN),
        Preset::new("chords-only", &[(SCORE, &[Score::ChordsOnly.to_value()]), (keys::ITERATIONS, &[100.0])]),
        Preset::new(
            "one-chord",
            &[(SCORE, &[Score::OneChord.to_value()]), (keys::CLUSTER_COUNT, &[2.0]), (keys::ELBO_BY_K, &[1.0])],
        ),
    ],
    data: Some(DataConfig {
        schema: DataSchema { default_column_count: chords::BAND_COUNT, ..DataSchema::COUNT_MATRIX },
        builtin_datasets: &[&digits::HANDWRITTEN],
        simulate_data: |settings| Ok(chords::simulate_spectrogram(settings)),
        scale_prior_to_data,
        search_prior: Some(|settings, data| {
            Box::pin(input::select_component_count(settings, data, model::create_count_search))
        }),
        is_sequential: false,
    }),
    update_dependents,
    create_animation: super::animation::create_animation,
};

fn scale_prior_to_data(settings: &mut Settings, data: &Dataset) {
    if input::check_size(data).is_err() {
        return;
    }
    let cell_count = (data.row_count() * data.columns.len()).max(1) as f64;
    let mean = data.columns.iter().flatten().sum::<f64>().max(1.0) / cell_count;
    settings.set_unchecked(keys::PRIOR_MEAN, &[round::to_significant_digits(mean, 2)]);
    settings.set_unchecked(input::IMAGES, &[input::detect_images(data).into()]);
    let is_handwritten = digits::is_handwritten(data);
    settings.set_unchecked(keys::ELBO_BY_K, &[(!is_handwritten).into()]);
    // Digits have many sets of strokes that fit about equally well, so pilot fits would only take time.
    let (iteration_count, start) =
        if is_handwritten { (ITERATION_COUNT, RANDOM_START) } else { (LOADED_ITERATION_COUNT, PILOT_START) };
    params::set_default_run(settings, iteration_count, start);
    if is_handwritten {
        settings.set_unchecked(keys::CLUSTER_COUNT, &[HANDWRITTEN_COMPONENT_COUNT]);
    }
}

fn update_dependents(settings: &mut Settings, key: Option<ParameterKey>) {
    if key.is_none() && settings.is_simulated {
        params::set_default_run(settings, ITERATION_COUNT, GUIDED_START);
        settings.set_unchecked(keys::ELBO_BY_K, &[0.0]);
    }
}
