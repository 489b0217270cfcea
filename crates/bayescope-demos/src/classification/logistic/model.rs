//! A scene's model: its parameters, its posterior density and its predictions.

use std::rc::Rc;

use bayescope::nonconjugate::{Coordinates, GlmDensity, GlmModel, Likelihood};
use bayescope::sampler::{Algorithm, LogDensity, Tuning};
use bayescope::{Gamma, MvGaussian, PositiveDefinite, Rng};
use bayescope_grid::Grid;
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::message::Message;
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;

use super::classes::Classes;
use crate::keys;
use crate::standardization::Standardization;

bayescope_scene::parameter_keys! {
    CLASS_THRESHOLD = "class-threshold",
    HAS_INTERCEPT = "intercept",
    NEW_CLASS = "new-class",
    WEIGHT_SD = "weight-sd",
}
pub const CENTERS: [ParameterKey; 2] = [ParameterKey("center-1"), ParameterKey("center-2")];
pub const SCALES: [ParameterKey; 2] = [ParameterKey("scale-1"), ParameterKey("scale-2")];
pub const QUERIES: [ParameterKey; 2] = [ParameterKey("predict-at-1"), ParameterKey("predict-at-2")];

/// Simulated predictors are uniform within this distance of 0.
pub const SIMULATED_RADIUS: f64 = 3.0;

pub fn read_algorithm(settings: &Settings) -> Algorithm {
    Algorithm::ALL[settings.integer(keys::ALGORITHM)]
}

pub fn compute_sigmoid(log_odds: f64) -> f64 {
    Likelihood::Bernoulli.apply_inverse_link(log_odds)
}

/// The weights are the intercept, if there is one, and then one for each standardized predictor.
pub struct Model {
    pub standardizations: Vec<Standardization>,
    pub has_intercept: bool,
    pub weight_sd: f64,
    pub classes: Classes,
}

impl Model {
    pub fn new(settings: &Settings, data: &Dataset) -> Result<Self, Message> {
        let read_standardization = |index: usize| Standardization {
            center: settings.number(CENTERS[index]),
            scale: settings.number(SCALES[index]),
        };
        let predictor_count = data.columns.len() - 1;
        Ok(Self {
            standardizations: (0..predictor_count).map(read_standardization).collect(),
            has_intercept: predictor_count == 1 || settings.is_enabled(HAS_INTERCEPT),
            weight_sd: settings.number(WEIGHT_SD),
            classes: Classes::new(data, settings.number(CLASS_THRESHOLD))?,
        })
    }

    pub fn predictor_count(&self) -> usize {
        self.standardizations.len()
    }

    pub fn weight_count(&self) -> usize {
        self.predictor_count() + usize::from(self.has_intercept)
    }

    /// The posterior given the first `row_count` rows, with the weights as its coordinates.
    pub fn create_density(&self, data: &Dataset, row_count: usize) -> Result<Rc<dyn LogDensity>, Message> {
        let mut columns: Vec<Vec<f64>> = (self.standardizations.iter().zip(&data.columns[1..]))
            .map(|(standardization, column)| standardization.standardize_all(&column[..row_count]))
            .collect();
        columns.push(data.columns[0][..row_count].iter().map(|&value| self.classes.classify(value) as f64).collect());
        let precisions = vec![1.0 / (self.weight_sd * self.weight_sd); columns.len()];
        let model = GlmModel {
            likelihood: Likelihood::Bernoulli,
            prior: MvGaussian::new(vec![0.0; columns.len()], PositiveDefinite::diagonal("weight-sd", &precisions)?)?,
            auxiliary_prior: Gamma::new(1.0, 1.0)?,
            group_prior: None,
        };
        let columns: Vec<&[f64]> = columns.iter().map(Vec::as_slice).collect();
        let density = GlmDensity::with_coordinates(&model, &columns, Coordinates::Coefficients)?;
        Ok(if self.has_intercept { Rc::new(density) } else { Rc::new(ZeroInterceptDensity(density)) })
    }

