//! 5.5: tensor factorization, which fills in a table through time.

mod animation;
mod charts;
pub mod declaration;
mod defaults;
mod fitted_cells;
mod gapminder;
mod parameters;
mod paths;
mod simulation;
mod table;
mod table_panel;
mod view;
