//! 3.3.3: a Gaussian's mean and precision together.

use bayescope::{Distribution, Gaussian, GaussianGamma, GaussianModel, Update, default_prior};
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
use crate::univariate::plots::{self as univariate, UnivariateConfig, UnivariateView, joint};

const TRUTH_KEYS: [ParameterKey; 2] = [keys::TRUE_MEAN, keys::TRUE_PRECISION];
const PRIOR_KEYS: [ParameterKey; 4] = [keys::PRIOR_MEAN, keys::PRIOR_BETA, keys::PRIOR_A, keys::PRIOR_B];

const TRUE_PRECISION: Parameter = Parameter::new(keys::TRUE_PRECISION, Group::Truth, Domain::Scale, &[0.01]);

pub static DEMO: Demo = Demo {
    id: "gaussian",
    link_code: 6,
    version1_parameter_ids: crate::version1::GAUSSIAN,
    parameters: with_question![
        &["quantity.mean", "quantity.sd", "quantity.precision", "quantity.next"],
        Parameter::new(keys::PRIOR_MEAN, Group::Prior, Domain::Location, &[0.0]).primary(),
        Parameter::new(keys::PRIOR_BETA, Group::Prior, Domain::Shape(0.001, 1000.0), &[1.0]).primary(),
        Parameter::new(keys::PRIOR_A, Group::Prior, Domain::Shape(0.1, 1000.0), &[1.0]).primary(),
        Parameter::new(keys::PRIOR_B, Group::Prior, Domain::Scale, &[1.0]).primary(),
        Parameter::new(keys::TRUE_MEAN, Group::Truth, Domain::Location, &[25.0]),
        TRUE_PRECISION,
        Parameter { primary: false, ..Parameter::sample_size(&[100.0]) },
        Parameter::seed(&[7.0]),
        Parameter::FIXED_DOMAIN,
        Parameter::FREE_HEIGHT,
        conversions::declare_sd(conversions::TRUE_SD, TRUE_PRECISION),
        conversions::declare_variance(conversions::TRUE_VARIANCE, TRUE_PRECISION),
        conversions::GAUSSIAN_GAMMA_TERMS[0],
        conversions::GAUSSIAN_GAMMA_TERMS[1],
        conversions::GAUSSIAN_GAMMA_TERMS[2],
        Parameter::reference_prior(set_reference_prior),
        Parameter::LIKELIHOOD,
    ],
    presets: &[
        Preset::new(
            "few-points",
            &[
                (keys::PRIOR_MEAN, &[20.0]),
                (keys::PRIOR_BETA, &[0.1]),
                (keys::PRIOR_B, &[100.0]),
                (keys::SAMPLE_SIZE, &[4.0]),
                (keys::SEED, &[1.0]),
            ],
        ),
        Preset::new(
            "wrong-prior",
            &[
                (keys::PRIOR_MEAN, &[-40.0]),
                (keys::PRIOR_BETA, &[10.0]),
                (keys::PRIOR_B, &[100.0]),
                (keys::SAMPLE_SIZE, &[50.0]),
            ],
        ),
        Preset::new("outlier", &[(keys::PRIOR_BETA, &[0.1]), (keys::PRIOR_B, &[100.0]), (keys::SAMPLE_SIZE, &[30.0])])
            .with_points(&[(10, &[200.0])]),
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

/// A weak prior under which the 95 % interval of the mean is Student's.
fn scale_prior_to_data(settings: &mut Settings, data: &Dataset) {
    set_calibrated_prior(settings, data, default_prior::choose_gamma_shape(data.observation_count()));
}

/// The reference prior 1 / λ gives Student's interval too, and has no weight on the precision.
fn set_reference_prior(settings: &mut Settings, data: &Dataset) {
    set_calibrated_prior(settings, data, conversions::NEGLIGIBLE_SHAPE);
}

fn set_calibrated_prior(settings: &mut Settings, data: &Dataset, shape: f64) {
    settings.set_unchecked(keys::PRIOR_MEAN, &data.rounded_mean());
    settings.set_unchecked(keys::PRIOR_BETA, &[default_prior::MEAN_WEIGHT]);
    set_rounded(settings, keys::PRIOR_A, shape);
    let scatter = default_prior::calibrate_prior_scatter(data.observation_count(), settings.number(keys::PRIOR_A));
    set_rounded(settings, keys::PRIOR_B, 0.5 * scatter * estimate_variances(data)[0]);
}

fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let [m, beta, a, b] = PRIOR_KEYS.map(|key| input.settings.number(key));
    univariate::create_animation(input, GaussianModel::new(GaussianGamma::new(m, beta, a, b)?), &CONFIG)
}

fn list_quantities(update: &Update, data: &Dataset) -> Result<Vec<Quantity>, Message> {
    let posterior = expect_family!(GaussianGamma, &update.posterior);
    Ok(vec![
        Quantity::new("quantity.mean", "quantity.mean".into(), posterior.mean_marginal()),
        Quantity::standard_deviation("quantity.sd".into(), posterior.precision_marginal()),
        Quantity::new("quantity.precision", "quantity.precision".into(), posterior.precision_marginal()),
        Quantity::next_value(&data.names[0], *expect_family!(StudentT, &update.predictive)).in_panel("predictive"),
    ])
}

fn draw_frame(view: &UnivariateView) -> Result<Frame, Message> {
    let at_step = &view.snapshot.at_step;
    let posterior = expect_family!(GaussianGamma, &at_step.posterior);
    let predictive = expect_family!(StudentT, &at_step.predictive);
    let mean = MarginalPlot {
        id: "mean",
        titles: ["panel.prior-of-mean", "panel.posterior-of-mean"],
        marginal: &|distribution| match distribution {
            Distribution::GaussianGamma(joint) => Some(joint.mean_marginal().into()),
            _ => None,
        },
        ..MarginalPlot::mean(view)
    };
    let precision = MarginalPlot {
        id: "precision",
        titles: ["panel.prior-of-precision", "panel.posterior-of-precision"],
        marginal: &|distribution| match distribution {
            Distribution::GaussianGamma(joint) => Some(joint.precision_marginal().into()),
            _ => None,
        },
        ..MarginalPlot::precision(view, view.sample_mean().unwrap_or_default())
    };
    let mut frame = Frame::default();
    frame.add_readout("readout.mean", view.format_estimate(&posterior.mean_marginal()));
    univariate::add_precision_readouts(&mut frame, view, &posterior.precision_marginal());
    HistogramPlot::new(view)?.draw(&mut frame, &TRUTH_KEYS, joint::draw_panel(view, [&mean, &precision])?)?;
    for plot in [mean, precision] {
        frame.panels.push(if view.snapshot.is_prior() {
            plot.draw_prior_panel(view, plot.id)?
        } else {
            plot.draw_posterior_panel(view, PanelKind::Minor)?
        });
    }

    let [m, beta, ..] = PRIOR_KEYS.map(|key| view.number(key));
    frame.add_scalar_equation("equation.mean", &[view.n(), view.sum(), m, beta, posterior.mean(), posterior.beta()]);
    frame.add_scalar_equation(
        "equation.precision",
        &[view.n(), view.number(keys::PRIOR_A), posterior.shape(), posterior.rate()],
    );
    frame.add_scalar_equation("equation.predictive", &[predictive.mean(), predictive.precision(), predictive.dof()]);
    Ok(frame)
}
