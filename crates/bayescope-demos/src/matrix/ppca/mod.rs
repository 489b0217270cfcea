//! 5.1: probabilistic PCA, which fills in the missing and erased cells of a table.

mod animation;
mod cell_panels;
mod components;
pub mod declaration;
mod erasure;
mod estimate;
mod interval_panel;
mod model;
mod results;
mod table;