    /// The vector whose dot product with the weights is the log odds at `predictors`, padded with zeros.
    pub fn compute_features(&self, predictors: &[f64]) -> [f64; 3] {
        let mut features = [1.0, 0.0, 0.0];
        for (index, (standardization, &value)) in self.standardizations.iter().zip(predictors).enumerate() {
            features[index + usize::from(self.has_intercept)] = standardization.standardize(value);
        }
        features
    }

    pub fn compute_log_odds(&self, weights: &[f64], predictors: &[f64]) -> f64 {
        compute_dot_product(weights, self.compute_features(predictors))
    }

    /// The probability of class 1 at `predictors` under each of `draws`.
    pub fn compute_probabilities(&self, draws: &[&[f64]], predictors: &[f64]) -> Vec<f64> {
        let features = self.compute_features(predictors);
        draws.iter().map(|weights| compute_sigmoid(compute_dot_product(weights, features))).collect()
    }

    /// The predictive probability of class 1 at `predictors`.
    pub fn compute_mean_probability(&self, draws: &[&[f64]], predictors: &[f64]) -> f64 {
        self.compute_probabilities(draws, predictors).iter().sum::<f64>() / draws.len() as f64
    }

    /// The predictive probability of class 1 at each point of a grid over two predictors, with x varying fastest.
    pub fn compute_probability_grid(&self, draws: &[&[f64]], grid: Grid) -> Vec<f64> {
        // The odds are a factor of x times a factor of y, so that no cell needs an exponential of its own.
        let compute_factor = |log_odds: f64| libm::exp((-log_odds).clamp(-700.0, 700.0));
        let xs = self.standardizations[0].standardize_all(&grid.x.points());
        let ys = self.standardizations[1].standardize_all(&grid.y.points());
        let (mut probabilities, draw_weight) = (vec![0.0; grid.size()], 1.0 / draws.len() as f64);
        for weights in draws {
            let (intercept, slopes) = if self.has_intercept { (weights[0], &weights[1..]) } else { (0.0, *weights) };
            let x_factors: Vec<f64> = xs.iter().map(|x| compute_factor(intercept + slopes[0] * x)).collect();
            for (row, y) in probabilities.chunks_exact_mut(xs.len()).zip(&ys) {
                let y_factor = compute_factor(slopes[1] * y);
                for (probability, x_factor) in row.iter_mut().zip(&x_factors) {
                    *probability += draw_weight / (1.0 + x_factor * y_factor);
                }
            }
        }
        probabilities
    }

    /// The weight with this `index` in the data's units: the log odds where all predictors are 0, or a slope.
    pub fn convert_to_data_units(&self, weights: &[f64], index: usize) -> f64 {
        match index.checked_sub(usize::from(self.has_intercept)) {
            Some(predictor) => weights[index] / self.standardizations[predictor].scale,
            None => self.compute_log_odds(weights, &[0.0; 2]),
        }
    }
}

fn compute_dot_product(weights: &[f64], features: [f64; 3]) -> f64 {
    weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum()
}

/// The posterior of a regression on two predictors, conditional on an intercept of 0.
struct ZeroInterceptDensity(GlmDensity);

impl LogDensity for ZeroInterceptDensity {
    fn dimension(&self) -> usize {
        2
    }

    fn compute_log_density(&self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let mut full_gradient = [0.0; 3];
        let log_density = self.0.compute_log_density(&[0.0, position[0], position[1]], &mut full_gradient);
        gradient.copy_from_slice(&full_gradient[1..]);
        log_density
    }

    fn evaluation_cost(&self) -> usize {
        self.0.evaluation_cost()
    }

    fn tuning(&self) -> Tuning {
        self.0.tuning()
    }

    fn sample_start(&self, rng: &mut Rng) -> Vec<f64> {
        self.0.sample_start(rng).split_off(1)
    }
}
