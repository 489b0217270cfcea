//! Empirical Bayes for polynomial regression: the number of weights, the prior's width and the noise, by evidence.

use libm::{exp, log};

use super::compute_variance_inflation;
use crate::{Basis, Conjugate, Design, LinearRegressionModel, MvGaussian, PositiveDefinite, Result, Statistic};

const MAX_WEIGHTS: usize = LinearRegressionModel::MAX_WEIGHTS;
/// The minimum prior variance of a weight, as a multiple of the variance of y. The prior is centered on the sample
/// mean, so for a flat curve the evidence alone would shrink every interval to zero width.
const MIN_PRIOR_VARIANCE: f64 = 9.0;
/// A residual below this fraction of y's root mean square is rounding error.
const ROUNDING_ERROR: f64 = 1e-15;
/// The relative growth of that error's variance with each row, since the factorization's errors do not average out.
const ROUNDING_GROWTH: f64 = 0.005;
/// The grid of prior variance over noise variance: `RATIO_COUNT` values from 1, in steps of `RATIO_STEP`.
const RATIO_STEP: f64 = 1.6;
const RATIO_COUNT: usize = 180;
const MAX_ASCENT_ROUNDS: usize = 6;

/// What the caller has fixed. The rest is chosen by evidence.
#[derive(Clone, Debug, PartialEq)]
pub struct RegressionConstraints {
    /// The features.
    pub basis: Basis,
    /// The prior mean of the first weights. That of the others is 0.
    pub prior_mean: Vec<f64>,
    /// M.
    pub weight_count: Option<usize>,
    /// The prior variance of each weight.
    pub prior_variance: Option<f64>,
    /// 1 / λ.
    pub noise_variance: Option<f64>,
}

/// A regression model with an isotropic prior, apart from its basis and its prior mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RegressionHyperparameters {
    /// M.
    pub weight_count: usize,
    /// The prior variance of each weight.
    pub prior_variance: f64,
    /// 1 / λ.
    pub noise_variance: f64,
}

impl RegressionHyperparameters {
    /// Maximizes the evidence of the checked `columns` \[x, y\] over all three together. An estimated noise then widens
    /// both variances, so that 95 % intervals are those of least squares with n − M degrees of freedom.
    ///
    /// `response_variance` is the variance of y, or any positive stand-in if y is constant.
    pub fn choose(columns: &[&[f64]], response_variance: f64, constraints: &RegressionConstraints) -> Result<Self> {
        let mut design = Design::empty(MAX_WEIGHTS, constraints.basis);
        let responses = columns[1];
        design.add_rows(columns, 0..responses.len());
        let min_noise = if responses.iter().all(|&y| y == responses[0]) {
            response_variance
        } else {
            ROUNDING_ERROR * ROUNDING_ERROR * design.residual(0) * (design.weight().recip() + ROUNDING_GROWTH)
        };
        let bounds = |fixed: Option<f64>, min: f64| fixed.map_or([min, f64::INFINITY], |value| [value; 2]);
        let search = Search {
            constraints,
            design,
            weight_counts: constraints
                .weight_count
                .map_or([1, responses.len().saturating_sub(1).clamp(1, MAX_WEIGHTS)], |count| [count; 2]),
            prior_bounds: bounds(constraints.prior_variance, MIN_PRIOR_VARIANCE * response_variance),
            noise_bounds: bounds(constraints.noise_variance, min_noise),
        };
        let optimum = search.run_coordinate_ascent(search.scan_grid(response_variance)?)?;
        if constraints.noise_variance.is_some() { Ok(optimum) } else { search.inflate_variances(optimum) }
    }
}

/// The data and the feasible region. Each pair is a minimum and a maximum.
struct Search<'a> {
    constraints: &'a RegressionConstraints,
    design: Design,
    weight_counts: [usize; 2],
    prior_bounds: [f64; 2],
    noise_bounds: [f64; 2],
}

