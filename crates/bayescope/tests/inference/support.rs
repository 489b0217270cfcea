//! Comparisons, quadrature and sampling tolerances.

use bayescope::{PositiveDefinite, Rng};

pub const SAMPLE_COUNT: usize = 20_000;
/// A correct sampler exceeds this many standard errors about once in 10⁷ comparisons.
const STANDARD_ERRORS: f64 = 5.3;

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance * expected.abs().max(1.0), "{actual} is not {expected}");
}

/// Checks the mean of independent values against its expectation.
#[track_caller]
pub fn assert_mean(values: impl IntoIterator<Item = f64>, expected: f64) {
    let values: Vec<f64> = values.into_iter().collect();
    let n = values.len() as f64;
    let difference = values.iter().map(|x| x - expected).sum::<f64>() / n;
    let standard_error = values.iter().map(|x| (x - expected - difference).powi(2)).sum::<f64>().sqrt() / n;
    assert!(
        difference.abs() <= STANDARD_ERRORS * standard_error,
        "{} ± {standard_error} is not {expected}",
        expected + difference
    );
}

/// Checks the frequency of independent `events` against their `probability`.
#[track_caller]
pub fn assert_frequency(events: impl ExactSizeIterator<Item = bool>, probability: f64) {
    let n = events.len() as f64;
    let frequency = events.filter(|&occurred| occurred).count() as f64 / n;
    let standard_error = (probability * (1.0 - probability) / n).sqrt();
    assert!(
        (frequency - probability).abs() <= STANDARD_ERRORS * standard_error + 1.0 / n,
        "{frequency} is not {probability}"
    );
}

pub fn collect_samples<T>(mut sample: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    let mut rng = Rng::new(1, 0, 0);
    (0..SAMPLE_COUNT).map(|_| sample(&mut rng)).collect()
}

/// ∫ f from `low` to `high` by tanh-sinh quadrature, which handles a pole at `low` and infinite limits.
pub fn integrate(low: f64, high: f64, nodes: i32, f: &dyn Fn(f64) -> f64) -> f64 {
    if low.is_infinite() {
        return integrate(0.0, high, nodes, &|x| f(x) + f(-x));
    }
    let step = 4.5 / f64::from(nodes);
    let term = |node: i32| {
        let t = step * f64::from(node);
        let odds = (2.0 * t.sinh()).exp();
        let (x, slope) = if high.is_infinite() {
            (low + odds, odds)
        } else {
            (low + (high - low) * odds / (1.0 + odds), (high - low) * odds / (1.0 + odds).powi(2))
        };
        if x > low && x < high { f(x) * slope * 2.0 * t.cosh() } else { 0.0 }
    };
    step * (-nodes..=nodes).map(term).sum::<f64>()
}

/// A random positive-definite matrix with no special structure.
pub fn create_random_matrix(size: usize, seed: u32) -> PositiveDefinite {
    let mut rng = Rng::new(seed, 1, 0);
    let start = PositiveDefinite::diagonal("matrix", &vec![0.4; size]).unwrap();
    (0..size).fold(start, |sum, _| sum.add_outer_product(0.5, &rng.normals(size)))
}

/// Checks the relative error, however small `expected` is. Values that are nearly subnormal count as equal.
#[track_caller]
pub fn assert_relative(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance * expected.abs() + 1e-295, "{actual:e} is not {expected:e}");
}

pub fn sample_log_uniform(rng: &mut Rng, min: f64, max: f64) -> f64 {
    min * (max / min).powf(rng.uniform())
}
