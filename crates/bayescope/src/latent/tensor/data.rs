//! A checked long table of a tensor's observed cells.

use std::rc::Rc;

use super::fibers::{Axes, Fibers};
use crate::latent::limits::MAX_INDEX_COUNT;
use crate::latent::noise::replace_degenerate_variance;
use crate::latent::sparse::{check_column, check_long_table, count_indices, read_indices, sort_rows};
use crate::math::vector::dot;
use crate::{Result, Support, check};

/// One of a tensor's three axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TensorAxis {
    /// The first index, whose factor is U.
    Row,
    /// The second index, whose factor is V.
    Column,
    /// The third index, whose factor S is a random walk.
    Time,
}

impl TensorAxis {
    /// In the order of the data's columns.
    pub const ALL: [Self; 3] = [Self::Row, Self::Column, Self::Time];
}

/// A tensor's observed cells. Cloning shares them.
#[derive(Clone, Debug)]
pub struct TensorData(pub(super) Rc<Cells>);

#[derive(Debug)]
pub(super) struct Cells {
    pub shape: [usize; 3],
    /// All cells, once for each pass of an iteration.
    pub fibers: [Fibers; 2],
    pub count: usize,
    pub sum_of_squares: f64,
    /// Of the values. It is NaN if there are none.
    variance: f64,
}

/// The first three of `columns`, as indices.
pub(super) fn read_index_columns(columns: &[Vec<f64>]) -> Result<[Vec<u32>; 3]> {
    let read_column = |index| read_indices(columns, index, MAX_INDEX_COUNT);
    Ok([read_column(0)?, read_column(1)?, read_column(2)?])
}

fn compute_variance(values: &[f64]) -> f64 {
    let (first, count) = (values.first().copied().unwrap_or(0.0), values.len() as f64);
    let mean = first + values.iter().map(|value| value - first).sum::<f64>() / count;
    values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count
}

impl TensorData {
    /// Checks the columns `[rowIndex, columnIndex, timeIndex, value]`, whose rows may be in any order and may repeat a
    /// cell. The length of each axis is its largest index + 1.
    pub fn new(columns: &[Vec<f64>]) -> Result<Self> {
        Self::with_shape(columns, [0; 3])
    }

    /// Like [`Self::new`], but each axis has at least the length in `min_shape`.
    pub fn with_shape(columns: &[Vec<f64>], min_shape: [usize; 3]) -> Result<Self> {
        for length in min_shape {
            check::integer("shape", length as f64, MAX_INDEX_COUNT as f64)?;
        }
        check_long_table("data", columns, 4)?;
        let indices = read_index_columns(columns)?;
        let values = &columns[3];
        check_column(values, 3, Support::Real)?;
        let shape = [0, 1, 2].map(|axis| count_indices(&indices[axis]).max(min_shape[axis]));
        let fibers = Axes::select(shape).map(|axes| Fibers::new(axes, shape, &indices, values));
        // Summing in the order of the indices makes the results independent of the order of the rows.
        let order = sort_rows(&indices.each_ref().map(Vec::as_slice));
        let values: Vec<f64> = order.iter().map(|&row| values[row as usize]).collect();
        let (count, sum_of_squares) = (values.len(), dot(&values, &values));
        Ok(Self(Rc::new(Cells { shape, fibers, count, sum_of_squares, variance: compute_variance(&values) })))
    }

    /// The numbers of rows, columns and time steps.
    pub fn shape(&self) -> [usize; 3] {
        self.0.shape
    }

    /// The number of observations.
    pub fn cell_count(&self) -> usize {
        self.0.count
    }

    /// The mean of the squared values, or 1 if that gives no scale.
    pub(super) fn compute_mean_square(&self) -> f64 {
        replace_degenerate_variance(self.0.sum_of_squares / self.cell_count() as f64, 1.0)
    }

    /// The variance of the values, or their mean square if they are all equal.
    pub(super) fn compute_variance(&self) -> f64 {
        replace_degenerate_variance(self.0.variance, self.compute_mean_square())
    }

    /// The variance of factor entries at which a sum of `component_count` triple products has the data's scale.
    pub(super) fn compute_factor_variance(&self, component_count: usize) -> f64 {
        libm::exp(libm::log(self.compute_mean_square() / component_count as f64) / 3.0)
    }
}
