//! A scene's table as the model sees it: without the erased cells, centered and scaled.

use bayescope::latent::PpcaData;
use bayescope_scene::interval::Interval;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{Dataset, Message};

use super::erasure;
use super::model::{ColumnScale, STANDARDIZE, normalize_columns};
use crate::matrix::input;

/// The latent plane shows at most this many rows.
const MAX_PLOTTED_ROW_COUNT: usize = 5000;

pub struct Table {
    /// With the erased values.
    pub data: Dataset,
    pub cells: PpcaData,
    pub scales: Vec<ColumnScale>,
    pub is_standardized: bool,
    pub value_range: Interval,
    /// The row of each slot.
    pub slot_rows: Vec<usize>,
    pub plotted_rows: Vec<usize>,
    /// For each slot and then each column, whether the cell is missing or erased.
    is_unobserved: Vec<bool>,
}

impl Table {
    pub fn new(settings: &Settings, data: &Dataset) -> Result<Self, Message> {
        input::check_size(data)?;
        let slot_rows = erasure::select_rows(data);
        let mut columns = data.columns.to_vec();
        let mut is_unobserved = Vec::new();
        for (slot, &row) in slot_rows.iter().enumerate() {
            for (index, column) in columns.iter_mut().enumerate() {
                if erasure::is_erased(settings, slot, index) {
                    column[row] = f64::NAN;
                }
                is_unobserved.push(column[row].is_nan());
            }
        }
        let scales = normalize_columns(settings, &mut columns);
        Ok(Self {
            data: data.clone(),
            cells: PpcaData::new(&columns)?,
            scales,
            is_standardized: settings.is_enabled(STANDARDIZE),
            value_range: input::compute_value_range(data).to_axis_range(),
            slot_rows,
            plotted_rows: input::sample_indices(data.row_count(), MAX_PLOTTED_ROW_COUNT),
            is_unobserved,
        })
    }

    pub fn column_count(&self) -> usize {
        self.scales.len()
    }

    pub fn is_unobserved(&self, slot: usize, column: usize) -> bool {
        self.is_unobserved[slot * self.column_count() + column]
    }

    /// The cell's value in the data's units, even if it is erased. It is NaN if the cell is missing.
    pub fn get_original(&self, slot: usize, column: usize) -> f64 {
        self.data.columns[column][self.slot_rows[slot]]
    }

    /// The size of the model's unit in the unit of errors: the data's, or else a column's standard deviation.
    pub fn get_error_unit(&self) -> f64 {
        if self.is_standardized { 1.0 } else { self.scales[0].scale }
    }
}
