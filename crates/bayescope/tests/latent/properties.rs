//! On random models and data, degenerate ones included, no ELBO falls and every state is finite.

use bayescope::iterative::{Iterative, Run, Summary, compute_iteration};
use bayescope::latent::{
    Corpus, CountMatrix, HmmAlgorithm, HmmInference, HmmModel, LdaAlgorithm, LdaInference, LdaModel, NmfInference,
    NmfModel, PpcaData, PpcaInference, PpcaModel, Start, TensorData, TensorInference, TensorModel,
};
use bayescope::mixture::ComponentDistribution;
use bayescope::plain::Value;
use bayescope::{Dirichlet, Gamma, GaussianWishart, PositiveDefinite, Rng};

use crate::simulation::{
    Columns, TensorDesign, sample_chain, sample_counts, sample_table, sample_tensor, sample_tokens, sample_topics,
};
use crate::support::run_iterations;

const DEFAULT_CASE_COUNT: u32 = 30;
const ITERATION_COUNT: usize = 12;

fn sample_option<T: Copy>(options: &[T], rng: &mut Rng) -> T {
    options[(rng.uniform() * options.len() as f64) as usize]
}

/// Log-uniform from 10⁻³ to 10².
fn sample_positive(rng: &mut Rng) -> f64 {
    10_f64.powf(5.0 * rng.uniform() - 3.0)
}

fn sample_gamma(rng: &mut Rng) -> Gamma {
    Gamma::new(sample_positive(rng), sample_positive(rng)).unwrap()
}

fn sample_gaussian_wishart(dimension: usize, rng: &mut Rng) -> GaussianWishart {
    let scale = PositiveDefinite::diagonal("scale", &vec![sample_positive(rng); dimension]).unwrap();
    let scale = scale.add_outer_product(0.1, &rng.normals(dimension));
    GaussianWishart::new(rng.normals(dimension), sample_positive(rng), dimension as f64 + sample_positive(rng), scale)
        .unwrap()
}

fn is_finite(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.is_finite(),
        Value::Vector(numbers) | Value::Matrix(numbers) => numbers.iter().all(|number| number.is_finite()),
        Value::List(items) => items.iter().all(is_finite),
        Value::Object(properties) => properties.iter().all(|(_, value)| is_finite(value)),
        Value::Tag(_) => true,
    }
}

/// Checks every state of the runs that `create_inference` gives, and that each can resume from the case before it.
fn check_runs<I: Iterative>(create_inference: impl Fn(Start, &mut Rng) -> I) {
    let case_count = std::env::var("BAYESCOPE_SEEDS").map_or(DEFAULT_CASE_COUNT, |count| count.parse().unwrap());
    let mut other_state = None;
    for seed in 0..case_count {
        let rng = &mut Rng::new(seed, 98, 0);
        let start = sample_option(&[Start::Random, Start::Random, Start::Guided, Start::Pilot], rng);
        let mut run =
            Run::new(create_inference(start, rng), seed).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let mut previous_elbo = f64::NEG_INFINITY;
        for iteration in 0..ITERATION_COUNT {
            let properties = run.inference().summarize(run.state()).to_properties();
            if let Some(&(_, Value::Number(elbo))) = properties.iter().find(|(name, _)| *name == "elbo") {
                let tolerance = 1e-9 * elbo.abs().max(1.0);
                assert!(
                    elbo >= previous_elbo - tolerance,
                    "seed {seed}, iteration {iteration}: {previous_elbo} to {elbo}"
                );
                previous_elbo = elbo;
            }
            assert!(is_finite(&Value::Object(properties)), "seed {seed}, iteration {iteration}");
            run.step().unwrap_or_else(|error| panic!("seed {seed}, iteration {iteration}: {error}"));
        }
        if let Some(other_state) = other_state.replace(run.state().clone()).filter(|_| start == Start::Random) {
            compute_iteration(run.inference(), Some(&other_state), seed, 1).unwrap();
        }
    }
}

