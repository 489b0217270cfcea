//! A network with one tanh layer: NUTS beside mean-field variational inference.

mod animation;
pub mod declaration;
mod ensemble;
mod model;
mod panels;
mod preview;
mod runs;
