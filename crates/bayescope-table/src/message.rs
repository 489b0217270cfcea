//! Errors, questions and notes as a key with arguments, which the caller localizes.

use serde::Serialize;

/// The kind of a [`Message`]. The serialized names are public and stable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Key {
    // The file cannot be read.
    NoRows,
    NotText,
    OtherFormat,
    #[serde(rename = "broken-workbook")]
    CorruptArchive,
    NoSuchSheet,
    NoSuchFile,
    UnclosedQuote,
    UnevenRow,
    TooManyBytes,
    TooManyRows,
    TooManyColumns,
    TooManyCells,
    /// Reported by the caller, after an allocation has failed.
    OutOfMemory,
    // The file is ambiguous, and an option resolves the ambiguity.
    AmbiguousDecimal,
    AmbiguousComma,
    AmbiguousShape,
    AmbiguousHeader,
    AmbiguousSummary,
    AmbiguousMissingCode,
    AmbiguousNa,
    AmbiguousDate,
    AmbiguousFrequencies,
    // The selected columns do not satisfy the schema.
    UncomputedFormula,
    TooManyObservations,
    TooFewColumns,
    TooManyChosen,
    NoSuchColumn,
    NoCompleteRows,
    NotNumber,
    NotDate,
    NotCount,
    NotBinary,
    NotCategory,
    CountTooLarge,
    NumberTooLarge,
    OneCategory,
    OneGroup,
    NoSpreadInGroups,
    TooManyCategories,
    // Text gives no corpus. These are reported by the caller, which finds the words.
    NotPlainText,
    NoTextColumn,
    NoWords,
    TooManyWords,
    TooManyDocuments,
    // Notes on skipped input and on assumptions.
    NonNumericCell,
    SkippedLines,
    SummaryRows,
    HiddenRows,
    HiddenColumn,
    MissingCode,
    MarkedNegative,
    FrequenciesExpanded,
    ColumnsAsGroups,
    GroupsSummarized,
    CountsPivoted,
    VariablesStacked,
    DecimalYears,
    FileChosen,
    NoHeader,
    HeaderAssumed,
    ReadAsList,
    CommaSeparates,
    DecimalComma,
    DecimalPoint,
    Thousands,
    Percent,
    ShortRow,
    MultilineCell,
    SimilarLabel,
    Undecodable,
    EncodingGuessed,
    SheetChosen,
}

/// A key, with the arguments that it uses.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Message {
    pub key: Key,
    /// The line of the file, or the row of the sheet, from 1. It is 0 if no line applies.
    pub line: u32,
    /// The column's name or, if it has none, its position from 1.
    pub column: String,
    /// The offending text, truncated to 60 characters.
    pub value: String,
    pub count: usize,
    pub limit: f64,
}

impl Message {
    pub(crate) fn new(key: Key) -> Self {
        Self { key, line: 0, column: String::new(), value: String::new(), count: 0, limit: 0.0 }
    }

    pub(crate) fn at(key: Key, line: u32, value: &str) -> Self {
        Self { line, value: truncate(value), ..Self::new(key) }
    }

    pub(crate) fn column(self, name: &str, index: usize) -> Self {
        Self { column: if name.is_empty() { (index + 1).to_string() } else { truncate(name) }, ..self }
    }

    pub(crate) fn count(self, count: usize) -> Self {
        Self { count, ..self }
    }

    pub(crate) fn limit(self, limit: f64) -> Self {
        Self { limit, ..self }
    }
}

pub(crate) fn truncate(text: &str) -> String {
    text.char_indices().nth(60).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// An occurrence count, with the line and text of the first occurrence.
#[derive(Clone, Debug, Default)]
pub(crate) struct Occurrences {
    pub count: usize,
    line: u32,
    value: String,
}

impl Occurrences {
    pub fn add(&mut self, line: u32, value: &str) {
        if self.count == 0 {
            self.line = line;
            self.value = truncate(value);
        }
        self.count += 1;
    }

    pub fn to_message(&self, key: Key) -> Option<Message> {
        (self.count > 0).then(|| Message::at(key, self.line, &self.value).count(self.count))
    }
}
