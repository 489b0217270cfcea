//! A matrix drawn as colored cells, and the legend of its color scale.

use crate::frame::{MarkVariant, Panel, Shape, Style};
use crate::interval::{Interval, PlotDomain};
use crate::message::Message;
use crate::typed_array::ByteBuffer;

const MISSING_LEVEL: u8 = 0;

/// The linear map from values to colors. A value outside the range has the color of the nearer end.
#[derive(Clone, Copy)]
pub struct ColorScale {
    range: Interval,
    style: Style,
}

impl ColorScale {
    /// From the background at `range.min` to the color of `style` at `range.max`.
    pub fn sequential(range: Interval, style: Style) -> Self {
        Self { range, style: style.variant(MarkVariant::Plain) }
    }

    /// From blue at `-limit`, through the background at 0, to orange at `limit`. `style` gives the opacity, and the role
    /// that highlights the mark.
    pub fn diverging(limit: f64, style: Style) -> Self {
        Self { range: Interval::new(-limit, limit), style: style.variant(MarkVariant::Diverging) }
    }

    /// This sequential scale with transparent missing cells, for a heat map that covers part of another.
    pub fn to_overlay(self) -> Self {
        Self { style: self.style.variant(MarkVariant::Overlay), ..self }
    }

    fn to_level(self, value: f64) -> u8 {
        if value.is_nan() {
            return MISSING_LEVEL;
        }
        let empty_range_fraction = if self.style.variant == MarkVariant::Diverging { 0.5 } else { 0.0 };
        let fraction = if self.range.width() > 0.0 { self.range.inverse_lerp(value) } else { empty_range_fraction };
        (1.5 + 254.0 * Interval::UNIT.clamp(fraction)) as u8
    }
}

impl Panel {
    /// Fills `bounds` with the cells of a row-major matrix, whose first row is at the top. NaN is a missing cell.
    ///
    /// Where there are more cells than pixels, a block of cells is drawn as the mean of those that are not missing.
    pub fn add_matrix(&mut self, values: &[f64], column_count: usize, bounds: PlotDomain, scale: ColorScale) {
        let Some(row_count) = values.len().checked_div(column_count).filter(|&count| count > 0) else { return };
        let pixel_size = self.pixel_size();
        let count_blocks = |axis: usize, cell_count: usize| {
            cell_count.min(((bounds[axis].width() / pixel_size[axis]) as usize).max(1))
        };
        let (width, height) = (count_blocks(0, column_count), count_blocks(1, row_count));
        // In 64 bits, since the product can overflow a 32-bit `usize`.
        let to_cell_range = |block: usize, block_count: usize, cell_count: usize| {
            let to_cell = |block: usize| (block as u64 * cell_count as u64 / block_count as u64) as usize;
            to_cell(block)..to_cell(block + 1)
        };
        let mut levels = Vec::with_capacity(width * height);
        for block in 0..width * height {
            let columns = to_cell_range(block % width, width, column_count);
            let (mut sum, mut count) = (0.0, 0.0);
            for row in to_cell_range(block / width, height, row_count) {
                for value in values[row * column_count..][columns.clone()].iter().filter(|value| !value.is_nan()) {
                    sum += value;
                    count += 1.0;
                }
            }
            levels.push(scale.to_level(sum / count));
        }
        let [x, y] = bounds;
        let corners = vec![x.min, y.min, x.max, y.max];
        if let Some(mark) = self.push_mark(Shape::HeatMap, corners, scale.style.size(width as f64)) {
            mark.rgba = Some(ByteBuffer(levels));
        }
    }

    /// Adds a color bar for the `quantity` that `scale` shows, and a symbol for missing cells if a heat map has any.
    /// Call it after [`Self::add_matrix`].
    pub fn add_color_legend(&mut self, scale: ColorScale, quantity: impl Into<Message>) {
        let text = Message::numbers("legend.color-scale", &[scale.range.min, scale.range.max]);
        self.add_legend_entry(Shape::HeatMap, scale.style, text.with_argument(quantity.into()));
        let mut heat_maps =
            self.marks.iter().filter(|mark| mark.shape == Shape::HeatMap && mark.style.variant != MarkVariant::Overlay);
        let has_entry = self.legend.iter().any(|entry| entry.style.variant == MarkVariant::Missing);
        if !has_entry && heat_maps.any(|mark| mark.rgba.iter().any(|levels| levels.0.contains(&MISSING_LEVEL))) {
            self.add_legend_entry(Shape::HeatMap, scale.style.variant(MarkVariant::Missing), "legend.missing-cell");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOMAIN: PlotDomain = [Interval::UNIT; 2];

    fn draw(values: &[f64], column_count: usize, size: [f64; 2], scale: ColorScale) -> Panel {
        let mut panel = Panel::new(DOMAIN, size);
        panel.add_matrix(values, column_count, DOMAIN, scale);
        panel.add_color_legend(scale, "axis.count");
        panel
    }

    fn get_levels(panel: &Panel) -> &[u8] {
        &panel.marks[0].rgba.as_ref().unwrap().0
    }

    #[test]
    fn levels_span_the_range_and_mark_missing_cells() {
        let scale = ColorScale::sequential(Interval::new(0.0, 2.0), Style::POSTERIOR);
        let panel = draw(&[0.0, 1.0, 2.0, f64::NAN, -5.0, f64::INFINITY], 3, [100.0; 2], scale);
        assert_eq!(get_levels(&panel), [1, 128, 255, 0, 1, 255]);
        assert_eq!(panel.legend[1].style.variant, MarkVariant::Missing);
    }

    #[test]
    fn zero_is_the_center_of_a_diverging_scale_even_if_its_range_is_empty() {
        let panel = draw(&[-3.0, 0.0, 3.0], 3, [100.0; 2], ColorScale::diverging(3.0, Style::POSTERIOR));
        assert_eq!(get_levels(&panel), [1, 128, 255]);
        assert_eq!(panel.legend.len(), 1);
        assert_eq!(get_levels(&draw(&[0.0], 1, [100.0; 2], ColorScale::diverging(0.0, Style::POSTERIOR))), [128]);
    }

    #[test]
    fn cells_smaller_than_a_pixel_are_averaged_without_the_missing_ones() {
        let scale = ColorScale::sequential(Interval::UNIT, Style::POSTERIOR);
        let values = [0.0, 1.0, f64::NAN, 1.0, 1.0, 0.0, f64::NAN, f64::NAN];
        assert_eq!(get_levels(&draw(&values, 4, [2.0, 1.0], scale)), [128, 255]);
        assert!(draw(&[], 0, [100.0; 2], scale).marks.is_empty());
    }
}
