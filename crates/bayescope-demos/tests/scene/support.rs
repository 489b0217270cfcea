//! Helpers that open scenes, and the invariants of every frame.

use std::collections::HashMap;
use std::fs;
use std::sync::{LazyLock, Mutex};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use bayescope_scene::{Control, DataKind, Dataset, Language, LinkData, MatrixForm, Phase, Pointer, Session, Viewport};
use serde::Serialize;
use serde_json::Value;

pub const INPUTS: &str = "../../tests/fixtures/inputs";

/// Every demo's id, or only the one in `BAYESCOPE_DEMO`, which `cargo xtask test --quick DEMO` sets.
pub fn list_tested_demos() -> impl Iterator<Item = &'static str> {
    let selected_id = std::env::var("BAYESCOPE_DEMO").ok();
    bayescope_scene::demo::iter_demos(bayescope_demos::registry::ALL)
        .map(|demo| demo.id)
        .filter(move |id| selected_id.as_deref().is_none_or(|selected_id| selected_id == *id))
}

pub fn list_demos_with_data() -> impl Iterator<Item = &'static str> {
    list_tested_demos().filter(|demo| open_demo(demo).metadata().schema.is_some())
}

/// The columns of a numeric CSV file that has a header.
pub fn read_csv(directory: &str, name: &str) -> Vec<Vec<f64>> {
    let text = fs::read_to_string(format!("{directory}/{name}")).unwrap();
    let parse_row = |line: &str| line.split(',').map(|cell| cell.parse().unwrap()).collect();
    let rows: Vec<Vec<f64>> = text.lines().skip(1).map(parse_row).collect();
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}

pub fn open_demo(demo: &str) -> Session {
    Session::open(bayescope_demos::registry::ALL, demo, || 0.0).unwrap()
}

pub fn open_with_columns(demo: &str, columns: &[Vec<f64>]) -> Session {
    let mut session = open_demo(demo);
    load_columns(&mut session, columns);
    session
}

pub fn open_summary(demo: &str, kind: &str, numbers: &[f64]) -> Session {
    let mut session = open_demo(demo);
    session.set_summary(kind, numbers).unwrap();
    session
}

pub fn open_link(link: &str) -> Session {
    Session::from_link(bayescope_demos::registry::ALL, link, || 0.0).unwrap_or_else(|error| panic!("{link}: {error:?}"))
}

pub fn create_link(session: &Session) -> String {
    session.link(0, Language::Unset, LinkData::Include)
}

/// Sets the first instance of a parameter, as a finished change that must succeed.
pub fn set_parameter(session: &mut Session, key: &str, values: &[f64]) -> Option<u32> {
    let change = session.set(key, 0, values, MatrixForm::Declared, Phase::Finished);
    change.unwrap_or_else(|error| panic!("{key} = {values:?}: {error:?}"))
}

/// The default scene and each preset, with a name for assertion messages.
pub fn open_presets(demo: &str) -> Vec<(String, Session)> {
    let open_preset = |preset: Option<&str>| {
        let mut session = open_demo(demo);
        session.load_preset(preset).unwrap_or_else(|error| panic!("{demo} {preset:?}: {error:?}"));
        (format!("{demo} {preset:?}"), session)
    };
    [None].into_iter().chain(open_demo(demo).metadata().presets.into_iter().map(Some)).map(open_preset).collect()
}

/// Loads `columns` under the names `column 0`, `column 1`, and so on.
pub fn load_columns(session: &mut Session, columns: &[Vec<f64>]) {
    let names: Vec<String> = (0..columns.len()).map(|index| format!("column {index}")).collect();
    session.load(&Dataset::with_literal_names(&names, &[], columns.to_vec())).unwrap();
}

/// Twelve rows that the demo accepts, which differ with `variant`.
pub fn make_columns(session: &Session, variant: usize) -> Vec<Vec<f64>> {
    let schema = session.metadata().schema.unwrap();
    let make_cell = |row: usize, column: usize| match schema.kind {
        _ if schema.has_groups && column == 0 => (row % 2) as f64,
        DataKind::Binary => f64::from(row.is_multiple_of(3 + variant)),
        DataKind::Category => ((row * row / (1 + variant) + row / 4) % 3) as f64,
        DataKind::Count | DataKind::Real => ((row * row * (column + 3) % 17 + 20) * (1 + 9 * variant)) as f64,
    };
    (0..schema.default_column_count).map(|column| (0..12).map(|row| make_cell(row, column)).collect()).collect()
}

/// Erases the last point through the first panel.
pub fn erase_last_point(session: &mut Session) {
    let panel = &session.frame(f64::MAX, &Viewport::default()).panels[0];
    let (id, handle_count) = (panel.id, panel.handles.len());
    let position = session.focus_target(id, handle_count as i32).unwrap();
    session.erase(&Pointer { panel: id, position, hit_radius: 0.5 }).unwrap();
    session.release().unwrap();
}

pub fn decode_link_bytes(link: &str) -> Vec<u8> {
    URL_SAFE_NO_PAD.decode(&link[..link.len() - 1]).unwrap()
}

