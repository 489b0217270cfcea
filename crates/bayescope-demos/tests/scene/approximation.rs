//! Gibbs sampling and mean-field on a known Gaussian.

use bayescope_scene::{ColorRole, Session};

use crate::frame_inspection::{
    assert_contour_coverage, assert_handles_follow_pointer, extract_numbers, find_panel, from_json, open_preset,
    read_caption_numbers,
};
use crate::support::{create_pointer, get_results, open_demo, set_parameter};

const DEMO: &str = "approximation";

fn read_divergence(session: &mut Session, step: u32, method: &str) -> f64 {
    from_json(&get_results(session, step)[method]["divergence"])
}

#[test]
fn the_target_is_tilted_thirty_degrees_with_variances_of_one_and_a_tenth() {
    let precision: [[f64; 2]; 2] = from_json(&get_results(&mut open_demo(DEMO), 0)["target"]["precision"]);
    let (sin, cos) = 30f64.to_radians().sin_cos();
    for ([x, y], eigenvalue) in [([cos, sin], 1.0), ([-sin, cos], 10.0)] {
        for (row, expected) in precision.iter().zip([x, y]) {
            assert!((row[0] * x + row[1] * y - eigenvalue * expected).abs() < 1e-12);
        }
    }
}

#[test]
fn mean_fields_divergence_never_rises_and_ends_at_its_floor() {
    let mut session = open_demo(DEMO);
    let path: Vec<f64> = (0..=200).map(|step| read_divergence(&mut session, step, "meanField")).collect();
    assert!(path.windows(2).all(|pair| pair[1] <= pair[0] + 1e-14));
    assert!((path[200] - 0.4619).abs() < 5e-5);
    assert!((read_caption_numbers(&mut session, 200.0, "divergence")[1] - path[200]).abs() < 1e-12);
}

#[test]
fn gibbs_moves_one_coordinate_a_step_and_covers_the_targets_contours() {
    let mut session = open_demo(DEMO);
    let short = get_results(&mut session, 200);
    set_parameter(&mut session, "steps", &[100_000.0]);
    assert_eq!(get_results(&mut session, 200), short);
    let [xs, ys]: [Vec<f64>; 2] = from_json(&get_results(&mut session, 100_000)["data"]);
    assert!((1..xs.len()).all(|row| (xs[row] == xs[row - 1]) != (ys[row] == ys[row - 1])));
    // Twenty steps apart, samples are all but independent.
    let thinned: Vec<_> = (20..xs.len()).step_by(20).map(|row| [xs[row], ys[row]]).collect();
    assert_contour_coverage(find_panel(&mut session, 0.0, "gibbs"), ColorRole::Truth, &thinned);
}

#[test]
fn the_start_and_the_target_follow_the_pointer() {
    assert_handles_follow_pointer(&mut open_demo(DEMO), 5.0, "mean-field", "start", [15.0, -20.0]);
    assert_handles_follow_pointer(&mut open_demo(DEMO), 5.0, "comparison", "correlation", [0.0, -30.0]);
}

#[test]
fn presets_match_their_notices() {
    let deviations = read_caption_numbers(&mut open_preset(DEMO, "strong"), 200.0, "marginal-x");
    assert!((deviations[1] / deviations[0] - 7.0).abs() < 0.1);
    let mut independent = open_preset(DEMO, "independent");
    assert!(
        read_divergence(&mut independent, 2, "meanField") < 1e-14
            && read_divergence(&mut independent, 200, "gibbs") > 1e-3
    );
    let mut long = open_preset(DEMO, "long-run");
    assert!(read_divergence(&mut long, 15, "meanField") < 0.4619 + 0.01);
    assert!(read_divergence(&mut long, 15, "gibbs") > 0.47 && read_divergence(&mut long, 10_000, "gibbs") < 0.01);
}

#[test]
fn a_strong_correlation_runs_until_mean_field_converges() {
    let mut session = open_preset(DEMO, "strong");
    let (last_step, floor) = (session.step_count(), -0.5 * (1.0 - 0.99_f64 * 0.99).ln());
    assert!(read_divergence(&mut session, last_step, "meanField") - floor < 1e-6);
}

#[test]
fn the_divergence_tooltip_gives_both_divergences() {
    let mut session = open_demo(DEMO);
    let y = find_panel(&mut session, 200.0, "divergence").domain()[1].lerp(0.9);
    let lines = session.hit_test(&create_pointer("divergence", [1.0, y])).lines;
    assert_eq!(lines.len(), 3);
    for (line, method) in lines[1..].iter().zip(["gibbs", "meanField"]) {
        assert!((extract_numbers(line)[0] - read_divergence(&mut session, 10, method)).abs() < 1e-9);
    }
}
