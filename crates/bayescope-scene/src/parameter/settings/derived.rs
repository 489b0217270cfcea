//! Keeps the parameters that follow from others up to date: derived values, and a reference prior.

use crate::data::dataset::Dataset;
use crate::parameter::{Binding, ParameterValue, Settings};
use crate::round;

/// Enough to hide the rounding error of a conversion and its inverse.
const DERIVED_DIGITS: i32 = 10;

impl Settings {
    /// Recomputes every derived parameter from the validated stored ones.
    pub(crate) fn update_derived(&mut self) {
        for (index, parameter) in self.parameters.iter().enumerate() {
            let Binding::Derived(conversion) = parameter.binding else { continue };
            let limits = parameter.domain.limits(self.dimension);
            let mut numbers = (conversion.read)(self, parameter.conversion_key()).unwrap_or_default();
            numbers.resize(self.instance_length(parameter), 0.0);
            for number in &mut numbers {
                *number = limits.clamp(round::to_significant_digits(*number, DERIVED_DIGITS));
            }
            self.values[index] = ParameterValue { numbers, ..ParameterValue::default() };
        }
    }

    /// Sets the prior to the demo's reference prior for `data`, if that is turned on.
    pub(crate) fn apply_reference_prior(&mut self, data: &Dataset) {
        for parameter in self.parameters {
            if let Binding::ReferencePrior(set_prior) = parameter.binding
                && self.is_enabled(parameter.key)
            {
                set_prior(self, data);
            }
        }
    }

    /// Turns the reference prior off if the parameter at `changed_index` is one that it sets.
    pub(super) fn leave_reference_prior(&mut self, changed_index: usize) {
        if !self.parameters[changed_index].in_joint_prior {
            return;
        }
        for (parameter, value) in self.parameters.iter().zip(&mut self.values) {
            if matches!(parameter.binding, Binding::ReferencePrior(_)) {
                *value = ParameterValue { numbers: vec![0.0], ..ParameterValue::default() };
            }
        }
    }
}
