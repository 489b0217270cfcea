//! Special functions, in forms that avoid cancellation at large counts and shapes.

mod tails;

use libm::{exp, lgamma, log, log1p};
pub(crate) use tails::{beta_odds_quantile, beta_tails, gamma_quantile, gamma_tails};

/// ln 2π.
pub const LN_2PI: f64 = 1.837_877_066_409_345_6;

/// The minimum argument at which this module's asymptotic series are accurate to rounding error.
pub(crate) const ASYMPTOTIC_THRESHOLD: f64 = 15.0;

/// ln Γ(x + 1) minus Stirling's approximation to it, for x of at least [`ASYMPTOTIC_THRESHOLD`].
fn stirling_error(x: f64) -> f64 {
    let r = 1.0 / (x * x);
    (1.0 / 12.0 - r * (1.0 / 360.0 - r * (1.0 / 1260.0 - r * (1.0 / 1680.0 - r / 1188.0)))) / x
}

/// The log rising factorial ln Γ(a + n) − ln Γ(a), for a above 0 and n of at least 0.
pub fn log_rising(a: f64, n: f64) -> f64 {
    if a < ASYMPTOTIC_THRESHOLD {
        return lgamma(a + n) - lgamma(a);
    }
    (a - 0.5) * log1p(n / a) + n * (log(a + n) - 1.0) + (stirling_error(a + n) - stirling_error(a))
}

/// x ln(x / mean) + mean − x: the KL divergence from a Poisson with rate x to one with rate `mean`.
pub fn deviance(x: f64, mean: f64) -> f64 {
    let v = 0.5 * (x - mean) / (0.5 * x + 0.5 * mean);
    if v.abs() < 0.1 {
        let square = v * v;
        let series = (1..=8).rev().fold(0.0, |sum, j| square * (sum + 1.0 / f64::from(2 * j + 1)));
        return v * (x - mean + x * (2.0 * series));
    }
    if x == 0.0 || mean == f64::INFINITY { mean } else { x * log_ratio(x, mean) + mean - x }
}

/// The sine and cosine of an angle of at most a few turns. It omits the argument reduction for huge angles, which is
/// most of the code of `libm::sincos`.
#[inline(never)]
pub fn sin_cos(angle: f64) -> (f64, f64) {
    let (sin, cos) = wide::f64x2::splat(angle).sin_cos();
    (sin.to_array()[0], cos.to_array()[0])
}

/// ln(a / b), even if the ratio overflows or underflows.
pub(crate) fn log_ratio(a: f64, b: f64) -> f64 {
    if (a / b).is_normal() { log(a / b) } else { log(a) - log(b) }
}

/// ln(rateᵏ e^−rate / Γ(k + 1)) for real k of at least 0, in Loader's saddle-point form.
pub fn log_poisson(k: f64, rate: f64) -> f64 {
    if k == 0.0 || rate == f64::INFINITY {
        -rate
    } else if k < ASYMPTOTIC_THRESHOLD {
        k * log(rate) - rate - lgamma(k + 1.0)
    } else {
        -stirling_error(k) - deviance(k, rate) - 0.5 * (LN_2PI + log(k))
    }
}

/// The log density of a gamma distribution.
pub(crate) fn log_gamma_density(shape: f64, rate: f64, x: f64) -> f64 {
    if x < 0.0 {
        f64::NEG_INFINITY
    } else if rate * x < f64::MIN_POSITIVE {
        let power = if shape == 1.0 { 0.0 } else { (shape - 1.0) * (log(x) + log(rate)) };
        power + log(rate) - lgamma(shape)
    } else {
        log_poisson(shape, rate * x) + log_ratio(shape, x)
    }
}

/// ln((a + b)! / (a! b!) · pᵃ qᵇ) for real a and b, where q = 1 − p.
pub(crate) fn log_binomial(a: f64, b: f64, p: f64, q: f64) -> f64 {
    let n = a + b;
    log_poisson(a, n * p) + log_poisson(b, n * q) - log_poisson(n, n)
}

/// The derivative of ln Γ, for x above 0.
pub fn digamma(mut x: f64) -> f64 {
    let mut shift = 0.0;
    while (0.0..ASYMPTOTIC_THRESHOLD).contains(&x) {
        shift -= 1.0 / x;
        x += 1.0;
    }
    let r = 1.0 / (x * x);
    shift + log(x) - 0.5 / x - r * (1.0 / 12.0 - r * (1.0 / 120.0 - r * (1.0 / 252.0 - r * (1.0 / 240.0 - r / 132.0))))
}

/// ln Σ exp(term), without overflow or underflow.
pub fn log_sum_exp(terms: &[f64]) -> f64 {
    let max_term = terms.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if max_term.is_infinite() { max_term } else { max_term + log(terms.iter().map(|term| exp(term - max_term)).sum()) }
}

/// √(a² + b²), rescaled only where the squares would overflow or lose precision to underflow.
pub fn hypot(a: f64, b: f64) -> f64 {
    let square = a * a + b * b;
    if square > 1e-280 && square < f64::INFINITY {
        return square.sqrt();
    }
    let scale = if square > 1.0 { 1e-170 } else { 1e170 };
    let (a, b) = (a * scale, b * scale);
    (a * a + b * b).sqrt() / scale
}

/// ln Dir(`proportions` | `alpha`), as independent gammas conditioned on their sum, which is accurate at huge shapes.
pub(crate) fn log_dirichlet_density(alpha: &[f64], proportions: &[f64]) -> f64 {
    let total = alpha.iter().sum();
    let independent: f64 = alpha.iter().zip(proportions).map(|(&alpha, &x)| log_gamma_density(alpha, total, x)).sum();
    // Where a pole meets a zero the sum is NaN, and the density is taken to be 0.
    (independent - log_gamma_density(total, total, 1.0)).max(f64::NEG_INFINITY)
}

#[cfg(test)]
mod tests {
    #[test]
    fn sin_cos_matches_libm_over_several_turns() {
        for angle in (-2000..2000).map(|step| f64::from(step) / 100.0) {
            let (actual, expected) = (super::sin_cos(angle), libm::sincos(angle));
            assert!((actual.0 - expected.0).abs() < 1e-15 && (actual.1 - expected.1).abs() < 1e-15, "at {angle}");
        }
    }
}
