//! A run between two iterations, and its forecast.

use std::rc::Rc;

use super::posterior::HmmPosterior;
use super::probabilities::StateProbabilities;
use crate::iterative::Summary;
use crate::latent::limits::{MAX_HORIZON, check_count};
use crate::math::vector::combine_columns;
use crate::mixture::{ComponentDistribution, Family};
use crate::plain::{Plain, Value};
use crate::{Dirichlet, Distribution, Mixture, Result};

/// q after an iteration. It is cheap to clone, and holds a number for each time step and state.
#[derive(Clone, Debug)]
pub struct HmmState<F = ComponentDistribution> {
    /// 0 at the start.
    pub iteration: u32,
    /// The evidence lower bound, constants included.
    pub elbo: f64,
    /// q of each time step's state.
    pub probabilities: Rc<StateProbabilities>,
    /// The conjugate posterior given q of the states.
    pub posterior: Rc<HmmPosterior<F>>,
}

impl<F: Family> HmmState<F> {
    /// The probability of each state at each of the next `horizon` time steps, under the expected transition matrix.
    pub fn forecast_states(&self, horizon: usize) -> Vec<Vec<f64>> {
        let transitions: Vec<f64> = self.posterior.transitions.iter().flat_map(Dirichlet::mean).collect();
        let propagate = |current: &[f64]| {
            let mut next = vec![0.0; current.len()];
            combine_columns(&mut next, &transitions, current.len(), current);
            let total: f64 = next.iter().sum();
            next.into_iter().map(|probability| probability / total).collect::<Vec<f64>>()
        };
        let first = match self.probabilities.step_count().checked_sub(1) {
            Some(last) => propagate(&self.probabilities.iter_step(last).collect::<Vec<_>>()),
            None => self.posterior.initial.mean(),
        };
        std::iter::successors(Some(first), |current| Some(propagate(current))).take(horizon).collect()
    }

    /// The distribution of each of the next `horizon` observations, from 1 to [`MAX_HORIZON`]: the states' predictives,
    /// weighted by [`Self::forecast_states`].
    pub fn forecast(&self, horizon: f64) -> Result<Vec<Mixture>>
    where
        F::Predictive: Into<Distribution>,
    {
        let components: Vec<Distribution> =
            self.posterior.components.iter().map(|component| component.distribution.predictive().into()).collect();
        let weights = self.forecast_states(check_count("horizon", horizon, MAX_HORIZON)?);
        Ok(weights.into_iter().map(|weights| Mixture { weights, components: components.clone() }).collect())
    }
}

impl HmmState {
    /// Refuses a state whose components or their predictives overflowed or underflowed.
    pub fn check_representable(&self) -> Result<()> {
        for component in &self.posterior.components {
            Distribution::from(component.distribution.clone()).representable()?;
            component.distribution.predictive().representable()?;
        }
        Ok(())
    }
}

/// The state, but for its labels and probabilities.
impl<F: Family> Summary for HmmState<F> {
    fn to_properties(&self) -> Vec<(&'static str, Value)> {
        let HmmPosterior { initial, transitions, components } = &*self.posterior;
        vec![
            ("iteration", Value::Number(self.iteration.into())),
            ("elbo", self.elbo.into()),
            ("initial", initial.to_value()),
            ("transitions", Value::List(transitions.iter().map(Plain::to_value).collect())),
            ("components", Value::List(components.iter().map(|component| component.distribution.to_value()).collect())),
        ]
    }
}
