//! `fit` for the models with a gradient: one chain.

use bayescope::iterative::{Iterative, Run, Summary};
use bayescope::plain::Value;
use bayescope::sampler::{PosteriorConfig, Sampler};
use js_sys::Object;
use wasm_bindgen::JsValue;

use super::run::DynamicRun;
use crate::input::{Field, Result};
use crate::sampler::model::read_target;
use crate::sampler::options::{CHAIN_OPTIONS, read_optional_count, read_sampler_config};
use crate::sampler::posterior::set_property;

pub fn create_run(model: &Field, data: JsValue, options: &Field, seed: u32) -> Result<Box<dyn DynamicRun>> {
    options.check_keys(CHAIN_OPTIONS)?;
    let config = read_sampler_config(options)?;
    let chain_index = read_optional_count(options, "chain", PosteriorConfig::MAX_CHAIN_COUNT - 1)?.unwrap_or(0);
    let sampler = Sampler::new(read_target(model, data)?.into_density()?, config)?.for_chain(chain_index);
    Ok(Box::new(Run::new(sampler, seed)?))
}

impl DynamicRun for Run<Sampler> {
    fn step(&mut self) -> Result<()> {
        Ok(Run::step(self)?)
    }

    fn summarize(&self) -> Result<Value> {
        let mut properties = self.inference().summarize(self.state()).to_properties();
        properties.push(("warmup", f64::from(self.inference().warmup()).into()));
        Ok(Value::Object(properties))
    }

    fn compute_parameters(&self) -> Option<JsValue> {
        let (sampler, parameters) = (self.inference(), Object::new().into());
        let values = sampler.compute_parameters(self.state().position());
        for (name, value) in sampler.density().parameter_names().iter().zip(values) {
            set_property(&parameters, &name.to_string(), &value.into());
        }
        Some(parameters)
    }
}
