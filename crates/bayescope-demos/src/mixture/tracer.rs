//! What is kept of a mixture's states: the trace that charts are drawn from, and the clusters' colors.

use std::rc::Rc;

use bayescope::iterative::HeldOutScore;
use bayescope::mixture::{Algorithm, MixtureInference, ParameterSample, Posterior, State};
use bayescope_scene::iterative::{Checkpoint, CheckpointedRun, Tracer};

use super::component::Component;
use super::config::FitConfig;
use super::labels::{LabelPermutation, RELABEL_PENALTY, TIE_BREAK_PENALTY};

pub type MixtureRun<F> = CheckpointedRun<MixtureTracer<F>>;
pub type MixtureCheckpoint<F> = Checkpoint<MixtureTracer<F>>;

#[derive(Clone)]
pub struct MixtureTracer<F: Component> {
    pub algorithm: Algorithm,
    config: Rc<FitConfig<F>>,
    /// Over the averaged sweeps so far, once there are any.
    averaged_score: Option<HeldOutScore>,
}

#[derive(Clone)]
pub struct MixtureRecord<F> {
    pub posterior: Rc<Posterior<F>>,
    pub objective: f64,
    pub components: Rc<[ComponentValues]>,
    /// The mean log density of the held-out points, under the predictive that the page shows.
    pub held_out_score: Option<f64>,
}

/// One component's parameters, sampled or estimated.
pub struct ComponentValues {
    pub mixing_weight: f64,
    /// Each column's mean and variance.
    pub moments: Vec<(f64, f64)>,
}

impl ComponentValues {
    pub fn from_sample<F: Component>(sample: &ParameterSample<F>) -> Vec<Self> {
        let convert = |(parameters, &log_weight)| Self {
            mixing_weight: libm::exp(log_weight),
            moments: F::compute_moments(parameters),
        };
        sample.components.iter().zip(&sample.log_weights).map(convert).collect()
    }

    fn from_posterior<F: Component>(posterior: &Posterior<F>) -> Vec<Self> {
        let mut components = Vec::new();
        for (cluster, mixing_weight) in posterior.clusters.iter().zip(posterior.weights.mean()) {
            let columns = 0..cluster.distribution.column_count();
            let moments = columns.map(|column| cluster.distribution.estimate_moments(column)).collect();
            components.push(Self { mixing_weight, moments });
        }
        components
    }
}

impl<F: Component> MixtureTracer<F> {
    pub fn new(config: &Rc<FitConfig<F>>, algorithm: Algorithm) -> Self {
        Self { algorithm, config: config.clone(), averaged_score: None }
    }

    /// The parameters that Gibbs sampling samples from `state` for its next sweep. The other algorithms sample none.
    pub fn sample_parameters(&self, state: &State<F>) -> Option<ParameterSample<F>> {
        (self.algorithm == Algorithm::Gibbs)
            .then(|| state.posterior.sample_parameters(self.config.seed, state.iteration + 1))
    }

    /// `score` with the held-out points' densities under `posterior` added.
    fn add_to_score(&self, mut score: HeldOutScore, posterior: &Posterior<F>) -> HeldOutScore {
        if !self.config.held_out.is_empty() {
            score.add_sample(posterior.predictive_classifier().log_normalizers(&self.config.held_out));
        }
        score
    }
}

impl<F: Component> Tracer for MixtureTracer<F> {
    type Inference = MixtureInference<F>;
    type Record = MixtureRecord<F>;
    type Annotation = LabelPermutation;

    fn record(&mut self, state: &State<F>, is_averaged: bool) -> MixtureRecord<F> {
        let posterior = state.posterior.clone();
        if is_averaged {
            let score = self.averaged_score.take().unwrap_or_default();
            self.averaged_score = Some(self.add_to_score(score, &posterior));
        }
        let held_out_score = match &self.averaged_score {
            Some(score) => score.mean_log_density(),
            None => self.add_to_score(HeldOutScore::default(), &posterior).mean_log_density(),
        };
        let components = match self.sample_parameters(state) {
            Some(sample) => ComponentValues::from_sample(&sample),
            None => ComponentValues::from_posterior(&posterior),
        };
        MixtureRecord { posterior, objective: state.objective, components: components.into(), held_out_score }
    }

    fn annotate_precomputed(&self, state: &State<F>) -> LabelPermutation {
        let sorted = LabelPermutation::sort_by_mean(&state.posterior);
        let truth = self.config.truth.as_ref();
        truth.map_or(sorted, |truth| sorted.match_to_truth(&state.posterior, truth, TIE_BREAK_PENALTY))
    }

    fn annotate(&self, state: &State<F>, previous: LabelPermutation) -> LabelPermutation {
        let truth = self.config.truth.as_ref();
        truth.map_or(previous, |truth| previous.match_to_truth(&state.posterior, truth, RELABEL_PENALTY))
    }
}

/// The held-out score of the predictive at `checkpoint`, which is an average once a sampler's burn-in has ended.
pub fn compute_held_out_score<F: Component>(run: &MixtureRun<F>, checkpoint: &MixtureCheckpoint<F>) -> Option<f64> {
    match run.averaged_records(checkpoint.iteration).last() {
        Some(record) => record.value.held_out_score,
        None => run.tracer().add_to_score(HeldOutScore::default(), &checkpoint.state.posterior).mean_log_density(),
    }
}
