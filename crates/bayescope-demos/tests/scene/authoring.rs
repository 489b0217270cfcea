//! Parameters by key, and exercise mode.

use bayescope_scene::{ClickAction, ColorRole, Dataset, Exercise, Group, MatrixForm, Phase, Session, Shape, Viewport};
use serde_json::Value;

use crate::support::{
    create_link, create_pointer, get_results, list_demos_with_data, list_tested_demos, make_columns, open_demo,
    open_link, open_presets, set_parameter, to_json,
};

const STEP: u32 = 3;

fn list_values(session: &Session) -> Vec<(&'static str, Vec<f64>)> {
    session.list_parameters().into_iter().map(|parameter| (parameter.key, parameter.instances.concat())).collect()
}

fn get_value(session: &Session, key: &str) -> Vec<f64> {
    list_values(session).into_iter().find(|(other, _)| *other == key).unwrap().1
}

fn draw_frame(session: &mut Session) -> Value {
    to_json(session.try_frame(STEP.into(), &Viewport::default()).unwrap())
}

fn open_exercise(demo: &str, bits: u8) -> Session {
    let mut session = open_demo(demo);
    session.set_exercise(Exercise(bits)).unwrap();
    open_link(&create_link(&session))
}

#[test]
fn setting_the_listed_parameters_in_reverse_order_reproduces_a_preset() {
    for demo in list_tested_demos() {
        for (name, preset) in open_presets(demo) {
            if preset.metadata().source != "simulated" {
                continue;
            }
            let expected = list_values(&preset);
            let assignments: Vec<_> = expected.iter().rev().map(|(key, values)| (*key, &values[..])).collect();
            let mut session = open_demo(demo);
            session.set_parameters(&assignments).unwrap_or_else(|error| panic!("{name}: {error:?}"));
            for ((key, actual), (_, expected)) in list_values(&session).iter().zip(&expected) {
                let is_close = |(a, b): (&f64, &f64)| a == b || (a - b).abs() <= 1e-9 * b.abs();
                let matches = actual.len() == expected.len() && actual.iter().zip(expected).all(is_close);
                assert!(matches, "{name}: {key} is {actual:?}, not {expected:?}");
            }
            session.undo().unwrap();
            assert_eq!(create_link(&session), create_link(&open_demo(demo)), "{name}");
        }
    }
}

#[test]
fn a_rejected_assignment_names_its_key_and_changes_nothing() {
    let mut session = open_demo("bernoulli");
    let link = create_link(&session);
    for (key, values) in [("prior-b", &[-1.0][..]), ("prior-b", &[1.0, 2.0]), ("n", &[f64::NAN]), ("nope", &[1.0])] {
        let error = session.set_parameters(&[("prior-a", &[5.0]), (key, values)]).unwrap_err();
        assert_eq!(to_json(&error)["args"][0]["args"][0], key);
        assert_eq!(create_link(&session), link);
    }
}

#[test]
fn a_matrix_can_be_given_as_its_inverse() {
    let mut session = open_demo("mv-gaussian");
    session.set_parameters(&[("true-covariance.inverse", &[4.0, 0.0, 0.0, 0.25])]).unwrap();
    assert_eq!(get_value(&session, "true-covariance"), [0.25, 0.0, 0.0, 4.0]);
}

#[test]
fn a_parameter_set_to_its_default_survives_new_data() {
    for key in ["precision", "sd", "prior-mean", "prior-sd"] {
        let mut session = open_demo("gaussian-mean");
        let default = get_value(&session, key);
        session.set_parameters(&[(key, &default)]).unwrap();
        session.select_source("michelson").unwrap();
        assert_eq!(get_value(&session, key), default, "{key}");
    }
}

#[test]
fn a_hidden_truth_leaves_no_mark_or_control_and_reveal_restores_the_frame() {
    for demo in list_demos_with_data() {
        let mut session = open_exercise(demo, Exercise::HIDE_TRUTH);
        let frame = draw_frame(&mut session).to_string();
        assert!(!frame.contains("truth") && !frame.contains("true-"), "{demo}");
        let is_disclosed = |group, role| group == Group::Truth && role != ColorRole::Data;
        assert!(!session.metadata().controls.iter().any(|control| is_disclosed(control.group, control.role)), "{demo}");
        session.set_revealed(true).unwrap();
        assert_eq!(draw_frame(&mut open_link(&create_link(&session))), draw_frame(&mut open_demo(demo)), "{demo}");
    }
}

