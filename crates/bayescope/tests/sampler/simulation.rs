//! Every model, with parameters and data simulated from its prior.

use std::rc::Rc;

use bayescope::nonconjugate::{
    GlmDensity, GlmModel, HierarchicalGaussianDensity, HierarchicalGaussianModel, Likelihood, NeuralNetworkDensity,
    NeuralNetworkModel, Parameterization, PredictiveModel,
};
use bayescope::sampler::{Draws, LogDensity};
use bayescope::{Gamma, Gaussian, MvGaussian, PositiveDefinite, Rng, Univariate};

pub const GROUP_COUNT: usize = 3;

pub struct Simulation {
    pub density: Rc<dyn LogDensity>,
    /// The true value of each parameter.
    pub parameters: Vec<f64>,
}

pub fn borrow_columns(columns: &[Vec<f64>]) -> Vec<&[f64]> {
    columns.iter().map(Vec::as_slice).collect()
}

/// A regression on two predictors with a correlated prior, with or without groups, for each likelihood.
pub fn create_glm_models() -> Vec<GlmModel> {
    let precision = PositiveDefinite::new("precision", 3, &[2.0, 0.5, 0.0, 0.5, 4.0, 1.0, 0.0, 1.0, 5.0]).unwrap();
    let create_model = |likelihood, group_prior| GlmModel {
        likelihood,
        prior: MvGaussian::new(vec![0.5, -0.2, 0.1], precision.clone()).unwrap(),
        auxiliary_prior: Gamma::new(6.0, 4.0).unwrap(),
        group_prior,
    };
    let group_priors = [None, Some(Gamma::new(4.0, 5.0).unwrap())];
    Likelihood::ALL
        .into_iter()
        .flat_map(|likelihood| group_priors.map(|prior| create_model(likelihood, prior)))
        .collect()
}

/// The true parameters and the data.
pub fn simulate_glm_data(model: &GlmModel, row_count: usize, rng: &mut Rng) -> (Vec<f64>, Vec<Vec<f64>>) {
    let mut parameters = model.prior.sample(rng);
    parameters.extend(model.likelihood.auxiliary_name().map(|_| model.auxiliary_prior.sample(rng)));
    let mut columns: Vec<Vec<f64>> = (0..model.predictor_count()).map(|_| rng.normals(row_count)).collect();
    if let Some(prior) = model.group_prior {
        let tau = prior.sample(rng);
        parameters.push(tau);
        parameters.extend((0..GROUP_COUNT).map(|_| tau * rng.normal()));
        columns.push((0..row_count).map(|row| (row % GROUP_COUNT) as f64).collect());
    }
    if model.likelihood == Likelihood::Binomial {
        columns.push((0..row_count).map(|row| (row % 7) as f64).collect());
    }
    let truth = Draws::new(parameters.clone(), 1).unwrap();
    let simulate_response = |row| {
        let inputs: Vec<f64> = columns.iter().map(|column: &Vec<f64>| column[row]).collect();
        model.predict(&truth, &inputs, rng).sample(rng)[0]
    };
    let responses = (0..row_count).map(simulate_response).collect();
    columns.push(responses);
    (parameters, columns)
}

pub fn simulate_glm(model: &GlmModel, row_count: usize, rng: &mut Rng) -> Simulation {
    let (parameters, columns) = simulate_glm_data(model, row_count, rng);
    Simulation { density: Rc::new(GlmDensity::new(model, &borrow_columns(&columns)).unwrap()), parameters }
}

pub fn simulate_hierarchical(parameterization: Parameterization, rng: &mut Rng) -> Simulation {
    let (prior, group_prior) = (Gaussian::new(30.0, 0.04).unwrap(), Gamma::new(6.0, 2.0).unwrap());
    let (mu, tau) = (prior.sample(rng), group_prior.sample(rng));
    let errors = [1.0, 2.0, 3.0];
    let thetas = errors.map(|_| mu + tau * rng.normal());
    let estimates: Vec<f64> = thetas.iter().zip(errors).map(|(theta, error)| theta + error * rng.normal()).collect();
    let model = HierarchicalGaussianModel { prior, group_prior, parameterization };
    let density = HierarchicalGaussianDensity::new(&model, &[&estimates, &errors]).unwrap();
    Simulation { density: Rc::new(density), parameters: [&[mu, tau], &thetas[..]].concat() }
}

pub fn simulate_network(row_count: usize, rng: &mut Rng) -> Simulation {
    let model = NeuralNetworkModel::new(2, 1.0, 2.0).unwrap();
    let weights = model.sample_prior(rng);
    let compute_output = |x: f64| {
        weights[6] + (0..2).map(|unit| weights[4 + unit] * (weights[unit] * x + weights[2 + unit]).tanh()).sum::<f64>()
    };
    let inputs = rng.normals(row_count);
    let responses: Vec<f64> = inputs.iter().map(|&x| compute_output(x) + rng.normal() / 2.0_f64.sqrt()).collect();
    let density = NeuralNetworkDensity::new(&model, &[&inputs, &responses]).unwrap();
    let mut parameters = vec![0.0; density.parameter_names().len()];
    density.compute_parameters(&weights, &mut parameters);
    Simulation { density: Rc::new(density), parameters }
}

/// One simulation of each model.
pub fn simulate_all(row_count: usize, rng: &mut Rng) -> Vec<Simulation> {
    let mut simulations: Vec<_> = create_glm_models().iter().map(|model| simulate_glm(model, row_count, rng)).collect();
    simulations.extend(Parameterization::ALL.map(|parameterization| simulate_hierarchical(parameterization, rng)));
    simulations.push(simulate_network(row_count, rng));
    simulations
}
