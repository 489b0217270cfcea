//! A multivariate Gaussian's precision, when its mean is known (section 3.4.2).

use std::f64::consts::LN_2;

use crate::math::special::{LN_2PI, log_rising};
use crate::math::vector::{add_scaled, difference};
use crate::{Conjugate, Moments, MvStudentT, PositiveDefinite, Result, Statistic, Support, Wishart, check};

/// x ~ N(μ, Λ⁻¹), Λ ~ W(ν, W).
#[derive(Clone, Debug, PartialEq)]
pub struct MvGaussianPrecisionModel {
    mean: Vec<f64>,
    prior: Wishart,
}

impl MvGaussianPrecisionModel {
    /// The model with this known mean and this prior.
    pub fn new(mean: Vec<f64>, prior: Wishart) -> Result<Self> {
        check::length("mean", mean.len(), prior.dimension())?;
        check::each("mean", &mean, check::finite)?;
        Ok(Self { mean, prior })
    }

    /// The known mean, μ.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }
}

impl Conjugate for MvGaussianPrecisionModel {
    type Statistic = Moments;
    type Posterior = Wishart;
    type Predictive = MvStudentT;

    fn prior(&self) -> &Wishart {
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

    fn posterior(&self, data: &Moments) -> Wishart {
        posterior(&self.prior, data, &self.mean, data.weight())
    }

    fn predictive(&self, distribution: &Wishart) -> MvStudentT {
        distribution.student_t(&self.mean, 1.0)
    }

    fn log_evidence(&self, data: &Moments) -> f64 {
        self.log_evidence_given(data, &self.posterior(data))
    }

    fn log_evidence_given(&self, data: &Moments, posterior: &Wishart) -> f64 {
        log_evidence(&self.prior, posterior, data, &self.mean, data.weight())
    }
}

/// The increment of W⁻¹, possibly singular: S + `shrinkage_weight` (x̄ − `center`)(x̄ − `center`)ᵀ.
fn compute_scatter_increment(data: &Moments, center: &[f64], shrinkage_weight: f64) -> PositiveDefinite {
    PositiveDefinite::from_cholesky(data.factor()).add_outer_product(shrinkage_weight, &difference(data.mean(), center))
}

/// The posterior of the precision. `shrinkage_weight` is n for a known mean, and β n / (β + n) for an unknown one.
pub(super) fn posterior(prior: &Wishart, data: &Moments, center: &[f64], shrinkage_weight: f64) -> Wishart {
    if data.weight() == 0.0 {
        return prior.clone();
    }
    let dof = prior.dof + data.weight();
    let offset = difference(data.mean(), center);
    let mut sum = add_scaled(&prior.inverse_scale.entries(), 1.0, data.scatter());
    for (row, a) in sum.chunks_exact_mut(offset.len()).zip(&offset) {
        row.iter_mut().zip(&offset).for_each(|(entry, b)| *entry += shrinkage_weight * (a * b));
    }
    let inverse_scale = PositiveDefinite::from_entries_unchecked(offset.len(), sum);
    match inverse_scale.well_conditioned_inverse() {
        Some(scale) => Wishart { dof, scale, inverse_scale },
        None => Wishart::with_inverse_scale(
            dof,
            prior.inverse_scale.add_scaled(1.0, &compute_scatter_increment(data, center, shrinkage_weight)),
        ),
    }
}

pub(super) fn log_evidence(
    prior: &Wishart,
    posterior: &Wishart,
    data: &Moments,
    center: &[f64],
    shrinkage_weight: f64,
) -> f64 {
    let half_weight = 0.5 * data.weight();
    let prior_log_det = prior.inverse_scale.log_det();
    let mut log_det_increment = posterior.inverse_scale.log_det() - prior_log_det;
    if log_det_increment <= 1.0 {
        log_det_increment =
            prior.inverse_scale.log_det_increment(&compute_scatter_increment(data, center, shrinkage_weight));
    }
    // Legendre's duplication formula merges two gamma functions whose arguments differ by ½.
    let gammas = |i: usize| {
        if i + 1 < prior.dimension() {
            log_rising(2.0 * prior.half_dof(i + 1), 2.0 * half_weight) - 2.0 * half_weight * LN_2PI
        } else {
            log_rising(prior.half_dof(i), half_weight) - half_weight * (LN_2PI - LN_2)
        }
    };
    let gammas: f64 = (0..prior.dimension()).step_by(2).map(gammas).sum();
    gammas - (0.5 * prior.dof + half_weight) * log_det_increment - half_weight * prior_log_det
}
