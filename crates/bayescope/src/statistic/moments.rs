//! The statistic of Gaussian data: weight, mean and centered scatter.

use std::ops::Range;

use super::{Scatter, is_emptied, split_into_blocks};
use crate::math::cholesky::CholeskyFactor;
use crate::math::vector::difference;
use crate::{Error, Requirement, Result, Statistic, Support, check};

/// Rows per block: few enough that the second pass over them reads from the cache.
const BLOCK_ROWS: usize = 1024;
/// Rows per block when accumulating a full data set: enough to amortize the cost of a merge.
const LONG_BLOCK_ROWS: usize = 4096;
/// If centering leaves less than this fraction of a block's sum of squares, it is accumulated again about its mean.
const MIN_CENTERED_FRACTION: f64 = 0.25;

/// The total weight of points, their mean, and their scatter Σw (x − mean)(x − mean)ᵀ.
///
/// ```
/// use bayescope::{Moments, Statistic};
/// let mut moments = Moments::empty(1);
/// moments.add_rows(&[&[1e9 + 1.0, 1e9 + 2.0, 1e9 + 3.0]], 0..3);
/// assert_eq!((moments.mean()[0], moments.scatter()[0]), (1e9 + 2.0, 2.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Moments {
    weight: f64,
    mean: Vec<f64>,
    scatter: Vec<f64>,
    /// The scatter's Cholesky factor, stored while the points are so nearly collinear that the entries of `scatter`
    /// lose its smallest eigenvalue. Removing a point resets it to `None`.
    collinear_factor: Option<CholeskyFactor>,
}

impl Moments {
    /// No data, in this dimension.
    pub fn empty(dimension: usize) -> Self {
        Self::new(0.0, vec![0.0; dimension], vec![0.0; dimension * dimension])
    }

    /// From the components. `scatter` is the full symmetric matrix in row-major order.
    pub fn new(weight: f64, mean: Vec<f64>, scatter: Vec<f64>) -> Self {
        debug_assert_eq!(scatter.len(), mean.len() * mean.len());
        Self { weight, mean, scatter, collinear_factor: None }
    }

    /// The statistic of any `n` numbers with this `mean` and standard deviation, on n − 1 degrees of freedom. Either
    /// may be NaN where it is undefined: the mean of no numbers, and the standard deviation of fewer than two.
    pub fn from_summary(n: f64, mean: f64, sd: f64) -> Result<Self> {
        let n = check::integer("n", n, check::MAX_COUNT)?;
        let mean = if n == 0.0 && mean.is_nan() { 0.0 } else { check::finite("mean", mean)? };
        let sd = if n < 2.0 && sd.is_nan() { 0.0 } else { check::non_negative("sd", sd)? };
        for (field, value) in [("mean", mean), ("sd", sd)] {
            if value.abs() > Support::MAX_MAGNITUDE {
                return Err(Error::new(field, Requirement::Magnitude)
                    .with_bound(Support::MAX_MAGNITUDE)
                    .with_value(value));
            }
        }
        Ok(if n == 0.0 { Self::empty(1) } else { Self::new(n, vec![mean], vec![(n - 1.0) * sd * sd]) })
    }

    /// The weighted mean, or zeros with no data.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// The scatter matrix, row by row.
    pub fn scatter(&self) -> &[f64] {
        &self.scatter
    }

    /// Merges the moments of other points, given as components.
    pub(crate) fn merge_components(&mut self, weight: f64, mean: &[f64], scatter: &[f64]) {
        self.collinear_factor = None;
        self.add(mean, weight);
        self.scatter.iter_mut().zip(scatter).for_each(|(entry, addend)| *entry += addend);
    }

    /// The scatter's Cholesky factor.
    pub(crate) fn factor(&self) -> CholeskyFactor {
        self.collinear_factor.clone().unwrap_or_else(|| CholeskyFactor::factorize(self.mean.len(), &self.scatter))
    }

