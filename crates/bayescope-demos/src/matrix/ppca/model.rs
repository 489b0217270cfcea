//! The model of a scene, which applies to centered and scaled cells, and the search for its number of components.

use bayescope::Gamma;
use bayescope::latent::{MAX_PPCA_COMPONENTS, PpcaData, PpcaInference, PpcaModel, Start};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{Dataset, Message};

use crate::keys;
use crate::latent::{CountSearch, params};
use crate::matrix::input::subsample_rows;

/// The search uses about this many cells, but no fewer rows than the second number.
const SEARCH_CELL_COUNT: usize = 20_000;
const MIN_SEARCH_ROW_COUNT: usize = 200;
const MAX_SEARCH_ITERATIONS: u32 = 30;

bayescope_scene::parameter_keys! {
    MEAN_PRECISION = "mean-precision",
    STANDARDIZE = "standardized",
    WEIGHT_PRECISION = "weight-precision",
}

pub const SEARCH_DEPENDENCIES: &[ParameterKey] =
    &[MEAN_PRECISION, STANDARDIZE, WEIGHT_PRECISION, keys::PRIOR_SHAPE, keys::PRIOR_RATE];

/// The map from a model's value z in one column to the data's units: `center` + `scale` × z.
#[derive(Clone, Copy)]
pub struct ColumnScale {
    pub center: f64,
    pub scale: f64,
    /// Of the cells that are not missing.
    pub count: usize,
}

impl ColumnScale {
    /// The mean and the standard deviation of the cells that are not missing, both 0 if there are none.
    fn from_column(column: &[f64]) -> Self {
        let observed = || column.iter().filter(|value| !value.is_nan());
        let (count, first) = (observed().count(), observed().next().copied().unwrap_or(0.0));
        let divisor = count.max(1) as f64;
        let center = first + observed().map(|value| value - first).sum::<f64>() / divisor;
        Self { center, scale: (observed().map(|value| (value - center).powi(2)).sum::<f64>() / divisor).sqrt(), count }
    }

    pub fn to_data_units(self, value: f64) -> f64 {
        self.center + self.scale * value
    }

    pub fn to_model_units(self, value: f64) -> f64 {
        (value - self.center) / self.scale
    }
}

/// Centers each column, and divides it by its own standard deviation or, without `standardized`, by the pooled one.
pub fn normalize_columns(settings: &Settings, columns: &mut [Vec<f64>]) -> Vec<ColumnScale> {
    let mut scales: Vec<ColumnScale> = columns.iter().map(|column| ColumnScale::from_column(column)).collect();
    let cell_count = scales.iter().map(|scale| scale.count).sum::<usize>().max(1) as f64;
    let average = |get_value: fn(&ColumnScale) -> f64| {
        scales.iter().map(|scale| get_value(scale) * scale.count as f64).sum::<f64>() / cell_count
    };
    let (pooled_center, pooled_scale) = (average(|scale| scale.center), average(|scale| scale.scale.powi(2)).sqrt());
    for (scale, column) in scales.iter_mut().zip(columns) {
        if !settings.is_enabled(STANDARDIZE) {
            scale.scale = pooled_scale;
            scale.center = if scale.count == 0 { pooled_center } else { scale.center };
        }
        if scale.scale == 0.0 {
            scale.scale = 1.0;
        }
        for value in column {
            *value = scale.to_model_units(*value);
        }
    }
    scales
}

pub fn create_model(settings: &Settings, component_count: usize) -> Result<PpcaModel, Message> {
    let noise_prior = Gamma::new(settings.number(keys::PRIOR_SHAPE), settings.number(keys::PRIOR_RATE))?;
    Ok(PpcaModel::new(
        component_count,
        settings.number(WEIGHT_PRECISION),
        settings.number(MEAN_PRECISION),
        noise_prior,
    )?)
}

pub fn read_start(settings: &Settings) -> Start {
    [Start::Random, Start::Pilot][settings.integer(keys::START)]
}

/// It ignores erasures, so that painting does not repeat it.
pub fn create_count_search(settings: &Settings, data: &Dataset) -> Result<CountSearch, Message> {
    let column_count = data.columns.len();
    let (mut columns, subsample_size) =
        subsample_rows(data, MIN_SEARCH_ROW_COUNT.max(SEARCH_CELL_COUNT / column_count));
    normalize_columns(settings, &mut columns);
    let (cells, seed, settings) = (PpcaData::new(&columns)?, params::read_run_seed(settings), settings.clone());
    // With one component fewer than columns, the model already has every covariance matrix.
    let max_count = MAX_PPCA_COMPONENTS.min(column_count - 1);
    let mut search = CountSearch::new(max_count, MAX_SEARCH_ITERATIONS, seed, move |count| {
        Ok(PpcaInference::new(&create_model(&settings, count)?, &cells, Start::Pilot)?)
    });
    search.subsample_size = subsample_size;
    Ok(search)
}
