//! The bindings that ask a question, and that replace the data with a summary or with none.

use wasm_bindgen::prelude::*;

use crate::{Change, Session, convert_error};

#[wasm_bindgen]
impl Session {
    /// Asks about one of the metadata's `quantities`. `relation` is a choice of the `question` parameter.
    #[wasm_bindgen(js_name = setQuestion)]
    pub fn set_question(&mut self, quantity_index: usize, relation: u32) -> Change {
        convert_error(self.inner.set_question(quantity_index, relation))
    }

    /// Replaces the data with a summary, whose `kind` is one of the metadata's `summaryKinds`.
    #[wasm_bindgen(js_name = setSummary)]
    pub fn set_summary(&mut self, kind: &str, numbers: &[f64]) -> Change {
        convert_error(self.inner.set_summary(kind, numbers))
    }

    /// Removes all the data and the simulated truth.
    #[wasm_bindgen(js_name = clearData)]
    pub fn clear_data(&mut self) -> Change {
        convert_error(self.inner.clear_data())
    }
}
