//! The six univariate conjugate demos: the claims in their labels and presets, and their drag handles.

use bayescope::{Beta, Dirichlet, Gamma, Gaussian, NegativeBinomial, Rng, StudentT, Univariate};
use bayescope_scene::{ColorRole, Dataset, MarkVariant, MessageArgument, Panel, Session, Shape};
use serde_json::Value;

use crate::frame_inspection::{self, from_json, open_preset, read_setting};
use crate::support::{
    assert_near, create_pointer, draw_and_check, get_results, open_demo, open_presets, set_parameter,
};

const NUMERIC_DEMOS: [&str; 4] = ["poisson", "gaussian-mean", "gaussian-precision", "gaussian"];

fn find_panel_at_step<'a>(session: &'a mut Session, step: u32, id: &str) -> &'a Panel {
    frame_inspection::find_panel(session, step.into(), id)
}

fn parse_distribution(json: &Value) -> Box<dyn Univariate> {
    let read_field = |field: &str| json[field].as_f64().unwrap();
    match json["family"].as_str().unwrap() {
        "beta" => Box::new(Beta::new(read_field("a"), read_field("b")).unwrap()),
        "gamma" | "gaussian-gamma" => Box::new(Gamma::new(read_field("shape"), read_field("rate")).unwrap()),
        "gaussian" => Box::new(Gaussian::new(read_field("mean"), read_field("precision")).unwrap()),
        "student-t" => Box::new(StudentT::new(read_field("mean"), read_field("precision"), read_field("dof")).unwrap()),
        _ => Box::new(NegativeBinomial::new(read_field("r"), read_field("p")).unwrap()),
    }
}

fn read_posterior_mean(session: &mut Session, step: u32) -> f64 {
    parse_distribution(&get_results(session, step)["posterior"]).expectation().unwrap()
}

/// The endpoints of a panel's interval bar, and the probability that its label states.
fn read_interval_bar(panel: &Panel) -> ([f64; 2], f64) {
    let is_bar = |mark: &&bayescope_scene::Mark| mark.shape == Shape::Dots && mark.style.variant == MarkVariant::Tick;
    let endpoints = &panel.marks.iter().find(is_bar).unwrap().xy.0;
    let label =
        panel.marks.iter().filter_map(|mark| mark.text.as_ref()).find(|text| text.key == "interval.mass").unwrap();
    let MessageArgument::Number(percent) = label.args[0] else { panic!("{label:?}") };
    ([endpoints[0], endpoints[2]], percent / 100.0)
}

fn drag_pointer(session: &mut Session, id: &str, from: [f64; 2], to: [f64; 2]) {
    session.press(&create_pointer(id, from)).unwrap();
    session.drag(to).unwrap();
    session.release().unwrap();
}

fn find_handles(session: &mut Session, id: &str, role: ColorRole) -> Vec<[f64; 2]> {
    let handles = find_panel_at_step(session, 10, id).handles.iter().filter(|handle| handle.role == role);
    handles.map(|handle| [handle.x, handle.y]).collect()
}

#[test]
fn intervals_have_the_coverage_that_their_labels_state() {
    const SAMPLE_COUNT: u32 = 8000;
    let mut rng = Rng::new(1, 0, 0);
    for demo in ["bernoulli"].into_iter().chain(NUMERIC_DEMOS) {
        let posterior = if demo == "gaussian" { "precision" } else { "posterior" };
        for (name, mut session) in open_presets(demo) {
            let step = session.step_count();
            for (id, field) in [(posterior, "posterior"), ("predictive", "predictive")] {
                if (demo, id) == ("bernoulli", "predictive") {
                    continue;
                }
                let distribution = parse_distribution(&get_results(&mut session, step)[field]);
                let ([low, high], mass) = read_interval_bar(find_panel_at_step(&mut session, step, id));
                let coverage =
                    (0..SAMPLE_COUNT).filter(|_| (low..=high).contains(&distribution.sample(&mut rng))).count();
                // Four standard errors.
                let coverage = coverage as f64 / f64::from(SAMPLE_COUNT);
                assert!(mass >= 0.95 && (coverage - mass).abs() < 0.01, "{name}, {id}: {coverage} for {mass}");
            }
        }
    }
}

#[test]
fn each_proportion_interval_covers_95_percent_of_dirichlet_samples() {
    let mut session = open_preset("categorical", "never-seen");
    let mut rng = Rng::new(2, 0, 0);
    let posterior =
        Dirichlet::new(from_json::<Vec<f64>>(&get_results(&mut session, 20)["posterior"]["alpha"])).unwrap();
    let samples: Vec<_> = (0..8000).map(|_| posterior.sample(&mut rng)).collect();
    let marks = &find_panel_at_step(&mut session, 20, "posterior").marks;
    let bars: Vec<_> =
        marks.iter().filter(|mark| mark.shape == Shape::Line && mark.style.role == ColorRole::Posterior).collect();
    assert_eq!(bars.len(), 8);
    for (category, bar) in bars.into_iter().enumerate() {
        let inside_count =
            samples.iter().filter(|sample| (bar.xy.0[1]..=bar.xy.0[3]).contains(&sample[category])).count();
        assert_near(inside_count as f64 / 8000.0, 0.95, 0.01);
    }
}

