//! What collapsed Gibbs sampling needs of a component family.

use wide::{bytemuck, f64x2};

use crate::mixture::block::BlockSink;
use crate::mixture::limits::MAX_CLUSTERS;

/// Every cluster's predictive, two to a SIMD pair, in a form that is quick to update by one point. With an odd K the
/// spare lane holds a copy of the last cluster, so that its score is finite.
pub trait PredictiveCache {
    /// Sets each pair of `scores` to the log predictive density, up to a shared term, with the point removed from
    /// `current_cluster`. Returns false if the removal would cancel too many digits.
    fn compute_scores(&self, point: &[f64], current_cluster: u8, scores: &mut [f64x2]) -> bool;

    /// Adds the point, or with a `change` of −1 removes it.
    fn update_cluster(&mut self, index: usize, point: &[f64], change: f64);

    /// Recomputes a cluster from the points that `feed` passes to its sink. It is called only after [`Self::compute_scores`]
    /// has returned false, so a family whose removal is exact needs none.
    fn rebuild(&mut self, _index: usize, _feed: &mut dyn FnMut(&mut BlockSink)) {}
}

/// All ones in the lane of `current_cluster`, if the pair has it.
#[inline]
pub fn mask_cluster(pair: usize, current_cluster: u8) -> f64x2 {
    const INDICES: [f64x2; MAX_CLUSTERS / 2] = {
        let (mut indices, mut pair) = ([f64x2::ZERO; MAX_CLUSTERS / 2], 0);
        while pair < indices.len() {
            indices[pair] = f64x2::from_array([2.0 * pair as f64, 2.0 * pair as f64 + 1.0]);
            pair += 1;
        }
        indices
    };
    INDICES[pair % INDICES.len()].simd_eq(f64x2::splat(current_cluster.into()))
}

/// One cluster's number in a pair.
#[inline]
pub fn get_lane_mut(pair: &mut f64x2, index: usize) -> &mut f64 {
    &mut bytemuck::must_cast_mut::<_, [f64; 2]>(pair)[index % 2]
}
