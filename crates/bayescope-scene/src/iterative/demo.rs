//! What a demo of iterative inference supplies.

use std::ops::Range;

use bayescope::iterative::Progress;

use super::run::{CheckpointedRun, Tracer};
use super::timeline::{Timeline, TimelinePosition};
use crate::frame::Frame;
use crate::message::Message;
use crate::metadata::Control;
use crate::plot::RenderContext;
use crate::results::{ResultColumn, Results};

/// The runs, computed as far as `position`.
pub struct FrameInput<'a, T: Tracer> {
    pub runs: &'a [CheckpointedRun<T>],
    /// The pinned scene's runs, computed as far as their precomputed iterations. It is empty without a pin.
    pub pinned_runs: &'a [CheckpointedRun<T>],
    pub position: TimelinePosition,
}

pub trait IterativeDemo: 'static {
    type Tracer: Tracer;

    /// Whether [`Self::draw`] shows `pinned_runs`.
    const CAN_PIN: bool = false;

    /// One run for each algorithm on screen. It is not called when only the view has changed.
    fn create_runs(&self) -> Result<Vec<CheckpointedRun<Self::Tracer>>, Message>;

    fn timeline(&self) -> Timeline;

    /// See [`crate::demo::Animation::initial_step`].
    fn initial_step(&self) -> u32 {
        0
    }

    /// A rough forecast for all runs together, so that the page can ask before a long computation.
    fn seconds_per_iteration(&self) -> f64 {
        0.0
    }

    /// During a gesture: the algorithm that continues a run of the `previous` scene from its state on screen. With
    /// none, the run starts over.
    fn create_preview(&self, _previous: &Self, _run_index: usize) -> Option<<Self::Tracer as Tracer>::Inference> {
        None
    }

    /// Does a short slice of any further computation that the frame needs.
    fn prepare_frame(&mut self, _input: &FrameInput<Self::Tracer>) -> Progress<()> {
        Progress::Done(())
    }

    /// Is called after [`Self::prepare_frame`] has finished for `input`.
    fn draw(&mut self, input: &FrameInput<Self::Tracer>, context: &RenderContext) -> Result<Frame, Message>;

    /// By default, the summary of the first run's state.
    fn results(&mut self, input: &FrameInput<Self::Tracer>) -> Result<Results, Message> {
        let run = &input.runs[0];
        Ok(run.summarize(&run.checkpoint(input.position.iteration)?.state))
    }

    /// See [`crate::demo::Animation::row_results`].
    fn row_results(
        &mut self,
        _input: &FrameInput<Self::Tracer>,
        _rows: Range<usize>,
    ) -> Result<Vec<ResultColumn>, Message> {
        Ok(Vec::new())
    }

    /// See [`crate::demo::Animation::column_names`].
    fn column_names(&self) -> Option<Vec<Message>> {
        None
    }

    /// See [`crate::demo::Animation::constrain_point`].
    fn constrain_point(&self, _point: &mut [f64], _row: Option<usize>) {}

    fn notes(&self) -> Vec<Message> {
        Vec::new()
    }

    /// See [`crate::demo::Animation::adjust_controls`].
    fn adjust_controls(&self, _controls: &mut Vec<Control>) {}
}
