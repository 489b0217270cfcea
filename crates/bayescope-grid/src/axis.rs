//! Evenly spaced points along an axis, and over a plane.

/// `count` evenly spaced points from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    pub min: f64,
    pub max: f64,
    pub count: usize,
}

impl Axis {
    pub const fn new(min: f64, max: f64, count: usize) -> Self {
        Self { min, max, count }
    }

    /// The distance between adjacent points; 0 when there is only one point.
    pub fn step(&self) -> f64 {
        if self.count > 1 { (self.max - self.min) / (self.count - 1) as f64 } else { 0.0 }
    }

    pub fn points(&self) -> Vec<f64> {
        let step = self.step();
        // Rounding must not move a point off an integer, where a mass function is nonzero, or out of a support.
        let compute_point = |offset: f64| {
            let x = self.min + offset;
            let tolerance = (4.0 * f64::EPSILON * (self.min.abs() + offset.abs())).min(1e-6 * step.abs());
            if offset != 0.0 && (x - x.round_ties_even()).abs() < tolerance { x.round_ties_even() } else { x }
        };
        let mut points: Vec<f64> = (0..self.count).map(|index| compute_point(index as f64 * step)).collect();
        if let [_, .., last] = points.as_mut_slice() {
            *last = self.max;
        }
        points
    }
}

/// The points of a plane. In a slice of values over it, `x` varies fastest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub x: Axis,
    pub y: Axis,
}

impl Grid {
    /// The number of grid points.
    pub fn size(&self) -> usize {
        self.x.count * self.y.count
    }

    pub fn cell_area(&self) -> f64 {
        (self.x.step() * self.y.step()).abs()
    }
}
