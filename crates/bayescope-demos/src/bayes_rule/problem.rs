//! The three problems: their parameters, hypotheses and vocabulary.

use bayescope_scene::message::Message;
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;

use super::hypotheses::{Hypotheses, normalize_weights};
use crate::keys;

bayescope_scene::parameter_keys! {
    PROBLEM = "problem",
    PREVALENCE = "prevalence",
    SENSITIVITY = "sensitivity",
    FALSE_POSITIVE_RATE = "false-positive-rate",
    POSITIVE_COUNT = "positive-count",
    PRIOR_URN_A = "prior-urn-a",
    RED_IN_URN_A = "red-in-urn-a",
    RED_IN_URN_B = "red-in-urn-b",
    TRUE_URN = "true-urn",
    HYPOTHESIS_COUNT = "hypothesis-count",
    BETA_CURVE = "beta-curve",
}

pub const PROBLEM_LABELS: &[&str] = &["option.medical-test", "option.urns", "option.coin"];

#[derive(Clone, Copy, PartialEq)]
pub enum Problem {
    MedicalTest,
    Urns,
    Coin,
}

/// The parameters and string keys of a problem with two hypotheses.
pub struct HypothesisPair {
    /// The prior probability of the first hypothesis.
    pub prior_key: ParameterKey,
    pub success_probability_keys: [ParameterKey; 2],
    pub names: [&'static str; 2],
    /// Takes a hypothesis's number of members.
    pub group_labels: [&'static str; 2],
    pub population_title: &'static str,
    pub population_caption: &'static str,
    /// The index of the hypothesis that simulated data are sampled from, if they are sampled.
    pub truth_key: Option<ParameterKey>,
}

const MEDICAL_TEST: HypothesisPair = HypothesisPair {
    prior_key: PREVALENCE,
    success_probability_keys: [SENSITIVITY, FALSE_POSITIVE_RATE],
    names: ["hypothesis.sick", "hypothesis.healthy"],
    group_labels: ["label.sick-count", "label.healthy-count"],
    population_title: "panel.people",
    population_caption: "caption.people",
    truth_key: None,
};

const URNS: HypothesisPair = HypothesisPair {
    prior_key: PRIOR_URN_A,
    success_probability_keys: [RED_IN_URN_A, RED_IN_URN_B],
    names: ["hypothesis.urn-a", "hypothesis.urn-b"],
    group_labels: ["label.urn-a-count", "label.urn-b-count"],
    population_title: "panel.games",
    population_caption: "caption.games",
    truth_key: Some(TRUE_URN),
};

impl Problem {
    pub fn from_settings(settings: &Settings) -> Self {
        match settings.integer(PROBLEM) {
            0 => Self::MedicalTest,
            1 => Self::Urns,
            _ => Self::Coin,
        }
    }

    pub fn hypothesis_pair(self) -> Option<&'static HypothesisPair> {
        match self {
            Self::MedicalTest => Some(&MEDICAL_TEST),
            Self::Urns => Some(&URNS),
            Self::Coin => None,
        }
    }

    /// The names of the observations 0 and 1.
    pub fn outcome_names(self) -> [Message; 2] {
        let keys = match self {
            Self::MedicalTest => ["outcome.negative", "outcome.positive"],
            Self::Urns => ["outcome.white", "outcome.red"],
            Self::Coin => ["outcome.tails", "outcome.heads"],
        };
        keys.map(Message::new)
    }

    pub fn create_hypotheses(self, settings: &Settings) -> Hypotheses {
        if let Some(pair) = self.hypothesis_pair() {
            let prior = settings.number(pair.prior_key);
            return Hypotheses {
                prior: vec![prior, 1.0 - prior],
                success_probabilities: pair.success_probability_keys.map(|key| settings.number(key)).into(),
            };
        }
        // Evenly spaced biases from 0 to 1, weighted by the density of Beta(a, b).
        let count = settings.integer(HYPOTHESIS_COUNT);
        let biases: Vec<f64> = (0..count).map(|index| index as f64 / (count - 1) as f64).collect();
        let [a, b] = [keys::PRIOR_A, keys::PRIOR_B].map(|key| settings.number(key));
        let weights: Vec<f64> =
            biases.iter().map(|&bias| libm::pow(bias, a - 1.0) * libm::pow(1.0 - bias, b - 1.0)).collect();
        Hypotheses { prior: normalize_weights(&weights), success_probabilities: biases }
    }
}
