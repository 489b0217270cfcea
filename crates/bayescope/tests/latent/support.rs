//! Running an algorithm, and comparing its results.

use bayescope::iterative::{Iterative, Run};

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance * expected.abs().max(1.0), "{actual} is not {expected}");
}

/// The state after `iteration_count` iterations.
#[track_caller]
pub fn run_iterations<I: Iterative>(inference: I, seed: u32, iteration_count: usize) -> I::State {
    let mut run = Run::new(inference, seed).unwrap();
    for _ in 0..iteration_count {
        run.step().unwrap();
    }
    run.state().clone()
}

/// The root mean square difference of pairs.
pub fn compute_rmse(pairs: impl Iterator<Item = (f64, f64)>) -> f64 {
    let squares: Vec<f64> = pairs.map(|(a, b)| (a - b).powi(2)).collect();
    (squares.iter().sum::<f64>() / squares.len() as f64).sqrt()
}

pub fn compute_dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
