//! The model of a scene, and the search for its number of components.

use bayescope::Gamma;
use bayescope::latent::{CountMatrix, NmfInference, NmfModel, Start};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{Dataset, Message};

use crate::keys;
use crate::latent::{CountSearch, params};
use crate::matrix::input::subsample_rows;

/// The search uses about this many cells, but no fewer rows than the second number.
const SEARCH_CELL_COUNT: usize = 12_000;
const MIN_SEARCH_ROW_COUNT: usize = 100;
const MAX_SEARCH_ITERATIONS: u32 = 60;
/// The ELBO of overdispersed counts keeps rising with the number of components, so the search needs a limit.
const MAX_SEARCH_COMPONENT_COUNT: usize = 12;

bayescope_scene::parameter_keys! {
    ACTIVATION_SHAPE = "activation-shape",
    BASIS_SHAPE = "basis-shape",
}

pub const SEARCH_DEPENDENCIES: &[ParameterKey] = &[ACTIVATION_SHAPE, BASIS_SHAPE, keys::PRIOR_MEAN];

/// The basis has the prior mean 1, and a cell has the prior mean `prior-mean` for every `component_count`.
pub fn create_model(settings: &Settings, component_count: usize) -> Result<NmfModel, Message> {
    let (basis_shape, activation_shape) = (settings.number(BASIS_SHAPE), settings.number(ACTIVATION_SHAPE));
    let activation_rate = activation_shape * component_count as f64 / settings.number(keys::PRIOR_MEAN);
    let (basis_prior, activation_prior) =
        (Gamma::new(basis_shape, basis_shape)?, Gamma::new(activation_shape, activation_rate)?);
    Ok(NmfModel::new(component_count, basis_prior, activation_prior)?)
}

pub fn create_count_search(settings: &Settings, data: &Dataset) -> Result<CountSearch, Message> {
    let column_count = data.columns.len();
    let (columns, subsample_size) = subsample_rows(data, MIN_SEARCH_ROW_COUNT.max(SEARCH_CELL_COUNT / column_count));
    let (counts, seed, settings) = (CountMatrix::new(&columns)?, params::read_run_seed(settings), settings.clone());
    // With a component for each column, the factorization only copies the data.
    let max_count = MAX_SEARCH_COMPONENT_COUNT.min(column_count - 1);
    let mut search = CountSearch::new(max_count, MAX_SEARCH_ITERATIONS, seed, move |count| {
        Ok(NmfInference::new(&create_model(&settings, count)?, &counts, Start::Pilot)?)
    });
    search.subsample_size = subsample_size;
    Ok(search)
}
