//! What the figure keeps of a posterior: every parameter's summary, and the draws that it plots.

use bayescope::sampler::{Draws, ParameterSummary};
use bayescope_scene::Message;
use bayescope_scene::interval::Interval;

use crate::monte_carlo::convergence::Convergence;
use crate::monte_carlo::mark_cache::MarkCache;
use crate::monte_carlo::posterior_run::PosteriorRun;

/// The maximum number of groups that have a row or a curve of their own.
pub const MAX_LISTED_GROUPS: usize = 30;

pub struct Summary {
    pub mean: f64,
    pub sd: f64,
    /// The equal-tailed 95 % interval.
    pub interval: Interval,
}

impl Summary {
    pub fn from_draws(values: &[f64]) -> Self {
        let (count, (low, high)) = (values.len() as f64, Draws::compute_interval(values, 0.95));
        let mean = values.iter().sum::<f64>() / count;
        let variance = values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count;
        Self { mean, sd: variance.sqrt(), interval: Interval::new(low, high) }
    }
}

#[derive(Default)]
pub struct Fit {
    /// Of μ, τ and each group's effect.
    pub summaries: Vec<Summary>,
    /// The draws of μ, τ and each listed group's effect, one chain after another.
    pub draws: Vec<Vec<f64>>,
    pub chain_length: usize,
    /// The indices in `draws` of the divergent transitions.
    pub divergent_draws: Vec<usize>,
    /// A preview has none.
    pub convergence: Option<Convergence>,
    pub marks: MarkCache,
}

impl Fit {
    pub fn from_run(run: &PosteriorRun) -> Result<Self, Message> {
        let posterior = run.posterior()?;
        let summarize = |&ParameterSummary { mean, sd, interval: (low, high), .. }| Summary {
            mean,
            sd,
            interval: Interval::new(low, high),
        };
        let (chain_length, mut divergent_draws) = (posterior.config.draw_count as usize, Vec::new());
        for (index, chain) in posterior.chains.iter().enumerate() {
            divergent_draws.extend(chain.divergent_draws.iter().map(|&draw| index * chain_length + draw as usize));
        }
        let kept_count = posterior.parameters.len().min(2 + MAX_LISTED_GROUPS);
        Ok(Self {
            summaries: posterior.parameters.iter().map(summarize).collect(),
            draws: (0..kept_count).map(|index| posterior.draws.parameter(index).to_vec()).collect(),
            chain_length,
            divergent_draws,
            convergence: run.diagnose(),
            marks: MarkCache::default(),
        })
    }
}
