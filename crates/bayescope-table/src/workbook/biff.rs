//! Validates the BIFF records of an .xls workbook, and reads its hidden rows and columns, as specified in MS-XLS.

use std::io::{self, Cursor, Read};

use crate::source::HiddenRanges;

const EOF: u16 = 0x000a;
const DATE_1904: u16 = 0x0022;
const FILE_PASS: u16 = 0x002f;
const CODE_PAGE: u16 = 0x0042;
const COL_INFO: u16 = 0x007d;
const BOUND_SHEET: u16 = 0x0085;
const MERGE_CELLS: u16 = 0x00e5;
const ROW: u16 = 0x0208;
const BOF: u16 = 0x0809;
/// `Formula`, `MulRk`, `RString`, `LabelSst`, `Number`, `Label`, `BoolErr` and `RK`.
const CELL_RECORDS: [u16; 8] = [0x0006, 0x00bd, 0x00d6, 0x00fd, 0x0203, 0x0204, 0x0205, 0x027e];
const COLUMN_COUNT: u16 = 256;

/// The hidden ranges of every sheet, in order.
///
/// Records on which calamine would panic, or allocate a grid wider than the format allows, are an error.
pub(super) fn read_hidden_ranges(bytes: &[u8]) -> io::Result<Vec<HiddenRanges>> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes))?;
    // Excel 95 and earlier name the stream "Book".
    let stream_name = if file.is_stream("Workbook") { "Workbook" } else { "Book" };
    let mut stream = Vec::new();
    file.open_stream(stream_name)?.take(bytes.len() as u64).read_to_end(&mut stream)?;
    let mut sheets = Vec::new();
    for (kind, data) in iter_records(&stream) {
        validate_record(kind, data)?;
        if let (BOUND_SHEET, Some(&offset)) = (kind, data.first_chunk()) {
            sheets.push(read_sheet(stream.get(u32::from_le_bytes(offset) as usize..).unwrap_or_default())?);
        }
    }
    Ok(sheets)
}

fn read_sheet(substream: &[u8]) -> io::Result<HiddenRanges> {
    let mut hidden = HiddenRanges::default();
    for (kind, data) in iter_records(substream) {
        validate_record(kind, data)?;
        let read_field = |offset| read_u16(data, offset).map_or(0, u32::from);
        match kind {
            ROW if read_field(12) & 0x20 != 0 => hidden.rows.push((read_field(0), read_field(0))),
            COL_INFO if read_field(8) & 1 != 0 => hidden.columns.push((read_field(0), read_field(2))),
            _ => {}
        }
    }
    Ok(hidden)
}

fn validate_record(kind: u16, data: &[u8]) -> io::Result<()> {
    let is_valid = match kind {
        DATE_1904 | CODE_PAGE | BOF => data.len() >= 2,
        // The records that follow it are encrypted.
        FILE_PASS => false,
        MERGE_CELLS => read_u16(data, 0).is_some_and(|count| data.len() >= 2 + 8 * usize::from(count)),
        _ => !CELL_RECORDS.contains(&kind) || read_u16(data, 2).is_some_and(|column| column < COLUMN_COUNT),
    };
    if is_valid { Ok(()) } else { Err(io::ErrorKind::InvalidData.into()) }
}

fn read_u16(bytes: &[u8], offset: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

/// The type and data of each record, up to the end of the substream at the start of `stream`.
fn iter_records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let kind = read_u16(stream, 0).filter(|&kind| kind != EOF)?;
        let (data, rest) = stream.get(4..)?.split_at_checked(read_u16(stream, 2)?.into())?;
        stream = rest;
        Some((kind, data))
    })
}
