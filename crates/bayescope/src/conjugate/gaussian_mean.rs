//! A Gaussian's mean, when its precision is known (section 3.3.1).

use libm::{log, log1p};

use super::compute_weighted_mean;
use crate::math::special::LN_2PI;
use crate::{Conjugate, Gaussian, Moments, Result, Statistic, Support, check};

/// x ~ N(μ, λ⁻¹), μ ~ N(m, λ\_μ⁻¹).
#[derive(Clone, Debug, PartialEq)]
pub struct GaussianMeanModel {
    precision: f64,
    prior: Gaussian,
}

impl GaussianMeanModel {
    /// The model with this known precision and this prior.
    pub fn new(precision: f64, prior: Gaussian) -> Result<Self> {
        Ok(Self { precision: check::positive("precision", precision)?, prior })
    }

    /// The known precision, λ.
    pub fn precision(&self) -> f64 {
        self.precision
    }
}

impl Conjugate for GaussianMeanModel {
    type Statistic = Moments;
    type Posterior = Gaussian;
    type Predictive = Gaussian;

    fn prior(&self) -> &Gaussian {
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

    fn posterior(&self, data: &Moments) -> Gaussian {
        let data_precision = data.weight() * self.precision;
        Gaussian {
            mean: compute_weighted_mean(self.prior.mean, self.prior.precision, data.mean()[0], data_precision),
            precision: self.prior.precision + data_precision,
        }
    }

    fn predictive(&self, distribution: &Gaussian) -> Gaussian {
        Gaussian { mean: distribution.mean, precision: 1.0 / (1.0 / self.precision + 1.0 / distribution.precision) }
    }

    fn log_evidence(&self, data: &Moments) -> f64 {
        let data_precision = data.weight() * self.precision;
        let precision_ratio = data_precision / self.prior.precision;
        let d = data.mean()[0] - self.prior.mean;
        let quadratic_term = self.precision * data.scatter()[0] + data_precision / (1.0 + precision_ratio) * d * d;
        0.5 * (data.weight() * (log(self.precision) - LN_2PI) - log1p(precision_ratio) - quadratic_term)
    }
}
