//! Which iterations of a run are recorded in its trace, and which of those are averaged.

/// The first iterations change most, so they are always recorded.
const ALWAYS_RECORDED: u32 = 12;

/// Burn-in and thinning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// The run's last iteration.
    pub iteration_count: u32,
    /// Only later iterations are averaged. An algorithm that is not a sampler has none, and averages nothing.
    pub burn_in: Option<u32>,
    /// About how many evenly spaced iterations are recorded at most.
    pub max_recorded: u32,
    /// How many of those are averaged at most.
    pub max_averaged: u32,
}

impl Schedule {
    /// Records every iteration, and averages all that follow `burn_in`.
    pub fn unthinned(iteration_count: u32, burn_in: Option<u32>) -> Self {
        Self { iteration_count, burn_in, max_recorded: u32::MAX, max_averaged: u32::MAX }
    }

    /// Whether the trace has this iteration.
    pub fn is_recorded(&self, iteration: u32) -> bool {
        iteration < ALWAYS_RECORDED || iteration.is_multiple_of(self.record_interval())
    }

    /// Whether this iteration is one of the samples that estimates are averaged over.
    pub fn is_averaged(&self, iteration: u32) -> bool {
        let Some(burn_in) = self.burn_in else { return false };
        let interval = self.record_interval();
        let rank = |iteration: u32| (iteration / interval).saturating_sub(burn_in / interval);
        let thinning = rank(self.iteration_count).div_ceil(self.max_averaged.max(1));
        iteration.is_multiple_of(interval) && rank(iteration) > 0 && rank(iteration).is_multiple_of(thinning)
    }

    fn record_interval(&self) -> u32 {
        self.iteration_count.div_ceil(self.max_recorded.max(1)).max(1)
    }
}
