//! A topic model's run between two iterations.

use std::rc::Rc;

use super::collapsed::Sample;
use super::corpus::Corpus;
use super::model::LdaModel;
use crate::Dirichlet;
use crate::iterative::Summary;
use crate::latent::counts::Factors;
use crate::latent::output::find_label;
use crate::latent::table::Table;
use crate::math::special::digamma;
use crate::plain::{Plain, Value};

#[derive(Clone, Debug)]
pub(super) enum Assignment {
    /// The expected counts that gave q(Θ) and q(Φ), and those under the optimal q(Z) for them.
    Expected {
        counts: Rc<Factors>,
        next_counts: Rc<Factors>,
    },
    Sampled(Rc<Sample>),
}

/// The topics and the documents' proportions after an iteration.
#[derive(Clone, Debug)]
pub struct LdaState {
    /// 0 at the start.
    pub iteration: u32,
    /// The ELBO, or for the sampler ln p(words, labels), constants included.
    pub objective: f64,
    pub(super) model: LdaModel,
    pub(super) corpus: Corpus,
    pub(super) assignment: Assignment,
}

impl LdaState {
    /// The posterior over the words of `topic`, given the labels or responsibilities.
    pub fn compute_topic(&self, topic: usize) -> Dirichlet {
        let get_count = |word| match &self.assignment {
            Assignment::Expected { counts, .. } => counts.columns.values(word)[topic],
            Assignment::Sampled(sample) => sample.get_word_count(word, topic),
        };
        Dirichlet { alpha: (0..self.model.vocabulary_size()).map(|word| self.model.beta() + get_count(word)).collect() }
    }

    /// The posterior over the topics of `document`, likewise.
    pub fn compute_document(&self, document: usize) -> Dirichlet {
        let get_count = |topic| match &self.assignment {
            Assignment::Expected { counts, .. } => counts.rows.values(document)[topic],
            Assignment::Sampled(sample) => sample.get_document_count(document, topic),
        };
        Dirichlet { alpha: (0..self.model.topic_count()).map(|topic| self.model.alpha() + get_count(topic)).collect() }
    }

    /// The number of tokens in each topic, or its expectation.
    pub fn compute_topic_totals(&self) -> Vec<f64> {
        match &self.assignment {
            Assignment::Expected { counts, .. } => counts.compute_totals(),
            Assignment::Sampled(sample) => {
                (0..self.model.topic_count()).map(|topic| sample.get_topic_count(topic)).collect()
            }
        }
    }

    /// Each token's topic, or its most probable one, in the order of the data's rows.
    pub fn compute_labels(&self) -> Vec<u8> {
        let tokens = &self.corpus.0;
        let mut labels = vec![0; tokens.rows.len()];
        match &self.assignment {
            Assignment::Sampled(sample) => {
                tokens.rows.iter().zip(&sample.labels).for_each(|(&row, &label)| labels[row as usize] = label);
            }
            Assignment::Expected { counts, .. } => {
                let normalizers: Vec<f64> =
                    counts.compute_totals().iter().map(|total| digamma(self.model.beta_total() + total)).collect();
                let word_logs = Table::from_fn(counts.columns.row_count(), normalizers.len(), &mut |word, topic| {
                    digamma(self.model.beta() + counts.columns.values(word)[topic]) - normalizers[topic]
                });
                for document in 0..self.corpus.document_count() {
                    let document_logs = self.compute_document(document).expected_logs();
                    for token in tokens.get_document_range(document) {
                        let logs = word_logs.values(tokens.words[token] as usize).iter().zip(&document_logs);
                        labels[tokens.rows[token] as usize] = find_label(logs.map(|(a, b)| a + b));
                    }
                }
            }
        }
        labels
    }
}

/// The state, but for its labels.
impl Summary for LdaState {
    fn to_properties(&self) -> Vec<(&'static str, Value)> {
        let objective_name = if matches!(self.assignment, Assignment::Sampled(_)) { "logJoint" } else { "elbo" };
        let topics = (0..self.model.topic_count()).map(|topic| self.compute_topic(topic).to_value());
        let documents = (0..self.corpus.document_count()).map(|document| self.compute_document(document).to_value());
        vec![
            ("iteration", Value::Number(self.iteration.into())),
            (objective_name, self.objective.into()),
            ("topics", Value::List(topics.collect())),
            ("documents", Value::List(documents.collect())),
        ]
    }
}
