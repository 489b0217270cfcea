//! Gaussians and Student's t in two dimensions, whose contours are exact ellipses and need no grid.

use std::f64::consts::TAU;

use bayescope::special::{hypot, sin_cos};
use bayescope::{Distribution, MvGaussian, MvStudentT, PositiveDefinite, Rng};

use crate::frame::{Panel, Style};
use crate::interval::{Interval, PlotDomain};
use crate::message::Message;

/// The probability mass inside each contour, from the innermost to the outermost.
pub const CREDIBLE_LEVELS: [f64; 4] = [0.5, 0.8, 0.95, 0.99];
/// The opacity of one filled contour. Contours overlap, so the innermost region is darkest.
pub const LAYER_OPACITY: f64 = 0.13;

pub fn format_mass(mass: f64) -> Message {
    Message::numbers("percent", &[mass])
}

/// The points at Mahalanobis distance 1 from `center`, as an affine image of the unit circle.
#[derive(Clone, Copy)]
pub struct Ellipse {
    pub center: [f64; 2],
    /// The images of (1, 0) and (0, 1). The second points to the top of the ellipse.
    pub(super) axes: [[f64; 2]; 2],
}

impl Ellipse {
    /// `center` and `precision` must be two-dimensional.
    pub fn new(center: &[f64], precision: &PositiveDefinite) -> Self {
        let axes = [[1.0, 0.0], [0.0, 1.0]].map(|unit| precision.unwhiten(&unit)).map(|axis| [axis[0], axis[1]]);
        Self { center: [center[0], center[1]], axes }
    }

    /// The covariance may be singular.
    pub fn from_covariance(center: [f64; 2], [xx, xy, yy]: [f64; 3]) -> Self {
        let height = yy.max(0.0).sqrt();
        let shear = if height > 0.0 { xy / height } else { 0.0 };
        Self { center, axes: [[(xx - shear * shear).max(0.0).sqrt(), 0.0], [shear, height]] }
    }

    pub fn from_gaussian(gaussian: &MvGaussian) -> Self {
        Self::new(gaussian.mean(), gaussian.precision())
    }

    /// Writes a sample of the Gaussian whose unit contour this is to `point`, without allocating.
    pub fn sample_gaussian(&self, rng: &mut Rng, point: &mut [f64]) {
        point.copy_from_slice(&self.transform(rng.normal(), rng.normal()));
    }

    /// Linear interpolation of the center and axes, from `self` at `fraction` 0 to `other` at 1.
    pub fn lerp(&self, other: &Self, fraction: f64) -> Self {
        let lerp = |from: [f64; 2], to: [f64; 2]| [0, 1].map(|axis| from[axis] + fraction * (to[axis] - from[axis]));
        Self { center: lerp(self.center, other.center), axes: [0, 1].map(|i| lerp(self.axes[i], other.axes[i])) }
    }

    pub fn point_at(&self, radius: f64, angle: f64) -> [f64; 2] {
        let (sin, cos) = sin_cos(angle);
        self.transform(radius * cos, radius * sin)
    }

    pub fn bounds(&self, radius: f64) -> PlotDomain {
        [0, 1].map(|axis| {
            Interval::from_center(self.center[axis], radius * hypot(self.axes[0][axis], self.axes[1][axis]))
        })
    }

    /// The point of the contour at `radius` with the greatest coordinate along `axis`.
    pub fn extreme_point(&self, radius: f64, axis: usize) -> [f64; 2] {
        self.point_at(radius, libm::atan2(self.axes[1][axis], self.axes[0][axis]))
    }

    /// A closed path with enough vertices to look smooth at the resolution of `panel`.
    pub fn to_path(&self, radius: f64, panel: &Panel) -> Vec<f64> {
        let bounds = self.bounds(radius);
        let pixel = panel.pixel_size();
        let pixels = (bounds[0].width() / pixel[0]).max(bounds[1].width() / pixel[1]);
        let vertex_count = ((5.0 * pixels.sqrt()) as usize).clamp(16, 720);
        let (sin, cos) = sin_cos(TAU / vertex_count as f64);
        let (mut u, mut v) = (radius, 0.0);
        let mut xy = Vec::with_capacity(2 * vertex_count + 2);
        for _ in 0..vertex_count {
            xy.extend(self.transform(u, v));
            (u, v) = (u * cos - v * sin, u * sin + v * cos);
        }
        xy.extend_from_within(..2);
        xy
    }

    /// Applies the affine map from the plane of the unit circle to data coordinates.
    pub fn transform(&self, u: f64, v: f64) -> [f64; 2] {
        let [a, b] = self.axes;
        [self.center[0] + (u * a[0] + v * b[0]), self.center[1] + (u * a[1] + v * b[1])]
    }
}

/// The contours of a Gaussian's or Student's t's exact marginal over a pair of coordinates.
#[derive(Clone)]
pub struct EllipticalContours {
    pub ellipse: Ellipse,
    /// The Mahalanobis radius of each contour, in ascending order.
    pub radii: [f64; 4],
    labels: [Message; 4],
    log_peak: f64,
    /// None for a Gaussian.
    dof: Option<f64>,
}

