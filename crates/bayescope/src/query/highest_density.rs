//! Highest-density regions: the smallest sets that hold a given mass.

use libm::exp;

use super::range::range_probability;
use super::root::find_root;
use crate::{Categorical, Univariate, check};

/// The difference in log density between the two bounds that counts as 0.
const LOG_DENSITY_TOLERANCE: f64 = 1e-9;

/// The highest-density region that holds `mass`, as intervals in ascending order.
///
/// A unimodal or monotone density gives one interval, and a uniform one the equal-tailed interval. A density with a
/// pole at each end of its support gives two. For a discrete distribution, which must be unimodal, the bounds are
/// inclusive and the interval holds at least `mass`.
pub fn highest_density_region(distribution: &dyn Univariate, mass: f64) -> Vec<(f64, f64)> {
    if distribution.is_discrete() {
        return vec![find_highest_mass_interval(distribution, mass)];
    }
    let (min, max) = (distribution.quantile(0.0), distribution.quantile(1.0));
    let log_density = |x: f64| if x.is_finite() { distribution.log_density(x) } else { f64::NEG_INFINITY };
    let (at_min, at_max) = (log_density(min), log_density(max));
    let is_u_shaped = at_min == f64::INFINITY && at_max == f64::INFINITY;
    // A U-shaped density excludes an interval, whose bounds also have equal densities.
    let (inner_mass, sign) = if is_u_shaped { (1.0 - mass, -1.0) } else { (mass, 1.0) };
    let compute_bounds = |tail_log_odds: f64| {
        let [lower, upper] = [-tail_log_odds, tail_log_odds].map(|t| (1.0 - inner_mass) / (1.0 + exp(t)));
        (distribution.quantile(lower), distribution.quantile(1.0 - upper))
    };
    let compute_imbalance = |tail_log_odds: f64| {
        let (low, high) = compute_bounds(tail_log_odds);
        let imbalance = sign * (log_density(low) - log_density(high));
        if imbalance.is_nan() { 0.0 } else { imbalance }
    };
    let tail_log_odds = if is_u_shaped {
        find_root(&compute_imbalance, 0.0, 1.0, LOG_DENSITY_TOLERANCE)
    } else if at_min > f64::NEG_INFINITY && compute_imbalance(f64::NEG_INFINITY) > LOG_DENSITY_TOLERANCE {
        f64::NEG_INFINITY
    } else if at_max > f64::NEG_INFINITY && compute_imbalance(f64::INFINITY) < -LOG_DENSITY_TOLERANCE {
        f64::INFINITY
    } else {
        find_root(&compute_imbalance, 0.0, 1.0, LOG_DENSITY_TOLERANCE)
    };
    let (low, high) = compute_bounds(tail_log_odds);
    if is_u_shaped { vec![(min, low), (high, max)] } else { vec![(low, high)] }
}

/// The most probable among the shortest runs of counts that hold at least `mass`.
fn find_highest_mass_interval(distribution: &dyn Univariate, mass: f64) -> (f64, f64) {
    let above_mode = distribution.quantile(0.999).min(check::MAX_COUNT);
    let find_best_window = |span: f64| {
        let low = find_least_integer(above_mode, &|low| {
            let first = distribution.log_density(low);
            first > f64::NEG_INFINITY && first >= distribution.log_density(low + span + 1.0)
        });
        (low, low + span)
    };
    let (low, high) = distribution.interval(mass);
    find_best_window(find_least_integer((high - low).min(check::MAX_COUNT), &|span| {
        let (low, high) = find_best_window(span);
        range_probability(distribution, low, high) >= mass
    }))
}

/// The least integer from 0 that satisfies the monotone `predicate`, or `max` if none below it does.
fn find_least_integer(max: f64, predicate: &dyn Fn(f64) -> bool) -> f64 {
    let (mut low, mut high) = (0.0, max);
    while low < high {
        let middle = low + (0.5 * (high - low)).floor();
        if predicate(middle) { high = middle } else { low = middle + 1.0 }
    }
    high
}

/// The fewest categories that hold at least `mass`, as runs of indices with inclusive bounds. Categories that tie with
/// the least probable of them are included.
pub fn categorical_highest_mass_region(distribution: &Categorical, mass: f64) -> Vec<(f64, f64)> {
    let probabilities = distribution.p();
    let compute_mass_above = |level: f64| probabilities.iter().filter(|&&p| p > level).sum::<f64>();
    let compute_excess = |level| if compute_mass_above(level) < mass.min(1.0 - 1e-15) { 1.0 } else { -1.0 };
    let level = find_root(&compute_excess, 0.5, 0.5, 0.0).max(f64::MIN_POSITIVE);
    let mut runs: Vec<(f64, f64)> = Vec::new();
    for (index, _) in probabilities.iter().enumerate().filter(|&(_, &p)| p >= level) {
        let index = index as f64;
        match runs.last_mut() {
            Some((_, last)) if *last + 1.0 == index => *last = index,
            _ => runs.push((index, index)),
        }
    }
    runs
}
