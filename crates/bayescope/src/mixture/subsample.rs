//! The points on which priors and cluster counts are compared: a subsample, with ties from rounding broken.

use super::limits::stream;
use crate::Rng;
use crate::iterative::{sample_stratified_rows, select_rows};

/// How many values of a column are searched for ties and for their nearest neighbors.
const PROBE_COUNT: usize = 64;
/// Below this a squared resolution could underflow.
const MIN_RESOLUTION: f64 = 1e-100;

/// At most `max_row_count` rows, the same on every call.
#[inline]
pub(super) fn subsample(columns: &[Vec<f64>], max_row_count: usize) -> Vec<Vec<f64>> {
    let rng = &mut Rng::new(0, stream::SELECTION, 0);
    select_rows(columns, &sample_stratified_rows(columns[0].len(), max_row_count, rng))
}

/// The step to which a column's values seem to be rounded, or `None` if it has no ties. It is the median distance from
/// a distinct value to the nearest other one, so a few values off the grid do not change it.
pub(super) fn estimate_resolution(column: &[f64]) -> Option<f64> {
    let (mut probes, mut nearest_distances) = (Vec::new(), Vec::new());
    let (mut has_ties, mut has_third_value) = (false, false);
    for &probe in column.iter().step_by(column.len() / PROBE_COUNT + 1) {
        if probes.contains(&probe) {
            continue;
        }
        let (mut equal_count, mut min_distance, mut max_distance) = (0, f64::INFINITY, 0.0);
        for value in column {
            let distance = (value - probe).abs();
            if distance < MIN_RESOLUTION {
                equal_count += 1;
            } else if distance < min_distance {
                min_distance = distance;
            }
            if distance > max_distance {
                max_distance = distance;
            }
        }
        has_ties |= equal_count > 1;
        has_third_value |= max_distance > min_distance;
        probes.push(probe);
        nearest_distances.push(min_distance);
    }
    let is_in_upper_half = |distance: &f64| {
        2 * nearest_distances.iter().filter(|&other| other <= distance).count() >= nearest_distances.len()
    };
    let median = nearest_distances.iter().copied().filter(is_in_upper_half).fold(f64::INFINITY, f64::min);
    if median.is_infinite() {
        // A constant column has only its magnitude to give it a scale.
        return column.first().map(|value| value.abs() / 10.0).filter(|&scale| scale >= MIN_RESOLUTION).or(Some(1.0));
    }
    // Two values are more likely two groups than one group rounded very coarsely.
    has_ties.then_some(if has_third_value { median } else { median / 20.0 })
}

/// Adds triangular noise of at most `resolution`. Without it, a cluster on one repeated value has almost no variance
/// and so an almost unbounded density, and the ELBO favors one cluster for each value.
#[inline]
pub(super) fn dither_column(column: &mut [f64], column_index: usize, resolution: f64) {
    let mut rng = Rng::new(0, stream::SELECTION, column_index as u64 + 1);
    for value in column {
        *value += resolution * (rng.uniform() - rng.uniform());
    }
}
