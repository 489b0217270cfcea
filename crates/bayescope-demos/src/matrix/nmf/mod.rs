//! 5.2: non-negative matrix factorization, which separates a matrix of counts into additive parts.

mod animation;
mod chords;
pub mod declaration;
mod estimate;
mod matrix;
mod matrix_panel;
mod model;
mod part_panels;
