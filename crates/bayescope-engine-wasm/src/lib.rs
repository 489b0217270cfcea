//! JavaScript bindings for the scenes.
//!
//! A method that fails throws a `Message` and leaves the scene as it was. One that changes the scene returns
//! the step that the timeline should move to, if it should move.
//!
//! An engine is these bindings, linked with some of the demos: see `main.rs`.

mod authoring;
mod data_file;
mod question;

use std::cell::Cell;

use bayescope_scene::demo::{DemoGroup, iter_demos};
use bayescope_scene::{Clock, Dataset, Language, LinkData, MatrixForm, Message, Phase, Pointer, Viewport};
use js_sys::Float64Array;
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    // A global in windows and workers alike.
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: web_sys::Performance;
}

/// Smaller to download than the default allocator, and faster at a frame's many small vectors.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

const CLOCK: Clock = || PERFORMANCE.with(web_sys::Performance::now);

/// The demos that one engine links.
#[derive(Clone, Copy)]
pub struct EngineDemos {
    pub groups: &'static [DemoGroup],
    /// Each demo's index in the registry.
    pub registry_indices: &'static [usize],
}

thread_local! {
    static DEMOS: Cell<EngineDemos> = const { Cell::new(EngineDemos { groups: &[], registry_indices: &[] }) };
}

pub fn register_demos(demos: EngineDemos) {
    DEMOS.set(demos);
}

#[derive(Serialize)]
struct CatalogEntry {
    id: &'static str,
    code: u32,
    index: u32,
}

/// This engine's demos, each with its link code and its index in the registry.
#[wasm_bindgen(js_name = listDemos, unchecked_return_type = "{ id: string; code: number; index: number }[]")]
pub fn list_demos() -> JsValue {
    let EngineDemos { groups, registry_indices } = DEMOS.get();
    let entries = iter_demos(groups).zip(registry_indices).map(|(demo, &index)| CatalogEntry {
        id: demo.id,
        code: demo.link_code.into(),
        index: index as u32,
    });
    entries.map(|entry| to_js(&entry)).collect::<js_sys::Array>().into()
}

type Change = Result<Option<u32>, JsValue>;

fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_or_else(JsValue::from)
}

fn convert_error<T>(result: Result<T, Message>) -> Result<T, JsValue> {
    result.map_err(|error| to_js(&error))
}

/// One figure's scene, with its history and the gesture in progress.
#[wasm_bindgen]
pub struct Session {
    inner: bayescope_scene::Session,
    viewport: Viewport,
}

#[wasm_bindgen]
impl Session {
    /// Opens a demo's default scene.
    pub fn open(demo: &str) -> Result<Session, JsValue> {
        convert_error(bayescope_scene::Session::open(DEMOS.get().groups, demo, CLOCK)).map(Self::new)
    }

    /// Opens the part of a share link after `#`.
    #[wasm_bindgen(js_name = fromLink)]
    pub fn from_link(link: &str) -> Result<Session, JsValue> {
        convert_error(bayescope_scene::Session::from_link(DEMOS.get().groups, link, CLOCK)).map(Self::new)
    }

    fn new(inner: bayescope_scene::Session) -> Self {
        Self { inner, viewport: Viewport::default() }
    }

    /// The step that the link stored.
    #[wasm_bindgen(js_name = linkedStep)]
    pub fn linked_step(&self) -> u32 {
        self.inner.link_options().step
    }

    /// The language that the link stored, if it stored one.
    #[wasm_bindgen(js_name = linkedLanguage)]
    pub fn linked_language(&self) -> Option<String> {
        self.inner.link_options().language.code().map(String::from)
    }

    /// The part of a share link after `#`. Without `with_data`, loaded data are stored as a fingerprint only.
    pub fn link(&self, step: u32, language: &str, with_data: bool) -> String {
        self.inner.link(step, Language::from_code(language), LinkData::from(with_data))
    }

    #[wasm_bindgen(unchecked_return_type = "SceneMetadata")]
    pub fn metadata(&self) -> JsValue {
        to_js(&self.inner.metadata())
    }

    /// Sets the plot areas' sizes in CSS pixels, as a width and a height for each id.
    pub fn resize(&mut self, panels: Vec<String>, sizes: &[f64], pixel_ratio: f64) {
        self.viewport.resize(panels, sizes, pixel_ratio);
    }

