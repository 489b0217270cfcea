//! The model and its plain object.

use std::rc::Rc;

use crate::latent::limits::{MAX_STATES, check_count};
use crate::mixture::{
    ComponentDistribution, Family, MixtureModel, Points, estimate_gaussian_prior, estimate_poisson_prior,
};
use crate::plain::{Field, Input, Plain, Value};
use crate::{Dirichlet, Gamma, GaussianWishart, Result, Support, check};

const KINDS: [&str; 2] = ["poisson-hmm", "gaussian-hmm"];

/// π ~ `initial`, row i of A ~ `transitions[i]`, θₖ ~ `prior`; s₁ ~ Cat(π), sₜ ~ Cat(row sₜ₋₁ of A), xₜ ~ p(x | θ of sₜ).
#[derive(Clone, Debug)]
pub struct HmmModel<F: Family = ComponentDistribution> {
    mixture: MixtureModel<F>,
    transitions: Rc<[Dirichlet]>,
}

impl HmmModel<Gamma> {
    /// The Poisson model with the mixtures' prior for these `counts`, and flat priors over the chain.
    pub fn from_counts(counts: &[f64], state_count: usize) -> Result<Self> {
        Self::symmetric(estimate_poisson_prior(counts)?.0, state_count, 1.0, 1.0, 1.0)
    }
}

impl HmmModel<GaussianWishart> {
    /// The Gaussian model with the mixtures' prior for these `columns`, and flat priors over the chain.
    /// Run it with [`crate::iterative::block_on`], or in slices.
    #[inline]
    pub async fn from_columns(columns: &[Vec<f64>], state_count: usize) -> Result<Self> {
        Self::symmetric(estimate_gaussian_prior(columns).await?.0, state_count, 1.0, 1.0, 1.0)
    }
}

impl<F: Family> HmmModel<F> {
    /// A model whose family is the type of `prior`, with a state for each entry of `initial`.
    pub fn new(prior: F, initial: Dirichlet, transitions: Vec<Dirichlet>) -> Result<Self> {
        let state_count = initial.alpha.len();
        check::length_between("initial.alpha", state_count, 1, MAX_STATES)?;
        check::length("transitions", transitions.len(), state_count)?;
        for (row, transition) in transitions.iter().enumerate() {
            let result = check::length("alpha", transition.alpha.len(), state_count);
            result.map_err(|error| error.within(&format!("transitions[{row}]")))?;
        }
        Ok(Self { mixture: MixtureModel::new(prior, initial)?, transitions: transitions.into() })
    }

    /// A model that treats all states alike, with these concentrations for the initial state, for staying in a state,
    /// and for switching to each other state.
    pub fn symmetric(
        prior: F,
        state_count: usize,
        initial_alpha: f64,
        stay_alpha: f64,
        switch_alpha: f64,
    ) -> Result<Self> {
        check_count("stateCount", state_count as f64, MAX_STATES)?;
        let create_row = |from| {
            Dirichlet::new((0..state_count).map(|to| if to == from { stay_alpha } else { switch_alpha }).collect())
        };
        let transitions = (0..state_count).map(create_row).collect::<Result<_>>()?;
        Self::new(prior, Dirichlet::new(vec![initial_alpha; state_count])?, transitions)
    }

    /// Every state's prior.
    pub fn prior(&self) -> &F {
        self.mixture.prior()
    }

    /// The prior over the first state.
    pub fn initial(&self) -> &Dirichlet {
        self.mixture.weights()
    }

    /// For each state, the prior over the state that follows it.
    pub fn transitions(&self) -> &[Dirichlet] {
        &self.transitions
    }

    /// K.
    pub fn state_count(&self) -> usize {
        self.transitions.len()
    }

    /// The mixture that ignores the order: the same components, with `initial` over the mixing weights.
    pub fn mixture(&self) -> &MixtureModel<F> {
        &self.mixture
    }

    /// Checks the columns of one sequence. The result also serves [`Self::mixture`].
    pub fn points(&self, columns: impl Into<Rc<[Vec<f64>]>>) -> Result<Points> {
        self.mixture.points(columns)
    }
}

impl<F: Family> From<&HmmModel<F>> for Value {
    fn from(model: &HmmModel<F>) -> Self {
        Self::Object(vec![
            ("kind", Self::Tag(KINDS[usize::from(model.prior().support() == Support::Real)])),
            ("prior", model.prior().to_value()),
            ("initial", model.initial().to_value()),
            ("transitions", Self::List(model.transitions.iter().map(Plain::to_value).collect())),
        ])
    }
}

impl Plain for HmmModel {
    fn to_value(&self) -> Value {
        self.into()
    }

    fn read<I: Input>(object: &Field<I>) -> std::result::Result<Self, I::Error> {
        let is_poisson = object.get("kind")?.read_choice(&KINDS)? == 0;
        object.check_keys(&["kind", "prior", "initial", "transitions"])?;
        let (prior, rows) = (object.get("prior")?, object.get("transitions")?);
        let prior = if is_poisson { Gamma::read(&prior)?.into() } else { GaussianWishart::read(&prior)?.into() };
        let initial = Plain::read(&object.get("initial")?)?;
        let transitions = (0..rows.read_length("dirichlet distributions", MAX_STATES)?)
            .map(|row| Plain::read(&rows.item(row)))
            .collect::<std::result::Result<_, _>>()?;
        object.prefix_error(Self::new(prior, initial, transitions))
    }
}
