//! Samples from a Wishart or a Gaussian-Wishart, each shown as the 95 % contour of the Gaussian that it defines.

use bayescope::special::hypot;
use bayescope::{GaussianWishart, Wishart};

use super::ellipse::Ellipse;
use crate::frame::{Panel, Style};
use crate::random;

/// √(−2 ln 0.05): the Mahalanobis radius of a bivariate Gaussian's 95 % contour.
pub const RADIUS_95: f64 = 2.447_746_830_680_816;
/// The half-width of a univariate Gaussian's 95 % interval, in standard deviations.
pub const HALF_WIDTH_95: f64 = 1.959_963_984_540_054;

impl Ellipse {
    /// Samples of a 2 × 2 precision. `seed` fixes their uniform variates, so they vary smoothly with `distribution`.
    pub fn sample_wishart(center: [f64; 2], distribution: &Wishart, seed: u32, count: usize) -> Vec<Self> {
        sample_ellipses(seed, count, &|uniforms| Self::new(&center, &distribution.sample_from_uniforms(&uniforms[2..])))
    }

    /// The same for a mean and a precision together.
    pub fn sample_gaussian_wishart(distribution: &GaussianWishart, seed: u32, count: usize) -> Vec<Self> {
        sample_ellipses(seed, count, &|uniforms| Self::from_gaussian(&distribution.sample_from_uniforms(uniforms)))
    }
}

fn sample_ellipses(seed: u32, count: usize, from_uniforms: &dyn Fn(&[f64]) -> Ellipse) -> Vec<Ellipse> {
    let mut rng = random::auxiliary_rng(seed);
    (0..count).map(|_| from_uniforms(&[(); 5].map(|()| rng.uniform()))).collect()
}

impl Panel {
    pub fn add_sampled_ellipses(&mut self, samples: &[Ellipse], style: Style) {
        const MAX_AXIS_PIXELS: f64 = 1e5;
        let pixel = self.pixel_size();
        // As the degrees of freedom approach D − 1 an axis diverges. Scaling it down preserves its direction.
        let limit_length = |[x, y]: [f64; 2]| {
            let fraction = (MAX_AXIS_PIXELS / hypot(x / pixel[0], y / pixel[1])).min(1.0);
            [x * fraction, y * fraction]
        };
        for sample in samples {
            self.add_ellipse(&Ellipse { axes: sample.axes.map(limit_length), ..*sample }, RADIUS_95, style);
        }
    }

    /// The longest and shortest diameters on the screen. After [`Panel::equalize_aspect`] they are the eigenvectors.
    pub fn add_principal_axes(&mut self, ellipse: &Ellipse, radius: f64, style: Style) {
        let pixel = self.pixel_size();
        let [a, b] = ellipse.axes.map(|axis| [axis[0] / pixel[0], axis[1] / pixel[1]]);
        let dot = |p: [f64; 2], q: [f64; 2]| p[0] * q[0] + p[1] * q[1];
        let angle = 0.5 * libm::atan2(2.0 * dot(a, b), dot(a, a) - dot(b, b));
        for angle in [angle, angle + std::f64::consts::FRAC_PI_2].into_iter().filter(|angle| angle.is_finite()) {
            self.add_line([ellipse.point_at(-radius, angle), ellipse.point_at(radius, angle)].concat(), style);
        }
    }
}
