//! Which values the user set, and how they are retained when the data change.

use crate::parameter::domain::{Domain, Group, Length};
use crate::parameter::key::ParameterKey;
use crate::parameter::{ParameterValue, Settings};

impl Settings {
    /// Whether a control, a drag or a preset set this parameter, in this scene or in the one that a link came from.
    pub fn is_user_set(&self, key: ParameterKey) -> bool {
        self.find_index(key).is_some_and(|index| self.values[index].is_user_set)
    }

    /// Sets a parameter that describes the data, in place of any value that the user chose for other data.
    pub fn set_from_data(&mut self, key: ParameterKey, value: f64) {
        if let Some(index) = self.find_index(key) {
            self.values[index] = ParameterValue { numbers: vec![value], ..ParameterValue::default() };
        }
    }

    /// Marks `key`, the rest of its joint prior, and the parameters that are kept with it.
    pub(crate) fn mark_user_set(&mut self, key: ParameterKey) {
        let in_joint_prior = self.find_index(key).is_some_and(|index| self.parameters[index].in_joint_prior);
        for (parameter, value) in self.parameters.iter().zip(&mut self.values) {
            let is_affected = parameter.key == key
                || parameter.kept_with == Some(key)
                || (in_joint_prior && parameter.in_joint_prior);
            value.is_user_set |= is_affected && parameter.group != Group::View;
        }
    }

    /// Whether the user set any parameter that would otherwise be scaled to the data.
    pub(crate) fn has_user_set_model(&self) -> bool {
        self.parameters.iter().zip(&self.values).any(|(parameter, value)| parameter.is_scalable() && value.is_user_set)
    }

    /// Whether any value that the user gave the prior or the model does not fit the data's shape.
    pub(crate) fn has_inactive_model(&self) -> bool {
        self.parameters.iter().zip(&self.values).any(|(parameter, value)| {
            let is_lost = if parameter.is_resizable() {
                // On simulated data the user chooses each length, so truncation needs no notice.
                value.is_user_set && !self.is_simulated
            } else {
                value.inactive != value.numbers
            };
            parameter.is_scalable() && !value.inactive.is_empty() && is_lost
        })
    }

    /// Clears the user-set flags and inactive values of the prior and the model.
    pub(crate) fn clear_user_set_model(&mut self) {
        for (parameter, value) in self.parameters.iter().zip(&mut self.values) {
            if parameter.is_scalable() {
                value.is_user_set = false;
                value.inactive.clear();
            }
        }
    }

    /// Replaces these defaults with what carries over from `previous`: the prior and the model where the user set
    /// them, and all other groups. A value that does not fit, such as one for the parameter `data_determined`,
    /// becomes inactive, and an inactive one that fits again is restored.
    pub(crate) fn retain_from(&mut self, previous: &Self, data_determined: Option<ParameterKey>) {
        for (index, (parameter, old)) in self.parameters.iter().zip(&previous.values).enumerate() {
            let fits = |numbers: &[f64]| {
                (parameter.is_resizable() || numbers.len() == self.instance_length(parameter))
                    && parameter.domain.check_all(numbers, self.dimension).is_ok()
                    && data_determined != Some(parameter.key)
            };
            if (old.is_user_set || !parameter.is_scalable()) && fits(&old.numbers) {
                self.values[index] = old.clone();
            } else if !parameter.is_resizable() {
                let displaced = if old.is_user_set { old.numbers.clone() } else { Vec::new() };
                if fits(&old.inactive) {
                    self.values[index] =
                        ParameterValue { numbers: old.inactive.clone(), is_user_set: true, inactive: displaced };
                } else {
                    self.values[index].inactive = if old.is_user_set { displaced } else { old.inactive.clone() };
                }
            }
        }
        self.resize_parameters();
    }

    /// Resets the column selections to their defaults.
    pub(crate) fn reset_columns(&mut self) {
        for parameter in self.parameters.iter().filter(|parameter| parameter.domain == Domain::Column) {
            self.set_unchecked(parameter.key, parameter.default);
        }
    }

    /// Runs `scale`, which cannot overwrite the values that the user set.
    pub(crate) fn scale_defaults<E>(mut self, scale: impl FnOnce(Self) -> Result<Self, E>) -> Result<Self, E> {
        self.protects_user_values = true;
        Ok(Self { protects_user_values: false, ..scale(self)? })
    }

    /// Rearranges each prior vector of length `length_key`, so that entry `i` is the former entry `matches[i]`.
    /// Where that is `None`, it is the first former entry that is not otherwise used.
    pub(crate) fn reorder_prior(&mut self, length_key: ParameterKey, matches: &[Option<usize>]) {
        for (parameter, value) in self.parameters.iter().zip(&mut self.values) {
            if parameter.group != Group::Prior || !matches!(parameter.length, Length::Of(key) if key == length_key) {
                continue;
            }
            let mut former = value.numbers.clone();
            former.append(&mut value.inactive);
            let mut unused = (0..former.len()).filter(|&index| !matches.contains(&Some(index)));
            value.numbers.clear();
            for index in matches {
                let entry = index.or_else(|| unused.next()).and_then(|index| former.get(index).copied());
                value.numbers.push(entry.unwrap_or_else(|| parameter.get_next_entry(&former)));
            }
            value.numbers.extend(unused.map(|index| former[index]));
        }
        self.resize_parameters();
    }

    /// Whether these are the settings of a preset, ignoring the `View` group. `preset` has the preset's own values
    /// but has not been scaled, so on real data any value that the user did not set matches.
    pub(crate) fn matches_preset(&self, preset: &Self) -> bool {
        self.parameters.iter().zip(self.values.iter().zip(&preset.values)).all(|(parameter, (actual, expected))| {
            let is_equal = actual.numbers == expected.numbers;
            match parameter.group {
                Group::View => true,
                _ if parameter.is_derived() => true,
                _ if self.is_simulated || expected.is_user_set => is_equal,
                Group::Truth => true,
                Group::Run => is_equal || !actual.is_user_set,
                Group::Prior | Group::Model => !actual.is_user_set,
            }
        })
    }
}
