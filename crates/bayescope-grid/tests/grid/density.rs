//! Every kernel against the scalar log density, one point at a time.

use bayescope::{
    Basis, Beta, Binomial, Dirichlet, Distribution, Gamma, Gaussian, GaussianGamma, Mixture, MvGaussian, MvStudentT,
    NegativeBinomial, Poisson, PositiveDefinite, Regression, StudentT,
};
use bayescope_grid::{Axis, Curve, Grid, Surface};
use proptest::prelude::*;

use crate::{create_seeded_config, tabulate_function};

fn generate_log_uniform(low: f64, high: f64) -> impl Strategy<Value = f64> {
    (low..high).prop_map(|power| 10_f64.powf(power))
}

/// An axis in standard units: around the center, off to one side, very narrow or very wide.
fn generate_axis(max_count: usize) -> impl Strategy<Value = Axis> {
    (-1.5..0.5, generate_log_uniform(-2.0, 2.5), 1..max_count)
        .prop_map(|(start, width, count): (f64, f64, usize)| Axis::new(start * width, (start + 1.0) * width, count))
}

fn rescale_axis(axis: Axis, center: f64, deviation: f64) -> Axis {
    Axis::new(center + axis.min * deviation, center + axis.max * deviation, axis.count)
}

fn build_precision([sx, sy]: [f64; 2], correlation: f64) -> PositiveDefinite {
    let covariance = correlation * sx * sy;
    PositiveDefinite::new("covariance", 2, &[sx * sx, covariance, covariance, sy * sy]).unwrap().inverse()
}

fn assert_close(actual: &[f64], expected: &[f64], context: &Distribution) {
    assert_eq!(actual.len(), expected.len());
    for (index, (&actual, &expected)) in actual.iter().zip(expected).enumerate() {
        let is_close =
            actual == expected || expected.is_finite() && (actual - expected).abs() <= 1e-10 * expected + 1e-290;
        assert!(is_close, "actual {actual:e}, expected {expected:e}, at index {index} of {context:?}");
    }
}

fn check_curve(distribution: impl Into<Distribution>, x: Axis) {
    let distribution = distribution.into();
    let expected: Vec<f64> = x.points().iter().map(|&x| distribution.log_density(&[x]).unwrap().exp()).collect();
    let mut actual = vec![f64::NAN; x.count];
    distribution.fill_curve(x, &mut actual);
    assert_close(&actual, &expected, &distribution);
}

fn check_surface(distribution: impl Into<Distribution>, x: Axis, y: Axis) {
    let distribution = distribution.into();
    let size = if matches!(distribution, Distribution::Dirichlet(_)) { 3 } else { 2 };
    let expected =
        tabulate_function(Grid { x, y }, |x, y| distribution.log_density(&[x, y, 1.0 - y - x][..size]).unwrap().exp());
    let mut actual = vec![f64::NAN; expected.len()];
    distribution.fill_rows(x, &y.points(), &mut actual);
    assert_close(&actual, &expected, &distribution);
}

