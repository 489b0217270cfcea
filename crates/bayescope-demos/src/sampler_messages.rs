//! The samplers' warnings and errors as messages. Their strings are in the table `sampling`, which a demo's extends.

use bayescope::sampler::{Problem, Remedy, Warning};
use bayescope::{Error, Requirement};
use bayescope_scene::Message;

/// The problem and then its remedy. `parameter_name` is the display name of `warning.parameter`, if there is one.
pub fn describe_warning(warning: &Warning, parameter_name: Message) -> Message {
    let problem_key = match warning.problem {
        Problem::Divergences => "warning.divergences",
        Problem::HighRHat if warning.value.is_finite() => "warning.r-hat",
        Problem::HighRHat => "warning.stuck",
        Problem::LowEffectiveSize => "warning.effective-size",
        Problem::MaxTreeDepth => "warning.tree-depth",
        Problem::CollinearPredictor => "warning.collinear",
    };
    let remedy_key = match warning.remedy {
        Remedy::RaiseTargetAcceptance => "remedy.shorten-steps",
        Remedy::RunLonger => "remedy.run-longer",
        Remedy::RaiseTreeDepth => "remedy.raise-tree-depth",
        Remedy::UseNuts => "remedy.use-nuts",
        Remedy::ChangeModel => "remedy.change-model",
        Remedy::RemovePredictor => "remedy.remove-predictor",
    };
    let value = if warning.value.is_finite() { warning.value } else { 0.0 };
    let key = if warning.problem.affects_convergence() { "warning.not-converged" } else { "warning.other" };
    Message::new(key)
        .with_argument(Message::numbers(problem_key, &[value]).with_argument(parameter_name))
        .with_argument(remedy_key.into())
}

/// Like `Message::from`, but it also names the requirements on a log density.
pub fn describe_error(error: Error) -> Message {
    match error.requirement {
        Requirement::FiniteDensity => "problem.finite-density".into(),
        Requirement::Integrable => "problem.integrable".into(),
        Requirement::IsolatedMode => "problem.isolated-mode".into(),
        Requirement::ResidualVariation => "problem.residual-variation".into(),
        _ => error.into(),
    }
}
