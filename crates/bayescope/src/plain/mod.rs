//! Distributions and models as the plain objects that JavaScript and JSON see.
//!
//! One table for distributions and one for models define each object's tag and fields. The writer, the reader and the
//! TypeScript declarations are generated from them.

mod distribution;
mod field;
#[cfg(any(test, feature = "json"))]
mod json;
mod model;
mod value;

pub use distribution::{DISTRIBUTION_TYPESCRIPT, Family};
pub use field::{Field, Input, Names};
pub use model::MODEL_TYPESCRIPT;
pub use value::{Plain, Value};
