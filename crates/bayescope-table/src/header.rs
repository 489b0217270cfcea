//! Locates the header rows and the first data row among titles, prose, units and descriptions.

use crate::cell::{Cell, is_placeholder};
use crate::column_names::{is_description_row, is_unit_row};
use crate::datetime::parse_temporal;
use crate::label::is_boolean_label;
use crate::options::Version;
use crate::source::{Row, Sample};
use crate::{Key, Message, Options, Separator};

const YEARS: std::ops::Range<f64> = 1800.0..2200.0;

/// Indices into [`Sample::rows`].
pub(crate) struct HeaderPosition {
    /// Ascending; empty if there is no header.
    pub name_rows: Vec<usize>,
    pub data_start: usize,
}

impl HeaderPosition {
    pub fn at(index: usize) -> Self {
        Self { name_rows: vec![index], data_start: index + 1 }
    }

    pub fn without_header(data_start: usize) -> Self {
        Self { name_rows: Vec::new(), data_start }
    }
}

/// Whether the first cells could be the row names that R writes, or pandas prints, with no name above them.
pub(crate) fn has_row_names(rows: &[Row]) -> bool {
    let are_distinct =
        || rows.iter().enumerate().all(|(index, row)| rows[..index].iter().all(|other| other.text(0) != row.text(0)));
    let origin = i32::from(rows.first().is_none_or(|row| row.text(0) != "0"));
    let is_row_name = |(row, number): (&Row, i32)| {
        row.starts_quoted || row.cell(0) == Cell::Text || row.cell(0) == Cell::Plain(number.into())
    };
    rows.iter().zip(origin..).all(is_row_name) && are_distinct()
}

/// The shape of a typical data row.
pub(crate) struct RowProfile<'a> {
    sample: &'a Sample,
    separator: Option<Separator>,
    version: Version,
    pub span: usize,
    pub extent: usize,
    /// The columns that are non-empty in most rows.
    used_columns: Vec<usize>,
    pub numeric_columns: Vec<usize>,
}

impl<'a> RowProfile<'a> {
    pub fn new(sample: &'a Sample, separator: Option<Separator>, version: Version) -> Self {
        let body = sample.body();
        let span = sample.mode(|row| row.texts.len());
        let count_cells =
            |column, predicate: fn(Cell) -> bool| body.iter().filter(|row| predicate(row.cell(column))).count();
        let used_columns = (0..span)
            .filter(|&column| 2 * body.iter().filter(|row| !row.text(column).is_empty()).count() >= body.len())
            .collect();
        let numeric_columns = (0..span)
            .filter(|&column| {
                count_cells(column, Cell::is_number) >= count_cells(column, |cell| cell == Cell::Text).max(1)
            })
            .collect();
        Self { sample, separator, version, span, extent: sample.mode(Row::extent), used_columns, numeric_columns }
    }

    /// The number of numeric columns in which `row` has a number.
    fn count_numbers(&self, row: &Row) -> usize {
        self.numeric_columns.iter().filter(|&&column| row.cell(column).is_number()).count()
    }

    /// The number of numeric columns in which `row` has text.
    fn count_texts(&self, row: &Row) -> usize {
        self.numeric_columns.iter().filter(|&&column| row.cell(column) == Cell::Text).count()
    }

    fn is_data(&self, row: &Row) -> bool {
        if !self.numeric_columns.is_empty() {
            let text_count = self.count_texts(row);
            return self.count_numbers(row) > text_count || text_count == 0 && self.shares_label(row);
        }
        let recurs = |column: usize| {
            self.sample.rows.iter().any(|other| other.line != row.line && other.text(column) == row.text(column))
        };
        self.used_columns
            .iter()
            .any(|&column| !row.text(column).is_empty() && (recurs(column) || is_boolean_label(row.text(column))))
    }

    /// Whether a label of `row` occurs in the same column of a row that is mostly numbers.
    fn shares_label(&self, row: &Row) -> bool {
        let is_shared = |column: usize| {
            let mut others = self.sample.rows.iter();
            others.any(|other| {
                other.text(column) == row.text(column) && self.count_numbers(other) > self.count_texts(other)
            })
        };
        self.used_columns.iter().any(|column| {
            !self.numeric_columns.contains(column) && row.cell(*column) == Cell::Text && is_shared(*column)
        })
    }

