//! Posterior prediction and leave-one-out cross-validation, for any model of a response given inputs.

use libm::{exp, lgamma, log};
use wide::f64x2;

use super::likelihood::Likelihood;
use crate::iterative::Progress;
use crate::math::vector::column_map;
use crate::sampler::{Draws, Loo, PointwiseLoo};
use crate::special::{LN_2PI, log_rising};
use crate::{Result, Rng, check, simd};

/// The number of log likelihoods that one slice of [`LooEstimator`] computes.
const LOO_SLICE_LENGTH: usize = 16_000;

/// A model whose data are columns of inputs followed by a column of responses.
pub trait PredictiveModel {
    /// The distribution of a response.
    fn likelihood(&self) -> Likelihood;

    /// Checks columns of inputs, and that `draws` are of this model. Returns the number of rows.
    fn check_inputs(&self, draws: &Draws, inputs: &[&[f64]]) -> Result<usize>;

    /// Checks the inputs, and the responses in the last column.
    fn check_data(&self, draws: &Draws, data: &[&[f64]]) -> Result<usize>;

    /// The response's distribution at each draw, for one row of inputs that has passed [`Self::check_inputs`]. `rng`
    /// supplies the effect of a group that was not in the fitted data.
    fn predict(&self, draws: &Draws, inputs: &[f64], rng: &mut Rng) -> Responses;
}

/// The distribution of one response, at each posterior draw.
#[derive(Clone, Debug, PartialEq)]
pub struct Responses {
    pub(super) likelihood: Likelihood,
    pub(super) linear_predictors: Vec<f64>,
    /// σ or φ at each draw. It is empty if the likelihood has neither.
    pub(super) auxiliaries: Vec<f64>,
    /// The number of binomial trials, and otherwise 1.
    pub(super) trials: f64,
}

impl Responses {
    /// η at each draw.
    pub fn linear_predictors(&self) -> &[f64] {
        &self.linear_predictors
    }

    /// The expected response at each draw. For Student's t it is the location.
    pub fn compute_means(&self) -> Vec<f64> {
        self.linear_predictors.iter().map(|&eta| self.trials * self.likelihood.apply_inverse_link(eta)).collect()
    }

    /// One simulated response for each draw: a sample from the posterior predictive distribution.
    pub fn sample(&self, rng: &mut Rng) -> Vec<f64> {
        let sample_response = |(index, &eta): (usize, &f64)| {
            let mean = self.likelihood.apply_inverse_link(eta);
            match self.likelihood {
                Likelihood::Gaussian => mean + self.auxiliaries[index] * rng.normal(),
                Likelihood::StudentT { dof } => {
                    let factor = exp((0.5 * (log(0.5 * dof) - rng.log_gamma(0.5 * dof))).min(300.0));
                    mean + self.auxiliaries[index] * factor * rng.normal()
                }
                Likelihood::Bernoulli | Likelihood::Binomial => rng.binomial(self.trials, mean),
                Likelihood::Poisson => rng.poisson(mean),
                Likelihood::NegativeBinomial => {
                    let phi = self.auxiliaries[index];
                    let log_rate = eta + rng.log_gamma(phi) - log(phi);
                    rng.poisson(self.likelihood.apply_inverse_link(log_rate))
                }
            }
        };
        self.linear_predictors.iter().enumerate().map(sample_response).collect()
    }

    /// The log density or log probability of `y` at each draw, with every constant.
    pub fn compute_log_likelihoods(&self, y: f64) -> Vec<f64> {
        let (etas, auxiliaries) = (&self.linear_predictors[..], &self.auxiliaries[..]);
        let mut values = vec![0.0; etas.len()];
        let softplus = |x: f64x2| x.fast_max(f64x2::ZERO) + simd::ln_1p(simd::exp(-x.abs()));
        match self.likelihood {
            Likelihood::Gaussian => column_map(&mut values, etas, auxiliaries, |_, eta, sigma| {
                let z = (eta - y) / sigma;
                (z * z + LN_2PI) * -0.5 - simd::ln(sigma)
            }),
            Likelihood::StudentT { dof } => {
                let constant = log_rising(0.5 * dof, 0.5) - 0.5 * log(dof * std::f64::consts::PI);
                column_map(&mut values, etas, auxiliaries, |_, eta, sigma| {
                    let z = (eta - y) / sigma;
                    simd::ln_1p(z * z / dof) * (-0.5 * (dof + 1.0)) - simd::ln(sigma) + constant
                });
            }
            Likelihood::Bernoulli | Likelihood::Binomial => {
                let constant = log_rising(self.trials - y + 1.0, y) - lgamma(y + 1.0);
                column_map(&mut values, etas, etas, |_, eta, _| eta * y - softplus(eta) * self.trials + constant);
            }
            Likelihood::Poisson => {
                let constant = lgamma(y + 1.0);
                column_map(&mut values, etas, etas, |_, eta, _| {
                    eta * y - simd::exp(eta.fast_min(700.0.into())) - constant
                });
            }
            Likelihood::NegativeBinomial => {
                let constant = lgamma(y + 1.0);
                values.iter_mut().zip(auxiliaries).for_each(|(value, &phi)| *value = log_rising(phi, y) - constant);
                column_map(&mut values, etas, auxiliaries, |value, eta, phi| {
                    let log_odds = eta - simd::ln(phi);
                    value + log_odds * y - softplus(log_odds) * (phi + y)
                });
            }
        }
        values
    }
}

/// Leave-one-out cross-validation in progress.
#[derive(Clone, Debug, Default)]
pub struct LooEstimator {
    pointwise: Vec<PointwiseLoo>,
}

impl LooEstimator {
    /// Works for about a millisecond. Every call must have the same arguments, and `draws` must come from `data`.
    pub fn advance(&mut self, model: &dyn PredictiveModel, draws: &Draws, data: &[&[f64]]) -> Result<Progress<Loo>> {
        if self.pointwise.is_empty() {
            check::length_between("data", model.check_data(draws, data)?, 1, usize::MAX)?;
        }
        let (inputs, responses) = (&data[..data.len() - 1], data[data.len() - 1]);
        for row in (self.pointwise.len()..responses.len()).take(LOO_SLICE_LENGTH.div_ceil(draws.sample_count())) {
            let row_inputs: Vec<f64> = inputs.iter().map(|column| column[row]).collect();
            let predicted = model.predict(draws, &row_inputs, &mut Rng::new(0, 0, row as u64));
            let log_likelihoods = predicted.compute_log_likelihoods(responses[row]);
            check::each("logLikelihood", &log_likelihoods, check::finite).map_err(|error| error.at_row(row))?;
            self.pointwise.push(PointwiseLoo::estimate(&log_likelihoods));
        }
        let progress = Progress::from_counts(self.pointwise.len(), responses.len());
        Ok(progress.map(|()| Loo::new(std::mem::take(&mut self.pointwise), draws.sample_count())))
    }
}
