//! Drawing Gaussian components.

use bayescope::mixture::Marginals;
use bayescope::{GaussianWishart, MvGaussian, StudentT};
use bayescope_grid::{Curve, Surface};
use bayescope_scene::frame::Slot;
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::Ellipse;

use super::component::{Component, PointSampler};
use super::density_grid::DensityGrid;

/// True components are two-dimensional.
impl Component for GaussianWishart {
    const IS_DISCRETE: bool = false;

    fn compute_moments(gaussian: &MvGaussian) -> Vec<(f64, f64)> {
        let covariance = gaussian.covariance();
        gaussian.mean().iter().enumerate().map(|(column, &mean)| (mean, covariance.get(column, column))).collect()
    }

    fn prior_range(&self, column: usize) -> Interval {
        let (mean, variance) = self.estimate_moments(column);
        Interval::from_center(mean, 4.0 * variance.sqrt())
    }

    fn true_range(gaussian: &MvGaussian, column: usize) -> Interval {
        Ellipse::from_gaussian(gaussian).bounds(2.8)[column]
    }

    fn create_sampler(gaussian: &MvGaussian) -> PointSampler {
        let ellipse = Ellipse::from_gaussian(gaussian);
        Box::new(move |rng, point| ellipse.sample_gaussian(rng, point))
    }

    fn fill_predictive(&self, grid: &DensityGrid, out: &mut [f64]) {
        match grid {
            DensityGrid::Line { axis, .. } => self.predictive().coordinate(0).fill_curve(*axis, out),
            DensityGrid::Plane(plane) => {
                self.predictive().marginal(&plane.columns).fill_rows(plane.grid.x, &plane.grid.y.points(), out);
            }
            DensityGrid::Counts { .. } => {}
        }
    }

    fn fill_likelihood(gaussian: &MvGaussian, grid: &DensityGrid, out: &mut [f64]) {
        if let DensityGrid::Plane(plane) = grid {
            gaussian.marginal(&plane.columns).fill_rows(plane.grid.x, &plane.grid.y.points(), out);
        }
    }

    fn interpolate_mean(distributions: [&Self; 2], fraction: f64) -> Option<StudentT> {
        let [from, to] = distributions.map(|distribution| distribution.mean_marginal().coordinate(0));
        let interpolate =
            |parameter: fn(&StudentT) -> f64| Interval::new(parameter(&from), parameter(&to)).lerp(fraction);
        StudentT::new(interpolate(StudentT::mean), interpolate(StudentT::precision), interpolate(StudentT::dof)).ok()
    }

    fn create_update_slots(posteriors: &[(f64, &Self)], focus: usize) -> Vec<Slot> {
        let (number, posterior) = posteriors[focus];
        vec![
            Slot::number(number),
            Slot::number(posterior.beta()),
            Slot::number(posterior.dof()),
            Slot::vector(posterior.mean()),
            Slot::matrix(posterior.precision_marginal().inverse_scale()),
        ]
    }
}
