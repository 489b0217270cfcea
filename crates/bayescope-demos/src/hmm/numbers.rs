//! The main caption, the table of numbers and the equations.

use bayescope::mixture::ComponentDistribution;
use bayescope_scene::frame::Slot;
use bayescope_scene::{Frame, Message, round};

use super::emission::{create_mean_marginal, estimate_moments};
use super::inference::Method;
use super::transition_panel::describe_transition;
use super::view::View;

/// The caption of the series after iteration 0.
pub fn describe_series(view: &View) -> Message {
    let switch_counts: Vec<f64> = view.runs.iter().map(|run| run.to.switch_count as f64).collect();
    if let [switch_count] = switch_counts[..] {
        Message::numbers("caption.series", &[switch_count])
    } else {
        Message::numbers("caption.series.comparison", &switch_counts)
    }
}

pub fn add_readouts(frame: &mut Frame, view: &View) {
    for run in &view.runs {
        let create_label = |key| Message::new(key).with_argument(run.method_label());
        frame.add_readout(create_label("readout.elbo"), Message::numbers("precise", &[run.to.checkpoint.state.elbo()]));
        frame.add_readout(create_label("readout.switches"), Message::numbers("precise", &[run.to.switch_count as f64]));
        frame.add_readout(create_label("readout.certainty"), Message::numbers("percent", &[run.to.certainty]));
    }
    let (summary, column) = (view.runs[0].to, view.series.column);
    let name = &view.data.names[column];
    if let Some(next) = summary.predictions.first() {
        let numbers = [next.mean, next.interval.min, next.interval.max];
        let estimate = Message::all_rounded("estimate", &numbers, next.interval.width() / 4.0);
        frame.add_readout(Message::new("readout.next-of").with_argument(name.clone()), estimate);
    }
    for (state, component) in summary.posterior.components.iter().enumerate() {
        let create_label = |key| Message::numbers(key, &[state as f64 + 1.0]).with_argument(name.clone());
        frame.add_readout(create_label("readout.size"), Message::rounded(component.count, 100.0));
        // The other numbers of an empty state are the prior's.
        if !component.is_occupied() {
            continue;
        }
        let distribution = &component.distribution;
        frame
            .add_readout(create_label("readout.mean"), Message::estimate(&*create_mean_marginal(distribution, column)));
        if let ComponentDistribution::Gaussian(_) = distribution {
            let deviation = estimate_moments(distribution, column)[1];
            frame.add_readout(create_label("readout.state-deviation"), Message::rounded(deviation, deviation));
        }
        let stay = describe_transition(&summary.posterior.transitions[state], state);
        frame.add_readout(create_label("readout.stay"), stay);
    }
}

pub fn add_equations(frame: &mut Frame, view: &View) {
    let create_row = |values: &[f64]| Slot { values: values.to_vec(), columns: values.len() };
    let row_count = view.series.bins.row_count;
    for run in view.runs.iter().filter(|_| row_count > 0) {
        let key = ["equation.structured", "equation.mean-field", "equation.mixture"][run.method as usize];
        let mut last_probabilities = run.to.compute_probabilities(&view.data.columns, row_count - 1..row_count);
        for probability in &mut last_probabilities {
            *probability = round::to_resolution(*probability, 0.001);
        }
        frame.add_equation(key, vec![Slot::number(row_count as f64), create_row(&last_probabilities)]);
    }
    let (run, focus) = (&view.runs[0], view.focus());
    let (number, component) = (focus as f64 + 1.0, &run.to.posterior.components[focus]);
    let key = if run.method == Method::Mixture { "equation.weights" } else { "equation.transitions" };
    frame.add_equation(key, vec![Slot::number(number), create_row(run.to.posterior.transitions[focus].alpha())]);
    match &component.distribution {
        ComponentDistribution::Poisson(rate) => {
            frame.add_scalar_equation("equation.poisson", &[number, rate.shape(), rate.rate()]);
        }
        ComponentDistribution::Gaussian(posterior) => {
            let mut slots = Vec::from([number, posterior.beta(), posterior.dof()].map(Slot::number));
            slots
                .extend([Slot::vector(posterior.mean()), Slot::matrix(posterior.precision_marginal().inverse_scale())]);
            frame.add_equation("equation.gaussian", slots);
        }
    }
}
