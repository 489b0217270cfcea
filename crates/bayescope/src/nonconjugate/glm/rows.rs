//! The SIMD kernels of the likelihoods that have no sufficient statistics.

use std::hint::black_box;

use libm::log;
use wide::f64x2;

use super::data::GlmData;
use super::groups::GroupEffects;
use crate::math::cholesky::CholeskyFactor;
use crate::math::packed::{as_scalars, as_scalars_mut};
use crate::nonconjugate::Likelihood;
use crate::nonconjugate::tiles::{TILE_LENGTH, Tile, ZERO_TILE, load_tile, multiply_tiles, sum_tile};
use crate::sampler::sort_with_indices;
use crate::simd::{self, Constants, ReducedArgument};
use crate::special::{digamma, log_rising};

/// The number of tiles in a block. A block stays in the CPU cache between the passes over it.
const BLOCK_TILE_COUNT: usize = 16;
/// The linear predictor of a padding row of a discrete likelihood, at which its response of 0 is certain.
const PADDING_ETA: f64 = -1e4;
const MAX_LOG_RATE: f64 = 709.0;

/// A log likelihood, and its derivative with respect to ln σ or ln φ.
#[derive(Clone, Copy, Default)]
pub(super) struct LikelihoodTerms {
    pub value: f64,
    pub auxiliary_gradient: f64,
}

/// σ or φ.
#[derive(Clone, Copy)]
pub(super) struct Auxiliary {
    pub value: f64,
    pub log_value: f64,
}

/// The rows, with their predictors transformed to the coordinates of the coefficients.
pub(super) struct Rows {
    likelihood: Likelihood,
    row_count: usize,
    /// The transformed value of the constant column.
    constant: f64,
    /// The first tile of every predictor, then the second tile of every predictor, and so on.
    predictors: Vec<Tile>,
    responses: Vec<Tile>,
    /// The log of each positive Poisson count, or the number of binomial failures.
    response_terms: Vec<Tile>,
    groups: Vec<u16>,
    /// For the negative binomial, each distinct positive count and its frequency.
    frequencies: Vec<[f64; 2]>,
    /// For each predictor, its weight and the derivative with respect to it.
    weights: Vec<f64x2>,
    gradients: Vec<f64x2>,
    /// One block's linear predictors, which the kernels replace with the derivatives with respect to them.
    etas: [Tile; BLOCK_TILE_COUNT],
    arguments: [ReducedArgument; 4 * BLOCK_TILE_COUNT],
}

impl Rows {
    /// Has no rows until [`Self::append_block`] adds them. `factor` is as there.
    pub fn new(likelihood: Likelihood, data: &GlmData, factor: &CholeskyFactor) -> Self {
        let (row_count, predictor_count) = (data.row_count(), data.predictors.len());
        let tile_count = row_count.div_ceil(TILE_LENGTH);
        let mut frequencies = Vec::new();
        if likelihood == Likelihood::NegativeBinomial {
            let sorted = sort_with_indices(data.responses);
            let ties = sorted.chunk_by(|a, b| a.value == b.value).filter(|ties| ties[0].value > 0.0);
            frequencies.extend(ties.map(|ties| [ties[0].value, ties.len() as f64]));
        }
        Self {
            likelihood,
            row_count,
            constant: 1.0 / factor.get(0, 0),
            predictors: Vec::with_capacity(tile_count * predictor_count),
            responses: Vec::with_capacity(tile_count),
            response_terms: Vec::with_capacity(tile_count),
            groups: data.groups.unwrap_or_default().iter().map(|&group| group as u16).collect(),
            frequencies,
            weights: vec![f64x2::ZERO; predictor_count],
            gradients: vec![f64x2::ZERO; predictor_count],
            etas: [ZERO_TILE; BLOCK_TILE_COUNT],
            arguments: [ReducedArgument::default(); 4 * BLOCK_TILE_COUNT],
        }
    }

    /// Appends the next block of `data`, with each row `[1, predictors…]` multiplied by the inverse of `factor`.
    pub fn append_block(&mut self, data: &GlmData, factor: &CholeskyFactor) {
        let start = self.responses.len();
        for tile_index in start..self.row_count.div_ceil(TILE_LENGTH).min(start + BLOCK_TILE_COUNT) {
            for (row, column) in (1..).zip(data.predictors) {
                let mut tile = load_tile(column, tile_index).map(|x| x - self.constant * factor.get(row, 0));
                for (column, earlier) in (1..).zip(&self.predictors[tile_index * self.weights.len()..]) {
                    tile.iter_mut().zip(earlier).for_each(|(x, &earlier)| *x -= earlier * factor.get(row, column));
                }
                self.predictors.push(tile.map(|x| x / factor.get(row, row)));
            }
            let responses = load_tile(data.responses, tile_index);
            self.response_terms.push(match (self.likelihood, data.trials) {
                (Likelihood::Poisson, _) => responses.map(|y| simd::ln(y.fast_max(f64x2::ONE))),
                (_, Some(trials)) => {
                    let trials = load_tile(trials, tile_index);
                    std::array::from_fn(|index| trials[index] - responses[index])
                }
                _ => ZERO_TILE,
            });
            self.responses.push(responses);
        }
    }

