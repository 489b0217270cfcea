//! Pointer input: adding, dragging, spraying and erasing points, dragging parameters, and hit testing.

use bayescope_schema::DataKind;

use super::gesture::{CoordinateSnapper, DragState, DragTarget, Gesture, Stroke};
use super::{Change, Phase, SeekTarget, Session};
use crate::frame::{Handle, Panel, Ticks};
use crate::interaction::{HitTestResult, PointLayout, Pointer, VerticalLayout};
use crate::interval::Interval;
use crate::message::Message;
use crate::random;

const POINTS_PER_SPRAY: usize = 2;

/// Whether `position` is in the part of the panel where y is a value of the axis.
fn has_scale_at(panel: &Panel, position: [f64; 2]) -> bool {
    panel.y.tick_min.is_none_or(|tick_min| position[1] >= tick_min)
}

impl Session {
    /// Starts a gesture: drags the handle or point within the hit radius, or else performs the panel's click action.
    pub fn press(&mut self, pointer: &Pointer) -> Change {
        self.release()?;
        let Some(panel) = self.find_panel(pointer.panel) else { return Ok(None) };
        let snapper = CoordinateSnapper::new(panel);
        let create_stroke = |apply_brush| Stroke { apply_brush, start: pointer.position, latest: pointer.position };
        let stroke = panel.interaction.brush.clone().map(create_stroke).map(DragTarget::Brush);
        let click_target = stroke.or(panel.interaction.click_parameter.map(DragTarget::Parameter));
        let start_drag = |target, position: [f64; 2]| {
            Some(DragState { target, offset: [0, 1].map(|axis| position[axis] - pointer.position[axis]), snapper })
        };
        if let Some((target, position)) = self.find_drag_target(panel, pointer) {
            self.ensure_gesture().drag = start_drag(target, position);
            Ok(None)
        } else if !has_scale_at(panel, pointer.position) {
            Ok(None)
        } else if let Some(target) = self.find_series_target(panel, pointer.position) {
            self.ensure_gesture().drag = start_drag(target, pointer.position);
            self.drag(pointer.position)
        } else if let Some(layout) = panel.interaction.points {
            let row = self.insertion_index();
            let step = self
                .insert_points(vec![self.create_point(pointer.position, layout, &snapper, None)], Phase::InProgress)?;
            self.ensure_gesture().drag = start_drag(DragTarget::Point(layout, row), pointer.position);
            Ok(step)
        } else {
            self.ensure_gesture().drag = click_target.and_then(|target| start_drag(target, pointer.position));
            self.drag(pointer.position)
        }
    }

    /// Moves the gesture's drag target.
    pub fn drag(&mut self, position: [f64; 2]) -> Change {
        let Some(DragState { target, offset, snapper }) =
            self.gesture.as_ref().and_then(|gesture| gesture.drag.clone())
        else {
            return Ok(None);
        };
        let position = [position[0] + offset[0], position[1] + offset[1]];
        let mut scene = self.prepared.scene.clone();
        match target {
            DragTarget::Handle(Handle { key, element_indices, on_drag, .. }) => {
                let values = [0, 1].map(|axis| snapper.snap_coordinate(position, axis));
                if let Some(on_drag) = on_drag {
                    on_drag(&mut scene.settings, values);
                }
                for axis in 0..2 {
                    if let Some(index) = element_indices[axis] {
                        scene.settings.set_clamped(key, index, values[axis]);
                    }
                }
                self.change_setting(scene, key, Phase::InProgress)
            }
            DragTarget::Parameter(key) => {
                scene.settings.set_clamped(key, 0, snapper.snap_coordinate(position, 0));
                self.change_setting(scene, key, Phase::InProgress)
            }
            DragTarget::Point(layout, row) if row < self.prepared.data.row_count() => {
                let row_count = self.prepared.source.row_count();
                scene.edits.remove(row, row_count)?;
                scene.edits.insert(row, self.create_point(position, layout, &snapper, Some(row)), row_count)?;
                self.apply_change(scene, Phase::InProgress)
            }
            DragTarget::Point(..) => Ok(None),
            DragTarget::Brush(stroke) => self.extend_stroke(&stroke, position),
        }
    }

