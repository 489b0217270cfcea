//! Detects the cell separator of delimited text.

use memchr::memmem;

use crate::cell::Cell;
use crate::header::has_row_names;
use crate::message::Occurrences;
use crate::options::Version;
use crate::source::{Row, Sample};
use crate::splitter::TextSource;
use crate::{Decimal, Key, Message, Options, Separator};

pub(crate) struct DetectedSeparator {
    pub separator: Separator,
    /// Set if another separator was plausible.
    pub note: Option<Message>,
    /// The first rows under this separator, if they were needed to find it.
    pub sample: Option<Sample>,
}

impl DetectedSeparator {
    pub fn new(separator: Separator) -> Self {
        Self { separator, note: None, sample: None }
    }
}

/// `head` is the start of a text of `text_length` bytes.
pub(crate) fn detect(head: &str, text_length: usize, options: &Options) -> Result<DetectedSeparator, Message> {
    let version = options.version();
    let mut quote_error = None;
    let best = [Separator::Tab, Separator::Semicolon, Separator::Comma, Separator::Bar, Separator::Space]
        .into_iter()
        .filter_map(|separator| {
            let mut source = Some(TextSource::new(head, separator)).filter(TextSource::contains_separator)?;
            source.is_prefix = head.len() < text_length && version == Version::Current;
            let sample = Sample::read(&mut source, version).map_err(|error| quote_error = Some(error)).ok()?;
            yields_columns(&sample, separator)
                .then(|| (score_split_errors(&sample, source.delimiter(), version), separator, sample))
        })
        .min_by_key(|(score, ..)| *score);
    match best {
        Some((_, Separator::Comma, sample)) => {
            let (separator, note) = resolve_comma(&sample, options)?;
            Ok(DetectedSeparator { separator, note, sample: (separator == Separator::Comma).then_some(sample) })
        }
        Some((_, separator, sample)) => Ok(DetectedSeparator { separator, note: None, sample: Some(sample) }),
        None => quote_error.map_or_else(|| Ok(DetectedSeparator::new(detect_for_single_column(head, version))), Err),
    }
}

/// Cells with commas are quoted only where commas separate, even in a table of one column.
fn detect_for_single_column(head: &str, version: Version) -> Separator {
    let is_quoted = |sample: Sample| {
        sample.body().iter().all(|row| row.texts.len() == 1)
            && sample.rows.iter().any(|row| row.starts_quoted && row.text(0).contains(','))
    };
    let sample = Sample::read(&mut TextSource::new(head, Separator::Comma), version);
    if sample.is_ok_and(is_quoted) { Separator::Comma } else { Separator::None }
}

/// Whether the separator makes several columns of most rows.
fn yields_columns(sample: &Sample, separator: Separator) -> bool {
    let width = sample.mode(|row| row.texts.len());
    let (Some(first), body) = (sample.rows.first(), sample.body()) else { return false };
    let is_list = || first.extent() > 1 && first.cells[..first.extent()].iter().all(|cell| cell.is_number());
    if width < 2 || separator != Separator::Space || sample.rows.len() == 1 {
        return width >= 2 || is_list();
    }
    // Spaces also occur within the cells of a single column: "Adelie penguin", "group 1", "1 070".
    let has_values = body.iter().any(|row| row.starts_quoted || row.cells.iter().any(|cell| cell.is_number()));
    let has_single_name = first.texts.len() == 1 && sample.rows[1].cells.iter().any(|cell| cell.is_number());
    let is_one_cell = |row: &Row| row.cell(0) == Cell::Text || parse_joined(row, " ").is_number();
    has_values && !(has_single_name && !has_row_names(&sample.rows[1..]) && body.iter().all(is_one_cell))
}

/// Rows per thousand that `delimiter` splits badly, plus those that it gives an unusual cell count.
fn score_split_errors(sample: &Sample, delimiter: u8, version: Version) -> usize {
    let width = sample.mode(|row| row.texts.len());
    let score_row = |row: &Row| match version {
        Version::V1 => usize::from(is_badly_split(row, |_| false)),
        // A cell that contains the delimiter or a line break was quoted, so it may contain any other separator.
        Version::Current => {
            let was_quoted = |text: &str| text.contains([char::from(delimiter), '\n']);
            usize::from(is_badly_split(row, was_quoted)) + usize::from(row.texts.len() != width)
        }
    };
    sample.body().iter().map(score_row).sum::<usize>() * 1000 / sample.body().len()
}

