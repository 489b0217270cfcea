//! The three algorithms as a textbook would write them, which the fast kernels must follow draw for draw.

use bayescope::mixture::{Algorithm, ComponentDistribution, MixtureModel, Run, Start};
use bayescope::special::{log_poisson, log_sum_exp};
use bayescope::{
    Conjugate, Dirichlet, Distribution, Gamma, GaussianWishart, Model, MvGaussianModel, OnlineUpdater, PoissonModel,
    Rng, Univariate, Update,
};

use crate::support::{assert_close, create_random_matrix};

type LogLikelihood = Box<dyn Fn(&[f64]) -> f64>;

/// A mixture with its data, and the conjugate model of one cluster.
pub struct Case {
    pub model: MixtureModel,
    pub cluster_model: Model,
    pub columns: Vec<Vec<f64>>,
}

fn create_weights(cluster_count: usize) -> Dirichlet {
    Dirichlet::new((0..cluster_count).map(|k| 0.3 + 0.4 * (k % 3) as f64).collect()).unwrap()
}

impl Case {
    /// Three overlapping groups around `offset`.
    pub fn gaussian(row_count: usize, cluster_count: usize, dimension: usize, offset: f64, seed: u32) -> Self {
        let mut rng = Rng::new(seed, 9, 0);
        let prior = GaussianWishart::new(
            vec![offset + 0.5; dimension],
            0.3,
            dimension as f64 + 0.5,
            create_random_matrix(dimension, seed),
        );
        let prior = prior.unwrap();
        let mut column =
            |axis| (0..row_count).map(|row| offset + 2.0 * ((row + axis) % 3) as f64 + rng.normal()).collect();
        Self {
            model: MixtureModel::gaussian(prior.clone(), create_weights(cluster_count)).unwrap(),
            cluster_model: MvGaussianModel::new(prior).into(),
            columns: (0..dimension).map(&mut column).collect(),
        }
    }

    /// Three overlapping groups from `rate` up.
    pub fn poisson(row_count: usize, cluster_count: usize, rate: f64, seed: u32) -> Self {
        let (mut rng, prior) = (Rng::new(seed, 9, 0), Gamma::new(1.5, 1.0 / rate).unwrap());
        Self {
            model: MixtureModel::poisson(prior, create_weights(cluster_count)).unwrap(),
            cluster_model: PoissonModel::new(prior).into(),
            columns: vec![(0..row_count).map(|row| rng.poisson(rate + 3.0 * rate.sqrt() * (row % 3) as f64)).collect()],
        }
    }

    pub fn with_outlier(mut self, value: f64) -> Self {
        self.columns[0][3] = value;
        self
    }

    pub fn run(&self, algorithm: Algorithm, seed: u32, start: Start) -> Run {
        Run::new(&self.model, &self.model.points(self.columns.clone()).unwrap(), algorithm, seed, start).unwrap()
    }

    pub fn row_count(&self) -> usize {
        self.columns[0].len()
    }

    fn point(&self, row: usize) -> Vec<f64> {
        self.columns.iter().map(|column| column[row]).collect()
    }

    /// Each cluster's conjugate update, one weighted point at a time.
    pub fn compute_updates(&self, weight: &dyn Fn(usize, usize) -> f64) -> Vec<Update> {
        let update = |cluster| {
            let mut updater: Box<dyn OnlineUpdater> = self.cluster_model.online_updater();
            for row in (0..self.row_count()).filter(|&row| weight(row, cluster) > 0.0) {
                updater.add(&self.point(row), weight(row, cluster));
            }
            updater.compute_update().unwrap()
        };
        (0..self.model.cluster_count()).map(update).collect()
    }

    pub fn update_given_labels(&self, labels: &[u8]) -> Vec<Update> {
        self.compute_updates(&|row, cluster| f64::from(usize::from(labels[row]) == cluster))
    }

    pub fn log_joint(&self, updates: &[Update]) -> f64 {
        let counts: Vec<f64> = updates.iter().map(|update| update.n).collect();
        self.model.weights().log_evidence(&counts) + updates.iter().map(|update| update.log_evidence).sum::<f64>()
    }

