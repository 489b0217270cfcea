//! The integrator that is exact on a Gaussian, which Hamiltonian chains use after a Laplace approximation.

use std::f64::consts::PI;
use std::rc::Rc;

use bayescope::sampler::{
    Algorithm, Geometry, LogDensity, Posterior, PosteriorConfig, SamplerConfig, Tuning, sample_posterior,
};

/// Independent coordinates. `evaluate_term` maps an index and a value to a log density and its derivative.
struct ProductDensity {
    dimension: usize,
    evaluate_term: fn(f64, f64) -> (f64, f64),
}

impl LogDensity for ProductDensity {
    fn dimension(&self) -> usize {
        self.dimension
    }

    fn compute_log_density(&self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let mut log_density = 0.0;
        for (index, (&x, gradient)) in position.iter().zip(gradient).enumerate() {
            let (term, derivative) = (self.evaluate_term)(index as f64, x);
            log_density += term;
            *gradient = derivative;
        }
        log_density
    }

    fn global_dimension(&self) -> usize {
        1
    }

    fn tuning(&self) -> Tuning {
        Tuning { geometry: Geometry::Unimodal, warmup: 200, target_acceptance: 0.8 }
    }
}

fn sample_chain(density: ProductDensity, algorithm: Algorithm, draw_count: u32) -> Posterior {
    let config = PosteriorConfig { sampler: SamplerConfig::new(algorithm), chain_count: 1, draw_count, seed: 1 };
    sample_posterior(Rc::new(density), config).unwrap()
}

#[test]
fn a_gaussian_takes_three_steps_a_draw_with_no_energy_error_in_any_dimension() {
    for dimension in [20, 200] {
        // Coordinate i has mean i and variance i + 1.
        let evaluate_term = |i: f64, x: f64| (-0.5 * (x - i) * (x - i) / (i + 1.0), (i - x) / (i + 1.0));
        let posterior = sample_chain(ProductDensity { dimension, evaluate_term }, Algorithm::Nuts, 300);
        let chain = &posterior.chains[0];
        assert!(chain.mean_acceptance > 1.0 - 1e-6 && chain.evaluation_count < 1600, "{chain:?}");
    }
}

#[test]
fn a_skewed_density_has_its_exact_moments() {
    // The logarithm of a standard exponential variable has mean −γ and variance π² / 6.
    const EULER_GAMMA: f64 = 0.577_215_664_9;
    for algorithm in [Algorithm::Nuts, Algorithm::Hmc] {
        let density = ProductDensity { dimension: 2, evaluate_term: |_, x| (x - x.exp(), 1.0 - x.exp()) };
        for summary in sample_chain(density, algorithm, 60_000).parameters {
            assert!((summary.mean + EULER_GAMMA).abs() < 0.03, "{algorithm:?}: {summary:?}");
            assert!((summary.sd - PI / 6.0_f64.sqrt()).abs() < 0.04, "{algorithm:?}: {summary:?}");
        }
    }
}
