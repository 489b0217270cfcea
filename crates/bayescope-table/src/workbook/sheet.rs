//! Presents a worksheet's cells as rows of text.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io::Cursor;
use std::ops::ControlFlow;

use calamine::{Data, ExcelDateTime, Range, Xlsx};

use super::metadata::SheetMetadata;
use crate::archive::to_corrupt_error;
use crate::cell::{UNCOMPUTED_FORMULA, trim};
use crate::datetime::SECONDS_PER_DAY;
use crate::options::Version;
use crate::source::{HiddenRanges, Record, RecordVisitor, Source};
use crate::table::format_number;
use crate::{Key, Message, limits};

pub(super) enum SheetCells<'a, 'bytes> {
    /// Read cell by cell, so that a sparse sheet costs little.
    Streamed {
        workbook: &'a mut Xlsx<Cursor<&'bytes [u8]>>,
        name: &'a str,
    },
    Loaded(Range<Data>),
}

pub(super) struct SheetSource<'a, 'bytes> {
    pub cells: SheetCells<'a, 'bytes>,
    pub metadata: SheetMetadata,
    pub version: Version,
}

impl Source for SheetSource<'_, '_> {
    fn scan(&mut self, visit: &mut RecordVisitor) -> Result<(), Message> {
        let mut rows = RowAssembler::new(&self.metadata, self.version, visit);
        match &mut self.cells {
            SheetCells::Streamed { workbook, name } => {
                let mut reader = workbook.worksheet_cells_reader(name).map_err(to_corrupt_error)?;
                rows.last_row = reader.dimensions().end.0;
                while let Some(cell) = reader.next_cell().map_err(to_corrupt_error)? {
                    if rows.add_cell(cell.get_position(), &cell.get_value().clone().into())?.is_break() {
                        return Ok(());
                    }
                }
            }
            SheetCells::Loaded(range) => {
                let (first_row, first_column) = range.start().unwrap_or_default();
                rows.last_row = range.end().unwrap_or_default().0;
                for (row, column, value) in range.used_cells() {
                    if rows.add_cell((first_row + row as u32, first_column + column as u32), value)?.is_break() {
                        return Ok(());
                    }
                }
            }
        }
        rows.flush_row().map(drop)
    }

    fn hidden_ranges(&self) -> HiddenRanges {
        self.metadata.hidden.clone()
    }
}

/// Groups cells, which arrive in row-major order, into records.
struct RowAssembler<'a, 'visit> {
    metadata: &'a SheetMetadata,
    version: Version,
    visit: &'a mut RecordVisitor<'visit>,
    /// The last row of each vertically merged range, by its top-left cell.
    merge_ends: BTreeMap<(u32, u32), u32>,
    /// The last row and the text of each merged range that has started, by column.
    open_merges: BTreeMap<usize, (u32, String)>,
    row: u32,
    last_row: u32,
    texts: Vec<String>,
    cell_count: u64,
    byte_count: u64,
}

impl<'a, 'visit> RowAssembler<'a, 'visit> {
    fn new(metadata: &'a SheetMetadata, version: Version, visit: &'a mut RecordVisitor<'visit>) -> Self {
        let vertical_merges = metadata.merged.iter().filter(|range| range.end.0 > range.start.0);
        Self {
            metadata,
            version,
            visit,
            merge_ends: vertical_merges.map(|range| (range.start, range.end.0)).collect(),
            open_merges: BTreeMap::new(),
            row: 0,
            last_row: 0,
            texts: Vec::new(),
            cell_count: 0,
            byte_count: 0,
        }
    }

