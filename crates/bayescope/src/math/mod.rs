//! Matrices, Cholesky factors, SIMD kernels, special functions and the random number generator.

pub mod cholesky;
pub mod matrix;
pub mod newton_basis;
pub(crate) mod packed;
pub mod rng;
pub mod simd;
pub mod special;
pub mod vector;
