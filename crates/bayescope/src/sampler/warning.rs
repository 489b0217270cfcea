//! Reasons to distrust a run, each with its remedy.

use std::fmt;

use super::config::{Algorithm, PosteriorConfig, SamplerConfig};
use super::density::ParameterName;

/// What is wrong with a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// Transitions diverged after warm-up. The value is their number.
    Divergences,
    /// R-hat exceeds 1.01. The value is the largest.
    HighRHat,
    /// A bulk or tail effective sample size is below 100 times the number of chains. The value is the least.
    LowEffectiveSize,
    /// Over 1 % of the trajectories reached the maximum tree depth. The value is their number.
    MaxTreeDepth,
    /// A predictor is constant or a linear combination of earlier ones. The value is the number of such predictors.
    CollinearPredictor,
}

impl Problem {
    /// The `kind` of a warning in JavaScript.
    pub fn name(self) -> &'static str {
        ["divergences", "r-hat", "effective-sample-size", "tree-depth", "collinear-predictor"][self as usize]
    }

    /// Whether the draws may misrepresent the posterior.
    pub fn affects_convergence(self) -> bool {
        matches!(self, Self::Divergences | Self::HighRHat | Self::LowEffectiveSize)
    }
}

/// What to change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Adapt to a higher acceptance probability, which shortens the steps.
    RaiseTargetAcceptance,
    /// Run more warm-up iterations and draws.
    RunLonger,
    /// Allow more doublings.
    RaiseTreeDepth,
    /// Use NUTS in place of an algorithm that mixes slowly or only approximates.
    UseNuts,
    /// Reparameterize the model or tighten its priors: no option is left to change.
    ChangeModel,
    /// Remove the predictor.
    RemovePredictor,
}

impl Remedy {
    /// The target acceptance probability that [`Self::RaiseTargetAcceptance`] sets.
    pub const RAISED_TARGET_ACCEPTANCE: f64 = 0.99;
    /// The factor by which [`Self::RunLonger`] multiplies the number of draws.
    pub const DRAW_FACTOR: u32 = 4;

    /// The `remedy` of a warning in JavaScript.
    pub fn name(self) -> &'static str {
        ["raise-target-acceptance", "run-longer", "raise-tree-depth", "use-nuts", "change-model", "remove-predictor"]
            [self as usize]
    }

    /// Changes `config`, the options of a run whose options were `original`. It is idempotent.
    pub(super) fn apply_to_config(self, original: &PosteriorConfig, max_draw_count: u32, config: &mut PosteriorConfig) {
        let sampler = &mut config.sampler;
        let longer_warmup = original.sampler.warmup.map(|count| (2 * count).clamp(1000, SamplerConfig::MAX_ITERATIONS));
        match self {
            Self::RaiseTargetAcceptance => {
                (sampler.target_acceptance, sampler.step_size) = (Some(Self::RAISED_TARGET_ACCEPTANCE), None);
                sampler.warmup = longer_warmup;
            }
            Self::RunLonger => {
                config.draw_count = (Self::DRAW_FACTOR * original.draw_count).max(1000).min(max_draw_count);
                sampler.warmup = longer_warmup;
            }
            Self::RaiseTreeDepth => {
                sampler.max_tree_depth = (original.sampler.max_tree_depth + 2).min(SamplerConfig::MAX_TREE_DEPTH);
            }
            Self::UseNuts => *sampler = SamplerConfig::new(Algorithm::Nuts),
            Self::ChangeModel | Self::RemovePredictor => {}
        }
    }
}

/// A problem, its worst case and its remedy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Warning {
    /// What is wrong.
    pub problem: Problem,
    /// The number that [`Problem`] describes.
    pub value: f64,
    /// The parameter with the worst diagnostic, or the weight of the first collinear predictor.
    pub parameter: Option<ParameterName>,
    /// What to change.
    pub remedy: Remedy,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (value, name) = (self.value, self.parameter.unwrap_or(ParameterName::scalar("")));
        match self.problem {
            Problem::Divergences => write!(f, "{value} of the transitions diverged, so the estimates may be biased"),
            Problem::HighRHat => write!(f, "R-hat of {name} is {value:.3}, above 1.01, so the chains disagree"),
            Problem::LowEffectiveSize => {
                write!(f, "the effective sample size of {name} is {value:.0}, below 100 times the number of chains")
            }
            Problem::MaxTreeDepth => write!(f, "{value} of the trajectories were truncated at maxTreeDepth"),
            Problem::CollinearPredictor => write!(
                f,
                "the predictor of {name} is constant or a linear combination of earlier ones, so only the prior \
                 separates their weights"
            ),
        }?;
        f.write_str(match self.remedy {
            Remedy::RaiseTargetAcceptance => "; raise targetAcceptance to 0.99",
            Remedy::RunLonger => "; raise warmup and draws",
            Remedy::RaiseTreeDepth => "; raise maxTreeDepth",
            Remedy::UseNuts => "; use the algorithm \"nuts\"",
            Remedy::ChangeModel => "; reparameterize the model or use more informative priors",
            Remedy::RemovePredictor => "; remove that predictor",
        })
    }
}
