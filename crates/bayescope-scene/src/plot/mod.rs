//! Plotting primitives for the demos, mostly as methods on [`crate::frame::Panel`].

mod barycentric;
mod clip;
mod context;
mod curve;
mod density;
mod ellipse;
mod ellipse_domain;
mod extend;
mod grid_contours;
mod heat_map;
mod histogram;
mod likelihood;
mod marks;
mod points;
mod readouts;
mod regions;
mod sampled_ellipses;
pub mod simplex;
mod simplify;
mod style;

pub use context::RenderContext;
pub use curve::{find_max_y, trace_curve};
pub use density::{DensityCurve, RegionShading, central_interval, plot_range, support_range};
pub use ellipse::{CREDIBLE_LEVELS, Ellipse, EllipticalContours, LAYER_OPACITY, format_mass};
pub use extend::{extend_damped, extend_domain, extend_interval};
pub use heat_map::ColorScale;
pub use histogram::{Binning, PrefixHistogram};
pub use likelihood::extend_to_factor;
pub use points::MAX_DOTS;
pub use regions::HighestDensityRegions;
pub use sampled_ellipses::{HALF_WIDTH_95, RADIUS_95};
