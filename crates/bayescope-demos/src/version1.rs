//! For each demo, the parameters that a version 1 link stores, in their stored order. These lists must never change.

use bayescope_scene::compute_parameter_ids;

#[rustfmt::skip]
pub const DISTRIBUTIONS: &[u16] = &compute_parameter_ids([
    "family", "trials", "rolls", "chance", "proportions", "rate", "r", "p", "alpha", "mean", "precision",
    "mean-vector", "precision-matrix", "dof", "center", "center-vector", "beta", "a", "b", "wishart-dof",
    "scale", "n", "seed",
]);

#[rustfmt::skip]
pub const BERNOULLI: &[u16] = &compute_parameter_ids([
    "prior-a", "prior-b", "true-mean", "n", "seed", "hold", "free-height",
]);

#[rustfmt::skip]
pub const CATEGORICAL: &[u16] = &compute_parameter_ids([
    "k", "prior-level", "prior-alpha", "true-proportions", "n", "seed", "hold", "focus", "free-height",
]);

#[rustfmt::skip]
pub const POISSON: &[u16] = &compute_parameter_ids([
    "prior-a", "prior-b", "true-rate", "n", "seed", "hold", "free-height",
]);

#[rustfmt::skip]
pub const GAUSSIAN_MEAN: &[u16] = &compute_parameter_ids([
    "prior-mean", "prior-precision", "precision", "true-mean", "n", "seed", "hold", "free-height",
]);

#[rustfmt::skip]
pub const GAUSSIAN_PRECISION: &[u16] = &compute_parameter_ids([
    "prior-a", "prior-b", "mean", "true-precision", "n", "seed", "hold", "free-height",
]);

#[rustfmt::skip]
pub const GAUSSIAN: &[u16] = &compute_parameter_ids([
    "prior-mean", "prior-beta", "prior-a", "prior-b", "true-mean", "true-precision", "n", "seed", "hold",
    "free-height",
]);

#[rustfmt::skip]
pub const MV_GAUSSIAN_MEAN: &[u16] = &compute_parameter_ids([
    "prior-mean", "prior-covariance", "covariance", "true-mean", "n", "seed", "x-column", "y-column", "data-as",
    "guides", "hold", "levels",
]);

#[rustfmt::skip]
pub const MV_GAUSSIAN_PRECISION: &[u16] = &compute_parameter_ids([
    "prior-dof", "prior-scale", "mean", "true-covariance", "n", "seed", "x-column", "y-column", "data-as",
    "guides", "hold", "levels",
]);

#[rustfmt::skip]
pub const MV_GAUSSIAN: &[u16] = &compute_parameter_ids([
    "prior-mean", "prior-beta", "prior-dof", "prior-scale", "true-mean", "true-covariance", "n", "seed",
    "x-column", "y-column", "data-as", "guides", "hold", "levels",
]);

#[rustfmt::skip]
pub const LINEAR_REGRESSION: &[u16] = &compute_parameter_ids([
    "size", "prior-precision", "noise", "prior-mean", "centre", "scale", "curve", "true-size", "true-weights",
    "range", "n", "seed", "x-weight", "y-weight", "hold",
]);

#[rustfmt::skip]
pub const APPROXIMATION: &[u16] = &compute_parameter_ids([
    "correlation", "variances", "mean", "start", "steps", "seed",
]);

#[rustfmt::skip]
pub const POISSON_MIXTURE: &[u16] = &compute_parameter_ids([
    "algorithm", "slow", "run-seed", "start", "iterations", "burn-in", "k", "alpha", "prior-shape",
    "prior-rate", "true-k", "true-rates", "true-ratios", "n", "seed", "against", "trace", "by-count",
]);

#[rustfmt::skip]
pub const GAUSSIAN_MIXTURE: &[u16] = &compute_parameter_ids([
    "algorithm", "slow", "run-seed", "start", "iterations", "burn-in", "k", "alpha", "prior-mean", "prior-beta",
    "prior-dof", "prior-scale", "true-k", "true-mean", "true-covariance", "true-ratios", "n", "seed",
    "x-column", "y-column", "against", "trace", "by-count", "focus",
]);
