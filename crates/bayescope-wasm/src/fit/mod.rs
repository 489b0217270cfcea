//! `fit`: a run that JavaScript steps. Each family of models has a module, and a line in the table of kinds.

mod latent;
mod mixture;
pub mod options;
mod run;
mod sampler;

use bayescope::check;
use bayescope::plain::Names;
use js_sys::{Array, Float64Array};
use wasm_bindgen::prelude::*;

use self::run::{DynamicRun, RunConstructor};
use crate::input::{Field, Result};
use crate::output::write_value;

/// The most iterations that one call may ask for.
const MAX_STEPS: f64 = 100_000.0;

macro_rules! define_kinds {
    ($($kind:literal => $constructor:path,)*) => {
        static KINDS: Names = &[$($kind),*];
        static CONSTRUCTORS: &[RunConstructor] = &[$($constructor),*];
    };
}

define_kinds! {
    "poisson-mixture" => mixture::create_run,
    "gaussian-mixture" => mixture::create_run,
    "poisson-hmm" => latent::create_hmm_run,
    "gaussian-hmm" => latent::create_hmm_run,
    "ppca" => latent::create_ppca_run,
    "nmf" => latent::create_nmf_run,
    "lda" => latent::create_lda_run,
    "tensor-factorization" => latent::create_tensor_run,
    "glm" => sampler::create_run,
    "hierarchical-gaussian" => sampler::create_run,
    "neural-network" => sampler::create_run,
    "log-density" => sampler::create_run,
}

#[wasm_bindgen]
pub struct Fit {
    run: Box<dyn DynamicRun>,
    kind: &'static str,
    #[wasm_bindgen(readonly)]
    pub seed: u32,
}

#[wasm_bindgen]
impl Fit {
    #[wasm_bindgen(constructor)]
    pub fn new(model: JsValue, data: JsValue, options: JsValue) -> Result<Self> {
        let (model, options) = (Field::new("model", model), Field::new("options", options));
        let kind_index = model.get("kind")?.read_choice(KINDS)?;
        let seed = options::read_seed(options.get("seed")?)?;
        let run = CONSTRUCTORS[kind_index](&model, data, &options, seed)?;
        Ok(Self { run, kind: KINDS[kind_index], seed })
    }

    pub fn step(&mut self, count: f64) -> Result<()> {
        for _ in 0..check::integer("count", count, MAX_STEPS)? as u32 {
            self.run.step()?;
        }
        Ok(())
    }

    pub fn labels(&self) -> Option<Vec<u8>> {
        self.run.compute_labels()
    }

    pub fn parameters(&self) -> JsValue {
        self.run.compute_parameters().unwrap_or_default()
    }

    /// The state, but for its labels and the names of its parameters.
    pub fn summary(&self) -> Result<JsValue> {
        Ok(write_value(&self.run.summarize()?))
    }

    pub fn probabilities(&self) -> Result<Array> {
        let columns = self.run.compute_probabilities().ok_or_else(|| self.create_method_error("probabilities"))?;
        Ok(columns.iter().map(|column| Float64Array::from(&column[..])).collect())
    }

    pub fn predict(&self, indices: JsValue) -> Result<Vec<f64>> {
        self.run.predict(indices).ok_or_else(|| self.create_method_error("predict"))?
    }

    pub fn forecast(&self, horizon: f64) -> Result<JsValue> {
        Ok(write_value(&self.run.forecast(horizon).ok_or_else(|| self.create_method_error("forecast"))??))
    }

    fn create_method_error(&self, method: &str) -> JsError {
        JsError::new(&format!("run.{method}() is not defined for model.kind \"{}\"", self.kind))
    }
}
