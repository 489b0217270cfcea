//! 3.5: the weights of a polynomial regression, and the choice of their number by evidence.

use std::f64::consts::TAU;
use std::rc::Rc;

use bayescope::default_prior::{RegressionConstraints, RegressionHyperparameters};
use bayescope::plain::Plain;
use bayescope::{
    Basis, Conjugate, Distribution, Gaussian, LinearRegressionModel, MvGaussian, PositiveDefinite, Univariate, Update,
};
use bayescope_scene::conjugate::{self, ConjugateDemo, PosteriorSnapshot, expect_family};
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::demo::{Animation, AnimationInput, DataConfig, Demo, Preset};
use bayescope_scene::frame::{Frame, Slot};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;
use bayescope_scene::metadata::{DataSchema, Group};
use bayescope_scene::parameter::declaration::{Domain, Length, Parameter};
use bayescope_scene::parameter::key::{self, ParameterKey};
use bayescope_scene::parameter::settings::{MatrixForm, Settings};
use bayescope_scene::plot::RenderContext;
use bayescope_scene::question::{Quantity, QuantitySource};
use bayescope_scene::results::ResultValue;
use bayescope_scene::with_question;
use bayescope_scene::{random, round};

use crate::conversions;
use crate::datasets::{DISCOVERIES_BY_YEAR, OLD_FAITHFUL, STOPPING_DISTANCE};
use crate::keys;
use crate::regression::plots::curves::{CurvePlot, MAX_SIMULATED_X, TrueCurve, format_prediction_at};
use crate::regression::plots::evidence::{EvidenceByDegree, MIN_COMPARED_SIZES};
use crate::regression::plots::weights::{WeightPlot, select_display_basis};

bayescope_scene::parameter_keys! {
    PREDICT_AT = "predict-at",
}

/// Within the limits of a matrix parameter.
const MAX_VARIANCE: f64 = 1e209;
const CUBIC_RANGE: &[f64] = &[-3.0, 3.0];
const SINE_RANGE: &[f64] = &[0.0, TAU];
const WEIGHT: Domain = Domain::Index { count: keys::WEIGHT_COUNT, name: "option.weight" };

/// Ten points of a sine, on a seed for which the evidence prefers four weights.
macro_rules! sine_preset {
    ($id:literal, $size:literal) => {
        Preset::new(
            $id,
            &[
                (keys::WEIGHT_COUNT, &[$size]),
                (keys::PRIOR_PRECISION, &[0.0, 1.0]),
                (keys::NOISE, &[0.0, 0.1]),
                (keys::CURVE, &[1.0]),
                (keys::RANGE, SINE_RANGE),
                (keys::SAMPLE_SIZE, &[10.0]),
                (keys::SEED, &[8.0]),
            ],
        )
    };
}

// These two are matrices of one entry, so that either a precision or a variance can be typed.
const PRIOR_PRECISION: Parameter = Parameter::new(keys::PRIOR_PRECISION, Group::Prior, Domain::Matrix, &[0.0, 0.01])
    .length(Length::Fixed(1))
    .primary();
const NOISE: Parameter =
    Parameter::new(keys::NOISE, Group::Model, Domain::Matrix, &[0.0, 2.25]).length(Length::Fixed(1));

