//! Accumulates one column's cells, with the counts from which its type and decimal mark are inferred.

use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use crate::cell::{Cell, UNCOMPUTED_FORMULA, is_placeholder, strip_negative_mark, strip_percent_sign};
use crate::message::Occurrences;
use crate::options::Version;
use crate::{Decimal, Key, Message, MissingPolicy, Options, Separator, Values};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ColumnType {
    Numbers(Decimal),
    Text,
}

impl Default for ColumnType {
    fn default() -> Self {
        Self::Numbers(Decimal::Point)
    }
}

/// Counts of a column's cells by class, independent of its [`ColumnType`]. The pairs are indexed by [`Decimal`].
#[derive(Default)]
pub(crate) struct ColumnProfile {
    plain_count: usize,
    max_plain_magnitude: f64,
    text_count: usize,
    /// Text cells such as `-`.
    placeholder_count: usize,
    marked: [Occurrences; 2],
    ambiguous: [Occurrences; 2],
    /// The largest magnitude among the ambiguous cells, read as decimals.
    max_ambiguous_magnitude: f64,
    has_ambiguous_trailing_zero: bool,
}

impl ColumnProfile {
    /// How many cells are numbers with a decimal point only, and with a decimal comma only.
    pub fn mark_counts(&self) -> [usize; 2] {
        [self.marked[0].count, self.marked[1].count]
    }

    fn ambiguous_counts(&self) -> [usize; 2] {
        [self.ambiguous[0].count, self.ambiguous[1].count]
    }

    pub fn is_empty(&self) -> bool {
        self.text_count + self.number_count() == 0
    }

    fn number_count(&self) -> usize {
        self.plain_count + self.mark_counts().iter().chain(&self.ambiguous_counts()).sum::<usize>()
    }

    /// Whether the column looks like `12.500` beside `950`: every integer is too small to need a thousands separator,
    /// and either decimals would be padded inconsistently or an integer exceeds them all.
    fn resembles_grouped_integers(&self) -> bool {
        let magnitude = self.max_plain_magnitude;
        (10.0..1000.0).contains(&magnitude)
            && (self.has_ambiguous_trailing_zero || magnitude >= 100.0 && magnitude > self.max_ambiguous_magnitude)
    }

    /// `table_mark_counts` is the sum of [`Self::mark_counts`] over all columns.
    pub fn infer_type(
        &self,
        table_mark_counts: [usize; 2],
        options: &Options,
        separator: Option<Separator>,
    ) -> Result<ColumnType, Message> {
        let [with_point, with_comma] = self.ambiguous_counts();
        // One mistyped cell must not turn a column of decimals into thousands.
        let infer_mark = |[point, comma]: [usize; 2]| {
            let by_point = (point > comma && point * 10 >= with_comma).then_some(Decimal::Point);
            by_point.or((comma > point && comma * 10 >= with_point).then_some(Decimal::Comma))
        };
        let conventional_mark = match separator {
            // Semicolons are used where the comma is the decimal mark.
            Some(Separator::Semicolon) => (with_comma > 0).then_some(Decimal::Comma),
            // Here a comma within a number was quoted, as spreadsheets do for thousands.
            Some(Separator::Comma) | None => Some(Decimal::Point),
            _ => (with_comma == 0).then_some(Decimal::Point),
        }
        .filter(|&mark| {
            options.version() == Version::V1
                || self.ambiguous[mark as usize].count == 0
                || !self.resembles_grouped_integers()
        });
        let number_count = self.number_count();
        if self.text_count - self.placeholder_count > number_count || self.text_count > 0 && number_count == 0 {
            Ok(ColumnType::Text)
        } else if with_point + with_comma == 0 {
            Ok(ColumnType::Numbers(infer_mark(self.mark_counts()).or(options.decimal).unwrap_or_default()))
        } else {
            let detected_mark = infer_mark(self.mark_counts()).or(infer_mark(table_mark_counts)).or(conventional_mark);
            options.decimal.or(detected_mark).map(ColumnType::Numbers).ok_or_else(|| {
                let example = self.ambiguous.iter().find_map(|cells| cells.to_message(Key::AmbiguousDecimal));
                example.unwrap_or(Message::new(Key::AmbiguousDecimal))
            })
        }
    }

    /// Notes on what was assumed in parsing the numbers with the decimal `mark`.
    pub fn list_assumptions(&self, mark: Decimal, separator: Option<Separator>) -> impl Iterator<Item = Message> {
        let is_guess = self.mark_counts()[0] == 0 && matches!(separator, Some(Separator::Tab | Separator::None));
        let decimal = match mark {
            Decimal::Comma => {
                self.marked[1].to_message(Key::DecimalComma).or(self.ambiguous[1].to_message(Key::DecimalComma))
            }
            Decimal::Point => self.ambiguous[0].to_message(Key::DecimalPoint).filter(|_| is_guess),
        };
        decimal.into_iter().chain(self.ambiguous[1 - mark as usize].to_message(Key::Thousands))
    }
}

