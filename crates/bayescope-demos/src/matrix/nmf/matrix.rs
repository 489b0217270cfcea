//! A scene's counts, and their overview at a resolution that does not grow with the data.

use std::ops::Range;

use bayescope::latent::CountMatrix;
use bayescope_scene::interval::Interval;
use bayescope_scene::{Dataset, Message};

use crate::matrix::input;

/// Heat maps have at most this many cells along each side.
pub const MAX_BIN_COUNT: usize = 200;
const GALLERY_ROW_COUNT: usize = 4;
/// The colors saturate at this multiple of the mean of the non-zero cells, so that an outlier does not hide the rest.
const SATURATION_RATIO: f64 = 3.0;

pub struct Matrix {
    pub data: Dataset,
    pub counts: CountMatrix,
    /// Bin means: a row for each bin of columns, the last first, and in it an entry for each bin of rows.
    pub overview: Vec<f64>,
    pub color_range: Interval,
    /// The key of the color legend, which says whether any count is above `color_range`.
    pub legend_key: &'static str,
    pub gallery_rows: Vec<usize>,
}

impl Matrix {
    pub fn new(data: &Dataset) -> Result<Self, Message> {
        input::check_size(data)?;
        let mut overview = Vec::new();
        for columns in list_bins(data.columns.len(), MAX_BIN_COUNT).rev() {
            let (start, weight) = (overview.len(), 1.0 / columns.len() as f64);
            overview.resize(start + data.row_count().min(MAX_BIN_COUNT), 0.0);
            for column in &data.columns[columns] {
                let means = average_bins(column, MAX_BIN_COUNT);
                overview[start..].iter_mut().zip(means).for_each(|(sum, mean)| *sum += weight * mean);
            }
        }
        let positive_mean =
            overview.iter().sum::<f64>() / overview.iter().filter(|&&mean| mean > 0.0).count().max(1) as f64;
        let max_count = input::compute_value_range(data).max;
        let limit = max_count.min(SATURATION_RATIO * positive_mean);
        Ok(Self {
            data: data.clone(),
            counts: CountMatrix::new(&data.columns)?,
            overview,
            color_range: Interval::new(
                0.0,
                if limit > 0.0 { bayescope_scene::round::to_significant_digits(limit, 2) } else { 1.0 },
            ),
            legend_key: if max_count > limit { "legend.saturated-count" } else { "axis.count" },
            gallery_rows: (0..data.row_count().min(GALLERY_ROW_COUNT)).collect(),
        })
    }
}

/// Splits `0..length` into at most `max_bin_count` ranges of nearly equal length.
fn list_bins(length: usize, max_bin_count: usize) -> impl DoubleEndedIterator<Item = Range<usize>> {
    let bin_count = length.min(max_bin_count);
    (0..bin_count).map(move |bin| bin * length / bin_count..(bin + 1) * length / bin_count)
}

pub fn average_bins(values: &[f64], max_bin_count: usize) -> Vec<f64> {
    list_bins(values.len(), max_bin_count)
        .map(|bin| values[bin.clone()].iter().sum::<f64>() / bin.len() as f64)
        .collect()
}
