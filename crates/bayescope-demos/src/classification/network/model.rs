//! A scene's network, in the data's units.

use std::f64::consts::TAU;
use std::rc::Rc;

use bayescope::nonconjugate::{NeuralNetworkDensity, NeuralNetworkModel};
use bayescope::sampler::LogDensity;
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::message::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::random;

use crate::keys;
use crate::standardization::Standardization;

bayescope_scene::parameter_keys! {
    GAP = "gap",
    HIDDEN_UNIT_COUNT = "hidden-units",
    NOISE_SD = "noise-sd",
    QUERY = "predict-at",
    WEIGHT_SD = "weight-sd",
}

pub fn compute_true_output(x: f64) -> f64 {
    0.5 * libm::sin(TAU * x / 3.0)
}

/// The network maps the standardized x to the standardized y.
pub struct Model {
    pub network: NeuralNetworkModel,
    pub x: Standardization,
    pub y: Standardization,
    /// In the units of y.
    pub noise_sd: f64,
}

impl Model {
    pub fn new(settings: &Settings) -> Result<Self, Message> {
        let [x, y] = [0, 1].map(|column| Standardization {
            center: settings.numbers(keys::CENTER)[column],
            scale: settings.numbers(keys::SCALE)[column],
        });
        let (weight_sd, noise_sd) = (settings.number(WEIGHT_SD), settings.number(NOISE_SD));
        let [weight_precision, precision] = [1.0 / weight_sd, y.scale / noise_sd].map(|root| root * root);
        let network = NeuralNetworkModel::new(settings.integer(HIDDEN_UNIT_COUNT), weight_precision, precision)?;
        Ok(Self { network, x, y, noise_sd })
    }

    pub fn create_density(&self, data: &Dataset) -> Result<Rc<dyn LogDensity>, Message> {
        let (xs, ys) = (self.x.standardize_all(&data.columns[0]), self.y.standardize_all(&data.columns[1]));
        Ok(Rc::new(NeuralNetworkDensity::new(&self.network, &[&xs, &ys])?))
    }

    pub fn compute_output(&self, weights: &[f64], x: f64) -> f64 {
        self.y.to_data_units(self.network.compute_output(weights, self.x.standardize(x)))
    }

    /// The output at `x` for each of `draws`.
    pub fn compute_outputs(&self, draws: &[&[f64]], x: f64) -> Vec<f64> {
        draws.iter().map(|weights| self.compute_output(weights, x)).collect()
    }

    pub fn sample_prior(&self, seed: u32, count: usize) -> Vec<Vec<f64>> {
        let mut rng = random::auxiliary_rng(seed);
        (0..count).map(|_| self.network.sample_prior(&mut rng)).collect()
    }
}
