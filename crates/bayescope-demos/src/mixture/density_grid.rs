//! The points at which densities are evaluated. They depend on the scene alone, so that sweeps can be summed on them.

use bayescope_grid::{Axis, Grid};
use bayescope_scene::interval::{Interval, PlotDomain};
use bayescope_scene::plot::Binning;

#[derive(Clone, Copy)]
pub enum DensityGrid {
    /// One column of counts. The data are binned by `histogram`, and distributions by `masses`.
    Counts { histogram: Binning, masses: Binning },
    /// One real column.
    Line { histogram: Binning, axis: Axis },
    /// Two of several real columns.
    Plane(Plane),
}

#[derive(Clone, Copy)]
pub struct Plane {
    pub columns: [usize; 2],
    /// The points' window. The predictive's `grid` extends beyond it.
    pub window: PlotDomain,
    pub grid: Grid,
}

impl DensityGrid {
    pub fn for_counts(range: Interval, column: &[f64]) -> Self {
        let range = range.padded(0.06);
        Self::Counts { histogram: Binning::for_counts(range, column), masses: Binning::for_masses(range) }
    }

    pub fn for_line(range: Interval, point_count: usize) -> Self {
        let histogram = Binning::continuous(range.padded(0.1), (2.0 * (point_count as f64).sqrt()).clamp(24.0, 80.0));
        Self::Line { histogram, axis: Axis::new(histogram.range().min, histogram.range().max, 400) }
    }

    /// `padding` is the fraction of `ranges` that is added around the points, and that around the predictive.
    pub fn for_plane(columns: [usize; 2], ranges: PlotDomain, padding: [f64; 2]) -> Self {
        let [window, [x, y]] = padding.map(|fraction| ranges.map(|range| range.padded(fraction).to_axis_range()));
        let grid = Grid { x: Axis::new(x.min, x.max, 128), y: Axis::new(y.min, y.max, 112) };
        Self::Plane(Plane { columns, window, grid })
    }

    /// The bins of one-dimensional data. On a plane they cover the horizontal axis with one bin.
    pub fn histogram(&self) -> Binning {
        match self {
            Self::Counts { histogram, .. } | Self::Line { histogram, .. } => *histogram,
            Self::Plane(Plane { window: [x, _], .. }) => Binning { start: x.min, width: x.width(), bin_count: 1 },
        }
    }

    pub fn create_zeros(&self) -> Vec<f64> {
        let size = match self {
            Self::Counts { masses, .. } => masses.bin_count,
            Self::Line { axis, .. } => axis.count,
            Self::Plane(plane) => plane.grid.size(),
        };
        vec![0.0; size]
    }

    /// A one-dimensional density as pairs of x and y.
    pub fn to_curve(self, density: &[f64]) -> Vec<f64> {
        let x = |index: usize| match self {
            Self::Counts { masses, .. } => masses.bin(index).lerp(0.5),
            Self::Line { axis, .. } | Self::Plane(Plane { grid: Grid { x: axis, .. }, .. }) => {
                Interval::new(axis.min, axis.max).lerp(index as f64 / (density.len() - 1) as f64)
            }
        };
        density.iter().enumerate().flat_map(|(index, &y)| [x(index), y]).collect()
    }
}
