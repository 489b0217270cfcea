//! One variable of a pair, evaluated at points whose distances from the ends of its support are kept exactly.

use libm::{exp, log, log1p};

use super::side::Side;
use crate::math::special::{LN_2PI, beta_tails, deviance, gamma_tails, hypot, log_binomial, log_poisson};
use crate::{Beta, Gamma, Gaussian, Result, StudentT, Univariate, check};

/// The range of shapes, and the least degrees of freedom, for which the quadrature keeps its accuracy.
const MIN_SHAPE: f64 = 1e-6;
const MAX_SHAPE: f64 = 1e18;
const MIN_DOF: f64 = 0.1;
/// Below this distance from an end of the support, relative to the scale, a density is an exact power law.
const POWER_LAW_DISTANCE: f64 = 1e-100;

/// A positive number with its logarithm, which stays finite when the number underflows.
#[derive(Clone, Copy)]
pub(super) struct Distance {
    pub value: f64,
    pub log: f64,
}

impl Distance {
    pub const ONE: Self = Self { value: 1.0, log: 0.0 };

    pub fn new(value: f64) -> Self {
        Self { value, log: log(value) }
    }

    pub fn multiply(self, other: Self) -> Self {
        Self { value: self.value * other.value, log: self.log + other.log }
    }

    pub fn add(self, gap: f64) -> Self {
        if gap > 0.0 { Self::new(self.value + gap) } else { self }
    }
}

/// A value of an operand.
#[derive(Clone, Copy)]
pub(super) struct Point {
    /// The value itself. On the real line it is the signed offset from the center instead, and has no logarithm.
    pub x: Distance,
    /// 1 − x for a beta, and otherwise 1.
    pub complement: Distance,
}

