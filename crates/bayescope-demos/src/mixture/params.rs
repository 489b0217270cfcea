//! The parameters that both mixtures declare.

use bayescope::Dirichlet;
use bayescope::mixture::{Algorithm, Marginals, MixtureModel, Start, select_cluster_count};
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::frame::ColorRole;
use bayescope_scene::message::Message;
use bayescope_scene::metadata::Group;
use bayescope_scene::parameter::declaration::{Domain, Length, Parameter};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;

use crate::keys;

const ALGORITHMS: [Algorithm; 3] = [Algorithm::Gibbs, Algorithm::Variational, Algorithm::CollapsedGibbs];
const STARTS: [Start; 3] = [Start::Spread, Start::Random, Start::Whitened];
/// In the order of `Algorithm`. The last choice runs all three.
pub const ALGORITHM_LABELS: &[&str] =
    &["algorithm.gibbs", "algorithm.variational", "algorithm.collapsed", "algorithm.all"];

/// Values for presets.
pub const GIBBS: (ParameterKey, &[f64]) = (keys::ALGORITHM, &[0.0]);
pub const VARIATIONAL: (ParameterKey, &[f64]) = (keys::ALGORITHM, &[1.0]);
pub const COLLAPSED: (ParameterKey, &[f64]) = (keys::ALGORITHM, &[2.0]);
pub const SIDE_BY_SIDE: (ParameterKey, &[f64]) = (keys::ALGORITHM, &[3.0]);
pub const SPREAD_START: (ParameterKey, &[f64]) = (keys::START, &[0.0]);
pub const WITH_SUBSTEPS: (ParameterKey, &[f64]) = (keys::SUBSTEPS, &[1.0]);

pub const START: Parameter = Parameter::new(
    keys::START,
    Group::Run,
    Domain::Choice(&["start.spread", "start.random", "start.whitened"]),
    &[1.0],
);
pub const SUBSTEPS: Parameter =
    Parameter::new(keys::SUBSTEPS, Group::Run, Domain::Toggle, &[0.0]).visible_when(is_single_algorithm).primary();
pub const ITERATIONS: Parameter = Parameter::new(keys::ITERATIONS, Group::Run, Domain::Integer(1, 100_000), &[100.0]);
pub const BURN_IN: Parameter = Parameter::new(keys::BURN_IN, Group::Run, Domain::Integer(0, 100_000), &[40.0])
    .visible_when(|settings| settings.integer(keys::ALGORITHM) != 1);
pub const CLUSTER_COUNT: Parameter =
    Parameter::new(keys::CLUSTER_COUNT, Group::Model, Domain::Integer(1, 32), &[3.0]).primary();
pub const ALPHA: Parameter =
    Parameter::new(keys::ALPHA, Group::Prior, Domain::Shape(0.001, 100.0), &[2.0]).primary().independent();
pub const TRUE_CLUSTER_COUNT: Parameter =
    Parameter::new(keys::TRUE_CLUSTER_COUNT, Group::Truth, Domain::Integer(1, 6), &[3.0]);
pub const ELBO_BY_K: Parameter = Parameter::toggle(keys::ELBO_BY_K, true).visible_when(is_single_algorithm);
pub const COMPARISON_AXIS: Parameter =
    Parameter::new(keys::COMPARISON_AXIS, Group::View, Domain::Choice(&["against.iteration", "against.time"]), &[0.0])
        .visible_when(|settings| !is_single_algorithm(settings))
        .primary();

pub const fn declare_algorithm(default: &'static [f64]) -> Parameter {
    Parameter::new(keys::ALGORITHM, Group::Run, Domain::Choice(ALGORITHM_LABELS), default).primary()
}

pub const fn declare_run_seed(default: &'static [f64]) -> Parameter {
    Parameter::new(keys::RUN_SEED, Group::Run, Domain::Seed, default).role(ColorRole::Posterior).primary()
}

pub const fn declare_true_mixing_weights(default: &'static [f64]) -> Parameter {
    Parameter::new(keys::TRUE_MIXING_WEIGHTS, Group::Truth, Domain::Shape(0.01, 1.0), default)
        .length(Length::Of(keys::TRUE_CLUSTER_COUNT))
}

/// What the trace follows: a prefix of the mean, the mixing weight, the deviation, and the mean's other coordinate.
pub const fn declare_trace(options: &'static [&'static str]) -> Parameter {
    Parameter::new(keys::TRACE, Group::View, Domain::Choice(options), &[0.0]).visible_when(is_single_algorithm)
}

pub fn is_single_algorithm(settings: &Settings) -> bool {
    read_algorithms(settings).len() == 1
}

pub(super) fn read_algorithms(settings: &Settings) -> &'static [Algorithm] {
    let choice = settings.integer(keys::ALGORITHM);
    ALGORITHMS.get(choice..=choice).unwrap_or(&ALGORITHMS)
}

pub(super) fn read_start(settings: &Settings) -> Start<'static> {
    STARTS[settings.integer(keys::START)]
}

pub(super) fn read_run_seed(settings: &Settings) -> u32 {
    settings.number(keys::RUN_SEED) as u32
}

/// The start of the runs that compare values of K. Random labels would converge too slowly.
pub(super) fn to_search_start(start: Start<'static>) -> Start<'static> {
    if start == Start::Random { Start::Spread } else { start }
}

pub fn read_weights_prior(settings: &Settings) -> Result<Dirichlet, Message> {
    Ok(Dirichlet::new(vec![settings.number(keys::ALPHA); settings.integer(keys::CLUSTER_COUNT)])?)
}

/// Sets `k` and `start` to those with the highest ELBO under the prior of `model`, whose K is a first guess. `starts`
/// are the candidates, the preferred one first. A value that the user has set stays.
pub async fn select_clusters<F: Marginals>(
    settings: &mut Settings,
    data: &Dataset,
    model: &MixtureModel<F>,
    starts: &[Start<'static>],
) {
    let set_start = |settings: &mut Settings, start| {
        settings
            .set_unchecked(keys::START, &[STARTS.iter().position(|&candidate| candidate == start).unwrap_or(0) as f64]);
    };
    set_start(settings, starts[0]);
    let retained_start = [to_search_start(read_start(settings))];
    let starts = if settings.is_user_set(keys::START) { &retained_start } else { starts };
    if let Ok((cluster_count, start)) =
        select_cluster_count(model, &data.columns, starts, read_run_seed(settings)).await
    {
        settings.set_unchecked(keys::CLUSTER_COUNT, &[cluster_count as f64]);
        set_start(settings, start);
    }
}
