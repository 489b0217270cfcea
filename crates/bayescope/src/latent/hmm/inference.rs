//! The two algorithms and their initialization, as an [`Iterative`].

use super::candidates::{CANDIDATES, Candidate, find_labels, run_kmeans, sort_labels, subsample_series};
use super::chain::{Chain, estimate_emission_cost};
use super::forward_backward::infer_structured;
use super::mean_field::infer_mean_field;
use super::model::HmmModel;
use super::posterior::HmmPosterior;
use super::state::HmmState;
use crate::iterative::{Iterative, Progress};
use crate::latent::limits::{check_objective, check_table_size, create_overflow_error};
use crate::latent::start::{Start, create_start_rng, create_subsample_rng};
use crate::latent::task::{Budget, Task};
use crate::mixture::kmeans::{KMeansInitializer, sample_index};
use crate::mixture::{Classifier, ComponentDistribution, Family, Points};
use crate::{Result, Rng};

/// A pilot fit stops after this many iterations, or once one gains less than the tolerance in nats.
const MAX_PILOT_ITERATIONS: usize = 25;
const PILOT_TOLERANCE: f64 = 0.01;

/// The family of q(S).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HmmAlgorithm {
    /// Keeps the chain whole, and updates it by forward–backward.
    Structured,
    /// Separates the time steps.
    MeanField,
}

impl HmmAlgorithm {
    /// The value of `algorithm` in JavaScript.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Structured => "variational",
            Self::MeanField => "mean-field",
        }
    }
}

/// One hidden Markov model, one algorithm and its series.
#[derive(Clone, Debug)]
pub struct HmmInference<F: Family = ComponentDistribution> {
    model: HmmModel<F>,
    points: Points,
    algorithm: HmmAlgorithm,
    start: Start,
}

impl<F: Family> HmmInference<F> {
    /// Checks that `points` fit the model, and the run within the limits.
    pub fn new(model: &HmmModel<F>, points: &Points, algorithm: HmmAlgorithm, start: Start) -> Result<Self> {
        model.mixture().check_points(points)?;
        check_table_size("rows of data × states", points.len(), model.state_count())?;
        Ok(Self { model: model.clone(), points: points.clone(), algorithm, start })
    }

    /// The model.
    pub fn model(&self) -> &HmmModel<F> {
        &self.model
    }

    /// The data.
    pub fn points(&self) -> &Points {
        &self.points
    }

    /// The algorithm.
    pub fn algorithm(&self) -> HmmAlgorithm {
        self.algorithm
    }

    async fn create_state(&self, points: &Points, chain: Chain, budget: &Budget) -> Result<HmmState<F>> {
        let (posterior, elbo) = HmmPosterior::fit(&self.model, points, &chain, budget).await;
        let (probabilities, posterior) = (chain.probabilities.into(), posterior.into());
        Ok(HmmState { iteration: 0, elbo: check_objective(elbo)?, probabilities, posterior })
    }

    /// Updates q(S) on `points`, and then the parameters. `previous` may be a state of another series.
    async fn update(&self, points: &Points, previous: &HmmState<F>, budget: &Budget) -> Result<HmmState<F>> {
        let logs = previous.posterior.compute_expected_logs();
        let chain = match self.algorithm {
            HmmAlgorithm::Structured => infer_structured(&logs, points, budget).await,
            HmmAlgorithm::MeanField => {
                let probabilities =
                    Some(&*previous.probabilities).filter(|previous| previous.step_count() == points.len());
                infer_mean_field(&logs, points, probabilities, budget).await
            }
        };
        self.create_state(points, chain, budget).await
    }

    async fn find_first_labels(&self, candidate: Candidate, points: &Points, rng: Rng, budget: &Budget) -> Vec<u8> {
        let (columns, state_count, prior) = (points.columns(), self.model.state_count(), self.model.prior());
        let mut labels = if let Candidate::WhitenedValues = candidate {
            let mut kmeans = KMeansInitializer::transformed(columns, &|point| prior.whiten(point), state_count, rng);
            run_kmeans(&mut kmeans, columns.len(), state_count, budget).await;
            Classifier(kmeans.centers().map(|center| prior.whitened_score(center)).collect()).labels(columns)
        } else {
            find_labels(candidate, columns, state_count, rng, budget).await
        };
        // Segments stay in order of time, which suits a left-to-right prior.
        if !matches!(candidate, Candidate::Segments) {
            sort_labels(&mut labels, &columns[0], state_count);
        }
        labels
    }

