//! 3.2.3: the rate of counts.

use bayescope::Statistic;
use bayescope::{Distribution, Gamma, Poisson, PoissonModel, Update, default_prior};
use bayescope_scene::conjugate::expect_family;
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{Animation, AnimationInput, DataConfig, Demo, Preset};
use bayescope_scene::frame::{Frame, PanelKind};
use bayescope_scene::message::Message;
use bayescope_scene::metadata::{DataKind, DataSchema, Group};
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::question::Quantity;
use bayescope_scene::round;
use bayescope_scene::with_question;
use bayescope_schema::MAX_COUNT;

use crate::conversions;
use crate::datasets::{DISCOVERIES, INSECT_SPRAYS};
use crate::keys;
use crate::univariate::plots::histogram::HistogramPlot;
use crate::univariate::plots::marginal::MarginalPlot;
use crate::univariate::plots::{self as univariate, UnivariateConfig, UnivariateView};

/// Thirty standard deviations below the largest count that data may hold.
const MAX_RATE: f64 = MAX_COUNT - 1e6;

pub static DEMO: Demo = Demo {
    id: "poisson",
    link_code: 3,
    version1_parameter_ids: crate::version1::POISSON,
    parameters: with_question![
        &["quantity.rate", "quantity.next"],
        Parameter::new(keys::PRIOR_A, Group::Prior, Domain::Shape(0.1, 1000.0), &[1.0]).primary(),
        Parameter::new(keys::PRIOR_B, Group::Prior, Domain::Scale, &[1.0]).primary(),
        Parameter::new(keys::TRUE_RATE, Group::Truth, Domain::NonNegative(0.1, 100.0), &[4.0]).primary(),
        Parameter::sample_size(&[100.0]),
        Parameter::seed(&[1.0]),
        Parameter::FIXED_DOMAIN,
        Parameter::FREE_HEIGHT,
        conversions::GAMMA_TERMS[0],
        conversions::GAMMA_TERMS[1],
        conversions::GAMMA_TERMS[2],
        Parameter::reference_prior(set_reference_prior),
        Parameter::LIKELIHOOD,
    ],
    presets: &[
        Preset::new(
            "wrong-prior",
            &[
                (keys::PRIOR_A, &[200.0]),
                (keys::PRIOR_B, &[20.0]),
                (keys::SAMPLE_SIZE, &[2000.0]),
                (keys::FIXED_DOMAIN, &[1.0]),
                (keys::FREE_HEIGHT, &[1.0]),
            ],
        ),
        Preset::new("few-counts", &[(keys::PRIOR_B, &[0.1]), (keys::TRUE_RATE, &[12.0]), (keys::SAMPLE_SIZE, &[2.0])]),
        Preset::new("insects", &[]).with_builtin_dataset(&INSECT_SPRAYS),
    ],
    data: Some(DataConfig {
        schema: DataSchema::univariate(DataKind::Count),
        builtin_datasets: &[&DISCOVERIES, &INSECT_SPRAYS],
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
    let rate = settings.number(keys::TRUE_RATE);
    if rate > MAX_RATE {
        return Err(Message::numbers("problem.between", &[0.0, MAX_RATE]));
    }
    Ok(Poisson::new(rate)?.into())
}

fn scale_prior_to_data(settings: &mut Settings, data: &Dataset) {
    let [shape, rate] = default_prior::choose_poisson_prior(data.location_and_scale(0).0);
    settings.set_unchecked(keys::PRIOR_A, &[shape]);
    settings.set_unchecked(keys::PRIOR_B, &[round::to_significant_digits(rate, 2)]);
}

/// Jeffreys's prior, whose rate of 0 is replaced by one that is negligible.
fn set_reference_prior(settings: &mut Settings, _: &Dataset) {
    settings.set_unchecked(keys::PRIOR_A, &[0.5]);
    settings.set_unchecked(keys::PRIOR_B, &[conversions::NEGLIGIBLE_WEIGHT]);
}

fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let prior = Gamma::new(input.settings.number(keys::PRIOR_A), input.settings.number(keys::PRIOR_B))?;
    univariate::create_animation(input, PoissonModel::new(prior), &CONFIG)
}

fn list_quantities(update: &Update, data: &Dataset) -> Result<Vec<Quantity>, Message> {
    Ok(vec![
        Quantity::new("quantity.rate", "quantity.rate".into(), *expect_family!(Gamma, &update.posterior))
            .in_panel("posterior"),
        Quantity::next_value(&data.names[0], *expect_family!(NegativeBinomial, &update.predictive))
            .in_panel("predictive"),
    ])
}

fn draw_frame(view: &UnivariateView) -> Result<Frame, Message> {
    let at_step = &view.snapshot.at_step;
    let posterior = expect_family!(Gamma, &at_step.posterior);
    let predictive = expect_family!(NegativeBinomial, &at_step.predictive);
    let estimate = (view.sample_mean(), "legend.sample-mean");
    let rate = MarginalPlot::for_scalar_parameter("axis.rate".into(), view.true_parameter(keys::TRUE_RATE), estimate)
        .with_likelihood(
            view.snapshot
                .likelihood_moments()
                .and_then(|moments| Gamma::new(moments.weight() * moments.mean()[0] + 1.0, moments.weight()).ok()),
        );
    let mut frame = Frame::default();
    frame.add_readout("readout.rate", view.format_estimate(posterior));
    HistogramPlot::new(view)?.draw(
        &mut frame,
        &[keys::TRUE_RATE],
        rate.draw_posterior_panel(view, PanelKind::Main)?,
    )?;
    frame.panels.push(rate.draw_prior_panel(view, "prior")?);

    let sum = libm::round(view.sum());
    let a = view.number(keys::PRIOR_A);
    let b = view.number(keys::PRIOR_B);
    frame.add_scalar_equation("equation.posterior", &[view.n(), sum, a, b, posterior.shape(), posterior.rate()]);
    frame.add_scalar_equation("equation.predictive", &[predictive.r(), predictive.p()]);
    Ok(frame)
}
