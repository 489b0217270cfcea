//! A multivariate Gaussian's mean, when its precision is known (section 3.4.1).

use crate::math::special::LN_2PI;
use crate::math::vector::{difference, dot, scaled};
use crate::{Conjugate, Moments, MvGaussian, PositiveDefinite, Result, Statistic, Support, check};

/// x ~ N(μ, Λ⁻¹), μ ~ N(m, Λ\_μ⁻¹).
#[derive(Clone, Debug, PartialEq)]
pub struct MvGaussianMeanModel {
    precision: PositiveDefinite,
    prior: MvGaussian,
}

impl MvGaussianMeanModel {
    /// The model with this known precision and this prior.
    pub fn new(precision: PositiveDefinite, prior: MvGaussian) -> Result<Self> {
        check::square_matrix("precision", precision.dimension(), prior.dimension())?;
        Ok(Self { precision, prior })
    }

    /// The known precision, Λ.
    pub fn precision(&self) -> &PositiveDefinite {
        &self.precision
    }

    /// The posterior precision, the posterior mean minus the prior mean, and the sample mean minus the posterior mean.
    fn compute_mean_shifts(&self, data: &Moments) -> (PositiveDefinite, Vec<f64>, Vec<f64>) {
        let precision = self.prior.precision.add_scaled(data.weight(), &self.precision);
        let offset = difference(data.mean(), &self.prior.mean);
        let from_prior = precision.solve(&self.precision.mul_vector(&scaled(&offset, data.weight())));
        let to_data = precision.solve(&self.prior.precision.mul_vector(&offset));
        (precision, from_prior, to_data)
    }
}

impl Conjugate for MvGaussianMeanModel {
    type Statistic = Moments;
    type Posterior = MvGaussian;
    type Predictive = MvGaussian;

    fn prior(&self) -> &MvGaussian {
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

    fn posterior(&self, data: &Moments) -> MvGaussian {
        let (precision, from_prior, to_data) = self.compute_mean_shifts(data);
        // Offset from the nearer of the two means, so that a distant prior causes no cancellation.
        let coordinate = |i: usize| {
            if from_prior[i].abs() <= to_data[i].abs() {
                self.prior.mean[i] + from_prior[i]
            } else {
                data.mean()[i] - to_data[i]
            }
        };
        MvGaussian { mean: (0..self.dimension()).map(coordinate).collect(), precision }
    }

    fn predictive(&self, distribution: &MvGaussian) -> MvGaussian {
        MvGaussian {
            mean: distribution.mean.clone(),
            precision: self.precision.inverse().add_scaled(1.0, &distribution.covariance()).inverse(),
        }
    }

    fn log_evidence(&self, data: &Moments) -> f64 {
        let (precision, from_prior, to_data) = self.compute_mean_shifts(data);
        let quadratic_term = dot(&self.precision.entries(), data.scatter())
            + data.weight() * self.precision.quadratic_form(&to_data)
            + self.prior.precision.quadratic_form(&from_prior);
        let log_normalizer = self.precision.log_det() - self.dimension() as f64 * LN_2PI;
        0.5 * (data.weight() * log_normalizer + (self.prior.precision.log_det() - precision.log_det()) - quadratic_term)
    }
}