    pub fn lacks_row_name(&self, header: &Row, data_start: usize) -> bool {
        header.texts.len() + 1 == self.span
            && self.extent == self.span
            && self.separator.is_some()
            && has_row_names(&self.sample.rows[data_start..])
    }

    /// Whether the row at `index` has the shape of a header rather than of a title.
    pub fn has_header_shape(&self, index: usize) -> bool {
        let row = &self.sample.rows[index];
        let is_wide = match self.separator {
            Some(Separator::Space) => row.texts.len() == self.span,
            Some(_) => row.texts.len() >= self.extent,
            None => true,
        };
        let has_empty_corner = self.used_columns.first().is_some_and(|&column| row.text(column).is_empty());
        let is_filled = row.non_empty_texts().count() + usize::from(has_empty_corner) >= self.used_columns.len().min(2);
        row.cells.contains(&Cell::Text) && (is_wide && is_filled || self.lacks_row_name(row, index + 1))
    }

    /// Whether `row` gives every used column but the first a name of its own.
    fn has_distinct_names(&self, row: &Row) -> bool {
        let mut names: Vec<_> = self.used_columns.iter().map(|&column| row.text(column)).collect();
        let is_complete = names.iter().skip(1).all(|name| !name.is_empty());
        names.sort_unstable();
        is_complete && names.windows(2).all(|pair| pair[0] != pair[1])
    }

    fn count_blank_lines_above(&self, index: usize) -> u32 {
        index
            .checked_sub(1)
            .map_or(0, |above| self.sample.rows[index].line.saturating_sub(self.sample.rows[above].end_line))
    }

    fn follows_blank_line(&self, index: usize) -> bool {
        self.count_blank_lines_above(index) > 0
    }

    pub fn locate_header(&self, options: &Options) -> Result<HeaderPosition, Message> {
        let rows = &self.sample.rows;
        let start = self.find_first_numeric_row();
        let is_current = self.version == Version::Current;
        if is_current && let Some(position) = self.locate_numeric_header(start, options)? {
            return Ok(position);
        }
        let mut candidates: Vec<_> = (0..start).filter(|&index| self.has_header_shape(index)).collect();
        if self.sample.preamble_length > 0 && candidates.last().is_some_and(|&last| last + 2 < start) {
            candidates.clear();
        }
        if is_current
            && !self.numeric_columns.is_empty()
            && let Some(position) = self.locate_stacked_header(&candidates)
        {
            return Ok(position);
        }
        if let Some(&last) = candidates.last() {
            let block_start = (0..=last).rfind(|&index| self.follows_blank_line(index)).unwrap_or(0);
            candidates.retain(|&index| index >= block_start);
        }
        let header = if self.numeric_columns.is_empty() {
            candidates.iter().copied().rev().max_by_key(|&index| rows[index].non_empty_texts().count())
        } else {
            let has_names = |&index: &usize| !is_unit_row(&rows[index]) && !self.is_malformed_data(&rows[index]);
            candidates.iter().copied().rfind(has_names).or(candidates.first().copied())
        };
        let Some(index) = header else { return self.locate_without_names(start, options) };
        // With spaces as separators, units that only some columns have make a short row of text.
        let is_partial_units = |row: &Row| {
            is_current && self.separator == Some(Separator::Space) && row.texts.len() < self.span && !row.has_number()
        };
        let has_units = index + 1 < start
            && !self.numeric_columns.is_empty()
            && (is_unit_row(&rows[index + 1]) || is_partial_units(&rows[index + 1]));
        // A survey export ends its header with a row of JSON.
        let is_json =
            |row: usize| rows.get(row).is_some_and(|row| row.non_empty_texts().all(|text| text.starts_with("{\"")));
        let json_row = (index + 1..index + 3).find(|&row| is_current && is_json(row) && !is_json(row + 1));
        Ok(HeaderPosition {
            name_rows: vec![index],
            data_start: json_row.unwrap_or(index + usize::from(has_units)) + 1,
        })
    }

