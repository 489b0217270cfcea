//! Two hypotheses as three stacked bars: the prior, its product with the likelihood, and that product normalized.

use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, Shape, Style};
use bayescope_scene::message::Message;

use super::problem::HypothesisPair;
use super::view::{LABEL_FROM, LABEL_UNTIL, PAIR_STYLES, View, format_percentage};

/// The height of a line of labels, in CSS pixels.
const LINE_PIXELS: f64 = 19.0;
/// A positive probability is drawn at least this wide, in CSS pixels.
const MIN_SEGMENT_PIXELS: f64 = 1.0;

pub fn draw_normalization(view: &View, pair: &HypothesisPair) -> Panel {
    let mut panel = view.create_diagram("posterior", "panel.posterior");
    let [pixel_width, pixel_height] = panel.pixel_size();
    let line_height = (LINE_PIXELS * pixel_height).min(0.1);
    let bar_height = (1.0 / 3.0 - 2.6 * line_height).clamp(0.05, 0.15);
    let row_pitch = (1.0 - bar_height - 2.0 * line_height) / 2.0;
    let prior = &view.hypotheses.prior;
    let joint_widths = [0, 1].map(|index| prior[index] * view.interpolated.likelihood[index]);
    let joints = [0, 1].map(|index| view.joint_probability(index));
    let rows: [(&str, ColorRole, &[f64], &[f64]); 3] = [
        ("label.prior", ColorRole::Prior, prior, prior),
        ("label.multiply", ColorRole::Likelihood, &joint_widths, &joints),
        ("label.normalize", ColorRole::Posterior, &view.interpolated.posterior, &view.at_step.posterior),
    ];
    // Without observations the two lower rows would only repeat the prior.
    let row_count = if view.observations.is_empty() { 1 } else { 3 };
    let mut previous_edges = [0.0; 3];
    for (row, (heading, role, widths, values)) in rows.into_iter().enumerate() {
        let top = 1.0 - line_height - row as f64 * row_pitch;
        let bottom = top - bar_height;
        panel.add_bars(vec![0.0, bottom, 1.0, top], Style::new(ColorRole::Faint).opacity(0.09));
        panel.add_label(heading.into(), &[0.0, top + line_height / 2.0], Style::new(role).variant(MarkVariant::Right));
        if row >= row_count {
            continue;
        }
        let [first, second] = [0, 1]
            .map(|index| if widths[index] > 0.0 { widths[index].max(MIN_SEGMENT_PIXELS * pixel_width) } else { 0.0 });
        let edges = [0.0, first, (first + second).min(1.0)];
        for index in 0..2 {
            let [left, right] = [edges[index], edges[index + 1]];
            panel.add_bars(vec![left, bottom, right, top], PAIR_STYLES[index]);
            if row > 0 {
                // A band joins the segment to the one above, so that it is seen to shrink and then to stretch.
                let above = bottom + row_pitch;
                let corners =
                    vec![left, top, right, top, previous_edges[index + 1], above, previous_edges[index], above];
                panel.add_area(corners, PAIR_STYLES[index].opacity(0.13));
            }
            let label = Message::new("label.value").with_argument(pair.names[index].into());
            let style = [LABEL_FROM, LABEL_UNTIL][index];
            let position = [index as f64, bottom - line_height / 2.0];
            panel.add_label(label.with_argument(format_percentage(values[index])), &position, style);
        }
        previous_edges = edges;
        if row == 0 {
            panel.add_handle(pair.prior_key, [Some(0), None], [prior[0], top.midpoint(bottom)], ColorRole::Prior);
        }
    }
    for (name, style) in pair.names.into_iter().zip(PAIR_STYLES) {
        panel.add_legend_entry(Shape::Area, style, name);
    }
    if let Some(key) = pair.truth_key.filter(|_| view.settings.is_simulated) {
        let truth = Message::new("legend.true-hypothesis").with_argument(pair.names[view.settings.integer(key)].into());
        panel.add_legend_entry(Shape::Dots, Style::TRUTH_MARK.size(3.5), truth);
    }
    let key = if view.observations.is_empty() { "caption.prior" } else { "caption.posterior" };
    panel.caption = Message::new(key)
        .with_argument(format_percentage(prior[0]))
        .with_argument(format_percentage(view.at_step.posterior[0]))
        .with_argument(pair.names[0].into());
    panel.interaction.hides_y_coordinate = true;
    panel
}
