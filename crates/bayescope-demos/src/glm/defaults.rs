//! Chooses the likelihood, the columns' roles and the prediction's inputs for a table.

use bayescope::nonconjugate::{GlmModel, Likelihood, MAX_GROUP_COUNT};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::{DataKind, Dataset};

use super::design::check_responses;
use super::parameters::{
    COLUMN_COUNT, DEFAULT_DRAW_COUNT, DRAW_COUNT, PREDICT_AT, PREDICT_GROUP, ROLE, Role, SCHEMA, find_family_index,
};
use crate::keys;

/// Fewer groups say little about their own spread, so they become indicators.
const MIN_GROUP_COUNT: usize = 5;
/// Integers that never come this near to 0 are taken to be rounded measurements.
const MAX_MIN_COUNT: f64 = 10.0;
const TRIALS_NAMES: &str = "n|trials|size|total|attempts|tested|試行数|試行回数|総数";
/// Above this many rows, the chains are half as long. They still have over 1,000 effective draws.
const LARGE_ROW_COUNT: usize = 100_000;

/// The roles describe one table's columns, so they replace what the user chose for another table. A likelihood that
/// the user chose is kept if the responses suit it.
pub fn set_from_table(settings: &mut Settings, data: &Dataset) {
    let mut roles = vec![Role::Predictor; data.columns.len()];
    let trials_column = find_trials_column(data);
    if let Some(column) = trials_column {
        roles[column] = Role::Trials;
    }
    let group_column = find_group_column(data);
    if let Some(column) = group_column {
        roles[column] = Role::Group;
    }
    let mut term_count = 0;
    let mut inputs = data.rounded_mean();
    for (column, role) in roles.iter_mut().enumerate().skip(1) {
        let label_count = data.list_labels(column).len();
        let added_count = if label_count == 0 { 1 } else { label_count - 1 };
        if *role == Role::Predictor && term_count + added_count > GlmModel::MAX_PREDICTOR_COUNT {
            *role = Role::Unused;
        }
        term_count += if *role == Role::Predictor { added_count } else { 0 };
        if label_count > 0 {
            inputs[column] = 0.0;
        } else if *role == Role::Trials {
            inputs[column] = libm::round(inputs[column]);
        }
    }
    let likelihood = if trials_column.is_some() { Likelihood::Binomial } else { select_likelihood(data) };
    let is_plotted = |&column: &usize| roles[column] == Role::Predictor && data.list_labels(column).is_empty();
    let x_column = (1..roles.len()).find(is_plotted).unwrap_or(1);
    let chosen = Likelihood::ALL[settings.integer(keys::FAMILY)];
    let is_valid = (chosen == Likelihood::Binomial) == trials_column.is_some()
        && check_responses(data, chosen, trials_column).is_ok();
    if !(is_valid && settings.is_user_set(keys::FAMILY)) {
        settings.set_from_data(keys::FAMILY, find_family_index(likelihood) as f64);
    }
    let is_large = data.row_count() > LARGE_ROW_COUNT && group_column.is_none();
    settings.set_unchecked(DRAW_COUNT, &[if is_large { DEFAULT_DRAW_COUNT / 2.0 } else { DEFAULT_DRAW_COUNT }]);
    replace_settings(settings, &roles, &inputs, x_column);
}

pub fn set_for_simulation(settings: &mut Settings) {
    const COUNT: usize = SCHEMA.default_column_count;
    if !Likelihood::ALL[settings.integer(keys::FAMILY)].has_scale() {
        settings.set_from_data(keys::FAMILY, find_family_index(Likelihood::Gaussian) as f64);
    }
    if !settings.is_user_set(DRAW_COUNT) {
        settings.set_unchecked(DRAW_COUNT, &[DEFAULT_DRAW_COUNT]);
    }
    replace_settings(settings, &[Role::Predictor; COUNT], &[0.0; COUNT], 1);
}

fn replace_settings(settings: &mut Settings, roles: &[Role], inputs: &[f64], x_column: usize) {
    let mut replace = |key: ParameterKey, values: &[f64]| {
        // This clears the user-set flag, which would make `set_unchecked` skip the parameter.
        settings.set_from_data(key, values[0]);
        settings.set_unchecked(key, values);
    };
    replace(COLUMN_COUNT, &[roles.len() as f64]);
    replace(ROLE, &roles.iter().map(|role| role.to_number()).collect::<Vec<_>>());
    replace(PREDICT_AT, inputs);
    replace(PREDICT_GROUP, &[0.0]);
    replace(keys::X_COLUMN, &[x_column as f64]);
}

/// Whether the column's name is among the `|`-separated `names`.
fn has_name(data: &Dataset, column: usize, names: &str) -> bool {
    names.split('|').any(|candidate| candidate.eq_ignore_ascii_case(data.names[column].as_literal()))
}

fn is_count_column(data: &Dataset, column: usize) -> bool {
    data.list_labels(column).is_empty() && DataKind::Count.check_values(&data.columns[column]).is_ok()
}

fn find_trials_column(data: &Dataset) -> Option<usize> {
    let responses = &data.columns[0];
    let is_trials = |&column: &usize| {
        has_name(data, column, TRIALS_NAMES)
            && is_count_column(data, column)
            && responses.iter().zip(&data.columns[column]).all(|(successes, trials)| successes <= trials)
    };
    // A binary response beside a column named `size` is no count of successes.
    (1..data.columns.len()).find(is_trials).filter(|_| is_count_column(data, 0) && data.extent(0).max > 1.0)
}

/// The labeled column with the most labels, if it has enough and they repeat.
fn find_group_column(data: &Dataset) -> Option<usize> {
    let valid_counts = MIN_GROUP_COUNT..data.row_count().min(MAX_GROUP_COUNT + 1);
    let candidates = (1..data.columns.len()).map(|column| (data.list_labels(column).len(), column));
    candidates.filter(|(count, _)| valid_counts.contains(count)).max().map(|(_, column)| column)
}

fn select_likelihood(data: &Dataset) -> Likelihood {
    let responses = &data.columns[0];
    if responses.is_empty() {
        return Likelihood::Gaussian;
    }
    if DataKind::Binary.check_values(responses).is_ok() {
        return Likelihood::Bernoulli;
    }
    let (mean, sd) = data.location_and_scale(0);
    let z_scores = responses.iter().map(|response| (response - mean) / sd);
    let skewness = z_scores.map(|z| z * z * z).sum::<f64>() / responses.len() as f64;
    let dispersion = sd * sd / mean;
    // Ratings are less dispersed than counts, and test scores are not skewed to the right.
    let is_count = is_count_column(data, 0)
        && data.extent(0).min <= MAX_MIN_COUNT
        && dispersion > 0.7
        && (mean < MAX_MIN_COUNT || skewness > 0.3);
    match is_count {
        true if dispersion > 1.3 => Likelihood::NegativeBinomial,
        true => Likelihood::Poisson,
        false => Likelihood::Gaussian,
    }
}
