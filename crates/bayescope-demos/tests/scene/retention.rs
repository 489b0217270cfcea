//! What the user set or loaded survives changes of data and of size.

use bayescope_scene::{ColorRole, Dataset, Group, MatrixForm, Message, Phase, Session, SliderValue, Viewport};
use serde_json::json;

use crate::support::{
    create_link, create_pointer, erase_last_point, get_control_values, get_final_results, get_results,
    list_demos_with_data, list_tested_demos, load_columns, make_columns, open_demo, open_link, set_parameter,
};

const SEVEN_HEADS: [f64; 10] = [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0];

fn get_values(session: &Session, key: &str) -> Vec<f64> {
    session.metadata().controls.iter().filter(|control| control.key == key).flat_map(get_control_values).collect()
}

fn get_group_values(session: &Session, groups: &[Group]) -> Vec<Vec<f64>> {
    session
        .metadata()
        .controls
        .iter()
        .filter(|control| groups.contains(&control.group))
        .map(get_control_values)
        .collect()
}

/// Another valid value for a control. A probability is halved, since it cannot grow by 1.
fn change_value(entry: SliderValue) -> f64 {
    let is_probability = !entry.integer && entry.min >= 0.0 && entry.max == 1.0 && entry.value > 0.0;
    if is_probability { entry.value / 2.0 } else { entry.value + 1.0 }
}

fn has_note(session: &Session, key: &str) -> bool {
    session.metadata().notes.iter().any(|note| note.key == key)
}

fn load_categories(session: &mut Session, categories: &[&str]) {
    let names: Vec<String> = categories.iter().map(|&name| name.into()).collect();
    let column = (0..names.len()).map(|index| index as f64).collect();
    session.load(&Dataset::with_literal_names(&["x".into()], &names, vec![column])).unwrap();
}

#[test]
fn beta_2_2_and_seven_heads_in_ten_give_beta_9_5() {
    let mut by_control = open_demo("bernoulli");
    set_parameter(&mut by_control, "prior-a", &[2.0]);
    set_parameter(&mut by_control, "prior-b", &[2.0]);
    let by_link = open_link(&create_link(&by_control));
    let by_version_1_link = open_link("AQEAAAABYAFgAbIJAcAlAfAEAQABAAAAAEOTNWkz");
    for mut session in [by_control, by_link, by_version_1_link] {
        load_columns(&mut session, &[SEVEN_HEADS.to_vec()]);
        assert_eq!(get_final_results(&mut session)["posterior"], json!({ "family": "beta", "a": 9.0, "b": 5.0 }));
    }
}

#[test]
fn every_value_of_the_prior_and_the_model_survives_every_source_once_set() {
    for demo in list_demos_with_data() {
        let metadata = open_demo(demo).metadata();
        let columns = make_columns(&open_demo(demo), 0);
        for control in metadata.controls.iter().filter(|control| matches!(control.group, Group::Prior | Group::Model)) {
            // The data determine the number of categories, and an A/B test's model and with it the visible controls.
            // A `role` describes a column of one table.
            // An unlisted control only restates listed ones.
            if matches!((demo, control.key), ("categorical", "k") | ("ab-test", _) | ("glm", "role"))
                || !control.is_listed
            {
                continue;
            }
            let context = format!("{demo} {}", control.key);
            let mut expected = get_control_values(control);
            expected[0] = change_value(control.entries[0]);
            let mut session = open_demo(demo);
            set_parameter(&mut session, control.key, &expected);
            load_columns(&mut session, &columns);
            assert_eq!(get_values(&session, control.key), expected, "{context}");
            assert!(session.metadata().can_scale_prior && has_note(&session, "note.prior-kept"), "{context}");
            session = open_link(&create_link(&session));
            for source in metadata.builtin_datasets.first().into_iter().chain([&"simulated"]) {
                session.select_source(source).unwrap();
                assert_eq!(get_values(&session, control.key), expected, "{context} on {source}");
            }
        }
    }
}

