//! A Gaussian cluster's weighted moments, accumulated a block at a time.

use std::rc::Rc;

use super::block::{Block, Row, row_as_scalars};
use crate::statistic::Scatter;
use crate::{Conjugate, GaussianWishart, Moments, MvGaussianModel, Statistic};

/// A scatter below this fraction of the squares that it came from has lost too many digits.
const CANCELLATION_THRESHOLD: f64 = 1e-3;
/// The largest ratio of a scatter's diagonal to the posterior's squared pivots at which adding entries is accurate.
const MAX_DIAGONAL_RATIO: f64 = 1e6;

/// Working memory that all clusters of a sweep share.
#[derive(Default)]
pub struct Scratch(Scatter);

#[derive(Clone, Debug)]
pub struct GaussianStatistic {
    pub model: Rc<MvGaussianModel>,
    pub moments: Moments,
    /// For each axis, the scatter up to which adding entries is known to be accurate.
    limits: Vec<f64>,
}

impl GaussianStatistic {
    pub fn empty(prior: &GaussianWishart) -> Self {
        let model = Rc::new(MvGaussianModel::new(prior.clone()));
        let mut empty = Self { moments: model.empty(), limits: vec![0.0; model.dimension()], model };
        empty.set_limits();
        empty
    }

    pub fn accumulate(&mut self, block: &Block, weights: &Row, Scratch(scatter): &mut Scratch) {
        let column = |axis: usize| &row_as_scalars(&block.coordinates[axis])[..4 * block.group_count()];
        let weights = row_as_scalars(weights);
        scatter.mean.clear();
        scatter.mean.extend(self.moments.mean());
        if self.moments.weight() == 0.0 || scatter.accumulate::<true>(&column, weights) < CANCELLATION_THRESHOLD {
            // About the heaviest of n points, the squares are at most n + 1 times the scatter.
            let heavier = |best: usize, point: usize| if weights[point] > weights[best] { point } else { best };
            let heaviest = (0..block.len).fold(0, heavier);
            for (axis, center) in scatter.mean.iter_mut().enumerate() {
                *center = column(axis)[heaviest];
            }
            scatter.accumulate::<true>(&column, weights);
        }
        if scatter.weight > 0.0 && self.is_within_limits(scatter) {
            self.moments.merge_components(scatter.weight, &scatter.mean, &scatter.entries);
        } else if scatter.weight > 0.0 {
            self.moments.add_block(scatter, &column, weights);
            self.set_limits();
        }
    }

    fn is_within_limits(&self, block: &Scatter) -> bool {
        let (size, min_weight) = (self.limits.len(), block.weight.min(self.moments.weight()));
        (0..size).all(|axis| {
            let (difference, entry) = (block.mean[axis] - self.moments.mean()[axis], axis * size + axis);
            self.moments.scatter()[entry] + block.entries[entry] + min_weight * difference * difference
                <= self.limits[axis]
        })
    }

    /// The squared pivots of a sum are at least the sum of its parts', so further points cannot lower them.
    #[cold]
    fn set_limits(&mut self) {
        let (prior, data) = (self.model.prior().precision_marginal.inverse_scale(), self.moments.factor());
        for (i, limit) in self.limits.iter_mut().enumerate() {
            *limit = MAX_DIAGONAL_RATIO * (prior.factor(i, i) * prior.factor(i, i) + data.get(i, i) * data.get(i, i));
        }
    }
}