    /// Adds [`POINTS_PER_SPRAY`] random points within about the hit radius. Within a series, it replaces one value.
    pub fn spray(&mut self, pointer: &Pointer) -> Change {
        let Some(panel) = self.find_panel(pointer.panel) else { return Ok(None) };
        let Some(layout) = panel.interaction.points else { return Ok(None) };
        let snapper = CoordinateSnapper::new(panel);
        if !has_scale_at(panel, pointer.position) {
            return Ok(None);
        }
        if let Some(target) = self.find_series_target(panel, pointer.position) {
            self.ensure_gesture().drag = Some(DragState { target, offset: [0.0; 2], snapper });
            return self.drag(pointer.position);
        }
        let mut rng = random::auxiliary_rng(self.prepared.data.row_count() as u32);
        let mut jitter = |axis: usize| {
            // A sum of three uniform variates is approximately Gaussian.
            let offset = (0..3).map(|_| rng.uniform() - 0.5).sum::<f64>();
            pointer.position[axis] + offset * pointer.hit_radius * snapper.pixel_size[axis]
        };
        let points = (0..POINTS_PER_SPRAY).map(|_| self.create_point([jitter(0), jitter(1)], layout, &snapper, None));
        self.insert_points(points.collect(), Phase::InProgress)
    }

    /// Removes the point within the hit radius. If all points have the same y, the pointer's y is ignored.
    pub fn erase(&mut self, pointer: &Pointer) -> Change {
        let Some(panel) = self.find_panel(pointer.panel) else { return Ok(None) };
        let mut pointer = Pointer { ..*pointer };
        if let Some(PointLayout { y: VerticalLayout::Constant(y), .. }) = panel.interaction.points {
            pointer.position = [self.clamp_to_kind(pointer.position[0], self.data_kind()), y];
        }
        let Some(row) = panel.find_nearest_row(&pointer, &self.prepared.data) else { return Ok(None) };
        let mut scene = self.prepared.scene.clone();
        scene.edits.remove(row, self.prepared.source.row_count())?;
        let insertion_index = self.insertion_index();
        self.ensure_gesture().drag = None;
        self.apply_change(scene, Phase::InProgress)?;
        Ok(self.is_sequential().then(|| self.seek(SeekTarget::Step(insertion_index.saturating_sub(1) as u32))))
    }

    /// Adds the observation `index` of a demo with categories.
    pub fn observe(&mut self, index: u32) -> Change {
        if index as usize >= self.category_count() {
            return Err("problem.unknown".into());
        }
        self.insert_points(vec![vec![index.into()]], Phase::Finished)
    }

    pub fn hit_test(&self, pointer: &Pointer) -> HitTestResult {
        let Some(panel) = self.find_panel(pointer.panel).filter(|panel| panel.contains(pointer.position)) else {
            return HitTestResult::default();
        };
        let target = self.find_drag_target(panel, pointer);
        let position = target.as_ref().map_or(pointer.position, |&(_, position)| position);
        let mut lines = Vec::new();
        let mut point = None;
        match target {
            Some((DragTarget::Handle(_), _)) => lines.push(Message::new("probe.handle")),
            Some((DragTarget::Point(_, row), _)) => {
                lines.push(Message::numbers("probe.point", &[row as f64 + 1.0]));
                point = Some(self.prepared.data.point(row));
            }
            _ => {}
        }
        let snapper = CoordinateSnapper::new(panel);
        for (index, axis) in [&panel.x, &panel.y].into_iter().enumerate() {
            let has_constant_y =
                matches!(panel.interaction.points, Some(PointLayout { y: VerticalLayout::Constant(_), .. }));
            if panel.interaction.hides_coordinates
                || index == 1
                    && (has_constant_y || panel.interaction.hides_y_coordinate || !has_scale_at(panel, position))
            {
                continue;
            }
            let value = match axis.ticks {
                Ticks::None => continue,
                Ticks::Integer => libm::round(position[index]) + 0.0,
                Ticks::Linear if point.is_some() => position[index],
                _ => snapper.snap_coordinate(position, index),
            };
            let value = axis.names.get(value as usize).cloned().unwrap_or_else(|| Message::number(value));
            lines.push(Message::new("probe.value").with_argument(axis.label.clone()).with_argument(value));
        }
        lines.extend(panel.interaction.tooltip.iter().flat_map(|get_lines| get_lines(position, point.as_deref())));
        HitTestResult { lines, target: target.map(|(_, position)| position) }
    }

