//! The keys of `ab-test`, and its choices as enums.

use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;

bayescope_scene::parameter_keys! {
    GOAL = "goal",
    GROUP_COUNT = "group-count",
    INPUT = "input",
    OUTCOME = "outcome",
    PRIOR_EVENTS = "prior-events",
    PRIOR_EXPOSURE = "prior-exposure",
    PRIOR_SD = "prior-sd",
    PRIOR_SIZE = "prior-n",
    TRUE_SD = "true-sd",
}

/// The keys of one quantity in group A and in group B.
pub type KeyPair = [ParameterKey; 2];

pub const GROUP: KeyPair = [ParameterKey("group-a"), ParameterKey("group-b")];
pub const SUCCESSES: KeyPair = [ParameterKey("successes-a"), ParameterKey("successes-b")];
pub const TRIALS: KeyPair = [ParameterKey("trials-a"), ParameterKey("trials-b")];
pub const EVENTS: KeyPair = [ParameterKey("events-a"), ParameterKey("events-b")];
pub const EXPOSURE: KeyPair = [ParameterKey("exposure-a"), ParameterKey("exposure-b")];
pub const MEAN: KeyPair = [ParameterKey("mean-a"), ParameterKey("mean-b")];
pub const SIZE: KeyPair = [ParameterKey("n-a"), ParameterKey("n-b")];
pub const SD: KeyPair = [ParameterKey("sd-a"), ParameterKey("sd-b")];
pub const TRUE_PROPORTION: KeyPair = [ParameterKey("true-proportion-a"), ParameterKey("true-proportion-b")];
pub const TRUE_RATE: KeyPair = [ParameterKey("true-rate-a"), ParameterKey("true-rate-b")];
pub const TRUE_MEAN: KeyPair = [ParameterKey("true-mean-a"), ParameterKey("true-mean-b")];

pub const OUTCOME_LABELS: &[&str] = &["outcome.proportion", "outcome.rate", "outcome.mean"];

/// What is compared, in the order of [`OUTCOME_LABELS`].
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Proportion,
    Rate,
    Mean,
}

impl Outcome {
    pub fn from_settings(settings: &Settings) -> Self {
        [Self::Proportion, Self::Rate, Self::Mean][settings.integer(OUTCOME)]
    }

    /// The entry of `choices` for this outcome.
    pub fn select<T: Copy>(self, choices: [T; 3]) -> T {
        choices[self as usize]
    }

    /// The typed parameters that make up the data columns after the group's.
    pub fn typed_keys(self) -> &'static [KeyPair] {
        self.select([&[SUCCESSES, TRIALS], &[EVENTS, EXPOSURE], &[MEAN, SIZE, SD]])
    }

    pub fn true_values(self, settings: &Settings) -> [f64; 2] {
        self.select([TRUE_PROPORTION, TRUE_RATE, TRUE_MEAN]).map(|key| settings.number(key))
    }
}

/// Where the data come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Input {
    Typed,
    Simulated,
    Table,
}

impl Input {
    pub fn from_settings(settings: &Settings) -> Self {
        if settings.is_enabled(GROUP_COUNT) {
            Self::Table
        } else if settings.is_enabled(INPUT) {
            Self::Simulated
        } else {
            Self::Typed
        }
    }
}
