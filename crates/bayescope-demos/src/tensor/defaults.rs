//! The search for the number of components, and the settings that suit real data.

use bayescope::latent::{MAX_TABLE_SIZE, MAX_TENSOR_COMPONENTS, Start, TensorInference};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{Dataset, Message};

use super::fitted_cells::FittedCells;
use super::parameters::{HIDDEN_FRACTION, PRIOR_SPREAD, SPACE, TOGGLED, create_model};
use super::table::Table;
use crate::keys;
use crate::latent::{CountSearch, params};

const MAX_SEARCHED_COMPONENTS: usize = 12;
const MAX_SEARCH_ITERATIONS: u32 = 100;
/// The search keeps as many whole rows as have about this many records.
const SEARCH_RECORD_COUNT: usize = 20_000;
/// Enough to check the predictions, and little enough to cost the fit almost nothing.
const REAL_DATA_HIDDEN_FRACTION: f64 = 0.1;
const REAL_DATA_ITERATIONS: f64 = 100.0;

/// The most components that the limit on a run's size allows.
pub fn compute_max_component_count(table: &Table) -> usize {
    (MAX_TABLE_SIZE / table.shape().iter().sum::<usize>()).isqrt().min(MAX_TENSOR_COMPONENTS)
}

pub fn create_search(settings: &Settings, table: &Table, cells: &FittedCells) -> Result<CountSearch, Message> {
    let row_stride = table.record_count().div_ceil(SEARCH_RECORD_COUNT).clamp(1, table.shape()[0]);
    let (data, spread) = (cells.create_data(table, row_stride)?, settings.number(PRIOR_SPREAD));
    let subsample_size = (row_stride > 1).then(|| data.cell_count());
    let max_count = MAX_SEARCHED_COMPONENTS.min(compute_max_component_count(table));
    let mut search =
        CountSearch::new(max_count, MAX_SEARCH_ITERATIONS, params::read_run_seed(settings), move |count| {
            Ok(TensorInference::new(&create_model(&data, count, spread)?, &data, Start::Pilot)?)
        });
    search.subsample_size = subsample_size;
    Ok(search)
}

/// The priors need no scaling, because the columns are standardized.
pub async fn search_prior(mut settings: Settings, data: Dataset) -> Settings {
    settings.set_unchecked(HIDDEN_FRACTION, &[REAL_DATA_HIDDEN_FRACTION]);
    settings.set_unchecked(keys::START, params::GUIDED_START.1);
    settings.set_unchecked(keys::ELBO_BY_K, &[1.0]);
    settings.set_unchecked(keys::ITERATIONS, &[REAL_DATA_ITERATIONS]);
    // The toggled records are those of the previous data.
    settings.set_from_data(TOGGLED, SPACE);
    let search =
        Table::new(&data).and_then(|table| create_search(&settings, &table, &FittedCells::new(&settings, &table)));
    if let Ok(search) = search
        && let Some(count) = search.select_count().await
    {
        settings.set_unchecked(keys::CLUSTER_COUNT, &[count as f64]);
    }
    settings
}
