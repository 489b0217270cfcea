//! The prediction at typed values, and its panel.

use bayescope::nonconjugate::{Likelihood, PredictiveModel};
use bayescope::sampler::Draws;
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::random::auxiliary_rng;
use bayescope_scene::{Message, Panel, PanelKind, Style};

use super::checks::{compute_proportions, create_binning};
use super::fit::{Outcome, Regression};
use super::validation::clamp_values;
use crate::monte_carlo::estimate::Estimate;

/// The values at which to predict.
#[derive(Clone)]
pub struct Query {
    /// A value for each of the table's columns.
    pub row: Vec<f64>,
    /// `None` is a group that is not in the data.
    pub group_index: Option<usize>,
}

/// For each draw, the expected response and one simulated response.
pub struct PredictiveDraws {
    pub means: Vec<f64>,
    pub responses: Vec<f64>,
    /// The number of binomial trials, and otherwise 1.
    pub trials: f64,
}

impl Query {
    /// Every query uses the same random numbers, so that neighboring ones give a smooth curve.
    pub fn predict(&self, regression: &Regression, draws: &Draws) -> PredictiveDraws {
        let Regression { design, model } = regression;
        let group_count = design.groups.as_ref().map_or(0, |groups| groups.levels.len());
        let inputs = design.encode_row(&self.row, self.group_index.unwrap_or(group_count).min(group_count));
        let rng = &mut auxiliary_rng(0);
        let predicted = model.predict(draws, &inputs, rng);
        PredictiveDraws {
            means: clamp_values(predicted.compute_means()),
            responses: clamp_values(predicted.sample(rng)),
            trials: design.trials_column.map_or(1.0, |_| inputs[inputs.len() - 1]),
        }
    }
}

pub struct Prediction {
    pub expected: Estimate,
    pub next: Estimate,
    pub trials: f64,
    responses: Vec<f64>,
}

impl Prediction {
    pub fn new(outcome: &Outcome, query: &Query) -> Self {
        let PredictiveDraws { means, responses, trials } = query.predict(&outcome.regression, &outcome.posterior.draws);
        let expected = Estimate::from_draws(&means);
        let Interval { mut min, mut max } = Estimate::from_draws(&responses).interval;
        if !outcome.regression.design.likelihood.has_scale() {
            (min, max) = (min.floor(), max.ceil());
        }
        Self { expected, next: Estimate { interval: Interval::new(min, max), ..expected }, trials, responses }
    }

    pub fn describe_prediction(&self, likelihood: Likelihood, response_name: &Message) -> Message {
        let key = if likelihood == Likelihood::Bernoulli { "caption.probability" } else { "caption.prediction" };
        Message::new(key)
            .with_argument(response_name.clone())
            .with_argument(self.expected.format("estimate"))
            .with_argument(self.next.format("range"))
    }
}

pub fn draw_prediction(
    context: &RenderContext,
    response_name: &Message,
    fitted: Option<(Likelihood, &Prediction)>,
) -> Panel {
    let labels = [response_name.clone(), "axis.probability".into()];
    let create_panel =
        |domain| context.create_panel("prediction", PanelKind::Minor, "panel.prediction", domain, labels);
    let Some((likelihood, prediction)) = fitted else { return create_panel([Interval::UNIT; 2]) };
    let range = prediction.next.interval.padded(0.3).clamp_to(Interval::from_values(&prediction.responses));
    let binning = create_binning(likelihood, range, 40.0);
    let heights = compute_proportions(&prediction.responses, binning);
    let mut panel = create_panel([binning.range(), Interval::from_values(&heights).including(0.0).padded(0.1)]);
    panel.y.min = 0.0;
    panel.add_bin_bars(binning, &heights, Style::PREDICTIVE.opacity(0.6));
    panel.add_vertical_line(prediction.expected.mean, Style::POSTERIOR);
    panel.caption = prediction.describe_prediction(likelihood, response_name);
    panel
}
