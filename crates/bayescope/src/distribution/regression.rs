//! The predictive distribution of polynomial regression, and its basis.

use crate::math::cholesky::CholeskyFactor;
use crate::math::newton_basis::NewtonBasis;
use crate::math::vector::dot;
use crate::{Error, Gaussian, MvGaussian, PositiveDefinite, Requirement, Result, Univariate, check};

/// The features 1, u, u², … of u = (x − center) / scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Basis {
    pub(crate) centre: f64,
    pub(crate) scale: f64,
}

impl Basis {
    /// The powers of x itself.
    pub const RAW: Self = Self { centre: 0.0, scale: 1.0 };

    /// Checks the parameters.
    pub fn new(centre: f64, scale: f64) -> Result<Self> {
        Ok(Self { centre: check::finite("centre", centre)?, scale: check::positive("scale", scale)? })
    }

    /// The x at which u is 0.
    pub fn centre(&self) -> f64 {
        self.centre
    }

    /// The change in x that changes u by 1.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// The first `feature_count` features, as a Newton basis.
    pub(crate) fn monomials(self, feature_count: usize) -> NewtonBasis {
        NewtonBasis { nodes: vec![self.centre; feature_count.saturating_sub(1)], scale: self.scale }
    }

    /// The polynomial with these weights, at x.
    pub fn evaluate(&self, weights: &[f64], x: f64) -> f64 {
        self.monomials(weights.len()).evaluate(weights, x)
    }

    /// The weights of the same polynomial in the `target` basis.
    ///
    /// ```
    /// use bayescope::Basis;
    /// assert_eq!(Basis::new(3.0, 2.0)?.convert_weights(&[20.0, -10.0], Basis::RAW), [35.0, -5.0]);
    /// # Ok::<(), bayescope::Error>(())
    /// ```
    pub fn convert_weights(&self, weights: &[f64], target: Self) -> Vec<f64> {
        (0..weights.len()).map(|power| dot(&self.conversion_row(weights.len(), target, power), weights)).collect()
    }

    /// The marginal distribution of the weights of these distinct `powers` in the `target` basis, when those of this
    /// basis have the distribution `weights`. It is an error if its parameters overflow.
    pub fn convert_marginal(&self, weights: &MvGaussian, target: Self, powers: &[usize]) -> Result<MvGaussian> {
        let size = weights.dimension();
        let rows: Vec<_> = powers.iter().map(|&power| self.conversion_row(size, target, power)).collect();
        // The covariance is built as a factor, since weights about a distant origin are almost perfectly correlated.
        let whitened: Vec<_> = rows.iter().map(|row| weights.precision.cholesky().solve(row)).collect();
        let mut factor = CholeskyFactor::zeros(powers.len());
        for index in 0..size {
            factor.rank_one_update(&whitened.iter().map(|row| row[index]).collect::<Vec<_>>(), 1.0);
        }
        let covariance = PositiveDefinite::from_cholesky(factor);
        let precision = covariance.inverse();
        if !(covariance.is_representable() && precision.is_representable()) {
            return Err(Error::new("weights", Requirement::Representable));
        }
        MvGaussian::new(rows.iter().map(|row| dot(row, &weights.mean)).collect(), precision)
    }

    /// The coefficient of the `target` basis's feature `power` in each of this basis's first `size` features.
    fn conversion_row(&self, size: usize, target: Self, power: usize) -> Vec<f64> {
        let offset = (target.centre - self.centre) / self.scale;
        let slope = target.scale / self.scale;
        let mut row = vec![0.0; size];
        let mut term = (0..power).fold(1.0, |product, _| product * slope);
        for (degree, entry) in row.iter_mut().enumerate().skip(power) {
            *entry = term;
            term *= offset * (degree + 1) as f64 / (degree + 1 - power) as f64;
        }
        row
    }
}

/// p(y | x) = N(y | mᵀφ(x), λ⁻¹ + φ(x)ᵀ Λ⁻¹ φ(x)), for weights distributed as N(m, Λ⁻¹).
#[derive(Clone, Debug, PartialEq)]
pub struct Regression {
    pub(crate) weights: MvGaussian,
    pub(crate) precision: f64,
    pub(crate) basis: Basis,
    /// The basis functions that `weights` multiply.
    pub(crate) features: NewtonBasis,
}

impl Regression {
    /// Checks the parameters.
    pub fn new(weights: MvGaussian, precision: f64, basis: Basis) -> Result<Self> {
        let features = basis.monomials(weights.dimension());
        Ok(Self { weights, precision: check::positive("precision", precision)?, basis, features })
    }

    /// Takes the weights to be those of 1, v₀, v₀v₁, …, where vₖ = (x − nodeₖ) / scale.
    pub fn with_nodes(mut self, nodes: Vec<f64>) -> Result<Self> {
        check::length("nodes", nodes.len(), self.features.nodes.len())?;
        for &node in &nodes {
            check::finite("nodes", node)?;
        }
        self.features.nodes = nodes;
        Ok(self)
    }

    /// The same distribution, with its weights rewritten for other `nodes`.
    pub fn rewrite_for_nodes(&self, nodes: Vec<f64>) -> Result<Self> {
        let mut rewritten = self.clone().with_nodes(nodes)?;
        let mut factor = self.weights.precision.cholesky().clone();
        let target = factor.transposed_mul_vector(&self.weights.mean);
        for column in 0..factor.dimension() {
            self.features.convert_features(factor.column_mut(column), &rewritten.features);
        }
        rewritten.weights =
            MvGaussian { mean: factor.transposed_solve(&target), precision: PositiveDefinite::from_cholesky(factor) };
        Ok(rewritten)
    }

    /// See [`Self::with_nodes`]. They all lie at the basis's center, unless its powers are ill-conditioned.
    pub fn nodes(&self) -> &[f64] {
        &self.features.nodes
    }

    /// The distribution of the weights.
    pub fn weights(&self) -> &MvGaussian {
        &self.weights
    }

    /// The precision of the noise, λ.
    pub fn precision(&self) -> f64 {
        self.precision
    }

    /// The model's basis.
    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    /// The curve at x, for one value of [`Self::weights`].
    pub fn evaluate(&self, weights: &[f64], x: f64) -> f64 {
        self.features.evaluate(weights, x)
    }

    /// The mean and variance of the curve at x, without the noise.
    pub fn curve_at(&self, x: f64) -> (f64, f64) {
        let features = self.features.compute_features(x);
        (dot(&features, &self.weights.mean), self.weights.precision.inverse_quadratic_form(&features))
    }

    /// The distribution of y at x.
    pub fn at(&self, x: f64) -> Gaussian {
        let (mean, variance) = self.curve_at(x);
        Gaussian { mean, precision: 1.0 / (1.0 / self.precision + variance) }
    }

    /// ln p(y | x).
    pub fn log_density(&self, x: f64, y: f64) -> f64 {
        self.at(x).log_density(y)
    }
}
