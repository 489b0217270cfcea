//! What the panels are drawn from: the visible part of the table, and the fit's predictions.

use std::ops::Range;
use std::rc::Rc;

use bayescope::latent::TensorState;
use bayescope_scene::Message;
use bayescope_scene::iterative::Checkpoint;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::plot::HALF_WIDTH_95;

use super::fitted_cells::FittedCells;
use super::parameters::{COLUMN, ROW, read_toggled_records, write_toggled_records};
use super::paths::{TensorTracer, compute_root_mean_square};
use super::table::Table;

/// A page of the table has at most these rows and columns, and fewer if the time axis is long.
const MAX_PAGE_ROWS: usize = 64;
const MAX_PAGE_COLUMNS: usize = 8;
const MAX_PAGE_WIDTH: usize = 400;
const MAX_PAGE_CELLS: usize = 12_000;

/// The rows and columns on screen, which include the selected series, and their cells at every time.
pub struct Page {
    pub table: Rc<Table>,
    pub cells: Rc<FittedCells>,
    pub rows: Range<usize>,
    pub columns: Range<usize>,
    /// The row and the column of the selected series.
    pub selection: [usize; 2],
    /// By [`Self::get_offset`]: the mean of a cell's visible standardized values, and of its hidden ones, or NaN.
    pub visible_values: Vec<f64>,
    pub hidden_values: Vec<f64>,
    /// The records on this page that have a value.
    records: Vec<usize>,
    /// The records that were toggled when the page was created.
    toggled_records: Vec<usize>,
}

impl Page {
    pub fn new(settings: &Settings, table: Rc<Table>, cells: Rc<FittedCells>) -> Self {
        let [row_count, column_count, time_count] = table.shape();
        let selection = [settings.integer(ROW).min(row_count) - 1, settings.integer(COLUMN).min(column_count) - 1];
        let find_range = |index: usize, count: usize, max_length: usize| {
            let length = count.div_ceil(count.div_ceil(max_length));
            index / length * length..count.min((index / length + 1) * length)
        };
        let page_columns = (MAX_PAGE_WIDTH / time_count).clamp(1, MAX_PAGE_COLUMNS).min(column_count);
        let page_rows = (MAX_PAGE_CELLS / (page_columns * time_count)).clamp(1, MAX_PAGE_ROWS);
        let rows = find_range(selection[0], row_count, page_rows);
        let columns = find_range(selection[1], column_count, page_columns);
        // The sum and the count of the visible values, and of the hidden ones.
        let mut totals = vec![[[0.0; 2]; 2]; rows.len() * columns.len() * time_count];
        let toggled_records = read_toggled_records(settings);
        let (visible_values, hidden_values, records) = Default::default();
        let mut page =
            Self { table, cells, rows, columns, selection, visible_values, hidden_values, records, toggled_records };
        for record in 0..page.table.record_count() {
            let cell = page.table.get_cell(record);
            if page.rows.contains(&cell[0]) && page.columns.contains(&cell[1]) && !page.table.values()[record].is_nan()
            {
                let [sum, count] = &mut totals[page.get_offset(cell)][usize::from(page.cells.is_hidden[record])];
                *sum += page.cells.standardize(&page.table, record);
                *count += 1.0;
                page.records.push(record);
            }
        }
        [page.visible_values, page.hidden_values] =
            [0, 1].map(|kind| totals.iter().map(|total| total[kind][0] / total[kind][1]).collect());
        page
    }

    pub fn time_count(&self) -> usize {
        self.table.shape()[2]
    }

    /// Cells are ordered by column, then row, then time, so that each column is one matrix.
    pub fn get_offset(&self, [row, column, time]: [usize; 3]) -> usize {
        ((column - self.columns.start) * self.rows.len() + row - self.rows.start) * self.time_count() + time
    }

    pub fn get_cell(&self, offset: usize) -> [usize; 3] {
        let series = offset / self.time_count();
        [
            self.rows.start + series % self.rows.len(),
            self.columns.start + series / self.rows.len(),
            offset % self.time_count(),
        ]
    }

