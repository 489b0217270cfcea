//! Logistic regression: the posterior after each observation, by any of five algorithms.

mod animation;
mod classes;
pub mod declaration;
mod exact_grid;
mod fit;
mod model;
mod panels;
