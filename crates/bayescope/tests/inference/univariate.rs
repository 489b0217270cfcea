//! A distribution's density, CDF, quantiles, moments and sampler all describe the same thing.

use bayescope::special::{digamma, log_rising};
use bayescope::{
    Bernoulli, Beta, Binomial, Categorical, Distribution, Gamma, Gaussian, NegativeBinomial, Poisson, StudentT,
    Univariate,
};

use crate::support::{assert_close, assert_frequency, assert_mean, collect_samples, integrate};

const PROBABILITIES: [f64; 7] = [0.001, 0.025, 0.3, 0.5, 0.8, 0.975, 0.999];

/// Shapes on both sides of every change of method, each with the lower bound of its support.
fn list_continuous() -> Vec<(Distribution, f64)> {
    let mut distributions = vec![(Gaussian::new(-3.0, 0.2).unwrap().into(), f64::NEG_INFINITY)];
    for shape in [0.4, 1.0, 3.7, 20.0, 499.0, 501.0, 1e5, 1e9] {
        distributions.push((Gamma::new(shape, 0.3).unwrap().into(), 0.0));
        distributions.push((StudentT::new(2.0, 5.0, 2.0 * shape).unwrap().into(), f64::NEG_INFINITY));
        distributions.extend([1.0, 6.5, 700.0, 1e8].map(|b| (Beta::new(shape.min(1e4 * b), b).unwrap().into(), 0.0)));
    }
    distributions
}

fn list_discrete() -> Vec<Distribution> {
    let mut distributions =
        vec![Bernoulli::new(0.31).unwrap().into(), Categorical::new(vec![0.2, 0.0, 0.45, 0.35]).unwrap().into()];
    for size in [1.0, 12.0, 33.0, 600.0, 1e5] {
        distributions.push(Poisson::new(size).unwrap().into());
        distributions.extend([0.02, 0.47, 0.9].map(|p| Binomial::new(size, p).unwrap().into()));
        distributions.extend([0.1, 0.8].map(|p| NegativeBinomial::new(0.3 * size, p).unwrap().into()));
    }
    distributions
}

fn check_each(distributions: Vec<Distribution>, check: impl Fn(&dyn Univariate)) {
    for distribution in distributions {
        // Printed only when the test fails, where the last line identifies the failing distribution.
        println!("{distribution:?}");
        check(distribution.univariate().unwrap());
    }
}

#[test]
fn densities_integrate_to_their_quantiles_and_to_one() {
    for (distribution, support_min) in list_continuous() {
        println!("{distribution:?}");
        let d = distribution.univariate().unwrap();
        let density = |x: f64| d.log_density(x).exp();
        let quantiles = PROBABILITIES.map(|probability| d.quantile(probability));
        let unit = quantiles[4] - quantiles[2];
        let tail = |from: f64, direction: f64| {
            unit * integrate(0.0, f64::INFINITY, 200, &|t| density(from + direction * unit * t))
        };
        let near_edge = quantiles[0] - support_min < 50.0 * unit;
        let mut mass =
            if near_edge { integrate(support_min, quantiles[0], 200, &density) } else { tail(quantiles[0], -1.0) };
        for (index, probability) in PROBABILITIES.into_iter().enumerate() {
            assert_close(mass, probability, 1e-9);
            assert_close(d.cdf(quantiles[index]), probability, 1e-9);
            mass += match quantiles.get(index + 1) {
                Some(&next) => integrate(quantiles[index], next, 100, &density),
                None if matches!(distribution, Distribution::Beta(_)) && 1.0 - quantiles[index] < 50.0 * unit => {
                    integrate(quantiles[index], 1.0, 200, &density)
                }
                None => tail(quantiles[index], 1.0),
            };
        }
        assert_close(mass, 1.0, 1e-9);
    }
}

