//! The expected transition matrix, as a heat map.

use bayescope::Dirichlet;
use bayescope_scene::frame::Ticks;
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::{ColorScale, RenderContext};
use bayescope_scene::{ColorRole, Message, Panel, PanelKind, Style, round};

use super::view::View;
use crate::keys;

/// A cell of at least this width and height, in pixels, shows its number.
const MIN_LABELED_CELL_SIZE: [f64; 2] = [40.0, 17.0];

/// The probability of moving from the state of `row` to the state `to`, with its interval.
pub fn describe_transition(row: &Dirichlet, to: usize) -> Message {
    if row.alpha().len() > 1 { Message::estimate(&row.marginal(to)) } else { Message::number(1.0) }
}

pub fn draw_transitions(view: &View, context: &RenderContext) -> Panel {
    let run = &view.runs[0];
    let (rows, state_count) = (run.to.posterior.transitions.clone(), run.to.state_count());
    // x is the next state's number, which a click selects. y is an index into the names, from the bottom row.
    let domain = [0.5, -0.5].map(|min| Interval::new(min, min + state_count as f64));
    let labels = ["axis.to-state".into(), "axis.from-state".into()];
    let mut panel = context.create_panel("transitions", PanelKind::Minor, "panel.transitions", domain, labels);
    panel.y.names = (1..=state_count).rev().map(|number| Message::number(number as f64)).collect();
    [panel.x.ticks, panel.y.ticks] = [Ticks::Integer; 2];
    let means = run.interpolate(&|summary| summary.posterior.transitions.iter().flat_map(Dirichlet::mean).collect());
    let scale = ColorScale::sequential(Interval::UNIT, Style::POSTERIOR.opacity(0.45));
    panel.add_matrix(&means, state_count, domain, scale);
    if (0..2).all(|axis| panel.size[axis] / state_count as f64 >= MIN_LABELED_CELL_SIZE[axis]) {
        for (cell, mean) in rows.iter().flat_map(Dirichlet::mean).enumerate() {
            let position = [(cell % state_count + 1) as f64, (state_count - 1 - cell / state_count) as f64];
            let text = Message::numbers("fixed", &[round::to_resolution(mean, 0.01), 2.0, mean]);
            panel.add_label(text, &position, Style::new(ColorRole::Text));
        }
    } else {
        panel.add_color_legend(scale, "axis.probability");
    }
    let focus = view.focus();
    let stay_probability = rows[focus].mean()[focus];
    panel.caption = if stay_probability < 1.0 {
        Message::numbers("caption.transitions", &[focus as f64 + 1.0, 1.0 / (1.0 - stay_probability)])
    } else {
        "caption.transitions.single".into()
    };
    let to_index = move |coordinate: f64| ((coordinate + 0.5) as usize).min(state_count - 1);
    panel.set_click_parameter(keys::FOCUS);
    panel.set_tooltip(move |[x, y], _| {
        vec![describe_transition(&rows[state_count - 1 - to_index(y)], to_index(x - 1.0))]
    });
    panel
}
