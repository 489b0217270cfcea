//! Drawing Poisson components.

use bayescope::mixture::LogRate;
use bayescope::{Gamma, Poisson};
use bayescope_scene::frame::Slot;
use bayescope_scene::interval::Interval;

use super::component::{Component, PointSampler};
use super::density_grid::DensityGrid;

impl Component for Gamma {
    const IS_DISCRETE: bool = true;

    fn compute_moments(log_rate: &LogRate) -> Vec<(f64, f64)> {
        vec![(log_rate.rate(), log_rate.rate())]
    }

    fn prior_range(&self, _: usize) -> Interval {
        Interval::new(0.0, (2.0 * self.mean()).clamp(4.0, 1e9))
    }

    fn true_range(log_rate: &LogRate, _: usize) -> Interval {
        Interval::from_center(log_rate.rate(), 3.0 * log_rate.rate().sqrt())
    }

    fn create_sampler(log_rate: &LogRate) -> PointSampler {
        let rate = log_rate.rate();
        Box::new(move |rng, point| point[0] = rng.poisson(rate))
    }

    fn log_base_measure(count: f64) -> f64 {
        -libm::lgamma(count + 1.0)
    }

    fn fill_predictive(&self, grid: &DensityGrid, out: &mut [f64]) {
        if let DensityGrid::Counts { masses, .. } = grid {
            out.copy_from_slice(&masses.masses(&self.predictive()));
        }
    }

    fn fill_likelihood(log_rate: &LogRate, grid: &DensityGrid, out: &mut [f64]) {
        if let (DensityGrid::Counts { masses, .. }, Ok(poisson)) = (grid, Poisson::new(log_rate.rate())) {
            out.copy_from_slice(&masses.masses(&poisson));
        }
    }

    fn interpolate_mean([from, to]: [&Self; 2], fraction: f64) -> Option<Self> {
        let interpolate = |parameter: fn(&Self) -> f64| Interval::new(parameter(from), parameter(to)).lerp(fraction);
        Self::new(interpolate(Self::shape), interpolate(Self::rate)).ok()
    }

    fn create_update_slots(posteriors: &[(f64, &Self)], _: usize) -> Vec<Slot> {
        let create_row = |parameter: fn(&Self) -> f64| Slot {
            values: posteriors.iter().map(|(_, posterior)| parameter(posterior)).collect(),
            columns: posteriors.len(),
        };
        vec![create_row(Self::shape), create_row(Self::rate)]
    }
}
