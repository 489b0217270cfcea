//! The `ppca` and `nmf` demos.

use bayescope::Rng;
use bayescope_scene::{Dataset, Session, Viewport};

use crate::frame_inspection::{from_json, open_preset, read_setting};
use crate::support::{
    create_link, create_pointer, draw_and_check, get_final_results, get_results, load_columns, open_demo, open_link,
    set_parameter, to_json,
};

type Columns = Vec<Vec<f64>>;

/// A blank cell is `None`.
fn read_row_results(session: &mut Session) -> Vec<Vec<Option<f64>>> {
    from_json(&to_json(&session.row_results(u32::MAX, 0, usize::MAX).unwrap())["columns"])
}

fn paint_stroke(session: &mut Session, panel: &str, start: [f64; 2], end: [f64; 2]) {
    session.frame(f64::MAX, &Viewport::default());
    session.press(&create_pointer(panel, start)).unwrap();
    session.drag(end).unwrap();
    draw_and_check(session, f64::MAX, "during a stroke");
    session.release().unwrap();
}

fn compute_cosine(a: &[f64], b: &[f64]) -> f64 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

#[test]
fn half_erased_digits_are_filled_in_better_than_by_column_means() {
    for (mut session, max_ratio) in [(open_demo("ppca"), 0.7), (open_preset("ppca", "handwritten"), 0.9)] {
        let results = get_final_results(&mut session);
        let (data, exported): (Columns, _) = (from_json(&results["data"]), read_row_results(&mut session));
        // The export ends with a value and a deviation for each pixel of the lower half.
        let pairs = exported[exported.len() - data.len()..].chunks(2);
        let [mut model_squares, mut baseline_squares, mut cell_count] = [0.0; 3];
        for (column, pair) in data[data.len() / 2..].iter().zip(pairs) {
            let (erased, observed): (Vec<usize>, Vec<usize>) =
                (0..column.len()).partition(|&row| pair[1][row].is_some());
            let mean = observed.iter().map(|&row| column[row]).sum::<f64>() / observed.len() as f64;
            for row in erased {
                model_squares += (pair[0][row].unwrap() - column[row]).powi(2);
                baseline_squares += (mean - column[row]).powi(2);
                cell_count += 1.0;
            }
        }
        let [error, baseline] = [model_squares, baseline_squares].map(|squares: f64| (squares / cell_count).sqrt());
        assert_eq!(cell_count, 15.0 * data.len() as f64);
        assert!(error < max_ratio * baseline, "{error} against {baseline}");
        for (key, expected) in [("error", error), ("columnMeanError", baseline)] {
            assert!((results["erased"][key].as_f64().unwrap() - expected).abs() < 1e-9, "{key}");
        }
    }
}

#[test]
fn a_stroke_erases_every_pixel_that_it_crosses_and_a_second_one_restores_them() {
    let mut session = open_demo("ppca");
    set_parameter(&mut session, "erase", &[0.0]);
    let initial = get_final_results(&mut session);
    assert!(initial["erased"].is_null());
    paint_stroke(&mut session, "posterior", [-0.45, -0.99], [0.45, -0.99]);
    let erased = get_final_results(&mut session);
    assert_eq!((erased["erased"]["cellCount"].as_f64(), read_setting(&session, "row")[0]), (Some(12.0), 2.0));
    assert!(get_final_results(&mut open_link(&create_link(&session))) == erased);
    paint_stroke(&mut session, "posterior", [1.45, -0.99], [0.55, -0.99]);
    assert!(get_final_results(&mut session) == initial);
}

/// Six noisy linear functions of two factors, and the same with a tenth of the cells missing.
fn simulate_table(units: [f64; 6]) -> [Columns; 2] {
    let mut rng = Rng::new(1, 0, 0);
    let [mut complete, mut incomplete] = [vec![Vec::new(); 6], vec![Vec::new(); 6]];
    for _ in 0..300 {
        let factors = rng.normals(2);
        for (column, unit) in units.into_iter().enumerate() {
            let (sin, cos) = (0.4 * column as f64).sin_cos();
            let value = unit * (5.0 + sin * factors[0] + cos * factors[1] + 0.2 * rng.normal());
            complete[column].push(value);
            incomplete[column].push(if rng.uniform() < 0.1 { f64::NAN } else { value });
        }
    }
    [complete, incomplete]
}

