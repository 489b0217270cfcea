//! Reads and sets parameters by key, for scripts and HTML attributes.

use serde::Serialize;

use super::{Change, Phase, Session};
use crate::message::Message;
use crate::parameter::Parameter;
use crate::parameter::domain::{Domain, Group, Length};
use crate::parameter::settings::MatrixForm;
use crate::scene::Scene;

/// After a matrix parameter's key, it names the inverse matrix.
const INVERSE_SUFFIX: &[u8] = b".inverse";

/// A parameter's declaration and current value, whether or not its control is visible.
#[derive(Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct NamedParameter {
    pub key: &'static str,
    pub group: Group,
    #[cfg_attr(feature = "js", tsify(type = r#""number" | "vector" | "matrix" | "choice" | "toggle" | "text""#))]
    pub kind: &'static str,
    /// Whether the value is a list of instances, such as one mean for each true cluster.
    pub is_repeated: bool,
    /// The numbers of each instance. A matrix has all its entries, in row-major order.
    pub instances: Vec<Vec<f64>>,
    /// The message keys of a choice's options.
    pub options: Vec<&'static str>,
    pub is_user_set: bool,
}

/// A key, and the numbers of all its instances, concatenated.
pub type Assignment<'a> = (&'a str, &'a [f64]);

impl Session {
    pub fn list_parameters(&self) -> Vec<NamedParameter> {
        let Scene { demo, settings, .. } = &self.prepared.scene;
        let mut parameters = Vec::new();
        for parameter in demo.parameters {
            let (kind, options) = match (parameter.domain, parameter.length) {
                (Domain::Matrix, _) => ("matrix", &[][..]),
                (Domain::Choice(options), _) => ("choice", options),
                (Domain::Toggle, _) => ("toggle", &[][..]),
                (Domain::Text, _) => ("text", &[][..]),
                (_, Length::Fixed(1)) => ("number", &[][..]),
                _ => ("vector", &[][..]),
            };
            let mut instances = Vec::new();
            for index in 0..settings.instance_count(parameter) {
                instances.push(if parameter.domain == Domain::Matrix {
                    let matrix = settings.matrix(parameter.key, index, MatrixForm::Declared);
                    matrix.map(|matrix| matrix.entries().into_owned()).unwrap_or_default()
                } else {
                    settings.instance(parameter.key, index).to_vec()
                });
            }
            parameters.push(NamedParameter {
                key: parameter.key.0,
                group: parameter.group,
                kind,
                is_repeated: parameter.instance_count_key.is_some(),
                instances,
                options: options.to_vec(),
                is_user_set: settings.is_user_set(parameter.key),
            });
        }
        parameters
    }

    /// Applies all `assignments`, in any order, as one step of the history, or none of them. Locked data may change.
    pub fn set_parameters(&mut self, assignments: &[Assignment]) -> Change {
        let mut scene = self.prepared.scene.clone();
        let describe_error = |name: &str, cause: Message| {
            Message::new("problem.parameter").with_argument(Message::literal(name)).with_argument(cause)
        };
        for &(name, _) in assignments {
            if !scene.demo.parameters.iter().any(|parameter| parse_name(name, parameter).is_some()) {
                return Err(describe_error(name, "problem.unknown".into()));
            }
        }
        let mut deferred = Vec::new();
        for (parameter, current) in scene.demo.parameters.iter().zip(self.list_parameters()) {
            for &(name, values) in assignments {
                let Some(form) = parse_name(name, parameter) else { continue };
                scene.settings.update_derived();
                // Assigning an unchanged value could revert a parameter that derives from it, or that it derives from.
                let is_unchanged =
                    current.instances.iter().flatten().eq(values) || scene.settings.numbers(parameter.key) == values;
                if form == MatrixForm::Declared && is_unchanged {
                    scene.settings.mark_user_set(parameter.conversion_key());
                } else if assign_parameter(&mut scene, parameter, values, form).is_err() {
                    // It may depend on a later parameter, as a vector does on its length.
                    deferred.push((name, parameter, values, form));
                }
            }
        }
        for (name, parameter, values, form) in deferred {
            assign_parameter(&mut scene, parameter, values, form).map_err(|cause| describe_error(name, cause))?;
        }
        self.release()?;
        self.change_as_author(&|session| session.apply_change(scene.clone(), Phase::Finished))
    }
}

/// The form in which `name` refers to `parameter`, if it does.
fn parse_name(name: &str, parameter: &Parameter) -> Option<MatrixForm> {
    match name.as_bytes().strip_prefix(parameter.key.0.as_bytes())? {
        [] => Some(MatrixForm::Declared),
        INVERSE_SUFFIX if parameter.domain == Domain::Matrix => Some(MatrixForm::Inverse),
        _ => None,
    }
}

fn assign_parameter(scene: &mut Scene, parameter: &Parameter, values: &[f64], form: MatrixForm) -> Result<(), Message> {
    let settings = &mut scene.settings;
    let length = if parameter.domain == Domain::Text { values.len() } else { settings.resolve_length(parameter) };
    let entry_count = if parameter.domain == Domain::Matrix { length * length } else { length };
    let instance_count = settings.instance_count(parameter);
    if values.len() != entry_count * instance_count {
        return Err(Message::numbers(
            "problem.value-count",
            &[(entry_count * instance_count) as f64, values.len() as f64],
        ));
    }
    for index in 0..instance_count {
        let instance = &values[index * entry_count..][..entry_count];
        settings.set(parameter.key, index, instance, form)?;
    }
    (scene.demo.update_dependents)(settings, Some(parameter.key));
    Ok(())
}
