//! Exponentials and logarithms on two-lane SIMD vectors, accurate to a few ULPs.
//!
//! They use only correctly rounded operations, never fused ones, so every platform gives the same bits. (`wide`'s own
//! versions fuse where the processor can.) A lane's result never depends on the other lane.

#![expect(clippy::inline_always, reason = "in a build with little optimization, calls would cost more than the work")]

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};
use std::hint::black_box;

pub use wide::f64x2;
use wide::u64x2;

/// ln 2 in two parts. The first ends in zero bits, so its product with any exponent is exact.
const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
const MANTISSA_BITS: u32 = 52;
/// Adding this rounds a small number to an integer, and leaves its biased exponent in the low bits of the sum.
const ROUNDING_OFFSET: f64 = (3_u64 << (MANTISSA_BITS - 1)) as f64 + 1023.0;

/// The argument at which [`exp`] reaches 0.
pub const UNDERFLOW: f64 = -709.0;

/// The constants of [`exp`] and [`ln`], with those functions as methods. In a loop, use [`Self::load`].
pub struct Constants {
    underflow: f64x2,
    log2_e: f64x2,
    rounding_offset: f64x2,
    ln_2_high: f64x2,
    ln_2_low: f64x2,
    /// The coefficients of the (6, 6) Padé approximant of eˣ, from degree 0 to 5.
    pade: [f64x2; 6],
    one: f64x2,
    min_mantissa: u64x2,
    /// The bits of 1 minus `min_mantissa`.
    mantissa_shift: u64x2,
    mantissa_mask: u64x2,
    /// The bits of `rounding_offset` without the exponent's bias.
    integer_bits: u64x2,
    /// The minimax coefficients of the logarithm that fdlibm publishes.
    artanh: [f64x2; 7],
}

/// Each of `values` in both lanes.
pub(crate) const fn splat_each<const N: usize>(values: [f64; N]) -> [f64x2; N] {
    let (mut pairs, mut index) = ([f64x2::ZERO; N], 0);
    while index < N {
        pairs[index] = f64x2::splat(values[index]);
        index += 1;
    }
    pairs
}

impl Constants {
    const LITERAL: &Self = &Self {
        underflow: f64x2::splat(UNDERFLOW),
        log2_e: f64x2::splat(LOG2_E),
        rounding_offset: f64x2::splat(ROUNDING_OFFSET),
        ln_2_high: f64x2::splat(LN_2_HIGH),
        ln_2_low: f64x2::splat(LN_2_LOW),
        pade: splat_each([665_280.0, 332_640.0, 75_600.0, 10_080.0, 840.0, 42.0]),
        one: f64x2::ONE,
        min_mantissa: u64x2::splat(FRAC_1_SQRT_2.to_bits()),
        mantissa_shift: u64x2::splat(1.0_f64.to_bits() - FRAC_1_SQRT_2.to_bits()),
        mantissa_mask: u64x2::splat((1 << MANTISSA_BITS) - 1),
        integer_bits: u64x2::splat((ROUNDING_OFFSET - 1023.0).to_bits()),
        artanh: splat_each([
            0.666_666_666_666_673_5,
            0.399_999_999_994_094_2,
            0.285_714_287_436_623_9,
            0.222_221_984_321_497_84,
            0.181_835_721_616_180_5,
            0.153_138_376_992_093_73,
            0.147_981_986_051_165_86,
        ]),
    };

    /// The constants as values that the compiler must read from memory. V8 rebuilds a literal vector with three
    /// instructions in every iteration of a loop, but keeps a loaded one. The results are the same.
    #[inline]
    pub fn load() -> &'static Self {
        black_box(Self::LITERAL)
    }

    /// See [`exp`].
    #[inline(always)]
    pub fn exp(&self, x: f64x2) -> f64x2 {
        self.exp_of_reduced(self.reduce(self.clamp_to_underflow(x)))
    }

    /// The larger of `x` and [`UNDERFLOW`].
    #[inline(always)]
    pub fn clamp_to_underflow(&self, x: f64x2) -> f64x2 {
        x.fast_max(self.underflow)
    }

    /// See [`ReducedArgument::new`].
    #[inline(always)]
    pub fn reduce(&self, x: f64x2) -> ReducedArgument {
        let rounded = x * self.log2_e + self.rounding_offset;
        let n = rounded - self.rounding_offset;
        ReducedArgument {
            r: x - n * self.ln_2_high - n * self.ln_2_low,
            power: f64x2::from_bits(rounded.to_bits() << MANTISSA_BITS),
        }
    }

    /// See [`ReducedArgument::exp`].
    #[inline(always)]
    pub fn exp_of_reduced(&self, argument: ReducedArgument) -> f64x2 {
        let (numerator, denominator) = self.evaluate_pade(argument.r);
        numerator / denominator * argument.power
    }

    /// See [`ReducedArgument::exp_ratio`].
    #[inline(always)]
    pub fn exp_ratio(&self, argument: ReducedArgument) -> (f64x2, f64x2) {
        let (numerator, denominator) = self.evaluate_pade(argument.r);
        (numerator * argument.power, denominator)
    }

    #[inline(always)]
    fn evaluate_pade(&self, r: f64x2) -> (f64x2, f64x2) {
        let (z, c) = (r * r, &self.pade);
        let even = ((z + c[4]) * z + c[2]) * z + c[0];
        let odd = ((z * c[5] + c[3]) * z + c[1]) * r;
        (even + odd, even - odd)
    }

    /// ln x, for a positive normal x. Unlike [`ln`] it has no call, which would make a loop spill its registers.
    #[inline]
    pub fn ln_of_normal(&self, x: f64x2) -> f64x2 {
        // x = 2ⁿ m, with m between √½ and √2.
        let shifted = x.to_bits() + self.mantissa_shift;
        let m = f64x2::from_bits((shifted & self.mantissa_mask) + self.min_mantissa);
        let n = f64x2::from_bits((shifted >> MANTISSA_BITS) | self.integer_bits) - self.rounding_offset;
        // ln m = 2 artanh s = f − s (f − tail).
        let f = m - self.one;
        let s = f / (m + self.one);
        let (z, c) = (s * s, &self.artanh);
        let w = z * z;
        let odd = ((w * c[6] + c[4]) * w + c[2]) * w + c[0];
        let even = (w * c[5] + c[3]) * w + c[1];
        let tail = odd * z + even * w;
        n * self.ln_2_high + (f + (n * self.ln_2_low - s * (f - tail)))
    }
}