/// Whether some unquoted cell looks like several cells with a different separator.
fn is_badly_split(row: &Row, was_quoted: impl Fn(&str) -> bool) -> bool {
    row.texts.iter().zip(&row.cells).filter(|(text, _)| !was_quoted(text)).any(|(text, cell)| {
        let is_numbers = || {
            text.contains(' ') && text.split_whitespace().all(|part| Cell::parse(part.trim_matches('"')).is_number())
        };
        *cell == Cell::Text && (text.contains([',', ';', '\t', '|']) || is_numbers())
    })
}

fn parse_joined(row: &Row, separator: &str) -> Cell {
    Cell::parse(&row.texts.join(separator))
}

/// In `1,200, 950` and `1,5, 2,5` only the commas before a space may separate. If so, gives the text with tabs for them.
pub(crate) fn split_at_spaced_commas(text: &str, options: &Options) -> Result<Option<String>, Message> {
    if memmem::find(text.as_bytes(), b", ").is_none() {
        return Ok(None);
    }
    let text = text.trim_end().trim_start_matches('[').trim_end_matches(']');
    let mut value_count = 0;
    let mut ambiguous = Occurrences::default();
    let mut are_thousands = true;
    for (row, line) in text.lines().zip(1..).take(Sample::ROW_COUNT) {
        for value in row.trim_end().trim_end_matches(',').split(", ").map(str::trim).filter(|value| !value.is_empty()) {
            let cell = Cell::parse(value);
            if cell == Cell::Text {
                return Ok(None);
            }
            value_count += 1;
            if value.contains(',') {
                ambiguous.add(line, value);
                are_thousands &= matches!(cell, Cell::Ambiguous { .. } | Cell::Marked(Decimal::Point, _));
            }
        }
    }
    // An occasional missing space, as in "1, 2,3, 4", is not ambiguous.
    let question =
        ambiguous.to_message(Key::AmbiguousComma).filter(|_| are_thousands || 2 * ambiguous.count > value_count);
    match (question, options.separator, options.decimal) {
        (Some(question), None, None) => Err(question),
        (Some(_), None | Some(Separator::None), _) => {
            Ok(Some(text.lines().map(|row| row.trim_end().trim_end_matches(',').replace(", ", "\t") + "\n").collect()))
        }
        _ => Ok(None),
    }
}

/// Distinguishes comma-separated columns from one column of numbers that contain commas.
fn resolve_comma(sample: &Sample, options: &Options) -> Result<(Separator, Option<Message>), Message> {
    let start = sample.rows.iter().position(|row| !row.cells.contains(&Cell::Text)).unwrap_or(sample.rows.len());
    let (above, rows) = sample.rows.split_at(start);
    let rows: Vec<_> = rows.iter().filter(|row| row.texts.len() > 1 || row.cell(0).is_number()).collect();
    let Some(example) = rows.iter().find(|row| row.texts.len() > 1) else { return Ok((Separator::Comma, None)) };
    let is_list = rows.len() == 1 && example.texts.len() > 2;
    let is_uneven = rows.iter().any(|row| row.texts.len() == 1);
    // "Height, cm" is one name if the rows have no such spaces, and some no comma.
    let (name_count, has_unit) =
        above.last().map_or((0, false), |row| (row.texts.len(), row.has_space_after_separator && is_uneven));
    let has_names = name_count > 1 && !has_unit || example.texts == ["", "0"];
    if is_list
        || has_names
        || rows
            .iter()
            .any(|row| row.starts_quoted || row.has_space_after_separator || !parse_joined(row, ",").is_number())
    {
        return Ok((Separator::Comma, None));
    }
    if sample.comments.last().is_some_and(|comment| comment.texts.len() == example.texts.len()) {
        return Ok((Separator::Comma, None));
    }
    let is_padded = |row: &&Row| row.text(1).len() > 1 && row.text(1).starts_with('0') && !row.text(1).contains('.');
    let line_step = rows.get(1).map_or(1, |second| second.line - rows[0].line);
    let has_name = above.last().is_some_and(|row| rows[0].line - row.line <= line_step);
    // Decimals are written either to a fixed length or without final zeros.
    let has_varying_length = rows.iter().any(|row| row.text(1).len() != example.text(1).len());
    let is_integer = has_varying_length && rows.iter().any(|row| row.text(1).len() > 1 && row.text(1).ends_with('0'));
    let is_one_column = !has_unit && (has_name && !is_integer || is_uneven || rows.iter().any(is_padded));
    if options.decimal == Some(Decimal::Comma) || is_one_column {
        return Ok((Separator::None, None));
    }
    let make_message = |key| Message::at(key, example.line, &example.texts.join(","));
    if options.decimal.is_some() || is_integer && !has_name && !has_unit {
        return Ok((Separator::Comma, Some(make_message(Key::CommaSeparates))));
    }
    Err(make_message(Key::AmbiguousComma))
}
