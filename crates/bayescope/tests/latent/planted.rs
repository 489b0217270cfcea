//! The default start and the default priors recover a planted structure. Each seed has its own data.
//!
//! `BAYESCOPE_SEEDS=100` runs that many seeds, and `--nocapture` shows the counts.

use bayescope::Rng;
use bayescope::iterative::block_on;
use bayescope::latent::{
    Corpus, CountMatrix, HmmAlgorithm, HmmInference, HmmModel, LdaAlgorithm, LdaInference, LdaModel, NmfInference,
    NmfModel, PpcaData, PpcaInference, PpcaModel, Start, TensorData, TensorInference, TensorModel,
};
use bayescope::mixture::{Family, best_matching};

use crate::simulation::{
    Columns, TensorDesign, create_bars, sample_chain, sample_counts, sample_table, sample_tensor, sample_tokens,
    sample_topics,
};
use crate::support::{compute_dot, compute_rmse, run_iterations};

const DEFAULT_SEED_COUNT: u32 = 1;
/// Each start, with the factor by which it needs more iterations.
const STARTS: [(Start, usize); 2] = [(Start::Pilot, 1), (Start::Guided, 4)];

/// Asserts that `compute_error` of a start, its factor, a seed and a generator is below `max_error` for 95 % of seeds.
#[track_caller]
fn assert_recovery(name: &str, max_error: f64, compute_error: impl Fn(Start, usize, u32, &mut Rng) -> f64) {
    let seed_count = std::env::var("BAYESCOPE_SEEDS").map_or(DEFAULT_SEED_COUNT, |count| count.parse().unwrap());
    let counts = STARTS.map(|(start, factor)| {
        let mut errors: Vec<f64> =
            (0..seed_count).map(|seed| compute_error(start, factor, seed, &mut Rng::new(seed, 99, 0))).collect();
        errors.sort_by(f64::total_cmp);
        let success_count = errors.iter().filter(|&&error| error < max_error).count() as u32;
        let (median, worst) = (errors[errors.len() / 2], errors[errors.len() - 1]);
        println!("{name}, {start:?}: {success_count} of {seed_count}, median error {median:.3}, worst {worst:.3}");
        success_count
    });
    assert!(counts.iter().all(|count| 100 * count >= 95 * seed_count), "{name}: {counts:?} of {seed_count}");
}

/// The fraction of time steps whose label is wrong, under the best renumbering.
fn compute_label_error<F: Family>(
    model: &HmmModel<F>,
    columns: Columns,
    truth: &[usize],
    start: Start,
    seed: u32,
) -> f64 {
    let points = model.points(columns).unwrap();
    let state = run_iterations(HmmInference::new(model, &points, HmmAlgorithm::Structured, start).unwrap(), seed, 30);
    let labels = state.probabilities.compute_labels();
    let count_matches = |state: usize, label: usize| {
        truth.iter().zip(&labels).filter(|&(&a, &b)| a == state && usize::from(b) == label).count() as f64
    };
    let matching = best_matching(model.state_count(), model.state_count(), &count_matches);
    1.0 - matching.iter().enumerate().map(|(state, &label)| count_matches(state, label)).sum::<f64>()
        / truth.len() as f64
}

/// The largest cosine distance from a true part to the estimate that is matched with it.
fn compute_part_error(truth: &Columns, estimates: &Columns) -> f64 {
    let compute_cosine = |part: usize, estimate: usize| {
        let (a, b) = (&truth[part], &estimates[estimate]);
        compute_dot(a, b) / (compute_dot(a, a) * compute_dot(b, b)).sqrt()
    };
    let matching = best_matching(truth.len(), estimates.len(), &compute_cosine);
    matching.iter().enumerate().map(|(part, &estimate)| 1.0 - compute_cosine(part, estimate)).fold(0.0, f64::max)
}

#[test]
fn poisson_hmm_recovers_regimes() {
    for (name, rates, persistence) in
        [("overlapping rates", &[180.0, 192.0][..], 0.98), ("four rates", &[1.0, 5.0, 12.0, 40.0], 0.9)]
    {
        assert_recovery(name, 0.15, |start, _, seed, rng| {
            let truth = sample_chain(rates.len(), persistence, 1500, rng);
            let counts: Vec<f64> = truth.iter().map(|&state| rng.poisson(rates[state])).collect();
            compute_label_error(
                &HmmModel::from_counts(&counts, rates.len()).unwrap(),
                vec![counts],
                &truth,
                start,
                seed,
            )
        });
    }
}

