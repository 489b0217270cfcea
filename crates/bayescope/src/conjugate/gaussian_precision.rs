//! A Gaussian's precision, when its mean is known (section 3.3.2).

use libm::{log, log1p};

use crate::math::special::{LN_2PI, log_rising};
use crate::{Conjugate, Gamma, Moments, Result, Statistic, StudentT, Support, check};

/// x ~ N(μ, λ⁻¹), λ ~ Gam(a, b).
#[derive(Clone, Debug, PartialEq)]
pub struct GaussianPrecisionModel {
    mean: f64,
    prior: Gamma,
}

impl GaussianPrecisionModel {
    /// The model with this known mean and this prior.
    pub fn new(mean: f64, prior: Gamma) -> Result<Self> {
        Ok(Self { mean: check::finite("mean", mean)?, prior })
    }

    /// The known mean, μ.
    pub fn mean(&self) -> f64 {
        self.mean
    }
}

impl Conjugate for GaussianPrecisionModel {
    type Statistic = Moments;
    type Posterior = Gamma;
    type Predictive = StudentT;

    fn prior(&self) -> &Gamma {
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

    fn posterior(&self, data: &Moments) -> Gamma {
        posterior(self.prior, data, self.mean, data.weight())
    }

    fn predictive(&self, distribution: &Gamma) -> StudentT {
        StudentT { mean: self.mean, precision: distribution.mean(), dof: 2.0 * distribution.shape }
    }

    fn log_evidence(&self, data: &Moments) -> f64 {
        log_evidence(self.prior, data, self.mean, data.weight())
    }
}

/// (S + `shrinkage_weight` (x̄ − `center`)²) / 2.
fn compute_rate_increment(data: &Moments, center: f64, shrinkage_weight: f64) -> f64 {
    let d = data.mean()[0] - center;
    0.5 * (data.scatter()[0] + shrinkage_weight * d * d)
}

/// The posterior of the precision. `shrinkage_weight` is n for a known mean, and β n / (β + n) for an unknown one.
pub(super) fn posterior(prior: Gamma, data: &Moments, center: f64, shrinkage_weight: f64) -> Gamma {
    Gamma {
        shape: prior.shape + 0.5 * data.weight(),
        rate: prior.rate + compute_rate_increment(data, center, shrinkage_weight),
    }
}

pub(super) fn log_evidence(prior: Gamma, data: &Moments, center: f64, shrinkage_weight: f64) -> f64 {
    let half_weight = 0.5 * data.weight();
    let increment = compute_rate_increment(data, center, shrinkage_weight);
    log_rising(prior.shape, half_weight)
        - prior.shape * log1p(increment / prior.rate)
        - half_weight * (log(prior.rate + increment) + LN_2PI)
}
