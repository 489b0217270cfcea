//! A mixture run that always has a state.

use std::rc::Rc;

use super::classifier::Assignment;
use super::family::{ComponentDistribution, Family};
use super::inference::{Algorithm, MixtureInference, Start, State};
use super::model::MixtureModel;
use super::points::Points;
use super::summary::Summary;
use crate::Result;
use crate::iterative::{self, Iterative};

/// One algorithm at work on one data set. Its states follow from the seed, however its steps are grouped or sought.
pub struct Run<F: Family = ComponentDistribution>(iterative::Run<MixtureInference<F>>);

impl<F: Family> Run<F> {
    /// A run at iteration 0.
    pub fn new(
        model: &MixtureModel<F>,
        points: &Points,
        algorithm: Algorithm,
        seed: u32,
        start: Start,
    ) -> Result<Self> {
        iterative::Run::new(MixtureInference::new(model, points, algorithm, start)?, seed).map(Self)
    }

    /// Goes back, or forward, to a state that this run has given.
    pub fn restore(&mut self, state: State<F>) {
        self.0.restore(state.iteration, state);
    }

    /// The state after the last complete iteration.
    pub fn state(&self) -> &State<F> {
        self.0.state()
    }

    /// That state's plain object.
    pub fn summary(&self) -> Summary<F> {
        self.0.inference().summarize(self.state())
    }

    /// Each point's cluster, or its most probable one.
    pub fn labels(&self) -> Rc<Vec<u8>> {
        self.state().labels(self.0.inference().points())
    }

    /// For each cluster, every point's probability of it. A variational run gives its responsibilities. A sampler gives
    /// the cluster's fraction of the predictive density at the point, for this state alone.
    pub fn probabilities(&self) -> Vec<Vec<f64>> {
        let (state, inference) = (self.state(), self.0.inference());
        let mut probabilities = vec![vec![0.0; inference.points().len()]; state.posterior.clusters.len()];
        let classifier = match &state.assignment {
            Assignment::Responsibilities(classifier) => classifier.clone(),
            Assignment::Labels(_) if inference.algorithm().is_sampler() => {
                state.posterior.predictive_classifier().into()
            }
            Assignment::Labels(labels) => {
                labels.iter().enumerate().for_each(|(row, &label)| probabilities[usize::from(label)][row] = 1.0);
                return probabilities;
            }
        };
        classifier.for_each_responsibility(inference.points().columns(), &mut |first_row, cluster, values| {
            probabilities[cluster][first_row..][..values.len()].copy_from_slice(values);
        });
        probabilities
    }

    /// Finishes an iteration. If its numbers overflow, the state stays as it was.
    pub fn step(&mut self) -> Result<()> {
        self.0.step()
    }

    /// Works for less than about a millisecond, and returns whether that finished an iteration.
    pub fn advance(&mut self) -> Result<bool> {
        Ok(self.0.advance()?.is_done())
    }
}
