//! The quadrature of differences, lifts and expected losses, against closed forms and identities.

use bayescope::query::{Contrast, IndependentPair};
use bayescope::{Beta, Distribution, Gamma, Gaussian, Rng, StudentT, Univariate};

use crate::support::{assert_close, assert_relative, integrate, sample_log_uniform};

const PROBABILITIES: [f64; 6] = [1e-30, 1e-12, 0.025, 0.4, 0.975, 1.0 - 1e-12];

fn create_pair(a: impl Into<Distribution>, b: impl Into<Distribution>) -> IndependentPair {
    IndependentPair::new(&a.into(), &b.into()).unwrap()
}

fn assert_same_distribution(actual: &dyn Univariate, expected: &dyn Univariate) {
    for x in PROBABILITIES.map(|p| expected.quantile(p)) {
        assert_relative(actual.cdf(x), expected.cdf(x), 1e-7);
        assert_relative(actual.survival(x), expected.survival(x), 1e-7);
        assert_close(actual.log_density(x), expected.log_density(x), 1e-7);
    }
    assert_relative(expected.cdf(actual.quantile(0.025)), 0.025, 1e-7);
}

#[test]
fn differences_of_gaussians_and_of_cauchys_stay_in_their_family() {
    let rng = &mut Rng::new(1, 0, 0);
    for _ in 0..30 {
        let [s, t] = [(); 2].map(|()| sample_log_uniform(rng, 1e-6, 1e6));
        let shift = rng.normal() * s.max(t) * sample_log_uniform(rng, 0.1, 1e3);
        println!("scales {s} and {t}, shift {shift}");
        let gaussian = |mean, sd| Gaussian::from_mean_and_sd(mean, sd).unwrap();
        let pair = create_pair(gaussian(0.0, s), gaussian(shift, t));
        let expected = gaussian(shift, s.hypot(t));
        assert_same_distribution(&Contrast::difference(pair), &expected);
        let loss = (s * s + t * t) * expected.log_density(0.0).exp() + shift * expected.survival(0.0);
        assert!((pair.compare().expected_loss[0] - loss).abs() <= 1e-6 * loss + 1e-290);
        let cauchy = |center, scale: f64| StudentT::new(center, scale.powi(-2), 1.0).unwrap();
        let pair = create_pair(cauchy(0.0, s), cauchy(shift, t));
        assert_same_distribution(&Contrast::difference(pair), &cauchy(shift, s + t));
        assert_eq!(pair.compare().expected_loss, [f64::INFINITY; 2]);
    }
}

#[test]
fn ratio_of_gammas_is_a_beta_prime() {
    let rng = &mut Rng::new(2, 0, 0);
    for _ in 0..200 {
        let [a, b] = [(); 2].map(|()| sample_log_uniform(rng, 1e-3, 1e10));
        let rate = b / a * (3.0 * rng.normal() * (1.0 / a + 1.0 / b).sqrt().min(2.0)).exp();
        println!("shapes {a} and {b}, rate {rate}");
        let pair = create_pair(Gamma::new(a, 1.0).unwrap(), Gamma::new(b, rate).unwrap());
        // The smaller of the fraction and its complement is the accurate argument.
        let compute_tails = |ratio: f64| {
            let (odds, first, second) =
                if ratio * rate < 1.0 { (ratio * rate, b, a) } else { (1.0 / ratio / rate, a, b) };
            let (beta, x) = (Beta::new(first, second).unwrap(), odds / (1.0 + odds));
            if ratio * rate < 1.0 { [beta.cdf(x), beta.survival(x)] } else { [beta.survival(x), beta.cdf(x)] }
        };
        let comparison = pair.compare();
        assert_relative(comparison.probability_less, compute_tails(1.0)[0], 1e-7);
        assert_relative(comparison.probability_greater, compute_tails(1.0)[1], 1e-7);
        for lift in [-0.5, 1e-4, 3.0] {
            assert_relative(Contrast::relative_lift(pair).cdf(lift), compute_tails(1.0 + lift)[0], 1e-7);
            assert_relative(Contrast::relative_lift(pair).survival(lift), compute_tails(1.0 + lift)[1], 1e-7);
        }
    }
}

