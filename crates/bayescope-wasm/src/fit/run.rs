//! The interface that `fit` needs of any model's run.

use bayescope::plain::Value;
use wasm_bindgen::JsValue;

use crate::input::{Field, Result};

/// Reads `model`, `data` and `options`, and returns a run at iteration 0. It must check the keys of `options`, whose
/// `seed` has been read already.
pub type RunConstructor = fn(model: &Field, data: JsValue, options: &Field, seed: u32) -> Result<Box<dyn DynamicRun>>;

/// A run of any model. A method returns `None` if it is not defined for the model.
pub trait DynamicRun {
    /// Finishes the next iteration.
    fn step(&mut self) -> Result<()>;

    /// The object that `state()` returns, without `labels`.
    fn summarize(&self) -> Result<Value>;

    /// `state().labels`.
    fn compute_labels(&self) -> Option<Vec<u8>> {
        None
    }

    /// `state().parameters`, as an object whose keys are the parameters' names.
    fn compute_parameters(&self) -> Option<JsValue> {
        None
    }

    /// For each cluster or state, a column with each row's probability of it.
    fn compute_probabilities(&self) -> Option<Vec<Vec<f64>>> {
        None
    }

    /// The predictive mean at each row of the columns `indices`.
    fn predict(&self, _indices: JsValue) -> Option<Result<Vec<f64>>> {
        None
    }

    /// The predictive distribution of each of the next `horizon` observations.
    fn forecast(&self, _horizon: f64) -> Option<Result<Value>> {
        None
    }
}
