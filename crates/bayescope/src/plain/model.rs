//! The plain object of each conjugate model, tagged by `kind`, with its known quantities beside its prior.

use super::distribution::{read_basis, write_basis};
use super::field::{Field, Input, Names};
use super::value::{Plain, Value, serialize_as_plain, typescript_type};
use crate::model::with_model_list;
use crate::{Basis, Conjugate, LinearRegressionModel, Model};

/// A constructor is fallible only if it takes a known quantity.
macro_rules! construct_model {
    ($object:ident, $model:ident) => {
        Ok(crate::$model::new(read_prior($object)?))
    };
    ($object:ident, $model:ident, $field:ident, $reader:ident) => {
        $object.prefix_error(crate::$model::new($object.get(stringify!($field))?.$reader()?, read_prior($object)?))
    };
}

macro_rules! define_plain_models {
    (
        $($name:literal => $variant:ident($model:ident $(, $field:ident: $reader:ident)?) with $family:literal),*;
        $regression_name:literal => LinearRegression(LinearRegressionModel)
    ) => {
        const REGRESSION_KIND: &str = $regression_name;

        $(impl Plain for crate::$model {
            fn to_value(&self) -> Value {
                Value::Object(vec![
                    ("kind", Value::Tag($name)),
                    $((stringify!($field), self.$field().into()),)?
                    ("prior", self.prior().to_value()),
                ])
            }

            fn read<I: Input>(object: &Field<I>) -> Result<Self, I::Error> {
                object.check_keys(&["kind", "prior", $(stringify!($field))?])?;
                construct_model!(object, $model $(, $field, $reader)?)
            }
        })*

        impl Plain for Model {
            fn to_value(&self) -> Value {
                match self {
                    $(Self::$variant(model) => model.to_value(),)*
                    Self::LinearRegression(model) => model.to_value(),
                }
            }

            fn read<I: Input>(object: &Field<I>) -> Result<Self, I::Error> {
                static NAMES: Names = &[$($name,)* REGRESSION_KIND];
                match NAMES[object.get("kind")?.read_choice(NAMES)?] {
                    $($name => crate::$model::read(object).map(Self::$variant),)*
                    _ => LinearRegressionModel::read(object).map(Self::LinearRegression),
                }
            }
        }

        serialize_as_plain!(Model, LinearRegressionModel, $(crate::$model),*);

        /// The TypeScript declaration of the conjugate models' plain objects.
        pub const MODEL_TYPESCRIPT: &str = concat!(
            "/** A conjugate model, tagged by `kind`, with its known quantities beside its prior. */\n",
            "export type Model =",
            $(
                "\n  | { kind: \"", $name, "\"",
                $("; ", stringify!($field), ": ", typescript_type!($reader),)?
                "; prior: Family<\"", $family, "\"> }",
            )*
            r#"
  | { kind: "linear-regression"; precision: number; prior: Family<"mv-gaussian">; centre?: number; scale?: number };"#
        );
    };
}

with_model_list!(define_plain_models);

impl Plain for LinearRegressionModel {
    fn to_value(&self) -> Value {
        let mut properties = vec![
            ("kind", Value::Tag(REGRESSION_KIND)),
            ("precision", self.precision().into()),
            ("prior", self.prior().to_value()),
        ];
        if *self.basis() != Basis::RAW {
            write_basis(self.basis(), &mut properties);
        }
        Value::Object(properties)
    }

    fn read<I: Input>(object: &Field<I>) -> Result<Self, I::Error> {
        object.check_keys(&["kind", "prior", "precision", "centre", "scale"])?;
        let noise_precision = object.get("precision")?.read_number()?;
        object.prefix_error(Self::new(noise_precision, read_prior(object)?, read_basis(object)?))
    }
}

fn read_prior<P: Plain, I: Input>(model: &Field<I>) -> Result<P, I::Error> {
    P::read(&model.get("prior")?)
}
