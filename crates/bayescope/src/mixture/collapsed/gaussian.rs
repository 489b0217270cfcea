//! Student's t predictives, with each Ŵ⁻¹ held as L D Lᵀ so that a point changes it without a square root.

use libm::{log, log1p};
use wide::f64x2;

use super::cache::{PredictiveCache, get_lane_mut, mask_cluster};
use crate::math::simd::ln_1p;
use crate::math::special::log_rising;
use crate::mixture::block::{BlockSink, specialize};
use crate::mixture::gaussian_statistic::{GaussianStatistic, Scratch};
use crate::mixture::limits::MAX_DIMENSION;
use crate::{Conjugate, GaussianWishart, Statistic};

/// How far ln |Ŵ⁻¹| may fall below its highest value since it was loaded: about six digits.
const MAX_LOG_DET_DECREASE: f64 = 14.0;
/// How many values of [`GaussianCache::log_peak`] are cached.
const PEAK_CACHE_SIZE: usize = 256;

/// A log density, as offset + power · ln(1 + gain · (x − m̂)ᵀ Ŵ (x − m̂)).
#[derive(Clone, Copy, Default)]
struct StudentTTerms {
    offset: f64x2,
    power: f64x2,
    gain: f64x2,
}

/// Two clusters, one in each lane.
#[derive(Clone, Default)]
struct Pair {
    /// For a point from outside.
    predictive: StudentTTerms,
    /// For one of the cluster's own points: by the determinant lemma, its density under the others.
    leave_one_out: StudentTTerms,
    /// The least change in ln |Ŵ⁻¹| that can be trusted.
    floor: f64x2,
    count: f64x2,
    log_det: f64x2,
    highest: f64x2,
    mean: [f64x2; MAX_DIMENSION],
    /// D⁻¹.
    reciprocals: [f64x2; MAX_DIMENSION],
    /// The rows of L.
    lower: [[f64x2; MAX_DIMENSION]; MAX_DIMENSION],
}

pub struct GaussianCache {
    empty: GaussianStatistic,
    dimension: usize,
    beta: f64,
    dof: f64,
    pairs: Vec<Pair>,
    /// Counts and their peaks, indexed by the count modulo the cache size.
    peaks: Vec<[f64; 2]>,
}

impl GaussianCache {
    /// `clusters` has each cluster's count and posterior.
    pub fn new(empty: &GaussianStatistic, clusters: &[(f64, &GaussianWishart)]) -> Self {
        let prior = empty.model.prior();
        let mut cache = Self {
            empty: empty.clone(),
            dimension: prior.dimension(),
            beta: prior.beta,
            dof: prior.dof(),
            pairs: vec![Pair::default(); clusters.len().div_ceil(2)],
            peaks: vec![[-1.0; 2]; PEAK_CACHE_SIZE],
        };
        for index in 0..2 * cache.pairs.len() {
            let (count, posterior) = clusters[index.min(clusters.len() - 1)];
            cache.load(index, count, posterior);
        }
        cache
    }

    fn load(&mut self, index: usize, count: f64, posterior: &GaussianWishart) {
        let (pair, matrix) = (&mut self.pairs[index / 2], posterior.precision_marginal.inverse_scale());
        for i in 0..self.dimension {
            *get_lane_mut(&mut pair.mean[i], index) = posterior.mean[i];
            *get_lane_mut(&mut pair.reciprocals[i], index) = 1.0 / (matrix.factor(i, i) * matrix.factor(i, i));
            for j in 0..i {
                *get_lane_mut(&mut pair.lower[i][j], index) = matrix.factor(i, j) / matrix.factor(j, j);
            }
        }
        *get_lane_mut(&mut pair.highest, index) = f64::NEG_INFINITY;
        self.set_terms(index, count, matrix.log_det());
    }

    /// The part of a predictive's log peak that depends on the count alone.
    fn get_log_peak(&mut self, count: f64) -> f64 {
        let cached = &mut self.peaks[count as usize % PEAK_CACHE_SIZE];
        if cached[0] != count {
            let half = 0.5 * self.dimension as f64;
            let gammas = log_rising(0.5 * (self.dof - (self.dimension - 1) as f64 + count), half);
            *cached = [count, gammas - half * log1p(1.0 / (self.beta + count))];
        }
        cached[1]
    }

