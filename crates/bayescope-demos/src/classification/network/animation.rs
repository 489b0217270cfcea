//! The timeline: the prior at step 0, then the start of both algorithms, and their complete runs at the last step.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::sampler::ChainState;
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{Animation, AnimationInput, Clock};
use bayescope_scene::frame::Frame;
use bayescope_scene::iterative::timeline::StepPosition;
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::results::{ResultColumn, ResultValue, Results};

use super::ensemble::Ensemble;
use super::model::{HIDDEN_UNIT_COUNT, Model, NOISE_SD, QUERY, WEIGHT_SD};
use super::panels::{Curves, Stage, View};
use super::preview::{PreviewRuns, WarmStart};
use super::runs::{ADAM_STEPS_PER_STEP, STEP_COUNT, TimelineRuns};
use crate::classification::sampling::{sample_approximation, thin_draws};
use crate::keys;
use crate::monte_carlo::convergence::Convergence;
use crate::monte_carlo::deadline::Deadline;
use crate::monte_carlo::estimate::Estimate;

const MAX_ROW_COUNT: usize = 10_000;
/// The number of independent draws from the prior and from the final mean-field approximation.
const INDEPENDENT_DRAW_COUNT: usize = 1000;
/// The same while the approximation changes with every frame.
const TRANSIENT_DRAW_COUNT: usize = 120;
/// The number of the latest warm-up iterations that are plotted.
const TRAIL_LENGTH: usize = 8;
const ROW_RESULT_DRAW_COUNT: usize = 400;

enum Runs {
    Timeline(Box<TimelineRuns>),
    Preview(Box<PreviewRuns>),
}

/// The networks from NUTS and from mean-field.
type Ensembles = Rc<[Ensemble; 2]>;

/// Shared with the next animation if only the view changes.
struct Inference {
    runs: RefCell<Runs>,
    final_ensembles: OnceCell<Result<Ensembles, Message>>,
}

struct NetworkAnimation {
    settings: Settings,
    data: Dataset,
    model: Model,
    is_preview: bool,
    inference: Rc<Inference>,
}

pub fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    if input.data.row_count() > MAX_ROW_COUNT {
        return Err(Message::numbers("problem.too-many-rows", &[MAX_ROW_COUNT as f64]));
    }
    let model = Model::new(input.settings)?;
    let previous = input.previous.and_then(|(animation, _)| animation.downcast_ref::<NetworkAnimation>());
    let inference = if let Some(previous) = previous.filter(|_| input.has_same_results) {
        previous.inference.clone()
    } else {
        let source = previous.filter(|previous| input.is_preview || previous.is_preview);
        let start = source.map(NetworkAnimation::create_warm_start).unwrap_or_default();
        let density = model.create_density(input.data)?;
        let runs = if input.is_preview {
            Runs::Preview(Box::new(PreviewRuns::new(&model.network, &density, input.data.row_count(), start)?))
        } else {
            Runs::Timeline(Box::new(TimelineRuns::new(input.settings, density, start)?))
        };
        Rc::new(Inference { runs: RefCell::new(runs), final_ensembles: OnceCell::new() })
    };
    let (settings, data) = (input.settings.clone(), input.data.clone());
    Ok(Box::new(NetworkAnimation { settings, data, model, is_preview: input.is_preview, inference }))
}

impl NetworkAnimation {
    fn create_warm_start(&self) -> WarmStart {
        match &*self.inference.runs.borrow() {
            Runs::Timeline(runs) => runs.create_warm_start(),
            Runs::Preview(runs) => runs.create_warm_start(),
        }
    }

    fn get_stage(&self, step: u32) -> Stage {
        match step {
            0 => Stage::Prior,
            _ if self.is_preview => Stage::Preview,
            STEP_COUNT => Stage::Posterior,
            _ => Stage::Warmup,
        }
    }

    fn read_seed(&self) -> u32 {
        self.settings.number(keys::RUN_SEED) as u32
    }

