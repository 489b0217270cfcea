//! Polynomial regression (section 3.5).

pub mod linear_regression;
mod plots;
