//! What the algorithms need of a conjugate pair: accumulating its statistic, and scoring points by its posterior.

use std::fmt::Debug;

use crate::mixture::block::{Block, Row};
use crate::mixture::collapsed::PredictiveCache;
use crate::mixture::gaussian_statistic::Scratch;
use crate::mixture::score::Score;
use crate::plain::Plain;
use crate::{Rng, Support, Univariate};

/// One cluster's posterior, given its points.
#[derive(Clone, Debug, PartialEq)]
pub struct Cluster<F> {
    /// The number of its points, or the sum of their responsibilities.
    pub count: f64,
    /// ln p(its points).
    pub log_evidence: f64,
    /// The conjugate posterior over its parameters.
    pub distribution: F,
}

impl<F> Cluster<F> {
    /// Whether it holds at least about one point.
    pub fn is_occupied(&self) -> bool {
        self.count >= 0.5
    }
}

/// A conjugate distribution over one component's parameters. The hidden items are the kernels' interface.
pub trait Family: Clone + Debug + PartialEq + Plain + 'static {
    /// One value of a component's parameters.
    type Parameters: Clone + Debug + PartialEq;
    /// The distribution of a component's next point.
    type Predictive: Plain;
    /// The prior, with the sufficient statistic of one cluster's points.
    #[doc(hidden)]
    type Statistic: Clone + Debug;

    /// The number of data columns.
    fn column_count(&self) -> usize;

    /// The values that data may take.
    fn support(&self) -> Support;

    /// The `kind` of the mixture's plain object.
    fn mixture_kind(&self) -> &'static str;

    /// Negative binomial, or Student's t.
    fn predictive(&self) -> Self::Predictive;

    /// One sample of the parameters.
    fn sample_parameters(&self, rng: &mut Rng) -> Self::Parameters;

    #[doc(hidden)]
    fn create_statistic(&self) -> Self::Statistic;

    #[doc(hidden)]
    fn accumulate(statistic: &mut Self::Statistic, block: &Block, weights: &Row, scratch: &mut Scratch);

    #[doc(hidden)]
    fn compute_cluster(statistic: &Self::Statistic) -> Cluster<Self>;

    /// `offset` plus the expected log likelihood.
    #[doc(hidden)]
    fn expected_score(&self, offset: f64) -> Score;

    /// `offset` plus the log predictive density, with every constant included.
    #[doc(hidden)]
    fn predictive_score(&self, offset: f64) -> Score;

    /// `offset` plus the log likelihood.
    #[doc(hidden)]
    fn likelihood_score(parameters: &Self::Parameters, offset: f64) -> Score;

    /// `clusters` has each cluster's count and posterior.
    #[doc(hidden)]
    fn create_predictive_cache(empty: &Self::Statistic, clusters: &[(f64, &Self)]) -> Box<dyn PredictiveCache>;

    /// Maps a point to coordinates in which this prior expects every cluster to be spherical and equally wide.
    #[doc(hidden)]
    fn whiten(&self, point: &mut [f64]);

    /// The log likelihood of such a cluster at `center`, which is in whitened coordinates.
    #[doc(hidden)]
    fn whitened_score(&self, center: &[f64]) -> Score;
}

/// A family whose components have a mean and a variance in each column.
pub trait Marginals: Family {
    /// The distribution of one coordinate of a component's mean.
    type Mean: Univariate + Clone;

    /// That distribution for each column.
    fn mean_marginals(&self) -> Vec<Self::Mean>;

    /// A point estimate of the component's mean and variance in `column`.
    fn estimate_moments(&self, column: usize) -> (f64, f64);
}
