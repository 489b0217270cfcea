//! Models with no conjugate posterior. Each gives a [`LogDensity`](crate::sampler::LogDensity) with an analytic
//! gradient.
//!
//! ```
//! use std::rc::Rc;
//! use bayescope::nonconjugate::{GlmDensity, GlmModel, Grouping, Likelihood};
//! use bayescope::sampler::{PosteriorConfig, sample_posterior};
//!
//! let data: [&[f64]; 2] = [&[2019.0, 2020.0, 2021.0, 2022.0, 2023.0], &[3.0, 7.0, 11.0, 26.0, 48.0]];
//! let model = GlmModel::with_default_priors(Likelihood::Poisson, Grouping::None, &data)?;
//! let posterior = sample_posterior(Rc::new(GlmDensity::new(&model, &data)?), PosteriorConfig::default())?;
//! assert!((posterior.parameters[1].mean - 0.69).abs() < 0.05);
//! # Ok::<(), bayescope::Error>(())
//! ```

mod expression;
mod glm;
mod hierarchical_gaussian;
mod likelihood;
mod neural_network;
mod prediction;
mod tiles;

pub use expression::{Expression, SyntaxError, SyntaxErrorKind};
pub use glm::{Coordinates, GlmDensity, GlmModel, GlmPreparation, Grouping};
pub use hierarchical_gaussian::{HierarchicalGaussianDensity, HierarchicalGaussianModel, Parameterization};
pub use likelihood::Likelihood;
pub use neural_network::{NeuralNetworkDensity, NeuralNetworkModel};
pub use prediction::{LooEstimator, PredictiveModel, Responses};
pub use tiles::MAX_ROW_COUNT;

/// The maximum number of groups of a hierarchical model.
pub const MAX_GROUP_COUNT: usize = 10_000;
