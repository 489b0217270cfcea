//! A run whose trace is its ELBO.

use std::marker::PhantomData;

use bayescope::iterative::{Iterative, Schedule};
use bayescope::latent::{HmmInference, LdaInference, NmfInference, PpcaInference, TensorInference};
use bayescope::mixture::Family;
use bayescope_scene::iterative::{CheckpointedRun, FrameInput, RunConfig, Timeline, Tracer};
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;

use super::params::{read_iteration_count, read_run_seed};

/// The checkpoints of one run hold about this many numbers at most.
const MAX_CHECKPOINT_NUMBERS: usize = 4_000_000;
const MAX_CHECKPOINT_COUNT: usize = 256;
const MAX_RECORDED_ITERATIONS: u32 = 400;
/// A run is computed before its first frame for at most this many iterations, and this many seconds by its estimate.
const MAX_PRECOMPUTED_ITERATIONS: u32 = 200;
const MAX_PRECOMPUTED_SECONDS: f64 = 0.15;

/// An algorithm that raises an ELBO.
pub trait LatentInference: Iterative + 'static {
    /// The ELBO or, of a sampler's state, the log joint.
    fn get_elbo(state: &Self::State) -> f64;
}

impl<F: Family> LatentInference for HmmInference<F> {
    fn get_elbo(state: &Self::State) -> f64 {
        state.elbo
    }
}

impl LatentInference for PpcaInference {
    fn get_elbo(state: &Self::State) -> f64 {
        state.elbo
    }
}

impl LatentInference for NmfInference {
    fn get_elbo(state: &Self::State) -> f64 {
        state.elbo
    }
}

impl LatentInference for LdaInference {
    fn get_elbo(state: &Self::State) -> f64 {
        state.objective
    }
}

impl LatentInference for TensorInference {
    fn get_elbo(state: &Self::State) -> f64 {
        state.elbo
    }
}

pub struct ElboTracer<I>(PhantomData<I>);

pub type LatentRun<I> = CheckpointedRun<ElboTracer<I>>;

impl<I> Default for ElboTracer<I> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<I> Clone for ElboTracer<I> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<I: LatentInference> Tracer for ElboTracer<I> {
    type Inference = I;
    type Record = f64;
    type Annotation = ();

    fn record(&mut self, state: &I::State, _: bool) -> f64 {
        I::get_elbo(state)
    }
}

/// A run with the `iterations` and `run-seed` of `settings`. `state_size` is about how many numbers a state holds.
/// `seconds_per_iteration` is an estimate from the data's size, which decides how far the run is precomputed.
pub fn create_run<T: Tracer>(
    inference: T::Inference,
    tracer: T,
    settings: &Settings,
    state_size: usize,
    seconds_per_iteration: f64,
) -> CheckpointedRun<T> {
    let iteration_count = read_iteration_count(settings);
    let affordable_count = (MAX_PRECOMPUTED_SECONDS / seconds_per_iteration) as u32;
    let config = RunConfig {
        schedule: Schedule { max_recorded: MAX_RECORDED_ITERATIONS, ..Schedule::unthinned(iteration_count, None) },
        seed: read_run_seed(settings),
        precomputed_iterations: affordable_count.min(MAX_PRECOMPUTED_ITERATIONS).min(iteration_count),
        max_checkpoint_count: (MAX_CHECKPOINT_NUMBERS / state_size.max(1)).clamp(1, MAX_CHECKPOINT_COUNT) as u32,
    };
    CheckpointedRun::new(inference, tracer, config)
}

/// One step for each of the `iterations` of `settings`.
pub fn create_timeline(settings: &Settings) -> Timeline {
    Timeline { iteration_count: read_iteration_count(settings), steps_per_iteration: 1, playback_speed: (2.0, 14.0) }
}

pub fn describe_status<T: Tracer>(input: &FrameInput<T>) -> Message {
    match input.position.iteration {
        _ if input.runs[0].is_preview() => "status.preview".into(),
        0 => "status.start".into(),
        iteration => Message::numbers("status.iteration", &[iteration.into()]),
    }
}
