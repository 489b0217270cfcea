//! The demo's own parameter keys, the list of toggled cells, and the model that the settings describe.

use bayescope::GaussianWishart;
use bayescope::latent::{TensorData, TensorModel};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{MatrixForm, Message};

bayescope_scene::parameter_keys! {
    COLUMN = "column",
    COLUMN_COUNT = "columns",
    HIDDEN_SEED = "hidden-seed",
    HIDDEN_FRACTION = "hidden-share",
    PRIOR_SPREAD = "prior-spread",
    ROW = "row",
    ROW_COUNT = "rows",
    SHOW = "show",
    TIME_COUNT = "times",
    TOGGLED = "toggled",
}

/// The text of [`TOGGLED`] when no record is toggled. A link cannot hold an empty text.
pub const SPACE: f64 = b' ' as f64;

/// The parameters that decide a fit, apart from the number of components and the run's length, start and seed.
pub const FIT_KEYS: &[ParameterKey] = &[HIDDEN_FRACTION, HIDDEN_SEED, PRIOR_SPREAD, TOGGLED];

/// The default model, with W⁻¹ multiplied by `spread`.
pub fn create_model(data: &TensorData, component_count: usize, spread: f64) -> Result<TensorModel, Message> {
    let model = TensorModel::from_data(data, component_count)?;
    let prior = model.prior();
    let prior =
        GaussianWishart::new(prior.mean().to_vec(), prior.beta(), prior.dof(), prior.scale().scaled(1.0 / spread))?;
    Ok(TensorModel::new(component_count, prior, model.noise_prior())?)
}

/// The records whose visibility is the opposite of the random choice. The parameter's text has their numbers, from 1,
/// separated by spaces.
pub fn read_toggled_records(settings: &Settings) -> Vec<usize> {
    let text = settings.text(TOGGLED);
    text.split(' ').filter_map(|word| word.parse::<usize>().ok()?.checked_sub(1)).collect()
}

pub fn write_toggled_records(settings: &mut Settings, records: &[usize]) {
    let words: Vec<String> = records.iter().map(|record| (record + 1).to_string()).collect();
    let code_points: Vec<f64> = words.join(" ").bytes().map(f64::from).chain([SPACE]).collect();
    let result = settings.set(TOGGLED, 0, &code_points, MatrixForm::Declared);
    debug_assert!(result.is_ok(), "digits and spaces are valid text");
}

/// Forgets the toggled cells when the data or the random choice that they refer to change.
pub fn clear_stale_toggles(settings: &mut Settings, key: Option<ParameterKey>) {
    if key.is_none_or(|key| [HIDDEN_FRACTION, HIDDEN_SEED, ROW_COUNT, COLUMN_COUNT, TIME_COUNT].contains(&key)) {
        settings.set_from_data(TOGGLED, SPACE);
    }
}
