//! The demo's parameters, and the part of them that determines a fit.

use bayescope::nonconjugate::Likelihood;
use bayescope::sampler::PosteriorConfig;
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{DataSchema, Group, Quality};

use crate::keys;

bayescope_scene::parameter_keys! {
    COLUMN_COUNT = "column-count",
    DRAW_COUNT = "draws",
    PREDICT_AT = "predict-at",
    PREDICT_GROUP = "predict-group",
    PRIOR_WIDTH = "prior-width",
    ROLE = "role",
}

/// The simulated table has a response and two predictors.
pub const SCHEMA: DataSchema = DataSchema { default_column_count: 3, ..DataSchema::PREDICTORS };
/// The prior standard deviation of a standardized weight in `GlmModel::with_default_priors`.
pub const DEFAULT_PRIOR_WIDTH: f64 = 2.5;
pub const DEFAULT_DRAW_COUNT: f64 = 1000.0;
/// The length of the one chain that runs during a gesture.
const PREVIEW_DRAW_COUNT: u32 = 300;

/// In the order of [`Likelihood::ALL`].
pub const FAMILY_KEYS: &[&str] = &[
    "family.gaussian",
    "family.student-t",
    "family.bernoulli",
    "family.binomial",
    "family.poisson",
    "family.negative-binomial",
];
/// In the order of [`Role::ALL`].
const ROLE_KEYS: &[&str] = &["role.predictor", "role.unused", "role.categories", "role.group", "role.trials"];

pub static PARAMETERS: &[Parameter] = &[
    Parameter::new(COLUMN_COUNT, Group::Model, Domain::Integer(1, SCHEMA.max as u32), &[3.0]).visible_when(|_| false),
    Parameter::new(keys::FAMILY, Group::Model, Domain::Choice(FAMILY_KEYS), &[0.0]).primary(),
    Parameter::new(ROLE, Group::Model, Domain::Choice(ROLE_KEYS), &[0.0]).instance_count_key(COLUMN_COUNT).primary(),
    Parameter::new(PRIOR_WIDTH, Group::Prior, Domain::Shape(0.01, 100.0), &[DEFAULT_PRIOR_WIDTH]),
    Parameter::new(keys::X_COLUMN, Group::View, Domain::Column, &[1.0]).primary(),
    Parameter::new(PREDICT_AT, Group::View, Domain::Real(0.0, 1.0), &[0.0]).instance_count_key(COLUMN_COUNT).primary(),
    Parameter::new(PREDICT_GROUP, Group::View, Domain::Integer(0, 10_000), &[0.0]).primary(),
    Parameter::new(keys::TRUE_WEIGHTS, Group::Truth, Domain::Real(-5.0, 5.0), &[1.0, 2.0, -1.0]),
    Parameter::new(keys::CORRELATION, Group::Truth, Domain::Between(-1.0, 1.0), &[0.3]),
    Parameter::new(keys::NOISE, Group::Truth, Domain::Shape(0.1, 10.0), &[1.5]),
    Parameter { primary: false, ..Parameter::sample_size(&[40.0]) },
    Parameter::seed(&[1.0]),
    Parameter::new(DRAW_COUNT, Group::Run, Domain::Integer(10, 10_000), &[DEFAULT_DRAW_COUNT]),
    Parameter::new(keys::RUN_SEED, Group::Run, Domain::Seed, &[1.0]),
];

/// How the model uses a column other than the response.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A number, or indicators if the column is labeled.
    Predictor,
    Unused,
    /// An indicator for each distinct value but the first.
    Categories,
    Group,
    Trials,
}

impl Role {
    const ALL: [Self; 5] = [Self::Predictor, Self::Unused, Self::Categories, Self::Group, Self::Trials];

    pub fn to_number(self) -> f64 {
        f64::from(self as u8)
    }
}

/// The index of `likelihood` in [`Likelihood::ALL`].
pub fn find_family_index(likelihood: Likelihood) -> usize {
    Likelihood::ALL.iter().position(|&other| other == likelihood).unwrap_or(0)
}

/// With the data, it determines the draws.
#[derive(Clone, PartialEq)]
pub struct Specification {
    pub likelihood: Likelihood,
    /// One for each column. That of the response, column 0, is `Unused`.
    pub roles: Vec<Role>,
    pub prior_width: f64,
    pub config: PosteriorConfig,
    pub quality: Quality,
}

impl Specification {
    pub fn from_settings(settings: &Settings, quality: Quality) -> Self {
        let mut roles: Vec<_> = settings.numbers(ROLE).iter().map(|&index| Role::ALL[index as usize]).collect();
        roles[0] = Role::Unused;
        let mut config = PosteriorConfig {
            draw_count: settings.number(DRAW_COUNT) as u32,
            seed: settings.number(keys::RUN_SEED) as u32,
            ..PosteriorConfig::default()
        };
        if quality == Quality::Preview {
            (config.chain_count, config.draw_count) = (1, PREVIEW_DRAW_COUNT);
        }
        Self {
            likelihood: Likelihood::ALL[settings.integer(keys::FAMILY)],
            roles,
            prior_width: settings.number(PRIOR_WIDTH),
            config,
            quality,
        }
    }
}