    fn find_first_numeric_row(&self) -> usize {
        let rows = &self.sample.rows;
        let find_row_after_names =
            || (0..rows.len()).find(|&index| self.has_header_shape(index)).map_or(0, |index| index + 1);
        // The row after the preamble is its last line or the header.
        let first = self.sample.preamble_length;
        let is_full_width = |index: usize| first == 0 || rows[index].texts.len() == self.span;
        let start = (first..rows.len())
            .find(|&index| is_full_width(index) && self.is_data(&rows[index]))
            .unwrap_or_else(find_row_after_names);
        // Metadata above a table can look like data ("Rows,344"), but is narrower or followed by a blank line.
        let is_late_header = |&index: &usize| {
            let is_detached = self.follows_blank_line(index)
                || rows[..index].iter().all(|row| row.non_empty_texts().count() < self.used_columns.len());
            is_detached
                && self.has_header_shape(index)
                && self.count_texts(&rows[index]) == self.numeric_columns.len().max(1)
        };
        let late_header = (start..rows.len().div_ceil(2).min(20)).find(is_late_header);
        late_header.filter(|&index| !self.interrupts_data(start, index)).map_or(start, |index| index + 1)
    }

    /// Whether the rows from `start` are the table itself, so that the row at `index` is malformed data within it.
    fn interrupts_data(&self, start: usize, index: usize) -> bool {
        let rows = &self.sample.rows;
        let is_numeric =
            |row: &&Row| !row.cells.contains(&Cell::Text) && row.non_empty_texts().count() >= self.used_columns.len();
        let has_header = start > 0 && self.has_header_shape(start - 1);
        !self.numeric_columns.is_empty()
            && (rows[start..index].iter().filter(is_numeric).count() + usize::from(has_header) > 1
                || self.shares_label(&rows[index]))
    }

    /// Whether `row` is a data row with text in a numeric column.
    fn is_malformed_data(&self, row: &Row) -> bool {
        let numeric_texts = || self.numeric_columns.iter().map(|&column| row.text(column));
        let contains_number = |text: &str| text.split([' ', '~', '<', '>']).any(|part| Cell::parse(part).is_number());
        let is_malformed_number = |text: &str| {
            let is_infinite = text.parse::<f64>().is_ok();
            is_infinite || contains_number(text) || text.starts_with(|c: char| c.is_ascii_digit() || "#?".contains(c))
        };
        if self.count_texts(row) == 0 || self.shares_label(row) {
            return true;
        }
        if self.version == Version::V1 {
            return numeric_texts().any(is_malformed_number);
        }
        let has_date_like_body = |column: &usize| {
            let is_date = |row: &Row| row.cell(*column) == Cell::Text && parse_temporal(row.text(*column)).is_some();
            !self.numeric_columns.contains(column) && is_date(row) && self.sample.body().iter().take(3).all(is_date)
        };
        // A name or a survey question may contain a number, but then the row is text in every numeric column.
        let is_all_text = self.numeric_columns.len() > 1 && self.count_texts(row) == self.numeric_columns.len();
        let is_censored_or_error = |text: &str| text.starts_with(['<', '>', '#']) || text.parse::<f64>().is_ok();
        self.used_columns.iter().any(has_date_like_body)
            || numeric_texts().all(is_placeholder) && !is_unit_row(row)
            || if is_all_text {
                numeric_texts().all(is_censored_or_error)
            } else {
                numeric_texts().any(is_malformed_number)
            }
    }

