//! Mass functions, which are 0 between integers. Along consecutive counts each mass follows from the one before.

use bayescope::{Bernoulli, Binomial, Categorical, NegativeBinomial, Poisson, Univariate};
use libm::{exp, log};

use super::{Curve, MIN_LOG, fill_pointwise};
use crate::Axis;

/// The recurrence restarts from the direct formula at this interval, so that rounding error cannot accumulate.
const RESTART_INTERVAL: usize = 32;

/// `scaled_ratio(k)` is (k + 1) · p(k + 1) / p(k).
fn fill_masses(x: Axis, out: &mut [f64], scaled_ratio: &dyn Fn(f64) -> f64, log_mass: &dyn Fn(f64) -> f64) {
    let is_consecutive = x.step() == 1.0 && x.min.floor() == x.min;
    for (counts, out) in x.points().chunks(RESTART_INTERVAL).zip(out.chunks_mut(RESTART_INTERVAL)) {
        if !(is_consecutive
            && counts[0] >= 0.0
            && try_fill_by_recurrence(counts, out, scaled_ratio, log_mass(counts[0])))
        {
            fill_pointwise(counts, out, log_mass);
        }
    }
}

/// Returns false if the masses span a greater range than `f64` can represent.
fn try_fill_by_recurrence(counts: &[f64], out: &mut [f64], scaled_ratio: &dyn Fn(f64) -> f64, log_first: f64) -> bool {
    let (mut relative, mut total) = (1.0, 0.0);
    let first = exp(log_first);
    for (mass, &k) in out.iter_mut().zip(counts) {
        *mass = first * relative;
        total += relative;
        relative *= scaled_ratio(k) / (k + 1.0);
    }
    total.is_finite() && (log_first > MIN_LOG || log_first + log(total) < MIN_LOG)
}

impl Curve for Poisson {
    fn fill_curve(&self, x: Axis, out: &mut [f64]) {
        fill_masses(x, out, &|_| self.rate(), &|k| self.log_density(k));
    }
}

impl Curve for NegativeBinomial {
    fn fill_curve(&self, x: Axis, out: &mut [f64]) {
        fill_masses(x, out, &|k| (k + self.r()) * self.p(), &|k| self.log_density(k));
    }
}

impl Curve for Binomial {
    fn fill_curve(&self, x: Axis, out: &mut [f64]) {
        let odds = self.p() / (1.0 - self.p());
        fill_masses(x, out, &|k| (self.trials() - k).max(0.0) * odds, &|k| self.log_density(k));
    }
}

impl Curve for Bernoulli {
    fn fill_curve(&self, x: Axis, out: &mut [f64]) {
        fill_pointwise(&x.points(), out, &|k| self.log_density(k));
    }
}

impl Curve for Categorical {
    fn fill_curve(&self, x: Axis, out: &mut [f64]) {
        fill_pointwise(&x.points(), out, &|k| self.log_density(k));
    }
}
