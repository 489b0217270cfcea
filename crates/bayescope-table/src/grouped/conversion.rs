//! Converts selected columns to grouped data: a group index, a value, and optionally a size and a standard deviation.

use super::names::{self, has_term};
use crate::message::truncate;
use crate::{DataKind, Dataset, Key, Message, NonNumericPolicy, Table, Values, categories, limits};

impl Table {
    /// `selected` has passed the schema's limits on its length.
    pub(crate) fn to_grouped_dataset(&self, selected: &[usize], policy: NonNumericPolicy) -> Result<Dataset, Message> {
        for &index in selected {
            self.columns[index].check_cells(None, policy)?;
        }
        if self.has_column_for_each_group(selected) {
            return self.stack_columns(selected);
        }
        let get_values = |index: usize| &self.columns[index].values;
        let is_complete: Vec<_> =
            (0..self.row_count).map(|row| !selected.iter().any(|&index| get_values(index).is_missing(row))).collect();
        let rows: Vec<u32> = (0..self.row_count as u32).filter(|&row| is_complete[row as usize]).collect();
        if rows.is_empty() {
            return Err(Message::new(Key::NoCompleteRows));
        }
        let mut data = Dataset { omitted_row_count: self.row_count - rows.len(), ..Dataset::default() };
        for (position, &index) in selected.iter().enumerate() {
            let mut name = truncate(&self.columns[index].name);
            let kind = match (position, get_values(index)) {
                (0, _) => DataKind::Category,
                (1, Values::Text { labels, .. }) if categories::from_labels(labels).0.len() <= 2 => DataKind::Binary,
                _ => DataKind::Real,
            };
            let (mut values, mut labels) =
                self.convert_values(get_values(index), kind, &is_complete).map_err(|error| {
                    let key = if position == 0 && error.key == Key::OneCategory { Key::OneGroup } else { error.key };
                    Message { key, ..error }.column(&name, index)
                })?;
            if position == 0 {
                order_groups(&mut values, &mut labels);
                if labels.len() < 2 {
                    return Err(Message::at(Key::OneGroup, 0, &labels[0]).column(&name, index));
                }
                data.categories = labels;
            } else if let [first, second] = &labels[..] {
                let is_reversed = has_term(second, names::FAILURES) && !has_term(first, names::FAILURES);
                if is_reversed {
                    for value in &mut values {
                        *value = 1.0 - *value;
                    }
                }
                name = format!("{name} = {}", if is_reversed { first } else { second });
            }
            data.names.push(name);
            data.columns.push(values);
        }
        if let [_, outcome, size] = *selected {
            self.convert_to_successes_and_trials(&mut data, outcome, size);
        }
        if self.records.is_some() {
            data.rows = rows;
        }
        Ok(data)
    }

    /// Whether the `selected` columns each hold one group's values, with the groups' names in the header.
    pub(super) fn has_column_for_each_group(&self, selected: &[usize]) -> bool {
        let columns = || selected.iter().map(|&index| &self.columns[index]);
        let Some(first) = self.columns[selected[0]].values.as_numbers() else { return false };
        let distinct_count = categories::from_codes(first).len();
        let has_codes = first.iter().all(|value| value.is_nan() || value.fract() == 0.0)
            && distinct_count <= limits::MAX_CATEGORIES.min(self.row_count / 2).max(2);
        let is_group_name = |name: &str| has_term(name, names::GROUP) && !names::is_baseline(name);
        columns().all(|column| column.values.as_numbers().is_some())
            && (columns().all(|column| names::is_group_label(&column.name))
                || selected.len() == 2 && !has_codes && !is_group_name(&self.columns[selected[0]].name))
    }

    fn stack_columns(&self, selected: &[usize]) -> Result<Dataset, Message> {
        let (mut groups, mut values, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        for (group, &index) in selected.iter().enumerate() {
            let column = &self.columns[index];
            let is_present: Vec<_> = (0..self.row_count).map(|row| !column.values.is_missing(row)).collect();
            let converted = self.convert_values(&column.values, DataKind::Real, &is_present);
            values.extend(converted.map_err(|error| error.column(&column.name, index))?.0);
            if values.len() == groups.len() {
                return Err(Message::new(Key::NoCompleteRows));
            }
            groups.resize(values.len(), group as f64);
            labels.push(Message::new(Key::ColumnsAsGroups).column(&column.name, index).column);
        }
        limits::check(values.len() as u64, limits::MAX_ROWS as u64, Key::TooManyObservations)?;
        let notes = vec![Message::new(Key::ColumnsAsGroups).column(&labels.join(", "), 0)];
        let names = vec![truncate(&labels.join(" / ")), "x".into()];
        order_groups(&mut groups, &mut labels);
        Ok(Dataset { names, categories: labels, columns: vec![groups, values], notes, ..Dataset::default() })
    }

    /// Rewrites the other two forms of a contingency table: successes and failures, and an outcome with its frequency.
    fn convert_to_successes_and_trials(&self, data: &mut Dataset, outcome: usize, size: usize) {
        let [_, values, sizes] = &mut data.columns[..] else { return };
        let size_name = &self.columns[size].name;
        if has_term(size_name, names::FAILURES) && !has_term(size_name, names::TRIALS) {
            sizes.iter_mut().zip(values).for_each(|(failures, successes)| *failures += *successes);
            data.names[2] = truncate(&format!("{} + {size_name}", data.names[1]));
        } else if self.is_outcome_with_frequency(outcome, size) {
            values.iter_mut().zip(sizes).for_each(|(outcome, frequency)| *outcome *= *frequency);
        }
    }

    /// Whether column `size` counts the observations that have the binary value of column `outcome`.
    pub(super) fn is_outcome_with_frequency(&self, outcome: usize, size: usize) -> bool {
        match &self.columns[outcome].values {
            Values::Text { .. } => true,
            // Each group has a row for each outcome, where a summary of successes needs only one.
            Values::Numbers(numbers) => {
                let count = |value: f64| numbers.iter().filter(|&&number| number == value).count();
                let is_balanced = 2 * count(0.0) == self.row_count && 2 * count(1.0) == self.row_count;
                is_balanced && self.row_count >= 4 && has_term(&self.columns[size].name, names::FREQUENCY)
            }
        }
    }
}

/// Removes the groups that have no rows, and moves a control group to the front.
fn order_groups(indices: &mut [f64], labels: &mut Vec<String>) {
    let mut order: Vec<usize> = (0..labels.len()).filter(|&group| indices.contains(&(group as f64))).collect();
    if let Some(position) = order.iter().position(|&group| names::is_baseline(&labels[group])) {
        order[..=position].rotate_right(1);
    }
    for index in indices {
        *index = order.iter().position(|&group| group == *index as usize).unwrap_or(0) as f64;
    }
    *labels = order.iter().map(|&group| labels[group].clone()).collect();
}
