//! Data-dependent default priors, against classical intervals and by seeded simulation.

use std::f64::consts::TAU;
use std::fs;

use bayescope::{Gamma, Rng, Univariate};
use bayescope_scene::{Session, Viewport};
use serde_json::Value;

use crate::frame_inspection::{extract_numbers, from_json, read_caption_numbers, read_setting};
use crate::support::{
    INPUTS, draw_and_check, get_final_results, load_columns, open_demo, open_with_columns, read_csv, set_parameter,
};

const REAL_DATA: &str = "../bayescope/tests/data";
const REGRESSION: &str = "linear-regression";
/// Each demo with an interval for a mean, and a number of columns.
const MEAN_DEMOS: [(&str, usize); 6] = [
    ("gaussian", 1),
    ("gaussian-mean", 1),
    ("mv-gaussian", 2),
    ("mv-gaussian", 4),
    ("mv-gaussian-mean", 2),
    ("mv-gaussian-mean", 4),
];
/// n, and `scipy.stats.t.ppf(0.975, n - 1)`.
const CRITICAL_VALUES: [(usize, f64); 6] =
    [(2, 12.7062), (3, 4.3027), (5, 2.7764), (10, 2.2622), (30, 2.0452), (200, 1.972)];
/// Pairs of an offset and a scale factor.
const UNITS: [[f64; 2]; 5] = [[0.0, 1.0], [1e9, 1.0], [0.0, 1e-30], [-5e40, 1e38], [300.0, 0.01]];

fn read_expected(name: &str) -> Value {
    let entries: Value = serde_json::from_str(&fs::read_to_string(format!("{INPUTS}/expected.json")).unwrap()).unwrap();
    entries[name].clone()
}

/// The numbers of each readout whose label has one of these keys, at the last step.
fn read_readouts(session: &mut Session, keys: &[&str]) -> Vec<Vec<f64>> {
    let frame = session.frame(session.step_count().into(), &Viewport::default());
    frame.readouts.iter().filter(|row| keys.contains(&row.label.key)).map(|row| extract_numbers(&row.value)).collect()
}

fn read_mean_estimates(session: &mut Session) -> Vec<Vec<f64>> {
    read_readouts(session, &["readout.mean", "readout.mean-of"])
}

fn sample_correlated(rng: &mut Rng, row_count: usize, column_count: usize, [offset, unit]: [f64; 2]) -> Vec<Vec<f64>> {
    let common_factor = rng.normals(row_count);
    (0..column_count)
        .map(|_| common_factor.iter().map(|z| offset + unit * (z + 0.5 * rng.normal())).collect())
        .collect()
}

fn compute_mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let n = values.len() as f64;
    let mean = values[0] + values.iter().map(|value| value - values[0]).sum::<f64>() / n;
    (mean, (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (n - 1.0)).sqrt())
}

#[track_caller]
fn assert_relative(actual: f64, expected: f64, tolerance: f64, context: &str) {
    assert!((actual / expected - 1.0).abs() <= tolerance, "{context}: {actual}, expected {expected}");
}

#[test]
fn every_interval_of_a_mean_is_students_at_any_size_and_unit() {
    let mut rng = Rng::new(1, 0, 0);
    for (demo, column_count) in MEAN_DEMOS {
        for (row_count, critical_value) in CRITICAL_VALUES {
            for units in UNITS {
                let columns = sample_correlated(&mut rng, row_count, column_count, units);
                let estimates = read_mean_estimates(&mut open_with_columns(demo, &columns));
                assert_eq!(estimates.len(), column_count, "{demo} lists every column's mean");
                for (estimate, column) in estimates.iter().zip(&columns) {
                    let (mean, deviation) = compute_mean_and_deviation(column);
                    let half_width = critical_value * deviation / (row_count as f64).sqrt();
                    let context = format!("{demo}, n = {row_count}, {units:?}");
                    assert_relative(estimate[2] - mean, half_width, 0.01, &context);
                    assert_relative(mean - estimate[1], half_width, 0.01, &context);
                }
            }
        }
    }
}

