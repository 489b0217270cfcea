//! Inference for any [`LogDensity`]: Metropolis, HMC, NUTS, the Laplace approximation and mean-field variational
//! inference, with convergence diagnostics and leave-one-out cross-validation.
//!
//! [`Sampler`] is one chain, which implements [`Iterative`](crate::iterative::Iterative). [`PosteriorSampler`] runs
//! several chains in slices and diagnoses their draws.
//!
//! ```
//! use std::rc::Rc;
//! use bayescope::nonconjugate::Expression;
//! use bayescope::sampler::{PosteriorConfig, sample_posterior};
//!
//! let density = Expression::parse("-(x - 3)^2 / 2 - y^2 / 8")?;
//! let posterior = sample_posterior(Rc::new(density), PosteriorConfig::default())?;
//! assert!(posterior.is_converged() && (posterior.parameters[0].mean - 3.0).abs() < 0.1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adaptation;
mod approximation;
mod autocovariance;
mod chain;
mod config;
mod density;
mod diagnostics;
mod draws;
mod hmc;
mod integrator;
mod kernel;
mod laplace;
mod leapfrog;
mod loo;
mod mean_field;
mod metric;
mod metropolis;
mod nuts;
mod optimizer;
mod point;
mod posterior;
mod start;
mod state;
mod warning;

pub use approximation::GaussianApproximation;
pub use autocovariance::compute_autocorrelation;
pub use chain::{ChainWork, Sampler};
pub use config::{Algorithm, MetricKind, PosteriorConfig, SamplerConfig};
pub use density::{Geometry, LogDensity, ParameterName, Tuning};
pub use diagnostics::{Diagnostics, diagnose};
pub use draws::Draws;
pub use kernel::{IterationTrace, Termination, TraceStep, Transition};
pub use loo::{Loo, PointwiseLoo};
pub use posterior::{ChainStatistics, ParameterSummary, Posterior, PosteriorSampler, sample_posterior};
pub use state::{ChainState, ChainSummary};
pub use warning::{Problem, Remedy, Warning};

pub(crate) use diagnostics::sort_with_indices;
