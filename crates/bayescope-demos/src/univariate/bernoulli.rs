//! 3.2.1: the success probability of a Bernoulli distribution.

use bayescope::Statistic;
use bayescope::{Bernoulli, BernoulliModel, Beta, Distribution, Update};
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

use crate::conversions;
use crate::datasets::PENGUIN_SEX;
use crate::keys;
use crate::univariate::plots::category_counts::CategoryCountPlot;
use crate::univariate::plots::marginal::MarginalPlot;
use crate::univariate::plots::{self as univariate, UnivariateConfig, UnivariateView};

pub static DEMO: Demo = Demo {
    id: "bernoulli",
    link_code: 1,
    version1_parameter_ids: crate::version1::BERNOULLI,
    parameters: with_question![
        &["quantity.probability"],
        Parameter::new(keys::PRIOR_A, Group::Prior, Domain::Shape(0.1, 1000.0), &[1.0]).primary(),
        Parameter::new(keys::PRIOR_B, Group::Prior, Domain::Shape(0.1, 1000.0), &[1.0]).primary(),
        Parameter::new(keys::TRUE_MEAN, Group::Truth, Domain::Probability, &[0.25]).primary(),
        Parameter::sample_size(&[100.0]),
        Parameter::seed(&[13.0]),
        Parameter::FIXED_DOMAIN,
        Parameter::FREE_HEIGHT,
        conversions::BETA_TERMS[0],
        conversions::BETA_TERMS[1],
        conversions::BETA_TERMS[2],
        Parameter::reference_prior(set_reference_prior),
        Parameter::LIKELIHOOD,
    ],
    presets: &[
        Preset::new(
            "wrong-prior",
            &[
                (keys::PRIOR_A, &[40.0]),
                (keys::PRIOR_B, &[10.0]),
                (keys::SAMPLE_SIZE, &[2000.0]),
                (keys::FIXED_DOMAIN, &[1.0]),
                (keys::FREE_HEIGHT, &[1.0]),
            ],
        ),
        Preset::new("never-seen", &[(keys::TRUE_MEAN, &[0.03]), (keys::SAMPLE_SIZE, &[20.0]), (keys::SEED, &[6.0])]),
        Preset::new("penguins", &[]).with_builtin_dataset(&PENGUIN_SEX),
    ],
    data: Some(DataConfig {
        schema: DataSchema::univariate(DataKind::Binary),
        builtin_datasets: &[&PENGUIN_SEX],
        simulate_data: |settings| univariate::simulate_data(settings, read_true_distribution),
        scale_prior_to_data: |_, _| (),
        search_prior: None,
        is_sequential: true,
    }),
    update_dependents: |_, _| (),
    create_animation,
};

static CONFIG: UnivariateConfig =
    UnivariateConfig { truth: read_true_distribution, draw: draw_frame, quantities: list_quantities };

fn read_true_distribution(settings: &Settings) -> Result<Distribution, Message> {
    Ok(Bernoulli::new(settings.number(keys::TRUE_MEAN))?.into())
}

/// Jeffreys's prior.
fn set_reference_prior(settings: &mut Settings, _: &Dataset) {
    settings.set_unchecked(keys::PRIOR_A, &[0.5]);
    settings.set_unchecked(keys::PRIOR_B, &[0.5]);
}

fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let prior = Beta::new(input.settings.number(keys::PRIOR_A), input.settings.number(keys::PRIOR_B))?;
    univariate::create_animation(input, BernoulliModel::new(prior), &CONFIG)
}

fn list_quantities(update: &Update, _: &Dataset) -> Result<Vec<Quantity>, Message> {
    Ok(vec![
        Quantity::new("quantity.probability", "quantity.probability".into(), *expect_family!(Beta, &update.posterior))
            .in_panel("posterior"),
    ])
}

fn draw_frame(view: &UnivariateView) -> Result<Frame, Message> {
    let at_step = &view.snapshot.at_step;
    let count_plot = CategoryCountPlot::new(view, 2);
    let posterior = expect_family!(Beta, &at_step.posterior);
    let success_probability = expect_family!(Bernoulli, &at_step.predictive).p();
    let success_label = view.snapshot.data.category_name(1);
    let success_count = count_plot.counts[1];
    let axis = Message::new("axis.chance-of").with_argument(success_label.clone());
    let marginal = MarginalPlot::for_scalar_parameter(
        axis,
        view.true_parameter(keys::TRUE_MEAN),
        (count_plot.sample_proportion(1), "legend.sample-share"),
    )
    .with_likelihood(view.snapshot.likelihood_moments().and_then(|moments| {
        let (n, proportion) = (moments.weight(), moments.mean()[0]);
        Beta::new(n * proportion + 1.0, n * (1.0 - proportion) + 1.0).ok()
    }));

    let proportion = count_plot.sample_proportion(1).unwrap_or_default();
    let data_panel = count_plot.draw_data_panel(
        Message::numbers("caption.tally", &[success_count, view.n(), proportion]).with_argument(success_label.clone()),
    );
    let mut predictive = count_plot.draw_predictive_panel(keys::TRUE_MEAN, |settings, category, probability| {
        settings.set_clamped(
            keys::TRUE_MEAN,
            0,
            round::to_resolution(if category == 1 { probability } else { 1.0 - probability }, 0.001),
        );
    })?;
    predictive.caption = Message::new("caption.next")
        .with_argument(Message::probability(success_probability))
        .with_argument(success_label.clone());
    let panels = vec![
        data_panel,
        marginal.draw_posterior_panel(view, PanelKind::Main)?,
        predictive,
        marginal.draw_prior_panel(view, "prior")?,
    ];
    let mut frame = Frame { panels, ..Frame::default() };

    frame.add_readout("readout.bias", view.format_estimate(posterior));
    frame.add_readout(
        Message::new("readout.next-is").with_argument(success_label),
        Message::probability(success_probability),
    );
    let a = view.number(keys::PRIOR_A);
    let b = view.number(keys::PRIOR_B);
    frame.add_scalar_equation("equation.posterior", &[view.n(), success_count, a, b, posterior.a(), posterior.b()]);
    frame.add_scalar_equation("equation.predictive", &[posterior.a(), posterior.b(), success_probability]);
    Ok(frame)
}
