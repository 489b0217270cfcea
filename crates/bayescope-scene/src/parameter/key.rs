//! The typed key of a parameter.

use serde::Serialize;

/// Names a parameter in controls, links and string tables. Code refers to it by a constant, so that a misspelled key
/// does not compile. The text is public and stored: it must never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct ParameterKey(pub &'static str);

/// Declares a constant [`ParameterKey`] for each `NAME = "text"`.
#[macro_export]
macro_rules! parameter_keys {
    ($($name:ident = $text:literal,)*) => {
        $(pub const $name: $crate::parameter::key::ParameterKey = $crate::parameter::key::ParameterKey($text);)*
    };
}

// The keys that the framework itself reads or declares.
parameter_keys! {
    BOUNDS = "bounds",
    CATEGORY_COUNT = "k",
    FIXED_DOMAIN = "hold",
    FREE_HEIGHT = "free-height",
    INTERVAL_KIND = "interval-kind",
    INTERVAL_MASS = "interval-mass",
    LIKELIHOOD = "likelihood",
    QUANTITY = "quantity",
    QUANTITY_INDEX = "quantity-index",
    QUESTION = "question",
    REFERENCE_PRIOR = "reference-prior",
    SAMPLE_SIZE = "n",
    SEED = "seed",
    THRESHOLD = "threshold",
    X_COLUMN = "x-column",
    Y_COLUMN = "y-column",
}
