//! Negative binomial predictives. Their statistics are integers, so removing a point is exact.
//!
//! With a and b the shape and rate without the point x, its score is ln Γ(a + x) − ln Γ(a) − x ln(b + 1) − a ln(1 + 1/b).
//! One of the two shapes is always the cluster's own, so by Stirling's series only one logarithm depends on x.

use wide::f64x2;

use super::cache::{PredictiveCache, get_lane_mut, mask_cluster};
use crate::Gamma;
use crate::math::simd::{ln, ln_1p};
use crate::math::special::{ASYMPTOTIC_THRESHOLD, log_rising};

/// Two clusters, one in each lane. Arrays hold a number for a point from outside, and one for a member.
#[derive(Clone, Default)]
struct Pair {
    count: f64x2,
    sum: f64x2,
    /// Of the cluster's own shape: its reciprocal, and Stirling's error.
    inverse: f64x2,
    error: f64x2,
    /// ln(shape / (b + 1)) − 1.
    slope: [f64x2; 2],
    /// ln(1 + 1/b).
    decay: [f64x2; 2],
}

pub struct PoissonCache {
    prior: Gamma,
    pairs: Vec<Pair>,
}

impl PoissonCache {
    /// `clusters` has each cluster's count and posterior.
    pub fn new(prior: Gamma, clusters: &[(f64, &Gamma)]) -> Self {
        let mut cache = Self { prior, pairs: vec![Pair::default(); clusters.len().div_ceil(2)] };
        for index in 0..2 * cache.pairs.len() {
            let (count, posterior) = clusters[index.min(clusters.len() - 1)];
            cache.set_cluster(index, count, libm::round(posterior.shape - prior.shape));
        }
        cache
    }

    fn set_cluster(&mut self, index: usize, count: f64, sum: f64) {
        let pair = &mut self.pairs[index / 2];
        (*get_lane_mut(&mut pair.count, index), *get_lane_mut(&mut pair.sum, index)) = (count, sum);
        pair.inverse = 1.0 / (pair.sum + self.prior.shape);
        pair.error = compute_stirling_error(pair.inverse);
        let b = f64x2::from_array([count, if count > 0.0 { count - 1.0 } else { 0.0 }]) + self.prior.rate;
        let (slopes, decays) = (ln((sum + self.prior.shape) / (b + 1.0)) - 1.0, ln_1p(1.0 / b));
        for role in 0..2 {
            *get_lane_mut(&mut pair.slope[role], index) = slopes.to_array()[role];
            *get_lane_mut(&mut pair.decay[role], index) = decays.to_array()[role];
        }
    }
}

impl PredictiveCache for PoissonCache {
    fn compute_scores(&self, point: &[f64], current_cluster: u8, scores: &mut [f64x2]) -> bool {
        let x = f64x2::splat(point[0]);
        for (index, (score, pair)) in scores.iter_mut().zip(&self.pairs).enumerate() {
            let own = mask_cluster(index, current_cluster);
            let a = pair.sum - (own & x) + self.prior.shape;
            let rising = if a.simd_ge(f64x2::splat(ASYMPTOTIC_THRESHOLD)).all() {
                // A member's shape falls by x from the cluster's own, where a new point's rises.
                let sign = own & f64x2::splat(-0.0);
                let other = pair.sum + (x ^ sign) + self.prior.shape;
                let change = (other - 0.5) * ln_1p_of_small((x ^ sign) * pair.inverse)
                    + (compute_stirling_error(1.0 / other) - pair.error);
                (change ^ sign) + x * own.select(pair.slope[1], pair.slope[0])
            } else {
                let b = pair.count - (own & f64x2::ONE) + self.prior.rate;
                f64x2::from_array(a.to_array().map(|a| log_rising(a, point[0]))) - x * ln(b + 1.0)
            };
            *score = rising - a * own.select(pair.decay[1], pair.decay[0]);
        }
        true
    }

    fn update_cluster(&mut self, index: usize, point: &[f64], change: f64) {
        let pair = &mut self.pairs[index / 2];
        let (count, sum) = (*get_lane_mut(&mut pair.count, index), *get_lane_mut(&mut pair.sum, index));
        self.set_cluster(index, count + change, sum + change * point[0]);
    }
}

/// ln(1 + u), where u is about one over a cluster's size. In a large cluster eight terms of the series are exact.
#[inline]
fn ln_1p_of_small(u: f64x2) -> f64x2 {
    let z = u * u;
    if !z.simd_lt(f64x2::splat(1e-4)).all() {
        return ln_1p(u);
    }
    let term = |k: f64| 1.0 / k - u * (1.0 / (k + 1.0));
    u * ((term(1.0) + z * term(3.0)) + z * z * (term(5.0) + z * term(7.0)))
}

/// ln Γ(x) minus Stirling's approximation to it, from 1 / x.
fn compute_stirling_error(inverse: f64x2) -> f64x2 {
    let r = inverse * inverse;
    (1.0 / 12.0 - r * (1.0 / 360.0 - r * (1.0 / 1260.0 - r * (1.0 / 1680.0 - r * (1.0 / 1188.0))))) * inverse
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::{Rng, Univariate};

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn members_and_new_points_score_as_the_predictive(seed: u32, others in prop_oneof![0..40_u32, 40..4000_u32], digits in 0.0..7.0) {
            let (prior, rate) = (Gamma::new(20.0 * Rng::new(seed, 1, 0).uniform(), 0.01).unwrap(), libm::exp10(digits));
            let (rng, count) = (&mut Rng::new(seed, 0, 0), f64::from(others));
            let (x, sum) = (rng.poisson(rate), rng.poisson(count * rate));
            let mut cache = PoissonCache::new(prior, &[(0.0, &prior)]);
            cache.set_cluster(0, count, sum);
            cache.set_cluster(1, count, sum);
            cache.update_cluster(1, &[x], 1.0);
            let mut scores = [f64x2::ZERO];
            cache.compute_scores(&[x], 1, &mut scores);

            let predictive = Gamma::new(prior.shape + sum, prior.rate + count).unwrap().predictive();
            let expected = predictive.log_density(x) + libm::lgamma(x + 1.0);
            for score in scores[0].to_array() {
                prop_assert!((score - expected).abs() < 1e-13 * (expected.abs() + x + 100.0), "{score} against {expected}");
            }
        }
    }
}
