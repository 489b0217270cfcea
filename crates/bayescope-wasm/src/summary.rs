//! `update` from a summary in place of columns of data.

use bayescope::plain::Value;
use bayescope::{CategoryCounts, Conjugate, Counts, Model, Moments, Update, check};
use wasm_bindgen::prelude::*;

use crate::input::{Field, Result};
use crate::output::{list_update_properties, write_value};

pub fn update_from_summary(model: &Model, summary: &Field) -> Result<JsValue> {
    let update = match model {
        Model::Bernoulli(model) => model.compute_update(&read_n_and_sum(summary, CategoryCounts::from_summary)?),
        Model::Poisson(model) => model.compute_update(&read_n_and_sum(summary, Counts::from_summary)?),
        Model::Categorical(model) => model.compute_update(&read_counts(summary, model.prior().alpha().len())?),
        Model::GaussianMean(model) => model.compute_update(&read_moments(summary)?),
        Model::GaussianPrecision(model) => model.compute_update(&read_moments(summary)?),
        Model::Gaussian(model) => model.compute_update(&read_moments(summary)?),
        _ => return Err(summary.must_be("an array of columns, because this kind of model takes no summary")),
    };
    let mut properties = list_update_properties(&update.and_then(Update::representable)?);
    // The evidence of a Poisson model depends on the individual counts.
    properties.retain(|&(name, _)| name != "logEvidence" || !matches!(model, Model::Poisson(_)));
    Ok(write_value(&Value::Object(properties)))
}

fn read_n_and_sum<S>(summary: &Field, create_statistic: fn(f64, f64) -> bayescope::Result<S>) -> Result<S> {
    summary.check_keys(&["n", "sum"])?;
    summary.prefix_error(create_statistic(summary.get("n")?.read_number()?, summary.get("sum")?.read_number()?))
}

fn read_counts(summary: &Field, category_count: usize) -> Result<CategoryCounts> {
    summary.check_keys(&["counts"])?;
    let counts = summary.get("counts")?.read_vector()?;
    summary.prefix_error(check::length("counts", counts.len(), category_count))?;
    summary.prefix_error(CategoryCounts::from_counts(counts))
}

fn read_moments(summary: &Field) -> Result<Moments> {
    summary.check_keys(&["n", "mean", "sd"])?;
    let n = summary.get("n")?.read_number()?;
    let read_from_count = |name, min_count: f64| {
        let field = summary.get(name)?;
        if n >= min_count {
            field.read_number()
        } else {
            field.into_optional().map_or(Ok(f64::NAN), |field| field.read_number())
        }
    };
    summary.prefix_error(Moments::from_summary(n, read_from_count("mean", 1.0)?, read_from_count("sd", 2.0)?))
}
