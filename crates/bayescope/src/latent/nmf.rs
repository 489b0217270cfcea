//! Non-negative matrix factorization with a Poisson likelihood and gamma priors (section 5.2).

use std::rc::Rc;

use libm::log;

use super::counts::{Factors, estimate_pass_cost, find_initial_weights, update_allocation};
use super::limits::{
    MAX_COUNT_COMPONENTS, SHAPE_RANGE, check_count, check_objective, check_range, check_table_size, read_count,
};
use super::output::write_columns;
use super::sparse::{SparseRows, check_column, check_matrix};
use super::start::Start;
use super::task::{Budget, Task};
use crate::iterative::{Iterative, Progress, Summary};
use crate::math::vector::{combine_columns, dot};
use crate::plain::{Field, Input, Plain, Value};
use crate::{Gamma, Result, Support};

/// The exclusive range of a prior's rate, within which the product of two weights neither overflows nor underflows.
const RATE_RANGE: (f64, f64) = (1e-20, 1e20);
/// exp ψ(c + ½) is close to c, so this shape leaves the allocation close to the maximum-likelihood one.
const DEFAULT_SHAPE: f64 = 0.5;

/// A checked matrix of counts, of which only the non-zero cells are stored. Cloning shares them.
#[derive(Clone, Debug)]
pub struct CountMatrix {
    cells: Rc<SparseRows>,
    /// Σ ln x!
    log_factorial_sum: f64,
}

impl CountMatrix {
    /// Checks D columns of counts.
    pub fn new(columns: &[Vec<f64>]) -> Result<Self> {
        check_matrix(columns)?;
        for (index, column) in columns.iter().enumerate() {
            check_column(column, index, Support::Integer { max: Support::MAX_COUNT })?;
        }
        let mut cells = SparseRows::from_columns(columns, |_, count| (count > 0.0).then_some(count));
        cells.group_equal_counts();
        let compute_log_factorial = |count: f64| libm::lgamma(count + 1.0);
        let small: Vec<f64> = (0..256).map(|count| compute_log_factorial(count.into())).collect();
        let get_log_factorial =
            |&count: &f64| small.get(count as usize).copied().unwrap_or_else(|| compute_log_factorial(count));
        Ok(Self { log_factorial_sum: cells.values().iter().map(get_log_factorial).sum(), cells: cells.into() })
    }

    /// N.
    pub fn row_count(&self) -> usize {
        self.cells.row_count()
    }

    /// D.
    pub fn column_count(&self) -> usize {
        self.cells.column_count()
    }
}

/// W ~ `basis_prior` and H ~ `activation_prior` in every entry, and `X_dn` ~ Poi(Σₘ `W_dm` `H_mn`).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NmfModel {
    component_count: usize,
    basis_prior: Gamma,
    activation_prior: Gamma,
}

impl NmfModel {
    /// Checks the parameters.
    pub fn new(component_count: usize, basis_prior: Gamma, activation_prior: Gamma) -> Result<Self> {
        check_count("componentCount", component_count as f64, MAX_COUNT_COMPONENTS)?;
        for (name, prior) in [("basisPrior", basis_prior), ("activationPrior", activation_prior)] {
            let result =
                check_range("shape", prior.shape, SHAPE_RANGE).and(check_range("rate", prior.rate, RATE_RANGE));
            result.map_err(|error| error.within(name))?;
        }
        Ok(Self { component_count, basis_prior, activation_prior })
    }

    /// The model whose basis has mean 1, and whose prior predictive mean is the mean of `data`.
    pub fn from_data(data: &CountMatrix, component_count: usize) -> Result<Self> {
        let cell_count = (data.row_count() * data.column_count()).max(1) as f64;
        let mean = data.cells.values().iter().sum::<f64>().max(1.0) / cell_count;
        let activation_prior = Gamma { shape: DEFAULT_SHAPE, rate: DEFAULT_SHAPE * component_count as f64 / mean };
        Self::new(component_count, Gamma { shape: DEFAULT_SHAPE, rate: DEFAULT_SHAPE }, activation_prior)
    }

    /// M.
    pub fn component_count(&self) -> usize {
        self.component_count
    }

