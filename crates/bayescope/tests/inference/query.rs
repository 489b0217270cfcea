//! Upper tails, ranges, highest-density regions and elicited priors, against closed forms and identities.

use bayescope::query::{UnivariateMixture, categorical_highest_mass_region, highest_density_region, range_probability};
use bayescope::{
    Bernoulli, Beta, Binomial, Categorical, Distribution, Gamma, Gaussian, Mixture, NegativeBinomial, Poisson, Rng,
    StudentT, Univariate,
};

use crate::support::{assert_close, assert_relative, sample_log_uniform};

#[test]
fn upper_tails_keep_their_relative_accuracy() {
    assert_relative(Gamma::new(1.0, 2.0).unwrap().survival(300.0), (-600.0_f64).exp(), 1e-12);
    assert_relative(Beta::new(1.0, 500.0).unwrap().survival(0.5), 0.5_f64.powi(500), 1e-12);
    assert_relative(StudentT::new(3.0, 1.0, 1.0).unwrap().survival(3.0 + 1e15), 1e-15 / std::f64::consts::PI, 1e-12);
    // scipy.stats.norm.sf(10)
    assert_relative(Gaussian::new(1.0, 4.0).unwrap().survival(6.0), 7.619_853_024_160_47e-24, 1e-12);
    let discrete: [Distribution; 5] = [
        Bernoulli::new(1e-20).unwrap().into(),
        Categorical::new(vec![0.5, 0.5, 1e-30, 1e-40]).unwrap().into(),
        Binomial::new(150.0, 0.1).unwrap().into(),
        Poisson::new(7.0).unwrap().into(),
        NegativeBinomial::new(2.5, 0.3).unwrap().into(),
    ];
    for distribution in &discrete {
        let d = distribution.univariate().unwrap();
        for count in [-1, 0, 1, 2, 20, 90] {
            let expected = (count + 1..400).map(|k| d.log_density(k.into()).exp()).sum();
            assert_relative(d.survival(f64::from(count) + 0.5), expected, 1e-11);
            assert_relative(range_probability(d, f64::from(count) + 0.5, f64::INFINITY), expected, 1e-11);
        }
    }
}

#[test]
fn ranges_keep_their_relative_accuracy() {
    let exponential = Gamma::new(1.0, 1.0).unwrap();
    for low in [0.0, 1e-20, 0.7, 30.0, 500.0] {
        for width in [1e-13, 1e-7, 1e-3, 0.1, 5.0, f64::INFINITY] {
            let high = low + width;
            let expected = f64::exp(-low) * -f64::exp_m1(low - high);
            assert_relative(range_probability(&exponential, low, high), expected, 1e-10);
        }
    }
    assert_eq!(range_probability(&exponential, 2.0, 1.0), 0.0);
    assert_eq!(range_probability(&Gaussian::STANDARD, f64::NEG_INFINITY, f64::INFINITY), 1.0);
    assert_relative(range_probability(&Categorical::new(vec![0.5, 1e-30, 0.5]).unwrap(), 1.0, 1.0), 1e-30, 1e-12);
}

#[test]
fn highest_density_regions_hold_their_mass_between_equal_densities() {
    let rng = &mut Rng::new(1, 0, 0);
    for _ in 0..60 {
        let [a, b] = [(); 2].map(|()| 1.5 + sample_log_uniform(rng, 0.01, 1e9));
        let mass = 0.05 + 0.94 * rng.uniform();
        let distributions: [&dyn Univariate; 3] = [
            &Beta::new(a.min(b), a.max(b)).unwrap(),
            &Gamma::new(a, b).unwrap(),
            &StudentT::new(0.0, a, b - 1.0).unwrap(),
        ];
        for d in distributions {
            let [(low, high)] = highest_density_region(d, mass)[..] else { panic!("two intervals at {a}, {b}") };
            assert_close(range_probability(d, low, high), mass, 1e-9);
            assert!((d.log_density(low) - d.log_density(high)).abs() < 1e-6, "{a}, {b}, {mass}");
        }
    }
}

#[test]
fn highest_density_regions_of_monotone_uniform_and_u_shaped_densities() {
    let assert_region = |d: &dyn Univariate, expected: &[f64]| {
        let bounds: Vec<f64> = highest_density_region(d, 0.9).into_iter().flat_map(<[f64; 2]>::from).collect();
        assert_eq!(bounds.len(), expected.len());
        bounds.iter().zip(expected).for_each(|(&actual, &expected)| assert_close(actual, expected, 1e-9));
    };
    assert_region(&Gamma::new(1.0, 1.0).unwrap(), &[0.0, 10.0_f64.ln()]);
    assert_region(&Beta::new(0.5, 1.0).unwrap(), &[0.0, 0.81]);
    assert_region(&Beta::new(3.0, 1.0).unwrap(), &[0.1_f64.cbrt(), 1.0]);
    assert_region(&Beta::new(1.0, 1.0).unwrap(), &[0.05, 0.95]);
    let bound = (0.225 * std::f64::consts::PI).sin().powi(2);
    assert_region(&Beta::new(0.5, 0.5).unwrap(), &[0.0, bound, 1.0 - bound, 1.0]);
    let skewed = Beta::new(0.2, 0.7).unwrap();
    let [(_, low), (high, _)] = highest_density_region(&skewed, 0.9)[..] else { panic!("expected two intervals") };
    assert_close(range_probability(&skewed, low, high), 0.1, 1e-9);
    assert_close(skewed.log_density(low), skewed.log_density(high), 1e-7);
}