#[test]
fn hmm_elbo_never_falls() {
    for algorithm in [HmmAlgorithm::Structured, HmmAlgorithm::MeanField] {
        check_runs(|start, rng| {
            let (state_count, step_count) =
                (sample_option(&[1, 2, 3, 5, 13], rng), sample_option(&[0, 1, 2, 30, 240, 241], rng));
            let (chain, separation) =
                (sample_chain(3, 0.9, step_count, rng), sample_option(&[0.0, 1.0, 30.0, 1e5], rng));
            let means = || chain.iter().map(|&state| state as f64 * separation);
            let (prior, columns): (ComponentDistribution, Columns) = match sample_option(&[0, 0, 1, 3], rng) {
                0 => (sample_gamma(rng).into(), vec![means().map(|mean| rng.poisson(mean)).collect()]),
                dimension => (
                    sample_gaussian_wishart(dimension, rng).into(),
                    (0..dimension).map(|_| means().map(|mean| mean + rng.normal()).collect()).collect(),
                ),
            };
            let mut sample_dirichlet =
                || Dirichlet::new((0..state_count).map(|_| sample_positive(rng)).collect()).unwrap();
            let model =
                HmmModel::new(prior, sample_dirichlet(), (0..state_count).map(|_| sample_dirichlet()).collect())
                    .unwrap();
            HmmInference::new(&model, &model.points(columns).unwrap(), algorithm, start).unwrap()
        });
    }
}

#[test]
fn ppca_elbo_never_falls() {
    check_runs(|start, rng| {
        let shape =
            [sample_option(&[0, 1, 2, 7, 40], rng), sample_option(&[1, 2, 9, 30], rng), sample_option(&[0, 1, 3], rng)];
        let [_, mut columns] =
            sample_table(shape, sample_option(&[0.0, 0.05, 1.0], rng), sample_option(&[0.0, 0.2, 0.7, 1.0], rng), rng);
        if rng.uniform() < 0.3 {
            columns[0].fill(f64::NAN);
            columns.iter_mut().filter_map(|column| column.first_mut()).for_each(|cell| *cell = f64::NAN);
        }
        let (data, component_count) = (PpcaData::new(&columns).unwrap(), sample_option(&[1, 2, 3, 8], rng));
        let model = if rng.uniform() < 0.5 {
            PpcaModel::from_data(&data, component_count)
        } else {
            PpcaModel::new(component_count, sample_positive(rng), sample_positive(rng), sample_gamma(rng))
        };
        PpcaInference::new(&model.unwrap(), &data, start).unwrap()
    });
}

#[test]
fn nmf_elbo_never_falls() {
    check_runs(|start, rng| {
        let parts = sample_topics(3, sample_option(&[1, 2, 15], rng), 0.2, rng);
        let columns =
            sample_counts(&parts, sample_option(&[0.0, 0.5, 20.0, 1e4], rng), sample_option(&[0, 1, 5, 25], rng), rng);
        let (data, component_count) = (CountMatrix::new(&columns).unwrap(), sample_option(&[1, 2, 3, 15], rng));
        let model = if rng.uniform() < 0.5 {
            NmfModel::from_data(&data, component_count)
        } else {
            NmfModel::new(component_count, sample_gamma(rng), sample_gamma(rng))
        };
        NmfInference::new(&model.unwrap(), &data, start).unwrap()
    });
}

#[test]
fn lda_elbo_never_falls() {
    for algorithm in [LdaAlgorithm::Variational, LdaAlgorithm::CollapsedGibbs] {
        check_runs(|start, rng| {
            let (vocabulary_size, topic_count) = (sample_option(&[1, 3, 30], rng), sample_option(&[1, 2, 5, 17], rng));
            let topics = sample_topics(3, vocabulary_size, 0.2, rng);
            let mut columns =
                sample_tokens(&topics, 0.5, [sample_option(&[0, 1, 10], rng), sample_option(&[1, 20], rng)], rng);
            // Every other document is empty.
            columns[0].iter_mut().for_each(|document| *document *= 2.0);
            let corpus = Corpus::new(&columns, vocabulary_size).unwrap();
            let model = if rng.uniform() < 0.5 {
                LdaModel::from_data(&corpus, topic_count)
            } else {
                LdaModel::new(topic_count, vocabulary_size, sample_positive(rng), sample_positive(rng))
            };
            LdaInference::new(&model.unwrap(), &corpus, algorithm, start).unwrap()
        });
    }
}

