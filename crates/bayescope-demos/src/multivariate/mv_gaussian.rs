//! 3.4.3: a multivariate Gaussian's mean and precision matrix together.

use bayescope::{Distribution, GaussianWishart, MvGaussian, MvGaussianModel, Update, default_prior};
use bayescope_scene::conjugate::estimates::{estimate_covariance, estimate_mean, set_rounded_matrix};
use bayescope_scene::conjugate::{self, ConjugateDemo, PosteriorSnapshot, expect_family};
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{Animation, AnimationInput, Demo, Preset};
use bayescope_scene::frame::{ColorRole, Frame, Slot};
use bayescope_scene::message::Message;
use bayescope_scene::metadata::Group;
use bayescope_scene::parameter::declaration::{Domain, Length, Parameter};
use bayescope_scene::parameter::settings::{MatrixForm, Settings};
use bayescope_scene::plot::RenderContext;
use bayescope_scene::question::Quantity;
use bayescope_scene::with_question;

use crate::conversions;
use crate::datasets::OLD_FAITHFUL;
use crate::keys;
use crate::multivariate::plots::covariance::{self, CovariancePlot};
use crate::multivariate::plots::{self as multivariate, MultivariateView};

pub static DEMO: Demo = Demo {
    id: "mv-gaussian",
    link_code: 9,
    version1_parameter_ids: crate::version1::MV_GAUSSIAN,
    parameters: with_question![
        &["quantity.mean", "quantity.sd", "quantity.next"],
        Parameter::new(keys::PRIOR_MEAN, Group::Prior, Domain::Location, &[0.0, 0.0])
            .length(Length::Dimension)
            .primary(),
        Parameter::new(keys::PRIOR_BETA, Group::Prior, Domain::Shape(0.001, 1000.0), &[0.1]).primary(),
        covariance::DOF,
        covariance::SCALE,
        Parameter::new(keys::TRUE_MEAN, Group::Truth, Domain::Location, &[25.0, 50.0]),
        covariance::TRUE_COVARIANCE,
        Parameter::sample_size(&[100.0]),
        Parameter::seed(&[1.0]),
        Parameter::PLOTTED_COLUMNS[0],
        Parameter::PLOTTED_COLUMNS[1],
        multivariate::DATA_AS,
        Parameter::toggle(keys::GUIDES, false),
        Parameter::FIXED_DOMAIN,
        multivariate::LEVELS,
        Parameter::reference_prior(set_reference_prior),
    ],
    presets: &[
        Preset::new(
            "wrong-prior",
            &[(keys::PRIOR_MEAN, &[-100.0, -60.0]), (keys::PRIOR_BETA, &[20.0]), (keys::SAMPLE_SIZE, &[2000.0])],
        ),
        Preset::new("outlier", &[(keys::SAMPLE_SIZE, &[60.0])]).with_points(&[(10, &[300.0, 220.0])]),
        Preset::new("old-faithful", &[]).with_builtin_dataset(&OLD_FAITHFUL),
    ],
    data: Some(covariance::declare_data(
        |settings| covariance::simulate_data(settings, keys::TRUE_MEAN),
        scale_prior_to_data,
    )),
    update_dependents: |_, _| (),
    create_animation,
};

/// A weak prior with the data's correlations, under which each mean's 95 % interval is Student's.
fn scale_prior_to_data(settings: &mut Settings, data: &Dataset) {
    let shape = covariance::set_default_dof(settings, data);
    set_calibrated_prior(settings, data, shape);
}

/// A prior with no weight on the precision, under which each mean's 95 % interval is Student's too.
fn set_reference_prior(settings: &mut Settings, data: &Dataset) {
    covariance::set_reference_dof(settings);
    set_calibrated_prior(settings, data, conversions::NEGLIGIBLE_SHAPE);
}

/// `shape` is that of the gamma prior over each column's precision.
fn set_calibrated_prior(settings: &mut Settings, data: &Dataset, shape: f64) {
    let Some(covariance) = estimate_covariance(data) else { return };
    settings.set_unchecked(keys::PRIOR_MEAN, &estimate_mean(data, &covariance));
    settings.set_unchecked(keys::PRIOR_BETA, &[default_prior::MEAN_WEIGHT]);
    let scatter = covariance.scaled(default_prior::calibrate_prior_scatter(data.row_count(), shape));
    set_rounded_matrix(settings, keys::PRIOR_SCALE, &scatter, MatrixForm::Inverse);
}

pub fn read_prior(settings: &Settings) -> Result<GaussianWishart, Message> {
    Ok(GaussianWishart::new(
        settings.numbers(keys::PRIOR_MEAN).to_vec(),
        settings.number(keys::PRIOR_BETA),
        settings.number(keys::PRIOR_DOF),
        settings.matrix(keys::PRIOR_SCALE, 0, MatrixForm::Declared)?,
    )?)
}

fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let settings = input.settings;
    let prior = read_prior(input.settings)?;
    let truth =
        settings.is_simulated.then(|| covariance::read_true_distribution(settings, keys::TRUE_MEAN)).transpose()?;
    conjugate::create_animation(input, MvGaussianModel::new(prior), Box::new(JointDemo { truth }))
}

fn mean_marginal(update: &Update) -> Option<Distribution> {
    let Distribution::GaussianWishart(joint) = &update.posterior else { return None };
    Some(joint.mean_marginal().into())
}

struct JointDemo {
    truth: Option<MvGaussian>,
}

impl ConjugateDemo for JointDemo {
    fn draw(&self, snapshot: &PosteriorSnapshot, context: &RenderContext) -> Result<Frame, Message> {
        let truth = self.truth.as_ref();
        let view = MultivariateView::new(snapshot, context, truth)?;
        let covariance_plot = CovariancePlot { snapshot, context, view: &view, truth };
        let panels = vec![
            covariance_plot.draw_data_panel(keys::TRUE_MEAN),
            view.draw_mean_panel(&mean_marginal, None, keys::PRIOR_MEAN)?,
            covariance_plot.draw_ellipse_panel(keys::PRIOR_MEAN, ColorRole::Prior)?,
            view.draw_predictive_panel(),
        ];
        let mut frame = Frame { panels, ..Frame::default() };

        let posterior = expect_family!(GaussianWishart, &snapshot.at_step.posterior);
        let mean = posterior.mean_marginal();
        for (column, name) in snapshot.data.names.iter().enumerate() {
            frame.add_readout(
                Message::new("readout.mean-of").with_argument(name.clone()),
                snapshot.interval_rule().format_estimate(&mean.coordinate(column)),
            );
        }
        covariance_plot.add_deviations(&mut frame)?;
        let slots = vec![Slot::number(snapshot.n as f64), Slot::number(posterior.beta()), Slot::vector(mean.mean())];
        frame.add_equation("equation.mean", slots);
        covariance_plot.add_equations(&mut frame)?;
        Ok(frame)
    }

    fn quantities(&self, update: &Update, _: &Settings, data: &Dataset) -> Result<Vec<Quantity>, Message> {
        let mut quantities = Vec::new();
        let mean = expect_family!(GaussianWishart, &update.posterior).mean_marginal();
        multivariate::add_column_quantities(&mut quantities, data, &|column, name| {
            Quantity::new("quantity.mean", multivariate::format_mean_label(name), mean.coordinate(column))
        });
        covariance::add_quantities(&mut quantities, update, data)?;
        Ok(quantities)
    }

    fn divergence(&self, predictive: &Distribution) -> Option<f64> {
        covariance::divergence(self.truth.as_ref()?, predictive)
    }
}
