//! The series on which pilot fits run, and their first labels.

use crate::Rng;
use crate::iterative::{sample_stratified_rows, select_rows};
use crate::latent::task::Budget;
use crate::mixture::Classifier;
use crate::mixture::kmeans::KMeansInitializer;

/// A longer series is represented by this many windows of the length below, end to end.
const WINDOW_COUNT: usize = 128;
const WINDOW_LENGTH: usize = 32;

/// What a pilot fit's first labels are derived from.
#[derive(Clone, Copy)]
pub(super) enum Candidate {
    /// k-means on the values.
    Values,
    /// k-means on the values, in the prior's units of a state's width.
    WhitenedValues,
    /// k-means on moving averages with this half-width, which separates persistent states that overlap.
    Level(usize),
    /// The same for absolute deviations from the mean, for states that differ in variance.
    Spread(usize),
    /// K consecutive segments of equal length, for states that never recur.
    Segments,
}

pub(super) const CANDIDATES: [Candidate; 7] = [
    Candidate::Values,
    Candidate::WhitenedValues,
    Candidate::Level(2),
    Candidate::Level(8),
    Candidate::Spread(8),
    Candidate::Segments,
    Candidate::Values,
];

/// Windows from all parts of a long series, or `None` for a short one.
pub(super) fn subsample_series(columns: &[Vec<f64>], rng: &mut Rng) -> Option<Vec<Vec<f64>>> {
    let available_count = columns[0].len() / WINDOW_LENGTH;
    (available_count > WINDOW_COUNT).then(|| {
        let windows = sample_stratified_rows(available_count, WINDOW_COUNT, rng);
        let get_rows = |window: u32| window * WINDOW_LENGTH as u32..(window + 1) * WINDOW_LENGTH as u32;
        select_rows(columns, &windows.into_iter().flat_map(get_rows).collect::<Vec<_>>())
    })
}

fn compute_moving_average(values: &[f64], half_width: usize) -> Vec<f64> {
    let average_window = |center: usize| {
        let window = &values[center.saturating_sub(half_width)..values.len().min(center + half_width + 1)];
        window.iter().sum::<f64>() / window.len() as f64
    };
    (0..values.len()).map(average_window).collect()
}

/// Finishes `kmeans`, whose points have `dimension` coordinates.
pub(super) async fn run_kmeans(kmeans: &mut KMeansInitializer, dimension: usize, state_count: usize, budget: &Budget) {
    while !kmeans.advance().is_done() {
        budget.record_work(WINDOW_COUNT * WINDOW_LENGTH * (dimension + 4) * state_count).await;
    }
}

/// The labels of any candidate but [`Candidate::WhitenedValues`], which depends on the emission family.
pub(super) async fn find_labels(
    candidate: Candidate,
    columns: &[Vec<f64>],
    state_count: usize,
    rng: Rng,
    budget: &Budget,
) -> Vec<u8> {
    let step_count = columns[0].len();
    let compute_feature = |column: &Vec<f64>| match candidate {
        Candidate::Level(half_width) => compute_moving_average(column, half_width),
        Candidate::Spread(half_width) => {
            let mean = column.iter().sum::<f64>() / step_count as f64;
            compute_moving_average(&column.iter().map(|value| (value - mean).abs()).collect::<Vec<_>>(), half_width)
        }
        _ => column.clone(),
    };
    if let Candidate::Segments = candidate {
        return (0..step_count).map(|step| (step * state_count / step_count) as u8).collect();
    }
    let features: Vec<Vec<f64>> = columns.iter().map(compute_feature).collect();
    let mut kmeans = KMeansInitializer::standardized(&features, state_count, rng);
    run_kmeans(&mut kmeans, columns.len(), state_count, budget).await;
    Classifier(kmeans.distance_scores()).labels(&features)
}

/// Renumbers `labels` in increasing order of their mean of `column`, with unused ones last.
pub(super) fn sort_labels(labels: &mut [u8], column: &[f64], state_count: usize) {
    let mut sums = vec![(0.0, 0.0); state_count];
    for (&label, value) in labels.iter().zip(column) {
        let (sum, count) = &mut sums[usize::from(label)];
        (*sum, *count) = (*sum + value, *count + 1.0);
    }
    let get_key =
        |state: usize| (if sums[state].1 > 0.0 { sums[state].0 / sums[state].1 } else { f64::INFINITY }, state);
    let ranks: Vec<u8> = (0..state_count)
        .map(|state| (0..state_count).filter(|&other| get_key(other) < get_key(state)).count() as u8)
        .collect();
    for label in labels {
        *label = ranks[usize::from(*label)];
    }
}
