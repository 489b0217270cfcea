//! What the panels and the numbers are drawn from.

use bayescope_scene::interval::Interval;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{Dataset, Message};

use super::emission::estimate_moments;
use super::inference::Method;
use super::parameters::METHOD_LABELS;
use super::summary::{RowBins, SeriesSummary};
use super::truth::compute_ranked_states;
use crate::keys;

const COAL_MINING_COLUMN: &str = "column.coal-mining.disasters";
const COAL_MINING_FIRST_YEAR: f64 = 1851.0;

/// The plotted column of a scene's data.
pub struct PlottedSeries {
    pub column: usize,
    pub bins: RowBins,
    /// The range of the values in each bin.
    pub extents: Vec<Interval>,
    /// The time of the first row, and the key of the time axis's label.
    pub first_time: f64,
    pub time_label: &'static str,
    /// Each row's true state. It is empty for real data, and once the number of rows has been edited.
    pub true_states: Vec<u8>,
}

impl PlottedSeries {
    pub fn new(settings: &Settings, data: &Dataset) -> Self {
        let column = settings.integer(keys::Y_COLUMN).min(data.columns.len() - 1);
        let bins = RowBins::new(data.row_count());
        let compute_extent = |bin| Interval::from_values(&data.columns[column][bins.get_rows(bin)]);
        let is_yearly = data.names[0].key == COAL_MINING_COLUMN;
        let has_truth = settings.is_simulated && settings.integer(keys::SAMPLE_SIZE) == bins.row_count;
        Self {
            column,
            bins,
            extents: (0..bins.count).map(compute_extent).collect(),
            first_time: if is_yearly { COAL_MINING_FIRST_YEAR } else { 1.0 },
            time_label: if is_yearly { "axis.year" } else { "axis.time" },
            true_states: if has_truth { compute_ranked_states(settings) } else { Vec::new() },
        }
    }

    /// The x of the boundary before `row`, which may be beyond the data.
    pub fn get_edge(&self, row: usize) -> f64 {
        self.first_time + row as f64 - 0.5
    }
}

/// One run, a `fraction` of the way from one iteration to the next. Numbers in text are those of `to`.
pub struct RunView<'a> {
    pub method: Method,
    pub from: &'a SeriesSummary,
    pub to: &'a SeriesSummary,
    pub fraction: f64,
}

impl RunView<'_> {
    pub fn method_label(&self) -> Message {
        METHOD_LABELS[self.method as usize].into()
    }

    /// The numbers that `read` takes from a summary, interpolated.
    pub fn interpolate(&self, read: &dyn Fn(&SeriesSummary) -> Vec<f64>) -> Vec<f64> {
        let pairs = read(self.from).into_iter().zip(read(self.to));
        pairs.map(|(from, to)| (1.0 - self.fraction) * from + self.fraction * to).collect()
    }

    /// Each state's mean and standard deviation in `column`, in pairs.
    pub fn interpolate_moments(&self, column: usize) -> Vec<f64> {
        self.interpolate(&|summary| {
            let components = summary.posterior.components.iter();
            components.flat_map(|component| estimate_moments(&component.distribution, column)).collect()
        })
    }
}

pub struct View<'a> {
    pub settings: &'a Settings,
    pub data: &'a Dataset,
    pub series: &'a PlottedSeries,
    /// The first is the one that the series, the transitions and the equations show.
    pub runs: Vec<RunView<'a>>,
}

impl View<'_> {
    /// The state that the equations show, from 0.
    pub fn focus(&self) -> usize {
        self.settings.integer(keys::FOCUS).min(self.runs[0].to.state_count()) - 1
    }
}
