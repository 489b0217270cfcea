//! The parameters, presets and data sources of `ab-test`.

use bayescope::Rng;
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{DataConfig, Demo, Preset};
use bayescope_scene::frame::ColorRole;
use bayescope_scene::message::Message;
use bayescope_scene::metadata::{DataSchema, Group};
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::question::parameters::Relation;
use bayescope_scene::{random, with_question};

use super::animation::create_animation;
use super::groups::{infer_outcome, summarize_groups};
use super::parameters::{
    EVENTS, EXPOSURE, GOAL, GROUP, GROUP_COUNT, INPUT, Input, MEAN, OUTCOME, OUTCOME_LABELS, Outcome, PRIOR_EVENTS,
    PRIOR_EXPOSURE, PRIOR_SD, PRIOR_SIZE, SD, SIZE, SUCCESSES, TRIALS, TRUE_MEAN, TRUE_PROPORTION, TRUE_RATE, TRUE_SD,
};
use crate::datasets::{INSECTS_BY_SPRAY, PENGUIN_MASS_BY_SEX};
use crate::keys;

const COUNT: Domain = Domain::Integer(0, 4_000_000_000);
const MEAN_DOMAIN: Domain = Domain::Real(0.0, 100.0);
const PSEUDO_COUNT: Domain = Domain::Shape(0.1, 1000.0);

pub static DEMO: Demo = Demo {
    id: "ab-test",
    link_code: 20,
    version1_parameter_ids: &[],
    parameters: with_question![
        relation: Relation::Above,
        &["quantity.difference", "quantity.lift", "quantity.group-a", "quantity.group-b"],
        declare_typed::<0>(SUCCESSES[0], COUNT, &[120.0]),
        declare_typed::<0>(TRIALS[0], COUNT, &[1000.0]),
        declare_typed::<0>(SUCCESSES[1], COUNT, &[145.0]),
        declare_typed::<0>(TRIALS[1], COUNT, &[1000.0]),
        declare_typed::<1>(EVENTS[0], COUNT, &[18.0]),
        declare_typed::<1>(EXPOSURE[0], Domain::NonNegative(0.1, 1e5), &[30.0]),
        declare_typed::<1>(EVENTS[1], COUNT, &[31.0]),
        declare_typed::<1>(EXPOSURE[1], Domain::NonNegative(0.1, 1e5), &[35.0]),
        declare_typed::<2>(SIZE[0], COUNT, &[40.0]),
        declare_typed::<2>(MEAN[0], MEAN_DOMAIN, &[72.0]),
        declare_typed::<2>(SD[0], Domain::Scale, &[10.0]),
        declare_typed::<2>(SIZE[1], COUNT, &[35.0]),
        declare_typed::<2>(MEAN[1], MEAN_DOMAIN, &[76.0]),
        declare_typed::<2>(SD[1], Domain::Scale, &[12.0]),
        declare_truth::<0>(TRUE_PROPORTION[0], Domain::Probability, &[0.12]),
        declare_truth::<0>(TRUE_PROPORTION[1], Domain::Probability, &[0.145]),
        declare_truth::<1>(TRUE_RATE[0], Domain::Shape(0.01, 100.0), &[0.6]),
        declare_truth::<1>(TRUE_RATE[1], Domain::Shape(0.01, 100.0), &[0.7]),
        declare_truth::<2>(TRUE_MEAN[0], MEAN_DOMAIN, &[72.0]),
        declare_truth::<2>(TRUE_MEAN[1], MEAN_DOMAIN, &[73.0]),
        declare_truth::<2>(TRUE_SD, Domain::Scale, &[10.0]),
        Parameter::sample_size(&[2000.0]).visible_when(is_simulated),
        Parameter::seed(&[1.0]).primary().visible_when(is_simulated),
        declare_group(GROUP[0], &[0.0]),
        declare_group(GROUP[1], &[1.0]),
        Parameter::new(OUTCOME, Group::Model, Domain::Choice(OUTCOME_LABELS), &[0.0]).primary(),
        Parameter::new(INPUT, Group::Truth, Domain::Choice(&["input.typed", "input.simulated"]), &[0.0]).role(ColorRole::Data).primary(),
        // It is 0 unless the data are a table.
        Parameter::new(GROUP_COUNT, Group::Model, Domain::Integer(0, 32), &[0.0]).visible_when(|_| false),
        declare_prior::<0>(keys::PRIOR_A, PSEUDO_COUNT, &[1.0]),
        declare_prior::<0>(keys::PRIOR_B, PSEUDO_COUNT, &[1.0]),
        // The default priors of rates and means are improper reference priors, which suit data in any units.
        declare_prior::<1>(PRIOR_EVENTS, PSEUDO_COUNT, &[0.5]),
        declare_prior::<1>(PRIOR_EXPOSURE, Domain::NonNegative(0.01, 1e4), &[0.0]),
        declare_prior::<2>(PRIOR_SIZE, Domain::NonNegative(0.1, 1000.0), &[0.0]),
        declare_prior::<2>(keys::PRIOR_MEAN, MEAN_DOMAIN, &[70.0]),
        declare_prior::<2>(PRIOR_SD, Domain::Scale, &[10.0]),
        Parameter::new(GOAL, Group::View, Domain::Choice(&["goal.higher", "goal.lower"]), &[0.0]),
    ],
    presets: &[
        Preset::new("no-difference", &[(INPUT, &[1.0]), (TRUE_PROPORTION[1], &[0.12]), (keys::SEED, &[1.0])]),
        Preset::new("rates", &[(OUTCOME, &[1.0])]),
        Preset::new("penguins", &[]).with_builtin_dataset(&PENGUIN_MASS_BY_SEX),
    ],
    data: Some(DataConfig {
        schema: DataSchema::GROUPED,
        builtin_datasets: &[&PENGUIN_MASS_BY_SEX, &INSECTS_BY_SPRAY],
        simulate_data,
        scale_prior_to_data: configure_for_table,
        search_prior: None,
        is_sequential: false,
    }),
    update_dependents: |_, _| (),
    create_animation,
};

