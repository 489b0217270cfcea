//! What the demos of gradient-based inference share: sliced runs, their diagnostics, and summaries of draws.

pub mod convergence;
pub mod deadline;
pub mod estimate;
pub mod mark_cache;
pub mod posterior_run;
pub mod recorded_chain;
