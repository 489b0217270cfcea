//! The model and its plain object.

use super::data::TensorData;
use crate::latent::limits::{MAX_TENSOR_COMPONENTS, check_count, read_count};
use crate::latent::noise::create_default_prior;
use crate::plain::{Field, Input, Plain, Value};
use crate::{Gamma, GaussianWishart, PositiveDefinite, Result, check};

/// The default β. It is small so that the random walk may start far from 0 and still take small steps.
const DEFAULT_BETA: f64 = 0.01;
/// The default W⁻¹, as a fraction of the variance of a factor's entries.
const DEFAULT_SCATTER_FRACTION: f64 = 0.1;

/// `R_nmk` ~ N(`Σ_d` `U_dn` `V_dm` `S_dk`, 1 / λ), with λ ~ `noise_prior`. Each factor has its own (μ, Λ) ~ `prior`. The columns of
/// U and of V, and the first of S, are N(μ, Λ⁻¹); each later column of S is N(the one before, Λ⁻¹).
#[derive(Clone, Debug, PartialEq)]
pub struct TensorModel {
    prior: GaussianWishart,
    noise_prior: Gamma,
}

impl TensorModel {
    /// Checks the parameters.
    pub fn new(component_count: usize, prior: GaussianWishart, noise_prior: Gamma) -> Result<Self> {
        check_count("componentCount", component_count as f64, MAX_TENSOR_COMPONENTS)?;
        check::length("prior.mean", prior.dimension(), component_count)?;
        Ok(Self { prior, noise_prior })
    }

    /// The model with weak priors on the scale of `data`.
    pub fn from_data(data: &TensorData, component_count: usize) -> Result<Self> {
        check_count("componentCount", component_count as f64, MAX_TENSOR_COMPONENTS)?;
        let scatter = DEFAULT_SCATTER_FRACTION * data.compute_factor_variance(component_count);
        let scale = PositiveDefinite::diagonal("prior.scale", &vec![1.0 / scatter; component_count])?;
        let prior = GaussianWishart::new(vec![0.0; component_count], DEFAULT_BETA, component_count as f64, scale)?;
        Self::new(component_count, prior, create_default_prior(data.compute_variance()))
    }

    /// The rank.
    pub fn component_count(&self) -> usize {
        self.prior.dimension()
    }

    /// The prior over each factor's mean and precision.
    pub fn prior(&self) -> &GaussianWishart {
        &self.prior
    }

    /// The prior over the noise precision.
    pub fn noise_prior(&self) -> Gamma {
        self.noise_prior
    }
}

impl Plain for TensorModel {
    fn to_value(&self) -> Value {
        Value::Object(vec![
            ("kind", Value::Tag("tensor-factorization")),
            ("componentCount", Value::Number(self.component_count() as f64)),
            ("prior", self.prior.to_value()),
            ("noisePrior", self.noise_prior.to_value()),
        ])
    }

    fn read<I: Input>(object: &Field<I>) -> std::result::Result<Self, I::Error> {
        object.get("kind")?.read_choice(&["tensor-factorization"])?;
        object.check_keys(&["kind", "componentCount", "prior", "noisePrior"])?;
        object.prefix_error(Self::new(
            read_count(object, "componentCount", MAX_TENSOR_COMPONENTS)?,
            Plain::read(&object.get("prior")?)?,
            Plain::read(&object.get("noisePrior")?)?,
        ))
    }
}
