//! The table of numbers, the equations, `results()`, and the results of each row.

use std::ops::Range;

use bayescope::Gamma;
use bayescope::nonconjugate::Likelihood;
use bayescope::sampler::{Loo, ParameterSummary};
use bayescope_scene::frame::Slot;
use bayescope_scene::results::{ResultColumn, ResultValue};
use bayescope_scene::typed_array::Float64Buffer;
use bayescope_scene::{Frame, Message, Results};

use super::checks::describe_comparison;
use super::fit::{Outcome, Regression};
use super::prediction::Prediction;
use super::validation::compute_row_stride;
use crate::monte_carlo::estimate::Estimate;

/// The table lists the group effects only up to this many. `results()` has them all.
const MAX_LISTED_GROUP_COUNT: usize = 100;
const MAX_EQUATION_WEIGHT_COUNT: usize = 10;

pub fn add_readouts(
    frame: &mut Frame,
    outcome: &Outcome,
    loo: Option<&Loo>,
    pinned: Option<&Outcome>,
    prediction: &Prediction,
) {
    let Outcome { regression, posterior, .. } = outcome;
    // The first warning is the frame's banner.
    for warning in outcome.describe_warnings().into_iter().skip(1) {
        frame.add_readout("readout.warning", warning);
    }
    let add_estimates = |frame: &mut Frame, summaries: &[ParameterSummary]| {
        for summary in summaries {
            frame.add_readout(
                regression.get_display_name(summary.name),
                Estimate::from_summary(summary).format("estimate"),
            );
        }
    };
    let (globals, effects) = posterior.parameters.split_at(regression.model.global_parameter_count());
    add_estimates(frame, globals);
    frame.add_readout("readout.expected", prediction.expected.format("estimate"));
    frame.add_readout("readout.next", prediction.next.format("estimate"));
    if let Some(loo) = loo {
        let key = if loo.pointwise.len() < regression.design.data.row_count() {
            "readout.elpd.subsample"
        } else {
            "readout.elpd"
        };
        let elpd = Message::all_rounded("with-error", &[loo.elpd, loo.standard_error], 10.0 * loo.standard_error);
        frame.add_readout(Message::numbers(key, &[loo.pointwise.len() as f64]), elpd);
        frame.add_readout("readout.unreliable", Message::numbers("label.count", &[loo.unreliable_count() as f64]));
    }
    if let Some(pinned) = pinned {
        frame.add_readout("readout.comparison", describe_comparison(outcome, pinned));
    }
    let diagnostics = || posterior.parameters.iter().map(|summary| summary.diagnostics);
    let r_hat = diagnostics().map(|entry| entry.r_hat).fold(1.0, f64::max).min(1e6);
    let sample_count = posterior.draws.sample_count() as f64;
    let effective_size = diagnostics().map(|entry| entry.ess_bulk.min(entry.ess_tail)).fold(sample_count, f64::min);
    let numbers = [sample_count, r_hat, effective_size.floor(), posterior.divergence_count() as f64];
    frame.add_readout("readout.sampling", Message::numbers("diagnostics", &numbers));
    if outcome.is_retry {
        frame.add_readout("readout.remedy", "note.remedied".into());
    }
    if effects.len() <= MAX_LISTED_GROUP_COUNT {
        add_estimates(frame, effects);
    }
}

pub fn add_equations(frame: &mut Frame, outcome: &Outcome) {
    let design = &outcome.regression.design;
    frame.add_equation(get_equation_key(design.likelihood), Vec::new());
    frame.add_equation(if design.groups.is_some() { "equation.grouped" } else { "equation.linear" }, Vec::new());
    if (1..=MAX_EQUATION_WEIGHT_COUNT).contains(&design.terms.len()) {
        let means = outcome.list_means();
        frame.add_equation(
            "equation.fitted",
            vec![Slot::number(means[0]), Slot::vector(&means[1..=design.terms.len()])],
        );
    }
}

fn get_equation_key(likelihood: Likelihood) -> &'static str {
    match likelihood {
        Likelihood::Gaussian => "equation.gaussian",
        Likelihood::StudentT { .. } => "equation.student-t",
        Likelihood::Bernoulli | Likelihood::Binomial => "equation.binomial",
        Likelihood::Poisson => "equation.poisson",
        Likelihood::NegativeBinomial => "equation.negative-binomial",
    }
}

