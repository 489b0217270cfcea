//! Replicated datasets and PSIS-LOO, computed in time slices on a bounded number of rows.

use bayescope::iterative::{Progress, yield_now};
use bayescope::nonconjugate::{GlmModel, LooEstimator, PredictiveModel};
use bayescope::sampler::{Draws, Loo};
use bayescope_scene::interval::Interval;
use bayescope_scene::random::rng_for_sample;

use super::design::Design;

/// The number of replicated datasets, each of which is a step of the timeline.
pub const REPLICATE_COUNT: usize = 20;
const MAX_CHECKED_ROW_COUNT: usize = 5000;
const REPLICATED_ROWS_PER_SLICE: usize = 256;
/// Cross-validation thins the draws to keep the number of log likelihoods near this.
const LOO_VALUE_COUNT: usize = 1_000_000;
const MIN_LOO_DRAW_COUNT: usize = 1000;
const MAX_LOO_DRAW_COUNT: usize = 4000;

/// Replicates and PSIS-LOO cover the rows whose indices are multiples of this.
pub fn compute_row_stride(row_count: usize) -> usize {
    row_count.div_ceil(MAX_CHECKED_ROW_COUNT).max(1)
}

fn list_checked_columns(design: &Design) -> Vec<Vec<f64>> {
    let row_stride = compute_row_stride(design.data.row_count());
    design.list_columns().iter().map(|column| column.iter().step_by(row_stride).copied().collect()).collect()
}

/// Simulates the responses once for each of `draws`.
pub async fn simulate_replicates(design: &Design, model: &GlmModel, draws: &Draws, seed: u32) -> Vec<Vec<f64>> {
    let mut columns = list_checked_columns(design);
    let row_count = columns.pop().map_or(0, |responses| responses.len());
    let mut replicates = vec![Vec::new(); draws.sample_count()];
    for row in 0..row_count {
        if row.is_multiple_of(REPLICATED_ROWS_PER_SLICE) {
            yield_now().await;
        }
        let inputs: Vec<f64> = columns.iter().map(|column| column[row]).collect();
        let rng = &mut rng_for_sample(seed, row + 1);
        let responses = clamp_values(model.predict(draws, &inputs, rng).sample(rng));
        replicates.iter_mut().zip(responses).for_each(|(replicate, response)| replicate.push(response));
    }
    replicates
}

/// Returns `None` if a log likelihood is not finite. `report` receives the completed fraction.
pub async fn cross_validate(design: &Design, model: &GlmModel, draws: &Draws, report: &dyn Fn(f64)) -> Option<Loo> {
    let columns = list_checked_columns(design);
    let columns: Vec<&[f64]> = columns.iter().map(Vec::as_slice).collect();
    let draws = draws.thin((LOO_VALUE_COUNT / columns[0].len()).clamp(MIN_LOO_DRAW_COUNT, MAX_LOO_DRAW_COUNT));
    let mut estimator = LooEstimator::default();
    loop {
        yield_now().await;
        match estimator.advance(model, &draws, &columns).ok()? {
            Progress::Pending(fraction) => report(fraction),
            Progress::Done(loo) => return Some(loo).filter(|loo| loo.standard_error.is_finite()),
        }
    }
}

/// Limits `values` to a range in which their sums and squares are finite.
pub fn clamp_values(mut values: Vec<f64>) -> Vec<f64> {
    const LIMITS: Interval = Interval::new(-1e150, 1e150);
    for value in &mut values {
        *value = LIMITS.clamp(*value);
    }
    values
}
