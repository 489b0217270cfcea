//! The Gaussian distribution in any dimension.

use crate::math::special::{LN_2PI, gamma_quantile};
use crate::math::vector::{add_scaled, select};
use crate::{Gaussian, PositiveDefinite, Result, Rng, check};

/// N(x | μ, Λ⁻¹) = |Λ / 2π|^½ exp(−(x − μ)ᵀ Λ (x − μ) / 2).
#[derive(Clone, Debug, PartialEq)]
pub struct MvGaussian {
    pub(crate) mean: Vec<f64>,
    pub(crate) precision: PositiveDefinite,
}

impl MvGaussian {
    /// Checks the parameters.
    pub fn new(mean: Vec<f64>, precision: PositiveDefinite) -> Result<Self> {
        check::mean_and_matrix(&mean, "precision", precision.dimension())?;
        Ok(Self { mean, precision })
    }

    /// The center, μ.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// The inverse of the covariance, Λ.
    pub fn precision(&self) -> &PositiveDefinite {
        &self.precision
    }

    /// The number of coordinates.
    pub fn dimension(&self) -> usize {
        self.mean.len()
    }

    /// Λ⁻¹.
    pub fn covariance(&self) -> PositiveDefinite {
        self.precision.inverse()
    }

    /// The log density at the center.
    pub fn log_peak(&self) -> f64 {
        0.5 * (self.precision.log_det() - self.dimension() as f64 * LN_2PI)
    }

    /// The log density at a point.
    pub fn log_density(&self, x: &[f64]) -> f64 {
        self.log_peak() - 0.5 * self.precision.squared_distance(x, &self.mean)
    }

    /// The differential entropy, in nats.
    pub fn entropy(&self) -> f64 {
        0.5 * self.dimension() as f64 - self.log_peak()
    }

    /// The distribution of the given distinct coordinates.
    pub fn marginal(&self, indices: &[usize]) -> Self {
        Self { mean: select(&self.mean, indices), precision: self.precision.marginal(indices) }
    }

    /// The distribution of one coordinate.
    pub fn coordinate(&self, index: usize) -> Gaussian {
        Gaussian { mean: self.mean[index], precision: self.precision.marginal(&[index]).get(0, 0) }
    }

    /// The distribution of one coordinate when the others are those of `point`.
    pub fn conditional(&self, index: usize, point: &[f64]) -> Gaussian {
        let precision = self.precision.get(index, index);
        let others = (0..self.dimension()).filter(|&other| other != index);
        let cross_term: f64 =
            others.map(|other| self.precision.get(index, other) * (point[other] - self.mean[other])).sum();
        Gaussian { mean: self.mean[index] - cross_term / precision, precision }
    }

    /// The radius r for which the ellipsoid (x − μ)ᵀ Λ (x − μ) ≤ r² holds `mass`.
    pub fn radius(&self, mass: f64) -> f64 {
        (2.0 * gamma_quantile(0.5 * self.dimension() as f64, mass, 1.0 - mass)).sqrt()
    }

    /// Maps standard Gaussian `noise` to a sample, continuously in the parameters.
    pub fn sample_from_noise(&self, noise: &[f64]) -> Vec<f64> {
        add_scaled(&self.mean, 1.0, &self.precision.unwhiten(noise))
    }

    /// One sample.
    pub fn sample(&self, rng: &mut Rng) -> Vec<f64> {
        self.sample_from_noise(&rng.normals(self.dimension()))
    }
}
