//! The affine map from a column's units to those in which a model has its prior.

use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::interval::Interval;
use bayescope_scene::round;
use bayescope_schema::MAX_MAGNITUDE;

#[derive(Clone, Copy, PartialEq)]
pub struct Standardization {
    pub center: f64,
    pub scale: f64,
}

impl Standardization {
    pub const IDENTITY: Self = Self { center: 0.0, scale: 1.0 };

    /// The mean and standard deviation of `column`, as short decimals.
    pub fn from_column(data: &Dataset, column: usize) -> Self {
        let (mean, deviation) = data.location_and_scale(column);
        Self { center: round::to_resolution(mean, deviation / 10.0), scale: round::to_significant_digits(deviation, 2) }
    }

    /// The result is limited to [`MAX_MAGNITUDE`], so that its product with a weight is finite.
    pub fn standardize(self, value: f64) -> f64 {
        ((value - self.center) / self.scale).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE)
    }

    pub fn standardize_all(self, values: &[f64]) -> Vec<f64> {
        values.iter().map(|&value| self.standardize(value)).collect()
    }

    pub fn to_data_units(self, value: f64) -> f64 {
        (self.center + self.scale * value).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE)
    }

    /// The range of `column`, extended to at least `min_radius` scales on each side of the center if it has few rows.
    pub fn compute_extent(self, data: &Dataset, column: usize, min_radius: f64) -> Interval {
        const MIN_ROW_COUNT: usize = 10;
        let extent = data.extent(column);
        if data.row_count() >= MIN_ROW_COUNT && extent.width() > 0.0 {
            return extent;
        }
        extent.including(self.to_data_units(-min_radius)).including(self.to_data_units(min_radius))
    }
}
