//! Two hypotheses as a population of dots, in which those with the observed results stand out.

use bayescope_scene::frame::{ColorRole, Panel, Shape, Style};
use bayescope_scene::message::Message;
use bayescope_scene::round;

use super::problem::HypothesisPair;
use super::view::{LABEL_FROM, PAIR_STYLES, View};

/// The height of the label above each group, in CSS pixels.
const HEADING_PIXELS: f64 = 26.0;
/// A prior below this would have fewer than five dots in a thousand.
const RARE_PRIOR: f64 = 0.005;

pub fn draw_population(view: &View, pair: &HypothesisPair) -> Panel {
    let prior = &view.hypotheses.prior;
    let is_rare = prior.iter().any(|&prior| prior > 0.0 && prior < RARE_PRIOR);
    let size: f64 = if is_rare { 10_000.0 } else { 1000.0 };
    let mut panel = view.create_diagram("population", "");
    panel.title = Message::numbers(pair.population_title, &[size]);
    let first_dot_count = (size * prior[0]).round();
    let dot_counts = [first_dot_count, size - first_dot_count];

    // Rows hold a multiple of ten dots, so that they can be counted. Each group may end in a partial row.
    let [width, height] = panel.size;
    let heading_height = HEADING_PIXELS.min(height / 6.0);
    let grid_height = height - 2.0 * heading_height;
    let column_count = ((size * width / grid_height).sqrt() / 10.0).round().max(1.0) * 10.0;
    let column_pitch = width / column_count;
    let row_pitch = (grid_height / ((size / column_count).ceil() + 1.0)).min(1.25 * column_pitch);
    let radius = 0.4 * column_pitch.min(row_pitch);

    let match_counts = [0, 1].map(|index| size * view.joint_probability(index));
    let mut top = 0.0;
    for index in 0..2 {
        let mut label = Message::new(pair.group_labels[index]).with_argument(format_count(size * prior[index]));
        if !view.observations.is_empty() {
            label = Message::new("label.matches")
                .with_argument(label)
                .with_argument(format_count(match_counts[index]))
                .with_argument(view.describe_observations());
        }
        panel.add_label(label, &[0.0, 1.0 - (top + 0.6 * heading_height) / height], LABEL_FROM);
        top += heading_height;
        let mut xy = Vec::new();
        for dot in 0..dot_counts[index] as u32 {
            let row = (f64::from(dot) / column_count).floor();
            let column = f64::from(dot) - row * column_count;
            xy.extend([(column + 0.5) / column_count, 1.0 - (top + (row + 0.5) * row_pitch) / height]);
        }
        let solid_count = (size * prior[index] * view.interpolated.likelihood[index]).round().min(dot_counts[index]);
        let (matching, others) = xy.split_at(2 * solid_count as usize);
        panel.add_dots(others, PAIR_STYLES[index].size(0.62 * radius).opacity(0.3));
        panel.add_dots(matching, PAIR_STYLES[index].size(radius));
        top += (dot_counts[index] / column_count).ceil() * row_pitch;
    }

    if view.observations.is_empty() {
        panel.caption = "caption.population.prior".into();
    } else {
        let key = Style::new(ColorRole::Faint);
        panel.add_legend_entry(Shape::Dots, key.size(3.5), view.describe_observations());
        panel.add_legend_entry(Shape::Dots, key.size(2.0).opacity(0.3), "legend.ruled-out");
        panel.caption = Message::new(pair.population_caption)
            .with_argument(format_count(match_counts[0] + match_counts[1]))
            .with_argument(format_count(match_counts[0]));
    }
    panel
}

/// An expected count: a whole number from 10, and to two significant digits below that.
fn format_count(count: f64) -> Message {
    Message::numbers(
        "label.count",
        &[if count >= 10.0 { count.round() } else { round::to_significant_digits(count, 2) }],
    )
}
