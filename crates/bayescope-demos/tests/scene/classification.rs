//! `logistic-regression` and `neural-network`.

use bayescope_scene::{Dataset, MatrixForm, Phase, Viewport};
use serde_json::Value;

use crate::frame_inspection::{find_panel, open_preset};
use crate::support::{
    assert_near, create_pointer, get_final_results, get_results, load_columns, open_demo, open_presets, set_parameter,
    to_json,
};

const LOGISTIC: &str = "logistic-regression";
const NETWORK: &str = "neural-network";

fn read_number(results: &Value, path: &str) -> f64 {
    results.pointer(path).and_then(Value::as_f64).unwrap_or_else(|| panic!("no {path} in {results}"))
}

fn read_columns(results: &Value) -> Vec<Vec<f64>> {
    serde_json::from_value(results["data"].clone()).unwrap()
}

#[test]
fn the_challenger_posterior_matches_quadrature() {
    // From NumPy, on a 1601 by 1601 grid, with u = (temperature − 69.6) / 6.9 and a prior sd of 2.5.
    let (means, deviations, probability) = ([-1.1346, -1.7457], [0.5785, 0.7479], 0.9854);
    let mut session = open_preset(LOGISTIC, "challenger");
    set_parameter(&mut session, "draws", &[2000.0]);
    let results = get_final_results(&mut session);
    for index in 0..2 {
        assert_near(read_number(&results, &format!("/exact/mean/{index}")), means[index], 2e-3);
        assert_near(read_number(&results, &format!("/exact/sd/{index}")), deviations[index], 2e-3);
    }
    assert_near(read_number(&results, "/coefficients/1/mean"), means[1] / 6.9, 0.01);
    assert_near(read_number(&results, "/prediction/mean"), probability, 0.01);
}

#[test]
fn on_separable_data_nuts_matches_the_grid_while_laplace_is_biased_and_mean_field_is_too_narrow() {
    let mut session = open_preset(LOGISTIC, "separable");
    let results = get_final_results(&mut session);
    let columns = read_columns(&results);
    let separates = |angle: f64| {
        let is_above = |row: usize| angle.cos() * columns[1][row] + angle.sin() * columns[2][row] > 0.0;
        (0..12).all(|row| is_above(row) == (columns[0][row] == 1.0))
    };
    assert!((0..360).any(|degrees| separates(f64::from(degrees).to_radians())));
    let (mean, sd) = (read_number(&results, "/exact/mean/0"), read_number(&results, "/exact/sd/0"));
    assert_near(read_number(&results, "/coefficients/0/mean"), mean, 0.15 * sd);
    set_parameter(&mut session, "algorithm", &[3.0]);
    assert!(read_number(&get_final_results(&mut session), "/approximation/mean/0") < mean - 0.5 * sd);
    set_parameter(&mut session, "algorithm", &[4.0]);
    assert!(read_number(&get_final_results(&mut session), "/approximation/sd/0") < 0.8 * sd);
}

#[test]
fn a_placed_point_has_the_chosen_class_and_keeps_it_when_dragged() {
    let mut session = open_demo(LOGISTIC);
    set_parameter(&mut session, "n", &[0.0]);
    for (class, x) in [(0.0, -2.0), (1.0, 2.0)] {
        set_parameter(&mut session, "new-class", &[class]);
        session.frame(f64::MAX, &Viewport::default());
        session.press(&create_pointer("data", [x, 0.0])).unwrap();
        session.release().unwrap();
    }
    session.frame(f64::MAX, &Viewport::default());
    session.press(&create_pointer("data", [-2.0, 0.0])).unwrap();
    session.drag([-1.0, 1.0]).unwrap();
    session.release().unwrap();
    assert_eq!(read_columns(&get_final_results(&mut session)), [[0.0, 1.0], [-1.0, 2.0], [1.0, 0.0]]);

    let mut session = open_preset(LOGISTIC, "challenger");
    session.frame(f64::MAX, &Viewport::default());
    session.press(&create_pointer("data", [60.0, 0.3])).unwrap();
    session.release().unwrap();
    assert_eq!(read_columns(&get_final_results(&mut session))[0].last(), Some(&0.0));
}

