//! Typed mixtures, averaging over sweeps, and held-out scores.

use bayescope::iterative::{AveragedMarginal, HeldOutScore, Summary};
use bayescope::mixture::{Algorithm, MixtureModel, Run, Start, align_labels};
use bayescope::{Beta, Dirichlet, Gamma, Gaussian, Rng, Univariate};

fn create_priors() -> (Gamma, Dirichlet) {
    (Gamma::new(1.0, 0.001).unwrap(), Dirichlet::new(vec![2.0; 3]).unwrap())
}

fn simulate_counts() -> Vec<Vec<f64>> {
    let rng = &mut Rng::new(1, 0, 0);
    vec![(0..90).map(|row| rng.poisson([1.0, 25.0, 5000.0][row % 3])).collect()]
}

#[test]
fn a_typed_model_runs_as_one_whose_family_is_chosen_at_run_time() {
    let (prior, weights) = create_priors();
    let typed = MixtureModel::new(prior, weights.clone()).unwrap();
    let dynamic = MixtureModel::poisson(prior, weights).unwrap();
    let points = typed.points(simulate_counts()).unwrap();
    for algorithm in [Algorithm::Gibbs, Algorithm::Variational, Algorithm::CollapsedGibbs] {
        let mut typed = Run::new(&typed, &points, algorithm, 3, Start::Random).unwrap();
        let mut dynamic: Run = Run::new(&dynamic, &points, algorithm, 3, Start::Random).unwrap();
        for _ in 0..5 {
            typed.step().and(dynamic.step()).unwrap();
        }
        assert_eq!(typed.summary().to_properties(), dynamic.summary().to_properties());
    }
}

#[test]
fn the_whitened_start_separates_small_rates_beside_a_large_one() {
    let (prior, weights) = create_priors();
    let model = MixtureModel::new(prior, weights).unwrap();
    let points = model.points(simulate_counts()).unwrap();
    let labels = Run::new(&model, &points, Algorithm::Variational, 1, Start::Whitened).unwrap().labels();
    assert!(labels[0] != labels[1] && labels.chunks(3).all(|triple| triple == &labels[..3]));
}

#[test]
fn alignment_undoes_a_permutation_of_the_labels() {
    let (prior, weights) = create_priors();
    let model = MixtureModel::new(prior, weights).unwrap();
    let points = model.points(simulate_counts()).unwrap();
    let compute_posterior = |labels: [u8; 3]| model.posterior_given_labels(&points, &labels.repeat(30)).unwrap();
    for permutation in [[0, 1, 2], [1, 0, 2], [1, 2, 0], [2, 1, 0]] {
        let indices = align_labels(&compute_posterior([0, 1, 2]), &compute_posterior(permutation));
        assert_eq!(indices, permutation.map(usize::from));
    }
}

#[test]
fn an_averaged_quantile_inverts_the_mean_of_the_cdfs() {
    fn assert_inverts<U: Univariate + Clone>(conditionals: &[U]) {
        for p in [0.025, 0.4, 0.975] {
            let x = AveragedMarginal::new(conditionals.to_vec()).unwrap().quantile(p);
            let actual =
                conditionals.iter().map(|conditional| conditional.cdf(x)).sum::<f64>() / conditionals.len() as f64;
            assert!((actual - p).abs() < 1e-5, "the quantile of {p} is {x}, where the CDF is {actual}");
        }
    }
    let rng = &mut Rng::new(1, 0, 0);
    for separation in [0.0, 0.5, 5.0, 1e4] {
        let gaussians: Vec<_> =
            (0..7).map(|_| Gaussian::new(separation * rng.normal(), rng.uniform()).unwrap()).collect();
        assert_inverts(&gaussians);
    }
    assert_inverts(&[(0.5, 90.0), (2.0, 80.0), (40.0, 3.0)].map(|(a, b)| Beta::new(a, b).unwrap()));
}

#[test]
fn a_held_out_score_averages_densities_before_taking_logarithms() {
    let mut score = HeldOutScore::default();
    assert_eq!(score.mean_log_density(), None);
    score.add_sample([0.1, 0.5].map(f64::ln).into());
    score.add_sample([0.3, 0.1].map(f64::ln).into());
    assert!((score.mean_log_density().unwrap() - (0.2_f64 * 0.3).ln() / 2.0).abs() < 1e-14);
}
