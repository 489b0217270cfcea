//! The distribution explorer: every family at extreme parameters, its moments, and the claims in its presets' notices.

use bayescope_scene::{ColorRole, MatrixForm, Phase, Session, Shape, Viewport, Widget};

use crate::frame_inspection::{
    assert_contour_coverage, assert_handles_follow_pointer, extract_numbers, find_panel, find_paths, from_json,
    open_preset,
};
use crate::support::{
    check_key, create_link, draw_and_check, get_control_values, get_results, open_demo, set_parameter,
};

const DEMO: &str = "distributions";
const FAMILY_COUNT: u8 = 16;

fn open_family(index: u8, sample_count: f64) -> Session {
    let mut session = open_demo(DEMO);
    set_parameter(&mut session, "family", &[index.into()]);
    set_parameter(&mut session, "n", &[sample_count]);
    session
}

fn read_samples(session: &mut Session) -> Vec<Vec<f64>> {
    from_json(&get_results(session, u32::MAX)["data"])
}

#[test]
fn every_family_renders_at_extreme_parameter_values() {
    for index in 0..FAMILY_COUNT {
        for count in [0.0, 1.0] {
            draw_and_check(&mut open_family(index, count), count, &format!("family {index}, {count} samples"));
        }
        let controls = open_family(index, 40.0).metadata().controls;
        for control in controls.iter().filter(|control| control.primary && control.widget != Widget::Choice) {
            check_key(DEMO, &format!("control.{}", control.key), "a control");
            let entry = control.entries[0];
            for extreme in [entry.min, entry.max, 0.0, 1e-200, 1e-6, 1.0, 1.000_001, 1e12, 1e100, -1e100, 1e200] {
                let mut session = open_family(index, 40.0);
                let mut numbers = get_control_values(control);
                numbers[0] = extreme;
                let context = format!("family {index}: {} = {extreme:e}", control.key);
                if session.set(control.key, 0, &numbers, MatrixForm::Declared, Phase::Finished).is_ok() {
                    draw_and_check(&mut session, 0.0, &context);
                    draw_and_check(&mut session, 39.5, &context);
                }
            }
        }
    }
}

#[test]
fn every_family_has_a_short_link_and_leads_to_a_demo() {
    let mut visited_names = Vec::new();
    for index in 0..FAMILY_COUNT {
        let mut session = open_family(index, 500.0);
        assert!(create_link(&session).len() < 200);
        let related = session.metadata().related.unwrap();
        assert!(
            bayescope_scene::demo::iter_demos(bayescope_demos::registry::ALL)
                .map(|demo| demo.id)
                .any(|id| id == related)
        );
        check_key(DEMO, &format!("related.{related}"), "the link");
        let name: String = from_json(&get_results(&mut session, 0)["distribution"]["family"]);
        assert_eq!(find_panel(&mut session, 0.0, "distribution").title.key, format!("family.{name}"));
        assert!(!visited_names.contains(&name));
        visited_names.push(name);
    }
}

#[test]
fn samples_have_the_stated_means_and_variances() {
    for index in 0..FAMILY_COUNT {
        let mut session = open_family(index, 10_000.0);
        // The variance of a variance needs lighter tails than the default ones.
        for (key, value) in [("dof", 12.0), ("wishart-dof", 12.0), ("a", 6.0)] {
            set_parameter(&mut session, key, &[value]);
        }
        for pair in session.frame(1e4, &Viewport::default()).readouts.chunks(2) {
            let [mean, variance] = [0, 1].map(|row| extract_numbers(&pair[row].value));
            assert!((mean[1] - mean[0]).abs() < 0.05 * variance[0].sqrt(), "family {index}: {mean:?}");
            assert!((variance[1] / variance[0] - 1.0).abs() < 0.1, "family {index}: {variance:?}");
        }
    }
}

#[test]
fn increasing_the_sample_count_preserves_earlier_samples() {
    for index in 0..FAMILY_COUNT {
        let few = read_samples(&mut open_family(index, 5.0));
        let many = read_samples(&mut open_family(index, 9.0));
        assert!(few.iter().zip(&many).all(|(few, many)| few.len() == 5 && many.starts_with(few)));
    }
}

#[test]
fn histogram_area_equals_the_fraction_of_samples_shown() {
    let mut session = open_preset(DEMO, "bent-coins");
    for (step, fraction) in [(125.0, 0.25), (500.0, 1.0)] {
        let bars = find_paths(find_panel(&mut session, step, "distribution"), Shape::Bars, ColorRole::Data).concat();
        let bars = bars.as_chunks::<4>().0;
        let width = bars.windows(2).map(|pair| pair[1][0] - pair[0][0]).fold(1.0, f64::min);
        assert!(bars.iter().all(|bar| bar[0] >= 0.0 && bar[2] <= 1.0));
        assert!((bars.iter().map(|bar| width * bar[3]).sum::<f64>() - fraction).abs() < 1e-9);
    }
}

#[test]
fn contours_have_their_stated_coverage_and_centers_can_be_dragged() {
    for (index, key, pixels) in
        [(9, "mean-vector", [20.0; 2]), (14, "center", [20.0, 0.0]), (15, "center-vector", [20.0; 2])]
    {
        let mut session = open_family(index, 4000.0);
        let columns = read_samples(&mut session);
        let points: Vec<_> = columns[0].iter().zip(&columns[1]).map(|(&x, &y)| [x, y]).collect();
        assert_contour_coverage(find_panel(&mut session, 0.0, "distribution"), ColorRole::Posterior, &points);
        assert_handles_follow_pointer(&mut session, 0.0, "distribution", key, pixels);
    }
}

#[test]
fn u_shaped_beta_samples_concentrate_near_zero_and_one() {
    let probabilities = read_samples(&mut open_preset(DEMO, "bent-coins")).remove(0);
    let fraction = |max_distance: f64| {
        probabilities.iter().filter(|probability| (*probability - 0.5).abs() < max_distance).count() as f64
            / probabilities.len() as f64
    };
    assert!(fraction(0.1) < 0.1 && fraction(0.4) < 0.4, "{} and {}", fraction(0.1), fraction(0.4));
}

#[test]
fn the_running_mean_of_cauchy_samples_does_not_converge() {
    let mut session = open_preset(DEMO, "no-mean");
    let values = read_samples(&mut session).remove(0);
    let chart = find_panel(&mut session, 2000.0, "average");
    let max_jump = (500..2000).map(|index| values[index].abs() / index as f64).fold(0.0, f64::max);
    assert_eq!(chart.caption.key, "caption.no-mean");
    assert!(max_jump > 0.2 * (chart.y.max - chart.y.min), "{max_jump} in {} to {}", chart.y.min, chart.y.max);
}

#[test]
fn fewer_degrees_of_freedom_give_larger_and_more_variable_ellipses() {
    let measure_width_range = |dof: f64| {
        let mut session = open_preset(DEMO, "ellipses");
        set_parameter(&mut session, "wishart-dof", &[dof]);
        let contours = find_paths(find_panel(&mut session, 500.0, "defined"), Shape::Line, ColorRole::Data);
        let half_width = contours.iter().map(|contour| contour.iter().step_by(2).copied().fold(0.0, f64::max));
        half_width.fold([f64::MAX, 0.0], |[min, max], half_width| [min.min(half_width), max.max(half_width)])
    };
    let high_dof = measure_width_range(60.0);
    let low_dof = measure_width_range(5.0);
    assert!(
        high_dof[1] < 1.6 * high_dof[0] && low_dof[1] > 2.0 * low_dof[0] && low_dof[0] > high_dof[1],
        "{high_dof:?} {low_dof:?}"
    );
}