#[test]
fn tensor_elbo_never_falls() {
    check_runs(|start, rng| {
        let design = TensorDesign {
            shape: [(); 3].map(|()| sample_option(&[1, 2, 5, 9], rng)),
            rank: sample_option(&[0, 1, 2], rng),
            factor_mean: sample_option(&[0.0, 2.0], rng),
            noise: sample_option(&[0.05, 1.0], rng),
            observed_fraction: sample_option(&[0.0, 0.1, 0.7, 1.0], rng),
        };
        let [mut columns, _] = sample_tensor(&design, rng);
        // The first cells are observed twice.
        for column in &mut columns {
            column.extend_from_within(..column.len() / 10);
        }
        let (data, component_count) = (TensorData::new(&columns).unwrap(), sample_option(&[1, 2, 3, 6], rng));
        let model = if rng.uniform() < 0.5 {
            TensorModel::from_data(&data, component_count)
        } else {
            TensorModel::new(component_count, sample_gaussian_wishart(component_count, rng), sample_gamma(rng))
        };
        TensorInference::new(&model.unwrap(), &data, start).unwrap()
    });
}

#[test]
fn default_priors_follow_the_scale_of_the_data() {
    let rng = &mut Rng::new(1, 98, 0);
    let [_, table] = sample_table([30, 6, 2], 0.2, 0.2, rng);
    let design = TensorDesign { shape: [8, 6, 5], rank: 2, factor_mean: 1.0, noise: 0.1, observed_fraction: 0.8 };
    let [tensor, hidden] = sample_tensor(&design, rng);
    let predict = |scale: f64| {
        let rescale = |column: &Vec<f64>| column.iter().map(|value| value * scale).collect::<Vec<_>>();
        let data = PpcaData::new(&table.iter().map(rescale).collect::<Columns>()).unwrap();
        let inference = PpcaInference::new(&PpcaModel::from_data(&data, 2).unwrap(), &data, Start::Pilot).unwrap();
        let mut values = run_iterations(inference, 1, 5).compute_reconstruction().concat();
        let data = TensorData::new(&[&tensor[..3], &[rescale(&tensor[3])]].concat()).unwrap();
        let inference = TensorInference::new(&TensorModel::from_data(&data, 2).unwrap(), &data, Start::Pilot).unwrap();
        values.extend(run_iterations(inference, 1, 5).predict(&hidden[..3]).unwrap());
        values.into_iter().map(move |value| value / scale)
    };
    for scale in [1e-50, 1e90] {
        predict(scale)
            .zip(predict(1.0))
            .for_each(|(actual, expected)| crate::support::assert_close(actual, expected, 1e-6));
    }
}

#[test]
fn a_large_iteration_is_sliced_and_resumes_exactly() {
    let rng = &mut Rng::new(1, 98, 0);
    let corpus = Corpus::new(&sample_tokens(&sample_topics(3, 30, 0.2, rng), 0.5, [2, 30_000], rng), 30).unwrap();
    let model = LdaModel::from_data(&corpus, 3).unwrap();
    let mut run =
        Run::new(LdaInference::new(&model, &corpus, LdaAlgorithm::CollapsedGibbs, Start::Random).unwrap(), 1).unwrap();
    let (first, mut slice_count) = (run.state().clone(), 1);
    while !run.advance().unwrap().is_done() {
        slice_count += 1;
    }
    assert!(slice_count >= 3, "{slice_count} slices");
    let expected = run.state().compute_labels();
    run.advance().unwrap();
    run.restore(0, first);
    run.step().unwrap();
    assert_eq!(run.state().compute_labels(), expected);
}
