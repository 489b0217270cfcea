//! An approximate fit by penalized, iteratively reweighted least squares.
//!
//! It chooses the sampler's coordinates, so an error in it costs time and never accuracy. For a Gaussian likelihood its
//! statistics are sufficient. An *augmented row* is `[1, predictors…, response]`.

use std::ops::Range;

use libm::{exp, log};

use super::data::GlmData;
use super::model::GlmModel;
use super::scatter::{BLOCK_LENGTH, GroupedScatter, ScatterAccumulator};
use crate::math::cholesky::CholeskyFactor;
use crate::math::vector::{all_finite, column_sum, difference, dot};
use crate::nonconjugate::Likelihood;
use crate::{Error, Requirement, Result};

const MAX_ITERATION_COUNT: usize = 10;
/// The number of multiplications after which later iterations reuse the weights.
const REWEIGHTING_BUDGET: usize = 200_000_000;
/// The fit has converged when an iteration moves the coefficients by less than this many posterior standard deviations,
/// and changes σ, φ and τ by less than this fraction.
const COEFFICIENT_TOLERANCE: f64 = 0.1;
const SCALE_TOLERANCE: f64 = 1e-3;
/// A pivot is rounding error if it is below this fraction of its column's norm.
const RELATIVE_ROUNDING_ERROR: f64 = 1e-13;
/// A predictor is collinear if the earlier ones leave less than this fraction of its standard deviation.
const MIN_UNEXPLAINED_FRACTION: f64 = 1e-6;
/// Below this linear predictor, the working weights would be too small to be useful.
const MIN_WORKING_ETA: f64 = -15.0;

/// The augmented rows whose squared residuals sum to −2 times the log prior of the coefficients.
pub(super) fn create_prior_rows(model: &GlmModel) -> Vec<Vec<f64>> {
    let factor = model.prior.precision().cholesky();
    let create_row = |index| [factor.column(index), &[dot(factor.column(index), model.prior.mean())]].concat();
    (0..factor.dimension()).map(create_row).collect()
}

/// The response of an augmented row, minus its prediction.
pub(super) fn compute_residual(row: &[f64], coefficients: &[f64]) -> f64 {
    row[coefficients.len()] - dot(row, coefficients)
}

pub(super) struct WorkingFit {
    pub scatter: GroupedScatter,
    /// The intercept and the weights.
    pub coefficients: Vec<f64>,
    /// The factor of their precision, with the group effects integrated out. It has an extra last row and column.
    pub precision: CholeskyFactor,
    /// σ or φ.
    pub auxiliary: f64,
    /// τ, or 0 without groups.
    pub group_scale: f64,
    effects: Vec<f64>,
    /// The indices of the coefficients whose columns depend linearly on earlier ones.
    pub collinear_indices: Vec<usize>,
    /// The number of iterations that are done. It is set to the maximum on convergence.
    iteration: usize,
    /// The number of leading iterations that make a pass over the rows.
    pass_count: usize,
    /// The pass in progress.
    next_row: usize,
    accumulator: ScatterAccumulator,
    dispersion: DispersionEstimator,
    /// The first pass adds this to a count before taking its logarithm.
    count_offset: f64,
    /// The maximum linear predictor of a count.
    max_log_mean: f64,
}

impl WorkingFit {
    /// A fit that has not begun.
    pub fn new(model: &GlmModel, data: &GlmData) -> Self {
        let (likelihood, responses) = (model.likelihood, data.responses);
        let response_origin = responses.first().copied().filter(|_| likelihood.has_scale()).unwrap_or(0.0);
        let mut accumulator = ScatterAccumulator::new(data, response_origin);
        let reweighting_count = REWEIGHTING_BUDGET / (data.row_count() * Self::estimate_row_cost(data) + 1);
        let counts = if likelihood.has_scale() { &[] } else { responses };
        Self {
            scatter: accumulator.take_scatter(),
            coefficients: model.prior.mean().to_vec(),
            precision: CholeskyFactor::zeros(data.predictors.len() + 2),
            auxiliary: model.auxiliary_prior.mean(),
            group_scale: model.group_prior.map_or(0.0, |prior| prior.mean()),
            effects: vec![0.0; data.group_count.max(1)],
            collinear_indices: Vec::new(),
            iteration: 0,
            pass_count: if likelihood == Likelihood::Gaussian {
                1
            } else {
                MAX_ITERATION_COUNT.min(1 + reweighting_count)
            },
            next_row: 0,
            accumulator,
            dispersion: DispersionEstimator::default(),
            count_offset: 0.01 + (column_sum(counts, counts, |y, _| y) / counts.len() as f64).min(0.5),
            max_log_mean: log(counts.iter().fold(0.0, |max, y| y.max(max)) + 1.0) + 1.0,
        }
    }