#[test]
fn a_histogram_is_independent_of_seek_order() {
    for demo in NUMERIC_DEMOS.into_iter().chain(["bernoulli", "categorical"]) {
        let marks = |steps: &[u32]| {
            let mut session = open_demo(demo);
            set_parameter(&mut session, "n", &[3000.0]);
            let marks = steps
                .iter()
                .map(|&step| crate::support::to_json(&find_panel_at_step(&mut session, step, "data").marks));
            marks.collect::<Vec<_>>().pop()
        };
        assert_eq!(marks(&[2000]), marks(&[10, 3000, 900, 2500, 2000]), "{demo}");
    }
}

#[test]
fn dragging_handles_sets_the_prior_mean_and_deviation() {
    for (demo, mean, deviation) in [("bernoulli", 0.3, 0.1), ("poisson", 2.0, 0.5), ("gaussian-mean", 10.0, 5.0)] {
        let mut session = open_demo(demo);
        let from = find_handles(&mut session, "prior", ColorRole::Prior)[1];
        drag_pointer(&mut session, "prior", from, [mean, from[1]]);
        let from = find_handles(&mut session, "prior", ColorRole::Prior)[0];
        drag_pointer(&mut session, "prior", from, [mean + deviation, from[1]]);
        let prior = parse_distribution(&get_results(&mut session, 0)["posterior"]);
        assert_near(prior.expectation().unwrap(), mean, 0.02 * mean);
        assert_near(prior.variance().unwrap().sqrt(), deviation, 0.05 * deviation);
    }
}

#[test]
fn dragging_one_true_proportion_keeps_the_others_in_ratio() {
    let mut session = open_demo("categorical");
    let from = find_handles(&mut session, "predictive", ColorRole::Truth)[1];
    drag_pointer(&mut session, "predictive", from, [from[0], 0.75]);
    assert_eq!(read_setting(&session, "true-proportions"), [0.15, 0.75, 0.1]);

    let from = find_handles(&mut session, "posterior", ColorRole::Truth)[0];
    drag_pointer(&mut session, "posterior", from, [0.5, 0.75f64.sqrt() / 3.0]);
    for fraction in read_setting(&session, "true-proportions") {
        assert_near(fraction, 1.0 / 3.0, 0.003);
    }
}

#[test]
fn a_stacked_dot_can_be_dragged_to_another_category() {
    let mut session = open_demo("bernoulli");
    let before = from_json::<Vec<f64>>(&get_results(&mut session, 100)["data"][0]);
    let dots =
        find_panel_at_step(&mut session, 100, "data").marks.iter().find(|mark| mark.shape == Shape::Dots).unwrap();
    let fifth_dot = [dots.xy.0[8], dots.xy.0[9]];
    drag_pointer(&mut session, "data", fifth_dot, [1.0 - before[4], fifth_dot[1]]);
    let mut expected = before;
    expected[4] = 1.0 - expected[4];
    assert_eq!(from_json::<Vec<f64>>(&get_results(&mut session, 100)["data"][0]), expected);
}

#[test]
fn prior_level_and_pseudo_counts_update_each_other() {
    let mut session = open_demo("categorical");
    set_parameter(&mut session, "prior-alpha", &[1.0, 2.0, 6.0]);
    assert_eq!(read_setting(&session, "prior-level"), [3.0]);
    set_parameter(&mut session, "prior-level", &[30.0]);
    assert_eq!(read_setting(&session, "prior-alpha"), [10.0, 20.0, 60.0]);
}

#[test]
fn every_category_count_renders_with_a_pin_of_another_count() {
    let mut session = open_demo("categorical");
    set_parameter(&mut session, "focus", &[31.0]);
    for k in (2..=32).chain([3]) {
        session.set_pin(Some(50)).unwrap();
        set_parameter(&mut session, "k", &[k.into()]);
        session.observe(k - 1).unwrap();
        assert_eq!(draw_and_check(&mut session, 60.5, &format!("K = {k}"))[0]["key"], "status.observations");
    }
}

#[test]
fn the_predictive_is_equivariant_under_a_change_of_units() {
    for demo in &NUMERIC_DEMOS[1..] {
        let interval = |unit: f64, offset: f64| {
            let mut session = open_demo(demo);
            let column = (0..30).map(|row| offset + unit * (1.7 * f64::from(row)).sin()).collect();
            session.load(&Dataset::with_literal_names(&["length".into()], &[], vec![column])).unwrap();
            read_interval_bar(find_panel_at_step(&mut session, 30, "predictive"))
                .0
                .map(|endpoint| (endpoint - offset) / unit)
        };
        for (unit, offset) in [(1e-20, 0.0), (1e3, 0.0), (1.0, 1e9)] {
            for (endpoint, expected) in interval(unit, offset).into_iter().zip(interval(1.0, 0.0)) {
                assert_near(endpoint, expected, 1e-3);
            }
        }
    }
}

