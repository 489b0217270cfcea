//! What must hold of every mixture run.

use bayescope::mixture::{Algorithm, MixtureModel, Run, Start, best_matching};
use bayescope::special::log_sum_exp;
use bayescope::{Dirichlet, GaussianWishart, PositiveDefinite, Requirement, Rng};

use crate::mixture_reference::Case;
use crate::support::assert_close;

const ALGORITHMS: [Algorithm; 3] = [Algorithm::Gibbs, Algorithm::Variational, Algorithm::CollapsedGibbs];

fn create_cases(row_count: usize, cluster_count: usize, seed: u32) -> [Case; 2] {
    let (dimension, rate) = (1 + seed as usize % 3, [0.5, 8.0, 3000.0][seed as usize % 3]);
    [
        Case::gaussian(row_count, cluster_count, dimension, 0.0, seed),
        Case::poisson(row_count, cluster_count, rate, seed),
    ]
}

#[test]
fn the_elbo_never_falls_and_never_exceeds_the_evidence() {
    for seed in 0..24 {
        let (row_count, cluster_count) = (seed as usize % 7, 2 + seed as usize % 2);
        for case in create_cases(row_count, cluster_count, seed) {
            let decode_labels = |code: usize| {
                (0..row_count)
                    .map(|row| (code / cluster_count.pow(row as u32) % cluster_count) as u8)
                    .collect::<Vec<_>>()
            };
            let joints: Vec<f64> = (0..cluster_count.pow(row_count as u32))
                .map(|code| case.log_joint(&case.update_given_labels(&decode_labels(code))))
                .collect();
            let (evidence, mut run) = (log_sum_exp(&joints), case.run(Algorithm::Variational, seed, Start::Random));
            for _ in 0..30 {
                let before = run.state().objective;
                run.step().unwrap();
                assert!((before - 1e-10..=evidence + 1e-10).contains(&run.state().objective), "seed {seed}");
            }
        }
    }
}

#[test]
fn one_cluster_is_the_conjugate_model() {
    for seed in 0..6 {
        for (case, algorithm) in
            create_cases(150 * seed as usize, 1, seed).iter().flat_map(|case| ALGORITHMS.map(|a| (case, a)))
        {
            let mut run = case.run(algorithm, seed, Start::Spread);
            (0..2).for_each(|_| run.step().unwrap());
            let exact = case.cluster_model.update(&case.columns.iter().map(Vec::as_slice).collect::<Vec<_>>()).unwrap();
            assert_close(run.state().objective, exact.log_evidence, 1e-11);
            let at = vec![2.0; case.columns.len()];
            let predicted = run.state().posterior.predictive().log_density(&at).unwrap();
            assert_close(predicted, exact.predictive.log_density(&at).unwrap(), 1e-11);
        }
    }
}

#[test]
fn nearly_collinear_points_and_far_outliers_keep_their_evidence() {
    let starts: Vec<f64> = (0..200).map(|i| 1.7e9 + 864_000.0 * f64::from(i)).collect();
    let ends = starts.iter().zip(0..).map(|(start, i)| start + f64::from(1 + 7 * i % 5)).collect();
    let outlier = vec![vec![1.0, 2.0, 3.0, 4.0, 99_999_999.0], vec![2.0, 1.0, 4.0, 3.0, 99_999_999.0]];
    let prior = GaussianWishart::new(vec![0.0; 2], 0.1, 3.0, PositiveDefinite::diagonal("scale", &[1.0; 2]).unwrap());
    let model = MixtureModel::gaussian(prior.unwrap(), Dirichlet::new(vec![1.0]).unwrap()).unwrap();
    // The evidences are from `compute_posterior` in tests/fixtures/cases/hard.py.
    for (columns, evidence) in [(outlier, -160.201_429_042), (vec![starts, ends], -4_301.594_458_132)] {
        for algorithm in ALGORITHMS {
            let mut run =
                Run::new(&model, &model.points(columns.clone()).unwrap(), algorithm, 1, Start::Random).unwrap();
            run.step().unwrap();
            assert_close(run.state().objective, evidence, 1e-8);
        }
    }
}

