//! Boundary values of every control, and degenerate data, on every demo.

use bayescope_scene::{ColorRole, DataKind, Dataset, MatrixForm, Phase, Session, Shape, Viewport, Widget};

use crate::support::{create_link, draw_and_check, get_control_values, list_tested_demos, open_demo};

fn check_frames(session: &mut Session, context: &str) {
    let last_step = f64::from(session.step_count());
    // Seeking to a late step is slow only in iterative demos.
    let last_step = if session.metadata().seconds_per_step > 0.0 { last_step.min(2.0) } else { last_step };
    for t in [0.0, 0.5, last_step] {
        draw_and_check(session, t, &format!("{context}, t = {t}"));
    }
}

#[test]
fn an_extreme_value_is_drawn_or_rejected_without_changing_the_scene() {
    for demo in list_tested_demos() {
        let mut session = open_demo(demo);
        let default_link = create_link(&session);
        for control in session.metadata().controls {
            let entry = control.entries[0];
            let extremes: &[f64] = match control.widget {
                Widget::Numbers if entry.integer => &[0.0, 1.0, entry.max.min(20_000.0), 0.5, -1.0, f64::NAN],
                Widget::Numbers | Widget::Matrix => &[0.0, 1e-200, 1e-6, 0.3, 1.0, 1e12, 1e100, -1e100, f64::INFINITY],
                _ if entry.max == 1.0 => &[0.0, 1.0, 2.0],
                _ => &[0.0, 1.0, entry.max, entry.max + 1.0],
            };
            for &extreme in extremes {
                let mut numbers = get_control_values(&control);
                numbers[0] = extreme;
                let context = format!("{demo}: {} = {extreme:e}", control.key);
                if session
                    .set(control.key, control.instance_index, &numbers, MatrixForm::Declared, Phase::Finished)
                    .is_ok()
                {
                    assert!(extreme.is_finite(), "{context} was accepted");
                    check_frames(&mut session, &context);
                    session = open_demo(demo);
                } else {
                    assert_eq!(create_link(&session), default_link, "{context}");
                }
            }
        }
    }
}

#[test]
fn degenerate_data_get_a_scaled_prior_and_valid_frames() {
    type CellGenerator = fn(f64, f64) -> f64;
    fn compute_sine(row: f64, column: f64) -> f64 {
        (row * (1.7 + column)).sin()
    }
    let reals: [(&str, CellGenerator); 6] = [
        ("constant", |_, _| 7.0),
        ("zero", |_, _| 0.0),
        ("collinear", |row, column| row * (column + 1.0)),
        ("large offset", |row, column| 1e9 + compute_sine(row, column)),
        ("tiny", |row, column| 1e-30 * compute_sine(row, column)),
        ("mixed scales", |row, column| 10f64.powf(12.0 - 24.0 * (column % 2.0)) * compute_sine(row, column)),
    ];
    let counts: [(&str, CellGenerator); 3] =
        [("zero", |_, _| 0.0), ("huge", |row, _| 1e9 - row), ("spread", |row, _| row.powi(5))];
    let categories: [(&str, CellGenerator); 2] = [("zero", |_, _| 0.0), ("alternate", |row, _| row % 2.0)];
    for demo in list_tested_demos() {
        // Grouped data need valid group indices, and have a test of their own.
        let Some(schema) = open_demo(demo).metadata().schema.filter(|schema| !schema.has_groups) else { continue };
        let cases: &[_] = match schema.kind {
            DataKind::Real => &reals,
            DataKind::Count => &counts,
            DataKind::Binary | DataKind::Category => &categories,
        };
        for (name, make_cell) in cases {
            for (row_count, column_count) in [(1, schema.min), (40, schema.default_column_count), (5, schema.max)] {
                let make_column =
                    |column: usize| (0..row_count).map(|row| make_cell(row.into(), column as f64)).collect();
                let dataset = Dataset::with_literal_names(
                    &vec!["a".into(); column_count],
                    &[],
                    (0..column_count).map(make_column).collect(),
                );
                let mut session = open_demo(demo);
                let context = format!("{demo}: {name}, {row_count} by {column_count}");
                session.load(&dataset).unwrap_or_else(|error| panic!("{context}: {error:?}"));
                check_frames(&mut session, &context);
                let status = draw_and_check(&mut session, 1.0, &context)[0]["key"].to_string();
                assert!(!status.contains("problem"), "{context}: {status}");
            }
        }
    }
}

#[test]
fn dense_points_are_rasterized_only_in_a_visible_panel() {
    let mut session = open_demo("mv-gaussian-mean");
    session.set("n", 0, &[5000.0], MatrixForm::Declared, Phase::Finished).unwrap();
    for (visible_panel, is_rasterized) in [("posterior", false), ("data", true)] {
        let mut viewport = Viewport::default();
        viewport.resize(vec![visible_panel.into()], &[300.0, 300.0], 1.0);
        let mut marks = session.frame(5000.0, &viewport).panels.iter().flat_map(|panel| &panel.marks);
        assert_eq!(marks.any(|mark| mark.shape == Shape::Image && mark.style.role == ColorRole::Data), is_rasterized);
    }
}
