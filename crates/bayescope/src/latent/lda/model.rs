//! The topic model and its plain object.

use super::corpus::Corpus;
use crate::Result;
use crate::latent::limits::{MAX_COUNT_COMPONENTS, MAX_INDEX_COUNT, SHAPE_RANGE, check_count, check_range, read_count};
use crate::plain::{Field, Input, Plain, Value};

/// A default prior's pseudo-counts are this fraction of the counts that they are added to, within the range below.
const DEFAULT_PRIOR_FRACTION: f64 = 0.1;
const DEFAULT_CONCENTRATION_RANGE: (f64, f64) = (0.05, 0.5);

/// `θ_d` ~ Dir(α), φₖ ~ Dir(β), and each token of document d has a topic z ~ Cat(`θ_d`) and a word w ~ Cat(`φ_z`).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LdaModel {
    topic_count: usize,
    vocabulary_size: usize,
    alpha: f64,
    beta: f64,
}

impl LdaModel {
    /// Checks the parameters.
    pub fn new(topic_count: usize, vocabulary_size: usize, alpha: f64, beta: f64) -> Result<Self> {
        Ok(Self {
            topic_count: check_count("topicCount", topic_count as f64, MAX_COUNT_COMPONENTS)?,
            vocabulary_size: check_count("vocabularySize", vocabulary_size as f64, MAX_INDEX_COUNT)?,
            alpha: check_range("alpha", alpha, SHAPE_RANGE)?,
            beta: check_range("beta", beta, SHAPE_RANGE)?,
        })
    }

    /// The model whose priors are weak compared with a typical document and a typical topic of `corpus`.
    pub fn from_data(corpus: &Corpus, topic_count: usize) -> Result<Self> {
        let estimate_concentration = |row_count: usize| {
            let mean_count = corpus.token_count() as f64 / (row_count as f64 * topic_count as f64).max(1.0);
            (DEFAULT_PRIOR_FRACTION * mean_count).clamp(DEFAULT_CONCENTRATION_RANGE.0, DEFAULT_CONCENTRATION_RANGE.1)
        };
        let [alpha, beta] = [corpus.document_count(), corpus.vocabulary_size()].map(estimate_concentration);
        Self::new(topic_count, corpus.vocabulary_size(), alpha, beta)
    }

    /// K.
    pub fn topic_count(&self) -> usize {
        self.topic_count
    }

    /// V.
    pub fn vocabulary_size(&self) -> usize {
        self.vocabulary_size
    }

    /// The concentration of each topic in a document's prior.
    pub fn alpha(&self) -> f64 {
        self.alpha
    }

    /// The concentration of each word in a topic's prior.
    pub fn beta(&self) -> f64 {
        self.beta
    }

    /// V β.
    pub(super) fn beta_total(&self) -> f64 {
        self.vocabulary_size as f64 * self.beta
    }
}

impl Plain for LdaModel {
    fn to_value(&self) -> Value {
        Value::Object(vec![
            ("kind", Value::Tag("lda")),
            ("topicCount", Value::Number(self.topic_count as f64)),
            ("vocabularySize", Value::Number(self.vocabulary_size as f64)),
            ("alpha", self.alpha.into()),
            ("beta", self.beta.into()),
        ])
    }

    fn read<I: Input>(object: &Field<I>) -> std::result::Result<Self, I::Error> {
        object.get("kind")?.read_choice(&["lda"])?;
        object.check_keys(&["kind", "topicCount", "vocabularySize", "alpha", "beta"])?;
        object.prefix_error(Self::new(
            read_count(object, "topicCount", MAX_COUNT_COMPONENTS)?,
            read_count(object, "vocabularySize", MAX_INDEX_COUNT)?,
            object.get("alpha")?.read_number()?,
            object.get("beta")?.read_number()?,
        ))
    }
}
