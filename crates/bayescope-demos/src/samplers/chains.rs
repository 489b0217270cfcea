//! The chains of one algorithm, and their repetition with a remedy.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::nonconjugate::Expression;
use bayescope::sampler::{Algorithm, ChainState, LogDensity, MetricKind, Remedy, Sampler, SamplerConfig, Warning};
use bayescope_scene::Message;

use super::diagnosis::Diagnosis;
use super::parameters::{ALGORITHM_LABELS, get_algorithm_index};
use crate::monte_carlo::deadline::Deadline;
use crate::monte_carlo::recorded_chain::{RecordedChain, compute_chains};
use crate::sampler_messages::describe_error;

/// A run that cost more than this, in the nanoseconds of [`LogDensity::evaluation_cost`], is not repeated.
const MAX_RETRIED_COST: f64 = 2e8;
const MAX_STABLE_ENERGY_ERROR: f64 = 2.0;

/// What every algorithm of a scene shares.
pub struct RunSetup {
    pub density: Rc<Expression>,
    pub starts: Vec<[f64; 2]>,
    pub seed: u32,
}

pub struct AlgorithmRun {
    config: SamplerConfig,
    iteration_count: usize,
    chains: Vec<RecordedChain>,
    /// The diagnoses at geometrically spaced iterations, as far as they have been needed.
    spaced_diagnoses: RefCell<Vec<Diagnosis>>,
    latest_diagnosis: Cell<Option<Diagnosis>>,
    /// The chain index, the iteration and the position of each divergence that has been located.
    divergences: RefCell<Vec<(usize, u32, [f64; 2])>>,
    /// The run that replaces this one at its last iteration.
    retry: Option<Box<Self>>,
}

impl AlgorithmRun {
    pub fn new(setup: &RunSetup, config: SamplerConfig, iteration_count: usize) -> Result<Self, Message> {
        let sampler = Sampler::new(setup.density.clone(), config).map_err(describe_error)?;
        let mut chains = Vec::new();
        for (index, start) in setup.starts.iter().enumerate() {
            chains.push(RecordedChain::new(sampler.for_chain(index as u32).with_start(start.to_vec())?, setup.seed, 1));
        }
        let (spaced_diagnoses, latest_diagnosis, divergences) = Default::default();
        Ok(Self { config, iteration_count, chains, spaced_diagnoses, latest_diagnosis, divergences, retry: None })
    }

    pub fn algorithm(&self) -> Algorithm {
        self.config.algorithm
    }

    pub fn compute_until(&mut self, iteration: usize, deadline: Deadline) -> Progress<()> {
        compute_chains(&mut self.chains, iteration, deadline)
    }

    /// If this finished run has not converged, computes another with the remedy, unless that is another algorithm.
    pub fn compute_retry(&mut self, setup: &RunSetup, deadline: Deadline) -> Progress<()> {
        if self.retry.is_none() {
            self.retry = self.create_retry(setup).map(Box::new);
        }
        self.retry.as_mut().map_or(Progress::Done(()), |retry| retry.compute_until(retry.iteration_count, deadline))
    }

    fn create_retry(&self, setup: &RunSetup) -> Option<Self> {
        let diagnosis = self.select_chains(self.iteration_count).diagnose()?;
        if diagnosis.evaluation_count * setup.density.evaluation_cost() as f64 > MAX_RETRIED_COST {
            return None;
        }
        let mut config = self.config;
        let iteration_count = match diagnosis.find_warning(config.algorithm)?.remedy {
            Remedy::RaiseTargetAcceptance => {
                (config.step_size, config.metric) = (None, MetricKind::Auto);
                config.target_acceptance = Some(Remedy::RAISED_TARGET_ACCEPTANCE);
                2 * self.iteration_count
            }
            Remedy::RunLonger => Remedy::DRAW_FACTOR as usize * self.iteration_count,
            _ => return None,
        };
        config.warmup = Some(iteration_count as u32 / 2);
        Self::new(setup, config, iteration_count).ok()
    }

