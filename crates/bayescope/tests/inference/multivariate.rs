//! Distributions over vectors and matrices: their densities, marginals, contours and samplers agree.

use bayescope::{
    Dirichlet, GaussianGamma, GaussianWishart, Multinomial, MvGaussian, MvStudentT, PositiveDefinite, Rng, Univariate,
    Wishart,
};

use crate::support::{assert_close, assert_frequency, assert_mean, collect_samples, create_random_matrix, integrate};

const INFINITY: f64 = f64::INFINITY;
const NODE_COUNT: i32 = 120;

fn integrate_over_plane(log_density: &dyn Fn(&[f64]) -> f64) -> f64 {
    integrate(-INFINITY, INFINITY, NODE_COUNT, &|x| {
        integrate(-INFINITY, INFINITY, NODE_COUNT, &|y| log_density(&[x, y]).exp())
    })
}

#[track_caller]
fn assert_distributed_as(values: impl Iterator<Item = f64>, marginal: &dyn Univariate) {
    let values: Vec<f64> = values.collect();
    for x in [0.025, 0.3, 0.6, 0.975].map(|probability| marginal.quantile(probability)) {
        assert_frequency(values.iter().map(|&value| value <= x), marginal.cdf(x));
    }
}

fn sample_uniforms(rng: &mut Rng, count: usize) -> Vec<f64> {
    (0..count).map(|_| rng.uniform()).collect()
}

#[test]
fn densities_integrate_to_one() {
    let gaussian = MvGaussian::new(vec![0.3, -0.5], create_random_matrix(2, 1)).unwrap();
    assert_close(integrate_over_plane(&|x| gaussian.log_density(x)), 1.0, 1e-8);
    let t = MvStudentT::new(vec![0.3, -0.5], create_random_matrix(2, 1), 1.5).unwrap();
    assert_close(integrate_over_plane(&|x| t.log_density(x)), 1.0, 1e-6);
    let joint = GaussianGamma::new(0.4, 0.7, 1.8, 2.5).unwrap();
    assert_close(integrate_over_plane(&|x| joint.log_density(x[0], x[1])), 1.0, 1e-8);
    let joint = GaussianWishart::new(vec![0.4], 0.7, 3.6, create_random_matrix(1, 1)).unwrap();
    let joint = bayescope::Distribution::from(joint);
    assert_close(integrate_over_plane(&|x| joint.log_density(x).unwrap()), 1.0, 1e-8);

    let dirichlet = Dirichlet::new(vec![0.6, 2.0, 3.5]).unwrap();
    let slice = |x: f64| integrate(0.0, 1.0 - x, NODE_COUNT, &|y| dirichlet.log_density(&[x, y, 1.0 - x - y]).exp());
    assert_close(integrate(0.0, 1.0, NODE_COUNT, &slice), 1.0, 1e-9);

    let multinomial = Multinomial::new(20.0, vec![0.2, 0.5, 0.3]).unwrap();
    let counts = (0..=20).flat_map(|i| (0..=20 - i).map(move |j| [i, j, 20 - i - j].map(f64::from)));
    assert_close(counts.map(|counts| multinomial.log_density(&counts).exp()).sum(), 1.0, 1e-12);
}

#[test]
fn the_wishart_density_integrates_to_one() {
    let wishart = Wishart::new(3.4, create_random_matrix(2, 1).scaled(0.3)).unwrap();
    let density = |a: f64, b: f64, c: f64| {
        PositiveDefinite::new("point", 2, &[a, b, b, c]).map_or(0.0, |point| wishart.log_density(&point).exp())
    };
    let diagonal = |a: f64, c: f64| integrate(-(a * c).sqrt(), (a * c).sqrt(), 20, &|b| density(a, b, c));
    assert_close(integrate(0.0, INFINITY, 30, &|a| integrate(0.0, INFINITY, 30, &|c| diagonal(a, c))), 1.0, 1e-4);
}

#[test]
fn contours_have_nominal_coverage_in_any_coordinate_pair() {
    let mean = vec![1.0, -2.0, 3.0, 0.5];
    let pair = [3, 1];
    let check = |points: &[Vec<f64>], precision: &PositiveDefinite, radius: &dyn Fn(f64) -> f64| {
        for mass in [0.5, 0.8, 0.95, 0.99] {
            let limit = radius(mass).powi(2);
            let inside =
                |x: &Vec<f64>| precision.squared_distance(&pair.map(|i| x[i]), &pair.map(|i| mean[i])) <= limit;
            assert_frequency(points.iter().map(inside), mass);
        }
    };
    let gaussian = MvGaussian::new(mean.clone(), create_random_matrix(4, 1)).unwrap();
    let points = collect_samples(|rng| gaussian.sample(rng));
    let marginal = gaussian.marginal(&pair);
    check(&points, marginal.precision(), &|mass| marginal.radius(mass));
    assert_distributed_as(points.iter().map(|x| x[2]), &gaussian.coordinate(2));
    assert_mean(points.iter().map(|x| -gaussian.log_density(x)), gaussian.entropy());
    for dof in [0.5, 2.0, 9.0, 1e7] {
        let t = MvStudentT::new(mean.clone(), create_random_matrix(4, 1), dof).unwrap();
        let points = collect_samples(|rng| t.sample(rng));
        let marginal = t.marginal(&pair);
        check(&points, marginal.precision(), &|mass| marginal.radius(mass));
        assert_distributed_as(points.iter().map(|x| x[2]), &t.coordinate(2));
        assert_eq!(t.covariance().is_some(), dof > 2.0);
        if let Some(covariance) = t.covariance() {
            assert_mean(points.iter().map(|x| (x[0] - mean[0]) * (x[1] - mean[1])), covariance.get(0, 1));
        }
    }
}

