//! The incomplete gamma and beta functions and their inverses, in a bounded number of steps at any shape.

use std::sync::LazyLock;

use libm::{exp, expm1, log, log1p};

use super::{log_binomial, log_poisson};
use crate::math::simd::{self, f64x2};

/// Above this shape, continued fractions slow down and the density is smooth enough to integrate directly.
const LARGE_SHAPE: f64 = 500.0;
/// Several times the number of terms that any series or continued fraction needs below [`LARGE_SHAPE`].
const MAX_TERMS: u32 = 2000;
/// The bound on |ln x| within which x is a normal `f64`.
const LOG_RANGE: f64 = 708.0;

/// The log probabilities of the lower and upper tails at a point, and the log density of ln x (or ln odds) there.
#[derive(Clone, Copy)]
pub(crate) struct Tails {
    lower: f64,
    upper: f64,
    density: f64,
}

#[derive(Clone, Copy)]
enum Tail {
    Lower,
    Upper,
}

impl Tails {
    /// From `ratio`, the probability of `tail` divided by the density.
    fn new(tail: Tail, log_density: f64, ratio: f64) -> Self {
        let log_tail = if log_density == f64::NEG_INFINITY { log_density } else { (log_density + log(ratio)).min(0.0) };
        let log_complement = if log_tail < -1.0 { log1p(-exp(log_tail)) } else { log(-expm1(log_tail)) };
        match tail {
            Tail::Lower => Self { lower: log_tail, upper: log_complement, density: log_density },
            Tail::Upper => Self { lower: log_complement, upper: log_tail, density: log_density },
        }
    }

    pub fn lower_probability(self) -> f64 {
        exp(self.lower)
    }

    pub fn upper_probability(self) -> f64 {
        exp(self.upper)
    }
}

/// b₀ + a₁ / (b₁ + a₂ / (b₂ + …)), by Lentz's method.
fn continued_fraction(first: f64, term: &dyn Fn(f64) -> (f64, f64)) -> f64 {
    let (mut value, mut c, mut d) = (first, first, 0.0);
    for m in 1..MAX_TERMS {
        let (a, b) = term(f64::from(m));
        d = 1.0 / (b + a * d);
        c = b + a / c;
        value *= c * d;
        if (c * d - 1.0).abs() <= f64::EPSILON {
            break;
        }
    }
    value
}

/// Quadrature nodes on (0, ∞) and their weights, as SIMD pairs. The double-exponential substitution
/// t = exp(u − exp(−u)) makes the trapezoidal rule accurate to rounding error.
static NODES: LazyLock<Vec<[f64x2; 2]>> = LazyLock::new(|| {
    const STEP: f64 = 0.125;
    let compute_node_pair = |index: i32| {
        let u_values = [2 * index, 2 * index + 1].map(|i| f64::from(i) * STEP);
        let distances = f64x2::from(u_values.map(|u| exp(u - exp(-u))));
        [distances, distances * f64x2::from(u_values.map(|u| STEP * (1.0 + exp(-u))))]
    };
    (-15..16).map(compute_node_pair).collect()
});

/// The tail probability of a unimodal density beyond a point, divided by the density at that point. The point is at
/// `offset` from the mean, and `width` is the standard deviation. `log_density_change` maps a signed distance from
/// the point to the change in log density.
fn integrate_tail(offset: f64, width: f64, log_density_change: &dyn Fn(f64x2) -> f64x2) -> f64 {
    let length_scale = width / (1.0 + offset.abs() / width);
    let signed_scale = if offset < 0.0 { -length_scale } else { length_scale };
    let add_node =
        |sum, &[distance, weight]: &[f64x2; 2]| sum + weight * simd::exp(log_density_change(distance * signed_scale));
    length_scale * NODES.iter().fold(f64x2::ZERO, add_node).reduce_add()
}

/// ln((x + d) / x), or −∞ where x + d ≤ 0.
#[inline(never)]
fn log_relative_change(x: f64, d: f64x2) -> f64x2 {
    simd::ln_1p((d / x).max((-1.0).into()))
}

/// The tails of a gamma distribution with rate 1, at x of at least 0.
pub(crate) fn gamma_tails(a: f64, x: f64) -> Tails {
    let log_density = log_poisson(a, x) + log(a);
    if a > LARGE_SHAPE {
        let log_density_change = |d| (a - 1.0) * log_relative_change(x, d) - d;
        let tail = if x < a { Tail::Lower } else { Tail::Upper };
        Tails::new(tail, log_density, integrate_tail(x - a, a.sqrt(), &log_density_change) / x)
    } else if x < a + 1.0 {
        let mut term = 1.0 / a;
        let mut sum = term;
        let mut n = a;
        while term > sum * f64::EPSILON {
            n += 1.0;
            term *= x / n;
            sum += term;
        }
        Tails::new(Tail::Lower, log_density, sum)
    } else {
        let first = x + 1.0 - a;
        Tails::new(Tail::Upper, log_density, 1.0 / continued_fraction(first, &|m| (m * (a - m), first + 2.0 * m)))
    }
}

