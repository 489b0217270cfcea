//! The parameters, presets and data of `hmm`.

use bayescope::latent::MAX_STATES;
use bayescope_scene::demo::{DataConfig, Demo, Preset};
use bayescope_scene::parameter::declaration::{Domain, Length, Parameter};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::{DataSchema, Group};

use super::parameters::{
    FAMILY_LABELS, GAUSSIAN_FAMILY, HORIZON, METHOD_LABELS, STAY_ALPHA, SWITCH_ALPHA, TRUE_DEVIATION, TRUE_STAY,
    is_gaussian, is_poisson, is_single_method,
};
use super::{animation, defaults, truth};
use crate::datasets::COAL_MINING;
use crate::keys;
use crate::latent::params;
use crate::mixture::params::TRUE_CLUSTER_COUNT;

const ITERATION_COUNT: f64 = 30.0;

/// One value for each true state. The later ones of `default` appear as the user asks for more states.
const fn declare_true_emission(key: ParameterKey, domain: Domain, default: &'static [f64]) -> Parameter {
    Parameter::new(key, Group::Truth, domain, default)
        .length(Length::Fixed(1))
        .instance_count_key(TRUE_CLUSTER_COUNT.key)
}

pub static DEMO: Demo = Demo {
    id: "hmm",
    link_code: 27,
    version1_parameter_ids: &[],
    parameters: &[
        Parameter::new(keys::ALGORITHM, Group::Run, Domain::Choice(METHOD_LABELS), &[0.0]).primary(),
        params::RESTARTED_START,
        params::declare_iterations(&[ITERATION_COUNT]),
        params::declare_run_seed(&[1.0]),
        params::declare_component_count(MAX_STATES as u32, &[3.0]),
        Parameter::new(keys::FAMILY, Group::Model, Domain::Choice(FAMILY_LABELS), &[0.0]).primary(),
        Parameter::new(STAY_ALPHA, Group::Prior, Domain::Shape(0.1, 1000.0), &[1.0]).independent().primary(),
        Parameter::new(SWITCH_ALPHA, Group::Prior, Domain::Shape(0.01, 100.0), &[1.0]).independent(),
        Parameter::new(keys::ALPHA, Group::Prior, Domain::Shape(0.01, 100.0), &[1.0]).independent(),
        Parameter::new(keys::PRIOR_SHAPE, Group::Prior, Domain::Shape(0.01, 1000.0), &[1.0])
            .independent()
            .kept_with(keys::PRIOR_RATE)
            .visible_when(is_poisson),
        Parameter::new(keys::PRIOR_RATE, Group::Prior, Domain::Scale, &[0.05])
            .independent()
            .kept_with(keys::PRIOR_SHAPE)
            .visible_when(is_poisson),
        Parameter::new(keys::PRIOR_MEAN, Group::Prior, Domain::Location, &[0.0])
            .length(Length::Dimension)
            .visible_when(is_gaussian),
        Parameter::new(keys::PRIOR_BETA, Group::Prior, Domain::Scale, &[0.1]).visible_when(is_gaussian),
        Parameter::new(keys::PRIOR_DOF, Group::Prior, Domain::DegreesOfFreedom, &[2.0]).visible_when(is_gaussian),
        Parameter::new(keys::PRIOR_SCALE, Group::Prior, Domain::Matrix, &[0.0, 0.5])
            .length(Length::Dimension)
            .visible_when(is_gaussian),
        TRUE_CLUSTER_COUNT,
        declare_true_emission(keys::TRUE_RATES, Domain::Shape(0.1, 250.0), &[6.0, 15.0, 28.0, 45.0, 66.0, 90.0])
            .visible_when(is_poisson),
        declare_true_emission(keys::TRUE_MEAN, Domain::Real(-10.0, 10.0), &[-2.5, 0.0, 3.0, 6.0, -6.0, 9.0])
            .visible_when(is_gaussian),
        declare_true_emission(TRUE_DEVIATION, Domain::Shape(0.1, 10.0), &[0.8, 1.0, 1.2, 0.7, 1.0, 0.8])
            .visible_when(is_gaussian),
        Parameter::new(TRUE_STAY, Group::Truth, Domain::Probability, &[0.96]),
        Parameter::sample_size(&[240.0]),
        Parameter::seed(&[1.0]),
        Parameter::new(keys::Y_COLUMN, Group::View, Domain::Column, &[0.0])
            .visible_when(|settings| settings.dimension > 1)
            .primary(),
        Parameter::new(HORIZON, Group::View, Domain::Integer(0, 500), &[30.0]).visible_when(is_single_method),
        Parameter::new(keys::FOCUS, Group::View, Domain::Integer(1, MAX_STATES as u32), &[1.0]),
        params::OPTIONAL_ELBO_BY_K.visible_when(is_single_method),
    ],
    presets: &[
        Preset::new(
            "book",
            &[
                (keys::ALGORITHM, &[3.0]),
                params::RANDOM_START,
                (keys::ITERATIONS, &[60.0]),
                (keys::CLUSTER_COUNT, &[2.0]),
                (STAY_ALPHA, &[101.0]),
                (keys::ALPHA, &[10.0]),
                (keys::PRIOR_SHAPE, &[1.0]),
                (keys::PRIOR_RATE, &[0.01]),
                (keys::TRUE_CLUSTER_COUNT, &[2.0]),
                (keys::TRUE_RATES, &[180.0, 192.0]),
                (TRUE_STAY, &[0.99]),
                (keys::SAMPLE_SIZE, &[500.0]),
                (keys::SEED, &[15.0]),
            ],
        ),
        Preset::new(
            "volatility",
            &[
                params::GUIDED_START,
                (keys::FAMILY, &[GAUSSIAN_FAMILY]),
                (keys::CLUSTER_COUNT, &[2.0]),
                (keys::TRUE_CLUSTER_COUNT, &[2.0]),
                (keys::TRUE_MEAN, &[-0.1, 0.1]),
                (TRUE_DEVIATION, &[0.6, 2.0]),
                (TRUE_STAY, &[0.98]),
                (keys::SAMPLE_SIZE, &[400.0]),
            ],
        ),
        Preset::new("coal-mining", &[]).with_builtin_dataset(&COAL_MINING),
    ],
    data: Some(DataConfig {
        schema: DataSchema { default_column_count: 1, ..DataSchema::multivariate(1) },
        builtin_datasets: &[&COAL_MINING],
        simulate_data: truth::simulate_data,
        scale_prior_to_data: |_, _| (),
        search_prior: Some(|settings, data| Box::pin(defaults::search_prior(settings, data))),
        is_sequential: false,
    }),
    update_dependents: |settings, key| {
        if key.is_none() && settings.is_simulated {
            params::restore_simulated_run(settings, ITERATION_COUNT);
        }
    },
    create_animation: animation::create_animation,
};
