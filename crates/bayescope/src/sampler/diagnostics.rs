//! The rank-normalized split R-hat and the bulk and tail effective sample sizes of Vehtari et al. (2021).

use std::borrow::Cow;
use std::f64::consts::{FRAC_1_SQRT_2, LN_10};

use libm::{erfc, exp, log};

use super::autocovariance::{Autocovariance, subtract_mean};
use super::config::PosteriorConfig;
use crate::math::vector::column_sum;
use crate::special::LN_2PI;
use crate::{Result, check};

const TAIL_PROBABILITIES: [f64; 2] = [0.05, 0.95];

/// The convergence diagnostics of one parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Diagnostics {
    /// The larger of the split R-hats of the ranks and of the folded ranks. It is infinite or huge if chains are stuck
    /// at different values, and NaN if all draws are equal.
    pub r_hat: f64,
    /// The effective sample size of the rank-normalized draws.
    pub ess_bulk: f64,
    /// The lesser of the effective sample sizes of the 5 % and 95 % quantiles.
    pub ess_tail: f64,
}

/// Diagnoses one or more chains of equal length, with at least 4 finite draws each.
pub fn diagnose(chains: &[&[f64]]) -> Result<Diagnostics> {
    check::length_between("chains", chains.len(), 1, usize::MAX)?;
    let draw_count = chains[0].len();
    for (index, chain) in chains.iter().enumerate() {
        check::length_between("chains", chain.len(), PosteriorConfig::MIN_DRAW_COUNT as usize, usize::MAX)
            .and_then(|()| check::length("chains", chain.len(), draw_count))
            .and_then(|()| check::each("chains", chain, check::finite))
            .map_err(|error| error.in_column(index))?;
    }
    Ok(RankNormalizer::new(chains.len(), draw_count).diagnose(&sort_with_indices(&chains.concat())))
}

/// A value and its index before sorting.
#[derive(Clone, Copy, Default)]
pub(crate) struct IndexedValue {
    pub value: f64,
    pub index: u32,
}

/// Sorts finite values in ascending order. A distribution into equal-width buckets takes linear time on draws, and a
/// comparison sort of each bucket bounds the worst case.
pub(crate) fn sort_with_indices(values: &[f64]) -> Vec<IndexedValue> {
    const MAX_INSERTION_LENGTH: usize = 24;
    let bounds = (f64::INFINITY, f64::NEG_INFINITY);
    let (min, max) = values.iter().fold(bounds, |(a, b), &x| (if x < a { x } else { a }, if x > b { x } else { b }));
    let bucket_count = 2 * values.len();
    let scale = bucket_count as f64 / (max - min);
    // Adding 2⁵² leaves the rounded value in the low bits, which is faster than a saturating cast.
    let find_bucket =
        |value: f64| (((value - min) * scale + 1.0 / f64::EPSILON).to_bits() as u32 as usize).min(bucket_count - 1);
    let mut offsets = vec![0_u32; bucket_count];
    for &value in values {
        offsets[find_bucket(value)] += 1;
    }
    let mut large_buckets = Vec::new();
    let mut total = 0;
    for offset in &mut offsets {
        if *offset as usize > MAX_INSERTION_LENGTH {
            large_buckets.push(total as usize..(total + *offset) as usize);
        }
        total += std::mem::replace(offset, total);
    }
    let mut sorted = vec![IndexedValue::default(); values.len()];
    for (index, &value) in (0..).zip(values) {
        let offset = &mut offsets[find_bucket(value)];
        sorted[*offset as usize] = IndexedValue { value, index };
        *offset += 1;
    }
    for bucket in large_buckets {
        sorted[bucket].sort_unstable_by(|a, b| a.value.total_cmp(&b.value));
    }
    for end in 1..sorted.len() {
        let (item, mut index) = (sorted[end], end);
        while index > 0 && sorted[index - 1].value > item.value {
            sorted[index] = sorted[index - 1];
            index -= 1;
        }
        sorted[index] = item;
    }
    sorted
}

