//! Converts selected columns for a schema whose layout is not [`TableLayout::Variables`].

use std::collections::HashSet;

use bayescope_schema::{MAX_LABELS, MAX_MATRIX_CELLS, TableLayout};

use super::reshape;
use crate::distinct::list_distinct;
use crate::message::truncate;
use crate::role::Role;
use crate::table::format_number;
use crate::{DataKind, DataSchema, Dataset, Key, Message, NonNumericPolicy, Table, Values, categories, limits};

/// How a column's cells become numbers.
#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Number,
    /// The index of a label, with labels in sorted order.
    SortedLabel,
    /// The index of a label, with labels in the order of their first rows.
    ListedLabel,
}

pub(super) const GROUP_NAMES: &str =
    "subject|participant|patient|group|school|study|site|block|batch|cluster|herd|plot|chick|被験者|グループ|群";

impl Table {
    /// `selected` has passed the schema's limits on its length.
    pub(crate) fn to_structured_dataset(
        &self,
        schema: &DataSchema,
        selected: &[usize],
        policy: NonNumericPolicy,
    ) -> Result<Dataset, Message> {
        match (schema.layout, selected) {
            (TableLayout::Matrix, &[row, column, count]) if self.are_cell_keys(row, column) => {
                // Like a corpus, these begin with two labeled columns.
                let schema = DataSchema { kind: schema.kind, ..DataSchema::CORPUS };
                reshape::pivot_counts(&self.convert_columns(&schema, &[row, column, count], policy)?)
            }
            (TableLayout::Tensor, &[row, first, time, last])
                if self.is_measurement(first, DataKind::Real) && first != time && self.identify_rows(row, time) =>
            {
                let variables: Vec<usize> = (first.min(last)..=first.max(last))
                    .filter(|&index| {
                        index == last || (index != row && index != time && self.is_measurement(index, DataKind::Real))
                    })
                    .collect();
                let cell_count = self.row_count as u64 * 4 * variables.len() as u64;
                limits::check(cell_count, MAX_MATRIX_CELLS as u64, Key::TooManyCells)?;
                let convert = |&index: &usize| self.convert_columns(schema, &[row, row, time, index], policy);
                Ok(reshape::stack_variables(&variables.iter().map(convert).collect::<Result<Vec<_>, _>>()?))
            }
            _ => self.convert_columns(schema, selected, policy),
        }
    }

    /// Whether a visible numeric column is a quantity, and no time, row number or group.
    pub(super) fn is_measurement(&self, index: usize, kind: DataKind) -> bool {
        let column = &self.columns[index];
        !column.is_hidden
            && column.values.as_numbers().is_some()
            && self.infer_role(index, kind) < Role::Time
            && !self.is_group_identifier(index)
    }

    /// Whether no two rows agree in both columns.
    pub(super) fn identify_rows(&self, first: usize, second: usize) -> bool {
        self.count_distinct_pairs(first, second) == self.row_count
    }

    pub(super) fn count_distinct_pairs(&self, first: usize, second: usize) -> usize {
        let get_key = |index: usize, row: usize| match &self.columns[index].values {
            Values::Numbers(numbers) => numbers[row].to_bits(),
            Values::Text { codes, .. } => codes[row].into(),
        };
        let pairs = (0..self.row_count).map(|row| [first, second].map(|index| get_key(index, row)));
        pairs.collect::<HashSet<_>>().len()
    }

    /// Whether two columns name the cells of a matrix in long form. Numbers do so only if each cell occurs once.
    pub(super) fn are_cell_keys(&self, row: usize, column: usize) -> bool {
        let [row_values, column_values] = [row, column].map(|index| &self.columns[index].values);
        let label_counts = [row_values, column_values].map(|values| values.count_distinct(self.row_count / 2));
        let has_text = row_values.as_numbers().is_none() || column_values.as_numbers().is_none();
        label_counts.iter().all(|count| (2..self.row_count).contains(count))
            && (has_text || self.is_complete_grid(row, column))
    }

    /// Whether each combination of the two columns' values occurs exactly once.
    pub(super) fn is_complete_grid(&self, row: usize, column: usize) -> bool {
        let [row_label_count, column_label_count] = [row, column].map(|index| self.count_distinct_pairs(index, index));
        row_label_count.checked_mul(column_label_count) == Some(self.row_count) && self.identify_rows(row, column)
    }

