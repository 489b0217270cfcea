//! Attaches handles, point editing and tooltips to a panel, and finds the handle or point under the pointer.

use crate::data::dataset::Dataset;
use crate::frame::{ClickAction, ColorRole, Handle, Panel};
use crate::interaction::{BrushCallback, DragCallback, PointLayout, Pointer};
use crate::message::Message;
use crate::parameter::key::ParameterKey;

impl Panel {
    /// Adds a handle whose drag sets the parameter's entries at `element_indices` to x and to y.
    pub fn add_handle(
        &mut self,
        key: ParameterKey,
        element_indices: [Option<usize>; 2],
        [x, y]: [f64; 2],
        role: ColorRole,
    ) {
        if self.contains([x, y]) {
            self.handles.push(Handle { x, y, role, key, element_indices, on_drag: None });
        }
    }

    /// A handle whose position is not itself a parameter's value, such as the edge of an ellipse.
    pub fn add_custom_handle(&mut self, key: ParameterKey, [x, y]: [f64; 2], role: ColorRole, on_drag: DragCallback) {
        if self.contains([x, y]) {
            self.handles.push(Handle { x, y, role, key, element_indices: [None; 2], on_drag: Some(on_drag) });
        }
    }

    /// Lets the user add, drag and remove points.
    pub fn enable_point_editing(&mut self, layout: PointLayout) {
        self.click = ClickAction::Add;
        self.interaction.points = Some(layout);
    }

    /// Lets a click or a drag edit cells.
    pub fn enable_painting(&mut self, apply_brush: BrushCallback) {
        self.click = ClickAction::Paint;
        self.interaction.brush = Some(apply_brush);
    }

    /// Lets a click set an integer parameter to its x.
    pub fn set_click_parameter(&mut self, key: ParameterKey) {
        self.click = ClickAction::Choose;
        self.interaction.click_parameter = Some(key);
    }

    /// Adds lines to the tooltip, after the coordinates.
    pub fn set_tooltip(&mut self, get_lines: impl Fn([f64; 2], Option<&[f64]>) -> Vec<Message> + 'static) {
        self.interaction.tooltip = Some(Box::new(get_lines));
    }

    pub(crate) fn find_nearest_handle(&self, pointer: &Pointer) -> Option<&Handle> {
        let get_position = |index: usize| [self.handles[index].x, self.handles[index].y];
        self.find_nearest(pointer, self.handles.len(), &get_position).map(|index| &self.handles[index])
    }

    pub(crate) fn find_nearest_row(&self, pointer: &Pointer, data: &Dataset) -> Option<usize> {
        let layout = self.interaction.points?;
        self.find_nearest(pointer, layout.visible_count.min(data.row_count()), &|row| layout.position(data, row))
    }

    /// The index of the nearest position within the hit radius. A tie goes to the last, which is drawn on top.
    fn find_nearest(&self, pointer: &Pointer, count: usize, get_position: &dyn Fn(usize) -> [f64; 2]) -> Option<usize> {
        let [x_scale, y_scale] = self.pixel_size().map(f64::recip);
        let mut min_squared_distance = pointer.hit_radius * pointer.hit_radius;
        let mut nearest = None;
        for index in 0..count {
            let [x, y] = get_position(index);
            let [dx, dy] = [(x - pointer.position[0]) * x_scale, (y - pointer.position[1]) * y_scale];
            let squared_distance = dx * dx + dy * dy;
            if squared_distance <= min_squared_distance {
                min_squared_distance = squared_distance;
                nearest = Some(index);
            }
        }
        nearest
    }
}
