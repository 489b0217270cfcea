//! The distribution of a standard deviation whose precision is gamma distributed.

use bayescope::{Gamma, Rng, Univariate};

use crate::interval::Interval;

/// σ = λ^(−1/2), where λ has this distribution. Its moments can be infinite, so it is summarized by its median.
#[derive(Clone, Copy)]
pub struct StandardDeviation(pub Gamma);

impl StandardDeviation {
    /// The range from `below` peak widths under the mode to `above` over it. Quantiles would diverge with a heavy tail.
    pub fn range_around_mode(&self, below: f64, above: f64) -> Interval {
        let shape = self.0.shape() + 0.5;
        let sigma_at =
            |width_count: f64| (self.0.rate() / shape).sqrt() * libm::exp(width_count / (4.0 * shape).sqrt());
        Interval::new(sigma_at(-below), sigma_at(above))
    }
}

/// The precision of `sigma`, which is infinite unless `sigma` is positive.
fn to_precision(sigma: f64) -> f64 {
    let inverse = sigma.max(0.0).recip();
    inverse * inverse
}

impl Univariate for StandardDeviation {
    fn log_density(&self, sigma: f64) -> f64 {
        let precision = to_precision(sigma);
        if precision.is_normal() {
            std::f64::consts::LN_2 + self.0.log_density(precision) - 3.0 * libm::log(sigma)
        } else {
            f64::NEG_INFINITY
        }
    }

    fn cdf(&self, sigma: f64) -> f64 {
        self.0.survival(to_precision(sigma))
    }

    fn survival(&self, sigma: f64) -> f64 {
        self.0.cdf(to_precision(sigma))
    }

    fn quantile(&self, p: f64) -> f64 {
        self.0.quantile(1.0 - p).sqrt().recip()
    }

    fn expectation(&self) -> Option<f64> {
        None
    }

    fn variance(&self) -> Option<f64> {
        None
    }

    fn sample(&self, rng: &mut Rng) -> f64 {
        self.0.sample(rng).sqrt().recip()
    }
}
