//! Datasets whose columns have different roles: matrices, regression tables, estimates and tensors.

mod conversion;
mod estimates;
mod reshape;
mod suggestion;
