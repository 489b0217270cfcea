//! The bindings that the element's attributes and scripts use: parameters by key, and exercise mode.

use bayescope_scene::Exercise;
use js_sys::Float64Array;
use wasm_bindgen::prelude::*;

use crate::{Change, Session, convert_error, to_js};

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(js_name = listParameters, unchecked_return_type = "NamedParameter[]")]
    pub fn list_parameters(&self) -> JsValue {
        to_js(&self.inner.list_parameters())
    }

    /// Sets the parameter `keys[i]` to `values[i]`, which has the numbers of all its instances, as one change.
    #[wasm_bindgen(js_name = setParameters)]
    #[allow(clippy::needless_pass_by_value, reason = "wasm-bindgen passes arrays by value")]
    pub fn set_parameters(&mut self, keys: Vec<String>, values: Vec<Float64Array>) -> Change {
        let values: Vec<_> = values.iter().map(Float64Array::to_vec).collect();
        let assignments: Vec<_> = keys.iter().zip(&values).map(|(key, values)| (&**key, &**values)).collect();
        convert_error(self.inner.set_parameters(&assignments))
    }

    /// Sets the exercise's flags: 1 locks the data, 2 hides the truth, and 4 hides the answers.
    #[wasm_bindgen(js_name = setExercise)]
    pub fn set_exercise(&mut self, bits: u8) -> Change {
        convert_error(self.inner.set_exercise(Exercise(bits & Exercise::ALL_BITS)))
    }

    #[wasm_bindgen(js_name = setRevealed)]
    pub fn set_revealed(&mut self, is_revealed: bool) -> Change {
        convert_error(self.inner.set_revealed(is_revealed))
    }

    /// Omits the `truth` and the `history` of earlier posteriors from later frames, if `names` has them.
    #[allow(clippy::needless_pass_by_value, reason = "wasm-bindgen passes arrays by value")]
    pub fn hide(&mut self, names: Vec<String>) -> Change {
        let has_name = |expected: &str| names.iter().any(|name| name == expected);
        self.viewport.hides_history = has_name("history");
        convert_error(self.inner.set_omits_truth(has_name("truth")))
    }

    /// Makes the current scene the initial one, which cannot be undone.
    #[wasm_bindgen(js_name = clearHistory)]
    pub fn clear_history(&mut self) {
        self.inner.clear_history();
    }
}
