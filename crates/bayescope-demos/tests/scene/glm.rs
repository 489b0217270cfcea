//! Regression on a table, against least squares and REML, and on degenerate tables.

use bayescope::Rng;
use bayescope_scene::{Dataset, MatrixForm, Phase, Session, Viewport};
use serde_json::{Value, json};

use crate::frame_inspection::{find_panel, open_preset};
use crate::support::{draw_and_check, get_results, open_demo, open_with_columns, set_parameter};

const LAST_STEP: u32 = 20;

fn get_field(results: &Value, quantity: &str, field: &str) -> Vec<f64> {
    let intervals = results["intervals"].as_array().unwrap().iter();
    intervals.filter(|entry| entry["quantity"] == quantity).map(|entry| entry[field].as_f64().unwrap()).collect()
}

fn get_likelihood(session: &mut Session) -> Value {
    get_results(session, 0)["model"]["likelihood"].clone()
}

fn get_warning_key(session: &mut Session) -> Option<&'static str> {
    draw_and_check(session, 1.0, "glm");
    session.frame(1.0, &Viewport::default()).warning.as_ref().map(|warning| warning.key)
}

fn create_column(row_count: u32, get_value: impl FnMut(f64) -> f64) -> Vec<f64> {
    (0..row_count).map(f64::from).map(get_value).collect()
}

#[test]
fn the_cars_match_least_squares_and_predict_worse_without_weight() {
    let mut session = open_preset("glm", "cars");
    // R's `lm(mpg ~ wt + hp, mtcars)`.
    let weights = get_field(&get_results(&mut session, 1), "w", "mean");
    assert!((weights[0] + 3.878).abs() < 0.06 && (weights[1] + 0.031_77).abs() < 0.001, "{weights:?}");
    session.set_pin(Some(1)).unwrap();
    session.set_parameters(&[("role", &[0.0, 1.0, 0.0])]).unwrap();
    assert!(get_results(&mut session, LAST_STEP)["comparison"]["difference"].as_f64().unwrap() < -10.0);
}

#[test]
fn group_effects_match_reml_and_shrink_most_in_small_groups() {
    let results = get_results(&mut open_preset("glm", "groups"), 1);
    // The best linear unbiased predictors of hwy ~ displ + (1 | manufacturer), at SciPy's optimum of the REML criterion.
    let expected = [-0.13, 3.18, -2.41, -0.59, 2.48, -0.1, -1.69, -2.57, -0.08, -1.48, 0.35, 2.92, -1.1, -0.3, 1.53];
    let effects = get_field(&results, "u", "mean");
    assert_eq!(effects.len(), expected.len());
    assert!(effects.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() < 0.25), "{effects:?}");
    let get_factor = |group: usize| effects[group] / results["unpooledEffects"][group].as_f64().unwrap();
    // Dodge has 37 rows and Land Rover 4.
    assert!((0.88..0.98).contains(&get_factor(2)) && (0.5..0.7).contains(&get_factor(7)));
}

#[test]
fn the_likelihood_and_the_indicators_follow_the_table() {
    let mut session = open_demo("glm");
    for (source, expected) in
        [("motor-cars", "gaussian"), ("warp-breaks", "negative-binomial"), ("o-rings", "bernoulli")]
    {
        session.select_source(source).unwrap();
        assert_eq!(get_likelihood(&mut session), expected);
    }
    let names = ["y".into(), "trials".into()];
    session.load(&Dataset::with_literal_names(&names, &[], vec![vec![2.0, 0.0], vec![5.0, 4.0]])).unwrap();
    assert_eq!(get_likelihood(&mut session), "binomial");
    // A chosen likelihood is replaced where the responses do not suit it.
    set_parameter(&mut session, "family", &[4.0]);
    session.select_source("motor-cars").unwrap();
    assert_eq!(get_likelihood(&mut session), "gaussian");

    let columns = vec![vec![0.0, 1.0, 1.0, 0.0], vec![0.0, 1.0, 2.0, 2.0]];
    let labels = ["no\nyes".into(), "a\nb\nc".into()];
    session.load(&Dataset::with_literal_names(&["y".into(), "x".into()], &labels, columns)).unwrap();
    assert_eq!(get_likelihood(&mut session), "bernoulli");
    assert_eq!(get_results(&mut session, 0)["design"][1], json!([0.0, 0.0, 1.0, 1.0]));
}

