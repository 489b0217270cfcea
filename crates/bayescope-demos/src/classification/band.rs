//! Pointwise summaries of random curves, and their marks.

use bayescope_scene::frame::{Panel, Style};
use bayescope_scene::interval::Interval;

use crate::monte_carlo::estimate::Estimate;

const POINT_COUNT: usize = 61;

/// The evenly spaced inputs at which curves are evaluated.
fn iter_inputs(range: Interval) -> impl Iterator<Item = f64> {
    (0..POINT_COUNT).map(move |index| range.lerp(index as f64 / (POINT_COUNT - 1) as f64))
}

/// Adds the graph of `function` across the panel.
pub fn add_curve(panel: &mut Panel, function: &dyn Fn(f64) -> f64, style: Style) {
    panel.add_line(iter_inputs(panel.domain()[0]).flat_map(|x| [x, function(x)]).collect(), style);
}

/// The mean and the 95 % interval of a random curve, at each of several inputs.
pub struct Band(Vec<(f64, Estimate)>);

impl Band {
    /// `compute_draws` returns the value of every sampled curve at one input.
    pub fn new(range: Interval, compute_draws: &dyn Fn(f64) -> Vec<f64>) -> Self {
        Self(iter_inputs(range).map(|x| (x, Estimate::from_draws(&compute_draws(x)))).collect())
    }

    /// Pairs of an input and the `statistic` there.
    pub fn list_points(&self, statistic: fn(Estimate) -> f64) -> Vec<f64> {
        self.0.iter().flat_map(|&(x, estimate)| [x, statistic(estimate)]).collect()
    }

    pub fn to_polygon(&self) -> Vec<f64> {
        let mut xy = self.list_points(|estimate| estimate.interval.max);
        xy.extend(self.0.iter().rev().flat_map(|&(x, estimate)| [x, estimate.interval.min]));
        xy
    }
}
