//! Converts the selected columns to a model's data, or reports the first row that violates its schema.

use crate::frequency::{Confidence, expand_frequencies};
use crate::message::truncate;
use crate::schema::find_violation;
use crate::{Column, DataKind, DataSchema, Key, Message, Table, TableLayout, Values, categories, limits};

/// What to do with a row that has a non-numeric cell in a selected numeric column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NonNumericPolicy {
    Reject,
    OmitRow,
}

#[derive(Debug, Default, PartialEq)]
pub struct Dataset {
    /// Empty for a column without a name.
    pub names: Vec<String>,
    /// The label of each index in a binary or categorical column.
    pub categories: Vec<String>,
    pub columns: Vec<Vec<f64>>,
    /// The number of rows with a missing value in some selected column.
    pub omitted_row_count: usize,
    /// The table row of each observation, if `Options::keep_records` is set. A row with a frequency occurs that many
    /// times. It is empty if the observations do not come from rows, as when the frequencies are in a single row.
    pub rows: Vec<u32>,
    /// Notes on how the values were converted.
    pub notes: Vec<Message>,
}

impl Column {
    /// An error if the column has an unresolved ambiguity, or a cell that `policy` rejects, such as `invalid_time`.
    pub(crate) fn check_cells(&self, invalid_time: Option<&Message>, policy: NonNumericPolicy) -> Result<(), Message> {
        let invalid_cell = self.invalid_cell.as_ref().or(invalid_time).filter(|_| policy == NonNumericPolicy::Reject);
        let Some(message) = self.question.as_ref().or(invalid_cell) else { return Ok(()) };
        let key = if message.key == Key::NonNumericCell { Key::NotNumber } else { message.key };
        Err(Message { key, ..message.clone() })
    }
}

impl Table {
    /// An unresolved ambiguity about the rows, or about a column in `selected`, is an error.
    pub fn to_dataset(
        &self,
        schema: &DataSchema,
        selected: &[usize],
        policy: NonNumericPolicy,
    ) -> Result<Dataset, Message> {
        if let Some(question) = &self.question {
            return Err(question.clone());
        }
        if schema.layout != TableLayout::Variables {
            self.check_selection(schema, selected)?;
            return self.to_structured_dataset(schema, selected, policy);
        }
        if schema.has_groups {
            self.check_selection(schema, selected)?;
            return self.to_grouped_dataset(selected, policy);
        }
        if let Some((labels, counts)) = self.find_transposed_frequencies(schema.kind) {
            return self.expand_transposed(labels, &counts, schema.kind);
        }
        self.check_selection(schema, selected)?;
        let frequency_index = self.resolve_frequency_column(schema.kind, selected)?;
        let mut data = Dataset::default();
        let mut converted_times = Vec::new();
        for &index in selected.iter().chain(&frequency_index) {
            let column = &self.columns[index];
            let times = (schema.kind == DataKind::Real && Some(index) != frequency_index)
                .then(|| self.parse_times(index))
                .flatten()
                .transpose()?;
            column.check_cells(times.as_ref().and_then(|times| times.invalid_cell.as_ref()), policy)?;
            let scaled = times.map(|times| times.scale());
            let suffix = scaled.as_ref().map_or("", |scaled| &scaled.name_suffix);
            let name = if column.name.is_empty() && !suffix.is_empty() { "t" } else { &column.name };
            data.names.push(truncate(name) + suffix);
            if scaled.as_ref().is_some_and(|scaled| scaled.is_decimal_years) {
                data.notes.push(Message::new(Key::DecimalYears).column(&column.name, index));
            }
            converted_times.push((index, scaled.map(|scaled| Values::Numbers(scaled.values))));
        }
        let inputs: Vec<_> = converted_times
            .iter()
            .map(|(index, times)| times.as_ref().unwrap_or(&self.columns[*index].values))
            .collect();
        let is_complete: Vec<_> =
            (0..self.row_count).map(|row| !inputs.iter().any(|values| values.is_missing(row))).collect();
        data.omitted_row_count = is_complete.iter().filter(|&&is_complete| !is_complete).count();
        if data.omitted_row_count == self.row_count {
            return Err(Message::new(Key::NoCompleteRows));
        }
        for (&index, values) in selected.iter().zip(&inputs) {
            let converted = self.convert_values(values, schema.kind, &is_complete);
            let (values, categories) = converted.map_err(|error| error.column(&self.columns[index].name, index))?;
            data.columns.push(values);
            data.categories = categories;
        }
        let mut rows: Vec<f64> = Vec::new();
        if self.records.is_some() {
            rows.extend((0..self.row_count).filter(|&row| is_complete[row]).map(|row| row as f64));
        }
        if let Some(index) = frequency_index {
            let (counts, _) = self.convert_values(&self.columns[index].values, DataKind::Count, &is_complete)?;
            data.columns[0] = expand_frequencies(&data.columns[0], &counts)?;
            rows = expand_frequencies(&rows, &counts)?;
            if data.columns[0].is_empty() {
                return Err(Message::new(Key::NoCompleteRows));
            }
            data.names.truncate(1);
            let note = Message::new(Key::FrequenciesExpanded).column(&self.columns[index].name, index);
            data.notes.push(note.count(data.columns[0].len()));
        }
        data.rows = rows.into_iter().map(|row| row as u32).collect();
        Ok(data)
    }

