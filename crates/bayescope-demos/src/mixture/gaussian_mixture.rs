//! 4.4: points that come from several Gaussians, in up to sixteen dimensions.

use bayescope::mixture::{Marginals, MixtureModel, Start, estimate_gaussian_prior};
use bayescope::{GaussianWishart, MvGaussian};
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{DataConfig, Demo, Preset};
use bayescope_scene::message::Message;
use bayescope_scene::metadata::{DataSchema, Group};
use bayescope_scene::parameter::declaration::{Domain, Length, Parameter};
use bayescope_scene::parameter::settings::{MatrixForm, Settings};
use bayescope_scene::round;

use crate::datasets::{OLD_FAITHFUL, PENGUINS};
use crate::keys;
use crate::mixture::params::{self, COLLAPSED, GIBBS, SIDE_BY_SIDE, SPREAD_START, VARIATIONAL, WITH_SUBSTEPS};
use crate::mixture::{self, Truth};
use crate::multivariate::mv_gaussian;

/// The first three clusters are the default scene's. The rest appear as the user asks for more.
const TRUE_MEANS: &[f64] = &[5.0, 35.0, -20.0, -10.0, 30.0, -20.0, 60.0, 30.0, -50.0, 45.0, -5.0, -60.0];
/// Links omit this value, so it must never change.
#[rustfmt::skip]
const TRUE_COVARIANCES: &[f64] = &[
    0.0, 250.0, 65.0, 270.0,
    0.0, 125.0, -45.0, 175.0,
    0.0, 210.0, -15.0, 250.0,
];

pub static DEMO: Demo = Demo {
    id: "gaussian-mixture",
    link_code: 13,
    version1_parameter_ids: crate::version1::GAUSSIAN_MIXTURE,
    parameters: &[
        params::declare_algorithm(VARIATIONAL.1),
        params::SUBSTEPS,
        params::declare_run_seed(&[7.0]),
        params::START,
        params::ITERATIONS,
        params::BURN_IN,
        params::CLUSTER_COUNT,
        params::ALPHA,
        Parameter::new(keys::PRIOR_MEAN, Group::Prior, Domain::Location, &[0.0, 0.0]).length(Length::Dimension),
        Parameter::new(keys::PRIOR_BETA, Group::Prior, Domain::Scale, &[0.1]),
        Parameter::new(keys::PRIOR_DOF, Group::Prior, Domain::DegreesOfFreedom, &[3.0]),
        Parameter::new(keys::PRIOR_SCALE, Group::Prior, Domain::Matrix, &[0.0, 2e-3, 0.0, 2e-3])
            .length(Length::Dimension),
        params::TRUE_CLUSTER_COUNT,
        Parameter::new(keys::TRUE_MEAN, Group::Truth, Domain::Location, TRUE_MEANS)
            .length(Length::Fixed(2))
            .instance_count_key(keys::TRUE_CLUSTER_COUNT),
        Parameter::new(keys::TRUE_COVARIANCE, Group::Truth, Domain::Matrix, TRUE_COVARIANCES)
            .if_absent(TRUE_COVARIANCES)
            .length(Length::Fixed(2))
            .instance_count_key(keys::TRUE_CLUSTER_COUNT),
        params::declare_true_mixing_weights(&[0.45, 0.25, 0.3]),
        Parameter::sample_size(&[250.0]),
        Parameter::seed(&[1.0]),
        Parameter::PLOTTED_COLUMNS[0],
        Parameter::PLOTTED_COLUMNS[1],
        params::COMPARISON_AXIS,
        params::declare_trace(&["trace.centre", "trace.mixing-weight", "trace.deviation", "trace.centre-up"]),
        params::ELBO_BY_K,
        Parameter::new(keys::FOCUS, Group::View, Domain::Integer(1, 32), &[1.0])
            .visible_when(params::is_single_algorithm),
    ],
    presets: &[
        Preset::new("side-by-side", &[SIDE_BY_SIDE]),
        Preset::new("halves", &[GIBBS, WITH_SUBSTEPS, (keys::RUN_SEED, &[10.0])]),
        Preset::new(
            "point-by-point",
            &[
                COLLAPSED,
                WITH_SUBSTEPS,
                (keys::SAMPLE_SIZE, &[60.0]),
                (keys::RUN_SEED, &[4.0]),
                (keys::ITERATIONS, &[20.0]),
                (keys::BURN_IN, &[5.0]),
            ],
        ),
        Preset::new(
            "too-many",
            &[
                SPREAD_START,
                (keys::CLUSTER_COUNT, &[10.0]),
                (keys::ALPHA, &[0.01]),
                (keys::ITERATIONS, &[200.0]),
                (keys::RUN_SEED, &[6.0]),
            ],
        ),
        Preset::new(
            "local-optimum",
            &[
                (keys::CLUSTER_COUNT, &[4.0]),
                (keys::TRUE_CLUSTER_COUNT, &[4.0]),
                (keys::TRUE_MEAN, &[-45.0, 45.0, -45.0, -35.0, 35.0, -45.0, 45.0, 40.0]),
                (keys::TRUE_MIXING_WEIGHTS, &[0.25; 4]),
            ],
        ),
        Preset::new(
            "overlap",
            &[
                SIDE_BY_SIDE,
                SPREAD_START,
                (keys::CLUSTER_COUNT, &[2.0]),
                (keys::TRUE_CLUSTER_COUNT, &[2.0]),
                (keys::TRUE_MEAN, &[-14.0, 0.0, 14.0, 0.0]),
                (keys::TRUE_MIXING_WEIGHTS, &[0.5, 0.5]),
                (keys::SAMPLE_SIZE, &[400.0]),
                (keys::ITERATIONS, &[1000.0]),
                (keys::BURN_IN, &[100.0]),
            ],
        ),
        Preset::new(
            "crowd",
            &[
                (keys::SAMPLE_SIZE, &[100_000.0]),
                (keys::TRUE_CLUSTER_COUNT, &[5.0]),
                (keys::CLUSTER_COUNT, &[5.0]),
                (keys::TRUE_MIXING_WEIGHTS, &[0.3, 0.2, 0.2, 0.15, 0.15]),
                (keys::ITERATIONS, &[40.0]),
                SPREAD_START,
            ],
        ),
        Preset::new("old-faithful", &[]).with_builtin_dataset(&OLD_FAITHFUL),
        Preset::new("penguins", &[(keys::Y_COLUMN, &[2.0])]).with_builtin_dataset(&PENGUINS),
    ],
    data: Some(DataConfig {
        schema: DataSchema::multivariate(1),
        builtin_datasets: &[&OLD_FAITHFUL, &PENGUINS],
        simulate_data: |settings| Ok(read_truth(settings)?.simulate_data(settings)),
        scale_prior_to_data: |_, _| (),
        search_prior: Some(|settings, data| Box::pin(search_prior(settings, data))),
        is_sequential: false,
    }),
    update_dependents: |_, _| (),
    create_animation: |input| mixture::create_animation(input, read_model, read_truth, mixture::draw_gaussian_clusters),
};

