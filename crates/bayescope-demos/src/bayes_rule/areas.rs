//! The hypotheses as rectangles whose width is the prior and whose height is the likelihood.

use std::rc::Rc;

use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;
use bayescope_scene::round;

use super::problem::HypothesisPair;
use super::view::{LABEL_FROM, PAIR_STYLES, View, format_percentage};

/// The minimum widths, in CSS pixels, of a rectangle that has a label and of one that has a gap beside it.
const MIN_LABELED_PIXELS: f64 = 44.0;
const MIN_SEPARATED_PIXELS: f64 = 6.0;

/// `pair` is `None` for the coin.
pub fn draw_areas(view: &View, pair: Option<&HypothesisPair>) -> Panel {
    let heights = &view.interpolated.likelihood;
    // After several observations every likelihood may be small, and the axis then follows the largest.
    let max_height = (1.5 * Interval::from_values(heights).max).clamp(1e-100, 1.0);
    let domain = [Interval::UNIT, Interval::new(0.0, 1.1 * max_height)];
    let labels = ["axis.prior".into(), "axis.likelihood".into()];
    let mut panel = view.context.create_panel("areas", PanelKind::Main, "panel.areas", domain, labels);
    let [pixel_width, pixel_height] = panel.pixel_size();
    let mut left = 0.0;
    for (index, (&width, &height)) in view.hypotheses.prior.iter().zip(heights).enumerate() {
        let style = if pair.is_some() { PAIR_STYLES[index] } else { Style::POSTERIOR.opacity(0.7) };
        let has_gap = pair.is_none() && width > MIN_SEPARATED_PIXELS * pixel_width;
        let right = left + width - if has_gap { pixel_width } else { 0.0 };
        panel.add_bars(vec![left, height, right, max_height], style.opacity(0.1));
        panel.add_bars(vec![left, 0.0, right, height], style);
        let center = left + width / 2.0;
        let is_wide = width > MIN_LABELED_PIXELS * pixel_width;
        if let Some(pair) = pair {
            let label = Message::new("label.area")
                .with_argument(format_percentage(width))
                .with_argument(format_percentage(view.at_step.likelihood[index]))
                .with_argument(format_percentage(view.joint_probability(index)));
            let positions = [16.0, 34.0].map(|offset| [center, (height + offset * pixel_height).min(panel.y.max)]);
            if is_wide {
                panel.add_label(label, positions.as_flattened(), Style::new(ColorRole::Text));
            } else {
                let position = [if index == 0 { right + 6.0 * pixel_width } else { left }, positions[0][1]];
                let style = if index == 0 { LABEL_FROM } else { LABEL_FROM.variant(MarkVariant::Left) };
                panel.add_label(label, &position, style);
            }
            panel.add_legend_entry(Shape::Area, style, pair.names[index]);
            add_likelihood_handle(&mut panel, view, pair, index, center);
        } else if is_wide {
            let label = Message::numbers("label.bias", &[view.hypotheses.success_probabilities[index]]);
            panel.add_label(label, &[center, height], Style::new(ColorRole::Text).variant(MarkVariant::Above));
        }
        left += width;
    }
    panel.caption = match pair {
        _ if view.observations.is_empty() => "caption.areas.prior".into(),
        Some(pair) => Message::new("caption.areas.pair")
            .with_argument(format_percentage(view.at_step.evidence))
            .with_argument(format_percentage(view.at_step.posterior[0]))
            .with_argument(pair.names[0].into()),
        None => "caption.areas.coin".into(),
    };
    panel
}

/// After exactly one observation a rectangle's height is a parameter, or 1 minus it, and can be dragged.
fn add_likelihood_handle(panel: &mut Panel, view: &View, pair: &HypothesisPair, index: usize, x: f64) {
    let &[outcome] = view.observations else { return };
    let key = pair.success_probability_keys[index];
    panel.add_custom_handle(
        key,
        [x, view.interpolated.likelihood[index]],
        ColorRole::Text,
        Rc::new(move |settings, [_, height]| {
            let probability = if outcome == 1.0 { height } else { 1.0 - height };
            settings.set_clamped(key, 0, round::to_resolution(probability, 0.001));
        }),
    );
}
