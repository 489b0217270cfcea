//! Data in two dimensions: as dots, as one image when they are many, or as a heat map.

use bayescope_grid::{Bins, Colors, Dots, histogram_2d, rasterize_points};

use super::context::RenderContext;
use crate::frame::{ColorRole, MarkVariant, Panel, Shape, Style};
use crate::typed_array::ByteBuffer;

/// A canvas draws about this many dots in a millisecond or two.
pub const MAX_DOTS: usize = 1500;
const HEAT_MAP_SIDE: usize = 40;

impl Panel {
    /// Adds points in the data color, or in `colors`. Their radius and opacity decrease as their number grows.
    pub fn add_scatter(&mut self, context: &RenderContext, [xs, ys]: [&[f64]; 2], colors: Option<Colors>) {
        if !context.viewport.is_panel_visible(self.id) {
            return;
        }
        let log_excess = libm::log10((xs.len() as f64 / 300.0).max(1.0));
        // Where color encodes the cluster, dense points must stay opaque enough to show it.
        let opacity_falloff = if colors.is_some() { 0.06 } else { 0.5 };
        let style = Style::POINT
            .size((2.6 - 0.9 * log_excess).max(0.7))
            .opacity(Style::POINT.opacity / (1.0 + opacity_falloff * log_excess * log_excess));
        if xs.len() > MAX_DOTS {
            // Resolution above 600 pixels a side costs time for no visible gain.
            let ratio = context.viewport.pixel_ratio.min(600.0 / self.size[0]).min(600.0 / self.size[1]);
            let [width, height] = self.size.map(|side| (side * ratio).ceil() as usize);
            let colors = colors.unwrap_or(Colors::Uniform(context.viewport.color(None)));
            let opacity = [style.opacity.max(0.2), style.opacity.min(4000.0 / xs.len() as f64)];
            let dots = Dots { xs, ys, colors, radius: (style.size * ratio) as f32, opacity };
            let rgba = rasterize_points(
                &dots,
                Bins::new(self.x.min, self.x.max, width),
                Bins::new(self.y.max, self.y.min, height),
            );
            return self.add_image(rgba, width, ColorRole::Data);
        }
        let mut xy = Vec::new();
        let mut rgba = Vec::new();
        for row in (0..xs.len()).filter(|&row| self.contains([xs[row], ys[row]])) {
            xy.extend([xs[row], ys[row]]);
            rgba.extend(colors.iter().flat_map(|&colors| with_alpha(get_point_color(colors, row), u8::MAX)));
        }
        if let Some(mark) = self.push_mark(Shape::Dots, xy, style) {
            mark.rgba = colors.map(|_| ByteBuffer(rgba));
        }
    }

    /// The latest observation, whose radius grows as `progress` goes from 0 to 1.
    pub fn add_latest_point(&mut self, point: [f64; 2], progress: f64) {
        let size = Style::LATEST_POINT.size * (0.6 + 2.0 * progress).min(1.0);
        self.add_dots(&point, Style::new(ColorRole::Paper).size(size + 1.5));
        self.add_dots(&point, Style::LATEST_POINT.size(size));
        self.add_dots(&point, Style::new(ColorRole::Text).variant(MarkVariant::Ring).size(size).opacity(0.6));
    }

    /// Adds a two-dimensional histogram, and returns the maximum density of any cell, which is fully opaque.
    pub fn add_heat_map(&mut self, context: &RenderContext, [xs, ys]: [&[f64]; 2]) -> f64 {
        let [x, y] = self.domain();
        let counts =
            histogram_2d(xs, ys, Bins::new(x.min, x.max, HEAT_MAP_SIDE), Bins::new(y.max, y.min, HEAT_MAP_SIDE));
        let max_count = counts.iter().copied().fold(1.0, f64::max);
        let color = context.viewport.color(None);
        let rgba = counts.iter().flat_map(|count| with_alpha(color, (255.0 * count / max_count) as u8));
        self.add_image(rgba.collect(), HEAT_MAP_SIDE, ColorRole::Data);
        max_count / xs.len().max(1) as f64 * counts.len() as f64 / x.width() / y.width()
    }
}

fn get_point_color(colors: Colors, row: usize) -> u32 {
    match colors {
        Colors::Uniform(color) => color,
        Colors::ByLabel { labels, palette } => palette.get(usize::from(labels[row])).copied().unwrap_or_default(),
        Colors::PerPoint(colors) => colors[row],
    }
}

fn with_alpha(color: u32, alpha: u8) -> [u8; 4] {
    (color << 8 | u32::from(alpha)).to_be_bytes()
}
