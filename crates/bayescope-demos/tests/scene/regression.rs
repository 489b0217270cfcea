//! The regression demo.

use bayescope::{Basis, MvGaussian, PositiveDefinite, Rng};
use bayescope_scene::{ColorRole, Dataset, Session, Shape};

use crate::frame_inspection::{
    assert_contour_coverage, assert_handles_follow_pointer, find_panel, find_paths, from_json, open_preset,
    read_caption_numbers, read_setting,
};
use crate::support::{create_link, create_pointer, get_results, open_demo, open_link, set_parameter};

const DEMO: &str = "linear-regression";

fn read_posterior(session: &mut Session, step: u32) -> MvGaussian {
    let posterior = &get_results(session, step)["posterior"];
    let precision = PositiveDefinite::from_rows("precision", &from_json::<Vec<_>>(&posterior["precision"])).unwrap();
    MvGaussian::new(from_json(&posterior["mean"]), precision).unwrap()
}

#[test]
fn bands_and_contours_have_their_stated_coverage() {
    let mut session = open_demo(DEMO);
    let mut rng = Rng::new(1, 0, 0);
    let posterior = read_posterior(&mut session, 20);
    let weights: Vec<_> = (0..10_000).map(|_| posterior.sample(&mut rng)).collect();
    let pairs: Vec<_> = weights.iter().map(|weights| [weights[1], weights[3]]).collect();
    assert_contour_coverage(find_panel(&mut session, 20.0, "posterior"), ColorRole::Posterior, &pairs);
    for x in [-2.0, 0.3, 2.5] {
        let points: Vec<_> = weights.iter().map(|w| [x, Basis::RAW.evaluate(w, x) + 1.5 * rng.normal()]).collect();
        assert_contour_coverage(find_panel(&mut session, 20.0, "predictive"), ColorRole::Predictive, &points);
    }
}

/// With the weights integrated out, y is Gaussian with covariance Φ Φᵀ + σ² I.
#[test]
fn sine_evidence_peaks_at_four_weights_and_a_click_selects_the_size() {
    let mut session = open_preset(DEMO, "sine");
    let [xs, ys]: [Vec<f64>; 2] = from_json(&get_results(&mut session, 10)["data"]);
    let chart = find_paths(find_panel(&mut session, 10.0, "sizes"), Shape::Dots, ColorRole::Posterior).concat();
    assert_eq!(chart.len(), 2 * 15);
    for size in 1..=6 {
        let entry = |index: usize| {
            let product = xs[index / 10] * xs[index % 10];
            (0..size).map(|power| product.powi(power)).sum::<f64>() + if index.is_multiple_of(11) { 0.1 } else { 0.0 }
        };
        let covariance = PositiveDefinite::new("y", 10, &(0..100).map(entry).collect::<Vec<_>>()).unwrap();
        let expected = MvGaussian::new(vec![0.0; 10], covariance.inverse()).unwrap().log_density(&ys);
        assert!((chart[2 * size as usize - 1] - expected).abs() < 1e-5, "M = {size}");
    }
    assert!(chart.iter().skip(1).step_by(2).all(|&evidence| evidence <= chart[7]));
    assert_eq!(read_caption_numbers(&mut session, 10.0, "sizes")[0], 4.0);

    session.press(&create_pointer("sizes", [12.2, chart[7]])).unwrap();
    session.release().unwrap();
    assert!((from_json::<f64>(&get_results(&mut session, 10)["logEvidence"]) - chart[23]).abs() < 1e-7);
}

#[test]
fn the_divergence_is_the_mean_log_ratio_of_truth_to_predictive() {
    let mut session = open_demo(DEMO);
    let mut rng = Rng::new(2, 0, 0);
    let predictive = bayescope::Regression::new(read_posterior(&mut session, 8), 1.0 / 2.25, Basis::RAW).unwrap();
    let log_ratio = |_| {
        let x = 6.0 * rng.uniform() - 3.0;
        let z = rng.normal();
        let y = 1.0 - x - 0.3 * x * x + 0.4 * x * x * x + 1.5 * z;
        -0.5 * (z * z + (std::f64::consts::TAU * 2.25).ln()) - predictive.log_density(x, y)
    };
    let log_ratios: Vec<f64> = (0..50_000).map(log_ratio).collect();
    let mean = log_ratios.iter().sum::<f64>() / 50_000.0;
    let standard_error = log_ratios.iter().map(|log_ratio| (log_ratio - mean).powi(2)).sum::<f64>().sqrt() / 50_000.0;
    assert!((read_caption_numbers(&mut session, 8.0, "divergence")[0] - mean).abs() < 4.0 * standard_error);
}

