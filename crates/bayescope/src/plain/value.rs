//! The tree that a plain object is written as.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::field::{Field, Input};
use crate::PositiveDefinite;

/// A type that is written as a plain object, and read back from one.
pub trait Plain: Sized {
    /// The plain object.
    fn to_value(&self) -> Value;

    /// Reads and validates the plain object. An unknown property is an error.
    fn read<I: Input>(object: &Field<I>) -> Result<Self, I::Error>;
}

/// A plain object or a part of one. Vectors and matrices are leaves, so that a binding can copy each in one call.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A number.
    Number(f64),
    /// A tag, such as the name of a family.
    Tag(&'static str),
    /// An array of numbers.
    Vector(Vec<f64>),
    /// The entries of a square matrix in row-major order, written as an array of rows.
    Matrix(Vec<f64>),
    /// An array.
    List(Vec<Value>),
    /// An object's properties, in order.
    Object(Vec<(&'static str, Value)>),
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&[f64]> for Value {
    fn from(vector: &[f64]) -> Self {
        Self::Vector(vector.into())
    }
}

impl From<&PositiveDefinite> for Value {
    fn from(matrix: &PositiveDefinite) -> Self {
        Self::Matrix(matrix.entries().into_owned())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => number.serialize(serializer),
            Self::Tag(tag) => tag.serialize(serializer),
            Self::Vector(vector) => vector[..].serialize(serializer),
            Self::Matrix(entries) => serializer.collect_seq(entries.chunks_exact(entries.len().isqrt().max(1))),
            Self::List(items) => items.serialize(serializer),
            // A struct and not a map, which `serde_wasm_bindgen` would turn into a JavaScript `Map`.
            Self::Object(properties) => {
                let mut object = serializer.serialize_struct("Object", properties.len())?;
                properties.iter().try_for_each(|(name, value)| object.serialize_field(name, value))?;
                object.end()
            }
        }
    }
}

/// Implements `Serialize` for types that are [`Plain`].
macro_rules! serialize_as_plain {
    ($($type:ty),*) => {
        $(impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(&self.to_value(), serializer)
            }
        })*
    };
}

/// The TypeScript type of a field, given the name of the [`Field`] method that reads it.
macro_rules! typescript_type {
    (read_number) => {
        "number"
    };
    (read_vector) => {
        "Vector"
    };
    (read_matrix) => {
        "Matrix"
    };
}

pub(super) use serialize_as_plain;
pub(super) use typescript_type;
