//! 5.6: logistic regression on one or two predictors.

use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{DataConfig, Demo, Preset};
use bayescope_scene::message::Message;
use bayescope_scene::metadata::{DataSchema, Group};
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{random, round};

use super::animation::create_animation;
use super::classes::choose_threshold;
use super::model::{
    CENTERS, CLASS_THRESHOLD, HAS_INTERCEPT, NEW_CLASS, QUERIES, SCALES, SIMULATED_RADIUS, WEIGHT_SD, compute_sigmoid,
    read_algorithm,
};
use crate::classification::sampling;
use crate::datasets::{O_RINGS, PENGUIN_SEX_BY_SIZE};
use crate::keys;
use crate::standardization::Standardization;

/// In the order of [`bayescope::sampler::Algorithm::ALL`].
const ALGORITHMS: &[&str] =
    &["algorithm.nuts", "algorithm.hmc", "algorithm.metropolis", "algorithm.laplace", "algorithm.variational"];

pub static DEMO: Demo = Demo {
    id: "logistic-regression",
    link_code: 23,
    version1_parameter_ids: &[],
    parameters: &[
        Parameter::new(NEW_CLASS, Group::View, Domain::Choice(&["new-class.0", "new-class.1"]), &[1.0])
            .visible_when(has_two_predictors)
            .primary(),
        Parameter::new(keys::ALGORITHM, Group::Run, Domain::Choice(ALGORITHMS), &[0.0]).primary(),
        Parameter::new(WEIGHT_SD, Group::Prior, Domain::Shape(0.1, 30.0), &[2.5]).primary(),
        Parameter::new(HAS_INTERCEPT, Group::Model, Domain::Toggle, &[0.0]),
        Parameter::new(CLASS_THRESHOLD, Group::Model, Domain::Location, &[0.5]).visible_when(has_real_data),
        Parameter::new(CENTERS[0], Group::Model, Domain::Coefficient, &[0.0]).visible_when(has_real_data),
        Parameter::new(SCALES[0], Group::Model, Domain::Scale, &[1.0]).visible_when(has_real_data),
        Parameter::new(CENTERS[1], Group::Model, Domain::Coefficient, &[0.0]).visible_when(has_two_real_predictors),
        Parameter::new(SCALES[1], Group::Model, Domain::Scale, &[1.0]).visible_when(has_two_real_predictors),
        Parameter::new(keys::TRUE_WEIGHTS, Group::Truth, Domain::Real(-5.0, 5.0), &[1.5, -1.0]),
        Parameter::sample_size(&[30.0]),
        Parameter::seed(&[1.0]),
        sampling::declare_draw_count(&[500.0]).visible_when(|settings| read_algorithm(settings).is_markov_chain()),
        sampling::declare_target_acceptance(&[0.9]).visible_when(|settings| settings.integer(keys::ALGORITHM) < 2),
        sampling::RUN_SEED,
        Parameter::new(QUERIES[0], Group::View, Domain::Coefficient, &[2.0]),
        Parameter::new(QUERIES[1], Group::View, Domain::Coefficient, &[1.5]).visible_when(has_two_predictors),
    ],
    presets: &[
        Preset::new(
            "separable",
            &[(keys::TRUE_WEIGHTS, &[30.0, -20.0]), (keys::SAMPLE_SIZE, &[12.0]), (WEIGHT_SD, &[10.0])],
        ),
        Preset::new("challenger", &[(QUERIES[0], &[31.0])]).with_builtin_dataset(&O_RINGS),
        Preset::new("penguins", &[]).with_builtin_dataset(&PENGUIN_SEX_BY_SIZE),
    ],
    data: Some(DataConfig {
        schema: DataSchema { min: 2, max: 3, default_column_count: 3, ..DataSchema::PREDICTORS },
        builtin_datasets: &[&O_RINGS, &PENGUIN_SEX_BY_SIZE],
        simulate_data,
        scale_prior_to_data,
        search_prior: None,
        is_sequential: true,
    }),
    update_dependents: |_, _| (),
    create_animation,
};

fn has_two_predictors(settings: &Settings) -> bool {
    settings.dimension > 2
}

fn has_real_data(settings: &Settings) -> bool {
    !settings.is_simulated
}

fn has_two_real_predictors(settings: &Settings) -> bool {
    has_real_data(settings) && has_two_predictors(settings)
}

#[expect(clippy::unnecessary_wraps, reason = "the signature of `DataConfig::simulate_data`")]
fn simulate_data(settings: &Settings) -> Result<Vec<Vec<f64>>, Message> {
    let weights = settings.numbers(keys::TRUE_WEIGHTS);
    Ok(random::simulate_columns(settings, &mut |rng, point| {
        point[1..].fill_with(|| SIMULATED_RADIUS * (2.0 * rng.uniform() - 1.0));
        point[0] = f64::from(rng.uniform() < compute_sigmoid(weights[0] * point[1] + weights[1] * point[2]));
    }))
}

/// Standardizes the predictors, so that the default prior is weakly informative in any units.
fn scale_prior_to_data(settings: &mut Settings, data: &Dataset) {
    settings.set_unchecked(HAS_INTERCEPT, &[1.0]);
    settings.set_from_data(CLASS_THRESHOLD, choose_threshold(data));
    for index in 0..data.columns.len() - 1 {
        let Standardization { center, scale } = Standardization::from_column(data, index + 1);
        settings.set_unchecked(CENTERS[index], &[center]);
        settings.set_unchecked(SCALES[index], &[scale]);
        settings.set_from_data(QUERIES[index], round::to_resolution(center, scale / 2.0));
    }
}
