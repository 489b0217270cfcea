//! The distributions, one file each, and the enum that holds any of them.

mod bernoulli;
mod beta;
mod binomial;
mod categorical;
pub(crate) mod dirichlet;
mod gamma;
mod gaussian;
mod gaussian_gamma;
mod gaussian_wishart;
mod mixture;
pub(crate) mod mixture_moments;
mod multinomial;
mod mv_gaussian;
mod mv_student_t;
mod negative_binomial;
mod poisson;
mod regression;
mod student_t;
mod univariate;
mod wishart;

pub use bernoulli::Bernoulli;
pub use beta::Beta;
pub use binomial::Binomial;
pub use categorical::Categorical;
pub use dirichlet::Dirichlet;
pub use gamma::Gamma;
pub use gaussian::Gaussian;
pub use gaussian_gamma::GaussianGamma;
pub use gaussian_wishart::GaussianWishart;
pub use multinomial::Multinomial;
pub use mv_gaussian::MvGaussian;
pub use mv_student_t::MvStudentT;
pub use negative_binomial::NegativeBinomial;
pub use poisson::Poisson;
pub use regression::{Basis, Regression};
pub use student_t::StudentT;
pub use univariate::Univariate;
pub(crate) use univariate::count_quantile;
pub use wishart::Wishart;

use crate::{Error, PositiveDefinite, Requirement, Result, check};

macro_rules! families {
    ($($family:ident),*) => {
        /// A distribution of any family. It serializes to a plain object tagged by `family`.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Distribution {
            $(#[doc = concat!("See [`", stringify!($family), "`].")] $family($family)),*
        }

        $(impl From<$family> for Distribution {
            fn from(distribution: $family) -> Self {
                Self::$family(distribution)
            }
        })*
    };
}

families!(
    Bernoulli,
    Binomial,
    Categorical,
    Multinomial,
    Poisson,
    NegativeBinomial,
    Beta,
    Dirichlet,
    Gamma,
    Gaussian,
    StudentT,
    GaussianGamma,
    MvGaussian,
    MvStudentT,
    Wishart,
    GaussianWishart,
    Mixture,
    Regression
);

// Defined here because it and `Distribution` are mutually recursive.
/// p(x) = Σ wₖ pₖ(x).
#[derive(Clone, Debug, PartialEq)]
pub struct Mixture {
    pub(crate) weights: Vec<f64>,
    pub(crate) components: Vec<Distribution>,
}

/// The shape of a point of a distribution. Flattened, a vector comes first and a matrix follows in row-major order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointShape {
    /// This many numbers.
    Vector(usize),
    /// A square matrix with this many rows.
    Matrix(usize),
    /// A vector and a square matrix, both of this size.
    VectorAndMatrix(usize),
}

impl PointShape {
    /// The number of coordinates of a flattened point.
    pub fn flattened_length(self) -> usize {
        match self {
            Self::Vector(size) => size,
            Self::Matrix(size) => size * size,
            Self::VectorAndMatrix(size) => size + size * size,
        }
    }
}

impl Distribution {
    /// The distribution as a [`Univariate`], or `None` if it is multivariate or a mixture.
    pub fn univariate(&self) -> Option<&dyn Univariate> {
        Some(match self {
            Self::Bernoulli(d) => d,
            Self::Binomial(d) => d,
            Self::Categorical(d) => d,
            Self::Poisson(d) => d,
            Self::NegativeBinomial(d) => d,
            Self::Beta(d) => d,
            Self::Gamma(d) => d,
            Self::Gaussian(d) => d,
            Self::StudentT(d) => d,
            _ => return None,
        })
    }

    /// Whether points are counts or indices.
    pub fn is_discrete(&self) -> bool {
        match self {
            Self::Mixture(d) => d.components[0].is_discrete(),
            _ => matches!(
                self,
                Self::Bernoulli(_)
                    | Self::Binomial(_)
                    | Self::Categorical(_)
                    | Self::Multinomial(_)
                    | Self::Poisson(_)
                    | Self::NegativeBinomial(_)
            ),
        }
    }

