//! The posterior over a grid of coin biases, as bars beside the beta density that they approach.

use bayescope::{Beta, Univariate};
use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;
use bayescope_scene::plot::{find_max_y, trace_curve};

use super::problem::BETA_CURVE;
use super::view::{View, format_percentage};
use crate::keys;
use crate::ranking::find_max_index;

/// The minimum spacing of bars that have a label, in CSS pixels.
const MIN_LABELED_PIXELS: f64 = 40.0;
const CURVE: Style = Style::new(ColorRole::Text).size(1.8);

pub fn draw_coin_posterior(view: &View) -> Result<Panel, Message> {
    let biases = &view.hypotheses.success_probabilities;
    let (prior, posterior) = (&view.hypotheses.prior, &view.interpolated.posterior);
    let spacing = biases[1];
    let curve = if view.settings.is_enabled(BETA_CURVE) { trace_beta_curve(view, spacing)? } else { Vec::new() };
    let max_bar = Interval::from_values(posterior).union(Interval::from_values(prior)).max;
    // A curve much narrower than the spacing would flatten the bars.
    let y_max = 1.15 * find_max_y(&curve).clamp(max_bar, 2.0 * max_bar);
    let domain = [Interval::UNIT.padded((0.4 * spacing).max(0.02)), Interval::new(0.0, y_max)];
    let labels = [Message::new("axis.bias").with_argument(view.outcome_names[1].clone()), "axis.probability".into()];
    let mut panel = view.context.create_panel("posterior", PanelKind::Main, "panel.coin", domain, labels);

    let half_width = (0.42 * spacing).min(0.12);
    let trace_bars = |heights: &[f64]| -> Vec<f64> {
        let corners = |(&bias, &height): (&f64, &f64)| [bias - half_width, 0.0, bias + half_width, height];
        biases.iter().zip(heights).flat_map(corners).collect()
    };
    let has_observations = !view.observations.is_empty();
    let prior_style = Style::PRIOR.opacity(if has_observations { 0.25 } else { 0.6 });
    panel.add_bars(trace_bars(prior), prior_style);
    panel.add_legend_entry(Shape::Area, prior_style, "legend.prior");
    if has_observations {
        let style = Style::POSTERIOR.opacity(0.7);
        panel.add_bars(trace_bars(posterior), style);
        panel.add_legend_entry(Shape::Area, style, "legend.posterior");
    }
    if !curve.is_empty() {
        panel.add_line(curve, CURVE);
        panel.add_legend_entry(Shape::Line, CURVE, "legend.beta-curve");
    } else if spacing > MIN_LABELED_PIXELS * panel.pixel_size()[0] {
        for (index, &bias) in biases.iter().enumerate() {
            let style = Style::new(ColorRole::Posterior).variant(MarkVariant::Above);
            let position = [bias, posterior[index].max(prior[index])];
            panel.add_label(format_percentage(view.at_step.posterior[index]), &position, style);
        }
    }
    if view.settings.is_simulated {
        panel.add_vertical_line(view.settings.number(keys::TRUE_MEAN), Style::TRUTH_GUIDE);
        panel.add_legend_entry(Shape::Line, Style::TRUTH_GUIDE, "legend.truth");
    }

    let at_step = view.at_step.posterior.clone();
    let mode = find_max_index(&at_step);
    panel.caption = if has_observations {
        Message::numbers("caption.coin", &[biases.len() as f64, biases[mode]])
            .with_argument(format_percentage(at_step[mode]))
    } else {
        Message::numbers("caption.coin.prior", &[biases.len() as f64])
    };
    panel.interaction.hides_y_coordinate = true;
    panel.set_tooltip(move |[x, _], _| {
        let index = ((x / spacing).round().max(0.0) as usize).min(at_step.len() - 1);
        vec![Message::numbers("probe.hypothesis", &[index as f64 * spacing, at_step[index]])]
    });
    Ok(panel)
}

/// The posterior density of a continuous bias, times `spacing` so that it has the bars' unit.
fn trace_beta_curve(view: &View, spacing: f64) -> Result<Vec<f64>, Message> {
    let mut counts = [view.observation_count() - view.success_count, view.success_count];
    if let Some(&latest) = view.observations.last() {
        counts[latest as usize] -= 1.0 - view.step_fraction;
    }
    let [a, b] = [keys::PRIOR_A, keys::PRIOR_B].map(|key| view.settings.number(key));
    let beta = Beta::new(a + counts[1], b + counts[0])?;
    let deviation = beta.variance().unwrap_or(1.0).sqrt();
    let focus = Interval::from_center(beta.expectation().unwrap_or(0.5), 6.0 * deviation);
    Ok(trace_curve(Interval::UNIT, focus, &|bias| spacing * libm::exp(beta.log_density(bias))))
}
