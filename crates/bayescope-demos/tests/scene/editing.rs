//! Invariants under edits, in every conjugate demo.

use bayescope_scene::{Dataset, Group, MatrixForm, Phase, Session, Viewport};
use serde_json::Value;

use crate::support::{create_pointer, get_control_values, get_results, list_tested_demos, open_demo};

/// The demos with data and a pin, except `glm`, whose steps add no observations and whose posterior is sampled.
fn list_conjugate_demos() -> impl Iterator<Item = (&'static str, Session)> {
    list_tested_demos()
        .filter(|&demo| demo != "glm")
        .map(|demo| (demo, open_demo(demo)))
        .filter(|(_, session)| session.metadata().pinned.and(session.metadata().schema).is_some())
}

#[test]
fn a_larger_n_or_another_prior_keeps_the_simulated_points() {
    for (demo, mut session) in list_conjugate_demos() {
        let step_count = session.step_count();
        let before = get_results(&mut session, step_count);
        session.set("n", 0, &[f64::from(step_count) * 3.0], MatrixForm::Declared, Phase::Finished).unwrap();
        assert!(get_results(&mut session, step_count) == before, "{demo}");

        let prior = session.metadata().controls.into_iter().find(|control| control.group == Group::Prior).unwrap();
        let mut numbers = get_control_values(&prior);
        numbers[0] += 1.0;
        session.set(prior.key, 0, &numbers, MatrixForm::Declared, Phase::Finished).unwrap();
        let after = get_results(&mut session, step_count);
        assert!(after["data"] == before["data"] && after["posterior"] != before["posterior"], "{demo}");
    }
}

#[test]
fn deleting_a_far_outlier_restores_the_results_exactly() {
    let get_fields = |results: &Value| ["posterior", "predictive", "logEvidence"].map(|field| results[field].clone());
    for (demo, mut session) in list_conjugate_demos() {
        let schema = session.metadata().schema.unwrap();
        if !session.metadata().observations.is_empty() {
            continue;
        }
        let make_column = |column: usize| (0..30).map(|row| ((row * (column + 2)) % 7) as f64).chain([1e9]).collect();
        let names = vec!["a".into(); schema.default_column_count];
        session
            .load(&Dataset::with_literal_names(
                &names,
                &[],
                (0..schema.default_column_count).map(make_column).collect(),
            ))
            .unwrap();
        let before = get_results(&mut session, 30);

        let id = session.frame(31.0, &Viewport::default()).panels[0].id;
        let handle_count = session.frame(31.0, &Viewport::default()).panels[0].handles.len();
        let outlier = session.focus_target(id, handle_count as i32).unwrap();
        session.erase(&create_pointer(id, outlier)).unwrap();
        session.release().unwrap();
        assert_eq!(session.step_count(), 30, "{demo}");
        assert_eq!(get_fields(&get_results(&mut session, 30)), get_fields(&before), "{demo}");
    }
}

/// Precisions depend on the number of points alone.
#[test]
fn the_default_mv_gaussian_mean_scene_ends_at_the_known_precisions() {
    let results = get_results(&mut open_demo("mv-gaussian-mean"), 300);
    for (distribution, expected, tolerance) in [
        ("posterior", [0.342_957_14, 0.085_714_29, 0.085_714_29, 0.771_528_57], 1e-8),
        ("predictive", [0.001_139_061_4, 0.000_284_765_1, 0.000_284_765_1, 0.002_562_886_7], 1e-10),
    ] {
        for (index, expected) in expected.into_iter().enumerate() {
            let entry = results[distribution]["precision"][index / 2][index % 2].as_f64().unwrap();
            assert!((entry - expected).abs() < tolerance, "{distribution}: {entry} is not {expected}");
        }
    }
}
