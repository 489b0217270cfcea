//! The model and its plain object.

use super::data::PpcaData;
use crate::latent::limits::{MAX_PPCA_COMPONENTS, check_count, read_count};
use crate::latent::noise::create_default_prior;
use crate::plain::{Field, Input, Plain, Value};
use crate::{Gamma, Result, check};

/// The default prior variance of a column's mean, in units of the data's largest mean square.
const DEFAULT_MEAN_VARIANCE_RATIO: f64 = 10.0;

/// xₙ ~ N(0, I), `w_d` ~ N(0, I / `weight_precision`), `μ_d` ~ N(0, 1 / `mean_precision`), λ ~ `noise_prior`, and
/// `y_nd` ~ N(`w_d` · xₙ + `μ_d`, 1 / λ).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PpcaModel {
    component_count: usize,
    weight_precision: f64,
    mean_precision: f64,
    noise_prior: Gamma,
}

impl PpcaModel {
    /// Checks the parameters.
    pub fn new(component_count: usize, weight_precision: f64, mean_precision: f64, noise_prior: Gamma) -> Result<Self> {
        Ok(Self {
            component_count: check_count("componentCount", component_count as f64, MAX_PPCA_COMPONENTS)?,
            weight_precision: check::positive("weightPrecision", weight_precision)?,
            mean_precision: check::positive("meanPrecision", mean_precision)?,
            noise_prior,
        })
    }

    /// The model with weak priors on the scale of `data`. All columns share one noise precision, so columns in
    /// different units should be standardized first.
    pub fn from_data(data: &PpcaData, component_count: usize) -> Result<Self> {
        let variance = data.compute_pooled_variance();
        let mean_variance = DEFAULT_MEAN_VARIANCE_RATIO * (data.compute_max_squared_mean() + variance);
        Self::new(component_count, 1.0 / variance, 1.0 / mean_variance, create_default_prior(variance))
    }

    /// M.
    pub fn component_count(&self) -> usize {
        self.component_count
    }

    /// The prior precision of each loading.
    pub fn weight_precision(&self) -> f64 {
        self.weight_precision
    }

    /// The prior precision of each column's mean.
    pub fn mean_precision(&self) -> f64 {
        self.mean_precision
    }

    /// The prior over the noise precision.
    pub fn noise_prior(&self) -> Gamma {
        self.noise_prior
    }
}

impl Plain for PpcaModel {
    fn to_value(&self) -> Value {
        Value::Object(vec![
            ("kind", Value::Tag("ppca")),
            ("componentCount", Value::Number(self.component_count as f64)),
            ("weightPrecision", self.weight_precision.into()),
            ("meanPrecision", self.mean_precision.into()),
            ("noisePrior", self.noise_prior.to_value()),
        ])
    }

    fn read<I: Input>(object: &Field<I>) -> std::result::Result<Self, I::Error> {
        object.get("kind")?.read_choice(&["ppca"])?;
        object.check_keys(&["kind", "componentCount", "weightPrecision", "meanPrecision", "noisePrior"])?;
        object.prefix_error(Self::new(
            read_count(object, "componentCount", MAX_PPCA_COMPONENTS)?,
            object.get("weightPrecision")?.read_number()?,
            object.get("meanPrecision")?.read_number()?,
            Plain::read(&object.get("noisePrior")?)?,
        ))
    }
}