#[test]
fn intervals_of_a_mean_cover_93_to_97_percent_at_three_points() {
    // The limits are 3.6 standard errors from 95 %.
    const TRIALS: u32 = 1500;
    for (demo, column_count) in [("gaussian", 1), ("gaussian-mean", 1), ("mv-gaussian", 2), ("mv-gaussian-mean", 2)] {
        let mut rng = Rng::new(2, 0, 0);
        let mut session = open_demo(demo);
        let covers = |_: &u32| {
            load_columns(&mut session, &sample_correlated(&mut rng, 3, column_count, [7.0, 2.0]));
            let estimates = read_mean_estimates(&mut session);
            (estimates[0][1]..=estimates[0][2]).contains(&7.0)
        };
        let coverage = (0..TRIALS).filter(covers).count() as f64 / f64::from(TRIALS);
        assert!((0.93..=0.97).contains(&coverage), "{demo}: {coverage}");
    }
}

#[test]
fn two_points_get_the_classical_half_width() {
    let expected = read_expected("few-points.csv");
    let mut session = open_with_columns(expected["demo"].as_str().unwrap(), &read_csv(INPUTS, "few-points.csv"));
    let estimate = &read_mean_estimates(&mut session)[0];
    assert_relative((estimate[2] - estimate[1]) / 2.0, from_json(&expected["classicalHalfWidth"]), 0.01, "half-width");
}

/// The correlation of the first two columns under the predictive, in a demo with two.
fn read_predictive_correlation(session: &mut Session) -> f64 {
    let precision: [[f64; 2]; 2] = from_json(&get_final_results(session)["predictive"]["precision"]);
    -precision[0][1] / precision[0][0].sqrt() / precision[1][1].sqrt()
}

#[test]
fn default_priors_preserve_the_sample_correlation() {
    let mut rng = Rng::new(3, 0, 0);
    for demo in ["mv-gaussian", "mv-gaussian-precision", "mv-gaussian-mean"] {
        let mut session = open_with_columns(demo, &read_csv(REAL_DATA, "women.csv"));
        // R's `cor(women)`.
        assert_relative(read_predictive_correlation(&mut session), 0.995_494_8, 1e-5, demo);
        if demo != "mv-gaussian-mean" {
            assert_eq!(read_caption_numbers(&mut session, 15.0, "ellipses")[1], 0.9955);
        }
        for (row_count, noise) in [(4, 0.3), (12, 1e-3), (300, 0.02), (50, 3.0)] {
            let xs = rng.normals(row_count);
            let ys: Vec<_> = xs.iter().map(|x| 1e8 * (noise * rng.normal() - x)).collect();
            let [(x_mean, x_deviation), (y_mean, y_deviation)] =
                [&xs, &ys].map(|column| compute_mean_and_deviation(column));
            let products: f64 = xs.iter().zip(&ys).map(|(x, y)| (x - x_mean) * (y - y_mean)).sum();
            let expected = products / (row_count - 1) as f64 / x_deviation / y_deviation;
            let actual = read_predictive_correlation(&mut open_with_columns(demo, &[xs, ys]));
            assert_relative(1.0 + actual, 1.0 + expected, 0.01, demo);
        }
    }
}

#[test]
fn a_precision_about_the_sample_mean_is_the_inverse_of_the_unbiased_variance() {
    let mut rng = Rng::new(4, 0, 0);
    for (row_count, _) in CRITICAL_VALUES {
        let columns = sample_correlated(&mut rng, row_count, 3, [40.0, 3.0]);
        let expected = compute_mean_and_deviation(&columns[0]).1.powi(-2);
        let actual =
            read_readouts(&mut open_with_columns("gaussian-precision", &columns[..1]), &["readout.precision"])[0][0];
        assert_relative(actual, expected, 0.02, "gaussian-precision");

        let mut session = open_with_columns("mv-gaussian-precision", &columns);
        assert_eq!(read_readouts(&mut session, &["readout.known-mean-of"]).concat(), read_setting(&session, "mean"));
        let [joint, univariate] = [
            (&mut session, "readout.deviation-of"),
            (&mut open_with_columns("gaussian-precision", &columns[..1]), "readout.deviation"),
        ]
        .map(|(session, key)| read_readouts(session, &[key])[0][0]);
        assert_relative(joint, univariate, 0.02, "mv-gaussian-precision");
    }
}

