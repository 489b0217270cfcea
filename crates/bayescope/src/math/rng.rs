//! The random generator and the elementary samplers. Saved links depend on every bit of this file's output.

use libm::{exp, log, log1p};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng as _, SeedableRng};

/// The maximum mean for sampling a count by CDF inversion. Larger means are reduced recursively.
const MAX_INVERSION_MEAN: f64 = 32.0;

/// A seeded generator (xoshiro256++) that gives the same samples on every platform.
///
/// ```
/// use bayescope::Rng;
/// assert_eq!(Rng::new(7, 0, 0).normal(), Rng::new(7, 0, 0).normal());
/// assert_ne!(Rng::new(7, 0, 0).normal(), Rng::new(7, 1, 0).normal());
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// The generator for one iteration of one stream. Different arguments give independent samples.
    pub fn new(seed: u32, stream: u32, iteration: u64) -> Self {
        let key = Xoshiro256PlusPlus::seed_from_u64(u64::from(seed) << 32 | u64::from(stream)).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64(key ^ iteration))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Samples the uniform distribution on the open interval (0, 1).
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        f64::from_bits(1f64.to_bits() | self.bits() >> 12) - (1.0 - f64::EPSILON / 2.0)
    }

    /// Samples the standard Gaussian, by the polar method.
    pub fn normal(&mut self) -> f64 {
        loop {
            let (x, y) = (2.0 * self.uniform() - 1.0, 2.0 * self.uniform() - 1.0);
            let squared_radius = x * x + y * y;
            if squared_radius < 1.0 {
                return x * (-2.0 * log(squared_radius) / squared_radius).sqrt();
            }
        }
    }

    /// Returns `count` standard Gaussian samples.
    pub fn normals(&mut self, count: usize) -> Vec<f64> {
        (0..count).map(|_| self.normal()).collect()
    }

    /// The logarithm of a gamma sample with rate 1 (Marsaglia and Tsang). At a small `shape` the sample underflows.
    pub fn log_gamma(&mut self, shape: f64) -> f64 {
        if shape < 1.0 {
            return self.log_gamma(shape + 1.0) + log(self.uniform()) / shape;
        }
        if !shape.is_finite() {
            return shape;
        }
        let d = shape - 1.0 / 3.0;
        loop {
            let z = self.normal();
            let step = z / (3.0 * d.sqrt());
            let log_cube = 3.0 * log1p(step);
            if step > -1.0 && log(self.uniform()) < 0.5 * z * z + d * (log_cube - libm::expm1(log_cube)) {
                return log(d) + log_cube;
            }
        }
    }

    /// Samples Beta(`a`, `b`).
    pub fn beta(&mut self, a: f64, b: f64) -> f64 {
        let log_a = self.log_gamma(a);
        let log_b = self.log_gamma(b);
        if log_a.max(log_b) == f64::NEG_INFINITY {
            return f64::from(self.sample_vertex(&[a, b]) == 0);
        }
        1.0 / (1.0 + exp(log_b - log_a))
    }

    /// The index of the largest of gamma samples whose `shapes` are so small that every logarithm has overflowed.
    pub(crate) fn sample_vertex(&mut self, shapes: &[f64]) -> usize {
        // Each logarithm is minus an exponential variable with that rate. Scaling makes subnormal rates normal.
        self.index(&shapes.iter().map(|shape| shape * 1e300).collect::<Vec<_>>())
    }

    /// Samples an index with probability proportional to `weights`, by CDF inversion of one uniform sample.
    pub fn index(&mut self, weights: &[f64]) -> usize {
        let mut remaining = self.uniform() * weights.iter().sum::<f64>();
        let found = weights.iter().position(|weight| {
            remaining -= weight;
            remaining < 0.0
        });
        found.or_else(|| weights.iter().rposition(|&weight| weight > 0.0)).unwrap_or(0)
    }

    /// Samples Poisson(`rate`).
    pub fn poisson(&mut self, rate: f64) -> f64 {
        if rate <= MAX_INVERSION_MEAN {
            return self.sample_by_inversion(exp(-rate), rate, 0.0);
        }
        if rate >= crate::check::MAX_COUNT || rate.is_nan() {
            return (rate + self.normal() * rate.min(f64::MAX).sqrt()).floor();
        }
        // Sample the time of arrival number `arrivals` in a unit-rate Poisson process, then recurse on the remaining
        // time, or on the earlier arrivals if `time` exceeds `rate`.
        let arrivals = (0.875 * rate).floor();
        let time = exp(self.log_gamma(arrivals));
        if time < rate { arrivals + self.poisson(rate - time) } else { self.binomial(arrivals - 1.0, rate / time) }
    }

    /// Samples Binomial(`trials`, `p`).
    pub fn binomial(&mut self, trials: f64, p: f64) -> f64 {
        if p > 0.5 {
            return trials - self.binomial(trials, 1.0 - p);
        }
        if trials * p > MAX_INVERSION_MEAN {
            // Sample the median order statistic of `trials` uniforms, then recurse on the side that contains `p`.
            let rank = (0.5 * trials).ceil();
            let median = self.beta(rank, trials + 1.0 - rank);
            if median > p {
                return self.binomial(rank - 1.0, p / median);
            }
            return rank + self.binomial(trials - rank, (p - median) / (1.0 - median));
        }
        let odds = p / (1.0 - p);
        self.sample_by_inversion(exp(trials * log1p(-p)), trials * odds, odds).min(trials)
    }

    /// Samples a count by sequential CDF inversion, where P(0) = `mass` and
    /// P(k + 1) / P(k) = (`ratio_intercept` − k · `ratio_slope`) / (k + 1).
    fn sample_by_inversion(&mut self, mut mass: f64, ratio_intercept: f64, ratio_slope: f64) -> f64 {
        let mut remaining = self.uniform();
        let mut k = 0.0;
        while remaining > mass && mass > 1e-30 {
            remaining -= mass;
            mass *= (ratio_intercept - k * ratio_slope) / (k + 1.0);
            k += 1.0;
        }
        k
    }
}
