//! Bayes' rule over a few discrete hypotheses: a medical test, two urns, and a coin on a grid of biases.

mod animation;
mod areas;
mod coin;
pub mod declaration;
mod hypotheses;
mod normalization;
mod observations;
mod population;
mod problem;
mod view;
