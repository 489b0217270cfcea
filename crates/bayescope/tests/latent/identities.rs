//! Results that another computation must reproduce.

use bayescope::iterative::{Run, block_on, compute_iteration};
use bayescope::latent::{
    Corpus, HmmAlgorithm, HmmInference, HmmModel, LdaAlgorithm, LdaInference, LdaModel, PpcaData, PpcaInference,
    PpcaModel, Start, TensorAxis, TensorData, TensorInference, TensorModel,
};
use bayescope::special::{LN_2PI, digamma, log_sum_exp};
use bayescope::{Conjugate, Dirichlet, Gamma, GaussianWishart, MvGaussianModel, PoissonModel, PositiveDefinite, Rng};
use libm::lgamma;

use crate::simulation::{TensorDesign, sample_chain, sample_table, sample_tensor, sample_tokens, sample_topics};
use crate::support::{assert_close, compute_dot, run_iterations};

const ALGORITHMS: [HmmAlgorithm; 2] = [HmmAlgorithm::Structured, HmmAlgorithm::MeanField];

fn compute_gamma_divergence(q: Gamma, p: Gamma) -> f64 {
    (q.shape() - p.shape()) * digamma(q.shape()) - lgamma(q.shape())
        + lgamma(p.shape())
        + p.shape() * (q.rate() / p.rate()).ln()
        + q.mean() * (p.rate() - q.rate())
}

fn compute_dirichlet_divergence(q: &Dirichlet, p: &Dirichlet) -> f64 {
    let terms = q.alpha().iter().zip(p.alpha()).zip(q.expected_logs());
    lgamma(q.total()) - lgamma(p.total())
        + terms.map(|((&a, &b), log)| lgamma(b) - lgamma(a) + (a - b) * log).sum::<f64>()
}

#[test]
fn forward_backward_equals_enumeration() {
    // Between them the state counts use every kernel.
    for (state_count, step_count) in
        [(2_usize, 9), (3, 6), (5, 4), (7, 1), (8, 3), (9, 3), (12, 3), (15, 2), (20, 2), (32, 2)]
    {
        let rng = &mut Rng::new(state_count as u32, 97, 0);
        let counts: Vec<f64> = (0..step_count).map(|step| rng.poisson(f64::from(2 + 5 * (step % 3)))).collect();
        let mut sample_dirichlet =
            || Dirichlet::new((0..state_count).map(|_| 0.3 + 3.0 * rng.uniform()).collect()).unwrap();
        let prior = Gamma::new(2.0, 0.3).unwrap();
        let model =
            HmmModel::new(prior, sample_dirichlet(), (0..state_count).map(|_| sample_dirichlet()).collect()).unwrap();
        let points = model.points(vec![counts.clone()]).unwrap();
        let mut run =
            Run::new(HmmInference::new(&model, &points, HmmAlgorithm::Structured, Start::Random).unwrap(), 1).unwrap();
        let before = run.state().posterior.clone();
        run.step().unwrap();
        let after = run.state();

        let paths: Vec<Vec<usize>> = (0..state_count.pow(step_count))
            .map(|index| (0..step_count).map(|step| index / state_count.pow(step) % state_count).collect())
            .collect();
        let [old_logs, new_logs] = [&before, &after.posterior].map(|posterior| {
            let (initial, transitions) = (
                posterior.initial.expected_logs(),
                posterior.transitions.iter().map(Dirichlet::expected_logs).collect::<Vec<_>>(),
            );
            let compute_emission = |(&state, &count): (&usize, &f64)| {
                let rate = posterior.components[state].distribution;
                count * rate.expected_log() - rate.mean() - lgamma(count + 1.0)
            };
            let compute_log = |path: &Vec<usize>| {
                initial[path[0]]
                    + path.windows(2).map(|pair| transitions[pair[0]][pair[1]]).sum::<f64>()
                    + path.iter().zip(&counts).map(compute_emission).sum::<f64>()
            };
            paths.iter().map(compute_log).collect::<Vec<f64>>()
        });
        let log_normalizer = log_sum_exp(&old_logs);
        let mut marginals = vec![vec![0.0; counts.len()]; state_count];
        let mut alphas: Vec<Vec<f64>> = model.transitions().iter().map(|row| row.alpha().to_vec()).collect();
        let mut elbo = -compute_dirichlet_divergence(&after.posterior.initial, model.initial());
        for ((path, old_log), new_log) in paths.iter().zip(&old_logs).zip(&new_logs) {
            let probability = (old_log - log_normalizer).exp();
            path.iter().enumerate().for_each(|(step, &state)| marginals[state][step] += probability);
            path.windows(2).for_each(|pair| alphas[pair[0]][pair[1]] += probability);
            elbo += probability * (new_log - (old_log - log_normalizer));
        }
        for (state, expected_alpha) in alphas.iter().enumerate() {
            let transition = &after.posterior.transitions[state];
            elbo -= compute_dirichlet_divergence(transition, &model.transitions()[state])
                + compute_gamma_divergence(after.posterior.components[state].distribution, prior);
            transition.alpha().iter().zip(expected_alpha).for_each(|(&a, &b)| assert_close(a, b, 1e-12));
        }
        after
            .probabilities
            .to_columns()
            .concat()
            .into_iter()
            .zip(marginals.concat())
            .for_each(|(a, b)| assert_close(a, b, 1e-12));
        assert_close(after.elbo, elbo, 1e-11);
    }
}