impl Search<'_> {
    fn build_model(&self, point: RegressionHyperparameters) -> Result<LinearRegressionModel> {
        let mut mean = self.constraints.prior_mean.clone();
        mean.resize(point.weight_count, 0.0);
        let precision = PositiveDefinite::diagonal("prior", &vec![point.prior_variance.recip(); point.weight_count])?;
        let prior = MvGaussian::new(mean, precision)?;
        LinearRegressionModel::new(point.noise_variance.recip(), prior, self.constraints.basis)
    }

    /// The best point over a grid of variance ratios, since the evidence can have a mode for each M. At a given ratio
    /// one factorization serves every M, and the best noise is the penalized residual over n.
    fn scan_grid(&self, response_variance: f64) -> Result<RegressionHyperparameters> {
        let [min_count, max_count] = self.weight_counts;
        let n = self.design.weight();
        let mut best = RegressionHyperparameters {
            weight_count: min_count,
            prior_variance: self.prior_bounds[0],
            noise_variance: clamp(response_variance, self.noise_bounds),
        };
        let mut best_log_evidence = f64::NEG_INFINITY;
        let mut ratio = 1.0;
        for _ in 0..RATIO_COUNT {
            let unit_noise =
                RegressionHyperparameters { weight_count: max_count, prior_variance: ratio, noise_variance: 1.0 };
            let terms = self.build_model(unit_noise)?.compute_nested_evidence_terms(&self.design);
            let min_noise = self.noise_bounds[0].max(self.prior_bounds[0] / ratio);
            let max_noise = self.noise_bounds[1].min(self.prior_bounds[1] / ratio);
            for weight_count in (min_count..=max_count).filter(|_| min_noise <= max_noise) {
                let [log_occam_factor, squares] = terms[weight_count - 1];
                let noise_variance = clamp(squares / n, [min_noise, max_noise]);
                let log_evidence = log_occam_factor - 0.5 * (n * log(noise_variance) + squares / noise_variance);
                if log_evidence > best_log_evidence {
                    let prior_variance = clamp(ratio * noise_variance, self.prior_bounds);
                    best = RegressionHyperparameters { weight_count, prior_variance, noise_variance };
                    best_log_evidence = log_evidence;
                }
            }
            ratio *= RATIO_STEP;
        }
        Ok(best)
    }

    /// Coordinate ascent over the noise variance, the prior variance and M, until M is unchanged.
    fn run_coordinate_ascent(&self, mut point: RegressionHyperparameters) -> Result<RegressionHyperparameters> {
        let log_evidence =
            |point| self.build_model(point).map_or(f64::NEG_INFINITY, |model| model.log_evidence(&self.design));
        for _ in 0..MAX_ASCENT_ROUNDS {
            point.prior_variance = maximize_near(point.prior_variance, self.prior_bounds, &|prior_variance| {
                log_evidence(RegressionHyperparameters { prior_variance, ..point })
            });
            point.noise_variance = maximize_near(point.noise_variance, self.noise_bounds, &|noise_variance| {
                log_evidence(RegressionHyperparameters { noise_variance, ..point })
            });
            let weight_count = self.find_best_weight_count(point)?;
            if weight_count == point.weight_count {
                break;
            }
            point.weight_count = weight_count;
        }
        Ok(point)
    }

    /// Scales both variances by (t / z)², which leaves the mean curve as it is. If the evidence would then prefer
    /// fewer weights, the factor is reduced until it does not.
    fn inflate_variances(&self, optimum: RegressionHyperparameters) -> Result<RegressionHyperparameters> {
        let mut factor = compute_variance_inflation((self.design.weight() - optimum.weight_count as f64).max(1.0));
        while factor > 1.0 {
            let inflated = RegressionHyperparameters {
                prior_variance: clamp(factor * optimum.prior_variance, self.prior_bounds),
                noise_variance: factor * optimum.noise_variance,
                ..optimum
            };
            if self.find_best_weight_count(inflated)? == optimum.weight_count {
                return Ok(inflated);
            }
            factor *= 0.9;
        }
        Ok(optimum)
    }

    fn find_best_weight_count(&self, point: RegressionHyperparameters) -> Result<usize> {
        let [min_count, max_count] = self.weight_counts;
        let largest = self.build_model(RegressionHyperparameters { weight_count: max_count, ..point })?;
        let log_evidences = largest.log_evidence_by_size(&self.design);
        let better =
            |best: usize, count: usize| if log_evidences[count - 1] > log_evidences[best - 1] { count } else { best };
        Ok((min_count..=max_count).fold(min_count, better))
    }
}

/// Unlike `f64::clamp`, this has no panic whose message would link float formatting.
fn clamp(value: f64, [min, max]: [f64; 2]) -> f64 {
    value.max(min).min(max)
}

/// The maximum of a unimodal `objective` within `bounds` and a factor of e² of `start`, by halving the step.
fn maximize_near(start: f64, bounds: [f64; 2], objective: &dyn Fn(f64) -> f64) -> f64 {
    let mut best = start;
    let mut best_value = objective(start);
    let mut log_step = 1.0;
    while log_step > 5e-4 {
        for candidate in [best * exp(log_step), best * exp(-log_step)].map(|candidate| clamp(candidate, bounds)) {
            let value = objective(candidate);
            if value > best_value {
                (best, best_value) = (candidate, value);
            }
        }
        log_step /= 2.0;
    }
    best
}
