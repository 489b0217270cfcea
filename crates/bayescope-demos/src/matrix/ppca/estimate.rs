//! What a frame shows of a state, in the principal axes of the latent space.

use std::cell::OnceCell;
use std::rc::Rc;

use bayescope::latent::{PpcaInference, PpcaState, RowPosterior};
use bayescope_scene::Message;
use bayescope_scene::iterative::Tracer;
use bayescope_scene::plot::HALF_WIDTH_95;

use super::table::Table;
use crate::matrix::factors::Tables;

/// A rotation of the latent space, which the model does not identify: one unit vector for each displayed component.
pub struct Axes(Vec<Vec<f64>>);

impl Axes {
    /// The principal axes of `state`, each with the sign that makes its largest loading positive.
    fn new(state: &PpcaState) -> Self {
        let mut axes = Self(state.compute_principal_axes());
        for (loadings, axis) in axes.rotate_columns(&state.compute_loadings()).into_iter().zip(&mut axes.0) {
            let largest = loadings.into_iter().fold(0.0, |a: f64, b| if b.abs() > a.abs() { b } else { a });
            for entry in axis {
                *entry *= largest.signum();
            }
        }
        axes
    }

    /// Rotates a matrix that has a vector for each component.
    pub fn rotate_columns(&self, columns: &[Vec<f64>]) -> Vec<Vec<f64>> {
        let combine_columns = |axis: &Vec<f64>| {
            let mut sum = vec![0.0; columns[0].len()];
            for (weight, column) in axis.iter().zip(columns) {
                sum.iter_mut().zip(column).for_each(|(total, value)| *total += weight * value);
            }
            sum
        };
        self.0.iter().map(combine_columns).collect()
    }

    /// The coordinate of `latent` along axis `index`, or 0 if there is no such axis.
    pub fn project_latent(&self, index: usize, latent: &[f64]) -> f64 {
        self.0.get(index).map_or(0.0, |axis| axis.iter().zip(latent).map(|(a, b)| a * b).sum())
    }

    /// The mean (x, y) and the covariance (xx, xy, yy) of a row along the first two axes.
    pub fn project_row(&self, row: &RowPosterior) -> [f64; 5] {
        let project_covariance = |first: usize, second: usize| {
            let rows = row.latent_covariance.chunks(self.0.len());
            self.project_latent(first, &rows.map(|entries| self.project_latent(second, entries)).collect::<Vec<_>>())
        };
        let [x, y] = [0, 1].map(|index| self.project_latent(index, &row.latent_mean));
        [x, y, project_covariance(0, 0), project_covariance(0, 1), project_covariance(1, 1)]
    }
}

/// Records the ELBO, and takes the axes of every iteration from the last precomputed one.
#[derive(Clone, Default)]
pub struct AxesTracer(pub OnceCell<Rc<Axes>>);

impl Tracer for AxesTracer {
    type Inference = PpcaInference;
    type Record = f64;
    type Annotation = ();

    fn record(&mut self, state: &PpcaState, _: bool) -> f64 {
        state.elbo
    }

    fn annotate_precomputed(&self, state: &PpcaState) {
        self.0.get_or_init(|| Rc::new(Axes::new(state)));
    }
}

pub const TABLE_COUNT: usize = 6;

/// In the model's units.
pub struct Estimate {
    pub table: Rc<Table>,
    /// The predictive distribution for each slot and then each column.
    means: Vec<f64>,
    deviations: Vec<f64>,
    /// The result of [`Axes::project_row`] for each slot.
    pub ellipses: Vec<f64>,
    /// The first two coordinates of the table's `plotted_rows`.
    pub points: [Vec<f64>; 2],
    /// For each component and then each column.
    pub loadings: Vec<f64>,
}

/// The accuracy of the predictions of the erased cells.
pub struct Score {
    pub cell_count: f64,
    /// Root mean square errors, in the unit of [`Table::get_error_unit`].
    pub model_error: f64,
    pub column_mean_error: f64,
    /// The fraction of the cells that are within their 95% interval.
    pub coverage: f64,
}

impl Estimate {
    pub fn compute_tables(table: &Table, state: &PpcaState, axes: &Axes) -> Tables<TABLE_COUNT> {
        let (mut means, mut deviations, mut ellipses) = (Vec::new(), Vec::new(), Vec::new());
        for &row in &table.slot_rows {
            let posterior = state.compute_row_posterior(row);
            means.extend(&posterior.means);
            deviations.extend(posterior.variances.iter().map(|variance| variance.sqrt()));
            ellipses.extend(axes.project_row(&posterior));
        }
        let [xs, ys] = [0, 1].map(|axis| {
            table.plotted_rows.iter().map(|&row| axes.project_latent(axis, state.latent_mean(row))).collect()
        });
        [means, deviations, ellipses, xs, ys, axes.rotate_columns(&state.compute_loadings()).concat()]
    }

    pub fn new(table: &Rc<Table>, [means, deviations, ellipses, xs, ys, loadings]: Tables<TABLE_COUNT>) -> Self {
        Self { table: table.clone(), means, deviations, ellipses, points: [xs, ys], loadings }
    }

    /// The predictive mean, and the ends of the 95% interval.
    pub fn predict_cell(&self, slot: usize, column: usize) -> [f64; 3] {
        let index = slot * self.table.column_count() + column;
        [0.0, -HALF_WIDTH_95, HALF_WIDTH_95].map(|offset| self.means[index] + offset * self.deviations[index])
    }

    /// The tooltip of a cell, in the data's units.
    pub fn describe_cell(&self, slot: usize, column: usize) -> Vec<Message> {
        let (table, original) = (&self.table, self.table.get_original(slot, column));
        let heading = Message::numbers("probe.cell", &[table.slot_rows[slot] as f64 + 1.0]);
        let mut lines = vec![heading.with_argument(table.data.names[column].clone())];
        let is_unobserved = table.is_unobserved(slot, column);
        if is_unobserved {
            let values = self.predict_cell(slot, column).map(|value| table.scales[column].to_data_units(value));
            let estimate = Message::all_rounded("estimate", &values, values[2] - values[1]);
            lines.push(Message::new("probe.filled-in").with_argument(estimate));
        }
        if !original.is_nan() {
            lines.push(Message::numbers(if is_unobserved { "probe.erased" } else { "probe.observed" }, &[original]));
        }
        lines
    }

    /// It is `None` if no cell is erased.
    pub fn score_erased_cells(&self) -> Option<Score> {
        let table = &self.table;
        let [mut cell_count, mut model_squares, mut baseline_squares, mut covered_count] = [0.0; 4];
        for slot in 0..table.slot_rows.len() {
            for (column, scale) in table.scales.iter().enumerate() {
                let original = scale.to_model_units(table.get_original(slot, column));
                if table.is_unobserved(slot, column) && !original.is_nan() {
                    let [mean, low, high] = self.predict_cell(slot, column);
                    cell_count += 1.0;
                    model_squares += (mean - original).powi(2);
                    baseline_squares += original * original;
                    covered_count += f64::from((low..=high).contains(&original));
                }
            }
        }
        let [model_error, column_mean_error] = [model_squares, baseline_squares]
            .map(|squares: f64| table.get_error_unit() * (squares / cell_count).sqrt());
        (cell_count > 0.0).then(|| Score {
            cell_count,
            model_error,
            column_mean_error,
            coverage: covered_count / cell_count,
        })
    }
}