    /// The prior of each entry of W.
    pub fn basis_prior(&self) -> Gamma {
        self.basis_prior
    }

    /// The prior of each entry of H.
    pub fn activation_prior(&self) -> Gamma {
        self.activation_prior
    }
}

impl Plain for NmfModel {
    fn to_value(&self) -> Value {
        Value::Object(vec![
            ("kind", Value::Tag("nmf")),
            ("componentCount", Value::Number(self.component_count as f64)),
            ("basisPrior", self.basis_prior.to_value()),
            ("activationPrior", self.activation_prior.to_value()),
        ])
    }

    fn read<I: Input>(object: &Field<I>) -> std::result::Result<Self, I::Error> {
        object.get("kind")?.read_choice(&["nmf"])?;
        object.check_keys(&["kind", "componentCount", "basisPrior", "activationPrior"])?;
        object.prefix_error(Self::new(
            read_count(object, "componentCount", MAX_COUNT_COMPONENTS)?,
            Plain::read(&object.get("basisPrior")?)?,
            Plain::read(&object.get("activationPrior")?)?,
        ))
    }
}

/// The rates of one component's gamma posteriors, which all its entries share.
#[derive(Clone, Copy, Debug)]
struct Rates {
    basis: f64,
    activation: f64,
}

/// q(W) and q(H) after an iteration.
#[derive(Clone, Debug)]
pub struct NmfState {
    /// 0 at the start.
    pub iteration: u32,
    /// The evidence lower bound, constants included.
    pub elbo: f64,
    model: NmfModel,
    rates: Rc<[Rates]>,
    /// The auxiliary counts that gave the shapes, and those under the optimal q(S) for them.
    counts: Rc<Factors>,
    next_counts: Rc<Factors>,
}

impl NmfState {
    /// q of the basis entry of `component` in `column`.
    pub fn basis_posterior(&self, component: usize, column: usize) -> Gamma {
        let shape = self.model.basis_prior.shape + self.counts.columns.values(column)[component];
        Gamma { shape, rate: self.rates[component].basis }
    }

    /// q of the activation of `component` in `row`.
    pub fn activation_posterior(&self, component: usize, row: usize) -> Gamma {
        let shape = self.model.activation_prior.shape + self.counts.rows.values(row)[component];
        Gamma { shape, rate: self.rates[component].activation }
    }

    /// The expected share of the data's total count that each component explains, as a count.
    pub fn compute_component_totals(&self) -> Vec<f64> {
        self.counts.compute_totals()
    }

    /// ⟨W⟩, as M vectors of D.
    pub fn compute_basis(&self) -> Vec<Vec<f64>> {
        let shape = self.model.basis_prior.shape;
        self.counts.columns.map_columns(&|component, count| (shape + count) / self.rates[component].basis)
    }

    /// ⟨H⟩, as M columns of N.
    pub fn compute_activations(&self) -> Vec<Vec<f64>> {
        let shape = self.model.activation_prior.shape;
        self.counts.rows.map_columns(&|component, count| (shape + count) / self.rates[component].activation)
    }

    /// ⟨W⟩⟨H⟩, as D columns of N.
    pub fn compute_reconstruction(&self) -> Vec<Vec<f64>> {
        let (activations, row_count) = (self.compute_activations().concat(), self.counts.rows.row_count());
        let reconstruct_column = |column| {
            let weights: Vec<f64> =
                (0..self.rates.len()).map(|component| self.basis_posterior(component, column).mean()).collect();
            let mut values = vec![0.0; row_count];
            combine_columns(&mut values, &activations, row_count, &weights);
            values
        };
        (0..self.counts.columns.row_count()).map(reconstruct_column).collect()
    }
}

impl Summary for NmfState {
    fn to_properties(&self) -> Vec<(&'static str, Value)> {
        vec![
            ("iteration", Value::Number(self.iteration.into())),
            ("elbo", self.elbo.into()),
            ("basis", write_columns(self.compute_basis())),
            ("activations", write_columns(self.compute_activations())),
            ("reconstruction", write_columns(self.compute_reconstruction())),
        ]
    }
}