#[test]
fn gaussian_hmm_recovers_regimes() {
    let designs = [
        ("three means", &[(-2.0, 1.0), (0.0, 1.0), (2.0, 1.0)][..], 0.95),
        ("two variances", &[(0.0, 1e-3), (0.0, 3e-3)], 0.98),
        ("alternating", &[(1e6, 1.0), (1e6 + 3.0, 1.0)], 0.1),
    ];
    for (name, states, persistence) in designs {
        assert_recovery(name, 0.12, |start, _, seed, rng| {
            let truth = sample_chain(states.len(), persistence, 500, rng);
            let columns = vec![truth.iter().map(|&state| states[state].0 + states[state].1 * rng.normal()).collect()];
            compute_label_error(
                &block_on(HmmModel::from_columns(&columns, states.len())).unwrap(),
                columns,
                &truth,
                start,
                seed,
            )
        });
    }
}

#[test]
fn ppca_recovers_missing_cells() {
    for (name, rank, noise, missing) in [("rank 2", 2, 0.2, 0.4), ("rank 5", 5, 0.05, 0.3)] {
        assert_recovery(name, 1.5, |start, factor, seed, rng| {
            let [truth, observed] = sample_table([120, 20, rank], noise, missing, rng);
            let data = PpcaData::new(&observed).unwrap();
            let inference = PpcaInference::new(&PpcaModel::from_data(&data, rank).unwrap(), &data, start).unwrap();
            let reconstruction = run_iterations(inference, seed, 15 * factor).compute_reconstruction();
            let cells = reconstruction.concat().into_iter().zip(truth.concat()).zip(observed.concat());
            compute_rmse(cells.filter(|(_, observed)| observed.is_nan()).map(|(pair, _)| pair)) / noise
        });
    }
}

#[test]
fn nmf_recovers_parts() {
    for name in ["nmf bars", "nmf random parts"] {
        assert_recovery(name, 0.1, |start, factor, seed, rng| {
            let parts = if name == "nmf bars" { create_bars(4) } else { sample_topics(6, 40, 0.2, rng) };
            let data = CountMatrix::new(&sample_counts(&parts, 30.0, 150, rng)).unwrap();
            let inference = NmfInference::new(&NmfModel::from_data(&data, parts.len()).unwrap(), &data, start).unwrap();
            compute_part_error(&parts, &run_iterations(inference, seed, 50 * factor).compute_basis())
        });
    }
}

#[test]
fn lda_recovers_topics() {
    for algorithm in [LdaAlgorithm::Variational, LdaAlgorithm::CollapsedGibbs] {
        for name in ["bars", "random topics"] {
            assert_recovery(&format!("lda {name}, {}", algorithm.name()), 0.15, |start, factor, seed, rng| {
                let topics = if name == "bars" { create_bars(5) } else { sample_topics(8, 200, 0.05, rng) };
                let corpus = Corpus::new(&sample_tokens(&topics, 0.3, [150, 60], rng), topics[0].len()).unwrap();
                let model = LdaModel::from_data(&corpus, topics.len()).unwrap();
                let state =
                    run_iterations(LdaInference::new(&model, &corpus, algorithm, start).unwrap(), seed, 25 * factor);
                compute_part_error(&topics, &(0..topics.len()).map(|topic| state.compute_topic(topic).mean()).collect())
            });
        }
    }
}

#[test]
fn tensor_factorization_recovers_hidden_cells() {
    let designs = [
        (
            "tensor rank 2",
            TensorDesign { shape: [12, 10, 8], rank: 2, factor_mean: 0.0, noise: 0.1, observed_fraction: 0.45 },
        ),
        (
            "tensor rank 4, sparse",
            TensorDesign { shape: [20, 15, 12], rank: 4, factor_mean: 0.0, noise: 0.2, observed_fraction: 0.2 },
        ),
        (
            "tensor rank 3, positive",
            TensorDesign { shape: [15, 8, 12], rank: 3, factor_mean: 3.0, noise: 0.3, observed_fraction: 0.7 },
        ),
    ];
    for (name, design) in designs {
        assert_recovery(name, 1.0, |start, _, seed, rng| {
            let [observed, hidden] = sample_tensor(&design, rng);
            let data = TensorData::new(&observed).unwrap();
            let inference =
                TensorInference::new(&TensorModel::from_data(&data, design.rank).unwrap(), &data, start).unwrap();
            // Positive factors are nearly collinear, and converge slowly.
            let iteration_count = if design.factor_mean > 0.0 { 1500 } else { 100 };
            let predictions = run_iterations(inference, seed, iteration_count).predict(&hidden[..3]).unwrap();
            compute_rmse(predictions.into_iter().zip(hidden[3].iter().copied())) / design.noise
        });
    }
}
