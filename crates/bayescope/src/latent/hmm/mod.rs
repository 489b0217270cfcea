//! Hidden Markov models (section 5.3), written once over the mixtures' component families.

// Generic code is compiled in the calling crate, for size if that crate is. The kernels that it calls are not generic.
mod candidates;
mod chain;
mod forward_backward;
mod inference;
mod mean_field;
mod model;
mod posterior;
mod probabilities;
mod state;

pub use inference::{HmmAlgorithm, HmmInference};
pub use model::HmmModel;
pub use posterior::HmmPosterior;
pub use probabilities::StateProbabilities;
pub use state::HmmState;
