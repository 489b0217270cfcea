//! The parameters, presets and data of `tensor-factorization`.

use bayescope::latent::MAX_TENSOR_COMPONENTS;
use bayescope_scene::demo::{DataConfig, Demo, Preset};
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::{DataSchema, Group};

use super::gapminder::GAPMINDER;
use super::parameters::{
    COLUMN, COLUMN_COUNT, HIDDEN_FRACTION, HIDDEN_SEED, PRIOR_SPREAD, ROW, ROW_COUNT, SHOW, SPACE, TIME_COUNT, TOGGLED,
    clear_stale_toggles,
};
use super::table::MAX_RECORDS;
use super::{animation, defaults, simulation};
use crate::keys;
use crate::latent::params;

const ITERATION_COUNT: f64 = 20.0;

pub static DEMO: Demo = Demo {
    id: "tensor-factorization",
    link_code: 31,
    version1_parameter_ids: &[],
    parameters: &[
        params::declare_component_count(MAX_TENSOR_COMPONENTS as u32, &[2.0]),
        Parameter::new(HIDDEN_FRACTION, Group::Model, Domain::Probability, &[0.4]).primary(),
        Parameter::new(HIDDEN_SEED, Group::Model, Domain::Seed, &[1.0]),
        Parameter::new(PRIOR_SPREAD, Group::Prior, Domain::Shape(0.01, 100.0), &[1.0]),
        params::RESTARTED_START,
        params::declare_iterations(&[ITERATION_COUNT]),
        params::declare_run_seed(&[1.0]),
        Parameter::new(ROW_COUNT, Group::Truth, Domain::Integer(1, 60), &[14.0]),
        Parameter::new(COLUMN_COUNT, Group::Truth, Domain::Integer(1, 8), &[3.0]),
        Parameter::new(TIME_COUNT, Group::Truth, Domain::Integer(1, 60), &[14.0]),
        Parameter::new(keys::TRUE_CLUSTER_COUNT, Group::Truth, Domain::Integer(1, 5), &[2.0]),
        Parameter::new(keys::NOISE, Group::Truth, Domain::Between(0.0, 2.0), &[0.2]),
        Parameter::seed(&[1.0]),
        Parameter::new(TOGGLED, Group::Run, Domain::Text, &[SPACE]).if_absent(&[SPACE]).visible_when(|_| false),
        Parameter::new(SHOW, Group::View, Domain::Choice(&["show.filled", "show.data", "show.model"]), &[0.0])
            .primary(),
        Parameter::new(ROW, Group::View, Domain::Integer(1, MAX_RECORDS as u32), &[1.0]),
        Parameter::new(COLUMN, Group::View, Domain::Integer(1, MAX_RECORDS as u32), &[1.0]),
        params::OPTIONAL_ELBO_BY_K,
    ],
    presets: &[
        Preset::new("sparse", &[(HIDDEN_FRACTION, &[0.8]), params::GUIDED_START]),
        Preset::new("too-many", &[(keys::CLUSTER_COUNT, &[6.0]), (keys::ITERATIONS, &[100.0])]),
        Preset::new("gapminder", &[]).with_builtin_dataset(&GAPMINDER),
    ],
    data: Some(DataConfig {
        schema: DataSchema::TENSOR,
        builtin_datasets: &[&GAPMINDER],
        simulate_data: |settings| Ok(simulation::simulate_data(settings)),
        scale_prior_to_data: |_, _| (),
        search_prior: Some(|settings, data| Box::pin(defaults::search_prior(settings, data))),
        is_sequential: false,
    }),
    update_dependents: |settings, key| {
        clear_stale_toggles(settings, key);
        if key.is_none() && settings.is_simulated {
            params::restore_simulated_run(settings, ITERATION_COUNT);
        }
    },
    create_animation: animation::create_animation,
};
