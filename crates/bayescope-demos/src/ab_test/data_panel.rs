//! The observed proportion, rate or mean of each group, which can be dragged if it was typed.

use std::rc::Rc;

use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Style, Ticks};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::round;

use super::groups::GroupSummary;
use super::parameters::{Input, Outcome};
use super::view::{GROUP_STYLES, View};

/// The y of groups A and B, on an axis from 0 to 1, and the offset of their labels.
const ROW_CENTERS: [f64; 2] = [0.64, 0.14];
const LABEL_OFFSET: f64 = 0.22;
const BAR_HALF_HEIGHT: f64 = 0.09;
const MAX_TICKS_PER_GROUP: f64 = 300.0;

pub fn draw_data(view: &View) -> Panel {
    let is_mean = view.outcome == Outcome::Mean;
    let mut range = if is_mean { Interval::EMPTY } else { Interval::new(0.0, 0.0) };
    for summary in view.timeline.totals.iter().chain(&view.summaries).filter(|summary| summary.size > 0.0) {
        let radius = if is_mean { 3.0 * summary.sd() } else { 0.5 * summary.mean };
        range = range.union(Interval::from_center(summary.mean, radius));
    }
    if !is_mean {
        range.max = if range.max == 0.0 { 1.0 } else { range.max.min(view.outcome.select([1.0, range.max, 0.0])) };
    }
    let labels = [view.format_axis(), Message::default()];
    let mut panel = view.context.create_panel("data", PanelKind::Minor, "panel.data", [range, Interval::UNIT], labels);
    panel.y.ticks = Ticks::None;
    let input = Input::from_settings(view.settings);
    let is_typed = input == Input::Typed && view.settings.is_simulated;
    for (side, summary) in view.summaries.into_iter().enumerate() {
        let (y, style) = (ROW_CENTERS[side], GROUP_STYLES[side]);
        let label_style = Style::new(ColorRole::Data).variant(MarkVariant::Right);
        panel.add_label(format_summary(view, side), &[panel.x.min, y + LABEL_OFFSET], label_style);
        if summary.size == 0.0 {
            continue;
        }
        let bar =
            if is_mean { Interval::from_center(summary.mean, summary.sd()) } else { Interval::new(0.0, summary.mean) };
        panel.add_bars(vec![bar.min, y - BAR_HALF_HEIGHT, bar.max, y + BAR_HALF_HEIGHT], style.opacity(0.45));
        if is_mean && view.timeline.data.columns.len() == 2 {
            let rows = view.timeline.iter_rows(side, 0).take(summary.size.min(MAX_TICKS_PER_GROUP) as usize);
            let xy: Vec<f64> = rows.flat_map(|row| [view.timeline.data.columns[1][row], y]).collect();
            panel.add_dots(&xy, Style::POINT.variant(MarkVariant::Tick).opacity(0.4));
        }
        panel.add_line(vec![summary.mean, y - BAR_HALF_HEIGHT, summary.mean, y + BAR_HALF_HEIGHT], style.size(2.5));
        if is_typed {
            add_handle(&mut panel, view.outcome, side, [summary.mean, y]);
        }
    }
    panel.caption = match (is_mean, is_typed) {
        (false, false) => "caption.observed",
        (false, true) => "caption.observed.typed",
        (true, false) => "caption.moments",
        (true, true) => "caption.moments.typed",
    }
    .into();
    panel
}

fn add_handle(panel: &mut Panel, outcome: Outcome, side: usize, position: [f64; 2]) {
    let [value_key, size_key] = [0, 1].map(|column| outcome.typed_keys()[column][side]);
    let on_drag = move |settings: &mut Settings, [x, _]: [f64; 2]| {
        let size = settings.number(size_key);
        settings.set_clamped(value_key, 0, outcome.select([x.min(1.0) * size, x * size, x]));
    };
    panel.add_custom_handle(value_key, position, ColorRole::Data, Rc::new(on_drag));
}

/// Such as "A: 120 of 1,000".
fn format_summary(view: &View, side: usize) -> Message {
    let summary @ GroupSummary { size, sum, mean, .. } = view.summaries[side];
    let name = view.names[side].clone();
    if size == 0.0 {
        return Message::new("summary.none").with_argument(name);
    }
    let key = view.outcome.select(["summary.of-proportion", "summary.of-rate", "summary.of-mean"]);
    // Before the last step, a total that arrives gradually may be fractional.
    let numbers = Message::numbers(key, &[size, round::to_resolution(sum, 0.1), summary.sd()]);
    numbers
        .with_argument(name)
        .with_argument(Message::rounded(mean, if view.outcome == Outcome::Mean { summary.sd() } else { mean }))
}
