//! Derived parameters that state a precision or a prior in the user's terms.

use bayescope::{Beta, Gamma, Gaussian, GaussianGamma, Requirement, StudentT, Univariate};
use bayescope_scene::message::Message;
use bayescope_scene::metadata::Group;
use bayescope_scene::parameter::Conversion;
use bayescope_scene::parameter::declaration::{Domain, Parameter};
use bayescope_scene::parameter::key::ParameterKey;
use bayescope_scene::parameter::settings::{MatrixForm, Settings};
use bayescope_scene::question::StandardDeviation;

use crate::keys;

bayescope_scene::parameter_keys! {
    NOISE_SD = "noise-sd",
    PRIOR_INTERVAL = "prior-interval",
    PRIOR_NOISE_INTERVAL = "prior-noise-interval",
    PRIOR_SD = "prior-sd",
    PRIOR_VARIANCE = "prior-variance",
    SD = "sd",
    TRUE_SD = "true-sd",
    TRUE_VARIANCE = "true-variance",
    VARIANCE = "variance",
}

/// The mass of the interval that describes the current prior.
const DESCRIBED_MASS: f64 = 0.9;
/// The number of observations that a reference prior is worth where the exact one is improper.
pub const NEGLIGIBLE_WEIGHT: f64 = 1e-6;
/// The shape of a reference prior over a precision, whose exact value is 0.
pub const NEGLIGIBLE_SHAPE: f64 = 1e-3;

/// The standard deviation that is equivalent to the scalar parameter `precision`.
pub const fn declare_sd(key: ParameterKey, precision: Parameter) -> Parameter {
    const CONVERSION: Conversion = Conversion {
        read: |settings, precision| Ok(vec![settings.number(precision).sqrt().recip()]),
        write: |settings, precision, sd| store_values(settings, &[(precision, 1.0 / (sd[0] * sd[0]))]),
    };
    precision.to_alternative(key, &CONVERSION)
}

/// The variance that is equivalent to the scalar parameter `precision`.
pub const fn declare_variance(key: ParameterKey, precision: Parameter) -> Parameter {
    const CONVERSION: Conversion = Conversion {
        read: |settings, precision| Ok(vec![settings.number(precision).recip()]),
        write: |settings, precision, variance| store_values(settings, &[(precision, variance[0].recip())]),
    };
    precision.to_alternative(key, &CONVERSION)
}

/// The standard deviations of the matrix parameter `covariance`. Setting them keeps its correlations.
pub const fn declare_sds_of_covariance(key: ParameterKey, covariance: Parameter) -> Parameter {
    const CONVERSION: Conversion = Conversion {
        read: |settings, key| read_sds(settings, key, MatrixForm::Declared),
        write: |settings, key, sds| write_sds(settings, key, sds, MatrixForm::Declared),
    };
    covariance.to_alternative(key, &CONVERSION)
}

/// The same for a matrix parameter that is a precision.
pub const fn declare_sds_of_precision(key: ParameterKey, precision: Parameter) -> Parameter {
    const CONVERSION: Conversion = Conversion {
        read: |settings, key| read_sds(settings, key, MatrixForm::Inverse),
        write: |settings, key, sds| write_sds(settings, key, sds, MatrixForm::Inverse),
    };
    precision.to_alternative(key, &CONVERSION)
}

/// `form` is the form in which the parameter `key` is a covariance.
fn read_sds(settings: &Settings, key: ParameterKey, form: MatrixForm) -> Result<Vec<f64>, Message> {
    let covariance = settings.matrix(key, 0, form)?;
    Ok((0..covariance.dimension()).map(|index| covariance.get(index, index).sqrt()).collect())
}

fn write_sds(settings: &mut Settings, key: ParameterKey, sds: &[f64], form: MatrixForm) -> Result<(), Message> {
    let old_sds = read_sds(settings, key, form)?;
    let mut entries = settings.matrix(key, 0, form)?.entries().into_owned();
    for (index, entry) in entries.iter_mut().enumerate() {
        let (row, column) = (index / sds.len(), index % sds.len());
        let correlation = if row == column { 1.0 } else { *entry / (old_sds[row] * old_sds[column]) };
        *entry = correlation * (sds[row] * sds[column]);
    }
    settings.set(key, 0, &entries, form).map_err(|_| "problem.overflow".into())
}

const fn declare_prior_term(key: ParameterKey, domain: Domain, conversion: &'static Conversion) -> Parameter {
    Parameter::new(key, Group::Prior, domain, &[0.5]).derived(conversion).in_editor()
}

/// A low and a high endpoint, and the mass between them.
const fn declare_interval(key: ParameterKey, conversion: &'static Conversion) -> Parameter {
    Parameter::new(key, Group::Prior, Domain::Real(0.0, 1.0), &[0.0, 1.0, DESCRIBED_MASS])
        .derived(conversion)
        .in_editor()
}

