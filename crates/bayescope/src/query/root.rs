//! Root finding for monotone functions, and quantiles from tail probabilities.

use crate::{Gaussian, Univariate};

/// Bisecting the bit patterns alone needs 64 evaluations, and at least every fourth evaluation does so.
const MAX_EVALUATIONS: u32 = 320;

/// Finds an x at which the non-decreasing `function` is within `tolerance` of 0, or else the least x at which it is
/// positive. `inverse_slope` estimates dx / d`function`. The function may be infinite, and so may the result.
pub(super) fn find_root(function: &dyn Fn(f64) -> f64, guess: f64, inverse_slope: f64, tolerance: f64) -> f64 {
    let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
    let (mut previous_x, mut previous_value) = (f64::NAN, f64::NAN);
    let mut x = guess;
    let mut expansion = inverse_slope.max(f64::EPSILON * guess.abs()).max(f64::MIN_POSITIVE);
    let mut bisection_count = 0;
    for evaluation in 0..MAX_EVALUATIONS {
        let value = function(x);
        if value.abs() <= tolerance {
            return x;
        }
        if value < 0.0 {
            low = x;
        } else {
            high = x;
        }
        let is_first = evaluation == 0;
        let secant_slope = if is_first { inverse_slope } else { (x - previous_x) / (value - previous_value) };
        let secant = x - value * secant_slope;
        let is_converging = is_first || value.abs() < 0.5 * previous_value.abs();
        (previous_x, previous_value) = (x, value);
        x = if is_converging && secant > low && secant < high {
            secant
        } else if low.is_finite() && high.is_finite() {
            bisection_count += 1;
            if bisection_count % 3 == 0 { bisect_bits(low, high) } else { low.midpoint(high) }
        } else {
            // The factor grows, so that a root anywhere in the range of `f64` is bracketed within a hundred steps.
            expansion *= f64::from(1 + evaluation * evaluation);
            (x - expansion.copysign(value)).clamp(f64::MIN, f64::MAX)
        };
        if x <= low || x >= high {
            break;
        }
    }
    if high == f64::MIN { low } else { high }
}

/// The number halfway between `low` and `high` in the order of all `f64` values.
fn bisect_bits(low: f64, high: f64) -> f64 {
    if low < 0.0 && high > 0.0 {
        return 0.0;
    }
    f64::from_bits(low.abs().to_bits().midpoint(high.abs().to_bits())).copysign(low + high)
}

/// The quantile of a continuous `distribution` at a `p` strictly between 0 and 1, from its tail probabilities. The
/// search is on the probit scale, where it is linear for a Gaussian with this `center` and `scale`.
pub(super) fn find_quantile(distribution: &dyn Univariate, p: f64, center: f64, scale: f64, tolerance: f64) -> f64 {
    let probit = |probability: f64| Gaussian::STANDARD.quantile(probability);
    let target = probit(p);
    let compute_error =
        |x| if p <= 0.5 { probit(distribution.cdf(x)) - target } else { -probit(distribution.survival(x)) - target };
    find_root(&compute_error, center + target * scale, scale, tolerance)
}
