//! Conjugate models of one variable (sections 3.2 and 3.3).

pub mod bernoulli;
pub mod categorical;
pub mod gaussian;
pub mod gaussian_mean;
pub mod gaussian_precision;
mod plots;
pub mod poisson;
