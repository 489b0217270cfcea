//! The series, colored by state, with its forecast and a strip of state probabilities for each method.

use bayescope_grid::Colors;
use bayescope_scene::frame::Ticks;
use bayescope_scene::interaction::{PointLayout, VerticalLayout};
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::{ColorRole, DataKind, MarkVariant, Message, Panel, PanelKind, Shape, Style};

use super::emission::estimate_moments;
use super::parameters::is_poisson;
use super::view::{PlottedSeries, RunView, View};
use crate::ranking::find_max_index;

/// Fractions of the panel's height.
const SINGLE_STRIP_HEIGHT: f64 = 0.17;
const COMPARED_STRIP_HEIGHT: f64 = 0.1;
const TRUTH_STRIP_HEIGHT: f64 = 0.06;
const STRIP_GAP: f64 = 0.02;
/// The least space to the right of the series, in pixels. It holds the strips' labels, and a click there appends a point.
const SINGLE_MARGIN: f64 = 44.0;
const COMPARISON_MARGIN: f64 = 80.0;
/// A state's band has this many levels of opacity, each of which is one mark.
const OPACITY_LEVEL_COUNT: u8 = 5;
const BAND_OPACITY: f64 = 0.17;
const MAX_LEGEND_STATES: usize = 8;
/// The tooltip omits less probable states.
const MIN_LISTED_PROBABILITY: f64 = 0.005;

/// The probability of each state between consecutive `edges`.
struct Track {
    edges: Vec<f64>,
    /// Row-major.
    probabilities: Vec<f64>,
    state_count: usize,
}

impl Track {
    fn from_bins(series: &PlottedSeries, probabilities: Vec<f64>, state_count: usize) -> Self {
        let edges = (0..=series.bins.count).map(|bin| series.get_edge(series.bins.get_start(bin))).collect();
        Self { edges, probabilities, state_count }
    }

    /// The bins, and then the time steps of the forecast.
    fn from_run(series: &PlottedSeries, run: &RunView) -> Self {
        let probabilities =
            run.interpolate(&|summary| [&summary.probabilities[..], &summary.forecast_probabilities].concat());
        let mut track = Self::from_bins(series, probabilities, run.to.state_count());
        let horizon = run.to.forecast_probabilities.len() / track.state_count;
        track.edges.extend((1..=horizon).map(|lead| series.get_edge(series.bins.row_count + lead)));
        track
    }

    fn from_truth(series: &PlottedSeries) -> Option<Self> {
        let state_count = usize::from(*series.true_states.iter().max()?) + 1;
        let mut probabilities = vec![0.0; series.bins.count * state_count];
        for bin in 0..series.bins.count {
            let states = &series.true_states[series.bins.get_rows(bin)];
            for &state in states {
                probabilities[bin * state_count + usize::from(state)] += 1.0 / states.len() as f64;
            }
        }
        Some(Self::from_bins(series, probabilities, state_count))
    }

    fn iter_steps(&self) -> impl Iterator<Item = (&[f64], &[f64])> {
        self.edges.windows(2).zip(self.probabilities.chunks(self.state_count))
    }

    /// Stacks the probabilities within `range`, with the first state at the bottom.
    fn draw_strip(&self, panel: &mut Panel, range: Interval) {
        // Each area reaches down to the bottom and is covered by the next, which leaves no seams.
        for state in (0..self.state_count).rev().filter(|_| !self.probabilities.is_empty()) {
            let mut xy = vec![self.edges[self.edges.len() - 1], range.min, self.edges[0], range.min];
            for (edges, probabilities) in self.iter_steps() {
                let y = range.lerp(probabilities[..=state].iter().sum());
                xy.extend([edges[0], y, edges[1], y]);
            }
            panel.add_area(xy, Style::cluster(state));
        }
    }

    /// Fills `range` with an opacity of up to `max_opacity`, in proportion to the probability of `state`.
    fn draw_band(&self, panel: &mut Panel, bin_count: usize, state: usize, range: Interval, max_opacity: f64) {
        let level_count = f64::from(OPACITY_LEVEL_COUNT);
        for level in 1..=OPACITY_LEVEL_COUNT {
            let mut xy: Vec<f64> = Vec::new();
            for (edges, probabilities) in self.iter_steps().take(bin_count) {
                if (probabilities[state] * level_count + 0.5) as u8 == level {
                    match &mut xy[..] {
                        [.., right, _] if *right == edges[0] => *right = edges[1],
                        _ => xy.extend([edges[0], range.min, edges[1], range.max]),
                    }
                }
            }
            panel.add_bars(xy, Style::cluster(state).opacity(max_opacity * f64::from(level) / level_count));
        }
    }
}