#[test]
fn a_one_state_hmm_equals_the_conjugate_model() {
    let rng = &mut Rng::new(1, 97, 0);
    for algorithm in ALGORITHMS {
        // Counts with the larger rate are too far apart to be tallied.
        for max_rate in [10.0, 1e6] {
            let counts: Vec<f64> = (0..500).map(|step| rng.poisson(max_rate * f64::from(step) / 500.0)).collect();
            let model = HmmModel::from_counts(&counts, 1).unwrap();
            let conjugate = PoissonModel::new(*model.prior());
            let statistic = conjugate.summarise(&[&counts]).unwrap();
            let points = model.points(vec![counts]).unwrap();
            let state = run_iterations(HmmInference::new(&model, &points, algorithm, Start::Pilot).unwrap(), 1, 2);
            assert_close(state.elbo, conjugate.log_evidence(&statistic), 1e-11);
            assert_close(
                state.posterior.components[0].distribution.shape(),
                conjugate.posterior(&statistic).shape(),
                1e-12,
            );
        }
        let columns = vec![rng.normals(500), rng.normals(500)];
        let model = block_on(HmmModel::from_columns(&columns, 1)).unwrap();
        let conjugate = MvGaussianModel::new(model.prior().clone());
        let statistic = conjugate.summarise(&[&columns[0], &columns[1]]).unwrap();
        let points = model.points(columns).unwrap();
        let state = run_iterations(HmmInference::new(&model, &points, algorithm, Start::Pilot).unwrap(), 1, 2);
        assert_close(state.elbo, conjugate.log_evidence(&statistic), 1e-11);
        let expected = conjugate.posterior(&statistic).predictive().log_density(&[0.3, -1.0]);
        assert_close(state.forecast(3.0).unwrap()[2].log_density(&[0.3, -1.0]).unwrap(), expected, 1e-11);
    }
}

#[test]
fn a_long_chain_keeps_its_probabilities_normalized_and_forecasts_its_stationary_distribution() {
    let rng = &mut Rng::new(1, 97, 0);
    let counts: Vec<f64> =
        sample_chain(2, 0.9, 20_000, rng).iter().map(|&state| rng.poisson([3.0, 6.0][state])).collect();
    let model = HmmModel::from_counts(&counts, 2).unwrap();
    let points = model.points(vec![counts]).unwrap();
    let state =
        run_iterations(HmmInference::new(&model, &points, HmmAlgorithm::Structured, Start::Pilot).unwrap(), 1, 5);
    (0..points.len()).for_each(|step| assert_close(state.probabilities.iter_step(step).sum(), 1.0, 1e-11));
    let [up, down] = [(0, 1), (1, 0)].map(|(from, to)| state.posterior.transitions[from].mean()[to]);
    assert_close(up, 0.1, 0.02);
    let (forecast, last) = (state.forecast_states(200), state.probabilities.to_columns()[1][points.len() - 1]);
    assert_close(forecast[0][1], (1.0 - last) * up + last * (1.0 - down), 1e-11);
    assert_close(forecast[199][1], up / (up + down), 1e-11);
}

