//! The parameters, presets and data of the `ppca` demo.

use bayescope::latent::MAX_PPCA_COMPONENTS;
use bayescope_scene::demo::{DataConfig, Demo, Preset};
use bayescope_scene::metadata::Group;
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{DataSchema, Dataset, random};

use super::erasure::{self, PATTERN, Pattern};
use super::model::{self, MEAN_PRECISION, STANDARDIZE, WEIGHT_PRECISION};
use crate::latent::params;
use crate::matrix::{digits, input};
use crate::{datasets, keys};

/// Fewer components fill in half of a handwritten digit little better than the column means do.
const HANDWRITTEN_COMPONENT_COUNT: f64 = 24.0;
const ITERATION_COUNT: f64 = 15.0;
/// A table with many missing cells converges more slowly.
const LOADED_ITERATION_COUNT: f64 = 40.0;

pub static DEMO: Demo = Demo {
    id: "ppca",
    link_code: 28,
    version1_parameter_ids: &[],
    parameters: &[
        params::declare_component_count(MAX_PPCA_COMPONENTS as u32, &[16.0]),
        erasure::PATTERN_PARAMETER,
        erasure::TOGGLED_CELLS_PARAMETER,
        erasure::FOCUS_PARAMETER,
        Parameter::new(STANDARDIZE, Group::Model, Domain::Toggle, &[0.0]),
        Parameter::new(WEIGHT_PRECISION, Group::Prior, Domain::Shape(0.01, 1000.0), &[1.0]).independent(),
        Parameter::new(MEAN_PRECISION, Group::Prior, Domain::Shape(0.001, 100.0), &[0.1]).independent(),
        Parameter::new(keys::PRIOR_SHAPE, Group::Prior, Domain::Shape(0.01, 1000.0), &[0.1]),
        Parameter::new(keys::PRIOR_RATE, Group::Prior, Domain::Shape(1e-5, 1000.0), &[1e-4]),
        input::declare_row_count(&[200.0]),
        Parameter::seed(&[1.0]),
        Parameter::new(keys::START, Group::Run, Domain::Choice(&["start.random", "start.pilot"]), &[0.0]),
        params::declare_iterations(&[ITERATION_COUNT]),
        params::declare_run_seed(&[1.0]),
        Parameter::toggle(keys::ELBO_BY_K, false),
        input::declare_images(true),
    ],
    presets: &[
        Preset::new("handwritten", &[]).with_builtin_dataset(&digits::HANDWRITTEN),
        Preset::new("penguins", &[(keys::CLUSTER_COUNT, &[2.0]), (PATTERN, &[Pattern::Scattered.to_value()])])
            .with_builtin_dataset(&datasets::PENGUINS),
        Preset::new("few-components", &[(keys::CLUSTER_COUNT, &[2.0])]),
    ],
    data: Some(DataConfig {
        schema: DataSchema { default_column_count: digits::SYNTHESIZED_SIDE.pow(2), ..DataSchema::INCOMPLETE_MATRIX },
        builtin_datasets: &[&digits::HANDWRITTEN, &datasets::PENGUINS],
        simulate_data: |settings| Ok(random::simulate_columns(settings, &mut digits::synthesize_image)),
        scale_prior_to_data,
        search_prior: Some(|settings, data| {
            Box::pin(input::select_component_count(settings, data, model::create_count_search))
        }),
        is_sequential: false,
    }),
    update_dependents,
    create_animation: super::animation::create_animation,
};

#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// Built-in or synthesized digits, which have no missing cells of their own.
    Digits,
    Images,
    Table,
}

fn apply_defaults(settings: &mut Settings, content: Content) {
    let is_digits = content == Content::Digits;
    settings.set_unchecked(input::IMAGES, &[(content != Content::Table).into()]);
    settings.set_unchecked(keys::ELBO_BY_K, &[(!is_digits).into()]);
    settings.set_from_data(PATTERN, if is_digits { Pattern::Half } else { Pattern::None }.to_value());
    let (iteration_count, start) = if is_digits {
        (ITERATION_COUNT, params::GUIDED_START)
    } else {
        (LOADED_ITERATION_COUNT, params::RANDOM_START)
    };
    params::set_default_run(settings, iteration_count, start);
}

/// The priors apply to centered and scaled cells, so they need no change.
fn scale_prior_to_data(settings: &mut Settings, data: &Dataset) {
    if digits::is_handwritten(data) {
        apply_defaults(settings, Content::Digits);
        settings.set_unchecked(keys::CLUSTER_COUNT, &[HANDWRITTEN_COMPONENT_COUNT]);
    } else if input::check_size(data).is_ok() {
        let content = if input::detect_images(data) { Content::Images } else { Content::Table };
        apply_defaults(settings, content);
        settings.set_unchecked(STANDARDIZE, &[(content == Content::Table).into()]);
    }
}

fn update_dependents(settings: &mut Settings, key: Option<ParameterKey>) {
    if key.is_none() && settings.is_simulated {
        apply_defaults(settings, Content::Digits);
    }
    if key.is_none_or(|key| key == PATTERN) {
        erasure::clear_toggled_cells(settings);
    }
}
