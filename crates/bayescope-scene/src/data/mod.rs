//! A scene's data: columns from any source, and the user's edits to them.

pub mod builtin;
pub mod dataset;
pub(crate) mod edits;
pub mod file;
pub mod summary;
