//! Traces, autocorrelation, and diagnostics along the run.

use bayescope::sampler::compute_autocorrelation;
use bayescope_scene::frame::Ticks;
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::{ColorRole, MarkVariant, Message, Panel, PanelKind, Shape, Style};

use super::chains::ChainGroup;
use super::diagnosis::{Diagnosis, list_coordinates};
use super::parameters::get_algorithm_index;

const MAX_TRACE_POINTS: usize = 200;
const MAX_LAG: usize = 40;
const MAX_R_HAT: f64 = 2.0;
const GUIDE: Style = Style::new(ColorRole::Faint).size(1.0).variant(MarkVariant::Dashed);

/// A group and its diagnoses at increasing iterations.
pub type DiagnosisSeries<'a> = (&'a ChainGroup<'a>, Vec<Diagnosis>);

fn add_group_line(panel: &mut Panel, group: &ChainGroup, xy: Vec<f64>) {
    let index = get_algorithm_index(group.algorithm);
    let variant = [MarkVariant::Dotted, MarkVariant::Dashed, MarkVariant::Plain][index.min(2)];
    let role = [ColorRole::Prior, ColorRole::Predictive, ColorRole::Posterior][index.min(2)];
    let style = Style::new(role).size(2.0).variant(variant);
    panel.add_line(xy, style);
    panel.add_legend_entry(Shape::Line, style, group.get_name());
}

pub fn create_trace_panel(context: &RenderContext, kind: PanelKind, group: &ChainGroup, range: Interval) -> Panel {
    let iteration = group.iteration;
    let domain = [Interval::new(0.0, iteration.max(20) as f64), range];
    let labels = ["axis.iteration".into(), "axis.x".into()];
    let mut panel = context.create_panel("trace", kind, "panel.trace", domain, labels);
    panel.title = panel.title.with_argument(group.get_name());
    panel.x.ticks = Ticks::Integer;
    if group.algorithm.is_markov_chain() {
        panel.add_bars(vec![0.0, range.min, (iteration / 2) as f64, range.max], GUIDE.opacity(0.12));
    }
    // With a power of two, thinning further only removes points.
    let stride = iteration.div_ceil(MAX_TRACE_POINTS).next_power_of_two();
    for &(index, states) in &group.chains {
        let xy = states.iter().step_by(stride).flat_map(|state| [state.iteration().into(), state.position()[0]]);
        panel.add_line(xy.collect(), Style::cluster(index).size(1.0).opacity(0.7));
    }
    panel.caption = match group.diagnose() {
        Some(diagnosis) => Message::numbers("caption.trace.r-hat", &[diagnosis.r_hat.min(1e6)]),
        None if group.algorithm.is_markov_chain() => "caption.trace".into(),
        None => "caption.trace.approximation".into(),
    };
    panel
}

pub fn create_autocorrelation_panel(context: &RenderContext, series: &[DiagnosisSeries]) -> Panel {
    let domain = [Interval::new(0.0, MAX_LAG as f64), Interval::new(-0.6, 1.05)];
    let labels = ["axis.lag".into(), "axis.correlation".into()];
    let mut panel = context.create_panel("autocorrelation", PanelKind::Minor, "panel.autocorrelation", domain, labels);
    panel.x.ticks = Ticks::Integer;
    panel.add_horizontal_line(0.0, GUIDE);
    for (group, _) in series.iter().filter(|(_, diagnoses)| !diagnoses.is_empty()) {
        let max_lag = MAX_LAG.min(group.iteration / 4);
        let mut means = vec![0.0; max_lag + 1];
        for (_, states) in &group.chains {
            let correlations = compute_autocorrelation(&list_coordinates(states, 0), max_lag);
            for (mean, value) in means.iter_mut().zip(correlations) {
                // A constant chain is perfectly correlated.
                *mean += if value.is_finite() { value } else { 1.0 } / group.chains.len() as f64;
            }
        }
        add_group_line(
            &mut panel,
            group,
            means.iter().enumerate().flat_map(|(lag, &mean)| [lag as f64, mean]).collect(),
        );
    }
    panel.caption = "caption.autocorrelation".into();
    panel
}

pub fn create_r_hat_panel(context: &RenderContext, series: &[DiagnosisSeries]) -> Panel {
    let last_iteration = series.iter().map(|(group, _)| group.iteration).fold(20, usize::max);
    let domain = [Interval::new(0.0, last_iteration as f64), Interval::new(0.95, MAX_R_HAT + 0.05)];
    let labels = ["axis.iteration".into(), "axis.r-hat".into()];
    let mut panel = context.create_panel("r-hat", PanelKind::Minor, "panel.r-hat", domain, labels);
    panel.x.ticks = Ticks::Integer;
    panel.add_horizontal_line(1.01, GUIDE);
    for (group, diagnoses) in series {
        let xy = diagnoses.iter().flat_map(|diagnosis| [diagnosis.iteration as f64, diagnosis.r_hat.min(MAX_R_HAT)]);
        add_group_line(&mut panel, group, xy.collect());
    }
    panel.caption = "caption.r-hat".into();
    panel
}

pub fn create_efficiency_panel(context: &RenderContext, series: &[DiagnosisSeries]) -> Panel {
    let to_position =
        |diagnosis: &Diagnosis| [diagnosis.evaluation_count.max(1.0), diagnosis.effective_size].map(libm::log10);
    let mut domain = [Interval::new(1.5, 4.0), Interval::new(0.0, 3.0)];
    for position in series.iter().flat_map(|(_, diagnoses)| diagnoses).map(to_position) {
        domain = [0, 1].map(|axis| domain[axis].including(position[axis] + 0.1));
    }
    let labels = ["axis.evaluations".into(), "axis.effective-size".into()];
    let mut panel = context.create_panel("efficiency", PanelKind::Minor, "panel.efficiency", domain, labels);
    (panel.x.ticks, panel.y.ticks) = (Ticks::Log, Ticks::Log);
    for (group, diagnoses) in series {
        add_group_line(&mut panel, group, diagnoses.iter().flat_map(to_position).collect());
    }
    panel.caption = "caption.efficiency".into();
    panel
}
