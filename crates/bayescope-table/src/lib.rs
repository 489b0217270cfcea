//! Parses delimited text and workbooks into typed columns, and selects the columns for a model.
//!
//! ```
//! use bayescope_table::{DataSchema, DataKind, NonNumericPolicy, Options, read};
//!
//! let table = read(b"year;storms\n2001;3\n2002;NA\n2003;5\n", &Options::default(), &mut |_| {}).unwrap();
//! let schema = DataSchema::univariate(DataKind::Count);
//! let data = table.to_dataset(&schema, &table.suggest_columns(&schema), NonNumericPolicy::Reject).unwrap();
//! assert_eq!((data.columns, data.omitted_row_count), (vec![vec![3.0, 5.0]], 1));
//! ```

mod archive;
mod builder;
mod categories;
mod cell;
mod column;
mod column_names;
mod dataset;
mod datetime;
mod delimited;
mod distinct;
mod frequency;
mod grouped;
mod header;
mod label;
mod layout;
pub mod limits;
mod literal;
mod message;
mod missing_code;
mod options;
mod records;
mod role;
mod schema;
mod separator;
mod source;
mod splitter;
mod structured;
mod suggestion;
mod summary;
mod table;
mod time_column;
mod workbook;

use archive::Format;
pub use bayescope_schema::{DataKind, DataSchema, TableLayout};
pub use dataset::{Dataset, NonNumericPolicy};
pub use message::{Key, Message};
pub use options::{Charset, DateOrder, Decimal, FrequencyPolicy, MissingPolicy, Options, RowPolicy, Separator, Shape};
pub use records::Records;
pub use table::{Column, SkipReason, SkippedLine, Table, Values};

/// Reads delimited text or an .xlsx, .xls or .ods workbook, optionally inside a zip or gzip archive.
/// `progress` is called periodically with the fraction read.
pub fn read(bytes: &[u8], options: &Options, progress: &mut dyn FnMut(f64)) -> Result<Table, Message> {
    limits::check_bytes(bytes.len() as u64)?;
    match archive::detect_format(bytes)? {
        Format::Gzip => read_extracted(&archive::decompress_gzip(bytes)?, options, progress),
        Format::Zip => {
            let entry = archive::extract_table(bytes, options.file.as_deref())?;
            let mut table = read_extracted(&entry.bytes, options, progress)?;
            if entry.candidates.len() > 1 {
                table.notes.push(Message::at(Key::FileChosen, 0, &entry.name).count(entry.candidates.len()));
            }
            table.files = entry.candidates;
            Ok(table)
        }
        Format::Workbook(format) => workbook::read(bytes, format, options, progress),
        Format::Text => delimited::read(bytes, options, progress),
    }
}

/// Decodes plain text, whose encoding is detected as in [`read`]. It is `None` for a workbook or an archive.
pub fn decode_text(bytes: &[u8], options: &Options) -> Result<Option<String>, Message> {
    match archive::detect_format(bytes)? {
        Format::Text => Ok(Some(delimited::decode(bytes, options)?.0.into_owned())),
        _ => Ok(None),
    }
}

/// Nested archives are rejected, which bounds the total decompressed size.
fn read_extracted(bytes: &[u8], options: &Options, progress: &mut dyn FnMut(f64)) -> Result<Table, Message> {
    match archive::detect_format(bytes)? {
        Format::Gzip | Format::Zip => Err(Message::at(Key::OtherFormat, 0, "ZIP/gzip")),
        Format::Workbook(_) | Format::Text => read(bytes, options, progress),
    }
}
