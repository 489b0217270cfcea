//! What the panels show of one iteration, and of the transition between two. Topics are in display order.

use std::rc::Rc;

use bayescope::Dirichlet;
use bayescope::latent::{LdaAlgorithm, LdaState};
use bayescope_scene::interval::Interval;
use bayescope_scene::iterative::Checkpoint;

use super::documents::Documents;
use super::tracer::TopicTracer;
use crate::ranking::find_max_index;

/// Each topic's most probable words are ranked up to this many.
pub const MAX_RANKED_WORDS: usize = 12;

pub struct Topic {
    pub posterior: Dirichlet,
    total: f64,
    /// Its fraction of the corpus's tokens.
    pub token_fraction: f64,
    /// In descending order of probability.
    pub top_words: Vec<usize>,
}

impl Topic {
    pub fn get_probability(&self, word: usize) -> f64 {
        self.posterior.alpha()[word] / self.total
    }
}

enum TokenTopics {
    /// ⟨ln φ⟩ of each topic, from which the responsibilities follow.
    WordLogs(Vec<Vec<f64>>),
    /// The sampled topic of each row of the data, as the run's index.
    Labels(Vec<u8>),
}

pub struct Snapshot {
    pub state: LdaState,
    pub topics: Vec<Topic>,
    order: Vec<usize>,
    token_topics: TokenTopics,
}

fn rank_words(weights: &[f64]) -> Vec<usize> {
    let mut ranked: Vec<usize> = Vec::new();
    for (word, &weight) in weights.iter().enumerate() {
        if ranked.get(MAX_RANKED_WORDS - 1).is_none_or(|&last| weights[last] < weight) {
            ranked.insert(ranked.partition_point(|&other| weights[other] >= weight), word);
            ranked.truncate(MAX_RANKED_WORDS);
        }
    }
    ranked
}

impl Snapshot {
    pub fn new(checkpoint: &Checkpoint<TopicTracer>, algorithm: LdaAlgorithm) -> Self {
        let state = checkpoint.state.clone();
        let token_counts = state.compute_topic_totals();
        let token_count = token_counts.iter().sum::<f64>().max(1.0);
        let order: Vec<usize> = checkpoint.annotation[..token_counts.len()].iter().map(|&index| index.into()).collect();
        let create_topic = |&index: &usize| {
            let posterior = state.compute_topic(index);
            let (total, top_words) = (posterior.total(), rank_words(posterior.alpha()));
            Topic { posterior, total, token_fraction: token_counts[index] / token_count, top_words }
        };
        let topics: Vec<Topic> = order.iter().map(create_topic).collect();
        let token_topics = match algorithm {
            LdaAlgorithm::Variational => {
                TokenTopics::WordLogs(topics.iter().map(|topic| topic.posterior.expected_logs()).collect())
            }
            LdaAlgorithm::CollapsedGibbs => TokenTopics::Labels(state.compute_labels()),
        };
        Self { state, topics, order, token_topics }
    }

    /// The posterior over the topic proportions of `document`.
    pub fn compute_document(&self, document: usize) -> Dirichlet {
        let posterior = self.state.compute_document(document);
        Dirichlet::new(self.order.iter().map(|&index| posterior.alpha()[index]).collect()).unwrap_or(posterior)
    }

    /// K weights for each of the `rows` of `document`: its responsibilities, or 1 for its sampled topic.
    pub fn compute_token_weights(&self, documents: &Documents, document: usize, rows: &[u32]) -> Vec<f64> {
        let mut weights = Vec::with_capacity(rows.len() * self.order.len());
        match &self.token_topics {
            TokenTopics::Labels(labels) => {
                for &row in rows {
                    weights.extend(self.order.iter().map(|&index| f64::from(index == labels[row as usize].into())));
                }
            }
            TokenTopics::WordLogs(word_logs) => {
                let document_logs = self.compute_document(document).expected_logs();
                for &row in rows {
                    let (start, word) = (weights.len(), documents.get_word(row));
                    weights.extend(word_logs.iter().zip(&document_logs).map(|(logs, log)| logs[word] + log));
                    let token_weights = &mut weights[start..];
                    let max_log = Interval::from_values(token_weights).max;
                    for weight in token_weights.iter_mut() {
                        *weight = libm::exp(*weight - max_log);
                    }
                    let total: f64 = token_weights.iter().sum();
                    for weight in token_weights {
                        *weight /= total;
                    }
                }
            }
        }
        weights
    }
}

/// A token's most probable topic.
#[derive(Clone, Copy)]
pub struct TokenColor {
    pub topic: usize,
    /// 0 if all topics are equally probable, and 1 if this one is certain.
    pub certainty: f64,
}

#[derive(Clone)]
pub struct Transition {
    pub documents: Rc<Documents>,
    pub previous: Rc<Snapshot>,
    pub current: Rc<Snapshot>,
    /// From 0 at `previous` to 1 at `current`.
    pub fraction: f64,
    /// The first document that the panels list.
    pub first_document: usize,
}

impl Transition {
    pub fn topic_count(&self) -> usize {
        self.current.topics.len()
    }

    pub fn interpolate(&self, get_value: impl Fn(&Snapshot) -> f64) -> f64 {
        Interval::new(get_value(&self.previous), get_value(&self.current)).lerp(self.fraction)
    }

    fn interpolate_all(&self, compute_values: &dyn Fn(&Snapshot) -> Vec<f64>) -> Vec<f64> {
        let mut values = compute_values(&self.current);
        if self.fraction < 1.0 {
            for (value, previous) in values.iter_mut().zip(compute_values(&self.previous)) {
                *value = Interval::new(previous, *value).lerp(self.fraction);
            }
        }
        values
    }

    pub fn compute_proportions(&self, document: usize) -> Vec<f64> {
        self.interpolate_all(&|snapshot| snapshot.compute_document(document).mean())
    }

    /// The color of each of the `rows` of `document`.
    pub fn compute_colors(&self, document: usize, rows: &[u32]) -> Vec<TokenColor> {
        let weights = self.interpolate_all(&|snapshot| snapshot.compute_token_weights(&self.documents, document, rows));
        let to_color = |weights: &[f64]| {
            let (topic, count) = (find_max_index(weights), weights.len() as f64);
            TokenColor {
                topic,
                certainty: if count > 1.0 { (weights[topic] * count - 1.0) / (count - 1.0) } else { 1.0 },
            }
        };
        weights.chunks(self.topic_count()).map(to_color).collect()
    }
}