    /// Handles two or more adjacent header rows among `candidates`: group labels, names, units and descriptions.
    fn locate_stacked_header(&self, candidates: &[usize]) -> Option<HeaderPosition> {
        let rows = &self.sample.rows;
        let is_header = |index: usize| candidates.contains(&index) && !self.is_malformed_data(&rows[index]);
        let last = candidates.iter().copied().rfind(|&index| is_header(index))?;
        let mut first = last;
        while first > 0 && is_header(first - 1) {
            // An empty row can lie within a header, if the rows below it leave a column unnamed.
            let is_unnamed = |&column: &usize| rows[first..=last].iter().all(|row| row.text(column).is_empty());
            let max_blank_line_count =
                u32::from(self.numeric_columns.iter().filter(|&&column| column > 0).any(is_unnamed));
            if self.count_blank_lines_above(first) > max_blank_line_count {
                break;
            }
            first -= 1;
        }
        let name_rows: Vec<_> = (first..=last).filter(|&index| !is_unit_row(&rows[index])).collect();
        if name_rows.len() < 2 {
            return None;
        }
        let complete_rows: Vec<_> =
            name_rows.iter().copied().filter(|&index| self.has_distinct_names(&rows[index])).collect();
        // A title can have as many cells as a narrow or space-separated table has columns.
        let may_be_title = |index: usize| {
            let row = &rows[index];
            self.used_columns.len() < 3
                || self.separator == Some(Separator::Space)
                || row.has_space_after_separator
                || row.text(0).ends_with(':')
        };
        let chosen_row = match complete_rows[..] {
            [top, ..] if may_be_title(top) => {
                complete_rows.iter().copied().rfind(|&index| index == top || !is_description_row(&rows[index]))
            }
            [top, ..] => Some(top),
            [] => None,
        };
        let corner = self.used_columns.first().copied().unwrap_or(0);
        let mut name_rows = match chosen_row {
            // The row above supplies the first column's name.
            Some(index) if index > first && rows[index].text(corner).is_empty() => vec![index - 1, index],
            Some(index) => vec![index],
            None => name_rows,
        };
        // pandas writes the index's name on a row of its own below stacked names.
        let is_index_name = |row: &Row| row.extent() == 1 && row.cell(0) == Cell::Text && rows[last].text(0).is_empty();
        let has_extra_row = rows.get(last + 1).is_some_and(|row| is_index_name(row) || is_unit_row(row));
        name_rows.extend(rows.get(last + 1).is_some_and(is_index_name).then_some(last + 1));
        Some(HeaderPosition { name_rows, data_start: last + 1 + usize::from(has_extra_row) })
    }

    /// Tests whether the row at `start`, which is mostly numbers, names its columns by years or by sequence numbers.
    fn locate_numeric_header(&self, start: usize, options: &Options) -> Result<Option<HeaderPosition>, Message> {
        let rows = &self.sample.rows;
        // Metadata lines with a number may precede such a header, so the first full-width row is tested.
        let is_full_width = |&index: &usize| 2 * rows[index].non_empty_texts().count() > self.used_columns.len();
        let Some(index) = (start..rows.len().saturating_sub(1)).take(10).find(is_full_width) else { return Ok(None) };
        let (row, body) = (&rows[index], &rows[index + 1..]);
        let header_above = (0..index)
            .rev()
            .take_while(|&above| !self.follows_blank_line(above + 1))
            .find(|&above| self.has_header_shape(above));
        let is_named = |above: usize| {
            self.has_distinct_names(&rows[above])
                || self.numeric_columns.iter().all(|&column| !rows[above].text(column).is_empty())
                    && row.cell(0).is_number()
        };
        let columns: Vec<_> = (0..row.cells.len()).filter(|&column| row.cell(column).is_number()).collect();
        let to_integer = |cell| if let Cell::Plain(value) = cell { Some(value) } else { None };
        let Some(numbers) = columns.iter().map(|&column| to_integer(row.cell(column))).collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        let has_labels = columns.first().is_some_and(|&column| column > 0);
        let labels_recur = || {
            (0..columns[0]).any(|column| {
                !row.text(column).is_empty() && body.iter().any(|other| other.text(column) == row.text(column))
            })
        };
        if !has_labels || header_above.is_some_and(is_named) || labels_recur() {
            return Ok(None);
        }
        let list_steps = || numbers.windows(2).map(|pair| pair[1] - pair[0]);
        let is_consecutive = list_steps().all(|step| step == 1.0);
        let are_years = numbers.iter().all(|year| YEARS.contains(year)) && list_steps().all(|step| step.abs() <= 50.0);
        let body_cells = || {
            body.iter()
                .flat_map(|other| columns.iter().map(|&column| other.cell(column)))
                .filter(|cell| cell.is_number())
        };
        let year_count =
            body_cells().filter(|&cell| to_integer(cell).is_some_and(|value| YEARS.contains(&value))).count();
        let has_body_of_years = 2 * year_count > body_cells().count();
        if are_years && numbers.len() > 1 && (!has_body_of_years || is_consecutive && numbers.len() > 2) {
            let needs_group_labels = !self.has_distinct_names(row) || row.text(0).is_empty();
            let name_rows = header_above.filter(|_| needs_group_labels).into_iter().chain([index]).collect();
            return Ok(Some(HeaderPosition { name_rows, data_start: index + 1 }));
        }
        let has_text_over_numbers = self.numeric_columns.first() == Some(&0) && row.cell(0) == Cell::Text;
        let is_plausible = are_years && (year_count == 0 || is_consecutive && numbers.len() > 1)
            || is_consecutive && numbers.len() > 2 && numbers[0] <= 1.0 && row.cell(0) == Cell::Text
            || has_text_over_numbers && numbers.len() > 1 && list_steps().all(|step| step > 0.0);
        if !is_plausible || header_above.is_some() {
            return Ok(None);
        }
        match options.header {
            None => Err(Message::at(Key::AmbiguousHeader, row.line, &row.join_texts())),
            Some(_) => Ok(Some(HeaderPosition::at(index))),
        }
    }

