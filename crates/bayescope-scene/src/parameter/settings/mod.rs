//! Reads and writes the values of a demo's parameters.

mod derived;
mod retention;

use bayescope::PositiveDefinite;

use crate::message::Message;
pub use crate::parameter::Settings;
use crate::parameter::domain::{Domain, Group, Length};
use crate::parameter::key::{self, ParameterKey};
use crate::parameter::{Binding, Parameter, ParameterValue};
use crate::round;

/// Whether a matrix is given as its parameter declares it, or inverted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MatrixForm {
    Declared,
    Inverse,
}

impl MatrixForm {
    /// The first stored number of a matrix in this form.
    pub(crate) fn to_flag(self) -> f64 {
        f64::from(self == Self::Inverse)
    }
}

/// Converts JavaScript's `inverse` argument.
impl From<bool> for MatrixForm {
    fn from(inverse: bool) -> Self {
        if inverse { Self::Inverse } else { Self::Declared }
    }
}

/// Getters. Passing a key that the demo did not declare is a programming error.
impl Settings {
    pub fn numbers(&self, key: ParameterKey) -> &[f64] {
        let index = self.find_index(key);
        debug_assert!(index.is_some(), "the demo declares no parameter {key:?}");
        index.map_or(&[], |index| &self.values[index].numbers)
    }

    pub fn number(&self, key: ParameterKey) -> f64 {
        self.numbers(key).first().copied().unwrap_or_default()
    }

    /// An integer, or the index of a choice.
    pub fn integer(&self, key: ParameterKey) -> usize {
        self.number(key) as usize
    }

    pub fn is_enabled(&self, key: ParameterKey) -> bool {
        self.number(key) != 0.0
    }

    /// The value of a [`Domain::Text`] parameter.
    pub fn text(&self, key: ParameterKey) -> String {
        self.numbers(key)
            .iter()
            .map(|&code| char::from_u32(code as u32).unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect()
    }

    /// The message keys of a choice's options.
    pub fn choices(&self, key: ParameterKey) -> &'static [&'static str] {
        match self.find_index(key).map(|index| self.parameters[index].domain) {
            Some(Domain::Choice(options)) => options,
            _ => &[],
        }
    }

    /// The numbers of one instance of a repeated parameter.
    pub fn instance(&self, key: ParameterKey, instance_index: usize) -> &[f64] {
        let instance_length = self.find_index(key).map_or(0, |index| self.instance_length(&self.parameters[index]));
        self.numbers(key)
            .get(instance_index * instance_length..(instance_index + 1) * instance_length)
            .unwrap_or_default()
    }

    /// The parameter's weights normalized to sum to 1. They are stored unnormalized, so that each can change alone.
    pub fn proportions(&self, key: ParameterKey) -> Result<Vec<f64>, Message> {
        let weights = self.numbers(key);
        let total: f64 = weights.iter().sum();
        if total == 0.0 {
            return Err("problem.all-zero".into());
        }
        Ok(weights.iter().map(|weight| weight / total).collect())
    }

    /// A matrix parameter in the given `form`, whichever form it is stored in.
    pub fn matrix(
        &self,
        key: ParameterKey,
        instance_index: usize,
        form: MatrixForm,
    ) -> Result<PositiveDefinite, Message> {
        let (&inverse_flag, triangle) =
            self.instance(key, instance_index).split_first().ok_or(Message::new("problem.mismatch"))?;
        let order = (2 * triangle.len()).isqrt();
        let mut entries = vec![0.0; order * order];
        for ((row, column), &value) in iter_upper_triangle(order).zip(triangle) {
            (entries[row * order + column], entries[column * order + row]) = (value, value);
        }
        let stored = PositiveDefinite::new(key.0, order, &entries)?;
        Ok(if (form == MatrixForm::Inverse) == (inverse_flag != 0.0) { stored } else { stored.inverse() })
    }

    /// The two distinct plotted columns, for a demo that declares [`Parameter::PLOTTED_COLUMNS`].
    pub fn plotted_columns(&self) -> [usize; 2] {
        let (x, y) = (self.integer(key::X_COLUMN), self.integer(key::Y_COLUMN));
        [x, if x == y { usize::from(x == 0) } else { y }]
    }

    pub(crate) fn instance_count(&self, parameter: &Parameter) -> usize {
        parameter.instance_count_key.map_or(1, |key| self.integer(key))
    }

    pub(crate) fn values(&self) -> &[ParameterValue] {
        &self.values
    }

