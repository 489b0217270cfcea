//! The posterior, predictive and evidence of a model given data.

use serde::Serialize;

use crate::{Distribution, Result};

/// The result of conditioning a model on data.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Update<D = Distribution> {
    /// The number of observations, or their total weight.
    pub n: f64,
    /// The posterior distribution of the parameters.
    pub posterior: D,
    /// The posterior predictive distribution of the next observation.
    pub predictive: D,
    /// ln p(data).
    pub log_evidence: f64,
}

impl Update {
    /// Returns `self`, or an error if the posterior or the predictive would not survive a serialization round trip.
    pub fn representable(self) -> Result<Self> {
        Ok(Self { posterior: self.posterior.representable()?, predictive: self.predictive.representable()?, ..self })
    }
}
