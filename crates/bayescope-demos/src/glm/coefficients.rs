//! The panels of the coefficients and of the group effects.

use bayescope::nonconjugate::Likelihood;
use bayescope_scene::frame::Ticks;
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::{ColorRole, MarkVariant, Message, Panel, PanelKind, Shape, Style};

use super::curve::get_response_name;
use super::design::Design;
use super::fit::Outcome;
use crate::monte_carlo::estimate::{Estimate, Orientation};

/// More rows than this leave no space for their numbers, so the weakest effects are omitted.
const MAX_ROW_COUNT: usize = 12;
/// With more rows than this, the numbers are in a column beside the bars, whose width is in pixels.
const MAX_SPARSE_ROW_COUNT: usize = 4;
const LABEL_COLUMN_WIDTH: f64 = 175.0;
/// Beyond this many, evenly spaced ranks of the groups are drawn.
const MAX_DRAWN_GROUP_COUNT: usize = 100;
const ESTIMATE_STYLES: [Style; 2] = [Style::POSTERIOR.size(2.5), Style::POSTERIOR.size(4.0)];
const ZERO_LINE: Style = Style::new(ColorRole::Faint).size(1.0);

struct CoefficientRow {
    name: Message,
    estimate: Estimate,
    pinned: Option<Estimate>,
    truth: Option<f64>,
    /// The factor from the data's units to the x coordinate.
    scale: f64,
}

impl CoefficientRow {
    fn compute_strength(&self) -> f64 {
        (self.estimate.mean * self.scale).abs()
    }
}

/// Whether the coefficients of the two have the same units.
fn has_same_link(a: Likelihood, b: Likelihood) -> bool {
    get_link_key(a) == get_link_key(b)
}

fn get_link_key(likelihood: Likelihood) -> &'static str {
    match likelihood {
        Likelihood::Gaussian | Likelihood::StudentT { .. } => "link.identity",
        Likelihood::Bernoulli | Likelihood::Binomial => "link.logit",
        Likelihood::Poisson | Likelihood::NegativeBinomial => "link.log",
    }
}

/// The name of the linear predictor's scale, such as "the log odds of y".
fn describe_link(design: &Design) -> Message {
    Message::new(get_link_key(design.likelihood)).with_argument(get_response_name(&design.data))
}

/// The weights, or the intercept if there are none. `true_weights` has an entry for each column, or is empty.
fn list_rows(outcome: &Outcome, pinned: Option<&Outcome>, true_weights: &[f64]) -> Vec<CoefficientRow> {
    let design = &outcome.regression.design;
    let get_estimate = |outcome: &Outcome, index: usize| Estimate::from_summary(&outcome.posterior.parameters[index]);
    if design.terms.is_empty() {
        let (name, estimate) = ("term.intercept".into(), get_estimate(outcome, 0));
        return vec![CoefficientRow { name, estimate, pinned: None, truth: None, scale: 1.0 }];
    }
    let pinned = pinned.filter(|pinned| has_same_link(pinned.regression.design.likelihood, design.likelihood));
    let mut rows = Vec::new();
    for (index, term) in design.terms.iter().enumerate() {
        let pinned = pinned.and_then(|pinned| {
            let mut terms = pinned.regression.design.terms.iter();
            Some(get_estimate(
                pinned,
                1 + terms.position(|other| other.column == term.column && other.name == term.name)?,
            ))
        });
        let truth = true_weights.get(term.column).copied().filter(|_| design.find_factor(term.column).is_none());
        let (name, estimate) = (term.name.clone(), get_estimate(outcome, index + 1));
        rows.push(CoefficientRow { name, estimate, pinned, truth, scale: term.scale });
    }
    while rows.len() > MAX_ROW_COUNT {
        let compare = |&a: &usize, &b: &usize| rows[a].compute_strength().total_cmp(&rows[b].compute_strength());
        let weakest_index = (0..rows.len()).min_by(compare).unwrap_or(0);
        rows.remove(weakest_index);
    }
    rows
}

