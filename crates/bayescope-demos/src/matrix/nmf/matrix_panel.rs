//! The panel of the data, whose cells the user paints: one heat map, or a gallery of images beside their parts.

use std::rc::Rc;

use bayescope::latent::NmfState;
use bayescope_scene::frame::Ticks;
use bayescope_scene::interaction::CellEdit;
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::{ColorScale, RenderContext};
use bayescope_scene::{ColorRole, Message, Panel, PanelKind, Style};

use super::chords::{FREQUENCY_RANGE, is_spectrogram};
use super::estimate::Estimate;
use super::matrix::{MAX_BIN_COUNT, Matrix};
use crate::matrix::cell_grid::{Gallery, compute_cell_span, find_index};

const GALLERY_COLUMNS: [&str; 5] = ["stage.image", "stage.sum", "stage.part-1", "stage.part-2", "stage.part-3"];
const FIRST_PART_COLUMN: usize = 2;

/// The extent of the rows, which are numbered from 1.
pub fn compute_row_span(matrix: &Matrix) -> Interval {
    Interval::new(0.5, matrix.data.row_count().max(1) as f64 + 0.5)
}

pub fn name_row_axis(matrix: &Matrix) -> Message {
    Message::new(if is_spectrogram(&matrix.data) { "axis.time" } else { "axis.row" })
}

/// The data's rows run across, as time does in a spectrogram.
pub fn draw_matrix(context: &RenderContext, matrix: &Rc<Matrix>, state: &NmfState) -> Panel {
    let (row_count, column_count) = (matrix.data.row_count(), matrix.data.columns.len());
    let (y_range, y_label, title) = if is_spectrogram(&matrix.data) {
        (FREQUENCY_RANGE, "axis.frequency", "panel.spectrogram")
    } else {
        (compute_cell_span(column_count), "", "panel.matrix")
    };
    let domain = [compute_row_span(matrix), y_range];
    let mut panel =
        context.create_panel("data", PanelKind::Main, title, domain, [name_row_axis(matrix), y_label.into()]);
    panel.x.ticks = Ticks::Integer;
    if y_label.is_empty() {
        panel.y.names.clone_from(&matrix.data.names);
    }
    let scale = ColorScale::sequential(matrix.color_range, Style::new(ColorRole::Data));
    panel.add_matrix(&matrix.overview, row_count.min(MAX_BIN_COUNT), domain, scale);
    panel.add_color_legend(scale, matrix.legend_key);
    panel.caption = Message::numbers("caption.matrix", &[row_count as f64, column_count as f64]);
    enable_editing(&mut panel, matrix, state, move |[x, y]| {
        let column = find_index(y_range.inverse_lerp(y) * column_count as f64 - 0.5, column_count);
        find_index(x - 1.0, row_count).zip(column)
    });
    panel
}

pub fn draw_gallery(context: &RenderContext, estimate: &Estimate, state: &NmfState, side: usize) -> Panel {
    let matrix = &estimate.matrix;
    let gallery = Gallery { side, row_count: matrix.gallery_rows.len() };
    let mut panel = gallery.create_panel(context, "data", "panel.decomposition", &GALLERY_COLUMNS);
    let create_scale = |style| ColorScale::sequential(matrix.color_range, style);
    let data_scale = create_scale(Style::new(ColorRole::Data));
    for (index, &row) in matrix.gallery_rows.iter().enumerate() {
        panel.add_matrix(&matrix.data.point(row), side, Gallery::compute_bounds(index, 0), data_scale);
        let get_activation = |component: usize| estimate.get_gallery_activation(component, index);
        let mut sum = vec![0.0; side * side];
        for component in 0..estimate.component_count() {
            let activation = get_activation(component);
            let part: Vec<f64> = estimate.get_basis(component).iter().map(|weight| weight * activation).collect();
            sum.iter_mut().zip(&part).for_each(|(total, count)| *total += count);
            let is_larger = |&other: &usize| (get_activation(other), component) > (activation, other);
            let column = FIRST_PART_COLUMN + (0..estimate.component_count()).filter(is_larger).count();
            if column < GALLERY_COLUMNS.len() {
                panel.add_matrix(
                    &part,
                    side,
                    Gallery::compute_bounds(index, column),
                    create_scale(Style::cluster(component)),
                );
            }
        }
        panel.add_matrix(&sum, side, Gallery::compute_bounds(index, 1), create_scale(Style::PREDICTIVE));
    }
    panel.add_color_legend(data_scale, matrix.legend_key);
    panel.caption = Message::numbers("caption.decomposition", &[estimate.component_count() as f64]);
    let rows = matrix.gallery_rows.clone();
    enable_editing(&mut panel, matrix, state, move |position| {
        find_index(position[0], FIRST_PART_COLUMN)?;
        gallery.locate_pixel(position).map(|(index, pixel)| (rows[index], pixel))
    });
    panel
}

/// Adds the tooltip, and a brush that clears cells if its stroke starts on a strong one, and otherwise fills them.
/// `locate_cell` gives the row and the column at a position.
fn enable_editing(
    panel: &mut Panel,
    matrix: &Rc<Matrix>,
    state: &NmfState,
    locate_cell: impl Fn([f64; 2]) -> Option<(usize, usize)> + Clone + 'static,
) {
    let (columns, locate_painted_cell) = (matrix.data.columns.clone(), locate_cell.clone());
    let full_count = matrix.color_range.max.ceil().min(bayescope_schema::MAX_COUNT);
    panel.enable_painting(Rc::new(move |_, start, position| {
        let clears = locate_painted_cell(start).is_some_and(|(row, column)| columns[column][row] > full_count / 3.0);
        let (row, column) = locate_painted_cell(position)?;
        Some(CellEdit { row, column, value: if clears { 0.0 } else { full_count } })
    }));
    let (data, state) = (matrix.data.clone(), state.clone());
    panel.interaction.hides_coordinates = !is_spectrogram(&data);
    panel.set_tooltip(move |position, _| {
        let Some((row, column)) = locate_cell(position) else { return Vec::new() };
        let compute_part = |component: usize| {
            state.basis_posterior(component, column).mean() * state.activation_posterior(component, row).mean()
        };
        let expected_count = (0..state.compute_component_totals().len()).map(compute_part).sum();
        let mut lines = Vec::new();
        if !is_spectrogram(&data) {
            lines.push(Message::numbers("probe.cell", &[row as f64 + 1.0]).with_argument(data.names[column].clone()));
        }
        lines.push(Message::numbers("probe.count", &[data.columns[column][row], expected_count]));
        lines
    });
}
