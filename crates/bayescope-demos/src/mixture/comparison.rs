//! The three algorithms on one chart: how well each predicts held-out points.

use bayescope::mixture::Algorithm;
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style, Ticks};
use bayescope_scene::interval::Interval;
use bayescope_scene::iterative::{add_partial_line, create_iteration_panel, set_curve_tooltip};
use bayescope_scene::message::Message;

use super::component::Component;
use super::params::ALGORITHM_LABELS;
use super::state::InterpolatedState;
use super::tracer::compute_held_out_score;
use super::truth::Truth;
use super::view::View;
use crate::keys;

/// In the order of `Algorithm`.
pub const STYLES: [Style; 3] = [
    Style::new(ColorRole::Data).size(1.8),
    Style::new(ColorRole::Posterior).size(1.8),
    Style::new(ColorRole::Pinned).size(1.8),
];

pub fn get_marker(algorithm_index: usize) -> Style {
    STYLES[algorithm_index]
        .variant([MarkVariant::Triangle, MarkVariant::Plain, MarkVariant::Square][algorithm_index])
        .size(3.6)
}

pub fn draw_scores<F: Component>(view: &View<F>, states: &[InterpolatedState<F>]) -> Panel {
    let View { config, position, context, .. } = *view;
    let is_by_time = view.settings.is_enabled(keys::COMPARISON_AXIS);
    let to_x = |state: &InterpolatedState<F>, iteration: f64| {
        if is_by_time { libm::log10(iteration.max(1.0) * state.run.milliseconds_per_iteration()) } else { iteration }
    };
    let create_curve = |state: &InterpolatedState<F>| -> (Message, Vec<[f64; 2]>) {
        // A logarithmic axis has no position for iteration 0, which is not timed.
        let records = state.run.charted_trace(position.iteration).iter().skip(usize::from(is_by_time));
        let vertices = records
            .map(|record| [to_x(state, record.iteration.into()), record.value.held_out_score.unwrap_or(f64::NAN)]);
        (ALGORITHM_LABELS[state.algorithm() as usize].into(), vertices.collect())
    };
    let curves: Vec<_> = states.iter().map(create_curve).collect();
    let true_score = config.truth.as_ref().map(Truth::compute_score).filter(|score| score.is_finite());
    let heights = curves.iter().flat_map(|(_, curve)| curve).map(|vertex| vertex[1]);
    let y_range = heights.chain(true_score).fold(Interval::EMPTY, Interval::including);
    let label = Message::new("axis.held-out");
    let mut panel = if is_by_time {
        let include_run = |span: Interval, state| {
            span.including(to_x(state, 1.0)).including(to_x(state, config.iteration_count.into()))
        };
        let window = [states.iter().fold(Interval::EMPTY, include_run).padded(0.03), y_range.padded(0.1)];
        let mut panel =
            context.create_panel("held-out", PanelKind::Minor, "panel.held-out", window, ["axis.time".into(), label]);
        panel.x.ticks = Ticks::Log;
        panel
    } else {
        create_iteration_panel(
            context,
            "held-out",
            "panel.held-out",
            (label, y_range),
            config.schedule(Algorithm::Gibbs),
        )
    };
    for (index, (state, (name, curve))) in states.iter().zip(&curves).enumerate() {
        add_partial_line(&mut panel, curve, to_x(state, position.time), STYLES[index], get_marker(index));
        panel.add_legend_entry(Shape::Dots, get_marker(index), name.clone());
    }
    set_curve_tooltip(&mut panel, curves);
    if let Some(score) = true_score {
        panel.add_horizontal_line(score, Style::TRUTH.size(1.2));
        panel.add_legend_entry(Shape::Line, Style::TRUTH, "legend.truth");
    }
    let mut scores: Vec<f64> = states.iter().filter_map(|state| compute_held_out_score(state.run, &state.to)).collect();
    panel.caption = if scores.len() < states.len() {
        "caption.held-out.none".into()
    } else if is_by_time {
        Message::numbers(
            "caption.held-out.time",
            &[0, 1, 2].map(|index| states[index].run.milliseconds_per_iteration()),
        )
    } else {
        scores.push(config.held_out[0].len() as f64);
        Message::numbers("caption.held-out", &scores)
    };
    panel
}
