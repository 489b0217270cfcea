//! One algorithm's run, with checkpoints for seeking and a trace for charts.

use bayescope::iterative::{Iterative, Progress, Schedule, Stepper, Summary};

use crate::demo::Clock;
use crate::message::Message;
use crate::results::{ResultValue, Results};

/// A preview does this many iterations for each move of the pointer.
const PREVIEW_ITERATIONS: u32 = 2;

type State<T> = <<T as Tracer>::Inference as Iterative>::State;

/// What a demo keeps of a run's states.
pub trait Tracer: Clone {
    type Inference: Iterative;
    /// One entry of the trace.
    type Record: Clone;
    /// Display state that depends on the run's history, such as the color of each cluster.
    type Annotation: Copy + Default;

    /// Is called once for each recorded iteration, in order.
    fn record(&mut self, state: &State<Self>, is_averaged: bool) -> Self::Record;

    /// The annotation of every precomputed iteration, given the last one's state.
    fn annotate_precomputed(&self, _state: &State<Self>) -> Self::Annotation {
        Self::Annotation::default()
    }

    /// The annotation of a later iteration, given that of the iteration before.
    fn annotate(&self, _state: &State<Self>, previous: Self::Annotation) -> Self::Annotation {
        previous
    }
}

#[derive(Clone, Copy)]
pub struct RunConfig {
    pub schedule: Schedule,
    pub seed: u32,
    /// The run goes this far before any frame is drawn, so that charts can be scaled to its future.
    pub precomputed_iterations: u32,
    /// At least 1. More checkpoints take more memory, and leave fewer iterations to recompute after a seek.
    pub max_checkpoint_count: u32,
}

#[derive(Clone)]
pub struct Checkpoint<T: Tracer> {
    pub iteration: u32,
    pub state: State<T>,
    pub annotation: T::Annotation,
}

#[derive(Clone)]
pub struct TraceRecord<T: Tracer> {
    pub iteration: u32,
    pub annotation: T::Annotation,
    /// It is one of the samples that estimates are averaged over.
    pub is_averaged: bool,
    pub value: T::Record,
}

pub struct CheckpointedRun<T: Tracer> {
    stepper: Stepper<T::Inference>,
    tracer: T,
    config: RunConfig,
    is_preview: bool,
    /// The stepper's state, and the one before it unless the stepper has just been restored.
    latest: Option<Checkpoint<T>>,
    previous: Option<Checkpoint<T>>,
    checkpoints: Vec<Checkpoint<T>>,
    checkpoint_interval: u32,
    trace: Vec<TraceRecord<T>>,
    /// How many iterations have ever been completed, iteration 0 included, and the time that those after it took.
    completed_count: u32,
    milliseconds: f64,
    /// The first iteration that cannot be computed, and why.
    failure: Option<(u32, Message)>,
}

impl<T: Tracer> CheckpointedRun<T> {
    pub fn new(inference: T::Inference, tracer: T, config: RunConfig) -> Self {
        Self {
            stepper: Stepper::new(inference, config.seed),
            tracer,
            config,
            is_preview: false,
            latest: None,
            previous: None,
            checkpoints: Vec::new(),
            checkpoint_interval: config.schedule.iteration_count / config.max_checkpoint_count + 1,
            trace: Vec::new(),
            completed_count: 0,
            milliseconds: 0.0,
            failure: None,
        }
    }

    /// Makes this new run a preview, which continues with `inference` from the state of `source` at `iteration` and
    /// keeps its trace. If `source` has no state yet, nothing changes.
    pub fn warm_start(&mut self, inference: T::Inference, source: &Self, iteration: u32) {
        let Some(checkpoint) = source.find_checkpoint(iteration).or(source.latest.as_ref()) else { return };
        self.stepper = Stepper::new(inference, self.config.seed);
        self.restore(Checkpoint { iteration: 0, ..checkpoint.clone() });
        self.is_preview = true;
        self.trace.clone_from(&source.trace);
        (self.completed_count, self.milliseconds) = (source.completed_count, source.milliseconds);
    }

    pub fn tracer(&self) -> &T {
        &self.tracer
    }

    pub fn is_preview(&self) -> bool {
        self.is_preview
    }

    /// After [`Self::compute_until`] has finished, this has its iteration and the one before, unless they failed.
    pub fn checkpoint(&self, iteration: u32) -> Result<&Checkpoint<T>, Message> {
        match &self.failure {
            Some((failed_iteration, error)) if self.is_preview || iteration >= *failed_iteration => Err(error.clone()),
            _ => self.find_checkpoint(iteration).ok_or_else(|| "problem.mismatch".into()),
        }
    }