pub fn draw_coefficients(
    context: &RenderContext,
    outcome: Option<&Outcome>,
    pinned: Option<&Outcome>,
    true_weights: &[f64],
) -> Panel {
    let rows = outcome.map_or_else(Vec::new, |outcome| list_rows(outcome, pinned, true_weights));
    let mut x_range = Interval::new(0.0, 0.0);
    for row in &rows {
        for estimate in [row.estimate].into_iter().chain(row.pinned) {
            x_range = x_range.union(estimate.scale_by(row.scale).interval);
        }
        x_range = x_range.including(row.truth.unwrap_or(0.0) * row.scale);
    }
    let has_label_column = rows.len() > MAX_SPARSE_ROW_COUNT;
    let y_range = Interval::new(if has_label_column { -1.2 } else { -0.5 }, rows.len() as f64 - 0.3);
    let domain = [x_range.padded(0.12), y_range];
    let labels = ["axis.effect".into(), Message::default()];
    let mut panel = context.create_panel("posterior", PanelKind::Main, "panel.coefficients", domain, labels);
    panel.x.ticks = Ticks::None;
    let Some(outcome) = outcome else {
        panel.y.ticks = Ticks::None;
        return panel;
    };
    if has_label_column {
        let bar_fraction = (1.0 - LABEL_COLUMN_WIDTH / panel.size[0]).max(0.3);
        let bar_range = x_range.to_axis_range().padded(0.04);
        (panel.x.min, panel.x.max) = (bar_range.min, bar_range.lerp(1.0 / bar_fraction));
    }
    panel.add_vertical_line(0.0, ZERO_LINE);
    panel.add_label(Message::number(0.0), &[0.0, y_range.lerp(0.04)], ZERO_LINE.variant(MarkVariant::Right));
    let pinned_offset = 12.0 * panel.pixel_size()[1];
    for (index, row) in rows.iter().rev().enumerate() {
        let (y, scaled) = (index as f64, row.estimate.scale_by(row.scale));
        if let Some(pinned) = row.pinned {
            let styles = [Style::PINNED, Style::PINNED_MARK];
            pinned.scale_by(row.scale).draw(&mut panel, Orientation::Horizontal, y - pinned_offset.min(0.25), styles);
        }
        scaled.draw(&mut panel, Orientation::Horizontal, y, ESTIMATE_STYLES);
        if let Some(truth) = row.truth {
            panel.add_dots(&[truth * row.scale, y], Style::TRUTH_MARK);
        }
        let text = row.estimate.format("label.estimate");
        if has_label_column {
            panel.add_label(text, &[panel.x.max, y], Style::POSTERIOR.variant(MarkVariant::Left));
        } else {
            panel.add_label(text, &[scaled.interval.lerp(0.5), y], Style::POSTERIOR.variant(MarkVariant::Above));
        }
        panel.y.names.push(row.name.clone());
    }
    panel.add_legend_entry(Shape::Line, ESTIMATE_STYLES[0], "legend.interval");
    if rows.iter().any(|row| row.pinned.is_some()) {
        panel.add_legend_entry(Shape::Line, Style::PINNED, "legend.pinned");
    }
    if rows.iter().any(|row| row.truth.is_some()) {
        panel.add_legend_entry(Shape::Dots, Style::TRUTH_MARK, "legend.truth");
    }
    let design = &outcome.regression.design;
    let key = match design.terms.len() {
        0 => "caption.intercept",
        1..=MAX_ROW_COUNT => "caption.coefficients",
        _ => "caption.strongest",
    };
    panel.caption =
        Message::numbers(key, &[rows.len() as f64, design.terms.len() as f64]).with_argument(describe_link(design));
    let tooltips: Vec<Message> = rows.iter().rev().map(|row| describe_estimate(&row.name, row.estimate)).collect();
    panel.interaction.hides_y_coordinate = true;
    panel.set_tooltip(move |[_, y], _| tooltips.get(libm::round(y) as usize).cloned().into_iter().collect());
    panel
}

fn describe_estimate(name: &Message, estimate: Estimate) -> Message {
    Message::new("probe.value").with_argument(name.clone()).with_argument(estimate.format("estimate"))
}

