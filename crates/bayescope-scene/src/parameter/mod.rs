//! A demo's parameters: their declarations and their values.
//!
//! The two types are defined together because they are mutually recursive: settings refer to their declarations, and
//! a declaration's visibility is a predicate on the settings. Their methods are in `declaration` and `settings`.

pub mod declaration;
pub(crate) mod domain;
pub mod key;
pub mod settings;

use domain::{Domain, Group, Length};
use key::ParameterKey;

use crate::color_role::ColorRole;
use crate::data::dataset::Dataset;
use crate::message::Message;

/// The declaration of one parameter.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub key: ParameterKey,
    pub group: Group,
    pub domain: Domain,
    pub default: &'static [f64],
    pub length: Length,
    /// The integer parameter that gives this one's number of instances.
    pub instance_count_key: Option<ParameterKey>,
    pub role: ColorRole,
    pub primary: bool,
    pub is_visible: fn(&Settings) -> bool,
    /// Setting one parameter of a joint prior marks all of them as set by the user.
    pub in_joint_prior: bool,
    /// The key of a parameter whose values mean nothing without this one's. Setting it marks this one too.
    pub kept_with: Option<ParameterKey>,
    /// The value in a link that has no field for this parameter. It must never change.
    pub if_absent: &'static [f64],
    pub binding: Binding,
    pub placement: Placement,
}

/// How a parameter's value relates to those of the others.
#[derive(Clone, Copy)]
pub enum Binding {
    Stored,
    /// It restates stored parameters in other terms, and no link holds it.
    Derived(&'static Conversion),
    /// A toggle. While it is on, this function sets the prior for the current data.
    ReferencePrior(fn(&mut Settings, &Dataset)),
}

/// Converts between a derived parameter and stored ones. The key is that of the parameter to which it is an
/// alternative, or else its own.
pub struct Conversion {
    pub read: fn(&Settings, ParameterKey) -> Result<Vec<f64>, Message>,
    /// The numbers have the derived parameter's length, and are within its domain.
    pub write: fn(&mut Settings, ParameterKey, &[f64]) -> Result<(), Message>,
}

/// Where the front end puts a parameter's control.
#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// Among the settings of its group.
    List,
    /// In the editor of the question or of the prior.
    Editor,
    /// In place of this parameter's control, when the user switches to it.
    AlternativeTo(ParameterKey),
}

/// The values of all a demo's parameters.
#[derive(Clone)]
pub struct Settings {
    parameters: &'static [Parameter],
    /// In the order of `parameters`.
    values: Vec<ParameterValue>,
    /// The number of the data's columns.
    pub dimension: usize,
    /// Whether the data are simulated, so that the true parameters are known.
    pub is_simulated: bool,
    /// True while the defaults are being scaled to data: [`Self::set_unchecked`] then skips what the user set.
    protects_user_values: bool,
}

/// A scene's state for one parameter.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct ParameterValue {
    /// The parameter's instances, concatenated.
    pub numbers: Vec<f64>,
    /// Set by a control, a drag or a preset, and therefore never scaled to new data.
    pub is_user_set: bool,
    /// Numbers that do not fit the current shape, and are restored when they do. For a resizable parameter these are
    /// the entries past its length; for any other, a complete value that the user set for another dimension.
    pub inactive: Vec<f64>,
}