#[test]
fn a_poisson_interval_covers_its_rate() {
    const TRIALS: u32 = 1500;
    let mut rng = Rng::new(5, 0, 0);
    let mut session = open_demo("poisson");
    // Counts are discrete, so coverage oscillates with the rate and is averaged over a range of rates.
    for (row_count, min_rate) in [(3, 1.0), (3, 1e6), (400, 0.01)] {
        let covers = |_: &u32| {
            let rate = min_rate * (1.0 + 2.0 * rng.uniform());
            let counts = (0..row_count).map(|_| rng.poisson(rate)).collect();
            load_columns(&mut session, &[counts]);
            let posterior = &get_final_results(&mut session)["posterior"];
            let (low, high) =
                Gamma::new(from_json(&posterior["shape"]), from_json(&posterior["rate"])).unwrap().interval(0.95);
            (low..=high).contains(&rate)
        };
        let coverage = (0..TRIALS).filter(covers).count() as f64 / f64::from(TRIALS);
        assert!((0.93..=0.97).contains(&coverage), "n = {row_count}, rate from {min_rate}: {coverage}");
    }
}

#[test]
fn many_rare_categories_do_not_dilute_a_common_one() {
    let categories = (0..100).map(|row| if row < 30 { f64::from(row) } else { 0.0 }).collect();
    let estimate = &read_readouts(&mut open_with_columns("categorical", &[categories]), &["readout.proportion-of"])[0];
    assert!((estimate[0] - 0.71).abs() < 0.025, "{estimate:?}");
}

fn read_noise_deviation(session: &Session) -> f64 {
    read_setting(session, "noise")[0].sqrt()
}

/// The fraction of these points in the final 95 % band, and their root mean square distance from the mean curve.
fn score_regression(session: &mut Session, columns: &[Vec<f64>]) -> (f64, f64) {
    let predictive = &get_final_results(session)["predictive"];
    let (mean, factor): (Vec<f64>, Vec<Vec<f64>>) = (from_json(&predictive["mean"]), from_json(&predictive["factor"]));
    let [center, scale, precision] = ["centre", "scale", "precision"].map(|field| from_json::<f64>(&predictive[field]));
    let nodes: Vec<f64> = predictive.get("nodes").map_or(vec![center; mean.len()], from_json);
    let mut inside_count = 0.0;
    let mut sum_of_squares = 0.0;
    for (x, y) in columns[0].iter().zip(&columns[1]) {
        let mut feature = 1.0;
        let mut error = -y;
        let mut whitened = Vec::new();
        for (index, row) in factor.iter().enumerate() {
            error += mean[index] * feature;
            whitened.push((feature - row.iter().zip(&whitened).map(|(l, w)| l * w).sum::<f64>()) / row[index]);
            feature *= (x - nodes.get(index).unwrap_or(&center)) / scale;
        }
        let variance = precision.recip() + whitened.iter().map(|w| w * w).sum::<f64>();
        inside_count += f64::from(error.abs() < 1.96 * variance.sqrt());
        sum_of_squares += error * error;
    }
    let n = columns[0].len() as f64;
    (inside_count / n, (sum_of_squares / n).sqrt())
}

#[track_caller]
fn assert_chosen_size_maximizes_evidence(session: &mut Session, context: &str) {
    let numbers = read_caption_numbers(session, session.step_count().into(), "sizes");
    assert!(numbers[2] < 0.02, "{context}: best M, chosen M and their difference are {numbers:?}");
}

