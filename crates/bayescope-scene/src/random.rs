//! A scene's random number streams. They are independent, so consuming one does not affect another.

use bayescope::Rng;

use crate::parameter::key;
use crate::parameter::settings::Settings;

/// The lower streams belong to the samplers.
const DATA_STREAM: u32 = 100;
const AUXILIARY_STREAM: u32 = 101;

/// The generator for illustrations, such as curves sampled from a posterior. It also selects held-out points, which
/// links depend on.
pub fn auxiliary_rng(seed: u32) -> Rng {
    Rng::new(seed, AUXILIARY_STREAM, 0)
}

/// The generator for sample `index`. Each sample has its own, so a parameter change that makes one consume more random
/// numbers does not affect the others.
pub fn rng_for_sample(seed: u32, index: usize) -> Rng {
    Rng::new(seed, DATA_STREAM, index as u64)
}

/// The scene's `n` points from its `seed`, as columns. They are sampled in order, so a larger `n` only appends.
pub fn simulate_columns(settings: &Settings, sample_point: &mut dyn FnMut(&mut Rng, &mut [f64])) -> Vec<Vec<f64>> {
    let n = settings.integer(key::SAMPLE_SIZE);
    let mut rng = Rng::new(settings.number(key::SEED) as u32, DATA_STREAM, 0);
    let mut point = vec![0.0; settings.dimension];
    let mut columns: Vec<_> = point.iter().map(|_| Vec::with_capacity(n)).collect();
    for _ in 0..n {
        sample_point(&mut rng, &mut point);
        for (column, &value) in columns.iter_mut().zip(&point) {
            column.push(value);
        }
    }
    columns
}
