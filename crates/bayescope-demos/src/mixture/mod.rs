//! What the two mixture demos share. It is generic over the component family, so that each engine links only its own.

mod charts;
mod comparison;
mod component;
mod config;
mod demo;
mod density_grid;
mod elbo_chart;
mod estimates;
mod gaussian;
pub mod gaussian_mixture;
mod labels;
mod line;
mod membership;
mod numbers;
pub mod params;
mod phase;
mod plane;
mod plotted;
mod poisson;
pub mod poisson_mixture;
mod predictive;
mod state;
mod tracer;
mod truth;
mod view;

pub use demo::create_animation;
pub use line::draw_histogram;
pub use plane::draw_gaussian_clusters;
pub use truth::Truth;