/// eˣ for x ≤ 709, which must not be NaN. It is exactly 1 at 0, and exactly 0 from −709 down to −∞.
#[inline]
pub fn exp(x: f64x2) -> f64x2 {
    Constants::LITERAL.exp(x)
}

/// An argument of [`exp`] after range reduction: x = r + n ln 2, with |r| ≤ ½ ln 2. Running reduction and evaluation
/// in two short loops gives more instruction-level parallelism than one long loop.
#[derive(Clone, Copy, Default)]
pub struct ReducedArgument {
    r: f64x2,
    /// 2ⁿ.
    power: f64x2,
}

impl ReducedArgument {
    /// Reduces `x`, which must be from [`UNDERFLOW`] to 709.
    #[inline(always)]
    pub fn new(x: f64x2) -> Self {
        Constants::LITERAL.reduce(x)
    }

    /// eˣ, by the (6, 6) Padé approximant, whose error is below 10⁻¹⁸.
    #[inline(always)]
    pub fn exp(self) -> f64x2 {
        Constants::LITERAL.exp_of_reduced(self)
    }

    /// eˣ as a numerator and a denominator, for x ≤ 0. A logistic function or tanh then needs only one division.
    #[inline(always)]
    pub fn exp_ratio(self) -> (f64x2, f64x2) {
        Constants::LITERAL.exp_ratio(self)
    }
}

/// ln x, for any x.
#[inline]
pub fn ln(x: f64x2) -> f64x2 {
    with_scalar_fallback(ln_of_normal(x), x, x, libm::log)
}

/// ln(1 + x), for any x, accurate also where x is tiny.
#[inline]
pub fn ln_1p(x: f64x2) -> f64x2 {
    let sum = x + 1.0;
    let rounding_error = x - (sum - 1.0);
    with_scalar_fallback(ln_of_normal(sum) + rounding_error / sum, sum, x, libm::log1p)
}

/// Selects `simd_result` in lanes where `operand` is a positive normal number, and `scalar(x)` in the others.
#[inline]
fn with_scalar_fallback(simd_result: f64x2, operand: f64x2, x: f64x2, scalar: fn(f64) -> f64) -> f64x2 {
    #[cold]
    #[inline(never)]
    fn map_lanes(x: f64x2, scalar: fn(f64) -> f64) -> f64x2 {
        x.to_array().map(scalar).into()
    }
    let normal = operand.simd_ge(f64x2::splat(f64::MIN_POSITIVE)) & operand.simd_le(f64x2::splat(f64::MAX));
    if normal.all() { simd_result } else { normal.select(simd_result, map_lanes(x, scalar)) }
}

/// See [`Constants::ln_of_normal`].
#[inline]
pub(crate) fn ln_of_normal(x: f64x2) -> f64x2 {
    Constants::LITERAL.ln_of_normal(x)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn matches_reference(kernel: fn(f64x2) -> f64x2, reference: fn(f64) -> f64, x: [f64; 2]) -> bool {
        let is_close = |actual: f64, expected: f64| {
            actual == expected || (actual - expected).abs() <= 3.0 * f64::EPSILON * expected.abs()
        };
        kernel(x.into()).to_array().into_iter().zip(x).all(|(actual, x)| is_close(actual, reference(x)))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn kernels_agree_with_libm(large in -708.0..708.0, small in -0.9..2.0) {
            prop_assert!(matches_reference(exp, libm::exp, [large, small]));
            prop_assert!(matches_reference(ln, libm::log, [libm::exp(large), 1.0 + small]));
            prop_assert!(matches_reference(ln_1p, libm::log1p, [libm::exp(large), small]));
        }
    }

    #[test]
    fn boundary_values_are_exact() {
        assert_eq!(exp([0.0, -709.0].into()).to_array(), [1.0, 0.0]);
        assert_eq!(exp([f64::NEG_INFINITY, -1e300].into()).to_array(), [0.0, 0.0]);
        assert_eq!(ln([0.0, 1.0].into()).to_array(), [f64::NEG_INFINITY, 0.0]);
        assert_eq!(ln_1p([-1.0, f64::INFINITY].into()).to_array(), [f64::NEG_INFINITY, f64::INFINITY]);
        assert!(matches_reference(ln, libm::log, [5e-324, f64::MAX]));
    }
}