/// Whether the link has `value` as a double or with up to four decimal places, as `docs/links.md` encodes them.
pub fn link_contains_number(link: &str, value: f64) -> bool {
    let decimal_places = (0..=4).find(|&decimal_places| (value * 10_f64.powi(decimal_places)).fract() == 0.0).unwrap();
    let mut code = (value * 10_f64.powi(decimal_places)) as u64 * 2 * 24 + decimal_places as u64;
    let mut decimal = Vec::new();
    while code >= 0x80 {
        decimal.push(code as u8 | 0x80);
        code >>= 7;
    }
    decimal.push(code as u8);
    let bytes = decode_link_bytes(link);
    [&decimal[..], &value.to_le_bytes()].iter().any(|pattern| bytes.windows(pattern.len()).any(|part| part == *pattern))
}

pub fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap()
}

pub fn get_results(session: &mut Session, step: u32) -> Value {
    to_json(&session.results(step).unwrap())
}

pub fn get_final_results(session: &mut Session) -> Value {
    get_results(session, session.step_count())
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_close(actual: &Value, expected: f64, relative_tolerance: f64) {
    assert_near(actual.as_f64().unwrap(), expected, relative_tolerance * expected.abs());
}

pub fn get_control_values(control: &Control) -> Vec<f64> {
    control.entries.iter().map(|entry| entry.value).collect()
}

pub fn create_pointer(panel: &str, position: [f64; 2]) -> Pointer<'_> {
    Pointer { panel, position, hit_radius: 10.0 }
}

/// Draws `t`, which must succeed, and checks that every mark is finite, no number is NaN, and every
/// message key is in the string tables.
pub fn draw_and_check(session: &mut Session, t: f64, context: &str) -> Value {
    let demo = session.metadata().demo;
    let frame = session.try_frame(t, &Viewport::default());
    let frame = frame.unwrap_or_else(|error| panic!("{context}: drawing failed: {error:?}"));
    assert!(!frame.panels.is_empty(), "{context}: no panels, {:?}", frame.status);
    for panel in &frame.panels {
        let context = format!("{context}, panel {}", panel.id);
        for axis in [&panel.x, &panel.y] {
            assert!((axis.max - axis.min).is_finite() && axis.min < axis.max, "{context}: invalid axis range");
        }
        let mut numbers =
            panel.marks.iter().flat_map(|mark| mark.xy.0.iter().chain([&mark.style.size, &mark.style.opacity]));
        assert!(numbers.all(|number| number.is_finite()), "{context}: a mark is not finite");
        let legend = panel.legend.iter().map(|entry| &entry.text);
        let labels = panel.marks.iter().filter_map(|mark| mark.text.as_ref());
        for text in
            [&panel.title, &panel.caption, &panel.x.label, &panel.y.label].into_iter().chain(legend).chain(labels)
        {
            check_text(demo, text, &context);
        }
    }
    for text in frame.readouts.iter().flat_map(|readout| [&readout.label, &readout.value]).chain([&frame.status]) {
        check_text(demo, text, context);
    }
    if let Some(warning) = &frame.warning {
        check_text(demo, warning, context);
    }
    for equation in &frame.equations {
        check_key(demo, equation.key, context);
        check_key(demo, &format!("{}.title", equation.key), context);
        let mut numbers = equation.slots.iter().flat_map(|slot| &slot.values);
        assert!(!numbers.any(|number| number.is_nan()), "{context}: NaN in {}", equation.key);
    }
    to_json(&(&frame.status, &frame.readouts, &frame.equations))
}

pub fn check_text(demo: &str, text: &bayescope_scene::Message, context: &str) {
    use bayescope_scene::MessageArgument;
    check_key(demo, text.key, context);
    for argument in &text.args {
        match argument {
            MessageArgument::Number(number) => assert!(!number.is_nan(), "{context}: NaN in {}", text.key),
            MessageArgument::Message(text) => check_text(demo, text, context),
            MessageArgument::Literal(_) => {}
        }
    }
}

/// Checks the English string tables. The site's tests check that the Japanese ones have the same keys.
pub fn check_key(demo: &str, key: &str, context: &str) {
    static TABLES: LazyLock<Mutex<HashMap<String, Value>>> = LazyLock::new(Mutex::default);
    let read_table = |table: &str| {
        let paths = fs::read_dir(format!("../../www/content/{table}")).unwrap().map(|entry| entry.unwrap().path());
        let topics = paths.filter(|path| path.to_string_lossy().ends_with("en.json"));
        let read_topic = |path| serde_json::from_slice::<serde_json::Map<_, _>>(&fs::read(path).unwrap()).unwrap();
        Value::Object(topics.flat_map(read_topic).collect())
    };
    let entry = |table: &str, key: &str| {
        TABLES.lock().unwrap().entry(table.into()).or_insert_with(|| read_table(table)).get(key).cloned()
    };
    let has_key = |table: &str| entry(table, key).is_some();
    let is_inherited = || entry(demo, "extends").is_some_and(|base| has_key(base.as_str().unwrap()));
    assert!(
        key.is_empty() || has_key(demo) || has_key("common") || is_inherited(),
        "{context}: no string has the key {key}"
    );
}
