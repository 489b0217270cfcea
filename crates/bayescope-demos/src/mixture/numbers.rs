//! A mixture in text and numbers: status, captions, tooltips, readouts and equations.

use bayescope::mixture::{Algorithm, Start};
use bayescope_scene::data::dataset;
use bayescope_scene::frame::{Frame, Panel, Slot};
use bayescope_scene::message::Message;

use super::component::Component;
use super::params::ALGORITHM_LABELS;
use super::phase::Phase;
use super::state::InterpolatedState;
use super::tracer::compute_held_out_score;
use super::view::View;
use crate::keys;

/// A variational iteration that gains less than this is described as converged.
const CONVERGED_GAIN: f64 = 1e-4;

pub fn describe_status<F: Component>(view: &View<F>, state: &InterpolatedState<F>) -> Message {
    let iteration = f64::from(view.position.iteration);
    match view.phase {
        _ if state.run.is_preview() => "status.preview".into(),
        _ if iteration == 0.0 => "status.start".into(),
        Phase::Iteration => Message::numbers("status.iteration", &[iteration]),
        Phase::Assign => Message::numbers("status.assign", &[iteration]),
        Phase::Update => Message::numbers("status.update", &[iteration]),
        Phase::SingleSite(row) => Message::numbers("status.visit", &[iteration, row as f64 + 1.0]),
    }
}

/// Gives the panel of the points its caption, and a tooltip with the probability of each likely cluster.
pub fn describe_clusters<F: Component>(panel: &mut Panel, view: &View<F>, state: &InterpolatedState<F>) {
    panel.caption = describe_step(view, state);
    let (probabilities, colors) = (state.assignment_probabilities(view.config), *state.colors());
    let dimension = view.data.columns.len();
    let columns = if dimension == 2 { view.settings.plotted_columns() } else { [0, 1] };
    panel.set_tooltip(move |at, point| {
        let position = [if F::IS_DISCRETE { libm::round(at[0]).max(0.0) } else { at[columns[0]] }, at[columns[1]]];
        // A position in the panel says nothing of the columns that it does not show.
        let Some(point) = point.or(position.get(..dimension)) else { return Vec::new() };
        let probabilities = probabilities.compute(point);
        let threshold = if probabilities.len() > 6 { 0.02 } else { 0.0 };
        let likely =
            colors.sort_clusters(probabilities.len()).into_iter().filter(|&index| probabilities[index] >= threshold);
        likely
            .map(|index| Message::numbers("probe.assignment", &[colors.number(index), probabilities[index]]))
            .collect()
    });
}

fn describe_step<F: Component>(view: &View<F>, state: &InterpolatedState<F>) -> Message {
    if let Some(update) = &state.single_site {
        let [old, new] = update.labels;
        let key = match view.position.fraction {
            ..0.65 => "caption.visit.out",
            _ if old == new => "caption.visit.stays",
            _ => "caption.visit.moves",
        };
        let numbers = [update.row as f64 + 1.0, state.number(old), state.number(new), update.probabilities[new]];
        return Message::numbers(key, &numbers);
    }
    if view.config.points.is_empty() {
        return "caption.no-points".into();
    }
    if state.run.is_preview() {
        return "caption.preview".into();
    }
    if view.position.iteration == 0 {
        return if view.config.start == Start::Random { "caption.start.random" } else { "caption.start.spread" }.into();
    }
    let (from, to) = (&state.from.state, &state.to.state);
    let gain = to.objective - from.objective;
    match (view.phase, to.assignment.count_changes(&from.assignment)) {
        (Phase::Assign, Some(changes)) => Message::numbers("caption.assign.gibbs", &[changes as f64]),
        (Phase::Assign, None) => "caption.assign.variational".into(),
        (Phase::Update, Some(_)) => "caption.update.gibbs".into(),
        (Phase::Update, None) => "caption.update.variational".into(),
        (_, Some(changes)) => Message::numbers("caption.sweep", &[changes as f64, view.config.points.len() as f64]),
        _ if gain < CONVERGED_GAIN => "caption.settled".into(),
        _ => Message::numbers("caption.step", &[gain]),
    }
}

