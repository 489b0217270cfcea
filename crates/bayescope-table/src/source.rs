//! Rows of text cells from any format, and the sample of them from which the layout is detected.

use std::ops::ControlFlow;

use crate::Message;
use crate::cell::{Cell, trim};
use crate::options::Version;

/// One row that is not blank.
pub(crate) struct Record<'a> {
    pub cells: &'a [&'a str],
    pub line: u32,
    /// More than one if a quoted cell contains a line break.
    pub line_count: u32,
    pub starts_quoted: bool,
    /// The fraction of the source that precedes the row.
    pub progress: f64,
}

pub(crate) type RecordVisitor<'a> = dyn FnMut(&Record) -> Result<ControlFlow<()>, Message> + 'a;

/// Rows that can be scanned repeatedly.
pub(crate) trait Source {
    fn scan(&mut self, visit: &mut RecordVisitor) -> Result<(), Message>;

    fn hidden_ranges(&self) -> HiddenRanges {
        HiddenRanges::default()
    }
}

/// A worksheet's hidden rows and columns, as inclusive ranges of indices from 0 in ascending order.
#[derive(Clone, Default)]
pub(crate) struct HiddenRanges {
    pub rows: Vec<(u32, u32)>,
    pub columns: Vec<(u32, u32)>,
}

impl HiddenRanges {
    pub fn contains_line(&self, line: u32) -> bool {
        !self.rows.is_empty() && contains_index(&self.rows, line - 1)
    }

    pub fn contains_column(&self, index: usize) -> bool {
        contains_index(&self.columns, index as u32)
    }
}

fn contains_index(ranges: &[(u32, u32)], index: u32) -> bool {
    ranges.get(ranges.partition_point(|&(_, last)| last < index)).is_some_and(|&(first, _)| first <= index)
}

/// A minus sign may come first if the second cell ends with a digit: `-1 means unknown` alone is a footnote.
#[inline]
pub(crate) fn starts_with_digit(cells: &[&str]) -> bool {
    let Some(first) = cells.iter().map(|cell| cell.as_bytes()).find(|bytes| !bytes.is_empty()) else { return false };
    let may_have_sign =
        cells.len() > 1 && !cells[0].is_empty() && cells[1].as_bytes().last().is_some_and(u8::is_ascii_digit);
    // Signs vary from row to row, so a branch on them would often be mispredicted.
    first.get(usize::from(may_have_sign) * usize::from(first[0] == b'-')).is_some_and(u8::is_ascii_digit)
}

pub(crate) fn to_owned_cells(cells: &[&str]) -> Vec<String> {
    cells.iter().map(|&cell| cell.to_owned()).collect()
}

pub(crate) fn borrow_cells(cells: &[String]) -> Vec<&str> {
    cells.iter().map(String::as_str).collect()
}

/// Spreadsheet errors, `#1` and `% of GDP,3.4` start with a comment character too, but are cells.
pub(crate) fn is_comment_or_markup(cells: &[&str]) -> bool {
    let first = trim(cells[0]);
    if starts_with_digit(cells) {
        return false;
    }
    let has_number = || cells.iter().skip(1).any(|cell| Cell::parse(trim(cell)).is_number());
    match first.as_bytes().first() {
        Some(b'#') => {
            let is_error = first == "#N/A" || first == "#NA" || first.ends_with(['!', '?']) && !first.contains(' ');
            !is_error && (first == "#" || first.contains(' ') || !has_number())
        }
        Some(b'%') => first == "%" || first.starts_with("%%") || !has_number(),
        Some(b'`') => first.starts_with("```"),
        Some(b's') => first.starts_with("sep="),
        _ => {
            cells.iter().all(|cell| cell.bytes().all(|byte| b"-=:+ ".contains(&byte)))
                && ["---", "==="].into_iter().any(|rule| cells.concat().contains(rule))
        }
    }
}

#[derive(Clone)]
pub(crate) struct Row {
    pub line: u32,
    /// The line after the row's last.
    pub end_line: u32,
    pub starts_quoted: bool,
    pub has_space_after_separator: bool,
    pub texts: Vec<String>,
    pub cells: Vec<Cell>,
}

impl Row {
    fn new(record: &Record, version: Version) -> Self {
        // One cell past the limit suffices to reject the table.
        let texts: Vec<_> =
            record.cells.iter().take(crate::limits::MAX_COLUMNS + 2).map(|cell| trim(cell).to_owned()).collect();
        let mut cells: Vec<_> = texts.iter().map(|text| Cell::parse_as(text, version)).collect();
        // "(1), (2), (3)" numbers the columns; these are not negatives.
        let is_column_number = |(text, number): (&String, u32)| *text == format!("({number})");
        let numbered_texts = || texts.iter().skip_while(|text| !text.starts_with('('));
        if numbered_texts().count() > 1 && numbered_texts().zip(1..).all(is_column_number) {
            cells.iter_mut().filter(|cell| cell.is_number()).for_each(|cell| *cell = Cell::Text);
        }
        let line_count = if version == Version::V1 { 1 } else { record.line_count };
        Self {
            line: record.line,
            end_line: record.line.saturating_add(line_count),
            starts_quoted: record.starts_quoted,
            has_space_after_separator: record.cells.iter().skip(1).any(|cell| cell.starts_with(' ')),
            texts,
            cells,
        }
    }

