//! The minor panels: the observations by outcome, and the posterior of the first hypothesis after each.

use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Style, Ticks};
use bayescope_scene::interaction::{DotStack, PointLayout, VerticalLayout};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;

use super::problem::HypothesisPair;
use super::view::{PAIR_STYLES, View, format_percentage};

/// Up to this many observations are drawn as stacked dots, and more as bars.
const MAX_STACKED_COUNT: usize = 60;
const MAX_DOTS_PER_ROW: f64 = 10.0;
/// The largest distance between the dots of a row, in CSS pixels.
const MAX_SPACING_PIXELS: f64 = 16.0;

pub fn draw_observations(view: &View) -> Panel {
    let counts = [view.observation_count() - view.success_count, view.success_count];
    let is_stacked = view.observations.len() <= MAX_STACKED_COUNT;
    let max_count = counts[0].max(counts[1]);
    let dots_per_row = max_count.clamp(1.0, MAX_DOTS_PER_ROW);
    let y_max = 1.3 * max_count.max(2.0 * dots_per_row) + dots_per_row;
    let domain = [Interval::new(-0.5, 1.5), Interval::new(0.0, y_max)];
    let labels = [Message::default(), Message::default()];
    let mut panel = view.context.create_panel("data", PanelKind::Minor, "panel.data", domain, labels);
    (panel.x.ticks, panel.x.names, panel.y.ticks) = (Ticks::Integer, view.outcome_names.to_vec(), Ticks::None);
    let mut heights = counts;
    let y = if is_stacked {
        let [pixel_width, pixel_height] = panel.pixel_size();
        let stack = DotStack { dots_per_row, spacing: (MAX_SPACING_PIXELS * pixel_width).min(0.85 / MAX_DOTS_PER_ROW) };
        let radius = (0.42 * (stack.spacing / pixel_width).min(dots_per_row / pixel_height)).min(6.0);
        let mut stack_sizes = [0.0; 2];
        for (row, &outcome) in view.observations.iter().enumerate() {
            let growth = if row + 1 == view.observations.len() { (3.0 * view.step_fraction).min(1.0) } else { 1.0 };
            let position = stack.position(outcome, stack_sizes[outcome as usize]);
            panel.add_dots(&position, Style::new(ColorRole::Data).size(radius * growth));
            stack_sizes[outcome as usize] += 1.0;
        }
        heights = counts.map(|count| (count / dots_per_row).ceil() * dots_per_row);
        VerticalLayout::Stacked(stack)
    } else {
        panel.add_bars(vec![-0.4, 0.0, 0.4, counts[0], 0.6, 0.0, 1.4, counts[1]], Style::POINT.opacity(0.5));
        VerticalLayout::Constant(0.04 * y_max)
    };
    for outcome in 0..2 {
        let style = Style::new(ColorRole::Data).variant(MarkVariant::Above);
        panel.add_label(
            Message::numbers("label.count", &[counts[outcome]]),
            &[outcome as f64, heights[outcome]],
            style,
        );
    }
    panel.enable_point_editing(PointLayout { x: 0, y, visible_count: view.observations.len() });
    panel.interaction.hides_y_coordinate = true;
    panel.caption = Message::new("caption.next")
        .with_argument(format_percentage(view.hypotheses.predict_success(&view.at_step)))
        .with_argument(view.outcome_names[1].clone());
    panel
}

/// `curve` has pairs of a step and the posterior of the first hypothesis, for the whole timeline.
pub fn draw_history(view: &View, pair: &HypothesisPair, curve: &[f64], t: f64) -> Panel {
    let last_step = curve[curve.len() - 2].max(3.0);
    let domain = [Interval::new(0.0, last_step).padded(0.03), Interval::UNIT.padded(0.06)];
    let labels = ["axis.n".into(), "axis.probability".into()];
    let mut panel = view.context.create_panel("history", PanelKind::Minor, "", domain, labels);
    panel.title = Message::new("panel.history").with_argument(pair.names[0].into());
    panel.x.ticks = Ticks::Integer;
    let mut shown: Vec<f64> = curve.as_chunks::<2>().0.iter().filter(|point| point[0] < t).flatten().copied().collect();
    if last_step <= 40.0 {
        panel.add_dots(&shown, PAIR_STYLES[0].size(2.5));
    }
    let current = [t, view.interpolated.posterior[0]];
    shown.extend(current);
    panel.add_line(shown, PAIR_STYLES[0].size(2.0));
    panel.add_dots(&current, PAIR_STYLES[0].size(4.0));
    panel.caption = "caption.history".into();
    panel
}
