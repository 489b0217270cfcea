//! The trait of univariate distributions, and generic quantile functions.

use crate::{Rng, check};

/// A univariate distribution, continuous or discrete.
pub trait Univariate {
    /// The log density, or log mass. It is −∞ outside the support.
    fn log_density(&self, x: f64) -> f64;

    /// The density, to within 10⁻³ of its peak. It is exact unless an implementation has a cheaper way.
    fn approximate_density(&self, x: f64) -> f64 {
        libm::exp(self.log_density(x))
    }

    /// The mass at or below x.
    fn cdf(&self, x: f64) -> f64;

    /// The mass above x. Every family computes it with small relative error, even where the CDF rounds to 1.
    fn survival(&self, x: f64) -> f64 {
        1.0 - self.cdf(x)
    }

    /// The smallest x whose CDF is at least `p`.
    fn quantile(&self, p: f64) -> f64;

    /// The mean, if there is one.
    fn expectation(&self) -> Option<f64>;

    /// The variance, if it is finite.
    fn variance(&self) -> Option<f64>;

    /// One sample.
    fn sample(&self, rng: &mut Rng) -> f64;

    /// Whether the support consists of integers.
    fn is_discrete(&self) -> bool {
        false
    }

    /// The interval that holds `mass`, with equal tails. For a discrete distribution it holds at least that much.
    fn interval(&self, mass: f64) -> (f64, f64) {
        (self.quantile(0.5 - 0.5 * mass), self.quantile(0.5 + 0.5 * mass))
    }
}

/// The quantile of a count, by exponential search from the mean and then bisection.
pub(crate) fn count_quantile(distribution: &dyn Univariate, p: f64) -> f64 {
    // The computed CDF reaches 1 before the end of the support.
    if p >= 1.0 && distribution.variance() != Some(0.0) {
        return f64::INFINITY;
    }
    let floor_to_count = |value: Option<f64>| value.unwrap_or(0.0).floor().min(check::MAX_COUNT);
    let mut step = floor_to_count(distribution.variance().map(f64::sqrt)).max(1.0);
    let mut high = floor_to_count(distribution.expectation());
    let mut low = (high - step).max(-1.0);
    while distribution.cdf(high) < p {
        if high >= check::MAX_COUNT {
            return f64::INFINITY;
        }
        (low, high, step) = (high, (high + step).min(check::MAX_COUNT), 2.0 * step);
    }
    while low >= 0.0 && distribution.cdf(low) >= p {
        (low, high, step) = ((low - step).max(-1.0), low, 2.0 * step);
    }
    while high - low > 1.0 {
        let middle = low + (0.5 * (high - low)).floor();
        if distribution.cdf(middle) < p { low = middle } else { high = middle }
    }
    high
}

/// The quantile of a variable symmetric about 0, from that of its square at the masses inside and outside it.
pub(super) fn symmetric_quantile(p: f64, square: &dyn Fn(f64, f64) -> f64) -> f64 {
    let outside = 2.0 * p.min(1.0 - p);
    square(1.0 - outside, outside).sqrt().copysign(p - 0.5)
}
