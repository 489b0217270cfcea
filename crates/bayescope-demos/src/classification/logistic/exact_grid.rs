//! A log-concave density of two coordinates, normalized on a grid that covers its mass.

use bayescope::sampler::{GaussianApproximation, LogDensity};
use bayescope_grid::{Axis, Grid};
use bayescope_scene::interval::{Interval, PlotDomain};

use crate::monte_carlo::deadline::Deadline;

/// The side of the coarse grids that locate the mass.
const SEARCH_SIDE: usize = 18;
/// The first grid reaches this many standard deviations of the Laplace approximation.
const INITIAL_RADIUS: f64 = 4.5;
/// The grid covers every point whose log density is within this of the maximum: all but 0.03 % of a Gaussian.
const COVERED_LOG_RANGE: f64 = 8.0;
/// The same for the plotted region.
const PLOTTED_LOG_RANGE: f64 = 5.5;
const MAX_RESIZE_COUNT: u32 = 8;

pub struct ExactGrid {
    bounds: PlotDomain,
    side: usize,
    final_side: usize,
    /// With x varying fastest. The grid is finished when it is full.
    log_densities: Vec<f64>,
    resize_count: u32,
}

impl ExactGrid {
    /// `final_side` must exceed [`SEARCH_SIDE`].
    pub fn new(laplace: &GaussianApproximation, final_side: usize) -> Self {
        let get_range = |axis: usize| {
            let radius = INITIAL_RADIUS * laplace.compute_covariance(axis, axis).sqrt();
            Interval::from_center(laplace.mean()[axis], radius).to_axis_range()
        };
        Self {
            bounds: [0, 1].map(get_range),
            side: SEARCH_SIDE,
            final_side,
            log_densities: Vec::new(),
            resize_count: 0,
        }
    }

    /// Evaluates `density` until the grid is finished or `deadline` passes, and returns whether it is finished.
    pub fn compute_until(&mut self, density: &dyn LogDensity, deadline: Deadline) -> bool {
        let slice_length = (1_000_000 / density.evaluation_cost()).max(1);
        while self.log_densities.len() < self.side * self.side {
            let value = density.compute_log_density(&self.get_point(self.log_densities.len()), &mut [0.0; 2]);
            self.log_densities.push(if value.is_finite() { value } else { f64::MIN });
            if self.log_densities.len() == SEARCH_SIDE * SEARCH_SIDE && self.side == SEARCH_SIDE {
                self.resize();
            } else if self.log_densities.len().is_multiple_of(slice_length) && deadline.has_passed() {
                return false;
            }
        }
        true
    }

    pub fn grid(&self) -> Grid {
        let [x, y] = self.bounds.map(|range| Axis { min: range.min, max: range.max, count: self.side });
        Grid { x, y }
    }

    pub fn compute_densities(&self) -> Vec<f64> {
        let max = Interval::from_values(&self.log_densities).max;
        let mut densities: Vec<f64> = self.log_densities.iter().map(|value| libm::exp(value - max)).collect();
        let mass = densities.iter().sum::<f64>() * self.grid().cell_area();
        for density in &mut densities {
            *density /= mass;
        }
        densities
    }

    /// The mean and the standard deviation of the coordinate `axis`.
    pub fn compute_moments(&self, axis: usize) -> (f64, f64) {
        let (densities, cell_area) = (self.compute_densities(), self.grid().cell_area());
        let integrate = |function: &dyn Fn(f64) -> f64| -> f64 {
            (0..self.side * self.side)
                .map(|index| densities[index] * cell_area * function(self.get_point(index)[axis]))
                .sum()
        };
        let mean = integrate(&|value| value);
        (mean, integrate(&|value| (value - mean) * (value - mean)).sqrt())
    }

    pub fn compute_plot_domain(&self) -> PlotDomain {
        self.find_level_bounds(PLOTTED_LOG_RANGE)
    }

    fn get_point(&self, index: usize) -> [f64; 2] {
        let to_fraction = |cell: usize| cell as f64 / (self.side - 1) as f64;
        [self.bounds[0].lerp(to_fraction(index % self.side)), self.bounds[1].lerp(to_fraction(index / self.side))]
    }

    /// The bounding box of the points whose log density is within `log_range` of the maximum.
    fn find_level_bounds(&self, log_range: f64) -> PlotDomain {
        let level = Interval::from_values(&self.log_densities).max - log_range;
        let points = (0..self.side * self.side).filter(|&index| self.log_densities[index] >= level);
        let points = points.map(|index| self.get_point(index));
        points.fold([Interval::EMPTY; 2], |[xs, ys], [x, y]| [xs.including(x), ys.including(y)])
    }

    /// Starts a grid that extends past each edge that the mass reaches, and is trimmed at the others. If the mass
    /// reaches no edge, it is the final grid.
    fn resize(&mut self) {
        let covered = self.find_level_bounds(COVERED_LOG_RANGE);
        let (mut resized, mut reaches_edge) = (self.bounds, false);
        for (range, covered) in resized.iter_mut().zip(covered) {
            let (width, step) = (range.width(), range.width() / (self.side - 1) as f64);
            let [below, above] = [covered.min - range.min, range.max - covered.max].map(|margin| {
                reaches_edge |= margin < step / 2.0;
                if margin < step / 2.0 { 0.4 * width } else { margin.min(2.0 * step) }
            });
            *range = Interval::new(covered.min - below, covered.max + above);
        }
        let side = if reaches_edge && self.resize_count < MAX_RESIZE_COUNT { SEARCH_SIDE } else { self.final_side };
        *self = Self { bounds: resized, side, log_densities: Vec::new(), resize_count: self.resize_count + 1, ..*self };
    }
}