/// Variational inference for one model and its data, with q = q(S) q(W) q(H).
#[derive(Clone, Debug)]
pub struct NmfInference {
    model: NmfModel,
    data: CountMatrix,
    start: Start,
}

impl NmfInference {
    /// Checks that the run fits within the limits.
    pub fn new(model: &NmfModel, data: &CountMatrix, start: Start) -> Result<Self> {
        let factor_length = data.row_count() + data.column_count();
        check_table_size("(rows + columns of data) × componentCount", factor_length, model.component_count)?;
        Ok(Self { model: *model, data: data.clone(), start })
    }

    /// The model.
    pub fn model(&self) -> &NmfModel {
        &self.model
    }

    /// The data.
    pub fn data(&self) -> &CountMatrix {
        &self.data
    }

    /// The jointly optimal rates of a component with `count` in all, and their terms of the ELBO. Alternating between
    /// the two rates would converge slowly, because the likelihood depends only on their product.
    fn optimize_rates(&self, count: f64) -> (Rates, f64) {
        let NmfModel { basis_prior, activation_prior, .. } = self.model;
        let prior_shapes = [
            basis_prior.shape * self.data.column_count() as f64,
            activation_prior.shape * self.data.row_count() as f64,
        ];
        // Σ⟨W⟩ · Σ⟨H⟩ + rate · Σ⟨·⟩ is the sum of that factor's shapes, which gives a quadratic in its rate's ratio to
        // the prior's.
        let rate_product = basis_prior.rate * activation_prior.rate;
        let solve_rate_ratio = |own: f64, other: f64| {
            let (linear, constant) = (own - other - rate_product, own + count);
            let root = (linear * linear + 4.0 * rate_product * constant).sqrt();
            if linear > 0.0 { 2.0 * constant / (root + linear) } else { (root - linear) / (2.0 * rate_product) }
        };
        let ratios =
            [solve_rate_ratio(prior_shapes[0], prior_shapes[1]), solve_rate_ratio(prior_shapes[1], prior_shapes[0])];
        let rates = Rates { basis: ratios[0] * basis_prior.rate, activation: ratios[1] * activation_prior.rate };
        let expected_total = (prior_shapes[0] + count) / rates.basis * ((prior_shapes[1] + count) / rates.activation);
        (rates, expected_total - dot(&prior_shapes, &ratios.map(log)))
    }

    async fn iterate(self, previous: Option<NmfState>, seed: u32, iteration: u32, budget: Budget) -> Result<NmfState> {
        let (model, cells) = (self.model, &*self.data.cells);
        let counts = match previous {
            Some(previous) if previous.counts.has_shape(cells, model.component_count) => previous.next_counts,
            _ => {
                let weights = find_initial_weights(cells, model.component_count, self.start, seed, &budget).await;
                Rc::new(weights.allocate(cells, &budget).await.0)
            }
        };
        let (rates, rate_terms): (Vec<Rates>, Vec<f64>) =
            counts.compute_totals().into_iter().map(|count| self.optimize_rates(count)).unzip();
        let log_scales: Vec<f64> = rates.iter().map(|rates| -log(rates.basis * rates.activation)).collect();
        let shapes = (model.activation_prior.shape, model.basis_prior.shape);
        let (next_counts, terms) = update_allocation(cells, &counts, shapes, &log_scales, &budget).await;
        let elbo = check_objective(terms + rate_terms.iter().sum::<f64>() - self.data.log_factorial_sum)?;
        Ok(NmfState { iteration, elbo, model, rates: rates.into(), counts, next_counts: next_counts.into() })
    }
}

impl Iterative for NmfInference {
    type State = NmfState;
    type Work = Task<NmfState>;
    type Summary = NmfState;

    fn begin_iteration(&self, previous: Option<&NmfState>, seed: u32, iteration: u32) -> Self::Work {
        let cost = estimate_pass_cost(&self.data.cells, self.model.component_count);
        Task::new(iteration, cost, |budget| self.clone().iterate(previous.cloned(), seed, iteration, budget))
    }

    fn advance(&self, work: &mut Self::Work) -> Result<Progress<NmfState>> {
        work.advance()
    }

    fn summarize(&self, state: &NmfState) -> NmfState {
        state.clone()
    }
}
