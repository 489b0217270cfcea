//! The table as heat maps: one for each column, with the rows down and time across.

use std::rc::Rc;

use bayescope_scene::frame::Ticks;
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::{ColorScale, MAX_DOTS, RenderContext};
use bayescope_scene::{ColorRole, Message, Panel, PanelKind, Shape, Style};

use super::parameters::{COLUMN, ROW, SHOW};
use super::view::{Page, View};

/// The width of one column's heat map. Their centers are 1 apart.
const BLOCK_WIDTH: f64 = 0.94;
/// In standard deviations.
const COLOR_LIMIT: f64 = 2.5;
/// A filled-in cell is marked if it has at least this many pixels on each side.
const MIN_MARKED_CELL_SIZE: f64 = 3.0;

/// What the cells show, in the order of the parameter `show`.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Filled,
    Data,
    Model,
}

fn get_block_range(block: usize) -> Interval {
    Interval::from_center(block as f64, BLOCK_WIDTH / 2.0)
}

fn get_center(page: &Page, [row, column, time]: [usize; 3]) -> [f64; 2] {
    let x = get_block_range(column - page.columns.start).lerp((time as f64 + 0.5) / page.time_count() as f64);
    [x, (page.rows.end - 1 - row) as f64]
}

/// The cell nearest to a position.
fn find_cell(page: &Page, [x, y]: [f64; 2]) -> [usize; 3] {
    let to_index = |coordinate: f64, count: usize| (coordinate as usize).min(count - 1);
    let block = to_index(x + 0.5, page.columns.len());
    let time = to_index(get_block_range(block).inverse_lerp(x) * page.time_count() as f64, page.time_count());
    [page.rows.end - 1 - to_index(y + 0.5, page.rows.len()), page.columns.start + block, time]
}

pub fn draw_table(view: &View, context: &RenderContext) -> Panel {
    let (page, table) = (view.page, &view.page.table);
    let domain = [&page.columns, &page.rows].map(|range| Interval::new(-0.5, range.len() as f64 - 0.5));
    let labels = [table.names[1].clone(), table.names[0].clone()];
    let mut panel = context.create_panel("posterior", PanelKind::Main, "panel.table", domain, labels);
    [panel.x.ticks, panel.y.ticks] = [Ticks::Integer; 2];
    panel.x.names = table.labels[1][page.columns.clone()].to_vec();
    panel.y.names = table.labels[0][page.rows.clone()].iter().rev().cloned().collect();

    let content = [Content::Filled, Content::Data, Content::Model][view.settings.integer(SHOW)];
    let (mut values, mut filled_centers) = (page.visible_values.clone(), Vec::new());
    for (offset, value) in values.iter_mut().enumerate().filter(|_| content != Content::Data) {
        let cell = page.get_cell(offset);
        if value.is_nan() {
            filled_centers.extend(get_center(page, cell));
        }
        if value.is_nan() || content == Content::Model {
            *value = view.interpolate_mean(cell);
        }
    }
    let scale = ColorScale::diverging(COLOR_LIMIT, Style::new(ColorRole::Data));
    for (block, values) in values.chunks(page.rows.len() * page.time_count()).enumerate() {
        panel.add_matrix(values, page.time_count(), [get_block_range(block), domain[1]], scale);
    }
    panel.add_color_legend(scale, "legend.standardized");
    let pixel_size = panel.pixel_size();
    let cell_size = (BLOCK_WIDTH / page.time_count() as f64 / pixel_size[0]).min(1.0 / pixel_size[1]);
    if content == Content::Filled
        && cell_size >= MIN_MARKED_CELL_SIZE
        && (1..=2 * MAX_DOTS).contains(&filled_centers.len())
    {
        let style = Style::new(ColorRole::Text).size((cell_size / 7.0).clamp(0.8, 2.0)).opacity(0.7);
        panel.add_dots(&filled_centers, style);
        panel.add_legend_entry(Shape::Dots, style.size(2.0), "legend.filled");
    }
    let [row, column] = page.selection;
    let y = Interval::from_center(get_center(page, [row, column, 0])[1], 0.5);
    panel.add_outline([get_block_range(column - page.columns.start), y], Style::new(ColorRole::Text));

    let times = &table.labels[2];
    let caption = Message::new("caption.table").with_argument(table.names[2].clone());
    panel.caption = caption.with_argument(times[0].clone()).with_argument(times[times.len() - 1].clone());
    add_interaction(&mut panel, view);
    panel
}

fn add_interaction(panel: &mut Panel, view: &View) {
    let page = view.page.clone();
    panel.enable_painting(Rc::new(move |settings, start, position| {
        let cell = find_cell(&page, position);
        page.paint_cell(settings, find_cell(&page, start), cell);
        settings.set_clamped(ROW, 0, cell[0] as f64 + 1.0);
        settings.set_clamped(COLUMN, 0, cell[1] as f64 + 1.0);
        None
    }));
    let (page, state) = (view.page.clone(), view.to.state.clone());
    panel.set_tooltip(move |position, _| {
        let (cell, table) = (find_cell(&page, position), &page.table);
        let time = Message::new("probe.value").with_argument(table.names[2].clone());
        [vec![time.with_argument(table.labels[2][cell[2]].clone())], page.describe_cell(&state, cell)].concat()
    });
}