#[test]
fn a_misspecified_prior_converges_as_its_notice_states() {
    for (demo, truth, step, fraction) in [
        ("bernoulli", 0.25, 50, 0.5),
        ("poisson", 4.0, 20, 0.5),
        ("gaussian-mean", 25.0, 25, 0.5),
        ("gaussian-precision", 0.01, 50, 0.2),
    ] {
        let mut session = open_preset(demo, "wrong-prior");
        let start = read_posterior_mean(&mut session, 0);
        let last = session.step_count();
        let mut progress = |step| (read_posterior_mean(&mut session, step) - start) / (truth - start);
        assert_near(progress(step), fraction, 0.06);
        assert_near(progress(last), 1.0, 0.08);
    }
    let halfway =
        from_json::<Vec<f64>>(&get_results(&mut open_preset("categorical", "wrong-prior"), 60)["predictive"]["p"]);
    halfway.into_iter().zip([0.2, 0.3, 0.5]).for_each(|(fraction, expected)| assert_near(fraction, expected, 0.04));
    assert!(read_posterior_mean(&mut open_preset("gaussian", "wrong-prior"), 50) < 0.003);
}

#[test]
fn unobserved_categories_have_positive_predictive_probability() {
    assert_near(read_posterior_mean(&mut open_preset("bernoulli", "never-seen"), 20), 1.0 / 22.0, 1e-15);
    let predictive =
        from_json::<Vec<f64>>(&get_results(&mut open_preset("categorical", "never-seen"), 20)["predictive"]["p"]);
    assert!(predictive.iter().filter(|&&probability| probability == 1.0 / 28.0).count() >= 2, "{predictive:?}");
    assert_eq!(predictive[7], 1.0 / 28.0);
}

#[test]
fn outlier_presets_match_their_notices() {
    let endpoints =
        |demo, id, step| read_interval_bar(find_panel_at_step(&mut open_preset(demo, "outlier"), step, id)).0;
    let before = endpoints("gaussian-mean", "posterior", 10);
    let after = endpoints("gaussian-mean", "posterior", 11);
    assert!(before[0] < 25.0 && 25.0 < before[1] && 25.0 < after[0] && after[1] - after[0] < before[1] - before[0]);
    let before = endpoints("gaussian", "mean", 10);
    let after = endpoints("gaussian", "mean", 11);
    assert!(after[0] < 25.0 && 25.0 < after[1] && after[1] - after[0] > 3.0 * (before[1] - before[0]));
    let mut session = open_preset("gaussian-precision", "outlier");
    assert!(read_posterior_mean(&mut session, 21) < read_posterior_mean(&mut session, 20) / 4.0);
}

#[test]
fn few_points_leave_the_predictive_wider_than_the_truth() {
    let predictive = parse_distribution(&get_results(&mut open_preset("poisson", "few-counts"), 2)["predictive"]);
    assert!(predictive.variance().unwrap() > 1.3 * 12.0);
    assert_near(predictive.expectation().unwrap(), 12.0, 1.0);
    let predictive =
        parse_distribution(&get_results(&mut open_preset("gaussian-precision", "heavy-tails"), 2)["predictive"]);
    // Three standard deviations out, the truth leaves 0.135 %.
    assert!(predictive.cdf(-5.0) > 0.0135);
}

#[test]
fn real_data_presets_match_their_notices() {
    let [low, high] =
        read_interval_bar(find_panel_at_step(&mut open_preset("bernoulli", "penguins"), 333, "posterior")).0;
    assert!(low < 0.47 && high > 0.53);
    assert_near(high - low, 0.1, 0.01);
    let [low, high] =
        read_interval_bar(find_panel_at_step(&mut open_preset("gaussian-mean", "michelson"), 100, "posterior")).0;
    assert_eq!([low.midpoint(high), (high - low) / 2.0].map(f64::round), [852.0, 16.0]);
    assert!(
        from_json::<Vec<f64>>(&get_results(&mut open_preset("categorical", "penguins"), 150)["predictive"]["p"])[0]
            > 0.98
    );

    let mut session = open_preset("poisson", "insects");
    assert_near(read_posterior_mean(&mut session, 72), 9.5, 0.05);
    let [low, high] = read_interval_bar(find_panel_at_step(&mut session, 72, "predictive")).0;
    let counts = from_json::<Vec<f64>>(&get_results(&mut session, 72)["data"][0]);
    assert!(counts.iter().filter(|&count| !(low..=high).contains(count)).count() > 72 / 3);
}

#[test]
fn fixed_axes_are_constant_along_the_timeline() {
    for demo in ["bernoulli", "poisson", "gaussian-mean", "gaussian-precision"] {
        let mut session = open_preset(demo, "wrong-prior");
        set_parameter(&mut session, "free-height", &[0.0]);
        let steps = [0, 30, session.metadata().step_count];
        let domains = steps.map(|t| find_panel_at_step(&mut session, t, "posterior").domain());
        assert!(domains.iter().all(|domain| *domain == domains[0]), "{demo}: {domains:?}");
    }
}
