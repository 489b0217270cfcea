//! `bayes-rule` against exact fractions and the beta distribution.

use bayescope::{Beta, Univariate};
use bayescope_scene::{MatrixForm, Phase, Session, Shape};

use crate::frame_inspection::{assert_handles_follow_pointer, find_panel, from_json, open_preset};
use crate::support::{create_link, draw_and_check, get_results, load_columns, open_demo, set_parameter};

fn read_posterior(session: &mut Session, step: u32) -> Vec<f64> {
    from_json(&get_results(session, step)["posterior"]["p"])
}

fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() <= 1e-12 * expected, "{actual}, expected {expected}");
}

#[test]
fn each_test_result_multiplies_the_odds_by_its_likelihood_ratio() {
    let mut session = open_preset("bayes-rule", "repeated-tests");
    // The odds start at 1 : 99, and a positive result has the likelihood ratio 0.9 / 0.09 = 10.
    for (step, odds) in [(0, 1.0), (1, 10.0), (2, 100.0), (3, 1000.0)] {
        assert_close(read_posterior(&mut session, step)[0], odds / (odds + 99.0));
    }
    load_columns(&mut session, &[vec![1.0, 0.0]]);
    let odds = 10.0 * 0.1 / 0.91;
    assert_close(read_posterior(&mut session, 2)[0], odds / (odds + 99.0));
}

#[test]
fn changing_a_rate_keeps_the_test_result() {
    let mut session = open_demo("bayes-rule");
    for (key, value) in [("prevalence", 0.001), ("sensitivity", 0.2), ("false-positive-rate", 0.05)] {
        set_parameter(&mut session, key, &[value]);
    }
    assert_close(read_posterior(&mut session, 1)[0], 0.0002 / (0.0002 + 0.999 * 0.05));
}

#[test]
fn the_population_has_the_natural_frequencies() {
    let mut session = open_demo("bayes-rule");
    let marks = &find_panel(&mut session, 1.0, "population").marks;
    let dot_counts: Vec<usize> =
        marks.iter().filter(|mark| mark.shape == Shape::Dots).map(|mark| mark.xy.0.len() / 2).collect();
    assert_eq!(dot_counts, [1, 9, 901, 89]);
}

#[test]
fn the_bars_of_many_coins_approach_the_beta_density() {
    let mut session = open_preset("bayes-rule", "many-coins");
    set_parameter(&mut session, "prior-a", &[3.0]);
    load_columns(&mut session, &[vec![1.0, 1.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0]]);
    let beta = Beta::new(3.0 + 5.0, 1.0 + 3.0).unwrap();
    for (index, probability) in read_posterior(&mut session, 8).into_iter().enumerate() {
        let density = beta.log_density(index as f64 / 100.0).exp();
        assert!((100.0 * probability - density).abs() < 1e-5, "hypothesis {index}");
    }
}

#[test]
fn impossible_observations_are_rejected_and_long_runs_do_not_underflow() {
    let mut session = open_demo("bayes-rule");
    set_parameter(&mut session, "sensitivity", &[0.0]);
    let link = create_link(&session);
    let error = session.set("false-positive-rate", 0, &[0.0], MatrixForm::Declared, Phase::Finished).unwrap_err();
    assert_eq!((error.key, create_link(&session)), ("problem.impossible-observations", link));

    for preset in ["urns", "three-coins", "many-coins"] {
        let mut session = open_preset("bayes-rule", preset);
        set_parameter(&mut session, "n", &[200_000.0]);
        draw_and_check(&mut session, 199_999.5, preset);
        assert_close(read_posterior(&mut session, 200_000).iter().sum(), 1.0);
    }
}

#[test]
fn the_prior_and_the_rates_can_be_dragged() {
    let mut session = open_demo("bayes-rule");
    assert_handles_follow_pointer(&mut session, 1.0, "posterior", "prevalence", [40.0, 0.0]);
    assert_handles_follow_pointer(&mut session, 1.0, "areas", "false-positive-rate", [0.0, 30.0]);
}
