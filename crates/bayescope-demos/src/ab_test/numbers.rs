//! The comparison as text, readouts and equations.

use bayescope::query::Comparison;
use bayescope_scene::frame::Frame;
use bayescope_scene::message::Message;
use bayescope_scene::question::IntervalRule;

use super::analysis::Analysis;
use super::view::View;

pub fn format_probability_greater(comparison: Comparison) -> Message {
    Message::probability_with_complement(comparison.probability_greater, comparison.probability_less)
}

pub fn format_losses(view: &View, comparison: Comparison) -> [Message; 2] {
    let format_loss = |loss: f64| if loss.is_finite() { Message::rounded(loss, loss) } else { "label.infinite".into() };
    view.apply_goal(comparison.expected_loss).map(format_loss)
}

/// The median and the interval, in percent. A ratio's mean may be infinite.
pub fn format_lift(view: &View, analysis: &Analysis) -> Message {
    let region = IntervalRule::read(view.settings).find_region(&*analysis.lift);
    let percentages = [analysis.lift.quantile(0.5), region.bounds.min, region.bounds.max].map(|lift| 100.0 * lift);
    if !percentages.iter().all(|percentage| percentage.is_finite()) {
        return "label.too-extreme".into();
    }
    let scale = 2.0 * (percentages[0] - percentages[1]).abs();
    Message::all_rounded("estimate.lift", &percentages, scale).with_argument(region.format_label())
}

pub fn add_readouts(frame: &mut Frame, view: &View, analysis: &Analysis, shows_lift: bool) {
    let rule = IntervalRule::read(view.settings);
    let comparison = analysis.comparison();
    frame.add_readout(view.format_with_names("label.probability-greater"), format_probability_greater(comparison));
    for (name, posterior) in view.names.iter().zip(&analysis.posteriors) {
        let label = Message::new("readout.group").with_argument(name.clone()).with_argument(view.format_axis());
        frame.add_readout(label, rule.format_estimate(&**posterior));
    }
    frame.add_readout(view.format_with_names("readout.difference"), rule.format_estimate(&*analysis.difference));
    if shows_lift {
        frame.add_readout("readout.lift", format_lift(view, analysis));
    }
    for (name, loss) in view.names.iter().zip(format_losses(view, comparison)) {
        frame.add_readout(Message::new("readout.loss").with_argument(name.clone()), loss);
    }
    let key = view.outcome.select(["equation.proportions", "equation.rates", "equation.means"]);
    frame.add_scalar_equation(key, &analysis.equation_numbers);
    frame.add_scalar_equation("equation.probability", &[comparison.probability_greater]);
    if comparison.expected_loss[0].is_finite() {
        frame.add_scalar_equation("equation.loss", &comparison.expected_loss);
    }
}
