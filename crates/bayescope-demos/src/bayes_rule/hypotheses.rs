//! Exact inference over a finite set of hypotheses about the success probability of binary observations.

use bayescope::{Binomial, Univariate};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;

pub struct Hypotheses {
    /// Sums to 1.
    pub prior: Vec<f64>,
    /// The probability that an observation is 1, under each hypothesis.
    pub success_probabilities: Vec<f64>,
}

/// The hypotheses given some observations.
#[derive(Clone)]
pub struct Update {
    /// The probability of the observed number of successes, in any order, under each hypothesis.
    pub likelihood: Vec<f64>,
    /// The sum of prior × likelihood.
    pub evidence: f64,
    pub posterior: Vec<f64>,
}

impl Hypotheses {
    /// Fails if the observations have probability 0 under every hypothesis that the prior allows.
    pub fn update(&self, success_count: f64, observation_count: f64) -> Result<Update, Message> {
        let mut likelihood = Vec::new();
        let mut log_joints = Vec::new();
        for (&prior, &probability) in self.prior.iter().zip(&self.success_probabilities) {
            let log_likelihood = Binomial::new(observation_count, probability)?.log_density(success_count);
            likelihood.push(libm::exp(log_likelihood));
            log_joints.push(libm::log(prior) + log_likelihood);
        }
        let max_log_joint = log_joints.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        if max_log_joint == f64::NEG_INFINITY {
            return Err("problem.impossible-observations".into());
        }
        let weights: Vec<f64> = log_joints.iter().map(|log_joint| libm::exp(log_joint - max_log_joint)).collect();
        let evidence = libm::exp(max_log_joint) * weights.iter().sum::<f64>();
        Ok(Update { likelihood, evidence, posterior: normalize_weights(&weights) })
    }

    /// The probability that the next observation is 1.
    pub fn predict_success(&self, update: &Update) -> f64 {
        let terms = update.posterior.iter().zip(&self.success_probabilities);
        terms.map(|(posterior, probability)| posterior * probability).sum::<f64>().min(1.0)
    }
}

impl Update {
    /// The values `fraction` of the way from these to those of `next`, for frames between steps.
    pub fn interpolate(&self, next: &Self, fraction: f64) -> Self {
        let lerp = |from: f64, to: f64| Interval::new(from, to).lerp(fraction);
        let lerp_all = |from: &[f64], to: &[f64]| from.iter().zip(to).map(|(&from, &to)| lerp(from, to)).collect();
        Self {
            likelihood: lerp_all(&self.likelihood, &next.likelihood),
            evidence: lerp(self.evidence, next.evidence),
            posterior: lerp_all(&self.posterior, &next.posterior),
        }
    }
}

/// `weights` must have a positive sum.
pub fn normalize_weights(weights: &[f64]) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}