    fn set_terms(&mut self, index: usize, count: f64, log_det: f64) {
        let others = if count > 0.0 { count - 1.0 } else { 0.0 };
        let (peak, peak_of_others) = (self.get_log_peak(count), self.get_log_peak(others));
        let (beta, dof, pair) = (self.beta + count, self.dof + count, &mut self.pairs[index / 2]);
        let set = |terms: &mut StudentTTerms, peak: f64, power: f64, gain: f64| {
            *get_lane_mut(&mut terms.offset, index) = peak - 0.5 * log_det;
            (*get_lane_mut(&mut terms.power, index), *get_lane_mut(&mut terms.gain, index)) = (power, gain);
        };
        set(&mut pair.predictive, peak, -0.5 * (dof + 1.0), beta / (beta + 1.0));
        set(&mut pair.leave_one_out, peak_of_others, 0.5 * (dof - 1.0), -beta / (self.beta + others));
        (*get_lane_mut(&mut pair.count, index), *get_lane_mut(&mut pair.log_det, index)) = (count, log_det);
        let highest = get_lane_mut(&mut pair.highest, index);
        *highest = if log_det > *highest { log_det } else { *highest };
        // Without its only point a cluster is the prior, which is cached exactly.
        *get_lane_mut(&mut pair.floor, index) =
            if count > 1.0 { *highest - MAX_LOG_DET_DECREASE - log_det } else { f64::INFINITY };
    }
}

impl PredictiveCache for GaussianCache {
    fn rebuild(&mut self, index: usize, feed: &mut dyn FnMut(&mut BlockSink)) {
        let (mut statistic, mut scratch) = (self.empty.clone(), Scratch::default());
        feed(&mut |_, block, weights| statistic.accumulate(block, weights, &mut scratch));
        self.load(index, statistic.moments.weight(), &statistic.model.posterior(&statistic.moments));
    }

    fn compute_scores(&self, point: &[f64], current_cluster: u8, scores: &mut [f64x2]) -> bool {
        specialize!(self.dimension, compute_distances(&self.pairs, point, scores));
        let mut imprecise = f64x2::ZERO;
        for (index, (score, pair)) in scores.iter_mut().zip(&self.pairs).enumerate() {
            let (own, Pair { leave_one_out, predictive, .. }) = (mask_cluster(index, current_cluster), pair);
            let change = ln_1p(own.select(leave_one_out.gain, predictive.gain) * *score);
            *score = own.select(leave_one_out.offset, predictive.offset)
                + own.select(leave_one_out.power, predictive.power) * change;
            imprecise |= own & !change.simd_gt(pair.floor);
        }
        imprecise.none()
    }

    fn update_cluster(&mut self, index: usize, point: &[f64], change: f64) {
        let pair = &mut self.pairs[index / 2];
        let count = *get_lane_mut(&mut pair.count, index);
        let step = change / (self.beta + (count + change));
        let rest = &mut [0.0; MAX_DIMENSION][..point.len()];
        for ((deviation, x), mean) in rest.iter_mut().zip(point).zip(&mut pair.mean) {
            *deviation = x - *get_lane_mut(mean, index);
            *get_lane_mut(mean, index) += step * *deviation;
        }
        // Ŵ⁻¹ gains weight · deviation gapᵀ, one column at a time.
        let (mut weight, mut growth) = ((self.beta + count) * step, 1.0);
        for j in 0..rest.len() {
            let (deviation, reciprocal) = (rest[j], get_lane_mut(&mut pair.reciprocals[j], index));
            let factor = 1.0 + weight * deviation * deviation * *reciprocal;
            let shrinkage = 1.0 / factor;
            *reciprocal *= shrinkage;
            let gain = weight * deviation * *reciprocal;
            for (later, row) in rest.iter_mut().zip(&mut pair.lower).skip(j + 1) {
                let entry = get_lane_mut(&mut row[j], index);
                (*entry, *later) = (shrinkage * *entry + gain * *later, *later - deviation * *entry);
            }
            (weight, growth) = (weight * shrinkage, growth * factor);
        }
        let log_det = *get_lane_mut(&mut pair.log_det, index) + log(growth);
        self.set_terms(index, count + change, log_det);
    }
}

/// (x − m̂)ᵀ Ŵ (x − m̂) for every cluster.
#[expect(clippy::inline_always, reason = "specialized by dimension")]
#[inline(always)]
fn compute_distances(dimension: usize, pairs: &[Pair], point: &[f64], out: &mut [f64x2]) {
    let point = &point[..dimension];
    let solved = &mut [f64x2::ZERO; MAX_DIMENSION][..dimension];
    for (distance, pair) in out.iter_mut().zip(pairs) {
        let mut sum = f64x2::ZERO;
        for i in 0..dimension {
            let mut rest = point[i] - pair.mean[i];
            for (&entry, &earlier) in pair.lower[i].iter().zip(&solved[..i]) {
                rest -= entry * earlier;
            }
            solved[i] = rest;
            sum += rest * rest * pair.reciprocals[i];
        }
        *distance = sum;
    }
}
