//! The coefficients of a leapfrog step.

/// The lengths of a leapfrog step's updates: the kick, of the momentum before and after, and the drift, of the position.
/// Any two lengths give a reversible, volume-preserving map, so the stationary distribution does not depend on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Integrator {
    /// ε / 2 and ε.
    Standard,
    /// tan(θ / 2) and sin θ, where ε = 2 sin(θ / 2). On a Gaussian whose covariance is the metric, a step is then an
    /// exact rotation by θ. Only the departure from that Gaussian causes an energy error, so the step size need not
    /// shrink as the dimension grows.
    GaussianExact,
}

impl Integrator {
    /// For [`Self::GaussianExact`], θ = 1.16. Three such steps pass the half period at which NUTS stops. A larger θ
    /// would save no step, and would slow the mixing of the tails.
    pub fn max_step_size(self) -> f64 {
        match self {
            Self::Standard => f64::INFINITY,
            Self::GaussianExact => 1.1,
        }
    }

    /// The kick and the drift.
    pub fn compute_lengths(self, step_size: f64) -> (f64, f64) {
        match self {
            Self::Standard => (0.5 * step_size, step_size),
            Self::GaussianExact => {
                let cosine = (1.0 - 0.25 * step_size * step_size).sqrt();
                (0.5 * step_size / cosine, step_size * cosine)
            }
        }
    }
}
