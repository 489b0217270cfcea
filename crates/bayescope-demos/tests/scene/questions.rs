//! Questions, credible intervals, and the likelihood beside the posterior. Reference values are from `scipy.stats`.

use bayescope::{Beta, Distribution, Gamma, Gaussian, GaussianGamma, MvGaussian, PositiveDefinite, Rng};
use bayescope_scene::{ColorRole, Exercise, Panel, Session, Shape, Viewport};
use serde_json::{Value, json};

use crate::frame_inspection::{extract_numbers, find_panel, find_paths, from_json, read_setting};
use crate::support::{
    assert_close, check_text, create_link, create_pointer, draw_and_check, get_results, list_tested_demos, open_demo,
    open_link, open_summary, set_parameter,
};

const INTERVAL: u32 = 1;
const ABOVE: u32 = 2;
const BELOW: u32 = 3;
const BETWEEN: u32 = 4;
const OUTSIDE: u32 = 5;
const AT_LEAST: u32 = 6;
const AT_MOST: u32 = 7;

/// The `question` of the final results, for one threshold or two `bounds`.
fn ask_question(session: &mut Session, quantity_index: usize, relation: u32, bounds: &[f64]) -> Value {
    session.set_question(quantity_index, relation).unwrap();
    if !bounds.is_empty() {
        set_parameter(session, if bounds.len() == 2 { "bounds" } else { "threshold" }, bounds);
    }
    get_results(session, u32::MAX)["question"].clone()
}

fn parse_distribution(json: &Value) -> Distribution {
    let read = |field: &str| json[field].as_f64().unwrap();
    match json["family"].as_str().unwrap() {
        "beta" => Beta::new(read("a"), read("b")).unwrap().into(),
        "gamma" => Gamma::new(read("shape"), read("rate")).unwrap().into(),
        "gaussian" => Gaussian::new(read("mean"), read("precision")).unwrap().into(),
        "gaussian-gamma" => GaussianGamma::new(read("mean"), read("beta"), read("shape"), read("rate")).unwrap().into(),
        _ => {
            let precision = PositiveDefinite::from_rows("precision", &from_json::<Vec<_>>(&json["precision"])).unwrap();
            MvGaussian::new(from_json(&json["mean"]), precision).unwrap().into()
        }
    }
}

/// The total area of the polygons that shade a question's probability.
fn measure_shaded_area(panel: &Panel) -> f64 {
    let shaded = panel.marks.iter().filter(|mark| mark.shape == Shape::Area && mark.style.opacity == 0.36);
    let measure_polygon = |vertices: &[[f64; 2]]| {
        let edges = vertices.iter().zip(vertices.iter().cycle().skip(1));
        edges.map(|(a, b)| (b[0] - a[0]) * a[1].midpoint(b[1])).sum::<f64>().abs()
    };
    shaded.map(|mark| measure_polygon(mark.xy.0.as_chunks::<2>().0)).sum()
}

#[test]
fn probabilities_match_scipy_far_into_both_tails() {
    let mut session = open_summary("bernoulli", "trials", &[1000.0, 120.0]);
    for (relation, bounds, expected) in [
        (ABOVE, &[0.13][..], 0.183_243_691_679_271_8),
        (ABOVE, &[0.2], 1.200_347_434_912_124_5e-11),
        (BELOW, &[0.06], 4.303_949_611_639_429e-13),
        (BETWEEN, &[0.1, 0.13], 0.799_025_186_350_190_7),
        (BETWEEN, &[0.13, 0.1], 0.799_025_186_350_190_7),
        (OUTSIDE, &[0.06, 0.2], 1.200_347_434_912_124_5e-11 + 4.303_949_611_639_429e-13),
        (ABOVE, &[-5.0], 1.0),
        (ABOVE, &[1.0], 0.0),
    ] {
        assert_close(&ask_question(&mut session, 0, relation, bounds)["probability"], expected, 1e-9);
    }
    assert_close(&ask_question(&mut session, 0, ABOVE, &[0.06])["complement"], 4.303_949_611_639_429e-13, 1e-9);
    let answer = session.frame(0.0, &Viewport::default()).question.as_ref().unwrap().answer.clone().unwrap();
    assert_eq!(answer.key, "question.one-minus");
    assert_close(&json!(extract_numbers(&answer)[0]), 4.3e-13, 1e-9);
}