    /// The approximate number of multiplications that a pass spends on a row.
    pub fn estimate_row_cost(data: &GlmData) -> usize {
        (data.predictors.len() + 2).pow(2) + 50
    }

    pub fn is_finished(&self) -> bool {
        self.iteration == MAX_ITERATION_COUNT
    }

    /// The fraction of the passes that is done, if none is saved by convergence.
    pub fn compute_progress(&self, data: &GlmData) -> f64 {
        let pass_fraction = self.next_row as f64 / data.row_count().max(1) as f64;
        ((self.iteration as f64 + pass_fraction) / self.pass_count as f64).min(1.0)
    }

    /// Works until the fit is finished, or until it has processed about `row_budget` rows or groups.
    pub fn advance(&mut self, model: &GlmModel, data: &GlmData, mut row_budget: usize) -> Result<()> {
        while row_budget > 0 && !self.is_finished() {
            if self.iteration < self.pass_count && self.next_row < data.row_count() {
                let rows = self.next_row..data.row_count().min(self.next_row + BLOCK_LENGTH);
                self.next_row = rows.end;
                row_budget = row_budget.saturating_sub(rows.len());
                self.add_block(model.likelihood, data, rows);
            } else {
                row_budget = row_budget.saturating_sub(data.group_count);
                self.finish_iteration(model, data)?;
            }
        }
        Ok(())
    }

    /// Adds the quadratic approximation of the log likelihood of `rows` to the pass.
    fn add_block(&mut self, likelihood: Likelihood, data: &GlmData, rows: Range<usize>) {
        let responses = &data.responses[rows.clone()];
        if likelihood == Likelihood::Gaussian {
            return self.accumulator.add_block(data, rows, &[1.0; BLOCK_LENGTH], responses);
        }
        // Each linear predictor is replaced with its working response.
        let mut etas = self.compute_etas(likelihood, data, rows.clone());
        if likelihood == Likelihood::NegativeBinomial && self.iteration > 0 {
            self.dispersion.add_rows(responses, &etas);
        }
        let mut weights = [0.0; BLOCK_LENGTH];
        for (((row, &y), eta), weight) in rows.clone().zip(responses).zip(&mut etas).zip(&mut weights) {
            (*weight, *eta) = self.linearize_row(likelihood, y, data.trials(row), *eta);
        }
        self.accumulator.add_block(data, rows, &weights, &etas);
    }

    /// The working weight and the working response at `eta`.
    fn linearize_row(&self, likelihood: Likelihood, y: f64, trials: f64, eta: f64) -> (f64, f64) {
        match likelihood {
            Likelihood::Gaussian => (1.0, y),
            Likelihood::StudentT { dof } => {
                let z = (y - eta) / self.auxiliary;
                (if z == 0.0 { 1.0 } else { (dof + 1.0) / (dof + z * z) }, y)
            }
            Likelihood::Bernoulli | Likelihood::Binomial => {
                let eta = eta.clamp(MIN_WORKING_ETA, -MIN_WORKING_ETA);
                let p = likelihood.apply_inverse_link(eta);
                (trials * p * (1.0 - p), eta + (y / trials.max(1.0) - p) / (p * (1.0 - p)))
            }
            Likelihood::Poisson | Likelihood::NegativeBinomial => {
                let eta = eta.clamp(MIN_WORKING_ETA, self.max_log_mean);
                let mean = exp(eta);
                let inflation = if likelihood == Likelihood::Poisson { 1.0 } else { 1.0 + mean / self.auxiliary };
                (mean / inflation, eta + y / mean - 1.0)
            }
        }
    }

