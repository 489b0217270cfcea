//! 3.2.2: the proportions of K categories.

use std::rc::Rc;

use bayescope::{Beta, Categorical, CategoricalModel, Dirichlet, Distribution, Update, default_prior};
use bayescope_scene::conjugate::expect_family;
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{Animation, AnimationInput, DataConfig, Demo, Preset};
use bayescope_scene::frame::{ColorRole, Frame, Panel, PanelKind, Slot, Style};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::{Message, MessageArgument};
use bayescope_scene::metadata::{DataKind, DataSchema, Group};
use bayescope_scene::parameter::declaration::{Domain, Length, Parameter};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::Settings;
use bayescope_scene::question::Quantity;
use bayescope_scene::round;
use bayescope_scene::with_question;
use bayescope_schema::MAX_CATEGORIES;

use crate::datasets::PENGUIN_SPECIES;
use crate::keys;
use crate::univariate::plots::category_counts::{self, CategoryCountPlot};
use crate::univariate::plots::marginal::MarginalPlot;
use crate::univariate::plots::simplex::DirichletPlot;
use crate::univariate::plots::{self as univariate, UnivariateConfig, UnivariateView, handles};

const MAX_K: u32 = MAX_CATEGORIES as u32;

pub static DEMO: Demo = Demo {
    id: "categorical",
    link_code: 2,
    version1_parameter_ids: crate::version1::CATEGORICAL,
    parameters: with_question![
        &["quantity.proportion"],
        Parameter::new(keys::CATEGORY_COUNT, Group::Model, Domain::Integer(2, MAX_K), &[3.0])
            .visible_when(|settings| settings.is_simulated)
            .primary(),
        Parameter::new(keys::PRIOR_LEVEL, Group::Prior, Domain::Shape(0.1, 1000.0), &[1.0]).primary(),
        Parameter::new(keys::PRIOR_ALPHA, Group::Prior, Domain::Shape(0.1, 1000.0), &[1.0; 3])
            .length(Length::Of(keys::CATEGORY_COUNT)),
        Parameter::new(keys::TRUE_PROPORTIONS, Group::Truth, Domain::Probability, &[0.3, 0.5, 0.2])
            .length(Length::Of(keys::CATEGORY_COUNT)),
        Parameter::sample_size(&[100.0]),
        Parameter::seed(&[1.0]),
        Parameter::FIXED_DOMAIN,
        // The category whose marginal is shown, which a click on its bar chooses.
        Parameter::new(keys::FOCUS, Group::View, Domain::Integer(0, MAX_K - 1), &[0.0]).visible_when(|_| false),
        Parameter::FREE_HEIGHT,
        Parameter::reference_prior(set_reference_prior),
        Parameter::LIKELIHOOD,
    ],
    presets: &[
        Preset::new(
            "wrong-prior",
            &[
                (keys::PRIOR_LEVEL, &[20.0]),
                (keys::PRIOR_ALPHA, &[6.0, 6.0, 48.0]),
                (keys::SAMPLE_SIZE, &[2000.0]),
                (keys::FIXED_DOMAIN, &[1.0]),
                (keys::FREE_HEIGHT, &[1.0]),
            ],
        ),
        Preset::new(
            "never-seen",
            &[
                (keys::CATEGORY_COUNT, &[8.0]),
                (keys::TRUE_PROPORTIONS, &[0.36, 0.24, 0.15, 0.1, 0.06, 0.04, 0.03, 0.02]),
                (keys::SAMPLE_SIZE, &[20.0]),
                (keys::SEED, &[8.0]),
                (keys::FOCUS, &[7.0]),
            ],
        ),
        Preset::new("penguins", &[(keys::FIXED_DOMAIN, &[1.0]), (keys::FREE_HEIGHT, &[1.0])])
            .with_builtin_dataset(&PENGUIN_SPECIES),
    ],
    data: Some(DataConfig {
        schema: DataSchema::univariate(DataKind::Category),
        builtin_datasets: &[&PENGUIN_SPECIES],
        simulate_data: |settings| univariate::simulate_data(settings, read_true_distribution),
        scale_prior_to_data,
        search_prior: None,
        is_sequential: true,
    }),
    update_dependents: update_dependent_settings,
    create_animation,
};

static CONFIG: UnivariateConfig =
    UnivariateConfig { truth: read_true_distribution, draw: draw_frame, quantities: list_quantities };

fn read_true_distribution(settings: &Settings) -> Result<Distribution, Message> {
    Ok(Categorical::new(settings.proportions(keys::TRUE_PROPORTIONS)?)?.into())
}

