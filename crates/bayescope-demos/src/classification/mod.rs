//! 5.6 and 5.7: logistic regression and a small neural network, whose posteriors have no closed form.

mod band;
pub mod logistic;
pub mod network;
mod sampling;