#[test]
fn discrete_regions_hold_the_most_probable_values() {
    let rng = &mut Rng::new(2, 0, 0);
    for _ in 0..100 {
        let (size, p, mass) = (sample_log_uniform(rng, 0.1, 40.0), 0.8 * rng.uniform(), rng.uniform());
        let distributions: [&dyn Univariate; 4] = [
            &Poisson::new(size).unwrap(),
            &Binomial::new(size.ceil(), 1.0 - p).unwrap(),
            &NegativeBinomial::new(size, p).unwrap(),
            &Bernoulli::new(p).unwrap(),
        ];
        for d in distributions {
            let mut counts: Vec<f64> = (0..500).map(f64::from).collect();
            counts.sort_by(|&x, &y| d.log_density(y).total_cmp(&d.log_density(x)));
            let (mut expected, mut total) = ((f64::INFINITY, 0.0_f64), 0.0);
            for count in counts {
                if total < mass {
                    total += d.log_density(count).exp();
                    expected = (expected.0.min(count), expected.1.max(count));
                }
            }
            assert_eq!(highest_density_region(d, mass), [expected], "{size}, {p}, {mass}");
        }
    }
    assert_eq!(highest_density_region(&Binomial::new(9.0, 1.0).unwrap(), 0.9), [(9.0, 9.0)]);
    let die = Categorical::new(vec![0.3, 0.25, 0.02, 0.0, 0.35, 0.08]).unwrap();
    assert_eq!(categorical_highest_mass_region(&die, 0.85), [(0.0, 1.0), (4.0, 4.0)]);
    assert_eq!(categorical_highest_mass_region(&die, 0.3), [(4.0, 4.0)]);
    assert_eq!(categorical_highest_mass_region(&die, 0.999), [(0.0, 2.0), (4.0, 5.0)]);
}

#[test]
fn elicitation_recovers_the_distribution() {
    let rng = &mut Rng::new(3, 0, 0);
    for _ in 0..60 {
        let [x, y] = [(); 2].map(|()| sample_log_uniform(rng, 0.05, 1e10));
        let (a, b) = (x.min(y), x.max(y).max(0.5));
        let mass = 0.05 + 0.949 * rng.uniform();
        let (beta, gamma) = (Beta::new(a, b).unwrap(), Gamma::new(x, y).unwrap());
        let (low, high) = beta.interval(mass);
        let from_moments = Beta::from_mean_and_sd(beta.expectation().unwrap(), beta.variance().unwrap().sqrt());
        for actual in [Beta::from_interval(low, high, mass), from_moments].map(Result::unwrap) {
            assert_relative(actual.a(), a, 1e-6);
            assert_relative(actual.b(), b, 1e-6);
        }
        let (low, high) = gamma.interval(mass);
        let from_moments = Gamma::from_mean_and_sd(gamma.mean(), gamma.variance().unwrap().sqrt());
        for actual in [Gamma::from_interval(low, high, mass), from_moments].map(Result::unwrap) {
            assert_relative(actual.shape(), x, 1e-6);
            assert_relative(actual.rate(), y, 1e-6);
        }
    }
    assert_close(StudentT::from_interval(1.0, 5.0, 0.5, 1.0).unwrap().precision(), 0.25, 1e-12);
    assert_eq!(Beta::from_mean_and_sd(0.5, 0.6).unwrap_err().to_string(), "sd must be below 0.5, but is 0.6");
}

#[test]
fn mixture_quantiles_invert_the_cdf_across_scales() {
    let rng = &mut Rng::new(4, 0, 0);
    for _ in 0..100 {
        let mut create_component =
            || Gamma::new(sample_log_uniform(rng, 0.1, 1e6), sample_log_uniform(rng, 1e-20, 1e20)).unwrap().into();
        let components = vec![create_component(), create_component(), create_component()];
        let distribution = Mixture::new(vec![0.2, 0.5, 0.3], components).unwrap().into();
        let mixture = UnivariateMixture::new(&distribution).unwrap();
        for p in [1e-12, 0.1, 0.45, 0.6, 0.999] {
            assert_relative(mixture.cdf(mixture.quantile(p)), p, 1e-9);
        }
    }
}
