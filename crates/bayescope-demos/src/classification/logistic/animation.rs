//! The timeline, on which step n is the posterior given the first n rows.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::nonconjugate::MAX_ROW_COUNT;
use bayescope::sampler::{Algorithm, PosteriorConfig, SamplerConfig};
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{Animation, AnimationInput, Clock};
use bayescope_scene::frame::{Frame, Slot};
use bayescope_scene::iterative::timeline::StepPosition;
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::results::{ResultColumn, ResultValue, Results};

use super::classes::list_column_names;
use super::fit::{Fit, FitRun, Resolution};
use super::model::{CLASS_THRESHOLD, Model, NEW_CLASS, QUERIES, read_algorithm};
use super::panels::View;
use crate::classification::sampling;
use crate::keys;
use crate::monte_carlo::deadline::Deadline;
use crate::monte_carlo::estimate::Estimate;
use crate::standardization::Standardization;

const PREVIEW_DRAW_COUNT: u32 = 300;
const PREVIEW_WARMUP: u32 = 50;
/// With at most three weights, a longer trajectory signals a posterior that more steps would not repair.
const MAX_TREE_DEPTH: u32 = 7;
/// With more rows a preview uses the Laplace approximation, which is then accurate.
const MAX_SAMPLED_PREVIEW_ROW_COUNT: usize = 500;
const ROW_RESULT_DRAW_COUNT: usize = 1000;

enum FitState {
    Running(Box<FitRun>),
    Finished(Result<Rc<Fit>, Message>),
}

struct LogisticAnimation {
    settings: Settings,
    data: Dataset,
    model: Rc<Model>,
    config: PosteriorConfig,
    resolution: Resolution,
    /// The step last requested, and its inference. It is shared with the next animation if only the view changes.
    cache: Rc<RefCell<Option<(u32, FitState)>>>,
}

pub fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let (settings, data) = (input.settings, input.data);
    if data.row_count() > MAX_ROW_COUNT {
        return Err(Message::numbers("problem.too-many-rows", &[MAX_ROW_COUNT as f64]));
    }
    let mut sampler = SamplerConfig { max_tree_depth: MAX_TREE_DEPTH, ..SamplerConfig::new(read_algorithm(settings)) };
    if matches!(sampler.algorithm, Algorithm::Nuts | Algorithm::Hmc) {
        sampler.target_acceptance = Some(settings.number(sampling::TARGET_ACCEPTANCE));
    }
    let mut config = sampling::read_posterior_config(settings, sampler);
    if input.is_preview {
        (config.chain_count, config.draw_count) = (1, PREVIEW_DRAW_COUNT);
        config.sampler.warmup = Some(PREVIEW_WARMUP);
        if data.row_count() > MAX_SAMPLED_PREVIEW_ROW_COUNT {
            config.sampler = SamplerConfig::new(Algorithm::Laplace);
        }
    }
    let previous = input.previous.and_then(|(animation, _)| animation.downcast_ref::<LogisticAnimation>());
    let cache = previous.filter(|_| input.has_same_results).map(|previous| previous.cache.clone()).unwrap_or_default();
    let model = Rc::new(Model::new(settings, data)?);
    let resolution = if input.is_preview { Resolution::PREVIEW } else { Resolution::FINAL };
    Ok(Box::new(LogisticAnimation { settings: settings.clone(), data: data.clone(), model, config, resolution, cache }))
}

impl LogisticAnimation {
    /// The inference that [`Animation::compute_until`] finished last.
    fn get_fit(&self) -> Result<Rc<Fit>, Message> {
        match &*self.cache.borrow() {
            Some((_, FitState::Finished(fit))) => fit.clone(),
            _ => Err("problem.mismatch".into()),
        }
    }

    fn read_query(&self) -> Vec<f64> {
        QUERIES[..self.model.predictor_count()].iter().map(|&key| self.settings.number(key)).collect()
    }

    fn estimate_prediction(&self, fit: &Fit) -> Estimate {
        Estimate::from_draws(&self.model.compute_probabilities(&fit.select_draws(usize::MAX), &self.read_query()))
    }

