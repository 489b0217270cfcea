//! Per-row results, in pages, and the source row that each belongs to.

use super::Session;
use crate::message::Message;
use crate::results::{ResultValue, Results};
use crate::typed_array::Float64Buffer;

impl Session {
    /// The demo's result columns and the data, for up to `count` points from the index `start`.
    pub fn row_results(&mut self, step: u32, start: usize, count: usize) -> Result<Results, Message> {
        let step = self.finish_computing(step.into()) as u32;
        let point_count = self.prepared.data.row_count();
        let rows = start.min(point_count)..start.saturating_add(count).min(point_count);
        let mut names = Vec::new();
        let mut columns = Vec::new();
        for column in self.prepared.animation.row_results(step, rows.clone())? {
            names.push(column.name);
            columns.push(Float64Buffer(column.values));
        }
        let mut data = Vec::new();
        for column in self.prepared.data.columns.iter() {
            data.push(Float64Buffer(column[rows.clone()].to_vec()));
        }
        Ok(Results(vec![
            ("pointCount", ResultValue::Number(point_count as f64)),
            ("names", ResultValue::Messages(names)),
            ("columns", ResultValue::Columns(columns)),
            ("data", ResultValue::Columns(data)),
        ]))
    }

    /// Each point's row in the data as they were loaded, or NaN if the user added or moved the point.
    pub fn list_source_rows(&self) -> Vec<f64> {
        self.prepared.scene.edits.list_source_rows(self.prepared.source.row_count())
    }
}
