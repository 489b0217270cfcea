//! 4.3: counts that come from several rates.

use bayescope::Gamma;
use bayescope::mixture::{LogRate, MixtureModel, Start, estimate_poisson_prior};
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{DataConfig, Demo, Preset};
use bayescope_scene::message::Message;
use bayescope_scene::metadata::{DataKind, DataSchema, Group};
use bayescope_scene::parameter::declaration::{Domain, Length, Parameter};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::round;
use bayescope_schema::MAX_COUNT;

use crate::datasets::{DISCOVERIES, INSECT_SPRAYS};
use crate::keys;
use crate::mixture::params::{self, COLLAPSED, GIBBS, SIDE_BY_SIDE, SPREAD_START, VARIATIONAL, WITH_SUBSTEPS};
use crate::mixture::{self, Truth};

pub static DEMO: Demo = Demo {
    id: "poisson-mixture",
    link_code: 12,
    version1_parameter_ids: crate::version1::POISSON_MIXTURE,
    parameters: &[
        params::declare_algorithm(GIBBS.1),
        params::SUBSTEPS,
        params::declare_run_seed(&[1.0]),
        params::START,
        params::ITERATIONS,
        params::BURN_IN,
        params::CLUSTER_COUNT,
        params::ALPHA,
        Parameter::new(keys::PRIOR_SHAPE, Group::Prior, Domain::Shape(0.01, 1000.0), &[1.0]),
        Parameter::new(keys::PRIOR_RATE, Group::Prior, Domain::Scale, &[0.05]),
        params::TRUE_CLUSTER_COUNT,
        Parameter::new(keys::TRUE_RATES, Group::Truth, Domain::Shape(0.1, 200.0), &[10.0, 25.0, 40.0])
            .length(Length::Of(keys::TRUE_CLUSTER_COUNT)),
        params::declare_true_mixing_weights(&[0.35, 0.25, 0.4]),
        Parameter::sample_size(&[250.0]),
        Parameter::seed(&[1.0]),
        params::COMPARISON_AXIS,
        params::declare_trace(&["trace.centre", "trace.mixing-weight"]),
        params::ELBO_BY_K,
    ],
    presets: &[
        Preset::new("side-by-side", &[SIDE_BY_SIDE]),
        Preset::new("halves", &[WITH_SUBSTEPS]),
        Preset::new(
            "point-by-point",
            &[
                COLLAPSED,
                WITH_SUBSTEPS,
                SPREAD_START,
                (keys::SAMPLE_SIZE, &[60.0]),
                (keys::ITERATIONS, &[20.0]),
                (keys::BURN_IN, &[5.0]),
            ],
        ),
        Preset::new(
            "too-many",
            &[
                VARIATIONAL,
                (keys::CLUSTER_COUNT, &[8.0]),
                (keys::ALPHA, &[0.01]),
                (keys::ITERATIONS, &[150.0]),
                (keys::RUN_SEED, &[2.0]),
            ],
        ),
        Preset::new(
            "tight-prior",
            &[(keys::PRIOR_RATE, &[1.0]), (keys::SAMPLE_SIZE, &[100.0]), (keys::RUN_SEED, &[7.0])],
        ),
        Preset::new("insects", &[VARIATIONAL]).with_builtin_dataset(&INSECT_SPRAYS),
    ],
    data: Some(DataConfig {
        schema: DataSchema::univariate(DataKind::Count),
        builtin_datasets: &[&INSECT_SPRAYS, &DISCOVERIES],
        simulate_data: |settings| Ok(read_truth(settings)?.simulate_data(settings)),
        scale_prior_to_data: |_, _| (),
        search_prior: Some(|settings, data| Box::pin(search_prior(settings, data))),
        is_sequential: false,
    }),
    update_dependents: |_, _| (),
    create_animation: |input| mixture::create_animation(input, read_model, read_truth, mixture::draw_histogram),
};

fn read_model(settings: &Settings) -> Result<MixtureModel<Gamma>, Message> {
    let prior = Gamma::new(settings.number(keys::PRIOR_SHAPE), settings.number(keys::PRIOR_RATE))?;
    Ok(MixtureModel::new(prior, params::read_weights_prior(settings)?)?)
}

fn read_truth(settings: &Settings) -> Result<Truth<Gamma>, Message> {
    // Its samples stay below the largest count.
    const MAX_RATE: f64 = MAX_COUNT / 2.0;
    let rates = settings.numbers(keys::TRUE_RATES);
    if rates.iter().any(|&rate| rate > MAX_RATE) {
        return Err(Message::numbers("problem.below", &[MAX_RATE]));
    }
    Ok(Truth::new(settings, rates.iter().map(|&rate| LogRate(libm::log(rate))).collect()))
}

/// Sets an exponential prior that covers the largest rate, and then the K that has the highest ELBO under it.
async fn search_prior(mut settings: Settings, data: Dataset) -> Settings {
    if let Ok((prior, guessed_cluster_count)) = estimate_poisson_prior(&data.columns[0]) {
        settings.set_unchecked(keys::PRIOR_RATE, &[round::to_significant_digits(prior.rate(), 2)]);
        settings.set_unchecked(keys::CLUSTER_COUNT, &[guessed_cluster_count as f64]);
    }
    if let Ok(model) = read_model(&settings) {
        params::select_clusters(&mut settings, &data, &model, &[Start::Whitened]).await;
    }
    settings
}
