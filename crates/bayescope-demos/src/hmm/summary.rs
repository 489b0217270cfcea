//! What a frame shows of one state of a run, computed in slices.

use std::ops::Range;

use bayescope::iterative::Progress;
use bayescope::latent::HmmPosterior;
use bayescope_scene::Message;
use bayescope_scene::iterative::Checkpoint;
use bayescope_scene::plot::MAX_DOTS;

use super::forecast::{Prediction, compute_predictions};
use super::inference::SeriesTracer;
use crate::ranking::find_max_index;

/// A series too long to draw as dots is drawn as this many bins of consecutive rows.
const LONG_SERIES_BIN_COUNT: usize = 600;
/// A slice reads at least this many probabilities, unless it ends the series.
const PROBABILITIES_PER_SLICE: usize = 50_000;

/// A partition of the rows into consecutive ranges.
#[derive(Clone, Copy)]
pub struct RowBins {
    pub row_count: usize,
    pub count: usize,
}

impl RowBins {
    pub fn new(row_count: usize) -> Self {
        Self { row_count, count: if row_count <= MAX_DOTS { row_count } else { LONG_SERIES_BIN_COUNT } }
    }

    /// The first row of `bin`, or the number of rows for `self.count`.
    pub fn get_start(self, bin: usize) -> usize {
        // The product can overflow a 32-bit `usize`.
        (bin as u64 * self.row_count as u64 / self.count.max(1) as u64) as usize
    }

    pub fn get_rows(self, bin: usize) -> Range<usize> {
        self.get_start(bin)..self.get_start(bin + 1)
    }
}

/// States are in the order of the page.
pub struct SeriesSummary {
    pub checkpoint: Checkpoint<SeriesTracer>,
    pub posterior: HmmPosterior,
    /// Each bin's mean probability of each state, row-major.
    pub probabilities: Vec<f64>,
    /// The same for each time step of the forecast.
    pub forecast_probabilities: Vec<f64>,
    pub predictions: Vec<Prediction>,
    /// How often the most probable state changes.
    pub switch_count: usize,
    /// The mean probability of the most probable state.
    pub certainty: f64,
    last_label: Option<usize>,
}

impl SeriesSummary {
    /// The forecast is of `column`. [`Self::advance`] must finish before the probabilities are read.
    pub fn new(checkpoint: &Checkpoint<SeriesTracer>, column: usize, horizon: usize) -> Result<Self, Message> {
        let posterior = checkpoint.state.to_posterior(&checkpoint.annotation)?;
        let forecast_probabilities = checkpoint.state.forecast_states(horizon, &checkpoint.annotation);
        Ok(Self {
            checkpoint: checkpoint.clone(),
            predictions: compute_predictions(&posterior, column, &forecast_probabilities),
            posterior,
            probabilities: Vec::new(),
            forecast_probabilities,
            switch_count: 0,
            certainty: 0.0,
            last_label: None,
        })
    }

    pub fn state_count(&self) -> usize {
        self.posterior.components.len()
    }

    /// For each of `rows`, the probability of each state, row-major.
    pub fn compute_probabilities(&self, columns: &[Vec<f64>], rows: Range<usize>) -> Vec<f64> {
        self.checkpoint.state.compute_probabilities(columns, rows, &self.checkpoint.annotation)
    }

    pub fn advance(&mut self, columns: &[Vec<f64>], bins: RowBins) -> Progress<()> {
        let state_count = self.state_count();
        let first_bin = self.probabilities.len() / state_count;
        let bins_per_slice = PROBABILITIES_PER_SLICE / (state_count * bins.get_start(1).max(1)) + 1;
        let end_bin = bins.count.min(first_bin + bins_per_slice);
        let probabilities = self.compute_probabilities(columns, bins.get_start(first_bin)..bins.get_start(end_bin));
        let mut rows = probabilities.chunks(state_count);
        self.probabilities.resize(end_bin * state_count, 0.0);
        for bin in first_bin..end_bin {
            let row_count = bins.get_rows(bin).len();
            for row in rows.by_ref().take(row_count) {
                let label = find_max_index(row);
                self.switch_count += usize::from(self.last_label.replace(label).is_some_and(|last| last != label));
                self.certainty += row[label] / bins.row_count as f64;
                for (mean, probability) in self.probabilities[bin * state_count..].iter_mut().zip(row) {
                    *mean += probability / row_count as f64;
                }
            }
        }
        Progress::from_counts(end_bin, bins.count)
    }
}
