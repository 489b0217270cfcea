//! The parts of an iteration that "Look inside a step" shows.

use bayescope::mixture::Algorithm;
use bayescope_scene::iterative::{Timeline, TimelinePosition};

/// A collapsed sweep stops at no more points than this, evenly spaced.
const MAX_SHOWN_UPDATES: usize = 500;

/// How an iteration is divided into steps.
#[derive(Clone, Copy)]
pub enum Subdivision {
    None,
    AssignAndUpdate,
    ByPoint { point_count: usize },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Iteration,
    Assign,
    Update,
    /// Collapsed Gibbs sampling is resampling this row's label.
    SingleSite(usize),
}

impl Subdivision {
    /// The finest one that these algorithms allow.
    pub fn for_algorithms(algorithms: &[Algorithm], point_count: usize) -> Self {
        match algorithms {
            [Algorithm::CollapsedGibbs] if point_count > 0 => Self::ByPoint { point_count },
            [Algorithm::Gibbs | Algorithm::Variational] => Self::AssignAndUpdate,
            _ => Self::None,
        }
    }

    pub fn create_timeline(self, iteration_count: u32) -> Timeline {
        let (steps_per_iteration, playback_speed) = match self {
            Self::None => (1, (2.0, 16.0)),
            Self::AssignAndUpdate => (2, (0.7, 90.0)),
            Self::ByPoint { point_count } => (point_count.min(MAX_SHOWN_UPDATES) as u32, (0.5, 240.0)),
        };
        Timeline { iteration_count, steps_per_iteration, playback_speed }
    }

    pub fn find_phase(self, position: TimelinePosition) -> Phase {
        match self {
            _ if position.iteration == 0 => Phase::Iteration,
            Self::None => Phase::Iteration,
            Self::AssignAndUpdate if position.substep == 0 => Phase::Assign,
            Self::AssignAndUpdate => Phase::Update,
            Self::ByPoint { point_count } => {
                let step_count = point_count.min(MAX_SHOWN_UPDATES) as u64;
                Phase::SingleSite((u64::from(position.substep + 1) * point_count as u64 / step_count) as usize - 1)
            }
        }
    }
}

/// Rises smoothly from 0 to 1 as `fraction` goes from `start` to `end`.
pub fn compute_easing(fraction: f64, start: f64, end: f64) -> f64 {
    let x = ((fraction - start) / (end - start)).clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}
