//! Distributions with a given mean and standard deviation, or a given equal-tailed interval.

use libm::{exp, log, log1p};

use super::root::find_root;
use crate::math::special::{gamma_quantile, log_ratio};
use crate::{Beta, Error, Gamma, Gaussian, Requirement, Result, StudentT, Univariate, check};

/// The relative error of a tail probability, or of the interval's log ratio, at which a search ends.
const TOLERANCE: f64 = 1e-12;
/// The bound on the logarithm of a shape during a search.
const MAX_LOG_SHAPE: f64 = 80.0;

/// Checks an interval inside the open range from `min` to `max`, and returns the probability of each tail.
fn check_interval(low: f64, high: f64, mass: f64, min: f64, max: f64) -> Result<f64> {
    check::above("low", check::finite("low", low)?, min)?;
    check::below("low", low, max)?;
    check::below("high", check::above("high", high, low)?, max)?;
    Ok(0.5 * (1.0 - check::credible_mass("mass", mass)?))
}

/// Replaces an error about a computed parameter with one about the `field` that caused it.
fn attribute_error<T>(field: &str, result: Result<T>) -> Result<T> {
    result.map_err(|_| Error::new(field, Requirement::Representable))
}

/// Returns `distribution` if a search has given it a probability of `tail` on each side of the interval.
fn verify_tails<U: Univariate>(distribution: Result<U>, low: f64, high: f64, tail: f64) -> Result<U> {
    let matches = |actual: f64| (actual / tail - 1.0).abs() < 1e-4;
    let verified = distribution.ok().filter(|d| matches(d.cdf(low)) && matches(d.survival(high)));
    verified.ok_or_else(|| Error::new("high", Requirement::Representable))
}

fn to_shape(log_shape: f64) -> f64 {
    exp(log_shape.clamp(-MAX_LOG_SHAPE, MAX_LOG_SHAPE))
}

impl Beta {
    /// The distribution with this `mean` and standard deviation, which must be below √(mean (1 − mean)).
    pub fn from_mean_and_sd(mean: f64, sd: f64) -> Result<Self> {
        check::below("mean", check::positive("mean", mean)?, 1.0)?;
        let max_variance = mean * (1.0 - mean);
        check::below("sd", check::positive("sd", sd)?, max_variance.sqrt())?;
        let total = max_variance / sd / sd - 1.0;
        attribute_error("sd", Self::new(mean * total, (1.0 - mean) * total))
    }

    /// The distribution whose equal-tailed interval of this `mass` is from `low` to `high`.
    pub fn from_interval(low: f64, high: f64, mass: f64) -> Result<Self> {
        let tail = check_interval(low, high, mass, 0.0, 1.0)?;
        // The searches start from a Gaussian approximation to the log odds, whose variance is about 1/a + 1/b.
        let [low_log_odds, high_log_odds] = [low, high].map(|x| log(x) - log1p(-x));
        let center = low_log_odds.midpoint(high_log_odds);
        let sd = (low_log_odds - center) / Gaussian::STANDARD.quantile(tail);
        let match_lower_tail = |log_a: f64| {
            let create = |log_b| Self { a: to_shape(log_a), b: to_shape(log_b) };
            create(find_root(&|log_b| log(create(log_b).cdf(low) / tail), log_a - center, sd.min(1.0), TOLERANCE))
        };
        let compute_error = |log_a| log(tail / match_lower_tail(log_a).survival(high));
        let log_a = find_root(&compute_error, log1p(exp(center)) - 2.0 * log(sd), 0.3, TOLERANCE);
        verify_tails(Ok(match_lower_tail(log_a)), low, high, tail)
    }
}

impl Gamma {
    /// The distribution with this `mean` and standard deviation.
    pub fn from_mean_and_sd(mean: f64, sd: f64) -> Result<Self> {
        let ratio = check::positive("mean", mean)? / check::positive("sd", sd)?;
        attribute_error("sd", Self::new(ratio * ratio, ratio / sd))
    }

    /// The distribution whose equal-tailed interval of this `mass` is from `low` to `high`.
    pub fn from_interval(low: f64, high: f64, mass: f64) -> Result<Self> {
        let tail = check_interval(low, high, mass, 0.0, f64::INFINITY)?;
        let log_span = log_ratio(high, low);
        // The ratio of the bounds depends on the shape alone.
        let compute_error = |log_shape| {
            let shape = to_shape(log_shape);
            let [low, high] = [(tail, 1.0 - tail), (1.0 - tail, tail)].map(|(p, q)| gamma_quantile(shape, p, q));
            if low == 0.0 { f64::NEG_INFINITY } else { log(log_span / log_ratio(high, low).max(0.0)) }
        };
        let guess = 2.0 * log(-2.0 * Gaussian::STANDARD.quantile(tail) / log_span);
        let shape = to_shape(find_root(&compute_error, guess, 2.0, TOLERANCE));
        verify_tails(Self::new(shape, gamma_quantile(shape, 1.0 - tail, tail) / high), low, high, tail)
    }
}

/// The center and precision that give this equal-tailed interval to the location-scale family of `standard`.
fn match_location_and_precision(standard: &dyn Univariate, low: f64, high: f64, mass: f64) -> Result<(f64, f64)> {
    let tail = check_interval(low, high, mass, f64::NEG_INFINITY, f64::INFINITY)?;
    let inverse_scale = standard.quantile(tail) / (0.5 * high - 0.5 * low);
    Ok((low.midpoint(high), inverse_scale * inverse_scale))
}

impl Gaussian {
    /// The distribution with this `mean` and standard deviation.
    pub fn from_mean_and_sd(mean: f64, sd: f64) -> Result<Self> {
        let mean = check::finite("mean", mean)?;
        attribute_error("sd", Self::new(mean, 1.0 / check::positive("sd", sd)? / sd))
    }

    /// The distribution whose equal-tailed interval of this `mass` is from `low` to `high`.
    pub fn from_interval(low: f64, high: f64, mass: f64) -> Result<Self> {
        let (mean, precision) = match_location_and_precision(&Self::STANDARD, low, high, mass)?;
        attribute_error("high", Self::new(mean, precision))
    }
}

impl StudentT {
    /// The distribution with `dof` degrees of freedom whose equal-tailed interval of this `mass` is from `low` to
    /// `high`.
    pub fn from_interval(low: f64, high: f64, mass: f64, dof: f64) -> Result<Self> {
        let (mean, precision) = match_location_and_precision(&Self::new(0.0, 1.0, dof)?, low, high, mass)?;
        attribute_error("high", Self::new(mean, precision, dof))
    }
}
