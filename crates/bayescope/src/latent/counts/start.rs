//! Initial weights of a count matrix's components.
//!
//! From a random start, a fit often gives one true component to two of its own and joins two others. A pilot fit has
//! twice as many components, so that none are joined, and then merges the most similar ones.

use std::ops::Range;

use super::allocation::{Factors, estimate_pass_cost};
use crate::Rng;
use crate::iterative::sample_stratified_rows;
use crate::latent::sparse::SparseRows;
use crate::latent::start::{Start, create_start_rng, create_subsample_rng};
use crate::latent::table::Table;
use crate::latent::task::Budget;
use crate::math::packed::{as_scalars, as_scalars_mut};
use crate::math::vector::column_sum;

const OVERCOMPLETE_ITERATIONS: usize = 50;
const MERGED_ITERATIONS: usize = 20;
/// The iterations that extend a subsample's fit to all rows.
const FULL_ITERATIONS: usize = 5;
const MAX_CANDIDATES: usize = 4;
/// There are as many candidates as give this cost for one pass of each, but at least one.
const CANDIDATE_PASS_COST: f64 = 4e6;
/// Pilot fits use about this many cells, but no fewer than the second number of rows for each component.
const PILOT_CELL_COUNT: f64 = 200_000.0;
const MIN_PILOT_ROWS_PER_COMPONENT: usize = 50;
/// Pseudo-counts keep a weight from reaching 0. They are at most this large, and at most this fraction of the data.
const SMOOTHING: f64 = 0.02;
/// The pilot fit's share of the columns' weights in a guided start.
const GUIDED_FRACTION: f64 = 0.25;

/// The weights whose allocation of `cells` is a run's first.
pub async fn find_initial_weights(
    cells: &SparseRows,
    component_count: usize,
    start: Start,
    seed: u32,
    budget: &Budget,
) -> Factors {
    let rng = &mut create_start_rng(seed, MAX_CANDIDATES);
    if start == Start::Random || component_count == 1 || cells.values().is_empty() {
        return sample_weights(cells, component_count, rng, budget).await;
    }
    let row_fraction = PILOT_CELL_COUNT / cells.values().len() as f64;
    let pilot_row_count =
        ((row_fraction * cells.row_count() as f64) as usize).max(MIN_PILOT_ROWS_PER_COMPONENT * component_count);
    let subsample = (2 * pilot_row_count < cells.row_count()).then(|| {
        cells.select_rows(&sample_stratified_rows(cells.row_count(), pilot_row_count, &mut create_subsample_rng(seed)))
    });
    let mut weights = fit_best_pilot(subsample.as_ref().unwrap_or(cells), component_count, seed, budget).await;
    if start == Start::Guided {
        let mut noisy = sample_weights(cells, component_count, rng, budget).await;
        for column in 0..cells.column_count() {
            let pilot = weights.columns.values(column);
            let mean = pilot.iter().sum::<f64>() / component_count as f64;
            for (weight, pilot) in noisy.columns.values_mut(column).iter_mut().zip(pilot) {
                *weight = GUIDED_FRACTION * pilot + (1.0 - GUIDED_FRACTION) * mean * (0.75 + 0.25 * *weight);
            }
        }
        return Factors { rows: create_uniform_rows(cells, component_count), columns: noisy.columns };
    }
    if subsample.is_some() {
        weights.rows = create_uniform_rows(cells, component_count);
        weights = maximize_likelihood(cells, weights, FULL_ITERATIONS, budget).await.0;
    }
    weights
}

fn create_uniform_rows(cells: &SparseRows, component_count: usize) -> Table {
    Table::from_fn(cells.row_count(), component_count, &mut |_, _| 1.0)
}

/// Weights that are uniform from 0 to 2.
async fn sample_weights(cells: &SparseRows, component_count: usize, rng: &mut Rng, budget: &Budget) -> Factors {
    let [mut rows, mut columns] =
        [cells.row_count(), cells.column_count()].map(|row_count| Table::zeros(row_count, component_count));
    for table in [&mut rows, &mut columns] {
        let row_count = table.row_count();
        let mut fill =
            |rows: Range<usize>| rows.for_each(|row| table.values_mut(row).fill_with(|| 2.0 * rng.uniform()));
        budget.for_each_range(row_count, 6 * component_count, &mut fill).await;
    }
    Factors { rows, columns }
}

async fn fit_best_pilot(cells: &SparseRows, component_count: usize, seed: u32, budget: &Budget) -> Factors {
    let fit_candidate = async |candidate| {
        let rng = &mut create_start_rng(seed, candidate);
        let weights = sample_weights(cells, 2 * component_count, rng, budget).await;
        let (weights, _) = maximize_likelihood(cells, weights, OVERCOMPLETE_ITERATIONS, budget).await;
        let (counts, _) = weights.allocate(cells, budget).await;
        let counts = merge_components(&counts, component_count, budget).await;
        maximize_likelihood(cells, estimate_weights(counts, budget).await, MERGED_ITERATIONS, budget).await
    };
    let candidate_count = (CANDIDATE_PASS_COST / estimate_pass_cost(cells, component_count)) as usize;
    let mut best = fit_candidate(0).await;
    for candidate in 1..candidate_count.min(MAX_CANDIDATES) {
        let fit = fit_candidate(candidate).await;
        if fit.1 > best.1 {
            best = fit;
        }
    }
    best.0
}