    fn sample_ensembles(&self, StepPosition { step, fraction }: StepPosition) -> Result<Ensembles, Message> {
        let (seed, index) = (self.read_seed(), step as usize);
        let create_ensembles = |draws: [Vec<Vec<f64>>; 2]| Rc::new(draws.map(Ensemble::new));
        match (&*self.inference.runs.borrow(), step) {
            (_, 0) => {
                let draws = self.model.sample_prior(seed, INDEPENDENT_DRAW_COUNT);
                Ok(create_ensembles([draws.clone(), draws]))
            }
            (Runs::Preview(runs), _) => {
                let draws = sample_approximation(&*runs.mean_field.get_approximation(1)?, seed, TRANSIENT_DRAW_COUNT);
                Ok(create_ensembles([runs.list_positions()?, draws]))
            }
            (Runs::Timeline(runs), STEP_COUNT) => {
                let ensembles = self.inference.final_ensembles.get_or_init(|| {
                    let approximation = runs.mean_field.get_approximation(index)?;
                    let draws = sample_approximation(&approximation, seed, INDEPENDENT_DRAW_COUNT);
                    Ok(create_ensembles([runs.nuts.list_positions()?, draws]))
                });
                ensembles.clone()
            }
            (Runs::Timeline(runs), _) => {
                let states = runs.animated_chain.list_states(index)?.iter().rev().take(TRAIL_LENGTH);
                let mut draws =
                    sample_approximation(&*runs.mean_field.get_approximation(index)?, seed, TRANSIENT_DRAW_COUNT);
                if fraction < 1.0 {
                    // With the same noise, interpolating the weights interpolates their means and scales.
                    let earlier =
                        sample_approximation(&*runs.mean_field.get_approximation(index - 1)?, seed, draws.len());
                    for (weight, earlier) in draws.iter_mut().flatten().zip(earlier.iter().flatten()) {
                        *weight = earlier + fraction * (*weight - earlier);
                    }
                }
                Ok(create_ensembles([states.map(|state| state.position().to_vec()).collect(), draws]))
            }
        }
    }

    fn diagnose(&self, step: u32) -> Option<Convergence> {
        match &*self.inference.runs.borrow() {
            Runs::Timeline(runs) if step == STEP_COUNT => runs.nuts.diagnose(),
            _ => None,
        }
    }

    fn add_equations(&self, frame: &mut Frame, step: u32) {
        let network = &self.model.network;
        frame.add_scalar_equation("equation.network", &[network.hidden_unit_count() as f64, self.model.noise_sd]);
        frame.add_scalar_equation("equation.prior", &[self.settings.number(WEIGHT_SD), network.weight_count() as f64]);
        let runs = self.inference.runs.borrow();
        let state = match &*runs {
            Runs::Timeline(runs) => runs.mean_field.states().get(step as usize),
            Runs::Preview(runs) => runs.mean_field.states().get(1),
        };
        if let Some(elbo) = state.and_then(ChainState::elbo) {
            frame.add_scalar_equation("equation.mean-field", &[elbo]);
        }
    }

    /// The known quantities, from which scripts are written.
    fn list_constants(&self) -> ResultValue {
        let scalars = [("hiddenUnitCount", HIDDEN_UNIT_COUNT), ("weightSd", WEIGHT_SD), ("noiseSd", NOISE_SD)];
        let mut fields = Vec::from(scalars.map(|(name, key)| (name, ResultValue::Number(self.settings.number(key)))));
        for (name, key) in [("centers", keys::CENTER), ("scales", keys::SCALE), ("predictAt", QUERY)] {
            fields.push((name, ResultValue::Numbers(self.settings.numbers(key).to_vec())));
        }
        ResultValue::Object(Results(fields))
    }
}

impl Animation for NetworkAnimation {
    fn step_count(&self) -> u32 {
        STEP_COUNT
    }

    fn playback_speed(&self) -> (f64, f64) {
        (4.0, 12.0)
    }

    fn seconds_per_step(&self) -> f64 {
        // For about half a million evaluations of the density, spread over the timeline.
        1e-5 * ((self.data.row_count() + 8) * self.model.network.hidden_unit_count()) as f64
    }

