//! One suite of identities, for every conjugate pair.

use bayescope::{
    Basis, Bernoulli, BernoulliModel, Beta, Categorical, CategoricalModel, Conjugate, Dirichlet, Distribution, Gamma,
    Gaussian, GaussianGamma, GaussianMeanModel, GaussianModel, GaussianPrecisionModel, GaussianWishart,
    LinearRegressionModel, MvGaussian, MvGaussianMeanModel, MvGaussianModel, MvGaussianPrecisionModel, Poisson,
    PoissonModel, PositiveDefinite, Rng, Statistic, Univariate, Wishart,
};
use serde_json::Value;

use crate::support::{assert_close, create_random_matrix};

const TOLERANCE: f64 = 1e-8;
/// Row counts on both sides of the thresholds at which the column kernels change method.
const ROW_COUNTS: [usize; 7] = [1, 2, 7, 9, 40, 257, 2100];

/// A model, and one value of its parameters with the likelihood that they give.
struct ConjugateCase<'a, M> {
    model: M,
    /// Flattened, as a point of the prior.
    parameters: Vec<f64>,
    sample_point: &'a dyn Fn(&mut Rng) -> Vec<f64>,
    log_likelihood: &'a dyn Fn(&[f64]) -> f64,
}

/// Compares every number, with a tolerance relative to the largest in its field.
#[track_caller]
fn assert_json_close(actual: &Value, expected: &Value) {
    fn flatten_numbers(value: &Value) -> Vec<f64> {
        value
            .as_array()
            .map_or(value.as_f64().into_iter().collect(), |list| list.iter().flat_map(flatten_numbers).collect())
    }
    if let Some(fields) = expected.as_object() {
        return fields.iter().for_each(|(key, field)| assert_json_close(&actual[key], field));
    }
    let (actual, expected) = (flatten_numbers(actual), flatten_numbers(expected));
    let largest = expected.iter().fold(0.0, |largest, x| x.abs().max(largest));
    assert_eq!(actual.len(), expected.len());
    assert!(
        actual.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= TOLERANCE * largest),
        "{actual:?} is not {expected:?}"
    );
}

impl<M: Conjugate> ConjugateCase<'_, M> {
    fn summarize_points(&self, points: &[Vec<f64>]) -> M::Statistic {
        let column = |index| points.iter().map(|point: &Vec<f64>| point[index]).collect();
        let columns: Vec<Vec<f64>> = (0..self.model.dimension()).map(column).collect();
        self.model.summarise(&columns.iter().map(Vec::as_slice).collect::<Vec<_>>()).unwrap()
    }

    fn add_points(data: &M::Statistic, points: &[Vec<f64>], weight: f64) -> M::Statistic {
        let mut data = data.clone();
        for point in points {
            data.add(point, weight);
        }
        data
    }

    #[track_caller]
    fn assert_same_update(&self, actual: &M::Statistic, expected: &M::Statistic) {
        let [actual, expected] = [actual, expected].map(|data| self.model.compute_update(data).unwrap());
        assert_close(actual.n, expected.n, TOLERANCE);
        assert_close(actual.log_evidence, expected.log_evidence, TOLERANCE);
        let [actual_posterior, expected_posterior] =
            [&actual, &expected].map(|update| serde_json::to_value(&update.posterior).unwrap());
        assert_json_close(&actual_posterior, &expected_posterior);
        let point = (self.sample_point)(&mut Rng::new(9, 0, 0));
        let [actual, expected] = [actual, expected].map(|update| update.predictive.log_density(&point).unwrap());
        assert_close(actual, expected, TOLERANCE);
    }

    fn check_identities(&self) {
        let empty_update = self.model.compute_update(&self.model.empty()).unwrap();
        assert_eq!(empty_update.posterior, self.model.prior().clone().into());
        assert_close(empty_update.log_evidence, 0.0, 1e-14);
        for size in ROW_COUNTS {
            let mut rng = Rng::new(size as u32, 0, 0);
            let points: Vec<Vec<f64>> = (0..size).map(|_| (self.sample_point)(&mut rng)).collect();
            let data = self.summarize_points(&points);
            let next = (self.sample_point)(&mut rng);
            self.assert_order_invariance(&data, &points, &mut rng);
            self.assert_removal_inverts_addition(&data, &next);
            self.assert_predictive_is_evidence_ratio(&data, &next);
            self.assert_bayes_rule(&data, &points);
        }
    }

    fn assert_order_invariance(&self, data: &M::Statistic, points: &[Vec<f64>], rng: &mut Rng) {
        let mut shuffled = points.to_vec();
        shuffled.sort_by_cached_key(|_| rng.bits());
        let empty = self.model.empty();
        self.assert_same_update(&Self::add_points(&empty, &shuffled, 1.0), data);
        self.assert_same_update(&Self::add_points(&Self::add_points(&empty, &shuffled, 0.3), points, 0.7), data);
        let (first, rest) = shuffled.split_at(points.len() / 3);
        for parts in [[first, rest], [rest, first]] {
            let mut merged = self.summarize_points(parts[0]);
            merged.merge(&self.summarize_points(parts[1]));
            self.assert_same_update(&merged, data);
        }
    }

    fn assert_removal_inverts_addition(&self, data: &M::Statistic, next: &[f64]) {
        let next = [next.to_vec()];
        for data in [data, &self.model.empty()] {
            self.assert_same_update(&Self::add_points(&Self::add_points(data, &next, 1.0), &next, -1.0), data);
        }
    }

    fn assert_predictive_is_evidence_ratio(&self, data: &M::Statistic, next: &[f64]) {
        let update = self.model.compute_update(data).unwrap();
        let ratio = self.model.log_evidence(&Self::add_points(data, &[next.to_vec()], 1.0)) - update.log_evidence;
        assert_close(update.predictive.log_density(next).unwrap(), ratio, TOLERANCE);
    }

    fn assert_bayes_rule(&self, data: &M::Statistic, points: &[Vec<f64>]) {
        let density = |distribution: M::Posterior| distribution.into().log_density(&self.parameters).unwrap();
        let likelihood: f64 = points.iter().map(|point| (self.log_likelihood)(point)).sum();
        let joint = density(self.model.prior().clone()) + likelihood;
        assert_close(density(self.model.posterior(data)) + self.model.log_evidence(data), joint, TOLERANCE);
    }
}

