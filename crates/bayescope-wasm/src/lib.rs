//! JavaScript bindings for the inference crate, with a module for each group of functions.

mod conjugate;
mod data;
mod fit;
mod grid;
mod input;
mod intern;
mod output;
mod query;
mod sampler;
mod summary;
