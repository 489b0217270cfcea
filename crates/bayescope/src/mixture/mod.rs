//! Mixtures of Poissons or of Gaussians, fitted by Gibbs sampling, variational inference or collapsed Gibbs sampling
//! (chapter 4). `docs/mixtures.md` gives the algorithms and the order of their draws.
//!
//! ```
//! use bayescope::mixture::{Algorithm, MixtureModel, Run, Start};
//! use bayescope::{Dirichlet, Gamma};
//!
//! let model = MixtureModel::poisson(Gamma::new(1.0, 0.05)?, Dirichlet::new(vec![2.0, 2.0])?)?;
//! let points = model.points(vec![vec![1.0, 3.0, 2.0, 41.0, 38.0]])?;
//! let mut run = Run::new(&model, &points, Algorithm::Variational, 7, Start::Spread)?;
//! for _ in 0..20 {
//!     run.step()?;
//! }
//! let labels = run.labels();
//! assert!(labels[0] == labels[2] && labels[0] != labels[3]);
//! # Ok::<(), bayescope::Error>(())
//! ```

// Generic code, and what runs once a sweep and is marked `#[inline]`, is compiled in the calling crate, for size if
// that crate is. The kernels that it calls are neither, and keep this crate's optimization.
mod accumulator;
mod averaging;
pub(crate) mod block;
mod classifier;
mod collapsed;
mod default_prior;
mod family;
pub(crate) mod gaussian_statistic;
mod inference;
pub(crate) mod kmeans;
mod limits;
mod matching;
mod model;
mod points;
mod posterior;
mod probabilities;
mod run;
pub(crate) mod score;
mod selection;
mod subsample;
mod summary;
mod sweep;

pub use averaging::{align_labels, average_means, average_weight};
pub use classifier::{Assignment, Classifier};
pub use default_prior::{estimate_gaussian_prior, estimate_poisson_prior};
pub use family::{Cluster, ComponentDistribution, ComponentParameters, Family, LogRate, Marginals};
pub use inference::{Algorithm, MixtureInference, Start, State};
pub use limits::{MAX_CLUSTERS, MAX_DIMENSION, UNASSIGNED};
pub use matching::best_matching;
pub use model::MixtureModel;
pub use points::Points;
pub use posterior::{ParameterSample, Posterior};
pub use run::Run;
pub use selection::{ElboByK, find_best, select_cluster_count};
pub use summary::Summary;