/// The quantile by linear interpolation between order statistics.
pub(super) fn compute_quantile(sorted: &[IndexedValue], probability: f64) -> f64 {
    let rank = probability.clamp(0.0, 1.0) * (sorted.len() - 1) as f64;
    let (low, high) = (sorted[rank as usize].value, sorted[rank.ceil() as usize].value);
    low + (rank - rank.floor()) * (high - low)
}

/// Diagnoses any number of parameters whose chains have one shape.
pub(super) struct RankNormalizer {
    draw_count: usize,
    /// The normal score of each rank, among the draws of the split chains.
    scores: Vec<f64>,
}

impl RankNormalizer {
    pub fn new(chain_count: usize, draw_count: usize) -> Self {
        let count = chain_count * (draw_count / 2 * 2);
        let mut scores = vec![0.0; count];
        for index in 0..count / 2 {
            scores[index] = compute_normal_score(index as f64, count);
            scores[count - 1 - index] = -scores[index];
        }
        Self { draw_count, scores }
    }

    /// `sorted` has the draws of all chains.
    pub fn diagnose(&self, sorted: &[IndexedValue]) -> Diagnostics {
        let half = self.draw_count / 2;
        let split = self.drop_middle_draws(sorted);
        let mut values = vec![0.0; split.len()];

        self.normalize_ranks(&split, &mut values);
        let bulk = SplitChains::new(&mut values, half);
        let (bulk_r_hat, ess_bulk) = (bulk.compute_r_hat(), bulk.compute_effective_size());

        self.normalize_ranks(&fold_about_median(&split), &mut values);
        let r_hat = bulk_r_hat.max(SplitChains::new(&mut values, half).compute_r_hat());

        let [low, high] = TAIL_PROBABILITIES.map(|probability| {
            let quantile = compute_quantile(sorted, probability);
            // An indicator and its complement have the same effective size, so the rarer one is set.
            let (below, above) = split.split_at(split.partition_point(|item| item.value <= quantile));
            values.fill(0.0);
            for item in if probability < 0.5 { below } else { above } {
                values[item.index as usize] = 1.0;
            }
            SplitChains::new(&mut values, half).compute_effective_size()
        });
        Diagnostics { r_hat, ess_bulk, ess_tail: low.min(high) }
    }

    /// Omits the middle draw of each chain of odd length, and renumbers the others.
    fn drop_middle_draws<'a>(&self, sorted: &'a [IndexedValue]) -> Cow<'a, [IndexedValue]> {
        let draw_count = self.draw_count as u32;
        if draw_count.is_multiple_of(2) {
            return Cow::Borrowed(sorted);
        }
        let renumber = |&IndexedValue { value, index }: &IndexedValue| {
            let (chain, draw) = (index / draw_count, index % draw_count);
            let index = index - chain - u32::from(draw > draw_count / 2);
            (draw != draw_count / 2).then_some(IndexedValue { value, index })
        };
        sorted.iter().filter_map(renumber).collect()
    }

    /// Writes each draw's normal score at its index. Ties share their mean rank.
    fn normalize_ranks(&self, sorted: &[IndexedValue], scores: &mut [f64]) {
        let mut rank = 0;
        for ties in sorted.chunk_by(|a, b| a.value == b.value) {
            let score = if ties.len().is_multiple_of(2) {
                compute_normal_score(rank as f64 + 0.5 * (ties.len() - 1) as f64, sorted.len())
            } else {
                self.scores[rank + ties.len() / 2]
            };
            for item in ties {
                scores[item.index as usize] = score;
            }
            rank += ties.len();
        }
    }
}