    fn compute_weight_posterior(&self, updates: &[Update]) -> Dirichlet {
        Dirichlet::new(self.model.weights().alpha().iter().zip(updates).map(|(a, update)| a + update.n).collect())
            .unwrap()
    }

    fn gibbs_sweep(&self, labels: &mut [u8], seed: u32, iteration: u64) {
        let (updates, mut rng) = (self.update_given_labels(labels), Rng::new(seed, 1, iteration));
        let log_weights = self.compute_weight_posterior(&updates).sample_logs(&mut rng);
        let mut scores = vec![Vec::new(); self.row_count()];
        for (update, log_weight) in updates.iter().zip(log_weights) {
            let likelihood: LogLikelihood = match &update.posterior {
                Distribution::Gamma(posterior) => {
                    let rate = posterior.sample(&mut rng);
                    Box::new(move |x| log_poisson(x[0], rate))
                }
                Distribution::GaussianWishart(posterior) => {
                    let gaussian = posterior.sample(&mut rng);
                    Box::new(move |x| gaussian.log_density(x))
                }
                _ => unreachable!(),
            };
            scores.iter_mut().enumerate().for_each(|(row, own)| own.push(log_weight + likelihood(&self.point(row))));
        }
        let mut rng = Rng::new(seed, 2, iteration);
        labels.iter_mut().zip(&scores).for_each(|(label, scores)| *label = rng.index(&compute_softmax(scores)) as u8);
    }

    fn collapsed_sweep(&self, labels: &mut [u8], seed: u32, iteration: u64) {
        let mut rng = Rng::new(seed, 2, iteration);
        for row in 0..self.row_count() {
            labels[row] = u8::MAX;
            let updates = self.update_given_labels(labels);
            let score = |(update, weight): (&Update, f64)| {
                weight.ln() + update.predictive.log_density(&self.point(row)).unwrap()
            };
            let scores: Vec<f64> =
                updates.iter().zip(self.compute_weight_posterior(&updates).mean()).map(score).collect();
            labels[row] = rng.index(&compute_softmax(&scores)) as u8;
        }
    }

    /// The next updates, and their bound.
    fn variational_step(&self, updates: &[Update]) -> (Vec<Update>, f64) {
        let expected = |update: &Update, x: &[f64]| match &update.posterior {
            Distribution::Gamma(posterior) => x[0] * posterior.expected_log() - posterior.mean(),
            Distribution::GaussianWishart(posterior) => {
                let distance = posterior.dof() * posterior.scale().squared_distance(x, posterior.mean());
                0.5 * (posterior.precision_marginal().expected_log_det() - x.len() as f64 / posterior.beta() - distance)
            }
            _ => unreachable!(),
        };
        let logs = self.compute_weight_posterior(updates).expected_logs();
        let compute_responsibilities = |row| {
            compute_softmax(
                &updates
                    .iter()
                    .zip(&logs)
                    .map(|(update, log)| log + expected(update, &self.point(row)))
                    .collect::<Vec<_>>(),
            )
        };
        let responsibilities: Vec<Vec<f64>> = (0..self.row_count()).map(compute_responsibilities).collect();
        let entropy: f64 = responsibilities
            .iter()
            .flatten()
            .filter(|&&responsibility| responsibility > 0.0)
            .map(|responsibility| -responsibility * responsibility.ln())
            .sum();
        let next = self.compute_updates(&|row, cluster| responsibilities[row][cluster]);
        let bound = self.log_joint(&next) + entropy;
        (next, bound)
    }
}

fn compute_softmax(scores: &[f64]) -> Vec<f64> {
    let total = log_sum_exp(scores);
    scores.iter().map(|score| (score - total).exp()).collect()
}

/// Every kernel: both special dimensions and general ones, odd and even K, one block and several, tallied counts and
/// counts too far apart to tally, and a point whose removal cancels.
fn create_kernel_cases(row_count: usize) -> Vec<Case> {
    vec![
        Case::gaussian(row_count, 2, 1, 0.0, 1),
        Case::gaussian(row_count, 5, 2, 1e4, 2),
        Case::gaussian(row_count / 3, 32, 2, 0.0, 3),
        Case::gaussian(row_count, 3, 5, 0.0, 4),
        Case::gaussian(row_count / 3, 2, 16, 0.0, 5),
        Case::gaussian(row_count, 1, 2, 0.0, 6).with_outlier(1e5),
        Case::gaussian(row_count, 3, 1, 0.0, 7).with_outlier(1e9),
        Case::poisson(row_count, 3, 2.0, 8),
        Case::poisson(row_count, 4, 5000.0, 9),
        Case::poisson(row_count, 3, 40.0, 10).with_outlier(1e5),
    ]
}