    fn is_representable(&self) -> bool {
        let are_representable = |locations: &[f64], scales: &[f64]| {
            locations.iter().all(|x| x.is_finite()) && scales.iter().all(|x| x.is_normal())
        };
        match self {
            Self::Categorical(d) => are_representable(&[], &[d.p.iter().sum()]),
            Self::NegativeBinomial(d) => are_representable(&[], &[d.r, d.q]),
            Self::Gamma(d) => are_representable(&[], &[d.shape, d.rate]),
            Self::Gaussian(d) => are_representable(&[d.mean], &[d.precision]),
            Self::StudentT(d) => are_representable(&[d.mean], &[d.precision, d.dof]),
            Self::GaussianGamma(d) => are_representable(&[d.mean], &[d.beta, d.shape, d.rate]),
            Self::MvGaussian(d) => are_representable(&d.mean, &[]) && d.precision.is_representable(),
            Self::MvStudentT(d) => are_representable(&d.mean, &[d.dof]) && d.precision.is_representable(),
            Self::Wishart(d) => d.scale.is_representable(),
            Self::GaussianWishart(d) => are_representable(&d.mean, &[d.beta]) && d.scale().is_representable(),
            Self::Regression(d) => {
                are_representable(&d.weights.mean, &[]) && d.weights.precision.cholesky().is_nonsingular()
            }
            Self::Mixture(d) => d.components.iter().all(Self::is_representable),
            _ => true,
        }
    }

    /// Returns an error if the parameters of a computed posterior or predictive overflowed or underflowed.
    pub fn representable(self) -> Result<Self> {
        if self.is_representable() { Ok(self) } else { Err(Error::new("model and data", Requirement::Representable)) }
    }

    /// The shape of a point.
    pub fn point_shape(&self) -> PointShape {
        match self {
            Self::Multinomial(d) => PointShape::Vector(d.p.len()),
            Self::Dirichlet(d) => PointShape::Vector(d.alpha.len()),
            Self::GaussianGamma(_) | Self::Regression(_) => PointShape::Vector(2),
            Self::MvGaussian(d) => PointShape::Vector(d.dimension()),
            Self::MvStudentT(d) => PointShape::Vector(d.dimension()),
            Self::Wishart(d) => PointShape::Matrix(d.dimension()),
            Self::GaussianWishart(d) => PointShape::VectorAndMatrix(d.dimension()),
            Self::Mixture(d) => d.components[0].point_shape(),
            _ => PointShape::Vector(1),
        }
    }

    /// The log density, or log mass, at a `point` flattened as [`PointShape`] describes. It is −∞ outside the support.
    pub fn log_density(&self, point: &[f64]) -> Result<f64> {
        check::length("point", point.len(), self.point_shape().flattened_length())?;
        check::each("point", point, check::finite)?;
        let value = match self {
            Self::Multinomial(d) => d.log_density(point),
            Self::Dirichlet(d) => d.log_density(point),
            Self::GaussianGamma(d) => d.log_density(point[0], point[1]),
            Self::MvGaussian(d) => d.log_density(point),
            Self::MvStudentT(d) => d.log_density(point),
            Self::Wishart(d) => evaluate_at_matrix(d.dimension(), point, &|matrix| d.log_density(matrix))?,
            Self::GaussianWishart(d) => {
                let (mean, matrix) = point.split_at(d.dimension());
                evaluate_at_matrix(d.dimension(), matrix, &|matrix| d.log_density(mean, matrix))?
            }
            Self::Mixture(d) => d.log_density(point)?,
            Self::Regression(d) => d.log_density(point[0], point[1]),
            _ => self.univariate().map_or(f64::NAN, |d| d.log_density(point[0])),
        };
        if value.is_nan() { Err(Error::new("point", Requirement::Representable)) } else { Ok(value) }
    }
}

fn evaluate_at_matrix(size: usize, entries: &[f64], log_density: &dyn Fn(&PositiveDefinite) -> f64) -> Result<f64> {
    match PositiveDefinite::new("point", size, entries) {
        Ok(matrix) => Ok(log_density(&matrix)),
        Err(error) if error.requirement == Requirement::PositiveDefinite => Ok(f64::NEG_INFINITY),
        Err(error) => Err(error),
    }
}
