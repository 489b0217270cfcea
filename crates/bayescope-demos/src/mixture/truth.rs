//! The mixture that simulated data come from.

use bayescope::Rng;
use bayescope::mixture::ParameterSample;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::random;

use super::component::{Component, PointSampler};
use crate::keys;

const TEST_POINT_COUNT: usize = 480;

pub struct Truth<F: Component> {
    pub parameters: ParameterSample<F>,
    pub mixing_weights: Vec<f64>,
    /// Columns of points that no run sees, for scoring predictions and matching clusters, and their true labels.
    pub test_points: Vec<Vec<f64>>,
    pub test_labels: Vec<usize>,
    samplers: Vec<PointSampler>,
}

impl<F: Component> Truth<F> {
    pub fn new(settings: &Settings, components: Vec<F::Parameters>) -> Self {
        let unnormalized = settings.numbers(keys::TRUE_MIXING_WEIGHTS);
        let total: f64 = unnormalized.iter().sum();
        let mixing_weights: Vec<f64> = unnormalized.iter().map(|weight| weight / total).collect();
        let log_weights = mixing_weights.iter().map(|&weight| libm::log(weight)).collect();
        let mut truth = Self {
            samplers: components.iter().map(F::create_sampler).collect(),
            parameters: ParameterSample { log_weights, components },
            mixing_weights,
            test_points: vec![Vec::new(); settings.dimension],
            test_labels: Vec::new(),
        };
        let (mut rng, mut point) =
            (random::auxiliary_rng(settings.number(keys::SEED) as u32), vec![0.0; settings.dimension]);
        for _ in 0..TEST_POINT_COUNT {
            truth.test_labels.push(truth.sample_point(&mut rng, &mut point));
            truth.test_points.iter_mut().zip(&point).for_each(|(column, &value)| column.push(value));
        }
        truth
    }

    pub fn simulate_data(&self, settings: &Settings) -> Vec<Vec<f64>> {
        random::simulate_columns(settings, &mut |rng, point| _ = self.sample_point(rng, point))
    }

    /// The mean log density of the test points, which no prediction can exceed but by chance.
    pub(super) fn compute_score(&self) -> f64 {
        let total: f64 = self.parameters.classifier().log_normalizers(&self.test_points).iter().sum();
        (total + self.test_points[0].iter().map(|&x| F::log_base_measure(x)).sum::<f64>()) / TEST_POINT_COUNT as f64
    }

    /// Returns the point's label.
    fn sample_point(&self, rng: &mut Rng, point: &mut [f64]) -> usize {
        let label = rng.index(&self.mixing_weights);
        self.samplers[label](rng, point);
        label
    }
}