#[test]
fn a_count_distinguishes_strict_from_inclusive_bounds() {
    let mut session = open_demo("poisson");
    set_parameter(&mut session, "prior-b", &[1.0]);
    session.set_summary("total", &[200.0, 122.0]).unwrap();
    for (relation, bounds, expected) in [
        (ABOVE, &[2.0][..], 0.024_660_897_659_006_767),
        (AT_LEAST, &[2.0], 0.126_166_656_631_281_74),
        (ABOVE, &[1.5], 0.126_166_656_631_281_74),
        (BELOW, &[2.0], 0.873_833_343_368_718_2),
        (AT_MOST, &[2.0], 0.975_339_102_340_993_2),
        (BETWEEN, &[1.0, 2.0], 0.432_218_070_462_590_1),
        (OUTSIDE, &[1.0, 2.0], 1.0 - 0.432_218_070_462_590_1),
        (BETWEEN, &[1.2, 1.8], 0.0),
    ] {
        let question = ask_question(&mut session, 1, relation, bounds);
        assert_close(&question["probability"], expected, 1e-10);
        assert_close(&question["complement"], 1.0 - expected, 1e-10);
    }
}

#[test]
fn intervals_have_the_chosen_mass_and_kind() {
    let mut session = open_summary("bernoulli", "trials", &[1000.0, 120.0]);
    set_parameter(&mut session, "interval-mass", &[0.9]);
    let interval = &get_results(&mut session, 0)["intervals"][0];
    assert_close(&interval["low"], 0.104_275_129_429_380_53, 1e-10);
    assert_close(&interval["high"], 0.138_102_742_686_845_8, 1e-10);

    session.set_summary("trials", &[10.0, 2.0]).unwrap();
    set_parameter(&mut session, "interval-kind", &[1.0]);
    let interval = &get_results(&mut session, 0)["intervals"][0];
    assert_eq!(interval["kind"], "highest-density");
    assert_close(&interval["low"], 0.055_977_080_329_530_5, 1e-7);
    assert_close(&interval["high"], 0.434_393_735_746_470_83, 1e-7);
    let caption = extract_numbers(&find_panel(&mut session, 0.0, "posterior").caption);
    assert_eq!(caption, [0.25, 0.056, 0.4344, 90.0]);

    // The arcsine distribution has the CDF 2 asin(√x) / π.
    session.clear_data().unwrap();
    set_parameter(&mut session, "reference-prior", &[1.0]);
    let gap = &get_results(&mut session, 0)["intervals"][0]["gap"];
    assert_close(&gap[0], (0.45 * std::f64::consts::FRAC_PI_2).sin().powi(2), 1e-7);
    draw_and_check(&mut session, 0.0, "U-shaped");
}

#[test]
fn every_quantity_takes_every_question_and_shades_its_probability() {
    let mut rng = Rng::new(1, 0, 0);
    for demo in list_tested_demos() {
        let mut session = open_demo(demo);
        let t = f64::from(session.step_count().min(30));
        for (index, quantity) in session.metadata().quantities.iter().enumerate() {
            check_text(demo, &quantity.label, demo);
            for relation in INTERVAL..=AT_MOST {
                let context = format!("{demo}, quantity {index}, relation {relation}");
                draw_and_check(&mut session, t, &context);
                session.set_question(index, relation).unwrap();
                assert!(session.metadata().quantities[index].is_selected, "{context}");
                draw_and_check(&mut session, rng.uniform() * t.min(3.0), &context);
                draw_and_check(&mut session, t, &context);
                let results = get_results(&mut session, t as u32);
                assert_eq!(get_results(&mut open_link(&create_link(&session)), t as u32), results, "{context}");
                let question = &results["question"];
                assert_eq!(question["low"], results["intervals"][index]["low"], "{context}");
                let Some(probability) = question["probability"].as_f64() else { continue };
                assert_close(&question["complement"], 1.0 - probability, 1e-9);
                if !quantity.is_discrete {
                    let id = session.frame(t, &Viewport::default()).question.as_ref().unwrap().panel;
                    let area = measure_shaded_area(find_panel(&mut session, t, id));
                    assert!((area - probability).abs() < 0.02, "{context}: shaded {area}, expected {probability}");
                }
            }
        }
    }
}

