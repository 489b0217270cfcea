//! JavaScript values as input to the core crate's readers.

use bayescope::plain::{self, Input, Names};
use js_sys::{Array, JsString, Reflect};
use wasm_bindgen::prelude::*;

use crate::intern::{intern_name, intern_names};

/// A value, or an `Error` to throw.
pub type Result<T> = std::result::Result<T, JsError>;

pub type Field<'a> = plain::Field<'a, JsInput>;

// A loop over a JavaScript array is far quicker in JavaScript than across the boundary.
#[wasm_bindgen(raw_module = "../src/api/values.ts")]
extern "C" {
    #[wasm_bindgen(js_name = getListLength)]
    fn get_list_length(value: &JsValue) -> f64;
    #[wasm_bindgen(js_name = copyNumbers)]
    fn copy_numbers(list: &JsValue, start: usize, target: &mut [f64]) -> usize;
    #[wasm_bindgen(js_name = copyLists)]
    fn copy_lists(lists: &JsValue, length: usize, start: usize, target: &mut [f64]) -> usize;
    #[wasm_bindgen(js_name = findUnknownKey)]
    fn find_unknown_key(object: &JsValue, known: &Array) -> Option<JsString>;
    fn describe(value: &JsValue) -> String;
}

pub struct JsInput(JsValue);

impl From<JsValue> for JsInput {
    fn from(value: JsValue) -> Self {
        Self(value)
    }
}

impl Input for JsInput {
    type Error = JsError;

    fn create_error(message: &str) -> JsError {
        JsError::new(message)
    }

    fn describe(&self) -> String {
        describe(&self.0)
    }

    fn is_missing(&self) -> bool {
        self.0.is_undefined()
    }

    fn is_object(&self) -> bool {
        self.0.is_object() && self.array_length().is_none()
    }

    fn as_number(&self) -> Option<f64> {
        self.0.as_f64()
    }

    fn as_text(&self) -> Option<String> {
        self.0.as_string()
    }

    fn array_length(&self) -> Option<usize> {
        let length = get_list_length(&self.0);
        (length >= 0.0).then_some(length as usize)
    }

    fn property(&self, name: &'static str) -> Option<Self> {
        Reflect::get(&self.0, intern_name(name)).ok().map(Self)
    }

    fn item(&self, index: usize) -> Self {
        Self(self.0.unchecked_ref::<Array>().get(index as u32))
    }

    fn find_index(&self, names: Names) -> Option<usize> {
        intern_names(names).index_of(&self.0, 0).try_into().ok()
    }

    fn find_unknown_key(&self, names: Names) -> Option<String> {
        find_unknown_key(&self.0, intern_names(names)).map(|key| describe(&key.into()))
    }

    fn copy_numbers(&self, start: usize, target: &mut [f64]) -> usize {
        copy_numbers(&self.0, start, target)
    }

    fn copy_arrays(&self, length: usize, start: usize, target: &mut [f64]) -> usize {
        copy_lists(&self.0, length, start, target)
    }
}
