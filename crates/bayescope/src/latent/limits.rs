//! The limits of the latent-variable models, and their checks.

use bayescope_schema::{MAX_DIMENSION, MAX_ROWS};

use crate::mixture::MAX_CLUSTERS;
use crate::plain::{Field, Input};
use crate::{Error, Requirement, Result, check};

/// The most states of a hidden Markov model.
pub const MAX_STATES: usize = MAX_CLUSTERS;
/// The most time steps of a forecast.
pub const MAX_HORIZON: usize = 1000;
/// The most components of probabilistic PCA.
pub const MAX_PPCA_COMPONENTS: usize = 32;
/// The most components of NMF, and the most topics.
pub const MAX_COUNT_COMPONENTS: usize = 128;
/// The most components of a tensor factorization.
pub const MAX_TENSOR_COMPONENTS: usize = MAX_DIMENSION;
/// The most columns of a matrix.
pub const MAX_COLUMNS: usize = 100_000;
/// The most documents, words of a vocabulary, or indices on one axis of a tensor.
pub const MAX_INDEX_COUNT: usize = 1_000_000;
/// The most cells of a matrix, and the most numbers in a run's table of parameters or probabilities.
pub const MAX_TABLE_SIZE: usize = 10_000_000;

/// The exclusive range of a concentration or gamma shape in the count models. Below it a sampler's single-precision
/// weights underflow, and above it differences of ln Γ lose the ELBO's digits.
pub(super) const SHAPE_RANGE: (f64, f64) = (1e-9, 1e7);

/// Checks the shape of a matrix, which a caller can do before it copies the cells.
pub fn check_matrix_shape(row_count: usize, column_count: usize) -> Result<()> {
    check::length_between("data", column_count, 1, MAX_COLUMNS)?;
    check::length_between("data[0]", row_count, 0, MAX_ROWS)?;
    check_table_size("rows × columns of data", row_count, column_count)
}

/// Accepts a table of at most [`MAX_TABLE_SIZE`] numbers. `description` names the product in the error.
pub(super) fn check_table_size(description: &str, row_count: usize, width: usize) -> Result<()> {
    check::integer(description, row_count as f64 * width as f64, MAX_TABLE_SIZE as f64).map(drop)
}

/// Accepts an integer from 1 to `max`.
pub(super) fn check_count(field: &str, count: f64, max: usize) -> Result<usize> {
    Ok(check::integer(field, check::positive(field, count)?, max as f64)? as usize)
}

/// Reads the property `name` of `object`, an integer from 1 to `max`.
pub(super) fn read_count<I: Input>(
    object: &Field<I>,
    name: &'static str,
    max: usize,
) -> std::result::Result<usize, I::Error> {
    object.prefix_error(check_count(name, object.get(name)?.read_number()?, max))
}

/// Accepts a number strictly between `min` and `max`.
pub(super) fn check_range(field: &str, value: f64, (min, max): (f64, f64)) -> Result<f64> {
    if check::above(field, value, min)? < max {
        return Ok(value);
    }
    Err(Error::new(field, Requirement::Below).with_bound(max).with_value(value))
}

/// Accepts an ELBO or a log joint that has not overflowed.
pub(super) fn check_objective(objective: f64) -> Result<f64> {
    if objective.is_finite() { Ok(objective) } else { Err(create_overflow_error()) }
}

/// The error for data whose scale is too far from the prior's.
pub(super) fn create_overflow_error() -> Error {
    Error::new("data", Requirement::Representable)
}
