//! A mixture model: one prior for every component, and a Dirichlet over the mixing weights.

use std::rc::Rc;

use super::accumulator::ClusterAccumulator;
use super::block::{Block, Row};
use super::family::{ComponentDistribution, Family};
use super::gaussian_statistic::Scratch;
use super::limits::{MAX_CLUSTERS, MAX_DIMENSION};
use super::points::Points;
use super::posterior::Posterior;
use crate::{Dirichlet, Error, Gamma, GaussianWishart, Requirement, Result, Support, check};

/// π ~ Dir(α), θₖ ~ prior, sₙ ~ Cat(π), xₙ ~ p(x | θ of cluster sₙ).
#[derive(Clone, Debug)]
pub struct MixtureModel<F: Family = ComponentDistribution> {
    prior: F,
    pub(super) empty: F::Statistic,
    weights: Dirichlet,
}

impl MixtureModel {
    /// A mixture of Poissons (section 4.3), with a cluster for each entry of `weights`.
    pub fn poisson(prior: Gamma, weights: Dirichlet) -> Result<Self> {
        Self::new(prior.into(), weights)
    }

    /// A mixture of Gaussians (section 4.4), with a cluster for each entry of `weights`.
    pub fn gaussian(prior: GaussianWishart, weights: Dirichlet) -> Result<Self> {
        Self::new(prior.into(), weights)
    }
}

impl<F: Family> MixtureModel<F> {
    /// A mixture whose family is the type of `prior`, with a cluster for each entry of `weights`.
    pub fn new(prior: F, weights: Dirichlet) -> Result<Self> {
        check::length_between("prior.mean", prior.column_count(), 1, MAX_DIMENSION)?;
        check::length_between("weights.alpha", weights.alpha.len(), 1, MAX_CLUSTERS)?;
        Ok(Self { empty: prior.create_statistic(), prior, weights })
    }

    /// The same prior for `cluster_count` clusters, each with the first cluster's α.
    pub fn with_cluster_count(&self, cluster_count: usize) -> Result<Self> {
        Self::new(self.prior.clone(), Dirichlet::new(vec![self.weights.alpha[0]; cluster_count])?)
    }

    /// Every component's prior.
    pub fn prior(&self) -> &F {
        &self.prior
    }

    /// The prior over the mixing weights.
    pub fn weights(&self) -> &Dirichlet {
        &self.weights
    }

    /// K.
    pub fn cluster_count(&self) -> usize {
        self.weights.alpha.len()
    }

    /// The number of data columns.
    pub fn dimension(&self) -> usize {
        self.prior.column_count()
    }

    /// The values that data may take.
    pub fn support(&self) -> Support {
        self.prior.support()
    }

    /// Checks columns of data, and prepares them for any model with this support and dimension.
    pub fn points(&self, columns: impl Into<Rc<[Vec<f64>]>>) -> Result<Points> {
        Points::new(columns.into(), self.dimension(), self.support())
    }

    /// The conjugate posterior given each point's cluster. A point whose label is K or more is left out.
    pub fn posterior_given_labels(&self, points: &Points, labels: &[u8]) -> Result<Posterior<F>> {
        self.check_points(points)?;
        check::length("labels", labels.len(), points.len())?;
        let mut statistics = ClusterStatistics::new(self);
        let mut accumulator = ClusterAccumulator::new(self.cluster_count(), points);
        accumulator.add(points, 0, labels, &mut statistics.as_sink());
        accumulator.finish(points, &mut statistics.as_sink());
        statistics.compute_posterior(&self.weights)
    }

    /// Checks that `points` were prepared by a model with this support and dimension.
    pub(crate) fn check_points(&self, points: &Points) -> Result<()> {
        check::length("data", points.columns().len(), self.dimension())?;
        if points.support == self.support() { Ok(()) } else { Err(Error::new("data", Requirement::SameSpace)) }
    }
}

/// Every cluster's sufficient statistic, during one pass over the points.
pub(super) struct ClusterStatistics<F: Family> {
    statistics: Vec<F::Statistic>,
    scratch: Scratch,
}

impl<F: Family> ClusterStatistics<F> {
    pub fn new(model: &MixtureModel<F>) -> Self {
        Self { statistics: vec![model.empty.clone(); model.cluster_count()], scratch: Scratch::default() }
    }

    /// The kernels take this in place of a type parameter, so that they are compiled here, for speed, and not in the
    /// calling crate.
    pub fn as_sink(&mut self) -> impl FnMut(usize, &Block, &Row) {
        |cluster, block, weights| F::accumulate(&mut self.statistics[cluster], block, weights, &mut self.scratch)
    }

    /// `weights` is the prior over the mixing weights.
    pub fn compute_posterior(&self, weights: &Dirichlet) -> Result<Posterior<F>> {
        let clusters: Vec<_> = self.statistics.iter().map(F::compute_cluster).collect();
        let counts: Vec<f64> = clusters.iter().map(|cluster| cluster.count).collect();
        let log_joint = clusters.iter().fold(weights.log_evidence(&counts), |sum, cluster| sum + cluster.log_evidence);
        if !log_joint.is_finite() {
            return Err(Error::new("data", Requirement::Representable));
        }
        let weights = Dirichlet { alpha: crate::math::vector::add_scaled(&weights.alpha, 1.0, &counts) };
        Ok(Posterior { weights, clusters, log_joint })
    }
}