    /// The trace up to `iteration`.
    pub fn trace(&self, iteration: u32) -> &[TraceRecord<T>] {
        &self.trace[..self.trace.partition_point(|record| record.iteration <= iteration)]
    }

    /// The trace that a chart may show at `iteration`. It includes only the future that every frame has computed.
    pub fn charted_trace(&self, iteration: u32) -> &[TraceRecord<T>] {
        self.trace(iteration.max(self.config.precomputed_iterations))
    }

    /// The samples that estimates at `iteration` are averaged over. With none, they are that iteration's own.
    pub fn averaged_records(&self, iteration: u32) -> Vec<&TraceRecord<T>> {
        self.trace(iteration).iter().filter(|record| record.is_averaged && !self.is_preview).collect()
    }

    /// The mean over the run so far, since a browser's clock is too coarse to time one iteration.
    pub fn milliseconds_per_iteration(&self) -> f64 {
        (self.milliseconds / f64::from(self.completed_count.max(2) - 1)).max(1e-3)
    }

    /// The fields of `results()` that describe `state`.
    pub fn summarize(&self, state: &State<T>) -> Results {
        let properties = self.stepper.inference().summarize(state).to_properties();
        Results(properties.into_iter().map(|(name, value)| (name, ResultValue::Plain(value))).collect())
    }

    /// Computes toward `iteration`: at least one slice if any is needed, and more until `clock` passes `deadline`.
    pub fn compute_until(&mut self, iteration: u32, clock: Clock, deadline: f64) -> Progress<()> {
        let mut start_time = None;
        while let Some(target) = self.seek(iteration) {
            let next = self.stepper.next_iteration();
            let slice_start = start_time.unwrap_or_else(clock);
            let is_new = next == self.completed_count && !self.is_preview;
            let fraction = match self.stepper.advance().map(|progress| progress.map(Clone::clone)) {
                Ok(Progress::Pending(fraction)) => fraction,
                Ok(Progress::Done(state)) => {
                    self.complete_iteration(next, state);
                    1.0
                }
                Err(error) => {
                    self.record_failure(next, error.into());
                    1.0
                }
            };
            let now = *start_time.insert(clock());
            if is_new && next > 0 {
                self.milliseconds += now - slice_start;
            }
            if now > deadline {
                return Progress::Pending(
                    ((f64::from(next) + fraction) / f64::from(target.max(iteration) + 1)).min(0.999),
                );
            }
        }
        Progress::Done(())
    }

    fn find_checkpoint(&self, iteration: u32) -> Option<&Checkpoint<T>> {
        if self.is_preview {
            return self.latest.as_ref();
        }
        let stored = self.checkpoints.get((iteration / self.checkpoint_interval) as usize);
        [stored, self.previous.as_ref(), self.latest.as_ref()]
            .into_iter()
            .flatten()
            .find(|found| found.iteration == iteration)
    }

    /// The iteration that the stepper must reach next, if any, after restoring it to a state before that.
    fn seek(&mut self, iteration: u32) -> Option<u32> {
        let has_failed_by = |iteration| self.failure.as_ref().is_some_and(|(failed, _)| *failed <= iteration);
        if self.is_preview {
            let is_pending = self.failure.is_none() && self.stepper.next_iteration() <= PREVIEW_ITERATIONS;
            return is_pending.then_some(PREVIEW_ITERATIONS);
        }
        let precomputed = self.config.precomputed_iterations;
        if self.completed_count <= precomputed && self.failure.is_none() {
            return Some(precomputed);
        }
        let before = iteration.saturating_sub(1);
        if has_failed_by(iteration) || self.find_checkpoint(before).and(self.find_checkpoint(iteration)).is_some() {
            return None;
        }
        let index = ((before / self.checkpoint_interval) as usize).min(self.checkpoints.len() - 1);
        let nearest = &self.checkpoints[index];
        if !(nearest.iteration + 1..=before + 1).contains(&self.stepper.next_iteration()) {
            self.restore(nearest.clone());
        }
        Some(iteration)
    }

    fn restore(&mut self, checkpoint: Checkpoint<T>) {
        self.stepper.restore(checkpoint.iteration, checkpoint.state.clone());
        (self.previous, self.latest) = (None, Some(checkpoint));
    }

