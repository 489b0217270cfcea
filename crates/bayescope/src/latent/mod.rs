//! Models with latent variables (chapter 5): hidden Markov models, probabilistic PCA, non-negative matrix
//! factorization, latent Dirichlet allocation and tensor factorization. `docs/latent-models.md` gives the algorithms.
//!
//! Each has a model, checked data, an [`Iterative`](crate::iterative::Iterative) and a state that is cheap to clone.
//! A run may resume from a state of other data or another prior. If the shapes differ, it initializes again.
//!
//! ```
//! use bayescope::iterative::Run;
//! use bayescope::latent::{PpcaData, PpcaInference, PpcaModel, Start};
//!
//! let data = PpcaData::new(&[vec![1.0, 2.0, 3.0, 4.0, 5.0], vec![2.1, 3.9, 6.0, f64::NAN, 10.1]])?;
//! let model = PpcaModel::from_data(&data, 1)?;
//! let mut run = Run::new(PpcaInference::new(&model, &data, Start::Pilot)?, 7)?;
//! for _ in 0..20 {
//!     run.step()?;
//! }
//! assert!((run.state().compute_reconstruction()[1][3] - 8.0).abs() < 0.2);
//! # Ok::<(), bayescope::Error>(())
//! ```

mod counts;
mod gaussian_table;
mod hmm;
mod lda;
mod limits;
mod nmf;
mod noise;
mod output;
mod pattern;
mod ppca;
mod sparse;
mod start;
mod table;
mod task;
mod tensor;

pub use hmm::{HmmAlgorithm, HmmInference, HmmModel, HmmPosterior, HmmState, StateProbabilities};
pub use lda::{Corpus, LdaAlgorithm, LdaInference, LdaModel, LdaState};
pub use limits::{
    MAX_COLUMNS, MAX_COUNT_COMPONENTS, MAX_HORIZON, MAX_INDEX_COUNT, MAX_PPCA_COMPONENTS, MAX_STATES, MAX_TABLE_SIZE,
    MAX_TENSOR_COMPONENTS, check_matrix_shape,
};
pub use nmf::{CountMatrix, NmfInference, NmfModel, NmfState};
pub use ppca::{PpcaData, PpcaInference, PpcaModel, PpcaState, RowPosterior};
pub use start::Start;
pub use tensor::{TensorAxis, TensorData, TensorInference, TensorModel, TensorState};