/// The tails of a beta distribution at x, where y = 1 − x is given too because either may be tiny.
pub(crate) fn beta_tails(a: f64, b: f64, x: f64, y: f64) -> Tails {
    let log_density = log_binomial(a, b, x, y) + (log(a.min(b)) + log(a.max(b) / (a + b)));
    if a.min(b) > LARGE_SHAPE {
        let offset = (b * x - a * y) / (a + b);
        let width = (a / (a + b)).sqrt() * (b / (a + b)).sqrt() / (a + b).sqrt();
        let log_density_change = |d| (a - 1.0) * log_relative_change(x, d) + (b - 1.0) * log_relative_change(y, -d);
        let tail = if offset < 0.0 { Tail::Lower } else { Tail::Upper };
        return Tails::new(tail, log_density, integrate_tail(offset, width, &log_density_change) / (x * y));
    }
    let tail = if x * (b + 1.0) < y * (a + 1.0) { Tail::Lower } else { Tail::Upper };
    let (a, b, x, y) = match tail {
        Tail::Lower => (a, b, x, y),
        Tail::Upper => (b, a, y, x),
    };
    // DiDonato and Morris's continued fraction, which avoids cancellation when one shape is very large.
    let lambda_plus_one = a * y - b * x + 1.0;
    let term = |m: f64| {
        let denominator = a + (2.0 * m - 1.0);
        let slope = (b - m) * x / denominator;
        let numerator = (a + (m - 1.0)) * m * slope * ((a + b + (m - 1.0)) / denominator * x);
        (numerator, m + m * slope + (a + m) / (denominator + 2.0) * (lambda_plus_one + m * (1.0 + y)))
    };
    Tails::new(tail, log_density, 1.0 / continued_fraction(a / (a + 1.0) * lambda_plus_one, &term))
}

/// Finds the x whose tail probabilities are `lower_mass` and `upper_mass`, by Newton's method on the logarithm of the
/// smaller tail as a function of ln x. That function is concave for both families, so the iteration converges from
/// any initial value. `log_center` and `width` approximate the location and scale of ln x.
fn find_quantile(lower_mass: f64, upper_mass: f64, log_center: f64, width: f64, tails: &dyn Fn(f64) -> Tails) -> f64 {
    if lower_mass <= 0.0 || upper_mass <= 0.0 {
        return if lower_mass <= 0.0 { 0.0 } else { f64::INFINITY };
    }
    let (target, sign) = if lower_mass <= upper_mass { (log(lower_mass), 1.0) } else { (log(upper_mass), -1.0) };
    let width = width.min(1.0);
    let mut y = log_center - sign * log1p(width * (-1.5 * (target + std::f64::consts::LN_2)).max(0.0).sqrt());
    for _ in 0..100 {
        let current = tails(exp(y));
        let log_tail = if sign > 0.0 { current.lower } else { current.upper };
        let step = sign * (target - log_tail) * exp(log_tail - current.density);
        if step.is_nan() {
            break;
        }
        if y.abs() >= LOG_RANGE && step * y > 0.0 {
            return exp(y * f64::INFINITY);
        }
        if step.abs() <= 1e-9 * width + f64::EPSILON * y.abs() {
            return exp(y) * (1.0 + step);
        }
        y = (y + step).clamp(-LOG_RANGE, LOG_RANGE);
    }
    exp(y)
}

/// The quantile of a gamma distribution with rate 1, where `lower_mass + upper_mass = 1`.
pub(crate) fn gamma_quantile(shape: f64, lower_mass: f64, upper_mass: f64) -> f64 {
    find_quantile(lower_mass, upper_mass, log(shape.max(1.0)), 1.0 / shape.sqrt(), &|x| gamma_tails(shape, x))
}

/// The quantile of x / (1 − x) under a beta distribution, where `lower_mass + upper_mass = 1`.
pub(crate) fn beta_odds_quantile(a: f64, b: f64, lower_mass: f64, upper_mass: f64) -> f64 {
    let tails = |odds: f64| beta_tails(a, b, odds / (1.0 + odds), 1.0 / (1.0 + odds));
    find_quantile(lower_mass, upper_mass, log(a.max(1.0) / b.max(1.0)), (1.0 / a + 1.0 / b).sqrt(), &tails)
}
