//! The panels in which the user erases cells and sees them filled in: a gallery of images, or a page of a table.

use std::ops::Range;
use std::rc::Rc;

use bayescope_scene::frame::Ticks;
use bayescope_scene::interval::Interval;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::{ColorScale, RenderContext};
use bayescope_scene::{ColorRole, Message, Panel, PanelKind, Shape, Style};

use super::erasure::create_brush;
use super::estimate::Estimate;
use crate::matrix::cell_grid::{Gallery, compute_cell_span, find_index};

const IMAGES_PER_PAGE: usize = 3;
const ROWS_PER_PAGE: usize = 6;
const STAGE_NAMES: [&str; 4] = ["stage.erased", "stage.filled-in", "stage.column-means", "stage.original"];
/// A table's colors span this many standard deviations on each side of a column's mean.
const COLOR_LIMIT: f64 = 2.5;
/// Beyond this many columns, a table's cells are too small for a marker.
const MAX_MARKED_COLUMN_COUNT: usize = 64;
const FOCUS_STYLE: Style = Style::new(ColorRole::Text).size(1.5);

/// The slots of the page that has `focus`.
fn find_page(estimate: &Estimate, focus: usize, page_size: usize) -> Range<usize> {
    let start = focus - focus % page_size;
    start..estimate.table.slot_rows.len().min(start + page_size)
}

pub fn draw_gallery(
    context: &RenderContext,
    settings: &Settings,
    estimate: &Rc<Estimate>,
    focus: usize,
    side: usize,
) -> Panel {
    let (table, slots) = (&estimate.table, find_page(estimate, focus, IMAGES_PER_PAGE));
    let gallery = Gallery { side, row_count: slots.len() };
    let mut panel = gallery.create_panel(context, "posterior", "panel.images", &STAGE_NAMES);
    let [data_scale, model_scale, baseline_scale] = [ColorRole::Data, ColorRole::Predictive, ColorRole::Faint]
        .map(|role| ColorScale::sequential(table.value_range, Style::new(role)));
    for (row, slot) in slots.clone().enumerate() {
        let mut add_image = |stage: usize, scale: ColorScale, get_pixel: &dyn Fn(usize) -> f64| {
            let pixels: Vec<f64> = (0..side * side).map(get_pixel).collect();
            panel.add_matrix(&pixels, side, Gallery::compute_bounds(row, stage), scale);
        };
        let get_original = |column| table.get_original(slot, column);
        let get_observed = |column| if table.is_unobserved(slot, column) { f64::NAN } else { get_original(column) };
        let predict_pixel = |column: usize| table.scales[column].to_data_units(estimate.predict_cell(slot, column)[0]);
        add_image(0, data_scale, &get_observed);
        add_image(1, model_scale, &predict_pixel);
        add_image(1, data_scale.to_overlay(), &get_observed);
        add_image(2, baseline_scale, &|column| table.scales[column].center);
        add_image(2, data_scale.to_overlay(), &get_observed);
        add_image(3, data_scale, &get_original);
        if slot == focus {
            panel.add_outline(Gallery::compute_bounds(row, 1), FOCUS_STYLE);
        }
    }
    panel.add_color_legend(model_scale, "legend.filled-in");
    panel.add_color_legend(data_scale, "legend.data");
    let locate_cell = move |position: [f64; 2]| {
        find_index(position[0], STAGE_NAMES.len())?;
        gallery.locate_pixel(position).map(|(row, pixel)| (slots.start + row, pixel))
    };
    enable_erasing(&mut panel, settings, estimate, locate_cell);
    panel
}

/// The table is transposed, so that the columns' names have room.
pub fn draw_table(context: &RenderContext, settings: &Settings, estimate: &Rc<Estimate>, focus: usize) -> Panel {
    let (table, slots) = (&estimate.table, find_page(estimate, focus, ROWS_PER_PAGE));
    let (row_count, column_count) = (slots.len(), table.column_count());
    let domain = [compute_cell_span(row_count), compute_cell_span(column_count)];
    let labels = ["axis.row".into(), Message::default()];
    let mut panel = context.create_panel("table", PanelKind::Main, "panel.table", domain, labels);
    (panel.x.ticks, panel.y.ticks) = (Ticks::Integer, Ticks::Integer);
    let name_row = |slot: usize| Message::numbers("precise", &[table.slot_rows[slot] as f64 + 1.0]);
    panel.x.names = slots.clone().map(name_row).collect();
    panel.y.names = table.data.names.iter().rev().cloned().collect();
    let (mut values, mut markers) = (Vec::new(), Vec::new());
    for (column, scale) in table.scales.iter().enumerate() {
        for slot in slots.clone() {
            if table.is_unobserved(slot, column) {
                values.push(estimate.predict_cell(slot, column)[0]);
                markers.extend([(slot - slots.start) as f64, (column_count - 1 - column) as f64]);
            } else {
                values.push(scale.to_model_units(table.get_original(slot, column)));
            }
        }
    }
    let scale = ColorScale::diverging(COLOR_LIMIT, Style::new(ColorRole::Data));
    panel.add_matrix(&values, row_count, domain, scale);
    panel.add_color_legend(scale, "legend.standardized");
    if !markers.is_empty() && column_count <= MAX_MARKED_COLUMN_COUNT {
        let radius = (0.3 * panel.size[1] / column_count as f64).clamp(1.5, 4.0);
        let style = Style::PREDICTIVE.size(radius);
        panel.add_dots(&markers, Style::new(ColorRole::Paper).size(radius + 1.0));
        panel.add_dots(&markers, style);
        panel.add_legend_entry(Shape::Dots, style, "legend.filled-in");
    }
    if slots.contains(&focus) {
        panel.add_outline([Interval::from_center((focus - slots.start) as f64, 0.5), domain[1]], FOCUS_STYLE);
    }
    let locate_cell = move |[x, y]: [f64; 2]| {
        Some((slots.start + find_index(x, row_count)?, column_count - 1 - find_index(y, column_count)?))
    };
    enable_erasing(&mut panel, settings, estimate, locate_cell);
    panel
}

/// Adds the brush, the tooltip and the caption. `locate_cell` gives the slot and the column at a position.
fn enable_erasing(
    panel: &mut Panel,
    settings: &Settings,
    estimate: &Rc<Estimate>,
    locate_cell: impl Fn([f64; 2]) -> Option<(usize, usize)> + Copy + 'static,
) {
    panel.caption = match estimate.score_erased_cells() {
        Some(score) => {
            let key = if estimate.table.is_standardized { "caption.errors.standardized" } else { "caption.errors" };
            Message::numbers(key, &[score.model_error, score.column_mean_error, score.cell_count])
        }
        None => "caption.nothing-erased".into(),
    };
    panel.enable_painting(create_brush(settings, locate_cell));
    panel.interaction.hides_coordinates = true;
    let estimate = estimate.clone();
    panel.set_tooltip(move |position, _| {
        locate_cell(position).map_or_else(Vec::new, |(slot, column)| estimate.describe_cell(slot, column))
    });
}
