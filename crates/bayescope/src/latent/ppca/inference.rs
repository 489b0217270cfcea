//! The variational algorithm and its initialization, as an [`Iterative`].

use std::rc::Rc;

use nalgebra::DVector;

use super::data::PpcaData;
use super::expansion::{LatentMap, find_principal_axes};
use super::model::PpcaModel;
use super::parameters::{LatentStatistics, Parameters};
use super::state::PpcaState;
use crate::iterative::{Iterative, Progress};
use crate::latent::gaussian_table::Layout;
use crate::latent::limits::{check_objective, check_table_size};
use crate::latent::start::{Start, create_start_rng};
use crate::latent::task::{Budget, Task};
use crate::{Gamma, Result};

/// The pilot fit first assumes a fraction of the residual variance as noise. It then acts as subspace iteration, and no
/// weak component is removed before it has found its direction.
const PILOT_NOISE_FRACTIONS: [f64; 12] = [0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.3, 0.3, 1.0, 1.0, 1.0, 1.0];
/// The noise variance of a random state, as a fraction of the data's variance.
const INITIAL_NOISE_FRACTION: f64 = 0.1;

/// Variational inference for one model and its data, with q = q(λ) Π q(`μ_d`) Π q(`w_d`) Π q(xₙ).
#[derive(Clone, Debug)]
pub struct PpcaInference {
    model: PpcaModel,
    data: PpcaData,
    start: Start,
}

impl PpcaInference {
    /// Checks that the run fits within the limits. [`Start::Guided`] is the same as [`Start::Random`] here.
    pub fn new(model: &PpcaModel, data: &PpcaData, start: Start) -> Result<Self> {
        let component_count = model.component_count();
        check_table_size("rows of data × componentCount", data.row_count(), component_count)?;
        check_table_size("columns of data × componentCount²", data.column_count(), component_count.pow(2))?;
        Ok(Self { model: *model, data: data.clone(), start })
    }

    /// The model.
    pub fn model(&self) -> &PpcaModel {
        &self.model
    }

    /// The data.
    pub fn data(&self) -> &PpcaData {
        &self.data
    }

    /// q(λ) with the optimal shape, and the mean 1 / `variance`.
    fn create_noise(&self, variance: f64) -> Gamma {
        let shape = self.model.noise_prior().shape + 0.5 * self.data.observed_count() as f64;
        Gamma { shape, rate: shape * variance }
    }

    /// Random loadings on the data's scale, and the column means.
    fn sample_parameters(&self, seed: u32) -> Parameters {
        let (layout, column_count) = (Layout::new(self.model.component_count()), self.data.column_count());
        let (variance, rng) = (self.data.compute_pooled_variance(), &mut create_start_rng(seed, 0));
        let loading_scale = (variance / layout.dimension as f64).sqrt();
        let noise = self.create_noise(INITIAL_NOISE_FRACTION * variance);
        let parameter_variance = 1.0 / (noise.mean() * (self.data.row_count() + 1) as f64);
        let mut weights = layout.create_table(column_count);
        for column in 0..column_count {
            let loadings: Vec<f64> = (0..layout.dimension).map(|_| loading_scale * rng.normal()).collect();
            layout.write_point(weights.row_mut(column), &loadings);
            layout.add_to_diagonal(weights.row_mut(column), parameter_variance);
        }
        Parameters {
            layout,
            weights,
            weight_log_determinant: -((column_count * layout.dimension) as f64) * libm::log(parameter_variance),
            offsets: vec![0.0; column_count],
            offset_variances: vec![parameter_variance; column_count],
            noise,
        }
    }

    /// Maps the latent space by `map`, and then updates q(W), q(μ) and q(λ).
    async fn update_parameters(
        &self,
        parameters: &mut Parameters,
        mut statistics: LatentStatistics,
        map: Option<LatentMap>,
        budget: &Budget,
    ) {
        let cells = &*self.data.0;
        if let Some(map) = map {
            map.apply(cells, parameters, &mut statistics, budget).await;
        }
        parameters.update_columns(&self.model, cells, &statistics, budget).await;
        parameters.noise = parameters.compute_residuals(cells, &statistics).compute_posterior(self.model.noise_prior());
    }

    async fn initialize(&self, seed: u32, budget: &Budget) -> Parameters {
        let (cells, mut parameters) = (&*self.data.0, self.sample_parameters(seed));
        if self.start != Start::Pilot {
            return parameters;
        }
        for noise_fraction in PILOT_NOISE_FRACTIONS {
            let (_, statistics) = parameters.infer_latents(cells, budget).await;
            let map = LatentMap::optimize(&self.model, cells, &parameters, &statistics);
            self.update_parameters(&mut parameters, statistics, map, budget).await;
            parameters.noise.rate *= noise_fraction;
        }
        let (_, statistics) = parameters.infer_latents(cells, budget).await;
        let shift = DVector::zeros(self.model.component_count());
        let rotation = LatentMap { matrix: find_principal_axes(&parameters), shift };
        self.update_parameters(&mut parameters, statistics, Some(rotation), budget).await;
        parameters
    }

    /// The parameters of `previous`, whose data had the same columns but other cells.
    fn transfer_parameters(&self, previous: &PpcaState) -> Parameters {
        let mut parameters = Parameters::clone(&previous.parameters);
        parameters.offsets = crate::math::vector::difference(&previous.compute_means(), &self.data.column_means());
        parameters.noise = self.create_noise(1.0 / parameters.noise.mean());
        parameters
    }

    async fn iterate(
        self,
        previous: Option<PpcaState>,
        seed: u32,
        iteration: u32,
        budget: Budget,
    ) -> Result<PpcaState> {
        let cells = &*self.data.0;
        let previous = previous.filter(|previous| {
            previous.data.column_count() == self.data.column_count()
                && previous.parameters.layout.dimension == self.model.component_count()
        });
        let parameters = match previous {
            Some(previous) if Rc::ptr_eq(&previous.data.0, &self.data.0) => {
                let mut parameters = Rc::unwrap_or_clone(previous.parameters);
                let map = LatentMap::optimize(&self.model, cells, &parameters, &previous.statistics);
                self.update_parameters(&mut parameters, Rc::unwrap_or_clone(previous.statistics), map, &budget).await;
                parameters
            }
            Some(previous) => self.transfer_parameters(&previous),
            None => self.initialize(seed, &budget).await,
        };
        let (latent_means, statistics) = parameters.infer_latents(cells, &budget).await;
        Ok(PpcaState {
            iteration,
            elbo: check_objective(parameters.compute_elbo(&self.model, cells, &statistics))?,
            data: self.data,
            parameters: parameters.into(),
            latent_means: latent_means.into(),
            statistics: statistics.into(),
        })
    }
}

impl Iterative for PpcaInference {
    type State = PpcaState;
    type Work = Task<PpcaState>;
    type Summary = PpcaState;

    fn begin_iteration(&self, previous: Option<&PpcaState>, seed: u32, iteration: u32) -> Self::Work {
        let layout = Layout::new(self.model.component_count());
        let cost = self.data.observed_count() as f64 * (layout.width() + 10) as f64
            + (self.data.row_count() + self.data.column_count()) as f64 * layout.solve_cost() as f64;
        Task::new(iteration, cost, |budget| self.clone().iterate(previous.cloned(), seed, iteration, budget))
    }

    fn advance(&self, work: &mut Self::Work) -> Result<Progress<PpcaState>> {
        work.advance()
    }

    fn summarize(&self, state: &PpcaState) -> PpcaState {
        state.clone()
    }
}
