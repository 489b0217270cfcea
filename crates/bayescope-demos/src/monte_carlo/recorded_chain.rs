//! One chain or optimizer, computed in slices, with its states kept for seeking.

use std::rc::Rc;

use bayescope::iterative::{Progress, Stepper};
use bayescope::sampler::{ChainState, GaussianApproximation, Sampler};
use bayescope_scene::message::Message;

use super::deadline::Deadline;
use crate::sampler_messages::describe_error;

pub struct RecordedChain {
    stepper: Stepper<Sampler>,
    /// The state with index i is that of iteration i × `interval`.
    interval: u32,
    states: Vec<ChainState>,
    error: Option<Message>,
}

impl RecordedChain {
    pub fn new(sampler: Sampler, seed: u32, interval: u32) -> Self {
        Self { stepper: Stepper::new(sampler, seed), interval, states: Vec::new(), error: None }
    }

    /// Takes `state`, which may come from another density of the same dimension, as iteration 0.
    pub fn with_initial_state(mut self, state: ChainState) -> Self {
        self.stepper.restore(0, state.clone());
        self.states = vec![state];
        self
    }

    pub fn sampler(&self) -> &Sampler {
        self.stepper.inference()
    }

    /// The states computed so far.
    pub fn states(&self) -> &[ChainState] {
        &self.states
    }

    /// Computes toward the state with this `index`.
    pub fn compute_until(&mut self, index: usize, deadline: Deadline) -> Progress<()> {
        while self.states.len() <= index && self.error.is_none() {
            let iteration = self.stepper.next_iteration();
            match self.stepper.advance() {
                Ok(Progress::Done(state)) if iteration.is_multiple_of(self.interval) => self.states.push(state.clone()),
                Ok(_) => {}
                Err(error) => self.error = Some(describe_error(error)),
            }
            if deadline.has_passed() {
                return Progress::Pending(f64::from(iteration) / f64::from(index as u32 * self.interval + 1));
            }
        }
        Progress::Done(())
    }

    /// The states up to and including `index`, or the reason why the chain failed before it.
    pub fn list_states(&self, index: usize) -> Result<&[ChainState], Message> {
        self.states.get(..=index).ok_or_else(|| self.error.clone().unwrap_or("problem.mismatch".into()))
    }

    pub fn get_approximation(&self, index: usize) -> Result<Rc<GaussianApproximation>, Message> {
        self.list_states(index)?[index].approximation().ok_or_else(|| "problem.mismatch".into())
    }
}

/// Computes each of `chains` toward the state with this `index`.
pub fn compute_chains(chains: &mut [RecordedChain], index: usize, deadline: Deadline) -> Progress<()> {
    let chain_count = chains.len() as f64;
    for (chain_index, chain) in chains.iter_mut().enumerate() {
        if let Progress::Pending(fraction) = chain.compute_until(index, deadline) {
            return Progress::Pending((chain_index as f64 + fraction) / chain_count);
        }
    }
    Progress::Done(())
}
