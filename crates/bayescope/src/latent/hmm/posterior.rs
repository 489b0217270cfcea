//! The conjugate posterior of a hidden Markov model's parameters, given q(S).

use super::chain::{Chain, ExpectedLogs};
use super::model::HmmModel;
use crate::Dirichlet;
use crate::latent::task::Budget;
use crate::math::vector::add_scaled;
use crate::mixture::block::{Block, Row};
use crate::mixture::gaussian_statistic::Scratch;
use crate::mixture::{Cluster, ComponentDistribution, Family, Points};

/// q(π) q(A) q(θ).
#[derive(Clone, Debug, PartialEq)]
pub struct HmmPosterior<F = ComponentDistribution> {
    /// Over the first state.
    pub initial: Dirichlet,
    /// For each state, over the state that follows it.
    pub transitions: Vec<Dirichlet>,
    /// For each state, over its emission parameters.
    pub components: Vec<Cluster<F>>,
}

impl<F: Family> HmmPosterior<F> {
    /// The optimal q for `chain`, and the ELBO of both.
    pub(super) async fn fit(model: &HmmModel<F>, points: &Points, chain: &Chain, budget: &Budget) -> (Self, f64) {
        let mut statistics = vec![model.prior().create_statistic(); model.state_count()];
        let scratch = &mut Scratch::default();
        let mut sink =
            |state: usize, block: &Block, weights: &Row| F::accumulate(&mut statistics[state], block, weights, scratch);
        chain.accumulate(points, &mut sink, budget).await;
        let components: Vec<_> = statistics.iter().map(F::compute_cluster).collect();
        budget
            .record_work(model.state_count() * (2 * points.columns().len().pow(3) + 200 * model.state_count() + 3000))
            .await;

        // With q conjugate to the expected statistics, every term of the bound but the entropy is a log evidence.
        let mut elbo = components.iter().fold(chain.entropy, |sum, component| sum + component.log_evidence);
        let mut update_dirichlet = |prior: &Dirichlet, counts: &[f64]| {
            elbo += prior.log_evidence(counts);
            Dirichlet { alpha: add_scaled(&prior.alpha, 1.0, counts) }
        };
        let initial = update_dirichlet(model.initial(), &chain.get_initial_counts());
        let transitions = (model.transitions().iter().zip(chain.transition_counts.chunks(model.state_count())))
            .map(|(prior, counts)| update_dirichlet(prior, counts))
            .collect();
        (Self { initial, transitions, components }, elbo)
    }

    pub(super) fn compute_expected_logs(&self) -> ExpectedLogs {
        ExpectedLogs {
            initial: self.initial.expected_logs(),
            transitions: self.transitions.iter().flat_map(Dirichlet::expected_logs).collect(),
            emissions: self.components.iter().map(|component| component.distribution.expected_score(0.0)).collect(),
        }
    }
}
