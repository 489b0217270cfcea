//! Exact and approximate Bayesian inference: conjugate models, mixtures, latent-variable models, and samplers for
//! models with a gradient.
//!
//! Three things are kept apart: a distribution, a sufficient [`Statistic`] of data, and a [`Conjugate`] model that
//! turns a statistic into a posterior, a predictive and the evidence. Parameters are precisions and rates throughout.
//!
//! ```
//! use bayescope::{Conjugate, GaussianGamma, GaussianModel, Univariate};
//!
//! let model = GaussianModel::new(GaussianGamma::new(800.0, 0.1, 1.0, 1000.0)?);
//! let data = model.summarise(&[&[850.0, 740.0, 900.0, 1070.0, 930.0]])?;
//! let (low, high) = model.posterior(&data).mean_marginal().interval(0.95);
//! assert!(low < 898.0 && 898.0 < high);
//! # Ok::<(), bayescope::Error>(())
//! ```

pub mod approximation;
pub mod check;
mod conjugate;
mod distribution;
pub mod divergence;
mod error;
pub mod iterative;
pub mod latent;
mod math;
pub mod mixture;
mod model;
pub mod nonconjugate;
pub mod plain;
pub mod query;
pub mod sampler;
mod source;
mod statistic;
mod support;
mod update;

pub use conjugate::{
    BernoulliModel, CategoricalModel, Conjugate, GaussianMeanModel, GaussianModel, GaussianPrecisionModel,
    LinearRegressionModel, MvGaussianMeanModel, MvGaussianModel, MvGaussianPrecisionModel, PoissonModel, default_prior,
};
pub use distribution::{
    Basis, Bernoulli, Beta, Binomial, Categorical, Dirichlet, Distribution, Gamma, Gaussian, GaussianGamma,
    GaussianWishart, Mixture, Multinomial, MvGaussian, MvStudentT, NegativeBinomial, PointShape, Poisson, Regression,
    StudentT, Univariate, Wishart,
};
pub use error::{Error, Requirement, Result};
pub use math::matrix::PositiveDefinite;
pub use math::rng::Rng;
pub use math::{simd, special};
pub use model::{Model, OnlineUpdater};
pub use source::{ChunkCallback, Source};
pub use statistic::{CategoryCounts, Counts, Design, Moments, Statistic};
pub use support::Support;
pub use update::Update;
