//! P(B > A) and the expected losses, as the data arrive.

use bayescope::query::Comparison;
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style, Ticks};
use bayescope_scene::interval::Interval;
use bayescope_scene::iterative::set_curve_tooltip;
use bayescope_scene::message::Message;

use super::analysis::{Analysis, Prior};
use super::numbers::{format_losses, format_probability_greater};
use super::timeline::GroupTimeline;
use super::view::{GROUP_STYLES, View};

/// The loss axis covers at most this many orders of magnitude.
const MAX_LOSS_DECADES: f64 = 5.0;

/// The comparison at a grid of steps, each with the size of the larger group.
pub struct History(Vec<(f64, Comparison)>);

impl History {
    pub fn new(timeline: &GroupTimeline, prior: Prior, point_count: u32) -> Self {
        let mut entries = Vec::new();
        let mut previous_step = None;
        for index in 0..=point_count {
            // Quadratic spacing, because the curves change fastest at first.
            let fraction = f64::from(index) / f64::from(point_count);
            let step = (f64::from(timeline.step_count()) * fraction * fraction).ceil();
            if previous_step.replace(step) != Some(step) {
                let [a, b] = timeline.summarize(step);
                entries
                    .extend(Analysis::new(prior, [a, b]).map(|analysis| (a.size.max(b.size), analysis.comparison())));
            }
        }
        Self(entries)
    }

    /// The curve of `value`, and its point at the current step.
    fn trace(&self, view: &View, value: &dyn Fn(Comparison) -> f64) -> (Vec<[f64; 2]>, Option<[f64; 2]>) {
        let curve = self.0.iter().map(|&(size, comparison)| [size, value(comparison)]);
        let size = view.summaries[0].size.max(view.summaries[1].size);
        let current = view.at_step.map(|analysis| [size, value(analysis.comparison())]);
        let is_drawable = |point: &[f64; 2]| point[1] < f64::INFINITY;
        (curve.filter(is_drawable).collect(), current.filter(is_drawable))
    }

    pub fn draw_probability(&self, view: &View) -> Panel {
        let mut panel =
            create_panel(view, "probability", PanelKind::Main, "panel.probability", Interval::UNIT, "axis.probability");
        let label = view.format_with_names("label.probability-greater");
        panel.title = view.format_with_names("panel.probability");
        for level in [0.05, 0.5, 0.95] {
            panel.add_horizontal_line(level, Style::new(ColorRole::Faint).size(1.0).variant(MarkVariant::Dotted));
        }
        let (curve, current) = self.trace(view, &|comparison| comparison.probability_greater);
        panel.add_partial_line(curve.as_flattened(), current, Style::POSTERIOR);
        if let Some(analysis) = view.at_step {
            let probability = format_probability_greater(analysis.comparison());
            panel.caption = Message::new("question.equals").with_argument(label.clone()).with_argument(probability);
        }
        set_curve_tooltip(&mut panel, vec![(label, curve)]);
        panel
    }

    pub fn draw_losses(&self, view: &View) -> Panel {
        let curves = [0, 1].map(|side| {
            self.trace(view, &|comparison| libm::log10(view.apply_goal(comparison.expected_loss)[side].max(1e-300)))
        });
        let points = curves.iter().flat_map(|(curve, current)| curve.iter().chain(current));
        let range = points.fold(Interval::EMPTY, |range, point| range.including(point[1]));
        let range = Interval::new(range.min.max(range.max - MAX_LOSS_DECADES), range.max);
        let mut panel = create_panel(view, "loss", PanelKind::Minor, "panel.loss", range, "axis.loss");
        panel.y.ticks = Ticks::Log;
        let mut named_curves = Vec::new();
        for (side, (curve, current)) in curves.into_iter().enumerate() {
            let label = Message::new("label.choosing").with_argument(view.names[side].clone());
            let style = GROUP_STYLES[side].variant([MarkVariant::Dashed, MarkVariant::Plain][side]);
            panel.add_partial_line(curve.as_flattened(), current, style);
            panel.add_legend_entry(Shape::Line, style, label.clone());
            named_curves.push((label, curve));
        }
        if let Some(analysis) = view.at_step {
            let losses = format_losses(view, analysis.comparison());
            panel.caption = losses.into_iter().fold(view.format_with_names("caption.loss"), Message::with_argument);
        }
        set_curve_tooltip(&mut panel, named_curves);
        panel
    }
}

fn create_panel(
    view: &View,
    id: &'static str,
    kind: PanelKind,
    title: &'static str,
    y: Interval,
    y_label: &'static str,
) -> Panel {
    let [a, b] = view.timeline.totals;
    let x_label = view.outcome.select(["axis.trials", "axis.exposure", "axis.observations"]);
    let x_label = Message::new(if a.size == b.size { "axis.per-group" } else { "axis.larger-group" })
        .with_argument(x_label.into());
    let domain = [Interval::new(0.0, view.timeline.max_size()).padded(0.02), y.padded(0.06)];
    view.context.create_panel(id, kind, title, domain, [x_label, y_label.into()])
}