    fn check_selection(&self, schema: &DataSchema, selected: &[usize]) -> Result<(), Message> {
        limits::check(selected.len() as u64, schema.max as u64, Key::TooManyChosen)?;
        let min_count = schema.min.max(1);
        if selected.len() < min_count {
            return Err(Message::new(Key::TooFewColumns).count(selected.len()).limit(min_count as f64));
        }
        let absent = selected.iter().find(|&&index| index >= self.columns.len());
        absent.map_or(Ok(()), |&index| Err(Message::new(Key::NoSuchColumn).column("", index)))
    }

    /// The index of the column that gives each row's frequency, or a question if it may not.
    fn resolve_frequency_column(&self, kind: DataKind, selected: &[usize]) -> Result<Option<usize>, Message> {
        let &[outcome] = selected else { return Ok(None) };
        match self.find_frequency_column(outcome, kind) {
            Some(frequency) if frequency.confidence == Confidence::Ambiguous => {
                let question = Message::at(Key::AmbiguousFrequencies, 0, &self.columns[outcome].values.format_cell(0));
                Err(question.column(&self.columns[frequency.index].name, frequency.index))
            }
            frequency => Ok(frequency.map(|frequency| frequency.index)),
        }
    }

    fn expand_transposed(&self, labels: Vec<String>, counts: &[f64], kind: DataKind) -> Result<Dataset, Message> {
        let note = Message::new(Key::FrequenciesExpanded).column(&labels.join(", "), 0);
        let (categories, indices) = categories::from_labels(&labels);
        limits::check(categories.len() as u64, limits::MAX_CATEGORIES as u64, Key::TooManyCategories)
            .map_err(|error| error.column(&note.column, 0))?;
        if let Some(third) = labels.into_iter().nth(2).filter(|_| kind == DataKind::Binary) {
            return Err(Message::at(Key::NotBinary, self.line(0), &third).column(&third, 2));
        }
        let values = expand_frequencies(&indices.iter().map(|&index| index as f64).collect::<Vec<_>>(), counts)?;
        let notes = vec![note.count(values.len())];
        Ok(Dataset { names: vec![String::new()], categories, columns: vec![values], notes, ..Dataset::default() })
    }

    /// The values in the rows where `is_complete`, of which there is at least one, and their category labels.
    pub(crate) fn convert_values(
        &self,
        values: &Values,
        kind: DataKind,
        is_complete: &[bool],
    ) -> Result<(Vec<f64>, Vec<String>), Message> {
        let iter_rows = || (0..self.row_count).filter(|&row| is_complete[row]);
        let make_error = |key, row| Message::at(key, self.line(row), &values.format_cell(row));
        let first_row = iter_rows().next().unwrap_or(0);
        let (converted, labels) = match values {
            Values::Numbers(numbers) => {
                if let Some((row, key)) = iter_rows().find_map(|row| Some((row, find_violation(kind, numbers[row])?))) {
                    return Err(make_error(key, row).limit(if kind == DataKind::Count {
                        limits::MAX_COUNT
                    } else {
                        limits::MAX_MAGNITUDE
                    }));
                }
                if !kind.is_categorical() {
                    return Ok((iter_rows().map(|row| numbers[row]).collect(), Vec::new()));
                }
                let codes = categories::from_codes(numbers);
                let find_index = |row: usize| codes.partition_point(|&code| code < numbers[row]) as f64;
                (iter_rows().map(find_index).collect(), categories::format_codes(&codes))
            }
            Values::Text { .. } if !kind.is_categorical() => return Err(make_error(Key::NotNumber, first_row)),
            Values::Text { labels, codes } => {
                let (names, indices) = categories::from_labels(labels);
                if kind == DataKind::Binary && names.len() > 2 {
                    let mut counts = vec![0_usize; labels.len()];
                    iter_rows().for_each(|row| counts[codes[row] as usize] += 1);
                    let rarest = (0..labels.len()).rev().min_by_key(|&code| counts[code]).unwrap_or(0);
                    return Err(make_error(Key::NotBinary, categories::find_first_row(codes, rarest)));
                }
                (iter_rows().map(|row| indices[codes[row] as usize] as f64).collect(), names)
            }
        };
        limits::check(labels.len() as u64, limits::MAX_CATEGORIES as u64, Key::TooManyCategories)?;
        if labels.len() < 2 { Err(make_error(Key::OneCategory, first_row)) } else { Ok((converted, labels)) }
    }
}
