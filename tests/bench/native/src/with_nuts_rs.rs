//! Times nuts-rs on a `PosteriorTask`. The time includes preparing the density, but not diagnosing the draws.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use bayescope::sampler::diagnose;
use nuts_rs::rand::rngs::StdRng;
use nuts_rs::rand::{Rng, RngExt, SeedableRng};
use nuts_rs::{
    Chain, CpuLogpFunc, CpuMath, CpuMathError, DiagNutsSettings, HasDims, LogpError, LowRankNutsSettings, Settings,
};
use serde_json::{Value, json};

use crate::json::read_field;
use crate::plain_densities::{PlainDensity, create_density};

/// A log density that is not finite, which nuts-rs treats as a divergence.
#[derive(Debug)]
pub struct NonFiniteError;

impl std::fmt::Display for NonFiniteError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("the log density is not finite")
    }
}

impl std::error::Error for NonFiniteError {}

impl LogpError for NonFiniteError {
    fn is_recoverable(&self) -> bool {
        true
    }
}

struct Adapter<'a>(&'a mut PlainDensity);

impl HasDims for Adapter<'_> {
    fn dim_sizes(&self) -> HashMap<String, u64> {
        [("unconstrained_parameter".into(), self.0.dimension as u64)].into()
    }
}

impl CpuLogpFunc for Adapter<'_> {
    type LogpError = NonFiniteError;
    type ExpandedVector = Vec<f64>;
    type FlowParameters = ();

    fn dim(&self) -> usize {
        self.0.dimension
    }

    fn logp(&mut self, position: &[f64], gradient: &mut [f64]) -> Result<f64, NonFiniteError> {
        Some((self.0.evaluate)(position, gradient)).filter(|value| value.is_finite()).ok_or(NonFiniteError)
    }

    fn expand_vector<R: Rng + ?Sized>(&mut self, _: &mut R, position: &[f64]) -> Result<Vec<f64>, CpuMathError> {
        Ok(position.to_vec())
    }
}

/// A `PosteriorMeasurement` for each metric.
pub fn measure_posterior(task: &Value, columns: &[Vec<f64>]) -> Value {
    let num_tune = read_field(task, "warmup");
    let mut measurements = vec![measure_run(task, columns, &DiagNutsSettings { num_tune, ..Default::default() })];
    if read_field(task, "triesDenseMetric") {
        measurements.push(measure_run(task, columns, &LowRankNutsSettings { num_tune, ..Default::default() }));
    }
    measurements.into()
}

/// The positions of every chain after warm-up.
fn sample_positions(task: &Value, density: &mut PlainDensity, settings: &impl Settings) -> Vec<Box<[f64]>> {
    let (warmup, draw_count): (usize, usize) = (read_field(task, "warmup"), read_field(task, "draws"));
    let (mut rng, mut positions) = (StdRng::seed_from_u64(1), Vec::new());
    for chain_index in 0..read_field(task, "chains") {
        let start: Vec<f64> = (0..density.dimension).map(|_| rng.random_range(-1.0..1.0)).collect();
        let mut chain = settings.new_chain(chain_index, CpuMath::new(Adapter(density)), &mut rng).unwrap();
        chain.set_position(&start).unwrap();
        for iteration in 0..warmup + draw_count {
            positions.extend(Some(chain.draw().unwrap().0).filter(|_| iteration >= warmup));
        }
    }
    positions
}

fn measure_run(task: &Value, columns: &[Vec<f64>], settings: &impl Settings) -> Value {
    let deadline = Instant::now() + Duration::from_millis(read_field(task, "minMilliseconds"));
    let mut least_duration = Duration::MAX;
    let (density, positions) = loop {
        let columns = columns.to_vec();
        let start = Instant::now();
        let mut density = create_density(&task["model"], columns);
        let positions = sample_positions(task, &mut density, settings);
        least_duration = least_duration.min(start.elapsed());
        if Instant::now() >= deadline {
            break (density, positions);
        }
    };
    let draws: Vec<Vec<f64>> = positions.iter().map(|position| (density.compute_parameters)(position)).collect();
    let (mut means, mut sds, mut effective_sizes) = (Vec::new(), Vec::new(), Vec::new());
    for index in 0..draws[0].len() {
        let values: Vec<f64> = draws.iter().map(|draw| draw[index]).collect();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        means.push(mean);
        sds.push((values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / values.len() as f64).sqrt());
        effective_sizes.push(diagnose(&values.chunks(read_field(task, "draws")).collect::<Vec<_>>()).unwrap().ess_bulk);
    }
    let milliseconds = 1000.0 * least_duration.as_secs_f64();
    json!({ "milliseconds": milliseconds, "means": means, "sds": sds, "bulkEffectiveSizes": effective_sizes })
}
