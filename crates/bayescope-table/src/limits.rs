//! Size limits for tables and for the values of a dataset.

pub use bayescope_schema::{MAX_CATEGORIES, MAX_COUNT, MAX_MAGNITUDE, MAX_ROWS};

use crate::{Key, Message};

/// Applies to a file, and to the decompressed contents of an archive.
pub const MAX_BYTES: u64 = 200_000_000;
pub const MAX_COLUMNS: usize = 1_000;
/// Rows times columns. Only a mostly empty table can exceed this within [`MAX_BYTES`].
pub const MAX_CELLS: u64 = 100_000_000;
/// Rows times columns of a worksheet, whose cells take more memory each.
pub const MAX_SHEET_CELLS: u64 = 20_000_000;

pub(crate) fn check(amount: u64, limit: u64, key: Key) -> Result<(), Message> {
    if amount > limit { Err(Message::new(key).limit(limit as f64)) } else { Ok(()) }
}

/// Checks a file's `length` in bytes, which is known before its contents are fetched.
pub fn check_bytes(length: u64) -> Result<(), Message> {
    check(length, MAX_BYTES, Key::TooManyBytes)
}

pub(crate) fn check_shape(row_count: usize, column_count: usize) -> Result<(), Message> {
    check(row_count as u64, MAX_ROWS as u64, Key::TooManyRows)?;
    check(column_count as u64, MAX_COLUMNS as u64, Key::TooManyColumns)?;
    check(row_count as u64 * column_count as u64, MAX_CELLS, Key::TooManyCells)
}
