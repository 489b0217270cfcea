//! The three methods as one [`Iterative`], so that they can run side by side.

use std::ops::Range;

use bayescope::iterative::{Iterative, Progress, Summary};
use bayescope::latent::{HmmAlgorithm, HmmInference, HmmModel, HmmPosterior, HmmState, MAX_STATES, Start};
use bayescope::mixture::{self, Assignment, Cluster, MixtureInference, Points};
use bayescope::plain::Value;
use bayescope::{Dirichlet, Result};
use bayescope_scene::iterative::Tracer;

use super::emission::estimate_moments;
use crate::latent::{LatentInference, Restarted};
use crate::ranking::sort_indices;

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Structured,
    MeanField,
    /// A variational mixture of the same components, which ignores the order of the rows.
    Mixture,
}

impl Method {
    pub const ALL: [Self; 3] = [Self::Structured, Self::MeanField, Self::Mixture];

    /// The value of `algorithm` in the results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Structured => HmmAlgorithm::Structured.name(),
            Self::MeanField => HmmAlgorithm::MeanField.name(),
            Self::Mixture => "mixture",
        }
    }
}

#[derive(Clone)]
pub enum SeriesInference {
    Chain(HmmInference),
    Mixture(MixtureInference),
}

#[derive(Clone)]
pub enum SeriesState {
    Chain(HmmState),
    Mixture(mixture::State),
}

/// For each state as it is numbered on the page, its index in the run.
pub type StateOrder = [u8; MAX_STATES];

impl SeriesInference {
    pub fn new(model: &HmmModel, points: &Points, method: Method, start: Start) -> Result<Self> {
        let algorithm = match method {
            Method::Structured => HmmAlgorithm::Structured,
            Method::MeanField => HmmAlgorithm::MeanField,
            Method::Mixture => {
                let start = if start == Start::Random { mixture::Start::Random } else { mixture::Start::Whitened };
                return MixtureInference::new(model.mixture(), points, mixture::Algorithm::Variational, start)
                    .map(Self::Mixture);
            }
        };
        HmmInference::new(model, points, algorithm, start).map(Self::Chain)
    }
}

impl Iterative for SeriesInference {
    type State = SeriesState;
    type Work = Box<dyn FnMut() -> Result<Progress<SeriesState>>>;
    type Summary = SeriesState;

    fn begin_iteration(&self, previous: Option<&SeriesState>, seed: u32, iteration: u32) -> Self::Work {
        match self.clone() {
            Self::Chain(inference) => {
                let previous = if let Some(SeriesState::Chain(state)) = previous { Some(state) } else { None };
                let mut work = inference.begin_iteration(previous, seed, iteration);
                Box::new(move || Ok(inference.advance(&mut work)?.map(SeriesState::Chain)))
            }
            Self::Mixture(inference) => {
                let previous = if let Some(SeriesState::Mixture(state)) = previous { Some(state) } else { None };
                let mut work = inference.begin_iteration(previous, seed, iteration);
                Box::new(move || Ok(inference.advance(&mut work)?.map(SeriesState::Mixture)))
            }
        }
    }

    fn advance(&self, work: &mut Self::Work) -> Result<Progress<SeriesState>> {
        work()
    }

    fn summarize(&self, state: &SeriesState) -> SeriesState {
        state.clone()
    }
}

impl LatentInference for SeriesInference {
    fn get_elbo(state: &SeriesState) -> f64 {
        state.elbo()
    }
}

/// The properties that do not depend on the order of the states.
impl Summary for SeriesState {
    fn to_properties(&self) -> Vec<(&'static str, Value)> {
        vec![("elbo", self.elbo().into())]
    }
}

/// `values` in the order of the page.
fn permute_states<T: Clone>(values: &[T], order: &StateOrder) -> Vec<T> {
    order[..values.len()].iter().map(|&index| values[usize::from(index)].clone()).collect()
}

