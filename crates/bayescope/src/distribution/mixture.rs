//! The methods of a weighted mixture of distributions.

use libm::log;

use crate::math::special::log_sum_exp;
use crate::{Distribution, Error, Mixture, Requirement, Result, check};

impl Mixture {
    /// Checks the parameters.
    pub fn new(weights: Vec<f64>, components: Vec<Distribution>) -> Result<Self> {
        let weights = check::proportions("weights", weights)?;
        check::length("components", components.len(), weights.len())?;
        let space = |component: &Distribution| (component.point_shape(), component.is_discrete());
        if components.iter().any(|component| space(component) != space(&components[0])) {
            return Err(Error::new("components", Requirement::SameSpace));
        }
        Ok(Self { weights, components })
    }

    /// The mixing weights.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The components.
    pub fn components(&self) -> &[Distribution] {
        &self.components
    }

    /// The log density at a point, laid out as for [`Distribution::log_density`].
    pub fn log_density(&self, point: &[f64]) -> Result<f64> {
        let mut terms = Vec::new();
        for (&weight, component) in self.weights.iter().zip(&self.components) {
            if weight > 0.0 {
                terms.push(log(weight) + component.log_density(point)?);
            }
        }
        Ok(log_sum_exp(&terms))
    }
}
