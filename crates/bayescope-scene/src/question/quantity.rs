//! A scalar that the user can ask about.

use std::rc::Rc;

use bayescope::{Distribution, Gamma, Univariate};

use super::standard_deviation::StandardDeviation;
use crate::color_role::ColorRole;
use crate::message::Message;
use crate::parameter::key;
use crate::parameter::settings::Settings;

#[derive(Clone)]
pub struct Quantity {
    /// A choice of the demo's `quantity` parameter, such as `quantity.mean`.
    pub name: &'static str,
    /// The category, column or power, where several quantities have this name.
    pub index: Option<usize>,
    /// The input at which a regression is evaluated.
    pub x: Option<f64>,
    /// Plain text that can stand in an axis title and in "P(… > 1)".
    pub label: Message,
    pub source: QuantitySource,
    /// The id of the main panel that plots this quantity's density. With `None`, a question adds its own panel.
    pub panel: Option<&'static str>,
    pub distribution: Rc<dyn Univariate>,
    pub(super) description: Description,
}

/// The distribution that a quantity is a marginal of.
#[derive(Clone, Copy)]
pub enum QuantitySource {
    Posterior,
    Predictive,
    /// One that the user specified, with no inference.
    Distribution,
}

impl QuantitySource {
    pub(super) fn id(self) -> &'static str {
        ["posterior", "predictive", "distribution"][self as usize]
    }

    pub(super) fn role(self) -> ColorRole {
        if matches!(self, Self::Predictive) { ColorRole::Predictive } else { ColorRole::Posterior }
    }
}

/// How the results describe a quantity's distribution.
#[derive(Clone)]
pub(super) enum Description {
    None,
    Family(Distribution),
    /// The quantity is λ^(−1/2), where λ has this distribution.
    InverseSquareRoot(Gamma),
}

impl Quantity {
    pub fn new<D>(name: &'static str, label: Message, distribution: D) -> Self
    where
        D: Univariate + Clone + Into<Distribution> + 'static,
    {
        let description = Description::Family(distribution.clone().into());
        Self { description, ..Self::from_univariate(name, label, Rc::new(distribution)) }
    }

    /// A quantity whose distribution has no plain object.
    pub fn from_univariate(name: &'static str, label: Message, distribution: Rc<dyn Univariate>) -> Self {
        let source = QuantitySource::Posterior;
        Self { name, index: None, x: None, label, source, panel: None, distribution, description: Description::None }
    }

    /// `quantity.sd`: the standard deviation of a Gaussian whose precision has this distribution.
    pub fn standard_deviation(label: Message, precision: Gamma) -> Self {
        let quantity = Self::from_univariate("quantity.sd", label, Rc::new(StandardDeviation(precision)));
        Self { description: Description::InverseSquareRoot(precision), ..quantity }
    }

    /// `quantity.next`: the next value of the column `column_name`.
    pub fn next_value<D>(column_name: &Message, predictive: D) -> Self
    where
        D: Univariate + Clone + Into<Distribution> + 'static,
    {
        let label = Message::new("quantity.next-of").with_argument(column_name.clone());
        Self::new("quantity.next", label, predictive).with_source(QuantitySource::Predictive)
    }

    pub fn with_source(mut self, source: QuantitySource) -> Self {
        self.source = source;
        self
    }

    pub fn in_panel(mut self, id: &'static str) -> Self {
        self.panel = Some(id);
        self
    }

    pub fn with_index(mut self, index: usize) -> Self {
        self.index = Some(index);
        self
    }

    pub fn at_x(mut self, x: f64) -> Self {
        self.x = Some(x);
        self
    }
}

/// The index in `quantities` of the one that `settings` select. A `quantity-index` that is too large selects the last
/// of that name.
pub fn find_selected_quantity(settings: &Settings, quantities: &[Quantity]) -> Option<usize> {
    let name = settings.choices(key::QUANTITY).get(settings.integer(key::QUANTITY))?;
    let index = Some(settings.integer(key::QUANTITY_INDEX));
    quantities.iter().rposition(|quantity| quantity.name == *name && quantity.index <= index)
}
