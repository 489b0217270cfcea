//! The mean and scatter of a block of points: a pass over each pair of columns, then over each two-by-two tile.

use std::array;

use wide::f64x2;

use super::split_into_blocks;
use crate::math::vector::{column_fold, sum_lanes};

/// The approximate maximum of deviations that [`Scatter::accumulate_long`] stores at a time, to fit in the L1 cache.
const STRIP_VALUES: usize = 3072;

/// Four rows of two columns.
type Tile = [[f64x2; 2]; 2];

/// The moments of the last block accumulated, and scratch buffers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scatter {
    pub weight: f64,
    /// The shift to sum about. Accumulation replaces it with the mean.
    pub mean: Vec<f64>,
    /// The scatter matrix, in row-major order.
    pub entries: Vec<f64>,
    sums: Vec<f64>,
    /// The deviations from the center, for each pair of columns; then the latest pair's, times the weights.
    tiles: Vec<Tile>,
}

impl Scatter {
    /// Returns the minimum over columns of the scatter divided by the sum of squared deviations: a small value means
    /// cancellation. If `WEIGHTED`, the row count must be a multiple of four.
    pub fn accumulate<'a, const WEIGHTED: bool>(
        &mut self,
        column: &dyn Fn(usize) -> &'a [f64],
        weights: &[f64],
    ) -> f64 {
        self.sum::<WEIGHTED>(column, weights);
        if self.weight == 0.0 { 1.0 } else { self.move_to_mean() }
    }

    /// Sums the deviations from the center, and their products in the lower triangle.
    fn sum<'a, const WEIGHTED: bool>(&mut self, column: &dyn Fn(usize) -> &'a [f64], weights: &[f64]) {
        let dimension = self.mean.len();
        let chunk_count = column(0).len().div_ceil(4);
        let tile_count = (dimension.div_ceil(2) + usize::from(WEIGHTED)) * chunk_count;
        self.tiles.resize(tile_count.max(self.tiles.len()), Tile::default());
        self.entries.resize(dimension * dimension, 0.0);
        self.sums.resize(dimension, 0.0);
        let Self { mean, entries, sums, .. } = self;
        for a in (0..dimension).step_by(2) {
            let (earlier, rest) = self.tiles.split_at_mut(a / 2 * chunk_count);
            let (unweighted, weighted) = rest.split_at_mut(chunk_count);
            let b = a + 1;
            if b < dimension {
                [
                    self.weight,
                    sums[a],
                    entries[a * dimension + a],
                    sums[b],
                    entries[b * dimension + a],
                    entries[b * dimension + b],
                ] = sum_padded_pair_moments::<2, WEIGHTED>(
                    [column(a), column(b)],
                    mean,
                    a,
                    weights,
                    unweighted,
                    weighted,
                );
            } else {
                [self.weight, sums[a], entries[a * dimension + a], ..] =
                    sum_padded_pair_moments::<1, WEIGHTED>([column(a)], mean, a, weights, unweighted, weighted);
            }
            if self.weight == 0.0 {
                return;
            }
            for (c, other) in (0..).step_by(2).zip(earlier.chunks_exact(chunk_count)) {
                let tile = sum_cross_products(if WEIGHTED { weighted } else { unweighted }, other);
                for (row, products) in (a..dimension).zip(tile) {
                    entries[row * dimension + c..][..2].copy_from_slice(&products);
                }
            }
        }
    }

    /// [`Self::accumulate`] without weights, for more rows than fit in the cache.
    pub fn accumulate_long<'a>(&mut self, column: &dyn Fn(usize) -> &'a [f64]) -> f64 {
        let dimension = self.mean.len();
        let rows = column(0).len();
        if let [center] = self.mean[..] {
            // A single column has no cross products, so its deviations are not stored.
            let [sums, squares] = column_fold(column(0), center, |[sum, squares], x| {
                let deviation = x - center;
                [sum + deviation, squares + deviation * deviation]
            });
            self.sums.resize(1, 0.0);
            self.entries.resize(1, 0.0);
            (self.sums[0], self.entries[0]) = (sum_lanes(sums), sum_lanes(squares));
        } else {
            let mut sums = vec![0.0; dimension];
            let mut entries = vec![0.0; dimension * dimension];
            for strip in split_into_blocks(0..rows, (STRIP_VALUES / dimension).next_multiple_of(128)) {
                self.sum::<false>(&|index| &column(index)[strip.clone()], &[]);
                sums.iter_mut().zip(&self.sums).for_each(|(sum, addend)| *sum += addend);
                entries.iter_mut().zip(&self.entries).for_each(|(sum, addend)| *sum += addend);
            }
            (self.sums, self.entries) = (sums, entries);
        }
        self.weight = rows as f64;
        self.move_to_mean()
    }

    /// Whether the moments prove that no value of an unweighted block was NaN or exceeded `max_magnitude`.
    pub fn is_bounded_by(&self, max_magnitude: f64) -> bool {
        let diagonal = self.entries.iter().step_by(self.mean.len() + 1);
        self.mean.iter().zip(diagonal).all(|(mean, scatter)| mean.abs() + scatter.sqrt() <= max_magnitude)
    }

    fn move_to_mean(&mut self) -> f64 {
        let dimension = self.mean.len();
        let mut min_fraction = 1.0;
        for i in 0..dimension {
            let shift = self.sums[i] / self.weight;
            let squares = self.entries[i * dimension + i];
            for j in 0..=i {
                self.entries[i * dimension + j] -= shift * self.sums[j];
                self.entries[j * dimension + i] = self.entries[i * dimension + j];
            }
            let scatter = &mut self.entries[i * dimension + i];
            *scatter = if *scatter < 0.0 { 0.0 } else { *scatter };
            if *scatter < min_fraction * squares {
                min_fraction = *scatter / squares;
            }
            self.mean[i] += shift;
        }
        min_fraction
    }
}

