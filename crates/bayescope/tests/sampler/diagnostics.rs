//! Diagnostics of chains whose behavior is known, and PSIS-LOO against `arviz`.

use bayescope::Rng;
use bayescope::sampler::{Loo, PointwiseLoo, compute_autocorrelation, diagnose};

fn simulate_autoregression(correlation: f64, length: usize, rng: &mut Rng) -> Vec<f64> {
    let mut x = rng.normal();
    let advance = |_| {
        x = correlation * x + (1.0 - correlation * correlation).sqrt() * rng.normal();
        x
    };
    (0..length).map(advance).collect()
}

#[test]
fn the_effective_size_of_an_autoregression_matches_theory() {
    let rng = &mut Rng::new(1, 0, 0);
    for correlation in [-0.3, 0.0, 0.8] {
        let chains = [(); 4].map(|()| simulate_autoregression(correlation, 10_000, rng));
        let diagnostics = diagnose(&chains.each_ref().map(Vec::as_slice)).unwrap();
        let expected = 40_000.0 * (1.0 - correlation) / (1.0 + correlation);
        assert!((diagnostics.ess_bulk / expected - 1.0).abs() < 0.1 && diagnostics.r_hat < 1.005, "{diagnostics:?}");
    }
}

#[test]
fn autocorrelations_at_long_lags_match_their_definition() {
    let chain = simulate_autoregression(0.99, 1500, &mut Rng::new(2, 0, 0));
    let mean = chain.iter().sum::<f64>() / 1500.0;
    let sum_products = |lag: usize| chain.iter().zip(&chain[lag..]).map(|(a, b)| (a - mean) * (b - mean)).sum::<f64>();
    for (lag, actual) in compute_autocorrelation(&chain, 1499).into_iter().enumerate() {
        assert!((actual - sum_products(lag) / sum_products(0)).abs() < 1e-12, "lag {lag}");
    }
}

#[test]
fn stuck_chains_have_a_huge_r_hat() {
    assert!(diagnose(&[&[1.0; 10], &[2.0; 10]]).unwrap().r_hat > 100.0);
}

#[test]
fn psis_loo_matches_arviz() {
    let cases: serde_json::Value =
        serde_json::from_str(include_str!("../../../../tests/fixtures/cases/references/psis-loo.json")).unwrap();
    let read = |name: &str| serde_json::from_value::<Vec<f64>>(cases[name].clone()).unwrap();
    let (means, sds) = (read("means"), read("sds"));
    let estimate = |y: &f64| {
        let compute =
            |(mean, sd): (&f64, &f64)| -0.5 * ((y - mean) / sd).powi(2) - (sd * std::f64::consts::TAU.sqrt()).ln();
        PointwiseLoo::estimate(&means.iter().zip(&sds).map(compute).collect::<Vec<_>>())
    };
    let loo = Loo::new(read("observations").iter().map(estimate).collect(), means.len());
    let assert_close = |actual: f64, expected: f64| assert!((actual - expected).abs() < 1e-9, "{actual}, {expected}");
    for ((row, elpd), pareto_k) in loo.pointwise.iter().zip(read("pointwiseElpd")).zip(read("paretoK")) {
        assert_close(row.elpd, elpd);
        assert_close(row.pareto_k, pareto_k);
    }
    assert_close(loo.elpd, cases["elpd"].as_f64().unwrap());
    assert_close(loo.standard_error, cases["standardError"].as_f64().unwrap());
    assert_close(loo.effective_parameter_count, cases["effectiveParameterCount"].as_f64().unwrap());
    assert_eq!(loo.unreliable_count(), 1);
}
