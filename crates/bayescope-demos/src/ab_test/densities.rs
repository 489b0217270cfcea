//! The panels of densities: the two groups on one axis, their difference, and the relative lift.

use std::rc::Rc;

use bayescope::Univariate;
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style, Ticks};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;
use bayescope_scene::plot::{DensityCurve, RegionShading, central_interval, extend_damped, plot_range, support_range};
use bayescope_scene::question::{IntervalRule, Question};

use super::analysis::{Analysis, Prior};
use super::groups::GroupSummary;
use super::numbers::format_lift;
use super::view::{GROUP_STYLES, View};

pub const GROUPS_PANEL: &str = "posterior";
pub const DIFFERENCE_PANEL: &str = "difference";
pub const LIFT_PANEL: &str = "lift";
/// The y range as a multiple of the peak density.
const HEADROOM: f64 = 1.22;
const MAX_WIDTH: f64 = 1e150;

fn create_panel(view: &View, id: &'static str, x: Interval, max_height: f64) -> Panel {
    let (kind, title, label) = match id {
        GROUPS_PANEL => (PanelKind::Main, "panel.groups", view.format_axis()),
        DIFFERENCE_PANEL => (PanelKind::Main, "panel.difference", view.format_with_names("label.difference")),
        _ => (PanelKind::Minor, "panel.lift", view.format_with_names("axis.lift")),
    };
    let y = Interval::new(0.0, if max_height > 0.0 { HEADROOM * max_height } else { 1.0 });
    let mut panel = view.context.create_panel(id, kind, title, [x, y], [label, "axis.density".into()]);
    panel.interaction.hides_y_coordinate = true;
    panel
}

/// A panel with the message `key` in place of a curve.
fn create_blank_panel(view: &View, id: &'static str, key: &'static str) -> Panel {
    let mut panel = create_panel(view, id, Interval::UNIT, 0.0);
    panel.x.ticks = Ticks::None;
    panel.y.ticks = Ticks::None;
    panel.add_label(key.into(), &[0.5, 0.5], Style::new(ColorRole::Text));
    panel
}

/// A panel that says why there is no posterior.
pub fn create_empty_panel(view: &View, id: &'static str, reason: Message) -> Panel {
    let mut panel = create_blank_panel(view, id, "label.no-posterior");
    if id == GROUPS_PANEL {
        panel.caption = reason;
    }
    panel
}

pub fn draw_groups(view: &View, plotted: &Analysis, at_step: &Analysis) -> Panel {
    let [a, b] = plotted.posteriors.each_ref().map(|posterior| &**posterior);
    let range = plot_range(a).union(plot_range(b)).to_axis_range().padded(0.12).clamp_to(support_range(a));
    let max_height = DensityCurve::new(a, range).max_height.max(DensityCurve::new(b, range).max_height);
    let mut panel = create_panel(view, GROUPS_PANEL, range, max_height);
    let rule = IntervalRule::read(view.settings);
    let sides = if a.quantile(0.5) <= b.quantile(0.5) {
        [MarkVariant::Left, MarkVariant::Right]
    } else {
        [MarkVariant::Right, MarkVariant::Left]
    };
    panel.caption = Message::new("caption.groups");
    for (side, posterior) in [a, b].into_iter().enumerate() {
        let (name, style) = (&view.names[side], GROUP_STYLES[side]);
        let density = DensityCurve::new(posterior, panel.domain()[0]);
        panel.add_filled_density(&density, Interval::EMPTY, style);
        for segment in rule.find_region(posterior).segments() {
            panel.fill_density_range(&density, segment, style.opacity(0.16));
        }
        panel.label_density(name.clone(), &density, sides[side], style);
        panel.add_legend_entry(Shape::Area, style.opacity(0.5), name.clone());
        let estimate = rule.format_estimate(&*at_step.posteriors[side]);
        panel.caption = std::mem::take(&mut panel.caption).with_argument(name.clone()).with_argument(estimate);
    }
    if let Some(prior) = Analysis::new(Prior::from_settings(view.settings), [GroupSummary::default(); 2]) {
        panel.add_density_line(&*prior.posteriors[0], Style::PRIOR);
        panel.add_legend_entry(Shape::Line, Style::PRIOR, "legend.prior");
    }
    if let Some(truths) = view.truths() {
        for truth in truths {
            panel.add_vertical_line(truth, Style::TRUTH);
        }
        panel.add_legend_entry(Shape::Line, Style::TRUTH, "legend.truth");
    }
    panel
}

pub fn draw_difference(view: &View, plotted: &Analysis, at_step: &Analysis, question: Option<&Question>) -> Panel {
    let truth = view.truths().map(|[a, b]| b - a);
    let mut panel = draw_contrast(view, DIFFERENCE_PANEL, &plotted.difference, truth, question);
    panel.caption = IntervalRule::read(view.settings).format_caption("interval.caption", &*at_step.difference);
    panel
}

pub fn draw_lift(view: &View, plotted: &Analysis, at_step: &Analysis, question: Option<&Question>) -> Panel {
    let truth = view.truths().map(|[a, b]| (b - a) / a.abs()).filter(|lift| lift.is_finite());
    // Each point of the curve is a quadrature, and the panel starts folded.
    let mut panel = if view.context.viewport.is_panel_visible(LIFT_PANEL) {
        draw_contrast(view, LIFT_PANEL, &plotted.lift, truth, question)
    } else {
        create_panel(view, LIFT_PANEL, Interval::UNIT, 0.0)
    };
    panel.caption = view.format_with_names("caption.lift").with_argument(format_lift(view, at_step));
    panel
}

fn draw_contrast(
    view: &View,
    id: &'static str,
    contrast: &Rc<dyn Univariate>,
    truth: Option<f64>,
    question: Option<&Question>,
) -> Panel {
    let region = IntervalRule::read(view.settings).find_region(&**contrast);
    // The central interval needs no quantiles beyond those of the default region.
    let range = central_interval(&**contrast).padded(0.45).union(region.bounds.padded(0.05));
    // With tiny shapes, the range or the density exceeds that of `f64`.
    let widths = 1.0 / MAX_WIDTH..MAX_WIDTH;
    if !(widths.contains(&range.width()) && region.bounds.width() < MAX_WIDTH) {
        return create_blank_panel(view, id, "label.too-extreme");
    }
    let range = extend_damped(range, range.including(0.0).padded(0.04)).clamp_to(support_range(&**contrast));
    let range = question.map_or(range, |question| question.extend_range(id, range)).to_axis_range();
    // A gesture freezes the domain, and the curve over it is already computed.
    let range = create_panel(view, id, range, 0.0).domain()[0];
    let mut panel = create_panel(view, id, range, DensityCurve::new(&**contrast, range).max_height);
    panel.add_vertical_line(0.0, Style::new(ColorRole::Faint).size(1.0));
    let shading = question.map_or(RegionShading::Darker, |question| question.region_shading(id));
    panel.add_density_with_region(&**contrast, &region, shading, Style::POSTERIOR);
    if let Some(truth) = truth {
        panel.add_vertical_line(truth, Style::TRUTH);
    }
    panel.set_density_tooltip(contrast.clone());
    panel
}
