//! The predictive distribution of the values after the series.

use bayescope::Univariate;
use bayescope::latent::HmmPosterior;
use bayescope_scene::interval::Interval;

use super::emission::{create_predictive, estimate_moments};

const TAIL_PROBABILITIES: [f64; 2] = [0.025, 0.975];
/// Bisection narrows a quantile to this fraction of the narrowest state's standard deviation.
const RELATIVE_TOLERANCE: f64 = 1e-4;
const MAX_BISECTION_COUNT: usize = 60;
/// A state with a smaller probability does not affect the quantiles.
const MIN_WEIGHT: f64 = 1e-9;

/// The mean and the 95 % interval of one future value.
#[derive(Clone, Copy)]
pub struct Prediction {
    /// 1 for the next value.
    pub lead: usize,
    pub mean: f64,
    pub interval: Interval,
}

struct StatePredictive {
    distribution: Box<dyn Univariate>,
    mean: f64,
    deviation: f64,
    quantiles: [f64; 2],
}

/// `weights` has the probability of each state at each future time step, row-major. They approach their limit
/// geometrically, so the predictions are at leads that grow geometrically, and at the last.
pub fn compute_predictions(posterior: &HmmPosterior, column: usize, weights: &[f64]) -> Vec<Prediction> {
    let mut states = Vec::new();
    for component in &posterior.components {
        let distribution = create_predictive(&component.distribution, column);
        let [mean, deviation] = estimate_moments(&component.distribution, column);
        let quantiles = TAIL_PROBABILITIES.map(|probability| distribution.quantile(probability));
        states.push(StatePredictive { distribution, mean, deviation, quantiles });
    }
    let horizon = weights.len() / states.len();
    let (mut predictions, mut lead) = (Vec::new(), 0);
    while lead < horizon {
        lead = (lead + 1 + lead / 2).min(horizon);
        let weights = weights[(lead - 1) * states.len()..].iter().copied();
        let mixture: Vec<_> = weights.zip(&states).filter(|&(weight, _)| weight > MIN_WEIGHT).collect();
        let mean = mixture.iter().map(|(weight, state)| weight * state.mean).sum();
        let interval = Interval::new(find_quantile(&mixture, 0), find_quantile(&mixture, 1));
        predictions.push(Prediction { lead, mean, interval });
    }
    predictions
}

/// The mixture's quantile at `TAIL_PROBABILITIES[tail]`, which lies between those of its components.
fn find_quantile(mixture: &[(f64, &StatePredictive)], tail: usize) -> f64 {
    let mut bracket = mixture.iter().fold(Interval::EMPTY, |range, (_, state)| range.including(state.quantiles[tail]));
    let is_discrete = mixture.iter().any(|(_, state)| state.distribution.is_discrete());
    let min_deviation = mixture.iter().map(|(_, state)| state.deviation).fold(f64::INFINITY, f64::min);
    let tolerance = if is_discrete { 0.0 } else { RELATIVE_TOLERANCE * min_deviation };
    for _ in 0..MAX_BISECTION_COUNT {
        if bracket.width() <= tolerance || !bracket.width().is_finite() {
            break;
        }
        let middle = if is_discrete { bracket.lerp(0.5).floor() } else { bracket.lerp(0.5) };
        let cdf: f64 = mixture.iter().map(|(weight, state)| weight * state.distribution.cdf(middle)).sum();
        if cdf >= TAIL_PROBABILITIES[tail] {
            bracket.max = middle;
        } else {
            bracket.min = middle + f64::from(is_discrete);
        }
    }
    bracket.max
}
