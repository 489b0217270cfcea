//! Arithmetic on slices: short vectors of parameters, and SIMD sums over long columns.

use wide::f64x2;

pub(crate) fn scaled(a: &[f64], factor: f64) -> Vec<f64> {
    a.iter().map(|x| x * factor).collect()
}

/// `a + factor · b`.
pub(crate) fn add_scaled(a: &[f64], factor: f64, b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + factor * b).collect()
}

pub(crate) fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    add_scaled(a, -1.0, b)
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub(crate) fn all_finite(a: &[f64]) -> bool {
    // With no early exit, the loop is vectorized.
    a.iter().fold(true, |all, x| all & x.is_finite())
}

pub(crate) fn select(a: &[f64], indices: &[usize]) -> Vec<f64> {
    indices.iter().map(|&i| a[i]).collect()
}

/// A matrix–vector product: sets `out[i]` to the sum over k of `columns[k * stride + i] * weights[k]`.
pub(crate) fn combine_columns(out: &mut [f64], columns: &[f64], stride: usize, weights: &[f64]) {
    match out.len() {
        8.. => combine_tiles::<4>(out, columns, stride, weights),
        4.. => combine_tiles::<2>(out, columns, stride, weights),
        2.. => combine_tiles::<1>(out, columns, stride, weights),
        1 => out[0] = weights.iter().enumerate().fold(0.0, |sum, (k, weight)| sum + columns[k * stride] * weight),
        0 => {}
    }
}

/// Accumulates tiles of 2 N rows in registers, across all columns. The last tile may overlap the previous one.
fn combine_tiles<const N: usize>(out: &mut [f64], columns: &[f64], stride: usize, weights: &[f64]) {
    for tile_index in 0..out.len().div_ceil(2 * N) {
        let start = (2 * N * tile_index).min(out.len() - 2 * N);
        let mut sums = [f64x2::ZERO; N];
        for (k, &weight) in weights.iter().enumerate() {
            let tile = load_pairs::<N>(&columns[k * stride + start..][..2 * N]);
            sums.iter_mut().zip(tile).for_each(|(sum, pair)| *sum += pair * weight);
        }
        out[start..][..2 * N].copy_from_slice(sums.map(f64x2::to_array).as_flattened());
    }
}

/// The first 2 N numbers, as SIMD pairs.
#[inline]
pub(crate) fn load_pairs<const N: usize>(x: &[f64]) -> [f64x2; N] {
    std::array::from_fn(|i| [x[2 * i], x[2 * i + 1]].into())
}

/// The sum of `term` over two columns of equal length, in an order that is the same on every platform.
#[inline]
pub(crate) fn column_sum(a: &[f64], b: &[f64], term: impl Fn(f64x2, f64x2) -> f64x2) -> f64 {
    let ((a, a_remainder), (b, b_remainder)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    // Four independent accumulators hide the latency of addition.
    let mut sums = [f64x2::ZERO; 4];
    for (a, b) in a.iter().zip(b) {
        let (a, b) = (load_pairs::<4>(a), load_pairs::<4>(b));
        for i in 0..4 {
            sums[i] += term(a[i], b[i]);
        }
    }
    let [even, odd] = ((sums[0] + sums[1]) + (sums[2] + sums[3])).to_array();
    a_remainder.iter().zip(b_remainder).fold(even + odd, |sum, (&a, &b)| sum + term(a.into(), b.into()).to_array()[0])
}

/// Folds `step` over `column` into two accumulators of eight lanes each. The last chunk is filled with `padding`.
#[inline]
pub(crate) fn column_fold(
    column: &[f64],
    padding: f64,
    step: impl Fn([f64x2; 2], f64x2) -> [f64x2; 2],
) -> [[f64x2; 4]; 2] {
    let (mut first_accumulators, mut second_accumulators) = ([f64x2::ZERO; 4], [f64x2::ZERO; 4]);
    let mut fold_chunk = |chunk: &[f64]| {
        for (i, x) in load_pairs::<4>(chunk).into_iter().enumerate() {
            [first_accumulators[i], second_accumulators[i]] = step([first_accumulators[i], second_accumulators[i]], x);
        }
    };
    // Unrolled any further, the loop spills its registers in V8.
    let (chunks, remainder) = column.as_chunks::<8>();
    for chunk in chunks {
        fold_chunk(chunk);
    }
    if !remainder.is_empty() {
        fold_chunk(&std::array::from_fn::<_, 8, _>(|i| *remainder.get(i).unwrap_or(&padding)));
    }
    [first_accumulators, second_accumulators]
}

/// The sum of eight lanes.
#[inline]
pub(crate) fn sum_lanes([a, b, c, d]: [f64x2; 4]) -> f64 {
    ((a + b) + (c + d)).reduce_add()
}

/// Sets `out[i]` to `transform(out[i], a[i], b[i])` for each index i.
#[inline]
pub(crate) fn column_map(out: &mut [f64], a: &[f64], b: &[f64], transform: impl Fn(f64x2, f64x2, f64x2) -> f64x2) {
    let ((out, out_remainder), (a, a_remainder), (b, b_remainder)) =
        (out.as_chunks_mut::<8>(), a.as_chunks::<8>(), b.as_chunks::<8>());
    for ((out, a), b) in out.iter_mut().zip(a).zip(b) {
        let (current, a, b) = (load_pairs::<4>(out), load_pairs::<4>(a), load_pairs::<4>(b));
        for (i, pair) in out.as_chunks_mut().0.iter_mut().enumerate() {
            *pair = transform(current[i], a[i], b[i]).to_array();
        }
    }
    for ((out, &a), &b) in out_remainder.iter_mut().zip(a_remainder).zip(b_remainder) {
        *out = transform((*out).into(), a.into(), b.into()).to_array()[0];
    }
}