    pub fn text(&self, column: usize) -> &str {
        self.texts.get(column).map_or("", String::as_str)
    }

    pub fn cell(&self, column: usize) -> Cell {
        self.cells.get(column).copied().unwrap_or(Cell::Missing)
    }

    pub fn non_empty_texts(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(String::as_str).filter(|text| !text.is_empty())
    }

    /// The number of cells up to the last that is not empty.
    pub fn extent(&self) -> usize {
        self.texts.iter().rposition(|text| !text.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn join_texts(&self) -> String {
        self.non_empty_texts().collect::<Vec<_>>().join(", ")
    }

    pub fn has_number(&self) -> bool {
        self.cells.iter().any(|cell| cell.is_number())
    }
}

/// The first rows of a source.
#[derive(Default)]
pub(crate) struct Sample {
    pub rows: Vec<Row>,
    /// The last two non-empty comments above `rows`. `NumPy` and many agencies write the header there.
    pub comments: Vec<Row>,
    /// The number of leading `rows` that are prose, with a different cell count from the numeric rows below.
    pub preamble_length: usize,
}

impl Sample {
    pub const ROW_COUNT: usize = 200;
    /// Sampling continues up to this many rows until it reaches numeric rows of equal length.
    const MAX_ROW_COUNT: usize = 600;

    pub fn read(source: &mut dyn Source, version: Version) -> Result<Self, Message> {
        let mut sample = Self::default();
        source.scan(&mut |record| {
            if !is_comment_or_markup(record.cells) {
                sample.rows.push(Row::new(record, version));
            } else if sample.rows.is_empty()
                && record.cells[0].starts_with(['#', '%'])
                && record.cells.iter().any(|cell| cell.contains(char::is_alphanumeric))
            {
                sample.comments.drain(..sample.comments.len().saturating_sub(1));
                sample.comments.push(Row::new(record, version));
            }
            let is_complete = match sample.rows.len() {
                ..Self::ROW_COUNT => false,
                Self::MAX_ROW_COUNT.. => true,
                _ => version == Version::V1 || sample.count_trailing_numeric_rows() >= 5,
            };
            Ok(if is_complete { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        sample.drop_footnotes();
        if version == Version::Current {
            sample.preamble_length = sample.measure_preamble();
        }
        Ok(sample)
    }

    /// The length of the final run of rows that contain a number and have equal cell counts.
    fn count_trailing_numeric_rows(&self) -> usize {
        let width = self.rows.last().map_or(0, |row| row.texts.len());
        self.rows.iter().rev().take_while(|row| row.texts.len() == width && row.has_number()).count()
    }

    fn measure_preamble(&self) -> usize {
        let count_numbers = |row: &Row| row.cells.iter().filter(|cell| cell.is_number()).count();
        let Some(last) = self.rows.last().filter(|row| row.texts.len() > 1) else { return 0 };
        // Prose may match the table's cell count by chance, but rarely also its count of numbers.
        let is_table_row =
            |row: &Row| row.texts.len() == last.texts.len() && 2 * count_numbers(row) > count_numbers(last);
        let is_prose = |row: &Row| {
            let word_count: usize = row.texts.iter().map(|text| text.split_whitespace().count()).sum();
            row.cells.contains(&Cell::Text) && 2 * count_numbers(row) < word_count
        };
        let run_length = self.rows.iter().rev().take_while(|row| is_table_row(row)).count();
        let above = &self.rows[..self.rows.len() - run_length];
        // The last row above the run may be its header, so it is never part of the preamble.
        let Some((_, preamble)) = above.split_last() else { return 0 };
        let irregular_count = preamble.iter().filter(|row| row.texts.len() != last.texts.len()).count();
        let is_preamble = run_length >= 2
            && preamble.len() >= 2
            && 2 * irregular_count > preamble.len()
            && above.iter().all(|row| is_prose(row) || count_numbers(row) == 0);
        // A table with ragged rows starts with a header of the full width.
        let is_ragged_table =
            self.rows[0].texts.len() == last.texts.len() && self.rows[1..].first().is_some_and(Row::has_number);
        if is_preamble && !is_ragged_table { preamble.len() } else { 0 }
    }

    /// Below a short table, footnotes would outnumber the data rows.
    fn drop_footnotes(&mut self) {
        let is_note = |row: &Row| row.extent() == 1 && row.cell(0) == Cell::Text;
        let kept_count = self.rows.iter().rposition(|row| !is_note(row)).map_or(0, |last| last + 1);
        if let [.., last] = &self.rows[..kept_count]
            && last.extent() > 1
            && last.has_number()
            && self.rows.get(kept_count).is_some_and(|note| note.line > last.line + 1)
        {
            self.rows.truncate(kept_count);
        }
    }

    /// The second half of the rows below the preamble, which titles and headers seldom reach.
    pub fn body(&self) -> &[Row] {
        &self.rows[self.preamble_length.midpoint(self.rows.len())..]
    }

    /// The most frequent value of `measure` in the body; the larger one in a tie.
    pub fn mode(&self, measure: impl Fn(&Row) -> usize) -> usize {
        let mut sizes: Vec<_> = self.body().iter().map(measure).collect();
        sizes.sort_unstable();
        sizes.chunk_by(usize::eq).max_by_key(|run| run.len()).map_or(0, |run| run[0])
    }
}
