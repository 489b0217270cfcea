//! The pin keeps its distribution through changes of data, and keeps none of the data.

use bayescope_scene::{ColorRole, DataKind, Session, Viewport};

use crate::support::{
    create_link, draw_and_check, erase_last_point, get_results, link_contains_number, list_tested_demos, load_columns,
    make_columns, open_demo, open_link, set_parameter,
};

/// The coordinates of every pinned mark at the last step.
fn get_pinned_coordinates(session: &mut Session) -> Vec<f64> {
    let panels = &session.try_frame(f64::MAX, &Viewport::default()).unwrap().panels;
    let marks = panels.iter().flat_map(|panel| &panel.marks).filter(|mark| mark.style.role == ColorRole::Pinned);
    marks.flat_map(|mark| mark.xy.0.clone()).collect()
}

#[test]
fn the_pin_survives_loads_sources_presets_and_links() {
    // A pinned `glm` is refitted from its table, and a link must not keep a replaced table, so the pin ends with it.
    for demo in list_tested_demos().filter(|&demo| demo != "glm" && open_demo(demo).metadata().pinned.is_some()) {
        let mut session = open_demo(demo);
        session.set_pin(Some(10)).unwrap();
        let expected = get_pinned_coordinates(&mut session);
        assert!(!expected.is_empty(), "{demo}");

        let metadata = session.metadata();
        let check_reopened = |session: &mut Session| {
            *session = open_link(&create_link(session));
            assert_eq!(session.metadata().pinned, Some(true), "{demo}");
            draw_and_check(session, 5.0, demo);
        };
        if metadata.schema.is_some() {
            let columns = make_columns(&session, 1);
            load_columns(&mut session, &columns);
            assert!(!get_pinned_coordinates(&mut session).is_empty(), "{demo}");
            check_reopened(&mut session);
        }
        for dataset_id in metadata.builtin_datasets {
            session.select_source(dataset_id).unwrap();
            check_reopened(&mut session);
        }
        for preset in metadata.presets.into_iter().map(Some).chain([None]) {
            session.load_preset(preset).unwrap();
            check_reopened(&mut session);
        }
        assert!(get_pinned_coordinates(&mut session) == expected, "{demo}");
    }
}

#[test]
fn the_pinned_curve_is_the_posterior_of_the_replaced_data() {
    let mut session = open_demo("bernoulli");
    load_columns(&mut session, &[vec![1.0, 1.0, 1.0, 0.0]]);
    session.set_pin(Some(4)).unwrap();
    load_columns(&mut session, &[vec![0.0, 0.0, 1.0]]);
    let mut reopened = open_link(&create_link(&session));
    let panel = reopened.frame(3.0, &Viewport::default()).panels.iter().find(|panel| panel.id == "posterior").unwrap();
    let curve = panel.marks.iter().find(|mark| mark.style.role == ColorRole::Pinned && mark.xy.0.len() > 20).unwrap();
    for point in curve.xy.0.chunks(2) {
        let beta_4_2 = 20.0 * point[0].powi(3) * (1.0 - point[0]);
        assert!((point[1] - beta_4_2).abs() < 1e-6, "{point:?}");
    }
}

#[test]
fn a_pin_for_another_dimension_is_hidden_with_a_note() {
    let mut session = open_demo("mv-gaussian");
    session.set_pin(Some(10)).unwrap();
    session.select_source("penguins").unwrap();
    assert!(get_pinned_coordinates(&mut session).is_empty());
    assert!(session.metadata().notes.iter().any(|note| note.key == "note.pin-hidden"));
}

#[test]
fn a_pinned_regression_keeps_its_curve_but_not_the_x_of_an_erased_point() {
    let xs: Vec<f64> = (0..20).map(|row| 1901.125 + f64::from(row)).chain([1887.625]).collect();
    let ys = xs.iter().map(|x| (x / 5.0).sin()).collect();
    let mut session = open_demo("linear-regression");
    load_columns(&mut session, &[xs.clone(), ys]);
    // Raw powers of years are ill-conditioned, so the predictive takes its nodes from the data.
    for (key, value) in [("size", 6.0), ("centre", 0.0), ("scale", 1.0)] {
        set_parameter(&mut session, key, &[value]);
    }
    let nodes = get_results(&mut session, 21)["predictive"]["nodes"].clone();
    assert!(nodes.as_array().unwrap().contains(&1887.625.into()), "{nodes}");
    session.set_pin(Some(21)).unwrap();

    let panel = &session.frame(21.0, &Viewport::default()).panels[0];
    let find_curve = |role: ColorRole| {
        let is_curve = |mark: &&bayescope_scene::Mark| mark.style.role == role && mark.style.opacity == 1.0;
        panel.marks.iter().filter(is_curve).map(|mark| &mark.xy.0).find(|xy| xy.len() > 20).unwrap()
    };
    let (pinned, current) = (find_curve(ColorRole::Pinned), find_curve(ColorRole::Posterior));
    assert_eq!(pinned.len(), current.len());
    assert!(pinned.iter().zip(current).all(|(a, b)| (a - b).abs() < 1e-6), "{pinned:?} is not {current:?}");

    erase_last_point(&mut session);
    assert!(!link_contains_number(&create_link(&session), 1887.625));
    session.select_source("simulated").unwrap();
    assert!(!xs.iter().any(|&x| link_contains_number(&create_link(&session), x)));
}

#[test]
fn a_pin_from_data_in_very_different_units_still_gives_a_valid_frame() {
    for demo in list_tested_demos() {
        let metadata = open_demo(demo).metadata();
        if metadata.pinned.is_none() || metadata.schema.is_none_or(|schema| schema.kind != DataKind::Real) {
            continue;
        }
        for units in [[1e-12, 1e12], [1e12, 1e-12]] {
            let mut session = open_demo(demo);
            for (index, unit) in units.into_iter().enumerate() {
                let mut columns = make_columns(&session, 0);
                columns.iter_mut().flatten().for_each(|value| *value *= unit);
                load_columns(&mut session, &columns);
                if index == 0 {
                    session.set_pin(Some(12)).unwrap();
                }
            }
            draw_and_check(&mut session, 12.0, &format!("{demo} {units:?}"));
        }
    }
}