#[test]
fn the_slope_follows_the_units_of_a_table_and_three_labels_are_rejected() {
    let columns = read_columns(&get_final_results(&mut open_preset(LOGISTIC, "challenger")));
    let slopes = [1.0, 1e6].map(|unit| {
        let mut session = open_demo(LOGISTIC);
        set_parameter(&mut session, "draws", &[2000.0]);
        let responses = columns[0].iter().map(|y| y + 1.0).collect();
        load_columns(&mut session, &[responses, columns[1].iter().map(|x| unit * (x + 2000.0)).collect()]);
        unit * read_number(&get_final_results(&mut session), "/coefficients/1/mean")
    });
    assert!(slopes[0] < -0.2);
    assert_near(slopes[1], slopes[0], 0.015);

    let names = ["species".to_owned(), "mass".to_owned()];
    let table = Dataset::with_literal_names(&names, &["a\nb\nc".to_owned()], vec![vec![0.0, 1.0, 2.0]; 2]);
    assert_eq!(open_demo(LOGISTIC).load(&table).unwrap_err().key, "problem.too-many-classes");
}

#[test]
fn a_run_that_has_not_converged_says_so_with_its_remedy() {
    let mut session = open_demo(LOGISTIC);
    set_parameter(&mut session, "algorithm", &[2.0]);
    set_parameter(&mut session, "draws", &[100.0]);
    let results = get_final_results(&mut session);
    assert_eq!((&results["algorithm"], &results["diagnostics"]["runCount"]), (&"metropolis".into(), &2.0.into()));
    assert_eq!(results["diagnostics"]["remedy"], "use-nuts");
    let frame = session.frame(f64::MAX, &Viewport::default());
    assert_eq!(frame.status.key, "convergence.status");
    assert_eq!(frame.warning.as_ref().unwrap().key, "warning.not-converged");
}

#[test]
fn every_logistic_preset_converges() {
    for (name, mut session) in open_presets(LOGISTIC) {
        let diagnostics = &get_final_results(&mut session)["diagnostics"];
        assert!(diagnostics["problem"].is_null() && read_number(diagnostics, "/maxRHat") < 1.01, "{name}");
    }
}

#[test]
fn in_the_gap_nuts_converges_on_a_wider_band_than_mean_field() {
    let results = get_final_results(&mut open_demo(NETWORK));
    assert!(results["diagnostics"]["problem"].is_null(), "{}", results["diagnostics"]);
    let [nuts, mean_field] = ["nuts", "meanField"]
        .map(|name| [0, 1].map(|index| read_number(&results, &format!("/{name}/interval/{index}"))));
    let truth = 0.5 * (std::f64::consts::TAU / 3.0).sin();
    assert!(nuts[0] < truth && truth < nuts[1], "{nuts:?}");
    assert!(nuts[1] - nuts[0] > 2.0 * (mean_field[1] - mean_field[0]), "{nuts:?}, {mean_field:?}");
}

#[test]
fn the_network_follows_a_drag_from_a_warm_start() {
    let mut session = open_demo(NETWORK);
    session.frame(40.0, &Viewport::default());
    session.press(&create_pointer("posterior", [1.0, -0.6])).unwrap();
    for target in [0.0, 0.6] {
        for _ in 0..8 {
            session.drag([1.0, target]).unwrap();
            session.frame(40.0, &Viewport::default());
        }
        // One point alone, with a noise sd of 0.1, gives a 95 % interval of width 0.39. The other points narrow it.
        let results = get_results(&mut session, 40);
        let [low, high] = [0, 1].map(|index| read_number(&results, &format!("/nuts/interval/{index}")));
        assert!(low < target && target < high && (0.2..0.5).contains(&(high - low)), "{target}: {low} to {high}");
    }
    session.set("hidden-units", 0, &[3.0], MatrixForm::Declared, Phase::InProgress).unwrap();
    assert!(read_number(&get_results(&mut session, 40), "/meanField/mean").is_finite());
}

#[test]
fn frames_move_between_steps() {
    for (demo, panel) in [(NETWORK, "posterior"), (NETWORK, "mean-field"), ("hierarchical", "posterior")] {
        let mut session = open_demo(demo);
        let [first, second] = [5.2, 5.4].map(|t| to_json(&find_panel(&mut session, t, panel).marks));
        assert!(first != second, "{demo}, panel {panel}");
    }
}