#[test]
fn real_data_get_the_same_model_in_any_units() {
    let mut rng = Rng::new(3, 0, 0);
    let us: Vec<f64> = (0..=200).map(|row| f64::from(row) / 100.0 - 1.0).collect();
    let ys: Vec<f64> = us.iter().map(|u| 2.0 * u * u - u + 0.1 * rng.normal()).collect();
    for [center, scale, offset, unit] in [[1950.0, 50.0, 0.0, 1.0], [1e9, 20.0, 1e9, 1.0], [0.0, 3e-8, -5e12, 1e12]] {
        let columns =
            vec![us.iter().map(|u| center + scale * u).collect(), ys.iter().map(|y| offset + unit * y).collect()];
        let mut session = open_demo(DEMO);
        session.load(&Dataset::with_literal_names(&["x".into(), "y".into()], &[], columns)).unwrap();
        assert_eq!(["centre", "scale", "size"].map(|key| read_setting(&session, key)[0]), [center, scale, 3.0]);
        assert!((read_setting(&session, "noise")[0].sqrt() / unit - 0.1).abs() < 0.02);
        assert!(session.metadata().notes.iter().any(|note| note.key == "note.basis"));

        for size in [1.0, 3.0] {
            set_parameter(&mut session, "size", &[size]);
        }
        assert_eq!(read_setting(&session, "prior-mean")[1..], [0.0, 0.0]);
    }
}

#[test]
fn the_true_curve_and_the_prior_follow_the_pointer() {
    assert_handles_follow_pointer(&mut open_demo(DEMO), 0.0, "posterior", "prior-mean", [20.0, -10.0]);
    for source in ["stopping-distance", "discoveries-by-year"] {
        let mut session = open_demo(DEMO);
        session.select_source(source).unwrap();
        assert_handles_follow_pointer(&mut session, 0.0, "posterior", "prior-mean", [20.0, -10.0]);
    }
    assert_handles_follow_pointer(&mut open_demo(DEMO), 20.0, "data", "true-weights", [0.0, 25.0]);
}

#[test]
fn presets_match_their_notices() {
    let mut sine = open_preset(DEMO, "sine");
    let mut overfit = open_preset(DEMO, "overfitting");
    assert_eq!(get_results(&mut sine, 10)["data"], get_results(&mut overfit, 10)["data"]);
    assert!(read_caption_numbers(&mut overfit, 10.0, "sizes")[2] > 20.0);
    assert!(
        read_caption_numbers(&mut overfit, 10.0, "predictive")[1]
            > 10.0 * read_caption_numbers(&mut sine, 10.0, "predictive")[1]
    );
    let mut years = open_preset(DEMO, "discoveries");
    assert_eq!(read_caption_numbers(&mut years, 100.0, "sizes")[..2], [3.0, 3.0]);
    assert!(read_posterior(&mut years, 100).mean()[2] < 0.0);
    assert!(
        read_caption_numbers(&mut years, 40.0, "predictive")[1]
            > 3.0 * read_caption_numbers(&mut years, 100.0, "predictive")[1]
    );
}

#[test]
fn the_evidence_chart_is_recomputed_when_a_drag_ends() {
    let mut session = open_demo(DEMO);
    set_parameter(&mut session, "n", &[1100.0]);
    let [xs, ys]: [Vec<f64>; 2] = from_json(&get_results(&mut session, 1)["data"]);
    let before = read_caption_numbers(&mut session, 1100.0, "sizes");
    session.press(&create_pointer("data", [xs[0], ys[0]])).unwrap();
    session.drag([2.9, -12.0]).unwrap();
    read_caption_numbers(&mut session, 1100.0, "sizes");
    session.release().unwrap();
    let after = read_caption_numbers(&mut session, 1100.0, "sizes");
    assert_ne!(after, before);
    assert_eq!(after, read_caption_numbers(&mut open_link(&create_link(&session)), 1100.0, "sizes"));
}

#[test]
fn the_displayed_coefficients_reproduce_a_curve_over_years() {
    let evaluate_truth = |year: f64| 270.0 + 31.0 * (year - 1955.0) + 1.2 * (year - 1955.0).powi(2);
    let years: Vec<f64> = (1949..=1961).map(f64::from).collect();
    let mut session = open_demo(DEMO);
    crate::support::load_columns(&mut session, &[years.clone(), years.iter().copied().map(evaluate_truth).collect()]);
    let frame = session.frame(13.0, &bayescope_scene::Viewport::default());
    let equation = frame.equations.iter().find(|equation| equation.key.starts_with("equation.coefficients")).unwrap();
    let center = equation.slots[1].values[0];
    // The page shows four significant digits.
    let round_for_display = |value: &f64| format!("{value:.3e}").parse::<f64>().unwrap();
    let coefficients: Vec<f64> = equation.slots[0].values.iter().map(round_for_display).collect();
    for year in years {
        let actual = coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * (year - center) + coefficient);
        assert!((actual - evaluate_truth(year)).abs() < 0.1, "{year}: {actual}");
    }
}
