//! The plain object of each distribution family, tagged by `family`.

use super::field::{Field, Input, Names};
use super::value::{Plain, Value, serialize_as_plain, typescript_type};
use crate::{
    Basis, Bernoulli, Beta, Binomial, Categorical, Dirichlet, Distribution, Gamma, Gaussian, GaussianGamma,
    GaussianWishart, Mixture, Multinomial, MvGaussian, MvStudentT, NegativeBinomial, PointShape, Poisson,
    PositiveDefinite, Regression, StudentT, Wishart, check,
};

const MAX_COMPONENT_COUNT: usize = 10_000;
/// The limit on nested mixtures, which also stops a cyclic object.
const MAX_MIXTURE_DEPTH: usize = 8;
/// The limit on one distribution's size. Components that alias one object could otherwise grow exponentially.
const MAX_NUMBER_COUNT: usize = 4_000_000;

/// A distribution family with a plain object.
pub trait Family: Sized {
    /// The value of `family`.
    const NAME: &'static str;

    /// The properties other than `family`.
    fn write_fields(&self, properties: &mut Vec<(&'static str, Value)>);

    /// Reads an object whose `family` has been checked.
    fn read_fields<I: Input>(object: &Field<I>) -> Result<Self, I::Error>;
}

impl<F: Family> Plain for F {
    fn to_value(&self) -> Value {
        let mut properties = Vec::with_capacity(8);
        properties.push(("family", Value::Tag(F::NAME)));
        self.write_fields(&mut properties);
        Value::Object(properties)
    }

    fn read<I: Input>(object: &Field<I>) -> Result<Self, I::Error> {
        object.get("family")?.read_choice(const { &[F::NAME] })?;
        F::read_fields(object)
    }
}

macro_rules! read_field {
    ($object:ident, $field:ident, read_matrix) => {
        read_matrix_or_factor($object, stringify!($field))?
    };
    ($object:ident, $field:ident, $reader:ident) => {
        $object.get(stringify!($field))?.$reader()?
    };
}

/// Each line gives a family's name, its constructor's arguments with the method that reads each, and the matrix that
/// may have its Cholesky `factor` beside it. Every argument has a getter of the same name.
macro_rules! define_families {
    ($($name:literal => $family:ident($($field:ident: $reader:ident),*) $($factor:ident of $matrix:ident)?,)*) => {
        $(impl Family for $family {
            const NAME: &'static str = $name;

            fn write_fields(&self, properties: &mut Vec<(&'static str, Value)>) {
                $(properties.push((stringify!($field), self.$field().into()));)*
                $(if self.$matrix().is_ill_conditioned() {
                    properties.push((stringify!($factor), write_factor(self.$matrix())));
                })?
            }

            fn read_fields<I: Input>(object: &Field<I>) -> Result<Self, I::Error> {
                object.check_keys(&["family", $(stringify!($field),)* $(stringify!($factor))?])?;
                object.prefix_error(Self::new($(read_field!(object, $field, $reader)),*))
            }
        })*

        impl Plain for Distribution {
            fn to_value(&self) -> Value {
                match self {
                    $(Self::$family(distribution) => distribution.to_value(),)*
                    Self::Regression(distribution) => distribution.to_value(),
                    Self::Mixture(distribution) => distribution.to_value(),
                }
            }

            fn read<I: Input>(object: &Field<I>) -> Result<Self, I::Error> {
                read_nested(object, 0, &mut 0)
            }
        }

        serialize_as_plain!(Distribution, Regression, Mixture, $($family),*);

        /// `depth` counts the enclosing mixtures, and `number_count` accumulates the size of all that has been read.
        fn read_nested<I: Input>(
            object: &Field<I>,
            depth: usize,
            number_count: &mut usize,
        ) -> Result<Distribution, I::Error> {
            static NAMES: Names = &[$($name,)* Regression::NAME, Mixture::NAME];
            let distribution = match NAMES[object.get("family")?.read_choice(NAMES)?] {
                $($name => $family::read_fields(object)?.into(),)*
                Regression::NAME => Regression::read_fields(object)?.into(),
                _ => return Ok(read_mixture(object, depth, number_count)?.into()),
            };
            *number_count += estimate_size(&distribution);
            Ok(distribution)
        }

        /// The TypeScript declarations of the distributions' plain objects.
        pub const DISTRIBUTION_TYPESCRIPT: &str = concat!(
            r#"export type Vector = number[];
/** An array of rows. */
export type Matrix = number[][];
/** The distributions of one family. */
export type Family<Name extends Distribution["family"]> = Extract<Distribution, { family: Name }>;
/**
 * A distribution, tagged by `family`. `factor` is the lower Cholesky factor of the matrix beside it, present when that
 * matrix is too ill-conditioned to be recovered from its rounded entries.
 */
export type Distribution ="#,
            $(
                "\n  | { family: \"", $name, "\"",
                $("; ", stringify!($field), ": ", typescript_type!($reader),)*
                $("; ", stringify!($factor), "?: Matrix",)?
                " }",
            )*
            r#"
  | { family: "mixture"; weights: Vector; components: Distribution[] }
  | { family: "regression"; mean: Vector; factor: Matrix; precision: number; centre: number; scale: number; nodes?: Vector };"#
        );
    };
}

define_families! {
    "bernoulli" => Bernoulli(p: read_number),
    "binomial" => Binomial(trials: read_number, p: read_number),
    "categorical" => Categorical(p: read_vector),
    "multinomial" => Multinomial(trials: read_number, p: read_vector),
    "poisson" => Poisson(rate: read_number),
    "negative-binomial" => NegativeBinomial(r: read_number, p: read_number),
    "beta" => Beta(a: read_number, b: read_number),
    "dirichlet" => Dirichlet(alpha: read_vector),
    "gamma" => Gamma(shape: read_number, rate: read_number),
    "gaussian" => Gaussian(mean: read_number, precision: read_number),
    "student-t" => StudentT(mean: read_number, precision: read_number, dof: read_number),
    "gaussian-gamma" => GaussianGamma(mean: read_number, beta: read_number, shape: read_number, rate: read_number),
    "mv-gaussian" => MvGaussian(mean: read_vector, precision: read_matrix) factor of precision,
    "mv-student-t" => MvStudentT(mean: read_vector, precision: read_matrix, dof: read_number) factor of precision,
    "wishart" => Wishart(dof: read_number, scale: read_matrix) factor of scale,
    "gaussian-wishart" =>
        GaussianWishart(mean: read_vector, beta: read_number, dof: read_number, scale: read_matrix) factor of scale,
}

impl Family for Regression {
    const NAME: &'static str = "regression";

    fn write_fields(&self, properties: &mut Vec<(&'static str, Value)>) {
        properties.extend([
            ("mean", self.weights().mean().into()),
            ("factor", write_factor(self.weights().precision())),
            ("precision", self.precision().into()),
        ]);
        write_basis(self.basis(), properties);
        if !self.features.is_centered_at(self.basis().centre()) {
            properties.push(("nodes", self.nodes().into()));
        }
    }

    fn read_fields<I: Input>(object: &Field<I>) -> Result<Self, I::Error> {
        object.check_keys(&["family", "mean", "factor", "precision", "centre", "scale", "nodes"])?;
        let mean = object.get("mean")?.read_vector()?;
        let weight_precision = object.get("factor")?.read_factor()?;
        object.prefix_error(check::length("mean", mean.len(), weight_precision.dimension()))?;
        let weights = object.prefix_error(MvGaussian::new(mean, weight_precision))?;
        let noise_precision = object.get("precision")?.read_number()?;
        let regression = object.prefix_error(Self::new(weights, noise_precision, read_basis(object)?))?;
        match object.get("nodes")?.into_optional() {
            Some(nodes) => object.prefix_error(regression.with_nodes(nodes.read_vector()?)),
            None => Ok(regression),
        }
    }
}

impl Family for Mixture {
    const NAME: &'static str = "mixture";

    fn write_fields(&self, properties: &mut Vec<(&'static str, Value)>) {
        properties.push(("weights", self.weights().into()));
        properties.push(("components", Value::List(self.components().iter().map(Plain::to_value).collect())));
    }

    fn read_fields<I: Input>(object: &Field<I>) -> Result<Self, I::Error> {
        read_mixture(object, 0, &mut 0)
    }
}

fn read_mixture<I: Input>(object: &Field<I>, depth: usize, number_count: &mut usize) -> Result<Mixture, I::Error> {
    if depth == MAX_MIXTURE_DEPTH {
        return Err(object.must_be(&format!("no mixture, as mixtures nest at most {MAX_MIXTURE_DEPTH} deep")));
    }
    object.check_keys(&["family", "weights", "components"])?;
    let weights = object.get("weights")?.read_vector()?;
    let array = object.get("components")?;
    let mut components = Vec::new();
    for index in 0..array.read_length("distributions", MAX_COMPONENT_COUNT)? {
        components.push(read_nested(&array.item(index), depth + 1, number_count)?);
        if *number_count > MAX_NUMBER_COUNT {
            return Err(array.must_be(&format!("distributions with at most {MAX_NUMBER_COUNT} numbers in all")));
        }
    }
    object.prefix_error(Mixture::new(weights, components))
}

/// The approximate count of numbers in a distribution, plus a constant for the object itself.
fn estimate_size(distribution: &Distribution) -> usize {
    let (PointShape::Vector(size) | PointShape::Matrix(size) | PointShape::VectorAndMatrix(size)) =
        distribution.point_shape();
    100 + match distribution {
        Distribution::Categorical(categorical) => categorical.p().len(),
        Distribution::Regression(regression) => regression.weights().dimension().pow(2),
        Distribution::Multinomial(_) | Distribution::Dirichlet(_) => size,
        _ => size * size,
    }
}

fn write_factor(matrix: &PositiveDefinite) -> Value {
    Value::Matrix(matrix.factor_entries())
}

/// Reads the matrix `name` from the `factor` beside it if the two agree. The caller may have replaced the matrix alone.
fn read_matrix_or_factor<I: Input>(object: &Field<I>, name: &'static str) -> Result<PositiveDefinite, I::Error> {
    let field = object.get(name)?;
    if let Some(factor) = object.get("factor")?.into_optional() {
        let matrix = factor.read_factor()?;
        let (order, entries) = field.read_square_matrix()?;
        let product = matrix.entries();
        let compute_scale = |index: usize| product[index * order + index].sqrt();
        let is_close = |(index, entry): (usize, &f64)| {
            (product[index] - entry).abs() <= 1e-13 * compute_scale(index / order) * compute_scale(index % order)
        };
        if order == matrix.dimension() && entries.iter().enumerate().all(is_close) {
            return Ok(matrix);
        }
    }
    field.read_matrix()
}

pub(super) fn write_basis(basis: &Basis, properties: &mut Vec<(&'static str, Value)>) {
    properties.extend([("centre", basis.centre().into()), ("scale", basis.scale().into())]);
}

/// Reads a regression's optional `centre` and `scale`.
pub(super) fn read_basis<I: Input>(object: &Field<I>) -> Result<Basis, I::Error> {
    let read_or = |name, default| object.get(name)?.into_optional().map_or(Ok(default), |field| field.read_number());
    object.prefix_error(Basis::new(read_or("centre", Basis::RAW.centre())?, read_or("scale", Basis::RAW.scale())?))
}
