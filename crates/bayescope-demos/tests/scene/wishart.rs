//! The two demos with an unknown precision matrix.

use bayescope::{GaussianWishart, MvGaussian, PositiveDefinite, Rng, Wishart};
use bayescope_scene::{ColorRole, Session, Shape};

use crate::frame_inspection::{
    assert_contour_coverage, assert_coverage, assert_handles_follow_pointer, find_panel, find_paths, from_json,
    open_preset, polygon_contains, read_caption_numbers,
};
use crate::support::{get_results, open_demo, set_parameter};

const DEMOS: [&str; 2] = ["mv-gaussian-precision", "mv-gaussian"];

/// Gaussians sampled from the posterior with the library's samplers, which the plots do not use.
fn sample_gaussians(session: &mut Session, step: u32, rng: &mut Rng) -> Vec<MvGaussian> {
    let results = get_results(session, step);
    let posterior = &results["posterior"];
    let scale = PositiveDefinite::from_rows("scale", &from_json::<Vec<_>>(&posterior["scale"])).unwrap();
    let (dof, mean): (f64, Vec<f64>) = (from_json(&posterior["dof"]), from_json(&results["predictive"]["mean"]));
    let joint =
        posterior["beta"].as_f64().map(|beta| GaussianWishart::new(mean.clone(), beta, dof, scale.clone()).unwrap());
    let wishart = Wishart::new(dof, scale).unwrap();
    let sample = |_| match &joint {
        Some(joint) => joint.sample(rng),
        None => MvGaussian::new(mean.clone(), wishart.sample(rng)).unwrap(),
    };
    (0..20_000).map(sample).collect()
}

#[test]
fn contours_and_intervals_have_their_stated_coverage_for_two_of_four_columns() {
    for demo in DEMOS {
        let mut session = open_demo(demo);
        let mut rng = Rng::new(1, 0, 0);
        session.select_source("penguins").unwrap();
        set_parameter(&mut session, "x-column", &[3.0]);
        let (samples, pair) = (sample_gaussians(&mut session, 6, &mut rng), |point: &[f64]| [point[3], point[1]]);

        let points: Vec<_> = samples.iter().map(|sample| pair(&sample.sample(&mut rng))).collect();
        assert_contour_coverage(find_panel(&mut session, 6.0, "predictive"), ColorRole::Predictive, &points);
        if demo == "mv-gaussian" {
            let means: Vec<_> = samples.iter().map(|sample| pair(sample.mean())).collect();
            assert_contour_coverage(find_panel(&mut session, 6.0, "posterior"), ColorRole::Posterior, &means);
        }
        for (id, column) in [("deviation-x", 3), ("deviation-y", 1)] {
            let endpoints = read_caption_numbers(&mut session, 6.0, id);
            let is_inside = |sample: &&MvGaussian| {
                (endpoints[1]..endpoints[2]).contains(&sample.covariance().get(column, column).sqrt())
            };
            assert_coverage(samples.iter().filter(is_inside).count(), samples.len(), 0.95, id);
        }
    }
}

#[test]
fn sampled_ellipses_move_continuously_and_converge() {
    for demo in DEMOS {
        let mut session = open_demo(demo);
        let mut find_max_xs = |t: f64| {
            let contours = find_paths(find_panel(&mut session, t, "ellipses"), Shape::Line, ColorRole::Posterior);
            contours[..16]
                .iter()
                .map(|contour| contour.iter().step_by(2).fold(f64::MIN, |a, &b| a.max(b)))
                .collect::<Vec<_>>()
        };
        for step in 30..60 {
            let before = find_max_xs(f64::from(step) - 0.01);
            let after = find_max_xs(f64::from(step) + 0.01);
            assert!(before.iter().zip(after).all(|(a, b)| (a - b).abs() < 0.5), "{demo}, step {step}");
        }
        let range = |endpoints: Vec<f64>| {
            endpoints.iter().fold(f64::MIN, |a, &b| a.max(b)) - endpoints.iter().fold(f64::MAX, |a, &b| a.min(b))
        };
        assert!(range(find_max_xs(100.0)) < range(find_max_xs(10.0)) / 2.0, "{demo}");
    }
}

#[test]
fn ellipse_edge_handles_follow_the_pointer() {
    for demo in DEMOS {
        let mut session = open_demo(demo);
        assert_handles_follow_pointer(&mut session, 50.0, "data", "true-covariance", [-14.0, -9.0]);
        assert_handles_follow_pointer(&mut session, 50.0, "ellipses", "prior-scale", [12.0, 15.0]);
        session.select_source("penguins").unwrap();
        assert_handles_follow_pointer(&mut session, 50.0, "ellipses", "prior-scale", [12.0, 15.0]);
    }
}

#[test]
fn precision_presets_match_their_notices() {
    let correlation = |session: &mut Session, t| read_caption_numbers(session, t, "ellipses")[1];
    let mut wrong_prior = open_preset(DEMOS[0], "wrong-prior");
    assert!(correlation(&mut wrong_prior, 0.0) > 0.85 && correlation(&mut wrong_prior, 700.0).abs() < 0.02);
    let mut outlier = open_preset(DEMOS[0], "outlier");
    let [before, after, last] = [20.0, 21.0, 101.0].map(|t| correlation(&mut outlier, t));
    assert!(before < 0.1 && after > 0.7 && last > 0.2);
    let mut penguins = open_preset(DEMOS[0], "penguins");
    assert_eq!(correlation(&mut penguins, 342.0), 0.87);
    set_parameter(&mut penguins, "y-column", &[1.0]);
    assert!(correlation(&mut penguins, 342.0) < -0.5);
}

#[test]
fn joint_presets_match_their_notices() {
    let correlation = |session: &mut Session, t| read_caption_numbers(session, t, "ellipses")[1];
    let mut wrong_prior = open_preset(DEMOS[1], "wrong-prior");
    assert!(correlation(&mut wrong_prior, 20.0) > 0.9 && correlation(&mut wrong_prior, 2000.0) > 0.0);
    let mut outlier = open_preset(DEMOS[1], "outlier");
    assert!(
        read_caption_numbers(&mut outlier, 11.0, "posterior")[2]
            > 2.0 * read_caption_numbers(&mut outlier, 10.0, "posterior")[2]
    );
    for step in 11..=61 {
        let contours =
            find_paths(find_panel(&mut outlier, step.into(), "posterior"), Shape::Area, ColorRole::Posterior);
        assert!(polygon_contains(&contours[2], [25.0, 50.0]), "step {step}");
    }
    assert!((correlation(&mut open_preset(DEMOS[1], "old-faithful"), 272.0) - 0.9).abs() < 0.02);
}
