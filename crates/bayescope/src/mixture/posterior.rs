//! The conjugate posterior of a whole mixture, given labels or responsibilities.

use super::classifier::Classifier;
use super::family::{Cluster, ComponentDistribution, Family};
use super::limits::stream;
use crate::{Dirichlet, Distribution, Mixture, Rng};

/// Posterior over the mixing weights and component parameters, given labels or responsibilities.
#[derive(Clone, Debug, PartialEq)]
pub struct Posterior<F = ComponentDistribution> {
    /// Over the mixing weights.
    pub weights: Dirichlet,
    /// One for each entry of `weights`.
    pub clusters: Vec<Cluster<F>>,
    /// ln p(X, S), with the parameters integrated out.
    pub log_joint: f64,
}

/// One value of every parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct ParameterSample<F: Family = ComponentDistribution> {
    /// The logarithms of the mixing weights.
    pub log_weights: Vec<f64>,
    /// One for each mixing weight.
    pub components: Vec<F::Parameters>,
}

impl<F: Family> Posterior<F> {
    /// The distribution of the next point.
    pub fn predictive(&self) -> Mixture
    where
        F::Predictive: Into<Distribution>,
    {
        let components = self.clusters.iter().map(|cluster| cluster.distribution.predictive().into()).collect();
        Mixture { weights: self.weights.mean(), components }
    }

    /// Weighs clusters by their terms of the predictive, as collapsed Gibbs sampling does.
    pub fn predictive_classifier(&self) -> Classifier {
        let terms = self.clusters.iter().zip(self.weights.mean());
        Classifier(terms.map(|(cluster, weight)| cluster.distribution.predictive_score(libm::log(weight))).collect())
    }

    /// Weighs clusters by their expected log likelihood, as a variational step does.
    pub fn variational_classifier(&self) -> Classifier {
        let terms = self.clusters.iter().zip(self.weights.expected_logs());
        Classifier(terms.map(|(cluster, log_weight)| cluster.distribution.expected_score(log_weight)).collect())
    }

    /// The parameters that a Gibbs sampler with this seed samples from this posterior to begin `iteration`.
    pub fn sample_parameters(&self, seed: u32, iteration: u32) -> ParameterSample<F> {
        let mut rng = Rng::new(seed, stream::PARAMETERS, iteration.into());
        let log_weights = self.weights.sample_logs(&mut rng);
        let components = self.clusters.iter().map(|cluster| cluster.distribution.sample_parameters(&mut rng));
        ParameterSample { log_weights, components: components.collect() }
    }
}

impl<F: Family> ParameterSample<F> {
    /// Weighs clusters by their likelihood, as Gibbs sampling does.
    pub fn classifier(&self) -> Classifier {
        let terms = self.components.iter().zip(&self.log_weights);
        Classifier(terms.map(|(parameters, &log_weight)| F::likelihood_score(parameters, log_weight)).collect())
    }
}
