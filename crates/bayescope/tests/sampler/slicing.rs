//! A chain is the same whether it is stepped, sliced, restored, traced or run among others.

use std::rc::Rc;

use bayescope::iterative::{Run, compute_iteration};
use bayescope::nonconjugate::{Expression, Parameterization};
use bayescope::sampler::{
    Algorithm, ChainState, LogDensity, MetricKind, PosteriorConfig, Sampler, SamplerConfig, Termination, Tuning,
    sample_posterior,
};
use bayescope::{Requirement, Rng};

use crate::simulation::{create_glm_models, simulate_glm, simulate_hierarchical};

const SEED: u32 = 5;
const WARMUP: u32 = 130;
const DRAW_COUNT: u32 = 20;

/// Reports so high a cost that every slice is one evaluation.
struct ExpensiveDensity(Rc<dyn LogDensity>);

impl LogDensity for ExpensiveDensity {
    fn dimension(&self) -> usize {
        self.0.dimension()
    }

    fn compute_log_density(&self, position: &[f64], gradient: &mut [f64]) -> f64 {
        self.0.compute_log_density(position, gradient)
    }

    fn global_dimension(&self) -> usize {
        self.0.global_dimension()
    }

    fn evaluation_cost(&self) -> usize {
        1_000_000_000
    }

    fn tuning(&self) -> Tuning {
        self.0.tuning()
    }

    fn sample_start(&self, rng: &mut Rng) -> Vec<f64> {
        self.0.sample_start(rng)
    }
}

fn create_densities() -> [Rc<dyn LogDensity>; 3] {
    let rng = &mut Rng::new(2, 0, 0);
    [
        Rc::new(Expression::parse("-x^2 / 2 - 8 * (y - x - 0.1 * x^2)^2").unwrap()),
        simulate_glm(create_glm_models().last().unwrap(), 20, rng).density,
        simulate_hierarchical(Parameterization::NonCentered, rng).density,
    ]
}

fn collect_states(sampler: Sampler) -> Vec<ChainState> {
    let mut run = Run::new(sampler, SEED).unwrap();
    let mut states = vec![run.state().clone()];
    for _ in 0..WARMUP + DRAW_COUNT {
        run.step().unwrap();
        states.push(run.state().clone());
    }
    states
}

#[test]
fn a_chain_is_the_same_however_it_is_computed() {
    for (density, algorithm) in create_densities().iter().flat_map(|density| Algorithm::ALL.map(|a| (density, a))) {
        let config = SamplerConfig { warmup: Some(WARMUP), ..SamplerConfig::new(algorithm) };
        let sampler = Sampler::new(density.clone(), config).unwrap().for_chain(1);
        let states = collect_states(sampler.clone());

        let sliced = Sampler::new(Rc::new(ExpensiveDensity(density.clone())), config).unwrap().for_chain(1);
        assert_eq!(collect_states(sliced), states, "{algorithm:?}, sliced");

        for pair in states.windows(2).rev() {
            let restored = compute_iteration(&sampler, Some(&pair[0]), SEED, pair[1].iteration()).unwrap();
            assert_eq!(restored, pair[1], "{algorithm:?}, restored");
        }

        let config = PosteriorConfig { sampler: config, chain_count: 2, draw_count: DRAW_COUNT, seed: SEED };
        let draws = sample_posterior(density.clone(), config).unwrap().draws;
        for (index, state) in (DRAW_COUNT as usize..).zip(&states[WARMUP as usize + 1..]) {
            let actual: Vec<f64> = (0..draws.parameter_count()).map(|p| draws.parameter(p)[index]).collect();
            assert_eq!(actual, sampler.compute_parameters(state.position()), "{algorithm:?}, among chains");
        }
    }
}

#[test]
fn a_trace_leads_from_one_state_to_the_next() {
    for algorithm in Algorithm::ALL.into_iter().filter(|algorithm| algorithm.is_markov_chain()) {
        let config = SamplerConfig { warmup: Some(WARMUP), ..SamplerConfig::new(algorithm) };
        let sampler = Sampler::new(create_densities()[0].clone(), config).unwrap();
        for pair in collect_states(sampler.clone()).windows(2) {
            let trace = sampler.trace_iteration(&pair[0], SEED);
            assert_eq!(trace.steps[0].position, pair[0].position());
            assert_eq!(trace.steps[trace.selected_index].position, pair[1].position());
            assert_eq!(&trace.transition, pair[1].transition());
            assert_eq!(trace.steps.len() as u64 - 1, pair[1].evaluation_count() - pair[0].evaluation_count());
            let has_turned = matches!(trace.transition.termination, Termination::UTurn | Termination::SubtreeUTurn);
            assert_eq!(trace.u_turn.is_some(), has_turned);
            if let (Termination::UTurn, Some(span)) = (trace.transition.termination, trace.u_turn) {
                assert_eq!(trace.steps.len(), 1 << trace.transition.tree_depth);
                assert!(trace.steps.iter().all(|step| span.contains(&step.time_index)));
            }
        }
    }
}

#[test]
fn leapfrog_steps_follow_the_exact_orbit_of_a_gaussian() {
    let config = SamplerConfig {
        step_size: Some(0.01),
        leapfrog_count: Some(200),
        metric: MetricKind::Identity,
        ..SamplerConfig::new(Algorithm::Hmc)
    };
    let density = Rc::new(Expression::parse("-(x^2 + y^2) / 2").unwrap());
    let sampler = Sampler::new(density, config).unwrap().with_start(vec![1.0, -2.0]).unwrap();
    let steps = sampler.trace_iteration(&compute_iteration(&sampler, None, SEED, 0).unwrap(), SEED).steps;
    assert_eq!((steps.len(), &steps[0].position[..]), (201, &[1.0, -2.0][..]));
    for (step, axis) in steps.iter().flat_map(|step| [(step, 0), (step, 1)]) {
        let (sin, cos) = (0.01 * f64::from(step.time_index)).sin_cos();
        assert!((step.position[axis] - steps[0].position[axis] * cos - steps[0].velocity[axis] * sin).abs() < 1e-4);
    }
}

#[test]
fn a_start_outside_the_support_is_an_error() {
    let density = Rc::new(Expression::parse("log(x) - x - y^2").unwrap());
    let sampler = Sampler::new(density, SamplerConfig::default()).unwrap().with_start(vec![-1.0, 0.0]).unwrap();
    assert_eq!(compute_iteration(&sampler, None, SEED, 0).unwrap_err().requirement, Requirement::FiniteDensity);
}
