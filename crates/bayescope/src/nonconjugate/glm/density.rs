//! The posterior of a regression, in coordinates in which it is close to a standard Gaussian.

use std::cell::RefCell;

use libm::log;
use wide::f64x2;

use super::data::GlmData;
use super::groups::GroupEffects;
use super::model::GlmModel;
use super::quadratic::SquareSum;
use super::rows::{Auxiliary, Rows};
use super::working_fit::{WorkingFit, compute_residual, create_prior_rows};
use crate::math::cholesky::CholeskyFactor;
use crate::math::packed::{
    PackedMatrix, as_scalars, as_scalars_mut, compute_exponentials, copy_entries, create_zeros, pack,
};
use crate::nonconjugate::Likelihood;
use crate::sampler::{Geometry, LogDensity, ParameterName, Tuning};
use crate::{Error, Gamma, Requirement, Result, Rng};

/// The coordinates of the intercept and the weights, which lead a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coordinates {
    /// An affine map under which their posterior is nearly a standard Gaussian, whatever the columns' scales.
    Whitened,
    /// The coefficients themselves, for plotting the density or a mean-field approximation over them.
    Coefficients,
}

/// A positive parameter, whose logarithm is `log_origin + unit · position[index]`.
#[derive(Clone, Copy)]
struct ScaleCoordinate {
    index: usize,
    log_origin: f64,
    unit: f64,
    prior: Gamma,
}

impl ScaleCoordinate {
    /// `information` approximates the posterior precision of the logarithm that the data contribute.
    fn new(index: usize, estimate: f64, information: f64, prior: Gamma) -> Self {
        Self { index, log_origin: log(estimate), unit: 1.0 / (information + prior.shape + 1.0).sqrt(), prior }
    }

    #[inline]
    fn compute_logarithm(&self, position: &[f64]) -> f64 {
        self.log_origin + self.unit * position[self.index]
    }

    /// Returns the log prior with its log Jacobian, and sets this coordinate's entry of `gradient`. `log_gradient` is
    /// the derivative of all other terms with respect to the logarithm.
    #[inline]
    fn add_prior(&self, scale: Auxiliary, log_gradient: f64, gradient: &mut [f64]) -> f64 {
        gradient[self.index] = self.unit * (log_gradient + self.prior.shape - self.prior.rate * scale.value);
        self.prior.shape * scale.log_value - self.prior.rate * scale.value
    }
}

enum Observations {
    /// The Gaussian's squared residuals: about the group means, or in total without groups.
    Sufficient(SquareSum),
    Rows(Box<Rows>),
}

/// The parts that an evaluation writes to, so that it never allocates.
struct Workspace {
    observations: Observations,
    groups: GroupEffects,
    z: Vec<f64x2>,
    z_gradient: Vec<f64x2>,
}

/// The posterior of a [`GlmModel`].
///
/// A position has z, then ln σ or ln φ, then ln τ, each up to an affine map, and then a coordinate for each group. The
/// coefficients are `origin` + L⁻ᵀ z.
pub struct GlmDensity {
    likelihood: Likelihood,
    order: usize,
    row_count: usize,
    group_count: usize,
    origin: Vec<f64x2>,
    /// Lᵀ `origin`.
    whitened_origin: Vec<f64x2>,
    /// L⁻ᵀ.
    unwhitening: PackedMatrix,
    /// z at the working fit.
    start: Vec<f64>,
    prior: SquareSum,
    auxiliary: Option<ScaleCoordinate>,
    group_scale: Option<ScaleCoordinate>,
    collinear_indices: Vec<usize>,
    tuning: Tuning,
    workspace: RefCell<Workspace>,
}

impl Coordinates {
    /// L, for coefficients that are an offset plus L⁻ᵀ times these coordinates.
    pub(super) fn create_factor(self, fit: &WorkingFit) -> Result<CholeskyFactor> {
        let order = fit.coefficients.len();
        let mut factor = CholeskyFactor::zeros(order);
        for index in 0..order {
            match self {
                Self::Whitened => factor.column_mut(index).copy_from_slice(&fit.precision.column(index)[..order]),
                Self::Coefficients => factor.column_mut(index)[index] = 1.0,
            }
        }
        if factor.is_nonsingular() { Ok(factor) } else { Err(Error::new("data", Requirement::Representable)) }
    }
}

