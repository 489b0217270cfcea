//! Chapter 2: the sixteen distributions, each with its samples.

use bayescope::{
    Bernoulli, Beta, Binomial, Categorical, Dirichlet, Distribution, Gamma, Gaussian, GaussianGamma, GaussianWishart,
    Multinomial, MvGaussian, MvStudentT, NegativeBinomial, Poisson, StudentT, Wishart,
};
use bayescope_scene::demo::{Animation, AnimationInput, Demo, Preset};
use bayescope_scene::frame::ColorRole;
use bayescope_scene::message::Message;
use bayescope_scene::metadata::Group;
use bayescope_scene::parameter::declaration::{Domain, Length, Parameter};
use bayescope_scene::parameter::settings::{MatrixForm, Settings};
use bayescope_scene::with_question;

use crate::distribution_explorer::{self, TextKeys};
use crate::{conversions, keys};

macro_rules! families {
    ($($family:ident $name:literal => $demo:literal,)*) => {
        #[derive(Clone, Copy)]
        enum Family { $($family),* }
        const FAMILIES: &[Family] = &[$(Family::$family),*];
        const FAMILY_KEYS: &[&str] = &[$(concat!("family.", $name)),*];
        const TEXT_KEYS: &[TextKeys] = &[$(TextKeys {
            name: concat!("family.", $name),
            equations: [concat!("equation.", $name), concat!("equation.", $name, "-moments")],
            demo: $demo,
        }),*];
    };
}

// In the book's order, which links store, each with the demo that uses it.
families! {
    Bernoulli "bernoulli" => "bernoulli",
    Binomial "binomial" => "bernoulli",
    Categorical "categorical" => "categorical",
    Multinomial "multinomial" => "categorical",
    Poisson "poisson" => "poisson",
    Beta "beta" => "bernoulli",
    Dirichlet "dirichlet" => "categorical",
    Gamma "gamma" => "poisson",
    Gaussian "gaussian" => "gaussian-mean",
    MvGaussian "mv-gaussian" => "mv-gaussian-mean",
    Wishart "wishart" => "mv-gaussian-precision",
    NegativeBinomial "negative-binomial" => "poisson",
    StudentT "student-t" => "gaussian-precision",
    MvStudentT "mv-student-t" => "mv-gaussian",
    GaussianGamma "gaussian-gamma" => "gaussian",
    GaussianWishart "gaussian-wishart" => "mv-gaussian",
}

/// A parameter of the families listed.
macro_rules! family_param {
    ($($family:ident)|*: $key:expr, $domain:expr, $default:expr) => {
        Parameter::new($key, Group::Model, $domain, &$default)
            .role(ColorRole::Posterior)
            .primary()
            .visible_when(|settings| matches!(read_family(settings), $(Family::$family)|*))
    };
}

const SHAPE: Domain = Domain::Shape(0.1, 100.0);
const LOCATION: Domain = Domain::Real(-4.0, 4.0);
const PRECISION: Parameter = family_param!(Gaussian | StudentT: keys::PRECISION, SHAPE, [1.0]);