#[test]
fn calendar_years_and_mixed_scales_recover_the_true_weights() {
    let mut rng = Rng::new(1, 0, 0);
    let scales = [1.0, 1e9, 1e-9];
    let predictors = [
        create_column(60, |row| 1960.0 + row),
        create_column(60, |_| scales[1] * rng.normal()),
        create_column(60, |_| scales[2] * rng.normal()),
    ];
    let compute_mean =
        |row: usize| predictors.iter().zip(scales).map(|(column, scale)| column[row] / scale).sum::<f64>();
    let responses = create_column(60, |row| compute_mean(row as usize) + 0.1 * rng.normal());
    let mut session = open_with_columns("glm", &[&[responses], &predictors[..]].concat());
    assert_eq!(get_warning_key(&mut session), None);
    for (weight, scale) in get_field(&get_results(&mut session, 1), "w", "mean").into_iter().zip(scales) {
        assert!((weight * scale - 1.0).abs() < 0.06, "{weight:e}");
    }
}

#[test]
fn a_degenerate_table_gives_a_posterior_or_names_its_cause() {
    let xs = create_column(20, |row| row);
    let ys = create_column(20, |row| row + (3.0 * row).sin());

    let mut separable = open_with_columns("glm", &[create_column(20, |row| f64::from(row > 9.0)), xs.clone()]);
    assert_eq!(get_warning_key(&mut separable), None);
    assert!(get_field(&get_results(&mut separable, 1), "w", "low")[0] > 0.0);
    // Under a very wide prior, the edge of the likelihood is too sharp for any step size.
    set_parameter(&mut separable, "prior-width", &[1000.0]);
    assert_eq!(get_warning_key(&mut separable), Some("warning.not-converged"));
    assert_eq!(find_panel(&mut separable, 1.0, "posterior").caption.key, "caption.not-converged");

    let mut all_zero = open_with_columns("glm", &[vec![0.0; 20], xs.clone()]);
    assert_eq!(get_warning_key(&mut all_zero), None);
    assert!(get_results(&mut all_zero, 1)["expected"]["high"].as_f64().unwrap() < 0.2);
    set_parameter(&mut all_zero, "family", &[0.0]);
    assert_eq!(get_warning_key(&mut all_zero), Some("problem.residual-variation"));

    for redundant in [vec![3.0; 20], xs.clone()] {
        let mut session = open_with_columns("glm", &[ys.clone(), xs.clone(), redundant]);
        assert_eq!(get_warning_key(&mut session), Some("warning.other"));
        assert_eq!(get_results(&mut session, 1)["warnings"], json!(["collinear-predictor"]));
    }

    // Row 0 is alone in group 0.
    let mut grouped = open_with_columns("glm", &[ys.clone(), create_column(20, |row| (row / 4.0).ceil())]);
    grouped.set_parameters(&[("role", &[0.0, 3.0])]).unwrap();
    assert_eq!(get_warning_key(&mut grouped), None);
    let sds = get_field(&get_results(&mut grouped, 1), "u", "sd");
    assert!(sds.len() == 6 && sds[0] < 5.0, "{sds:?}");

    let mut saturated = open_with_columns("glm", &[ys[..2].to_vec(), xs[..2].to_vec()]);
    assert_eq!(get_warning_key(&mut saturated), Some("unfit.rows"));
}

#[test]
fn a_short_run_is_repeated_and_a_preview_is_not() {
    let mut session = open_demo("glm");
    set_parameter(&mut session, "draws", &[10.0]);
    let results = get_results(&mut session, 1);
    assert_eq!((results["retryCount"].as_f64(), &results["warnings"]), (Some(1.0), &json!([])));
    session.set("prior-width", 0, &[1.0], MatrixForm::Declared, Phase::InProgress).unwrap();
    assert_eq!(session.frame(1.0, &Viewport::default()).status.key, "status.preview");
    assert_eq!(get_warning_key(&mut session), None);
    session.release().unwrap();
    assert_eq!(session.frame(1.0, &Viewport::default()).status.key, "status.converged");
}

#[test]
fn interim_frames_show_the_data_and_then_the_estimates_and_change_no_result() {
    let mut session = open_preset("glm", "cars");
    let (mut stages, t) = (Vec::new(), LAST_STEP.into());
    // The clock is constant, so each call does one slice.
    while session.compute_toward(t, 0.0) < 1.0 {
        if let Some(frame) = session.draw_interim_frame(t, &Viewport::default()) {
            stages.push((frame.status.key, frame.panels.iter().find(|panel| panel.id == "loo").unwrap().marks.len()));
        }
    }
    assert_eq!(stages, [("status.data-only", 0), ("status.converged", 0)]);
    assert!(!find_panel(&mut session, t, "loo").marks.is_empty());
    assert!(get_results(&mut session, LAST_STEP) == get_results(&mut open_preset("glm", "cars"), LAST_STEP));
}
