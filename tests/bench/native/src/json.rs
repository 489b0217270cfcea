//! Reads and flattens the jobs' JSON.

use serde::de::DeserializeOwned;
use serde_json::Value;

pub fn read_field<T: DeserializeOwned>(object: &Value, name: &str) -> T {
    T::deserialize(&object[name]).unwrap()
}

/// Every number in a value. Objects are in the alphabetical order of their fields.
pub fn flatten_numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().flat_map(flatten_numbers).collect(),
        Value::Object(fields) => fields.values().flat_map(flatten_numbers).collect(),
        _ => value.as_f64().into_iter().collect(),
    }
}
