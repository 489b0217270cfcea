//! The variational algorithm and its initialization, as an [`Iterative`].

use std::rc::Rc;

use nalgebra::{DMatrix, DVector};

use super::data::TensorData;
use super::factor_prior::FactorPrior;
use super::fibers::Fibers;
use super::model::TensorModel;
use super::passes::Updater;
use super::state::{Factor, TensorState};
use crate::Result;
use crate::iterative::{Iterative, Progress};
use crate::latent::gaussian_table::Layout;
use crate::latent::limits::{check_objective, check_table_size, create_overflow_error};
use crate::latent::noise::Residuals;
use crate::latent::start::{Start, create_start_rng};
use crate::latent::task::{Budget, Task};
use crate::math::special::LN_2PI;

/// A random state's noise variance, as a fraction of the data's variance.
const INITIAL_NOISE_FRACTION: f64 = 0.1;
/// During its warm-up a pilot fit assumes one of these fractions of the residual variance as noise, and keeps its
/// initial priors. With the full variance, a component that has not found its direction yet shrinks to 0 for good.
const WARMUP_NOISE_FRACTIONS: [f64; 3] = [0.1, 0.01, 0.3];
const WARMUP_ITERATIONS: usize = 15;
const PILOT_ITERATIONS: usize = 15;
/// There are as many pilot fits as give this cost for one iteration of each, within the range below.
const CANDIDATE_ITERATION_COST: f64 = 2e7;
const CANDIDATE_COUNT_RANGE: (usize, usize) = (3, 9);

/// Variational inference for one model and its data. q splits over λ, each factor's (μ, Λ), and its columns.
#[derive(Clone, Debug)]
pub struct TensorInference {
    model: Rc<TensorModel>,
    data: TensorData,
    start: Start,
}

impl TensorInference {
    /// Checks that the run fits within the limits.
    pub fn new(model: &TensorModel, data: &TensorData, start: Start) -> Result<Self> {
        let (index_count, width) = (data.shape().iter().sum(), model.component_count().pow(2));
        check_table_size("(rows + columns + time steps) × componentCount²", index_count, width)?;
        Ok(Self { model: model.clone().into(), data: data.clone(), start })
    }

    /// The model.
    pub fn model(&self) -> &TensorModel {
        &self.model
    }

    /// The data.
    pub fn data(&self) -> &TensorData {
        &self.data
    }

    fn estimate_iteration_cost(&self) -> f64 {
        let (layout, index_count) =
            (Layout::new(self.model.component_count()), self.data.shape().iter().sum::<usize>());
        let estimate_pass_cost = |fibers: &Fibers| fibers.estimate_cost(0..fibers.inner_indices.len(), layout.width());
        self.data.0.fibers.iter().map(estimate_pass_cost).sum::<f64>() + index_count as f64 * layout.solve_cost() as f64
    }

    /// Updates U, V, S, the priors and the noise in turn, from `factors` and the expected noise precision.
    async fn update(&self, factors: &[Factor; 3], noise_precision: f64, budget: &Budget) -> Result<TensorState> {
        let (layout, prior) = (Layout::new(self.model.component_count()), self.model.prior());
        let updater = Updater { cells: &self.data.0, layout, noise_precision, budget };
        let ([rows, columns], sums) = updater.update_rows_and_columns(factors).await;
        let old_times = &factors[2];
        let times = updater.update_times(&sums, old_times.moments.clone(), &old_times.prior).await;

        let sum_of_squares = updater.compute_squared_residuals(&sums, &times.moments);
        let residuals = Residuals { count: self.data.cell_count() as f64, sum_of_squares };
        let noise = residuals.compute_posterior(self.model.noise_prior());
        let entry_count = (self.data.shape().iter().sum::<usize>() * layout.dimension) as f64;
        let log_determinant = rows.log_determinant + columns.log_determinant + times.log_determinant;
        let entropy = 0.5 * (entry_count * (1.0 + LN_2PI) - log_determinant);
        let data_terms = check_objective(residuals.compute_elbo_terms(self.model.noise_prior(), noise) + entropy)?;

        let (row_prior, row_terms) = FactorPrior::fit_independent(prior, &rows.moments);
        let (column_prior, column_terms) = FactorPrior::fit_independent(prior, &columns.moments);
        let (time_prior, time_terms) = FactorPrior::fit_random_walk(prior, &times.moments)?;
        budget.record_work(20 * layout.solve_cost() + 10_000).await;
        let factors = [(rows, row_prior), (columns, column_prior), (times, time_prior)]
            .map(|(update, prior)| Factor { moments: update.moments, prior });
        let elbo = check_objective(data_terms + row_terms + column_terms + time_terms)?;
        Ok(TensorState { iteration: 0, elbo, noise, factors: factors.into() })
    }

