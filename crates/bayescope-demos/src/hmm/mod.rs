//! 5.3: a hidden Markov model, which splits a series into regimes.

mod animation;
pub mod declaration;
mod defaults;
mod emission;
mod forecast;
mod inference;
mod numbers;
mod parameters;
mod series_panel;
mod summary;
mod transition_panel;
mod truth;
mod view;
