//! `samplers` against known moments, and `hierarchical` against quadrature.

use bayescope_scene::{MatrixForm, Phase, Session, Viewport};
use serde_json::Value;

use crate::frame_inspection::{extract_numbers, from_json, open_preset};
use crate::support::{create_link, create_pointer, get_results, open_demo, open_link, set_parameter, to_json};

fn to_code_points(text: &str) -> Vec<f64> {
    text.chars().map(|character| u32::from(character).into()).collect()
}

#[test]
fn a_typed_density_is_sampled_and_kept_in_the_link() {
    let mut session = open_demo("samplers");
    session.set_parameters(&[("target", &[5.0]), ("expression", &to_code_points("−(x-3)^2/2 - y^2/8"))]).unwrap();
    let results = get_results(&mut open_link(&create_link(&session)), 2000);
    let columns: Vec<Vec<f64>> = from_json(&results["nuts"]["draws"]);
    let effective_size = results["nuts"]["effectiveSize"].as_f64().unwrap();
    for (column, (expected, sd)) in columns.iter().zip([(3.0, 1.0), (0.0, 2.0)]) {
        let mean = column.iter().sum::<f64>() / column.len() as f64;
        assert!((mean - expected).abs() < 4.0 * sd / effective_size.sqrt(), "{mean}, expected {expected}");
    }
}

#[test]
fn an_invalid_density_is_rejected_with_its_cause() {
    let mut session = open_demo("samplers");
    set_parameter(&mut session, "target", &[5.0]);
    let link = create_link(&session);
    for (text, key, position) in [
        ("-x^2 - z", "problem.syntax", Some(8.0)),
        ("", "problem.syntax", Some(1.0)),
        ("-x^2", "problem.integrable", None),
    ] {
        let error =
            session.set("expression", 0, &to_code_points(text), MatrixForm::Declared, Phase::Finished).unwrap_err();
        assert_eq!((error.key, extract_numbers(&error).first().copied()), (key, position));
        assert_eq!(create_link(&session), link);
    }
}

/// The keys of the last frame's warning, and of the remedy in it.
fn read_warning(session: &mut Session) -> Option<(&'static str, Value)> {
    let warning = session.frame(f64::MAX, &Viewport::default()).warning.as_ref()?;
    Some((warning.key, to_json(&warning.args[1])["key"].clone()))
}

#[test]
fn a_choice_that_does_not_converge_is_kept_with_a_warning_that_names_its_remedy() {
    for (demo, preset, key, remedy) in [
        ("samplers", "funnel", "warning.named", "remedy.shorten-steps"),
        ("samplers", "two-modes", "warning.named", "remedy.change-model"),
        ("hierarchical", "centered", "warning.not-converged", "remedy.non-centered"),
    ] {
        assert_eq!(read_warning(&mut open_preset(demo, preset)), Some((key, remedy.into())), "{preset}");
    }
    for demo in ["samplers", "hierarchical"] {
        assert_eq!(read_warning(&mut open_demo(demo)), None, "{demo}");
    }
}

#[test]
fn a_default_step_size_that_diverges_is_replaced_by_an_adapted_one() {
    // The leapfrog integrator is unstable at a step above twice the least standard deviation, here 2 × 0.05.
    let mut session = open_demo("samplers");
    session.set_parameters(&[("target", &[5.0]), ("expression", &to_code_points("-200*x^2 - y^2/2"))]).unwrap();
    assert!(get_results(&mut session, 1999)["nuts"]["divergenceCount"].as_f64() > Some(0.0));
    let results = get_results(&mut session, 2000);
    assert_eq!((&results["nuts"]["runCount"], &results["nuts"]["problem"]), (&2.0.into(), &Value::Null));
    let xs: Vec<f64> = from_json(&results["nuts"]["draws"][0]);
    let sd = (xs.iter().map(|x| x * x).sum::<f64>() / xs.len() as f64).sqrt();
    assert!((sd - 0.05).abs() < 0.004, "{sd}");
    assert!(get_results(&mut session, 1999)["nuts"]["divergenceCount"].as_f64() > Some(0.0));
}

/// Asserts that the means of τ and of the first effect are within `tolerance` standard deviations of quadrature.
fn assert_matches_quadrature(results: &Value, tolerance: f64) {
    let data: Vec<Vec<f64>> = from_json(&results["data"]);
    let mut sums = [0.0; 3];
    for (mu, tau) in
        (-60..80).flat_map(|mu| (0..320).map(move |index| (f64::from(mu), 0.25 * f64::from(index) + 0.125)))
    {
        let mut weight = (-mu * mu / 5000.0 - tau / 10.0).exp();
        for (y, error) in data[0].iter().zip(&data[1]) {
            let variance = error * error + tau * tau;
            weight *= (-0.5 * (y - mu).powi(2) / variance).exp() / variance.sqrt();
        }
        let variance = data[1][0] * data[1][0];
        let theta = (data[0][0] * tau * tau + variance * mu) / (tau * tau + variance);
        sums = [sums[0] + weight, sums[1] + weight * tau, sums[2] + weight * theta];
    }
    for (summary, sum) in [(&results["tau"], sums[1]), (&results["theta"][0], sums[2])] {
        let [mean, sd] = ["mean", "sd"].map(|name| summary[name].as_f64().unwrap());
        assert!((mean - sum / sums[0]).abs() < tolerance * sd, "{summary}, expected a mean of {}", sum / sums[0]);
    }
}

#[test]
fn hierarchical_means_match_quadrature() {
    // Three standard errors at an effective sample size of 900.
    assert_matches_quadrature(&get_results(&mut open_demo("hierarchical"), 100), 0.1);
}

#[test]
fn hierarchical_means_match_quadrature_during_a_drag() {
    let mut session = open_demo("hierarchical");
    session.frame(f64::MAX, &Viewport::default());
    session.press(&create_pointer("data", [28.0, 15.0])).unwrap();
    for position in [[30.0, 14.0], [36.0, 3.0], [-10.0, 0.0]] {
        session.drag(position).unwrap();
        assert_matches_quadrature(&get_results(&mut session, 100), 0.02);
    }
}
