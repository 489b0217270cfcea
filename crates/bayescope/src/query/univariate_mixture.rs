//! A mixture of univariate distributions, as a univariate distribution.

use libm::log;

use super::root::find_quantile;
use crate::distribution::{count_quantile, mixture_moments};
use crate::math::special::log_sum_exp;
use crate::{Distribution, Rng, Univariate};

/// A view of any [`Distribution`] over one number, including nested mixtures.
pub struct UnivariateMixture<'a> {
    weights: Vec<f64>,
    components: Vec<&'a dyn Univariate>,
}

impl<'a> UnivariateMixture<'a> {
    /// The view of `distribution`, or `None` if it is multivariate.
    pub fn new(distribution: &'a Distribution) -> Option<Self> {
        let mut mixture = Self { weights: Vec::new(), components: Vec::new() };
        mixture.add_component(1.0, distribution)?;
        Some(mixture)
    }

    fn add_component(&mut self, weight: f64, distribution: &'a Distribution) -> Option<()> {
        if let Distribution::Mixture(mixture) = distribution {
            let mut terms = mixture.weights.iter().zip(&mixture.components);
            return terms
                .try_for_each(|(inner_weight, component)| self.add_component(weight * inner_weight, component));
        }
        let component = distribution.univariate()?;
        if weight > 0.0 {
            self.weights.push(weight);
            self.components.push(component);
        }
        Some(())
    }

    /// Divides by the sum of the weights, so that the average of ones is exactly 1.
    fn average(&self, value: &dyn Fn(&dyn Univariate) -> f64) -> f64 {
        let terms = self.weights.iter().zip(&self.components).map(|(weight, &component)| weight * value(component));
        terms.sum::<f64>() / self.weights.iter().sum::<f64>()
    }
}

impl Univariate for UnivariateMixture<'_> {
    fn log_density(&self, x: f64) -> f64 {
        let terms = self.weights.iter().zip(&self.components);
        log_sum_exp(&terms.map(|(&weight, component)| log(weight) + component.log_density(x)).collect::<Vec<_>>())
    }

    fn cdf(&self, x: f64) -> f64 {
        self.average(&|component| component.cdf(x))
    }

    fn survival(&self, x: f64) -> f64 {
        self.average(&|component| component.survival(x))
    }

    fn quantile(&self, p: f64) -> f64 {
        // The components' quantiles enclose the mixture's.
        let quantiles = self.components.iter().map(|component| component.quantile(p));
        let (min, max) = quantiles.fold((f64::INFINITY, f64::NEG_INFINITY), |(min, max), x| (x.min(min), x.max(max)));
        if p <= 0.0 || min == max {
            min
        } else if p >= 1.0 {
            max
        } else if self.is_discrete() {
            count_quantile(self, p).min(max)
        } else {
            let [low, high] = [min, max].map(|x| x.clamp(-1e300, 1e300));
            find_quantile(self, p, low.midpoint(high), 0.1 * (high - low), 1e-15).clamp(min, max)
        }
    }

    fn expectation(&self) -> Option<f64> {
        mixture_moments::compute_expectation(&|value| self.average(value))
    }

    fn variance(&self) -> Option<f64> {
        mixture_moments::compute_variance(&|value| self.average(value))
    }

    fn sample(&self, rng: &mut Rng) -> f64 {
        self.components[rng.index(&self.weights)].sample(rng)
    }

    fn is_discrete(&self) -> bool {
        self.components[0].is_discrete()
    }
}
