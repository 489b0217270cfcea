//! The parameters, presets and simulated data of `bayes-rule`.

use bayescope_scene::demo::{DataConfig, Demo, Preset};
use bayescope_scene::frame::ColorRole;
use bayescope_scene::message::Message;
use bayescope_scene::metadata::{DataKind, DataSchema, Group};
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::random;

use super::animation::create_animation;
use super::problem::{
    BETA_CURVE, FALSE_POSITIVE_RATE, HYPOTHESIS_COUNT, POSITIVE_COUNT, PREVALENCE, PRIOR_URN_A, PROBLEM,
    PROBLEM_LABELS, Problem, RED_IN_URN_A, RED_IN_URN_B, SENSITIVITY, TRUE_URN,
};
use crate::keys;

pub static DEMO: Demo = Demo {
    id: "bayes-rule",
    link_code: 21,
    version1_parameter_ids: &[],
    parameters: &[
        Parameter::new(PROBLEM, Group::Model, Domain::Choice(PROBLEM_LABELS), &[0.0]).primary(),
        // The slider is logarithmic, because the surprising prevalences are the small ones.
        Parameter::new(PREVALENCE, Group::Prior, Domain::Shape(0.0001, 1.0), &[0.01])
            .primary()
            .independent()
            .visible_when(is_medical_test),
        declare_probability(SENSITIVITY, Group::Model, &[0.9]).visible_when(is_medical_test),
        declare_probability(FALSE_POSITIVE_RATE, Group::Model, &[0.09]).visible_when(is_medical_test),
        Parameter::new(POSITIVE_COUNT, Group::Truth, Domain::Integer(0, 10), &[1.0])
            .role(ColorRole::Data)
            .visible_when(is_medical_test),
        declare_probability(PRIOR_URN_A, Group::Prior, &[0.5]).visible_when(is_urns),
        declare_probability(RED_IN_URN_A, Group::Model, &[0.7]).visible_when(is_urns),
        declare_probability(RED_IN_URN_B, Group::Model, &[0.3]).visible_when(is_urns),
        Parameter::new(TRUE_URN, Group::Truth, Domain::Choice(&["hypothesis.urn-a", "hypothesis.urn-b"]), &[0.0])
            .visible_when(is_urns),
        Parameter::new(HYPOTHESIS_COUNT, Group::Model, Domain::Integer(3, 101), &[3.0]).primary().visible_when(is_coin),
        // Below 1 the density is infinite at an end of the grid.
        Parameter::new(keys::PRIOR_A, Group::Prior, Domain::Between(1.0, 50.0), &[1.0]).visible_when(is_coin),
        Parameter::new(keys::PRIOR_B, Group::Prior, Domain::Between(1.0, 50.0), &[1.0]).visible_when(is_coin),
        Parameter::new(keys::TRUE_MEAN, Group::Truth, Domain::Probability, &[0.7]).visible_when(is_coin),
        Parameter::sample_size(&[12.0]).visible_when(is_random),
        Parameter::seed(&[1.0]).visible_when(is_random),
        Parameter::toggle(BETA_CURVE, true).visible_when(is_coin),
    ],
    presets: &[
        Preset::new("repeated-tests", &[(POSITIVE_COUNT, &[3.0])]),
        Preset::new("urns", &[(PROBLEM, &[1.0])]),
        Preset::new("three-coins", &[(PROBLEM, &[2.0]), (BETA_CURVE, &[0.0])]),
        Preset::new("many-coins", &[(PROBLEM, &[2.0]), (HYPOTHESIS_COUNT, &[101.0])]),
    ],
    data: Some(DataConfig {
        schema: DataSchema::univariate(DataKind::Binary),
        builtin_datasets: &[],
        simulate_data,
        scale_prior_to_data: |_, _| (),
        search_prior: None,
        is_sequential: true,
    }),
    update_dependents: |_, _| (),
    create_animation,
};

const fn declare_probability(key: ParameterKey, group: Group, default: &'static [f64]) -> Parameter {
    Parameter::new(key, group, Domain::Probability, default).primary().independent()
}

fn is_medical_test(settings: &Settings) -> bool {
    Problem::from_settings(settings) == Problem::MedicalTest
}

fn is_urns(settings: &Settings) -> bool {
    Problem::from_settings(settings) == Problem::Urns
}

fn is_coin(settings: &Settings) -> bool {
    Problem::from_settings(settings) == Problem::Coin
}

fn is_random(settings: &Settings) -> bool {
    !is_medical_test(settings)
}

#[allow(clippy::unnecessary_wraps, reason = "the signature is that of `DataConfig::simulate_data`")]
fn simulate_data(settings: &Settings) -> Result<Vec<Vec<f64>>, Message> {
    let probability_key = match Problem::from_settings(settings) {
        // The test results are given and not sampled, so that changing a rate does not change the question.
        Problem::MedicalTest => return Ok(vec![vec![1.0; settings.integer(POSITIVE_COUNT)]]),
        Problem::Urns => [RED_IN_URN_A, RED_IN_URN_B][settings.integer(TRUE_URN)],
        Problem::Coin => keys::TRUE_MEAN,
    };
    let probability = settings.number(probability_key);
    Ok(random::simulate_columns(settings, &mut |rng, point| point[0] = f64::from(rng.uniform() < probability)))
}
