//! Posterior prediction and cross-validation, from the draws of an earlier result.

use bayescope::iterative::Progress;
use bayescope::nonconjugate::LooEstimator;
use bayescope::plain::Value;
use bayescope::sampler::{Draws, Loo};
use bayescope::{Error, Rng, check};
use js_sys::{Float64Array, Function, Object};
use wasm_bindgen::prelude::*;

use super::model::{borrow_columns, read_columns, read_predictive_model};
use super::options::read_optional_number;
use super::posterior::set_property;
use crate::fit::options::read_seed;
use crate::input::{Field, Result};
use crate::output::write_value;
use crate::query::DEFAULT_MASS;

/// `values` has `sample_count` draws of each parameter in turn.
#[wasm_bindgen(js_name = predictFromDraws)]
pub fn predict_from_draws(
    model: JsValue,
    values: Vec<f64>,
    sample_count: usize,
    inputs: JsValue,
    options: JsValue,
) -> Result<JsValue> {
    let model = read_predictive_model(&Field::new("result.model", model))?;
    let options = Field::new("options", options);
    options.check_keys(&["mass", "seed"])?;
    let mass = check::probability("options.mass", read_optional_number(&options, "mass")?.unwrap_or(DEFAULT_MASS))?;
    let seed = read_seed(options.get("seed")?)?;
    let (draws, inputs) = (Draws::new(values, sample_count)?, read_columns("inputs", inputs)?);
    let rename = |error: Error| if error.field == "data" { Error { field: "inputs".into(), ..error } } else { error };
    let row_count = model.check_inputs(&draws, &borrow_columns(&inputs)).map_err(rename)?;
    let predict_row = |row: usize| {
        let rng = &mut Rng::new(seed, 0, row as u64);
        let responses = model.predict(&draws, &inputs.iter().map(|column| column[row]).collect::<Vec<_>>(), rng);
        let means = responses.compute_means();
        let (mean_low, mean_high) = Draws::compute_interval(&means, mass);
        let (low, high) = Draws::compute_interval(&responses.sample(rng), mass);
        [means.iter().map(|mean| mean / sample_count as f64).sum(), mean_low, mean_high, low, high]
    };
    let rows: Vec<[f64; 5]> = (0..row_count).map(predict_row).collect();
    let result = Object::new().into();
    for (index, name) in ["mean", "meanLow", "meanHigh", "low", "high"].into_iter().enumerate() {
        set_column(&result, name, &rows.iter().map(|row| row[index]).collect::<Vec<_>>());
    }
    Ok(result)
}

fn set_column(object: &JsValue, name: &str, column: &[f64]) {
    set_property(object, name, &Float64Array::from(column));
}

/// An exception from `report_progress`, which is called after each slice, cancels the computation.
#[wasm_bindgen(js_name = crossValidateDraws)]
pub fn cross_validate_draws(
    model: JsValue,
    values: Vec<f64>,
    sample_count: usize,
    data: JsValue,
    options: JsValue,
    report_progress: &Function,
) -> std::result::Result<JsValue, JsValue> {
    Field::new("options", options).check_keys(&["onProgress"])?;
    let model = read_predictive_model(&Field::new("result.model", model))?;
    let (draws, data) = (Draws::new(values, sample_count).map_err(JsError::from)?, read_columns("data", data)?);
    let mut estimator = LooEstimator::default();
    loop {
        match estimator.advance(&*model, &draws, &borrow_columns(&data)).map_err(JsError::from)? {
            Progress::Pending(fraction) => report_progress.call1(&JsValue::UNDEFINED, &fraction.into())?,
            Progress::Done(loo) => return Ok(write_loo(&loo)),
        };
    }
}

fn write_loo(loo: &Loo) -> JsValue {
    let result = write_value(&Value::Object(vec![
        ("elpd", loo.elpd.into()),
        ("standardError", loo.standard_error.into()),
        ("effectiveParameterCount", loo.effective_parameter_count.into()),
        ("paretoKThreshold", loo.pareto_k_threshold.into()),
        ("unreliableCount", (loo.unreliable_count() as f64).into()),
    ]));
    set_column(&result, "pointwise", &loo.pointwise.iter().map(|row| row.elpd).collect::<Vec<_>>());
    set_column(&result, "paretoK", &loo.pointwise.iter().map(|row| row.pareto_k).collect::<Vec<_>>());
    result
}
