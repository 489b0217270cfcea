//! 5.1 and 5.2: factorizations of a matrix, whose rows may be square images.

mod cell_grid;
mod digits;
mod factors;
mod input;
pub mod nmf;
pub mod ppca;
