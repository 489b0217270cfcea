//! Options that override detection and resolve ambiguities.

use serde::Deserialize;

/// An unset option is detected from the file.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Options {
    /// The text encoding. A byte-order mark takes precedence.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub encoding: Option<Charset>,
    /// Biases encoding detection toward Japanese encodings, which short texts do not identify.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub expect_japanese: Option<bool>,
    /// The cell separator.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub separator: Option<Separator>,
    /// The decimal mark in numbers such as 1,234 and 1.234.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub decimal: Option<Decimal>,
    /// Whether the table's first row holds the names of its columns.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub header: Option<bool>,
    /// Whether lines are rows, or all values make one column.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub shape: Option<Shape>,
    /// The name of a workbook's sheet.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub sheet: Option<String>,
    /// The path of a file in a zip archive.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub file: Option<String>,
    /// Whether rows that may be totals, means or other statistics of the remaining rows are data.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub summary_rows: Option<RowPolicy>,
    /// Whether a worksheet's hidden rows are data.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub hidden_rows: Option<RowPolicy>,
    /// Lines, from 1, that are read as data even if they would be skipped.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub keep_lines: Option<Vec<u32>>,
    /// The meaning of outlying codes such as -99.99 and 9999.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub missing_codes: Option<MissingPolicy>,
    /// The meaning of `NA` in a column of short upper-case codes.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub na_labels: Option<MissingPolicy>,
    /// The field order of dates such as 01/02/2024.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub date_order: Option<DateOrder>,
    /// Whether a column of frequencies repeats each row's outcome in a dataset.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub frequencies: Option<FrequencyPolicy>,
    /// Whether to fill [`crate::Table::records`] and [`crate::Dataset::rows`].
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub keep_records: Option<bool>,
    /// 1 reproduces the values that version 1 of the reader gave. Files stored by that version need it, because
    /// links identify them by a checksum of those values.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub reader_version: Option<u32>,
}

impl Options {
    pub(crate) fn version(&self) -> Version {
        if self.reader_version == Some(1) { Version::V1 } else { Version::Current }
    }
}

/// The set of detection rules to apply; see [`Options::reader_version`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    V1,
    Current,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum RowPolicy {
    Skip,
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum MissingPolicy {
    Missing,
    Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum FrequencyPolicy {
    Expand,
    Ignore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub enum Charset {
    #[serde(rename = "utf-8")]
    Utf8,
    #[serde(rename = "utf-16le")]
    Utf16,
    #[serde(rename = "shift_jis")]
    ShiftJis,
    #[serde(rename = "windows-1252")]
    Windows1252,
}

impl Charset {
    pub(crate) fn encoding(self) -> &'static encoding_rs::Encoding {
        match self {
            Self::Utf8 => encoding_rs::UTF_8,
            Self::Utf16 => encoding_rs::UTF_16LE,
            Self::ShiftJis => encoding_rs::SHIFT_JIS,
            Self::Windows1252 => encoding_rs::WINDOWS_1252,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub enum Separator {
    #[serde(rename = "\t")]
    Tab,
    #[serde(rename = ";")]
    Semicolon,
    #[serde(rename = ",")]
    Comma,
    #[serde(rename = "|")]
    Bar,
    /// Any run of spaces and tabs.
    #[serde(rename = " ")]
    Space,
    /// Each line is one cell.
    #[serde(rename = "none")]
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub enum Decimal {
    #[default]
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Table,
    List,
}
