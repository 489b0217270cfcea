//! Conversion between three proportions and a point of the equilateral triangle with unit sides.

pub const HEIGHT: f64 = 0.866_025_403_784_438_6;

pub fn to_cartesian(proportions: &[f64]) -> [f64; 2] {
    [proportions[1] + 0.5 * proportions[2], HEIGHT * proportions[2]]
}

/// Outside the triangle one or two are negative.
pub fn to_proportions([x, y]: [f64; 2]) -> [f64; 3] {
    let third = y / HEIGHT;
    [1.0 - x - 0.5 * third, x - 0.5 * third, third]
}
