//! Poisson components, with a gamma prior over the rate.

use super::traits::{Cluster, Family, Marginals};
use crate::mixture::block::{Block, Row, row_as_scalars};
use crate::mixture::collapsed::{PoissonCache, PredictiveCache};
use crate::mixture::gaussian_statistic::Scratch;
use crate::mixture::score::{Score, ScoreFunction};
use crate::{Conjugate, Counts, Gamma, NegativeBinomial, PoissonModel, Rng, Statistic, Support, Univariate};

/// The logarithm of a Poisson's rate, which stays finite when the rate underflows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LogRate(pub f64);

impl LogRate {
    /// The rate itself.
    pub fn rate(self) -> f64 {
        libm::exp(self.0)
    }
}

impl Family for Gamma {
    type Parameters = LogRate;
    type Predictive = NegativeBinomial;
    type Statistic = (PoissonModel, Counts);

    fn column_count(&self) -> usize {
        1
    }

    #[inline]
    fn support(&self) -> Support {
        PoissonModel::new(*self).support()
    }

    fn mixture_kind(&self) -> &'static str {
        "poisson-mixture"
    }

    #[inline]
    fn predictive(&self) -> NegativeBinomial {
        self.predictive()
    }

    #[inline]
    fn sample_parameters(&self, rng: &mut Rng) -> LogRate {
        LogRate(self.sample_log(rng))
    }

    #[inline]
    fn create_statistic(&self) -> Self::Statistic {
        let model = PoissonModel::new(*self);
        let counts = model.empty();
        (model, counts)
    }

    #[inline(never)]
    fn accumulate((_, counts): &mut Self::Statistic, block: &Block, weights: &Row, _: &mut Scratch) {
        let [values, weights] = [&block.coordinates[0], weights].map(|row| &row_as_scalars(row)[..block.len]);
        counts.merge(&Counts::weighted(values, weights));
    }

    #[inline]
    fn compute_cluster((model, counts): &Self::Statistic) -> Cluster<Self> {
        let (log_evidence, distribution) = (model.log_evidence(counts), model.posterior(counts));
        Cluster { count: counts.weight(), log_evidence, distribution }
    }

    #[inline]
    fn expected_score(&self, offset: f64) -> Score {
        Score { offset: offset - self.mean(), function: ScoreFunction::Linear { slope: self.expected_log() } }
    }

    #[inline]
    fn predictive_score(&self, offset: f64) -> Score {
        Score { offset, function: ScoreFunction::Counts(self.predictive(), NegativeBinomial::log_density) }
    }

    #[inline]
    fn likelihood_score(log_rate: &LogRate, offset: f64) -> Score {
        Score { offset: offset - log_rate.rate(), function: ScoreFunction::Linear { slope: log_rate.0 } }
    }

    #[inline]
    fn create_predictive_cache((model, _): &Self::Statistic, clusters: &[(f64, &Self)]) -> Box<dyn PredictiveCache> {
        Box::new(PoissonCache::new(*model.prior(), clusters))
    }

    /// Anscombe's variance-stabilizing transform.
    fn whiten(&self, point: &mut [f64]) {
        point[0] = (point[0] + 0.375).sqrt();
    }

    #[inline]
    fn whitened_score(&self, center: &[f64]) -> Score {
        Self::likelihood_score(&LogRate(2.0 * libm::log(center[0])), 0.0)
    }
}

impl Marginals for Gamma {
    type Mean = Self;

    fn mean_marginals(&self) -> Vec<Self> {
        vec![*self]
    }

    fn estimate_moments(&self, _: usize) -> (f64, f64) {
        (self.mean(), self.mean())
    }
}
