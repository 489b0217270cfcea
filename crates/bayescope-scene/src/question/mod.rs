//! Questions about a posterior or a predictive: the probability of a range of one quantity, and credible intervals.
//!
//! A demo lists its parameters with [`with_question!`](crate::with_question) and its quantities in
//! [`Animation::quantities`](crate::demo::Animation::quantities). It then calls [`Question::draw`] on each frame and
//! [`add_results`] on its results.

mod answer;
mod draw;
pub mod parameters;
mod quantity;
mod results;
mod standard_deviation;

pub use answer::Question;
pub use quantity::{Quantity, QuantitySource, find_selected_quantity};
pub use results::add_results;
pub use standard_deviation::StandardDeviation;

pub use crate::credible_region::{CredibleRegion, IntervalRule};