pub fn draw_series(view: &View, context: &RenderContext) -> Panel {
    let View { series, runs, .. } = view;
    let tracks: Vec<Track> = runs.iter().map(|run| Track::from_run(series, run)).collect();
    let truth = Track::from_truth(series);
    let strip_height = if runs.len() > 1 { COMPARED_STRIP_HEIGHT } else { SINGLE_STRIP_HEIGHT };
    let truth_height = if truth.is_some() { TRUTH_STRIP_HEIGHT + STRIP_GAP } else { 0.0 };
    let strips_height = truth_height + runs.len() as f64 * (strip_height + STRIP_GAP);
    let mut panel = create_panel(view, context, &tracks[0], strips_height);
    let y = panel.domain()[1];
    let value_range = Interval::new(y.lerp(strips_height), y.max);
    panel.y.tick_min = Some(value_range.min);
    draw_regimes(&mut panel, view, &tracks[0], value_range);
    draw_forecast(&mut panel, view, value_range);
    draw_values(&mut panel, view, context, &tracks[0]);

    let end = series.get_edge(series.bins.row_count);
    let draw_strip = |panel: &mut Panel, track: &Track, bottom: f64, height: f64, label: Option<Message>| {
        let range = Interval::new(y.lerp(bottom), y.lerp(bottom + height));
        track.draw_strip(panel, range);
        let paper = Style::new(ColorRole::Paper);
        match label {
            Some(label) => {
                panel.add_label(
                    label,
                    &[end, range.lerp(0.5)],
                    Style::new(ColorRole::Text).variant(MarkVariant::Right),
                );
            }
            None => panel.add_bars(vec![end, range.min, panel.x.max, range.max], paper.opacity(0.55)),
        }
    };
    for (index, (run, track)) in runs.iter().zip(&tracks).enumerate() {
        let bottom = strips_height - (index + 1) as f64 * (strip_height + STRIP_GAP);
        draw_strip(&mut panel, track, bottom, strip_height, (runs.len() > 1).then(|| run.method_label()));
    }
    if let Some(truth) = &truth {
        draw_strip(&mut panel, truth, 0.0, TRUTH_STRIP_HEIGHT, Some("label.truth".into()));
    }

    let kind = if is_poisson(view.settings) { DataKind::Count } else { DataKind::Real };
    let layout = VerticalLayout::Series { first_time: series.first_time, kind };
    panel.enable_point_editing(PointLayout { x: series.column, y: layout, visible_count: series.bins.row_count });
    set_tooltip(&mut panel, view, tracks);
    panel
}

/// The axes follow the data alone, so that they stay still during a run.
fn create_panel(view: &View, context: &RenderContext, track: &Track, strips_height: f64) -> Panel {
    let View { series, runs, data, .. } = view;
    let mut values = series.extents.iter().copied().fold(Interval::EMPTY, Interval::union);
    if series.extents.is_empty() {
        let [mean, deviation] = estimate_moments(&runs[0].to.posterior.components[0].distribution, series.column);
        values = Interval::from_center(mean, 3.0 * deviation);
    }
    if is_poisson(view.settings) {
        values = Interval::new(values.min.max(0.0), values.max.max(values.min + 3.0));
    }
    let values = values.to_axis_range().padded(0.07);
    let y = Interval::new(values.lerp(-strips_height / (1.0 - strips_height)), values.max);
    let create_with_x = |x: Interval| {
        let labels = [series.time_label.into(), data.names[series.column].clone()];
        context.create_panel("posterior", PanelKind::Main, "panel.series", [x, y], labels)
    };
    let observed = Interval::new(series.get_edge(0), series.get_edge(series.bins.row_count.max(1)));
    let margin = if runs.len() > 1 { COMPARISON_MARGIN } else { SINGLE_MARGIN };
    let margin_fraction = (margin / create_with_x(observed).size[0]).min(0.4);
    let x = observed.including(observed.lerp(1.0 / (1.0 - margin_fraction)));
    let mut panel = create_with_x(x.including(track.edges[track.edges.len() - 1]));
    panel.x.ticks = Ticks::Integer;
    if is_poisson(view.settings) {
        panel.y.ticks = Ticks::Integer;
    }
    panel
}

