//! Mark styles shared by all demos: truth is dashed, and color is never the only cue.

use crate::frame::{ColorRole, MarkVariant, Style};

impl Style {
    pub const TRUTH: Self = Self::new(ColorRole::Truth).variant(MarkVariant::Dashed);
    pub const TRUTH_MARK: Self = Self::new(ColorRole::Truth).variant(MarkVariant::Cross).size(6.0);
    pub const TRUTH_GUIDE: Self = Self::TRUTH.size(1.0).opacity(0.55);
    pub const PRIOR: Self = Self::new(ColorRole::Prior);
    pub const LIKELIHOOD: Self = Self::new(ColorRole::Likelihood);
    pub const POSTERIOR: Self = Self::new(ColorRole::Posterior);
    pub const PREDICTIVE: Self = Self::new(ColorRole::Predictive);
    pub const PINNED: Self = Self::new(ColorRole::Pinned).variant(MarkVariant::Dotted).size(2.0);
    pub const PINNED_MARK: Self = Self::PINNED.variant(MarkVariant::Diamond).size(3.5);
    /// One of several samples from a posterior.
    pub const SAMPLE: Self = Self::POSTERIOR.size(1.0).opacity(0.3);
    pub const POINT: Self = Self::new(ColorRole::Data).size(3.0).opacity(0.8);
    pub const LATEST_POINT: Self = Self::new(ColorRole::Data).size(5.5);

    pub const fn new(role: ColorRole) -> Self {
        Self { role, cluster: 0, opacity: 1.0, size: 1.5, variant: MarkVariant::Plain }
    }

    pub const fn cluster(index: usize) -> Self {
        Self { cluster: index as u8, ..Self::new(ColorRole::Cluster) }
    }

    pub const fn opacity(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }

    pub const fn size(self, size: f64) -> Self {
        Self { size, ..self }
    }

    pub const fn variant(self, variant: MarkVariant) -> Self {
        Self { variant, ..self }
    }
}
