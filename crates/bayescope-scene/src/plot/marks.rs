//! Primitive marks. Each is clipped to the panel's domain here, so callers need no bounds checks.

use super::clip;
use super::simplify::simplify;
use crate::frame::{ColorRole, LegendEntry, Mark, MarkVariant, Panel, Shape, Style};
use crate::interval::{self, Interval, PlotDomain};
use crate::message::{Message, MessageArgument};
use crate::typed_array::{ByteBuffer, Float64Buffer};

/// The clipping margin, as a fraction of the domain: enough to hide the boundary segments of a clipped path.
const MARGIN: f64 = 0.1;

impl Panel {
    pub fn add_line(&mut self, xy: Vec<f64>, style: Style) {
        self.add_path(Shape::Line, xy, style);
    }

    pub fn add_area(&mut self, xy: Vec<f64>, style: Style) {
        self.add_path(Shape::Area, xy, style);
    }

    /// Rectangles, each as two opposite corners.
    pub fn add_bars(&mut self, mut xy: Vec<f64>, style: Style) {
        let clip_bounds = interval::pad_domain(self.domain(), MARGIN);
        xy.iter_mut().enumerate().for_each(|(index, value)| *value = clip_bounds[index % 2].clamp(*value));
        self.push_mark(Shape::Bars, xy, style);
    }

    pub fn add_dots(&mut self, xy: &[f64], style: Style) {
        self.push_mark(Shape::Dots, self.filter_visible(xy), style);
    }

    /// Adds `text` at or near one of `positions`, which are in order of preference. The renderer avoids overlaps.
    pub fn add_label(&mut self, text: Message, positions: &[f64], style: Style) {
        if let Some(mark) = self.push_mark(Shape::Label, self.filter_visible(positions), style) {
            mark.text = Some(text);
        }
    }

    /// Adds `words`, each between two points of `xy`. The caller keeps them apart and within the domain.
    pub fn add_words(&mut self, words: Vec<MessageArgument>, xy: Vec<f64>, style: Style) {
        if let Some(mark) = self.push_mark(Shape::Words, xy, style) {
            mark.text = Some(Message { key: "", args: words });
        }
    }

    /// Fills the domain with pixels, given from the top row down.
    pub fn add_image(&mut self, rgba: Vec<u8>, width: usize, role: ColorRole) {
        let [x, y] = self.domain();
        if let Some(mark) =
            self.push_mark(Shape::Image, vec![x.min, y.min, x.max, y.max], Style::new(role).size(width as f64))
        {
            mark.rgba = Some(ByteBuffer(rgba));
        }
    }

    pub fn add_outline(&mut self, bounds: PlotDomain, style: Style) {
        self.add_line(trace_rectangle(bounds), style);
    }

    pub fn add_vertical_line(&mut self, x: f64, style: Style) {
        self.add_line(vec![x, self.y.min, x, self.y.max], style);
    }

    pub fn add_horizontal_line(&mut self, y: f64, style: Style) {
        self.add_line(vec![self.x.min, y, self.x.max, y], style);
    }

    pub fn add_crosshair(&mut self, [x, y]: [f64; 2], style: Style) {
        self.add_vertical_line(x, style);
        self.add_horizontal_line(y, style);
    }

    /// Adds an entry to the legend.
    pub fn add_legend_entry(&mut self, shape: Shape, style: Style, text: impl Into<Message>) {
        self.legend.push(LegendEntry { shape, style, text: text.into() });
    }

    /// A minimap in the top right corner that outlines this panel's domain within `full_domain`, over the marks from
    /// `add_marks`.
    pub fn add_minimap(&mut self, full_domain: PlotDomain, add_marks: &dyn Fn(&mut Panel)) {
        const INSET_RANGE: Interval = Interval::new(0.78, 0.985);
        let panel_domain = self.domain();
        let mut minimap = Panel::new(
            interval::union_domains(full_domain, panel_domain),
            self.size.map(|side| side * INSET_RANGE.width()),
        );
        let full_domain = minimap.domain();
        let pixel = minimap.pixel_size();
        minimap.add_area(trace_rectangle(full_domain), Style::new(ColorRole::Paper).opacity(0.92));
        add_marks(&mut minimap);
        let visible = [0, 1].map(|axis| {
            panel_domain[axis].union(Interval::from_center(panel_domain[axis].lerp(0.5), 2.0 * pixel[axis]))
        });
        minimap.add_line(trace_rectangle(visible), Style::new(ColorRole::Text).size(1.0));
        minimap.add_line(trace_rectangle(full_domain), Style::new(ColorRole::Faint).size(1.0));
        for mut mark in minimap.marks {
            for (index, value) in mark.xy.0.iter_mut().enumerate() {
                *value = panel_domain[index % 2]
                    .lerp(INSET_RANGE.lerp(Interval::UNIT.clamp(full_domain[index % 2].inverse_lerp(*value))));
            }
            self.marks.push(mark);
        }
    }

    /// Labels a line at one of five candidate positions along it.
    pub fn label_line(&mut self, text: Message, xy: &[f64], role: ColorRole) {
        let points = self.filter_visible(xy);
        let points = points.as_chunks::<2>().0;
        let positions = [0.5, 0.75, 0.25, 0.9, 0.1]
            .into_iter()
            .filter_map(|fraction| points.get((fraction * points.len() as f64) as usize));
        self.add_label(
            text,
            &positions.flatten().copied().collect::<Vec<_>>(),
            Style::new(role).variant(MarkVariant::Above),
        );
    }

    pub(super) fn push_mark(&mut self, shape: Shape, xy: Vec<f64>, style: Style) -> Option<&mut Mark> {
        if xy.is_empty() || style.opacity <= 0.0 {
            return None;
        }
        Some(self.marks.push_mut(Mark { shape, style, xy: Float64Buffer(xy), rgba: None, text: None }))
    }

    fn add_path(&mut self, shape: Shape, xy: Vec<f64>, style: Style) {
        let has_nan = xy.iter().any(|value| value.is_nan());
        debug_assert!(!has_nan, "a path in the panel {} has a NaN", self.id);
        if !has_nan {
            let mut xy = clip::clip_path(xy, interval::pad_domain(self.domain(), MARGIN), shape == Shape::Area);
            simplify(&mut xy, self.pixel_size());
            self.push_mark(shape, xy, style);
        }
    }

    fn filter_visible(&self, xy: &[f64]) -> Vec<f64> {
        xy.as_chunks::<2>().0.iter().filter(|&&point| self.contains(point)).flatten().copied().collect()
    }
}

fn trace_rectangle([x, y]: PlotDomain) -> Vec<f64> {
    vec![x.min, y.min, x.max, y.min, x.max, y.max, x.min, y.max, x.min, y.min]
}