    pub(crate) fn equals_ignoring_groups(&self, other: &Self, groups: &[Group]) -> bool {
        let pairs = self.parameters.iter().zip(self.values.iter().zip(&other.values));
        self.dimension == other.dimension
            && pairs.into_iter().all(|(parameter, (a, b))| {
                a.numbers == b.numbers || parameter.is_derived() || groups.contains(&parameter.group)
            })
    }

    fn check_domains(&self) -> Result<(), Message> {
        for (parameter, value) in self.parameters.iter().zip(&self.values) {
            parameter.domain.check_all(&value.numbers, self.dimension)?;
        }
        Ok(())
    }

    pub(crate) fn validate(&self) -> Result<(), Message> {
        self.check_domains()?;
        for (parameter, value) in self.parameters.iter().zip(&self.values) {
            if value.numbers.len() != self.instance_length(parameter) * self.instance_count(parameter) {
                return Err("problem.mismatch".into());
            }
            for instance_index in (0..self.instance_count(parameter)).filter(|_| parameter.domain == Domain::Matrix) {
                self.matrix(parameter.key, instance_index, MatrixForm::Declared)?;
            }
        }
        Ok(())
    }

    fn find_index(&self, key: ParameterKey) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.key == key)
    }

    pub(crate) fn resolve_length(&self, parameter: &Parameter) -> usize {
        match parameter.length {
            _ if parameter.domain == Domain::Text => self.numbers(parameter.key).len(),
            Length::Fixed(length) => length,
            Length::Dimension => self.dimension,
            Length::Of(key) => self.integer(key),
        }
    }

    /// The count of numbers that one instance stores.
    fn instance_length(&self, parameter: &Parameter) -> usize {
        let length = self.resolve_length(parameter);
        if parameter.domain == Domain::Matrix { 1 + length * (length + 1) / 2 } else { length }
    }
}

/// Constructors and setters.
impl Settings {
    /// The default values, for simulated data with `dimension` columns.
    pub(crate) fn new(parameters: &'static [Parameter], dimension: usize) -> Self {
        let values = parameters
            .iter()
            .map(|parameter| ParameterValue { numbers: parameter.default.to_vec(), ..ParameterValue::default() });
        let mut settings =
            Self { parameters, values: values.collect(), dimension, is_simulated: true, protects_user_values: false };
        settings.resize_parameters();
        settings
    }

    /// The default values, for the same data.
    pub(crate) fn to_defaults(&self) -> Self {
        let mut defaults = Self::new(self.parameters, self.dimension);
        defaults.is_simulated = self.is_simulated;
        defaults
    }

    /// Settings with the unvalidated `values` of a link. A parameter that has no numbers there takes its
    /// [`Parameter::if_absent`], or its default if it is derived, or only describes simulated data and the data are real.
    pub(crate) fn with_stored(&self, values: Vec<ParameterValue>) -> Self {
        let mut settings = Self { values, ..*self };
        let mut absent = Vec::new();
        for (index, (parameter, value)) in self.parameters.iter().zip(&mut settings.values).enumerate() {
            if value.numbers.is_empty() {
                let is_unused = parameter.is_derived() || parameter.group == Group::Truth && !self.is_simulated;
                value.numbers = if is_unused { parameter.default } else { parameter.if_absent }.to_vec();
                absent.push(index);
            }
        }
        // An unchecked length could be too large to allocate.
        if settings.check_domains().is_ok() {
            for index in absent {
                settings.resize_parameter(index);
            }
        }
        settings
    }

    /// Replaces a parameter's numbers as stored, and resizes those whose length depends on it. Within
    /// [`crate::demo::DataConfig::scale_prior_to_data`], it does nothing to a parameter that the user set.
    pub fn set_unchecked(&mut self, key: ParameterKey, values: &[f64]) {
        let index = self.find_index(key);
        debug_assert!(index.is_some(), "the demo declares no parameter {key:?}");
        let Some(index) = index else { return };
        let value = &mut self.values[index];
        if self.protects_user_values && value.is_user_set {
            return;
        }
        value.numbers = values.to_vec();
        if self.parameters[index].is_resizable() {
            value.inactive.clear();
        }
        self.resize_parameters();
    }

    /// Sets the given `form` of a matrix parameter to a diagonal matrix, rounded to three significant digits.
    pub fn set_diagonal(&mut self, key: ParameterKey, diagonal: &[f64], form: MatrixForm) {
        let entry = |(row, column): (usize, usize)| {
            if row == column { round::to_significant_digits(diagonal[row], 3) } else { 0.0 }
        };
        self.set_unchecked(
            key,
            &[form.to_flag()].into_iter().chain(iter_upper_triangle(diagonal.len()).map(entry)).collect::<Vec<_>>(),
        );
    }