#[test]
fn an_untouched_default_is_scaled_and_the_button_scales_a_set_prior_undoably() {
    let groups = [Group::Prior, Group::Model];
    for demo in list_demos_with_data() {
        let [first, second] = [0, 1].map(|variant| make_columns(&open_demo(demo), variant));
        let mut fresh = open_demo(demo);
        load_columns(&mut fresh, &second);
        let scaled = get_group_values(&fresh, &groups);

        let mut session = open_demo(demo);
        load_columns(&mut session, &first);
        session = open_link(&create_link(&session));
        load_columns(&mut session, &second);
        assert_eq!(get_group_values(&session, &groups), scaled, "{demo}");
        assert!(!session.metadata().can_scale_prior && has_note(&session, "note.suited"), "{demo}");

        let prior = session.metadata().controls.into_iter().find(|control| control.group == Group::Prior).unwrap();
        set_parameter(
            &mut session,
            prior.key,
            &get_control_values(&prior).iter().map(|value| value * 2.0).collect::<Vec<_>>(),
        );
        let before = create_link(&session);
        session.scale_prior().unwrap();
        assert_eq!(create_link(&session), create_link(&fresh), "{demo}");
        session.undo().unwrap();
        assert_eq!(create_link(&session), before, "{demo}");
    }
}

#[test]
fn the_default_of_a_version_1_link_counts_as_untouched() {
    let mut sessions = [open_link("AQYAAAABAAEwATABMAGwCQEyAcAlAdACAQABAAAAAEbMvAoz"), open_demo("gaussian")];
    for session in &mut sessions {
        session.select_source("michelson").unwrap();
    }
    assert_eq!(create_link(&sessions[0]), create_link(&sessions[1]));
}

#[test]
fn a_prior_from_a_drag_or_a_preset_is_retained_while_a_known_quantity_is_scaled() {
    let mut dragged = open_demo("gaussian-mean");
    let panel = dragged.frame(0.0, &Viewport::default()).panels.iter().find(|panel| panel.id == "prior").unwrap();
    let handle = panel.handles.iter().rfind(|handle| handle.role == ColorRole::Prior).unwrap();
    let position = [handle.x, handle.y];
    dragged.press(&create_pointer("prior", position)).unwrap();
    dragged.drag([position[0] + 10.0, position[1]]).unwrap();
    dragged.release().unwrap();
    let mut preset = open_demo("gaussian-mean");
    preset.load_preset(Some("wrong-prior")).unwrap();

    for mut session in [dragged, preset] {
        let prior = get_group_values(&session, &[Group::Prior]);
        let precision = get_values(&session, "precision");
        session.select_source("michelson").unwrap();
        assert_eq!(get_group_values(&session, &[Group::Prior]), prior);
        assert_ne!(get_values(&session, "precision"), precision);
    }
}

#[test]
fn a_prior_for_another_dimension_is_noted_and_later_restored() {
    let mut session = open_demo("mv-gaussian");
    set_parameter(&mut session, "prior-mean", &[3.0, 70.0]);
    set_parameter(&mut session, "prior-beta", &[5.0]);
    let expected = get_group_values(&session, &[Group::Prior]);
    session.select_source("penguins").unwrap();
    assert!(has_note(&session, "note.prior-inactive"));
    assert_eq!((get_values(&session, "prior-mean").len(), get_values(&session, "prior-beta")), (4, vec![5.0]));

    session = open_link(&create_link(&session));
    session.select_source("old-faithful").unwrap();
    assert_eq!(get_group_values(&session, &[Group::Prior]), expected);
    assert!(!has_note(&session, "note.prior-inactive"));
}

#[test]
fn a_pseudo_count_follows_its_category() {
    let mut session = open_demo("categorical");
    set_parameter(&mut session, "k", &[3.0]);
    load_categories(&mut session, &["blue", "green", "red"]);
    assert!(!has_note(&session, "note.prior-inactive"));
    set_parameter(&mut session, "prior-alpha", &[5.0, 3.0, 2.0]);
    load_categories(&mut session, &["amber", "blue", "green", "red"]);
    assert_eq!(get_values(&session, "prior-alpha"), [2.0, 5.0, 3.0, 2.0]);
    load_categories(&mut session, &["green", "red"]);
    assert_eq!(get_values(&session, "prior-alpha"), [3.0, 2.0]);
    assert!(has_note(&session, "note.prior-inactive"));
}

#[test]
fn lowering_a_size_and_raising_it_again_loses_nothing() {
    let mut categorical = open_demo("categorical");
    set_parameter(&mut categorical, "k", &[5.0]);
    set_parameter(&mut categorical, "prior-alpha", &[1.0, 2.0, 3.0, 4.0, 5.0]);
    for category in [4, 0, 3, 1, 4] {
        categorical.observe(category).unwrap();
    }
    let mut regression = open_demo("linear-regression");
    set_parameter(&mut regression, "prior-mean", &[1.0, 2.0, 3.0, 4.0, 5.0]);
    let mut mixture = open_demo("gaussian-mixture");
    set_parameter(&mut mixture, "true-k", &[5.0]);
    mixture.set("true-mean", 4, &[7.0, 8.0], MatrixForm::Declared, Phase::Finished).unwrap();

    for (mut session, key) in [(categorical, "k"), (regression, "size"), (mixture, "true-k")] {
        let expected = get_results(&mut session, 20);
        for phase in [Phase::InProgress, Phase::Finished] {
            for size in [4.0, 2.0, 3.0, 6.0, 2.0] {
                session.set(key, 0, &[size], MatrixForm::Declared, phase).unwrap();
            }
            if phase == Phase::Finished {
                session = open_link(&create_link(&session));
            }
            set_parameter(&mut session, key, &[5.0]);
            assert!(get_results(&mut session, 20) == expected, "{key}, {phase:?}");
        }
    }
}

