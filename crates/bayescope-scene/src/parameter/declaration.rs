//! Builders for a [`Parameter`]. Controls, validation and links are all derived from the declaration.

pub use super::Parameter;
use super::domain::Group;
pub use super::domain::{Domain, Length};
use super::key::{self, ParameterKey};
use super::{Binding, Conversion, Placement, Settings};
use crate::color_role::ColorRole;
use crate::data::dataset::Dataset;

/// The maximum number of simulated points.
const MAX_SAMPLE_SIZE: u32 = 1_000_000;

impl Parameter {
    /// A parameter with the length of `default`.
    pub const fn new(key: ParameterKey, group: Group, domain: Domain, default: &'static [f64]) -> Self {
        let role = match group {
            Group::Prior => ColorRole::Prior,
            Group::Truth => ColorRole::Truth,
            _ => ColorRole::Text,
        };
        let length = Length::Fixed(default.len());
        Self {
            key,
            group,
            domain,
            default,
            length,
            instance_count_key: None,
            role,
            primary: false,
            is_visible: |_| true,
            in_joint_prior: matches!(group, Group::Prior),
            kept_with: None,
            if_absent: &[0.0],
            binding: Binding::Stored,
            placement: Placement::List,
        }
    }

    /// `n`: the number of simulated points.
    pub const fn sample_size(default: &'static [f64]) -> Self {
        Self::new(key::SAMPLE_SIZE, Group::Truth, Domain::Integer(0, MAX_SAMPLE_SIZE), default)
            .role(ColorRole::Data)
            .primary()
    }

    /// `seed`: the random seed of the simulated points.
    pub const fn seed(default: &'static [f64]) -> Self {
        Self::new(key::SEED, Group::Truth, Domain::Seed, default).role(ColorRole::Data).if_absent(&[1.0])
    }

    pub const fn toggle(key: ParameterKey, is_enabled: bool) -> Self {
        Self::new(key, Group::View, Domain::Toggle, if is_enabled { &[1.0] } else { &[0.0] })
    }

    /// Fixes the plot domain, which otherwise follows the posterior.
    pub const FIXED_DOMAIN: Self = Self::toggle(key::FIXED_DOMAIN, false);
    /// Exempts the y axis from [`Self::FIXED_DOMAIN`]: a range that fits the final density flattens the early ones.
    pub const FREE_HEIGHT: Self =
        Self::toggle(key::FREE_HEIGHT, false).visible_when(|settings| settings.is_enabled(key::FIXED_DOMAIN));

    /// Draws the prior and the likelihood on the posterior's axes.
    pub const LIKELIHOOD: Self = Self::toggle(key::LIKELIHOOD, true).if_absent(&[1.0]);

    /// `reference-prior`: while it is on, `set_prior` decides the prior. Setting the prior turns it off.
    pub const fn reference_prior(set_prior: fn(&mut Settings, &Dataset)) -> Self {
        let toggle = Self::new(key::REFERENCE_PRIOR, Group::Prior, Domain::Toggle, &[0.0]).independent().in_editor();
        Self { binding: Binding::ReferencePrior(set_prior), ..toggle }
    }

    /// A positive derived parameter that the user can edit in place of this one.
    pub const fn to_alternative(self, key: ParameterKey, conversion: &'static Conversion) -> Self {
        let placement = Placement::AlternativeTo(self.key);
        Self { key, domain: Domain::Scale, default: &[1.0], primary: false, placement, ..self }.derived(conversion)
    }

    pub const fn derived(mut self, conversion: &'static Conversion) -> Self {
        self.binding = Binding::Derived(conversion);
        self
    }

    pub const fn in_editor(mut self) -> Self {
        self.placement = Placement::Editor;
        self
    }

    /// The two plotted columns, which [`Settings::plotted_columns`] reads.
    pub const PLOTTED_COLUMNS: [Self; 2] = [
        Self::new(key::X_COLUMN, Group::View, Domain::Column, &[0.0])
            .visible_when(|settings| settings.dimension > 2)
            .primary(),
        Self::new(key::Y_COLUMN, Group::View, Domain::Column, &[1.0])
            .if_absent(&[1.0])
            .visible_when(|settings| settings.dimension > 2)
            .primary(),
    ];

    pub const fn length(mut self, length: Length) -> Self {
        self.length = length;
        self
    }

    pub const fn instance_count_key(mut self, key: ParameterKey) -> Self {
        self.instance_count_key = Some(key);
        self
    }

    pub const fn role(mut self, role: ColorRole) -> Self {
        self.role = role;
        self
    }

    pub const fn primary(mut self) -> Self {
        self.primary = true;
        self
    }

    pub const fn visible_when(mut self, is_visible: fn(&Settings) -> bool) -> Self {
        self.is_visible = is_visible;
        self
    }

    /// Declares a prior that is independent of the demo's other `Prior` parameters, such as that of mixing weights.
    pub const fn independent(mut self) -> Self {
        self.in_joint_prior = false;
        self
    }

    pub const fn kept_with(mut self, key: ParameterKey) -> Self {
        self.kept_with = Some(key);
        self
    }

    /// Links omit this value. For a parameter that is newer than its demo, it must reproduce the older links.
    pub const fn if_absent(mut self, values: &'static [f64]) -> Self {
        self.if_absent = values;
        self
    }

    pub(crate) fn is_derived(&self) -> bool {
        matches!(self.binding, Binding::Derived(_))
    }

    /// The key that a [`Conversion`] is given.
    pub(crate) fn conversion_key(&self) -> ParameterKey {
        if let Placement::AlternativeTo(key) = self.placement { key } else { self.key }
    }

    /// Whether another parameter sets this one's length.
    pub(crate) fn is_resizable(&self) -> bool {
        self.instance_count_key.is_some() || matches!(self.length, Length::Of(_))
    }

    /// Whether [`crate::demo::DataConfig::scale_prior_to_data`] may set this parameter.
    pub(crate) fn is_scalable(&self) -> bool {
        matches!(self.group, Group::Prior | Group::Model)
    }

    /// The entry that follows `values` when the parameter grows. A new instance comes from the default, a vector of
    /// coefficients grows with zeros, and any other vector repeats its last entry.
    pub(crate) fn get_next_entry(&self, values: &[f64]) -> f64 {
        if self.instance_count_key.is_some() {
            self.default[values.len() % self.default.len()]
        } else if self.domain == Domain::Coefficient {
            0.0
        } else {
            values.last().copied().unwrap_or_default()
        }
    }
}
