//! The simplex plot of three proportions. Its vertices are the categories, in the order left, right, top.

use bayescope::Dirichlet;

use super::barycentric::HEIGHT;
pub use super::barycentric::{to_cartesian, to_proportions};
use super::context::RenderContext;
use super::ellipse::LAYER_OPACITY;
use super::regions::HighestDensityRegions;
use crate::frame::{ColorRole, MarkVariant, Panel, PanelKind, Style, Ticks};
use crate::interval::{Interval, PlotDomain};
use crate::message::Message;
use crate::round;

pub const OUTLINE: [f64; 8] = [0.0, 0.0, 1.0, 0.0, 0.5, HEIGHT, 0.0, 0.0];
/// The full triangle, with a margin for its labels.
pub const FULL_DOMAIN: PlotDomain = [Interval::new(-0.07, 1.07), Interval::new(-0.1, HEIGHT + 0.1)];

impl RenderContext<'_> {
    /// A panel without axes that shows `domain` of the simplex, with grid lines and the vertices labeled `names`.
    pub fn create_simplex_panel(
        &self,
        id: &'static str,
        title: &'static str,
        domain: PlotDomain,
        names: &[Message],
    ) -> Panel {
        let mut panel = self.create_panel(id, PanelKind::Main, title, domain, Default::default());
        (panel.x.ticks, panel.y.ticks) = (Ticks::None, Ticks::None);
        panel.equalize_aspect();
        panel.add_line(OUTLINE.to_vec(), Style::new(ColorRole::Faint).size(1.0));
        for (corner, name) in OUTLINE.as_chunks::<2>().0.iter().zip(names) {
            let side = if corner[1] > 0.0 { MarkVariant::Above } else { MarkVariant::Below };
            panel.add_label(name.clone(), corner, Style::new(ColorRole::Text).variant(side));
        }
        (0..3).for_each(|category| panel.add_simplex_grid_lines(category));
        panel
    }
}

impl Panel {
    /// Makes the tooltip give the proportions at the pointer, and their density.
    pub fn set_dirichlet_tooltip(&mut self, distribution: Dirichlet) {
        self.set_tooltip(move |position, _| {
            let proportions = to_proportions(position);
            let density = Message::numbers("probe.density", &[libm::exp(distribution.log_density(&proportions))]);
            let is_inside = proportions.iter().all(|&proportion| proportion >= 0.0);
            if is_inside { vec![Message::numbers("probe.proportions", &proportions), density] } else { Vec::new() }
        });
    }

    /// Adds a Dirichlet's highest-density regions, or a uniform fill and a label if its density is flat.
    pub fn add_filled_simplex(&mut self, regions: &HighestDensityRegions, style: Style) {
        if regions.is_flat() {
            self.add_area(OUTLINE.to_vec(), style.opacity(2.0 * LAYER_OPACITY));
            self.add_label("label.flat".into(), &to_cartesian(&[0.4, 0.4, 0.2]), Style::new(style.role));
        }
        self.add_filled_regions(regions, style);
    }

    /// Adds grid lines along which the proportion of `category` is constant, and labels one with its value.
    fn add_simplex_grid_lines(&mut self, category: usize) {
        let [x, y] = self.domain();
        let corners = [[x.min, y.min], [x.max, y.min], [x.min, y.max], [x.max, y.max]];
        let range =
            Interval::from_values(&corners.map(|corner| to_proportions(corner)[category])).clamp_to(Interval::UNIT);
        let step = round::up_to_nice_step(x.width().min(y.width()).min(1.0) / 5.0);
        let first = (range.min / step).floor() + 1.0;
        let mut is_labeled = false;
        for index in 0..=(range.width() / step) as u32 {
            let value = (first + f64::from(index)) * step;
            if value >= 1.0 {
                break;
            }
            let [from, to] = [1, 2].map(|next| {
                let mut ends = [0.0; 3];
                (ends[category], ends[(category + next) % 3]) = (value, 1.0 - value);
                to_cartesian(&ends)
            });
            let ends = [from, to].concat();
            self.add_line(ends.clone(), Style::new(ColorRole::Faint).size(1.0).opacity(0.18));
            let inner = super::clip::clip_path(ends, [x.padded(-0.06), y.padded(-0.04)], false);
            if !is_labeled && inner.len() >= 4 && range.inverse_lerp(value) > 0.3 {
                let text = Message::numbers("label.proportion", &[category as f64 + 1.0, value]);
                // Where the line starts on the triangle's edge, its label goes outside the triangle.
                let is_on_edge = inner[..2] == from;
                let side = if is_on_edge {
                    [MarkVariant::Below, MarkVariant::Right, MarkVariant::Left][category]
                } else {
                    MarkVariant::Plain
                };
                self.add_label(
                    text,
                    &inner[..if is_on_edge { 2 } else { inner.len() }],
                    Style::new(ColorRole::Faint).variant(side),
                );
                is_labeled = true;
            }
        }
    }
}
