//! The binding through which the host supplies the files of built-in datasets.

use wasm_bindgen::prelude::*;

use crate::Session;

#[wasm_bindgen]
impl Session {
    /// A call that needs a file throws the key `data-file-pending`, with the file's name as its argument. Repeat the
    /// call after this one, which applies to every session of the instance.
    #[wasm_bindgen(js_name = provideDataFile)]
    pub fn provide_data_file(name: String, text: String) {
        bayescope_scene::data::file::provide_file(name, text);
    }
}