fn scale_prior_to_data(settings: &mut Settings, data: &Dataset) {
    settings
        .set_unchecked(keys::CATEGORY_COUNT, &[(data.extent(0).max + 1.0).max(data.categories.len() as f64).max(2.0)]);
    let category_count = settings.integer(keys::CATEGORY_COUNT);
    let concentration = round::to_significant_digits(default_prior::choose_dirichlet_concentration(category_count), 2);
    settings.set_unchecked(keys::PRIOR_LEVEL, &[concentration]);
    settings.set_unchecked(keys::PRIOR_ALPHA, &vec![concentration; category_count]);
}

/// Jeffreys's prior.
fn set_reference_prior(settings: &mut Settings, _: &Dataset) {
    settings.set_unchecked(keys::PRIOR_LEVEL, &[0.5]);
    settings.set_unchecked(keys::PRIOR_ALPHA, &vec![0.5; settings.integer(keys::CATEGORY_COUNT)]);
}

/// `prior-level` is the mean of α: setting it scales every entry.
fn update_dependent_settings(settings: &mut Settings, key: Option<ParameterKey>) {
    let alpha = settings.numbers(keys::PRIOR_ALPHA).to_vec();
    let mean = alpha.iter().sum::<f64>() / alpha.len() as f64;
    if key == Some(keys::PRIOR_LEVEL) {
        let level = settings.number(keys::PRIOR_LEVEL);
        for (index, alpha) in alpha.iter().enumerate() {
            settings.set_clamped(keys::PRIOR_ALPHA, index, round::to_significant_digits(alpha / mean * level, 6));
        }
    } else {
        settings.set_clamped(keys::PRIOR_LEVEL, 0, round::to_significant_digits(mean, 6));
    }
}

/// Sets the true proportion of `category`, and rescales the others to keep their ratios.
fn set_true_proportion(settings: &mut Settings, category: usize, proportion: f64) {
    let weights = settings.numbers(keys::TRUE_PROPORTIONS).to_vec();
    let other_total = weights.iter().sum::<f64>() - weights.get(category).copied().unwrap_or_default();
    for (index, weight) in weights.iter().enumerate() {
        let fraction = if other_total > 1e-9 { weight / other_total } else { 1.0 / (weights.len() - 1) as f64 };
        let value = if index == category { proportion } else { fraction * (1.0 - proportion) };
        settings.set_clamped(keys::TRUE_PROPORTIONS, index, round::to_resolution(value, 1e-4));
    }
}

fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let prior = Dirichlet::new(input.settings.numbers(keys::PRIOR_ALPHA).to_vec())?;
    univariate::create_animation(input, CategoricalModel::new(prior), &CONFIG)
}

fn list_quantities(update: &Update, data: &Dataset) -> Result<Vec<Quantity>, Message> {
    let posterior = expect_family!(Dirichlet, &update.posterior);
    let create_quantity = |category: usize| {
        let label = Message::new("quantity.proportion-of").with_argument(data.category_name(category));
        Quantity::new("quantity.proportion", label, posterior.marginal(category)).with_index(category)
    };
    Ok((0..posterior.alpha().len()).map(create_quantity).collect())
}

fn draw_frame(view: &UnivariateView) -> Result<Frame, Message> {
    let snapshot = view.snapshot;
    let alpha = snapshot.settings.numbers(keys::PRIOR_ALPHA);
    let posterior = expect_family!(Dirichlet, &snapshot.at_step.posterior);
    let count_plot = CategoryCountPlot::new(view, alpha.len());
    let names = count_plot.names();
    let means = posterior.mean();
    let counts = compute_likelihood_counts(view, &count_plot);

    let max_count = Message::numbers("label.count", &[Interval::from_values(&count_plot.counts).max]);
    let mut caption =
        format_argmax_caption(["caption.tally", "caption.tally-tied"], max_count, &count_plot.counts, &names);
    caption.args.push(MessageArgument::Number(view.n()));
    let data = count_plot.draw_data_panel(caption);
    let posterior_panel = DirichletPlot {
        view,
        count_plot: &count_plot,
        posterior: expect_family!(Dirichlet, &snapshot.interpolated.posterior),
        likelihood: counts
            .as_ref()
            .and_then(|counts| Dirichlet::new(counts.iter().map(|count| count + 1.0).collect()).ok()),
    }
    .draw_panel(posterior);
    let mut predictive = count_plot.draw_predictive_panel(keys::TRUE_PROPORTIONS, set_true_proportion)?;
    let max_probability = Message::probability(Interval::from_values(&means).max);
    predictive.caption = format_argmax_caption(["caption.next", "caption.next-tied"], max_probability, &means, &names);
    predictive.set_click_parameter(keys::FOCUS);
    let panels = vec![
        data,
        posterior_panel,
        predictive,
        draw_prior_panel(&count_plot, alpha),
        draw_marginal_panel(view, &count_plot, counts.as_deref())?,
    ];
    let mut frame = Frame { panels, ..Frame::default() };

    for (category, name) in names.into_iter().enumerate() {
        let estimate = view.format_estimate(&posterior.marginal(category));
        frame.add_readout(Message::new("readout.proportion-of").with_argument(name), estimate);
    }
    frame.add_equation("equation.posterior", [&count_plot.counts, alpha, posterior.alpha()].map(Slot::vector).into());
    frame.add_equation("equation.predictive", vec![Slot::number(posterior.total()), Slot::vector(&means)]);
    Ok(frame)
}

