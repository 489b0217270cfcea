//! The component families. A family is named by the type of its conjugate prior, so a program links only those that
//! it uses.

mod any;
mod gaussian;
mod poisson;
mod traits;

pub use any::{ComponentDistribution, ComponentParameters};
pub use poisson::LogRate;
pub use traits::{Cluster, Family, Marginals};
