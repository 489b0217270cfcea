//! 3.3.1: a Gaussian's mean, when its precision is known.

use bayescope::Statistic;
use bayescope::{Distribution, Gaussian, GaussianMeanModel, Update, default_prior};
use bayescope_scene::conjugate::estimates::{estimate_variances, set_rounded};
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

const TRUTH_KEYS: [ParameterKey; 2] = [keys::TRUE_MEAN, keys::PRECISION];

const PRIOR_PRECISION: Parameter =
    Parameter::new(keys::PRIOR_PRECISION, Group::Prior, Domain::Scale, &[0.0016]).primary();
const PRECISION: Parameter = Parameter::new(keys::PRECISION, Group::Model, Domain::Scale, &[0.01]).primary();

pub static DEMO: Demo = Demo {
    id: "gaussian-mean",
    link_code: 4,
    version1_parameter_ids: crate::version1::GAUSSIAN_MEAN,
    parameters: with_question![
        &["quantity.mean", "quantity.next"],
        Parameter::new(keys::PRIOR_MEAN, Group::Prior, Domain::Location, &[0.0]).primary(),
        PRIOR_PRECISION,
        PRECISION,
        Parameter::new(keys::TRUE_MEAN, Group::Truth, Domain::Location, &[25.0]),
        Parameter::sample_size(&[100.0]),
        Parameter::seed(&[7.0]),
        Parameter::FIXED_DOMAIN,
        Parameter::FREE_HEIGHT,
        conversions::declare_sd(conversions::PRIOR_SD, PRIOR_PRECISION),
        conversions::declare_variance(conversions::PRIOR_VARIANCE, PRIOR_PRECISION),
        conversions::declare_sd(conversions::SD, PRECISION),
        conversions::declare_variance(conversions::VARIANCE, PRECISION),
        conversions::GAUSSIAN_INTERVAL,
        Parameter::reference_prior(set_reference_prior),
        Parameter::LIKELIHOOD,
    ],
    presets: &[
        Preset::new(
            "wrong-prior",
            &[
                (keys::PRIOR_PRECISION, &[0.25]),
                (keys::SAMPLE_SIZE, &[2000.0]),
                (keys::FIXED_DOMAIN, &[1.0]),
                (keys::FREE_HEIGHT, &[1.0]),
            ],
        ),
        Preset::new("outlier", &[(keys::SAMPLE_SIZE, &[30.0])]).with_points(&[(10, &[200.0])]),
        Preset::new("michelson", &[]).with_builtin_dataset(&MICHELSON),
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

/// The "known" precision is estimated from the data, and lowered so that the 95 % interval of the mean is Student's.
fn scale_prior_to_data(settings: &mut Settings, data: &Dataset) {
    let variance = default_prior::calibrate_known_variance(data.observation_count()) * estimate_variances(data)[0];
    set_rounded(settings, keys::PRECISION, variance.recip());
    settings.set_unchecked(keys::PRIOR_MEAN, &data.rounded_mean());
    set_rounded(settings, keys::PRIOR_PRECISION, default_prior::MEAN_WEIGHT * settings.number(keys::PRECISION));
}

/// A flat prior, approximated by a Gaussian of negligible weight at the data's mean.
fn set_reference_prior(settings: &mut Settings, data: &Dataset) {
    settings.set_unchecked(keys::PRIOR_MEAN, &data.rounded_mean());
    set_rounded(settings, keys::PRIOR_PRECISION, conversions::NEGLIGIBLE_WEIGHT * settings.number(keys::PRECISION));
}

fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let prior = univariate::read_gaussian(input.settings, [keys::PRIOR_MEAN, keys::PRIOR_PRECISION])?;
    univariate::create_animation(input, GaussianMeanModel::new(input.settings.number(keys::PRECISION), prior)?, &CONFIG)
}

fn list_quantities(update: &Update, data: &Dataset) -> Result<Vec<Quantity>, Message> {
    Ok(vec![
        Quantity::new("quantity.mean", "quantity.mean".into(), *expect_family!(Gaussian, &update.posterior))
            .in_panel("posterior"),
        Quantity::next_value(&data.names[0], *expect_family!(Gaussian, &update.predictive)).in_panel("predictive"),
    ])
}

fn draw_frame(view: &UnivariateView) -> Result<Frame, Message> {
    let at_step = &view.snapshot.at_step;
    let posterior = expect_family!(Gaussian, &at_step.posterior);
    let predictive = expect_family!(Gaussian, &at_step.predictive);
    let mean =
        MarginalPlot::mean(view).with_likelihood(view.snapshot.likelihood_moments().and_then(|moments| {
            Gaussian::new(moments.mean()[0], moments.weight() * view.number(keys::PRECISION)).ok()
        }));
    let mut frame = Frame::default();
    frame.add_readout("readout.mean", view.format_estimate(posterior));
    HistogramPlot::new(view)?.draw(&mut frame, &TRUTH_KEYS, mean.draw_posterior_panel(view, PanelKind::Main)?)?;
    frame.panels.push(mean.draw_prior_panel(view, "prior")?);

    let [known_precision, m, precision] =
        [keys::PRECISION, keys::PRIOR_MEAN, keys::PRIOR_PRECISION].map(|key| view.number(key));
    frame.add_readout("readout.prior-weight", Message::numbers("percent", &[precision / posterior.precision()]));
    let numbers = [view.n(), view.sum(), known_precision, m, precision, posterior.mean(), posterior.precision()];
    frame.add_scalar_equation("equation.posterior", &numbers);
    frame.add_scalar_equation("equation.predictive", &[predictive.mean(), predictive.precision()]);
    Ok(frame)
}