    /// The chains as far as `iteration`, which has been computed.
    pub fn select_chains(&self, iteration: usize) -> ChainGroup<'_> {
        if let Some(retry) = self.retry.as_ref().filter(|_| iteration == self.iteration_count) {
            return ChainGroup { is_retry: true, ..retry.select_chains(retry.iteration_count) };
        }
        let chains = self.chains.iter().enumerate();
        let chains = chains.filter_map(|(index, chain)| Some((index, chain.list_states(iteration).ok()?))).collect();
        ChainGroup { run: self, algorithm: self.algorithm(), iteration, chains, is_retry: false }
    }
}

/// One algorithm's chains at one iteration.
pub struct ChainGroup<'a> {
    run: &'a AlgorithmRun,
    pub algorithm: Algorithm,
    pub iteration: usize,
    /// The index and the states up to `iteration` of each chain that could be initialized.
    pub chains: Vec<(usize, &'a [ChainState])>,
    pub is_retry: bool,
}

impl ChainGroup<'_> {
    pub fn get_name(&self) -> Message {
        ALGORITHM_LABELS[get_algorithm_index(self.algorithm)].into()
    }

    pub fn get_sampler(&self, chain_index: usize) -> &Sampler {
        self.run.chains[chain_index].sampler()
    }

    /// The last position at which the energy error was still small, in the divergent `iteration` of a chain. The draw of
    /// that iteration may be far from it.
    pub fn locate_divergence(&self, chain_index: usize, iteration: u32, seed: u32) -> [f64; 2] {
        let mut divergences = self.run.divergences.borrow_mut();
        if let Some(known) = divergences.iter().find(|known| (known.0, known.1) == (chain_index, iteration)) {
            return known.2;
        }
        let chain = &self.run.chains[chain_index];
        let start = &chain.states()[iteration as usize - 1];
        let steps = chain.sampler().trace_iteration(start, seed).steps;
        let is_forward = steps.last().is_some_and(|step| step.time_index > 0);
        let mut branch = steps.iter().filter(|step| (step.time_index > 0) == is_forward);
        let stable = branch.rfind(|step| step.energy_error.abs() < MAX_STABLE_ENERGY_ERROR);
        let position = stable.map_or(start.position(), |step| &step.position);
        divergences.push((chain_index, iteration, [position[0], position[1]]));
        [position[0], position[1]]
    }

    /// The index of a chain that could not be initialized.
    pub fn find_failed_chain(&self) -> Option<usize> {
        self.run.chains.iter().position(|chain| chain.states().len() <= self.iteration)
    }

    /// `None` for an approximation, or with too few draws.
    pub fn diagnose(&self) -> Option<Diagnosis> {
        if !self.algorithm.is_markov_chain() {
            return None;
        }
        let cached = self.run.latest_diagnosis.get().filter(|diagnosis| diagnosis.iteration == self.iteration);
        self.run.latest_diagnosis.set(cached.or_else(|| Diagnosis::new(&self.chains, self.iteration)));
        self.run.latest_diagnosis.get()
    }

    /// The verdict on a finished run.
    pub fn find_warning(&self) -> Option<Warning> {
        self.diagnose().filter(|_| self.iteration == self.run.iteration_count)?.find_warning(self.algorithm)
    }

    /// Diagnoses at increasing iterations, the last of which is the current one.
    pub fn list_diagnoses(&self) -> Vec<Diagnosis> {
        let Some(current) = self.diagnose() else { return Vec::new() };
        let mut spaced = self.run.spaced_diagnoses.borrow_mut();
        loop {
            let next = spaced.last().map_or(8, |last| last.iteration * 3 / 2);
            let diagnosis = (next < self.iteration).then(|| Diagnosis::new(&self.chains, next));
            let Some(diagnosis) = diagnosis.flatten() else { break };
            spaced.push(diagnosis);
        }
        spaced.iter().copied().take_while(|diagnosis| diagnosis.iteration < self.iteration).chain([current]).collect()
    }
}
