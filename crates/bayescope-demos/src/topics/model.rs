//! The model that a scene's settings describe, its default priors, and the choice of the number of topics.

use bayescope::latent::{LdaAlgorithm, LdaInference, LdaModel, Start};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{Dataset, Message, round};

use super::documents::Documents;
use super::parameters::MAX_TOPIC_COUNT;
use crate::keys;
use crate::latent::CountSearch;
use crate::latent::params::{read_component_count, read_run_seed};

/// The fits that compare numbers of topics use about this many tokens, in at least this many documents.
const SEARCH_TOKEN_COUNT: usize = 60_000;
const MIN_SEARCH_DOCUMENT_COUNT: usize = 200;
const MAX_SEARCH_ITERATIONS: u32 = 60;
/// The default priors are scaled for this many topics, before their number is chosen.
const TYPICAL_TOPIC_COUNT: usize = 5;
/// Most real documents have one or two topics, and a larger α lowers their ELBO and the number of topics it prefers.
const MAX_DEFAULT_ALPHA: f64 = 0.1;
/// The ELBO is loosest where most words are rare, and then prefers too few topics. So the default has at least one
/// for each doubling of this vocabulary size, within the range below.
const BASE_VOCABULARY_SIZE: usize = 25;
const MIN_DEFAULT_TOPIC_COUNT_RANGE: (usize, usize) = (2, 8);
const MAX_SEARCHED_TOPIC_COUNT: usize = MAX_TOPIC_COUNT / 2;

pub fn read_algorithm(settings: &Settings) -> LdaAlgorithm {
    [LdaAlgorithm::Variational, LdaAlgorithm::CollapsedGibbs][settings.integer(keys::ALGORITHM)]
}

pub fn read_model(settings: &Settings, documents: &Documents) -> bayescope::Result<LdaModel> {
    let (alpha, beta) = (settings.number(keys::ALPHA), settings.number(keys::BETA));
    LdaModel::new(read_component_count(settings), documents.corpus.vocabulary_size(), alpha, beta)
}

pub fn create_search(settings: &Settings, documents: &Documents) -> Result<CountSearch, Message> {
    let corpus = documents.subsample(SEARCH_TOKEN_COUNT, MIN_SEARCH_DOCUMENT_COUNT)?;
    let subsample_size = Some(corpus.token_count()).filter(|&count| count < documents.corpus.token_count());
    let (alpha, beta) = (settings.number(keys::ALPHA), settings.number(keys::BETA));
    let create_inference = move |topic_count| {
        let model = LdaModel::new(topic_count, corpus.vocabulary_size(), alpha, beta)?;
        Ok(LdaInference::new(&model, &corpus, LdaAlgorithm::Variational, Start::Pilot)?)
    };
    let mut search =
        CountSearch::new(MAX_SEARCHED_TOPIC_COUNT, MAX_SEARCH_ITERATIONS, read_run_seed(settings), create_inference);
    search.subsample_size = subsample_size;
    Ok(search)
}

/// Scales α and β to the corpus, and then sets K to the number with the highest ELBO, or to its minimum.
pub async fn search_prior(mut settings: Settings, data: Dataset) -> Settings {
    let Ok(documents) = Documents::new(&data, &settings) else { return settings };
    if let Ok(model) = LdaModel::from_data(&documents.corpus, TYPICAL_TOPIC_COUNT) {
        settings.set_unchecked(keys::ALPHA, &[round::to_significant_digits(model.alpha().min(MAX_DEFAULT_ALPHA), 1)]);
        settings.set_unchecked(keys::BETA, &[round::to_significant_digits(model.beta(), 1)]);
    }
    if !settings.is_user_set(keys::CLUSTER_COUNT)
        && let Ok(search) = create_search(&settings, &documents)
        && let Some(topic_count) = search.select_count().await
    {
        let doubling_count = (documents.corpus.vocabulary_size() / BASE_VOCABULARY_SIZE).max(1).ilog2() as usize;
        let min_count = doubling_count.clamp(MIN_DEFAULT_TOPIC_COUNT_RANGE.0, MIN_DEFAULT_TOPIC_COUNT_RANGE.1);
        settings.set_unchecked(keys::CLUSTER_COUNT, &[topic_count.max(min_count) as f64]);
    }
    settings
}