    fn finish_iteration(&mut self, model: &GlmModel, data: &GlmData) -> Result<()> {
        let (coefficients, scales) = (self.coefficients.clone(), [self.auxiliary, self.group_scale]);
        if self.iteration < self.pass_count {
            self.scatter = self.accumulator.take_scatter();
            if model.likelihood == Likelihood::NegativeBinomial && self.iteration > 0 {
                self.auxiliary = std::mem::take(&mut self.dispersion).estimate_dispersion(model.auxiliary_prior.mean());
            }
        }
        if self.iteration == 0 {
            let total = self.scatter.compute_total_factor(1.0, &f64::sqrt);
            if model.likelihood.has_scale() {
                check_residual_variation(model, data, &self.scatter, &total)?;
            }
            self.collinear_indices = (1..coefficients.len()).filter(|&index| is_collinear(&total, index)).collect();
        }
        self.update_estimates(model, data.row_count());
        if !(all_finite(&self.coefficients) && self.auxiliary.is_normal() && self.group_scale.is_finite()) {
            return Err(Error::new("data", Requirement::Representable));
        }
        let change = difference(&self.coefficients, &coefficients);
        let whitened_change = (0..change.len()).map(|index| dot(self.precision.column(index), &change));
        let is_close = |previous: f64, current: f64| (current - previous).abs() <= SCALE_TOLERANCE * current;
        let has_converged = self.iteration > 0
            && whitened_change.map(|x| x * x).sum::<f64>().sqrt() < COEFFICIENT_TOLERANCE
            && is_close(scales[0], self.auxiliary)
            && is_close(scales[1], self.group_scale);
        self.iteration = if has_converged { MAX_ITERATION_COUNT } else { self.iteration + 1 };
        self.next_row = 0;
        Ok(())
    }

    /// The largest fraction of a whitened coefficient's precision that comes from the prior.
    pub fn compute_max_prior_fraction(&self, model: &GlmModel) -> f64 {
        let mut fractions = vec![0.0; self.coefficients.len()];
        for row in create_prior_rows(model) {
            fractions.iter_mut().zip(self.precision.solve(&row)).for_each(|(fraction, x)| *fraction += x * x);
        }
        fractions.into_iter().fold(0.0, f64::max)
    }

    /// The linear predictors of `rows`. The first iteration has no coefficients, and derives them from the responses.
    fn compute_etas(&self, likelihood: Likelihood, data: &GlmData, rows: Range<usize>) -> Vec<f64> {
        if self.iteration == 0 {
            let apply_link = |(row, &y): (usize, &f64)| match likelihood {
                Likelihood::Gaussian | Likelihood::StudentT { .. } => y,
                Likelihood::Bernoulli | Likelihood::Binomial => log((y + 0.5) / (data.trials(row) - y + 0.5)),
                Likelihood::Poisson | Likelihood::NegativeBinomial => log(y + self.count_offset),
            };
            return rows.clone().zip(&data.responses[rows]).map(apply_link).collect();
        }
        let compute_intercept = |row| self.coefficients[0] + self.effects[data.group(row)];
        let mut etas: Vec<f64> = rows.clone().map(compute_intercept).collect();
        for (column, weight) in data.predictors.iter().zip(&self.coefficients[1..]) {
            etas.iter_mut().zip(&column[rows.clone()]).for_each(|(eta, x)| *eta += weight * x);
        }
        etas
    }