    /// Sets the colors that images and blended dots need, as `0xRRGGBB`: the data's, then each cluster's.
    #[wasm_bindgen(js_name = setColors)]
    pub fn set_colors(&mut self, colors: &[u32]) {
        self.viewport.set_colors(colors);
    }

    /// Computes toward `t` for about `milliseconds`, and returns the fraction that is done. At 1, `frame` and
    /// `results` are fast.
    #[wasm_bindgen(js_name = computeToward)]
    pub fn compute_toward(&mut self, t: f64, milliseconds: f64) -> f64 {
        self.inner.compute_toward(t, milliseconds)
    }

    /// From now on, a change that has to search for a prior throws the key `search-pending`. Repeat it, before any other
    /// change, once `advanceSearch` has returned true.
    #[wasm_bindgen(js_name = sliceSearches)]
    pub fn slice_searches(&mut self) {
        self.inner.slice_searches();
    }

    /// Searches for about `milliseconds`, and returns whether the search has finished.
    #[wasm_bindgen(js_name = advanceSearch)]
    pub fn advance_search(&mut self, milliseconds: f64) -> bool {
        self.inner.advance_search(milliseconds)
    }

    /// A frame with the results so far, if an unfinished `computeToward` has reached a new stage.
    #[wasm_bindgen(js_name = drawInterimFrame, unchecked_return_type = "Frame | undefined")]
    pub fn draw_interim_frame(&mut self, t: f64) -> JsValue {
        self.inner.draw_interim_frame(t, &self.viewport).map_or(JsValue::UNDEFINED, to_js)
    }

    #[wasm_bindgen(unchecked_return_type = "Frame")]
    pub fn frame(&mut self, t: f64) -> JsValue {
        to_js(self.inner.frame(t, &self.viewport))
    }