#[test]
fn dirichlet_and_multinomial_samples_match_marginals() {
    let dirichlet = Dirichlet::new(vec![0.05, 2.0, 7.5]).unwrap();
    let multinomial = Multinomial::new(400.0, vec![0.02, 0.6, 0.38]).unwrap();
    let proportions = collect_samples(|rng| dirichlet.sample(rng));
    let counts = collect_samples(|rng| multinomial.sample(rng));
    assert!(counts.iter().all(|counts| counts.iter().sum::<f64>() == 400.0));
    for k in 0..3 {
        assert_distributed_as(proportions.iter().map(|x| x[k]), &dirichlet.marginal(k));
        assert_distributed_as(counts.iter().map(|x| x[k]), &multinomial.marginal(k));
        assert_mean(proportions.iter().map(|x| x[k].ln()), dirichlet.expected_logs()[k]);
    }
}

#[test]
fn subnormal_shapes_give_each_vertex_in_proportion_to_its_shape() {
    let dirichlet = Dirichlet::new(vec![1e-320, 3e-320, 4e-320]).unwrap();
    let proportions = collect_samples(|rng| dirichlet.sample(rng));
    assert!(proportions.iter().all(|x| x.contains(&1.0) && x.iter().sum::<f64>() == 1.0));
    for (k, expected) in [0.125, 0.375, 0.5].into_iter().enumerate() {
        assert_mean(proportions.iter().map(|x| x[k]), expected);
    }
    assert_mean(collect_samples(|rng| rng.beta(1e-320, 3e-320)), 0.25);
}

#[test]
fn a_multinomial_over_many_categories_has_its_expected_counts() {
    let (trials, category_count) = (1e15, 100_001);
    let weights = (0..category_count).map(|category| f64::from(category % 3));
    let total: f64 = weights.clone().sum();
    let multinomial = Multinomial::new(trials, weights.map(|weight| weight / total).collect()).unwrap();
    let counts = multinomial.sample(&mut Rng::new(1, 0, 0));
    assert_eq!(counts.iter().sum::<f64>(), trials);
    for (count, p) in counts.iter().zip(multinomial.p()) {
        assert!((count - trials * p).abs() <= 6.0 * (trials * p).sqrt(), "{count} at p = {p}");
    }
}

#[test]
fn gaussian_gamma_samples_match_marginals() {
    let joint = GaussianGamma::new(0.4, 0.7, 0.8, 2.5).unwrap();
    let points = collect_samples(|rng| joint.sample(rng));
    assert_distributed_as(points.iter().map(|x| x[0]), &joint.mean_marginal());
    assert_distributed_as(points.iter().map(|x| x[1]), &joint.precision_marginal());
}

#[test]
fn both_gaussian_wishart_samplers_match_moments() {
    for dof in [2.5, 40.0] {
        let joint = GaussianWishart::new(vec![1.0, -2.0, 3.0], 0.7, dof, create_random_matrix(3, 1)).unwrap();
        let wishart = joint.precision_marginal();
        let pair = [2, 0];
        for samples in [
            collect_samples(|rng| joint.sample(rng)),
            collect_samples(|rng| joint.sample_from_uniforms(&sample_uniforms(rng, 9))),
        ] {
            assert_distributed_as(samples.iter().map(|sample| sample.mean()[1]), &joint.mean_marginal().coordinate(1));
            assert_mean(samples.iter().map(|sample| sample.precision().log_det()), wishart.expected_log_det());
            for (i, j) in [(0, 0), (2, 0), (2, 1), (2, 2)] {
                let entries = samples.iter().map(|sample| sample.precision().get(i, j));
                let mean = wishart.mean().get(i, j);
                assert_mean(entries.clone(), mean);
                assert_mean(entries.map(|entry| (entry - mean).powi(2)), wishart.variance(i, j));
            }
            let marginal = samples.iter().map(|sample| sample.precision().marginal(&pair).get(0, 1));
            assert_mean(marginal, joint.marginal(&pair).precision_marginal().mean().get(0, 1));
        }
    }
}

#[test]
fn a_matrix_times_its_inverse_is_the_identity() {
    for size in 1..=17 {
        let matrix = create_random_matrix(size, 1);
        for (i, row) in matrix.inverse().to_rows().iter().enumerate() {
            for (j, entry) in matrix.mul_vector(row).into_iter().enumerate() {
                assert_close(entry, f64::from(i == j), 1e-13);
            }
        }
    }
}

/// Kahan's matrix has a determinant of 1 and no small pivot, yet its condition number grows as 4ᴰ.
#[test]
fn inverse_is_accurate_when_ill_conditioned_without_small_pivots() {
    for size in [4, 12, 24] {
        let entries: Vec<_> = (0..size * size).map(|index| if index % (size + 1) == 0 { 1.0 } else { -1.0 }).collect();
        let kahan = PositiveDefinite::from_factor("kahan", size, &entries).unwrap();
        assert_close(kahan.inverse().log_det(), 0.0, 1e-12);
    }
}

#[test]
fn log_det_is_finite_when_determinant_underflows() {
    let diagonal = [1e300, 1e300, 1e300, 1e-300, 1e-300, 1e-300, 1e-300, 1e-300, 1e-300, 1e-300];
    let matrix = PositiveDefinite::diagonal("matrix", &diagonal).unwrap();
    assert_close(matrix.log_det(), -1200.0 * std::f64::consts::LN_10, 1e-14);
}
