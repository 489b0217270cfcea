//! 3.3.2: a Gaussian's precision, when its mean is known.

use bayescope::Statistic;
use bayescope::{Distribution, Gamma, Gaussian, GaussianPrecisionModel, Update, default_prior};
use bayescope_scene::conjugate::estimates::{estimate_variances, estimate_variances_about, set_rounded};
use bayescope_scene::conjugate::expect_family;
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{Animation, AnimationInput, DataConfig, Demo, Preset};
use bayescope_scene::frame::{Frame, PanelKind};
use bayescope_scene::message::Message;
use bayescope_scene::metadata::{DataKind, DataSchema, Group};
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::question::Quantity;
use bayescope_scene::with_question;

use crate::conversions;
use crate::datasets::MICHELSON;
use crate::keys;
use crate::univariate::plots::histogram::HistogramPlot;
use crate::univariate::plots::marginal::MarginalPlot;
use crate::univariate::plots::{self as univariate, UnivariateConfig, UnivariateView};

const TRUTH_KEYS: [ParameterKey; 2] = [keys::MEAN, keys::TRUE_PRECISION];

const TRUE_PRECISION: Parameter = Parameter::new(keys::TRUE_PRECISION, Group::Truth, Domain::Scale, &[0.01]).primary();

pub static DEMO: Demo = Demo {
    id: "gaussian-precision",
    link_code: 5,
    version1_parameter_ids: crate::version1::GAUSSIAN_PRECISION,
    parameters: with_question![
        &["quantity.precision", "quantity.sd", "quantity.next"],
        Parameter::new(keys::PRIOR_A, Group::Prior, Domain::Shape(0.1, 1000.0), &[1.0]).primary(),
        Parameter::new(keys::PRIOR_B, Group::Prior, Domain::Scale, &[1.0]).primary(),
        Parameter::new(keys::MEAN, Group::Model, Domain::Location, &[25.0]),
        TRUE_PRECISION,
        Parameter::sample_size(&[100.0]),
        Parameter::seed(&[7.0]),
        Parameter::FIXED_DOMAIN,
        Parameter::FREE_HEIGHT,
        conversions::declare_sd(conversions::TRUE_SD, TRUE_PRECISION),
        conversions::declare_variance(conversions::TRUE_VARIANCE, TRUE_PRECISION),
        conversions::GAMMA_TERMS[0],
        conversions::GAMMA_TERMS[1],
        conversions::GAMMA_TERMS[2],
        conversions::NOISE_INTERVAL,
        Parameter::reference_prior(set_reference_prior),
        Parameter::LIKELIHOOD,
    ],
    presets: &[
        Preset::new("heavy-tails", &[(keys::PRIOR_B, &[100.0]), (keys::SAMPLE_SIZE, &[2.0]), (keys::SEED, &[10.0])]),
        Preset::new("outlier", &[(keys::PRIOR_B, &[100.0]), (keys::SAMPLE_SIZE, &[40.0])])
            .with_points(&[(20, &[125.0])]),
        Preset::new(
            "wrong-prior",
            &[
                (keys::PRIOR_A, &[25.0]),
                (keys::PRIOR_B, &[10000.0]),
                (keys::SAMPLE_SIZE, &[5000.0]),
                (keys::FIXED_DOMAIN, &[1.0]),
                (keys::FREE_HEIGHT, &[1.0]),
            ],
        ),
    ],
    data: Some(DataConfig {
        schema: DataSchema::univariate(DataKind::Real),
        builtin_datasets: &[&MICHELSON],
        simulate_data: |settings| univariate::simulate_data(settings, read_true_distribution),
        scale_prior_to_data,
        search_prior: None,
        is_sequential: true,
    }),
    update_dependents: |_, _| (),
    create_animation,
};

static CONFIG: UnivariateConfig =
    UnivariateConfig { truth: read_true_distribution, draw: draw_frame, quantities: list_quantities };

fn read_true_distribution(settings: &Settings) -> Result<Distribution, Message> {
    univariate::read_gaussian(settings, TRUTH_KEYS).map(Gaussian::into)
}

/// A weak prior that expects the data's precision about the "known" mean, which is their own unless the user set it.
fn scale_prior_to_data(settings: &mut Settings, data: &Dataset) {
    settings.set_unchecked(keys::MEAN, &data.rounded_mean());
    set_rounded(settings, keys::PRIOR_A, default_prior::choose_gamma_shape(data.observation_count()));
    let shape = settings.number(keys::PRIOR_A);
    let rate = if settings.is_user_set(keys::MEAN) {
        shape * estimate_variances_about(data, settings.numbers(keys::MEAN))[0]
    } else {
        0.5 * default_prior::calibrate_scatter_about_sample_mean(shape) * estimate_variances(data)[0]
    };
    set_rounded(settings, keys::PRIOR_B, rate);
}

/// Jeffreys's prior 1 / λ, approximated by a gamma of negligible shape that expects the data's precision.
fn set_reference_prior(settings: &mut Settings, data: &Dataset) {
    let variance = estimate_variances_about(data, settings.numbers(keys::MEAN))[0];
    settings.set_unchecked(keys::PRIOR_A, &[conversions::NEGLIGIBLE_SHAPE]);
    set_rounded(settings, keys::PRIOR_B, conversions::NEGLIGIBLE_SHAPE * variance);
}

fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let [mean, a, b] = [keys::MEAN, keys::PRIOR_A, keys::PRIOR_B].map(|key| input.settings.number(key));
    univariate::create_animation(input, GaussianPrecisionModel::new(mean, Gamma::new(a, b)?)?, &CONFIG)
}

fn list_quantities(update: &Update, data: &Dataset) -> Result<Vec<Quantity>, Message> {
    let precision = *expect_family!(Gamma, &update.posterior);
    Ok(vec![
        Quantity::new("quantity.precision", "quantity.precision".into(), precision).in_panel("posterior"),
        Quantity::standard_deviation("quantity.sd".into(), precision),
        Quantity::next_value(&data.names[0], *expect_family!(StudentT, &update.predictive)).in_panel("predictive"),
    ])
}

fn draw_frame(view: &UnivariateView) -> Result<Frame, Message> {
    let at_step = &view.snapshot.at_step;
    let posterior = expect_family!(Gamma, &at_step.posterior);
    let predictive = expect_family!(StudentT, &at_step.predictive);
    let [mean, a, b] = [keys::MEAN, keys::PRIOR_A, keys::PRIOR_B].map(|key| view.number(key));
    let precision =
        MarginalPlot::precision(view, mean).with_likelihood(view.snapshot.likelihood_moments().and_then(|moments| {
            let (n, offset) = (moments.weight(), moments.mean()[0] - mean);
            Gamma::new(n / 2.0 + 1.0, moments.scatter()[0].midpoint(n * offset * offset)).ok()
        }));
    let mut frame = Frame::default();
    univariate::add_precision_readouts(&mut frame, view, posterior);
    HistogramPlot::new(view)?.draw(&mut frame, &TRUTH_KEYS, precision.draw_posterior_panel(view, PanelKind::Main)?)?;
    frame.panels.push(precision.draw_prior_panel(view, "prior")?);

    let numbers = [view.n(), view.sum_of_squares_about(mean), a, b, posterior.shape(), posterior.rate()];
    frame.add_scalar_equation("equation.posterior", &numbers);
    frame.add_scalar_equation("equation.predictive", &[predictive.mean(), predictive.precision(), predictive.dof()]);
    Ok(frame)
}
