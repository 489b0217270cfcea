//! One suite for every model with a gradient and every algorithm.

mod calibration;
mod diagnostics;
mod expression;
mod glm;
mod gradient;
mod integrator;
mod simulation;
mod slicing;