#[test]
fn the_samplers_draw_what_the_plain_algorithms_draw() {
    for (algorithm, row_count) in [(Algorithm::Gibbs, 750), (Algorithm::CollapsedGibbs, 45)] {
        for (index, case) in create_kernel_cases(row_count).iter().enumerate() {
            let mut run = case.run(algorithm, 5, Start::Random);
            let mut rng = Rng::new(5, 0, 0);
            let mut labels: Vec<u8> =
                (0..case.row_count()).map(|_| (rng.uniform() * case.model.cluster_count() as f64) as u8).collect();
            for iteration in 1..=4 {
                run.step().unwrap();
                let sweep = if algorithm == Algorithm::Gibbs { Case::gibbs_sweep } else { Case::collapsed_sweep };
                sweep(case, &mut labels, 5, iteration);
                assert_eq!(*run.labels(), labels, "{algorithm:?}, case {index}, sweep {iteration}");
            }
            assert_close(run.state().objective, case.log_joint(&case.update_given_labels(&labels)), 1e-9);
        }
    }
}

#[test]
fn a_variational_step_is_the_plain_one() {
    for case in create_kernel_cases(501) {
        let mut run = case.run(Algorithm::Variational, 5, Start::Random);
        let mut updates = case.update_given_labels(&run.labels());
        for _ in 0..3 {
            run.step().unwrap();
            let bound;
            (updates, bound) = case.variational_step(&updates);
            assert_close(run.state().objective, bound, 1e-9);
        }
        for (cluster, update) in run.state().posterior.clusters.iter().zip(&updates) {
            assert_close(cluster.count, update.n, 1e-7);
        }
    }
}

#[test]
fn the_fast_predictive_is_the_mixture_density() {
    for case in create_kernel_cases(30) {
        let posterior = case.run(Algorithm::Gibbs, 1, Start::Spread).state().posterior.clone();
        for (row, fast) in posterior.predictive_classifier().log_normalizers(&case.columns).into_iter().enumerate() {
            assert_close(fast, posterior.predictive().log_density(&case.point(row)).unwrap(), 1e-10);
        }
    }
}

#[test]
fn collapsed_statistics_do_not_drift_far_from_the_origin() {
    let case = Case::gaussian(24, 3, 2, 1e8, 1);
    let mut run = case.run(Algorithm::CollapsedGibbs, 1, Start::Spread);
    (0..10_000).for_each(|_| run.step().unwrap());
    // The same points and prior at the origin, where nothing can cancel.
    let mut centered = Case::gaussian(24, 3, 2, 0.0, 1);
    centered.columns = case.columns.iter().map(|column| column.iter().map(|x| x - 1e8).collect()).collect();
    let Model::MvGaussian(single) = &centered.cluster_model else { unreachable!() };
    for (index, cluster) in run.state().posterior.clusters.iter().enumerate() {
        let own = |column: &Vec<f64>| {
            column
                .iter()
                .zip(run.labels().iter())
                .filter(|&(_, &label)| usize::from(label) == index)
                .map(|(x, _)| *x)
                .collect()
        };
        let columns: Vec<Vec<f64>> = centered.columns.iter().map(own).collect();
        let expected = single.posterior(&single.summarise(&[&columns[0], &columns[1]]).unwrap());
        let ComponentDistribution::Gaussian(actual) = &cluster.distribution else { unreachable!() };
        for (i, j) in [(0, 0), (1, 0), (1, 1)] {
            assert_close(actual.mean()[i] - 1e8, expected.mean()[i], 1e-7);
            let [actual, expected] =
                [actual, &expected].map(|posterior| posterior.precision_marginal().inverse_scale().get(i, j));
            assert_close(actual, expected, 1e-6);
        }
    }
}
