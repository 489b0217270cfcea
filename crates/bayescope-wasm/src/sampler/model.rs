//! Reads a model with a gradient, and its data.

use std::rc::Rc;

use bayescope::iterative::Progress;
use bayescope::nonconjugate::{
    Coordinates, Expression, GlmModel, GlmPreparation, Grouping, HierarchicalGaussianDensity,
    HierarchicalGaussianModel, Likelihood, MAX_ROW_COUNT, NeuralNetworkDensity, NeuralNetworkModel, Parameterization,
    PredictiveModel,
};
use bayescope::plain::{Names, Plain, Value};
use bayescope::sampler::LogDensity;
use bayescope::{Gamma, Gaussian, MvGaussian, check};
use wasm_bindgen::{JsError, JsValue};

use crate::fit::options::read_optional_choice;
use crate::input::{Field, Result};
use crate::output::write_value;

static KINDS: Names = &["glm", "neural-network", "hierarchical-gaussian", "log-density"];
static PARAMETERIZATIONS: Names = &Parameterization::NAMES;
static LIKELIHOODS: Names = &Likelihood::NAMES;
/// The predictors, the group indices, the trials and the responses.
const MAX_COLUMN_COUNT: usize = GlmModel::MAX_PREDICTOR_COUNT + 3;

/// A posterior, and for a `glm` its model with every default filled in.
pub struct Target {
    density: TargetDensity,
    pub resolved_model: Option<Value>,
}

enum TargetDensity {
    Ready(Rc<dyn LogDensity>),
    /// A `glm` and its columns.
    Preparing(Box<GlmPreparation>, Vec<Vec<f64>>),
}

impl Target {
    /// Does one slice of the work that the density needs before it can be evaluated.
    pub fn prepare_density(&mut self) -> Result<Progress<Rc<dyn LogDensity>>> {
        let density = match &mut self.density {
            TargetDensity::Ready(density) => density.clone(),
            TargetDensity::Preparing(preparation, columns) => match preparation.advance(&borrow_columns(columns))? {
                Progress::Pending(fraction) => return Ok(Progress::Pending(fraction)),
                Progress::Done(density) => Rc::new(density),
            },
        };
        self.density = TargetDensity::Ready(density.clone());
        Ok(Progress::Done(density))
    }

    /// Prepares the density without pausing.
    pub fn into_density(mut self) -> Result<Rc<dyn LogDensity>> {
        loop {
            if let Progress::Done(density) = self.prepare_density()? {
                return Ok(density);
            }
        }
    }
}

/// Copies the columns of the argument `name`, without validating their values.
pub fn read_columns(name: &'static str, data: JsValue) -> Result<Vec<Vec<f64>>> {
    let data = Field::new(name, data);
    let column_count = data.read_length("columns", MAX_COLUMN_COUNT)?;
    (0..column_count).map(|index| data.item(index).read_numbers(MAX_ROW_COUNT)).collect()
}

pub fn borrow_columns(columns: &[Vec<f64>]) -> Vec<&[f64]> {
    columns.iter().map(Vec::as_slice).collect()
}

pub fn read_target(model: &Field, data: JsValue) -> Result<Target> {
    let kind = KINDS[model.get("kind")?.read_choice(KINDS)?];
    let columns = read_columns("data", data)?;
    let data = &borrow_columns(&columns)[..];
    let density: Rc<dyn LogDensity> = match kind {
        "glm" => {
            let glm = read_glm(model, Some(data))?;
            check_glm_column_count(&glm, data.len())?;
            // Writing a precision matrix rounds it. The run uses the written one, so that its result can be reproduced.
            let resolved_model = write_glm(&glm);
            let glm = read_glm(&Field::new("model", write_value(&resolved_model)), None)?;
            let preparation = Box::new(GlmPreparation::new(&glm, data, Coordinates::Whitened)?);
            let density = TargetDensity::Preparing(preparation, columns);
            return Ok(Target { density, resolved_model: Some(resolved_model) });
        }
        "neural-network" => Rc::new(NeuralNetworkDensity::new(&read_network(model)?, data)?),
        "hierarchical-gaussian" => Rc::new(HierarchicalGaussianDensity::new(&read_hierarchical(model)?, data)?),
        _ => {
            model.check_keys(&["kind", "expression"])?;
            check::length("data", data.len(), 0)?;
            let expression = Expression::parse(&model.get("expression")?.read_text()?);
            Rc::new(expression.map_err(|error| JsError::new(&format!("model.expression has a {error}")))?)
        }
    };
    Ok(Target { density: TargetDensity::Ready(density), resolved_model: None })
}

/// Reads a `glm` that has all its priors, or a `neural-network`.
pub fn read_predictive_model(model: &Field) -> Result<Box<dyn PredictiveModel>> {
    Ok(match model.get("kind")?.read_choice(&KINDS[..2])? {
        0 => Box::new(read_glm(model, None)?),
        _ => Box::new(read_network(model)?),
    })
}

