//! Rows of a two-dimensional Gaussian without an exponential for each point.
//!
//! k steps of size h beyond u, exp(−(u + kh)² / 2) = exp(−u² / 2) · exp(−uh)ᵏ · exp(−(kh)² / 2): a geometric sequence
//! times a table that all rows share. Each side of a row starts next to its peak, so that every factor decreases.

use bayescope::simd::{exp, f64x2};

use super::{MIN_LOG, exponentiate_row};
use crate::Axis;

/// How far rounding may move a point, in standard deviations, for the points to count as evenly spaced.
const SPACING_TOLERANCE: f64 = 1e-13;

/// Rows exp(`log_peak` − u² / 2), with u = slope · (x − center) + shift.
pub(super) struct GaussianRowKernel {
    /// slope · (x − center) at each point.
    standardized_offsets: Vec<f64>,
    step: f64,
    /// exp(−(kh)² / 2) for k = 0, 1, …, and the same backwards; `None` if the spacing is too uneven.
    tables: Option<[Vec<f64>; 2]>,
}

impl GaussianRowKernel {
    pub(super) fn new(x: Axis, center: f64, slope: f64) -> Self {
        let step = slope * x.step();
        let is_evenly_spaced = step > 0.0 && x.min.abs().max(x.max.abs()) * f64::EPSILON * slope < SPACING_TOLERANCE;
        let tables = is_evenly_spaced.then(|| {
            let mut decreasing = vec![0.0; x.count];
            fill_directly(
                &Axis::new(0.0, (x.count - 1) as f64, x.count).points(),
                0.0,
                step,
                0.0,
                0.0,
                &mut decreasing,
            );
            [decreasing.iter().rev().copied().collect(), decreasing]
        });
        Self { standardized_offsets: x.points().iter().map(|x| slope * (x - center)).collect(), step, tables }
    }

    /// Fills a row for each `[shift, log_peak]`.
    pub(super) fn fill(&self, rows: &[[f64; 2]], out: &mut [f64]) {
        let out_rows = out.chunks_exact_mut(self.standardized_offsets.len());
        let Some([increasing, decreasing]) = &self.tables else {
            for (out, &[shift, log_peak]) in out_rows.zip(rows) {
                fill_directly(&self.standardized_offsets, 0.0, 1.0, shift, log_peak, out);
            }
            return;
        };
        // Each `RowStart` is a long dependency chain; a separate loop lets the processor overlap them.
        let starts: Vec<RowStart> =
            rows.iter().map(|&[shift, log_peak]| self.compute_row_start(shift, log_peak)).collect();
        for (out, RowStart { peak, first, ratio, lengths }) in out_rows.zip(starts) {
            let (start, end) = (peak.saturating_sub(lengths[0]), peak + lengths[1].min(out.len() - peak));
            // In wasm even an empty fill is a call out of the module.
            if end - start < out.len() {
                out[..start].fill(0.0);
                out[end..].fill(0.0);
            }
            fill_leftward(first[0], ratio[0], &increasing[increasing.len() - (peak - start)..], &mut out[start..peak]);
            fill_rightward(first[1], ratio[1], &decreasing[..end - peak], &mut out[peak..end]);
        }
    }

    fn compute_row_start(&self, shift: f64, log_peak: f64) -> RowStart {
        let peak = self.standardized_offsets.partition_point(|offset| offset + shift < 0.0);
        let nearest = [
            self.standardized_offsets[peak.saturating_sub(1)],
            self.standardized_offsets[peak.min(self.standardized_offsets.len() - 1)],
        ];
        let u = (f64x2::from(nearest) + shift).abs();
        // A negative or NaN `max_distance` gives a length of 0.
        let max_distance = (2.0 * (log_peak - MIN_LOG)).sqrt();
        RowStart {
            peak,
            first: exp(log_peak - u * u * 0.5).to_array(),
            ratio: exp(-u * self.step).to_array(),
            lengths: ((max_distance - u) / self.step + 1.0).to_array().map(|length| length as usize),
        }
    }
}

/// The first point right of a row's peak, and the geometric sequences that run left and right from there.
struct RowStart {
    peak: usize,
    first: [f64; 2],
    ratio: [f64; 2],
    lengths: [usize; 2],
}

/// exp(`log_peak` − (slope · (x − center) + shift)² / 2), with an exponential for each point.
pub(super) fn fill_directly(xs: &[f64], center: f64, slope: f64, shift: f64, log_peak: f64, out: &mut [f64]) {
    let log_density = |x: f64x2| {
        let u = (x - center) * slope + shift;
        log_peak - u * u * 0.5
    };
    // NaN means that two terms of u overflowed.
    exponentiate_row(xs, out, log_density, &|x| log_density(f64x2::splat(x)).to_array()[0].max(f64::NEG_INFINITY));
}

/// The first eight terms of a geometric sequence, and the factor that advances them by eight.
fn compute_first_eight_terms(first_two: [f64; 2], ratio: f64) -> ([f64x2; 4], f64x2) {
    let (pair, square) = (f64x2::from(first_two), f64x2::splat(ratio * ratio));
    let fourth = square * square;
    ([pair, pair * square, pair * fourth, pair * square * fourth], fourth * fourth)
}

#[inline]
fn multiply_block(terms: [f64x2; 4], table: &[f64; 8], out: &mut [f64; 8]) {
    for ((out, &table), term) in out.as_chunks_mut().0.iter_mut().zip(table.as_chunks::<2>().0).zip(terms) {
        *out = (term * f64x2::from(table)).to_array();
    }
}

fn fill_rightward(first: f64, ratio: f64, table: &[f64], out: &mut [f64]) {
    let (mut terms, stride) = compute_first_eight_terms([first, first * ratio], ratio);
    let ((blocks, rest), (table_blocks, table_rest)) = (out.as_chunks_mut(), table.as_chunks());
    for (out, table) in blocks.iter_mut().zip(table_blocks) {
        multiply_block(terms, table, out);
        terms = terms.map(|term| term * stride);
    }
    fill_remainder(terms[0].to_array()[0], ratio, rest.iter_mut().zip(table_rest));
}

fn fill_leftward(first: f64, ratio: f64, table: &[f64], out: &mut [f64]) {
    let (mut terms, stride) = compute_first_eight_terms([first * ratio, first], ratio);
    terms.reverse();
    let ((rest, blocks), (table_rest, table_blocks)) = (out.as_rchunks_mut(), table.as_rchunks());
    for (out, table) in blocks.iter_mut().rev().zip(table_blocks.iter().rev()) {
        multiply_block(terms, table, out);
        terms = terms.map(|term| term * stride);
    }
    fill_remainder(terms[3].to_array()[1], ratio, rest.iter_mut().zip(table_rest).rev());
}

fn fill_remainder<'a>(mut term: f64, ratio: f64, cells: impl Iterator<Item = (&'a mut f64, &'a f64)>) {
    for (out, table) in cells {
        *out = term * table;
        term *= ratio;
    }
}