    /// Merges `block`, storing its factor if it is nearly collinear. Rows beyond the end of `weights` have weight 1.
    pub(crate) fn add_block<'a>(&mut self, block: &Scatter, column: &dyn Fn(usize) -> &'a [f64], weights: &[f64]) {
        if self.mean.len() == 1 {
            // One column cannot be collinear, so no copy is needed.
            return self.merge_components(block.weight, &block.mean, &block.entries);
        }
        let mut part = Self::new(block.weight, block.mean.clone(), block.entries.clone());
        part.collinear_factor = part.is_nearly_collinear().then(|| part.factorize_rows(column, weights));
        if self.weight == 0.0 && part.collinear_factor.is_none() {
            *self = part;
        } else {
            self.merge(&part);
        }
    }

    fn is_nearly_collinear(&self) -> bool {
        let dimension = self.mean.len();
        match self.scatter[..] {
            [_] => false,
            [xx, xy, _, yy] => (xy / xx) * (xy / yy) > 1.0 - CholeskyFactor::MIN_RELATIVE_PIVOT,
            _ => CholeskyFactor::factorize(dimension, &self.scatter)
                .has_small_pivot(&|i| self.scatter[i * dimension + i]),
        }
    }

    /// The Cholesky factor of the rows' scatter about `self.mean`, by QR decomposition, which avoids squaring them.
    #[cold]
    fn factorize_rows<'a>(&self, column: &dyn Fn(usize) -> &'a [f64], weights: &[f64]) -> CholeskyFactor {
        let mut centered = Vec::new();
        for (index, mean) in self.mean.iter().enumerate() {
            let root = |row: usize| weights.get(row).map_or(1.0, |weight| weight.sqrt());
            centered.extend(column(index).iter().enumerate().map(|(row, x)| root(row) * (x - mean)));
        }
        let mut factor = CholeskyFactor::zeros(self.mean.len());
        factor.householder_update(&mut centered, column(0).len());
        factor
    }

    /// The factor of the scatter of both sets of points together.
    #[cold]
    fn compute_merged_factor(&self, other: &Self) -> CholeskyFactor {
        let mut factor = self.factor();
        factor.rank_k_update(&other.factor(), 1.0);
        factor.rank_one_update(
            &difference(&other.mean, &self.mean),
            self.weight * other.weight / (self.weight + other.weight),
        );
        factor
    }
}

impl Statistic for Moments {
    fn weight(&self) -> f64 {
        self.weight
    }

    fn add(&mut self, point: &[f64], weight: f64) {
        let dimension = self.mean.len();
        if is_emptied(self.weight, weight) {
            *self = Self::empty(dimension);
            return;
        }
        let fraction = weight / (self.weight + weight);
        let shrinkage_weight = self.weight * fraction;
        match &mut self.collinear_factor {
            Some(factor) if weight >= 0.0 => factor.rank_one_update(&difference(point, &self.mean), shrinkage_weight),
            collinear_factor => *collinear_factor = None,
        }
        for (i, row) in self.scatter.chunks_exact_mut(dimension).enumerate() {
            let offset = point[i] - self.mean[i];
            for ((entry, x), mean) in row.iter_mut().zip(point).zip(&self.mean) {
                *entry += shrinkage_weight * (offset * (x - mean));
            }
            row[i] = row[i].max(0.0);
        }
        self.mean.iter_mut().zip(point).for_each(|(mean, x)| *mean += fraction * (x - *mean));
        self.weight += weight;
    }

    fn merge(&mut self, other: &Self) {
        let mut merged = Self::new(self.weight, self.mean.clone(), self.scatter.clone());
        merged.merge_components(other.weight, &other.mean, &other.scatter);
        merged.collinear_factor = merged.is_nearly_collinear().then(|| self.compute_merged_factor(other));
        *self = merged;
    }

    fn add_rows(&mut self, columns: &[&[f64]], rows: Range<usize>) {
        let mut block = Scatter::default();
        for rows in split_into_blocks(rows, BLOCK_ROWS) {
            accumulate_block(&mut block, &columns[..self.mean.len()], rows.clone(), |block, column| {
                block.accumulate::<false>(column, &[])
            });
            self.add_block(&block, &|index| &columns[index][rows.clone()], &[]);
        }
    }

    fn add_checked(&mut self, columns: &[&[f64]], support: Support) -> Result<()> {
        let mut block = Scatter::default();
        let mut is_checked = false;
        for rows in split_into_blocks(0..columns[0].len(), LONG_BLOCK_ROWS) {
            accumulate_block(&mut block, columns, rows.clone(), Scatter::accumulate_long);
            if !is_checked && !block.is_bounded_by(0.5 * Support::MAX_MAGNITUDE) {
                support.check(columns.len(), columns)?;
                is_checked = true;
            }
            self.add_block(&block, &|index| &columns[index][rows.clone()], &[]);
        }
        Ok(())
    }
}

/// One of [`Scatter`]'s accumulation methods.
type AccumulationPass = for<'a> fn(&mut Scatter, &dyn Fn(usize) -> &'a [f64]) -> f64;

/// Accumulates `rows` about an estimate of their mean, and again about the exact mean if centering cancels too much.
fn accumulate_block(block: &mut Scatter, columns: &[&[f64]], rows: Range<usize>, pass: AccumulationPass) {
    let column = |index: usize| &columns[index][rows.clone()];
    block.mean.clear();
    block.mean.extend((0..columns.len()).map(|index| estimate_mean(column(index))));
    if pass(block, &column) < MIN_CENTERED_FRACTION {
        pass(block, &column);
    }
}

/// The mean of eight evenly spaced values of `column`. It is exact if they are equal.
fn estimate_mean(column: &[f64]) -> f64 {
    column[0] + (1..8).map(|i| column[i * column.len() / 8] - column[0]).sum::<f64>() / 8.0
}
