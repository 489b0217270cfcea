//! The Rao-Blackwellized estimate of a marginal posterior.

use crate::distribution::mixture_moments;
use crate::{Rng, Univariate};

const MAX_NEWTON_STEPS: usize = 100;
/// The error in probability from which one more Newton step, which roughly squares it, ends the search.
const PROBABILITY_TOLERANCE: f64 = 1e-3;

/// The mean of one continuous parameter's conditional posteriors over a sampler's sweeps.
#[derive(Clone, Debug)]
pub struct AveragedMarginal<U>(Vec<U>);

impl<U: Univariate> AveragedMarginal<U> {
    /// The average of `conditionals`, unless there are none.
    pub fn new(conditionals: Vec<U>) -> Option<Self> {
        (!conditionals.is_empty()).then_some(Self(conditionals))
    }

    fn average(&self, value: &dyn Fn(&U) -> f64) -> f64 {
        self.0.iter().map(value).sum::<f64>() / self.0.len() as f64
    }

    fn density(&self, x: f64) -> f64 {
        self.average(&|conditional| libm::exp(conditional.log_density(x)))
    }
}

impl<U: Univariate> Univariate for AveragedMarginal<U> {
    fn log_density(&self, x: f64) -> f64 {
        libm::log(self.density(x))
    }

    fn cdf(&self, x: f64) -> f64 {
        self.average(&|conditional| conditional.cdf(x))
    }

    fn survival(&self, x: f64) -> f64 {
        self.average(&|conditional| conditional.survival(x))
    }

    /// By Newton's method, with bisection whenever a step would leave the bracket.
    fn quantile(&self, p: f64) -> f64 {
        let mut x = self.0[0].quantile(p);
        let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
        for _ in 0..MAX_NEWTON_STEPS * usize::from(self.0.len() > 1) {
            let error = self.cdf(x) - p;
            if error < 0.0 {
                low = x;
            } else {
                high = x;
            }
            let newton = x - error / self.density(x);
            let is_bracketed = newton >= low && newton <= high && newton.is_finite();
            if error.abs() <= PROBABILITY_TOLERANCE * p.min(1.0 - p) {
                return if is_bracketed { newton } else { x };
            }
            if !(high - low).is_finite() && (error.abs() > 0.5 * p.min(1.0 - p) || !is_bracketed) {
                // Far from the root a step may overshoot without limit. The conditionals' quantiles enclose the root.
                let quantiles = self.0.iter().map(|conditional| conditional.quantile(p));
                let (min, max) = quantiles.fold((x, x), |(min, max), quantile| (min.min(quantile), max.max(quantile)));
                (low, high) = (low.max(min), high.min(max));
            }
            x = if newton > low && newton < high { newton } else { low.midpoint(high) };
            if x <= low || x >= high {
                break;
            }
        }
        x
    }

    fn expectation(&self) -> Option<f64> {
        mixture_moments::compute_expectation(&|value| self.average(&|conditional| value(conditional)))
    }

    fn variance(&self) -> Option<f64> {
        mixture_moments::compute_variance(&|value| self.average(&|conditional| value(conditional)))
    }

    fn sample(&self, rng: &mut Rng) -> f64 {
        self.0[(rng.uniform() * self.0.len() as f64) as usize].sample(rng)
    }
}