#[test]
fn rounding_moves_no_point_off_a_count_or_an_edge() {
    let mut masses = [0.0; 53];
    Binomial::new(5.0, 0.3).unwrap().fill_curve(Axis::new(-0.1, 5.1, 53), &mut masses);
    assert!((masses.iter().sum::<f64>() - 1.0).abs() < 1e-14);

    let (unit, mut flat) = (Axis::new(0.0, 1.0, 101), vec![0.0; 101 * 101]);
    Dirichlet::new(vec![1.0; 3]).unwrap().fill_rows(unit, &unit.points(), &mut flat);
    for (index, density) in flat.into_iter().enumerate() {
        let expected = if index / 101 + index % 101 <= 100 { 2.0 } else { 0.0 };
        assert!((density - expected).abs() < 1e-13, "{density} at {index}");
    }
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn elliptical_families(
        (x, y) in (generate_axis(70), generate_axis(8)),
        [sx, sy] in [generate_log_uniform(-6.0, 6.0), generate_log_uniform(-6.0, 6.0)],
        correlation in -0.999..0.999,
        offset in generate_log_uniform(-1.0, 9.0),
        dof in generate_log_uniform(-2.0, 9.0),
    ) {
        let (mean, precision) = (vec![offset * sx, -offset * sy], build_precision([sx, sy], correlation));
        let (x, y) = (rescale_axis(x, mean[0], sx), rescale_axis(y, mean[1], sy));
        let gaussian = MvGaussian::new(mean.clone(), precision.clone()).unwrap();
        let student = MvStudentT::new(mean.clone(), precision, dof).unwrap();
        check_surface(gaussian.clone(), x, y);
        check_surface(student.clone(), x, y);
        check_curve(Gaussian::new(mean[0], 1.0 / (sx * sx)).unwrap(), x);
        check_curve(StudentT::new(mean[0], 1.0 / (sx * sx), dof).unwrap(), x);
        check_curve(student.marginal(&[0]), x);
        check_surface(Mixture::new(vec![0.3, 0.7], vec![gaussian.into(), student.into()]).unwrap(), x, y);
    }

    #[test]
    fn positive_families(x in generate_axis(40), y in generate_axis(8), a in generate_log_uniform(-3.0, 6.0), b in generate_log_uniform(-3.0, 6.0)) {
        let (beta_mean, unit) = (a / (a + b), Axis::new(0.0, 1.0, x.count));
        check_curve(Gamma::new(a, b).unwrap(), rescale_axis(x, a / b, a.sqrt() / b));
        check_curve(Gamma::new(a, b).unwrap(), unit);
        check_curve(Beta::new(a, b).unwrap(), rescale_axis(x, beta_mean, (beta_mean * (1.0 - beta_mean) / (a + b + 1.0)).sqrt()));
        check_curve(Beta::new(a, b).unwrap(), unit);
        check_surface(Dirichlet::new(vec![a.sqrt(), 2.0, b.sqrt()]).unwrap(), unit, Axis::new(-0.25, 1.25, 7));
        let joint = GaussianGamma::new(3.0, 0.5, a, b).unwrap();
        check_surface(joint, rescale_axis(x, 3.0, (b / a).sqrt()), rescale_axis(y, a / b, a.sqrt() / b));
    }

    #[test]
    fn counts(size in generate_log_uniform(-2.0, 7.0), p in 0.0..1.0, z in -45.0..45.0_f64, count in 1..150_usize) {
        let build_axis_near = |mean: f64| {
            let first = (mean + z * mean.sqrt()).floor().max(-3.0);
            Axis::new(first, first + count as f64 - 1.0, count)
        };
        check_curve(Poisson::new(size).unwrap(), build_axis_near(size));
        check_curve(Poisson::new(size).unwrap(), Axis::new(0.0, 10.0, count));
        check_curve(NegativeBinomial::new(size, p).unwrap(), build_axis_near(size * p / (1.0 - p)));
        check_curve(Binomial::new(size.ceil(), p).unwrap(), build_axis_near(size * p));
    }

    #[test]
    fn regression(x in generate_axis(9), y in generate_axis(30)) {
        let weights = MvGaussian::new(vec![1.0, -0.5], build_precision([0.3, 0.2], 0.4)).unwrap();
        check_surface(Regression::new(weights, 2.0, Basis::RAW).unwrap(), x, y);
    }
}

#[test]
fn rows_of_4096_points_stay_accurate() {
    let gaussian = MvGaussian::new(vec![0.0, 0.0], build_precision([1.0, 2.0], 0.9)).unwrap();
    check_surface(gaussian, Axis::new(-3.0, 37.0, 4096), Axis::new(-20.0, 20.0, 9));
}

#[test]
fn edges_of_supports_and_of_parameters() {
    for shape in [0.5, 1.0, 2.0] {
        check_curve(Gamma::new(shape, 3.0).unwrap(), Axis::new(-1.0, 1.0, 5));
        check_curve(Beta::new(shape, 1.0).unwrap(), Axis::new(-0.5, 1.5, 9));
        let joint = GaussianGamma::new(0.0, 1.0, shape / 2.0, 1.0).unwrap();
        check_surface(joint, Axis::new(-1.0, 1.0, 4), Axis::new(-1.0, 1.0, 3));
    }
    check_curve(Poisson::new(0.0).unwrap(), Axis::new(0.0, 99.0, 100));
    for p in [0.0, 1.0] {
        check_curve(Binomial::new(40.0, p).unwrap(), Axis::new(0.0, 99.0, 100));
    }
}
