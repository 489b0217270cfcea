//! The state of a chain between iterations.

use std::rc::Rc;

use super::adaptation::{MetricAdaptation, StepSizeAdaptation};
use super::approximation::GaussianApproximation;
use super::integrator::Integrator;
use super::kernel::{Termination, Transition};
use super::mean_field::MeanField;
use super::metric::Metric;
use super::point::Point;
use crate::iterative::Summary;
use crate::plain::Value;

/// What a Markov chain adapts.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct MarkovState {
    pub metric: Rc<Metric>,
    pub integrator: Integrator,
    pub step_size: f64,
    /// Whether the next iteration is in a metric window that has nothing left to estimate.
    pub is_window_redundant: bool,
    /// Whether `metric` is an estimate of the covariance, and not the initial identity.
    pub is_metric_estimated: bool,
    pub step_size_adaptation: StepSizeAdaptation,
    /// It is dropped after the last window, or after one in which the step size saturates.
    pub metric_adaptation: Option<Box<MetricAdaptation>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum AlgorithmState {
    Markov(MarkovState),
    /// Variational inference during warm-up.
    Fitting(MeanField),
    /// The approximation that is drawn from, and its last ELBO estimate if it is variational.
    Fitted(Rc<GaussianApproximation>, Option<f64>),
}

/// All that is needed to resume a chain.
#[derive(Clone, Debug, PartialEq)]
pub struct ChainState {
    pub(super) iteration: u32,
    pub(super) point: Point,
    pub(super) algorithm: AlgorithmState,
    pub(super) transition: Transition,
    pub(super) evaluation_count: u64,
    pub(super) divergence_count: u32,
}

impl ChainState {
    /// The iteration that gave this state. Initialization is iteration 0.
    pub fn iteration(&self) -> u32 {
        self.iteration
    }

    /// The chain's position or the draw from the approximation. Until an approximation is drawn from, it is its mean.
    pub fn position(&self) -> &[f64] {
        self.point.position()
    }

    /// The outcome of the last iteration of a Markov chain.
    pub fn transition(&self) -> &Transition {
        &self.transition
    }

    /// The number of evaluations of the density since initialization.
    pub fn evaluation_count(&self) -> u64 {
        self.evaluation_count
    }

    /// The number of divergent transitions after warm-up.
    pub fn divergence_count(&self) -> u32 {
        self.divergence_count
    }

    /// For a Markov chain, the log density at the position, up to a constant.
    pub fn log_density(&self) -> Option<f64> {
        self.markov().map(|_| self.point.log_density)
    }

    /// For a Markov chain, the step size of the next iteration.
    pub fn step_size(&self) -> Option<f64> {
        self.markov().map(|markov| markov.step_size)
    }

    /// Whether this is a Markov chain with a dense metric.
    pub fn has_dense_metric(&self) -> bool {
        self.markov().is_some_and(|markov| markov.metric.is_dense())
    }

    /// The Laplace approximation, or the variational approximation so far.
    pub fn approximation(&self) -> Option<Rc<GaussianApproximation>> {
        match &self.algorithm {
            AlgorithmState::Markov(_) => None,
            AlgorithmState::Fitting(fit) => Some(Rc::new(fit.to_approximation())),
            AlgorithmState::Fitted(approximation, _) => Some(approximation.clone()),
        }
    }

    /// For variational inference, the last step's noisy estimate of the ELBO, up to the log density's constant.
    pub fn elbo(&self) -> Option<f64> {
        match &self.algorithm {
            AlgorithmState::Markov(_) => None,
            AlgorithmState::Fitting(fit) => fit.elbo,
            AlgorithmState::Fitted(_, elbo) => *elbo,
        }
    }

    fn markov(&self) -> Option<&MarkovState> {
        if let AlgorithmState::Markov(markov) = &self.algorithm { Some(markov) } else { None }
    }

    pub(super) fn is_divergent(&self) -> bool {
        self.transition.termination == Termination::Divergence
    }
}

/// What users are given of a [`ChainState`]. Each field is as the method of the same name there.
#[derive(Clone, Debug, PartialEq)]
pub struct ChainSummary {
    /// The iteration.
    pub iteration: u32,
    /// The value of each of the density's parameters.
    pub parameters: Vec<f64>,
    /// The number of evaluations of the density.
    pub evaluation_count: u64,
    /// The number of divergent transitions after warm-up.
    pub divergence_count: u32,
    /// The log density, for a Markov chain.
    pub log_density: Option<f64>,
    /// The step size, for a Markov chain.
    pub step_size: Option<f64>,
    /// The last transition, for a Markov chain after iteration 0.
    pub transition: Option<Transition>,
    /// The ELBO estimate, for variational inference after iteration 0.
    pub elbo: Option<f64>,
}

impl Summary for ChainSummary {
    fn to_properties(&self) -> Vec<(&'static str, Value)> {
        let tree_depth = self.transition.map(|transition| transition.tree_depth).filter(|&depth| depth > 0);
        let numbers = [
            ("iteration", Some(self.iteration.into())),
            ("evaluationCount", Some(self.evaluation_count as f64)),
            ("divergenceCount", Some(self.divergence_count.into())),
            ("logDensity", self.log_density),
            ("stepSize", self.step_size),
            ("acceptance", self.transition.map(|transition| transition.acceptance)),
            ("treeDepth", tree_depth.map(f64::from)),
            ("elbo", self.elbo),
        ];
        let mut properties = vec![("parameters", Value::Vector(self.parameters.clone()))];
        properties.extend(numbers.into_iter().filter_map(|(name, number)| Some((name, Value::Number(number?)))));
        properties
    }
}
