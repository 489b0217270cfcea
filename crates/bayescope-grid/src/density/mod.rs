//! Densities at evenly spaced points, with a kernel for each family.
//!
//! Each family implements the traits itself, so that a program links only the kernels that it calls.

mod discrete;
mod dynamic;
mod elliptical;
mod gamma_family;
mod gaussian_rows;

use bayescope::simd::{ReducedArgument, UNDERFLOW, f64x2};
pub use dynamic::{add_scaled, count_axes, fill_mixture};

use crate::{Axis, Grid};

/// A density, or a mass function, over one number. Densities below about 10⁻³⁰⁰ may come out as 0.
///
/// ```
/// use bayescope_grid::{Axis, Curve};
///
/// let density = bayescope::Beta::new(2.0, 1.0)?.curve(Axis::new(0.0, 1.0, 5));
/// assert!((density[1] - 0.5).abs() < 1e-14);
/// # Ok::<(), bayescope::Error>(())
/// ```
pub trait Curve {
    /// Fills `out`, which has an element for each point of `x`.
    fn fill_curve(&self, x: Axis, out: &mut [f64]);

    fn curve(&self, x: Axis) -> Vec<f64> {
        let mut out = vec![0.0; x.count];
        self.fill_curve(x, &mut out);
        out
    }
}

/// A density over two numbers. Densities below about 10⁻³⁰⁰ of the peak may come out as 0.
pub trait Surface {
    /// Fills `out` with a row along `x`, which must have points, for each of `ys`.
    fn fill_rows(&self, x: Axis, ys: &[f64], out: &mut [f64]);

    fn surface(&self, grid: Grid) -> Vec<f64> {
        let mut out = vec![0.0; grid.size()];
        if grid.size() > 0 {
            self.fill_rows(grid.x, &grid.y.points(), &mut out);
        }
        out
    }
}

/// Smaller values would be subnormal, which processors multiply slowly.
const MIN_LOG: f64 = -708.0;
/// The largest argument that [`ReducedArgument`] takes.
const MAX_LOG: f64 = 709.0;

/// Sets `out` to the density at `xs`, two points at a time and in order. Where `simd_log_density` is not finite
/// or exceeds `MAX_LOG`, as at the edge of a support or on overflow, `scalar_log_density` is used instead.
fn exponentiate_row(
    xs: &[f64],
    out: &mut [f64],
    mut simd_log_density: impl FnMut(f64x2) -> f64x2,
    scalar_log_density: &dyn Fn(f64) -> f64,
) {
    // Three short loops rather than one long one let the processor overlap more points.
    let (pairs, last) = out.as_chunks_mut();
    for (pair, &x) in pairs.iter_mut().zip(xs.as_chunks::<2>().0) {
        *pair = simd_log_density(x.into()).to_array();
    }
    exponentiate_in_place(xs, pairs, scalar_log_density);
    if let ([last], [.., x]) = (last, xs) {
        *last = libm::exp(scalar_log_density(*x));
    }
}

fn exponentiate_in_place(xs: &[f64], logs: &mut [[f64; 2]], scalar_log_density: &dyn Fn(f64) -> f64) {
    const CHUNK_PAIRS: usize = 32;
    let mut scratch = [ReducedArgument::default(); CHUNK_PAIRS];
    for (logs, xs) in logs.chunks_mut(CHUNK_PAIRS).zip(xs.chunks(2 * CHUNK_PAIRS)) {
        let mut any_invalid = f64x2::ZERO;
        for (reduced, &log) in scratch.iter_mut().zip(&*logs) {
            let log = f64x2::from(log);
            // A mask of ones is a NaN, which flags the lane.
            let is_invalid = !(log.simd_le(f64x2::splat(MAX_LOG)) & log.simd_ge(f64x2::splat(f64::MIN)));
            *reduced = ReducedArgument::new(log.fast_max(f64x2::splat(UNDERFLOW)) | is_invalid);
            any_invalid |= is_invalid;
        }
        for (pair, reduced) in logs.iter_mut().zip(&scratch) {
            *pair = reduced.exp().to_array();
        }
        if any_invalid.any() {
            for (value, &x) in logs.as_flattened_mut().iter_mut().zip(xs).filter(|(value, _)| value.is_nan()) {
                *value = libm::exp(scalar_log_density(x));
            }
        }
    }
}

fn fill_pointwise(xs: &[f64], out: &mut [f64], log_density: &dyn Fn(f64) -> f64) {
    for (value, &x) in out.iter_mut().zip(xs) {
        // Overflow makes NaN, at counts so large that the mass is 0.
        *value = libm::exp(log_density(x)).max(0.0);
    }
}
