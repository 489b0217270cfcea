//! The tensor factorization demo.

use bayescope::Rng;
use bayescope_scene::{Dataset, Session};

use crate::frame_inspection::{from_json, open_preset, read_setting};
use crate::support::{
    create_link, create_pointer, draw_and_check, get_final_results, load_columns, open_demo, open_link, set_parameter,
    to_json,
};

const DEMO: &str = "tensor-factorization";

fn open_without_search() -> Session {
    let mut session = open_demo(DEMO);
    set_parameter(&mut session, "by-count", &[0.0]);
    session
}

fn get_score(session: &mut Session, name: &str) -> f64 {
    get_final_results(session)["heldOut"][name].as_f64().unwrap()
}

fn export_columns(session: &mut Session) -> Vec<Vec<f64>> {
    from_json(&to_json(&session.row_results(u32::MAX, 0, usize::MAX).unwrap())["columns"])
}

#[test]
fn the_default_scene_predicts_hidden_cells_to_about_the_noise_for_nearly_all_data() {
    let mut session = open_without_search();
    let mut failed_seeds = Vec::new();
    for seed in 1..=20 {
        set_parameter(&mut session, "seed", &[seed.into()]);
        if get_score(&mut session, "error") > 0.3 || get_score(&mut session, "coverage") < 0.9 {
            failed_seeds.push(seed);
        }
    }
    assert!(failed_seeds.len() <= 1, "{failed_seeds:?}");
}

#[test]
fn spare_components_do_not_overfit_and_gapminder_beats_column_means() {
    let mut session = open_without_search();
    let expected = get_score(&mut session, "error");
    set_parameter(&mut session, "k", &[6.0]);
    assert!(get_score(&mut session, "error") < 1.1 * expected);
    let mut session = open_preset(DEMO, "gapminder");
    assert!(get_score(&mut session, "error") < 0.25 * get_score(&mut session, "baselineError"));
}

#[test]
fn missing_values_are_filled_in_each_columns_own_units() {
    // A table of rank 1, whose columns differ in offset and by a factor of a million in scale.
    let compute_truth = |row: f64, column: usize, time: f64| {
        [-3.0, 5e6, 40.0][column] + [1.0, 1e6, -7.0][column] * (row - 4.5) * (1.0 + 0.1 * time)
    };
    let (mut columns, mut truths, mut rng) = (vec![Vec::new(); 4], Vec::new(), Rng::new(1, 0, 0));
    for cell in 0..300 {
        let (row, column, time) = (f64::from(cell / 30), cell as usize / 10 % 3, f64::from(cell % 10));
        let unit = [1.0, 1e6, 7.0][column];
        truths.push((compute_truth(row, column, time), unit));
        let value = if cell % 7 == 0 { f64::NAN } else { compute_truth(row, column, time) + 0.1 * unit * rng.normal() };
        columns
            .iter_mut()
            .zip([row, column as f64, 2000.0 + time, value])
            .for_each(|(column, entry)| column.push(entry));
    }
    let mut session = open_demo(DEMO);
    load_columns(&mut session, &columns);
    assert!(read_setting(&session, "k")[0] <= 2.0);
    let exported = export_columns(&mut open_link(&create_link(&session)));
    for (record, &(truth, unit)) in truths.iter().enumerate() {
        if columns[3][record].is_nan() {
            assert!((exported[0][record] - truth).abs() < 0.4 * unit, "record {record}: {}", exported[0][record]);
            assert!((0.05..0.4).contains(&(exported[2][record] / unit)) && exported[3][record] == 0.0);
        } else {
            assert_eq!(exported[0][record], columns[3][record]);
        }
    }
}

#[test]
fn a_hidden_value_does_not_affect_the_fit() {
    let mut session = open_without_search();
    let mut columns: Vec<Vec<f64>> = from_json(&get_final_results(&mut session)["data"]);
    load_columns(&mut session, &columns);
    let (hidden, expected) =
        (get_final_results(&mut session)["hidden"][0].as_f64().unwrap(), export_columns(&mut session));
    columns[3][hidden as usize] = 1e6;
    load_columns(&mut session, &columns);
    assert_eq!(export_columns(&mut session)[1], expected[1]);
}

#[test]
fn a_drag_hides_the_cells_that_it_passes_and_a_click_shows_one_again() {
    let mut session = open_without_search();
    set_parameter(&mut session, "hidden-share", &[0.0]);
    // The top row, in the second of three blocks of 14 time steps.
    let get_position = |time: f64| [0.53 + 0.94 * (time + 0.5) / 14.0, 13.0];
    let list_hidden = |session: &Session| get_final_results(&mut open_link(&create_link(session)))["hidden"].clone();
    draw_and_check(&mut session, 20.0, "before the drag");
    session.press(&create_pointer("posterior", get_position(0.0))).unwrap();
    for time in [1.0, 2.0, 1.0] {
        draw_and_check(&mut session, 20.0, "during the drag");
        session.drag(get_position(time)).unwrap();
    }
    session.release().unwrap();
    assert_eq!(list_hidden(&session), to_json(&[14.0, 15.0, 16.0]));
    draw_and_check(&mut session, 20.0, "before the click");
    session.press(&create_pointer("posterior", get_position(1.0))).unwrap();
    session.release().unwrap();
    assert_eq!(list_hidden(&session), to_json(&[14.0, 16.0]));
}

#[test]
fn one_time_step_and_a_last_row_and_column_with_no_value_get_finite_predictions() {
    let cells = || (0..12).map(|cell| [f64::from(cell / 3), f64::from(cell % 3)]);
    let values = cells().map(|[row, column]| if row == 3.0 || column == 2.0 { f64::NAN } else { row + column });
    let columns =
        [cells().map(|cell| cell[0]).collect(), cells().map(|cell| cell[1]).collect(), vec![0.0; 12], values.collect()];
    let mut session = open_demo(DEMO);
    load_columns(&mut session, &columns);
    set_parameter(&mut session, "k", &[16.0]);
    draw_and_check(&mut session, 3.5, "more components than values");
    assert!(export_columns(&mut session)[2].iter().all(|&deviation| deviation > 0.0 && deviation.is_finite()));
}

#[test]
fn too_many_time_steps_are_refused() {
    let columns = vec![vec![0.0; 5001], vec![0.0; 5001], (0..5001).map(f64::from).collect(), vec![1.0; 5001]];
    let dataset = Dataset::with_literal_names(&vec!["a".into(); 4], &[], columns);
    assert_eq!(open_demo(DEMO).load(&dataset).unwrap_err().key, "problem.too-many-times");
}
