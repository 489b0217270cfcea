//! A parsed table.

use serde::Serialize;

use crate::message::{Message, truncate};
use crate::options::Options;
use crate::records::Records;

#[derive(Debug)]
pub struct Table {
    /// At least one.
    pub columns: Vec<Column>,
    /// At least one.
    pub row_count: usize,
    pub has_header: bool,
    /// Notes on skipped input and on assumptions.
    pub notes: Vec<Message>,
    /// An unresolved ambiguity about rows, which are kept until an option resolves it.
    pub question: Option<Message>,
    /// The first lines that were skipped for each reason, in file order. `Options::keep_lines` restores them.
    pub skipped_lines: Vec<SkippedLine>,
    /// A workbook's sheets.
    pub sheets: Vec<String>,
    /// The tables in a zip archive.
    pub files: Vec<String>,
    /// Whether a column's numbers are written with a decimal comma.
    pub has_decimal_comma: bool,
    /// Every row of the file as text, if `Options::keep_records` is set.
    pub records: Option<Records>,
    pub(crate) lines: LineMap,
    pub(crate) options: Options,
}

impl Table {
    /// The line of the file, from 1, that `row` came from.
    pub fn line(&self, row: usize) -> u32 {
        self.lines.get(row)
    }

    /// The first unresolved ambiguity about the rows or about any column.
    pub fn first_question(&self) -> Option<&Message> {
        self.question.iter().chain(self.columns.iter().filter_map(|column| column.question.as_ref())).next()
    }

    /// The non-missing cells of `row`, separated by spaces.
    pub(crate) fn format_row(&self, row: usize) -> String {
        let cells = self.columns.iter().map(|column| column.values.format_cell(row));
        cells.filter(|text| !text.is_empty()).take(30).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum SkipReason {
    /// A title, comment, row of units, repeated header or footnote.
    Annotation,
    Summary,
    Hidden,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SkippedLine {
    pub line: u32,
    pub reason: SkipReason,
    /// The line's cells, truncated.
    pub text: String,
}

#[derive(Debug)]
pub struct Column {
    /// Empty if the file gives none.
    pub name: String,
    pub values: Values,
    pub is_hidden: bool,
    /// The first non-numeric cell or uncomputed formula in the column, with their count. Such cells are missing.
    pub invalid_cell: Option<Message>,
    /// An unresolved ambiguity about the column's values.
    pub question: Option<Message>,
}

#[derive(Debug, PartialEq)]
pub enum Values {
    /// NaN for a missing cell; otherwise finite.
    Numbers(Vec<f64>),
    /// Each cell as an index into `labels`, or [`Values::MISSING`].
    Text { labels: Vec<String>, codes: Vec<u32> },
}

impl Values {
    pub const MISSING: u32 = u32::MAX;

    pub fn is_missing(&self, row: usize) -> bool {
        match self {
            Self::Numbers(numbers) => numbers[row].is_nan(),
            Self::Text { codes, .. } => codes[row] == Self::MISSING,
        }
    }

    pub(crate) fn as_numbers(&self) -> Option<&[f64]> {
        match self {
            Self::Numbers(numbers) => Some(numbers),
            Self::Text { .. } => None,
        }
    }

    /// The text at `row`, or `None` for a missing cell or a numeric column.
    pub(crate) fn label(&self, row: usize) -> Option<&str> {
        match self {
            Self::Numbers(_) => None,
            Self::Text { labels, codes } => labels.get(codes[row] as usize).map(String::as_str),
        }
    }

    /// A cell for display: empty if it is missing, and truncated if it is long.
    pub fn format_cell(&self, row: usize) -> String {
        if self.is_missing(row) {
            return String::new();
        }
        match self {
            Self::Numbers(numbers) => format_number(numbers[row]),
            Self::Text { labels, codes } => truncate(&labels[codes[row] as usize]),
        }
    }
}

pub(crate) fn format_number(value: f64) -> String {
    if value == 0.0 || (1e-6..1e16).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

/// Maps rows to lines. It stores a `(row, line)` pair only where the offset between them changes.
#[derive(Debug, Default)]
pub(crate) struct LineMap(Vec<(u32, u32)>);

impl LineMap {
    pub fn push(&mut self, row: usize, line: u32) {
        if self.0.last().is_none_or(|&(from_row, from_line)| from_line + (row as u32 - from_row) != line) {
            self.0.push((row as u32, line));
        }
    }

    pub fn get(&self, row: usize) -> u32 {
        let (from_row, from_line) = self.0[self.0.partition_point(|&(from, _)| from as usize <= row) - 1];
        from_line + (row as u32 - from_row)
    }
}