pub static DEMO: Demo = Demo {
    id: "linear-regression",
    link_code: 10,
    version1_parameter_ids: crate::version1::LINEAR_REGRESSION,
    parameters: with_question![
        &["quantity.coefficient", "quantity.curve", "quantity.next"],
        Parameter::new(
            keys::WEIGHT_COUNT,
            Group::Model,
            Domain::Integer(1, LinearRegressionModel::MAX_WEIGHTS as u32),
            &[5.0],
        )
        .kept_with(keys::PRIOR_MEAN)
        .primary(),
        PRIOR_PRECISION,
        NOISE,
        Parameter::new(keys::PRIOR_MEAN, Group::Prior, Domain::Coefficient, &[0.0])
            .length(Length::Of(keys::WEIGHT_COUNT)),
        Parameter::new(keys::BASIS_CENTER, Group::Model, Domain::Location, &[0.0]).kept_with(keys::PRIOR_MEAN),
        Parameter::new(keys::SCALE, Group::Model, Domain::Scale, &[1.0]).kept_with(keys::PRIOR_MEAN),
        Parameter::new(keys::CURVE, Group::Truth, Domain::Choice(&["curve.polynomial", "curve.sine"]), &[0.0]),
        Parameter::new(keys::TRUE_WEIGHT_COUNT, Group::Truth, Domain::Integer(1, 8), &[4.0])
            .visible_when(is_polynomial),
        Parameter::new(keys::TRUE_WEIGHTS, Group::Truth, Domain::Coefficient, &[1.0, -1.0, -0.3, 0.4])
            .length(Length::Of(keys::TRUE_WEIGHT_COUNT))
            .visible_when(is_polynomial),
        Parameter::new(keys::RANGE, Group::Truth, Domain::Real(-MAX_SIMULATED_X, MAX_SIMULATED_X), CUBIC_RANGE),
        Parameter::sample_size(&[50.0]),
        Parameter::seed(&[5.0]),
        Parameter::new(keys::X_WEIGHT, Group::View, WEIGHT, &[1.0]).primary(),
        Parameter::new(keys::Y_WEIGHT, Group::View, WEIGHT, &[3.0]).primary(),
        Parameter::FIXED_DOMAIN,
        conversions::declare_sds_of_precision(conversions::PRIOR_SD, PRIOR_PRECISION),
        conversions::declare_sds_of_covariance(conversions::NOISE_SD, NOISE),
        Parameter::reference_prior(set_reference_prior),
        Parameter::LIKELIHOOD.visible_when(|settings| settings.integer(keys::WEIGHT_COUNT) <= 2),
        Parameter::new(PREDICT_AT, Group::View, Domain::Location, &[0.0]).in_editor(),
    ],
    presets: &[
        sine_preset!("sine", 4.0),
        sine_preset!("overfitting", 10.0),
        Preset::new("discoveries", &[]).with_builtin_dataset(&DISCOVERIES_BY_YEAR),
    ],
    data: Some(DataConfig {
        schema: DataSchema::REGRESSION,
        builtin_datasets: &[&STOPPING_DISTANCE, &DISCOVERIES_BY_YEAR, &OLD_FAITHFUL],
        simulate_data,
        scale_prior_to_data,
        search_prior: None,
        is_sequential: true,
    }),
    update_dependents: update_dependent_settings,
    create_animation,
};

fn is_polynomial(settings: &Settings) -> bool {
    !settings.is_enabled(keys::CURVE)
}

fn read_true_curve(settings: &Settings) -> Result<TrueCurve, Message> {
    Ok(TrueCurve {
        weights: is_polynomial(settings).then(|| settings.numbers(keys::TRUE_WEIGHTS).to_vec()),
        range: Interval::from_values(settings.numbers(keys::RANGE)),
        noise: Gaussian::new(0.0, settings.matrix(keys::NOISE, 0, MatrixForm::Inverse)?.get(0, 0))?,
    })
}

fn simulate_data(settings: &Settings) -> Result<Vec<Vec<f64>>, Message> {
    let truth = read_true_curve(settings)?;
    Ok(random::simulate_columns(settings, &mut |rng, point| {
        point[0] = truth.range.lerp(rng.uniform());
        point[1] = truth.evaluate(point[0]) + truth.noise.sample(rng);
    }))
}

/// The indices of the two plotted weights, which are distinct if the model has at least two.
fn read_plotted_weights(settings: &Settings) -> [usize; 2] {
    let [x, y] =
        [keys::X_WEIGHT, keys::Y_WEIGHT].map(|key| settings.integer(key).min(settings.integer(keys::WEIGHT_COUNT) - 1));
    if x == y { [y.max(1) - 1, y.max(1)] } else { [x, y] }
}

fn update_dependent_settings(settings: &mut Settings, key: Option<ParameterKey>) {
    if key == Some(keys::CURVE) {
        settings.set_unchecked(keys::RANGE, if is_polynomial(settings) { CUBIC_RANGE } else { SINE_RANGE });
    }
    let [x, y] = read_plotted_weights(settings);
    settings.set_unchecked(keys::X_WEIGHT, &[x as f64]);
    settings.set_unchecked(keys::Y_WEIGHT, &[y.min(settings.integer(keys::WEIGHT_COUNT) - 1) as f64]);
}

