//! Gaussian components, with a Gaussian-Wishart prior over the mean and the precision.

use super::traits::{Cluster, Family, Marginals};
use crate::math::vector::add_scaled;
use crate::mixture::block::{Block, Row};
use crate::mixture::collapsed::{GaussianCache, PredictiveCache};
use crate::mixture::gaussian_statistic::{GaussianStatistic, Scratch};
use crate::mixture::score::Score;
use crate::{Conjugate, GaussianWishart, MvGaussian, MvStudentT, Rng, Statistic, StudentT, Support};

impl Family for GaussianWishart {
    type Parameters = MvGaussian;
    type Predictive = MvStudentT;
    type Statistic = GaussianStatistic;

    fn column_count(&self) -> usize {
        self.dimension()
    }

    fn support(&self) -> Support {
        Support::Real
    }

    fn mixture_kind(&self) -> &'static str {
        "gaussian-mixture"
    }

    #[inline]
    fn predictive(&self) -> MvStudentT {
        self.predictive()
    }

    #[inline]
    fn sample_parameters(&self, rng: &mut Rng) -> MvGaussian {
        self.sample(rng)
    }

    #[inline]
    fn create_statistic(&self) -> GaussianStatistic {
        GaussianStatistic::empty(self)
    }

    #[inline]
    fn accumulate(statistic: &mut GaussianStatistic, block: &Block, weights: &Row, scratch: &mut Scratch) {
        statistic.accumulate(block, weights, scratch);
    }

    #[inline]
    fn compute_cluster(GaussianStatistic { model, moments, .. }: &GaussianStatistic) -> Cluster<Self> {
        let distribution = model.posterior(moments);
        let log_evidence = model.log_evidence_given(moments, &distribution);
        Cluster { count: moments.weight(), log_evidence, distribution }
    }

    #[inline]
    fn expected_score(&self, offset: f64) -> Score {
        let peak = self.precision_marginal.expected_log_det() - self.dimension() as f64 / self.beta;
        let root = (0.5 * self.dof()).sqrt();
        Score::quadratic(offset + 0.5 * peak, &self.mean, &|i, j| root * self.scale().factor(i, j), None)
    }

    #[inline]
    fn predictive_score(&self, offset: f64) -> Score {
        let t = self.predictive();
        let (root, power) = (t.dof.sqrt(), 0.5 * (t.dof + t.dimension() as f64));
        Score::quadratic(offset + t.log_peak(), &t.mean, &|i, j| t.precision.factor(i, j) / root, Some(power))
    }

    #[inline]
    fn likelihood_score(gaussian: &MvGaussian, offset: f64) -> Score {
        let factor = |i, j| std::f64::consts::FRAC_1_SQRT_2 * gaussian.precision.factor(i, j);
        Score::quadratic(offset + gaussian.log_peak(), &gaussian.mean, &factor, None)
    }

    #[inline]
    fn create_predictive_cache(empty: &GaussianStatistic, clusters: &[(f64, &Self)]) -> Box<dyn PredictiveCache> {
        Box::new(GaussianCache::new(empty, clusters))
    }

    /// Lᵀ (x − m), where W = L Lᵀ.
    #[inline]
    fn whiten(&self, point: &mut [f64]) {
        let scale = self.scale();
        for j in 0..point.len() {
            point[j] = (j..point.len()).map(|i| scale.factor(i, j) * (point[i] - self.mean[i])).sum();
        }
    }

    #[inline]
    fn whitened_score(&self, center: &[f64]) -> Score {
        let mean = add_scaled(&self.mean, 1.0, &self.scale().unwhiten(center));
        Score::quadratic(0.0, &mean, &|i, j| self.scale().factor(i, j), None)
    }
}

impl Marginals for GaussianWishart {
    type Mean = StudentT;

    #[inline]
    fn mean_marginals(&self) -> Vec<StudentT> {
        let joint = self.mean_marginal();
        (0..self.dimension()).map(|column| joint.coordinate(column)).collect()
    }

    /// The variance is that at the expected precision.
    #[inline]
    fn estimate_moments(&self, column: usize) -> (f64, f64) {
        (self.mean[column], self.precision_marginal.inverse_scale().get(column, column) / self.dof())
    }
}
