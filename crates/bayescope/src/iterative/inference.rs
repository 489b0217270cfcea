//! The interface of an iterative algorithm.

use crate::Result;
use crate::plain::Value;

/// The outcome of one slice of a longer computation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress<T> {
    /// More slices are needed. This fraction, from 0 to below 1, is done.
    Pending(f64),
    /// The computation has finished.
    Done(T),
}

impl<T> Progress<T> {
    /// Whether the computation has finished.
    pub fn is_done(&self) -> bool {
        matches!(self, Self::Done(_))
    }

    /// Applies `convert` to the result, if the computation has finished.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Progress<U> {
        match self {
            Self::Pending(fraction) => Progress::Pending(fraction),
            Self::Done(result) => Progress::Done(convert(result)),
        }
    }
}

impl Progress<()> {
    /// The progress after `done` of `total` equal parts.
    pub fn from_counts(done: usize, total: usize) -> Self {
        if done < total { Self::Pending(done as f64 / total as f64) } else { Self::Done(()) }
    }
}

/// A state that can be written as a plain object.
pub trait Summary {
    /// The object's properties, in order.
    fn to_properties(&self) -> Vec<(&'static str, Value)>;
}

/// One model, one algorithm and its data. All randomness follows from the seed and the iteration, or is carried in the
/// state, so a run gives the same states however it is sliced or sought.
pub trait Iterative {
    /// All that resuming needs, adaptation included.
    type State: Clone;
    /// An iteration in progress.
    type Work;
    /// What users are given of a state, by both `fit().state()` and a figure's `results()`.
    type Summary: Summary;

    /// Begins the iteration that follows `previous`, or with none the initialization, which is iteration 0.
    fn begin_iteration(&self, previous: Option<&Self::State>, seed: u32, iteration: u32) -> Self::Work;

    /// Works for about a millisecond at most. After `Done` or an error, `work` must be discarded.
    fn advance(&self, work: &mut Self::Work) -> Result<Progress<Self::State>>;

    /// The summary of one of this algorithm's states.
    fn summarize(&self, state: &Self::State) -> Self::Summary;
}

/// Computes a whole iteration without pausing.
pub fn compute_iteration<I: Iterative>(
    inference: &I,
    previous: Option<&I::State>,
    seed: u32,
    iteration: u32,
) -> Result<I::State> {
    let mut work = inference.begin_iteration(previous, seed, iteration);
    loop {
        if let Progress::Done(state) = inference.advance(&mut work)? {
            return Ok(state);
        }
    }
}