/// Scales x to [−1, 1] over the data, and chooses M and the prior and noise variances jointly by evidence.
fn scale_prior_to_data(settings: &mut Settings, data: &Dataset) {
    let x = data.extent(0);
    let (_, deviation) = data.location_and_scale(0);
    let scale = if x.width() > deviation { x.width() / 2.0 } else { deviation };
    settings.set_unchecked(
        keys::BASIS_CENTER,
        &[if data.row_count() == 0 { 0.0 } else { round::to_resolution(x.lerp(0.5), scale / 10.0) }],
    );
    settings.set_unchecked(keys::SCALE, &[round::to_significant_digits(scale, 2)]);
    let mut mean = vec![0.0; settings.integer(keys::WEIGHT_COUNT)];
    mean[0] = data.rounded_mean()[1];
    settings.set_unchecked(keys::PRIOR_MEAN, &mean);
    if let Ok(chosen) = choose_hyperparameters(settings, data) {
        settings.set_unchecked(keys::WEIGHT_COUNT, &[chosen.weight_count as f64]);
        settings.set_diagonal(keys::PRIOR_PRECISION, &[chosen.prior_variance.min(MAX_VARIANCE)], MatrixForm::Inverse);
        settings.set_diagonal(keys::NOISE, &[chosen.noise_variance.min(MAX_VARIANCE)], MatrixForm::Declared);
    }
    if !x.contains(settings.number(PREDICT_AT)) && !settings.is_enabled(key::QUESTION) {
        settings.set_unchecked(PREDICT_AT, &[settings.number(keys::BASIS_CENTER)]);
    }
    settings.set_unchecked(keys::X_WEIGHT, &[0.0]);
    settings.set_unchecked(keys::Y_WEIGHT, &[1.0]);
    update_dependent_settings(settings, Some(keys::WEIGHT_COUNT));
}

/// A flat prior, approximated by one that is far wider than the responses. The posterior mean is then least squares.
fn set_reference_prior(settings: &mut Settings, data: &Dataset) {
    let (mean, deviation) = data.location_and_scale(1);
    let mut prior_mean = vec![0.0; settings.integer(keys::WEIGHT_COUNT)];
    prior_mean[0] = round::to_resolution(mean, deviation / 100.0);
    settings.set_unchecked(keys::PRIOR_MEAN, &prior_mean);
    let variance = deviation * deviation / conversions::NEGLIGIBLE_WEIGHT;
    settings.set_diagonal(keys::PRIOR_PRECISION, &[variance.min(MAX_VARIANCE)], MatrixForm::Inverse);
}

/// Maximizes the evidence over whatever the user has not set.
fn choose_hyperparameters(settings: &Settings, data: &Dataset) -> Result<RegressionHyperparameters, Message> {
    let constraints = RegressionConstraints {
        basis: read_basis(settings)?,
        prior_mean: settings.numbers(keys::PRIOR_MEAN).to_vec(),
        weight_count: settings.is_user_set(keys::WEIGHT_COUNT).then(|| settings.integer(keys::WEIGHT_COUNT)),
        prior_variance: settings
            .is_user_set(keys::PRIOR_PRECISION)
            .then_some(settings.matrix(keys::PRIOR_PRECISION, 0, MatrixForm::Inverse)?.get(0, 0)),
        noise_variance: settings
            .is_user_set(keys::NOISE)
            .then_some(settings.matrix(keys::NOISE, 0, MatrixForm::Declared)?.get(0, 0)),
    };
    Ok(RegressionHyperparameters::choose(&data.column_slices(), data.variances()[1], &constraints)?)
}

fn read_basis(settings: &Settings) -> Result<Basis, Message> {
    Ok(Basis::new(settings.number(keys::BASIS_CENTER), settings.number(keys::SCALE))?)
}

