//! Contours of any two-dimensional density, found on a grid.

use bayescope_grid::{Grid, Polyline, contours, filled_contours, mass_levels};

use super::ellipse::{CREDIBLE_LEVELS, LAYER_OPACITY, format_mass};
use crate::frame::{Panel, Style};

impl Panel {
    /// Filled and labeled contours at the [`CREDIBLE_LEVELS`] of a `density` on `grid`. A level that exceeds the mass
    /// on the grid is omitted.
    pub fn add_filled_contours(&mut self, density: &[f64], grid: Grid, style: Style) {
        let levels = find_density_levels(density, grid);
        self.fill_above_levels(density, grid, &levels, style.opacity(LAYER_OPACITY * style.opacity));
        let lines = self.add_level_lines(density, grid, &levels, style.size(1.0).opacity(0.75 * style.opacity));
        for (lines, mass) in lines.iter().zip(CREDIBLE_LEVELS) {
            let Some(line) = lines.iter().max_by_key(|line| line.len()) else { continue };
            let points = line.as_chunks::<2>().0;
            let top =
                (0..points.len()).fold(0, |top, index| if points[index][1] > points[top][1] { index } else { top });
            let positions = [0, 4, 2, 6, 1, 5].map(|eighths| points[(top + eighths * points.len() / 8) % points.len()]);
            self.add_label(format_mass(mass), positions.as_flattened(), Style::new(style.role));
        }
    }

    /// For each of `levels`, fills the region where `values` exceed it.
    pub fn fill_above_levels(&mut self, values: &[f64], grid: Grid, levels: &[f64], style: Style) {
        for rings in filled_contours(values, grid, levels).unwrap_or_default() {
            self.add_area(merge_polygons(&rings), style);
        }
    }

    pub fn add_contour_lines(&mut self, density: &[f64], grid: Grid, style: Style) {
        self.add_level_lines(density, grid, &find_density_levels(density, grid), style);
    }

    fn add_level_lines(&mut self, values: &[f64], grid: Grid, levels: &[f64], style: Style) -> Vec<Vec<Polyline>> {
        let lines = contours(values, grid, levels).unwrap_or_default();
        lines.iter().flatten().for_each(|line| self.add_line(line.clone(), style));
        lines
    }
}

/// The density thresholds for those [`CREDIBLE_LEVELS`] that the mass on `grid` reaches.
fn find_density_levels(density: &[f64], grid: Grid) -> Vec<f64> {
    let mut levels = mass_levels(density, &CREDIBLE_LEVELS, Some(grid.cell_area().recip()));
    levels.retain(|&level| level > 0.0);
    levels
}

/// Joins closed `rings` into one polygon. Returning to the first vertex after each adds no area, and the even-odd rule
/// cuts the holes.
pub(super) fn merge_polygons(rings: &[Polyline]) -> Vec<f64> {
    rings.iter().flat_map(|ring| ring.iter().chain(&rings[0][..2])).copied().collect()
}
