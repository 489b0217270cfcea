//! Partial pooling of estimates with known standard errors, as in the eight schools.

use libm::exp;

use super::MAX_GROUP_COUNT;
use crate::math::packed::compute_exponentials;
use crate::sampler::{Geometry, LogDensity, ParameterName, Tuning};
use crate::{Error, Gamma, Gaussian, Requirement, Result, Support, check};

/// The coordinates of the group means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Parameterization {
    /// (θⱼ − μ) / τ, which suits weak data.
    #[default]
    NonCentered,
    /// θⱼ, which suits strong data and otherwise forms a funnel with τ.
    Centered,
}

impl Parameterization {
    /// Every parameterization, in the order of [`Self::NAMES`].
    pub const ALL: [Self; 2] = [Self::NonCentered, Self::Centered];
    /// The values of the `parameterization` field.
    pub const NAMES: [&'static str; 2] = ["non-centered", "centered"];
}

/// yⱼ ~ N(θⱼ, standardErrorⱼ²) and θⱼ ~ N(μ, τ²).
#[derive(Clone, Debug, PartialEq)]
pub struct HierarchicalGaussianModel {
    /// The prior over μ.
    pub prior: Gaussian,
    /// The prior over τ.
    pub group_prior: Gamma,
    /// The coordinates of θ.
    pub parameterization: Parameterization,
}

/// The posterior of a [`HierarchicalGaussianModel`]. Its parameters are `mu`, `tau` and each `theta[j]`.
///
/// Its coordinates are μ, ln τ and the groups', all after standardizing the data by `center` and `scale`.
#[derive(Clone, Debug)]
pub struct HierarchicalGaussianDensity {
    parameterization: Parameterization,
    center: f64,
    scale: f64,
    prior_mean: f64,
    prior_precision: f64,
    group_prior: Gamma,
    /// Each group's estimate and its precision.
    observations: Vec<[f64; 2]>,
}

impl HierarchicalGaussianDensity {
    /// `data` is `[y, standardError]`.
    pub fn new(model: &HierarchicalGaussianModel, data: &[&[f64]]) -> Result<Self> {
        let count = Support::Real.check(2, data)?;
        check::length_between("data", count, 0, MAX_GROUP_COUNT).map_err(|error| error.in_column(0))?;
        let (prior, group_prior) = (&model.prior, model.group_prior);
        // The posterior of μ when τ is at its prior mean sets the origin, and the groups' spread about it the unit.
        let (mut weight_sum, mut weighted_sum) = (prior.precision(), prior.precision() * prior.mean());
        for (row, (&y, &error)) in data[0].iter().zip(data[1]).enumerate() {
            check::positive("data", error).map_err(|error| error.in_column(1).at_row(row))?;
            let weight = 1.0 / (error * error + group_prior.mean() * group_prior.mean());
            (weight_sum, weighted_sum) = (weight_sum + weight, weighted_sum + weight * y);
        }
        let center = weighted_sum / weight_sum;
        let square_sum: f64 =
            data[0].iter().zip(data[1]).map(|(y, error)| (y - center) * (y - center) + error * error).sum();
        let scale = (square_sum / count as f64).sqrt().min(group_prior.mean());
        let standardize = |(y, error): (&f64, &f64)| [(y - center) / scale, (scale / error) * (scale / error)];
        let observations: Vec<_> = data[0].iter().zip(data[1]).map(standardize).collect();
        if !observations.as_flattened().iter().all(|value| value.is_finite()) {
            return Err(Error::new("data", Requirement::Representable));
        }
        Ok(Self {
            parameterization: model.parameterization,
            center,
            scale,
            prior_mean: (prior.mean() - center) / scale,
            prior_precision: prior.precision() * scale * scale,
            group_prior: Gamma { shape: group_prior.shape, rate: group_prior.rate * scale },
            observations,
        })
    }
}

impl LogDensity for HierarchicalGaussianDensity {
    fn dimension(&self) -> usize {
        2 + self.observations.len()
    }

    fn compute_log_density(&self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let (mu, log_tau) = (position[0], position[1]);
        let [tau, _] = compute_exponentials([log_tau; 2]);
        let mut mu_gradient = self.prior_precision * (self.prior_mean - mu);
        let mut tau_gradient = self.group_prior.shape - self.group_prior.rate * tau;
        let mut log_density = self.group_prior.shape * log_tau - self.group_prior.rate * tau;
        let mut square_sum = mu_gradient * (self.prior_mean - mu);
        let groups = self.observations.iter().zip(&position[2..]).zip(&mut gradient[2..]);
        match self.parameterization {
            Parameterization::NonCentered => {
                for ((&[y, precision], &z), z_gradient) in groups {
                    let residual = y - mu - tau * z;
                    let score = precision * residual;
                    square_sum += score * residual + z * z;
                    mu_gradient += score;
                    tau_gradient += score * tau * z;
                    *z_gradient = score * tau - z;
                }
            }
            Parameterization::Centered => {
                let group_precision = 1.0 / (tau * tau);
                for ((&[y, precision], &theta), theta_gradient) in groups {
                    let (score, group_score) = (precision * (y - theta), group_precision * (theta - mu));
                    square_sum += score * (y - theta) + group_score * (theta - mu);
                    mu_gradient += group_score;
                    tau_gradient += group_score * (theta - mu) - 1.0;
                    *theta_gradient = score - group_score;
                }
                log_density -= self.observations.len() as f64 * log_tau;
            }
        }
        (gradient[0], gradient[1]) = (mu_gradient, tau_gradient);
        log_density - 0.5 * square_sum
    }

    fn global_dimension(&self) -> usize {
        2
    }

    fn evaluation_cost(&self) -> usize {
        50 + 3 * self.observations.len()
    }

    fn tuning(&self) -> Tuning {
        let geometry = match self.parameterization {
            Parameterization::NonCentered => Geometry::Unknown,
            // The density is unbounded as τ approaches 0.
            Parameterization::Centered => Geometry::Irregular,
        };
        Tuning { geometry, warmup: 500, target_acceptance: 0.93 }
    }

    fn parameter_names(&self) -> Vec<ParameterName> {
        let globals = ["mu", "tau"].map(ParameterName::scalar);
        globals.into_iter().chain(ParameterName::vector("theta", self.observations.len())).collect()
    }

    fn compute_parameters(&self, position: &[f64], parameters: &mut [f64]) {
        let (mu, tau) = (self.center + self.scale * position[0], self.scale * exp(position[1]));
        (parameters[0], parameters[1]) = (mu, tau);
        let (offset, factor) = match self.parameterization {
            Parameterization::NonCentered => (mu, tau),
            Parameterization::Centered => (self.center, self.scale),
        };
        parameters[2..].iter_mut().zip(&position[2..]).for_each(|(theta, x)| *theta = offset + factor * x);
    }
}
