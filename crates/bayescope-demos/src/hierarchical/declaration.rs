//! The parameters, presets and default data of `hierarchical`.

use bayescope_scene::demo::{DataConfig, Demo, Preset};
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{DataSchema, Dataset, Group, round};

use super::animation::create_animation;
use super::parameters::{PARAMETERIZATION, PARAMETERIZATION_LABELS, PRIOR_SD, PRIOR_TAU};
use crate::keys;

/// The estimates and standard errors of Rubin (1981).
const EIGHT_SCHOOLS: [[f64; 8]; 2] =
    [[28.0, 8.0, -3.0, 7.0, -1.0, 1.0, 18.0, 12.0], [15.0, 10.0, 16.0, 11.0, 9.0, 11.0, 10.0, 18.0]];

pub static DEMO: Demo = Demo {
    id: "hierarchical",
    link_code: 24,
    version1_parameter_ids: &[],
    parameters: &[
        Parameter::new(PRIOR_TAU, Group::Prior, Domain::Scale, &[10.0]).independent().primary(),
        Parameter::new(keys::PRIOR_MEAN, Group::Prior, Domain::Location, &[0.0]),
        Parameter::new(PRIOR_SD, Group::Prior, Domain::Scale, &[50.0]),
        Parameter::new(PARAMETERIZATION, Group::Run, Domain::Choice(PARAMETERIZATION_LABELS), &[0.0]).primary(),
        Parameter::new(keys::RUN_SEED, Group::Run, Domain::Seed, &[1.0]),
    ],
    presets: &[
        Preset::new("centered", &[(PARAMETERIZATION, &[2.0])]),
        Preset::new("outlier", &[]).with_points(&[(8, &[60.0, 5.0])]),
        Preset::new("similar", &[(PRIOR_TAU, &[1.0])]),
    ],
    data: Some(DataConfig {
        schema: DataSchema::ESTIMATES,
        builtin_datasets: &[],
        simulate_data: |_| Ok(EIGHT_SCHOOLS.map(Vec::from).into()),
        scale_prior_to_data,
        search_prior: None,
        is_sequential: false,
    }),
    update_dependents: |_, _| (),
    create_animation,
};

fn scale_prior_to_data(settings: &mut Settings, data: &Dataset) {
    let (mean, deviation) = data.location_and_scale(0);
    let scale = round::to_significant_digits(deviation.max(data.location_and_scale(1).0), 2);
    settings.set_unchecked(keys::PRIOR_MEAN, &[round::to_resolution(mean, scale / 10.0)]);
    settings.set_unchecked(PRIOR_SD, &[round::to_significant_digits(5.0 * scale, 2)]);
    settings.set_unchecked(PRIOR_TAU, &[scale]);
}