pub static DEMO: Demo = Demo {
    id: "distributions",
    link_code: 0,
    version1_parameter_ids: crate::version1::DISTRIBUTIONS,
    parameters: with_question![
        &["quantity.value"],
        Parameter::new(keys::FAMILY, Group::Model, Domain::Choice(FAMILY_KEYS), &[Family::Beta as u8 as f64]).primary(),
        family_param!(Binomial: keys::TRIALS, Domain::Integer(1, 1000), [10.0]),
        family_param!(Multinomial: keys::MULTINOMIAL_TRIALS, Domain::Integer(1, 30), [10.0]),
        family_param!(Bernoulli | Binomial: keys::PROBABILITY, Domain::Probability, [0.3]),
        family_param!(Categorical | Multinomial: keys::PROPORTIONS, Domain::Probability, [0.3, 0.5, 0.2]),
        family_param!(Poisson: keys::RATE, Domain::NonNegative(0.1, 100.0), [4.0]),
        family_param!(NegativeBinomial: keys::R, SHAPE, [3.0]),
        family_param!(NegativeBinomial: keys::P, Domain::Between(0.0, 0.99), [0.6]),
        family_param!(Dirichlet: keys::ALPHA, SHAPE, [3.0, 5.0, 2.0]),
        family_param!(Gaussian | StudentT: keys::MEAN, LOCATION, [0.0]),
        PRECISION,
        conversions::declare_sd(conversions::SD, PRECISION),
        conversions::declare_variance(conversions::VARIANCE, PRECISION),
        family_param!(MvGaussian | MvStudentT: keys::MEAN_VECTOR, LOCATION, [0.5, -0.5]),
        family_param!(MvGaussian | MvStudentT: keys::PRECISION_MATRIX, Domain::Matrix, [0.0, 1.0, -0.5, 1.0])
            .length(Length::Fixed(2)),
        family_param!(StudentT | MvStudentT: keys::DOF, Domain::Shape(0.5, 100.0), [4.0]),
        family_param!(GaussianGamma: keys::CENTER, LOCATION, [0.0]),
        family_param!(GaussianWishart: keys::CENTER_VECTOR, LOCATION, [0.5, 0.0]),
        family_param!(GaussianGamma | GaussianWishart: keys::BETA, SHAPE, [1.0]),
        family_param!(Beta | Gamma | GaussianGamma: keys::A, SHAPE, [3.0]),
        family_param!(Beta | Gamma | GaussianGamma: keys::B, SHAPE, [2.0]),
        family_param!(Wishart | GaussianWishart: keys::WISHART_DOF, Domain::Shape(1.1, 200.0), [6.0]),
        family_param!(Wishart | GaussianWishart: keys::SCALE, Domain::Matrix, [0.0, 0.2, -0.1, 0.3])
            .length(Length::Fixed(2)),
        Parameter::new(keys::SAMPLE_SIZE, Group::Truth, Domain::Integer(0, 10_000), &[500.0]).role(ColorRole::Data),
        Parameter::seed(&[1.0]),
    ],
    presets: &[
        Preset::new("bent-coins", &[(keys::A, &[0.2]), (keys::B, &[0.2]), (keys::SEED, &[3.0])]),
        Preset::new(
            "no-mean",
            &[(keys::FAMILY, &[Family::StudentT as u8 as f64]), (keys::DOF, &[1.0]), (keys::SAMPLE_SIZE, &[2000.0])],
        ),
        Preset::new(
            "ellipses",
            &[
                (keys::FAMILY, &[Family::Wishart as u8 as f64]),
                (keys::WISHART_DOF, &[60.0]),
                (keys::SCALE, &[0.0, 0.02, -0.01, 0.03]),
            ],
        ),
    ],
    data: None,
    update_dependents: |_, _| (),
    create_animation,
};

fn read_family(settings: &Settings) -> Family {
    FAMILIES[settings.integer(keys::FAMILY)]
}

fn create_distribution(settings: &Settings) -> Result<Distribution, Message> {
    let number = |key| settings.number(key);
    let vector = |key| settings.numbers(key).to_vec();
    let matrix = |key| settings.matrix(key, 0, MatrixForm::Declared);
    Ok(match read_family(settings) {
        Family::Bernoulli => Bernoulli::new(number(keys::PROBABILITY))?.into(),
        Family::Binomial => Binomial::new(number(keys::TRIALS), number(keys::PROBABILITY))?.into(),
        Family::Categorical => Categorical::new(settings.proportions(keys::PROPORTIONS)?)?.into(),
        Family::Multinomial => {
            Multinomial::new(number(keys::MULTINOMIAL_TRIALS), settings.proportions(keys::PROPORTIONS)?)?.into()
        }
        Family::Poisson => Poisson::new(number(keys::RATE))?.into(),
        Family::Beta => Beta::new(number(keys::A), number(keys::B))?.into(),
        Family::Dirichlet => Dirichlet::new(vector(keys::ALPHA))?.into(),
        Family::Gamma => Gamma::new(number(keys::A), number(keys::B))?.into(),
        Family::Gaussian => Gaussian::new(number(keys::MEAN), number(keys::PRECISION))?.into(),
        Family::MvGaussian => MvGaussian::new(vector(keys::MEAN_VECTOR), matrix(keys::PRECISION_MATRIX)?)?.into(),
        Family::Wishart => Wishart::new(number(keys::WISHART_DOF), matrix(keys::SCALE)?)?.into(),
        Family::NegativeBinomial => NegativeBinomial::new(number(keys::R), number(keys::P))?.into(),
        Family::StudentT => StudentT::new(number(keys::MEAN), number(keys::PRECISION), number(keys::DOF))?.into(),
        Family::MvStudentT => {
            MvStudentT::new(vector(keys::MEAN_VECTOR), matrix(keys::PRECISION_MATRIX)?, number(keys::DOF))?.into()
        }
        Family::GaussianGamma => {
            GaussianGamma::new(number(keys::CENTER), number(keys::BETA), number(keys::A), number(keys::B))?.into()
        }
        Family::GaussianWishart => GaussianWishart::new(
            vector(keys::CENTER_VECTOR),
            number(keys::BETA),
            number(keys::WISHART_DOF),
            matrix(keys::SCALE)?,
        )?
        .into(),
    })
}

fn create_animation(input: &AnimationInput) -> Result<Box<dyn Animation>, Message> {
    let settings = input.settings;
    distribution_explorer::create_animation(
        settings,
        create_distribution(settings)?,
        &TEXT_KEYS[settings.integer(keys::FAMILY)],
    )
}
