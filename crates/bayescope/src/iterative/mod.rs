//! What every iterative algorithm shares: stepping in short slices, averaging over samples, and held-out scores.
//!
//! ```
//! use bayescope::iterative::{Iterative, Run};
//! use bayescope::mixture::{Algorithm, MixtureInference, MixtureModel, Start};
//! use bayescope::{Dirichlet, Gamma};
//!
//! let model = MixtureModel::new(Gamma::new(1.0, 0.05)?, Dirichlet::new(vec![2.0, 2.0])?)?;
//! let points = model.points(vec![vec![1.0, 3.0, 2.0, 41.0, 38.0]])?;
//! let mut run = Run::new(MixtureInference::new(&model, &points, Algorithm::Gibbs, Start::Spread)?, 7)?;
//! run.step()?;
//! assert_eq!(run.inference().summarize(run.state()).iteration, 1);
//! # Ok::<(), bayescope::Error>(())
//! ```

mod averaged_marginal;
mod held_out;
mod inference;
mod run;
mod schedule;
mod task;

pub use averaged_marginal::AveragedMarginal;
pub use held_out::{HeldOutScore, omit_rows, sample_stratified_rows, select_rows};
pub use inference::{Iterative, Progress, Summary, compute_iteration};
pub use run::{Run, Stepper};
pub use schedule::Schedule;
pub use task::{block_on, poll_once, yield_now};
