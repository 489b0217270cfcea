//! Divergences against their definition: the truth's expectation of a log ratio.

use bayescope::divergence::between;
use bayescope::{
    Bernoulli, Categorical, Distribution, Gamma, Gaussian, MvGaussian, MvStudentT, NegativeBinomial, Poisson, Rng,
    StudentT, Univariate,
};

use crate::support::{assert_close, assert_mean, collect_samples, create_random_matrix, integrate};

#[test]
fn univariate_divergence_matches_quadrature() {
    let truth = Gaussian::new(0.0, 0.8).unwrap();
    let mut others: Vec<Distribution> = vec![Gaussian::new(2.0, 0.1).unwrap().into()];
    for (mean, precision) in [(0.0, 0.8), (1.5, 0.01), (0.0, 1e6), (40.0, 3.0)] {
        others.extend([0.1, 2.0, 30.0, 1e6].map(|dof| StudentT::new(mean, precision, dof).unwrap().into()));
    }
    for other in others {
        let term = |x| truth.log_density(x).exp() * (truth.log_density(x) - other.log_density(&[x]).unwrap());
        let expected = integrate(f64::NEG_INFINITY, f64::INFINITY, 400, &term);
        assert_close(between(&truth.into(), &other).unwrap(), expected, 1e-8);
    }
}

#[test]
fn multivariate_divergence_matches_monte_carlo() {
    for size in [2, 5] {
        let truth = MvGaussian::new(vec![1.0; size], create_random_matrix(size, 1)).unwrap();
        let points = collect_samples(|rng| truth.sample(rng));
        let mean = Rng::new(1, 3, 0).normals(size);
        let t = |dof| MvStudentT::new(mean.clone(), create_random_matrix(size, 2), dof).unwrap().into();
        let others: [Distribution; 3] =
            [MvGaussian::new(mean.clone(), create_random_matrix(size, 2)).unwrap().into(), t(1.0), t(25.0)];
        for other in others {
            let ratios = points.iter().map(|x| truth.log_density(x) - other.log_density(x).unwrap());
            assert_mean(ratios, between(&truth.clone().into(), &other).unwrap());
        }
    }
}

#[test]
fn discrete_divergence_matches_closed_forms_and_sums() {
    for (a, b) in [(0.1, 3.0), (4.0, 4.5), (2e3, 2.1e3), (1e9, 1.0001e9_f64)] {
        let actual = between(&Poisson::new(a).unwrap().into(), &Poisson::new(b).unwrap().into());
        assert_close(actual.unwrap(), b - a - a * ((b - a) / a).ln_1p(), 1e-8);
    }
    let truth = Poisson::new(4.0).unwrap();
    let other = NegativeBinomial::new(2.0, 0.6).unwrap();
    let term = |k| truth.log_density(k).exp() * (truth.log_density(k) - other.log_density(k));
    assert_close(between(&truth.into(), &other.into()).unwrap(), (0..80).map(f64::from).map(term).sum(), 1e-12);
    let [degenerate, fair] = [1.0, 0.5].map(|p| Bernoulli::new(p).unwrap().into());
    assert_eq!([between(&degenerate, &fair), between(&fair, &degenerate)], [Some(2f64.ln()), Some(f64::INFINITY)]);
    let [sparse, dense] = [vec![0.5, 0.0, 0.5], vec![0.25, 0.5, 0.25]].map(|p| Categorical::new(p).unwrap().into());
    assert_close(between(&sparse, &dense).unwrap(), 2f64.ln(), 1e-15);
}

#[test]
fn divergence_is_none_for_different_sample_spaces() {
    let univariate = Gaussian::STANDARD.into();
    let bivariate = MvGaussian::new(vec![0.0; 2], create_random_matrix(2, 1)).unwrap().into();
    for other in [bivariate, Poisson::new(1.0).unwrap().into(), Gamma::new(1.0, 1.0).unwrap().into()] {
        assert_eq!(between(&univariate, &other), None);
    }
}
