//! A run between two iterations, and its predictions.

use std::rc::Rc;

use wide::f64x2;

use super::data::{TensorAxis, read_index_columns};
use super::factor_prior::FactorPrior;
use crate::iterative::Summary;
use crate::latent::gaussian_table::Layout;
use crate::latent::output::write_columns;
use crate::latent::sparse::check_long_table;
use crate::latent::table::{Table, multiply_elementwise};
use crate::plain::{Plain, Value};
use crate::{Error, Gamma, Result};

/// q of one factor and of its mean and precision.
#[derive(Clone, Debug)]
pub(super) struct Factor {
    pub moments: Table,
    pub prior: FactorPrior,
}

/// q after an iteration.
#[derive(Clone, Debug)]
pub struct TensorState {
    /// 0 at the start.
    pub iteration: u32,
    /// The evidence lower bound, constants included.
    pub elbo: f64,
    /// q of the noise precision.
    pub noise: Gamma,
    pub(super) factors: Rc<[Factor; 3]>,
}

impl TensorState {
    pub(super) fn layout(&self) -> Layout {
        Layout::new(self.factors[0].prior.mean.len())
    }

    /// The numbers of rows, columns and time steps.
    pub fn shape(&self) -> [usize; 3] {
        self.factors.each_ref().map(|factor| factor.moments.row_count())
    }

    /// The expected factor of `axis`: for each component, a value for each index.
    pub fn compute_factor_means(&self, axis: TensorAxis) -> Vec<Vec<f64>> {
        self.layout().read_columns(&self.factors[axis as usize].moments)
    }

    /// The variances of those values.
    pub fn compute_factor_variances(&self, axis: TensorAxis) -> Vec<Vec<f64>> {
        let (layout, moments) = (self.layout(), &self.factors[axis as usize].moments);
        let mut variances = vec![Vec::new(); layout.dimension];
        for index in 0..moments.row_count() {
            let covariance = layout.compute_covariance(moments.row(index));
            variances.iter_mut().enumerate().for_each(|(axis, column)| column.push(covariance[(axis, axis)]));
        }
        variances
    }

    /// The expected factor at `index`. Beyond the data, a row or a column has the factor's mean, and the random walk
    /// stays at its last value.
    fn get_mean(&self, axis: TensorAxis, index: usize) -> &[f64] {
        let Factor { moments, prior } = &self.factors[axis as usize];
        match moments.row_count().checked_sub(1) {
            Some(last) if index <= last || axis == TensorAxis::Time => {
                self.layout().vector(moments.row(index.min(last)))
            }
            _ => prior.mean.as_slice(),
        }
    }

    /// The predictive mean of the cell `[row, column, time]`, which may lie beyond the data.
    pub fn predict_mean(&self, indices: [usize; 3]) -> f64 {
        let [u, v, s] = TensorAxis::ALL.map(|axis| self.get_mean(axis, indices[axis as usize]));
        u.iter().zip(v).zip(s).map(|((u, v), s)| u * v * s).sum()
    }

    /// The predictive variance of the cell `[row, column, time]`, with the noise at its expected precision. It is `None`
    /// beyond [`Self::shape`].
    pub fn predict_variance(&self, indices: [usize; 3]) -> Option<f64> {
        if indices.iter().zip(self.shape()).any(|(&index, length)| index >= length) {
            return None;
        }
        let [u, v, s] = [0, 1, 2].map(|axis| self.factors[axis].moments.row(indices[axis]));
        let mut product: Vec<f64x2> = u.to_vec();
        multiply_elementwise(&mut product, v);
        let mean = self.predict_mean(indices);
        Some((self.layout().compute_product_trace(&product, s) - mean * mean).max(0.0) + 1.0 / self.noise.mean())
    }

    /// Checks the columns `[rowIndex, columnIndex, timeIndex]`, and returns each row's predictive mean.
    pub fn predict(&self, indices: &[Vec<f64>]) -> Result<Vec<f64>> {
        check_long_table("indices", indices, 3)?;
        let columns = read_index_columns(indices).map_err(|error| Error { field: "indices".into(), ..error })?;
        Ok((0..columns[0].len())
            .map(|row| self.predict_mean(columns.each_ref().map(|column| column[row] as usize)))
            .collect())
    }
}

impl Summary for TensorState {
    fn to_properties(&self) -> Vec<(&'static str, Value)> {
        let write_factor = |axis| write_columns(self.compute_factor_means(axis));
        vec![
            ("iteration", Value::Number(self.iteration.into())),
            ("elbo", self.elbo.into()),
            ("noise", self.noise.to_value()),
            ("rowFactors", write_factor(TensorAxis::Row)),
            ("columnFactors", write_factor(TensorAxis::Column)),
            ("timeFactors", write_factor(TensorAxis::Time)),
        ]
    }
}
