//! Helpers that inspect a frame: its panels, the numbers in its messages, and the coverage of its contours.

use bayescope_scene::{ColorRole, Message, MessageArgument, Panel, Session, Shape, Viewport};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::support::{create_pointer, get_control_values, open_demo};

pub fn open_preset(demo: &str, id: &str) -> Session {
    let mut session = open_demo(demo);
    session.load_preset(Some(id)).unwrap();
    session
}

pub fn read_setting(session: &Session, key: &str) -> Vec<f64> {
    get_control_values(session.metadata().controls.iter().find(|control| control.key == key).unwrap())
}

pub fn find_panel<'a>(session: &'a mut Session, t: f64, id: &str) -> &'a Panel {
    session.frame(t, &Viewport::default()).panels.iter().find(|panel| panel.id == id).unwrap()
}

pub fn extract_numbers(text: &Message) -> Vec<f64> {
    let numbers = |arg: &MessageArgument| match arg {
        MessageArgument::Number(number) => vec![*number],
        MessageArgument::Message(text) => extract_numbers(text),
        MessageArgument::Literal(_) => Vec::new(),
    };
    // The further arguments of a rounded number are its decimal places and its exact value.
    let displayed_count = if matches!(text.key, "fixed" | "unrounded") { 1 } else { text.args.len() };
    text.args[..displayed_count].iter().flat_map(numbers).collect()
}

pub fn read_caption_numbers(session: &mut Session, t: f64, id: &str) -> Vec<f64> {
    extract_numbers(&find_panel(session, t, id).caption)
}

pub fn from_json<T: DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

pub fn find_paths(panel: &Panel, shape: Shape, role: ColorRole) -> Vec<Vec<f64>> {
    let marks = panel.marks.iter().filter(|mark| mark.shape == shape && mark.style.role == role);
    marks.map(|mark| mark.xy.0.clone()).collect()
}

pub fn polygon_contains(polygon: &[f64], [x, y]: [f64; 2]) -> bool {
    let vertices = polygon.as_chunks::<2>().0;
    let edges = vertices.iter().zip(vertices.iter().cycle().skip(1));
    edges.filter(|(a, b)| (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])).count() % 2
        == 1
}

/// Asserts that the coverage is within four standard errors of `mass`, which a correct plot fails once in 16,000 seeds.
pub fn assert_coverage(inside_count: usize, sample_count: usize, mass: f64, context: &str) {
    let coverage = inside_count as f64 / sample_count as f64;
    let standard_error = (mass * (1.0 - mass) / sample_count as f64).sqrt();
    assert!((coverage - mass).abs() < 4.0 * standard_error, "{context}: coverage is {coverage}, expected {mass}");
}

/// Asserts that the first four areas with color `role` cover 50, 80, 95 and 99 % of `samples`.
pub fn assert_contour_coverage(panel: &Panel, role: ColorRole, samples: &[[f64; 2]]) {
    let areas = find_paths(panel, Shape::Area, role);
    for (area, mass) in areas[..4].iter().zip([0.5, 0.8, 0.95, 0.99]) {
        assert_coverage(
            samples.iter().filter(|&&sample| polygon_contains(area, sample)).count(),
            samples.len(),
            mass,
            panel.id,
        );
    }
}

/// Drags each handle of a parameter by some pixels, and checks that it ends under the pointer.
pub fn assert_handles_follow_pointer(session: &mut Session, t: f64, id: &str, key: &str, pixels: [f64; 2]) {
    let find_handles = |session: &mut Session| {
        let panel = find_panel(session, t, id);
        (
            panel
                .handles
                .iter()
                .filter(|handle| handle.key.0 == key)
                .map(|handle| [handle.x, handle.y])
                .collect::<Vec<_>>(),
            panel.pixel_size(),
        )
    };
    let count = find_handles(session).0.len();
    assert!(count > 0, "{id} has no handle for {key}");
    for index in 0..count {
        let (before, pixel) = find_handles(session);
        let target = [0, 1].map(|axis| before[index][axis] + pixels[axis] * pixel[axis]);
        session.press(&create_pointer(id, before[index])).unwrap();
        session.drag(target).unwrap();
        let after = find_handles(session).0[index];
        session.cancel().unwrap();
        assert!(
            (0..2).all(|axis| (after[axis] - target[axis]).abs() < 2.0 * pixel[axis]),
            "{key}: {after:?}, not {target:?}"
        );
    }
}
