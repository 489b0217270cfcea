//! Converts results to JavaScript objects, and declares their TypeScript types.

use bayescope::Update;
use bayescope::plain::{Plain, Value};
use js_sys::{Array, Object};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::input::Result;
use crate::intern::intern_name;

#[wasm_bindgen(typescript_custom_section)]
const DISTRIBUTION_TYPES: &str = bayescope::plain::DISTRIBUTION_TYPESCRIPT;
#[wasm_bindgen(typescript_custom_section)]
const MODEL_TYPES: &str = bayescope::plain::MODEL_TYPESCRIPT;

#[wasm_bindgen(raw_module = "../src/api/values.ts")]
extern "C" {
    #[wasm_bindgen(js_name = makeList)]
    fn make_list(numbers: &[f64]) -> JsValue;
    #[wasm_bindgen(js_name = makeRows)]
    fn make_rows(entries: &[f64], order: usize) -> JsValue;
}

#[wasm_bindgen]
extern "C" {
    /// An object with a setter that cannot throw, which is quicker than `Reflect::set`.
    type Record;
    #[wasm_bindgen(method, indexing_setter)]
    fn set(this: &Record, key: &JsValue, value: JsValue);
}

pub fn to_js(value: &impl Serialize) -> Result<JsValue> {
    serde_wasm_bindgen::to_value(value).map_err(|error| JsError::new(&error.to_string()))
}

pub fn list_update_properties(update: &Update) -> Vec<(&'static str, Value)> {
    vec![
        ("n", update.n.into()),
        ("posterior", update.posterior.to_value()),
        ("predictive", update.predictive.to_value()),
        ("logEvidence", update.log_evidence.into()),
    ]
}

/// Each vector and matrix crosses the boundary in one call, where [`to_js`] would make a call for each number.
pub fn write_value(value: &Value) -> JsValue {
    match value {
        Value::Number(number) => (*number).into(),
        Value::Tag(tag) => intern_name(tag).clone(),
        Value::Vector(numbers) => make_list(numbers),
        Value::Matrix(entries) => make_rows(entries, entries.len().isqrt()),
        Value::List(items) => items.iter().map(write_value).collect::<Array>().into(),
        Value::Object(properties) => {
            let object: Record = Object::new().unchecked_into();
            for (name, property) in properties {
                object.set(intern_name(name), write_value(property));
            }
            object.into()
        }
    }
}
