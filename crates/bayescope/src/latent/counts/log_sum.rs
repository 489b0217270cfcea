//! Σ count · ln(mean) over cells, with one logarithm for each run of equal counts.

use std::hint::black_box;
use std::mem;

use wide::f64x2;

use crate::math::simd::{Constants, splat_each};

/// A run ends when its product leaves this range, so that one more mean keeps the product a normal number.
const PRODUCT_RANGE: [f64; 2] = [1e-100, 1e100];
/// The logarithms are evaluated once this many pairs of runs have ended.
const BATCH_LENGTH: usize = 64;

/// In each lane, consecutive cells with one count.
#[derive(Clone, Copy)]
struct Run {
    count: f64x2,
    /// The product of the cells' means.
    product: f64x2,
}

impl Run {
    const EMPTY: Self = Self { count: f64x2::ZERO, product: f64x2::ONE };
}

pub(super) struct LogSum {
    current: Run,
    /// The first `ended_count` are not in `sum` yet. A lane whose run continued has a count of 0.
    ended: Vec<Run>,
    ended_count: usize,
    sum: f64x2,
}

impl LogSum {
    /// An empty sum, for rows of at most `max_row_length` cells.
    pub fn new(max_row_length: usize) -> Self {
        let ended = vec![Run::EMPTY; BATCH_LENGTH + max_row_length.div_ceil(2)];
        Self { current: Run::EMPTY, ended, ended_count: 0, sum: f64x2::ZERO }
    }

    /// Adds the terms of one row, sets `ratios` to each count divided by its mean, and resets `means` to 0. The means
    /// must be from 10⁻²⁰⁰ to 10²⁰⁰, also the one that pads an odd row.
    #[inline(never)]
    pub fn add_and_divide(&mut self, counts: &[f64], means: &mut [f64x2], ratios: &mut [f64x2]) {
        // See `Constants::load`.
        let [min_product, max_product] = black_box(splat_each(PRODUCT_RANGE));
        let (mut run, ended, mut ended_count) = (self.current, &mut self.ended[..], self.ended_count);
        // It has no branch on the data, because runs are too short to predict.
        let mut add_pair = |count: f64x2, mean: f64x2| {
            let continues =
                count.simd_eq(run.count) & (run.product.simd_gt(min_product) & run.product.simd_lt(max_product));
            ended[ended_count] = Run { count: run.count & !continues, ..run };
            ended_count += usize::from(continues.to_bitmask() != 0b11);
            run = Run { count, product: continues.select(run.product * mean, mean) };
            count / mean
        };
        let (count_pairs, last_count) = counts.as_chunks::<2>();
        for ((&count, mean), ratio) in count_pairs.iter().zip(&mut *means).zip(&mut *ratios) {
            *ratio = add_pair(count.into(), mem::take(mean));
        }
        if let &[count] = last_count {
            ratios[count_pairs.len()] = add_pair([count, 0.0].into(), mem::take(&mut means[count_pairs.len()]));
        }
        (self.current, self.ended_count) = (run, ended_count);
        if ended_count >= BATCH_LENGTH {
            self.add_ended_runs();
        }
    }

    #[inline(never)]
    fn add_ended_runs(&mut self) {
        let (constants, runs) = (Constants::load(), &self.ended[..mem::take(&mut self.ended_count)]);
        self.sum += runs.iter().fold(f64x2::ZERO, |sum, run| sum + run.count * constants.ln_of_normal(run.product));
    }

    /// The sum of all terms.
    pub fn finish(mut self) -> f64 {
        self.ended[self.ended_count] = self.current;
        self.ended_count += 1;
        self.add_ended_runs();
        self.sum.reduce_add()
    }
}

#[cfg(test)]
mod tests {
    use wide::f64x2;

    use super::LogSum;
    use crate::Rng;
    use crate::math::packed::{as_scalars, as_scalars_mut};

    #[test]
    fn runs_sum_to_the_logarithms_of_single_cells() {
        for seed in 0..60 {
            let rng = &mut Rng::new(seed, 0, 0);
            let count_rate = [0.0, 0.1, 5.0, 1e6][seed as usize % 4];
            let (min_log, max_log) =
                [(-1.0, 1.0), (-460.0, 460.0), (-460.0, -200.0), (0.0, 9.0), (-9.0, 0.0)][seed as usize % 5];
            let (mut log_sum, mut expected, mut magnitude) = (LogSum::new(301), 0.0, 0.0);
            for length in [301_usize, 0, 1, 2, 77, 300, 301] {
                let counts: Vec<f64> = (0..length).map(|_| 1.0 + rng.poisson(count_rate)).collect();
                let mut means = vec![f64x2::ZERO; length.div_ceil(2)];
                as_scalars_mut(&mut means).fill_with(|| libm::exp(min_log + (max_log - min_log) * rng.uniform()));
                let mut ratios = means.clone();
                log_sum.add_and_divide(&counts, &mut means.clone(), &mut ratios);
                for ((&count, &mean), &ratio) in counts.iter().zip(as_scalars(&means)).zip(as_scalars(&ratios)) {
                    assert_eq!(ratio, count / mean);
                    expected += count * libm::log(mean);
                    magnitude += count * libm::log(mean).abs();
                }
            }
            assert!((log_sum.finish() - expected).abs() < 1e-14 * magnitude, "seed {seed}");
        }
    }
}