pub fn add_numbers<F: Component>(frame: &mut Frame, view: &View<F>, states: &[InterpolatedState<F>]) {
    for (state, estimates) in states.iter().zip(view.estimates) {
        let algorithm = Message::new(ALGORITHM_LABELS[state.algorithm() as usize]);
        let name = |key| Message::new(key).with_argument(algorithm.clone());
        let is_sampler = state.algorithm().is_sampler();
        let objective = Message::numbers("precise", &[state.at_step().state.objective + 0.0]);
        frame.add_readout(name(if is_sampler { "readout.log-joint" } else { "readout.elbo" }), objective);
        if let Some(score) = compute_held_out_score(state.run, state.at_step()) {
            frame.add_readout(name("readout.held-out"), Message::number(score));
        }
        if is_sampler {
            let key =
                if estimates.sweep_count == 0 { "readout.estimates.burn-in" } else { "readout.estimates.averaged" };
            frame.add_readout(name("readout.estimates"), Message::numbers(key, &[estimates.sweep_count as f64]));
        }
        for index in state.sort_clusters() {
            let label = |key| Message::numbers(key, &[state.number(index)]);
            let (cluster, estimate) = (&state.at_step().state.posterior.clusters[index], &estimates.clusters[index]);
            if states.len() > 1 {
                frame.add_readout(
                    label("readout.mixing-weight.of").with_argument(algorithm.clone()),
                    estimate.describe_weight(),
                );
                continue;
            }
            let size = Message::rounded(libm::round(cluster.count * 100.0) / 100.0, 1.0);
            frame.add_readout(label("readout.size"), size.with_exact_value(cluster.count));
            frame.add_readout(label("readout.mixing-weight"), estimate.describe_weight());
            for (mean, column_name) in estimate.means.iter().zip(&view.data.names) {
                frame.add_readout(label("readout.centre").with_argument(column_name.clone()), mean.clone());
            }
        }
        add_assignment_equation(frame, view, state);
    }
    if let [state] = states {
        add_update_equations(frame, view, state);
    }
}

/// How a point is assigned, with the probabilities of the point being resampled, or else of the first.
fn add_assignment_equation<F: Component>(frame: &mut Frame, view: &View<F>, state: &InterpolatedState<F>) {
    let points = &view.config.points;
    let (row, probabilities) = match &state.single_site {
        Some(update) => (update.row, update.probabilities.clone()),
        None if points.is_empty() => return,
        None => (0, state.assignment_probabilities(view.config).compute(&dataset::point(points.columns(), 0))),
    };
    let key = match state.algorithm() {
        Algorithm::Gibbs => "equation.gibbs",
        Algorithm::Variational => "equation.variational",
        Algorithm::CollapsedGibbs => "equation.collapsed",
    };
    frame.add_equation(key, vec![Slot::number(row as f64 + 1.0), create_row(state, &|index| probabilities[index])]);
}

fn add_update_equations<F: Component>(frame: &mut Frame, view: &View<F>, state: &InterpolatedState<F>) {
    let posterior = &state.at_step().state.posterior;
    let counts = create_row(state, &|index| posterior.clusters[index].count);
    frame.add_equation(
        "equation.mixing-weights",
        vec![counts, create_row(state, &|index| posterior.weights.alpha()[index])],
    );
    let number_cluster = |index: usize| (state.number(index), &posterior.clusters[index].distribution);
    let posteriors: Vec<_> = state.sort_clusters().into_iter().map(number_cluster).collect();
    let focus = if F::IS_DISCRETE { 0 } else { view.settings.integer(keys::FOCUS).clamp(1, posteriors.len()) - 1 };
    frame.add_equation("equation.update", F::create_update_slots(&posteriors, focus));
}

/// A row with the value of each cluster, in the order of their numbers on the page.
fn create_row<F: Component>(state: &InterpolatedState<F>, value: &dyn Fn(usize) -> f64) -> Slot {
    Slot { values: state.sort_clusters().into_iter().map(value).collect(), columns: state.cluster_count() }
}