    fn complete_iteration(&mut self, iteration: u32, state: State<T>) {
        let RunConfig { schedule, precomputed_iterations, .. } = self.config;
        let mut annotation = self.latest.as_ref().map(|latest| latest.annotation).unwrap_or_default();
        if iteration > precomputed_iterations && !self.is_preview {
            annotation = self.tracer.annotate(&state, annotation);
        }
        self.previous = self.latest.take();
        let checkpoint = self.latest.insert(Checkpoint { iteration, state, annotation });
        if self.is_preview || iteration < self.completed_count {
            return;
        }
        self.completed_count = iteration + 1;
        if schedule.is_recorded(iteration) {
            let is_averaged = schedule.is_averaged(iteration);
            let value = self.tracer.record(&checkpoint.state, is_averaged);
            self.trace.push(TraceRecord { iteration, annotation, is_averaged, value });
        }
        if iteration.is_multiple_of(self.checkpoint_interval) {
            self.checkpoints.push(checkpoint.clone());
        }
        if iteration == precomputed_iterations {
            self.annotate_precomputed();
        }
    }

    fn record_failure(&mut self, iteration: u32, error: Message) {
        self.failure = Some((iteration, error));
        if iteration <= self.config.precomputed_iterations && !self.is_preview {
            self.config.precomputed_iterations = iteration;
            self.annotate_precomputed();
        }
    }

    fn annotate_precomputed(&mut self) {
        let Some(latest) = &self.latest else { return };
        let annotation = self.tracer.annotate_precomputed(&latest.state);
        for checkpoint in self.checkpoints.iter_mut().chain(&mut self.previous).chain(&mut self.latest) {
            checkpoint.annotation = annotation;
        }
        for record in &mut self.trace {
            record.annotation = annotation;
        }
    }
}

#[cfg(test)]
mod tests {
    use bayescope::plain::Value;
    use bayescope::{Error, Requirement};

    use super::*;

    /// Sums the iteration numbers, two slices an iteration, and fails at the iteration given.
    #[derive(Clone)]
    struct Triangular(u32);

    impl Summary for Triangular {
        fn to_properties(&self) -> Vec<(&'static str, Value)> {
            vec![("sum", Value::Number(self.0.into()))]
        }
    }

    impl Iterative for Triangular {
        type State = u32;
        type Work = (u32, u32, bool);
        type Summary = Self;

        fn begin_iteration(&self, previous: Option<&u32>, _: u32, iteration: u32) -> Self::Work {
            (previous.unwrap_or(&0) + iteration, iteration, false)
        }

        fn advance(&self, (sum, iteration, has_started): &mut Self::Work) -> bayescope::Result<Progress<u32>> {
            if *iteration == self.0 {
                return Err(Error::new("data", Requirement::Representable));
            }
            Ok(if std::mem::replace(has_started, true) { Progress::Done(*sum) } else { Progress::Pending(0.5) })
        }

        fn summarize(&self, sum: &u32) -> Self {
            Self(*sum)
        }
    }

    impl Tracer for Triangular {
        type Inference = Self;
        type Record = ();
        type Annotation = ();

        fn record(&mut self, _: &u32, _: bool) {}
    }

    fn create_run(failing_iteration: u32) -> CheckpointedRun<Triangular> {
        let schedule = Schedule::unthinned(100, Some(10));
        let config = RunConfig { schedule, seed: 0, precomputed_iterations: 20, max_checkpoint_count: 16 };
        CheckpointedRun::new(Triangular(failing_iteration), Triangular(0), config)
    }

    fn compute_state(run: &mut CheckpointedRun<Triangular>, iteration: u32) -> Result<u32, Message> {
        while !run.compute_until(iteration, || 1.0, 0.0).is_done() {}
        run.checkpoint(iteration).map(|checkpoint| checkpoint.state)
    }

    #[test]
    fn seeking_in_any_order_gives_each_iteration_its_state() {
        let mut run = create_run(u32::MAX);
        for iteration in [0, 55, 54, 1, 100, 7, 8, 56, 0, 99] {
            assert_eq!(compute_state(&mut run, iteration), Ok(iteration * (iteration + 1) / 2));
            assert_eq!(run.averaged_records(iteration).len() as u32, iteration.saturating_sub(10));
        }
    }

    #[test]
    fn iterations_before_a_failure_remain_available() {
        for failing_iteration in [0, 1, 15, 20, 40] {
            let mut run = create_run(failing_iteration);
            for iteration in [60, 0, 39, 14, 40, 19, 3] {
                let expected = (iteration < failing_iteration).then_some(iteration * (iteration + 1) / 2);
                assert_eq!(compute_state(&mut run, iteration).ok(), expected);
            }
        }
    }
}
