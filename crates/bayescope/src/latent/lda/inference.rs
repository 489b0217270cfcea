//! The two algorithms, as an [`Iterative`].

use std::rc::Rc;

use super::collapsed::{LogRisingTable, Sample, estimate_token_cost};
use super::corpus::Corpus;
use super::model::LdaModel;
use super::state::{Assignment, LdaState};
use crate::iterative::{Iterative, Progress};
use crate::latent::counts::{Factors, estimate_pass_cost, find_initial_weights, update_allocation};
use crate::latent::limits::{check_objective, check_table_size};
use crate::latent::start::{Start, create_label_rng};
use crate::latent::task::{Budget, Task};
use crate::math::special::{digamma, log_rising};
use crate::{Result, check};

/// How a topic model is fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LdaAlgorithm {
    /// Coordinate ascent on q(Z) q(Θ) q(Φ).
    Variational,
    /// Samples each token's topic given all the others, with Θ and Φ integrated out.
    CollapsedGibbs,
}

impl LdaAlgorithm {
    /// The value of `algorithm` in JavaScript.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Variational => "variational",
            Self::CollapsedGibbs => "collapsed-gibbs",
        }
    }
}

/// One topic model, one algorithm and its corpus. The sampler resumes only from a state of the same [`Corpus`].
#[derive(Clone, Debug)]
pub struct LdaInference {
    model: LdaModel,
    corpus: Corpus,
    algorithm: LdaAlgorithm,
    start: Start,
    /// The term of both objectives that depends only on the documents' lengths.
    length_term: f64,
    /// For α and for β.
    log_rising_tables: Rc<[LogRisingTable; 2]>,
}

impl LdaInference {
    /// Checks that `corpus` fits the model, and the run within the limits.
    pub fn new(model: &LdaModel, corpus: &Corpus, algorithm: LdaAlgorithm, start: Start) -> Result<Self> {
        check::length("vocabulary", corpus.vocabulary_size(), model.vocabulary_size())?;
        let factor_length = corpus.document_count() + corpus.vocabulary_size();
        check_table_size("(documents + vocabularySize) × topicCount", factor_length, model.topic_count())?;
        let alpha_total = model.topic_count() as f64 * model.alpha();
        let length_term = (0..corpus.document_count())
            .map(|document| -log_rising(alpha_total, corpus.document_length(document) as f64))
            .sum();
        let tables = [model.alpha(), model.beta()].map(|shape| LogRisingTable::new(shape, corpus.token_count()));
        Ok(Self {
            model: *model,
            corpus: corpus.clone(),
            algorithm,
            start,
            length_term,
            log_rising_tables: tables.into(),
        })
    }

    /// The model.
    pub fn model(&self) -> &LdaModel {
        &self.model
    }

    /// The data.
    pub fn corpus(&self) -> &Corpus {
        &self.corpus
    }

    /// The algorithm.
    pub fn algorithm(&self) -> LdaAlgorithm {
        self.algorithm
    }

    async fn update_variational(&self, counts: Rc<Factors>, budget: &Budget) -> (Assignment, f64) {
        let (model, totals) = (&self.model, counts.compute_totals());
        let log_scales: Vec<f64> = totals.iter().map(|total| -digamma(model.beta_total() + total)).collect();
        let topic_terms: f64 = (totals.iter().zip(&log_scales))
            .map(|(&total, log_scale)| -log_rising(model.beta_total(), total) - total * log_scale)
            .sum();
        // A document's ψ(Σα) scales all its weights alike, and cancels with its term of the KL divergence.
        let shapes = (model.alpha(), model.beta());
        let (next_counts, terms) = update_allocation(&self.corpus.0.cells, &counts, shapes, &log_scales, budget).await;
        (Assignment::Expected { counts, next_counts: next_counts.into() }, terms + topic_terms)
    }

    async fn evaluate_sample(&self, sample: Sample, budget: &Budget) -> (Assignment, f64) {
        let topic_terms: f64 = (0..self.model.topic_count())
            .map(|topic| -log_rising(self.model.beta_total(), sample.get_topic_count(topic)))
            .sum();
        let terms = sample.sum_count_terms(&self.log_rising_tables, budget).await;
        (Assignment::Sampled(sample.into()), terms + topic_terms)
    }

    async fn iterate(self, previous: Option<LdaState>, seed: u32, iteration: u32, budget: Budget) -> Result<LdaState> {
        let (tokens, topic_count) = (&*self.corpus.0, self.model.topic_count());
        let rng = &mut create_label_rng(seed, iteration);
        let has_same_tokens = previous.as_ref().is_some_and(|previous| {
            Rc::ptr_eq(&previous.corpus.0, &self.corpus.0) && previous.model.topic_count() == topic_count
        });
        let (assignment, terms) = match (self.algorithm, previous.map(|previous| previous.assignment)) {
            (LdaAlgorithm::Variational, Some(Assignment::Expected { next_counts, .. }))
                if next_counts.has_shape(&tokens.cells, topic_count) =>
            {
                self.update_variational(next_counts, &budget).await
            }
            (LdaAlgorithm::CollapsedGibbs, Some(Assignment::Sampled(sample))) if has_same_tokens => {
                let mut sample = Rc::unwrap_or_clone(sample);
                sample.sweep(&self.model, tokens, rng, &budget).await;
                self.evaluate_sample(sample, &budget).await
            }
            (algorithm, _) => {
                let weights = find_initial_weights(&tokens.cells, topic_count, self.start, seed, &budget).await;
                if algorithm == LdaAlgorithm::Variational {
                    self.update_variational(weights.allocate(&tokens.cells, &budget).await.0.into(), &budget).await
                } else {
                    self.evaluate_sample(Sample::from_weights(tokens, &weights, rng, &budget).await, &budget).await
                }
            }
        };
        let objective = check_objective(terms + self.length_term)?;
        Ok(LdaState { iteration, objective, model: self.model, corpus: self.corpus, assignment })
    }
}

impl Iterative for LdaInference {
    type State = LdaState;
    type Work = Task<LdaState>;
    type Summary = LdaState;

    fn begin_iteration(&self, previous: Option<&LdaState>, seed: u32, iteration: u32) -> Self::Work {
        let topic_count = self.model.topic_count();
        let cost = match self.algorithm {
            LdaAlgorithm::Variational => estimate_pass_cost(&self.corpus.0.cells, topic_count),
            LdaAlgorithm::CollapsedGibbs => (self.corpus.token_count() * estimate_token_cost(topic_count)) as f64,
        };
        Task::new(iteration, cost, |budget| self.clone().iterate(previous.cloned(), seed, iteration, budget))
    }

    fn advance(&self, work: &mut Self::Work) -> Result<Progress<LdaState>> {
        work.advance()
    }

    fn summarize(&self, state: &LdaState) -> LdaState {
        state.clone()
    }
}
