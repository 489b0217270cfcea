//! Typed log densities: their grammar, their errors, and densities that are hard to start on.

use std::f64::consts::PI;
use std::rc::Rc;

use bayescope::nonconjugate::{Expression, SyntaxError, SyntaxErrorKind};
use bayescope::sampler::{Algorithm, LogDensity, Posterior, PosteriorConfig, Problem, SamplerConfig, sample_posterior};
use bayescope::{Requirement, Result};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn sample_expression(text: &str, algorithm: Algorithm) -> Result<Posterior> {
    let config = PosteriorConfig { sampler: SamplerConfig::new(algorithm), ..PosteriorConfig::default() };
    sample_posterior(Rc::new(Expression::parse(text).unwrap()), config)
}

#[test]
fn operators_have_their_usual_precedence() {
    let deeply_nested = format!("{}x{}", "(".repeat(499), ")".repeat(499));
    for (text, expected) in [
        ("-x^2", -9.0),
        ("2^3^2", 512.0),
        ("y^-1 * 4", 2.0),
        ("y^(1 + 2)", 8.0),
        ("x - y - 1", 0.0),
        ("12 / x / y", 2.0),
        ("1 + x * -y^2", -11.0),
        ("--x + +y", 5.0),
        ("1.5e1 + .5 + 2E-1 * 5", 16.5),
        ("pi", PI),
        ("−（ｘ＋１）×2", -8.0),
        (&deeply_nested, 3.0),
    ] {
        assert_eq!(Expression::parse(text).unwrap().evaluate(3.0, 2.0), expected, "{text}");
    }
}

#[test]
fn syntax_errors_have_a_position() {
    use SyntaxErrorKind as Kind;
    for (text, kind, position) in [
        ("", Kind::ExpectedOperand, 0),
        ("x + * y", Kind::ExpectedOperand, 4),
        ("2x", Kind::ExpectedOperator, 1),
        ("x; y", Kind::ExpectedOperator, 1),
        ("exp x", Kind::ExpectedOpeningParenthesis, 4),
        ("1 + (x * (y)", Kind::UnclosedParenthesis, 4),
        ("x)", Kind::UnmatchedParenthesis, 1),
        ("x − alert(1)", Kind::UnknownName, 4),
        ("x + 1.2.3", Kind::InvalidNumber, 4),
        ("1e999", Kind::InvalidNumber, 0),
        (&"x".repeat(1001), Kind::TooLong, 1000),
    ] {
        assert_eq!(Expression::parse(text).unwrap_err(), SyntaxError { kind, position }, "{text}");
    }
}

#[test]
fn improper_densities_are_reported() {
    let is_proper = |text| Expression::parse(text).unwrap().check_proper().is_ok();
    for text in [
        "0",
        "x^2 + y^2",
        "-x^2",
        "-(x - 0.37 * y)^2",
        "-(y - x^2)^2",
        "-(x * y)^2",
        "exp(x) - y^2",
        "sin(x) - y^2",
        "-log(1 + x^2 + y^2)",
        "-exp(x) - y^2",
        "-log(1 + abs(x)) - y^2",
    ] {
        assert!(!is_proper(text), "{text}");
    }
    for text in [
        "-x^2 - y^2",
        "-(x / 1e6)^2 - (y - 1e5)^2",
        "-log(1 + x^2) - log(1 + y^2)",
        "-1.5 * log(1 + x^2 + y^2)",
        "-y^2 / 18 - y / 2 - x^2 * exp(-y) / 2",
        "-(sqrt(x^2 + y^2) - 3)^2",
        "-(1 - x)^2 - 100 * (y - x^2)^2",
        "log(exp(-(x - 2)^2) + exp(-(x + 2)^2)) - y^2",
        "log(1 + exp(x)) - x^2 - y^2",
        "log(1 - x^2 - y^2)",
    ] {
        assert!(is_proper(text), "{text}");
    }
}

#[test]
fn distant_and_badly_scaled_gaussians_need_no_preparation() {
    let text = "-((x - 5000) / 0.001)^2 / 2 - ((y + 300) / 2000)^2 / 2";
    for algorithm in [Algorithm::Nuts, Algorithm::Hmc, Algorithm::Laplace, Algorithm::Variational] {
        let posterior = sample_expression(text, algorithm).unwrap();
        for (summary, (mean, sd)) in posterior.parameters.iter().zip([(5000.0, 0.001), (-300.0, 2000.0)]) {
            let is_close = (summary.mean - mean).abs() < 0.1 * sd && (summary.sd / sd - 1.0).abs() < 0.1;
            assert!(is_close, "{algorithm:?}: {summary:?}");
        }
    }
}

#[test]
fn a_dense_metric_is_chosen_only_for_correlated_coordinates() {
    for (text, is_dense) in [("-x^2 - 1e4 * (y - x)^2", true), ("-x^2 - 1e4 * y^2", false)] {
        let posterior = sample_expression(text, Algorithm::Nuts).unwrap();
        assert!(posterior.is_converged(), "{:?}", posterior.warnings);
        assert!(posterior.chains.iter().all(|chain| chain.has_dense_metric == is_dense && chain.max_tree_depth < 6));
    }
}

#[test]
fn a_support_that_excludes_the_origin_is_found() {
    let posterior = sample_expression("9 * log(x - 50) - x - y^2", Algorithm::Nuts).unwrap();
    assert!((posterior.parameters[0].mean - 60.0).abs() < 0.3);
    let error = sample_expression("log(-1 - x^2)", Algorithm::Nuts).unwrap_err();
    assert_eq!(error.requirement, Requirement::FiniteDensity);
}

#[test]
fn laplace_needs_a_smooth_isolated_mode() {
    for text in ["-(sqrt(x^2 + y^2) - 3)^2", "-abs(x) - abs(y)"] {
        let error = sample_expression(text, Algorithm::Laplace).unwrap_err();
        assert_eq!(error.requirement, Requirement::IsolatedMode, "{text}");
    }
}

#[test]
fn separated_modes_and_funnels_give_warnings() {
    let find_problems = |text| -> Vec<_> {
        let config = PosteriorConfig { chain_count: 8, draw_count: 500, ..PosteriorConfig::default() };
        let posterior = sample_posterior(Rc::new(Expression::parse(text).unwrap()), config).unwrap();
        assert!(!posterior.is_converged() && posterior.create_remedied_config().is_some());
        posterior.warnings.iter().map(|warning| warning.problem).collect()
    };
    assert!(find_problems("-20 * (x^2 - 2)^2 - y^2").contains(&Problem::HighRHat));
    assert!(find_problems("-y^2 / 18 - y / 2 - x^2 * exp(-y) / 2").contains(&Problem::Divergences));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_parses_or_has_an_error_within_it(text in "([-+*/^(). xye0-9]|exp|log|é){0,12}") {
        match Expression::parse(&text) {
            Ok(expression) => prop_assert!(!expression.evaluate(0.5, -1.5).is_nan()),
            Err(error) => prop_assert!(error.position <= text.chars().count()),
        }
    }
}