impl GlmDensity {
    /// `rows` is `None` for a Gaussian likelihood.
    pub(super) fn from_fit(
        model: &GlmModel,
        data: &GlmData,
        fit: &WorkingFit,
        coordinates: Coordinates,
        rows: Option<Box<Rows>>,
    ) -> Result<Self> {
        let (likelihood, order) = (model.likelihood, model.prior.dimension());
        let factor = coordinates.create_factor(fit)?;
        let zeros = vec![0.0; order];
        let (origin, start) = match coordinates {
            Coordinates::Whitened => (&fit.coefficients, &zeros),
            Coordinates::Coefficients => (&zeros, &fit.coefficients),
        };
        let whiten_row = |row: &[f64]| [factor.solve(&row[..order]), vec![compute_residual(row, origin)]].concat();
        let whiten_rows = |rows: &[Vec<f64>]| rows.iter().map(|row| whiten_row(row)).collect::<Vec<_>>();

        let scatter = &fit.scatter;
        let mean_rows = whiten_rows(&scatter.means);
        let observations = if let Some(rows) = rows {
            Observations::Rows(rows)
        } else {
            let mut rows: Vec<_> = (0..=order).map(|index| whiten_row(scatter.within.column(index))).collect();
            if model.group_prior.is_none() {
                rows.push(mean_rows[0].iter().map(|entry| entry * scatter.weights[0].sqrt()).collect());
            }
            Observations::Sufficient(SquareSum::new(order, &rows))
        };
        // The Fisher information of Student's t is less than its working weights.
        let efficiency = if let Likelihood::StudentT { dof } = likelihood { (dof + 1.0) / (dof + 3.0) } else { 1.0 };
        let group_weights: Vec<f64> = scatter.weights[..data.group_count].iter().map(|w| w * efficiency).collect();
        let groups = GroupEffects::new(order, &group_weights, &mean_rows[..data.group_count]);

        let row_information = if likelihood.has_scale() { 2.0 } else { 0.2 } * data.row_count() as f64;
        let auxiliary = ScaleCoordinate::new(order, fit.auxiliary, row_information, model.auxiliary_prior);
        let tau_index = model.global_parameter_count() - 1;
        let create_group_scale =
            |prior| ScaleCoordinate::new(tau_index, fit.group_scale, data.group_count as f64, prior);
        let create_basis_vector = |index| (0..order).map(|other| f64::from(other == index)).collect::<Vec<_>>();
        let inverse_columns: Vec<_> = (0..order).map(|index| factor.solve(&create_basis_vector(index))).collect();
        Ok(Self {
            likelihood,
            order,
            row_count: data.row_count(),
            group_count: data.group_count,
            origin: pack(origin),
            whitened_origin: pack(&factor.transposed_mul_vector(origin)),
            unwhitening: PackedMatrix::from_fn(order, &|row, column| inverse_columns[row][column]),
            start: start.clone(),
            prior: SquareSum::new(order, &whiten_rows(&create_prior_rows(model))),
            auxiliary: likelihood.auxiliary_name().map(|_| auxiliary),
            group_scale: model.group_prior.map(create_group_scale),
            collinear_indices: fit.collinear_indices.clone(),
            tuning: select_tuning(model, data, fit),
            workspace: RefCell::new(Workspace {
                observations,
                groups,
                z: create_zeros(order),
                z_gradient: create_zeros(order),
            }),
        })
    }

    /// σ or φ, and τ, with 1 for one that the model lacks.
    #[inline]
    fn compute_scales(&self, position: &[f64]) -> (Auxiliary, Auxiliary) {
        let compute_logarithm = |coordinate: &Option<ScaleCoordinate>| match coordinate {
            Some(coordinate) => coordinate.compute_logarithm(position),
            None => 0.0,
        };
        let logarithms = [compute_logarithm(&self.auxiliary), compute_logarithm(&self.group_scale)];
        let values = compute_exponentials(logarithms);
        let create_scale = |index: usize| Auxiliary { value: values[index], log_value: logarithms[index] };
        (create_scale(0), create_scale(1))
    }

    #[inline]
    fn compute_noise_precision(&self, auxiliary: Auxiliary) -> f64 {
        if self.likelihood.has_scale() { 1.0 / (auxiliary.value * auxiliary.value) } else { 1.0 }
    }
}

/// The closer the posterior is to its Laplace approximation, the shorter the warm-up and the longer the steps.
fn select_tuning(model: &GlmModel, data: &GlmData, fit: &WorkingFit) -> Tuning {
    // Separation or a cell of zero counts leaves a coefficient bounded by the likelihood on one side only.
    let is_skewed = !model.likelihood.has_scale() && fit.compute_max_prior_fraction(model) > 0.05;
    let has_few_groups = (1..30).contains(&data.group_count);
    let has_few_rows = data.row_count() < 4 * model.prior.dimension() + 3 * data.group_count + 8;
    let (warmup, target_acceptance) = if is_skewed || has_few_groups || has_few_rows {
        (500, 0.95)
    } else if data.row_count() < 8 * model.prior.dimension() + 16 {
        (500, 0.9)
    } else if data.group_count > 0 {
        (300, 0.9)
    } else {
        (150, 0.9)
    };
    // If the coefficients can fit every row, the density has a pole or a plateau at σ = 0 in place of a mode.
    let exact_fit_row_counts = model.auxiliary_prior.shape..=model.prior.dimension() as f64;
    let lacks_mode = model.likelihood.has_scale()
        && model.group_prior.is_none()
        && exact_fit_row_counts.contains(&(data.row_count() as f64));
    let geometry = if lacks_mode { Geometry::Irregular } else { Geometry::Unimodal };
    Tuning { geometry, warmup, target_acceptance }
}

impl LogDensity for GlmDensity {
    fn dimension(&self) -> usize {
        self.global_dimension() + self.group_count
    }