    fn convert_columns(
        &self,
        schema: &DataSchema,
        selected: &[usize],
        policy: NonNumericPolicy,
    ) -> Result<Dataset, Message> {
        let mut scaled_times = Vec::new();
        for (position, &index) in selected.iter().enumerate() {
            let accepts_times = match self.select_encoding(schema.layout, position, index) {
                Encoding::Number => schema.kind == DataKind::Real,
                _ => (schema.layout, position) == (TableLayout::Tensor, 2),
            };
            let times = accepts_times.then(|| self.parse_times(index)).flatten().transpose()?;
            self.columns[index].check_cells(times.as_ref().and_then(|times| times.invalid_cell.as_ref()), policy)?;
            scaled_times.push(times.map(|times| times.scale()));
        }
        limits::check((self.row_count * selected.len()) as u64, MAX_MATRIX_CELLS as u64, Key::TooManyCells)?;
        let has_required_values = |row: usize| {
            let mut columns = selected.iter().enumerate();
            columns.all(|(position, &index)| {
                let is_missing = match &scaled_times[position] {
                    Some(times) => times.values[row].is_nan(),
                    None => self.columns[index].values.is_missing(row),
                };
                schema.allows_missing(position) || !is_missing
            })
        };
        let is_kept: Vec<_> = (0..self.row_count).map(has_required_values).collect();
        let rows: Vec<u32> = (0..self.row_count as u32).filter(|&row| is_kept[row as usize]).collect();
        if rows.is_empty() {
            return Err(Message::new(Key::NoCompleteRows));
        }
        let mut data = Dataset { omitted_row_count: self.row_count - rows.len(), ..Dataset::default() };
        for (position, &index) in selected.iter().enumerate() {
            let column = &self.columns[index];
            let mut name = truncate(&column.name);
            let converted = match self.select_encoding(schema.layout, position, index) {
                Encoding::Number => match scaled_times[position].take() {
                    Some(scaled) => {
                        name += &scaled.name_suffix;
                        self.convert_values(&Values::Numbers(scaled.values), schema.kind, &is_kept)
                    }
                    None => self.convert_values(&column.values, schema.kind, &is_kept),
                },
                encoding => self.encode_labels(index, encoding, &rows),
            };
            let (values, labels) = converted.map_err(|error| error.column(&column.name, index))?;
            data.names.push(name);
            data.columns.push(values);
            data.categories.extend(schema.has_column_labels().then(|| labels.join("\n")));
        }
        if self.records.is_some() {
            data.rows = rows;
        }
        if schema.layout == TableLayout::Estimates && !data.categories[1].is_empty() {
            return super::estimates::summarize_groups(&data);
        }
        Ok(data)
    }

    fn select_encoding(&self, layout: TableLayout, position: usize, index: usize) -> Encoding {
        let is_text = self.columns[index].values.as_numbers().is_none();
        match (layout, position) {
            (TableLayout::Tensor, 0..=2) | (TableLayout::Corpus, 0..=1) => Encoding::SortedLabel,
            (TableLayout::Estimates, 1) if is_text || self.is_group_identifier(index) => Encoding::ListedLabel,
            (TableLayout::Estimates, 2) => Encoding::ListedLabel,
            (TableLayout::Predictors, _) if is_text && !self.is_time_column(index) => Encoding::SortedLabel,
            (TableLayout::Predictors, 1..) if self.is_group_identifier(index) => Encoding::SortedLabel,
            _ => Encoding::Number,
        }
    }

    /// Whether a numeric column names groups, as subject numbers do, and is no quantity.
    pub(super) fn is_group_identifier(&self, index: usize) -> bool {
        let column = &self.columns[index];
        let Some(numbers) = column.values.as_numbers() else { return false };
        let has_group_name = crate::role::is_one_of(&column.name, GROUP_NAMES)
            || self.infer_role(index, DataKind::Real) == Role::RowNumber;
        has_group_name && 3 * list_distinct(numbers).len() <= 2 * self.row_count
    }

    /// The label index in each of `rows`, and the labels that occur in them.
    fn encode_labels(
        &self,
        index: usize,
        encoding: Encoding,
        rows: &[u32],
    ) -> Result<(Vec<f64>, Vec<String>), Message> {
        let values = &self.columns[index].values;
        // A row's key is equal for equal labels, and orders them.
        let keys: Vec<f64> = match values {
            Values::Numbers(numbers) => rows.iter().map(|&row| numbers[row as usize] + 0.0).collect(),
            Values::Text { labels, codes } => {
                let times = self.parse_times(index).transpose()?.map(|times| times.scale().values);
                let times = times.filter(|times| rows.iter().all(|&row| !times[row as usize].is_nan()));
                let ranks = categories::from_labels(labels).1;
                let get_key = |row: usize| times.as_ref().map_or(ranks[codes[row] as usize] as f64, |times| times[row]);
                rows.iter().map(|&row| get_key(row as usize)).collect()
            }
        };
        let distinct = list_distinct(&keys);
        limits::check(distinct.len() as u64, MAX_LABELS as u64, Key::TooManyCategories)?;
        let mut labels = vec![String::new(); distinct.len()];
        let mut label_indices = vec![None; distinct.len()];
        let mut label_count = 0;
        let mut encoded = Vec::with_capacity(rows.len());
        for (&key, &row) in keys.iter().zip(rows) {
            let rank = distinct.partition_point(|&other| other < key);
            let label_index = *label_indices[rank].get_or_insert_with(|| {
                let label_index = if encoding == Encoding::ListedLabel { label_count } else { rank };
                let label = values.label(row as usize).map_or_else(|| format_number(key), truncate);
                labels[label_index] = label.replace('\n', " ");
                label_count += 1;
                label_index
            });
            encoded.push(label_index as f64);
        }
        Ok((encoded, labels))
    }
}