/// [`sum_pair_moments`] for any row count: the last chunk is padded with `center`, whose deviation is zero.
fn sum_padded_pair_moments<const N: usize, const WEIGHTED: bool>(
    columns: [&[f64]; N],
    center: &[f64],
    first_column: usize,
    weights: &[f64],
    unweighted: &mut [Tile],
    weighted: &mut [Tile],
) -> [f64; 6] {
    let rows = columns[0].len();
    let has_other_columns = center.len() > N;
    let center = array::from_fn(|i| center[first_column + i]);
    let sum_chunks =
        if has_other_columns { sum_pair_moments::<N, WEIGHTED, true> } else { sum_pair_moments::<N, WEIGHTED, false> };
    let mut sums = sum_chunks(columns, center, weights, &mut unweighted[..rows / 4], weighted);
    if !WEIGHTED {
        let last: [[f64; 4]; N] =
            array::from_fn(|i| array::from_fn(|row| *columns[i].get(rows / 4 * 4 + row).unwrap_or(&center[i])));
        let addend = sum_chunks(array::from_fn(|i| &last[i][..]), center, &[], &mut unweighted[rows / 4..], &mut []);
        sums = array::from_fn(|i| if i == 0 { rows as f64 } else { sums[i] + addend[i] });
    }
    sums
}