/// EM, which unlike variational inference does not remove a component early. Returns the weights, and the last log
/// likelihood up to a constant.
async fn maximize_likelihood(
    cells: &SparseRows,
    mut weights: Factors,
    iteration_count: usize,
    budget: &Budget,
) -> (Factors, f64) {
    let mut log_likelihood = 0.0;
    for _ in 0..iteration_count {
        let counts;
        (counts, log_likelihood) = weights.allocate(cells, budget).await;
        weights = estimate_weights(counts, budget).await;
    }
    (weights, log_likelihood)
}

/// The M-step: smoothed counts, with each component's column weights normalized to sum to 1.
async fn estimate_weights(mut counts: Factors, budget: &Budget) -> Factors {
    let (component_count, totals) = (counts.component_count(), counts.compute_totals());
    let total: f64 = totals.iter().sum();
    let get_smoothing =
        |table: &Table| SMOOTHING * (total / (table.row_count() * component_count) as f64).clamp(1e-9, 1.0);
    let (row_smoothing, column_smoothing) = (get_smoothing(&counts.rows), get_smoothing(&counts.columns));
    let (mut row_scales, mut column_scales) = (counts.rows.create_row(), counts.rows.create_row());
    for (component, total) in totals.iter().enumerate() {
        as_scalars_mut(&mut row_scales)[component] = 1.0;
        as_scalars_mut(&mut column_scales)[component] =
            1.0 / (total + column_smoothing * counts.columns.row_count() as f64);
    }
    for (table, smoothing, scales) in
        [(&mut counts.rows, row_smoothing, row_scales), (&mut counts.columns, column_smoothing, column_scales)]
    {
        let row_count = table.row_count();
        let mut convert = |rows| {
            for (pair, &scale) in table.rows_mut(rows).iter_mut().zip(scales.iter().cycle()) {
                *pair = (*pair + smoothing) * scale;
            }
        };
        budget.for_each_range(row_count, 3 * component_count, &mut convert).await;
    }
    counts
}

/// One component's expected counts by row and by column, as square roots.
struct Profile {
    root_counts: [Vec<f64>; 2],
    total: f64,
}

impl Profile {
    /// Estimates the log likelihood that merging loses. Two components are redundant if they agree over the rows or
    /// over the columns, so it takes the smaller squared Hellinger distance, weighted as in Ward's criterion.
    fn estimate_merge_loss(&self, other: &Self) -> f64 {
        let overlap = |side: usize| column_sum(&self.root_counts[side], &other.root_counts[side], |a, b| a * b);
        let geometric_mean = (self.total * other.total).sqrt();
        geometric_mean * (geometric_mean - overlap(0).max(overlap(1))) / (self.total + other.total + f64::MIN_POSITIVE)
    }

    fn merge(&mut self, other: &Self) {
        for (own, other) in self.root_counts.iter_mut().zip(&other.root_counts) {
            own.iter_mut().zip(other).for_each(|(a, b)| *a = (*a * *a + b * b).sqrt());
        }
        self.total += other.total;
    }
}

/// Merges the pair of components that loses least, until `component_count` remain.
async fn merge_components(counts: &Factors, component_count: usize, budget: &Budget) -> Factors {
    let profile_length = counts.rows.row_count() + counts.columns.row_count();
    // Each profile's loss with every earlier profile.
    let (mut profiles, mut losses) = (Vec::new(), Vec::<Vec<f64>>::new());
    let compute_losses = async |profile: &Profile, profiles: &[Profile]| {
        let mut losses = Vec::new();
        for other in profiles {
            losses.push(profile.estimate_merge_loss(other));
            budget.record_work(profile_length).await;
        }
        losses
    };
    for (component, total) in counts.compute_totals().into_iter().enumerate() {
        let root_counts = [&counts.rows, &counts.columns]
            .map(|table| (0..table.row_count()).map(|row| as_scalars(table.row(row))[component].sqrt()).collect());
        let profile = Profile { root_counts, total };
        budget.record_work(10 * profile_length).await;
        losses.push(compute_losses(&profile, &profiles).await);
        profiles.push(profile);
    }
    while profiles.len() > component_count {
        let (mut later, mut earlier) = (1, 0);
        for (index, row) in losses.iter().enumerate() {
            for (other, &loss) in row.iter().enumerate() {
                if loss < losses[later][earlier] {
                    (later, earlier) = (index, other);
                }
            }
        }
        let mut merged = profiles.remove(later);
        merged.merge(&profiles.remove(earlier));
        for index in [later, earlier] {
            losses.remove(index);
            for row in &mut losses[index..] {
                row.remove(index);
            }
        }
        losses.push(compute_losses(&merged, &profiles).await);
        profiles.push(merged);
    }
    let create_table = |side: usize| {
        Table::from_fn(profiles[0].root_counts[side].len(), component_count, &mut |row, component| {
            let root = profiles[component].root_counts[side][row];
            root * root
        })
    };
    Factors { rows: create_table(0), columns: create_table(1) }
}