#[test]
fn the_probability_between_an_intervals_endpoints_is_its_mass() {
    for demo in list_tested_demos() {
        let mut session = open_demo(demo);
        for (index, _) in session.metadata().quantities.iter().enumerate().filter(|(_, option)| !option.is_discrete) {
            let widths = [0.0, 1.0].map(|kind| {
                set_parameter(&mut session, "interval-mass", &[0.8]);
                set_parameter(&mut session, "interval-kind", &[kind]);
                let interval = ask_question(&mut session, index, INTERVAL, &[]);
                let bounds = ["low", "high"].map(|field| interval[field].as_f64().unwrap());
                assert_close(&ask_question(&mut session, index, BETWEEN, &bounds)["probability"], 0.8, 1e-7);
                bounds[1] - bounds[0]
            });
            assert!(widths[1] <= widths[0] * (1.0 + 1e-7), "{demo}, quantity {index}: {widths:?}");
        }
    }
}

#[test]
fn dragging_a_threshold_is_one_undoable_change_and_keeps_a_count_an_integer() {
    for (quantity_index, panel_id, target, expected) in [(0, "posterior", 3.9, 3.9), (1, "predictive", 7.4, 7.0)] {
        let mut session = open_demo("poisson");
        find_panel(&mut session, 100.0, panel_id);
        session.set_question(quantity_index, ABOVE).unwrap();
        let initial_threshold = read_setting(&session, "threshold");
        let handle = find_panel(&mut session, 100.0, panel_id).handles.last().unwrap();
        let [x, y] = [handle.x, handle.y];
        session.press(&create_pointer(panel_id, [x, y])).unwrap();
        session.drag([x.midpoint(target), y]).unwrap();
        session.drag([target, y]).unwrap();
        session.release().unwrap();
        assert_eq!(read_setting(&session, "threshold"), [expected]);
        session.undo().unwrap();
        assert_eq!(read_setting(&session, "threshold"), initial_threshold);
    }
}

#[test]
fn an_exercise_hides_the_answer() {
    let mut session = open_demo("bernoulli");
    session.set_question(0, ABOVE).unwrap();
    session.set_exercise(Exercise(Exercise::HIDE_ANSWERS)).unwrap();
    let frame = session.frame(50.0, &Viewport::default());
    let question = frame.question.as_ref().unwrap();
    assert!(question.answer.is_none() && extract_numbers(&question.estimate).is_empty());
    let mut labels = frame.panels[1].marks.iter().filter_map(|mark| mark.text.as_ref());
    assert!(labels.all(|label| extract_numbers(label).is_empty()));
}

#[test]
fn the_drawn_likelihood_is_proportional_to_the_posterior_over_the_prior() {
    let cases = [
        ("bernoulli", &[("prior-a", 9.0)][..], 1e-9),
        ("poisson", &[], 1e-9),
        ("gaussian-mean", &[], 1e-9),
        ("gaussian-precision", &[], 1e-9),
        // Its contour is interpolated on a grid.
        ("gaussian", &[], 0.1),
        ("mv-gaussian-mean", &[], 1e-9),
        ("linear-regression", &[("size", 2.0)], 1e-9),
        ("linear-regression", &[("size", 1.0)], 1e-9),
    ];
    for (demo, values, tolerance) in cases {
        let mut session = open_demo(demo);
        for &(key, value) in values {
            set_parameter(&mut session, key, &[value]);
        }
        let [prior, posterior] = [0, 12].map(|step| parse_distribution(&get_results(&mut session, step)["posterior"]));
        let is_contour = prior.log_density(&[0.5]).is_err();
        let panel = find_panel(&mut session, 12.0, "posterior");
        let path = find_paths(panel, Shape::Line, ColorRole::Likelihood).concat();
        let vertices = path.as_chunks::<2>().0.iter().filter(|&&point| panel.contains(point) && point[1] != 0.0);
        let compute_log_constant = |point: &[f64; 2]| {
            let (point, log_height) = if is_contour { (&point[..], 0.0) } else { (&point[..1], point[1].ln()) };
            posterior.log_density(point).unwrap() - prior.log_density(point).unwrap() - log_height
        };
        let constants: Vec<_> = vertices.map(compute_log_constant).collect();
        assert!(constants.len() > 10, "{demo}");
        assert!(constants.iter().all(|constant| (constant - constants[0]).abs() < tolerance), "{demo}: {constants:?}");
        let legend: Vec<_> = panel.legend.iter().map(|entry| entry.text.key).take(3).collect();
        assert_eq!(legend, ["legend.prior", "legend.times-likelihood", "legend.product"], "{demo}");

        set_parameter(&mut session, "likelihood", &[0.0]);
        assert!(find_paths(find_panel(&mut session, 12.0, "posterior"), Shape::Line, ColorRole::Likelihood).is_empty());
    }
}
