//! The Wishart distribution over precision matrices.

use std::f64::consts::LN_2;

use libm::{exp, log};

use crate::math::cholesky::CholeskyFactor;
use crate::math::special::{digamma, gamma_quantile, log_gamma_density};
use crate::{Gaussian, MvStudentT, PositiveDefinite, Result, Rng, Univariate, check};

/// Just above D − 1 degrees of freedom a sample can underflow to a singular matrix; this keeps it invertible.
const MIN_CHI_SQUARED: f64 = 1e-200;

/// W(Λ | ν, W) ∝ |Λ|^((ν − D − 1) / 2) exp(−tr(W⁻¹ Λ) / 2), whose mean is ν W.
#[derive(Clone, Debug, PartialEq)]
pub struct Wishart {
    pub(crate) dof: f64,
    pub(crate) scale: PositiveDefinite,
    pub(crate) inverse_scale: PositiveDefinite,
}

impl Wishart {
    /// Checks the parameters.
    pub fn new(dof: f64, scale: PositiveDefinite) -> Result<Self> {
        let dof = check::above("dof", dof, scale.dimension() as f64 - 1.0)?;
        Ok(Self { dof, inverse_scale: scale.inverse(), scale })
    }

    pub(crate) fn with_inverse_scale(dof: f64, inverse_scale: PositiveDefinite) -> Self {
        Self { dof, scale: inverse_scale.inverse(), inverse_scale }
    }

    /// The degrees of freedom, ν.
    pub fn dof(&self) -> f64 {
        self.dof
    }

    /// The scale matrix, W.
    pub fn scale(&self) -> &PositiveDefinite {
        &self.scale
    }

    /// W⁻¹, which data add their scatter to.
    pub fn inverse_scale(&self) -> &PositiveDefinite {
        &self.inverse_scale
    }

    /// The number of rows.
    pub fn dimension(&self) -> usize {
        self.scale.dimension()
    }

    /// ν W.
    pub fn mean(&self) -> PositiveDefinite {
        self.scale.scaled(self.dof)
    }

    /// The variance of one entry.
    pub fn variance(&self, row: usize, column: usize) -> f64 {
        let w = |i, j| self.scale.get(i, j);
        self.dof * (w(row, column) * w(row, column) + w(row, row) * w(column, column))
    }

    /// The expectation of ln |Λ|.
    pub fn expected_log_det(&self) -> f64 {
        (0..self.dimension()).map(|i| digamma(self.half_dof(i)) + LN_2).sum::<f64>() + self.scale.log_det()
    }

    /// The gamma shape of the square of entry i on the diagonal of Bartlett's factor.
    pub(crate) fn half_dof(&self, i: usize) -> f64 {
        0.5 * (self.dof - i as f64)
    }

    /// The log density at a matrix. It goes through Bartlett's independent variables, so it is accurate at any ν.
    pub fn log_density(&self, precision: &PositiveDefinite) -> f64 {
        let size = self.dimension();
        let mut sum = -0.5 * (size + 1) as f64 * self.scale.log_det();
        for j in 0..size {
            let column = self.scale.cholesky().solve(precision.cholesky().column(j));
            sum += log_gamma_density(self.half_dof(j), 0.5, column[j] * column[j])
                - (size - j - 1) as f64 * log(column[j]);
            sum += column[j + 1..].iter().map(|&z| Gaussian::STANDARD.log_density(z)).sum::<f64>();
        }
        // Overflow makes NaN, and happens only where the density is 0.
        sum.max(f64::NEG_INFINITY)
    }

    /// The distribution of the precision of the given distinct coordinates: the inverse of that block of Λ⁻¹.
    pub fn marginal(&self, indices: &[usize]) -> Self {
        Self::with_inverse_scale(
            self.dof - (self.dimension() - indices.len()) as f64,
            self.inverse_scale.block(indices),
        )
    }

    /// N(x | `mean`, (`beta` Λ)⁻¹) with Λ integrated out.
    pub(crate) fn student_t(&self, mean: &[f64], beta: f64) -> MvStudentT {
        let dof = self.dof - (self.dimension() - 1) as f64;
        MvStudentT { mean: mean.to_vec(), precision: self.scale.scaled(beta * dof), dof }
    }

    /// Builds a sample from Bartlett's variables: `entry(row, column)` is χ² on the diagonal and Gaussian below it.
    #[inline]
    fn compose_bartlett(&self, entry: &mut dyn FnMut(usize, usize) -> f64) -> PositiveDefinite {
        let size = self.dimension();
        let mut factor = CholeskyFactor::zeros(size);
        for j in 0..size {
            let mut column: Vec<f64> = (0..size).map(|i| if i < j { 0.0 } else { entry(i, j) }).collect();
            column[j] = column[j].max(MIN_CHI_SQUARED).sqrt();
            factor.column_mut(j).copy_from_slice(&self.scale.cholesky().mul_vector(&column));
        }
        PositiveDefinite::from_cholesky(factor)
    }

    /// Maps D (D + 1) / 2 uniform variates to a sample, continuously in the parameters.
    pub fn sample_from_uniforms(&self, uniforms: &[f64]) -> PositiveDefinite {
        self.compose_bartlett(&mut |i, j| {
            let u = uniforms[i * (i + 1) / 2 + j];
            if i == j { 2.0 * gamma_quantile(self.half_dof(i), u, 1.0 - u) } else { Gaussian::STANDARD.quantile(u) }
        })
    }

    /// One sample.
    #[inline]
    pub fn sample(&self, rng: &mut Rng) -> PositiveDefinite {
        self.compose_bartlett(&mut |i, j| {
            if i == j { 2.0 * exp(rng.log_gamma(self.half_dof(i))) } else { rng.normal() }
        })
    }
}
