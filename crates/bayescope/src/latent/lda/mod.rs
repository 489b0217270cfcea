//! Latent Dirichlet allocation (section 5.4), by variational inference or collapsed Gibbs sampling.

mod collapsed;
mod corpus;
mod inference;
mod model;
mod state;

pub use corpus::Corpus;
pub use inference::{LdaAlgorithm, LdaInference};
pub use model::LdaModel;
pub use state::LdaState;