/// The effect that each group's own rows suggest, given the posterior means of the coefficients. Half an event is
/// substituted for none, so that it is finite.
pub fn compute_unpooled_effects(outcome: &Outcome) -> Vec<f64> {
    let design = &outcome.regression.design;
    let Some(groups) = &design.groups else { return Vec::new() };
    // Each group's observed total, expected total and number of trials.
    let mut totals = vec![[0.0; 3]; groups.levels.len()];
    for (row, eta) in design.compute_etas(&outcome.list_means(), 0..design.data.row_count()).into_iter().enumerate() {
        let (total, trials) = (&mut totals[design.group_indices[row] as usize], design.get_trials(row));
        let terms = [design.data.columns[0][row], trials * design.likelihood.apply_inverse_link(eta), trials];
        total.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }
    let compute_effect = |[observed, expected, trials]: [f64; 3]| match design.likelihood {
        Likelihood::Gaussian | Likelihood::StudentT { .. } => (observed - expected) / trials,
        Likelihood::Bernoulli | Likelihood::Binomial => {
            libm::log(observed.max(0.5) / (trials - observed).max(0.5) * (trials - expected) / expected)
        }
        Likelihood::Poisson | Likelihood::NegativeBinomial => libm::log(observed.max(0.5) / expected),
    };
    totals.into_iter().map(compute_effect).map(|effect| if effect.is_finite() { effect } else { 0.0 }).collect()
}

/// `fitted` has the outcome and its unpooled effects.
pub fn draw_groups(context: &RenderContext, design: &Design, fitted: Option<(&Outcome, &[f64])>) -> Option<Panel> {
    const UNPOOLED: Style = Style::POINT.variant(MarkVariant::Ring).size(3.5);
    let groups = design.groups.as_ref()?;
    let labels = [
        Message::new("axis.group-effect").with_argument(describe_link(design)),
        design.data.names[groups.column].clone(),
    ];
    let create_panel = |domain| context.create_panel("groups", PanelKind::Main, "panel.groups", domain, labels);
    let Some((outcome, unpooled)) = fitted else { return Some(create_panel([Interval::UNIT; 2])) };
    let (globals, effects) = outcome.posterior.parameters.split_at(outcome.regression.model.global_parameter_count());
    let mut indices: Vec<usize> = (0..effects.len()).collect();
    indices.sort_unstable_by(|&a, &b| effects[a].mean.total_cmp(&effects[b].mean).then(a.cmp(&b)));
    let drawn: Vec<usize> = indices.into_iter().step_by(effects.len().div_ceil(MAX_DRAWN_GROUP_COUNT)).collect();
    let get_estimate = |index: usize| Estimate::from_summary(&effects[index]);
    let include =
        |range: Interval, &index: &usize| range.union(get_estimate(index).interval).including(unpooled[index]);
    let x_range = drawn.iter().fold(Interval::EMPTY, include);
    let mut panel = create_panel([x_range.padded(0.06), Interval::new(-0.7, drawn.len() as f64 - 0.3)]);
    panel.add_vertical_line(0.0, ZERO_LINE);
    let radius = (0.3 / panel.pixel_size()[1]).clamp(1.5, 3.5);
    for (rank, &index) in drawn.iter().enumerate() {
        let styles = [Style::POSTERIOR.opacity(0.5), Style::POSTERIOR.size(radius)];
        get_estimate(index).draw(&mut panel, Orientation::Horizontal, rank as f64, styles);
        panel.add_dots(&[unpooled[index], rank as f64], UNPOOLED.size(radius));
        panel.y.names.push(groups.names[index].clone());
    }
    panel.add_legend_entry(Shape::Dots, ESTIMATE_STYLES[1], "legend.interval");
    panel.add_legend_entry(Shape::Dots, UNPOOLED, "legend.unpooled");
    let key = if drawn.len() < effects.len() { "caption.some-groups" } else { "caption.groups" };
    panel.caption = Message::numbers(key, &[effects.len() as f64, drawn.len() as f64])
        .with_argument(Estimate::from_summary(&globals[globals.len() - 1]).format("estimate"));
    let tooltips: Vec<_> =
        drawn.iter().map(|&index| describe_estimate(&groups.names[index], get_estimate(index))).collect();
    panel.interaction.hides_y_coordinate = true;
    panel.set_tooltip(move |[_, y], _| tooltips.get(libm::round(y) as usize).cloned().into_iter().collect());
    Some(panel)
}