#[test]
fn the_sampled_log_joint_equals_the_dirichlet_evidence() {
    let rng = &mut Rng::new(1, 97, 0);
    let mut columns = sample_tokens(&sample_topics(3, 4, 0.2, rng), 0.5, [3, 3000], rng);
    for column in &mut columns {
        column.reverse();
    }
    for topic_count in [1, 5, 14] {
        let (corpus, model) = (Corpus::new(&columns, 4).unwrap(), LdaModel::new(topic_count, 4, 0.7, 0.2).unwrap());
        let state = run_iterations(
            LdaInference::new(&model, &corpus, LdaAlgorithm::CollapsedGibbs, Start::Random).unwrap(),
            1,
            2,
        );
        let (mut documents, mut topics) = (vec![vec![0.0; topic_count]; 3], vec![vec![0.0; 4]; topic_count]);
        for (row, label) in state.compute_labels().into_iter().map(usize::from).enumerate() {
            documents[columns[0][row] as usize][label] += 1.0;
            topics[label][columns[1][row] as usize] += 1.0;
        }
        let sum_evidence = |rows: &[Vec<f64>], alpha: f64| {
            rows.iter()
                .map(|counts| Dirichlet::new(vec![alpha; counts.len()]).unwrap().log_evidence(counts))
                .sum::<f64>()
        };
        assert_close(state.objective, sum_evidence(&documents, 0.7) + sum_evidence(&topics, 0.2), 1e-11);
    }
}

#[test]
fn the_sampler_is_uniform_over_the_topics_of_one_token() {
    let (topic_count, sweep_count) = (11, 11_000);
    let (corpus, model) =
        (Corpus::new(&[vec![0.0], vec![1.0]], 3).unwrap(), LdaModel::new(topic_count, 3, 0.7, 0.2).unwrap());
    let mut run =
        Run::new(LdaInference::new(&model, &corpus, LdaAlgorithm::CollapsedGibbs, Start::Random).unwrap(), 1).unwrap();
    let mut counts = vec![0.0; topic_count];
    for _ in 0..sweep_count {
        run.step().unwrap();
        counts[usize::from(run.state().compute_labels()[0])] += 1.0;
    }
    // Five standard errors.
    for count in counts {
        assert_close(count, 1000.0, 0.15);
    }
}

#[test]
fn the_sampler_matches_enumeration_when_a_token_lowers_its_topic_weight() {
    // With α > V β, a topic's weight for another word falls when it gains a token.
    let (alpha, beta, sweep_count) = (2.0, 0.1, 20_000);
    let (corpus, model) =
        (Corpus::new(&[vec![0.0; 2], vec![0.0, 1.0]], 2).unwrap(), LdaModel::new(2, 2, alpha, beta).unwrap());
    let mut run =
        Run::new(LdaInference::new(&model, &corpus, LdaAlgorithm::CollapsedGibbs, Start::Random).unwrap(), 1).unwrap();
    let mut shared_count = 0.0;
    for _ in 0..sweep_count {
        run.step().unwrap();
        let labels = run.state().compute_labels();
        shared_count += f64::from(labels[0] == labels[1]);
    }
    let [shared, separate] = [(alpha + 1.0) * beta / (2.0 * beta + 1.0), alpha / 2.0];
    assert_close(shared_count / f64::from(sweep_count), shared / (shared + separate), 0.015);
}

#[test]
fn a_ppca_row_posterior_agrees_with_the_state_and_is_calibrated() {
    let [truth, observed] = sample_table([200, 10, 3], 0.3, 0.3, &mut Rng::new(1, 97, 0));
    let data = PpcaData::new(&observed).unwrap();
    let model = PpcaModel::from_data(&data, 3).unwrap();
    let state = run_iterations(PpcaInference::new(&model, &data, Start::Pilot).unwrap(), 1, 30);
    let (reconstruction, mut squared_scores) = (state.compute_reconstruction(), Vec::new());
    for row in 0..200 {
        let posterior = state.compute_row_posterior(row);
        for column in 0..10 {
            assert_close(posterior.means[column], reconstruction[column][row], 1e-10);
            if observed[column][row].is_nan() {
                squared_scores.push(
                    ((posterior.means[column] - truth[column][row]).powi(2) + 0.09) / posterior.variances[column],
                );
            }
        }
    }
    assert_close(squared_scores.iter().sum::<f64>() / squared_scores.len() as f64, 1.0, 0.15);

    // The principal coordinates of the loadings are orthogonal, in decreasing order of length.
    let loadings = state.compute_loadings();
    let rotate = |axis: &Vec<f64>| (0..10).map(|column| (0..3).map(|m| axis[m] * loadings[m][column]).sum()).collect();
    let rotated: Vec<Vec<f64>> = state.compute_principal_axes().iter().map(rotate).collect();
    for pair in rotated.windows(2) {
        assert_close(compute_dot(&pair[0], &pair[1]), 0.0, 1e-10);
        assert!(compute_dot(&pair[0], &pair[0]) > compute_dot(&pair[1], &pair[1]));
    }

    // After an edit the run continues in the same orientation.
    let edited = PpcaData::new(&observed.iter().map(|column| column[..190].to_vec()).collect::<Vec<_>>()).unwrap();
    let resumed =
        compute_iteration(&PpcaInference::new(&model, &edited, Start::Pilot).unwrap(), Some(&state), 1, 1).unwrap();
    resumed.latent_mean(5).iter().zip(state.latent_mean(5)).for_each(|(&a, &b)| assert_close(a, b, 1e-10));
}

