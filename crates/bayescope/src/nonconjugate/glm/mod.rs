//! Generalized linear models, with an optional varying intercept for each group.

mod data;
mod default_prior;
mod density;
mod groups;
mod model;
mod preparation;
mod quadratic;
mod rows;
mod scatter;
mod working_fit;

pub use data::Grouping;
pub use density::{Coordinates, GlmDensity};
pub use model::GlmModel;
pub use preparation::GlmPreparation;
