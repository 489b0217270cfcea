//! Bars and tooltips show what their labels name, and the pinned posterior lies inside the plot.

use bayescope_scene::{ColorRole, Message, Session, Shape, Viewport};

use crate::frame_inspection::{extract_numbers, find_panel, find_paths};
use crate::support::{check_text, create_pointer, load_columns, open_demo, set_parameter};

const CONJUGATE_DEMOS: [&str; 10] = [
    "bernoulli",
    "categorical",
    "poisson",
    "gaussian-mean",
    "gaussian-precision",
    "gaussian",
    "mv-gaussian-mean",
    "mv-gaussian-precision",
    "mv-gaussian",
    "linear-regression",
];
const FAMILY_COUNT: u8 = 16;
const BINOMIAL: f64 = 1.0;
const POISSON: f64 = 4.0;

fn find_max_height(session: &mut Session, t: f64, id: &str, shape: Shape, role: ColorRole) -> f64 {
    find_paths(find_panel(session, t, id), shape, role).concat().into_iter().skip(1).step_by(2).fold(0.0, f64::max)
}

fn read_tooltip(session: &Session, id: &str, position: [f64; 2]) -> Vec<Message> {
    let mut pointer = create_pointer(id, position);
    pointer.hit_radius = 0.0;
    session.hit_test(&pointer).lines
}

fn read_probability(session: &Session, id: &str, x: f64) -> f64 {
    extract_numbers(read_tooltip(session, id, [x, 1e-9]).iter().find(|line| line.key == "probe.mass").unwrap())[0]
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert!((actual / expected - 1.0).abs() < 1e-5, "{actual}, expected {expected}");
}

/// Expected probabilities are from `scipy.stats`.
#[test]
fn wide_discrete_distributions_show_true_probabilities() {
    for (probability, mode, expected) in [(1.0, 1000.0, 1.0), (0.0, 0.0, 1.0), (0.5, 500.0, 0.025_225_02)] {
        let mut session = open_demo("distributions");
        for (key, value) in [("family", BINOMIAL), ("trials", 1000.0), ("chance", probability)] {
            set_parameter(&mut session, key, &[value]);
        }
        assert_close(find_max_height(&mut session, 500.0, "distribution", Shape::Bars, ColorRole::Posterior), expected);
        assert_close(read_probability(&session, "distribution", mode), expected);
    }
    for rate in [0.01, 1e-5] {
        let mut session = open_demo("poisson");
        set_parameter(&mut session, "prior-b", &[rate]);
        assert_close(find_max_height(&mut session, 0.0, "predictive", Shape::Line, ColorRole::Truth), 0.195_366_8);
        assert_close(
            find_max_height(&mut session, 0.0, "predictive", Shape::Bars, ColorRole::Predictive),
            rate / (1.0 + rate),
        );
        assert_close(read_probability(&session, "predictive", 0.0), rate / (1.0 + rate));
    }
}

#[test]
fn an_outlier_does_not_average_away_the_frequencies_of_counts() {
    let mut session = open_demo("poisson");
    load_columns(&mut session, &[(0..100).map(|row| if row == 99 { 1500.0 } else { f64::from(row % 3) }).collect()]);
    assert_close(find_max_height(&mut session, 100.0, "data", Shape::Bars, ColorRole::Data), 0.33);

    load_columns(&mut session, &[(0..100).map(|row| f64::from(row * 37)).collect()]);
    assert!(
        find_panel(&mut session, 100.0, "data").legend.iter().any(|entry| entry.text.key == "legend.data-averaged")
    );
}

#[test]
fn a_poisson_rate_of_zero_gives_only_zeros() {
    let mut explorer = open_demo("distributions");
    set_parameter(&mut explorer, "family", &[POISSON]);
    set_parameter(&mut explorer, "rate", &[0.0]);
    assert_close(find_max_height(&mut explorer, 500.0, "distribution", Shape::Bars, ColorRole::Data), 1.0);
    assert_close(read_probability(&explorer, "distribution", 0.0), 1.0);

    let mut session = open_demo("poisson");
    set_parameter(&mut session, "true-rate", &[0.0]);
    assert_close(find_max_height(&mut session, 100.0, "data", Shape::Bars, ColorRole::Data), 1.0);
}

fn open_distribution_families() -> impl Iterator<Item = (&'static str, Session)> {
    (0..FAMILY_COUNT).map(|family| {
        let mut session = open_demo("distributions");
        set_parameter(&mut session, "family", &[family.into()]);
        ("distributions", session)
    })
}

