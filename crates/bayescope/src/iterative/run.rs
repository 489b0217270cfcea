//! Stepping any [`Iterative`].

use super::inference::{Iterative, Progress, compute_iteration};
use crate::Result;

/// A run whose initialization is sliced too, so that it has no state at first.
pub struct Stepper<I: Iterative> {
    inference: I,
    seed: u32,
    /// The last complete iteration and its state.
    latest: Option<(u32, I::State)>,
    work: Option<I::Work>,
}

impl<I: Iterative> Stepper<I> {
    /// A run before iteration 0.
    pub fn new(inference: I, seed: u32) -> Self {
        Self { inference, seed, latest: None, work: None }
    }

    /// The model, the algorithm and the data.
    pub fn inference(&self) -> &I {
        &self.inference
    }

    /// The state after the last complete iteration.
    pub fn state(&self) -> Option<&I::State> {
        self.latest.as_ref().map(|(_, state)| state)
    }

    /// The iteration that [`Self::advance`] works on.
    pub fn next_iteration(&self) -> u32 {
        self.latest.as_ref().map_or(0, |(iteration, _)| iteration.wrapping_add(1))
    }

    /// Continues from `state`, as the result of `iteration`.
    pub fn restore(&mut self, iteration: u32, state: I::State) {
        (self.latest, self.work) = (Some((iteration, state)), None);
    }

    /// Does one slice of the next iteration. After an error the state is as it was.
    pub fn advance(&mut self) -> Result<Progress<&I::State>> {
        let iteration = self.next_iteration();
        let work = self.work.take();
        let mut work = work.unwrap_or_else(|| self.inference.begin_iteration(self.state(), self.seed, iteration));
        Ok(match self.inference.advance(&mut work)? {
            Progress::Done(state) => Progress::Done(&self.latest.insert((iteration, state)).1),
            Progress::Pending(fraction) => {
                self.work = Some(work);
                Progress::Pending(fraction)
            }
        })
    }
}

/// A run that is initialized when it is created, and so always has a state.
pub struct Run<I: Iterative> {
    stepper: Stepper<I>,
}

impl<I: Iterative> Run<I> {
    /// A run at iteration 0.
    pub fn new(inference: I, seed: u32) -> Result<Self> {
        let state = compute_iteration(&inference, None, seed, 0)?;
        let mut stepper = Stepper::new(inference, seed);
        stepper.restore(0, state);
        Ok(Self { stepper })
    }

    /// The model, the algorithm and the data.
    pub fn inference(&self) -> &I {
        self.stepper.inference()
    }

    /// The state after the last complete iteration.
    #[expect(clippy::missing_panics_doc, reason = "`new` sets a state, and nothing removes it")]
    pub fn state(&self) -> &I::State {
        self.stepper.state().expect("a run is initialized when it is created")
    }

    /// Continues from `state`, as the result of `iteration`.
    pub fn restore(&mut self, iteration: u32, state: I::State) {
        self.stepper.restore(iteration, state);
    }

    /// Does one slice of the next iteration. After an error the state is as it was.
    pub fn advance(&mut self) -> Result<Progress<&I::State>> {
        self.stepper.advance()
    }

    /// Finishes the next iteration.
    pub fn step(&mut self) -> Result<()> {
        while !self.advance()?.is_done() {}
        Ok(())
    }
}
