//! A built-in dataset: compiled into an engine if it is small, and otherwise decoded from a data file.

use crate::data::dataset::Dataset;
use crate::data::file::DataFile;
use crate::message::Message;

pub struct BuiltinDataset {
    pub id: &'static str,
    pub storage: Storage,
}

pub enum Storage {
    /// `categories` are message keys. A dataset has either those or `column_labels`: see [`Dataset::list_labels`].
    Compiled {
        categories: &'static [&'static str],
        column_labels: &'static [&'static str],
        columns: &'static [Column],
    },
    File {
        file: DataFile,
        column_count: usize,
        decode: fn(&str) -> Dataset,
    },
}

/// A column in fixed point: each number is a value divided by `divisor`.
pub struct Column {
    pub name: &'static str,
    pub divisor: u16,
    pub values: &'static [u16],
}

impl BuiltinDataset {
    pub fn column_count(&self) -> usize {
        match self.storage {
            Storage::Compiled { columns, .. } => columns.len(),
            Storage::File { column_count, .. } => column_count,
        }
    }

    /// Fails as [`DataFile::read`] does.
    pub fn dataset(&self) -> Result<Dataset, Message> {
        let decode_column =
            |column: &Column| column.values.iter().map(|&value| f64::from(value) / f64::from(column.divisor)).collect();
        match &self.storage {
            Storage::Compiled { categories, column_labels, columns } => Ok(Dataset::new(
                columns.iter().map(|column| Message::new(column.name)).collect(),
                categories
                    .iter()
                    .copied()
                    .map(Message::new)
                    .chain(column_labels.iter().copied().map(Message::literal))
                    .collect(),
                columns.iter().map(decode_column).collect(),
            )),
            Storage::File { file, decode, .. } => file.read().map(decode),
        }
    }
}
