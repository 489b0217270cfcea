//! Mean-field variational inference, by reparameterized gradients and Adam.

use libm::{exp, log};

use super::approximation::GaussianApproximation;
use super::density::LogDensity;
use super::point::Point;
use crate::Rng;
use crate::math::packed::as_scalars_mut;
use crate::special::LN_2PI;

/// The number of draws for one gradient, in antithetic pairs.
const DRAW_COUNT: u32 = 8;
/// The learning rate for the first half of warm-up. It then falls linearly, which averages out the gradient noise.
const LEARNING_RATE: f64 = 0.05;
const FIRST_MOMENT_DECAY: f64 = 0.9;
/// Lower than is usual, so that the huge gradients of a distant start are soon forgotten.
const SECOND_MOMENT_DECAY: f64 = 0.97;
/// The standard deviation of each coordinate, without a Laplace approximation to start from.
const INITIAL_SCALE: f64 = 0.1;

/// One variational parameter with Adam's moments of its gradient.
#[derive(Clone, Copy, Debug, PartialEq)]
struct AdamParameter {
    value: f64,
    first_moment: f64,
    second_moment: f64,
}

impl AdamParameter {
    fn new(value: f64) -> Self {
        Self { value, first_moment: 0.0, second_moment: 0.0 }
    }

    /// `step_size` includes the corrections for the moments' initial bias.
    fn take_adam_step(&mut self, gradient: f64, step_size: f64) {
        self.first_moment += (1.0 - FIRST_MOMENT_DECAY) * (gradient - self.first_moment);
        self.second_moment += (1.0 - SECOND_MOMENT_DECAY) * (gradient * gradient - self.second_moment);
        self.value += step_size * self.first_moment / (self.second_moment.sqrt() + 1e-8);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Factor {
    mean: AdamParameter,
    log_scale: AdamParameter,
    scale: f64,
    /// The least length that the learning rate of the mean is relative to.
    unit: f64,
}

/// The variational parameters and the optimizer's state.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct MeanField {
    factors: Vec<Factor>,
    /// Each moment's decay, to the power of the number of steps.
    decay_powers: [f64; 2],
    /// The estimate from the last step's draws.
    pub elbo: Option<f64>,
}

impl MeanField {
    pub fn from_position(position: &[f64]) -> Self {
        Self::new(position, &|_| (INITIAL_SCALE, 1.0))
    }

    pub fn from_approximation(approximation: &GaussianApproximation) -> Self {
        let scales = approximation.compute_standard_deviations();
        Self::new(approximation.mean(), &|index| (0.5 * scales[index], scales[index]))
    }

    fn new(means: &[f64], scale_and_unit: &dyn Fn(usize) -> (f64, f64)) -> Self {
        let create_factor = |(index, &mean)| {
            let (scale, unit) = scale_and_unit(index);
            Factor { mean: AdamParameter::new(mean), log_scale: AdamParameter::new(log(scale)), scale, unit }
        };
        Self { factors: means.iter().enumerate().map(create_factor).collect(), decay_powers: [1.0; 2], elbo: None }
    }

    pub fn means(&self) -> Vec<f64> {
        self.factors.iter().map(|factor| factor.mean.value).collect()
    }

    pub fn to_approximation(&self) -> GaussianApproximation {
        GaussianApproximation::from_scales(self.means(), self.factors.iter().map(|factor| factor.scale).collect())
    }
}

/// One step of Adam in progress.
pub(super) struct MeanFieldStep {
    /// The draw that was evaluated last.
    pub draw: Point,
    noise: Vec<f64>,
    /// For each coordinate, the sums over draws of the gradients with respect to the mean and the log scale.
    gradient_sums: Vec<[f64; 2]>,
    log_ratio_sum: f64,
    draw_count: u32,
    finite_count: u32,
}

impl MeanFieldStep {
    pub fn new(dimension: usize) -> Self {
        let (draw, gradient_sums) = (Point::at_origin(dimension), vec![[0.0; 2]; dimension]);
        Self { draw, noise: vec![0.0; dimension], gradient_sums, log_ratio_sum: 0.0, draw_count: 0, finite_count: 0 }
    }

    /// Evaluates the density at one draw from `fit`, and returns whether the step has all its draws.
    pub fn evaluate_draw(&mut self, density: &dyn LogDensity, fit: &MeanField, rng: &mut Rng) -> bool {
        let mut log_approximation = 0.0;
        for ((x, noise), factor) in
            as_scalars_mut(&mut self.draw.position).iter_mut().zip(&mut self.noise).zip(&fit.factors)
        {
            *noise = if self.draw_count.is_multiple_of(2) { rng.normal() } else { -*noise };
            *x = factor.mean.value + factor.scale * *noise;
            log_approximation -= 0.5 * (*noise * *noise + LN_2PI) + factor.log_scale.value;
        }
        self.draw.evaluate(density);
        let is_finite = self.draw.is_finite();
        for (index, sums) in self.gradient_sums.iter_mut().enumerate() {
            let noise = self.noise[index];
            // The path derivative of ln p − ln q, whose variance vanishes as q approaches p (Roeder et al., 2017). A
            // draw outside the support repels the approximation instead.
            let gradient =
                if is_finite { self.draw.gradient()[index] * fit.factors[index].scale + noise } else { -3.0 * noise };
            sums[0] += gradient;
            sums[1] += gradient * noise;
        }
        if is_finite {
            self.log_ratio_sum += self.draw.log_density - log_approximation;
            self.finite_count += 1;
        }
        self.draw_count += 1;
        self.draw_count == DRAW_COUNT
    }

    /// Updates `fit`. `remaining_fraction` is the fraction of warm-up that remains, this step included.
    pub fn update_fit(&self, fit: &mut MeanField, remaining_fraction: f64) {
        fit.decay_powers = [fit.decay_powers[0] * FIRST_MOMENT_DECAY, fit.decay_powers[1] * SECOND_MOMENT_DECAY];
        let bias_correction = (1.0 - fit.decay_powers[1]).sqrt() / (1.0 - fit.decay_powers[0]);
        let step_size = LEARNING_RATE * (2.0 * remaining_fraction).min(1.0) * bias_correction;
        for (factor, sums) in fit.factors.iter_mut().zip(&self.gradient_sums) {
            let [mean_gradient, scale_gradient] = sums.map(|sum| (sum / f64::from(DRAW_COUNT)).clamp(-1e100, 1e100));
            factor.mean.take_adam_step(mean_gradient, step_size * factor.unit.max(factor.scale));
            factor.log_scale.take_adam_step(scale_gradient, step_size);
            factor.scale = exp(factor.log_scale.value);
        }
        fit.elbo = (self.finite_count > 0).then(|| self.log_ratio_sum / f64::from(self.finite_count));
    }
}
