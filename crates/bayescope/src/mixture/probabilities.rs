//! Turns the clusters' scores for a block of points into responsibilities, sampled labels or most probable labels.

use wide::bytemuck::{must_cast_slice, must_cast_slice_mut};
use wide::{f64x2, f64x4};

use super::block::{BLOCK, Block, Row, ZERO_ROW, map_halves, row_as_scalars, sum_lanes};
use super::score::Score;
use crate::math::simd::{self, Constants, ReducedArgument};

/// A row for each cluster.
#[derive(Clone)]
pub(super) struct ProbabilityBlock {
    pub rows: Vec<Row>,
}

impl ProbabilityBlock {
    pub fn new(cluster_count: usize) -> Self {
        Self { rows: vec![ZERO_ROW; cluster_count] }
    }

    fn fill(&mut self, scores: &[Score], block: &Block) {
        for (score, row) in scores.iter().zip(&mut self.rows) {
            score.fill(block, row);
        }
    }

    /// Each point's highest score.
    fn find_max_scores(&self, group_count: usize) -> Row {
        let mut max_scores = ZERO_ROW;
        for (eight, max_scores) in max_scores[..group_count].as_chunks_mut::<2>().0.iter_mut().enumerate() {
            *max_scores = self.rows.iter().fold([f64x4::splat(f64::MIN); 2], |[a, b], row| {
                let [x, y] = row.as_chunks().0[eight];
                [a.fast_max(x), b.fast_max(y)]
            });
        }
        max_scores
    }

    /// Fills the rows with responsibilities times point weights, and returns their weighted entropy.
    pub fn compute_responsibilities(&mut self, scores: &[Score], block: &Block) -> f64 {
        self.fill(scores, block);
        let group_count = block.group_count();
        let max_scores = self.find_max_scores(group_count);
        let (mut totals, mut weighted_differences) = (ZERO_ROW, ZERO_ROW);
        let mut scratch = Scratch::new();
        for row in &mut self.rows {
            let (row, sums) = (
                &mut as_pairs_mut(row)[..2 * group_count],
                as_pairs_mut(&mut totals).iter_mut().zip(as_pairs_mut(&mut weighted_differences)),
            );
            for ((&(numerator, denominator), difference), (total, sum)) in
                scratch.compute_odds(row, &max_scores).iter().zip(row).zip(sums)
            {
                let odds = numerator / denominator;
                *sum += odds * *difference;
                *total += odds;
                *difference = odds;
            }
        }
        // Totals are at most 32, so their product cannot overflow, and one logarithm serves a block of unit weights.
        let (mut entropy, mut product) = (f64x4::ZERO, f64x4::ONE);
        for group in 0..group_count {
            let (weight, total) = (block.weights[group], totals[group]);
            if weight == f64x4::ONE {
                product *= total;
            } else {
                entropy += weight * map_halves(total, simd::ln);
            }
            totals[group] = weight / total;
            entropy -= weighted_differences[group] * totals[group];
        }
        for row in &mut self.rows {
            for (odds, &scale) in row[..group_count].iter_mut().zip(&totals) {
                *odds *= scale;
            }
        }
        sum_lanes(entropy + map_halves(product, simd::ln))
    }

    /// Fills the rows with running sums of exp(score − maximum score), and returns each point's maximum score.
    pub fn compute_cumulative_sums(&mut self, scores: &[Score], block: &Block) -> Row {
        self.fill(scores, block);
        let group_count = block.group_count();
        let max_scores = self.find_max_scores(group_count);
        let mut totals = ZERO_ROW;
        let mut scratch = Scratch::new();
        for row in &mut self.rows {
            let row = &mut as_pairs_mut(row)[..2 * group_count];
            for ((&(numerator, denominator), sum), total) in
                scratch.compute_odds(row, &max_scores).iter().zip(row).zip(as_pairs_mut(&mut totals))
            {
                *total += numerator / denominator;
                *sum = *total;
            }
        }
        max_scores
    }

    /// Samples each label by inverse CDF from its uniform, after [`Self::compute_cumulative_sums`].
    pub fn sample_labels(&self, uniforms: &Row, labels: &mut [u8]) {
        let Some((totals, sums)) = self.rows.split_last() else { return };
        let mut sampled = ZERO_ROW;
        for (group, label) in sampled[..labels.len().div_ceil(4)].iter_mut().enumerate() {
            let target = uniforms[group] * totals[group];
            *label = sums.iter().fold(f64x4::ZERO, |passed, row| passed + (row[group].simd_le(target) & f64x4::ONE));
        }
        convert_to_labels(&sampled, labels);
    }

    /// What [`Self::sample_labels`] gives for one point of the block.
    #[inline]
    pub fn sample_label(&self, point: usize, uniform: f64) -> u8 {
        let Some((totals, sums)) = self.rows.split_last() else { return 0 };
        let target = uniform * row_as_scalars(totals)[point];
        sums.iter().map(|row| u8::from(row_as_scalars(row)[point] <= target)).sum()
    }

    /// Gives each point the first of its most probable clusters.
    pub fn find_most_probable(&mut self, scores: &[Score], block: &Block, labels: &mut [u8]) {
        self.fill(scores, block);
        let group_count = block.group_count();
        let max_scores = self.find_max_scores(group_count);
        let mut best = ZERO_ROW;
        for (cluster, row) in self.rows.iter().enumerate().rev() {
            let cluster = f64x4::splat(cluster as f64);
            for group in 0..group_count {
                best[group] = row[group].simd_eq(max_scores[group]).select(cluster, best[group]);
            }
        }
        convert_to_labels(&best, labels);
    }
}

fn as_pairs_mut(row: &mut Row) -> &mut [f64x2] {
    must_cast_slice_mut(row)
}

/// The stages of a row's exponentials. Short loops overlap more of their iterations than one long loop.
struct Scratch {
    arguments: [ReducedArgument; BLOCK / 2],
    fractions: [(f64x2, f64x2); BLOCK / 2],
}

impl Scratch {
    fn new() -> Self {
        Self { arguments: [ReducedArgument::default(); BLOCK / 2], fractions: [(f64x2::ZERO, f64x2::ZERO); BLOCK / 2] }
    }

    /// Subtracts each point's maximum score from its score, and returns the exponential of that difference as a
    /// numerator and a denominator.
    #[inline(never)]
    fn compute_odds(&mut self, scores: &mut [f64x2], max_scores: &Row) -> &[(f64x2, f64x2)] {
        let (constants, arguments) = (Constants::load(), &mut self.arguments[..scores.len()]);
        for ((score, &max_score), argument) in
            scores.iter_mut().zip(must_cast_slice::<_, f64x2>(max_scores)).zip(&mut *arguments)
        {
            // A finite difference keeps 0 · ln 0 at 0.
            *score = constants.clamp_to_underflow(*score - max_score);
            *argument = constants.reduce(*score);
        }
        for (fraction, &argument) in self.fractions.iter_mut().zip(&*arguments) {
            *fraction = constants.exp_ratio(argument);
        }
        &self.fractions
    }
}

fn convert_to_labels(row: &Row, labels: &mut [u8]) {
    // Adding 2⁵² leaves a small integer in the low bits, without the range checks of a cast.
    const SHIFT: f64 = (1_u64 << 52) as f64;
    for (label, &cluster) in labels.iter_mut().zip(row_as_scalars(row)) {
        *label = (cluster + SHIFT).to_bits() as u8;
    }
}
