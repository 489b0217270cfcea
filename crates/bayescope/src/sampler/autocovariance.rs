//! Autocovariances of chains: directly at short lags, and by FFT once a long lag is needed.

use std::f64::consts::PI;

use crate::math::vector::column_sum;
use crate::special::sin_cos;

/// The lag from which an FFT of all lags costs less than the direct sums so far.
const MAX_DIRECT_LAG: usize = 512;

/// The mean, over centered chains of equal length, of the biased autocovariance.
pub(super) struct Autocovariance<'a> {
    centered: &'a [f64],
    chain_length: usize,
    all_lags: Vec<f64>,
}

impl<'a> Autocovariance<'a> {
    pub fn new(centered: &'a [f64], chain_length: usize) -> Self {
        Self { centered, chain_length, all_lags: Vec::new() }
    }

    /// `lag` must be below the chain length.
    pub fn compute_at_lag(&mut self, lag: usize) -> f64 {
        let chains = self.centered.chunks_exact(self.chain_length);
        if lag < MAX_DIRECT_LAG {
            let sums = chains.map(|chain| column_sum(&chain[lag..], &chain[..chain.len() - lag], |a, b| a * b));
            return sums.sum::<f64>() / self.centered.len() as f64;
        }
        if self.all_lags.is_empty() {
            let size = (2 * self.chain_length).next_power_of_two();
            let mut power = vec![[0.0; 2]; size];
            for chain in chains {
                let mut spectrum: Vec<_> = (0..size).map(|i| [chain.get(i).copied().unwrap_or(0.0), 0.0]).collect();
                transform_fourier(&mut spectrum);
                power.iter_mut().zip(spectrum).for_each(|(power, [re, im])| power[0] += re * re + im * im);
            }
            // The power spectrum is real and symmetric, so its forward and inverse transforms are proportional.
            transform_fourier(&mut power);
            self.all_lags = power.iter().map(|[re, _]| re / size as f64 / self.centered.len() as f64).collect();
        }
        self.all_lags[lag]
    }
}

/// The radix-2 FFT of complex numbers, in place. The length must be a power of two above 1.
fn transform_fourier(values: &mut [[f64; 2]]) {
    let size = values.len();
    for index in 0..size {
        let reversed = index.reverse_bits() >> (usize::BITS - size.ilog2());
        if index < reversed {
            values.swap(index, reversed);
        }
    }
    let twiddles: Vec<_> = (0..size / 2).map(|k| sin_cos(-2.0 * PI * k as f64 / size as f64)).collect();
    for half in (0..size.ilog2()).map(|level| 1 << level) {
        for block in values.chunks_exact_mut(2 * half) {
            let (evens, odds) = block.split_at_mut(half);
            for ((even, odd), (sin, cos)) in evens.iter_mut().zip(odds).zip(twiddles.iter().step_by(size / 2 / half)) {
                let (re, im) = (odd[0] * cos - odd[1] * sin, odd[0] * sin + odd[1] * cos);
                (*even, *odd) = ([even[0] + re, even[1] + im], [even[0] - re, even[1] - im]);
            }
        }
    }
}

/// Subtracts the mean from `values`, and returns it.
pub(super) fn subtract_mean(values: &mut [f64]) -> f64 {
    let mean = column_sum(values, values, |x, _| x) / values.len() as f64;
    for value in values {
        *value -= mean;
    }
    mean
}

/// The autocorrelation of `chain` at lags from 0 to `max_lag`, or to the last that it has. A constant chain has 1 at
/// every lag.
pub fn compute_autocorrelation(chain: &[f64], max_lag: usize) -> Vec<f64> {
    let lag_count = chain.len().min(max_lag.saturating_add(1));
    if chain.iter().all(|&value| value == chain[0]) {
        return vec![1.0; lag_count];
    }
    let mut centered = chain.to_vec();
    subtract_mean(&mut centered);
    let mut autocovariance = Autocovariance::new(&centered, chain.len());
    let variance = autocovariance.compute_at_lag(0);
    (0..lag_count).map(|lag| autocovariance.compute_at_lag(lag) / variance).collect()
}
