//! Several Markov chains in slices. If they do not converge, they run once more with the remedies applied.

use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::sampler::{LogDensity, Posterior, PosteriorConfig, PosteriorSampler, Remedy};
use bayescope_scene::message::Message;

use super::convergence::Convergence;
use super::deadline::Deadline;
use crate::sampler_messages::describe_error;

/// A run that cost more than this, in the nanoseconds of [`LogDensity::evaluation_cost`], is not repeated.
const MAX_RETRIED_COST: u64 = 2_000_000_000;

pub struct PosteriorRun {
    density: Rc<dyn LogDensity>,
    sampler: Result<PosteriorSampler, Message>,
    max_retried_evaluation_count: u64,
    is_retry: bool,
}

impl PosteriorRun {
    /// A run with more evaluations than `max_retried_evaluation_count` is not repeated, since remedies multiply them.
    pub fn new(density: Rc<dyn LogDensity>, config: PosteriorConfig, max_retried_evaluation_count: u64) -> Self {
        let affordable_count = MAX_RETRIED_COST / density.evaluation_cost().max(1) as u64;
        Self {
            sampler: PosteriorSampler::new(density.clone(), config).map_err(describe_error),
            density,
            max_retried_evaluation_count: max_retried_evaluation_count.min(affordable_count),
            is_retry: false,
        }
    }

    pub fn compute_until(&mut self, deadline: Deadline) -> Progress<()> {
        while let Ok(sampler) = &mut self.sampler {
            match sampler.advance() {
                Ok(Progress::Pending(fraction)) if deadline.has_passed() => {
                    return Progress::Pending(fraction.min(0.999));
                }
                Ok(Progress::Pending(_)) => {}
                Ok(Progress::Done(())) => {
                    let Some(config) = self.create_retry_config() else { break };
                    *self = Self { is_retry: true, ..Self::new(self.density.clone(), config, 0) };
                }
                Err(error) => self.sampler = Err(describe_error(error)),
            }
        }
        Progress::Done(())
    }

    /// The result, once [`Self::compute_until`] has finished.
    pub fn posterior(&self) -> Result<&Posterior, Message> {
        self.sampler.as_ref().map_err(Message::clone)?.posterior().ok_or_else(|| "problem.mismatch".into())
    }

    /// The leading parameters of every draw, as many as the density has coordinates.
    pub fn list_positions(&self) -> Result<Vec<Vec<f64>>, Message> {
        let draws = &self.posterior()?.draws;
        let columns: Vec<&[f64]> = (0..self.density.dimension()).map(|index| draws.parameter(index)).collect();
        Ok((0..draws.sample_count()).map(|draw| columns.iter().map(|column| column[draw]).collect()).collect())
    }

    /// The diagnostics, unless the run failed or has a single chain.
    pub fn diagnose(&self) -> Option<Convergence> {
        let posterior = self.posterior().ok().filter(|posterior| posterior.chains.len() > 1)?;
        Some(Convergence { is_retry: self.is_retry, ..Convergence::new(posterior, &*self.density) })
    }

    /// The remedied options. They never replace the algorithm that the user chose, which runs longer instead.
    fn create_retry_config(&self) -> Option<PosteriorConfig> {
        let posterior = self.posterior().ok()?;
        let evaluation_count: u64 = posterior.chains.iter().map(|chain| chain.evaluation_count).sum();
        if evaluation_count > self.max_retried_evaluation_count {
            return None;
        }
        let (original, remedied) = (posterior.config, posterior.create_remedied_config()?);
        let longer = PosteriorConfig { draw_count: Remedy::DRAW_FACTOR * original.draw_count, ..original };
        Some(if remedied.sampler.algorithm == original.sampler.algorithm { remedied } else { longer })
    }
}
