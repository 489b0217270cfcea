//! The timeline of `bayes-rule`: one step for each observation.

use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{Animation, AnimationInput};
use bayescope_scene::frame::Frame;
use bayescope_scene::iterative::timeline::StepPosition;
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::results::{ResultValue, Results};

use super::areas::draw_areas;
use super::coin::draw_coin_posterior;
use super::hypotheses::{Hypotheses, Update};
use super::normalization::draw_normalization;
use super::observations::{draw_history, draw_observations};
use super::population::draw_population;
use super::problem::{PREVALENCE, Problem};
use super::view::View;
use crate::ranking::find_max_index;

/// The history of the posterior is computed at no more than this many steps after the first.
const MAX_HISTORY_LENGTH: usize = 300;
/// A coin with more hypotheses than this has no readout for each.
const MAX_LISTED_HYPOTHESES: usize = 11;

struct BayesRuleAnimation {
    settings: Settings,
    data: Dataset,
    problem: Problem,
    hypotheses: Hypotheses,
    outcome_names: [Message; 2],
    /// The number of ones among the first 0, 1, 2, … observations.
    success_counts: Vec<u32>,
    /// For two hypotheses: pairs of a step and the posterior of the first.
    history: Vec<f64>,
}

pub fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let AnimationInput { settings, data, .. } = *input;
    let problem = Problem::from_settings(settings);
    if settings.number(PREVALENCE) > 1.0 {
        return Err("problem.prevalence".into());
    }
    let mut success_counts = vec![0];
    let mut success_count = 0;
    for &observation in &data.columns[0] {
        success_count += observation as u32;
        success_counts.push(success_count);
    }
    let outcome_names = match &data.categories[..] {
        [failure, success] if !settings.is_simulated => [failure.clone(), success.clone()],
        _ => problem.outcome_names(),
    };
    let mut animation = BayesRuleAnimation {
        settings: settings.clone(),
        data: data.clone(),
        problem,
        hypotheses: problem.create_hypotheses(settings),
        outcome_names,
        success_counts,
        history: Vec::new(),
    };
    // Observations that are possible together are possible at every earlier step.
    let row_count = data.row_count();
    animation.update_at(row_count)?;
    if problem.hypothesis_pair().is_some() {
        let stride = row_count.div_ceil(MAX_HISTORY_LENGTH).max(1);
        for step in (0..row_count).step_by(stride).chain([row_count]) {
            let posterior = animation.update_at(step)?.posterior[0];
            animation.history.extend([step as f64, posterior]);
        }
    }
    Ok(Box::new(animation))
}

impl BayesRuleAnimation {
    fn update_at(&self, step: usize) -> Result<Update, Message> {
        self.hypotheses.update(self.success_counts[step].into(), step as f64)
    }

    fn name_hypothesis(&self, index: usize) -> Message {
        match self.problem.hypothesis_pair() {
            Some(pair) => pair.names[index].into(),
            None => Message::numbers("label.bias", &[self.hypotheses.success_probabilities[index]]),
        }
    }

    fn add_numbers(&self, frame: &mut Frame, view: &View) {
        let Update { likelihood, evidence, posterior } = &view.at_step;
        let prior = &self.hypotheses.prior;
        let focus = if self.problem == Problem::Coin { find_max_index(posterior) } else { 0 };
        for (index, &probability) in posterior.iter().enumerate() {
            if posterior.len() <= MAX_LISTED_HYPOTHESES || index == focus {
                let label = Message::new("readout.posterior-of").with_argument(self.name_hypothesis(index));
                frame.add_readout(label, Message::probability(probability));
            }
        }
        let label = Message::new("readout.evidence-of").with_argument(view.describe_observations());
        frame.add_readout(label, Message::probability(evidence.min(1.0)));
        let prediction = self.hypotheses.predict_success(&view.at_step);
        let label = Message::new("readout.next-is").with_argument(self.outcome_names[1].clone());
        frame.add_readout(label, Message::probability(prediction));

        let terms = [prior[focus], likelihood[focus], *evidence, posterior[focus]];
        let success_probability = self.hypotheses.success_probabilities[focus];
        frame.add_scalar_equation(
            if self.problem == Problem::Coin { "equation.mode" } else { "equation.bayes" },
            &terms,
        );
        if self.problem != Problem::Coin {
            frame.add_scalar_equation(
                "equation.evidence",
                &[prior[0], likelihood[0], prior[1], likelihood[1], *evidence],
            );
        }
        let terms = [view.observation_count(), view.success_count, success_probability, likelihood[focus]];
        frame.add_scalar_equation("equation.likelihood", &terms);
        frame.add_scalar_equation("equation.predictive", &[prediction]);
    }
}

impl Animation for BayesRuleAnimation {
    fn step_count(&self) -> u32 {
        self.data.row_count() as u32
    }

    fn playback_speed(&self) -> (f64, f64) {
        (0.7, 20.0)
    }

    fn draw(&mut self, t: f64, context: &RenderContext) -> Result<Frame, Message> {
        let StepPosition { step, fraction } = StepPosition::from_time(t);
        let step = step as usize;
        let at_step = self.update_at(step)?;
        let view = View {
            settings: &self.settings,
            context,
            hypotheses: &self.hypotheses,
            outcome_names: &self.outcome_names,
            observations: &self.data.columns[0][..step],
            success_count: self.success_counts[step].into(),
            step_fraction: fraction,
            interpolated: self.update_at(step.saturating_sub(1))?.interpolate(&at_step, fraction),
            at_step,
        };
        let pair = self.problem.hypothesis_pair();
        let mut panels = vec![draw_observations(&view)];
        match pair {
            Some(pair) => panels.extend([
                draw_population(&view, pair),
                draw_normalization(&view, pair),
                draw_areas(&view, Some(pair)),
                draw_history(&view, pair, &self.history, t),
            ]),
            None => panels.extend([draw_coin_posterior(&view)?, draw_areas(&view, None)]),
        }
        let status =
            if step == 0 { "status.prior".into() } else { Message::numbers("status.observations", &[step as f64]) };
        let mut frame = Frame { status, panels, ..Frame::default() };
        self.add_numbers(&mut frame, &view);
        Ok(frame)
    }

    fn results(&mut self, step: u32) -> Result<Results, Message> {
        let update = self.update_at(step as usize)?;
        let prediction = self.hypotheses.predict_success(&update);
        let model = vec![
            ("kind", ResultValue::Tag("bayes-rule")),
            ("prior", ResultValue::Numbers(self.hypotheses.prior.clone())),
            ("successProbabilities", ResultValue::Numbers(self.hypotheses.success_probabilities.clone())),
        ];
        let create_distribution =
            |family, p| ResultValue::Object(Results(vec![("family", ResultValue::Tag(family)), ("p", p)]));
        Ok(Results(vec![
            ("model", ResultValue::Object(Results(model))),
            ("data", ResultValue::from_dataset(&self.data, step as usize)),
            ("n", ResultValue::Number(step.into())),
            ("likelihood", ResultValue::Numbers(update.likelihood)),
            ("evidence", ResultValue::Number(update.evidence)),
            ("posterior", create_distribution("categorical", ResultValue::Numbers(update.posterior))),
            ("predictive", create_distribution("bernoulli", ResultValue::Number(prediction))),
        ]))
    }

    fn category_names(&self) -> Option<Vec<Message>> {
        Some(self.outcome_names.to_vec())
    }
}
