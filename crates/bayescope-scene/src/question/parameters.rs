//! The parameters that hold a scene's question. Links store a choice by its index, so append new ones.

use crate::color_role::ColorRole;
use crate::parameter::declaration::{Domain, Parameter};
use crate::parameter::domain::Group;
use crate::parameter::key;

/// What is asked about the selected quantity.
#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    /// No question is shown.
    None,
    /// Only the estimate and the credible interval.
    Interval,
    Above,
    Below,
    Between,
    Outside,
    AtLeast,
    AtMost,
}

impl Relation {
    /// In the order of the choices of the `question` parameter.
    pub(crate) const ALL: [Self; 8] = [
        Self::None,
        Self::Interval,
        Self::Above,
        Self::Below,
        Self::Between,
        Self::Outside,
        Self::AtLeast,
        Self::AtMost,
    ];

    pub(crate) fn has_two_bounds(self) -> bool {
        matches!(self, Self::Between | Self::Outside)
    }
}

const RELATION_KEYS: &[&str] = &[
    "relation.none",
    "relation.interval",
    "relation.above",
    "relation.below",
    "relation.between",
    "relation.outside",
    "relation.at-least",
    "relation.at-most",
];
const KIND_KEYS: &[&str] = &["interval-kind.equal-tailed", "interval-kind.highest-density"];

/// The category, column or power, for a quantity that has several.
pub const QUANTITY_INDEX: Parameter =
    Parameter::new(key::QUANTITY_INDEX, Group::View, Domain::Integer(0, 255), &[0.0]).in_editor();
pub const THRESHOLD: Parameter = Parameter::new(key::THRESHOLD, Group::View, Domain::Location, &[0.0]).in_editor();
pub const BOUNDS: Parameter =
    Parameter::new(key::BOUNDS, Group::View, Domain::Real(0.0, 1.0), &[0.0, 0.0]).if_absent(&[0.0, 0.0]).in_editor();
pub const INTERVAL_MASS: Parameter =
    Parameter::new(key::INTERVAL_MASS, Group::View, Domain::Between(0.01, 0.999_999), &[0.95])
        .if_absent(&[0.95])
        .role(ColorRole::Posterior);
pub const INTERVAL_KIND: Parameter = Parameter::new(key::INTERVAL_KIND, Group::View, Domain::Choice(KIND_KEYS), &[0.0]);

/// The choice of a [`Relation`].
pub const fn declare_relation(default: &'static [f64]) -> Parameter {
    Parameter::new(key::QUESTION, Group::View, Domain::Choice(RELATION_KEYS), default).in_editor()
}

/// The choice among the [`Quantity::name`](super::Quantity::name)s of a demo. The first is the default.
pub const fn declare_quantity(names: &'static [&'static str]) -> Parameter {
    Parameter::new(key::QUANTITY, Group::View, Domain::Choice(names), &[0.0]).in_editor()
}

/// A demo's `parameters`: those listed after the names of its quantities, and then the question's. A leading
/// `relation: …,` gives the default scene a question, whose threshold is 0.
#[macro_export]
macro_rules! with_question {
    (relation: $relation:expr, $quantity_names:expr, $($parameter:expr),* $(,)?) => {
        &[
            $($parameter,)*
            $crate::question::parameters::declare_relation(&[$relation as u8 as f64]),
            $crate::question::parameters::declare_quantity($quantity_names),
            $crate::question::parameters::QUANTITY_INDEX,
            $crate::question::parameters::THRESHOLD,
            $crate::question::parameters::BOUNDS,
            $crate::question::parameters::INTERVAL_MASS,
            $crate::question::parameters::INTERVAL_KIND,
        ]
    };
    ($($argument:expr),* $(,)?) => {
        $crate::with_question![relation: $crate::question::parameters::Relation::None, $($argument),*]
    };
}