/// Each state's mean and two standard deviations, as opaque as the state is probable.
fn draw_regimes(panel: &mut Panel, view: &View, track: &Track, value_range: Interval) {
    let (run, series) = (&view.runs[0], view.series);
    let line_radius = 1.25 * panel.pixel_size()[1];
    for (state, &[mean, deviation]) in run.interpolate_moments(series.column).as_chunks::<2>().0.iter().enumerate() {
        for (radius, opacity) in [(2.0 * deviation, BAND_OPACITY), (line_radius, 1.0)] {
            let range = Interval::from_center(mean, radius).clamp_to(value_range);
            track.draw_band(panel, series.bins.count, state, range, opacity);
        }
        if state < MAX_LEGEND_STATES {
            let text = Message::numbers("legend.state", &[state as f64 + 1.0]);
            panel.add_legend_entry(Shape::Line, Style::cluster(state).size(2.5), text);
        }
    }
}

fn draw_forecast(panel: &mut Panel, view: &View, value_range: Interval) {
    let (run, series) = (&view.runs[0], view.series);
    let numbers = run.interpolate(&|summary| {
        let predictions = summary.predictions.iter();
        let numbers = predictions.flat_map(|next| [next.interval.min, next.mean, next.interval.max]);
        numbers.map(|value| value_range.clamp(value)).collect()
    });
    let mut curves: [Vec<[f64; 2]>; 3] = Default::default();
    for (prediction, values) in run.to.predictions.iter().zip(numbers.chunks(3)) {
        let right = series.get_edge(series.bins.row_count + prediction.lead);
        for (curve, &value) in curves.iter_mut().zip(values) {
            if curve.is_empty() {
                curve.push([right - 1.0, value]);
            }
            curve.push([right, value]);
        }
    }
    let [lower, mean, mut upper] = curves;
    if mean.is_empty() {
        return;
    }
    upper.reverse();
    let band = Style::PREDICTIVE.opacity(0.16);
    panel.add_area([lower, upper].concat().concat(), band);
    panel.add_line(mean.concat(), Style::PREDICTIVE.size(2.0));
    panel.add_legend_entry(Shape::Area, band, "legend.forecast");
}

/// Dots in the states' colors, mixed by probability. A long series has a bar over each bin's values instead.
fn draw_values(panel: &mut Panel, view: &View, context: &RenderContext, track: &Track) {
    let PlottedSeries { bins, extents, column, first_time, .. } = view.series;
    let steps = track.iter_steps().take(bins.count);
    if bins.count < bins.row_count {
        let mut bars = vec![Vec::new(); track.state_count];
        for ((edges, probabilities), extent) in steps.zip(extents) {
            bars[find_max_index(probabilities)].extend([edges[0], extent.min, edges[1], extent.max]);
        }
        for (state, xy) in bars.into_iter().enumerate() {
            panel.add_bars(xy, Style::cluster(state).opacity(0.55));
        }
        return;
    }
    let mix_colors = |(_, probabilities): (&[f64], &[f64])| {
        let mut channels = [0.5; 4];
        for (state, probability) in probabilities.iter().enumerate() {
            for (channel, byte) in channels.iter_mut().zip(context.viewport.color(Some(state)).to_be_bytes()) {
                *channel += probability * f64::from(byte);
            }
        }
        u32::from_be_bytes(channels.map(|channel| channel as u8))
    };
    let colors: Vec<u32> = steps.map(mix_colors).collect();
    let (times, values): (Vec<f64>, _) =
        ((0..bins.count).map(|row| first_time + row as f64).collect(), &view.data.columns[*column]);
    let path = times.iter().zip(values).flat_map(|(&time, &value)| [time, value]).collect();
    panel.add_line(path, Style::new(ColorRole::Faint).size(0.75).opacity(0.35));
    panel.add_scatter(context, [&times, values], Some(Colors::PerPoint(&colors)));
}

fn set_tooltip(panel: &mut Panel, view: &View, tracks: Vec<Track>) {
    let labels: Vec<Message> = view.runs.iter().map(RunView::method_label).collect();
    panel.set_tooltip(move |[x, _], _| {
        let mut lines = Vec::new();
        for (track, label) in tracks.iter().zip(&labels) {
            let Some((_, probabilities)) = track.iter_steps().find(|(edges, _)| x < edges[1]) else { continue };
            for (state, &probability) in probabilities.iter().enumerate() {
                let line = Message::numbers("probe.state", &[state as f64 + 1.0, probability]);
                if tracks.len() == 1 && probability >= MIN_LISTED_PROBABILITY {
                    lines.push(line);
                } else if state == find_max_index(probabilities) {
                    lines.push(Message::new("probe.method").with_argument(label.clone()).with_argument(line));
                }
            }
        }
        lines
    });
}