    /// Random points on the data's scale, with priors as wide. `time_persistence` is the autocorrelation of S.
    fn sample_factors(&self, seed: u32, candidate: usize, time_persistence: f64) -> [Factor; 3] {
        let layout = Layout::new(self.model.component_count());
        let (variance, rng) =
            (self.data.compute_factor_variance(layout.dimension), &mut create_start_rng(seed, candidate));
        let prior = FactorPrior {
            mean: DVector::zeros(layout.dimension),
            precision: DMatrix::identity(layout.dimension, layout.dimension) / variance,
        };
        let [row_count, column_count, time_count] = self.data.shape();
        [(row_count, 0.0), (column_count, 0.0), (time_count, time_persistence)].map(|(count, persistence)| {
            let (mut moments, mut point) = (layout.create_table(count), vec![0.0; layout.dimension]);
            for index in 0..count {
                let weight = if index == 0 { 0.0 } else { persistence };
                for entry in &mut point {
                    *entry = weight * *entry + (variance * (1.0 - weight * weight)).sqrt() * rng.normal();
                }
                layout.write_point(moments.row_mut(index), &point);
            }
            Factor { moments, prior: prior.clone() }
        })
    }

    /// A random state after `iteration_count` iterations of warm-up, and one more.
    async fn warm_up(
        &self,
        seed: u32,
        candidate: usize,
        iteration_count: usize,
        budget: &Budget,
    ) -> Result<TensorState> {
        let mut factors = self.sample_factors(seed, candidate, if candidate.is_multiple_of(2) { 0.99 } else { 0.5 });
        let mut noise_precision = 1.0 / (INITIAL_NOISE_FRACTION * self.data.compute_variance());
        for _ in 0..iteration_count {
            let state = self.update(&factors, noise_precision, budget).await?;
            noise_precision = state.noise.mean() / WARMUP_NOISE_FRACTIONS[candidate % WARMUP_NOISE_FRACTIONS.len()];
            for (factor, updated) in factors.iter_mut().zip(Rc::unwrap_or_clone(state.factors)) {
                factor.moments = updated.moments;
            }
        }
        self.update(&factors, noise_precision, budget).await
    }

    async fn initialize(&self, seed: u32, budget: &Budget) -> Result<TensorState> {
        if self.start == Start::Random {
            return self.warm_up(seed, 0, 0, budget).await;
        }
        let fit_candidate = async |candidate| -> Result<(TensorState, f64)> {
            let first = self.warm_up(seed, candidate, WARMUP_ITERATIONS, budget).await?;
            let mut state = first.clone();
            for _ in 0..PILOT_ITERATIONS {
                state = self.update(&state.factors, state.noise.mean(), budget).await?;
            }
            let elbo = state.elbo;
            Ok((if self.start == Start::Guided { first } else { state }, elbo))
        };
        let candidate_count = (CANDIDATE_ITERATION_COST / self.estimate_iteration_cost()) as usize;
        let mut best = None::<(TensorState, f64)>;
        for candidate in 0..candidate_count.clamp(CANDIDATE_COUNT_RANGE.0, CANDIDATE_COUNT_RANGE.1) {
            // A fit whose numbers overflow is no candidate.
            if let Ok(fit) = fit_candidate(candidate).await
                && best.as_ref().is_none_or(|best| fit.1 > best.1)
            {
                best = Some(fit);
            }
        }
        best.map(|(state, _)| state).ok_or_else(create_overflow_error)
    }

    async fn iterate(
        self,
        previous: Option<TensorState>,
        seed: u32,
        iteration: u32,
        budget: Budget,
    ) -> Result<TensorState> {
        let previous = previous.filter(|previous| {
            previous.shape() == self.data.shape() && previous.layout().dimension == self.model.component_count()
        });
        let state = match previous {
            Some(previous) => self.update(&previous.factors, previous.noise.mean(), &budget).await?,
            None => self.initialize(seed, &budget).await?,
        };
        Ok(TensorState { iteration, ..state })
    }
}

impl Iterative for TensorInference {
    type State = TensorState;
    type Work = Task<TensorState>;
    type Summary = TensorState;

    fn begin_iteration(&self, previous: Option<&TensorState>, seed: u32, iteration: u32) -> Self::Work {
        let cost = self.estimate_iteration_cost();
        Task::new(iteration, cost, |budget| self.clone().iterate(previous.cloned(), seed, iteration, budget))
    }

    fn advance(&self, work: &mut Self::Work) -> Result<Progress<TensorState>> {
        work.advance()
    }

    fn summarize(&self, state: &TensorState) -> TensorState {
        state.clone()
    }
}
