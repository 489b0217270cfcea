//! The latent plane, and the loadings of the components.

use std::rc::Rc;

use bayescope::latent::PpcaState;
use bayescope_scene::frame::Ticks;
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::{ColorScale, Ellipse, HALF_WIDTH_95, RADIUS_95, RenderContext};
use bayescope_scene::{MarkVariant, Message, Panel, PanelKind, Shape, Style};

use super::estimate::{Axes, Estimate};
use crate::matrix::cell_grid::{TileShape, arrange_tiles, create_tile_panel, find_index};
use crate::matrix::factors::create_factor_panel;

/// The tooltip describes a point within this many CSS pixels.
const HOVER_RADIUS: f64 = 12.0;
const ELLIPSE_STYLE: Style = Style::POSTERIOR.size(1.0).opacity(0.22);
const FOCUS_STYLE: Style = Style::POSTERIOR.size(2.0);

pub struct ComponentView<'a> {
    pub context: &'a RenderContext<'a>,
    pub estimate: &'a Rc<Estimate>,
    pub state: &'a PpcaState,
    pub axes: &'a Rc<Axes>,
}

impl ComponentView<'_> {
    fn count_components(&self) -> usize {
        self.estimate.loadings.len() / self.estimate.table.column_count()
    }

    /// The fraction of the model's total variance, noise included, that lies along its first `count` axes.
    pub fn compute_explained_fraction(&self, count: usize) -> f64 {
        let (loadings, column_count) = (&self.estimate.loadings, self.estimate.table.column_count());
        let compute_variance = |count: usize| {
            let signal: f64 = loadings.iter().take(count * column_count).map(|loading| loading * loading).sum();
            signal + count.min(column_count) as f64 / self.state.noise().mean()
        };
        let component_count = self.count_components();
        compute_variance(count.min(component_count)) / compute_variance(column_count.max(component_count))
    }

    /// With one component, the vertical axis is the row number.
    pub fn draw_plane(&self, id: &'static str, kind: PanelKind, focus: usize) -> Panel {
        let Estimate { table, points: [xs, ys], ellipses, .. } = &**self.estimate;
        let is_line = self.count_components() == 1;
        let ys = if is_line { table.plotted_rows.iter().map(|&row| row as f64 + 1.0).collect() } else { ys.clone() };
        let mut domain = [xs, &ys].map(|values| Interval::from_center(0.0, 3.0).union(Interval::from_values(values)));
        let mut labels = [1.0, 2.0].map(|number| Message::numbers("axis.score", &[number]));
        if is_line {
            (domain[1], labels[1]) = (Interval::new(0.0, table.data.row_count() as f64 + 1.0), "axis.row".into());
        }
        let mut panel =
            self.context.create_panel(id, kind, "panel.latent", domain.map(|range| range.padded(0.04)), labels);
        if is_line {
            panel.y.ticks = Ticks::Integer;
        } else {
            panel.equalize_aspect();
        }
        panel.add_scatter(self.context, [xs, &ys], None);
        for (slot, &[x, y, xx, xy, yy]) in ellipses.as_chunks().0.iter().enumerate() {
            let center = [x, if is_line { table.slot_rows[slot] as f64 + 1.0 } else { y }];
            let ellipse = Ellipse::from_covariance(center, [xx, xy, yy]);
            let path = ellipse.to_path(if is_line { HALF_WIDTH_95 } else { RADIUS_95 }, &panel);
            if slot == focus {
                panel.add_area(path.clone(), Style::POSTERIOR.opacity(0.15));
                panel.add_dots(&center, Style::POSTERIOR.variant(MarkVariant::Diamond).size(4.5));
            }
            panel.add_line(path, if slot == focus { FOCUS_STYLE } else { ELLIPSE_STYLE });
        }
        panel.add_legend_entry(Shape::Dots, Style::POINT, "legend.rows");
        panel.add_legend_entry(
            Shape::Line,
            ELLIPSE_STYLE,
            Message::numbers("legend.regions", &[table.slot_rows.len() as f64]),
        );
        panel.add_legend_entry(Shape::Line, FOCUS_STYLE, "legend.focus");
        let key = if is_line { "caption.latent.line" } else { "caption.latent" };
        panel.caption = Message::numbers(key, &[self.compute_explained_fraction(2)]);
        if xs.len() < table.data.row_count() {
            panel.caption = Message::numbers("caption.latent.sample", &[xs.len() as f64]).with_argument(panel.caption);
        }
        self.set_point_tooltip(&mut panel, ys);
        panel
    }

    fn set_point_tooltip(&self, panel: &mut Panel, ys: Vec<f64>) {
        let (estimate, state, axes) = (self.estimate.clone(), self.state.clone(), self.axes.clone());
        let (pixel_size, axis_count) = (panel.pixel_size(), self.count_components().min(2));
        panel.set_tooltip(move |[x, y], _| {
            let (mut nearest_row, mut min_squared_distance) = (None, HOVER_RADIUS * HOVER_RADIUS);
            for ((&row, point_x), point_y) in estimate.table.plotted_rows.iter().zip(&estimate.points[0]).zip(&ys) {
                let squared_distance =
                    ((point_x - x) / pixel_size[0]).powi(2) + ((point_y - y) / pixel_size[1]).powi(2);
                if squared_distance < min_squared_distance {
                    (nearest_row, min_squared_distance) = (Some(row), squared_distance);
                }
            }
            let Some(row) = nearest_row else { return Vec::new() };
            let moments = axes.project_row(&state.compute_row_posterior(row));
            let describe_score = |axis: usize| {
                let radius = HALF_WIDTH_95 * moments[2 + 2 * axis].sqrt();
                Message::numbers("probe.score", &[row as f64 + 1.0, axis as f64 + 1.0, moments[axis], radius])
            };
            (0..axis_count).map(describe_score).collect()
        });
    }

    pub fn draw_loadings(&self, image_side: Option<usize>) -> Panel {
        let Estimate { table, loadings, .. } = &**self.estimate;
        let (column_count, component_count) = (table.column_count(), self.count_components());
        let limit = loadings.iter().fold(0.0, |limit: f64, loading| limit.max(loading.abs()));
        let scale = ColorScale::diverging(limit, Style::POSTERIOR);
        let mut panel;
        if let Some(side) = image_side {
            panel = create_tile_panel(self.context, "loadings", PanelKind::Minor, "panel.loadings");
            let tiles = arrange_tiles(&panel, component_count, TileShape::Square);
            for (image, bounds) in loadings.chunks(column_count).zip(tiles) {
                panel.add_matrix(image, side, bounds, scale);
            }
        } else {
            let description = ("loadings", PanelKind::Minor, "panel.loadings");
            panel = create_factor_panel(self.context, description, column_count, component_count);
            panel.x.names.clone_from(&table.data.names);
            panel.add_matrix(loadings, column_count, panel.domain(), scale);
            panel.interaction.hides_coordinates = true;
            let estimate = self.estimate.clone();
            panel.set_tooltip(move |[x, y], _| {
                let Some((column, index)) = find_index(x, column_count).zip(find_index(y, component_count)) else {
                    return Vec::new();
                };
                let component = component_count - 1 - index;
                let numbers = [component as f64 + 1.0, estimate.loadings[component * column_count + column]];
                vec![
                    Message::numbers("probe.factor", &numbers).with_argument(estimate.table.data.names[column].clone()),
                ]
            });
        }
        panel.add_color_legend(ColorScale::diverging(1.0, Style::POSTERIOR), "legend.loading");
        panel.caption = Message::numbers("caption.loadings", &[self.compute_explained_fraction(component_count)]);
        panel
    }
}