fn read_model(settings: &Settings) -> Result<MixtureModel<GaussianWishart>, Message> {
    Ok(MixtureModel::new(mv_gaussian::read_prior(settings)?, params::read_weights_prior(settings)?)?)
}

fn read_truth(settings: &Settings) -> Result<Truth<GaussianWishart>, Message> {
    let mut clusters = Vec::new();
    for index in 0..settings.integer(keys::TRUE_CLUSTER_COUNT) {
        let (mean, precision) = (
            settings.instance(keys::TRUE_MEAN, index),
            settings.matrix(keys::TRUE_COVARIANCE, index, MatrixForm::Inverse)?,
        );
        clusters.push(MvGaussian::new(mean.to_vec(), precision)?);
    }
    Ok(Truth::new(settings, clusters))
}

/// Sets the empirical Bayes prior, and then the K that has the highest ELBO under it.
async fn search_prior(mut settings: Settings, data: Dataset) -> Settings {
    // A pilot fit is needed under the user's prior too: its K is where the search starts.
    if let Ok((prior, pilot_cluster_count)) = estimate_gaussian_prior(&data.columns).await {
        store_prior(&mut settings, &prior);
        settings.set_unchecked(keys::CLUSTER_COUNT, &[pilot_cluster_count as f64]);
    }
    settings.set_unchecked(keys::PRIOR_DOF, &[data.columns.len() as f64 + 1.0]);
    if let Ok(model) = read_model(&settings) {
        // In one dimension the two starts are the same.
        let starts = if model.dimension() > 1 { &[Start::Whitened, Start::Spread][..] } else { &[Start::Spread] };
        params::select_clusters(&mut settings, &data, &model, starts).await;
    }
    settings
}

/// Sets the mean, β and the scale to short decimals near those of `prior`.
pub fn store_prior(settings: &mut Settings, prior: &GaussianWishart) {
    let (dimension, inverse_scale) = (prior.dimension(), prior.precision_marginal().inverse_scale());
    // Entries are rounded as coarsely as keeps the matrix positive definite, which shortens links. The smallest
    // eigenvalue of a correlation matrix is at least 1 / (D × the largest variance inflation factor).
    let inflations = (0..dimension).map(|index| inverse_scale.get(index, index) * prior.scale().get(index, index));
    let relative_resolution = (1.0 / inflations.fold(1.0, f64::max) / dimension.pow(2) as f64).min(0.03);
    // A matrix is stored as 1 if inverted, then its upper triangle.
    let (mut mean, mut stored_scale) = (Vec::new(), vec![1.0]);
    for row in 0..dimension {
        mean.push(round::to_resolution(prior.mean()[row], prior.estimate_moments(row).1.sqrt() / 10.0));
        for column in row..dimension {
            let magnitude = inverse_scale.get(row, row).sqrt() * inverse_scale.get(column, column).sqrt();
            stored_scale.push(round::to_resolution(inverse_scale.get(row, column), magnitude * relative_resolution));
        }
    }
    settings.set_unchecked(keys::PRIOR_MEAN, &mean);
    settings.set_unchecked(keys::PRIOR_BETA, &[round::to_significant_digits(prior.beta(), 2)]);
    settings.set_unchecked(keys::PRIOR_SCALE, &stored_scale);
}