#[test]
fn regression_follows_a_three_period_sine_and_the_motorcycle_data() {
    // Smoothing splines leave a residual deviation of about 22 on `mcycle`.
    for (directory, name, noise) in [(INPUTS, "three-period-sine.csv", 0.05), (REAL_DATA, "mcycle.csv", 22.0)] {
        let columns = read_csv(directory, name);
        let mut session = open_with_columns(REGRESSION, &columns);
        let (coverage, error) = score_regression(&mut session, &columns);
        assert!((0.9..=0.99).contains(&coverage), "{name}: {coverage}");
        assert_relative(error, noise, 0.15, name);
        assert_relative(read_noise_deviation(&session), noise, 0.2, name);
        assert_chosen_size_maximizes_evidence(&mut session, name);
    }
}

#[test]
fn regression_noise_has_no_floor() {
    let expected = read_expected("noise-floor.csv");
    let session = open_with_columns(expected["demo"].as_str().unwrap(), &read_csv(INPUTS, "noise-floor.csv"));
    assert_eq!(read_setting(&session, "size"), [2.0]);
    // Four degrees of freedom: t / z = 2.776 / 1.960.
    assert_relative(read_noise_deviation(&session), 1.4166 * from_json::<f64>(&expected["residualSd"]), 0.02, "noise");
}

#[test]
fn regression_bands_cover_new_points_for_many_shapes_sizes_and_units() {
    type Curve = fn(f64) -> f64;
    // The last number bounds the chosen noise over the true one: no polynomial fits a step or a kink.
    let shapes: [(&str, Curve, f64, f64); 9] = [
        ("flat", |_| 0.0, 1.0, 1.3),
        ("line", |x| 3.0 * x, 0.3, 1.3),
        ("precise line", |x| 3.0 * x, 1e-5, 1.3),
        ("cubic", |x| 20.0 * x * (x - 0.4) * (x - 1.0), 0.02, 1.3),
        ("exponential", |x| (5.0 * x).exp(), 0.01, 1.4),
        ("three periods", |x| (3.0 * TAU * x).sin(), 0.05, 1.4),
        ("bump", |x| (-50.0 * (x - 0.5) * (x - 0.5)).exp(), 0.03, 1.5),
        ("kink", |x| (x - 0.4).abs(), 0.01, 1.6),
        ("step", |x| f64::from(x > 0.5), 0.1, 1.9),
    ];
    let mut rng = Rng::new(6, 0, 0);
    for (name, curve, noise, max_noise_ratio) in shapes {
        for (row_count, [offset, unit]) in [100, 150, 300, 1000, 5000].into_iter().zip(UNITS) {
            let mut sample = |count: usize| {
                let xs: Vec<_> = (0..count).map(|_| rng.uniform()).collect();
                let ys = xs.iter().map(|&x| offset + unit * (curve(x) + noise * rng.normal())).collect();
                vec![xs.iter().map(|x| offset + unit * x).collect(), ys]
            };
            let mut session = open_with_columns(REGRESSION, &sample(row_count));
            let context = format!("{name}, n = {row_count}");
            let (coverage, _) = score_regression(&mut session, &sample(2000));
            assert!((0.9..=0.99).contains(&coverage), "{context}: coverage {coverage}");
            let ratio = read_noise_deviation(&session) / (unit * noise);
            assert!((0.8..max_noise_ratio).contains(&ratio), "{context}: noise ratio {ratio}");
            assert_chosen_size_maximizes_evidence(&mut session, &context);
            for t in [0.0, 1.0, 2.5] {
                draw_and_check(&mut session, t, &context);
            }
        }
    }
}

#[test]
fn the_interval_of_a_slope_covers_it_with_few_points() {
    const TRIALS: u32 = 400;
    let mut rng = Rng::new(7, 0, 0);
    let mut session = open_demo(REGRESSION);
    for row_count in [3, 6, 20] {
        let covers = |_: &u32| {
            let xs: Vec<_> = (0..row_count).map(|row| f64::from(2 * row + 1 - row_count)).collect();
            let ys = xs.iter().map(|x| 5.0 - 40.0 * x + rng.normal()).collect();
            load_columns(&mut session, &[xs, ys]);
            let slope = &get_final_results(&mut session)["coefficients"][1];
            (from_json::<f64>(&slope["mean"]) + 40.0).abs() * from_json::<f64>(&slope["precision"]).sqrt() < 1.96
        };
        // Three standard errors.
        let coverage = (0..TRIALS).filter(covers).count() as f64 / f64::from(TRIALS);
        assert!((coverage - 0.95).abs() < 0.033, "n = {row_count}: {coverage}");
    }
}

