//! The distributions of a response, given its linear predictor η.

use libm::exp;

use crate::Support;

/// A response distribution with its link function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Likelihood {
    /// N(η, σ²).
    Gaussian,
    /// Student's t with location η and scale σ.
    StudentT {
        /// The degrees of freedom.
        dof: f64,
    },
    /// 0 or 1, with log odds η.
    Bernoulli,
    /// The number of successes in a known number of trials, with log odds η.
    Binomial,
    /// A count with rate e^η.
    Poisson,
    /// A count with mean μ = e^η and variance μ + μ² / φ.
    NegativeBinomial,
}

impl Likelihood {
    /// Every likelihood, in the order of [`Self::NAMES`]. Student's t has its default degrees of freedom.
    pub const ALL: [Self; 6] = [
        Self::Gaussian,
        Self::StudentT { dof: 4.0 },
        Self::Bernoulli,
        Self::Binomial,
        Self::Poisson,
        Self::NegativeBinomial,
    ];
    /// The values of the `likelihood` field.
    pub const NAMES: [&'static str; 6] =
        ["gaussian", "student-t", "bernoulli", "binomial", "poisson", "negative-binomial"];

    /// The value of the `likelihood` field.
    pub fn name(self) -> &'static str {
        let is_same_variant = |other: &Self| std::mem::discriminant(other) == std::mem::discriminant(&self);
        Self::NAMES[Self::ALL.iter().position(is_same_variant).unwrap_or(0)]
    }

    /// Whether the response is real, with a scale σ.
    pub fn has_scale(self) -> bool {
        matches!(self, Self::Gaussian | Self::StudentT { .. })
    }

    /// The name of the auxiliary parameter, σ or φ, if there is one.
    pub fn auxiliary_name(self) -> Option<&'static str> {
        if self.has_scale() { Some("sigma") } else { (self == Self::NegativeBinomial).then_some("phi") }
    }

    /// The values that a response may take.
    pub fn support(self) -> Support {
        match self {
            Self::Gaussian | Self::StudentT { .. } => Support::Real,
            Self::Bernoulli => Support::Integer { max: 1.0 },
            Self::Binomial | Self::Poisson | Self::NegativeBinomial => Support::Integer { max: Support::MAX_COUNT },
        }
    }

    /// The location, the probability of success or the mean count, which is capped at e⁷⁰⁰.
    pub fn apply_inverse_link(self, eta: f64) -> f64 {
        match self {
            Self::Gaussian | Self::StudentT { .. } => eta,
            Self::Bernoulli | Self::Binomial => 1.0 / (1.0 + exp(-eta)),
            Self::Poisson | Self::NegativeBinomial => exp(eta.min(700.0)),
        }
    }
}
