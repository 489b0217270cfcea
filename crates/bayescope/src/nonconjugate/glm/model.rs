//! A regression's likelihood and priors, and its predictions.

use super::data::{ColumnLayout, Grouping, MAX_PREDICTOR_COUNT};
use super::default_prior::create_default_priors;
use crate::math::vector::column_map;
use crate::nonconjugate::{Likelihood, MAX_GROUP_COUNT, PredictiveModel, Responses};
use crate::sampler::Draws;
use crate::{Gamma, MvGaussian, Result, Rng, check};

/// A response whose linear predictor is η = `intercept` + Σ `w[p]` xₚ + `u[group]`, with `u[j]` ~ N(0, τ²).
///
/// Its data are the predictors, then the group indices if there is a `group_prior`, then the trials if the likelihood
/// is binomial, and then the responses. Its parameters are `intercept`, each `w[p]`, any `sigma` or `phi`, and with
/// groups `tau` and each `u[j]`.
#[derive(Clone, Debug, PartialEq)]
pub struct GlmModel {
    /// The distribution of a response.
    pub likelihood: Likelihood,
    /// The prior over the intercept and the weights of the columns as given.
    pub prior: MvGaussian,
    /// The prior over σ or φ. It is ignored if the likelihood has neither.
    pub auxiliary_prior: Gamma,
    /// The prior over τ, if there are groups.
    pub group_prior: Option<Gamma>,
}

impl GlmModel {
    /// The maximum number of predictors.
    pub const MAX_PREDICTOR_COUNT: usize = MAX_PREDICTOR_COUNT;

    /// Weakly informative priors for `data`. With s the responses' standard deviation, or 1 on a log or logit scale:
    ///
    /// - Each weight has mean 0 and standard deviation 2.5 s over its predictor's.
    /// - η at the predictors' means has standard deviation 2.5 s. Its mean is the mean response, the log of the mean
    ///   count, or log odds of 0.
    /// - σ is exponential with mean s, φ is exponential with mean 20, and τ is gamma with shape 2 and mean s.
    pub fn with_default_priors(likelihood: Likelihood, grouping: Grouping, data: &[&[f64]]) -> Result<Self> {
        let layout = ColumnLayout::from_column_count(likelihood, grouping, data.len())?;
        let priors = create_default_priors(likelihood, &layout.read(data)?)?;
        let group_prior = (grouping == Grouping::VaryingIntercept).then_some(priors.group);
        Ok(Self { likelihood, prior: priors.coefficients, auxiliary_prior: priors.auxiliary, group_prior })
    }

    /// The number of predictors.
    pub fn predictor_count(&self) -> usize {
        self.prior.dimension() - 1
    }

    /// The number of parameters before the group effects.
    pub fn global_parameter_count(&self) -> usize {
        self.prior.dimension()
            + usize::from(self.likelihood.auxiliary_name().is_some())
            + usize::from(self.group_prior.is_some())
    }

    pub(super) fn layout(&self) -> ColumnLayout {
        let grouping = if self.group_prior.is_some() { Grouping::VaryingIntercept } else { Grouping::None };
        ColumnLayout { likelihood: self.likelihood, grouping, predictor_count: self.predictor_count() }
    }

    pub(super) fn validate(&self) -> Result<()> {
        if let Likelihood::StudentT { dof } = self.likelihood {
            check::positive("model.dof", dof)?;
        }
        check::length_between("model.prior.mean", self.prior.dimension(), 1, MAX_PREDICTOR_COUNT + 1)
    }

    fn check_draws(&self, draws: &Draws) -> Result<()> {
        self.validate()?;
        let (count, max_group_count) = (self.global_parameter_count(), self.group_prior.map_or(0, |_| MAX_GROUP_COUNT));
        check::length_between("parameters", draws.parameter_count(), count, count + max_group_count)?;
        let mut scales = self.prior.dimension()..count;
        scales.try_for_each(|index| check::each("draws", draws.parameter(index), check::non_negative))
    }
}

impl PredictiveModel for GlmModel {
    fn likelihood(&self) -> Likelihood {
        self.likelihood
    }

    /// A model with no inputs has one row.
    fn check_inputs(&self, draws: &Draws, inputs: &[&[f64]]) -> Result<usize> {
        self.check_draws(draws)?;
        self.layout().check_columns(inputs, self.layout().input_count())
    }

    fn check_data(&self, draws: &Draws, data: &[&[f64]]) -> Result<usize> {
        self.check_draws(draws)?;
        Ok(self.layout().read(data)?.row_count())
    }

    fn predict(&self, draws: &Draws, inputs: &[f64], rng: &mut Rng) -> Responses {
        let (layout, global_count) = (self.layout(), self.global_parameter_count());
        let mut linear_predictors = draws.parameter(0).to_vec();
        let mut add_term = |parameter_index: usize, x: f64| {
            let weights = draws.parameter(parameter_index);
            column_map(&mut linear_predictors, weights, weights, |eta, weight, _| eta + weight * x);
        };
        (0..layout.predictor_count).for_each(|index| add_term(index + 1, inputs[index]));
        match layout.group_index().map(|index| global_count + inputs[index] as usize) {
            Some(effect_index) if effect_index < draws.parameter_count() => add_term(effect_index, 1.0),
            Some(_) => {
                let taus = draws.parameter(global_count - 1);
                linear_predictors.iter_mut().zip(taus).for_each(|(eta, tau)| *eta += tau * rng.normal());
            }
            None => {}
        }
        let auxiliaries = self.likelihood.auxiliary_name().map(|_| draws.parameter(self.prior.dimension()).to_vec());
        Responses {
            likelihood: self.likelihood,
            linear_predictors,
            auxiliaries: auxiliaries.unwrap_or_default(),
            trials: layout.trials_index().map_or(1.0, |index| inputs[index]),
        }
    }
}