#[test]
fn with_no_data_a_frame_does_not_depend_on_a_hidden_truth() {
    for (demo, key, values) in [
        ("bernoulli", "true-mean", &[0.9][..]),
        ("poisson", "true-rate", &[70.0]),
        ("gaussian", "true-mean", &[5000.0]),
        ("gaussian-precision", "true-precision", &[40.0]),
        ("mv-gaussian-mean", "true-mean", &[-900.0, 700.0]),
        ("linear-regression", "true-weights", &[90.0, 8.0, 7.0, 6.0]),
    ] {
        let mut session = open_exercise(demo, Exercise::HIDE_TRUTH);
        set_parameter(&mut session, "n", &[0.0]);
        let expected = draw_frame(&mut session);
        set_parameter(&mut session, key, values);
        assert_eq!(draw_frame(&mut session), expected, "{demo}");
    }
}

#[test]
fn hidden_answers_leave_no_text_that_depends_on_the_prior() {
    /// The numbers of every message and equation in `value`.
    fn collect_numbers(value: &Value, numbers: &mut Vec<f64>) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| collect_numbers(item, numbers)),
            Value::Object(fields) => {
                let arguments = ["args", "values"].iter().filter_map(|name| fields.get(*name)?.as_array());
                numbers.extend(arguments.flatten().filter_map(Value::as_f64));
                fields.values().for_each(|field| collect_numbers(field, numbers));
            }
            _ => {}
        }
    }
    let list_shown_numbers = |session: &mut Session| {
        let mut numbers = Vec::new();
        let mut frame = draw_frame(session);
        // The prior's own panel shows what the user has set.
        frame["panels"].as_array_mut().unwrap().retain(|panel| panel["id"] != "prior");
        collect_numbers(&frame, &mut numbers);
        numbers
    };
    for demo in list_demos_with_data() {
        let mut session = open_exercise(demo, Exercise::HIDE_ANSWERS);
        let expected = list_shown_numbers(&mut session);
        let controls = session.metadata().controls;
        let Some(prior) = controls.iter().find(|control| control.group == Group::Prior && control.inverse.is_empty())
        else {
            continue;
        };
        set_parameter(
            &mut session,
            prior.key,
            &prior.entries.iter().map(|entry| entry.value * 1.01 + 0.01).collect::<Vec<_>>(),
        );
        assert_eq!(list_shown_numbers(&mut session), expected, "{demo}");
        assert!(list_shown_numbers(&mut open_demo(demo)).len() > expected.len(), "{demo}");
    }
}

#[test]
fn hidden_answers_keep_the_curve_and_omit_its_interval_bar() {
    let mut session = open_exercise("bernoulli", Exercise::HIDE_ANSWERS);
    let frame = session.frame(STEP.into(), &Viewport::default());
    let marks = &frame.panels.iter().find(|panel| panel.id == "posterior").unwrap().marks;
    let shapes: Vec<_> =
        marks.iter().filter(|mark| mark.style.role == ColorRole::Posterior).map(|mark| mark.shape).collect();
    assert!(shapes.contains(&Shape::Area) && !shapes.contains(&Shape::Dots), "{shapes:?}");
}

#[test]
fn no_user_action_changes_locked_data() {
    for demo in list_demos_with_data() {
        let unlocked = open_demo(demo).metadata();
        let mut session = open_exercise(demo, Exercise::LOCK_DATA);
        let expected = get_results(&mut session, STEP)["data"].clone();
        let frame = session.frame(STEP.into(), &Viewport::default());
        assert!(frame.panels.iter().all(|panel| panel.click != ClickAction::Add), "{demo}");
        let Some(panel) = frame.panels.first() else { continue };
        let pointer = create_pointer(panel.id, [&panel.x, &panel.y].map(|axis| axis.min.midpoint(axis.max)));
        for change in [Session::press, Session::spray, Session::erase] {
            change(&mut session, &pointer).ok();
            session.release().unwrap();
        }
        session.observe(0).ok();
        session.clear_data().ok();
        session.set("seed", 0, &[99.0], MatrixForm::Declared, Phase::Finished).ok();
        for dataset in unlocked.builtin_datasets {
            assert_eq!(session.select_source(dataset).unwrap_err().key, "problem.data-locked", "{demo}");
        }
        assert_eq!(get_results(&mut session, STEP)["data"], expected, "{demo}");
    }
}

#[test]
fn an_author_can_replace_locked_data_and_undo_cannot_restore_them() {
    let mut session = open_exercise("poisson", Exercise::LOCK_DATA);
    let columns = make_columns(&session, 0);
    let dataset = Dataset::with_literal_names(&["x".into()], &[], columns.clone());
    session.change_as_author(&|session| session.load(&dataset)).unwrap();
    session.undo().unwrap();
    assert_eq!(get_results(&mut session, u32::MAX)["data"], to_json(&columns));
    assert!(session.metadata().exercise.locks_data);
}