    /// The number of rows that [`Self::append_block`] has yet to add.
    pub fn count_missing_rows(&self) -> usize {
        self.row_count.saturating_sub(self.responses.len() * TILE_LENGTH)
    }

    /// The approximate time of [`Self::evaluate`] in nanoseconds.
    pub fn evaluation_cost(&self) -> usize {
        self.row_count * (6 + self.weights.len() / 2) + 100 * self.frequencies.len()
    }

    /// The log likelihood at `coefficients`. Its derivatives are added to `gradient` and to the scores of `groups`.
    pub fn evaluate(
        &mut self,
        coefficients: &[f64],
        auxiliary: Auxiliary,
        groups: &mut GroupEffects,
        gradient: &mut [f64],
    ) -> LikelihoodTerms {
        for ((weight, gradient), &value) in self.weights.iter_mut().zip(&mut self.gradients).zip(&coefficients[1..]) {
            (*weight, *gradient) = (value.into(), f64x2::splat(-0.0));
        }
        let intercept = f64x2::splat(self.constant * coefficients[0]);
        let (mut terms, mut score_sum) = (LikelihoodTerms::default(), f64x2::ZERO);
        for start in (0..self.responses.len()).step_by(BLOCK_TILE_COUNT) {
            let end = self.responses.len().min(start + BLOCK_TILE_COUNT);
            let predictors = &self.predictors[start * self.weights.len()..end * self.weights.len()];
            let block_groups = self.groups.get(start * TILE_LENGTH..).unwrap_or_default();
            let tiles = &mut self.etas[..end - start];
            compute_linear_predictors(tiles, intercept, predictors, &self.weights);

            let etas = tiles.as_flattened_mut();
            let effects = as_scalars(&groups.effects);
            as_scalars_mut(etas)
                .iter_mut()
                .zip(block_groups)
                .for_each(|(eta, &group)| *eta += effects[usize::from(group)]);
            let padding = if self.likelihood.has_scale() { 0.0 } else { PADDING_ETA };
            as_scalars_mut(etas).iter_mut().skip(self.row_count - start * TILE_LENGTH).for_each(|eta| *eta = padding);

            let responses = self.responses[start..end].as_flattened();
            let response_terms = self.response_terms[start..end].as_flattened();
            let block = Block { etas, responses, response_terms, arguments: &mut self.arguments };
            let block_terms = match self.likelihood {
                Likelihood::StudentT { dof } => block.score_student_t(dof, auxiliary.value),
                Likelihood::Bernoulli => block.score_bernoulli(),
                Likelihood::Poisson => block.score_poisson(),
                Likelihood::NegativeBinomial => block.score_binomial(auxiliary),
                _ => block.score_binomial(Auxiliary { value: 0.0, log_value: 0.0 }),
            };
            terms.value += block_terms.value;
            terms.auxiliary_gradient += block_terms.auxiliary_gradient;

            let group_scores = as_scalars_mut(&mut groups.scores);
            for (score, &group) in as_scalars(tiles.as_flattened()).iter().zip(block_groups) {
                group_scores[usize::from(group)] += score;
            }
            score_sum += accumulate_gradients(&mut self.gradients, predictors, tiles);
        }
        gradient[0] += self.constant * score_sum.reduce_add();
        gradient[1..].iter_mut().zip(&self.gradients).for_each(|(gradient, sum)| *gradient += sum.reduce_add());
        if !self.frequencies.is_empty() {
            let (phi, phi_digamma) = (auxiliary.value, digamma(auxiliary.value));
            for &[y, frequency] in &self.frequencies {
                terms.value += frequency * log_rising(phi, y);
                terms.auxiliary_gradient += frequency * phi * (digamma(y + phi) - phi_digamma);
            }
        }
        terms
    }
}

#[inline]
fn compute_linear_predictors(etas: &mut [Tile], intercept: f64x2, predictors: &[Tile], weights: &[f64x2]) {
    for (index, eta) in etas.iter_mut().enumerate() {
        let mut sums = [intercept; 4];
        for (tile, &weight) in predictors[index * weights.len()..][..weights.len()].iter().zip(weights) {
            for i in 0..4 {
                sums[i] += tile[i] * weight;
            }
        }
        *eta = sums;
    }
}