    /// The position of keyboard focus target `index`, which wraps around: the handles, then the points, last first.
    pub fn focus_target(&self, panel: &str, index: i32) -> Option<[f64; 2]> {
        let panel = self.find_panel(panel)?;
        let visible_count =
            panel.interaction.points.map_or(0, |layout| layout.visible_count.min(self.prepared.data.row_count()));
        let count = panel.handles.len() + visible_count;
        let index = index.checked_rem_euclid(count as i32)? as usize;
        match panel.handles.get(index) {
            Some(handle) => Some([handle.x, handle.y]),
            None => Some(panel.interaction.points?.position(&self.prepared.data, count - 1 - index)),
        }
    }

    fn is_sequential(&self) -> bool {
        self.prepared.scene.data_config().is_ok_and(|data| data.is_sequential)
    }

    /// The row of a new point. In a sequential demo it is the next on the timeline, so its effect is visible at once.
    fn insertion_index(&self) -> usize {
        if self.is_sequential() { self.step() as usize } else { self.prepared.data.row_count() }
    }

    fn find_panel(&self, id: &str) -> Option<&Panel> {
        // A frame from before a change of source may refer to columns that no longer exist.
        let has_column = |column: usize| column < self.prepared.data.columns.len();
        let is_current = |layout: PointLayout| {
            has_column(layout.x) && !matches!(layout.y, VerticalLayout::Column(y) if !has_column(y))
        };
        self.frame.panels.iter().find(|panel| panel.id == id && panel.interaction.points.is_none_or(is_current))
    }

    fn find_drag_target(&self, panel: &Panel, pointer: &Pointer) -> Option<(DragTarget, [f64; 2])> {
        if let Some(handle) = panel.find_nearest_handle(pointer) {
            return Some((DragTarget::Handle(handle.clone()), [handle.x, handle.y]));
        }
        let (row, layout) = panel.find_nearest_row(pointer, &self.prepared.data).zip(panel.interaction.points)?;
        Some((DragTarget::Point(layout, row), layout.position(&self.prepared.data, row)))
    }

    /// The point of a series at the time step of `position`. Beyond the series there is none.
    fn find_series_target(&self, panel: &Panel, position: [f64; 2]) -> Option<DragTarget> {
        let layout = panel.interaction.points?;
        let VerticalLayout::Series { first_time, .. } = layout.y else { return None };
        let row = (position[0] - first_time + 0.5) as usize;
        (row < self.prepared.data.row_count()).then_some(DragTarget::Point(layout, row))
    }

    fn ensure_gesture(&mut self) -> &mut Gesture {
        let list_domains = || self.frame.panels.iter().map(|panel| (panel.id, panel.domain())).collect();
        self.gesture.get_or_insert_with(|| Gesture { frozen_domains: list_domains(), drag: None })
    }

    fn insert_points(&mut self, points: Vec<Vec<f64>>, phase: Phase) -> Change {
        let mut scene = self.prepared.scene.clone();
        let mut row = self.insertion_index();
        for point in points {
            scene.edits.insert(row, point, self.prepared.source.row_count())?;
            row += 1;
        }
        if phase == Phase::InProgress {
            self.ensure_gesture();
        }
        self.apply_change(scene, phase)?;
        Ok(self.is_sequential().then(|| self.seek(SeekTarget::Step(row as u32))))
    }

    /// The nearest value that data of this `kind` can take.
    fn clamp_to_kind(&self, value: f64, kind: DataKind) -> f64 {
        let (min, max) = kind.limits();
        let max = self.category_count().checked_sub(1).map_or(max, |last| last as f64);
        Interval::new(min, max).clamp(if kind == DataKind::Real { value } else { libm::round(value) }) + 0.0
    }

    /// The data point for `position`. A column that is not plotted has its value in `row`, or else its mean.
    fn create_point(
        &self,
        position: [f64; 2],
        layout: PointLayout,
        snapper: &CoordinateSnapper,
        row: Option<usize>,
    ) -> Vec<f64> {
        let data = &self.prepared.data;
        let get_value = |column: usize| {
            if column == layout.x {
                let (axis, kind) = match layout.y {
                    VerticalLayout::Series { kind, .. } => (1, kind),
                    _ => (0, self.data_kind()),
                };
                self.clamp_to_kind(snapper.snap_coordinate(position, axis), kind)
            } else if matches!(layout.y, VerticalLayout::Column(y) if y == column) {
                self.clamp_to_kind(snapper.snap_coordinate(position, 1), self.data_kind())
            } else if let Some(row) = row {
                data.columns[column][row]
            } else {
                data.rounded_mean()[column]
            }
        };
        let mut point: Vec<f64> = (0..data.columns.len()).map(get_value).collect();
        self.prepared.animation.constrain_point(&mut point, row);
        point
    }
}
