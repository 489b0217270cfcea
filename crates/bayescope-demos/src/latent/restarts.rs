//! A random start that avoids local optima: the first state of a random run that does as well as a guided one.

use std::pin::Pin;
use std::task::Poll;

use bayescope::Result;
use bayescope::iterative::{Iterative, Progress, Stepper, poll_once, yield_now};
use bayescope::latent::Start;
use bayescope_scene::parameter::settings::Settings;

use super::params::{is_start_checked, read_start};
use super::run::LatentInference;

const MAX_CANDIDATE_COUNT: u32 = 4;
const CANDIDATE_ITERATIONS: u32 = 20;
/// The difference between consecutive candidates' seeds, which keeps nearby run seeds from sharing candidates.
const SEED_STRIDE: u32 = 0x9e37_79b9;
/// In nats. Runs that reach one optimum differ by less.
const ELBO_TOLERANCE: f64 = 1.0;

/// Iterations after the first must not depend on the seed or the start, as those of a variational algorithm do not.
#[derive(Clone)]
pub struct Restarted<I> {
    inference: I,
    /// The same algorithm with `Start::Guided`, if random starts are checked. Its start is used if none does as well.
    reference: Option<I>,
}

impl<I> Restarted<I> {
    /// The algorithm with the `start` of `settings`.
    pub fn new(settings: &Settings, create_inference: &dyn Fn(Start) -> Result<I>) -> Result<Self> {
        let reference = is_start_checked(settings).then(|| create_inference(Start::Guided)).transpose()?;
        Ok(Self { inference: create_inference(read_start(settings))?, reference })
    }
}

pub enum RestartedWork<I: Iterative> {
    Selection(Pin<Box<dyn Future<Output = Result<I::State>>>>),
    Iteration(I::Work),
}

impl<I: LatentInference + Clone> Iterative for Restarted<I> {
    type State = I::State;
    type Work = RestartedWork<I>;
    type Summary = I::Summary;

    fn begin_iteration(&self, previous: Option<&I::State>, seed: u32, iteration: u32) -> Self::Work {
        if let (None, Some(reference)) = (previous, &self.reference) {
            return RestartedWork::Selection(Box::pin(select_start(self.inference.clone(), reference.clone(), seed)));
        }
        RestartedWork::Iteration(self.inference.begin_iteration(previous, seed, iteration))
    }

    fn advance(&self, work: &mut Self::Work) -> Result<Progress<I::State>> {
        match work {
            RestartedWork::Iteration(work) => self.inference.advance(work),
            RestartedWork::Selection(task) => match poll_once(task.as_mut()) {
                Poll::Ready(state) => state.map(Progress::Done),
                Poll::Pending => Ok(Progress::Pending(0.0)),
            },
        }
    }

    fn summarize(&self, state: &I::State) -> I::Summary {
        self.inference.summarize(state)
    }
}

async fn select_start<I: LatentInference + Clone>(inference: I, reference: I, seed: u32) -> Result<I::State> {
    let (reference_start, reference_elbo) = fit_candidate(reference, seed).await?;
    for candidate in 0..MAX_CANDIDATE_COUNT {
        let seed = seed.wrapping_add(candidate.wrapping_mul(SEED_STRIDE));
        if let Ok((start, elbo)) = fit_candidate(inference.clone(), seed).await
            && elbo > reference_elbo - ELBO_TOLERANCE
        {
            return Ok(start);
        }
    }
    Ok(reference_start)
}

/// A run's first state, and its last ELBO.
async fn fit_candidate<I: LatentInference>(inference: I, seed: u32) -> Result<(I::State, f64)> {
    let (mut stepper, mut first) = (Stepper::new(inference, seed), None);
    loop {
        let is_last = stepper.next_iteration() == CANDIDATE_ITERATIONS;
        if let Progress::Done(state) = stepper.advance()? {
            let first = first.get_or_insert_with(|| state.clone());
            if is_last {
                return Ok((first.clone(), I::get_elbo(state)));
            }
        }
        yield_now().await;
    }
}