#[test]
fn a_tooltip_over_a_curve_or_bar_gives_its_value_at_any_pointer_height() {
    const VALUE_AXES: [&str; 11] = [
        "axis.density",
        "axis.belief-density",
        "axis.probability",
        "axis.share",
        "axis.count",
        "axis.alpha",
        "axis.proportion",
        "axis.average",
        "axis.divergence",
        "axis.evidence",
        "axis.evidence-per-point",
    ];
    for (demo, mut session) in
        CONJUGATE_DEMOS.map(|demo| (demo, open_demo(demo))).into_iter().chain(open_distribution_families())
    {
        let frame = session.frame(session.step_count().into(), &Viewport::default());
        let panels: Vec<_> = frame.panels.iter().map(|panel| (panel.id, panel.y.label.key, panel.domain())).collect();
        for (id, y_label, [x, y]) in panels {
            let [low, high] = [0.31, 0.47].map(|height| read_tooltip(&session, id, [x.lerp(0.43), y.lerp(height)]));
            for line in &low {
                check_text(demo, line, id);
            }
            if VALUE_AXES.contains(&y_label) {
                assert!(low.len() >= 2 && low == high, "{demo}, {id}: {low:?} and {high:?}");
            } else if demo == "distributions" {
                let has_value = ["probe.mass", "probe.density"].iter().any(|key| format!("{low:?}").contains(key));
                assert!(has_value, "{id}: {low:?}");
            }
        }
    }
}

#[test]
fn the_evidence_tooltip_gives_that_steps_value() {
    let mut session = open_demo("bernoulli");
    let height = find_panel(&mut session, 100.0, "evidence").domain()[1].lerp(0.5);
    // Under a uniform prior the first toss has probability 1/2.
    assert_close(extract_numbers(&read_tooltip(&session, "evidence", [1.2, height])[1])[0], 0.5_f64.ln());
}

#[test]
fn the_pin_stays_inside_every_plot_that_draws_it() {
    for demo in CONJUGATE_DEMOS {
        for (pinned_step, shown_step) in [(5, 50), (50, 3)] {
            let mut session = open_demo(demo);
            session.set_pin(Some(pinned_step)).unwrap();
            let count_marks = |session: &mut Session| {
                let panels = &session.frame(shown_step.into(), &Viewport::default()).panels;
                let mut count = 0;
                for panel in panels {
                    let marks: Vec<_> =
                        panel.marks.iter().filter(|mark| mark.style.role == ColorRole::Pinned).collect();
                    let mut points = marks.iter().flat_map(|mark| mark.xy.0.as_chunks::<2>().0);
                    let [x, y] = panel.domain().map(|range| range.padded(1e-3));
                    // A regression's curves may leave the domain where the data no longer constrain them.
                    let is_inside = demo == "linear-regression" && panel.id != "posterior"
                        || points.all(|point| {
                            point[1].abs() < 0.02 * y.width() || x.contains(point[0]) && y.contains(point[1])
                        });
                    assert!(is_inside, "{demo}, {}, pinned at {pinned_step}", panel.id);
                    count += usize::from(!marks.is_empty());
                }
                count
            };
            let expected_count = count_marks(&mut session);
            assert!(expected_count >= 2, "{demo}");

            let (key, values): (_, &[f64]) = match demo {
                "bernoulli" => ("prior-a", &[5000.0]),
                "categorical" => ("prior-alpha", &[5e4, 5e3, 5e3]),
                "poisson" => ("true-rate", &[900.0]),
                "gaussian-precision" => ("true-precision", &[1e-5]),
                "gaussian-mean" | "gaussian" => ("true-mean", &[4000.0]),
                "mv-gaussian-precision" => ("mean", &[4000.0, -9000.0]),
                "linear-regression" => ("true-weights", &[900.0, 300.0, 0.0, -20.0]),
                _ => ("true-mean", &[4000.0, -9000.0]),
            };
            set_parameter(&mut session, key, values);
            assert_eq!(count_marks(&mut session), expected_count, "{demo}, after changing {key}");
        }
    }
}

#[test]
fn a_regression_pinned_on_other_data_is_shown_over_its_own_range() {
    let mut session = open_demo("linear-regression");
    session.set_pin(Some(50)).unwrap();
    session.select_source("discoveries-by-year").unwrap();
    let [x, y] = find_panel(&mut session, 100.0, "predictive").domain();
    // The simulated cubic spans x = ±3 and y = ±10. Extrapolated to these years it would reach 10⁹.
    assert!(x.contains(-2.5) && x.contains(1959.0) && y.contains(-5.0) && y.width() < 60.0, "{x:?}, {y:?}");
}

#[test]
fn a_histogram_of_wide_samples_reaches_the_distributions_peak() {
    let mut session = open_demo("distributions");
    set_parameter(&mut session, "family", &[POISSON]);
    set_parameter(&mut session, "rate", &[20_000.0]);
    let peak = (std::f64::consts::TAU * 20_000.0).sqrt().recip();
    let height = find_max_height(&mut session, 500.0, "distribution", Shape::Bars, ColorRole::Data);
    assert!((height / peak - 1.0).abs() < 0.3, "{height}, expected {peak}");
}
