//! The bindings for `cdf`, `quantile`, `sample`, `matchInterval` and `compare`.

use bayescope::plain::{Plain, Value};
use bayescope::query::{Contrast, IndependentPair, UnivariateMixture, sample_columns};
use bayescope::{Beta, Distribution, Gamma, Gaussian, Rng, Univariate, check};
use bayescope_schema::MAX_ROWS;
use js_sys::{Array, Float64Array};
use wasm_bindgen::prelude::*;

use crate::fit::options::read_seed;
use crate::input::{Field, Result};
use crate::output::write_value;

/// The limit on the count of a sample times its number of columns.
const MAX_SAMPLED_VALUES: usize = 25_000_000;
/// The mass of an interval, if `options.mass` is left out.
pub const DEFAULT_MASS: f64 = 0.95;

fn evaluate_univariate(distribution: JsValue, evaluate: &dyn Fn(&dyn Univariate) -> f64) -> Result<f64> {
    let distribution = Distribution::read(&Field::new("distribution", distribution))?;
    let univariate = UnivariateMixture::new(&distribution)
        .ok_or_else(|| JsError::new("distribution must be of a univariate family, or a mixture of such families"))?;
    match evaluate(&univariate) {
        value if value.is_nan() => {
            Err(bayescope::Error::new("distribution", bayescope::Requirement::Representable).into())
        }
        value => Ok(value),
    }
}

#[wasm_bindgen]
pub fn cdf(distribution: JsValue, x: JsValue) -> Result<f64> {
    let field = Field::new("x", x);
    let x = field.read_number()?;
    if x.is_nan() {
        return Err(field.must_be("a number"));
    }
    evaluate_univariate(distribution, &|univariate| if x.is_finite() { univariate.cdf(x) } else { f64::from(x > 0.0) })
}

#[wasm_bindgen]
pub fn quantile(distribution: JsValue, p: JsValue) -> Result<f64> {
    let p = check::probability("p", Field::new("p", p).read_number()?)?;
    evaluate_univariate(distribution, &|univariate| univariate.quantile(p))
}

#[wasm_bindgen]
pub fn sample(distribution: JsValue, count: JsValue, options: JsValue) -> Result<Array> {
    let distribution = Distribution::read(&Field::new("distribution", distribution))?;
    let max_count = MAX_ROWS.min(MAX_SAMPLED_VALUES / distribution.point_shape().flattened_length());
    let count = check::integer("count", Field::new("count", count).read_number()?, max_count as f64)?;
    let options = Field::new("options", options);
    options.check_keys(&["seed"])?;
    let mut rng = Rng::new(read_seed(options.get("seed")?)?, 0, 0);
    let columns = sample_columns(&distribution, count as usize, &mut rng)?;
    Ok(columns.into_iter().map(|column| Float64Array::from(&column[..])).collect())
}

#[wasm_bindgen(js_name = matchInterval)]
pub fn match_interval(family: JsValue, low: JsValue, high: JsValue, mass: JsValue) -> Result<JsValue> {
    let family_index = Field::new("family", family).read_choice(&["beta", "gamma", "gaussian"])?;
    let low = Field::new("low", low).read_number()?;
    let high = Field::new("high", high).read_number()?;
    let mass = Field::new("mass", mass).read_number()?;
    let distribution: Distribution = match family_index {
        0 => Beta::from_interval(low, high, mass)?.into(),
        1 => Gamma::from_interval(low, high, mass)?.into(),
        _ => Gaussian::from_interval(low, high, mass)?.into(),
    };
    Ok(write_value(&distribution.to_value()))
}

#[wasm_bindgen]
pub fn compare(a: JsValue, b: JsValue, options: JsValue) -> Result<JsValue> {
    let a = Distribution::read(&Field::new("a", a))?;
    let pair = IndependentPair::new(&a, &Distribution::read(&Field::new("b", b))?)?;
    let options = Field::new("options", options);
    options.check_keys(&["mass"])?;
    let mass = options.get("mass")?.into_optional().map_or(Ok(DEFAULT_MASS), |field| field.read_number())?;
    let (low, high) = Contrast::difference(pair).interval(check::credible_mass("options.mass", mass)?);
    let comparison = pair.compare();
    Ok(write_value(&Value::Object(vec![
        ("probabilityGreater", comparison.probability_greater.into()),
        ("expectedLoss", comparison.expected_loss[..].into()),
        ("differenceInterval", [low, high][..].into()),
    ])))
}