    fn add_cell(&mut self, position: (u32, u32), value: &Data) -> Result<ControlFlow<()>, Message> {
        let (row, column) = (position.0, position.1 as usize);
        if row != self.row && self.flush_row()?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        let is_uncomputed = self.metadata.uncomputed.binary_search(&position).is_ok();
        let text = if is_uncomputed { UNCOMPUTED_FORMULA.to_owned() } else { format_value(value, self.version) };
        // One shared string can be used any number of times.
        self.byte_count += text.len() as u64;
        limits::check_bytes(self.byte_count)?;
        if !trim(&text).is_empty() {
            limits::check(u64::from(position.1) + 1, limits::MAX_COLUMNS as u64, Key::TooManyColumns)?;
            if row < self.row || column < self.texts.len() {
                return Err(Message::new(Key::CorruptArchive));
            }
            self.row = row;
            if let Some(&end_row) = self.merge_ends.get(&position) {
                self.open_merges.insert(column, (end_row, text.clone()));
            }
            self.texts.resize(column, String::new());
            self.texts.push(text);
        }
        Ok(ControlFlow::Continue(()))
    }

    fn flush_row(&mut self) -> Result<ControlFlow<()>, Message> {
        if self.texts.is_empty() {
            return Ok(ControlFlow::Continue(()));
        }
        self.open_merges.retain(|_, (end_row, _)| *end_row >= self.row);
        let mut cells: Vec<_> = self.texts.iter().map(String::as_str).collect();
        for (&column, (_, text)) in &self.open_merges {
            cells.resize(cells.len().max(column + 1), "");
            cells[column] = text;
            self.byte_count += text.len() as u64;
        }
        self.cell_count += cells.len() as u64;
        limits::check(self.cell_count, limits::MAX_SHEET_CELLS, Key::TooManyCells)?;
        let progress = (f64::from(self.row) / (f64::from(self.last_row) + 1.0)).min(1.0);
        let flow = (self.visit)(&Record {
            cells: &cells,
            line: self.row.saturating_add(1),
            line_count: 1,
            starts_quoted: false,
            progress,
        });
        self.texts.clear();
        flow
    }
}

/// Formats `value` so that it parses back exactly.
fn format_value(value: &Data, version: Version) -> String {
    match value {
        Data::Float(number) => {
            let text = format_number(*number);
            // A fourth decimal keeps 1.234 from being parsed as grouped thousands.
            let has_three_decimals = text.len() > 4 && text.as_bytes()[text.len() - 4] == b'.' && !text.contains('e');
            if has_three_decimals { text + "0" } else { text }
        }
        Data::Bool(is_true) => if *is_true { "TRUE" } else { "FALSE" }.to_owned(),
        // A time of day is a serial number below 1.
        Data::DateTime(time)
            if version == Version::Current && (time.is_duration() || (0.0..1.0).contains(&time.as_f64())) =>
        {
            format_duration(time.as_f64() * SECONDS_PER_DAY)
        }
        Data::DateTime(date) => format_date_time(date),
        Data::DurationIso(text) => parse_iso_duration(text).map_or_else(|| text.clone(), format_duration),
        _ => value.to_string(),
    }
}

fn format_date_time(date: &ExcelDateTime) -> String {
    if !(0.0..3e6).contains(&date.as_f64()) {
        return "#NUM!".to_owned();
    }
    match date.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}

/// `h:mm:ss`, with milliseconds if there are any.
fn format_duration(seconds: f64) -> String {
    let milliseconds = (seconds.abs() * 1000.0).round() as u64;
    let sign = if seconds < 0.0 { "-" } else { "" };
    let mut text =
        format!("{sign}{}:{:02}:{:02}", milliseconds / 3_600_000, milliseconds / 60_000 % 60, milliseconds / 1000 % 60);
    if !milliseconds.is_multiple_of(1000) {
        write!(text, ".{:03}", milliseconds % 1000).expect("writing to a String cannot fail");
    }
    text
}

/// The seconds in an ISO 8601 duration of the form `PT26H30M00S`.
fn parse_iso_duration(text: &str) -> Option<f64> {
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let fields = text.trim_start_matches('-').strip_prefix("PT")?.split_inclusive(['H', 'M', 'S']);
    let to_seconds = |field: &str| {
        let units = [('H', 3600.0), ('M', 60.0), ('S', 1.0)];
        units.into_iter().find_map(|(symbol, unit)| Some(field.strip_suffix(symbol)?.parse::<f64>().ok()? * unit))
    };
    Some(sign * fields.map(to_seconds).sum::<Option<f64>>()?)
}