fn read_network(model: &Field) -> Result<NeuralNetworkModel> {
    model.check_keys(&["kind", "hiddenUnitCount", "weightPrecision", "precision"])?;
    let read_number = |name| model.get(name)?.read_number();
    let max_count = NeuralNetworkModel::MAX_HIDDEN_UNIT_COUNT as f64;
    let count = check::integer("model.hiddenUnitCount", read_number("hiddenUnitCount")?, max_count)?;
    let (weight_precision, precision) = (read_number("weightPrecision")?, read_number("precision")?);
    model.prefix_error(NeuralNetworkModel::new(count as usize, weight_precision, precision))
}

fn read_hierarchical(model: &Field) -> Result<HierarchicalGaussianModel> {
    model.check_keys(&["kind", "prior", "groupPrior", "parameterization"])?;
    Ok(HierarchicalGaussianModel {
        prior: Gaussian::read(&model.get("prior")?)?,
        group_prior: Gamma::read(&model.get("groupPrior")?)?,
        parameterization: Parameterization::ALL[read_optional_choice(model, "parameterization", PARAMETERIZATIONS)?],
    })
}

fn select_auxiliary_field(likelihood: Likelihood) -> Option<&'static str> {
    likelihood.auxiliary_name().map(|_| if likelihood.has_scale() { "scalePrior" } else { "dispersionPrior" })
}

/// With `data`, a prior that is left out has its default, as has a `groupPrior` of `"default"`.
fn read_glm(model: &Field, data: Option<&[&[f64]]>) -> Result<GlmModel> {
    let mut likelihood = Likelihood::ALL[model.get("likelihood")?.read_choice(LIKELIHOODS)?];
    model.check_keys(match likelihood {
        Likelihood::Gaussian => &["kind", "likelihood", "prior", "groupPrior", "scalePrior"],
        Likelihood::StudentT { .. } => &["kind", "likelihood", "prior", "groupPrior", "scalePrior", "dof"],
        Likelihood::NegativeBinomial => &["kind", "likelihood", "prior", "groupPrior", "dispersionPrior"],
        _ => &["kind", "likelihood", "prior", "groupPrior"],
    })?;
    if let Some(dof) = model.get("dof")?.into_optional() {
        likelihood = Likelihood::StudentT { dof: dof.read_number()? };
    }
    let group_field = model.get("groupPrior")?.into_optional();
    let grouping = if group_field.is_some() { Grouping::VaryingIntercept } else { Grouping::None };
    // The defaults take several passes over the data, so they are computed at most once.
    let mut defaults = None::<GlmModel>;
    let mut get_defaults = |field: Field| -> Result<GlmModel> {
        let data = data.ok_or_else(|| field.must_be("an object"))?;
        let model = defaults.take().map_or_else(|| GlmModel::with_default_priors(likelihood, grouping, data), Ok)?;
        Ok(defaults.insert(model).clone())
    };
    let prior = match model.get("prior")?.into_optional() {
        Some(field) => MvGaussian::read(&field)?,
        None => get_defaults(model.get("prior")?)?.prior,
    };
    let auxiliary_prior = match select_auxiliary_field(likelihood) {
        Some(name) => match model.get(name)?.into_optional() {
            Some(field) => Gamma::read(&field)?,
            None => get_defaults(model.get(name)?)?.auxiliary_prior,
        },
        None => Gamma::new(1.0, 1.0)?,
    };
    let group_prior = match group_field {
        Some(field) if field.read_text().is_ok() => {
            field.read_choice(&["default"])?;
            get_defaults(field)?.group_prior
        }
        field => field.map(|field| Gamma::read(&field)).transpose()?,
    };
    Ok(GlmModel { likelihood, prior, auxiliary_prior, group_prior })
}

fn check_glm_column_count(model: &GlmModel, column_count: usize) -> Result<()> {
    let optional_roles = [
        model.group_prior.map(|_| ", the group indices"),
        (model.likelihood == Likelihood::Binomial).then_some(", the trials"),
    ];
    let roles: Vec<&str> = optional_roles.into_iter().flatten().collect();
    let expected = model.predictor_count() + roles.len() + 1;
    if column_count == expected {
        return Ok(());
    }
    Err(JsError::new(&format!(
        "data must have length {expected}, but has length {column_count}: its columns are a predictor for each entry \
         of model.prior.mean after the first{} and the responses",
        roles.concat()
    )))
}

fn write_glm(model: &GlmModel) -> Value {
    let mut properties = vec![
        ("kind", Value::Tag("glm")),
        ("likelihood", Value::Tag(model.likelihood.name())),
        ("prior", model.prior.to_value()),
    ];
    properties.extend(select_auxiliary_field(model.likelihood).map(|name| (name, model.auxiliary_prior.to_value())));
    if let Likelihood::StudentT { dof } = model.likelihood {
        properties.push(("dof", dof.into()));
    }
    properties.extend(model.group_prior.map(|prior| ("groupPrior", prior.to_value())));
    Value::Object(properties)
}
