//! Typed summaries in place of data, and clearing the data.

use bayescope::Rng;
use bayescope_scene::{ColorRole, Exercise, Language, LinkData, Viewport};
use serde_json::json;

use crate::frame_inspection::read_setting;
use crate::support::{
    assert_close, check_text, create_link, create_pointer, draw_and_check, get_final_results, get_results,
    list_tested_demos, load_columns, open_demo, open_link, open_summary,
};

fn summarize_values(kind: &str, values: &[f64]) -> Vec<f64> {
    let (n, sum) = (values.len() as f64, values.iter().sum::<f64>());
    let count = |expected: u8| values.iter().filter(|&&value| value == f64::from(expected)).count() as f64;
    match kind {
        "counts" => (0..4).map(count).collect(),
        "frequencies" => (0..4).flat_map(|value| [value.into(), count(value)]).collect(),
        "moments" => vec![n, sum / n, (values.iter().map(|x| (x - sum / n).powi(2)).sum::<f64>() / (n - 1.0)).sqrt()],
        _ => vec![n, sum],
    }
}

#[test]
fn a_summary_gives_the_posterior_of_its_data_and_survives_any_link() {
    let mut rng = Rng::new(1, 0, 0);
    for (demo, kind, value_count) in [
        ("bernoulli", "trials", 2),
        ("categorical", "counts", 4),
        ("poisson", "total", 4),
        ("poisson", "frequencies", 4),
        ("gaussian-mean", "moments", 4),
        ("gaussian-precision", "moments", 4),
        ("gaussian", "moments", 4),
        ("gaussian", "frequencies", 4),
    ] {
        for extra_count in [0, 5, 300] {
            let extra = (0..extra_count).map(|_| (rng.bits() % value_count) as f64);
            let values: Vec<_> = (0..value_count).map(|value| value as f64).chain(extra).collect();
            let mut loaded = open_demo(demo);
            load_columns(&mut loaded, std::slice::from_ref(&values));
            let typed = open_summary(demo, kind, &summarize_values(kind, &values));
            let mut typed = open_link(&typed.link(0, Language::Unset, LinkData::Omit));
            draw_and_check(&mut typed, f64::MAX, demo);
            let [actual, expected] = [&mut typed, &mut loaded].map(get_final_results);
            assert_eq!(actual["n"], expected["n"]);
            assert_eq!(actual["summary"].is_null(), kind == "frequencies");
            for (index, interval) in expected["intervals"].as_array().unwrap().iter().enumerate() {
                for field in ["low", "high"] {
                    assert_close(&actual["intervals"][index][field], interval[field].as_f64().unwrap(), 1e-9);
                }
            }
            if kind == "total" {
                assert!(actual["logEvidence"].is_null());
            } else {
                assert_close(&actual["logEvidence"], expected["logEvidence"].as_f64().unwrap(), 1e-9);
            }
        }
    }
}

#[test]
fn the_rows_of_a_frequency_table_keep_their_order() {
    let mut session = open_summary("poisson", "frequencies", &[0.0, 3.0, 1.0, 3.0, 5.0, 2.0]);
    // Links store a step, so this recorded order must never change.
    assert_eq!(get_final_results(&mut session)["data"], json!([[1.0, 5.0, 0.0, 1.0, 0.0, 0.0, 5.0, 1.0]]));
}

#[test]
fn observations_add_to_a_summary_of_billions() {
    let mut session = open_summary("bernoulli", "trials", &[5e9, 1e9]);
    session.observe(1).unwrap();
    draw_and_check(&mut session, 0.5, "billions");
    let results = get_final_results(&mut open_link(&create_link(&session)));
    assert_eq!(results["posterior"], json!({ "family": "beta", "a": 1e9 + 2.0, "b": 4e9 + 1.0 }));
    assert_eq!((&results["summary"], &results["data"]), (&json!({ "n": 5e9, "sum": 1e9 }), &json!([[1.0]])));
}

#[test]
fn extreme_summaries_are_drawn() {
    for (demo, kind, numbers) in [
        ("bernoulli", "trials", &[1e12, 0.0][..]),
        ("bernoulli", "trials", &[1.0, 1.0]),
        ("categorical", "counts", &[0.0, 0.0]),
        ("categorical", "counts", &[1e12, 0.0, 1.0]),
        ("poisson", "total", &[1.0, 0.0]),
        ("poisson", "total", &[1e6, 1e15]),
        ("gaussian", "moments", &[1.0, 5.0, 0.0]),
        ("gaussian", "moments", &[1e12, -1e90, 1e90]),
        ("gaussian-mean", "moments", &[2.0, 1e9, 1e-9]),
        ("gaussian-precision", "moments", &[50.0, 0.0, 0.0]),
        ("poisson-mixture", "frequencies", &[7.0, 1.0]),
    ] {
        let context = format!("{demo} {numbers:?}");
        let mut session = open_summary(demo, kind, numbers);
        draw_and_check(&mut session, 1.0, &context);
        for index in 0..session.metadata().quantities.len() {
            session.set_question(index, 4).unwrap();
            draw_and_check(&mut session, 1.0, &context);
        }
    }
}

