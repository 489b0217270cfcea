//! Tensor factorization with a random walk in time (after section 5.5, with the priors of Xiong et al., 2010).

mod data;
mod factor_prior;
mod fiber_kernels;
mod fibers;
mod inference;
mod model;
mod passes;
mod state;

pub use data::{TensorAxis, TensorData};
pub use inference::TensorInference;
pub use model::TensorModel;
pub use state::TensorState;