    /// Solves for the coefficients and the effects, and then takes an EM step in σ and τ.
    fn update_estimates(&mut self, model: &GlmModel, row_count: usize) {
        let order = self.coefficients.len();
        let variance = if model.likelihood.has_scale() { self.auxiliary * self.auxiliary } else { 1.0 };
        let group_variance = self.group_scale * self.group_scale;
        let compute_root_weight = |weight: f64| (weight / (variance + weight * group_variance)).sqrt();
        self.precision = self.scatter.compute_total_factor(1.0 / variance.sqrt(), &compute_root_weight);
        for row in create_prior_rows(model) {
            self.precision.rank_one_update(&row, 1.0);
        }
        let projection: Vec<f64> = (0..order).map(|column| self.precision.get(order, column)).collect();
        self.coefficients = self.precision.transposed_solve(&projection)[..order].to_vec();

        let within_residuals = (0..=order).map(|j| compute_residual(self.scatter.within.column(j), &self.coefficients));
        let mut square_sum =
            within_residuals.map(|residual| residual * residual).sum::<f64>() + order as f64 * variance;
        let mut effect_square_sum = group_variance;
        for ((mean, &weight), effect) in self.scatter.means.iter().zip(&self.scatter.weights).zip(&mut self.effects) {
            let residual = compute_residual(mean, &self.coefficients);
            let reliability = weight * group_variance / (variance + weight * group_variance);
            let effect_variance = group_variance * (1.0 - reliability);
            *effect = reliability * residual;
            square_sum += weight * ((residual - *effect) * (residual - *effect) + effect_variance);
            effect_square_sum += *effect * *effect + effect_variance;
        }
        self.group_scale = (effect_square_sum / (self.effects.len() + 1) as f64).sqrt();
        if model.likelihood.has_scale() {
            self.auxiliary = (square_sum / (row_count + order) as f64).sqrt();
        }
    }
}

/// The sums for a moment estimate of φ.
#[derive(Default)]
struct DispersionEstimator {
    excess_sum: f64,
    weight_sum: f64,
}

impl DispersionEstimator {
    fn add_rows(&mut self, responses: &[f64], etas: &[f64]) {
        for (y, eta) in responses.iter().zip(etas) {
            let mean = exp(eta.min(100.0));
            let weight = 1.0 / ((mean + 1.0) * (mean + 1.0));
            self.excess_sum += weight * ((y - mean) * (y - mean) - mean);
            self.weight_sum += weight * mean * mean;
        }
    }

    /// `prior_mean` counts as one more observation.
    fn estimate_dispersion(&self, prior_mean: f64) -> f64 {
        1.0 / ((self.excess_sum + 1.0 / prior_mean) / (self.weight_sum + 1.0)).max(0.2 / prior_mean).min(20.0)
    }
}

/// The norm of column `index` of the rows behind `factor`, after projecting out the first `start` columns.
fn compute_column_norm(factor: &CholeskyFactor, index: usize, start: usize) -> f64 {
    (start..=index).map(|column| factor.get(index, column) * factor.get(index, column)).sum::<f64>().sqrt()
}

fn is_collinear(total: &CholeskyFactor, index: usize) -> bool {
    let tolerance = MIN_UNEXPLAINED_FRACTION * compute_column_norm(total, index, 1)
        + RELATIVE_ROUNDING_ERROR * compute_column_norm(total, index, 0);
    total.get(index, index) <= tolerance
}

/// Fails if the responses are fitted exactly with so many residual degrees of freedom that the posterior has infinite
/// mass at σ = 0.
fn check_residual_variation(
    model: &GlmModel,
    data: &GlmData,
    scatter: &GroupedScatter,
    total: &CholeskyFactor,
) -> Result<()> {
    let index = total.dimension() - 1;
    let is_negligible = |factor: &CholeskyFactor, index| {
        factor.get(index, index) <= RELATIVE_ROUNDING_ERROR * compute_column_norm(total, index, 0)
    };
    let is_improper = |factor: &CholeskyFactor, mean_count: usize, shape: f64| {
        let rank = mean_count + (1..index).filter(|&index| !is_negligible(factor, index)).count();
        is_negligible(factor, index) && data.row_count().saturating_sub(rank) as f64 >= shape
    };
    let shape = model.auxiliary_prior.shape();
    let occupied_count = scatter.weights.iter().filter(|&&weight| weight > 0.0).count();
    // If the fit is exact without the group effects, σ and τ can approach 0 together.
    let joint_shape = shape + model.group_prior.map_or(0.0, |prior| prior.shape());
    if is_improper(&scatter.within, occupied_count, shape) || is_improper(total, 1, joint_shape) {
        let column = model.layout().input_count();
        return Err(Error::new("data", Requirement::ResidualVariation).in_column(column));
    }
    Ok(())
}
