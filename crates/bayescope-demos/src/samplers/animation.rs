//! The runs of `samplers`, and the frames and results that they give.

use std::cell::RefCell;
use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::sampler::Algorithm;
use bayescope_scene::demo::{Animation, AnimationInput, Clock};
use bayescope_scene::iterative::Timeline;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::results::{ResultValue, Results};
use bayescope_scene::typed_array::Float64Buffer;
use bayescope_scene::{Frame, Message, PanelKind};

use super::chains::{AlgorithmRun, ChainGroup, RunSetup};
use super::charts;
use super::diagnosis::list_coordinates;
use super::parameters::{create_config, has_default_tuning, list_algorithms};
use super::plane::PlaneView;
use super::target::Target;
use crate::keys;
use crate::monte_carlo::deadline::Deadline;
use crate::sampler_messages::describe_warning;

const SUBSTEP_COUNT: u32 = 24;
/// During a gesture, a Markov chain stops at this iteration.
const MAX_PREVIEW_ITERATION: usize = 250;

struct SamplersAnimation {
    target: Rc<Target>,
    setup: RunSetup,
    timeline: Timeline,
    /// One for each selected algorithm. They are shared with the next animation if only the view changes.
    runs: Rc<RefCell<Vec<AlgorithmRun>>>,
    is_preview: bool,
    can_retry: bool,
}

pub fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let settings = input.settings;
    let previous = input.previous.and_then(|(animation, _)| animation.downcast_ref::<SamplersAnimation>());
    let target = Target::from_settings(settings, previous.map(|previous| &previous.target))?;
    let setup = RunSetup {
        density: target.expression.clone(),
        starts: settings.numbers(keys::START).as_chunks().0.to_vec(),
        seed: settings.number(keys::SEED) as u32,
    };
    let iteration_count = settings.integer(keys::ITERATIONS);
    let runs = if let Some(previous) = previous.filter(|_| input.has_same_results) {
        previous.runs.clone()
    } else {
        let create_run = |&algorithm| AlgorithmRun::new(&setup, create_config(settings, algorithm), iteration_count);
        Rc::new(RefCell::new(list_algorithms(settings).iter().map(create_run).collect::<Result<_, _>>()?))
    };
    let (steps_per_iteration, playback_speed) =
        if settings.is_enabled(keys::SUBSTEPS) { (SUBSTEP_COUNT, (4.0, 600.0)) } else { (1, (0.4, 60.0)) };
    let timeline = Timeline { iteration_count: iteration_count as u32, steps_per_iteration, playback_speed };
    let (is_preview, can_retry) = (input.is_preview, !input.is_preview && has_default_tuning(settings));
    Ok(Box::new(SamplersAnimation { target, setup, timeline, runs, is_preview, can_retry }))
}

/// The index of the algorithm in the main panel, which is NUTS where there are several.
fn get_main_index(groups: &[ChainGroup]) -> usize {
    groups.iter().position(|group| group.algorithm == Algorithm::Nuts).unwrap_or_default()
}

fn add_readouts(frame: &mut Frame, group: &ChainGroup) {
    let Some(diagnosis) = group.diagnose() else { return };
    for (key, value) in [
        ("readout.r-hat", Message::numbers("value.r-hat", &[diagnosis.r_hat.min(1e6)])),
        ("readout.effective-size", Message::numbers("precise", &[diagnosis.effective_size.round()])),
        ("readout.evaluations", Message::numbers("precise", &[diagnosis.evaluation_count])),
        ("readout.divergences", Message::numbers("precise", &[diagnosis.divergence_count])),
        ("readout.acceptance", Message::numbers("percent", &[diagnosis.acceptance])),
    ] {
        frame.add_readout(Message::new(key).with_argument(group.get_name()), value);
    }
}

fn add_equation(frame: &mut Frame, group: &ChainGroup) {
    const KEYS: [&str; 5] =
        ["equation.nuts", "equation.hmc", "equation.metropolis", "equation.laplace", "equation.variational"];
    let Some(state) = group.chains.first().map(|(_, states)| &states[group.iteration]) else { return };
    let numbers = state.step_size().map(|step_size| [step_size, state.transition().acceptance]);
    let mean = state.approximation().map_or([0.0; 2], |fit| [fit.mean()[0], fit.mean()[1]]);
    frame.add_scalar_equation(KEYS[group.algorithm as usize], &numbers.unwrap_or(mean));
}

impl SamplersAnimation {
    /// The iteration of `run` that is shown at time `t`.
    fn select_iteration(&self, run: &AlgorithmRun, t: f64) -> usize {
        let iteration = self.timeline.locate(t).iteration as usize;
        let is_limited = self.is_preview && run.algorithm().is_markov_chain();
        if is_limited { iteration.min(MAX_PREVIEW_ITERATION) } else { iteration }
    }

    fn list_groups<'a>(&self, runs: &'a [AlgorithmRun], t: f64) -> Vec<ChainGroup<'a>> {
        runs.iter().map(|run| run.select_chains(self.select_iteration(run, t))).collect()
    }

    /// Why a chain could not start, or else why a finished run has not converged.
    fn describe_problem(&self, group: &ChainGroup) -> Option<Message> {
        if let Some(index) = group.find_failed_chain() {
            let [x, y] = self.setup.starts[index];
            let has_no_mode =
                group.algorithm == Algorithm::Laplace && self.target.expression.evaluate(x, y).is_finite();
            let key = if has_no_mode { "problem.isolated-mode" } else { "warning.start" };
            return Some(Message::numbers(key, &[index as f64 + 1.0]));
        }
        let mut warning = describe_warning(&group.find_warning()?, Message::literal("(x, y)"));
        warning.key = if group.is_retry { "warning.after-retry" } else { "warning.named" };
        Some(warning.with_argument(group.get_name()))
    }
}

