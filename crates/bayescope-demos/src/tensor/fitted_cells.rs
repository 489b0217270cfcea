//! Which records are hidden from the fit, and the standardized values of the rest.

use bayescope::latent::TensorData;
use bayescope_scene::Message;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::random::auxiliary_rng;
use bayescope_schema::MAX_MAGNITUDE;

use super::parameters::{HIDDEN_FRACTION, HIDDEN_SEED, read_toggled_records};
use super::table::Table;
use crate::standardization::Standardization;

/// Held-out scores use at most this many of the hidden records, evenly spaced.
const MAX_SCORED_RECORDS: usize = 2000;

/// Welford's running mean and sum of squared deviations.
#[derive(Clone, Copy, Default)]
struct RunningMoments {
    count: f64,
    mean: f64,
    scatter: f64,
}

impl RunningMoments {
    fn add(&mut self, value: f64) {
        let deviation = value - self.mean;
        self.count += 1.0;
        self.mean += deviation / self.count;
        self.scatter += deviation * (value - self.mean);
    }

    /// Constant values have a tenth of their magnitude as their scale, or else 1.
    fn to_scale(self) -> Standardization {
        let candidates = [(self.scatter / self.count).sqrt(), self.mean.abs() / 10.0];
        let scale = candidates.into_iter().find(|&scale| scale >= 1.0 / MAX_MAGNITUDE).unwrap_or(1.0);
        Standardization { center: self.mean, scale }
    }
}

pub struct FittedCells {
    /// For each record, whether it has a value that the fit does not see.
    pub is_hidden: Vec<bool>,
    pub hidden_count: usize,
    /// The hidden records that predictions are scored on.
    pub scored_records: Vec<usize>,
    /// For each column, from its visible values alone. A column with none has the scale of the whole table.
    pub scales: Vec<Standardization>,
}

impl FittedCells {
    pub fn new(settings: &Settings, table: &Table) -> Self {
        let (mut rng, fraction) =
            (auxiliary_rng(settings.number(HIDDEN_SEED) as u32), settings.number(HIDDEN_FRACTION));
        let mut is_hidden: Vec<bool> = table.values().iter().map(|_| rng.uniform() < fraction).collect();
        for record in read_toggled_records(settings).into_iter().filter(|&record| record < table.record_count()) {
            is_hidden[record] ^= true;
        }
        let (mut moments, mut pooled) = (vec![RunningMoments::default(); table.shape()[1]], RunningMoments::default());
        let mut hidden_records = Vec::new();
        for (record, &value) in table.values().iter().enumerate() {
            if value.is_nan() {
                is_hidden[record] = false;
            } else if is_hidden[record] {
                hidden_records.push(record);
            } else {
                moments[table.get_cell(record)[1]].add(value);
                pooled.add(value);
            }
        }
        let scales = moments.into_iter().map(|column| if column.count > 0.0 { column } else { pooled }.to_scale());
        let hidden_count = hidden_records.len();
        let stride = hidden_count.div_ceil(MAX_SCORED_RECORDS).max(1);
        let scored_records = hidden_records.into_iter().step_by(stride).collect();
        Self { is_hidden, hidden_count, scored_records, scales: scales.collect() }
    }

    /// The record's value in standard deviations of its column, or NaN if it is missing.
    pub fn standardize(&self, table: &Table, record: usize) -> f64 {
        self.scales[table.get_cell(record)[1]].standardize(table.values()[record])
    }

    /// The visible records of every `row_stride`-th row.
    pub fn create_data(&self, table: &Table, row_stride: usize) -> Result<TensorData, Message> {
        let mut columns = vec![Vec::new(); 4];
        for record in (0..table.record_count()).filter(|&record| !self.is_hidden[record]) {
            let ([row, column, time], value) = (table.get_cell(record), self.standardize(table, record));
            if row.is_multiple_of(row_stride) && !value.is_nan() {
                let entries = [(row / row_stride) as f64, column as f64, time as f64, value];
                columns.iter_mut().zip(entries).for_each(|(column, entry)| column.push(entry));
            }
        }
        let [row_count, column_count, time_count] = table.shape();
        Ok(TensorData::with_shape(&columns, [row_count.div_ceil(row_stride), column_count, time_count])?)
    }
}