    /// The state that the pilot fit from `labels` offers as a start, and its final ELBO.
    async fn fit_pilot(&self, points: &Points, labels: &[u8], budget: &Budget) -> Result<(HmmState<F>, f64)> {
        let chain = Chain::from_labels(self.model.state_count(), labels.len(), &mut |step| labels[step], budget).await;
        let first = self.create_state(points, chain, budget).await?;
        let mut state = first.clone();
        for _ in 0..MAX_PILOT_ITERATIONS {
            let previous_elbo = state.elbo;
            state = self.update(points, &state, budget).await?;
            if state.elbo - previous_elbo < PILOT_TOLERANCE {
                break;
            }
        }
        let elbo = state.elbo;
        Ok((if self.start == Start::Guided { first } else { state }, elbo))
    }

    async fn initialize(&self, seed: u32, budget: &Budget) -> Result<HmmState<F>> {
        let state_count = self.model.state_count();
        if self.start == Start::Random || state_count == 1 || self.points.is_empty() {
            let rng = &mut create_start_rng(seed, 0);
            let mut sample_label = |_| sample_index(state_count, rng) as u8;
            let chain = Chain::from_labels(state_count, self.points.len(), &mut sample_label, budget).await;
            return self.create_state(&self.points, chain, budget).await;
        }
        let subsample = subsample_series(self.points.columns(), &mut create_subsample_rng(seed));
        let subsample = subsample.map(|columns| self.model.points(columns)).transpose()?;
        let points = subsample.as_ref().unwrap_or(&self.points);
        let mut best = None::<(HmmState<F>, f64)>;
        for (index, candidate) in CANDIDATES.into_iter().enumerate() {
            let labels = self.find_first_labels(candidate, points, create_start_rng(seed, index), budget).await;
            // A fit whose numbers overflow is no candidate, and fits that reach one optimum do not replace the first.
            if let Ok(fit) = self.fit_pilot(points, &labels, budget).await
                && best.as_ref().is_none_or(|best| fit.1 > best.1 + 10.0 * PILOT_TOLERANCE)
            {
                best = Some(fit);
            }
        }
        let (state, _) = best.ok_or_else(create_overflow_error)?;
        if subsample.is_some() { self.update(&self.points, &state, budget).await } else { Ok(state) }
    }

    async fn iterate(
        self,
        previous: Option<HmmState<F>>,
        seed: u32,
        iteration: u32,
        budget: Budget,
    ) -> Result<HmmState<F>> {
        let previous = previous.filter(|previous| {
            let (components, prior) = (&previous.posterior.components, self.model.prior());
            components.len() == self.model.state_count()
                && components[0].distribution.column_count() == prior.column_count()
                && components[0].distribution.support() == prior.support()
        });
        let state = match previous {
            Some(previous) => self.update(&self.points, &previous, &budget).await?,
            None => self.initialize(seed, &budget).await?,
        };
        Ok(HmmState { iteration, ..state })
    }
}

impl<F: Family> Iterative for HmmInference<F> {
    type State = HmmState<F>;
    type Work = Task<HmmState<F>>;
    type Summary = HmmState<F>;

    fn begin_iteration(&self, previous: Option<&HmmState<F>>, seed: u32, iteration: u32) -> Self::Work {
        let state_count = self.model.state_count();
        let step_cost =
            3 * state_count * (state_count + 10) + 60 + 2 * estimate_emission_cost(&self.points, state_count);
        let cost = self.points.len() as f64 * step_cost as f64;
        Task::new(iteration, cost, |budget| self.clone().iterate(previous.cloned(), seed, iteration, budget))
    }

    fn advance(&self, work: &mut Self::Work) -> Result<Progress<HmmState<F>>> {
        work.advance()
    }

    fn summarize(&self, state: &HmmState<F>) -> HmmState<F> {
        state.clone()
    }
}