    #[wasm_bindgen(
        unchecked_return_type = "{ data: Float64Array[]; columnNames: Message[]; categoryNames: Message[]; [field: string]: unknown }"
    )]
    pub fn results(&mut self, step: u32) -> Result<JsValue, JsValue> {
        convert_error(self.inner.results(step)).map(|results| to_js(&results))
    }

    /// The demo's result columns and the data, for up to `count` points from the index `start`.
    #[wasm_bindgen(
        js_name = rowResults,
        unchecked_return_type = "{ pointCount: number; names: Message[]; columns: Float64Array[]; data: Float64Array[] }"
    )]
    pub fn row_results(&mut self, step: u32, start: usize, count: usize) -> Result<JsValue, JsValue> {
        convert_error(self.inner.row_results(step, start, count)).map(|results| to_js(&results))
    }

    /// Each point's row in the data as they were loaded, or NaN if the user added or moved the point.
    #[wasm_bindgen(js_name = listSourceRows)]
    pub fn list_source_rows(&self) -> Vec<f64> {
        self.inner.list_source_rows()
    }

    /// Sets a control's numbers, or with `inverse` those of its inverse. Calls with `sliding`, and the one
    /// without that ends them, are one step of the history.
    pub fn set(&mut self, key: &str, instance_index: usize, values: &[f64], inverse: bool, sliding: bool) -> Change {
        convert_error(self.inner.set(key, instance_index, values, MatrixForm::from(inverse), Phase::from(sliding)))
    }

    pub fn reseed(&mut self, key: &str) -> Change {
        // Five digits are easy to write down, and keep links short.
        let seed = convert_error(getrandom::u32().map_err(|_| Message::new("problem.no-randomness")))? % 100_000;
        convert_error(self.inner.set(key, 0, &[seed.into()], MatrixForm::Declared, Phase::Finished))
    }

    /// Opens a preset, or with the empty id the default one.
    #[wasm_bindgen(js_name = loadPreset)]
    pub fn load_preset(&mut self, id: &str) -> Change {
        convert_error(self.inner.load_preset(Some(id).filter(|id| !id.is_empty())))
    }

    /// Switches to `simulated` data, a built-in dataset, or one of the metadata's `ownSources`.
    #[wasm_bindgen(js_name = selectSource)]
    pub fn select_source(&mut self, id: &str) -> Change {
        convert_error(self.inner.select_source(id))
    }

    /// Loads the user's data, and scales the unmodified defaults to them. Data that a link was missing restore its
    /// scene. It replaces locked data too, so the page must not offer it to the reader of an exercise.
    #[allow(clippy::needless_pass_by_value, reason = "wasm-bindgen passes arrays by value")]
    pub fn load(&mut self, names: Vec<String>, categories: Vec<String>, columns: Vec<Float64Array>) -> Change {
        let columns = columns.iter().map(Float64Array::to_vec).collect();
        let dataset = Dataset::with_literal_names(&names, &categories, columns);
        convert_error(self.inner.change_as_author(&|session| session.load(&dataset)))
    }

    /// The indices in `names` of the columns that the link left out, in the link's order. It is empty if the link
    /// does not identify its columns, or if `names` lacks one.
    #[wasm_bindgen(js_name = findLinkedColumns)]
    #[allow(clippy::needless_pass_by_value, reason = "wasm-bindgen passes arrays by value")]
    pub fn find_linked_columns(&self, names: Vec<String>) -> Vec<u32> {
        self.inner.find_linked_columns(&names).unwrap_or_default()
    }

    /// Whether loading `columns` would restore the scene of a link that left its data out.
    #[wasm_bindgen(js_name = matchesLinkedData)]
    #[allow(clippy::needless_pass_by_value, reason = "wasm-bindgen passes arrays by value")]
    pub fn matches_linked_data(&self, columns: Vec<Float64Array>) -> bool {
        self.inner.matches_linked_data(&columns.iter().map(Float64Array::to_vec).collect::<Vec<_>>())
    }

    /// Replaces the prior and the model, including what the user set, with the defaults scaled to the data.
    #[wasm_bindgen(js_name = scalePrior)]
    pub fn scale_prior(&mut self) -> Change {
        convert_error(self.inner.scale_prior())
    }

    /// Pins the posterior at `step`, or with none removes the pin.
    #[wasm_bindgen(js_name = setPin)]
    pub fn set_pin(&mut self, step: Option<u32>) -> Change {
        convert_error(self.inner.set_pin(step))
    }

    /// Adds one of the metadata's `observations` after the step last drawn.
    pub fn observe(&mut self, index: u32) -> Change {
        convert_error(self.inner.observe(index))
    }

    /// Discards every edit to the points.
    #[wasm_bindgen(js_name = resetPoints)]
    pub fn reset_points(&mut self) -> Change {
        convert_error(self.inner.reset_points())
    }

    pub fn undo(&mut self) -> Change {
        convert_error(self.inner.undo())
    }

    pub fn redo(&mut self) -> Change {
        convert_error(self.inner.redo())
    }

    /// Starts a gesture on the frame last drawn, in a panel's data coordinates: grabs the handle or
    /// point within `hit_radius` pixels, or else runs the panel's `click` action and grabs the added point.
    pub fn press(&mut self, panel: &str, x: f64, y: f64, hit_radius: f64) -> Change {
        convert_error(self.inner.press(&Pointer { panel, position: [x, y], hit_radius }))
    }

    /// Moves the drag target. Plot domains stay fixed until `release`.
    pub fn drag(&mut self, x: f64, y: f64) -> Change {
        convert_error(self.inner.drag([x, y]))
    }

    /// Adds a few points within about `hit_radius` pixels, starting a gesture if none is in progress.
    pub fn spray(&mut self, panel: &str, x: f64, y: f64, hit_radius: f64) -> Change {
        convert_error(self.inner.spray(&Pointer { panel, position: [x, y], hit_radius }))
    }

    /// Removes the point within `hit_radius` pixels, starting a gesture if none is in progress.
    pub fn erase(&mut self, panel: &str, x: f64, y: f64, hit_radius: f64) -> Change {
        convert_error(self.inner.erase(&Pointer { panel, position: [x, y], hit_radius }))
    }

    /// Ends the gesture, which becomes one step of the history.
    pub fn release(&mut self) -> Change {
        convert_error(self.inner.release())
    }

    /// Ends the gesture and reverts its changes.
    pub fn cancel(&mut self) -> Change {
        convert_error(self.inner.cancel())
    }

    /// The handle, point or tooltip under the pointer.
    #[wasm_bindgen(js_name = hitTest, unchecked_return_type = "HitTestResult")]
    pub fn hit_test(&self, panel: &str, x: f64, y: f64, hit_radius: f64) -> JsValue {
        to_js(&self.inner.hit_test(&Pointer { panel, position: [x, y], hit_radius }))
    }

    /// The keyboard cursor's targets: x and y of the panel's handles, then of its points from the
    /// newest back. `index` wraps around, and with no target the result is empty.
    #[wasm_bindgen(js_name = focusTarget)]
    pub fn focus_target(&self, panel: &str, index: i32) -> Vec<f64> {
        self.inner.focus_target(panel, index).map_or_else(Vec::new, Vec::from)
    }
}
