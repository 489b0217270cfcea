//! Regression on a table: a generalized linear model, with an optional varying intercept, sampled by NUTS.

mod animation;
mod checks;
mod coefficients;
mod curve;
pub mod declaration;
mod defaults;
mod design;
mod fit;
mod numbers;
mod parameters;
mod prediction;
mod validation;