#[test]
fn a_seed_gives_one_chain_however_it_is_sliced_or_restored() {
    for (case, algorithm) in create_cases(4000, 5, 1).iter().flat_map(|case| ALGORITHMS.map(|a| (case, a))) {
        let step = |run: &mut Run| run.step().map(|()| run.state().clone()).unwrap();
        let mut sequential = case.run(algorithm, 3, Start::Random);
        let states = [(); 3].map(|()| step(&mut sequential));
        let mut restored = case.run(algorithm, 3, Start::Random);
        // Abandoned inside a sweep.
        restored.advance().unwrap();
        restored.restore(states[1].clone());
        assert_eq!(step(&mut restored).posterior, states[2].posterior);
        restored.restore(states[0].clone());
        while restored.state().iteration < 3 {
            restored.advance().unwrap();
        }
        assert_eq!((restored.labels(), restored.state().objective), (sequential.labels(), states[2].objective));
    }
}

#[test]
fn more_clusters_than_points_are_valid() {
    for (row_count, start) in [(0, Start::Spread), (1, Start::Spread), (3, Start::Spread), (3, Start::Random)] {
        for (case, algorithm) in create_cases(row_count, 32, 1).iter().flat_map(|case| ALGORITHMS.map(|a| (case, a))) {
            let mut run = case.run(algorithm, 1, start);
            (0..3).for_each(|_| run.step().unwrap());
            let counts = run.state().posterior.clusters.iter().map(|cluster| cluster.count);
            assert_close(counts.sum(), row_count as f64, 1e-12);
        }
    }
}

#[test]
fn collapsed_gibbs_is_accurate_on_collinear_points() {
    let mut case = Case::gaussian(3000, 2, 2, 0.0, 1);
    case.columns = [1e7, 7e6].map(|unit| case.columns[0].iter().map(|x| x * unit).collect()).into();
    let mut run = case.run(Algorithm::CollapsedGibbs, 1, Start::Spread);
    (0..5).for_each(|_| run.step().unwrap());
    let (labels, mut counts, mut evidence) = (run.labels(), [0.0; 2], 0.0);
    for (cluster, count) in (0..).zip(&mut counts) {
        let own = |axis: usize| -> Vec<f64> {
            case.columns[axis]
                .iter()
                .zip(labels.iter())
                .filter(|&(_, &label)| label == cluster)
                .map(|(&x, _)| x)
                .collect()
        };
        let exact = case.cluster_model.update(&[&own(0), &own(1)]).unwrap();
        (*count, evidence) = (exact.n, evidence + exact.log_evidence);
    }
    assert_close(run.state().objective, evidence + case.model.weights().log_evidence(&counts), 1e-9);
}

#[test]
fn collapsed_gibbs_is_accurate_when_every_removal_needs_a_rebuild() {
    let mut case = Case::gaussian(300, 32, 16, 0.0, 1);
    case.columns.iter_mut().flatten().for_each(|x| *x *= 1e5);
    let mut run = case.run(Algorithm::CollapsedGibbs, 1, Start::Random);
    (0..2).for_each(|_| run.step().unwrap());
    assert_close(run.state().objective, case.log_joint(&case.update_given_labels(&run.labels())), 1e-4);
}

#[test]
fn points_and_labels_must_match_the_model() {
    let [gaussian, poisson] = create_cases(2, 2, 0);
    let find_violation = |case: &Case, data_case: &Case, labels| {
        let points = data_case.model.points(data_case.columns.clone()).unwrap();
        Run::new(&case.model, &points, Algorithm::Gibbs, 0, Start::Labels(labels)).err().map(|error| error.requirement)
    };
    assert_eq!(find_violation(&poisson, &gaussian, &[0, 1]), Some(Requirement::SameSpace));
    assert_eq!(find_violation(&poisson, &poisson, &[0, 2]), Some(Requirement::Integer));
    assert_eq!(find_violation(&poisson, &poisson, &[0]), Some(Requirement::Length));
}

#[test]
fn the_best_matching_is_the_best_of_all_permutations() {
    for seed in 0..100 {
        let (row_count, column_count) = (1 + seed as usize % 4, 4);
        let gains = Rng::new(seed, 0, 0).normals(row_count * column_count);
        let total = |matching: &[usize]| {
            matching.iter().enumerate().map(|(row, column)| gains[row * column_count + column]).sum::<f64>()
        };
        let matchings = (0..column_count.pow(row_count as u32))
            .map(|code| {
                (0..row_count).map(|row| code / column_count.pow(row as u32) % column_count).collect::<Vec<_>>()
            })
            .filter(|matching| (1..row_count).all(|row| !matching[..row].contains(&matching[row])));
        let best = matchings.max_by(|a, b| total(a).total_cmp(&total(b))).unwrap();
        assert_eq!(best_matching(row_count, column_count, &|row, column| gains[row * column_count + column]), best);
    }
}