/// `OUTCOME` is the index of the [`Outcome`] that uses the parameter.
const fn declare_typed<const OUTCOME: u8>(key: ParameterKey, domain: Domain, default: &'static [f64]) -> Parameter {
    Parameter::new(key, Group::Truth, domain, default).role(ColorRole::Data).primary().visible_when(|settings| {
        Outcome::from_settings(settings) as u8 == OUTCOME && Input::from_settings(settings) == Input::Typed
    })
}

const fn declare_truth<const OUTCOME: u8>(key: ParameterKey, domain: Domain, default: &'static [f64]) -> Parameter {
    Parameter::new(key, Group::Truth, domain, default)
        .primary()
        .visible_when(|settings| Outcome::from_settings(settings) as u8 == OUTCOME && is_simulated(settings))
}

const fn declare_prior<const OUTCOME: u8>(key: ParameterKey, domain: Domain, default: &'static [f64]) -> Parameter {
    Parameter::new(key, Group::Prior, domain, default)
        .visible_when(|settings| Outcome::from_settings(settings) as u8 == OUTCOME)
}

const fn declare_group(key: ParameterKey, default: &'static [f64]) -> Parameter {
    Parameter::new(key, Group::Run, Domain::Index { count: GROUP_COUNT, name: "option.group" }, default)
        .primary()
        .visible_when(|settings| Input::from_settings(settings) == Input::Table)
}

fn is_simulated(settings: &Settings) -> bool {
    Input::from_settings(settings) == Input::Simulated
}

/// Typed numbers become a table with a row for each group, and a simulation one with a row for each observation.
#[allow(clippy::unnecessary_wraps, reason = "the signature is that of `DataConfig::simulate_data`")]
fn simulate_data(settings: &Settings) -> Result<Vec<Vec<f64>>, Message> {
    let outcome = Outcome::from_settings(settings);
    if !is_simulated(settings) {
        let mut columns = vec![vec![0.0, 1.0]];
        columns.extend(outcome.typed_keys().iter().map(|keys| keys.map(|key| settings.number(key)).to_vec()));
        return Ok(columns);
    }
    let (truths, sd) = (outcome.true_values(settings), settings.number(TRUE_SD));
    let sample = |rng: &mut Rng, truth: f64| match outcome {
        Outcome::Proportion => f64::from(rng.uniform() < truth),
        Outcome::Rate => rng.poisson(truth),
        Outcome::Mean => truth + sd * rng.normal(),
    };
    let by_group = random::simulate_columns(settings, &mut |rng, point| {
        point.iter_mut().zip(truths).for_each(|(value, truth)| *value = sample(rng, truth));
    });
    let rows = 0..2 * by_group[0].len();
    Ok(vec![rows.clone().map(|row| (row % 2) as f64).collect(), rows.map(|row| by_group[row % 2][row / 2]).collect()])
}

/// Selects the first two groups that have data, and the outcome that suits the values.
fn configure_for_table(settings: &mut Settings, data: &Dataset) {
    let summaries = summarize_groups(data);
    settings.set_from_data(GROUP_COUNT, summaries.len() as f64);
    settings.set_from_data(OUTCOME, f64::from(infer_outcome(data, &summaries) as u8));
    let mut occupied = (0..summaries.len()).filter(|&group| summaries[group].size > 0.0);
    let groups = occupied.next().zip(occupied.next()).map_or([0, 1], <[usize; 2]>::from);
    for (key, group) in GROUP.into_iter().zip(groups) {
        settings.set_from_data(key, group as f64);
    }
}
