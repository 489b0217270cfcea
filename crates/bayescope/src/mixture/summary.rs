//! The plain objects of a mixture model and of a run's state.

use std::rc::Rc;

use super::family::{ComponentDistribution, Family};
use super::model::MixtureModel;
use super::posterior::Posterior;
use crate::plain::{Field, Input, Plain, Value};
use crate::{Distribution, Result, iterative};

/// A run's state, but for its labels.
#[derive(Clone, Debug)]
pub struct Summary<F = ComponentDistribution> {
    /// 0 at the start.
    pub iteration: u32,
    /// The conjugate posterior given the labels or responsibilities.
    pub posterior: Rc<Posterior<F>>,
    /// The ELBO, or for a sampler ln p(X, S).
    pub objective: f64,
    pub(super) objective_name: &'static str,
}

impl Summary {
    /// Refuses a state whose components or predictive overflowed or underflowed.
    pub fn check_representable(&self) -> Result<()> {
        for cluster in &self.posterior.clusters {
            Distribution::from(cluster.distribution.clone()).representable()?;
        }
        Distribution::from(self.posterior.predictive()).representable().map(drop)
    }
}

impl<F: Family> iterative::Summary for Summary<F> {
    fn to_properties(&self) -> Vec<(&'static str, Value)> {
        let Posterior { weights, clusters, .. } = &*self.posterior;
        let list = |write: &dyn Fn(&F) -> Value| {
            Value::List(clusters.iter().map(|cluster| write(&cluster.distribution)).collect())
        };
        // Written without `Mixture`, whose components would link every family's writer.
        let predictive = vec![
            ("family", Value::Tag("mixture")),
            ("weights", Value::Vector(weights.mean())),
            ("components", list(&|distribution| distribution.predictive().to_value())),
        ];
        vec![
            ("iteration", Value::Number(self.iteration.into())),
            ("weights", weights.to_value()),
            ("components", list(&F::to_value)),
            ("predictive", Value::Object(predictive)),
            (self.objective_name, Value::Number(self.objective)),
        ]
    }
}

impl<F: Family> From<&MixtureModel<F>> for Value {
    fn from(model: &MixtureModel<F>) -> Self {
        Self::Object(vec![
            ("kind", Self::Tag(model.prior().mixture_kind())),
            ("prior", model.prior().to_value()),
            ("weights", model.weights().to_value()),
        ])
    }
}

impl Plain for MixtureModel {
    fn to_value(&self) -> Value {
        self.into()
    }

    fn read<I: Input>(object: &Field<I>) -> std::result::Result<Self, I::Error> {
        let is_poisson = object.get("kind")?.read_choice(&["poisson-mixture", "gaussian-mixture"])? == 0;
        object.check_keys(&["kind", "prior", "weights"])?;
        let (prior, weights) = (object.get("prior")?, Plain::read(&object.get("weights")?)?);
        object.prefix_error(if is_poisson {
            Self::poisson(Plain::read(&prior)?, weights)
        } else {
            Self::gaussian(Plain::read(&prior)?, weights)
        })
    }
}