/// The scene's model with `size` weights. Those beyond its own have a prior mean of 0.
fn create_model(settings: &Settings, size: usize) -> Result<LinearRegressionModel, Message> {
    let mut mean = settings.numbers(keys::PRIOR_MEAN).to_vec();
    mean.resize(size, 0.0);
    let precision = vec![settings.matrix(keys::PRIOR_PRECISION, 0, MatrixForm::Declared)?.get(0, 0); size];
    Ok(LinearRegressionModel::new(
        settings.matrix(keys::NOISE, 0, MatrixForm::Inverse)?.get(0, 0),
        MvGaussian::new(mean, PositiveDefinite::diagonal("prior-precision", &precision)?)?,
        read_basis(settings)?,
    )?)
}

fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let settings = input.settings;
    let size = input.settings.integer(keys::WEIGHT_COUNT);
    let demo = RegressionDemo {
        model: create_model(settings, size)?,
        // Recomputing the largest model's sufficient statistic would slow a drag.
        evidence_by_degree: match conjugate::find_reusable_demo::<RegressionDemo>(input) {
            Some(previous) => previous.evidence_by_degree.clone(),
            None => Rc::new(EvidenceByDegree::new(create_model(settings, size.max(MIN_COMPARED_SIZES))?)),
        },
        truth: settings.is_simulated.then(|| read_true_curve(settings)).transpose()?,
    };
    conjugate::create_animation(input, demo.model.clone(), Box::new(demo))
}

struct RegressionDemo {
    model: LinearRegressionModel,
    evidence_by_degree: Rc<EvidenceByDegree>,
    truth: Option<TrueCurve>,
}

impl ConjugateDemo for RegressionDemo {
    fn draw(&self, snapshot: &PosteriorSnapshot, context: &RenderContext) -> Result<Frame, Message> {
        let curves = CurvePlot::new(snapshot, context, self.truth.as_ref())?;
        let weights = WeightPlot::new(snapshot, context, read_plotted_weights(snapshot.settings), self.true_weights())?;
        let panels = vec![
            curves.draw_data_panel()?,
            weights.draw_posterior_panel(),
            curves.draw_predictive_panel()?,
            self.evidence_by_degree.draw_panel(snapshot, context),
            weights.draw_prior_panel(),
        ];
        let mut frame = Frame { panels, ..Frame::default() };

        let predictive = expect_family!(Regression, &snapshot.at_step.predictive);
        let posterior = expect_family!(MvGaussian, &snapshot.at_step.posterior);
        let x = curves.next_x();
        let basis = self.model.basis();
        for power in 0..posterior.dimension() {
            let weight = convert_to_data_units(*basis, posterior, power);
            frame.add_readout(
                Message::numbers("readout.coefficient", &[power as f64 + 1.0]).with_argument(format_coefficient_label(
                    power,
                    posterior.dimension(),
                    &snapshot.data.names[0],
                )),
                weight.map_or_else(Message::from, |weight| snapshot.interval_rule().format_estimate(&weight)),
            );
        }
        let names = &snapshot.data.names;
        let label =
            Message::numbers("readout.next-at", &[x]).with_argument(names[0].clone()).with_argument(names[1].clone());
        frame.add_readout(label, format_prediction_at(predictive, x, snapshot.interval_rule()));

        // `min` turns the NaN of an overflow into infinity.
        let numbers = |numbers: &[f64]| numbers.iter().map(|&number| Slot::number(number.min(f64::INFINITY))).collect();
        let key = if *basis == Basis::RAW { "equation.basis" } else { "equation.basis.scaled" };
        let size = posterior.dimension() as f64;
        frame.add_equation(key, numbers(&[size, predictive.precision(), basis.centre(), basis.scale()]));
        let key = if *basis == Basis::RAW { "equation.posterior" } else { "equation.posterior.scaled" };
        frame.add_equation(key, vec![Slot::matrix(posterior.precision()), Slot::vector(posterior.mean())]);
        if *basis != Basis::RAW {
            let display_basis = select_display_basis(*basis)?;
            let mut coefficients = basis.convert_weights(posterior.mean(), display_basis);
            for coefficient in &mut coefficients {
                *coefficient = coefficient.min(f64::INFINITY);
            }
            let key =
                if display_basis == Basis::RAW { "equation.coefficients" } else { "equation.coefficients.centered" };
            frame.add_equation(key, vec![Slot::vector(&coefficients), Slot::number(display_basis.centre())]);
        }
        let prediction = predictive.at(x);
        frame.add_equation("equation.predictive", numbers(&[x, prediction.mean(), 1.0 / prediction.precision()]));
        frame.add_equation("equation.evidence", numbers(&[snapshot.at_step.log_evidence + 0.0]));
        Ok(frame)
    }

