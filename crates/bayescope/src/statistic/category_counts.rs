//! The sufficient statistic of categorical data: the count of each category.

use std::ops::Range;

use wide::bytemuck::{cast_slice, must_cast};
use wide::i16x8;

use crate::{Result, Statistic, Support, check};

/// Integers below this are determined by the top 16 bits of their `f64`, which are compared eight at a time.
const MAX_SIMD_CATEGORIES: usize = 32;
/// Rows per block: their top words fit in the L1 cache, and no lane's count overflows.
const BLOCK_ROWS: usize = 2048;

/// The weight of each category. A point is one index, from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct CategoryCounts {
    counts: Vec<f64>,
}

impl CategoryCounts {
    /// No data, in this many categories.
    pub fn empty(category_count: usize) -> Self {
        Self { counts: vec![0.0; category_count] }
    }

    /// The statistic of any data with this many observations of each category.
    pub fn from_counts(counts: Vec<f64>) -> Result<Self> {
        check::each("counts", &counts, |field, count| check::integer(field, count, check::MAX_COUNT))?;
        Ok(Self { counts })
    }

    /// The statistic of any `n` zeros and ones with this `sum`.
    pub fn from_summary(n: f64, sum: f64) -> Result<Self> {
        check::integer("sum", sum, check::integer("n", n, check::MAX_COUNT)?)?;
        Ok(Self { counts: vec![n - sum, sum] })
    }

    /// The weight of each category.
    pub fn counts(&self) -> &[f64] {
        &self.counts
    }

    /// Adds `column` and returns true if every value is provably a category index. Requires at most
    /// [`MAX_SIMD_CATEGORIES`] categories.
    fn try_add_simd(&mut self, column: &[f64]) -> bool {
        let Some(([0, 0, 0], words)) = cast_slice::<_, i16>(column).split_first_chunk() else { return false };
        let (chunks, remainder) = words.as_chunks();
        let mut last = [[0; 32]];
        last[0][..remainder.len()].copy_from_slice(remainder);
        let mut occurrences = vec![0; self.counts.len()];
        let mut top_words = vec![i16x8::ZERO; chunks.len().clamp(1, BLOCK_ROWS / 8)];
        for chunks in chunks.chunks(BLOCK_ROWS / 8).chain([&last[..]]) {
            let top_words = &mut top_words[..chunks.len()];
            let scan = if occurrences.len() > 2 { scan_top_words::<true> } else { scan_top_words::<false> };
            let counts =
                scan(chunks, top_words).into_iter().chain((2..).map(|category| count_matches(top_words, category)));
            occurrences
                .iter_mut()
                .zip(counts)
                .for_each(|(occurrences, count)| *occurrences += count.reduce_add() as usize);
        }
        // The last chunk was padded with zeros.
        occurrences[0] -= 8 - remainder.len().div_ceil(4);
        let is_valid = occurrences.iter().sum::<usize>() == column.len();
        if is_valid {
            self.counts.iter_mut().zip(occurrences).for_each(|(count, addend)| *count += addend as f64);
        }
        is_valid
    }
}

/// Packs the top 16-bit words of eight numbers, each given with the three low words of the next number. Narrowing
/// saturates, so a result that equals a category's top word also proves that those three are zero.
#[inline]
fn pack_top_words(words: &[i16; 32]) -> i16x8 {
    let halves = must_cast::<_, [_; 2]>(*words).map(i16x8::from_i32x8_saturate);
    i16x8::from_i32x8_saturate(must_cast(halves))
}

/// Counts the zeros and ones, overlapping with load latency. With `STORE`, also writes `top_words` for other
/// categories.
#[inline(never)]
fn scan_top_words<const STORE: bool>(chunks: &[[i16; 32]], top_words: &mut [i16x8]) -> [i16x8; 2] {
    let [mut zeros, mut ones] = [i16x8::ZERO; 2];
    for (words, stored) in chunks.iter().zip(top_words) {
        let top = pack_top_words(words);
        if STORE {
            *stored = top;
        }
        zeros -= top.simd_eq(splat_top_word(0));
        ones -= top.simd_eq(splat_top_word(1));
    }
    [zeros, ones]
}

fn splat_top_word(category: usize) -> i16x8 {
    i16x8::splat(((category as f64).to_bits() >> 48) as i16)
}

