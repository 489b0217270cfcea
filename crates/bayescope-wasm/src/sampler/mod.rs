//! The bindings for models with a gradient: `samplePosterior`, `diagnose`, `predictPosterior` and `crossValidate`.

pub mod model;
pub mod options;
pub mod posterior;
mod prediction;