/// ln ∫ exp⟨ln p(factor | μ, Λ)⟩ p(μ, Λ) for one component, with a gamma prior of this shape and rate over Λ. The
/// first `anchored_count` entries are centered on μ, and each later one on the entry before it.
fn integrate_factor_prior(
    means: &[f64],
    variances: &[f64],
    anchored_count: usize,
    [center, beta, shape, rate]: [f64; 4],
) -> f64 {
    let updated_beta = beta + anchored_count as f64;
    let updated_center = (beta * center + means[..anchored_count].iter().sum::<f64>()) / updated_beta;
    let mut squares = beta * (center - updated_center).powi(2);
    for index in 0..means.len() {
        squares += variances[index]
            + if index < anchored_count {
                (means[index] - updated_center).powi(2)
            } else {
                (means[index] - means[index - 1]).powi(2) + variances[index - 1]
            };
    }
    let half_count = 0.5 * means.len() as f64;
    0.5 * (beta / updated_beta).ln() - half_count * LN_2PI + shape * rate.ln() - lgamma(shape)
        + lgamma(shape + half_count)
        - (shape + half_count) * (rate + 0.5 * squares).ln()
}

#[test]
fn the_rank_one_tensor_elbo_equals_its_sum_over_cells() {
    let design = TensorDesign { shape: [6, 5, 7], rank: 2, factor_mean: 0.5, noise: 0.3, observed_fraction: 0.55 };
    let [mut columns, _] = sample_tensor(&design, &mut Rng::new(1, 97, 0));
    for column in &mut columns {
        column.extend_from_within(..20);
    }
    let prior =
        GaussianWishart::new(vec![0.4], 0.7, 3.0, PositiveDefinite::diagonal("scale", &[0.8]).unwrap()).unwrap();
    let noise_prior = Gamma::new(1.5, 0.2).unwrap();
    let (model, data) = (TensorModel::new(1, prior, noise_prior).unwrap(), TensorData::new(&columns).unwrap());
    let state = run_iterations(TensorInference::new(&model, &data, Start::Random).unwrap(), 1, 3);

    let means = TensorAxis::ALL.map(|axis| state.compute_factor_means(axis).remove(0));
    let variances = TensorAxis::ALL.map(|axis| state.compute_factor_variances(axis).remove(0));
    let mut elbo = -compute_gamma_divergence(state.noise, noise_prior);
    for (cell, value) in columns[3].iter().enumerate() {
        let indices = [0, 1, 2].map(|axis| columns[axis][cell] as usize);
        let mean: f64 = (0..3).map(|axis| means[axis][indices[axis]]).product();
        let square: f64 =
            (0..3).map(|axis| means[axis][indices[axis]].powi(2) + variances[axis][indices[axis]]).product();
        elbo += 0.5
            * (state.noise.expected_log()
                - LN_2PI
                - state.noise.mean() * (value * value - 2.0 * value * mean + square));
        assert_close(state.predict_variance(indices).unwrap(), square - mean * mean + 1.0 / state.noise.mean(), 1e-10);
    }
    for (axis, anchored_count) in [6, 5, 1].into_iter().enumerate() {
        elbo += integrate_factor_prior(&means[axis], &variances[axis], anchored_count, [0.4, 0.7, 1.5, 0.5 / 0.8]);
        elbo += variances[axis].iter().map(|variance| 0.5 * (1.0 + LN_2PI + variance.ln())).sum::<f64>();
    }
    assert_close(state.elbo, elbo, 1e-10);
    assert_eq!(state.predict_mean([2, 3, 50]), state.predict_mean([2, 3, 6]));
}
