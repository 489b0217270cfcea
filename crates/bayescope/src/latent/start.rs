//! The choice of a run's first state.

use crate::Rng;

/// How iteration 0 is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Start {
    /// The result of the best of several short pilot fits, which avoids most local optima.
    #[default]
    Pilot,
    /// A state far from convergence that leads to the best pilot fit's optimum, for showing a run's progress.
    Guided,
    /// One random state, as in the book.
    Random,
}

impl Start {
    /// The value of `start` in JavaScript.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Pilot => "pilot",
            Self::Guided => "guided",
            Self::Random => "random",
        }
    }
}

/// The generator of the initialization's candidate number `candidate`.
pub(super) fn create_start_rng(seed: u32, candidate: usize) -> Rng {
    Rng::new(seed, 0, candidate as u64)
}

/// The generator that samples labels in `iteration`.
pub(super) fn create_label_rng(seed: u32, iteration: u32) -> Rng {
    Rng::new(seed, 1, iteration.into())
}

/// The generator that selects the data of pilot fits.
pub(super) fn create_subsample_rng(seed: u32) -> Rng {
    Rng::new(seed, 2, 0)
}
