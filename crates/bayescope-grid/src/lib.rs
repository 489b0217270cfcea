//! Densities on grids, their contours, histograms, and a rasterizer for large point sets.

mod axis;
mod cluster_colors;
mod contour;
mod density;
mod histogram;
mod mass_levels;
mod rasterize;

pub use axis::{Axis, Grid};
pub use cluster_colors::{AssignedPoints, interpolate_colors};
pub use contour::{MAX_CONTOUR_POINTS, Polyline, TooManyContourPoints, contours, filled_contours};
pub use density::{Curve, Surface, add_scaled, count_axes, fill_mixture};
pub use histogram::{Bins, histogram, histogram_2d};
pub use mass_levels::mass_levels;
pub use rasterize::{Colors, Dots, rasterize_points};
