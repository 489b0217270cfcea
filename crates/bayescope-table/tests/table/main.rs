//! Tests of the table reader, with the helpers that they share.

mod archives;
mod datasets;
mod dates;
mod errors;
mod formats;
mod frequencies;
mod grouped;
mod headers;
mod properties;
mod structured;
mod summaries;
mod values;
mod version_1;
mod workbooks;

use bayescope_table::{Key, Message, Options, Table, Values, read};

fn read_with(bytes: impl AsRef<[u8]>, options: &Options) -> Result<Table, Message> {
    read(bytes.as_ref(), options, &mut |_| {})
}

#[track_caller]
fn read_table(bytes: impl AsRef<[u8]>) -> Table {
    read_with(&bytes, &Options::default())
        .unwrap_or_else(|error| panic!("{error:?} in {:?}", String::from_utf8_lossy(bytes.as_ref())))
}

#[track_caller]
fn read_error(bytes: impl AsRef<[u8]>) -> Message {
    read_with(bytes, &Options::default()).map(|table| format_table(&table)).unwrap_err()
}

/// A table as `name: cell cell | name: cell cell`, with `_` for a missing cell and quotes around text.
fn format_table(table: &Table) -> String {
    let format_cell = |values: &Values, row| match values {
        _ if values.is_missing(row) => "_".to_owned(),
        Values::Numbers(numbers) => numbers[row].to_string(),
        Values::Text { labels, codes } => format!("'{}'", labels[codes[row] as usize]),
    };
    let columns = table.columns.iter().map(|column| {
        format!(
            "{}: {}",
            column.name,
            (0..table.row_count).map(|row| format_cell(&column.values, row)).collect::<Vec<_>>().join(" ")
        )
    });
    columns.collect::<Vec<_>>().join(" | ")
}

#[track_caller]
fn find_note(table: &Table, key: Key) -> &Message {
    table.notes.iter().find(|note| note.key == key).unwrap_or_else(|| panic!("no {key:?} in {:?}", table.notes))
}
