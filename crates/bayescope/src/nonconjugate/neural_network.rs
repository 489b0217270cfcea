//! Regression on one input by a network with one tanh layer.

use std::cell::RefCell;

use wide::f64x2;

use super::likelihood::Likelihood;
use super::prediction::{PredictiveModel, Responses};
use super::tiles::{MAX_ROW_COUNT, Tile, ZERO_TILE, create_tiles, multiply_tiles, sum_tile};
use crate::sampler::{Draws, Geometry, LogDensity, ParameterName, Tuning};
use crate::simd::Constants;
use crate::{Result, Rng, Support, check};

/// y ~ N(f(x), 1 / precision), with f(x) = `outputBias` + Σ `outputWeight[h]` tanh(`inputWeight[h]` x + `hiddenBias[h]`).
/// Every weight and bias has the prior N(0, 1 / `weight_precision`).
#[derive(Clone, Debug, PartialEq)]
pub struct NeuralNetworkModel {
    hidden_unit_count: usize,
    weight_precision: f64,
    precision: f64,
}

impl NeuralNetworkModel {
    /// The maximum number of hidden units.
    pub const MAX_HIDDEN_UNIT_COUNT: usize = 64;
    /// The number of evenly spaced inputs, from the least x to the greatest, at which f is reported as a parameter.
    pub const OUTPUT_COUNT: usize = 9;

    /// Checks the parameters.
    pub fn new(hidden_unit_count: usize, weight_precision: f64, precision: f64) -> Result<Self> {
        check::integer("hiddenUnitCount", hidden_unit_count as f64, Self::MAX_HIDDEN_UNIT_COUNT as f64)?;
        check::positive("hiddenUnitCount", hidden_unit_count as f64)?;
        let weight_precision = check::positive("weightPrecision", weight_precision)?;
        Ok(Self { hidden_unit_count, weight_precision, precision: check::positive("precision", precision)? })
    }

    /// The number of hidden units.
    pub fn hidden_unit_count(&self) -> usize {
        self.hidden_unit_count
    }

    /// The prior precision of each weight and bias.
    pub fn weight_precision(&self) -> f64 {
        self.weight_precision
    }

    /// The precision of the noise.
    pub fn precision(&self) -> f64 {
        self.precision
    }

    /// The number of weights and biases. They are ordered as the input weights, the hidden biases, the output weights
    /// and the output bias.
    pub fn weight_count(&self) -> usize {
        3 * self.hidden_unit_count + 1
    }

    /// Weights and biases from the prior.
    pub fn sample_prior(&self, rng: &mut Rng) -> Vec<f64> {
        (0..self.weight_count()).map(|_| rng.normal() / self.weight_precision.sqrt()).collect()
    }

    /// f(`x`). `weights` is a position, or the parameters of a draw.
    pub fn compute_output(&self, weights: &[f64], x: f64) -> f64 {
        self.compute_output_pair(&|index| weights[index], x.into()).to_array()[0]
    }

    fn compute_output_pair(&self, weight: &dyn Fn(usize) -> f64, x: f64x2) -> f64x2 {
        let count = self.hidden_unit_count;
        let constants = Constants::load();
        let add_unit = |sum, unit| {
            sum + compute_tanh(constants, x * weight(unit) + weight(count + unit)) * weight(2 * count + unit)
        };
        (0..count).fold(weight(3 * count).into(), add_unit)
    }
}

#[expect(clippy::inline_always, reason = "the dev profile would otherwise call it in the innermost loop")]
#[inline(always)]
fn compute_tanh(constants: &Constants, x: f64x2) -> f64x2 {
    let (numerator, denominator) = constants.exp_ratio(constants.reduce(constants.clamp_to_underflow(-(x + x).abs())));
    ((denominator - numerator) / (denominator + numerator)).flipsign(x)
}

impl PredictiveModel for NeuralNetworkModel {
    fn likelihood(&self) -> Likelihood {
        Likelihood::Gaussian
    }

    fn check_inputs(&self, draws: &Draws, inputs: &[&[f64]]) -> Result<usize> {
        check::length("parameters", draws.parameter_count(), self.weight_count() + Self::OUTPUT_COUNT)?;
        Support::Real.check(1, inputs)
    }

    fn check_data(&self, draws: &Draws, data: &[&[f64]]) -> Result<usize> {
        Support::Real.check(2, data)?;
        self.check_inputs(draws, &data[..1])
    }

    fn predict(&self, draws: &Draws, inputs: &[f64], _: &mut Rng) -> Responses {
        let compute_output = |draw: usize| {
            self.compute_output_pair(&|index| draws.parameter(index)[draw], inputs[0].into()).to_array()[0]
        };
        Responses {
            likelihood: Likelihood::Gaussian,
            linear_predictors: (0..draws.sample_count()).map(compute_output).collect(),
            auxiliaries: vec![1.0 / self.precision.sqrt(); draws.sample_count()],
            trials: 1.0,
        }
    }
}

/// One hidden unit's buffers. The arrays of three are for its input weight, bias and output weight.
#[derive(Clone, Default)]
struct HiddenUnit {
    weights: [f64x2; 3],
    gradients: [f64x2; 3],
    activations: Tile,
}

/// The posterior of a [`NeuralNetworkModel`], whose coordinates are the weights and biases.
///
/// Permuting hidden units or negating one leaves f unchanged, so chains need not agree on the weights. Convergence is
/// judged on the further parameters `f[k]`.
pub struct NeuralNetworkDensity {
    model: NeuralNetworkModel,
    inputs: Vec<Tile>,
    responses: Vec<Tile>,
    /// 1 for a row of data, and 0 for padding.
    masks: Vec<Tile>,
    input_range: (f64, f64),
    units: RefCell<Vec<HiddenUnit>>,
}