/// The distances from the median in ascending order. `sorted`, whose length is even, is merged from both ends, which
/// needs no test for an exhausted half.
fn fold_about_median(sorted: &[IndexedValue]) -> Vec<IndexedValue> {
    let median = f64::midpoint(sorted[sorted.len() / 2 - 1].value, sorted[sorted.len() / 2].value);
    let mut folded = vec![IndexedValue::default(); sorted.len()];
    let mut low = 0;
    for (remaining_count, output) in folded.iter_mut().enumerate().rev() {
        let high = low + remaining_count;
        let is_low_farther = median - sorted[low].value > sorted[high].value - median;
        let item = sorted[std::hint::select_unpredictable(is_low_farther, low, high)];
        *output = IndexedValue { value: (item.value - median).abs(), ..item };
        low += usize::from(is_low_farther);
    }
    folded
}

/// Blom's normal score of the zero-based `rank` among `count` draws. One step of Halley's method refines formula
/// 26.2.23 of Abramowitz and Stegun to 10⁻⁹, many times faster than the general quantile.
fn compute_normal_score(rank: f64, count: usize) -> f64 {
    let probability = (rank + 0.625) / (count as f64 + 0.25);
    let tail = probability.min(1.0 - probability);
    let t = (-2.0 * log(tail)).sqrt();
    let z =
        t - (2.515_517 + t * (0.802_853 + t * 0.010_328)) / (1.0 + t * (1.432_788 + t * (0.189_269 + t * 0.001_308)));
    let newton_step = (0.5 * erfc(z * FRAC_1_SQRT_2) - tail) * exp(0.5 * (z * z + LN_2PI));
    (z + newton_step / (1.0 - 0.5 * z * newton_step)).copysign(probability - 0.5)
}

/// Half-chains, each centered on its own mean.
struct SplitChains<'a> {
    centered: &'a [f64],
    length: usize,
    is_constant: bool,
    within_variance: f64,
    /// The estimate of the marginal variance, from within and between the chains.
    total_variance: f64,
}

impl<'a> SplitChains<'a> {
    fn new(values: &'a mut [f64], length: usize) -> Self {
        let is_constant = values.iter().all(|&value| value == values[0]);
        let mut means: Vec<f64> = values.chunks_exact_mut(length).map(subtract_mean).collect();
        subtract_mean(&mut means);
        let between_variance = means.iter().map(|mean| mean * mean).sum::<f64>() / (means.len() - 1) as f64;
        let biased_variance = column_sum(values, values, |x, _| x * x) / values.len() as f64;
        let within_variance = biased_variance * length as f64 / (length - 1) as f64;
        Self {
            centered: values,
            length,
            is_constant,
            within_variance,
            total_variance: biased_variance + between_variance,
        }
    }

    fn compute_r_hat(&self) -> f64 {
        if self.is_constant { f64::NAN } else { (self.total_variance / self.within_variance).sqrt() }
    }

    /// Sums autocorrelations over Geyer's initial monotone sequence of pairs of lags.
    fn compute_effective_size(&self) -> f64 {
        let count = self.centered.len() as f64;
        if self.is_constant {
            return count;
        }
        let mut autocovariance = Autocovariance::new(self.centered, self.length);
        let mut correlate =
            |lag| 1.0 - (self.within_variance - autocovariance.compute_at_lag(lag)) / self.total_variance;
        let (mut even, mut odd) = (1.0, correlate(1));
        let (mut sum, mut min_pair, mut lag) = (0.0, f64::INFINITY, 2);
        while lag + 2 < self.length && even + odd > 0.0 {
            min_pair = min_pair.min(even + odd);
            sum += min_pair;
            (even, odd) = (correlate(lag), correlate(lag + 1));
            lag += 2;
        }
        // The even lag of the last pair reduces the variance of the estimate for antithetic chains.
        let last_term = if even > 0.0 || even + odd >= 0.0 { even } else { 0.0 };
        count / (2.0 * sum - 1.0 + last_term).max(LN_10 / log(count))
    }
}
