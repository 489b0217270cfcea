//! Tables of outcomes by group: one row for each observation, a summary for each group, or one column for each group.

mod conversion;
mod names;
mod suggestion;