/// The number of `top_words` in each lane that equal that of `category`.
fn count_matches(top_words: &[i16x8], category: usize) -> i16x8 {
    let pattern = splat_top_word(category);
    let (runs, remainder) = top_words.as_chunks::<4>();
    let mut counts = [i16x8::ZERO; 4];
    for run in runs {
        counts.iter_mut().zip(run).for_each(|(count, top)| *count -= top.simd_eq(pattern));
    }
    remainder.iter().fold(counts.into_iter().sum(), |count: i16x8, top| count - top.simd_eq(pattern))
}

impl Statistic for CategoryCounts {
    fn weight(&self) -> f64 {
        self.counts.iter().sum()
    }

    fn add(&mut self, point: &[f64], weight: f64) {
        let count = &mut self.counts[point[0] as usize];
        *count = (*count + weight).max(0.0);
    }

    fn merge(&mut self, other: &Self) {
        self.counts.iter_mut().zip(&other.counts).for_each(|(count, addend)| *count += addend);
    }

    fn add_rows(&mut self, columns: &[&[f64]], rows: Range<usize>) {
        let occurrences = compute_histogram(&columns[0][rows], self.counts.len());
        self.counts.iter_mut().zip(occurrences).for_each(|(count, addend)| *count += addend);
    }

    fn add_checked(&mut self, columns: &[&[f64]], support: Support) -> Result<()> {
        if self.counts.len() > MAX_SIMD_CATEGORIES || !self.try_add_simd(columns[0]) {
            self.add_rows(columns, 0..support.check(1, columns)?);
        }
        Ok(())
    }
}

/// The count of each integer below `size`. Larger values are ignored.
pub(super) fn compute_histogram(column: &[f64], size: usize) -> Vec<f64> {
    // Adding 2⁵² leaves an integer in the low bits, which is much cheaper in wasm than a checked conversion.
    const SHIFT: f64 = 4_503_599_627_370_496.0;
    let bin = |x: f64| ((x + SHIFT).to_bits() - SHIFT.to_bits()).min(size as u64) as usize;
    // Four counters per bin, so that a run of equal values does not form one dependency chain.
    let mut bins = vec![[0usize; 4]; size + 1];
    let (chunks, remainder) = column.as_chunks::<4>();
    for chunk in chunks {
        for lane in 0..4 {
            bins[bin(chunk[lane])][lane] += 1;
        }
    }
    for &x in remainder {
        bins[bin(x)][0] += 1;
    }
    bins[..size].iter().map(|lanes| lanes.iter().sum::<usize>() as f64).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn batched_counts_equal_sequential_counts() {
        for size in [1, 2, 3, 17, MAX_SIMD_CATEGORIES, MAX_SIMD_CATEGORIES + 1] {
            let rng = &mut Rng::new(1, 0, 0);
            let mixed = (0..5003).map(|_| (rng.uniform() * size as f64).floor()).collect();
            for column in [mixed, vec![0.0; 9000], vec![size as f64 - 1.0; 300_000]] {
                let mut batched = CategoryCounts::empty(size);
                let mut sequential = CategoryCounts::empty(size);
                batched.add_rows(&[&column], 0..column.len());
                column.chunks(1).for_each(|point| sequential.add(point, 1.0));
                assert_eq!(batched, sequential);
                let mut packed = CategoryCounts::empty(size);
                assert!(size > MAX_SIMD_CATEGORIES || packed.try_add_simd(&column) && packed == sequential);
            }
        }
    }

    #[test]
    fn single_bit_flip_in_any_row_is_detected() {
        for (size, rows) in [(2, 1), (2, 64), (2, 65), (5, 130), (MAX_SIMD_CATEGORIES, 71)] {
            let clean: Vec<_> = (0..rows).map(|row| ((row * 7 + 1) % size) as f64).collect();
            for (row, bit) in (0..rows).flat_map(|row| (0..64).map(move |bit| (row, bit))) {
                let mut column = clean.clone();
                let x = f64::from_bits(clean[row].to_bits() ^ 1 << bit);
                column[row] = x;
                let is_category = (0..size).any(|category| (category as f64).to_bits() == x.to_bits());
                assert_eq!(
                    CategoryCounts::empty(size).try_add_simd(&column),
                    is_category,
                    "{x:e} in row {row} of {rows}"
                );
            }
        }
    }
}
