//! 3.4.1: a multivariate Gaussian's mean, when its covariance is known.

use bayescope::Statistic;
use bayescope::{Distribution, MvGaussian, MvGaussianMeanModel, Update, default_prior};
use bayescope_scene::conjugate::estimates::{estimate_covariance, estimate_mean, set_rounded_matrix};
use bayescope_scene::conjugate::{self, ConjugateDemo, PosteriorSnapshot, expect_family};
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{Animation, AnimationInput, DataConfig, Demo, Preset};
use bayescope_scene::frame::{ColorRole, Frame, MarkVariant, Shape, Slot, Style};
use bayescope_scene::message::Message;
use bayescope_scene::metadata::{DataSchema, Group};
use bayescope_scene::parameter::declaration::{Domain, Length, Parameter};
use bayescope_scene::parameter::settings::{MatrixForm, Settings};
use bayescope_scene::plot::{EllipticalContours, RenderContext};
use bayescope_scene::question::Quantity;
use bayescope_scene::with_question;

use crate::conversions;
use crate::datasets::{OLD_FAITHFUL, PENGUINS};
use crate::keys;
use crate::multivariate::plots::{self as multivariate, MultivariateView};

bayescope_scene::parameter_keys! {
    OVERLAY = "overlay",
}

const PRIOR_COVARIANCE: Parameter =
    Parameter::new(keys::PRIOR_COVARIANCE, Group::Prior, Domain::Matrix, &[0.0, 1e4, 0.0, 1e4])
        .length(Length::Dimension)
        .primary();

pub static DEMO: Demo = Demo {
    id: "mv-gaussian-mean",
    link_code: 7,
    version1_parameter_ids: crate::version1::MV_GAUSSIAN_MEAN,
    parameters: with_question![
        &["quantity.mean", "quantity.next"],
        Parameter::new(keys::PRIOR_MEAN, Group::Prior, Domain::Location, &[0.0, 0.0])
            .length(Length::Dimension)
            .primary(),
        PRIOR_COVARIANCE,
        Parameter::new(keys::COVARIANCE, Group::Model, Domain::Matrix, &[0.0, 900.0, -100.0, 400.0])
            .length(Length::Dimension),
        Parameter::new(keys::TRUE_MEAN, Group::Truth, Domain::Location, &[25.0, 50.0]),
        Parameter::sample_size(&[300.0]),
        Parameter::seed(&[1.0]),
        Parameter::PLOTTED_COLUMNS[0],
        Parameter::PLOTTED_COLUMNS[1],
        multivariate::DATA_AS,
        multivariate::GUIDES,
        Parameter::FIXED_DOMAIN,
        multivariate::LEVELS,
        Parameter::toggle(OVERLAY, false),
        conversions::declare_sds_of_covariance(conversions::PRIOR_SD, PRIOR_COVARIANCE),
        Parameter::reference_prior(set_reference_prior),
        Parameter::LIKELIHOOD.visible_when(|settings| settings.dimension == 2),
    ],
    presets: &[
        Preset::new(
            "wrong-prior",
            &[
                (keys::PRIOR_MEAN, &[-40.0, 10.0]),
                (keys::PRIOR_COVARIANCE, &[0.0, 25.0, 0.0, 25.0]),
                (keys::SAMPLE_SIZE, &[1000.0]),
                (keys::FIXED_DOMAIN, &[1.0]),
            ],
        ),
        Preset::new("outlier", &[(keys::SAMPLE_SIZE, &[60.0])]).with_points(&[(10, &[300.0, 220.0])]),
        Preset::new("old-faithful", &[]).with_builtin_dataset(&OLD_FAITHFUL),
    ],
    data: Some(DataConfig {
        schema: DataSchema::multivariate(2),
        builtin_datasets: &[&OLD_FAITHFUL, &PENGUINS],
        simulate_data: |settings| Ok(multivariate::simulate_data(settings, &read_true_distribution(settings)?)),
        scale_prior_to_data,
        search_prior: None,
        is_sequential: true,
    }),
    update_dependents: |_, _| (),
    create_animation,
};

fn read_true_distribution(settings: &Settings) -> Result<MvGaussian, Message> {
    Ok(MvGaussian::new(
        settings.numbers(keys::TRUE_MEAN).to_vec(),
        settings.matrix(keys::COVARIANCE, 0, MatrixForm::Inverse)?,
    )?)
}

/// The "known" covariance is estimated from the data, and widened so that each mean's 95 % interval is Student's.
fn scale_prior_to_data(settings: &mut Settings, data: &Dataset) {
    let Some(covariance) = estimate_covariance(data) else { return };
    settings.set_unchecked(keys::PRIOR_MEAN, &estimate_mean(data, &covariance));
    let known_covariance = covariance.scaled(default_prior::calibrate_known_variance(data.row_count()));
    set_rounded_matrix(settings, keys::COVARIANCE, &known_covariance, MatrixForm::Declared);
    set_prior_weight(settings, default_prior::MEAN_WEIGHT);
}

/// A flat prior, approximated by a Gaussian of negligible weight at the data's mean.
fn set_reference_prior(settings: &mut Settings, data: &Dataset) {
    settings.set_unchecked(keys::PRIOR_MEAN, &data.rounded_mean());
    set_prior_weight(settings, conversions::NEGLIGIBLE_WEIGHT);
}

/// Sets the prior covariance to that of the mean of `weight` observations.
fn set_prior_weight(settings: &mut Settings, weight: f64) {
    if let Ok(known_covariance) = settings.matrix(keys::COVARIANCE, 0, MatrixForm::Declared) {
        set_rounded_matrix(
            settings,
            keys::PRIOR_COVARIANCE,
            &known_covariance.scaled(weight.recip()),
            MatrixForm::Declared,
        );
    }
}

fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let settings = input.settings;
    let prior = MvGaussian::new(
        settings.numbers(keys::PRIOR_MEAN).to_vec(),
        settings.matrix(keys::PRIOR_COVARIANCE, 0, MatrixForm::Inverse)?,
    )?;
    let model = MvGaussianMeanModel::new(settings.matrix(keys::COVARIANCE, 0, MatrixForm::Inverse)?, prior)?;
    let truth = settings.is_simulated.then(|| read_true_distribution(settings)).transpose()?;
    conjugate::create_animation(input, model.clone(), Box::new(MeanDemo { model, truth }))
}

struct MeanDemo {
    model: MvGaussianMeanModel,
    truth: Option<MvGaussian>,
}

impl ConjugateDemo for MeanDemo {
    fn draw(&self, snapshot: &PosteriorSnapshot, context: &RenderContext) -> Result<Frame, Message> {
        let view = MultivariateView::new(snapshot, context, self.truth.as_ref())?;
        let prior = EllipticalContours::gaussian(expect_family!(MvGaussian, &snapshot.model.prior()), view.pair);
        let mut data = view.draw_data_panel(keys::TRUE_MEAN);
        if self.truth.is_some() {
            // With real data the prior mean is among the points, where its handle would hide them.
            view.add_handle(&mut data, keys::PRIOR_MEAN, prior.center(), ColorRole::Prior);
            data.add_legend_entry(Shape::Dots, Style::PRIOR.variant(MarkVariant::Ring).size(4.5), "legend.prior-mean");
        }
        // With more columns, the plotted marginals of the prior and the likelihood do not multiply to the posterior's.
        let likelihood =
            snapshot.likelihood_moments().filter(|_| snapshot.settings.dimension == 2).and_then(|moments| {
                MvGaussian::new(moments.mean().to_vec(), self.model.precision().scaled(moments.weight())).ok()
            });
        let posterior =
            view.draw_mean_panel(&|update| Some(update.posterior.clone()), likelihood.as_ref(), keys::PRIOR_MEAN)?;
        let mut predictive = view.draw_predictive_panel();
        if snapshot.settings.is_enabled(OVERLAY) {
            view.add_mean_overlay(&mut predictive);
        }
        let panels = vec![data, posterior, predictive, view.draw_prior_panel(&prior, keys::PRIOR_MEAN)];
        let mut frame = Frame { panels, ..Frame::default() };

        for (distribution, label) in
            [(&snapshot.at_step.posterior, "readout.mean-of"), (&snapshot.at_step.predictive, "readout.next-of")]
        {
            let distribution = expect_family!(MvGaussian, distribution);
            for (column, name) in snapshot.data.names.iter().enumerate() {
                frame.add_readout(
                    Message::new(label).with_argument(name.clone()),
                    snapshot.interval_rule().format_estimate(&distribution.coordinate(column)),
                );
            }
        }
        self.add_equations(&mut frame, snapshot)?;
        Ok(frame)
    }

    fn quantities(&self, update: &Update, _: &Settings, data: &Dataset) -> Result<Vec<Quantity>, Message> {
        let mut quantities = Vec::new();
        let mean = expect_family!(MvGaussian, &update.posterior);
        multivariate::add_column_quantities(&mut quantities, data, &|column, name| {
            Quantity::new("quantity.mean", multivariate::format_mean_label(name), mean.coordinate(column))
        });
        let predictive = expect_family!(MvGaussian, &update.predictive);
        multivariate::add_column_quantities(&mut quantities, data, &|column, name| {
            Quantity::next_value(name, predictive.coordinate(column))
        });
        Ok(quantities)
    }

    fn divergence(&self, predictive: &Distribution) -> Option<f64> {
        let Distribution::MvGaussian(predictive) = predictive else { return None };
        Some(bayescope::divergence::gaussians(self.truth.as_ref()?, predictive))
    }
}

impl MeanDemo {
    fn add_equations(&self, frame: &mut Frame, snapshot: &PosteriorSnapshot) -> Result<(), Message> {
        let n = snapshot.n as f64;
        let batch = &snapshot.at_step;
        let sequential = &self.compute_sequential_update(snapshot)?;
        let sum: Vec<f64> = snapshot.moments.mean().iter().map(|mean| n * mean).collect();
        for (key, distribution, data) in [
            ("equation.posterior-batch", &batch.posterior, sum),
            ("equation.posterior-single", &sequential.posterior, snapshot.latest_point().unwrap_or_default()),
            ("equation.predictive-batch", &batch.predictive, Vec::new()),
            ("equation.predictive-single", &sequential.predictive, Vec::new()),
        ] {
            let distribution = expect_family!(MvGaussian, distribution);
            frame.add_equation(
                key,
                vec![
                    Slot::matrix(distribution.precision()),
                    Slot::vector(distribution.mean()),
                    Slot::number(n),
                    Slot::vector(&data),
                ],
            );
        }
        Ok(())
    }

    /// The previous posterior updated by the latest point alone, which must equal the batch update.
    fn compute_sequential_update(&self, snapshot: &PosteriorSnapshot) -> Result<Update, Message> {
        let previous_posterior =
            expect_family!(MvGaussian, snapshot.update_at(snapshot.n.saturating_sub(1))?.posterior);
        let mut updater =
            conjugate::create_updater(MvGaussianMeanModel::new(self.model.precision().clone(), previous_posterior)?);
        if let Some(point) = &snapshot.latest_point() {
            updater.add(point, 1.0);
        }
        Ok(updater.compute_update()?)
    }
}