fn check_univariate(model: impl Conjugate, parameters: &[f64], truth: &dyn Univariate) {
    let sample_point = &|rng: &mut Rng| vec![truth.sample(rng)];
    let log_likelihood = &|x: &[f64]| truth.log_density(x[0]);
    ConjugateCase { model, parameters: parameters.to_vec(), sample_point, log_likelihood }.check_identities();
}

fn check_multivariate(model: impl Conjugate, parameters: Vec<f64>, truth: &MvGaussian) {
    ConjugateCase {
        model,
        parameters,
        sample_point: &|rng| truth.sample(rng),
        log_likelihood: &|x| truth.log_density(x),
    }
    .check_identities();
}

fn create_random_gaussian(size: usize, seed: u32) -> MvGaussian {
    MvGaussian::new(Rng::new(seed, 2, 0).normals(size), create_random_matrix(size, seed)).unwrap()
}

#[test]
fn bernoulli() {
    check_univariate(BernoulliModel::new(Beta::new(0.7, 2.3).unwrap()), &[0.3], &Bernoulli::new(0.3).unwrap());
}

#[test]
fn categorical() {
    for p in [vec![0.6, 0.4], vec![0.1, 0.4, 0.3, 0.2]] {
        let prior = Dirichlet::new([0.5, 2.0, 30.0, 1.0][..p.len()].to_vec()).unwrap();
        check_univariate(CategoricalModel::new(prior), &p, &Categorical::new(p.clone()).unwrap());
    }
}

#[test]
fn poisson() {
    for rate in [0.2, 4.0, 255.0, 1e6] {
        let model = PoissonModel::new(Gamma::new(1.7, 0.6 / rate).unwrap());
        check_univariate(model, &[rate], &Poisson::new(rate).unwrap());
    }
}

#[test]
fn univariate_gaussians() {
    let truth = Gaussian::new(25.0, 0.04).unwrap();
    check_univariate(GaussianMeanModel::new(0.04, Gaussian::new(-3.0, 0.02).unwrap()).unwrap(), &[25.0], &truth);
    check_univariate(GaussianPrecisionModel::new(25.0, Gamma::new(1.6, 7.0).unwrap()).unwrap(), &[0.04], &truth);
    check_univariate(GaussianModel::new(GaussianGamma::new(-3.0, 0.4, 1.6, 7.0).unwrap()), &[25.0, 0.04], &truth);
}

