//! The panels beside the table: predictions against hidden values, the components' paths, and one series.

use std::rc::Rc;

use bayescope_scene::frame::Ticks;
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::{HALF_WIDTH_95, RenderContext};
use bayescope_scene::{ColorRole, MarkVariant, Message, Panel, PanelKind, Shape, Style};

use super::paths::{compute_paths, compute_root_mean_square};
use super::table::{Table, VALUE_COLUMN};
use super::view::{HeldOutScore, Page, View, predict_cell};

const MAX_PLOTTED_PREDICTIONS: usize = 600;
/// A longer time axis has step numbers in place of labels.
const MAX_LABELED_TIMES: usize = 400;
/// A component whose path has a smaller root mean square, in standard deviations, is unused.
const MIN_COMPONENT_SIZE: f64 = 0.01;
/// With more paths, the legend has their numbers alone.
const MAX_NAMED_PATHS: usize = 2;
/// The first two cluster colors are the ends of the heat map's scale.
const FIRST_PATH_COLOR: usize = 2;
const DIAGONAL: Style = Style::new(ColorRole::Faint).variant(MarkVariant::Dashed).size(1.0);
const HIDDEN_POINT: Style = Style::new(ColorRole::Data).variant(MarkVariant::Ring).size(3.0);

pub fn draw_held_out(view: &View, context: &RenderContext, score: Option<&HeldOutScore>) -> Panel {
    let Page { table, cells, .. } = &**view.page;
    let stride = cells.scored_records.len().div_ceil(MAX_PLOTTED_PREDICTIONS).max(1);
    let create_point =
        |&record: &usize| (cells.standardize(table, record), view.interpolate_mean(table.get_cell(record)));
    let (values, predictions): (Vec<f64>, Vec<f64>) =
        cells.scored_records.iter().step_by(stride).map(create_point).unzip();
    let range = Interval::from_values(&values).union(Interval::new(-2.0, 2.0)).padded(0.08);
    let labels = ["axis.hidden-value".into(), "axis.prediction".into()];
    let mut panel = context.create_panel("held-out", PanelKind::Main, "panel.held-out", [range; 2], labels);
    panel.add_line(vec![range.min, range.min, range.max, range.max], DIAGONAL);
    panel.add_legend_entry(Shape::Line, DIAGONAL, "legend.exact");
    // A prediction beyond the axis is drawn at its end, so that no error is hidden.
    let y = panel.domain()[1].padded(-0.01);
    let xy: Vec<f64> = values.iter().zip(predictions).flat_map(|(&value, mean)| [value, y.clamp(mean)]).collect();
    panel.add_dots(&xy, Style::PREDICTIVE.size(2.4).opacity(0.6));
    panel.caption = score.map_or("caption.held-out.none".into(), |score| {
        Message::numbers("caption.held-out", &[score.error, score.baseline_error])
    });
    panel
}

/// A panel whose x is the index of a time step.
fn create_time_panel(
    context: &RenderContext,
    table: &Table,
    (id, kind, title): (&'static str, PanelKind, &'static str),
    (y_label, y_range): (Message, Interval),
) -> Panel {
    let times = &table.labels[2];
    let has_labels = times.len() <= MAX_LABELED_TIMES;
    let domain = [Interval::new(-0.5, times.len() as f64 - 0.5), y_range.to_axis_range().padded(0.08)];
    let x_label = if has_labels { table.names[2].clone() } else { "axis.time-index".into() };
    let mut panel = context.create_panel(id, kind, title, domain, [x_label, y_label]);
    panel.x.ticks = Ticks::Integer;
    if has_labels {
        panel.x.names.clone_from(times);
    }
    panel
}

/// Draws a mean and its 95 % band, from a mean and a standard deviation at each time step.
fn draw_band(panel: &mut Panel, moments: &[[f64; 2]], style: Style) {
    let trace = |side: f64| {
        let create_vertex = |(time, [mean, deviation]): (usize, &[f64; 2])| [time as f64, mean + side * deviation];
        let mut vertices: Vec<[f64; 2]> = moments.iter().enumerate().map(create_vertex).collect();
        if let [[_, y]] = vertices[..] {
            vertices = vec![[-0.25, y], [0.25, y]];
        }
        vertices
    };
    let mut upper = trace(HALF_WIDTH_95);
    upper.reverse();
    panel.add_area([trace(-HALF_WIDTH_95), upper].concat().concat(), style.opacity(0.16));
    panel.add_line(trace(0.0).concat(), style.size(2.0));
}

