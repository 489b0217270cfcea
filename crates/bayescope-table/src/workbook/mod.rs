//! Reads the first worksheet with data from an .xlsx, .xls or .ods workbook.

mod biff;
mod metadata;
mod ooxml;
mod open_document;
mod sheet;
mod xml;

use std::io::Cursor;

use calamine::{Ods, Reader, SheetType, SheetVisible, Xls, Xlsx};
use metadata::SheetMetadata;
use sheet::{SheetCells, SheetSource};

use crate::archive::{WorkbookFormat, check_decompressed_size, open_zip, to_corrupt_error};
use crate::builder::build_table;
use crate::layout::Layout;
use crate::options::Version;
use crate::source::Sample;
use crate::{Key, Message, Options, Table, Values};

pub(crate) fn read(
    bytes: &[u8],
    format: WorkbookFormat,
    options: &Options,
    progress: &mut dyn FnMut(f64),
) -> Result<Table, Message> {
    let mut read_sheet = |cells: SheetCells, metadata: SheetMetadata| {
        let mut source = SheetSource { cells, metadata, version: options.version() };
        let layout = Layout::detect(&Sample::read(&mut source, options.version())?, None, options)?;
        build_table(&mut source, &layout, None, options, progress)
    };
    match format {
        WorkbookFormat::Xlsx => {
            let mut archive = open_zip(bytes)?;
            check_decompressed_size(&mut archive)?;
            let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(to_corrupt_error)?;
            select_sheet(list_visible_sheets(workbook.sheets_metadata()), options, &mut |name| {
                let metadata = match options.version() {
                    Version::V1 => SheetMetadata::default(),
                    Version::Current => ooxml::read_metadata(&mut archive, name)?,
                };
                read_sheet(SheetCells::Streamed { workbook: &mut workbook, name }, metadata)
            })
        }
        WorkbookFormat::Xls => {
            // An encrypted .xlsx file has the same container format, and fails here.
            let hidden_ranges = biff::read_hidden_ranges(bytes).map_err(to_corrupt_error)?;
            let mut workbook = Xls::new(Cursor::new(bytes)).map_err(to_corrupt_error)?;
            select_sheet(list_visible_sheets(workbook.sheets_metadata()), options, &mut |name| {
                let index = workbook.sheets_metadata().iter().position(|sheet| sheet.name == name).unwrap_or(0);
                let hidden = hidden_ranges.get(index).cloned().unwrap_or_default();
                let merged = workbook.merge_cells_by_sheet_name(name).map_err(to_corrupt_error)?;
                let range = workbook.worksheet_range(name).map_err(to_corrupt_error)?;
                read_sheet(SheetCells::Loaded(range), SheetMetadata { hidden, merged, ..SheetMetadata::default() })
            })
        }
        WorkbookFormat::Ods => {
            let mut archive = open_zip(bytes)?;
            check_decompressed_size(&mut archive)?;
            // This comes first because it checks the cell count, and calamine allocates every cell.
            let mut metadata = open_document::read_metadata(&mut archive)?;
            let mut workbook = Ods::new(Cursor::new(bytes)).map_err(to_corrupt_error)?;
            select_sheet(list_visible_sheets(workbook.sheets_metadata()), options, &mut |name| {
                let range = workbook.worksheet_range(name).map_err(to_corrupt_error)?;
                read_sheet(SheetCells::Loaded(range), metadata.remove(name).unwrap_or_default())
            })
        }
    }
}

fn list_visible_sheets(sheets: &[calamine::Sheet]) -> Vec<String> {
    let visible =
        sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
    visible.map(|sheet| sheet.name.clone()).collect()
}

/// Reads `options.sheet` or, by default, the first of `sheets` that is neither empty nor prose.
fn select_sheet(
    sheets: Vec<String>,
    options: &Options,
    read_sheet: &mut dyn FnMut(&str) -> Result<Table, Message>,
) -> Result<Table, Message> {
    if let Some(name) = options.sheet.as_ref().filter(|name| !sheets.contains(name)) {
        return Err(Message::at(Key::NoSuchSheet, 0, name));
    }
    let mut selected = None;
    for name in sheets.iter().filter(|name| options.sheet.as_ref().is_none_or(|requested| requested == *name)) {
        match read_sheet(name) {
            Err(error) if error.key == Key::NoRows => {}
            Err(error) => return Err(error),
            Ok(table) if is_prose(&table) => selected = selected.or(Some((name, table))),
            Ok(table) => {
                selected = Some((name, table));
                break;
            }
        }
    }
    let (name, mut table) = selected.ok_or(Message::new(Key::NoRows))?;
    table.notes.extend((sheets.len() > 1).then(|| Message::at(Key::SheetChosen, 0, name).count(sheets.len())));
    table.sheets = sheets;
    Ok(table)
}

/// A sheet of notes has no numbers and no repeated label.
fn is_prose(table: &Table) -> bool {
    table.columns.iter().all(|column| match &column.values {
        Values::Numbers(numbers) => numbers.iter().all(|number| number.is_nan()),
        Values::Text { labels, codes } => codes.iter().filter(|&&code| code != Values::MISSING).count() == labels.len(),
    })
}