    fn estimate_coefficient(&self, fit: &Fit, index: usize) -> Estimate {
        let convert = |weights: &Vec<f64>| self.model.convert_to_data_units(weights, index);
        Estimate::from_draws(&fit.draws.iter().map(convert).collect::<Vec<_>>())
    }

    /// The known quantities, from which scripts are written.
    fn list_constants(&self) -> ResultValue {
        let (centers, scales) = self.model.standardizations.iter().map(|column| (column.center, column.scale)).unzip();
        ResultValue::Object(Results(vec![
            ("weightCount", ResultValue::Number(self.model.weight_count() as f64)),
            ("weightSd", ResultValue::Number(self.model.weight_sd)),
            ("classThreshold", ResultValue::Number(self.settings.number(CLASS_THRESHOLD))),
            ("centers", ResultValue::Numbers(centers)),
            ("scales", ResultValue::Numbers(scales)),
            ("predictAt", ResultValue::Numbers(self.read_query())),
        ]))
    }

    fn add_numbers(&self, frame: &mut Frame, view: &View) {
        let model = &self.model;
        for index in 0..model.weight_count() {
            let label = match index + usize::from(!model.has_intercept) {
                0 => Message::new("readout.intercept"),
                column => Message::new("readout.slope").with_argument(view.names[column].clone()),
            };
            frame.add_readout(label, self.estimate_coefficient(view.fit, index).format("estimate"));
        }
        frame.add_readout(view.describe_query(), view.prediction.format("estimate"));
        let key = match (model.predictor_count(), model.has_intercept) {
            (1, _) => "equation.model.one",
            (_, false) => "equation.model.two",
            (_, true) => "equation.model.three",
        };
        frame.add_scalar_equation(key, &[model.weight_sd]);
        let draw_count = view.fit.draws.len() as f64;
        let compute_mean = |index| view.fit.draws.iter().map(|draw: &Vec<f64>| draw[index]).sum::<f64>() / draw_count;
        let means: Vec<f64> = (0..model.weight_count()).map(compute_mean).collect();
        frame.add_equation("equation.posterior", vec![Slot::number(view.row_count as f64), Slot::vector(&means)]);
        let slots = vec![Slot::vector(&view.query), Slot::number(view.prediction.mean)];
        frame.add_equation("equation.predictive", slots);
    }
}

impl Animation for LogisticAnimation {
    fn step_count(&self) -> u32 {
        self.data.row_count() as u32
    }

    fn seconds_per_step(&self) -> f64 {
        // The cost of the one run that a step needs is proportional to its number of rows.
        const SECONDS_PER_EVALUATED_ROW: f64 = 4e-9;
        let evaluation_count = match self.config.sampler.algorithm {
            Algorithm::Laplace | Algorithm::Variational => 10_000,
            _ => 10_000 + 20 * self.config.draw_count,
        };
        SECONDS_PER_EVALUATED_ROW * f64::from(evaluation_count)
    }

    fn compute_until(&mut self, t: f64, clock: Clock, deadline: f64) -> f64 {
        let step = StepPosition::from_time(t).step;
        let mut cache = self.cache.borrow_mut();
        cache.take_if(|(cached_step, _)| *cached_step != step);
        let (_, state) = cache.get_or_insert_with(|| {
            let density = self.model.create_density(&self.data, step as usize);
            match density.and_then(|density| FitRun::new(density, self.config, self.resolution)) {
                Ok(run) => (step, FitState::Running(Box::new(run))),
                Err(error) => (step, FitState::Finished(Err(error))),
            }
        });
        if let FitState::Running(run) = state {
            *state = FitState::Finished(match run.compute_until(Deadline { clock, time: deadline }) {
                Ok(Progress::Pending(fraction)) => return fraction,
                Ok(Progress::Done(fit)) => Ok(Rc::new(fit)),
                Err(error) => Err(error),
            });
        }
        1.0
    }