pub fn draw_paths(view: &View, context: &RenderContext) -> Panel {
    let (mut paths, mut range) = (Vec::new(), Interval::from_center(0.0, 1.0));
    for (from, to) in compute_paths(view.from).iter().zip(compute_paths(view.to)) {
        let interpolate = |time: usize| {
            [
                view.interpolate(from.means[time], to.means[time]),
                view.interpolate(from.deviations[time], to.deviations[time]),
            ]
        };
        let moments: Vec<[f64; 2]> = (0..to.means.len()).map(interpolate).collect();
        range = moments.iter().fold(range, |range, [mean, _]| range.including(*mean));
        paths.push((moments, compute_root_mean_square(&to.means) >= MIN_COMPONENT_SIZE));
    }
    let description = ("paths", PanelKind::Main, "panel.paths");
    let mut panel = create_time_panel(context, &view.page.table, description, ("axis.contribution".into(), range));
    let used_count = paths.iter().filter(|(_, is_used)| *is_used).count();
    panel.caption = Message::numbers("caption.paths", &[used_count as f64, paths.len() as f64]);
    for (component, (moments, is_used)) in paths.iter().enumerate() {
        draw_band(&mut panel, moments, Style::cluster(component + FIRST_PATH_COLOR));
        if *is_used {
            let key = if used_count > MAX_NAMED_PATHS { "plain" } else { "legend.component" };
            let label = Message::numbers(key, &[component as f64 + 1.0]);
            panel.add_legend_entry(Shape::Line, Style::cluster(component + FIRST_PATH_COLOR).size(2.0), label);
        }
    }
    panel.interaction.hides_y_coordinate = true;
    panel.set_tooltip(move |[x, _], _| {
        let used_paths = paths.iter().enumerate().filter(|(_, (_, is_used))| *is_used);
        let describe = |(component, (moments, _)): (usize, &(Vec<[f64; 2]>, bool))| {
            Message::numbers("probe.component", &[component as f64 + 1.0, moments[find_time(x, moments.len())][0]])
        };
        used_paths.map(describe).collect()
    });
    panel
}

fn find_time(x: f64, time_count: usize) -> usize {
    ((x + 0.5) as usize).min(time_count - 1)
}

/// The selected row and column through time, in the column's own units.
pub fn draw_series(view: &View, context: &RenderContext) -> Panel {
    let (page, table) = (view.page, &view.page.table);
    let ([row, column], time_count) = (page.selection, page.time_count());
    let scale = page.cells.scales[column];
    let (mut moments, mut points, mut range) = (Vec::new(), [Vec::new(), Vec::new()], Interval::EMPTY);
    for time in 0..time_count {
        let cell = [row, column, time];
        let [from, to] = [view.from, view.to].map(|checkpoint| predict_cell(&checkpoint.state, cell));
        let (mean, deviation) =
            (scale.to_data_units(view.interpolate(from[0], to[0])), view.interpolate(from[1], to[1]));
        moments.push([mean, scale.scale * deviation]);
        range = range.union(Interval::from_center(mean, HALF_WIDTH_95 * scale.scale * deviation));
        for (xy, values) in points.iter_mut().zip([&page.visible_values, &page.hidden_values]) {
            let value = scale.to_data_units(values[page.get_offset(cell)]);
            if !value.is_nan() {
                xy.extend([time as f64, value]);
                range = range.including(value);
            }
        }
    }
    let describe_index = |axis: usize, index: usize| {
        Message::new("probe.value")
            .with_argument(table.names[axis].clone())
            .with_argument(table.labels[axis][index].clone())
    };
    let description = ("series", PanelKind::Minor, "panel.series");
    let mut panel = create_time_panel(context, table, description, (table.names[VALUE_COLUMN].clone(), range));
    draw_band(&mut panel, &moments, Style::PREDICTIVE);
    panel.add_legend_entry(Shape::Area, Style::PREDICTIVE.opacity(0.16), "legend.prediction");
    for (xy, (style, key)) in points.iter().zip([(Style::POINT, "legend.data"), (HIDDEN_POINT, "legend.hidden")]) {
        panel.add_dots(xy, style);
        panel.add_legend_entry(Shape::Dots, style, key);
    }
    panel.caption =
        Message::new("caption.series").with_argument(describe_index(0, row)).with_argument(describe_index(1, column));
    panel.interaction.hides_y_coordinate = true;
    let find_cell = move |x: f64| [row, column, find_time(x, time_count)];
    let clicked_page = page.clone();
    panel.enable_painting(Rc::new(move |settings, [start_x, _], [x, _]| {
        clicked_page.paint_cell(settings, find_cell(start_x), find_cell(x));
        None
    }));
    let (page, state) = (page.clone(), view.to.state.clone());
    panel.set_tooltip(move |[x, _], _| page.describe_cell(&state, find_cell(x)));
    panel
}
