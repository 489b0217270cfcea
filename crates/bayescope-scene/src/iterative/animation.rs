//! Plays any [`IterativeDemo`]: time slices, progress, reuse of runs, previews and pins.

use std::any::Any;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use bayescope::iterative::Progress;

use super::demo::{FrameInput, IterativeDemo};
use super::run::CheckpointedRun;
use crate::demo::{Animation, AnimationInput, Clock};
use crate::frame::Frame;
use crate::message::Message;
use crate::metadata::Control;
use crate::plot::RenderContext;
use crate::results::{ResultColumn, Results};

/// The fraction of the progress bar that the runs take. The rest is for `prepare_frame`.
const RUN_FRACTION: f64 = 0.9;

/// Shared with the next animation when only the view changes, and with any scene that pins this one.
type SharedRuns<D> = Rc<RefCell<Vec<CheckpointedRun<<D as IterativeDemo>::Tracer>>>>;

struct IterativeAnimation<D: IterativeDemo> {
    demo: D,
    runs: SharedRuns<D>,
    pinned_runs: SharedRuns<D>,
}

/// Opens a demo. `create_demo` is given the demo that it replaces, from which it may take caches.
pub fn create_animation<D: IterativeDemo>(
    input: &AnimationInput,
    create_demo: impl FnOnce(Option<&D>) -> Result<D, Message>,
) -> Result<Box<dyn Animation>, Message> {
    let previous =
        input.previous.and_then(|(animation, t)| Some((animation.downcast_ref::<IterativeAnimation<D>>()?, t)));
    let demo = create_demo(previous.map(|(previous, _)| &previous.demo))?;
    let runs = if let Some((previous, _)) = previous.filter(|_| input.has_same_results) {
        previous.runs.clone()
    } else {
        let mut runs = demo.create_runs()?;
        if let Some((previous, t)) = previous.filter(|&(_, t)| input.is_preview && t >= 1.0) {
            let iteration = previous.demo.timeline().locate(t).iteration;
            for (index, (run, source)) in runs.iter_mut().zip(previous.runs.borrow().iter()).enumerate() {
                if let Some(inference) = demo.create_preview(&previous.demo, index) {
                    run.warm_start(inference, source, iteration);
                }
            }
        }
        Rc::new(RefCell::new(runs))
    };
    let pinned = input.pinned.clone().filter(|_| D::CAN_PIN);
    let pinned_runs = pinned.and_then(|pinned| pinned.downcast().ok()).unwrap_or_default();
    Ok(Box::new(IterativeAnimation { demo, runs, pinned_runs }))
}

impl<D: IterativeDemo> IterativeAnimation<D> {
    fn with_input<R>(&mut self, t: f64, task: impl FnOnce(&mut D, &FrameInput<D::Tracer>) -> R) -> R {
        let (runs, pinned_runs) = (self.runs.borrow(), self.pinned_runs.borrow());
        let position = self.demo.timeline().locate(t);
        task(&mut self.demo, &FrameInput { runs: &runs, pinned_runs: &pinned_runs, position })
    }
}

impl<D: IterativeDemo> Animation for IterativeAnimation<D> {
    fn step_count(&self) -> u32 {
        self.demo.timeline().step_count()
    }

    fn initial_step(&self) -> u32 {
        self.demo.initial_step()
    }

    fn steps_per_iteration(&self) -> u32 {
        self.demo.timeline().steps_per_iteration
    }

    fn playback_speed(&self) -> (f64, f64) {
        self.demo.timeline().playback_speed
    }

    fn seconds_per_step(&self) -> f64 {
        self.demo.seconds_per_iteration() / f64::from(self.steps_per_iteration())
    }

    fn compute_until(&mut self, t: f64, clock: Clock, deadline: f64) -> f64 {
        let iteration = self.demo.timeline().locate(t).iteration;
        let run_count = self.runs.borrow().len() as f64;
        for (index, run) in self.runs.borrow_mut().iter_mut().enumerate() {
            if let Progress::Pending(fraction) = run.compute_until(iteration, clock, deadline) {
                return RUN_FRACTION * (index as f64 + fraction) / run_count;
            }
        }
        if !self.pinned_runs.borrow_mut().iter_mut().all(|run| run.compute_until(0, clock, deadline).is_done()) {
            return RUN_FRACTION;
        }
        while let Progress::Pending(fraction) = self.with_input(t, D::prepare_frame) {
            if clock() > deadline {
                return RUN_FRACTION + (1.0 - RUN_FRACTION) * fraction.min(0.99);
            }
        }
        1.0
    }

    fn draw(&mut self, t: f64, context: &RenderContext) -> Result<Frame, Message> {
        self.with_input(t, |demo, input| demo.draw(input, context))
    }

    fn results(&mut self, step: u32) -> Result<Results, Message> {
        self.with_input(step.into(), D::results)
    }

    fn row_results(&mut self, step: u32, rows: Range<usize>) -> Result<Vec<ResultColumn>, Message> {
        self.with_input(step.into(), |demo, input| demo.row_results(input, rows))
    }

    fn pinned_state(&self, _step: u32) -> Option<Rc<dyn Any>> {
        D::CAN_PIN.then(|| self.runs.clone() as Rc<dyn Any>)
    }

    fn column_names(&self) -> Option<Vec<Message>> {
        self.demo.column_names()
    }

    fn constrain_point(&self, point: &mut [f64], row: Option<usize>) {
        self.demo.constrain_point(point, row);
    }

    fn notes(&self) -> Vec<Message> {
        self.demo.notes()
    }

    fn adjust_controls(&self, controls: &mut Vec<Control>) {
        self.demo.adjust_controls(controls);
    }
}
