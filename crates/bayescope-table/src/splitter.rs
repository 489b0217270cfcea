//! Splits delimited text into rows of cells.

use std::borrow::Cow;
use std::ops::ControlFlow;

use csv::{ReaderBuilder, StringRecord};
use memchr::{memchr, memchr_iter, memchr2_iter, memmem};

use crate::cell::trim;
use crate::source::{Record, RecordVisitor, Source, is_comment_or_markup};
use crate::{Key, Message, Separator, limits};

pub(crate) struct TextSource<'a> {
    text: Cow<'a, str>,
    separator: Separator,
    has_quotes: bool,
    /// How many cells a row should have, once that is known.
    pub width: usize,
    /// From this line on, each cell is a row of its own.
    pub list_start_line: Option<u32>,
    /// Whether `text` is a prefix of the file, which may end inside a quoted cell.
    pub is_prefix: bool,
}

impl<'a> TextSource<'a> {
    pub fn new(text: &'a str, separator: Separator) -> Self {
        let contains = |pattern: &str| memmem::find(text.as_bytes(), pattern.as_bytes()).is_some();
        let has_quotes = contains("\"");
        let has_other_spaces = separator == Separator::Space && (contains("\t") || contains("　"));
        let text = if has_other_spaces { text.replace(['\t', '　'], " ").into() } else { text.into() };
        Self { text, separator, has_quotes, width: 0, list_start_line: None, is_prefix: false }
    }

    /// Whether the separator is anywhere in the text.
    pub fn contains_separator(&self) -> bool {
        memchr(self.delimiter(), self.text.as_bytes()).is_some()
    }

    pub fn delimiter(&self) -> u8 {
        match self.separator {
            Separator::Tab => b'\t',
            Separator::Semicolon => b';',
            Separator::Comma => b',',
            Separator::Bar => b'|',
            Separator::Space => b' ',
            // No UTF-8 text holds this byte.
            Separator::None => 0xff,
        }
    }

    /// Rejects a table that exceeds the size limits, by counting lines from `first_line` without parsing cells.
    pub fn check_size(&self, first_line: u32, column_count: usize) -> Result<(), Message> {
        let bytes = self.text.as_bytes();
        limits::check_shape(0, column_count)?;
        let row_end = if self.list_start_line.is_none() { b'\n' } else { self.delimiter() };
        if limits::check_shape(memchr_iter(row_end, bytes).count() + 1, column_count).is_ok() {
            return Ok(());
        }
        let mut row_count = 0;
        let mut in_quotes = false;
        for line in self.text.split(char::from(row_end)).skip(first_line as usize - 1) {
            let start = line.bytes().find(|byte| *byte > b' ' && *byte != self.delimiter());
            row_count += usize::from(!in_quotes && start.is_some_and(|byte| byte != b'#'));
            in_quotes ^= memchr_iter(b'"', line.as_bytes()).count() % 2 == 1;
            limits::check_shape(row_count, column_count)?;
        }
        Ok(())
    }

    /// Without quotes a row is a line, and a vector search for the separators is several times faster.
    fn scan_unquoted(&self, visit: &mut RecordVisitor) -> Result<(), Message> {
        let (text, bytes) = (&*self.text, self.text.as_bytes());
        let mut cells = Vec::new();
        let mut start = 0;
        let mut line = 1;
        for end in memchr2_iter(self.delimiter(), b'\n', bytes).chain([bytes.len()]) {
            let cell = &text[start..end];
            start = end + 1;
            if bytes.get(end) == Some(&self.delimiter()) {
                cells.push(cell);
                check_separators(cells.len())?;
                continue;
            }
            cells.push(cell.strip_suffix('\r').unwrap_or(cell));
            let progress = end as f64 / bytes.len() as f64;
            let record = Record { cells: &cells, line, line_count: 1, starts_quoted: false, progress };
            if self.emit_record(&record, visit)?.is_break() {
                break;
            }
            cells.clear();
            line += 1;
        }
        Ok(())
    }

    fn scan_quoted(&self, visit: &mut RecordVisitor) -> Result<(), Message> {
        let bytes = self.text.as_bytes();
        let mut reader =
            ReaderBuilder::new().delimiter(self.delimiter()).has_headers(false).flexible(true).from_reader(bytes);
        let mut cells = StringRecord::new();
        let mut spare_buffer = Vec::<&str>::new();
        loop {
            let (mut start, mut line) = (reader.position().byte() as usize, reader.position().line() as u32);
            if !reader.read_record(&mut cells).map_err(|_| Message::new(Key::NotText))? {
                return Ok(());
            }
            // The reader's position lies before the blank lines that it skips.
            while let Some(&byte @ (b'\r' | b'\n')) = bytes.get(start) {
                line += u32::from(byte == b'\n');
                start += 1;
            }
            let end = reader.position().byte() as usize;
            let line_count =
                (reader.position().line() as u32 + u32::from(bytes[end - 1] != b'\n')).saturating_sub(line);
            if end == bytes.len()
                && cells.as_slice().contains('\n')
                && memchr_iter(b'"', &bytes[start..]).count() % 2 == 1
            {
                return if self.is_prefix { Ok(()) } else { Err(Message::at(Key::UnclosedQuote, line, "")) };
            }
            let progress = start as f64 / bytes.len() as f64;
            check_separators(cells.len() - 1)?;
            let mut texts = spare_buffer;
            texts.extend(&cells);
            let record =
                Record { cells: &texts, line, line_count, starts_quoted: bytes.get(start) == Some(&b'"'), progress };
            if self.emit_record(&record, visit)?.is_break() {
                return Ok(());
            }
            // Collecting in place keeps the allocation, and ends the borrow.
            texts.clear();
            spare_buffer = texts.into_iter().map(|_| "").collect();
        }
    }

    /// Calls `visit` once for a table row, once per cell for a list, and not at all for a blank line.
    #[inline]
    fn emit_record(&self, record: &Record, visit: &mut RecordVisitor) -> Result<ControlFlow<()>, Message> {
        let non_empty_cells = || record.cells.iter().copied().filter(|cell| !trim(cell).is_empty());
        if non_empty_cells().next().is_none() {
            Ok(ControlFlow::Continue(()))
        } else if self.list_start_line.is_some_and(|start| record.line >= start) && !is_comment_or_markup(record.cells)
        {
            for cell in non_empty_cells() {
                if visit(&Record { cells: &[cell], ..*record })?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        } else if self.separator == Separator::Space && record.cells.len() != self.width {
            // Runs of spaces only align the columns, unless the row has its full width with them.
            visit(&Record { cells: &non_empty_cells().collect::<Vec<_>>(), ..*record })
        } else {
            visit(record)
        }
    }
}

/// Rejects a single-line list of more than `MAX_ROWS` cells before all of them are buffered.
fn check_separators(count: usize) -> Result<(), Message> {
    limits::check(count as u64, limits::MAX_ROWS as u64, Key::TooManyRows)
}

impl Source for TextSource<'_> {
    fn scan(&mut self, visit: &mut RecordVisitor) -> Result<(), Message> {
        if self.has_quotes { self.scan_quoted(visit) } else { self.scan_unquoted(visit) }
    }
}
