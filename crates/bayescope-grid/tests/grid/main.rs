//! The grid crate, checked against scalar formulas and identities.

mod cluster_colors;
mod contour;
mod density;
mod points;

use bayescope_grid::Grid;
use proptest::test_runner::{Config, RngSeed};

fn create_seeded_config() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn tabulate_function(grid: Grid, f: impl Fn(f64, f64) -> f64) -> Vec<f64> {
    let xs = grid.x.points();
    grid.y.points().iter().flat_map(|&y| xs.iter().map(move |&x| (x, y))).map(|(x, y)| f(x, y)).collect()
}
