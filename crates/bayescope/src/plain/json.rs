//! `Deserialize` for distributions and models, with the validation and the messages that JavaScript gets.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use super::field::{Field, Input, Names};
use super::value::Plain;
use crate::{Distribution, Model};

/// A JSON value, or `None` for a missing property.
impl Input for Option<&Json> {
    type Error = Box<dyn std::error::Error>;

    fn create_error(message: &str) -> Self::Error {
        message.into()
    }

    fn describe(&self) -> String {
        match self {
            None => "missing".into(),
            Some(Json::Array(items)) => format!("an array of length {}", items.len()),
            Some(Json::Object(_)) => "an object".into(),
            Some(scalar) => scalar.to_string(),
        }
    }

    fn is_missing(&self) -> bool {
        self.is_none()
    }

    fn is_object(&self) -> bool {
        self.is_some_and(Json::is_object)
    }

    fn as_number(&self) -> Option<f64> {
        (*self)?.as_f64()
    }

    fn as_text(&self) -> Option<String> {
        (*self)?.as_str().map(String::from)
    }

    fn array_length(&self) -> Option<usize> {
        Some((*self)?.as_array()?.len())
    }

    fn property(&self, name: &'static str) -> Option<Self> {
        Some((*self)?.as_object()?.get(name))
    }

    fn item(&self, index: usize) -> Self {
        (*self)?.get(index)
    }

    fn find_index(&self, names: Names) -> Option<usize> {
        let text = (*self)?.as_str()?;
        names.iter().position(|&name| name == text)
    }

    fn find_unknown_key(&self, names: Names) -> Option<String> {
        (*self)?.as_object()?.keys().find(|key| !names.contains(&key.as_str())).map(|key| format!("{key:?}"))
    }

    fn copy_numbers(&self, start: usize, target: &mut [f64]) -> usize {
        let numbers = (start..).map_while(|index| self.item(index).as_number());
        target.iter_mut().zip(numbers).map(|(slot, number)| *slot = number).count()
    }
}

fn deserialize_plain<'de, P: Plain, D: Deserializer<'de>>(name: &'static str, deserializer: D) -> Result<P, D::Error> {
    let json = Json::deserialize(deserializer)?;
    P::read(&Field::<Option<&Json>>::new(name, &json)).map_err(D::Error::custom)
}

impl<'de> Deserialize<'de> for Distribution {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_plain("distribution", deserializer)
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_plain("model", deserializer)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn objects_round_trip() {
        let prior = json!({ "family": "mv-gaussian", "mean": [1.0, 2.0], "precision": [[4.0, 1.0], [1.0, 3.0]] });
        let mixture = json!({ "family": "mixture", "weights": [0.25, 0.75], "components": [prior, prior] });
        assert_eq!(json!(Distribution::deserialize(&mixture).unwrap()), mixture);
        for model in [
            json!({ "kind": "bernoulli", "prior": { "family": "beta", "a": 1.0, "b": 2.0 } }),
            json!({ "kind": "mv-gaussian-mean", "precision": [[2.0, 0.5], [0.5, 1.0]], "prior": prior }),
            json!({ "kind": "linear-regression", "precision": 2.0, "prior": prior, "centre": 5.0, "scale": 3.0 }),
        ] {
            assert_eq!(json!(Model::deserialize(&model).unwrap()), model);
        }
    }

    #[test]
    fn errors_give_the_path_of_the_field() {
        for (prior, expected) in [
            (json!({ "family": "gamma" }), r#"model.prior.family must be "beta", but is "gamma""#),
            (json!({ "family": "beta", "a": 1 }), "model.prior.b must be a number, but is missing"),
            (json!({ "family": "beta", "a": -1, "b": 1 }), "model.prior.a must be a finite number above 0, but is -1"),
            (
                json!({ "family": "beta", "alpha": 1 }),
                r#"model.prior has an unknown field "alpha"; its fields must be among family, a, b"#,
            ),
        ] {
            let error = Model::deserialize(json!({ "kind": "bernoulli", "prior": prior })).unwrap_err();
            assert_eq!(error.to_string(), expected);
        }
    }
}
