//! The probability of a range of values.

use libm::exp;

use crate::Univariate;

/// A discrete range of fewer values than this is summed term by term.
const MAX_SUMMED_VALUES: f64 = 64.0;
/// A difference of two tail probabilities that is less than this fraction of them has lost too many digits.
const MIN_RELATIVE_DIFFERENCE: f64 = 1e-3;

/// P(`low` ≤ X ≤ `high`), with small relative error in both tails and for narrow ranges. A bound may be infinite.
pub fn range_probability(distribution: &dyn Univariate, low: f64, high: f64) -> f64 {
    let density = |x: f64| exp(distribution.log_density(x));
    let is_discrete = distribution.is_discrete();
    // The range becomes half-open: it excludes `low`.
    let (low, high) = if is_discrete { (low.ceil() - 1.0, high.floor()) } else { (low, high) };
    if low >= high {
        return 0.0;
    }
    if is_discrete && high - low < MAX_SUMMED_VALUES {
        return (0..(high - low) as u32).map(|offset| density(high - f64::from(offset))).sum::<f64>().min(1.0);
    }
    let lower_tail = distribution.cdf(low);
    let (outer, inner) = if lower_tail < 0.5 {
        (distribution.cdf(high), lower_tail)
    } else {
        (distribution.survival(low), distribution.survival(high))
    };
    let difference = (outer - inner).max(0.0);
    if is_discrete || difference >= MIN_RELATIVE_DIFFERENCE * outer {
        return difference;
    }
    // Three-point Gauss–Legendre quadrature, which is exact to rounding error where the density is nearly constant.
    let width = high - low;
    let [left, middle, right] = [-1.0, 0.0, 1.0].map(|side| density(low + width * (0.5 + side * 0.15_f64.sqrt())));
    let integral = width * (5.0 * (left + right) + 8.0 * middle) / 18.0;
    let is_nearly_constant = (left - middle).abs() + (right - middle).abs() < 0.01 * middle;
    if is_nearly_constant && (integral - difference).abs() < 1e-8 * outer { integral } else { difference }
}