/// Σw, Σwa, Σwaa, and with two columns Σwb, Σwab and Σwbb, of the deviations, which it also stores if `STORES`.
#[inline(never)]
fn sum_pair_moments<const N: usize, const WEIGHTED: bool, const STORES: bool>(
    columns: [&[f64]; N],
    center: [f64; N],
    weights: &[f64],
    unweighted: &mut [Tile],
    weighted: &mut [Tile],
) -> [f64; 6] {
    let pair_count = 2 * unweighted.len();
    let [a_pairs, b_pairs] = [columns[0], columns[N - 1]].map(|column| &column.as_chunks::<2>().0[..pair_count]);
    let (weights, weighted) = if WEIGHTED {
        (&weights.as_chunks::<2>().0[..pair_count], &mut weighted[..unweighted.len()])
    } else {
        (a_pairs, weighted)
    };
    // One column has too few sums to fill the pipeline, so it uses two accumulators for each. Two columns take one pair
    // of rows in an iteration, because V8 runs out of registers with two.
    let (accumulator_count, mut sums) = (3 - N, [[f64x2::ZERO; 6]; 2]);
    for iteration in 0..pair_count / accumulator_count {
        for (accumulator, sums) in sums[..accumulator_count].iter_mut().enumerate() {
            let pair = iteration * accumulator_count + accumulator;
            let [w, a, b] = [weights, a_pairs, b_pairs].map(|pairs| f64x2::from(pairs[pair]));
            let (a, b) = (a - center[0], b - center[N - 1]);
            let (wa, wb) = if WEIGHTED { (w * a, w * b) } else { (a, b) };
            let terms = [w, wa, wa * a, wb, wa * b, wb * b];
            for term in usize::from(!WEIGHTED)..3 * N {
                sums[term] += terms[term];
            }
            for column in 0..if STORES { N } else { 0 } {
                unweighted[pair / 2][column][pair % 2] = [a, b][column];
                if WEIGHTED {
                    weighted[pair / 2][column][pair % 2] = [wa, wb][column];
                }
            }
        }
    }
    array::from_fn(|term| (sums[0][term] + sums[1][term]).reduce_add())
}

/// The sum of products of each of one pair of columns with each of another.
#[inline(never)]
fn sum_cross_products(left_tiles: &[Tile], right_tiles: &[Tile]) -> [[f64; 2]; 2] {
    let mut sums = [[f64x2::ZERO; 2]; 2];
    for (left, right) in left_tiles.iter().zip(right_tiles) {
        for (sums, a) in sums.iter_mut().zip(left) {
            for (sum, b) in sums.iter_mut().zip(right) {
                *sum += a[0] * b[0] + a[1] * b[1];
            }
        }
    }
    sums.map(|sums| sums.map(f64x2::reduce_add))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Rng;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn matches_naive_sums(seed: u32, dimension in 1..18_usize, rows in 1..70_usize, weighted: bool, long: bool) {
            let rng = &mut Rng::new(seed, 0, 0);
            let rows = if weighted { rows.next_multiple_of(4) } else if long { rows * 7 } else { rows };
            let columns: Vec<_> = (0..dimension).map(|_| rng.normals(rows)).collect();
            let weights: Vec<_> = (0..rows).map(|_| if weighted { rng.uniform() } else { 1.0 }).collect();
            let mut block = Scatter { mean: rng.normals(dimension), tiles: vec![[[f64x2::ONE; 2]; 2]; 50], ..Scatter::default() };
            let gather = if weighted { Scatter::accumulate::<true> } else { Scatter::accumulate::<false> };
            if long && !weighted {
                block.accumulate_long(&|index| &columns[index]);
            } else {
                gather(&mut block, &|index| &columns[index], &weights);
            }

            let sum = |term: &dyn Fn(usize) -> f64| (0..rows).map(|row| weights[row] * term(row)).sum::<f64>();
            let mean: Vec<_> = columns.iter().map(|column| sum(&|row| column[row]) / sum(&|_| 1.0)).collect();
            prop_assert!((block.weight - sum(&|_| 1.0)).abs() < 1e-12);
            for i in 0..dimension {
                prop_assert!((block.mean[i] - mean[i]).abs() < 1e-13);
                for j in 0..dimension {
                    let expected = sum(&|row| (columns[i][row] - mean[i]) * (columns[j][row] - mean[j]));
                    prop_assert!((block.entries[i * dimension + j] - expected).abs() < 1e-11);
                }
            }
        }
    }
}
