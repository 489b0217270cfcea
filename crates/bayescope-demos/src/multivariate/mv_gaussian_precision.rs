//! 3.4.2: a multivariate Gaussian's precision matrix, when its mean is known.

use bayescope::Update;
use bayescope::{Distribution, MvGaussian, MvGaussianPrecisionModel, Wishart, default_prior};
use bayescope_scene::conjugate::estimates::{estimate_covariance, estimate_mean, set_rounded_matrix};
use bayescope_scene::conjugate::{self, ConjugateDemo, PosteriorSnapshot};
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{Animation, AnimationInput, Demo, Preset};
use bayescope_scene::frame::{ColorRole, Frame};
use bayescope_scene::message::Message;
use bayescope_scene::metadata::Group;
use bayescope_scene::parameter::declaration::{Domain, Length, Parameter};
use bayescope_scene::parameter::settings::{MatrixForm, Settings};
use bayescope_scene::plot::RenderContext;
use bayescope_scene::question::Quantity;
use bayescope_scene::with_question;

use crate::conversions;
use crate::datasets::PENGUINS;
use crate::keys;
use crate::multivariate::plots::covariance::{self, CovariancePlot};
use crate::multivariate::plots::{self as multivariate, MultivariateView};

pub static DEMO: Demo = Demo {
    id: "mv-gaussian-precision",
    link_code: 8,
    version1_parameter_ids: crate::version1::MV_GAUSSIAN_PRECISION,
    parameters: with_question![
        &["quantity.sd", "quantity.next"],
        covariance::DOF,
        covariance::SCALE.primary(),
        Parameter::new(keys::MEAN, Group::Model, Domain::Location, &[25.0, 50.0]).length(Length::Dimension),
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
            &[
                (keys::PRIOR_DOF, &[100.0]),
                (keys::PRIOR_SCALE, &[1.0, 40_000.0, 54_000.0, 90_000.0]),
                (keys::SAMPLE_SIZE, &[3000.0]),
            ],
        ),
        Preset::new("outlier", &[]).with_points(&[(20, &[225.0, 250.0])]),
        Preset::new("penguins", &[(keys::X_COLUMN, &[2.0]), (keys::Y_COLUMN, &[3.0])]).with_builtin_dataset(&PENGUINS),
    ],
    data: Some(covariance::declare_data(
        |settings| covariance::simulate_data(settings, keys::MEAN),
        scale_prior_to_data,
    )),
    update_dependents: |_, _| (),
    create_animation,
};

/// A weak prior that expects the data's covariance about the "known" mean, which is their own unless the user set it.
fn scale_prior_to_data(settings: &mut Settings, data: &Dataset) {
    let Some(covariance) = estimate_covariance(data) else { return };
    settings.set_unchecked(keys::MEAN, &estimate_mean(data, &covariance));
    let shape = covariance::set_default_dof(settings, data);
    let scatter = if settings.is_user_set(keys::MEAN) {
        let offset = |(column, mean): (usize, &f64)| data.location_and_scale(column).0 - mean;
        let offsets: Vec<_> = settings.numbers(keys::MEAN).iter().enumerate().map(offset).collect();
        covariance.add_outer_product(1.0, &offsets).scaled(2.0 * shape)
    } else {
        covariance.scaled(default_prior::calibrate_scatter_about_sample_mean(shape))
    };
    set_rounded_matrix(settings, keys::PRIOR_SCALE, &scatter, MatrixForm::Inverse);
}

/// A prior under which each column's precision has Jeffreys's prior 1 / λ, approximately.
fn set_reference_prior(settings: &mut Settings, data: &Dataset) {
    let Some(covariance) = estimate_covariance(data) else { return };
    covariance::set_reference_dof(settings);
    let scatter = covariance.scaled(2.0 * conversions::NEGLIGIBLE_SHAPE);
    set_rounded_matrix(settings, keys::PRIOR_SCALE, &scatter, MatrixForm::Inverse);
}

fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let settings = input.settings;
    let prior =
        Wishart::new(settings.number(keys::PRIOR_DOF), settings.matrix(keys::PRIOR_SCALE, 0, MatrixForm::Declared)?)?;
    let model = MvGaussianPrecisionModel::new(settings.numbers(keys::MEAN).to_vec(), prior)?;
    let truth = settings.is_simulated.then(|| covariance::read_true_distribution(settings, keys::MEAN)).transpose()?;
    conjugate::create_animation(input, model, Box::new(PrecisionDemo { truth }))
}

struct PrecisionDemo {
    truth: Option<MvGaussian>,
}

impl ConjugateDemo for PrecisionDemo {
    fn draw(&self, snapshot: &PosteriorSnapshot, context: &RenderContext) -> Result<Frame, Message> {
        let truth = self.truth.as_ref();
        let view = MultivariateView::new(snapshot, context, truth)?;
        let covariance_plot = CovariancePlot { snapshot, context, view: &view, truth };
        let ellipses = covariance_plot
            .draw_ellipse_panel(keys::MEAN, if truth.is_some() { ColorRole::Truth } else { ColorRole::Text })?;
        let panels = vec![covariance_plot.draw_data_panel(keys::MEAN), ellipses, view.draw_predictive_panel()];
        let mut frame = Frame { panels, ..Frame::default() };
        for (name, &mean) in snapshot.data.names.iter().zip(snapshot.settings.numbers(keys::MEAN)) {
            frame.add_readout(
                Message::new("readout.known-mean-of").with_argument(name.clone()),
                Message::numbers("unrounded", &[mean]),
            );
        }
        covariance_plot.add_deviations(&mut frame)?;
        covariance_plot.add_equations(&mut frame)?;
        Ok(frame)
    }

    fn quantities(&self, update: &Update, _: &Settings, data: &Dataset) -> Result<Vec<Quantity>, Message> {
        let mut quantities = Vec::new();
        covariance::add_quantities(&mut quantities, update, data)?;
        Ok(quantities)
    }

    fn divergence(&self, predictive: &Distribution) -> Option<f64> {
        covariance::divergence(self.truth.as_ref()?, predictive)
    }
}