impl EllipticalContours {
    pub fn gaussian(distribution: &MvGaussian, pair: [usize; 2]) -> Self {
        let marginal = distribution.marginal(&pair);
        let ellipse = Ellipse::from_gaussian(&marginal);
        Self {
            ellipse,
            radii: CREDIBLE_LEVELS.map(|mass| marginal.radius(mass)),
            labels: CREDIBLE_LEVELS.map(format_mass),
            log_peak: marginal.log_peak(),
            dof: None,
        }
    }

    pub fn student_t(distribution: &MvStudentT, pair: [usize; 2]) -> Self {
        let marginal = distribution.marginal(&pair);
        let ellipse = Ellipse::new(marginal.mean(), marginal.precision());
        // As `dof` approaches 0, the outer radii overflow.
        let radii = CREDIBLE_LEVELS.map(|mass| marginal.radius(mass).min(1e100));
        Self {
            ellipse,
            radii,
            labels: CREDIBLE_LEVELS.map(format_mass),
            log_peak: marginal.log_peak(),
            dof: Some(marginal.dof()),
        }
    }

    /// `None` unless `distribution` is a multivariate Gaussian or t that has both coordinates in `pair`.
    pub fn from_distribution(distribution: &Distribution, pair: [usize; 2]) -> Option<Self> {
        let contains_pair = |dimension: usize| pair[0].max(pair[1]) < dimension;
        match distribution {
            Distribution::MvGaussian(gaussian) if contains_pair(gaussian.dimension()) => {
                Some(Self::gaussian(gaussian, pair))
            }
            Distribution::MvStudentT(t) if contains_pair(t.dimension()) => Some(Self::student_t(t, pair)),
            _ => None,
        }
    }

    pub fn center(&self) -> [f64; 2] {
        self.ellipse.center
    }

    /// The bounding box of the contour at `level_index` in [`CREDIBLE_LEVELS`].
    pub fn bounds(&self, level_index: usize) -> PlotDomain {
        self.ellipse.bounds(self.radii[level_index])
    }

    /// The radius within which the mode is still visible as a peak. With `dof` below 1, every contour may lie outside
    /// it.
    pub fn core_radius(&self) -> f64 {
        self.dof.map_or(f64::INFINITY, |dof| 12.0 * dof.sqrt())
    }

    /// The density on each contour.
    pub fn density_levels(&self) -> [f64; 4] {
        let log_density_drop = |squared_radius: f64| {
            self.dof.map_or(squared_radius / 2.0, |dof| (dof / 2.0 + 1.0) * libm::log1p(squared_radius / dof))
        };
        self.radii.map(|radius| libm::exp(self.log_peak - log_density_drop(radius * radius)))
    }

    /// Moves the contours to the densities `levels`, and labels them A to D. A level above the peak gets radius 0.
    pub fn with_density_levels(self, levels: [f64; 4]) -> Self {
        let squared_radius = |log_density_drop: f64| {
            self.dof.map_or(2.0 * log_density_drop, |dof| dof * libm::expm1(log_density_drop / (dof / 2.0 + 1.0)))
        };
        let radii = levels.map(|level| squared_radius((self.log_peak - libm::log(level)).max(0.0)).sqrt().min(1e100));
        Self { radii, labels: ["A", "B", "C", "D"].map(Message::literal), ..self }
    }
}

impl Panel {
    pub fn add_ellipse(&mut self, ellipse: &Ellipse, radius: f64, style: Style) {
        self.add_line(ellipse.to_path(radius, self), style);
    }

    /// Adds only the 95 % contour.
    pub fn add_95_contour(&mut self, contours: &EllipticalContours, style: Style) {
        self.add_ellipse(&contours.ellipse, contours.radii[2], style);
    }

    pub fn add_elliptical_contours(&mut self, contours: &EllipticalContours, style: Style) {
        for &radius in contours.radii.iter().filter(|&&radius| radius > 0.0) {
            self.add_ellipse(&contours.ellipse, radius, style);
        }
    }

    /// Filled contours, with a dot at the center that stays visible however small they are.
    pub fn add_filled_ellipses(&mut self, contours: &EllipticalContours, style: Style) {
        for &radius in &contours.radii {
            self.add_area(contours.ellipse.to_path(radius, self), style.opacity(LAYER_OPACITY * style.opacity));
        }
        self.add_elliptical_contours(contours, style.size(1.0).opacity(0.75));
        self.add_dots(&contours.center(), Style::new(style.role).size(2.0));
    }

    /// Labels each contour with its mass. Call it last, so that labels lie over other marks.
    pub fn label_elliptical_contours(&mut self, contours: &EllipticalContours, style: Style) {
        const MIN_LABEL_SPACING_PIXELS: f64 = 12.0;
        let pixel = self.pixel_size()[1];
        let mut last_height = 0.0;
        for (&radius, label) in contours.radii.iter().zip(&contours.labels) {
            let height = contours.ellipse.bounds(radius)[1].width() / 2.0 / pixel;
            if height >= last_height + MIN_LABEL_SPACING_PIXELS {
                let positions = [6.0, 2.0, 5.0, 7.0, 1.0, 3.0]
                    .map(|eighths| contours.ellipse.point_at(radius, eighths * TAU / 8.0));
                self.add_label(label.clone(), positions.as_flattened(), Style::new(style.role));
                last_height = height;
            }
        }
    }
}
