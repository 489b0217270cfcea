//! A file's rows as unparsed text, so that results can be exported beside them.

use std::ops::ControlFlow;

use crate::layout::Layout;
use crate::source::Source;
use crate::{Message, Separator};

/// Every row that is not blank: titles, the header, data, totals and footnotes. In a list each value is a record.
#[derive(Debug, Default)]
pub struct Records {
    /// All the cells, concatenated.
    pub text: String,
    /// The start of each cell in `text`, then the end of the last, in UTF-16 code units as JavaScript counts them.
    pub cell_offsets: Vec<u32>,
    /// The index of each record's first cell, then the number of cells.
    pub first_cells: Vec<u32>,
    /// The row, from 0, that each record has in a spreadsheet. A blank line is a row, and a line break in a cell is not.
    pub sheet_rows: Vec<u32>,
    /// The index of the record of each row of the table.
    pub data_records: Vec<u32>,
    /// The index of the header's last record.
    pub header_record: Option<usize>,
    /// The largest number of cells in a record from the header to the last row of data.
    pub column_count: usize,
    /// `None` for a worksheet.
    pub separator: Option<Separator>,
}

impl Records {
    /// `get_line` gives the line of a table row, or `None` past the last row.
    pub(crate) fn read(
        source: &mut dyn Source,
        layout: &Layout,
        separator: Option<Separator>,
        get_line: &dyn Fn(usize) -> Option<u32>,
    ) -> Result<Self, Message> {
        let mut records = Self { cell_offsets: vec![0], first_cells: vec![0], separator, ..Self::default() };
        let mut offset = 0;
        let mut next_line = 1;
        let mut next_sheet_row = 0;
        source.scan(&mut |record| {
            let index = records.sheet_rows.len();
            let next_data_line = get_line(records.data_records.len());
            if next_data_line == Some(record.line) {
                records.data_records.push(index as u32);
            } else if layout.header_lines.last() == Some(&record.line) {
                records.header_record = Some(index);
            }
            if next_data_line.is_some() && (records.header_record.is_some() || !records.data_records.is_empty()) {
                records.column_count = records.column_count.max(record.cells.len());
            }
            let sheet_row = next_sheet_row + record.line.saturating_sub(next_line);
            records.sheet_rows.push(sheet_row);
            next_sheet_row = sheet_row + 1;
            next_line = record.line.saturating_add(record.line_count);
            for cell in record.cells {
                records.text.push_str(cell);
                offset += if cell.is_ascii() { cell.len() } else { cell.encode_utf16().count() } as u32;
                records.cell_offsets.push(offset);
            }
            records.first_cells.push(records.cell_offsets.len() as u32 - 1);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(records)
    }
}
