//! The parameterization of the group effects.
//!
//! Under the working fit's Gaussian approximation, an effect given the other parameters has mean λ e and standard
//! deviation s. Here e is the group's mean residual, h is the precision of e, s² = 1 / (h + 1 / τ²) and λ = h s². The
//! coordinate is v = (u − λ e) / s. It tends to the non-centered one where the data are weak relative to τ, and to the
//! centered one where they are strong, separately for each group and each τ. So neither funnel arises, and for a
//! Gaussian likelihood v is exactly standard Gaussian.

use wide::f64x2;

use crate::math::packed::{as_scalars, as_scalars_mut, copy_entries, create_zeros, pack};
use crate::math::vector::{column_sum, combine_columns};
use crate::simd;

/// One pair of groups at the position last transformed.
#[derive(Clone, Copy, Default)]
struct Conditional {
    /// λ.
    reliability: f64x2,
    /// 1 − λ.
    shrinkage: f64x2,
    scale: f64x2,
}

/// Terms of the log density, and their derivatives with respect to ln σ and ln τ.
#[derive(Clone, Copy)]
pub(super) struct GroupTerms {
    pub value: f64,
    pub noise_gradient: f64,
    pub group_gradient: f64,
}

/// Every vector is packed. A padding group has no weight, so it adds nothing to any sum.
pub(super) struct GroupEffects {
    /// h times the noise variance.
    weights: Vec<f64x2>,
    /// e at the origin of the coefficients' coordinates z.
    offsets: Vec<f64x2>,
    /// For each coordinate of z, the derivative of −e.
    slopes: Vec<f64x2>,
    conditionals: Vec<Conditional>,
    coordinates: Vec<f64x2>,
    residuals: Vec<f64x2>,
    /// The derivatives of the log density with respect to −e.
    residual_scores: Vec<f64x2>,
    /// u.
    pub effects: Vec<f64x2>,
    /// The derivatives of the log likelihood with respect to u.
    pub scores: Vec<f64x2>,
}

impl GroupEffects {
    /// `rows` has `[a…, b]` for each group, with e = b − a · z.
    pub fn new(order: usize, weights: &[f64], rows: &[Vec<f64>]) -> Self {
        let pack_column = |index: usize| pack(&rows.iter().map(|row| row[index]).collect::<Vec<_>>());
        let zeros = create_zeros(rows.len());
        Self {
            weights: pack(weights),
            offsets: pack_column(order),
            slopes: (0..order).flat_map(pack_column).collect(),
            conditionals: vec![Conditional::default(); zeros.len()],
            coordinates: zeros.clone(),
            residuals: zeros.clone(),
            residual_scores: zeros.clone(),
            effects: zeros.clone(),
            scores: zeros,
        }
    }

    fn compute_residuals(&mut self, z: &[f64]) {
        combine_columns(as_scalars_mut(&mut self.residuals), as_scalars(&self.slopes), 2 * self.weights.len(), z);
        self.residuals.iter_mut().zip(&self.offsets).for_each(|(residual, &offset)| *residual = offset - *residual);
    }

    /// Computes the effects at coordinates `v`, and resets the scores.
    pub fn compute_effects(&mut self, z: &[f64], v: &[f64], noise_precision: f64, group_precision: f64) {
        copy_entries(as_scalars_mut(&mut self.coordinates), v);
        self.compute_residuals(z);
        for (index, conditional) in self.conditionals.iter_mut().enumerate() {
            let precision = self.weights[index] * noise_precision;
            let variance = f64x2::ONE / (precision + group_precision);
            let (reliability, shrinkage) = (precision * variance, variance * group_precision);
            *conditional = Conditional { reliability, shrinkage, scale: variance.sqrt() };
            self.effects[index] = reliability * self.residuals[index] + conditional.scale * self.coordinates[index];
            self.scores[index] = f64x2::ZERO;
        }
    }