#[test]
fn linked_and_loaded_data_stay_available_with_their_edits() {
    let mut sender = open_demo("gaussian");
    load_columns(&mut sender, &[vec![1.0, 2.0, 4.0]]);
    let mut session = open_link(&create_link(&sender));
    assert_eq!((session.metadata().selected_source, session.metadata().own_sources), ("linked", vec!["linked"]));
    assert_eq!(session.select_source("loaded"), Err("problem.unknown".into()));
    load_columns(&mut session, &[vec![10.0, 20.0, 40.0]]);
    erase_last_point(&mut session);
    session.select_source("michelson").unwrap();
    session.load_preset(Some("outlier")).unwrap();
    assert_eq!(session.metadata().own_sources, ["linked", "loaded"]);
    for (source, expected) in [("linked", json!([[1.0, 2.0, 4.0]])), ("loaded", json!([[10.0, 20.0]]))] {
        session.select_source(source).unwrap();
        assert_eq!(session.metadata().selected_source, source);
        assert_eq!(get_final_results(&mut session)["data"], expected);
    }
}

#[test]
fn results_name_their_columns_and_categories() {
    let mut session = open_demo("bernoulli");
    let categories = ["not improved", "improved"];
    session
        .load(&Dataset::with_literal_names(
            &["result".into()],
            &categories.map(String::from),
            vec![SEVEN_HEADS.to_vec()],
        ))
        .unwrap();
    let results = get_final_results(&mut session);
    assert_eq!(results["columnNames"], json!([Message::literal("result")]));
    assert_eq!(results["categoryNames"], json!(categories.map(Message::literal)));
}

#[test]
fn toggling_substeps_stays_on_the_iteration() {
    let mut session = open_demo("poisson-mixture");
    session.frame(7.0, &Viewport::default());
    // Gibbs sampling shows an iteration in two steps.
    assert_eq!(set_parameter(&mut session, "slow", &[1.0]), Some(14));
    session.frame(13.0, &Viewport::default());
    assert_eq!(set_parameter(&mut session, "slow", &[0.0]), Some(7));
}

#[test]
fn the_slider_for_n_starts_at_0() {
    let mut session = open_demo("bernoulli");
    set_parameter(&mut session, "n", &[0.0]);
    let entry = session.metadata().controls.into_iter().find(|control| control.key == "n").unwrap().entries[0];
    assert_eq!((entry.value, entry.min, entry.log, entry.integer), (0.0, 0.0, true, true));
}

#[test]
fn a_preset_is_recognized_until_it_is_changed() {
    for demo in list_tested_demos() {
        let mut session = open_demo(demo);
        for preset in session.metadata().presets {
            session.load_preset(Some(preset)).unwrap();
            assert_eq!(session.metadata().preset, Some(preset), "{demo}");
            let is_changeable = |control: &bayescope_scene::Control| control.group == Group::Prior;
            if let Some(prior) = session.metadata().controls.into_iter().find(is_changeable) {
                set_parameter(
                    &mut session,
                    prior.key,
                    &prior.entries.iter().copied().map(change_value).collect::<Vec<_>>(),
                );
                assert_eq!(session.metadata().preset, None, "{demo} {preset}");
            }
        }
    }
}

#[test]
fn simulated_data_get_their_default_run_back_after_real_data() {
    for demo in list_tested_demos().filter(|demo| ["hmm", "tensor-factorization", "ppca", "nmf"].contains(demo)) {
        let mut session = open_demo(demo);
        let read_run = |session: &Session| ["start", "iterations", "by-count"].map(|key| get_values(session, key));
        let (expected, columns) = (read_run(&session), make_columns(&session, 0));
        load_columns(&mut session, &columns);
        assert_ne!(read_run(&session), expected, "{demo}");
        session.select_source("simulated").unwrap();
        assert_eq!(read_run(&session), expected, "{demo}");
    }
}