/// Returns the sum of the scores.
#[inline]
fn accumulate_gradients(gradients: &mut [f64x2], predictors: &[Tile], scores: &[Tile]) -> f64x2 {
    let mut sum = f64x2::ZERO;
    for (index, &score) in scores.iter().enumerate() {
        sum += sum_tile(&score);
        for (tile, gradient) in predictors[index * gradients.len()..][..gradients.len()].iter().zip(&mut *gradients) {
            *gradient += multiply_tiles(tile, &score);
        }
    }
    sum
}

/// Each method replaces `etas` with the derivatives of the log likelihood with respect to them.
struct Block<'a> {
    etas: &'a mut [f64x2],
    responses: &'a [f64x2],
    response_terms: &'a [f64x2],
    arguments: &'a mut [ReducedArgument],
}

impl Block<'_> {
    /// With q = 1 / (1 + e^−|η|), the log likelihood is y η − max(η, 0) + ln q. Each q is at least ½, so the block
    /// needs only the logarithm of their product.
    fn score_bernoulli(self) -> LikelihoodTerms {
        let (mut sum, mut product) = (f64x2::ZERO, f64x2::ONE);
        let (constants, half) = (Constants::load(), black_box(f64x2::splat(0.5)));
        for ((argument, &eta), &y) in self.arguments.iter_mut().zip(&*self.etas).zip(self.responses) {
            sum += y * eta - eta.fast_max(f64x2::ZERO);
            *argument = constants.reduce(constants.clamp_to_underflow(-eta.abs()));
        }
        for ((eta, &argument), &y) in self.etas.iter_mut().zip(&*self.arguments).zip(self.responses) {
            let (numerator, denominator) = constants.exp_ratio(argument);
            let q = denominator / (denominator + numerator);
            product *= q;
            *eta = (y - half) - (q - half).flipsign(*eta);
        }
        let [first, second] = product.to_array();
        LikelihoodTerms { value: sum.reduce_add() + log(first * second), auxiliary_gradient: 0.0 }
    }

    /// Each term is relative to the saturated model's, which avoids cancellation at large counts.
    fn score_poisson(self) -> LikelihoodTerms {
        let mut sum = f64x2::ZERO;
        let (constants, max_log_rate) = (Constants::load(), black_box(f64x2::splat(MAX_LOG_RATE)));
        for (argument, &eta) in self.arguments.iter_mut().zip(&*self.etas) {
            *argument = constants.reduce(constants.clamp_to_underflow(eta).fast_min(max_log_rate));
        }
        let rows = self.etas.iter_mut().zip(&*self.arguments).zip(self.responses).zip(self.response_terms);
        for (((eta, &argument), &y), &log_y) in rows {
            let score = y - constants.exp_of_reduced(argument);
            sum += y * (*eta - log_y) + score;
            *eta = score;
        }
        LikelihoodTerms { value: sum.reduce_add(), auxiliary_gradient: 0.0 }
    }

    /// The negative binomial is the binomial with φ failures and log odds η − ln φ, apart from its gamma functions.
    fn score_binomial(self, dispersion: Auxiliary) -> LikelihoodTerms {
        let (mut sum, mut auxiliary_gradient) = (f64x2::ZERO, f64x2::ZERO);
        let constants = Constants::load();
        for ((eta, &y), &failures) in self.etas.iter_mut().zip(self.responses).zip(self.response_terms) {
            let (log_odds, failures) = (*eta - dispersion.log_value, failures + dispersion.value);
            let odds = constants.exp(-log_odds.abs());
            let log_sum = simd::ln_1p(odds);
            let positive_part = log_odds.fast_max(f64x2::ZERO);
            let softplus = positive_part + log_sum;
            sum += y * (log_odds - positive_part - log_sum) - failures * softplus;
            let weighted = log_odds.simd_lt(f64x2::ZERO).select(y - failures * odds, y * odds - failures);
            *eta = weighted / (odds + 1.0);
            auxiliary_gradient -= *eta + softplus * dispersion.value;
        }
        LikelihoodTerms { value: sum.reduce_add(), auxiliary_gradient: auxiliary_gradient.reduce_add() }
    }

    /// The term −ln σ of each row is left to the caller.
    fn score_student_t(self, dof: f64, sigma: f64) -> LikelihoodTerms {
        let precision = 1.0 / (dof * sigma * sigma);
        let (mut sum, mut auxiliary_gradient) = (f64x2::ZERO, f64x2::ZERO);
        for (eta, &y) in self.etas.iter_mut().zip(self.responses) {
            let residual = y - *eta;
            let ratio = residual * residual * precision;
            sum += simd::ln_1p(ratio);
            *eta = residual * ((dof + 1.0) * precision) / (ratio + 1.0);
            auxiliary_gradient += *eta * residual;
        }
        let value = -0.5 * (dof + 1.0) * sum.reduce_add();
        LikelihoodTerms { value, auxiliary_gradient: auxiliary_gradient.reduce_add() }
    }
}
