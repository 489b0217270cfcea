//! From a time on the page to a step, and from a step to a part of an iteration.

/// A time on any timeline, as the step in progress and how much of it is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StepPosition {
    pub step: u32,
    /// Above 0 and up to 1. It is 1 at every integer time.
    pub fraction: f64,
}

impl StepPosition {
    pub fn from_time(t: f64) -> Self {
        let step = t.ceil();
        Self { step: step as u32, fraction: t + 1.0 - step }
    }
}

#[derive(Clone, Copy)]
pub struct Timeline {
    pub iteration_count: u32,
    /// More than 1 where the inside of an iteration is shown.
    pub steps_per_iteration: u32,
    /// Steps a second at the start, and the seconds that the whole timeline should take at most.
    pub playback_speed: (f64, f64),
}

#[derive(Clone, Copy)]
pub struct TimelinePosition {
    /// The iteration that is in progress or has just ended.
    pub iteration: u32,
    /// The last iteration whose final step has begun.
    pub completed_iteration: u32,
    /// The step within `iteration`, from 0.
    pub substep: u32,
    /// How much of that step is shown, above 0 and up to 1.
    pub fraction: f64,
    /// In iterations.
    pub time: f64,
}

impl Timeline {
    pub fn step_count(self) -> u32 {
        self.iteration_count * self.steps_per_iteration
    }

    pub fn locate(self, t: f64) -> TimelinePosition {
        let StepPosition { step, fraction } = StepPosition::from_time(t);
        TimelinePosition {
            iteration: step.div_ceil(self.steps_per_iteration),
            completed_iteration: step / self.steps_per_iteration,
            substep: step.saturating_sub(1) % self.steps_per_iteration,
            fraction,
            time: t / f64::from(self.steps_per_iteration),
        }
    }
}