impl SeriesState {
    pub fn elbo(&self) -> f64 {
        match self {
            Self::Chain(state) => state.elbo,
            Self::Mixture(state) => state.objective,
        }
    }

    fn components(&self) -> &[Cluster<mixture::ComponentDistribution>] {
        match self {
            Self::Chain(state) => &state.posterior.components,
            Self::Mixture(state) => &state.posterior.clusters,
        }
    }

    /// A mixture is the chain whose initial distribution and every row of transitions are the mixing weights.
    pub fn to_posterior(&self, order: &StateOrder) -> Result<HmmPosterior> {
        let components = permute_states(self.components(), order);
        let (initial, rows) = match self {
            Self::Chain(state) => (&state.posterior.initial, permute_states(&state.posterior.transitions, order)),
            Self::Mixture(state) => (&state.posterior.weights, vec![state.posterior.weights.clone(); components.len()]),
        };
        let permute_dirichlet = |dirichlet: &Dirichlet| Dirichlet::new(permute_states(dirichlet.alpha(), order));
        let transitions = rows.iter().map(permute_dirichlet).collect::<Result<_>>()?;
        Ok(HmmPosterior { initial: permute_dirichlet(initial)?, transitions, components })
    }

    /// For each of `rows` of the fitted `columns`, the probability of each state, row-major.
    pub fn compute_probabilities(&self, columns: &[Vec<f64>], rows: Range<usize>, order: &StateOrder) -> Vec<f64> {
        let state_count = self.components().len();
        let mut ranks = [0; MAX_STATES];
        order[..state_count].iter().enumerate().for_each(|(rank, &index)| ranks[usize::from(index)] = rank);
        let mut probabilities = vec![0.0; rows.len() * state_count];
        let mut store = |offset: usize, index: usize, value| probabilities[offset * state_count + ranks[index]] = value;
        match self {
            Self::Chain(state) => {
                for (offset, row) in rows.enumerate() {
                    state
                        .probabilities
                        .iter_step(row)
                        .enumerate()
                        .for_each(|(index, value)| store(offset, index, value));
                }
            }
            Self::Mixture(mixture::State { assignment: Assignment::Labels(labels), .. }) => {
                labels[rows].iter().enumerate().for_each(|(offset, &label)| store(offset, label.into(), 1.0));
            }
            Self::Mixture(mixture::State { assignment: Assignment::Responsibilities(classifier), .. }) => {
                let columns: Vec<Vec<f64>> = columns.iter().map(|column| column[rows.clone()].to_vec()).collect();
                classifier.for_each_responsibility(&columns, &mut |start, index, values| {
                    values.iter().enumerate().for_each(|(offset, &value)| store(start + offset, index, value));
                });
            }
        }
        probabilities
    }

    /// The probability of each state at each of the next `horizon` time steps, row-major.
    pub fn forecast_states(&self, horizon: usize, order: &StateOrder) -> Vec<f64> {
        let steps = match self {
            Self::Chain(state) => state.forecast_states(horizon),
            Self::Mixture(state) => vec![state.posterior.weights.mean(); horizon],
        };
        steps.iter().flat_map(|probabilities| permute_states(probabilities, order)).collect()
    }
}

#[derive(Clone)]
pub struct SeriesTracer;

impl Tracer for SeriesTracer {
    type Inference = Restarted<SeriesInference>;
    type Record = f64;
    type Annotation = StateOrder;

    fn record(&mut self, state: &SeriesState, _: bool) -> f64 {
        state.elbo()
    }

    /// States are numbered by ascending mean at the end of the precomputed run, with the empty ones last.
    fn annotate_precomputed(&self, state: &SeriesState) -> StateOrder {
        let get_key = |component: &Cluster<_>| {
            if component.is_occupied() { estimate_moments(&component.distribution, 0)[0] } else { f64::INFINITY }
        };
        sort_indices(&state.components().iter().map(get_key).collect::<Vec<_>>())
    }
}
