//! Student's t distribution in any dimension.

use libm::{log, log1p};

use super::student_t::{log_peak, sample_scale_factor};
use crate::math::special::{beta_odds_quantile, hypot};
use crate::math::vector::{add_scaled, difference, select};
use crate::{PositiveDefinite, Result, Rng, StudentT, check};

/// St(x | μ, Λ, ν) ∝ (1 + (x − μ)ᵀ Λ (x − μ) / ν)^(−(ν + D) / 2).
#[derive(Clone, Debug, PartialEq)]
pub struct MvStudentT {
    pub(crate) mean: Vec<f64>,
    pub(crate) precision: PositiveDefinite,
    pub(crate) dof: f64,
}

impl MvStudentT {
    /// Checks the parameters.
    pub fn new(mean: Vec<f64>, precision: PositiveDefinite, dof: f64) -> Result<Self> {
        check::mean_and_matrix(&mean, "precision", precision.dimension())?;
        Ok(Self { mean, precision, dof: check::positive("dof", dof)? })
    }

    /// The center, μ.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// The inverse of the scale matrix, Λ.
    pub fn precision(&self) -> &PositiveDefinite {
        &self.precision
    }

    /// The degrees of freedom, ν.
    pub fn dof(&self) -> f64 {
        self.dof
    }

    /// The number of coordinates.
    pub fn dimension(&self) -> usize {
        self.mean.len()
    }

    /// The covariance, which exists above 2 degrees of freedom.
    pub fn covariance(&self) -> Option<PositiveDefinite> {
        (self.dof > 2.0).then(|| self.precision.inverse().scaled(self.dof / (self.dof - 2.0)))
    }

    /// The log density at the center.
    pub fn log_peak(&self) -> f64 {
        log_peak(self.dimension(), self.precision.log_det(), self.dof)
    }

    /// The log density at a point.
    pub fn log_density(&self, x: &[f64]) -> f64 {
        let distance = self.precision.squared_distance(x, &self.mean) / self.dof;
        let log_base =
            if distance.is_finite() { log1p(distance) } else { self.log_squared_distance(x) - log(self.dof) };
        self.log_peak() - 0.5 * (self.dof + self.dimension() as f64) * log_base
    }

    /// The logarithm of a squared distance that may itself overflow.
    #[cold]
    fn log_squared_distance(&self, x: &[f64]) -> f64 {
        let whitened = self.precision.cholesky().transposed_mul_vector(&difference(x, &self.mean));
        2.0 * log(whitened.into_iter().fold(0.0, hypot).min(f64::INFINITY))
    }

    /// The distribution of the given distinct coordinates.
    pub fn marginal(&self, indices: &[usize]) -> Self {
        Self { mean: select(&self.mean, indices), precision: self.precision.marginal(indices), dof: self.dof }
    }

    /// The distribution of one coordinate.
    pub fn coordinate(&self, index: usize) -> StudentT {
        StudentT { mean: self.mean[index], precision: self.precision.marginal(&[index]).get(0, 0), dof: self.dof }
    }

    /// The radius r for which the ellipsoid (x − μ)ᵀ Λ (x − μ) ≤ r² holds `mass`.
    pub fn radius(&self, mass: f64) -> f64 {
        (self.dof * beta_odds_quantile(0.5 * self.dimension() as f64, 0.5 * self.dof, mass, 1.0 - mass)).sqrt()
    }

    /// One sample.
    pub fn sample(&self, rng: &mut Rng) -> Vec<f64> {
        let scale_factor = sample_scale_factor(self.dof, rng);
        add_scaled(&self.mean, scale_factor, &self.precision.unwhiten(&rng.normals(self.dimension())))
    }
}