#[test]
fn a_table_gets_its_number_of_factors_and_calibrated_cells_in_any_units() {
    let mut scores = Vec::new();
    for units in [[1.0; 6], [1e-6, 1.0, 1e3, 1e9, 0.01, 7.0]] {
        let ([complete, incomplete], mut session) = (simulate_table(units), open_demo("ppca"));
        load_columns(&mut session, &incomplete);
        assert_eq!(read_setting(&session, "k"), [2.0]);
        let exported = read_row_results(&mut session);
        let mut squared_errors = Vec::new();
        for (column, pair) in complete.iter().zip(exported[2..].chunks(2)) {
            for (row, &value) in column.iter().enumerate() {
                match pair[1][row] {
                    Some(deviation) => squared_errors.push(((pair[0][row].unwrap() - value) / deviation).powi(2)),
                    None => assert_eq!(pair[0][row], Some(value)),
                }
            }
        }
        // Calibrated errors have the mean square 1, with the standard error √(2 / n).
        let count = squared_errors.len() as f64;
        assert!((squared_errors.iter().sum::<f64>() / count - 1.0).abs() < 4.0 * (2.0 / count).sqrt());
        scores.push(exported[0].iter().flatten().copied().collect::<Vec<_>>());
    }
    assert!(scores[0].iter().zip(&scores[1]).all(|(a, b)| (a - b).abs() < 1e-6));
}

#[test]
fn the_latent_plane_keeps_its_orientation_across_steps_and_seeds() {
    let mut session = open_preset("ppca", "penguins");
    let expected: Columns = from_json(&get_final_results(&mut session)["latent"]);
    set_parameter(&mut session, "start", &[0.0]);
    for seed in 2..5 {
        set_parameter(&mut session, "run-seed", &[seed.into()]);
        for step in 10..=15 {
            let actual: Columns = from_json(&get_results(&mut session, step)["latent"]);
            assert!(actual.iter().zip(&expected).all(|(a, b)| compute_cosine(a, b) > 0.8), "seed {seed}, step {step}");
        }
    }
}

#[test]
fn empty_rows_and_columns_work_with_more_components_than_data() {
    for (demo, empty) in [("ppca", f64::NAN), ("nmf", 0.0)] {
        let mut session = open_demo(demo);
        load_columns(&mut session, &[vec![1.0, empty, 4.0], vec![empty; 3], vec![9.0, empty, 2.0]]);
        set_parameter(&mut session, "k", &[32.0]);
        for t in [0.0, 0.5, 20.0] {
            draw_and_check(&mut session, t, demo);
        }
        let exported = read_row_results(&mut session);
        assert!(exported[..32].iter().flatten().all(Option::is_some));
        if demo == "ppca" {
            assert!((exported[32][1].unwrap() - 2.5).abs() < 1e-6, "an empty row has the column means");
        }
    }
}

#[test]
fn a_matrix_past_the_limits_is_refused() {
    for demo in ["ppca", "nmf"] {
        let dataset = Dataset::with_literal_names(&vec!["x".into(); 2], &[], vec![vec![1.0; 200_001]; 2]);
        assert_eq!(open_demo(demo).load(&dataset).unwrap_err().key, "problem.matrix-size");
    }
}

#[test]
fn a_chord_separates_into_notes_whose_activations_sum_to_each_row() {
    let mut session = open_demo("nmf");
    let results = get_final_results(&mut session);
    let (data, basis): (Columns, Columns) = (from_json(&results["data"]), from_json(&results["basis"]));
    let find_peak = |weights: &Vec<f64>| (0..weights.len()).max_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap();
    let mut peaks: Vec<usize> = basis.iter().map(find_peak).collect();
    peaks.sort_unstable();
    // The bands are 25 Hz wide from 200 Hz, and the notes are C4, E4 and G4.
    assert_eq!(peaks, [261.6, 329.6, 392.0].map(|frequency| ((frequency - 200.0) / 25.0) as usize));
    let exported = read_row_results(&mut session);
    for row in 0..data[0].len() {
        let total: f64 = data.iter().map(|column| column[row]).sum();
        let actual: f64 = exported.iter().map(|column| column[row].unwrap()).sum();
        assert!((actual - total).abs() < 2.0 + 0.03 * total, "row {row}: {actual} against {total}");
    }
    load_columns(&mut session, &data);
    assert_eq!(read_setting(&session, "k"), [3.0]);
}

#[test]
fn a_stroke_changes_only_the_counts_that_it_crosses() {
    let mut session = open_demo("nmf");
    let original: Columns = from_json(&get_final_results(&mut session)["data"]);
    paint_stroke(&mut session, "data", [10.0, 1390.0], [20.0, 1390.0]);
    let painted: Columns = from_json(&get_final_results(&mut session)["data"]);
    let mut expected = original.clone();
    expected[47][9..20].fill(painted[47][9]);
    assert!(painted == expected && painted[47][9] > 10.0);
    paint_stroke(&mut session, "data", [12.0, 1390.0], [12.0, 1390.0]);
    assert_eq!(get_final_results(&mut session)["data"][47][11], 0.0);
    session.reset_points().unwrap();
    assert!(from_json::<Columns>(&get_final_results(&mut session)["data"]) == original);
}
