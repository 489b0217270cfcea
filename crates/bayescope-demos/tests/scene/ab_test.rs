//! The A/B test's numbers from each kind of input. Expected values are from `scipy.stats` and `scipy.integrate`.

use bayescope::query::{Contrast, IndependentPair};
use bayescope::{Beta, Rng, Univariate};
use bayescope_scene::{ColorRole, Dataset, MatrixForm, Phase, Session, Shape, Viewport};
use serde_json::Value;

use crate::support::{
    create_link, create_pointer, draw_and_check, get_results, load_columns, open_demo, open_link, set_parameter,
    to_json,
};

const DEFAULT_PROBABILITY: f64 = 0.950_196_907_616_773;

#[track_caller]
fn assert_number(actual: &Value, expected: f64) {
    assert!((actual.as_f64().unwrap() - expected).abs() <= 1e-6 * expected.abs(), "{actual} is not {expected}");
}

fn check_frames_and_get_results(session: &mut Session) -> Value {
    let step_count = session.step_count();
    for t in [0.0, 0.5, 1.0, 2.5, step_count.into()] {
        draw_and_check(session, t, "ab-test");
    }
    get_results(session, step_count)
}

#[test]
fn the_default_scene_opens_on_its_answer() {
    let mut session = open_demo("ab-test");
    assert_eq!(session.link_options().step, 1000);
    let results = check_frames_and_get_results(&mut session);
    assert_number(&results["probabilityGreater"], DEFAULT_PROBABILITY);
    assert_number(&results["question"]["probability"], DEFAULT_PROBABILITY);
    assert_number(&results["expectedLoss"][1], 0.000_315_838_926_942_985);
    assert_number(&results["differenceInterval"][1], 0.054_715_168_670_503);
    assert_number(&results["liftInterval"][1], 0.513_377_370_778_5);
    assert_eq!(get_results(&mut session, 200)["groups"][1]["summary"], serde_json::json!({"n": 200.0, "sum": 29.0}));
}

#[test]
fn rows_and_summaries_give_the_same_answer_and_survive_a_link() {
    let groups = (0..2000).map(|row| f64::from(row / 1000)).collect();
    let outcomes = (0..2000).map(|row| f64::from(row % 1000 < [120, 145][row / 1000])).collect();
    let daily = vec![vec![2.0, 1.0, 2.0, 1.0], vec![100.0, 20.0, 45.0, 100.0], vec![600.0, 300.0, 400.0, 700.0]];
    for columns in [vec![groups, outcomes], daily] {
        let mut session = open_demo("ab-test");
        set_parameter(&mut session, "outcome", &[2.0]);
        load_columns(&mut session, &columns);
        let results = check_frames_and_get_results(&mut session);
        assert_number(&results["probabilityGreater"], DEFAULT_PROBABILITY);
        assert_eq!(get_results(&mut session, 500)["groups"][1]["summary"]["n"], 500.0);
        assert_eq!(check_frames_and_get_results(&mut open_link(&create_link(&session))), results);
    }
}

#[test]
fn typed_rates_and_means_use_priors_that_suit_any_units() {
    let mut session = open_demo("ab-test");
    set_parameter(&mut session, "outcome", &[1.0]);
    for scale in [1.0, 1e-9, 1e9] {
        set_parameter(&mut session, "exposure-a", &[30.0 * scale]);
        set_parameter(&mut session, "exposure-b", &[35.0 * scale]);
        assert_number(&check_frames_and_get_results(&mut session)["probabilityGreater"], 0.907_764_368_950_267);
    }
    set_parameter(&mut session, "outcome", &[2.0]);
    for (offset, scale) in [(0.0, 1.0), (-74.0, 1.0), (0.0, 1e-30), (1e9, 1.0)] {
        for (key, value) in [("mean-a", offset + 72.0), ("mean-b", offset + 76.0), ("sd-a", 10.0), ("sd-b", 12.0)] {
            set_parameter(&mut session, key, &[value * scale]);
        }
        let results = check_frames_and_get_results(&mut session);
        assert_number(&results["probabilityGreater"], 0.935_198_273_315_642);
        assert_eq!(results["liftInterval"].is_null(), offset < 0.0);
    }
}

