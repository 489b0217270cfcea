//! What a scene asks to be fitted.

use bayescope::iterative::{Schedule, omit_rows, sample_stratified_rows, select_rows};
use bayescope::mixture::{Algorithm, MixtureInference, MixtureModel, Points, Start};
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::iterative::RunConfig;
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::random;

use super::component::Component;
use super::params;
use super::truth::Truth;
use crate::keys;

// Saved links depend on these four, through `heldOutLogDensity` and `shownAs`.
/// A fifth of real data is held out to score predictions, but no more points than this.
const MAX_HELD_OUT: usize = 480;
/// The multiplications that may be spent on iterations before the first frame.
const PRECOMPUTE_FLOP_BUDGET: f64 = 4e7;
/// The memory that one run's checkpoints may take.
const CHECKPOINT_BYTE_BUDGET: usize = 8_000_000;
const MAX_RECORDED: u32 = 128;
const MAX_AVERAGED: u32 = 64;

pub struct FitConfig<F: Component> {
    pub model: MixtureModel<F>,
    pub points: Points,
    pub truth: Option<Truth<F>>,
    /// Columns of points that the runs do not see. There are none unless the algorithms are compared.
    pub held_out: Vec<Vec<f64>>,
    pub algorithms: &'static [Algorithm],
    pub start: Start<'static>,
    pub seed: u32,
    pub iteration_count: u32,
    pub burn_in: u32,
}

impl<F: Component> FitConfig<F> {
    pub fn new(
        settings: &Settings,
        data: &Dataset,
        model: MixtureModel<F>,
        truth: Option<Truth<F>>,
    ) -> Result<Self, Message> {
        let algorithms = params::read_algorithms(settings);
        let (columns, held_out) = match &truth {
            _ if algorithms.len() == 1 => (data.columns.clone(), Vec::new()),
            Some(truth) => (data.columns.clone(), truth.test_points.clone()),
            None => {
                let rows = sample_rows(data.row_count(), MAX_HELD_OUT.min(data.row_count() / 5));
                (omit_rows(&data.columns, &rows).into(), select_rows(&data.columns, &rows))
            }
        };
        Ok(Self {
            points: model.points(columns)?,
            model,
            truth,
            held_out,
            algorithms,
            start: params::read_start(settings),
            seed: params::read_run_seed(settings),
            iteration_count: settings.integer(keys::ITERATIONS) as u32,
            burn_in: settings.integer(keys::BURN_IN) as u32,
        })
    }

    pub fn is_comparison(&self) -> bool {
        self.algorithms.len() > 1
    }

    pub fn create_inference(&self, algorithm: Algorithm) -> bayescope::Result<MixtureInference<F>> {
        MixtureInference::new(&self.model, &self.points, algorithm, self.start)
    }

    pub fn schedule(&self, algorithm: Algorithm) -> Schedule {
        Schedule {
            iteration_count: self.iteration_count,
            burn_in: algorithm.is_sampler().then_some(self.burn_in),
            max_recorded: MAX_RECORDED,
            max_averaged: MAX_AVERAGED,
        }
    }

    pub fn run_config(&self, algorithm: Algorithm) -> RunConfig {
        let label_bytes = if algorithm.is_sampler() { self.points.len() } else { 0 };
        let state_bytes = label_bytes + self.model.cluster_count() * (24 * self.model.dimension().pow(2) + 500);
        let affordable_iterations = (PRECOMPUTE_FLOP_BUDGET / self.flops_per_iteration()) as u32;
        RunConfig {
            schedule: self.schedule(algorithm),
            seed: self.seed,
            precomputed_iterations: affordable_iterations.min(self.iteration_count).min(200),
            max_checkpoint_count: (CHECKPOINT_BYTE_BUDGET / state_bytes).max(1) as u32,
        }
    }

    pub fn seconds_per_iteration(&self) -> f64 {
        let seconds_per_flop =
            |&algorithm: &Algorithm| if algorithm == Algorithm::CollapsedGibbs { 8e-10 } else { 2e-10 };
        self.flops_per_iteration() * self.algorithms.iter().map(seconds_per_flop).sum::<f64>()
    }

    /// Roughly. A cluster's own update costs as much as about a thousand points.
    fn flops_per_iteration(&self) -> f64 {
        let dimension = self.model.dimension() as f64;
        (self.points.len() as f64 + 1000.0) * self.model.cluster_count() as f64 * (dimension * dimension + 16.0)
    }
}

/// At most `max_count` of `row_count` rows, ascending, and the same on every call.
pub fn sample_rows(row_count: usize, max_count: usize) -> Vec<u32> {
    sample_stratified_rows(row_count, max_count, &mut random::auxiliary_rng(0))
}
