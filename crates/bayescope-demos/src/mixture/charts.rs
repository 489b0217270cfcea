//! The secondary charts: the mixing weights, the traces of the parameters, and the objective.

use bayescope_scene::frame::{ColorRole, MarkVariant, Panel, PanelKind, Shape, Style, Ticks};
use bayescope_scene::interval::Interval;
use bayescope_scene::iterative::{TraceRecord, add_partial_line, create_iteration_panel, set_curve_tooltip};
use bayescope_scene::message::Message;

use super::comparison;
use super::component::Component;
use super::estimates::ClusterEstimate;
use super::params::ALGORITHM_LABELS;
use super::phase::compute_easing;
use super::state::{InterpolatedState, SingleSiteUpdate};
use super::tracer::{ComponentValues, MixtureTracer};
use super::view::View;
use crate::keys;

/// A chart with a position for each cluster's number. Its tooltip gives the `lines` that have the pointer's number.
fn create_bar_panel<F: Component>(
    view: &View<F>,
    [title, y_label]: [&'static str; 2],
    y_max: f64,
    lines: Vec<(f64, Message)>,
) -> Panel {
    let true_count = view.config.truth.as_ref().map_or(0, |truth| truth.mixing_weights.len());
    let window =
        [Interval::new(0.5, view.config.model.cluster_count().max(true_count) as f64 + 0.5), Interval::new(0.0, y_max)];
    let mut panel =
        view.context.create_panel("ratios", PanelKind::Minor, title, window, ["axis.cluster".into(), y_label.into()]);
    panel.x.ticks = Ticks::Integer;
    panel.interaction.hides_y_coordinate = true;
    panel.set_tooltip(move |[x, _], _| {
        lines.iter().filter(|(number, _)| *number == libm::round(x)).map(|(_, line)| line.clone()).collect()
    });
    panel
}

fn describe_value(label: &'static str, value: Message) -> Message {
    Message::new("probe.value").with_argument(label.into()).with_argument(value)
}

pub fn draw_mixing_weights<F: Component>(view: &View<F>, states: &[InterpolatedState<F>]) -> Panel {
    if let [state @ InterpolatedState { single_site: Some(update), .. }] = states {
        return draw_assignment_probabilities(view, state, update);
    }
    let is_comparison = states.len() > 1;
    let true_weights = view.config.truth.as_ref().map_or(&[][..], |truth| &truth.mixing_weights);
    let (mut highest, mut lines) = (Interval::from_values(true_weights).max, Vec::new());
    for (state, estimates) in states.iter().zip(view.estimates) {
        let label = if is_comparison { ALGORITHM_LABELS[state.algorithm() as usize] } else { "axis.mixing-weight" };
        for (index, estimate) in estimates.clusters.iter().enumerate() {
            highest = highest.max(estimate.weight_interval.max);
            lines.push((state.number(index), describe_value(label, estimate.describe_weight())));
        }
    }
    for (index, &weight) in true_weights.iter().enumerate() {
        lines.push((index as f64 + 1.0, describe_value("legend.truth", Message::number(weight))));
    }
    // In steps, so that the axis stays fixed while the bars fluctuate.
    let y_max = [0.3, 0.65].into_iter().find(|&limit| highest < limit).unwrap_or(1.05);
    let mut panel = create_bar_panel(view, ["panel.mixing-weights", "axis.mixing-weight"], y_max, lines);
    let (bar_width, mut mean_widths) = (0.72 / states.len() as f64, [0.0; 3]);
    for (run_index, (state, estimates)) in states.iter().zip(view.estimates).enumerate() {
        let means = [&state.from, &state.to].map(|checkpoint| checkpoint.state.posterior.weights.mean());
        for (index, &ClusterEstimate { weight, weight_interval, .. }) in estimates.clusters.iter().enumerate() {
            // Until sweeps are averaged, a bar moves between the two states.
            let height =
                if estimates.sweep_count == 0 { state.interpolate([means[0][index], means[1][index]]) } else { weight };
            let [low, high] = [weight_interval.min, weight_interval.max].map(|end| end + (height - weight));
            let x = state.number(index) - 0.36 + (run_index as f64 + 0.5) * bar_width;
            let style =
                if is_comparison { comparison::STYLES[run_index] } else { Style::new(ColorRole::Text).size(1.2) };
            let fill = state.style(index).opacity(if is_comparison { 0.25 } else { 0.65 });
            panel.add_bars(vec![x - 0.46 * bar_width, 0.0, x + 0.46 * bar_width, height], fill);
            panel.add_line(vec![x, low, x, high], style.variant(MarkVariant::Plain));
            if is_comparison {
                panel.add_dots(&[x, height], comparison::get_marker(run_index));
            }
            mean_widths[run_index] += weight_interval.width() / state.cluster_count() as f64;
        }
    }
    for (index, &weight) in true_weights.iter().enumerate() {
        panel.add_line(vec![index as f64 + 0.56, weight, index as f64 + 1.44, weight], Style::TRUTH);
    }
    panel.caption = match states {
        [state] => {
            Message::numbers("caption.mixing-weights", &[state.occupied_count() as f64, state.cluster_count() as f64])
        }
        _ if view.estimates[0].sweep_count < 2 => "caption.mixing-weights.burn-in".into(),
        _ => Message::numbers("caption.mixing-weights.widths", &mean_widths),
    };
    panel
}

/// In place of the mixing weights: the probabilities from which the removed point's label is sampled.
fn draw_assignment_probabilities<F: Component>(
    view: &View<F>,
    state: &InterpolatedState<F>,
    update: &SingleSiteUpdate<F>,
) -> Panel {
    let describe = |(index, &probability)| (state.number(index), Message::numbers("probe.mass", &[probability]));
    let lines = update.probabilities.iter().enumerate().map(describe).collect();
    let mut panel = create_bar_panel(view, ["panel.assignment-probabilities", "axis.probability"], 1.25, lines);
    let growth = compute_easing(view.position.fraction, 0.15, 0.4);
    for (index, &probability) in update.probabilities.iter().enumerate() {
        let is_sampled = index == update.labels[1] && view.position.fraction > 0.65;
        let (x, style) = (state.number(index), state.style(index).opacity(if is_sampled { 1.0 } else { 0.5 }));
        panel.add_bars(vec![x - 0.33, 0.0, x + 0.33, growth * probability], style);
        if growth > 0.9 && probability >= 0.005 {
            let text = Message::numbers("percent", &[probability]);
            panel.add_label(text, &[x, probability], Style::new(ColorRole::Text).variant(MarkVariant::Above));
        }
    }
    panel.caption = "caption.assignment-probabilities".into();
    panel
}

/// The parameter that the trace follows, with its column.
#[derive(Clone, Copy, PartialEq)]
enum TracedParameter {
    MixingWeight,
    Mean(usize),
    Deviation(usize),
}

impl TracedParameter {
    fn read(self, values: &ComponentValues) -> f64 {
        match self {
            Self::MixingWeight => values.mixing_weight,
            Self::Mean(column) => values.moments[column].0,
            Self::Deviation(column) => values.moments[column].1.sqrt(),
        }
    }
}

pub fn draw_trace<F: Component>(view: &View<F>, state: &InterpolatedState<F>) -> Panel {
    let View { settings, data, config, position, .. } = *view;
    let columns = if data.columns.len() > 1 { settings.plotted_columns() } else { [0, 0] };
    let name = |key, column: usize| Message::new(key).with_argument(data.names[column].clone());
    let (parameter, label) = match settings.integer(keys::TRACE) {
        1 => (TracedParameter::MixingWeight, "axis.mixing-weight".into()),
        2 => (TracedParameter::Deviation(columns[0]), name("axis.deviation-of", columns[0])),
        3 => (TracedParameter::Mean(columns[1]), name("axis.mean-of", columns[1])),
        _ if F::IS_DISCRETE => (TracedParameter::Mean(0), "axis.centre".into()),
        _ => (TracedParameter::Mean(columns[0]), name("axis.mean-of", columns[0])),
    };
    let create_curve = |index: usize| -> Vec<[f64; 2]> {
        let create_vertex = |record: &TraceRecord<MixtureTracer<F>>| {
            let index = record.annotation.find_cluster(state.cluster_count(), state.colors().0[index]);
            // An empty cluster's parameters are the prior's, and would dominate the axis.
            let index = index.filter(|&index| {
                parameter == TracedParameter::MixingWeight || record.value.posterior.clusters[index].is_occupied()
            });
            [record.iteration.into(), index.map_or(f64::NAN, |index| parameter.read(&record.value.components[index]))]
        };
        state.run.charted_trace(position.iteration).iter().map(create_vertex).collect()
    };
    let order = state.sort_clusters();
    let curves: Vec<_> = order
        .iter()
        .map(|&index| (Message::numbers("probe.cluster", &[state.number(index)]), create_curve(index)))
        .collect();
    let true_components = config.truth.iter().flat_map(|truth| ComponentValues::from_sample(&truth.parameters));
    let true_values: Vec<f64> = true_components.map(|values| parameter.read(&values)).collect();
    let vertices = curves.iter().flat_map(|(_, curve)| curve);
    let y_range = vertices.fold(Interval::from_values(&true_values), |span, vertex| span.including(vertex[1]));
    let schedule = config.schedule(state.algorithm());
    let mut panel = create_iteration_panel(view.context, "trace", "panel.trace", (label, y_range), schedule);
    for value in true_values {
        panel.add_horizontal_line(value, Style::TRUTH.size(1.0).opacity(0.6));
    }
    for ((_, curve), &index) in curves.iter().zip(&order) {
        let style = state.style(index).opacity(1.0);
        add_partial_line(&mut panel, curve, position.time, style, style.size(3.0));
    }
    set_curve_tooltip(&mut panel, curves);
    let captions = ["caption.trace.gibbs", "caption.trace.variational", "caption.trace.collapsed"];
    panel.caption = captions[state.algorithm() as usize].into();
    panel
}

pub fn draw_objective<F: Component>(view: &View<F>, state: &InterpolatedState<F>) -> Panel {
    let point_count = view.config.points.len().max(1) as f64;
    let records = state.run.charted_trace(view.position.iteration).iter();
    let curve: Vec<[f64; 2]> =
        records.map(|record| [record.iteration.into(), record.value.objective / point_count]).collect();
    // Random labels score so far below the rest that they would flatten it.
    let vertices = curve.iter().skip(usize::from(curve.len() > 2));
    let (is_sampler, objective) = (state.algorithm().is_sampler(), state.at_step().state.objective);
    let y_range =
        vertices.fold(Interval::from_center(objective / point_count, 0.03), |span, vertex| span.including(vertex[1]));
    let [title, label, caption] = if is_sampler {
        ["panel.log-joint", "axis.log-joint", "caption.log-joint"]
    } else {
        ["panel.elbo", "axis.elbo", "caption.elbo"]
    };
    let schedule = view.config.schedule(state.algorithm());
    let mut panel = create_iteration_panel(view.context, "objective", title, (label.into(), y_range), schedule);
    let style = Style::POSTERIOR.size(2.0);
    add_partial_line(&mut panel, &curve, view.position.time, style, style.size(3.5));
    set_curve_tooltip(&mut panel, vec![(label.into(), curve)]);
    if is_sampler {
        panel.add_legend_entry(Shape::Area, Style::new(ColorRole::Faint).opacity(0.2), "legend.burn-in");
    }
    panel.caption = Message::numbers(caption, &[objective + 0.0]);
    panel
}