    /// Validates and sets one instance from a control. A matrix has all its entries, in row-major order.
    pub fn set(
        &mut self,
        key: ParameterKey,
        instance_index: usize,
        values: &[f64],
        form: MatrixForm,
    ) -> Result<(), Message> {
        let index = self.find_index(key).ok_or(Message::new("problem.unknown"))?;
        let parameter = &self.parameters[index];
        if parameter.domain == Domain::Text {
            parameter.domain.check_all(values, self.dimension)?;
            self.values[index].numbers = values.to_vec();
            self.mark_user_set(key);
            return Ok(());
        }
        let length = self.resolve_length(parameter);
        let instance_length = self.instance_length(parameter);
        let is_matrix = parameter.domain == Domain::Matrix;
        if instance_index >= self.instance_count(parameter)
            || values.len() != if is_matrix { length * length } else { length }
        {
            return Err("problem.mismatch".into());
        }
        parameter.domain.check_all(values, self.dimension)?;
        if let Binding::Derived(conversion) = parameter.binding {
            return (conversion.write)(self, parameter.conversion_key(), values);
        }
        let mut stored = values.to_vec();
        if is_matrix {
            PositiveDefinite::new(key.0, length, values)?;
            stored = [form.to_flag()]
                .into_iter()
                .chain(iter_upper_triangle(length).map(|(row, column)| values[row * length + column]))
                .collect();
        }
        let previous = self.number(key);
        self.values[index].numbers[instance_index * instance_length..][..instance_length].copy_from_slice(&stored);
        self.mark_user_set(key);
        self.leave_reference_prior(index);
        // Choosing the other axis's column swaps the two.
        for (parameter, other) in self.parameters.iter().zip(&mut self.values) {
            if matches!(parameter.domain, Domain::Column | Domain::Index { .. })
                && self.parameters[index].domain == parameter.domain
                && parameter.key != key
                && other.numbers == stored
            {
                other.numbers[0] = previous;
            }
        }
        self.resize_parameters();
        Ok(())
    }

    /// Sets one entry to the valid number nearest to `value`, for a drag.
    pub fn set_clamped(&mut self, key: ParameterKey, entry: usize, value: f64) {
        let Some(index) = self.find_index(key) else { return };
        let domain = self.parameters[index].domain;
        let value = domain.limits(self.dimension).clamp(if domain.is_integer() { libm::round(value) } else { value });
        if let Some(number) = self.values[index].numbers.get_mut(entry).filter(|number| **number != value) {
            *number = value;
            self.mark_user_set(key);
            self.leave_reference_prior(index);
            self.resize_parameters();
        }
    }

    fn resize_parameters(&mut self) {
        for index in 0..self.parameters.len() {
            self.resize_parameter(index);
        }
    }

    /// Resizes a parameter to its current length. A resizable one keeps truncated entries as `inactive`, and restores
    /// them when it grows. A matrix of a new size starts as the identity.
    fn resize_parameter(&mut self, index: usize) {
        let parameter = &self.parameters[index];
        let order = self.resolve_length(parameter);
        let length = self.instance_length(parameter) * self.instance_count(parameter);
        let ParameterValue { numbers, inactive, .. } = &mut self.values[index];
        if numbers.len() == length {
            return;
        }
        if parameter.domain == Domain::Matrix && parameter.instance_count_key.is_none() {
            *numbers = [0.0]
                .into_iter()
                .chain(iter_upper_triangle(order).map(|(row, column)| (row == column).into()))
                .collect();
            return;
        }
        if parameter.is_resizable() {
            numbers.append(inactive);
        }
        while numbers.len() < length {
            numbers.push(parameter.get_next_entry(numbers));
        }
        // Entries that growing would recreate need not be kept.
        while let Some((&last, rest)) = numbers.split_last()
            && rest.len() >= length
            && last == parameter.get_next_entry(rest)
        {
            numbers.pop();
        }
        if parameter.is_resizable() {
            *inactive = numbers[length..].to_vec();
        }
        numbers.truncate(length);
    }
}

impl PartialEq for Settings {
    fn eq(&self, other: &Self) -> bool {
        self.dimension == other.dimension && self.values == other.values
    }
}

fn iter_upper_triangle(order: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..order).flat_map(move |row| (row..order).map(move |column| (row, column)))
}