/// `prior-mean`, `prior-sd` and `prior-interval` of a beta prior. Setting the mean keeps the standard deviation if a
/// beta distribution can have both, and otherwise the number of pseudo-counts.
pub const BETA_TERMS: [Parameter; 3] = [
    declare_prior_term(
        keys::PRIOR_MEAN,
        Domain::Between(1e-6, 1.0 - 1e-6),
        &Conversion {
            read: |settings, _| Ok(vec![compute_mean_and_sd(&read_beta(settings)?)[0]]),
            write: |settings, _, mean| {
                let (prior, mean) = (read_beta(settings)?, mean[0]);
                let total = prior.a() + prior.b();
                let matched = Beta::from_mean_and_sd(mean, compute_mean_and_sd(&prior)[1]);
                write_beta(settings, matched.or_else(|_| Beta::new(total * mean, total * (1.0 - mean))))
            },
        },
    ),
    declare_prior_term(
        PRIOR_SD,
        Domain::Shape(0.003, 0.3),
        &Conversion {
            read: |settings, _| Ok(vec![compute_mean_and_sd(&read_beta(settings)?)[1]]),
            write: |settings, _, sd| {
                write_beta(settings, Beta::from_mean_and_sd(compute_mean_and_sd(&read_beta(settings)?)[0], sd[0]))
            },
        },
    ),
    declare_interval(
        PRIOR_INTERVAL,
        &Conversion {
            read: |settings, _| Ok(describe_interval(&read_beta(settings)?)),
            write: |settings, _, numbers| write_beta(settings, Beta::from_interval(numbers[0], numbers[1], numbers[2])),
        },
    ),
];

/// The same for a gamma prior.
pub const GAMMA_TERMS: [Parameter; 3] = [
    declare_prior_term(
        keys::PRIOR_MEAN,
        Domain::Scale,
        &Conversion {
            read: |settings, _| Ok(vec![read_gamma(settings)?.mean()]),
            write: |settings, _, mean| {
                write_gamma(settings, Gamma::from_mean_and_sd(mean[0], compute_mean_and_sd(&read_gamma(settings)?)[1]))
                    .or_else(|_| store_values(settings, &[(keys::PRIOR_B, settings.number(keys::PRIOR_A) / mean[0])]))
            },
        },
    ),
    declare_prior_term(
        PRIOR_SD,
        Domain::Scale,
        &Conversion {
            read: |settings, _| Ok(vec![compute_mean_and_sd(&read_gamma(settings)?)[1]]),
            write: |settings, _, sd| {
                write_gamma(settings, Gamma::from_mean_and_sd(read_gamma(settings)?.mean(), sd[0]))
            },
        },
    ),
    declare_interval(
        PRIOR_INTERVAL,
        &Conversion {
            read: |settings, _| Ok(describe_interval(&read_gamma(settings)?)),
            write: |settings, _, numbers| {
                write_gamma(settings, Gamma::from_interval(numbers[0], numbers[1], numbers[2]))
            },
        },
    ),
];

/// An interval for the data's standard deviation, which sets the gamma prior over their precision.
pub const NOISE_INTERVAL: Parameter = declare_interval(
    PRIOR_NOISE_INTERVAL,
    &Conversion { read: read_noise_interval, write: |settings, _, numbers| write_noise_interval(settings, numbers) },
);

/// The interval of a Gaussian prior over a mean.
pub const GAUSSIAN_INTERVAL: Parameter = declare_interval(
    PRIOR_INTERVAL,
    &Conversion {
        read: |settings, _| {
            let prior = Gaussian::new(settings.number(keys::PRIOR_MEAN), settings.number(keys::PRIOR_PRECISION))?;
            Ok(describe_interval(&prior))
        },
        write: |settings, _, numbers| {
            let prior = Gaussian::from_interval(numbers[0], numbers[1], numbers[2]).map_err(describe_error)?;
            store_values(settings, &[(keys::PRIOR_MEAN, prior.mean()), (keys::PRIOR_PRECISION, prior.precision())])
        },
    },
);

