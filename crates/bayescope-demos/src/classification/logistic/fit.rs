//! The inference at one step: the chosen algorithm, and with two weights the exact posterior.

use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::sampler::{Algorithm, GaussianApproximation, LogDensity, PosteriorConfig, Sampler, SamplerConfig};
use bayescope_scene::message::Message;

use super::exact_grid::ExactGrid;
use crate::classification::sampling::{sample_approximation, thin_draws};
use crate::monte_carlo::convergence::Convergence;
use crate::monte_carlo::deadline::Deadline;
use crate::monte_carlo::mark_cache::MarkCache;
use crate::monte_carlo::posterior_run::PosteriorRun;
use crate::monte_carlo::recorded_chain::RecordedChain;

/// The fraction of the progress bar for the exact grid.
const GRID_PROGRESS: f64 = 0.1;

/// The amount of computation for one fit.
#[derive(Clone, Copy)]
pub struct Resolution {
    grid_side: usize,
    adam_step_count: u32,
    /// The number of independent draws from a Gaussian approximation.
    approximation_draw_count: usize,
    max_retried_evaluation_count: u64,
}

impl Resolution {
    pub const FINAL: Self = Self {
        grid_side: 56,
        adam_step_count: 1000,
        approximation_draw_count: 4000,
        max_retried_evaluation_count: 100_000,
    };
    pub const PREVIEW: Self =
        Self { grid_side: 36, adam_step_count: 200, approximation_draw_count: 400, max_retried_evaluation_count: 0 };
}

pub struct Fit {
    /// The weights of each draw. There is at least one.
    pub draws: Vec<Vec<f64>>,
    pub approximation: Option<Rc<GaussianApproximation>>,
    pub convergence: Option<Convergence>,
    pub exact: Option<ExactGrid>,
    /// The contours and bands, which change only with the fit.
    pub marks: MarkCache,
}

impl Fit {
    /// At most `max_count` evenly spaced draws.
    pub fn select_draws(&self, max_count: usize) -> Vec<&[f64]> {
        thin_draws(&self.draws, max_count)
    }
}

enum AlgorithmRun {
    Laplace,
    MeanField(Box<RecordedChain>),
    Markov(Box<PosteriorRun>),
}

pub struct FitRun {
    density: Rc<dyn LogDensity>,
    seed: u32,
    resolution: Resolution,
    /// It also locates the exact grid.
    laplace: RecordedChain,
    exact: Option<ExactGrid>,
    algorithm: AlgorithmRun,
}

impl FitRun {
    pub fn new(density: Rc<dyn LogDensity>, config: PosteriorConfig, resolution: Resolution) -> Result<Self, Message> {
        let seed = config.seed;
        let algorithm = match config.sampler.algorithm {
            Algorithm::Laplace => AlgorithmRun::Laplace,
            Algorithm::Variational => {
                let config = SamplerConfig { warmup: Some(resolution.adam_step_count), ..config.sampler };
                let sampler = Sampler::new(density.clone(), config)?;
                AlgorithmRun::MeanField(Box::new(RecordedChain::new(sampler, seed, resolution.adam_step_count)))
            }
            _ => {
                let run = PosteriorRun::new(density.clone(), config, resolution.max_retried_evaluation_count);
                AlgorithmRun::Markov(Box::new(run))
            }
        };
        let laplace =
            RecordedChain::new(Sampler::new(density.clone(), SamplerConfig::new(Algorithm::Laplace))?, seed, 1);
        Ok(Self { density, seed, resolution, laplace, exact: None, algorithm })
    }

    pub fn compute_until(&mut self, deadline: Deadline) -> Result<Progress<Fit>, Message> {
        if !self.laplace.compute_until(0, deadline).is_done() {
            return Ok(Progress::Pending(0.0));
        }
        let (laplace, side) = (self.laplace.get_approximation(0), self.resolution.grid_side);
        if let (Ok(laplace), 2) = (&laplace, self.density.dimension())
            && !self.exact.get_or_insert_with(|| ExactGrid::new(laplace, side)).compute_until(&*self.density, deadline)
        {
            return Ok(Progress::Pending(GRID_PROGRESS / 2.0));
        }
        let progress = match &mut self.algorithm {
            AlgorithmRun::Laplace => Progress::Done(()),
            AlgorithmRun::MeanField(run) => run.compute_until(1, deadline),
            AlgorithmRun::Markov(run) => run.compute_until(deadline),
        };
        if let Progress::Pending(fraction) = progress {
            return Ok(Progress::Pending(GRID_PROGRESS + (1.0 - GRID_PROGRESS) * fraction));
        }
        let (exact, marks) = (self.exact.take(), MarkCache::default());
        let approximation = match &self.algorithm {
            AlgorithmRun::Laplace => laplace?,
            AlgorithmRun::MeanField(run) => run.get_approximation(1)?,
            AlgorithmRun::Markov(run) => {
                let (draws, convergence) = (run.list_positions()?, run.diagnose());
                return Ok(Progress::Done(Fit { draws, approximation: None, convergence, exact, marks }));
            }
        };
        let draws = sample_approximation(&approximation, self.seed, self.resolution.approximation_draw_count);
        Ok(Progress::Done(Fit { draws, approximation: Some(approximation), convergence: None, exact, marks }))
    }
}