#[test]
fn uniform_and_exponential_pairs_have_closed_forms() {
    let uniform = Beta::new(1.0, 1.0).unwrap();
    let pair = create_pair(uniform, uniform);
    assert_close(pair.compare().expected_loss[0], 1.0 / 6.0, 1e-9);
    for x in [0.0, 1e-9, 0.3, 1.0 - 1e-9] {
        assert_relative(Contrast::difference(pair).survival(x), 0.5 * (1.0 - x) * (1.0 - x), 1e-8);
        assert_relative(Contrast::difference(pair).cdf(-x), 0.5 * (1.0 - x) * (1.0 - x), 1e-8);
        assert_relative(Contrast::relative_lift(pair).cdf(-x), 0.5 * (1.0 - x), 1e-8);
        assert_relative(Contrast::relative_lift(pair).survival(1e3 * x), 0.5 / (1.0 + 1e3 * x), 1e-8);
    }
    let pair = create_pair(Gamma::new(1.0, 3.0).unwrap(), Gamma::new(1.0, 1.0).unwrap());
    assert_close(pair.compare().expected_loss[1], 0.25 / 3.0, 1e-9);
    for x in [0.0_f64, 0.5, 100.0] {
        assert_relative(Contrast::difference(pair).survival(x), 0.75 * (-x).exp(), 1e-8);
        assert_relative(Contrast::difference(pair).cdf(-x), 0.25 * (-3.0 * x).exp(), 1e-8);
    }
}

#[test]
fn exchanging_or_reflecting_betas_mirrors_their_difference() {
    let rng = &mut Rng::new(3, 0, 0);
    for _ in 0..40 {
        let [a, b, c, d] = [(); 4].map(|()| sample_log_uniform(rng, 0.02, 1e9));
        println!("shapes {a}, {b}, {c} and {d}");
        let beta = |a, b| Beta::new(a, b).unwrap();
        let difference = Contrast::difference(create_pair(beta(a, b), beta(c, d)));
        let mirrors = [create_pair(beta(c, d), beta(a, b)), create_pair(beta(b, a), beta(d, c))];
        for x in [0.0, difference.quantile(0.025), difference.quantile(1e-9)] {
            for mirror in mirrors.map(Contrast::difference) {
                let (actual, expected) = (mirror.survival(-x), difference.cdf(x));
                assert!((actual - expected).abs() <= 1e-6 * expected + 1e-290, "at {x}: {actual} is not {expected}");
            }
        }
    }
}

#[test]
fn lift_density_integrates_to_its_cdf_where_a_changes_sign() {
    let pair = create_pair(StudentT::new(-1.0, 0.5, 4.0).unwrap(), StudentT::new(2.0, 3.0, 9.0).unwrap());
    let lift = Contrast::relative_lift(pair);
    let mass = integrate(0.5, 4.0, 200, &|x| lift.log_density(x).exp());
    assert_close(lift.cdf(4.0) - lift.cdf(0.5), mass, 1e-6);
    let samples = crate::support::collect_samples(|rng| lift.sample(rng));
    crate::support::assert_frequency(samples.iter().map(|&x| x <= 2.0), lift.cdf(2.0));
}

#[test]
fn expected_losses_keep_their_relative_accuracy_when_the_means_differ_by_orders_of_magnitude() {
    let assert_loss = |a: Distribution, b: Distribution, expected: f64| {
        assert_relative(create_pair(a.clone(), b.clone()).compare().expected_loss[0], expected, 1e-7);
        assert_relative(create_pair(b, a).compare().expected_loss[1], expected, 1e-7);
    };
    let create_gamma = |shape, rate| Gamma::new(shape, rate).unwrap().into();
    let create_beta = |a, b| Beta::new(a, b).unwrap().into();
    for ratio in [10.0, 1e3, 1e6, 1e12, 1e17] {
        assert_loss(create_gamma(1.0, 1.0), create_gamma(1.0, ratio), 1.0 / ratio / (ratio + 1.0));
        let expected = 1.0 / (ratio + 1.0) / (ratio + 2.0);
        assert_loss(create_beta(1.0, 1.0), create_beta(1.0, ratio), expected);
        assert_loss(create_beta(ratio, 1.0), create_beta(1.0, 1.0), expected);
    }
    // From mpmath, as a difference of two incomplete beta functions at 60 digits.
    assert_loss(create_gamma(16.0, 1e-7), create_gamma(2e-6, 100.0), 1.176_478_525e-153);
    assert_loss(create_gamma(0.35, 2e-8), create_gamma(0.04, 100.0), 1.216_027_804e-7);
    assert_loss(create_gamma(2e-5, 3e-6), create_gamma(3e-5, 400.0), 7.497_044_337e-8);
    assert_loss(create_gamma(1e3, 1e3), create_gamma(1e3, 4e3), 1.494_465_639e-199);
}