impl NeuralNetworkDensity {
    /// `data` is `[x, y]`.
    pub fn new(model: &NeuralNetworkModel, data: &[&[f64]]) -> Result<Self> {
        let row_count = Support::Real.check(2, data)?;
        check::length_between("data", row_count, 0, MAX_ROW_COUNT).map_err(|error| error.in_column(0))?;
        let inputs = || data[0].iter().copied();
        Ok(Self {
            model: model.clone(),
            inputs: create_tiles(data[0]),
            responses: create_tiles(data[1]),
            masks: create_tiles(&vec![1.0; row_count]),
            input_range: (inputs().reduce(f64::min).unwrap_or(-1.0), inputs().reduce(f64::max).unwrap_or(1.0)),
            units: RefCell::new(vec![HiddenUnit::default(); model.hidden_unit_count]),
        })
    }
}

impl LogDensity for NeuralNetworkDensity {
    fn dimension(&self) -> usize {
        self.model.weight_count()
    }

    fn compute_log_density(&self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let NeuralNetworkModel { hidden_unit_count: count, weight_precision, precision } = self.model;
        let units = &mut self.units.borrow_mut()[..];
        for (index, unit) in units.iter_mut().enumerate() {
            unit.weights = [position[index].into(), position[count + index].into(), position[2 * count + index].into()];
            unit.gradients = [f64x2::ZERO; 3];
        }
        let (mut square_sum, mut residual_sum) = (f64x2::ZERO, f64x2::ZERO);
        let constants = Constants::load();
        for ((x, y), mask) in self.inputs.iter().zip(&self.responses).zip(&self.masks) {
            let mut residuals = ZERO_TILE;
            for unit in units.iter_mut() {
                for i in 0..4 {
                    unit.activations[i] = compute_tanh(constants, x[i] * unit.weights[0] + unit.weights[1]);
                    residuals[i] += unit.activations[i] * unit.weights[2];
                }
            }
            for i in 0..4 {
                residuals[i] = (y[i] - position[3 * count] - residuals[i]) * mask[i];
            }
            square_sum += multiply_tiles(&residuals, &residuals);
            residual_sum += sum_tile(&residuals);
            for unit in units.iter_mut() {
                let (mut products, mut slopes) = (ZERO_TILE, ZERO_TILE);
                for i in 0..4 {
                    products[i] = residuals[i] * unit.activations[i];
                    slopes[i] = residuals[i] - products[i] * unit.activations[i];
                }
                unit.gradients[0] += multiply_tiles(&slopes, x);
                unit.gradients[1] += sum_tile(&slopes);
                unit.gradients[2] += sum_tile(&products);
            }
        }
        for (index, unit) in units.iter().enumerate() {
            let output_weight = position[2 * count + index];
            gradient[index] = output_weight * unit.gradients[0].reduce_add();
            gradient[count + index] = output_weight * unit.gradients[1].reduce_add();
            gradient[2 * count + index] = unit.gradients[2].reduce_add();
        }
        gradient[3 * count] = residual_sum.reduce_add();
        let mut squared_norm = 0.0;
        for (gradient, weight) in gradient.iter_mut().zip(position) {
            *gradient = precision * *gradient - weight_precision * weight;
            squared_norm += weight * weight;
        }
        -0.5 * (precision * square_sum.reduce_add() + weight_precision * squared_norm)
    }

    fn evaluation_cost(&self) -> usize {
        50 + 30 * self.inputs.len() * self.model.hidden_unit_count
    }

    fn tuning(&self) -> Tuning {
        Tuning { geometry: Geometry::Irregular, warmup: 1000, target_acceptance: 0.9 }
    }

    /// Each unit starts unsaturated, with its inflection among the inputs.
    fn sample_start(&self, rng: &mut Rng) -> Vec<f64> {
        let (count, (low, high)) = (self.model.hidden_unit_count, self.input_range);
        let prior_scale = 1.0 / self.model.weight_precision.sqrt();
        let mut weights = rng.normals(self.dimension());
        for unit in 0..count {
            weights[unit] *= prior_scale.min(3.0 / (high - low));
            let bias = -weights[unit] * (low + (high - low) * rng.uniform());
            weights[count + unit] = bias.clamp(-2.0 * prior_scale, 2.0 * prior_scale);
        }
        weights[2 * count..].iter_mut().for_each(|weight| *weight *= prior_scale.min(0.3));
        weights
    }

    fn parameter_names(&self) -> Vec<ParameterName> {
        let create_names = |symbol| ParameterName::vector(symbol, self.model.hidden_unit_count);
        let mut names: Vec<_> =
            ["inputWeight", "hiddenBias", "outputWeight"].into_iter().flat_map(create_names).collect();
        names.push(ParameterName::scalar("outputBias"));
        names.extend(ParameterName::vector("f", NeuralNetworkModel::OUTPUT_COUNT));
        names
    }

    fn compute_parameters(&self, position: &[f64], parameters: &mut [f64]) {
        let (weights, outputs) = parameters.split_at_mut(position.len());
        weights.copy_from_slice(position);
        let (low, high) = self.input_range;
        for (index, output) in outputs.iter_mut().enumerate() {
            let fraction = index as f64 / (NeuralNetworkModel::OUTPUT_COUNT - 1) as f64;
            *output = self.model.compute_output(position, low + (high - low) * fraction);
        }
    }

    fn is_identified(&self, parameter_index: usize) -> bool {
        parameter_index >= self.dimension()
    }
}
