//! The geometry of heat maps: the cells of one, a gallery of images, and tiles that fill a panel.

use bayescope_scene::interval::{Interval, PlotDomain};
use bayescope_scene::plot::RenderContext;
use bayescope_scene::{Message, Panel, PanelKind, frame::Ticks};

/// Half the side of a gallery's image. Adjacent images are 1 apart.
const IMAGE_RADIUS: f64 = 0.465;
/// In CSS pixels.
const TILE_GAP: f64 = 6.0;
const TILE_LABEL_HEIGHT: f64 = 20.0;

/// A gallery of square images. The one in `row` and `column` is centered on (`column`, −`row`).
#[derive(Clone, Copy)]
pub struct Gallery {
    /// In image pixels.
    pub side: usize,
    pub row_count: usize,
}

impl Gallery {
    /// An empty main panel with a column for each of `column_names`.
    pub fn create_panel(
        self,
        context: &RenderContext,
        id: &'static str,
        title: &'static str,
        column_names: &[&'static str],
    ) -> Panel {
        let domain = [
            Interval::new(-0.5, column_names.len() as f64 - 0.5),
            Interval::new(0.5 - self.row_count.max(1) as f64, 0.5),
        ];
        let mut panel = context.create_panel(id, PanelKind::Main, title, domain, Default::default());
        panel.equalize_aspect();
        panel.x.names = column_names.iter().copied().map(Message::new).collect();
        (panel.x.ticks, panel.y.ticks) = (Ticks::Integer, Ticks::None);
        panel
    }

    pub fn compute_bounds(row: usize, column: usize) -> PlotDomain {
        [column as f64, -(row as f64)].map(|center| Interval::from_center(center, IMAGE_RADIUS))
    }

    /// The row of the image at `position`, and the index of the pixel there.
    pub fn locate_pixel(self, [x, y]: [f64; 2]) -> Option<(usize, usize)> {
        let row = find_index(-y, self.row_count)?;
        let to_pixel =
            |offset: f64| find_index((0.5 + 0.5 * offset / IMAGE_RADIUS) * self.side as f64 - 0.5, self.side);
        Some((row, to_pixel(-y - row as f64)? * self.side + to_pixel(x - libm::round(x))?))
    }
}

/// The integer nearest to `coordinate`, if it is from 0 to `count` − 1.
pub fn find_index(coordinate: f64, count: usize) -> Option<usize> {
    let index = (coordinate + 0.5).floor();
    (index >= 0.0 && index < count as f64).then_some(index as usize)
}

/// The extent of `count` cells that are centered on 0, 1, …
pub fn compute_cell_span(count: usize) -> Interval {
    Interval::new(-0.5, count.max(1) as f64 - 0.5)
}

/// An empty panel without axes, for [`arrange_tiles`].
pub fn create_tile_panel(context: &RenderContext, id: &'static str, kind: PanelKind, title: &'static str) -> Panel {
    let mut panel = context.create_panel(id, kind, title, [Interval::UNIT; 2], Default::default());
    (panel.x.ticks, panel.y.ticks) = (Ticks::None, Ticks::None);
    panel
}

#[derive(Clone, Copy, PartialEq)]
pub enum TileShape {
    Square,
    /// It fills its share of the panel, below a label.
    Labeled,
}

/// The bounds of `count` tiles in reading order, in the grid that makes their shorter side longest.
pub fn arrange_tiles(panel: &Panel, count: usize, shape: TileShape) -> Vec<PlotDomain> {
    let [width, height] = panel.size;
    let compute_pitch =
        |column_count: usize| [width / column_count as f64, height / count.div_ceil(column_count) as f64];
    let compute_score = |column_count: usize| {
        let [x, y] = compute_pitch(column_count);
        // Labeled tiles stay in one row for longer, where they share a vertical axis.
        x.min(if shape == TileShape::Labeled { 0.5 * y } else { y })
    };
    let column_count =
        (1..=count).fold(1, |best, next| if compute_score(next) > compute_score(best) { next } else { best });
    let mut pitch = compute_pitch(column_count);
    let mut top_margin = TILE_LABEL_HEIGHT;
    if shape == TileShape::Square {
        (pitch, top_margin) = ([pitch[0].min(pitch[1]); 2], 0.0);
    }
    let left = (width - pitch[0] * column_count as f64) / 2.0;
    let top = height.midpoint(pitch[1] * count.div_ceil(column_count) as f64);
    let margin = (TILE_GAP / 2.0).min(pitch[0].min(pitch[1]) / 20.0);
    let compute_bounds = |index: usize| {
        let x = left + (index % column_count) as f64 * pitch[0];
        let y = top - (index / column_count) as f64 * pitch[1];
        [
            Interval::new((x + margin) / width, (x + pitch[0] - margin) / width),
            Interval::new((y - pitch[1] + margin) / height, (y - margin - top_margin.min(pitch[1] / 2.0)) / height),
        ]
    };
    (0..count).map(compute_bounds).collect()
}