#[test]
fn a_table_names_its_groups_and_selects_the_outcome() {
    let mut session = open_demo("ab-test");
    session.select_source("penguin-mass-by-sex").unwrap();
    let results = check_frames_and_get_results(&mut session);
    assert_eq!((&results["outcome"], &results["groupNames"][1]["key"]), (&"mean".into(), &"category.male".into()));
    assert_number(&results["groups"][1]["summary"]["sd"], 787.628_884_158_174);
    let error = session.set("outcome", 0, &[0.0], MatrixForm::Declared, Phase::Finished).unwrap_err();
    assert_eq!(to_json(&error)["args"][1]["key"], "invalid.binary");

    session.select_source("insects-by-spray").unwrap();
    set_parameter(&mut session, "group-b", &[2.0]);
    set_parameter(&mut session, "group-a", &[2.0]);
    let names = &check_frames_and_get_results(&mut session)["groupNames"];
    assert_eq!((&names[0]["key"], &names[1]["key"]), (&"category.C".into(), &"category.A".into()));

    let groups: Vec<f64> = (0..12).map(|row| f64::from(row % 2)).collect();
    let counts = vec![0.0, 1.0, 2.0, 3.0, 1.0, 0.0, 0.0, 4.0, 3.0, 2.0, 1.0, 2.0];
    load_columns(&mut session, &[groups.clone(), counts.clone()]);
    assert_eq!(check_frames_and_get_results(&mut session)["outcome"], "rate");
    load_columns(&mut session, &[groups, counts.iter().map(|count| 500.0 * count).collect()]);
    assert_eq!(check_frames_and_get_results(&mut session)["outcome"], "mean");
}

#[test]
fn counts_can_be_typed_in_any_order_and_dragged() {
    let mut session = open_demo("ab-test");
    set_parameter(&mut session, "successes-a", &[1200.0]);
    assert!(check_frames_and_get_results(&mut session)["probabilityGreater"].is_null());
    assert_eq!(session.metadata().notes[0].key, "invalid.in-group");
    set_parameter(&mut session, "trials-a", &[10_000.0]);
    check_frames_and_get_results(&mut session);
    let position = session.focus_target("data", 0).unwrap();
    session.press(&create_pointer("data", position)).unwrap();
    session.drag([0.15, position[1]]).unwrap();
    session.release().unwrap();
    assert_eq!(check_frames_and_get_results(&mut session)["groups"][0]["summary"]["sum"], 1500.0);
}

#[test]
fn degenerate_groups_are_drawn_and_invalid_ones_rejected() {
    let tables: [&[&[f64]]; 6] = [
        &[&[0.0], &[7.5]],
        &[&[0.0, 1.0, 0.0, 1.0], &[7.5, 7.5, 7.5, 7.5]],
        &[&[0.0, 1.0, 0.0, 1.0], &[-1e100, 1e-100, 1e100, 2e-100]],
        &[&[0.0, 1.0], &[0.0, 1e11], &[1e11, 1e11]],
        &[&[0.0, 1.0], &[0.0, 0.0], &[0.0, 0.25]],
        &[&[3.0, 5.0], &[1.0, 2.0], &[2.0, 1e9], &[1.0, 1e-9]],
    ];
    let mut session = open_demo("ab-test");
    for table in tables {
        load_columns(&mut session, &table.iter().map(|column| column.to_vec()).collect::<Vec<_>>());
        check_frames_and_get_results(&mut session);
    }
    let invalid = Dataset::with_literal_names(&["a".into(), "b".into()], &[], vec![vec![0.0, 0.5], vec![1.0, 2.0]]);
    assert_eq!(session.load(&invalid).unwrap_err().key, "problem.in-row");
}

#[test]
fn the_curves_of_the_difference_and_the_lift_are_within_a_tenth_of_a_pixel_of_their_densities() {
    const PANEL_HEIGHT: f64 = 400.0;
    let mut rng = Rng::new(13, 0, 0);
    let mut session = open_demo("ab-test");
    for _ in 0..40 {
        // With small shapes the difference has a pole or a kink at 0, and the lift has a heavy tail.
        let prior = [0.3, 0.5, 1.0, 2.0][(4.0 * rng.uniform()) as usize];
        let posteriors = ["a", "b"].map(|side| {
            let trials = libm::pow(1000.0, rng.uniform().powi(2)).floor();
            let successes = (trials * rng.uniform()).round();
            for (key, value) in [("prior", prior), ("trials", trials), ("successes", successes)] {
                set_parameter(&mut session, &format!("{key}-{side}"), &[value]);
            }
            Beta::new(prior + successes, prior + trials - successes).unwrap()
        });
        let pair = IndependentPair::from_betas(posteriors).unwrap();
        let frame = session.frame(session.step_count().into(), &Viewport::default());
        for (id, contrast) in [("difference", Contrast::difference(pair)), ("lift", Contrast::relative_lift(pair))] {
            let panel = frame.panels.iter().find(|panel| panel.id == id).unwrap();
            let lines = panel.marks.iter().filter(|mark| mark.shape == Shape::Line);
            let curve = lines.filter(|mark| mark.style.role == ColorRole::Posterior).max_by_key(|mark| mark.xy.0.len());
            for &[x, y] in curve.unwrap().xy.0.as_chunks::<2>().0.iter().filter(|point| point[1] < panel.y.max) {
                let pixel_error = PANEL_HEIGHT * (y - contrast.log_density(x).exp()).abs() / panel.y.max;
                assert!(pixel_error < 0.1, "{id} of {posteriors:?} at {x}: {pixel_error} px");
            }
        }
    }
}