    fn quantities(&self, update: &Update, settings: &Settings, data: &Dataset) -> Result<Vec<Quantity>, Message> {
        let posterior = expect_family!(MvGaussian, &update.posterior);
        let predictive = expect_family!(Regression, &update.predictive);
        let mut quantities = Vec::new();
        // A quantity that overflows is omitted.
        for power in 0..posterior.dimension() {
            if let Ok(coefficient) = convert_to_data_units(*self.model.basis(), posterior, power) {
                let label = format_coefficient_label(power, posterior.dimension(), &data.names[0]);
                quantities.push(Quantity::new("quantity.coefficient", label, coefficient).with_index(power));
            }
        }
        let x = settings.number(PREDICT_AT);
        let (mean, curve_variance) = predictive.curve_at(x);
        for (name, label_key, source, precision) in [
            ("quantity.curve", "quantity.curve-at", QuantitySource::Posterior, curve_variance.recip()),
            ("quantity.next", "quantity.next-at", QuantitySource::Predictive, predictive.at(x).precision()),
        ] {
            if let Ok(distribution) = Gaussian::new(mean, precision) {
                let label = Message::numbers(label_key, &[x]).with_argument(data.names[1].clone());
                quantities.push(Quantity::new(name, label, distribution).at_x(x).with_source(source));
            }
        }
        Ok(quantities)
    }

    fn divergence(&self, predictive: &Distribution) -> Option<f64> {
        let (truth, Distribution::Regression(predictive)) = (self.truth.as_ref()?, predictive) else { return None };
        let range = (truth.range.min, truth.range.max);
        Some(bayescope::divergence::curves(&|x| truth.evaluate(x), truth.noise.precision(), range, predictive))
    }

    fn extra_result(&self, update: &Update) -> Option<(&'static str, ResultValue)> {
        let Distribution::MvGaussian(posterior) = &update.posterior else { return None };
        let convert = |power| convert_to_data_units(*self.model.basis(), posterior, power).ok();
        let marginals = (0..posterior.dimension()).map(|power| Some(ResultValue::Plain(convert(power)?.to_value())));
        Some(("coefficients", ResultValue::List(marginals.collect::<Option<_>>()?)))
    }

    fn notes(&self) -> Vec<Message> {
        let basis = self.model.basis();
        let note = Message::numbers("note.basis", &[basis.centre(), basis.scale()]);
        (*basis != Basis::RAW).then_some(note).into_iter().collect()
    }
}

impl RegressionDemo {
    /// The true weights in the model's basis, if the model has enough weights to express the true curve.
    fn true_weights(&self) -> Option<Vec<f64>> {
        let mut weights = self.truth.as_ref()?.weights.clone()?;
        let size = self.model.prior().dimension();
        let is_representable = weights.iter().skip(size).all(|&weight| weight == 0.0);
        weights.resize(size, 0.0);
        is_representable.then(|| Basis::RAW.convert_weights(&weights, *self.model.basis()))
    }
}

/// The distribution of the coefficient of x to this `power`, when the weights in `basis` are distributed as `weights`.
fn convert_to_data_units(basis: Basis, weights: &MvGaussian, power: usize) -> bayescope::Result<Gaussian> {
    Ok(basis.convert_marginal(weights, Basis::RAW, &[power])?.coordinate(0))
}

/// The name of the coefficient of `x_name` to this `power`. Only a straight line has a slope.
fn format_coefficient_label(power: usize, weight_count: usize, x_name: &Message) -> Message {
    let key = match (power, weight_count) {
        (0, _) => "quantity.intercept",
        (1, 2) => "quantity.slope",
        _ => "quantity.coefficient-of",
    };
    Message::numbers(key, &[power as f64]).with_argument(x_name.clone())
}
