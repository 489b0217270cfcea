//! Data sources that can be read in chunks, so that all rows need not be in memory at once.

use crate::{Error, Result};

/// Receives a chunk of rows, as columns. The row index in its error is relative to the start of the chunk.
pub type ChunkCallback<'a> = &'a mut dyn FnMut(&[&[f64]]) -> Result<()>;

/// Columns of data that can be read more than once. A slice of columns implements it.
pub trait Source {
    /// The error type of a read.
    type Error: From<Error>;

    /// Passes all the rows to `callback` in one call.
    fn read_all(&self, callback: ChunkCallback) -> std::result::Result<(), Self::Error>;

    /// Passes all the rows to `callback` in order, in chunks whose size the source chooses.
    fn read_chunks(&self, callback: ChunkCallback) -> std::result::Result<(), Self::Error> {
        self.read_all(callback)
    }
}

impl Source for [&[f64]] {
    type Error = Error;

    fn read_all(&self, callback: ChunkCallback) -> Result<()> {
        callback(self)
    }
}
