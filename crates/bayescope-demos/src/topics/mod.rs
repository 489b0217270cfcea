//! Latent Dirichlet allocation: words sorting into topics.

mod charts;
pub mod declaration;
mod demo;
mod documents;
mod layout;
mod model;
mod numbers;
mod parameters;
mod simulation;
mod snapshot;
mod state_of_the_union;
mod text_panel;
mod topic_panel;
mod tracer;
