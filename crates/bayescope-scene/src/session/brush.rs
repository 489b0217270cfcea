//! A brush stroke over the cells of a matrix.

use super::gesture::{DragState, DragTarget, Gesture, Stroke};
use super::{Change, Phase, Session};
use crate::interaction::CellEdit;

/// A fast pointer skips cells, so the brush is applied at this many positions between two events.
const STROKE_SAMPLE_COUNT: u32 = 64;

impl Session {
    /// Applies the brush along the segment from the stroke's latest position to `position`.
    pub(super) fn extend_stroke(&mut self, stroke: &Stroke, position: [f64; 2]) -> Change {
        if let Some(Gesture { drag: Some(DragState { target: DragTarget::Brush(current), .. }), .. }) =
            &mut self.gesture
        {
            current.latest = position;
        }
        let mut scene = self.prepared.scene.clone();
        let (data, source_row_count) = (&self.prepared.data, self.prepared.source.row_count());
        let mut edited_row: Option<(usize, Vec<f64>)> = None;
        for index in 0..=STROKE_SAMPLE_COUNT {
            let fraction = f64::from(index) / f64::from(STROKE_SAMPLE_COUNT);
            let sample = [0, 1].map(|axis| position[axis] + (1.0 - fraction) * (stroke.latest[axis] - position[axis]));
            let edit = (stroke.apply_brush)(&mut scene.settings, stroke.start, sample);
            // The frame that the stroke began on may show other data.
            let is_in_data = |edit: &CellEdit| edit.row < data.row_count() && edit.column < data.columns.len();
            let Some(CellEdit { row, column, value }) = edit.filter(is_in_data) else { continue };
            edited_row.take_if(|(previous_row, _)| *previous_row != row);
            let (_, point) = edited_row.get_or_insert_with(|| (row, data.point(row)));
            if point[column] != value {
                point[column] = value;
                scene.edits.remove(row, source_row_count)?;
                scene.edits.insert(row, point.clone(), source_row_count)?;
            }
        }
        if scene == self.prepared.scene { Ok(None) } else { self.apply_change(scene, Phase::InProgress) }
    }
}
