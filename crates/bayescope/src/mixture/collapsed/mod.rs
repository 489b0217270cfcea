//! Collapsed Gibbs sampling: each point in turn is scored by every cluster's predictive, two clusters at a time.
//!
//! A point is scored as if it had left its cluster, so nothing changes unless it moves. The running numbers last for
//! one sweep only: the next starts from statistics accumulated from the data.

mod cache;
mod gaussian;
mod poisson;

use std::ops::Range;

pub use cache::PredictiveCache;
use cache::{get_lane_mut, mask_cluster};
pub use gaussian::GaussianCache;
pub use poisson::PoissonCache;
use wide::f64x2;

use super::accumulator::ClusterAccumulator;
use super::limits::{MAX_CLUSTERS, MAX_DIMENSION, UNASSIGNED};
use super::points::Points;
use crate::Rng;
use crate::math::simd;

pub(super) struct CollapsedSampler {
    predictives: Box<dyn PredictiveCache>,
    cluster_count: usize,
    dimension: usize,
    /// α and the counts are kept apart, so that a tiny α survives its cluster's emptying. A spare lane has neither.
    alphas: [f64x2; MAX_CLUSTERS / 2],
    counts: [f64x2; MAX_CLUSTERS / 2],
    /// How often this sweep has rebuilt a cluster.
    rebuild_count: usize,
}

impl CollapsedSampler {
    #[inline]
    pub fn new(predictives: Box<dyn PredictiveCache>, alphas: &[f64], counts: &[f64], dimension: usize) -> Self {
        let zeros = [f64x2::ZERO; MAX_CLUSTERS / 2];
        let cluster_count = alphas.len();
        let mut sampler =
            Self { predictives, cluster_count, dimension, alphas: zeros, counts: zeros, rebuild_count: 0 };
        for (index, (&alpha, &count)) in alphas.iter().zip(counts).enumerate() {
            *get_lane_mut(&mut sampler.alphas[index / 2], index) = alpha;
            *get_lane_mut(&mut sampler.counts[index / 2], index) = count;
        }
        sampler
    }

    /// Only about D points of a cluster need a rebuild when removed. Far more rebuilds mean that rounding error
    /// dominates the predictives, and continuing would take quadratic time.
    pub fn has_lost_precision(&self) -> bool {
        self.rebuild_count > 16 * self.cluster_count * (self.dimension + 1)
    }

    pub fn relabel(&mut self, points: &Points, rows: Range<usize>, labels: &mut [u8], rng: &mut Rng) {
        let (columns, cluster_count) = (points.columns(), self.cluster_count);
        let point = &mut [0.0; MAX_DIMENSION][..columns.len()];
        let scores = &mut [f64x2::ZERO; MAX_CLUSTERS / 2][..cluster_count.div_ceil(2)];
        for row in rows {
            point.iter_mut().zip(columns).for_each(|(x, column)| *x = column[row]);
            if !self.predictives.compute_scores(point, labels[row], scores) {
                if self.has_lost_precision() {
                    return;
                }
                self.rebuild_without(points, labels, row);
                self.predictives.compute_scores(point, UNASSIGNED, scores);
            }
            let current_cluster = labels[row];
            let label = self.sample_label(scores, cluster_count, current_cluster, rng.uniform());
            if label != current_cluster {
                if current_cluster != UNASSIGNED {
                    self.update_cluster(current_cluster.into(), point, -1.0);
                }
                self.update_cluster(label.into(), point, 1.0);
                labels[row] = label;
            }
        }
    }

    /// By inverse CDF, in proportion to (α + the number of other points) × the predictive.
    #[inline]
    fn sample_label(&self, scores: &mut [f64x2], cluster_count: usize, current_cluster: u8, uniform: f64) -> u8 {
        if cluster_count % 2 == 1 {
            scores[cluster_count / 2] += f64x2::from_array([0.0, f64::NEG_INFINITY]);
        }
        let [even, odd] =
            scores.iter().fold(f64x2::splat(f64::MIN), |max_score, &score| max_score.fast_max(score)).to_array();
        let max_score = if even > odd { even } else { odd };
        let mut total = 0.0;
        for (pair, ((score, &alpha), &count)) in scores.iter_mut().zip(&self.alphas).zip(&self.counts).enumerate() {
            let others = count - (mask_cluster(pair, current_cluster) & f64x2::ONE);
            let [first, second] = ((alpha + others) * simd::exp(*score - max_score)).to_array();
            *score = f64x2::from_array([total + first, total + first + second]);
            total = total + first + second;
        }
        let target = f64x2::splat(uniform * total);
        let passed: u32 = scores.iter().map(|sums| sums.simd_le(target).to_bitmask().count_ones()).sum();
        (passed as u8).min(cluster_count as u8 - 1)
    }

    fn update_cluster(&mut self, index: usize, point: &[f64], change: f64) {
        *get_lane_mut(&mut self.counts[index / 2], index) += change;
        self.predictives.update_cluster(index, point, change);
    }

    /// Removes a point by accumulating the rest of its cluster again.
    #[cold]
    fn rebuild_without(&mut self, points: &Points, labels: &mut [u8], row: usize) {
        let current_cluster = std::mem::replace(&mut labels[row], UNASSIGNED);
        let index = usize::from(current_cluster);
        let count = get_lane_mut(&mut self.counts[index / 2], index);
        *count -= 1.0;
        if *count == 0.0 {
            return self.predictives.rebuild(index, &mut |_| ());
        }
        self.rebuild_count += 1;
        self.predictives.rebuild(index, &mut |sink| {
            let mut accumulator = ClusterAccumulator::new(1, points);
            for (row, _) in labels.iter().enumerate().filter(|&(_, &label)| label == current_cluster) {
                accumulator.add(points, row, &[0], sink);
            }
            accumulator.finish(points, sink);
        });
    }
}
