//! What NMF and LDA share: both split each count of a matrix among components, in proportion to the product of a row's
//! weight and a column's weight.

mod allocation;
mod geometric_mean;
mod log_sum;
mod start;

pub(super) use allocation::{Factors, estimate_pass_cost, update_allocation};
pub(super) use start::find_initial_weights;
