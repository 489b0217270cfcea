//! The search for a starting position of finite density.

use super::approximation::GaussianApproximation;
use super::density::LogDensity;
use super::point::Point;
use crate::math::vector::scaled;
use crate::{Error, Requirement, Result, Rng};

const MAX_ATTEMPTS: u32 = 400;
/// The number of attempts at the model's own scale, before larger and smaller scales alternate.
const UNSCALED_ATTEMPTS: u32 = 40;
/// Draws from the Laplace approximation are spread by this factor, since R-hat assumes overdispersed starts.
const OVERDISPERSION: f64 = 1.5;

#[derive(Default)]
pub(super) struct StartSearch {
    attempt_count: u32,
}

impl StartSearch {
    /// Evaluates one candidate: `fixed_start`, or else a draw from `approximation`, or else one from the model.
    pub fn advance(
        &mut self,
        density: &dyn LogDensity,
        fixed_start: Option<&[f64]>,
        approximation: Option<&GaussianApproximation>,
        rng: &mut Rng,
    ) -> Result<Option<Point>> {
        let attempt = self.attempt_count;
        self.attempt_count += 1;
        let position = match (fixed_start, approximation) {
            (Some(position), _) => position.to_vec(),
            (None, Some(approximation)) => {
                let spread = OVERDISPERSION * libm::exp(-0.25 * f64::from(attempt));
                approximation.sample_from_noise(&scaled(&rng.normals(density.dimension()), spread))
            }
            (None, None) => {
                let log_scale = 0.05 * f64::from(attempt.saturating_sub(UNSCALED_ATTEMPTS));
                let sign = if attempt.is_multiple_of(2) { 1.0 } else { -1.0 };
                scaled(&density.sample_start(rng), libm::exp(sign * log_scale))
            }
        };
        let mut point = Point::new(&position);
        point.evaluate(density);
        if point.is_finite() {
            Ok(Some(point))
        } else if fixed_start.is_some() {
            Err(Error::new("options.initialPosition", Requirement::FiniteDensity))
        } else if self.attempt_count == MAX_ATTEMPTS {
            Err(Error::new("model", Requirement::FiniteDensity))
        } else {
            Ok(None)
        }
    }
}
