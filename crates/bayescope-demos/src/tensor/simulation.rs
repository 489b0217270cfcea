//! A simulated table of low rank.

use std::f64::consts::{PI, SQRT_2, TAU};

use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::random::rng_for_sample;

use super::parameters::{COLUMN_COUNT, ROW_COUNT, TIME_COUNT};
use crate::keys;

/// The columns of row, column and time numbers, and the values. Every factor is a cosine wave, so that the table has a
/// pattern to see. Each column's weights have unit length, which gives its signal a variance of about 1.
pub fn simulate_data(settings: &Settings) -> Vec<Vec<f64>> {
    let [row_count, column_count, time_count] = [ROW_COUNT, COLUMN_COUNT, TIME_COUNT].map(|key| settings.integer(key));
    let (component_count, seed) = (settings.integer(keys::TRUE_CLUSTER_COUNT), settings.number(keys::SEED) as u32);
    let mut rng = rng_for_sample(seed, 0);
    let column_phase = TAU * rng.uniform();
    let time_phases: Vec<f64> = (0..component_count).map(|_| TAU * rng.uniform()).collect();
    let compute_wave = |index: usize, count: usize, frequency: f64, phase: f64| {
        SQRT_2 * libm::cos(PI * frequency * (index as f64 + 0.5) / count as f64 + phase)
    };
    let (mut columns, mut rng) = (vec![Vec::new(); 4], rng_for_sample(seed, 1));
    for cell in 0..row_count * column_count * time_count {
        let [row, column, time] =
            [cell / time_count / column_count, cell / time_count % column_count, cell % time_count];
        let (mut signal, mut squared_length) = (0.0, 0.0);
        for (component, &time_phase) in time_phases.iter().enumerate() {
            let frequency = component as f64 + 1.0;
            let weight =
                compute_wave(column, column_count, 1.0, column_phase + PI * frequency / component_count as f64);
            let path = compute_wave(time, time_count, 2.0 * frequency - 1.0, time_phase);
            signal += compute_wave(row, row_count, frequency, 0.0) * weight * path;
            squared_length += weight * weight;
        }
        let value = signal / f64::sqrt(squared_length) + settings.number(keys::NOISE) * rng.normal();
        let record = [row as f64 + 1.0, column as f64 + 1.0, time as f64 + 1.0, value];
        columns.iter_mut().zip(record).for_each(|(column, entry)| column.push(entry));
    }
    columns
}