#[test]
fn an_exact_polynomial_is_recovered() {
    for weights in [&[1.0, 2.0][..], &[-4.0, 0.0, 0.1], &[1e6, 3.0, -2.0, 0.7]] {
        for row_count in [weights.len() + 1, 30, 20_000] {
            let xs: Vec<_> = (0..row_count).map(|row| 1.0 + 9.0 * row as f64 / row_count as f64).collect();
            let ys = xs.iter().map(|x| weights.iter().rev().fold(0.0, |sum, weight| sum * x + weight)).collect();
            let mut session = open_with_columns(REGRESSION, &[xs, ys]);
            let context = format!("{weights:?}, n = {row_count}");
            draw_and_check(&mut session, row_count as f64, &context);
            let coefficients: Vec<Value> = from_json(&get_final_results(&mut session)["coefficients"]);
            assert_eq!(coefficients.len(), weights.len(), "{context}");
            for (coefficient, expected) in coefficients.iter().zip(weights) {
                assert!((from_json::<f64>(&coefficient["mean"]) - expected).abs() < 1e-6, "{context}: {coefficient}");
            }
            assert!(read_noise_deviation(&session) < 1e-6, "{context}");
        }
    }
}

#[test]
fn weights_are_those_of_least_squares_in_the_datas_units() {
    let mut session = open_demo(REGRESSION);
    set_parameter(&mut session, "size", &[2.0]);
    load_columns(&mut session, &read_csv(REAL_DATA, "mtcars.csv"));
    // R's `confint(lm(mpg ~ wt, mtcars))`, as centers and half-widths.
    let expected = [[37.285, 3.835], [-5.3445, 1.1418]];
    let readouts = read_readouts(&mut session, &["readout.coefficient"]);
    let plotted = read_caption_numbers(&mut session, 32.0, "posterior");
    assert_eq!(readouts.len(), 2);
    for ((readout, plotted), [center, half_width]) in readouts.iter().zip(plotted).zip(expected) {
        assert_relative(readout[0], center, 0.005, "readout");
        assert_relative(plotted, center, 0.005, "plot");
        assert_relative((readout[2] - readout[1]) / 2.0, half_width, 0.01, "half-width");
    }
}

#[test]
fn the_other_regression_settings_adapt_to_those_that_the_user_set() {
    let columns = read_csv(INPUTS, "three-period-sine.csv");
    let load_with = |key, values: &[f64]| {
        let mut session = open_demo(REGRESSION);
        set_parameter(&mut session, key, values);
        load_columns(&mut session, &columns);
        assert_eq!(read_setting(&session, key), values);
        session
    };
    // A line explains little of the sine, whose deviation is 1 / √2.
    assert_relative(read_noise_deviation(&load_with("size", &[2.0])), 0.5_f64.sqrt(), 0.1, "M = 2");
    let mut session = load_with("noise", &[0.0025]);
    assert_relative(score_regression(&mut session, &columns).1, 0.05, 0.15, "known noise");
    assert_chosen_size_maximizes_evidence(&mut session, "known noise");
}

#[test]
fn a_known_mean_that_the_user_set_costs_no_degree_of_freedom() {
    let mut session = open_demo("gaussian-precision");
    set_parameter(&mut session, "mean", &[0.0]);
    load_columns(&mut session, &[vec![1.0, 2.0, 4.0]]);
    assert_relative(read_readouts(&mut session, &["readout.precision"])[0][0], 3.0 / 21.0, 0.01, "n / Σx²");
}
