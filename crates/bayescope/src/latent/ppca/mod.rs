//! Probabilistic principal component analysis with missing cells (section 5.1).

mod data;
mod expansion;
mod inference;
mod model;
mod parameters;
mod state;

pub use data::PpcaData;
pub use inference::PpcaInference;
pub use model::PpcaModel;
pub use state::{PpcaState, RowPosterior};
