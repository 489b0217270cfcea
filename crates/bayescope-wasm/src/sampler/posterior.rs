//! A run of several chains that JavaScript advances, and `diagnose`.

use bayescope::iterative::Progress;
use bayescope::plain::Value;
use bayescope::sampler::{self, ChainStatistics, Diagnostics, Posterior, PosteriorConfig, PosteriorSampler, Warning};
use bayescope_schema::MAX_ROWS;
use js_sys::{Array, Float64Array, Object, Reflect};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::model::{Target, borrow_columns, read_target};
use super::options::{read_posterior_config, write_posterior_config};
use crate::input::{Field, Result};
use crate::output::{to_js, write_value};

/// The limit on the chains of `diagnose`. Their draws are limited to `MAX_ROWS` in all.
const MAX_DIAGNOSED_CHAIN_COUNT: usize = 10_000;
/// The fraction of the progress that is attributed to preparing a density that takes more than one slice.
const PREPARATION_PROGRESS: f64 = 0.02;

#[wasm_bindgen]
pub struct Sampling {
    target: Target,
    config: PosteriorConfig,
    /// `None` until the density is prepared.
    sampler: Option<PosteriorSampler>,
    /// The progress at which `sampler` starts.
    initial_progress: f64,
    #[wasm_bindgen(readonly)]
    pub seed: u32,
}

#[wasm_bindgen]
impl Sampling {
    /// Does the first slice, which for all but a large `glm` finds any error in the arguments.
    #[wasm_bindgen(constructor)]
    pub fn new(model: JsValue, data: JsValue, options: JsValue) -> Result<Self> {
        let config = read_posterior_config(&Field::new("options", options))?;
        let target = read_target(&Field::new("model", model), data)?;
        let mut sampling = Self { target, config, sampler: None, initial_progress: 0.0, seed: config.seed };
        sampling.advance()?;
        Ok(sampling)
    }

    /// Does one slice, and returns the fraction that is done.
    pub fn advance(&mut self) -> Result<f64> {
        let Some(sampler) = &mut self.sampler else {
            match self.target.prepare_density()? {
                Progress::Pending(fraction) => self.initial_progress = PREPARATION_PROGRESS * fraction,
                Progress::Done(density) => self.sampler = Some(PosteriorSampler::new(density, self.config)?),
            }
            return Ok(self.initial_progress);
        };
        Ok(match sampler.advance()? {
            Progress::Pending(fraction) => self.initial_progress + (1.0 - self.initial_progress) * fraction,
            Progress::Done(()) => 1.0,
        })
    }

    /// The result, with `model` only if it is a `glm`.
    pub fn result(&self) -> Result<JsValue> {
        let posterior = self
            .sampler
            .as_ref()
            .and_then(PosteriorSampler::posterior)
            .ok_or_else(|| JsError::new("the run has not finished: call advance() until it returns 1"))?;
        let result = to_js(&Diagnosis {
            converged: posterior.is_converged(),
            warnings: posterior.warnings.iter().map(WarningObject::new).collect(),
            divergence_count: posterior.divergence_count(),
            chains: posterior.chains.iter().map(ChainObject::new).collect(),
        })?;
        set_property(&result, "parameters", &write_parameters(posterior));
        let optional_values = [
            ("options", Some(write_posterior_config(&posterior.config))),
            ("retryOptions", posterior.create_remedied_config().as_ref().map(write_posterior_config)),
            ("model", self.target.resolved_model.clone()),
        ];
        for (name, value) in optional_values {
            if let Some(value) = value {
                set_property(&result, name, &write_value(&value));
            }
        }
        Ok(result)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Diagnosis<'a> {
    converged: bool,
    warnings: Vec<WarningObject>,
    divergence_count: usize,
    chains: Vec<ChainObject<'a>>,
}

#[derive(Serialize)]
struct WarningObject {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    parameter: Option<String>,
    value: f64,
    remedy: &'static str,
    message: String,
}

impl WarningObject {
    fn new(warning: &Warning) -> Self {
        Self {
            kind: warning.problem.name(),
            parameter: warning.parameter.map(|name| name.to_string()),
            value: warning.value,
            remedy: warning.remedy.name(),
            message: warning.to_string(),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ChainObject<'a> {
    evaluation_count: f64,
    divergent_draws: &'a [u32],
    #[serde(skip_serializing_if = "Option::is_none")]
    step_size: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    acceptance: Option<f64>,
    max_tree_depth: u32,
    has_dense_metric: bool,
}

impl<'a> ChainObject<'a> {
    fn new(chain: &'a ChainStatistics) -> Self {
        Self {
            evaluation_count: chain.evaluation_count as f64,
            divergent_draws: &chain.divergent_draws,
            step_size: chain.step_size,
            acceptance: chain.step_size.map(|_| chain.mean_acceptance),
            max_tree_depth: chain.max_tree_depth,
            has_dense_metric: chain.has_dense_metric,
        }
    }
}

/// Sets a property of a plain object that was just created, which cannot fail.
pub fn set_property(object: &JsValue, name: &str, value: &JsValue) {
    Reflect::set(object, &name.into(), value).unwrap_throw();
}

fn list_diagnostics(diagnostics: &Diagnostics) -> [(&'static str, Value); 3] {
    [
        ("rHat", diagnostics.r_hat.into()),
        ("essBulk", diagnostics.ess_bulk.into()),
        ("essTail", diagnostics.ess_tail.into()),
    ]
}

fn write_parameters(posterior: &Posterior) -> JsValue {
    let parameters = Object::new().into();
    for (index, summary) in posterior.parameters.iter().enumerate() {
        let mut properties = vec![
            ("mean", summary.mean.into()),
            ("sd", summary.sd.into()),
            ("median", summary.median.into()),
            ("interval", Value::Vector(vec![summary.interval.0, summary.interval.1])),
        ];
        properties.extend(list_diagnostics(&summary.diagnostics));
        let parameter = write_value(&Value::Object(properties));
        let chains = posterior.draws.parameter(index).chunks(posterior.config.draw_count as usize);
        set_property(&parameter, "draws", &chains.map(Float64Array::from).collect::<Array>());
        set_property(&parameters, &summary.name.to_string(), &parameter);
    }
    parameters
}

#[wasm_bindgen]
pub fn diagnose(chains: JsValue) -> Result<JsValue> {
    let field = Field::new("chains", chains);
    let chain_count = field.read_length("chains", MAX_DIAGNOSED_CHAIN_COUNT)?;
    let read_chain = |index| field.item(index).read_numbers(MAX_ROWS / chain_count);
    let chains = (0..chain_count).map(read_chain).collect::<Result<Vec<_>>>()?;
    Ok(write_value(&Value::Object(list_diagnostics(&sampler::diagnose(&borrow_columns(&chains))?).into())))
}