    /// Handles a table with no row of text above its data, whose first row may still be a header of numbers.
    fn locate_without_names(&self, start: usize, options: &Options) -> Result<HeaderPosition, Message> {
        let rows = &self.sample.rows;
        let Some((first, rest)) = rows[start..].split_first() else { return Ok(HeaderPosition::without_header(start)) };
        let is_sequence = |skip: usize, origin: f64| {
            first.extent() > skip
                && (skip..first.extent())
                    .all(|column| first.cell(column) == Cell::Plain(origin + (column - skip) as f64))
        };
        let is_pandas = first.text(0).is_empty() && is_sequence(1, 0.0);
        let is_year_sequence = |skip: usize| matches!(first.cell(skip), Cell::Plain(year) if YEARS.contains(&year) && is_sequence(skip, year));
        if is_pandas || first.extent() > 2 && !first.cell(0).is_number() && is_year_sequence(1) {
            return Ok(HeaderPosition::at(start));
        }
        if options.header.is_none() {
            // By default pandas names its columns 0, 1, …
            let is_float_column = |column: usize| {
                let texts = || rest.iter().map(|row| row.text(column)).filter(|text| !text.is_empty());
                // A typed list may also start with 0, but does not have long or zero fractions.
                let is_machine_formatted = |text: &str| self.extent > 1 || text.len() > 8 || text.ends_with(".0");
                texts().all(|text| text.contains('.')) && texts().any(is_machine_formatted)
            };
            let is_numbered = is_sequence(0, 0.0) || first.extent() > 1 && is_year_sequence(0);
            let is_long_year_sequence = self.version == Version::Current && first.extent() > 2 && is_year_sequence(0);
            if is_long_year_sequence || is_numbered && self.numeric_columns.iter().copied().any(is_float_column) {
                return Err(Message::at(Key::AmbiguousHeader, first.line, &first.join_texts()));
            }
            // Too few names: decimal commas have split the cells.
            let above = start.checked_sub(1).map(|index| &rows[index]).filter(|_| !self.follows_blank_line(start));
            let is_names = |row: &&Row| {
                self.separator == Some(Separator::Comma)
                    && row.non_empty_texts().count() > 1
                    && !row.has_space_after_separator
            };
            if let Some(names) = above.filter(is_names) {
                if first.extent() <= names.extent() {
                    return Ok(HeaderPosition::at(start - 1));
                }
                return Err(Message::at(Key::UnevenRow, first.line, "")
                    .count(first.extent())
                    .limit(names.extent() as f64));
            }
        }
        // Leading rows of missing cells are data.
        let missing_row_count = rows[..start].iter().rev().take_while(|row| !row.cells.contains(&Cell::Text)).count();
        Ok(HeaderPosition::without_header(start - missing_row_count))
    }
}