fn create_object(fields: &[(&'static str, f64)]) -> Results {
    Results(fields.iter().map(|&(name, value)| (name, ResultValue::Number(value))).collect())
}

/// Adds the model with its priors, and the columns that it was given.
pub fn add_model_results(results: &mut Results, Regression { design, model }: &Regression) {
    let (mean, precision) = (model.prior.mean(), model.prior.precision());
    let list_by_weight =
        |get_value: &dyn Fn(usize) -> f64| ResultValue::Numbers((1..mean.len()).map(get_value).collect());
    let to_object =
        |prior: Gamma| ResultValue::Object(create_object(&[("shape", prior.shape()), ("rate", prior.rate())]));
    let mut fields = vec![
        ("kind", ResultValue::Tag("glm")),
        ("likelihood", ResultValue::Tag(model.likelihood.name())),
        // The prior's Cholesky factor is diagonal but for its first column, which holds the predictors' means.
        ("predictorMeans", list_by_weight(&|index| precision.factor(index, 0) / precision.factor(0, 0))),
        ("weightPriorSds", list_by_weight(&|index| 1.0 / precision.factor(index, index))),
        ("levelPrior", ResultValue::Object(create_object(&[("mean", mean[0]), ("sd", 1.0 / precision.factor(0, 0))]))),
    ];
    if let Likelihood::StudentT { dof } = model.likelihood {
        fields.push(("dof", ResultValue::Number(dof)));
    }
    if model.likelihood.auxiliary_name().is_some() {
        let name = if model.likelihood.has_scale() { "scalePrior" } else { "dispersionPrior" };
        fields.push((name, to_object(model.auxiliary_prior)));
    }
    fields.extend(model.group_prior.map(|prior| ("groupPrior", to_object(prior))));
    let columns = design.list_columns().into_iter().map(|column| Float64Buffer(column.to_vec()));
    results.0.extend([
        ("model", ResultValue::Object(Results(fields))),
        ("design", ResultValue::Columns(columns.collect())),
        ("termNames", ResultValue::Messages(design.terms.iter().map(|term| term.name.clone()).collect())),
    ]);
    results.0.extend(design.groups.as_ref().map(|groups| ("groupNames", ResultValue::Messages(groups.names.clone()))));
}

fn convert_summary(summary: &ParameterSummary) -> ResultValue {
    let ParameterSummary { name, mean, sd, median, interval: (low, high), diagnostics } = *summary;
    let mut object = create_object(&[
        ("mean", mean),
        ("sd", sd),
        ("median", median),
        ("low", low),
        ("high", high),
        ("mass", 0.95),
        ("rHat", diagnostics.r_hat),
        ("essBulk", diagnostics.ess_bulk),
    ]);
    object.0.extend([("quantity", ResultValue::Tag(name.symbol)), ("kind", ResultValue::Tag("equal-tailed"))]);
    object.0.extend(name.index.map(|index| ("index", ResultValue::Number(index as f64))));
    ResultValue::Object(object)
}

fn convert_loo(loo: &Loo) -> ResultValue {
    let mut object = create_object(&[("elpd", loo.elpd), ("standardError", loo.standard_error)]);
    object.0.push(("paretoK", ResultValue::Numbers(loo.pointwise.iter().map(|row| row.pareto_k).collect())));
    ResultValue::Object(object)
}

pub fn add_posterior_results(
    results: &mut Results,
    outcome: &Outcome,
    loo: Option<&Loo>,
    pinned: Option<&Outcome>,
    prediction: &Prediction,
) {
    let convert_estimate = |Estimate { mean, interval }| {
        ResultValue::Object(create_object(&[("mean", mean), ("low", interval.min), ("high", interval.max)]))
    };
    let warnings = outcome.posterior.warnings.iter().map(|warning| ResultValue::Tag(warning.problem.name()));
    results.0.extend([
        ("intervals", ResultValue::List(outcome.posterior.parameters.iter().map(convert_summary).collect())),
        ("warnings", ResultValue::List(warnings.collect())),
        ("retryCount", ResultValue::Number(outcome.is_retry.into())),
        ("expected", convert_estimate(prediction.expected)),
        ("next", convert_estimate(prediction.next)),
    ]);
    results.0.extend(loo.map(|loo| ("loo", convert_loo(loo))));
    if let Some((difference, error)) = pinned.filter(|_| loo.is_some()).and_then(|pinned| outcome.compare(pinned)) {
        let comparison = create_object(&[("difference", difference), ("standardError", error)]);
        results.0.push(("comparison", ResultValue::Object(comparison)));
    }
}

/// The fitted value at the posterior mean of the linear predictor, and each cross-validated row's scores.
pub fn list_row_results(outcome: &Outcome, loo: Option<&Loo>, rows: Range<usize>) -> Vec<ResultColumn> {
    let Regression { design, model } = &*outcome.regression;
    let (means, row_stride) = (outcome.list_means(), compute_row_stride(design.data.row_count()));
    let mut columns = ["result.fitted", "result.elpd", "result.pareto-k"]
        .map(|key| ResultColumn { name: key.into(), values: Vec::new() });
    for (row, eta) in rows.clone().zip(design.compute_etas(&means, rows)) {
        let effect =
            design.group_indices.get(row).map_or(0.0, |&group| means[model.global_parameter_count() + group as usize]);
        let loo = loo.filter(|_| row % row_stride == 0);
        let scores = loo.map(|loo| loo.pointwise[row / row_stride]);
        columns[0].values.push(design.get_trials(row) * model.likelihood.apply_inverse_link(eta + effect));
        columns[1].values.push(scores.map_or(f64::NAN, |scores| scores.elpd));
        columns[2].values.push(scores.map(|scores| scores.pareto_k).filter(|k| k.is_finite()).unwrap_or(f64::NAN));
    }
    columns.into()
}
