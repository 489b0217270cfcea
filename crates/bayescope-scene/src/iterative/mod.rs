//! The framework for demos of iterative inference: a seekable run of any `Iterative`, and the animation that plays it.
//!
//! A demo implements [`Tracer`], which says what to keep of each state, and [`IterativeDemo`], which creates the runs
//! and draws them. Its `create_animation` then calls [`create_animation`].

mod animation;
mod charts;
mod demo;
mod run;
pub mod timeline;

pub use animation::create_animation;
pub use charts::{add_partial_line, create_iteration_panel, set_curve_tooltip};
pub use demo::{FrameInput, IterativeDemo};
pub use run::{Checkpoint, CheckpointedRun, RunConfig, TraceRecord, Tracer};
pub use timeline::{Timeline, TimelinePosition};
