//! A distribution that caches the results of its quadratures, and interpolates between them for a curve.

use std::array;
use std::cell::RefCell;

use bayescope::query::Contrast;
use bayescope::{Rng, Univariate};
use bayescope_scene::plot::central_interval;

/// Enough for a few curves.
const MAX_ENTRIES: usize = 1024;
/// The interpolation's nodes in the width of the central 95 % interval.
const NODES_PER_WIDTH: f64 = 18.0;
/// The density is too rough to interpolate where its sixth difference, times that width, exceeds this.
const MAX_SIXTH_DIFFERENCE: f64 = 0.006;

type Cache = RefCell<Vec<[f64; 2]>>;

/// A frame draws one curve and one interval several times, and a dragged threshold leaves both unchanged.
pub struct MemoizedContrast {
    contrast: Contrast,
    log_densities: Cache,
    quantiles: Cache,
}

impl MemoizedContrast {
    pub fn new(contrast: Contrast) -> Self {
        Self { contrast, log_densities: Cache::default(), quantiles: Cache::default() }
    }

    fn get_or_compute(&self, cache: &Cache, argument: f64, compute: fn(&Contrast, f64) -> f64) -> f64 {
        let mut entries = cache.borrow_mut();
        if let Some(&[_, value]) = entries.iter().find(|entry| entry[0] == argument) {
            return value;
        }
        if entries.len() == MAX_ENTRIES {
            entries.clear();
        }
        entries.push_mut([argument, compute(&self.contrast, argument)])[1]
    }
}

/// The polynomial through `values` at 0, 1, …, 7, evaluated at `position`, and the larger of their sixth differences.
fn interpolate_polynomial(mut values: [f64; 8], position: f64) -> (f64, f64) {
    // Newton's forward formula.
    let (mut sum, mut binomial) = (values[0], 1.0);
    for order in 1..values.len() {
        for index in 0..values.len() - order {
            values[index] = values[index + 1] - values[index];
        }
        binomial *= (position + 1.0) / order as f64 - 1.0;
        sum += binomial * values[0];
    }
    // `values[1]` is the second sixth difference, and `values[0]` its excess over the first.
    (sum, values[1].abs().max((values[1] - values[0]).abs()))
}

impl Univariate for MemoizedContrast {
    fn log_density(&self, x: f64) -> f64 {
        self.get_or_compute(&self.log_densities, x, Contrast::log_density)
    }

    fn approximate_density(&self, x: f64) -> f64 {
        let compute_density = |x| libm::exp(self.log_density(x));
        let interval = central_interval(self);
        if !interval.padded(1.0).contains(x) {
            return compute_density(x);
        }
        // A node lies at 0, where the density may have a pole or a kink.
        let spacing = interval.width() / NODES_PER_WIDTH;
        let first_index = (x / spacing).floor() - 3.0;
        let values = array::from_fn(|offset| compute_density((first_index + offset as f64) * spacing));
        let (density, sixth_difference) = interpolate_polynomial(values, x / spacing - first_index);
        let is_smooth = density.is_finite() && sixth_difference * interval.width() <= MAX_SIXTH_DIFFERENCE;
        if is_smooth { density.max(0.0) } else { compute_density(x) }
    }

    fn cdf(&self, x: f64) -> f64 {
        self.contrast.cdf(x)
    }

    fn survival(&self, x: f64) -> f64 {
        self.contrast.survival(x)
    }

    fn quantile(&self, p: f64) -> f64 {
        self.get_or_compute(&self.quantiles, p, Contrast::quantile)
    }

    fn expectation(&self) -> Option<f64> {
        self.contrast.expectation()
    }

    fn variance(&self) -> Option<f64> {
        self.contrast.variance()
    }

    fn sample(&self, rng: &mut Rng) -> f64 {
        self.contrast.sample(rng)
    }
}
