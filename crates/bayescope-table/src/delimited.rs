//! Decodes delimited text and parses it into a table.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use memchr::memchr_iter;

use crate::builder::build_table;
use crate::cell::Cell;
use crate::label::is_boolean_label;
use crate::layout::Layout;
use crate::separator::DetectedSeparator;
use crate::source::{Row, Sample};
use crate::splitter::TextSource;
use crate::{Charset, Decimal, Key, Message, Options, Separator, Shape, Table, literal, separator};

/// The length of the prefix from which the encoding and the separator are detected.
const SAMPLE_BYTES: usize = 1 << 19;
const MAX_LITERAL_BYTES: usize = 1 << 23;

/// The text of `bytes`, and notes on its encoding. Binary data and markup are errors.
pub(crate) fn decode<'a>(bytes: &'a [u8], options: &Options) -> Result<(Cow<'a, str>, Vec<Message>), Message> {
    let ascii_length = Encoding::ascii_valid_up_to(bytes);
    // The detector skips all but the last two bytes of an ASCII prefix, which need not be scanned again.
    let (sample_start, sample_end) = (ascii_length.saturating_sub(2), bytes.len().min(ascii_length + SAMPLE_BYTES / 8));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[sample_start..sample_end], sample_end == bytes.len());
    let detected_encoding =
        detector.guess((options.expect_japanese == Some(true)).then_some(b"jp"), Utf8Detection::Allow);
    let (text, encoding, has_decoding_errors) =
        options.encoding.map_or(detected_encoding, Charset::encoding).decode(bytes);

    let start = &text.as_bytes()[..text.len().min(4096)];
    let control_count = start.iter().filter(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)).count();
    if control_count > 2 && control_count * 16 > start.len() {
        return Err(Message::new(Key::NotText));
    }
    literal::reject_other_formats(&text)?;
    let is_detected =
        options.encoding.is_none() && encoding == detected_encoding && detected_encoding != encoding_rs::UTF_8;
    let mut notes = Vec::new();
    notes.extend(is_detected.then(|| Message::at(Key::EncodingGuessed, 0, detected_encoding.name())));
    notes.extend(has_decoding_errors.then(|| Message::new(Key::Undecodable)));
    Ok((text, notes))
}

pub(crate) fn read(bytes: &[u8], options: &Options, progress: &mut dyn FnMut(f64)) -> Result<Table, Message> {
    let (text, encoding_notes) = decode(bytes, options)?;
    let text = normalize_text(text, options);
    // Only short texts can be typed lists or code literals.
    let short_text = if text.len() < MAX_LITERAL_BYTES { &text } else { "" };
    if let Some(cells) = separator::split_at_spaced_commas(short_text, options)? {
        return read_text(&cells, &Options { separator: Some(Separator::Tab), ..options.clone() }, progress);
    }
    match literal::parse_literal(short_text) {
        Some(cells) if options.separator.is_none() => {
            let separator = Some(Separator::Tab);
            let header = options.header.or(Some(false));
            let options = Options { separator, header, decimal: Some(Decimal::Point), ..options.clone() };
            read_text(&cells, &options, progress)
        }
        _ => {
            let mut table = read_text(&text, options, progress)?;
            table.notes.extend(encoding_notes);
            Ok(table)
        }
    }
}

fn read_text(text: &str, options: &Options, progress: &mut dyn FnMut(f64)) -> Result<Table, Message> {
    let DetectedSeparator { separator, note, sample } = match options.separator {
        Some(separator) => DetectedSeparator::new(separator),
        None => separator::detect(take_head(text), text.len(), options)?,
    };
    let mut source = TextSource::new(text, separator);
    let sample = sample
        .filter(|_| text.len() <= SAMPLE_BYTES)
        .map_or_else(|| Sample::read(&mut source, options.version()), Ok)?;
    let mut layout = match find_list_start(&sample, separator, options)? {
        Some(line) => {
            source.list_start_line = Some(line);
            Layout::for_list(line)
        }
        None => Layout::detect(&sample, Some(separator), options)?,
    };
    source.width = layout.span;
    source.check_size(layout.first_line, layout.names.len())?;
    layout.notes.extend(note);
    build_table(&mut source, &layout, Some(separator), options, progress)
}

/// The first `SAMPLE_BYTES` of `text`, cut at a line break if there is one.
fn take_head(text: &str) -> &str {
    let head = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    if head.len() == text.len() { text } else { head.rsplit_once('\n').map_or(head, |(lines, _)| lines) }
}

/// Ends every line with a line feed, and turns the commas of a Japanese keyboard into separators.
fn normalize_text<'a>(mut text: Cow<'a, str>, options: &Options) -> Cow<'a, str> {
    if memchr_iter(b'\r', text.as_bytes()).any(|offset| text.as_bytes().get(offset + 1) != Some(&b'\n')) {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    let has_separator = options.separator == Some(Separator::Tab) || take_head(&text).contains([',', ';', '\t']);
    if !has_separator && take_head(&text).contains(['，', '、']) {
        text = text.replace(['，', '、'], ",").into();
    }
    text
}

/// The line from which values are one list, if they are that rather than rows.
fn find_list_start(sample: &Sample, separator: Separator, options: &Options) -> Result<Option<u32>, Message> {
    let title_count = sample.rows.iter().take_while(|row| row.cells == [Cell::Text]).count();
    let rows = if title_count < sample.rows.len() { &sample.rows[title_count..] } else { &sample.rows };
    let Some(first) = rows.first() else { return Err(Message::new(Key::NoRows)) };
    if let Some(shape) = options.shape {
        return Ok((shape == Shape::List).then_some(first.line));
    }
    if options.header == Some(true) || separator == Separator::None {
        return Ok(None);
    }
    if rows.len() == 1 {
        // A line of words that all differ is a header with nothing under it.
        let has_duplicate = first
            .non_empty_texts()
            .enumerate()
            .any(|(index, text)| first.non_empty_texts().take(index).any(|other| other == text));
        let has_values =
            first.cells.iter().any(|cell| cell.is_number()) || first.non_empty_texts().all(is_boolean_label);
        return Ok((has_duplicate || has_values).then_some(first.line));
    }
    let is_typed = matches!(separator, Separator::Comma | Separator::Space)
        && rows.iter().all(|row| !row.cells.contains(&Cell::Text));
    // As in "1, 2, 3,\n4, 5": every line but the last ends with a separator.
    let is_continued = |row: &Row| row.has_space_after_separator && row.extent() + 1 == row.texts.len();
    if is_typed
        && rows
            .split_last()
            .is_some_and(|(last, above)| above.iter().all(is_continued) && last.extent() == last.texts.len())
    {
        return Ok(Some(first.line));
    }
    match rows.iter().find(|row| row.texts.len() != first.texts.len() && row.extent() != first.extent()) {
        Some(row) if is_typed => {
            Err(Message::at(Key::AmbiguousShape, row.line, "").count(row.extent()).limit(first.extent() as f64))
        }
        _ => Ok(None),
    }
}