    /// Applies a stroke that began at the cell `start` to `cell`: it shows records if this page hides `start`, and
    /// otherwise hides them. Repeating it changes nothing more.
    pub fn paint_cell(&self, settings: &mut Settings, start: [usize; 3], cell: [usize; 3]) {
        let should_hide = self.hidden_values[self.get_offset(start)].is_nan();
        let previous = read_toggled_records(settings);
        let mut toggled = previous.clone();
        for &record in self.records.iter().filter(|&&record| self.table.get_cell(record) == cell) {
            let is_hidden_at_random = self.cells.is_hidden[record] != self.toggled_records.contains(&record);
            toggled.retain(|&other| other != record);
            if is_hidden_at_random != should_hide {
                toggled.insert(toggled.partition_point(|&other| other < record), record);
            }
        }
        if toggled != previous {
            write_toggled_records(settings, &toggled);
        }
    }

    /// The lines of a tooltip: the time, the value, and the prediction with its interval, in the column's units.
    pub fn describe_cell(&self, state: &TensorState, cell: [usize; 3]) -> Vec<Message> {
        let (scale, offset) = (self.cells.scales[cell[1]], self.get_offset(cell));
        let describe = |label: Message, value| Message::new("probe.value").with_argument(label).with_argument(value);
        let mut lines = Vec::new();
        for (key, value) in
            [("legend.data", self.visible_values[offset]), ("legend.hidden", self.hidden_values[offset])]
        {
            if !value.is_nan() {
                lines.push(describe(key.into(), Message::rounded(scale.to_data_units(value), scale.scale)));
            }
        }
        let [mean, deviation] = predict_cell(state, cell);
        let numbers = [0.0, -1.0, 1.0].map(|side| scale.to_data_units(mean + side * HALF_WIDTH_95 * deviation));
        lines.push(describe(
            "label.prediction".into(),
            Message::all_rounded("estimate", &numbers, scale.scale * deviation),
        ));
        lines
    }
}

/// The predictive mean and standard deviation of a cell, in standard deviations of its column.
pub fn predict_cell(state: &TensorState, cell: [usize; 3]) -> [f64; 2] {
    [state.predict_mean(cell), state.predict_variance(cell).map_or(0.0, f64::sqrt)]
}

/// How well hidden records are predicted. Errors are root mean squares, in standard deviations of each column.
pub struct HeldOutScore {
    pub error: f64,
    /// The error of predicting each column's mean.
    pub baseline_error: f64,
    /// The fraction of values within their 95 % interval.
    pub coverage: f64,
}

/// A scene, a `fraction` of the way from one iteration to the next. Numbers in text are those of `to`.
pub struct View<'a> {
    pub settings: &'a Settings,
    pub page: &'a Rc<Page>,
    pub from: &'a Checkpoint<TensorTracer>,
    pub to: &'a Checkpoint<TensorTracer>,
    pub fraction: f64,
}

impl View<'_> {
    pub fn interpolate(&self, from: f64, to: f64) -> f64 {
        (1.0 - self.fraction) * from + self.fraction * to
    }

    pub fn interpolate_mean(&self, cell: [usize; 3]) -> f64 {
        self.interpolate(self.from.state.predict_mean(cell), self.to.state.predict_mean(cell))
    }

    /// It is `None` if no record is hidden.
    pub fn compute_score(&self) -> Option<HeldOutScore> {
        let Page { table, cells, .. } = &**self.page;
        let (mut values, mut errors, mut covered_count) = (Vec::new(), Vec::new(), 0.0);
        for &record in &cells.scored_records {
            let (value, [mean, deviation]) =
                (cells.standardize(table, record), predict_cell(&self.to.state, table.get_cell(record)));
            values.push(value);
            errors.push(value - mean);
            covered_count += f64::from((value - mean).abs() <= HALF_WIDTH_95 * deviation);
        }
        (!values.is_empty()).then(|| HeldOutScore {
            error: compute_root_mean_square(&errors),
            baseline_error: compute_root_mean_square(&values),
            coverage: covered_count / values.len() as f64,
        })
    }
}
