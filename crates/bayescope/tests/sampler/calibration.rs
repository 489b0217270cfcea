//! Simulation-based calibration: the rank of a true parameter among posterior draws is uniform (Talts et al., 2018).

use std::rc::Rc;

use bayescope::nonconjugate::Parameterization;
use bayescope::sampler::{Algorithm, LogDensity, PosteriorConfig, SamplerConfig, sample_posterior};
use bayescope::{Gamma, Rng, Univariate};

use crate::simulation::{Simulation, create_glm_models, simulate_glm, simulate_hierarchical, simulate_network};

const BIN_COUNT: usize = 5;
const REPLICATION_COUNT: u32 = 150;
/// The probability that one parameter of a correct sampler fails.
const FALSE_ALARM_RATE: f64 = 1e-5;

/// The χ² statistic of each identified parameter's ranks, among draws that are `thinning` iterations apart.
fn compute_chi_squares(algorithm: Algorithm, thinning: usize, simulate: &dyn Fn(&mut Rng) -> Simulation) -> Vec<f64> {
    let mut histograms = Vec::new();
    for seed in 0..REPLICATION_COUNT {
        let Simulation { density, parameters } = simulate(&mut Rng::new(seed, 0, 0));
        let sampler = SamplerConfig { warmup: Some(20 * thinning.max(4) as u32), ..SamplerConfig::new(algorithm) };
        let config = PosteriorConfig { sampler, chain_count: 1, draw_count: ((BIN_COUNT - 1) * thinning) as u32, seed };
        let draws = sample_posterior(density.clone(), config).unwrap().draws.thin(BIN_COUNT - 1);
        let identified: Vec<_> = (0..parameters.len()).filter(|&index| density.is_identified(index)).collect();
        histograms.resize(identified.len(), [0.0; BIN_COUNT]);
        for (histogram, index) in histograms.iter_mut().zip(identified) {
            histogram[draws.parameter(index).iter().filter(|&&draw| draw < parameters[index]).count()] += 1.0;
        }
    }
    let expected = f64::from(REPLICATION_COUNT) / BIN_COUNT as f64;
    histograms.iter().map(|counts| counts.iter().map(|count| (count - expected).powi(2) / expected).sum()).collect()
}

fn compute_critical_value() -> f64 {
    Gamma::new(0.5 * (BIN_COUNT - 1) as f64, 0.5).unwrap().quantile(1.0 - FALSE_ALARM_RATE)
}

fn assert_calibrated(algorithm: Algorithm, thinning: usize, simulate: &dyn Fn(&mut Rng) -> Simulation) {
    let chi_squares = compute_chi_squares(algorithm, thinning, simulate);
    assert!(chi_squares.iter().all(|&value| value < compute_critical_value()), "{algorithm:?}: {chi_squares:?}");
}

/// Independent means with standard Gaussian priors and one observation each, for which both approximations are exact.
struct GaussianMeans {
    observations: Vec<f64>,
    precision: f64,
}

impl LogDensity for GaussianMeans {
    fn dimension(&self) -> usize {
        self.observations.len()
    }

    fn compute_log_density(&self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let compute_term = |((gradient, x), y): ((&mut f64, &f64), &f64)| {
            *gradient = self.precision * (y - x) - x;
            -0.5 * (self.precision * (y - x).powi(2) + x * x)
        };
        gradient.iter_mut().zip(position).zip(&self.observations).map(compute_term).sum()
    }
}

/// The noise has precision 4, and the density assumes `precision`.
fn simulate_means(precision: f64, rng: &mut Rng) -> Simulation {
    let parameters = rng.normals(3);
    let observations = parameters.iter().map(|mean| mean + 0.5 * rng.normal()).collect();
    Simulation { density: Rc::new(GaussianMeans { observations, precision }), parameters }
}

fn select_thinning(algorithm: Algorithm) -> usize {
    if algorithm == Algorithm::Metropolis { 40 } else { 4 }
}

#[test]
fn every_algorithm_is_calibrated_on_a_gaussian_posterior() {
    for algorithm in Algorithm::ALL {
        assert_calibrated(algorithm, select_thinning(algorithm), &|rng| simulate_means(4.0, rng));
    }
}

#[test]
fn calibration_rejects_an_overconfident_posterior() {
    let chi_squares = compute_chi_squares(Algorithm::Nuts, 4, &|rng| simulate_means(16.0, rng));
    assert!(chi_squares.iter().any(|&value| value > compute_critical_value()), "{chi_squares:?}");
}

#[test]
fn every_markov_chain_is_calibrated_on_a_hierarchical_model() {
    for algorithm in Algorithm::ALL.into_iter().filter(|algorithm| algorithm.is_markov_chain()) {
        for parameterization in Parameterization::ALL {
            let simulate = |rng: &mut Rng| simulate_hierarchical(parameterization, rng);
            assert_calibrated(algorithm, 2 * select_thinning(algorithm), &simulate);
        }
    }
}

#[test]
fn nuts_is_calibrated_on_every_regression() {
    for model in create_glm_models() {
        assert_calibrated(Algorithm::Nuts, 4, &|rng| simulate_glm(&model, 8, rng));
    }
    assert_calibrated(Algorithm::Nuts, 4, &|rng| simulate_network(8, rng));
}
