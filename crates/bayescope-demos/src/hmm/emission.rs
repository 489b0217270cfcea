//! One column's marginals of a state's emission posterior, for either family.

use bayescope::Univariate;
use bayescope::mixture::{ComponentDistribution, Marginals};

/// A point estimate of the mean and the standard deviation of the state's values.
pub fn estimate_moments(distribution: &ComponentDistribution, column: usize) -> [f64; 2] {
    let (mean, variance) = match distribution {
        ComponentDistribution::Poisson(rate) => rate.estimate_moments(column),
        ComponentDistribution::Gaussian(parameters) => parameters.estimate_moments(column),
    };
    [mean, variance.sqrt()]
}

/// The posterior over the state's rate or mean.
pub fn create_mean_marginal(distribution: &ComponentDistribution, column: usize) -> Box<dyn Univariate> {
    match distribution {
        ComponentDistribution::Poisson(rate) => Box::new(*rate),
        ComponentDistribution::Gaussian(parameters) => Box::new(parameters.mean_marginal().coordinate(column)),
    }
}

/// The distribution of the state's next value.
pub fn create_predictive(distribution: &ComponentDistribution, column: usize) -> Box<dyn Univariate> {
    match distribution {
        ComponentDistribution::Poisson(rate) => Box::new(rate.predictive()),
        ComponentDistribution::Gaussian(parameters) => Box::new(parameters.predictive().coordinate(column)),
    }
}