/// The first of `keys` with `value` and the name of the argmax of `values`, or the second key for a tie.
fn format_argmax_caption(keys: [&'static str; 2], value: Message, values: &[f64], names: &[Message]) -> Message {
    let max = Interval::from_values(values).max;
    let mut argmax_names = values.iter().zip(names).filter(|&(&value, _)| value == max).map(|(_, name)| name);
    let name = argmax_names.next().cloned().unwrap_or_default();
    Message::new(keys[usize::from(argmax_names.next().is_some())]).with_argument(value).with_argument(name)
}

/// The counts that the plotted likelihood depends on, if it is shown.
fn compute_likelihood_counts(view: &UnivariateView, count_plot: &CategoryCountPlot) -> Option<Vec<f64>> {
    view.snapshot.likelihood_moments()?;
    let mut counts = count_plot.counts.clone();
    if let Some(point) = view.snapshot.latest_point() {
        counts[point[0] as usize] -= 1.0 - view.snapshot.step_fraction;
    }
    Some(counts)
}

/// Under a Dirichlet prior, one proportion's likelihood is the binomial one of its count in `likelihood_counts`.
fn draw_marginal_panel(
    view: &UnivariateView,
    count_plot: &CategoryCountPlot,
    likelihood_counts: Option<&[f64]>,
) -> Result<Panel, Message> {
    let category_count = count_plot.counts.len();
    let focus = view.snapshot.settings.integer(keys::FOCUS).min(category_count - 1);
    let proportion = MarginalPlot {
        id: "marginal",
        titles: ["panel.marginal"; 2],
        axis: Message::new("readout.proportion-of").with_argument(view.snapshot.data.category_name(focus)),
        marginal: &|distribution| match distribution {
            Distribution::Dirichlet(dirichlet) if dirichlet.alpha().len() == category_count => {
                Some(dirichlet.marginal(focus).into())
            }
            _ => None,
        },
        truth: count_plot.truth.as_ref().map(|truth| truth[focus]),
        estimate: (count_plot.sample_proportion(focus), "legend.sample-share"),
        likelihood: likelihood_counts.and_then(|counts| {
            Some(Beta::new(counts[focus] + 1.0, counts.iter().sum::<f64>() - counts[focus] + 1.0).ok()?.into())
        }),
    };
    let mut panel = proportion.draw_posterior_panel(view, PanelKind::Minor)?;
    panel.caption.key = "caption.marginal";
    Ok(panel)
}

/// α as pseudo-counts.
fn draw_prior_panel(count_plot: &CategoryCountPlot, alpha: &[f64]) -> Panel {
    let y = Interval::new(0.0, (1.6 * Interval::from_values(alpha).max).max(5.0));
    let mut panel = count_plot.create_panel("prior", PanelKind::Minor, "panel.prior-counts", y, "axis.alpha");
    panel.add_bin_bars(count_plot.binning, alpha, Style::PRIOR.opacity(0.5));
    if category_counts::has_column_width(&panel, category_counts::MIN_HANDLE_COLUMN_PIXELS) {
        for (category, &height) in alpha.iter().enumerate() {
            let on_drag = move |settings: &mut Settings, [_, y]: [f64; 2]| {
                handles::set_positive(settings, keys::PRIOR_ALPHA, category, y);
            };
            panel.add_custom_handle(keys::PRIOR_ALPHA, [category as f64, height], ColorRole::Prior, Rc::new(on_drag));
        }
    }
    category_counts::set_bar_tooltip(&mut panel, "probe.alpha", alpha.to_vec());
    panel.caption = Message::numbers("caption.prior-counts", &[alpha.iter().sum()]);
    panel
}