    fn draw(&mut self, t: f64, context: &RenderContext) -> Result<Frame, Message> {
        let StepPosition { step, fraction } = StepPosition::from_time(t);
        let fit = self.get_fit()?;
        let view = View {
            context,
            data: &self.data,
            names: list_column_names(&self.data),
            model: &self.model,
            fit: &fit,
            row_count: step as usize,
            step_fraction: fraction,
            algorithm_name: self.settings.choices(keys::ALGORITHM)[self.config.sampler.algorithm as usize],
            true_weights: self.settings.is_simulated.then(|| self.settings.numbers(keys::TRUE_WEIGHTS)),
            query: self.read_query(),
            prediction: self.estimate_prediction(&fit),
        };
        let status = Message::numbers(if step == 0 { "status.prior" } else { "status.observations" }, &[step.into()]);
        let panels = vec![view.create_data_panel(), view.create_posterior_panel(), view.create_predictive_panel()];
        let mut frame = Frame { status, panels, ..Frame::default() };
        self.add_numbers(&mut frame, &view);
        if let Some(convergence) = &fit.convergence {
            convergence.add_to_frame(&mut frame, "warning.subject".into());
        }
        Ok(frame)
    }

    fn results(&mut self, step: u32) -> Result<Results, Message> {
        let fit = self.get_fit()?;
        let indices = 0..self.model.weight_count();
        let coefficients = indices.clone().map(|index| self.estimate_coefficient(&fit, index).to_result());
        let mut fields = vec![
            ("data", ResultValue::from_dataset(&self.data, self.data.row_count())),
            ("constants", self.list_constants()),
            ("observationCount", ResultValue::Number(step.into())),
            ("algorithm", ResultValue::Tag(self.config.sampler.algorithm.name())),
            ("coefficients", ResultValue::List(coefficients.collect())),
            ("prediction", self.estimate_prediction(&fit).to_result()),
        ];
        let describe_moments = |moments: Vec<(f64, f64)>| {
            let (means, deviations) = moments.into_iter().unzip();
            let fields = vec![("mean", ResultValue::Numbers(means)), ("sd", ResultValue::Numbers(deviations))];
            ResultValue::Object(Results(fields))
        };
        if let Some(exact) = &fit.exact {
            fields.push(("exact", describe_moments(indices.clone().map(|axis| exact.compute_moments(axis)).collect())));
        }
        if let Some(gaussian) = &fit.approximation {
            let moments = indices.map(|axis| (gaussian.mean()[axis], gaussian.compute_covariance(axis, axis).sqrt()));
            fields.push(("approximation", describe_moments(moments.collect())));
        }
        fields.extend(fit.convergence.map(|convergence| ("diagnostics", convergence.to_result())));
        Ok(Results(fields))
    }

    fn row_results(&mut self, _step: u32, rows: Range<usize>) -> Result<Vec<ResultColumn>, Message> {
        let fit = self.get_fit()?;
        let draws = fit.select_draws(ROW_RESULT_DRAW_COUNT);
        let values = rows.map(|row| self.model.compute_mean_probability(&draws, &self.data.point(row)[1..])).collect();
        let name = Message::new("axis.class-probability").with_argument(self.model.classes.names[1].clone());
        Ok(vec![ResultColumn { name, values }])
    }

    fn constrain_point(&self, point: &mut [f64], row: Option<usize>) {
        let class = match row {
            _ if self.model.predictor_count() == 1 => self.model.classes.classify(point[0]),
            Some(_) => return,
            None => self.settings.integer(NEW_CLASS),
        };
        point[0] = self.model.classes.get_response(class);
    }

    fn column_names(&self) -> Option<Vec<Message>> {
        Some(list_column_names(&self.data))
    }

    fn notes(&self) -> Vec<Message> {
        let mut notes = Vec::new();
        if self.model.classes.is_thresholded() {
            notes.push(Message::new("note.thresholded").with_argument(self.model.classes.names[1].clone()));
        }
        if self.model.standardizations.iter().any(|&standardization| standardization != Standardization::IDENTITY) {
            notes.push("note.standardized".into());
        }
        notes
    }
}
