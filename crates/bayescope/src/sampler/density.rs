//! The interface between a model and the algorithms.

use std::fmt;

use crate::{Result, Rng};

/// What is known of a density's shape, which decides where the algorithms start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Geometry {
    /// One mode, near which the mass lies. Every algorithm starts from the Laplace approximation.
    Unimodal,
    /// Markov chains start from random positions, so that R-hat can reveal several modes. Variational inference starts
    /// from the Laplace approximation.
    Unknown,
    /// The mode is absent or unrepresentative. Every algorithm starts from a random position.
    Irregular,
}

/// A model's defaults for the algorithms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// What is known of the density's shape.
    pub geometry: Geometry,
    /// The number of warm-up iterations of HMC and NUTS.
    pub warmup: u32,
    /// The mean acceptance probability to which HMC and NUTS adapt their step size.
    pub target_acceptance: f64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { geometry: Geometry::Unknown, warmup: 1000, target_acceptance: 0.9 }
    }
}

/// A parameter's name, such as `sigma` or `w[2]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParameterName {
    /// The name without its index.
    pub symbol: &'static str,
    /// The index, if the parameter is an entry of a vector.
    pub index: Option<usize>,
}

impl ParameterName {
    /// The name of a scalar.
    pub fn scalar(symbol: &'static str) -> Self {
        Self { symbol, index: None }
    }

    /// The names of the entries of a vector.
    pub fn vector(symbol: &'static str, length: usize) -> impl Iterator<Item = Self> {
        (0..length).map(move |index| Self { symbol, index: Some(index) })
    }
}

impl fmt::Display for ParameterName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.symbol)?;
        self.index.map_or(Ok(()), |index| write!(f, "[{index}]"))
    }
}

/// A differentiable log density over unconstrained coordinates. A *position* is a point in those coordinates, and
/// *parameters* are the quantities that are reported for it.
pub trait LogDensity {
    /// The number of coordinates, at least 1.
    fn dimension(&self) -> usize;

    /// Returns the log density up to a constant, and overwrites `gradient`. Any non-finite result means zero density.
    fn compute_log_density(&self, position: &[f64], gradient: &mut [f64]) -> f64;

    /// The number of leading coordinates given which the others are mutually independent. Hessians and dense metrics
    /// are only this large.
    fn global_dimension(&self) -> usize {
        self.dimension()
    }

    /// The approximate time of one evaluation in nanoseconds, which sets the length of a slice and no result.
    fn evaluation_cost(&self) -> usize {
        100
    }

    /// The model's defaults for the algorithms.
    fn tuning(&self) -> Tuning {
        Tuning::default()
    }

    /// Fails if the density is known to have no finite integral.
    fn check_proper(&self) -> Result<()> {
        Ok(())
    }

    /// A position from which to start.
    fn sample_start(&self, rng: &mut Rng) -> Vec<f64> {
        (0..self.dimension()).map(|_| 4.0 * rng.uniform() - 2.0).collect()
    }

    /// The name of each parameter.
    fn parameter_names(&self) -> Vec<ParameterName> {
        ParameterName::vector("x", self.dimension()).collect()
    }

    /// Fills `parameters`, which has an entry for each of [`Self::parameter_names`].
    fn compute_parameters(&self, position: &[f64], parameters: &mut [f64]) {
        parameters.copy_from_slice(position);
    }

    /// Whether chains must agree on a parameter. They need not if a symmetry of the model changes its value.
    fn is_identified(&self, _parameter_index: usize) -> bool {
        true
    }

    /// The indices of the parameters that the data cannot separate from earlier ones.
    fn collinear_parameters(&self) -> Vec<usize> {
        Vec::new()
    }
}
