//! Copies columns of data from JavaScript, in chunks that fit in the CPU cache.

use bayescope::{ChunkCallback, Error, Source};
use bayescope_schema::MAX_ROWS;
use wasm_bindgen::{JsError, JsValue};

use crate::input::{Field, Result};

/// The approximate number of values in a chunk: enough to amortize a call into JavaScript, yet within the CPU cache.
const CHUNK_LENGTH: usize = 32_768;

/// The `data` argument, with its shape checked.
pub struct Data {
    field: Field<'static>,
    dimension: usize,
    row_count: usize,
}

impl Data {
    /// Checks that `value` holds `dimension` columns of equal length.
    pub fn new(value: JsValue, dimension: usize) -> Result<Self> {
        let data = Field::new("data", value);
        let column_count = data.read_length("columns", usize::MAX)?;
        if column_count != dimension {
            let plural_suffix = if dimension == 1 { "" } else { "s" };
            return Err(data.must_be(&format!("an array of {dimension} column{plural_suffix} of numbers")));
        }
        let row_count = data.item(0).read_length("numbers", MAX_ROWS)?;
        data.copy_arrays_to(dimension, row_count, 0, &mut [])?;
        Ok(Self { field: data, dimension, row_count })
    }

    /// Copies all columns, without validating their values.
    pub fn copy_columns(&self) -> Result<Vec<Vec<f64>>> {
        (0..self.dimension).map(|index| self.field.item(index).read_numbers(MAX_ROWS)).collect()
    }

    /// Passes the columns to `callback` in chunks of at most `max_chunk_rows` rows. Converts the row index in an error
    /// from chunk-relative to absolute.
    fn for_each_chunk(&self, max_chunk_rows: usize, callback: ChunkCallback) -> Result<()> {
        let mut buffer = vec![0.0; self.dimension * max_chunk_rows.min(self.row_count)];
        for start in (0..self.row_count).step_by(max_chunk_rows) {
            let chunk_rows = max_chunk_rows.min(self.row_count - start);
            let buffer = &mut buffer[..self.dimension * chunk_rows];
            self.field.copy_arrays_to(self.dimension, self.row_count, start, buffer)?;
            let columns: Vec<_> = buffer.chunks_exact(chunk_rows).collect();
            callback(&columns).map_err(|error| Error { row: error.row.map(|row| start + row), ..error })?;
        }
        Ok(())
    }
}

impl Source for Data {
    type Error = JsError;

    fn read_all(&self, callback: ChunkCallback) -> Result<()> {
        self.for_each_chunk(MAX_ROWS, callback)
    }

    fn read_chunks(&self, callback: ChunkCallback) -> Result<()> {
        self.for_each_chunk((CHUNK_LENGTH / self.dimension).next_multiple_of(4096), callback)
    }
}