impl Animation for SamplersAnimation {
    fn step_count(&self) -> u32 {
        self.timeline.step_count()
    }

    fn steps_per_iteration(&self) -> u32 {
        self.timeline.steps_per_iteration
    }

    fn playback_speed(&self) -> (f64, f64) {
        self.timeline.playback_speed
    }

    fn seconds_per_step(&self) -> f64 {
        3e-5 * self.runs.borrow().len() as f64 / f64::from(self.timeline.steps_per_iteration)
    }

    fn compute_until(&mut self, t: f64, clock: Clock, deadline: f64) -> f64 {
        let (mut runs, deadline) = (self.runs.borrow_mut(), Deadline { clock, time: deadline });
        let run_count = runs.len() as f64;
        for (index, run) in runs.iter_mut().enumerate() {
            let iteration = self.select_iteration(run, t);
            let mut progress = run.compute_until(iteration, deadline);
            if progress.is_done() && self.can_retry && iteration == self.timeline.iteration_count as usize {
                progress = run.compute_retry(&self.setup, deadline);
            }
            if let Progress::Pending(fraction) = progress {
                return (index as f64 + fraction) / run_count;
            }
        }
        1.0
    }

    fn draw(&mut self, t: f64, context: &RenderContext) -> Result<Frame, Message> {
        let (position, runs) = (self.timeline.locate(t), self.runs.borrow());
        let progress = (f64::from(position.substep) + position.fraction) / f64::from(self.timeline.steps_per_iteration);
        let view = PlaneView { context, target: &self.target, setup: &self.setup, progress };
        let groups = self.list_groups(&runs, t);
        let main_index = get_main_index(&groups);
        let main_group = &groups[main_index];
        let status_key = if main_group.is_retry { "status.retry" } else { "status.iteration" };
        let mut frame =
            Frame { status: Message::numbers(status_key, &[main_group.iteration as f64]), ..Frame::default() };
        for (index, group) in groups.iter().enumerate() {
            let mut panel =
                view.create_panel(if index == main_index { "posterior" } else { group.algorithm.name() }, group);
            if group.is_retry {
                panel.caption = Message::numbers("caption.retry", &[group.iteration as f64]);
            }
            if let Some(problem) = self.describe_problem(group) {
                panel.title = Message::new("panel.flagged").with_argument(panel.title);
                frame.warning.get_or_insert(problem);
            }
            frame.panels.push(panel);
            add_readouts(&mut frame, group);
            add_equation(&mut frame, group);
        }
        frame.add_readout("control.expression", Message::literal(&self.target.text));
        let trace_kind = if groups.len() == 1 { PanelKind::Main } else { PanelKind::Minor };
        frame.panels.push(charts::create_trace_panel(context, trace_kind, main_group, self.target.domain[0]));
        let markov_groups = groups.iter().filter(|group| group.algorithm.is_markov_chain());
        let series: Vec<_> = markov_groups.map(|group| (group, group.list_diagnoses())).collect();
        if !series.is_empty() {
            frame.panels.push(charts::create_autocorrelation_panel(context, &series));
            frame.panels.push(charts::create_r_hat_panel(context, &series));
            frame.panels.push(charts::create_efficiency_panel(context, &series));
        }
        Ok(frame)
    }

    fn results(&mut self, step: u32) -> Result<Results, Message> {
        let runs = self.runs.borrow();
        let groups = self.list_groups(&runs, step.into());
        let list_draws = |group: &ChainGroup| {
            let list_column =
                |axis| group.chains.iter().flat_map(|(_, states)| list_coordinates(states, axis)).collect();
            ResultValue::Columns([0, 1].map(|axis| Float64Buffer(list_column(axis))).into())
        };
        let iteration = ResultValue::Number(self.timeline.locate(step.into()).iteration.into());
        let mut results =
            Results(vec![("iteration", iteration), ("data", list_draws(&groups[get_main_index(&groups)]))]);
        for group in &groups {
            let mut fields = vec![("draws", list_draws(group))];
            if let Some(diagnosis) = group.diagnose() {
                let numbers = [
                    ("rHat", diagnosis.r_hat),
                    ("effectiveSize", diagnosis.effective_size),
                    ("evaluationCount", diagnosis.evaluation_count),
                    ("divergenceCount", diagnosis.divergence_count),
                    ("acceptance", diagnosis.acceptance),
                    ("runCount", 1.0 + f64::from(group.is_retry)),
                ];
                fields.extend(numbers.map(|(name, value)| (name, ResultValue::Number(value))));
            }
            if let Some(warning) = group.find_warning() {
                fields.push(("problem", ResultValue::Tag(warning.problem.name())));
                fields.push(("remedy", ResultValue::Tag(warning.remedy.name())));
            }
            results.0.push((group.algorithm.name(), ResultValue::Object(Results(fields))));
        }
        Ok(results)
    }
}
