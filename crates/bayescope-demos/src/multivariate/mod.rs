//! Conjugate models of a multivariate Gaussian (section 3.4).

pub mod mv_gaussian;
pub mod mv_gaussian_mean;
pub mod mv_gaussian_precision;
mod plots;
