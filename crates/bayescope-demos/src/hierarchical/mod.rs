//! Partial pooling of estimates with known standard errors.

mod animation;
pub mod declaration;
mod fit;
mod groups;
mod panels;
mod parameters;
mod preview;
