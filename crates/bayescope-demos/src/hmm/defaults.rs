//! The prior, the emission family and the number of states that suit real data.

use bayescope::iterative::select_rows;
use bayescope::latent::{MAX_TABLE_SIZE, Start};
use bayescope::mixture::{estimate_gaussian_prior, estimate_poisson_prior};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::random::auxiliary_rng;
use bayescope_scene::{Dataset, Message, round};

use super::inference::SeriesInference;
use super::parameters::{GAUSSIAN_FAMILY, are_counts, read_methods, read_model};
use crate::keys;
use crate::latent::CountSearch;
use crate::latent::params::{self, read_run_seed};
use crate::mixture::gaussian_mixture::store_prior;

const MAX_SEARCHED_STATES: usize = 8;
const MAX_SEARCH_ITERATIONS: u32 = 100;
/// The search represents a longer series by this many evenly spaced windows of the length below, end to end.
const WINDOW_COUNT: usize = 16;
const WINDOW_LENGTH: usize = 256;

fn subsample_series(columns: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let stride = columns[0].len() / WINDOW_COUNT;
    if stride <= WINDOW_LENGTH {
        return columns.to_vec();
    }
    let get_row = |index: usize| (index / WINDOW_LENGTH * stride + index % WINDOW_LENGTH) as u32;
    select_rows(columns, &(0..WINDOW_COUNT * WINDOW_LENGTH).map(get_row).collect::<Vec<_>>())
}

/// `sample` is the subsample of a series of `row_count` rows.
fn create_sample_search(settings: &Settings, sample: Vec<Vec<f64>>, row_count: usize) -> Result<CountSearch, Message> {
    let points = read_model(settings, 1)?.points(sample)?;
    let subsample_size = Some(points.len()).filter(|&size| size < row_count);
    let max_count = MAX_SEARCHED_STATES.min(MAX_TABLE_SIZE / row_count.max(1));
    let (seed, settings) = (read_run_seed(settings), settings.clone());
    let mut search = CountSearch::new(max_count, MAX_SEARCH_ITERATIONS, seed, move |state_count| {
        let model = read_model(&settings, state_count)?;
        Ok(SeriesInference::new(&model, &points, read_methods(&settings)[0], Start::Pilot)?)
    });
    search.subsample_size = subsample_size;
    Ok(search)
}

pub fn create_search(settings: &Settings, data: &Dataset) -> Result<CountSearch, Message> {
    create_sample_search(settings, subsample_series(&data.columns), data.row_count())
}

/// Sets the priors of both families, and then the family and the number of states with the highest ELBO.
pub async fn search_prior(mut settings: Settings, data: Dataset) -> Settings {
    let has_counts = are_counts(&data.columns);
    if !has_counts {
        settings.set_from_data(keys::FAMILY, GAUSSIAN_FAMILY);
    } else if let Ok((prior, _)) = estimate_poisson_prior(&data.columns[0]) {
        settings.set_unchecked(keys::PRIOR_RATE, &[round::to_significant_digits(prior.rate(), 2)]);
    }
    if let Ok((prior, _)) = estimate_gaussian_prior(&data.columns).await {
        store_prior(&mut settings, &prior);
    }
    settings.set_unchecked(keys::PRIOR_DOF, &[data.columns.len() as f64 + 1.0]);
    settings.set_unchecked(keys::START, params::GUIDED_START.1);
    settings.set_unchecked(keys::ELBO_BY_K, &[1.0]);

    let mut best = find_best_count(&settings, subsample_series(&data.columns), &data).await;
    // Setting the Poisson's prior is a choice of that family too.
    if has_counts && !settings.is_user_set(keys::FAMILY) && !settings.is_user_set(keys::PRIOR_RATE) {
        let mut gaussian = settings.clone();
        gaussian.set_unchecked(keys::FAMILY, &[GAUSSIAN_FAMILY]);
        // With uniform noise of width 1 added, a density's ELBO bounds the probability of the counts themselves.
        let (mut sample, mut rng) = (subsample_series(&data.columns), auxiliary_rng(0));
        sample[0].iter_mut().for_each(|count| *count += rng.uniform() - 0.5);
        if find_best_count(&gaussian, sample, &data).await.1 > best.1 {
            settings = gaussian;
            best = find_best_count(&settings, subsample_series(&data.columns), &data).await;
        }
    }
    settings.set_unchecked(keys::CLUSTER_COUNT, &[best.0 as f64]);
    settings
}

/// The best number of states for `sample`, with its ELBO.
async fn find_best_count(settings: &Settings, sample: Vec<Vec<f64>>, data: &Dataset) -> (usize, f64) {
    const NO_FIT: (usize, f64) = (1, f64::NEG_INFINITY);
    let Ok(search) = create_sample_search(settings, sample, data.row_count()) else { return NO_FIT };
    search.find_best_fit().await.unwrap_or(NO_FIT)
}
