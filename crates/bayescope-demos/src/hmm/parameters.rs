//! The demo's own parameter keys, and the model that the settings describe.

use bayescope::Gamma;
use bayescope::latent::HmmModel;
use bayescope::mixture::ComponentDistribution;
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{DataKind, Message};

use super::inference::Method;
use crate::keys;
use crate::multivariate::mv_gaussian;

bayescope_scene::parameter_keys! {
    HORIZON = "horizon",
    STAY_ALPHA = "stay-alpha",
    SWITCH_ALPHA = "switch-alpha",
    TRUE_DEVIATION = "true-deviation",
    TRUE_STAY = "true-stay",
}

/// In the order of [`Method`]. The last choice runs all three.
pub const METHOD_LABELS: &[&str] =
    &["algorithm.structured", "algorithm.mean-field", "algorithm.mixture", "algorithm.all"];
pub const FAMILY_LABELS: &[&str] = &["family.poisson", "family.gaussian"];
/// The index of the Gaussian in [`FAMILY_LABELS`].
pub const GAUSSIAN_FAMILY: f64 = 1.0;

/// The parameters that decide a fit, apart from the number of states and the run's length, start and seed.
pub const FIT_KEYS: &[ParameterKey] = &[
    keys::ALGORITHM,
    keys::FAMILY,
    keys::ALPHA,
    STAY_ALPHA,
    SWITCH_ALPHA,
    keys::PRIOR_SHAPE,
    keys::PRIOR_RATE,
    keys::PRIOR_MEAN,
    keys::PRIOR_BETA,
    keys::PRIOR_DOF,
    keys::PRIOR_SCALE,
];

pub fn is_gaussian(settings: &Settings) -> bool {
    settings.number(keys::FAMILY) == GAUSSIAN_FAMILY
}

pub fn is_poisson(settings: &Settings) -> bool {
    !is_gaussian(settings)
}

/// Whether Poisson emissions can describe `columns`.
pub fn are_counts(columns: &[Vec<f64>]) -> bool {
    matches!(columns, [column] if DataKind::Count.check_values(column).is_ok())
}

pub fn read_methods(settings: &Settings) -> &'static [Method] {
    let choice = settings.integer(keys::ALGORITHM);
    Method::ALL.get(choice..=choice).unwrap_or(&Method::ALL)
}

pub fn is_single_method(settings: &Settings) -> bool {
    read_methods(settings).len() == 1
}

pub fn read_model(settings: &Settings, state_count: usize) -> Result<HmmModel, Message> {
    let prior: ComponentDistribution = if is_gaussian(settings) {
        mv_gaussian::read_prior(settings)?.into()
    } else {
        Gamma::new(settings.number(keys::PRIOR_SHAPE), settings.number(keys::PRIOR_RATE))?.into()
    };
    let [initial_alpha, stay_alpha, switch_alpha] =
        [keys::ALPHA, STAY_ALPHA, SWITCH_ALPHA].map(|key| settings.number(key));
    Ok(HmmModel::symmetric(prior, state_count, initial_alpha, stay_alpha, switch_alpha)?)
}
