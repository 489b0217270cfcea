//! A multivariate Gaussian's mean and precision together (section 3.4.3).

use libm::log1p;

use super::{compute_shrinkage_weight, compute_weighted_mean, mv_gaussian_precision};
use crate::{Conjugate, GaussianWishart, Moments, MvStudentT, Statistic, Support};

/// x ~ N(μ, Λ⁻¹), (μ, Λ) ~ NW(m, β, ν, W).
///
/// ```
/// use bayescope::{Conjugate, GaussianWishart, MvGaussianModel, PositiveDefinite};
/// let scale = PositiveDefinite::diagonal("scale", &[1.0, 0.01])?;
/// let model = MvGaussianModel::new(GaussianWishart::new(vec![3.0, 70.0], 0.1, 3.0, scale)?);
/// let data = model.summarise(&[&[3.6, 1.8, 3.3, 2.3], &[79.0, 54.0, 74.0, 62.0]])?;
/// let next = model.predictive(&model.posterior(&data));
/// assert!(next.precision().squared_distance(&[3.0, 70.0], next.mean()).sqrt() < next.radius(0.95));
/// # Ok::<(), bayescope::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct MvGaussianModel {
    prior: GaussianWishart,
}

impl MvGaussianModel {
    /// The model with this prior.
    pub fn new(prior: GaussianWishart) -> Self {
        Self { prior }
    }
}

impl Conjugate for MvGaussianModel {
    type Statistic = Moments;
    type Posterior = GaussianWishart;
    type Predictive = MvStudentT;

    fn prior(&self) -> &GaussianWishart {
        &self.prior
    }

    fn dimension(&self) -> usize {
        self.prior.dimension()
    }

    fn support(&self) -> Support {
        Support::Real
    }

    fn empty(&self) -> Moments {
        Moments::empty(self.dimension())
    }

    fn posterior(&self, data: &Moments) -> GaussianWishart {
        let prior = &self.prior;
        let n = data.weight();
        GaussianWishart {
            mean: prior
                .mean
                .iter()
                .zip(data.mean())
                .map(|(&m, &x)| compute_weighted_mean(m, prior.beta, x, n))
                .collect(),
            beta: prior.beta + n,
            precision_marginal: mv_gaussian_precision::posterior(
                &prior.precision_marginal,
                data,
                &prior.mean,
                compute_shrinkage_weight(prior.beta, n),
            ),
        }
    }

    fn predictive(&self, distribution: &GaussianWishart) -> MvStudentT {
        distribution.predictive()
    }

    fn log_evidence(&self, data: &Moments) -> f64 {
        self.log_evidence_given(data, &self.posterior(data))
    }

    fn log_evidence_given(&self, data: &Moments, posterior: &GaussianWishart) -> f64 {
        let prior = &self.prior;
        let n = data.weight();
        let prior_marginal = &prior.precision_marginal;
        let posterior_marginal = &posterior.precision_marginal;
        mv_gaussian_precision::log_evidence(
            prior_marginal,
            posterior_marginal,
            data,
            &prior.mean,
            compute_shrinkage_weight(prior.beta, n),
        ) - 0.5 * self.dimension() as f64 * log1p(n / prior.beta)
    }
}
