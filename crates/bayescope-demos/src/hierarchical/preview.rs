//! The posterior during a gesture: τ from its marginal on a grid, then μ and the effects from their Gaussian
//! conditionals. The noise is fixed, so the estimates follow a drag smoothly, which those of a Markov chain do not.

use bayescope::nonconjugate::HierarchicalGaussianModel;
use bayescope_scene::interval::Interval;
use bayescope_scene::random;

use super::fit::{Fit, MAX_LISTED_GROUPS, Summary};
use super::groups::Groups;

const CELL_COUNT: usize = 64;
/// Each refinement keeps the cells whose log density is within this of the maximum.
const COVERED_LOG_RANGE: f64 = 10.0;
const REFINEMENT_COUNT: usize = 2;
/// With many groups, the number of draws falls toward this many values in all.
const VALUE_BUDGET: usize = 30_000;
/// The fractional parts of its multiples cover the unit interval evenly.
const INVERSE_GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

/// A range of ln τ that holds its posterior, and the cumulative mass at the end of each cell, up to a factor.
fn tabulate_log_tau(model: &HierarchicalGaussianModel, groups: &Groups) -> (Interval, Vec<f64>) {
    let prior_mean = model.group_prior.mean();
    let spread = Interval::from_values(&groups.estimates).including(model.prior.mean()).width();
    let least_scale = groups.errors.iter().copied().fold(prior_mean, f64::min);
    let mut range = Interval::new(libm::log(least_scale) - 12.0, libm::log((20.0 * prior_mean).max(spread)));
    let compute_log_densities = |range: Interval| -> Vec<f64> {
        let compute_log_density = |cell: usize| {
            let log_tau = range.lerp((cell as f64 + 0.5) / CELL_COUNT as f64);
            let tau = libm::exp(log_tau);
            // The prior is exponential, and `log_tau` is the Jacobian. `max` replaces a NaN from overflow.
            (groups.compute_marginal_log_likelihood(&model.prior, tau) + log_tau - tau / prior_mean).max(f64::MIN)
        };
        let values: Vec<f64> = (0..CELL_COUNT).map(compute_log_density).collect();
        let max = Interval::from_values(&values).max;
        values.iter().map(|value| value - max).collect()
    };
    for _ in 0..REFINEMENT_COUNT {
        let values = compute_log_densities(range);
        let covered = (0..CELL_COUNT).filter(|&cell| values[cell] >= -COVERED_LOG_RANGE);
        let cells = covered.fold(Interval::EMPTY, |cells, cell| cells.including(cell as f64));
        let [start, end] = [cells.min - 0.5, cells.max + 1.5].map(|cell| range.lerp(cell / CELL_COUNT as f64));
        range = Interval::new(start, end);
    }
    let (mut masses, mut total) = (compute_log_densities(range), 0.0);
    for mass in &mut masses {
        total += libm::exp(*mass);
        *mass = total;
    }
    (range, masses)
}

pub fn sample_exactly(model: &HierarchicalGaussianModel, groups: &Groups, seed: u32) -> Fit {
    let pair_count = (VALUE_BUDGET / 2 / (groups.rows.len() + 1)).clamp(50, 500);
    let (range, masses) = tabulate_log_tau(model, groups);
    let mut rng = random::auxiliary_rng(seed);
    let (mut mus, mut taus) = (Vec::new(), Vec::new());
    // Each τ has a pair of draws with opposite noise, so that the noise cancels in every mean.
    for pair in 0..pair_count {
        let mass = masses[CELL_COUNT - 1] * ((pair + 1) as f64 * INVERSE_GOLDEN_RATIO).fract();
        let cell = masses.partition_point(|&end| end < mass).min(CELL_COUNT - 1);
        let cell_masses = Interval::new(cell.checked_sub(1).map_or(0.0, |before| masses[before]), masses[cell]);
        let tau = libm::exp(range.lerp((cell as f64 + cell_masses.inverse_lerp(mass)) / CELL_COUNT as f64));
        let ((mean, sd), noise) = (groups.compute_pooled_estimate(&model.prior, tau), rng.normal());
        mus.extend([mean + sd * noise, mean - sd * noise]);
        taus.extend([tau; 2]);
    }
    let noise = rng.normals(pair_count);
    let mut fit = Fit {
        summaries: vec![Summary::from_draws(&mus), Summary::from_draws(&taus)],
        chain_length: 2 * pair_count,
        draws: vec![mus, taus],
        ..Fit::default()
    };
    for (index, error) in groups.errors.iter().enumerate() {
        let sample_effect = |draw: usize| {
            let (mu, tau) = (fit.draws[0][draw], fit.draws[1][draw]);
            let sd = (1.0 / (tau * tau) + 1.0 / (error * error)).sqrt().recip();
            // Rotating one vector of noise gives each group values of its own.
            let deviation = sd * noise[(draw / 2 + index) % pair_count];
            groups.compute_conditional_mean(index, mu, tau)
                + if draw.is_multiple_of(2) { deviation } else { -deviation }
        };
        let effects: Vec<f64> = (0..fit.chain_length).map(sample_effect).collect();
        fit.summaries.push(Summary::from_draws(&effects));
        if index < MAX_LISTED_GROUPS {
            fit.draws.push(effects);
        }
    }
    fit
}
