//! A Gaussian's mean and precision together (section 3.3.3).

use libm::log1p;

use super::{compute_shrinkage_weight, compute_weighted_mean, gaussian_precision};
use crate::{Conjugate, Gamma, GaussianGamma, Moments, Statistic, StudentT, Support};

/// x ~ N(μ, λ⁻¹), (μ, λ) ~ NG(m, β, a, b).
#[derive(Clone, Debug, PartialEq)]
pub struct GaussianModel {
    prior: GaussianGamma,
}

impl GaussianModel {
    /// The model with this prior.
    pub fn new(prior: GaussianGamma) -> Self {
        Self { prior }
    }
}

impl Conjugate for GaussianModel {
    type Statistic = Moments;
    type Posterior = GaussianGamma;
    type Predictive = StudentT;

    fn prior(&self) -> &GaussianGamma {
        &self.prior
    }

    fn dimension(&self) -> usize {
        1
    }

    fn support(&self) -> Support {
        Support::Real
    }

    fn empty(&self) -> Moments {
        Moments::empty(1)
    }

    fn posterior(&self, data: &Moments) -> GaussianGamma {
        let prior = &self.prior;
        let n = data.weight();
        let Gamma { shape, rate } = gaussian_precision::posterior(
            prior.precision_marginal(),
            data,
            prior.mean,
            compute_shrinkage_weight(prior.beta, n),
        );
        GaussianGamma {
            mean: compute_weighted_mean(prior.mean, prior.beta, data.mean()[0], n),
            beta: prior.beta + n,
            shape,
            rate,
        }
    }

    fn predictive(&self, distribution: &GaussianGamma) -> StudentT {
        GaussianGamma { beta: compute_shrinkage_weight(distribution.beta, 1.0), ..*distribution }.mean_marginal()
    }

    fn log_evidence(&self, data: &Moments) -> f64 {
        let prior = &self.prior;
        let n = data.weight();
        gaussian_precision::log_evidence(
            prior.precision_marginal(),
            data,
            prior.mean,
            compute_shrinkage_weight(prior.beta, n),
        ) - 0.5 * log1p(n / prior.beta)
    }
}