#[test]
fn masses_sum_to_their_cdf_and_moments() {
    check_each(list_discrete(), |d| {
        let mean = d.expectation().unwrap();
        let variance = d.variance().unwrap();
        let mut mass = 0.0;
        let mut first = 0.0;
        let mut second = 0.0;
        let quantiles = PROBABILITIES.map(|probability| d.quantile(probability));
        for k in (0..(mean + 60.0 * variance.sqrt() + 20.0) as u32).map(f64::from) {
            let before = mass;
            let p = d.log_density(k).exp();
            (mass, first, second) = (mass + p, first + p * k, second + p * (k - mean).powi(2));
            for (probability, _) in PROBABILITIES.into_iter().zip(quantiles).filter(|&(_, quantile)| quantile == k) {
                assert!(before < probability && probability <= mass);
                assert_close(d.cdf(k + 0.5), mass, 1e-10);
            }
        }
        assert_close(mass, 1.0, 1e-10);
        assert_close(first, mean, 1e-10);
        assert_close(second, variance, 1e-9);
        assert_eq!([-1.0, 0.5].map(|x| d.log_density(x)), [f64::NEG_INFINITY; 2]);
    });
}

#[test]
fn samples_match_cdf_moments_and_interval_coverage() {
    let mut distributions = list_discrete();
    distributions.extend(list_continuous().into_iter().map(|(distribution, _)| distribution));
    distributions.extend([Poisson::new(1e9).unwrap().into(), Binomial::new(1e9, 0.3).unwrap().into()]);
    distributions.extend([Gamma::new(0.02, 1.0).unwrap().into(), Beta::new(0.05, 0.4).unwrap().into()]);
    check_each(distributions, |d| {
        let values = collect_samples(|rng| d.sample(rng));
        for x in PROBABILITIES.map(|probability| d.quantile(probability)) {
            assert_frequency(values.iter().map(|&value| value <= x), d.cdf(x));
        }
        let (low, high) = d.interval(0.95);
        let coverage = if d.is_discrete() { d.cdf(high) - d.cdf(low - 1.0) } else { 0.95 };
        assert!(coverage >= 0.95);
        assert_frequency(values.iter().map(|value| (low..=high).contains(value)), coverage);
        if let Some((mean, variance)) = d.expectation().zip(d.variance()) {
            assert_mean(values.iter().copied(), mean);
            assert_mean(values.iter().map(|value| (value - mean).powi(2)), variance);
        }
    });
}

#[test]
fn student_t_moments_are_none_at_low_dof() {
    let t = |dof| StudentT::new(0.0, 1.0, dof).unwrap();
    assert_eq!([t(1.0).expectation(), t(2.0).expectation(), t(2.0).variance()], [None, Some(0.0), None]);
}

#[test]
fn quantiles_are_monotonic_at_any_shape() {
    let shapes = [1e-300, 1e-6, 1e-3, 1.0, 1e12, 1e100];
    let mut distributions: Vec<Distribution> = Vec::new();
    for a in shapes {
        distributions.extend([Gamma::new(a, 1.0).unwrap().into(), StudentT::new(0.0, 1.0, a).unwrap().into()]);
        distributions.extend([Poisson::new(a).unwrap().into(), NegativeBinomial::new(a, 0.999_999).unwrap().into()]);
        distributions.extend(shapes.map(|b| Beta::new(a, b).unwrap().into()));
    }
    check_each(distributions, |d| {
        let quantiles = PROBABILITIES.map(|probability| d.quantile(probability));
        assert!(quantiles.is_sorted_by(|a, b| *a <= b + 1e-12 * b.abs() || a == b), "{quantiles:?}");
    });
}

#[test]
fn special_functions_obey_their_recurrences() {
    assert_close(digamma(1.0), -0.577_215_664_901_532_9, 1e-15);
    for x in [1e-6, 0.3, 14.5, 15.0, 1e3, 1e12] {
        assert_close(digamma(x + 1.0) - digamma(x), 1.0 / x, 1e-13);
        assert_close(log_rising(x, 3.0), (x * (x + 1.0) * (x + 2.0)).ln(), 1e-13);
    }
    let gamma = Gamma::new(0.7, 3.0).unwrap();
    assert_mean(collect_samples(|rng| gamma.sample_log(rng)), gamma.expected_log());
}