#[test]
fn an_invalid_summary_is_refused_and_changes_nothing() {
    for (demo, kind, numbers, expected_key) in [
        ("bernoulli", "trials", &[10.0, 11.0][..], "problem.summary-whole"),
        ("bernoulli", "trials", &[10.5, 1.0], "problem.summary-whole"),
        ("bernoulli", "moments", &[10.0, 0.5, 0.5], "problem.summary-kind"),
        ("categorical", "counts", &[3.0], "problem.summary-categories"),
        ("gaussian", "moments", &[10.0, 0.0, -1.0], "problem.summary-between"),
        ("gaussian", "moments", &[10.0, f64::NAN, 1.0], "problem.summary-between"),
        ("poisson", "frequencies", &[1.0, 4e6, 2.0, 4e6], "problem.summary-whole"),
        ("poisson", "frequencies", &[1.5, 4.0], "problem.summary-whole"),
        ("poisson-mixture", "total", &[10.0, 4.0], "problem.summary-kind"),
        ("mv-gaussian", "frequencies", &[1.0, 4.0], "problem.summary-kind"),
    ] {
        let mut session = open_demo(demo);
        let error = session.set_summary(kind, numbers).unwrap_err();
        assert_eq!(error.key, expected_key, "{demo} {numbers:?}");
        check_text(demo, &error, demo);
        assert!(!session.metadata().can_undo);
    }
}

#[test]
fn a_locked_summary_cannot_be_replaced() {
    let mut session = open_summary("bernoulli", "trials", &[10.0, 7.0]);
    session.set_exercise(Exercise(Exercise::LOCK_DATA)).unwrap();
    assert_eq!(session.set_summary("trials", &[10.0, 8.0]).unwrap_err().key, "problem.data-locked");
    assert_eq!(session.clear_data().unwrap_err().key, "problem.data-locked");
}

#[test]
fn clearing_removes_the_data_and_the_truth_and_keeps_the_prior() {
    for demo in list_tested_demos() {
        let mut session = open_demo(demo);
        let panels = &session.frame(0.0, &Viewport::default()).panels;
        let Some(panel_id) = panels.iter().find(|panel| panel.interaction.points.is_some()).map(|panel| panel.id)
        else {
            continue;
        };
        let (link, model) = (create_link(&session), get_results(&mut session, 0)["model"].clone());
        session.clear_data().unwrap();
        let results = get_results(&mut session, 0);
        assert_eq!(results["data"][0], json!([]), "{demo}");
        // The prior of `glm` is a function of its rows, so there is none without them.
        assert_eq!(results["model"], if demo == "glm" { json!(null) } else { model }, "{demo}");
        for fraction in [0.45, 0.6, 0.3] {
            let t = session.step_count().min(3).into();
            draw_and_check(&mut session, t, demo);
            let panels = &session.frame(t, &Viewport::default()).panels;
            assert!(panels.iter().flat_map(|panel| &panel.marks).all(|mark| mark.style.role != ColorRole::Truth));
            let domain = panels.iter().find(|panel| panel.id == panel_id).unwrap().domain();
            session.press(&create_pointer(panel_id, domain.map(|range| range.lerp(fraction)))).unwrap();
            session.release().unwrap();
        }
        let results = get_results(&mut session, 3);
        assert_eq!(results["data"][0].as_array().unwrap().len(), 3, "{demo}");
        assert_eq!(get_results(&mut open_link(&create_link(&session)), 3), results, "{demo}");
        while session.metadata().can_undo {
            session.undo().unwrap();
        }
        assert_eq!(create_link(&session), link, "{demo}");
    }
}

#[test]
fn cleared_data_keep_only_rounded_axes_and_can_be_selected_again() {
    let mut session = open_demo("gaussian");
    load_columns(&mut session, &[vec![101.37, 150.0, 198.61]]);
    let prior_mean = read_setting(&session, "prior-mean");
    session.clear_data().unwrap();
    assert_eq!(session.metadata().summary.unwrap().numbers, [100.0, 200.0]);
    assert_eq!(read_setting(&session, "prior-mean"), prior_mean);
    session.select_source("loaded").unwrap();
    assert_eq!(session.step_count(), 3);
}
