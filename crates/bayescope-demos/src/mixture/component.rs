//! What drawing needs of a component family, beyond what inference does.

use bayescope::Rng;
use bayescope::mixture::Marginals;
use bayescope_scene::frame::Slot;
use bayescope_scene::interval::Interval;

use super::density_grid::DensityGrid;

/// Writes a sampled point into its second argument.
pub type PointSampler = Box<dyn Fn(&mut Rng, &mut [f64])>;

pub trait Component: Marginals {
    /// The data are counts, and so have one column.
    const IS_DISCRETE: bool;

    /// Each column's mean and variance under these parameters.
    fn compute_moments(parameters: &Self::Parameters) -> Vec<(f64, f64)>;

    /// Where this prior expects the values of `column`.
    fn prior_range(&self, column: usize) -> Interval;

    /// Where the values of a true component lie.
    fn true_range(parameters: &Self::Parameters, column: usize) -> Interval;

    fn create_sampler(parameters: &Self::Parameters) -> PointSampler;

    /// The term of the log likelihood that classifiers omit, because all components share it.
    fn log_base_measure(_x: f64) -> f64 {
        0.0
    }

    fn fill_predictive(&self, grid: &DensityGrid, out: &mut [f64]);

    fn fill_likelihood(parameters: &Self::Parameters, grid: &DensityGrid, out: &mut [f64]);

    /// The posterior over the first column's mean, a `fraction` of the way from the first distribution to the second.
    fn interpolate_mean(distributions: [&Self; 2], fraction: f64) -> Option<Self::Mean>;

    /// The slots of `equation.update`. `posteriors` has each cluster's number on the page, and `focus` is the index of
    /// the one to show if there is room for only one.
    fn create_update_slots(posteriors: &[(f64, &Self)], focus: usize) -> Vec<Slot>;
}