    fn compute_log_density(&self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let Workspace { observations, groups, z, z_gradient } = &mut *self.workspace.borrow_mut();
        let (auxiliary, tau) = self.compute_scales(position);
        let (noise_precision, group_variance) = (self.compute_noise_precision(auxiliary), tau.value * tau.value);
        let (z_position, v) = (&position[..self.order], &position[self.global_dimension()..]);
        let (gradient, v_gradient) = gradient.split_at_mut(self.global_dimension());
        copy_entries(as_scalars_mut(z), z_position);
        // A positive zero would compile to `memory.fill`, which is a call into the host.
        z_gradient.fill(f64x2::splat(-0.0));
        let mut log_density = -0.5 * self.prior.evaluate(z, 1.0, z_gradient);
        let has_groups = self.group_scale.is_some();
        let (mut auxiliary_gradient, group_terms) = match observations {
            Observations::Sufficient(within) => {
                let square_sum = noise_precision * within.evaluate(z, noise_precision, z_gradient);
                log_density -= 0.5 * square_sum;
                let evaluate = || groups.evaluate_gaussian(z_position, v, noise_precision, group_variance, v_gradient);
                (square_sum, has_groups.then(evaluate))
            }
            Observations::Rows(rows) => {
                if has_groups {
                    groups.compute_effects(z_position, v, noise_precision, 1.0 / group_variance);
                }
                z.iter_mut().zip(&self.whitened_origin).for_each(|(z, &origin)| *z += origin);
                let terms = rows.evaluate(as_scalars(z), auxiliary, groups, as_scalars_mut(z_gradient));
                log_density += terms.value;
                (
                    terms.auxiliary_gradient,
                    has_groups.then(|| groups.backpropagate_scores(1.0 / group_variance, v_gradient)),
                )
            }
        };
        copy_entries(&mut gradient[..self.order], as_scalars(z_gradient));

        let mut noise_gradient = 0.0;
        if let (Some(coordinate), Some(terms)) = (&self.group_scale, group_terms) {
            groups.add_coefficient_gradient(&mut gradient[..self.order]);
            log_density += terms.value + coordinate.add_prior(tau, terms.group_gradient, gradient);
            noise_gradient = terms.noise_gradient;
        }
        if let Some(coordinate) = &self.auxiliary {
            if self.likelihood.has_scale() {
                log_density -= self.row_count as f64 * auxiliary.log_value;
                auxiliary_gradient += noise_gradient - self.row_count as f64;
            }
            log_density += coordinate.add_prior(auxiliary, auxiliary_gradient, gradient);
        }
        log_density
    }

    fn global_dimension(&self) -> usize {
        self.order + usize::from(self.auxiliary.is_some()) + usize::from(self.group_scale.is_some())
    }

    fn evaluation_cost(&self) -> usize {
        let row_cost = match &self.workspace.borrow().observations {
            Observations::Sufficient(_) => 0,
            Observations::Rows(rows) => rows.evaluation_cost(),
        };
        50 + self.order * self.order + self.group_count * (10 + self.order) + row_cost
    }

    fn tuning(&self) -> Tuning {
        self.tuning
    }

    fn sample_start(&self, rng: &mut Rng) -> Vec<f64> {
        let mut position = self.start.clone();
        position.extend((self.order..self.dimension()).map(|_| 0.2 * rng.uniform() - 0.1));
        position
    }

    fn parameter_names(&self) -> Vec<ParameterName> {
        let mut names = vec![ParameterName::scalar("intercept")];
        names.extend(ParameterName::vector("w", self.order - 1));
        names.extend(self.likelihood.auxiliary_name().map(ParameterName::scalar));
        names.extend(self.group_scale.map(|_| ParameterName::scalar("tau")));
        names.extend(ParameterName::vector("u", self.group_count));
        names
    }

    fn compute_parameters(&self, position: &[f64], parameters: &mut [f64]) {
        let Workspace { groups, z, z_gradient: coefficients, .. } = &mut *self.workspace.borrow_mut();
        let (auxiliary, tau) = self.compute_scales(position);
        copy_entries(as_scalars_mut(z), &position[..self.order]);
        for ((coefficient, offset), &origin) in
            coefficients.iter_mut().zip(self.unwhitening.multiply(z)).zip(&self.origin)
        {
            *coefficient = origin + offset;
        }
        copy_entries(&mut parameters[..self.order], as_scalars(coefficients));
        if let Some(coordinate) = &self.auxiliary {
            parameters[coordinate.index] = auxiliary.value;
        }
        if let Some(coordinate) = &self.group_scale {
            parameters[coordinate.index] = tau.value;
            let (v, group_precision) = (&position[self.global_dimension()..], 1.0 / (tau.value * tau.value));
            groups.compute_effects(
                &position[..self.order],
                v,
                self.compute_noise_precision(auxiliary),
                group_precision,
            );
            copy_entries(&mut parameters[self.global_dimension()..], as_scalars(&groups.effects));
        }
    }

    fn collinear_parameters(&self) -> Vec<usize> {
        self.collinear_indices.clone()
    }
}
