//! Metropolis, HMC, NUTS, Laplace and mean-field on one two-dimensional target.

mod animation;
mod chains;
mod charts;
pub mod declaration;
mod diagnosis;
mod interior;
mod parameters;
mod plane;
mod target;