impl Point {
    pub fn from_offset(offset: f64) -> Self {
        Self { x: Distance { value: offset, log: 0.0 }, complement: Distance::ONE }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Family {
    Beta(Beta),
    Gamma(Gamma),
    Gaussian(Gaussian),
    StudentT(StudentT),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Operand {
    family: Family,
    /// The mean, or the center of a t.
    pub center: f64,
    /// The standard deviation, or the scale of a t.
    pub scale: f64,
    /// The maximum of [`Self::compute_log_density`].
    log_peak: f64,
}

/// The deviance of `shape` from `factor` times `distance`, even if that product underflows.
fn compute_deviance(shape: f64, factor: f64, distance: Distance) -> f64 {
    let mean = factor * distance.value;
    if mean < POWER_LAW_DISTANCE || distance.value < f64::MIN_POSITIVE {
        shape * (log(shape) - log(factor) - distance.log - 1.0) + mean
    } else {
        deviance(shape, mean)
    }
}

impl Operand {
    pub fn from_beta(d: Beta) -> Result<Self> {
        check::between("a", d.a, MIN_SHAPE, MAX_SHAPE)?;
        check::between("b", d.b, MIN_SHAPE, MAX_SHAPE)?;
        let total = d.a + d.b;
        let (center, complement) = (d.a / total, d.b / total);
        let log_peak = log_binomial(d.a, d.b, center, complement) + log(d.a * complement);
        Ok(Self { family: Family::Beta(d), center, scale: (center * complement / (total + 1.0)).sqrt(), log_peak })
    }

    pub fn from_gamma(d: Gamma) -> Result<Self> {
        check::between("shape", d.shape, MIN_SHAPE, MAX_SHAPE)?;
        let log_peak = log_poisson(d.shape, d.shape) + log(d.shape);
        Ok(Self { family: Family::Gamma(d), center: d.mean(), scale: d.shape.sqrt() / d.rate, log_peak })
    }

    pub fn from_gaussian(d: Gaussian) -> Self {
        let log_peak = 0.5 * (log(d.precision) - LN_2PI);
        Self { family: Family::Gaussian(d), center: d.mean, scale: d.standard_deviation(), log_peak }
    }

    pub fn from_student_t(d: StudentT) -> Result<Self> {
        check::between("dof", d.dof, MIN_DOF, f64::INFINITY)?;
        Ok(Self {
            family: Family::StudentT(d),
            center: d.mean,
            scale: 1.0 / d.precision.sqrt(),
            log_peak: d.log_peak(),
        })
    }

    pub fn as_univariate(&self) -> &dyn Univariate {
        match &self.family {
            Family::Beta(d) => d,
            Family::Gamma(d) => d,
            Family::Gaussian(d) => d,
            Family::StudentT(d) => d,
        }
    }

    pub fn has_same_distribution(&self, other: &Self) -> bool {
        self.family == other.family
    }

    pub fn support(&self) -> (f64, f64) {
        match self.family {
            Family::Beta(_) => (0.0, 1.0),
            Family::Gamma(_) => (0.0, f64::INFINITY),
            _ => (f64::NEG_INFINITY, f64::INFINITY),
        }
    }

    /// The exponents of the power laws of the two tail probabilities at finite ends of the support, or else infinity.
    pub fn boundary_shapes(&self) -> [f64; 2] {
        match self.family {
            Family::Beta(d) => [d.a, d.b],
            Family::Gamma(d) => [d.shape, f64::INFINITY],
            _ => [f64::INFINITY; 2],
        }
    }

    /// The log density of the unconstrained variable: the log odds of a beta, the logarithm of a gamma, or else x.
    pub fn compute_log_density(&self, point: Point) -> f64 {
        let z = point.x.value / self.scale;
        self.log_peak
            - match self.family {
                Family::Beta(Beta { a, b }) => {
                    compute_deviance(a, a + b, point.x) + compute_deviance(b, a + b, point.complement)
                }
                Family::Gamma(d) => compute_deviance(d.shape, d.rate, point.x),
                Family::Gaussian(_) => 0.5 * z * z,
                Family::StudentT(d) => 0.5 * (d.dof + 1.0) * log1p(z * z / d.dof),
            }
    }

    /// The probability on one `side` of `point`.
    pub fn compute_tail(&self, point: Point, side: Side) -> f64 {
        let x = point.x.value;
        let shapes = self.boundary_shapes();
        for (end, distance, shape) in [(Side::Below, point.x, shapes[0]), (Side::Above, point.complement, shapes[1])] {
            if shape.is_finite() && distance.value < POWER_LAW_DISTANCE * self.scale {
                let log_tail = self.compute_log_density(point) - log(shape);
                return if side == end { exp(log_tail) } else { -libm::expm1(log_tail) };
            }
        }
        let mirrored = if side == Side::Below { x } else { -x };
        let tails = match self.family {
            Family::Beta(d) => beta_tails(d.a, d.b, x, point.complement.value),
            Family::Gamma(d) => gamma_tails(d.shape, d.rate * x),
            Family::Gaussian(d) => return Gaussian { mean: 0.0, ..d }.cdf(mirrored),
            Family::StudentT(d) => return StudentT { mean: 0.0, ..d }.cdf(mirrored),
        };
        if side == Side::Below { tails.lower_probability() } else { tails.upper_probability() }
    }

    /// ln |x|.
    pub fn compute_log_magnitude(&self, point: Point) -> f64 {
        if self.support().0 == 0.0 { point.x.log } else { log((self.center + point.x.value).abs()) }
    }

    /// ln τ(x), where E[(X − E X) g(X)] = E[τ(X) g′(X)] for every g. The mean must exist.
    pub fn compute_log_stein_kernel(&self, point: Point) -> f64 {
        match self.family {
            Family::Beta(d) => point.x.log + point.complement.log - log(d.a + d.b),
            Family::Gamma(d) => point.x.log - log(d.rate),
            Family::Gaussian(d) => -log(d.precision),
            Family::StudentT(d) => 2.0 * log(hypot(d.dof.sqrt() * self.scale, point.x.value)) - log(d.dof - 1.0),
        }
    }

    /// E[X^−`power`], if it is finite.
    pub fn compute_inverse_moment(&self, power: u8) -> Option<f64> {
        let compute_factor = |order: f64| match self.family {
            Family::Beta(d) if d.a > order => Some((d.a + d.b - order) / (d.a - order)),
            Family::Gamma(d) if d.shape > order => Some(d.rate / (d.shape - order)),
            _ => None,
        };
        (1..=power).map(|order| compute_factor(order.into())).product()
    }
}