    fn compute_until(&mut self, t: f64, clock: Clock, deadline: f64) -> f64 {
        let (step, deadline) = (StepPosition::from_time(t).step, Deadline { clock, time: deadline });
        let progress = match &mut *self.inference.runs.borrow_mut() {
            _ if step == 0 => Progress::Done(()),
            Runs::Timeline(runs) => runs.compute_until(step, deadline),
            Runs::Preview(runs) => runs.compute_until(deadline),
        };
        if let Progress::Pending(fraction) = progress { fraction } else { 1.0 }
    }

    fn draw(&mut self, t: f64, context: &RenderContext) -> Result<Frame, Message> {
        let position = StepPosition::from_time(t);
        let (step, ensembles) = (position.step, self.sample_ensembles(position)?);
        let (stage, query) = (self.get_stage(step), self.settings.number(QUERY));
        let view = View {
            context,
            data: &self.data,
            model: &self.model,
            stage,
            step_fraction: position.fraction,
            has_truth: self.settings.is_simulated,
            query,
            seed: self.read_seed(),
        };
        let curves = (*ensembles)
            .each_ref()
            .map(|ensemble| Curves { ensemble, at_query: ensemble.estimate_output(&self.model, query) });
        let (status_key, readout_keys) = match stage {
            Stage::Prior => ("status.prior-curves", [Some("readout.prior"), None]),
            Stage::Warmup => ("status.warmup", [None, Some("readout.mean-field")]),
            Stage::Preview => ("status.preview", [Some("readout.nuts"), Some("readout.mean-field")]),
            Stage::Posterior => ("status.finished", [Some("readout.nuts"), Some("readout.mean-field")]),
        };
        let status = Message::numbers(status_key, &[step.into(), (step * ADAM_STEPS_PER_STEP).into()]);
        let mut frame = Frame { status, panels: view.create_panels(&curves), ..Frame::default() };
        for (key, curves) in readout_keys.into_iter().zip(&curves) {
            if let Some(key) = key {
                frame.add_readout(Message::numbers(key, &[query]), curves.at_query.format("estimate"));
            }
        }
        self.add_equations(&mut frame, step);
        if let Some(convergence) = self.diagnose(step) {
            convergence.add_to_frame(&mut frame, "warning.subject".into());
        }
        Ok(frame)
    }

    fn results(&mut self, step: u32) -> Result<Results, Message> {
        let (ensembles, query) =
            (self.sample_ensembles(StepPosition::from_time(step.into()))?, self.settings.number(QUERY));
        let [nuts, mean_field] =
            (*ensembles).each_ref().map(|ensemble| ensemble.estimate_output(&self.model, query).to_result());
        let data = ResultValue::from_dataset(&self.data, self.data.row_count());
        let mut fields = vec![("data", data), ("constants", self.list_constants())];
        match self.get_stage(step) {
            Stage::Prior => fields.push(("prior", nuts)),
            Stage::Warmup => fields.push(("meanField", mean_field)),
            Stage::Preview | Stage::Posterior => fields.extend([("nuts", nuts), ("meanField", mean_field)]),
        }
        fields.extend(self.diagnose(step).map(|convergence| ("diagnostics", convergence.to_result())));
        Ok(Results(fields))
    }

    fn row_results(&mut self, step: u32, rows: Range<usize>) -> Result<Vec<ResultColumn>, Message> {
        if self.get_stage(step) != Stage::Posterior {
            return Ok(Vec::new());
        }
        let ensembles = self.sample_ensembles(StepPosition::from_time(step.into()))?;
        let draws = thin_draws(&ensembles[0].draws, ROW_RESULT_DRAW_COUNT);
        let mut columns = ["result.mean", "result.low", "result.high"]
            .map(|name| ResultColumn { name: name.into(), values: Vec::new() });
        for &x in &self.data.columns[0][rows] {
            let Estimate { mean, interval } = Estimate::from_draws(&self.model.compute_outputs(&draws, x));
            columns
                .iter_mut()
                .zip([mean, interval.min, interval.max])
                .for_each(|(column, value)| column.values.push(value));
        }
        Ok(columns.into())
    }
}
