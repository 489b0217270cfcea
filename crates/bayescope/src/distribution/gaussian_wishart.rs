//! The joint distribution of a Gaussian's mean and precision in any dimension.

use crate::math::vector::select;
use crate::{Gaussian, MvGaussian, MvStudentT, PositiveDefinite, Result, Rng, Univariate, Wishart, check};

/// NW(μ, Λ | m, β, ν, W) = N(μ | m, (βΛ)⁻¹) W(Λ | ν, W).
#[derive(Clone, Debug, PartialEq)]
pub struct GaussianWishart {
    pub(crate) mean: Vec<f64>,
    pub(crate) beta: f64,
    pub(crate) precision_marginal: Wishart,
}

impl GaussianWishart {
    /// Checks the parameters.
    #[inline]
    pub fn new(mean: Vec<f64>, beta: f64, dof: f64, scale: PositiveDefinite) -> Result<Self> {
        check::mean_and_matrix(&mean, "scale", scale.dimension())?;
        Ok(Self { mean, beta: check::positive("beta", beta)?, precision_marginal: Wishart::new(dof, scale)? })
    }

    /// The center of μ, m.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// The pseudo-count of μ, β: its precision in units of Λ.
    pub fn beta(&self) -> f64 {
        self.beta
    }

    /// The distribution of Λ alone.
    pub fn precision_marginal(&self) -> &Wishart {
        &self.precision_marginal
    }

    /// The degrees of freedom, ν.
    pub fn dof(&self) -> f64 {
        self.precision_marginal.dof
    }

    /// The scale matrix, W.
    pub fn scale(&self) -> &PositiveDefinite {
        &self.precision_marginal.scale
    }

    /// The number of coordinates.
    pub fn dimension(&self) -> usize {
        self.mean.len()
    }

    /// The distribution of μ when Λ is known.
    pub fn mean_given(&self, precision: &PositiveDefinite) -> MvGaussian {
        MvGaussian { mean: self.mean.clone(), precision: precision.scaled(self.beta) }
    }

    /// The log density at a mean and a precision.
    pub fn log_density(&self, mean: &[f64], precision: &PositiveDefinite) -> f64 {
        self.mean_given(precision).log_density(mean) + self.precision_marginal.log_density(precision)
    }

    /// The distribution of μ alone.
    pub fn mean_marginal(&self) -> MvStudentT {
        self.precision_marginal.student_t(&self.mean, self.beta)
    }

    /// The distribution of a point from a Gaussian whose mean and precision have this distribution.
    pub fn predictive(&self) -> MvStudentT {
        self.precision_marginal.student_t(&self.mean, self.beta / (self.beta + 1.0))
    }

    /// The distribution of the mean and precision of the given distinct coordinates.
    pub fn marginal(&self, indices: &[usize]) -> Self {
        Self {
            mean: select(&self.mean, indices),
            beta: self.beta,
            precision_marginal: self.precision_marginal.marginal(indices),
        }
    }

    /// Maps D (D + 3) / 2 uniform variates to a sample, continuously in the parameters.
    pub fn sample_from_uniforms(&self, uniforms: &[f64]) -> MvGaussian {
        let (for_mean, for_precision) = uniforms.split_at(self.dimension());
        let precision = self.precision_marginal.sample_from_uniforms(for_precision);
        let noise: Vec<f64> = for_mean.iter().map(|&u| Gaussian::STANDARD.quantile(u)).collect();
        MvGaussian { mean: self.mean_given(&precision).sample_from_noise(&noise), precision }
    }

    /// One sample of (μ, Λ), as the Gaussian that it defines.
    #[inline]
    pub fn sample(&self, rng: &mut Rng) -> MvGaussian {
        let precision = self.precision_marginal.sample(rng);
        MvGaussian { mean: self.mean_given(&precision).sample(rng), precision }
    }
}