    /// For a Gaussian likelihood, the terms of the groups' mean rows and of their effects. They separate into the
    /// marginal density of each e and the standard Gaussian density of v, so the effects need not be computed.
    pub fn evaluate_gaussian(
        &mut self,
        z: &[f64],
        v: &[f64],
        noise_precision: f64,
        group_variance: f64,
        v_gradient: &mut [f64],
    ) -> GroupTerms {
        self.compute_residuals(z);
        let (mut square_sum, mut shrunk_square_sum, mut reliability_sum) = (f64x2::ZERO, f64x2::ZERO, f64x2::ZERO);
        let groups = self.weights.iter().zip(&self.residuals).zip(&mut self.residual_scores);
        for (((&weight, &residual), score), conditional) in groups.zip(&mut self.conditionals) {
            let precision = weight * noise_precision;
            let shrinkage = f64x2::ONE / (precision * group_variance + 1.0);
            conditional.shrinkage = shrinkage;
            *score = precision * shrinkage * residual;
            square_sum += *score * residual;
            shrunk_square_sum += *score * residual * shrinkage;
            reliability_sum += 1.0 - shrinkage;
        }
        v_gradient.iter_mut().zip(v).for_each(|(gradient, v)| *gradient = -v);
        let noise_gradient = (shrunk_square_sum + reliability_sum).reduce_add();
        let square_sum = square_sum.reduce_add();
        GroupTerms {
            value: 0.5 * (self.sum_log_shrinkages() - square_sum - column_sum(v, v, |v, _| v * v)),
            noise_gradient,
            group_gradient: square_sum - noise_gradient,
        }
    }

    /// Returns the log prior of the effects with the log Jacobian. It differentiates their sum with the log likelihood
    /// through the transform, overwriting `v_gradient`.
    pub fn backpropagate_scores(&mut self, group_precision: f64, v_gradient: &mut [f64]) -> GroupTerms {
        let (mut square_sum, mut noise_gradient, mut group_gradient) = (f64x2::ZERO, f64x2::ZERO, f64x2::ZERO);
        for (index, &Conditional { reliability, shrinkage, scale }) in self.conditionals.iter().enumerate() {
            let effect = self.effects[index];
            let score = self.scores[index] - effect * group_precision;
            let squared_ratio = effect * effect * group_precision;
            let mean_change = reliability * shrinkage * self.residuals[index] * 2.0;
            let deviation = scale * self.coordinates[index];
            square_sum += squared_ratio;
            noise_gradient += score * (reliability * deviation - mean_change) + reliability;
            group_gradient += score * (shrinkage * deviation + mean_change) + squared_ratio - reliability;
            self.residual_scores[index] = -score * reliability;
            self.scores[index] = score * scale;
        }
        copy_entries(v_gradient, as_scalars(&self.scores));
        GroupTerms {
            value: 0.5 * (self.sum_log_shrinkages() - square_sum.reduce_add()),
            noise_gradient: noise_gradient.reduce_add(),
            group_gradient: group_gradient.reduce_add(),
        }
    }

    /// Adds the derivatives of the last [`GroupTerms`] through e to `z_gradient`.
    pub fn add_coefficient_gradient(&self, z_gradient: &mut [f64]) {
        for (gradient, slopes) in z_gradient.iter_mut().zip(self.slopes.chunks_exact(self.weights.len().max(1))) {
            *gradient +=
                column_sum(as_scalars(slopes), as_scalars(&self.residual_scores), |slope, score| slope * score);
        }
    }

    /// A product of eight shrinkages underflows only if τ exceeds the standard error of e by a factor of 10¹⁹.
    fn sum_log_shrinkages(&self) -> f64 {
        let multiply = |chunk: &[Conditional]| chunk.iter().fold(f64x2::ONE, |product, pair| product * pair.shrinkage);
        self.conditionals.chunks(8).fold(f64x2::ZERO, |sum, chunk| sum + simd::ln(multiply(chunk))).reduce_add()
    }
}