#[derive(Default)]
pub(crate) struct ColumnBuilder {
    pub column_type: ColumnType,
    pub profile: ColumnProfile,
    pub non_numeric: Occurrences,
    pub uncomputed_formulas: Occurrences,
    pub percentages: Occurrences,
    pub marked_negatives: Occurrences,
    /// Cells that are exactly `NA`.
    pub na_cells: Occurrences,
    na_rows: Vec<usize>,
    numbers: Vec<f64>,
    labels: IndexSet<String>,
    codes: Vec<u32>,
}

impl ColumnBuilder {
    pub fn new(column_type: ColumnType) -> Self {
        Self { column_type, ..Self::default() }
    }

    /// Rows that are never set stay missing.
    #[inline]
    pub fn set_cell(&mut self, row: usize, line: u32, text: &str, version: Version) -> Cell {
        let cell = Cell::parse_as(text, version);
        let profile = &mut self.profile;
        match cell {
            Cell::Missing => {
                self.set_missing(row, line, text, version);
                return cell;
            }
            Cell::Plain(value) => {
                profile.plain_count += 1;
                if value.abs() > profile.max_plain_magnitude {
                    profile.max_plain_magnitude = value.abs();
                }
            }
            Cell::Text => {
                profile.text_count += 1;
                profile.placeholder_count += usize::from(is_placeholder(text));
            }
            Cell::Marked(mark, _) => profile.marked[mark as usize].add(line, text),
            Cell::Ambiguous { written, fraction, .. } => {
                profile.ambiguous[written as usize].add(line, text);
                profile.has_ambiguous_trailing_zero |= text.ends_with('0');
                if fraction.abs() > profile.max_ambiguous_magnitude {
                    profile.max_ambiguous_magnitude = fraction.abs();
                }
            }
        }
        match self.column_type {
            ColumnType::Numbers(mark) => self.set_number(row, line, text, cell, mark),
            ColumnType::Text => self.set_label(row, text),
        }
        cell
    }

    #[inline]
    fn set_number(&mut self, row: usize, line: u32, text: &str, cell: Cell, mark: Decimal) {
        let value = match cell {
            Cell::Plain(value) => value,
            Cell::Marked(written, value) | Cell::Ambiguous { written, fraction: value, .. } if written == mark => value,
            Cell::Ambiguous { grouped, .. } => grouped,
            _ => return self.non_numeric.add(line, text),
        };
        let bytes = text.as_bytes();
        if !bytes[bytes.len() - 1].is_ascii_digit() || !bytes[0].is_ascii() {
            let magnitude = strip_negative_mark(text);
            if magnitude.is_some() {
                self.marked_negatives.add(line, text);
            }
            if strip_percent_sign(magnitude.unwrap_or(text)).is_some() {
                self.percentages.add(line, text);
            }
        }
        if self.numbers.len() < row {
            self.numbers.resize(row, f64::NAN);
        }
        self.numbers.push(value);
    }

    fn set_missing(&mut self, row: usize, line: u32, text: &str, version: Version) {
        let is_text_column = self.column_type == ColumnType::Text && version == Version::Current;
        match text {
            UNCOMPUTED_FORMULA => self.uncomputed_formulas.add(line, ""),
            "NA" => {
                self.na_cells.add(line, text);
                self.na_rows.extend(is_text_column.then_some(row));
            }
            // Sodium, a personal name and a significance level: no program writes a missing label like these.
            "Na" | "Nan" | "***" if is_text_column => self.set_label(row, text),
            _ => {}
        }
    }

    fn set_label(&mut self, row: usize, text: &str) {
        // Composed and decomposed accents are the same label.
        let code = self.labels.get_index_of(text).unwrap_or_else(|| self.labels.insert_full(text.nfc().collect()).0);
        self.codes.resize(row, Values::MISSING);
        self.codes.push(code as u32);
    }

    /// Whether `NA` occurs among short upper-case codes, where it may mean North America or Namibia.
    pub fn may_have_na_label(&self) -> bool {
        let is_code =
            |label: &String| (2..=5).contains(&label.len()) && label.bytes().all(|byte| byte.is_ascii_uppercase());
        let has_two_letter_code = || self.labels.iter().any(|label| label.len() == 2 && label != "NO");
        !self.na_rows.is_empty()
            && self.labels.iter().all(is_code)
            && (has_two_letter_code() || self.labels.contains("EMEA"))
    }

    pub fn into_values(mut self, row_count: usize, na_policy: MissingPolicy) -> Values {
        if self.column_type == ColumnType::Text {
            self.codes.resize(row_count, Values::MISSING);
            if na_policy == MissingPolicy::Value {
                for row in self.na_rows {
                    self.codes[row] = self.labels.insert_full("NA".to_owned()).0 as u32;
                }
            }
            Values::Text { labels: self.labels.into_iter().collect(), codes: self.codes }
        } else {
            self.numbers.resize(row_count, f64::NAN);
            self.numbers.shrink_to_fit();
            Values::Numbers(self.numbers)
        }
    }
}