/// `prior-noise-interval`, `prior-sd` and `prior-interval` of a Gaussian-gamma prior. The last two describe the mean's
/// Student's t, and `prior-sd` is its scale: the standard deviation at the expected precision. Setting the first keeps
/// that scale.
pub const GAUSSIAN_GAMMA_TERMS: [Parameter; 3] = [
    declare_interval(
        PRIOR_NOISE_INTERVAL,
        &Conversion {
            read: read_noise_interval,
            write: |settings, _, numbers| {
                let mean = read_mean_marginal(settings)?;
                write_noise_interval(settings, numbers)?;
                // A scale that the limits of β exclude leaves β as it was.
                write_mean_marginal(settings, mean.mean(), mean.precision()).or(Ok(()))
            },
        },
    ),
    declare_prior_term(
        PRIOR_SD,
        Domain::Scale,
        &Conversion {
            read: |settings, _| Ok(vec![read_mean_marginal(settings)?.precision().sqrt().recip()]),
            write: |settings, _, sd| {
                write_mean_marginal(settings, settings.number(keys::PRIOR_MEAN), 1.0 / (sd[0] * sd[0]))
            },
        },
    ),
    declare_interval(
        PRIOR_INTERVAL,
        &Conversion {
            read: |settings, _| Ok(describe_interval(&read_mean_marginal(settings)?)),
            write: |settings, _, numbers| {
                let dof = read_mean_marginal(settings)?.dof();
                let mean = StudentT::from_interval(numbers[0], numbers[1], numbers[2], dof).map_err(describe_error)?;
                write_mean_marginal(settings, mean.mean(), mean.precision())
            },
        },
    ),
];

fn read_beta(settings: &Settings) -> Result<Beta, Message> {
    Ok(Beta::new(settings.number(keys::PRIOR_A), settings.number(keys::PRIOR_B))?)
}

fn write_beta(settings: &mut Settings, prior: bayescope::Result<Beta>) -> Result<(), Message> {
    let prior = prior.map_err(describe_error)?;
    store_values(settings, &[(keys::PRIOR_A, prior.a()), (keys::PRIOR_B, prior.b())])
}

fn read_gamma(settings: &Settings) -> Result<Gamma, Message> {
    Ok(Gamma::new(settings.number(keys::PRIOR_A), settings.number(keys::PRIOR_B))?)
}

fn write_gamma(settings: &mut Settings, prior: bayescope::Result<Gamma>) -> Result<(), Message> {
    let prior = prior.map_err(describe_error)?;
    store_values(settings, &[(keys::PRIOR_A, prior.shape()), (keys::PRIOR_B, prior.rate())])
}

fn read_noise_interval(settings: &Settings, _: ParameterKey) -> Result<Vec<f64>, Message> {
    Ok(describe_interval(&StandardDeviation(read_gamma(settings)?)))
}

fn write_noise_interval(settings: &mut Settings, numbers: &[f64]) -> Result<(), Message> {
    let [low, high, mass] = [numbers[0], numbers[1], numbers[2]];
    for (name, value, bound) in [("term.low", low, 0.0), ("term.high", high, low)] {
        if value <= bound {
            return Err(name_error(name, Message::numbers("problem.above", &[bound])));
        }
    }
    write_gamma(settings, Gamma::from_interval(1.0 / (high * high), 1.0 / (low * low), mass))
}

fn read_mean_marginal(settings: &Settings) -> Result<StudentT, Message> {
    let [mean, beta, shape, rate] =
        [keys::PRIOR_MEAN, keys::PRIOR_BETA, keys::PRIOR_A, keys::PRIOR_B].map(|key| settings.number(key));
    Ok(GaussianGamma::new(mean, beta, shape, rate)?.mean_marginal())
}

fn write_mean_marginal(settings: &mut Settings, mean: f64, precision: f64) -> Result<(), Message> {
    let beta = precision / read_gamma(settings)?.mean();
    store_values(settings, &[(keys::PRIOR_MEAN, mean), (keys::PRIOR_BETA, beta)])
}

fn compute_mean_and_sd(distribution: &dyn Univariate) -> [f64; 2] {
    [distribution.expectation().unwrap_or_default(), distribution.variance().unwrap_or_default().sqrt()]
}

fn describe_interval(distribution: &dyn Univariate) -> Vec<f64> {
    let (low, high) = distribution.interval(DESCRIBED_MASS);
    vec![low, high, DESCRIBED_MASS]
}

/// Sets stored scalar parameters. The limits of their domains mean nothing in the terms that the user typed.
fn store_values(settings: &mut Settings, values: &[(ParameterKey, f64)]) -> Result<(), Message> {
    for &(key, value) in values {
        settings.set(key, 0, &[value], MatrixForm::Declared).map_err(|_| Message::new("problem.overflow"))?;
    }
    Ok(())
}

/// Names the part of an interval that is invalid.
fn describe_error(error: bayescope::Error) -> Message {
    match error.field.as_str() {
        _ if error.requirement == Requirement::Representable => error.into(),
        "low" => name_error("term.low", error.into()),
        "high" => name_error("term.high", error.into()),
        "mass" => "problem.mass".into(),
        _ => error.into(),
    }
}

fn name_error(name: &'static str, error: Message) -> Message {
    Message::new("probe.value").with_argument(name.into()).with_argument(error)
}
