//! A checked table with missing cells.

use std::rc::Rc;

use crate::latent::noise::replace_degenerate_variance;
use crate::latent::pattern::Pattern;
use crate::latent::sparse::{SparseRows, check_column, check_matrix};
use crate::{Result, Support};

/// A table of which only the observed cells are stored. Cloning shares them.
#[derive(Clone, Debug)]
pub struct PpcaData(pub(super) Rc<Cells>);

#[derive(Debug)]
pub(super) struct Cells {
    /// Each observed value minus its column's center, so that sums of squares do not cancel.
    pub centered: SparseRows,
    pub pattern: Pattern,
    pub columns: Vec<ColumnSummary>,
}

/// Of a column's observed cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct ColumnSummary {
    pub count: f64,
    /// Their mean, to rounding error.
    pub center: f64,
    pub centered_sum: f64,
    pub centered_squares: f64,
}

impl ColumnSummary {
    fn new(column: &[f64]) -> Self {
        let observed = || column.iter().filter(|value| !value.is_nan());
        let (count, first) = (observed().count() as f64, observed().next().copied().unwrap_or(0.0));
        let center = first + observed().map(|value| value - first).sum::<f64>() / count.max(1.0);
        let centered = || observed().map(|value| value - center);
        Self { count, center, centered_sum: centered().sum(), centered_squares: centered().map(|x| x * x).sum() }
    }
}

/// Checks a column in which NaN is a missing cell.
pub(super) fn check_observed(column: &[f64], index: usize) -> Result<()> {
    let filled: Vec<f64> = column.iter().map(|&value| if value.is_nan() { 0.0 } else { value }).collect();
    check_column(&filled, index, Support::Real)
}

impl PpcaData {
    /// Checks D columns, in which NaN is a missing cell.
    pub fn new(columns: &[Vec<f64>]) -> Result<Self> {
        check_matrix(columns)?;
        for (index, column) in columns.iter().enumerate() {
            check_observed(column, index)?;
        }
        let summaries: Vec<_> = columns.iter().map(|column| ColumnSummary::new(column)).collect();
        let centered = SparseRows::from_columns(columns, |column, value| {
            (!value.is_nan()).then(|| value - summaries[column].center)
        });
        Ok(Self(Rc::new(Cells { pattern: Pattern::new(&centered), centered, columns: summaries })))
    }

    /// N.
    pub fn row_count(&self) -> usize {
        self.0.centered.row_count()
    }

    /// D.
    pub fn column_count(&self) -> usize {
        self.0.columns.len()
    }

    /// The number of cells that are not missing.
    pub fn observed_count(&self) -> usize {
        self.0.centered.values().len()
    }

    /// The mean of each column's observed cells, or 0 if it has none.
    pub fn column_means(&self) -> Vec<f64> {
        self.0.columns.iter().map(|column| column.center).collect()
    }

    /// The largest squared column mean.
    pub(super) fn compute_max_squared_mean(&self) -> f64 {
        self.0.columns.iter().map(|column| column.center * column.center).fold(0.0, f64::max)
    }

    /// The variance within columns. If every column is constant, their magnitude gives the scale.
    pub(super) fn compute_pooled_variance(&self) -> f64 {
        let squares: f64 = self.0.columns.iter().map(|column| column.centered_squares).sum();
        let fallback = replace_degenerate_variance(self.compute_max_squared_mean(), 1.0);
        replace_degenerate_variance(squares / self.observed_count() as f64, fallback)
    }
}
