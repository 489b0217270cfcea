//! The running sample mean against the exact mean, and the readouts of means and variances.

use bayescope_scene::frame::{ColorRole, Frame, MarkVariant, Panel, PanelKind, Shape, Style, Ticks};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;

use super::samples::Coordinate;
use super::view::ExplorerView;

/// The maximum number of vertices in a curve.
const MAX_VERTICES: usize = 500;
/// The width reserved for a curve's label beyond its end.
const LABEL_WIDTH_PIXELS: f64 = 44.0;
/// The first running means vary too much to set the y range, so this many are excluded from it.
const SKIPPED_MEAN_COUNT: usize = 3;

impl Coordinate {
    /// The sample mean after each sample.
    fn compute_running_means(&self) -> Vec<f64> {
        let mut sample_mean = 0.0;
        let mut n = 0.0;
        let accumulate = |value: &f64| {
            n += 1.0;
            sample_mean += (value - sample_mean) / n;
            sample_mean
        };
        self.values.iter().map(accumulate).collect()
    }

    fn format_mean(&self, mean: f64) -> Message {
        Message::rounded(mean, 0.1 * self.variance.unwrap_or(1.0).sqrt())
    }
}

impl ExplorerView<'_> {
    pub fn draw_running_mean_panel(&self, panel_kind: PanelKind) -> Panel {
        let coordinates = &self.samples.coordinates;
        let sample_count = self.samples.count();
        let curves: Vec<_> = coordinates.iter().map(Coordinate::compute_running_means).collect();
        let mut y_range = Interval::EMPTY;
        for (coordinate, curve) in coordinates.iter().zip(&curves) {
            let margin = 0.4 * coordinate.variance.unwrap_or_default().sqrt();
            y_range = y_range.union(Interval::from_values(
                &curve[if sample_count > 10 * SKIPPED_MEAN_COUNT { SKIPPED_MEAN_COUNT } else { 0 }..],
            ));
            y_range = coordinate.mean.map_or(y_range, |mean| y_range.union(Interval::from_center(mean, margin)));
        }
        let domain = [Interval::UNIT, y_range.padded(0.08)];
        let labels = ["axis.draws".into(), "axis.average".into()];
        let mut panel = self.context.create_panel("average", panel_kind, "panel.average", domain, labels);
        panel.x.ticks = Ticks::Integer;
        panel.x.max = sample_count.max(1) as f64 * (1.0 + LABEL_WIDTH_PIXELS / panel.size[0]);

        let style_for =
            |index| if coordinates.len() == 1 { Style::new(ColorRole::Data) } else { Style::cluster(index) };
        for (index, (coordinate, curve)) in coordinates.iter().zip(&curves).enumerate() {
            let style = style_for(index);
            if let Some(mean) = coordinate.mean {
                panel.add_line(vec![0.0, mean, sample_count.max(1) as f64, mean], to_dashed(style));
            }
            let Some(latest_index) = self.n.checked_sub(1) else { continue };
            let vertex_indices = (0..latest_index).step_by(sample_count.div_ceil(MAX_VERTICES)).chain([latest_index]);
            panel.add_line(vertex_indices.flat_map(|index| [index as f64 + 1.0, curve[index]]).collect(), style);
            let [x, y] = [self.n as f64, curve[latest_index]];
            let [dx, dy] = panel.pixel_size();
            panel.add_dots(&[x, y], style.size(3.5));
            let label_positions = [0.0, 9.0, -9.0, 18.0, -18.0].map(|pixels| [x + 3.0 * dx, y + pixels * dy]);
            panel.add_label(coordinate.name.clone(), label_positions.as_flattened(), style.variant(MarkVariant::Right));
        }
        let legend_style = if coordinates.len() == 1 { style_for(0) } else { Style::new(ColorRole::Faint) };
        panel.add_legend_entry(Shape::Line, legend_style, "legend.running");
        let first = &coordinates[0];
        if coordinates.iter().any(|coordinate| coordinate.mean.is_some()) {
            panel.add_legend_entry(Shape::Line, to_dashed(legend_style), "legend.mean");
        }
        panel.caption = match (first.mean, first.variance) {
            (None, _) => Message::new("caption.no-mean").with_argument(first.name.clone()),
            (Some(_), None) => Message::new("caption.no-variance").with_argument(first.name.clone()),
            (Some(mean), Some(variance)) if coordinates.len() == 1 => Message::new("caption.moments")
                .with_argument(first.format_mean(mean))
                .with_argument(Message::number(variance)),
            _ => "caption.means".into(),
        };
        let names = self.samples.names();
        let shown_count = self.n;
        panel.set_tooltip(move |[n, _], _| {
            let index = (libm::round(n) as usize).checked_sub(1).filter(|&index| index < shown_count);
            let format_line = |(name, curve): (&Message, &Vec<f64>)| {
                Some(Message::numbers("probe.average", &[curve[index?]]).with_argument(name.clone()))
            };
            names.iter().zip(&curves).filter_map(format_line).collect()
        });
        panel.interaction.hides_y_coordinate = true;
        panel
    }

    pub fn add_moment_readouts(&self, frame: &mut Frame) {
        for coordinate in &self.samples.coordinates {
            let values = &coordinate.values[..self.n];
            let n = self.n as f64;
            let sample_mean = values.iter().sum::<f64>() / n;
            let sample_variance =
                values.iter().map(|value| (value - sample_mean) * (value - sample_mean)).sum::<f64>() / (n - 1.0);
            let rows = [
                (
                    "readout.mean-of",
                    coordinate.mean.map(|mean| coordinate.format_mean(mean)),
                    coordinate.format_mean(sample_mean),
                    1,
                ),
                ("readout.variance-of", coordinate.variance.map(Message::number), Message::number(sample_variance), 2),
            ];
            for (label, exact, estimate, min_sample_count) in rows {
                let exact = exact.unwrap_or_else(|| "readout.none".into());
                let value = if self.n < min_sample_count {
                    exact
                } else {
                    Message::new("readout.both").with_argument(exact).with_argument(estimate)
                };
                frame.add_readout(Message::new(label).with_argument(coordinate.name.clone()), value);
            }
        }
    }
}

fn to_dashed(style: Style) -> Style {
    style.variant(MarkVariant::Dashed).size(1.0)
}
