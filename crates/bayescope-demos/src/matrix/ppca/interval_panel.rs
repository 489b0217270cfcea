//! The error bars of one row's missing and erased cells.

use std::rc::Rc;

use bayescope_scene::frame::Ticks;
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::{ColorRole, MarkVariant, Message, Panel, PanelKind, Shape, Style};

use super::estimate::Estimate;
use crate::matrix::cell_grid::{compute_cell_span, find_index};

/// Up to this many columns are named, down the vertical axis. More run across, without the observed ones.
const MAX_NAMED_COLUMN_COUNT: usize = 24;
const BAR_STYLE: Style = Style::PREDICTIVE.opacity(0.22);
const BASELINE_STYLE: Style = Style::new(ColorRole::Faint).variant(MarkVariant::Dotted).size(1.2);

/// Each list has pairs of a cell's position and a value.
#[derive(Default)]
struct Marks {
    bars: Vec<f64>,
    means: Vec<f64>,
    baseline: Vec<f64>,
    erased: Vec<f64>,
    observed: Vec<f64>,
}

impl Marks {
    fn new(estimate: &Estimate, slot: usize, columns: &[usize]) -> Self {
        let (table, mut marks) = (&estimate.table, Self::default());
        let bar_radius = (0.015 * columns.len() as f64).min(0.36);
        for (index, &column) in columns.iter().enumerate() {
            let (position, scale) = (index as f64, table.scales[column]);
            let convert = |value: f64| if table.is_standardized { value } else { scale.to_data_units(value) };
            let is_unobserved = table.is_unobserved(slot, column);
            if is_unobserved {
                let [mean, low, high] = estimate.predict_cell(slot, column).map(convert);
                marks.bars.extend([position - bar_radius, low, position + bar_radius, high]);
                marks.means.extend([position, mean]);
            }
            marks.baseline.extend([position - 0.5, convert(0.0), position + 0.5, convert(0.0)]);
            let original = convert(scale.to_model_units(table.get_original(slot, column)));
            if !original.is_nan() {
                if is_unobserved { &mut marks.erased } else { &mut marks.observed }.extend([position, original]);
            }
        }
        marks
    }

    fn transpose(&mut self) {
        for xy in [&mut self.bars, &mut self.means, &mut self.baseline, &mut self.erased, &mut self.observed] {
            xy.chunks_mut(2).for_each(<[f64]>::reverse);
        }
    }

    fn add_to(self, panel: &mut Panel, dot_radius: f64) {
        panel.add_bars(self.bars, BAR_STYLE);
        panel.add_line(self.baseline, BASELINE_STYLE);
        for (xy, style, key) in [
            (self.observed, Style::POINT.size(dot_radius), "legend.data"),
            (self.erased, Style::POINT.variant(MarkVariant::Ring).size(dot_radius + 0.5), "legend.erased"),
            (self.means, Style::PREDICTIVE.size(dot_radius), "legend.interval"),
        ] {
            panel.add_dots(&xy, style);
            if !xy.is_empty() {
                panel.add_legend_entry(Shape::Dots, style, key);
            }
        }
        panel.add_legend_entry(Shape::Line, BASELINE_STYLE, "legend.column-mean");
    }
}

pub fn draw_intervals(context: &RenderContext, estimate: &Rc<Estimate>, slot: usize) -> Panel {
    let table = &estimate.table;
    let mut columns: Vec<usize> = (0..table.column_count()).filter(|_| slot < table.slot_rows.len()).collect();
    let unobserved_count = columns.iter().filter(|&&column| table.is_unobserved(slot, column)).count();
    let has_names = table.column_count() <= MAX_NAMED_COLUMN_COUNT;
    if has_names {
        columns.reverse();
    } else if unobserved_count > 0 {
        columns.retain(|&column| table.is_unobserved(slot, column));
    }
    let mut marks = Marks::new(estimate, slot, &columns);
    // These limits do not depend on the estimate, so the axis stays still from one iteration to the next.
    let default_range =
        if table.is_standardized { Interval::from_center(0.0, 3.0) } else { table.value_range.padded(0.35) };
    let originals = marks.erased.iter().chain(&marks.observed).skip(1).step_by(2);
    let value_range = originals.fold(default_range, |range, &value| range.including(value)).padded(0.04);
    let cell_label = if unobserved_count == 0 { "axis.cells" } else { "axis.unobserved-cells" };
    let value_label = if table.is_standardized { "axis.standardized" } else { "axis.value" };
    let cell_span = compute_cell_span(columns.len());
    let (domain, labels) = if has_names {
        ([value_range, cell_span], [value_label, ""])
    } else {
        ([cell_span, value_range], [cell_label, value_label])
    };
    let mut panel =
        context.create_panel("intervals", PanelKind::Main, "panel.intervals", domain, labels.map(Message::new));
    if has_names {
        marks.transpose();
        panel.y.ticks = Ticks::Integer;
        panel.y.names = table.data.names.iter().rev().cloned().collect();
    } else {
        // A stroke changes the number of bars, so this axis is not frozen during one.
        Interval { min: panel.x.min, max: panel.x.max } = cell_span;
        panel.x.ticks = Ticks::None;
    }
    let cell_axis = usize::from(has_names);
    let dot_radius = (0.45 * panel.size[cell_axis] / cell_span.width()).clamp(1.6, 4.0);
    marks.add_to(&mut panel, dot_radius);
    if let Some(&row) = table.slot_rows.get(slot) {
        let key = if unobserved_count == 0 { "caption.complete-row" } else { "caption.intervals" };
        panel.caption = Message::numbers(key, &[row as f64 + 1.0, unobserved_count as f64]);
    }
    panel.interaction.hides_coordinates = true;
    let estimate = estimate.clone();
    panel.set_tooltip(move |position, _| {
        let index = find_index(position[cell_axis], columns.len());
        index.map_or_else(Vec::new, |index| estimate.describe_cell(slot, columns[index]))
    });
    panel
}