#[test]
fn multivariate_gaussians() {
    for size in [1, 2, 3, 16] {
        let truth = create_random_gaussian(size, 1);
        let prior = create_random_gaussian(size, 2);
        let dof = size as f64 - 0.4;
        let mean = truth.mean().to_vec();
        let precision = truth.precision().to_rows().concat();
        let model = MvGaussianMeanModel::new(truth.precision().clone(), prior.clone()).unwrap();
        check_multivariate(model, mean.clone(), &truth);
        let model =
            MvGaussianPrecisionModel::new(mean.clone(), Wishart::new(dof, create_random_matrix(size, 3)).unwrap())
                .unwrap();
        check_multivariate(model, precision.clone(), &truth);
        let model = MvGaussianModel::new(
            GaussianWishart::new(prior.mean().to_vec(), 0.4, dof, create_random_matrix(size, 3)).unwrap(),
        );
        check_multivariate(model, [mean, precision].concat(), &truth);
    }
}

#[test]
fn linear_regression() {
    for (size, min_x, basis) in [
        (1, -2.0, Basis::RAW),
        (5, -2.0, Basis::RAW),
        (4, 3.0, Basis::RAW),
        (3, -40.0, Basis::RAW),
        (6, 2001.0, Basis::new(2000.0, 3.0).unwrap()),
    ] {
        let weights = create_random_gaussian(size, 1).mean().to_vec();
        let likelihood_at = |x: f64| Gaussian::new(basis.evaluate(&weights, x), 0.5).unwrap();
        let sample_point = &|rng: &mut Rng| {
            let x = min_x + 4.0 * rng.uniform();
            vec![x, likelihood_at(x).sample(rng)]
        };
        let model = LinearRegressionModel::new(0.5, create_random_gaussian(size, 2), basis).unwrap();
        ConjugateCase {
            model,
            parameters: weights.clone(),
            sample_point,
            log_likelihood: &|x| likelihood_at(x[0]).log_density(x[1]),
        }
        .check_identities();
    }
}

#[test]
fn the_evidence_by_size_is_that_of_each_smaller_model() {
    let years: Vec<f64> = (1960..2000).map(f64::from).collect();
    let columns = [&years[..], &Rng::new(1, 0, 0).normals(years.len())];
    let model = |size| {
        let prior = create_random_gaussian(12, 1).marginal(&(0..size).collect::<Vec<_>>());
        LinearRegressionModel::new(0.5, prior, Basis::RAW).unwrap()
    };
    let by_size = model(12).log_evidence_by_size(&model(12).summarise(&columns).unwrap());
    for (size, evidence) in (1..).zip(by_size) {
        assert_close(evidence, model(size).log_evidence(&model(size).summarise(&columns).unwrap()), TOLERANCE);
    }
}

/// A shear of determinant 1, applied to both the points and the prior, leaves the evidence unchanged.
#[test]
fn evidence_is_invariant_under_extreme_shear() {
    const SHEAR: f64 = 1_048_576.0;
    let mut rng = Rng::new(1, 0, 0);
    let [mut xs, ys] = [(); 2].map(|()| (0..5000).map(|_| (20.0 * rng.normal()).round()).collect::<Vec<_>>());
    xs.sort_by(f64::total_cmp);
    let evidence = |shear: f64| {
        let sheared: Vec<f64> = xs.iter().zip(&ys).map(|(x, y)| y + shear * x).collect();
        let scale = PositiveDefinite::from_factor("inverse", 2, &[1.0, 0.0, shear, 1.0]).unwrap().inverse();
        let model = MvGaussianModel::new(GaussianWishart::new(vec![0.0; 2], 0.5, 3.0, scale).unwrap());
        model.log_evidence(&model.summarise(&[&xs, &sheared]).unwrap())
    };
    assert_close(evidence(SHEAR), evidence(0.0), 1e-10);
}

#[test]
fn a_posterior_can_be_the_next_prior() {
    let columns = [Rng::new(1, 0, 0).normals(30), Rng::new(2, 0, 0).normals(30)];
    let update_with_rows = |prior, rows: std::ops::Range<usize>| {
        let model = MvGaussianModel::new(prior);
        let data = model.summarise(&[&columns[0][rows.clone()], &columns[1][rows]]).unwrap();
        (model.posterior(&data), model.log_evidence(&data))
    };
    let prior = GaussianWishart::new(vec![2.0, -1.0], 0.3, 1.5, create_random_matrix(2, 1)).unwrap();
    let (intermediate, first) = update_with_rows(prior.clone(), 0..11);
    let (sequential, second) = update_with_rows(intermediate, 11..30);
    let (batched, total) = update_with_rows(prior, 0..30);
    assert_close(first + second, total, 1e-12);
    let [actual, expected] =
        [sequential, batched].map(|distribution| serde_json::to_value(Distribution::from(distribution)).unwrap());
    assert_json_close(&actual, &expected);
}
