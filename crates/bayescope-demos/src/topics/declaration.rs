//! The parameters, presets and data of `lda`.

use bayescope_scene::demo::{DataConfig, Demo, Preset};
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{DataSchema, Group};

use super::demo::create_animation;
use super::model::search_prior;
use super::parameters::{CORPUS, COUNT_EDITOR, DOCUMENT_LENGTH, FIRST_DOCUMENT, MAX_TOPIC_COUNT, TRUE_ALPHA};
use super::simulation::{SimulatedCorpus, simulate_data};
use super::state_of_the_union::STATE_OF_THE_UNION;
use crate::keys;
use crate::latent::params;

type Values = [(ParameterKey, &'static [f64]); 3];

/// The size of each simulated corpus, and its true number of topics.
const THEMES: Values = [(keys::SAMPLE_SIZE, &[40.0]), (DOCUMENT_LENGTH, &[16.0]), (keys::CLUSTER_COUNT, &[4.0])];
const BARS: Values = [(keys::SAMPLE_SIZE, &[120.0]), (DOCUMENT_LENGTH, &[60.0]), (keys::CLUSTER_COUNT, &[10.0])];
const WITHOUT_ELBO_BY_K: (ParameterKey, &[f64]) = (keys::ELBO_BY_K, &[0.0]);
const ALGORITHM_LABELS: &[&str] = &["algorithm.variational", "algorithm.collapsed"];

pub static DEMO: Demo = Demo {
    id: "lda",
    link_code: 29,
    version1_parameter_ids: &[],
    parameters: &[
        params::declare_component_count(MAX_TOPIC_COUNT as u32, THEMES[2].1),
        Parameter::new(keys::ALPHA, Group::Prior, Domain::Shape(0.01, 10.0), &[0.3]).independent().primary(),
        Parameter::new(keys::BETA, Group::Prior, Domain::Shape(0.01, 10.0), &[0.3]).independent().primary(),
        Parameter::new(keys::ALGORITHM, Group::Run, Domain::Choice(ALGORITHM_LABELS), &[0.0]).primary(),
        params::START.primary(),
        params::declare_iterations(&[60.0]),
        params::declare_run_seed(&[1.0]),
        Parameter::new(CORPUS, Group::Truth, Domain::Choice(&["corpus.themes", "corpus.bars"]), &[0.0]),
        Parameter::new(keys::SAMPLE_SIZE, Group::Truth, Domain::Integer(0, 500), THEMES[0].1),
        Parameter::new(DOCUMENT_LENGTH, Group::Truth, Domain::Integer(1, 200), THEMES[1].1),
        Parameter::new(TRUE_ALPHA, Group::Truth, Domain::Shape(0.01, 10.0), &[0.25]),
        Parameter::seed(&[1.0]),
        Parameter::new(FIRST_DOCUMENT, Group::View, Domain::Integer(1, 1_000_000), &[1.0]).primary(),
        Parameter::toggle(COUNT_EDITOR, false).primary(),
        params::ELBO_BY_K,
    ],
    presets: &[
        Preset::new("gibbs", &[(keys::ALGORITHM, &[1.0]), params::RANDOM_START]),
        Preset::new("bars", &[(CORPUS, &[1.0]), BARS[0], BARS[1], BARS[2], WITHOUT_ELBO_BY_K]),
        Preset::new("state-of-the-union", &[(FIRST_DOCUMENT, &[150.0]), WITHOUT_ELBO_BY_K])
            .with_builtin_dataset(&STATE_OF_THE_UNION),
    ],
    data: Some(DataConfig {
        schema: DataSchema::CORPUS,
        builtin_datasets: &[&STATE_OF_THE_UNION],
        simulate_data,
        scale_prior_to_data: |_, _| (),
        search_prior: Some(|settings, data| Box::pin(search_prior(settings, data))),
        is_sequential: false,
    }),
    update_dependents,
    create_animation,
};

fn update_dependents(settings: &mut Settings, key: Option<ParameterKey>) {
    if key == Some(CORPUS) {
        let values = if SimulatedCorpus::read(settings) == SimulatedCorpus::Bars { BARS } else { THEMES };
        for (key, value) in values {
            settings.set_unchecked(key, value);
        }
    }
}
