//! The weights of a polynomial, when the noise's precision is known (section 3.5).

use libm::log;

use crate::math::cholesky::CholeskyFactor;
use crate::math::newton_basis::NewtonBasis;
use crate::math::special::LN_2PI;
use crate::math::vector::add_scaled;
use crate::{Basis, Conjugate, Design, MvGaussian, PositiveDefinite, Regression, Result, Statistic, Support, check};

/// y ~ N(wᵀφ(x), λ⁻¹), w ~ N(m, Λ⁻¹). A point is \[x, y\].
///
/// ```
/// use bayescope::{Basis, Conjugate, LinearRegressionModel, MvGaussian, PositiveDefinite};
/// let prior = MvGaussian::new(vec![0.0; 4], PositiveDefinite::diagonal("precision", &[0.01; 4])?)?;
/// let model = LinearRegressionModel::new(25.0, prior, Basis::new(2002.0, 2.0)?)?;
/// let data = model.summarise(&[&[2000.0, 2001.0, 2002.0, 2003.0, 2004.0], &[1.0, 3.1, 4.9, 7.0, 9.1]])?;
/// let evidence = model.log_evidence_by_size(&data);
/// assert!(evidence.iter().all(|&other| other <= evidence[1]), "the linear model has the highest evidence");
/// # Ok::<(), bayescope::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct LinearRegressionModel {
    precision: f64,
    basis: Basis,
    prior: MvGaussian,
}

impl LinearRegressionModel {
    /// The maximum number of weights, M.
    pub const MAX_WEIGHTS: usize = 20;

    /// The model with this noise precision, prior and basis.
    pub fn new(precision: f64, prior: MvGaussian, basis: Basis) -> Result<Self> {
        check::length_between("prior.mean", prior.dimension(), 1, Self::MAX_WEIGHTS)?;
        Ok(Self { precision: check::positive("precision", precision)?, basis, prior })
    }

    /// The known precision of the noise, λ.
    pub fn precision(&self) -> f64 {
        self.precision
    }

    /// The features, φ.
    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    /// The log evidence of the models with the first 1, 2, … of this one's weights, each under its marginal prior.
    pub fn log_evidence_by_size(&self, data: &Design) -> Vec<f64> {
        let all: Vec<usize> = (0..self.prior.dimension()).collect();
        (1..=all.len())
            .map(|weight_count| Self { prior: self.prior.marginal(&all[..weight_count]), ..*self }.log_evidence(data))
            .collect()
    }

    /// For the first 1, 2, … weights: ½ ln (|Λ| / |Λ̂|), and the penalized sum of squares, from one factorization. The
    /// prior must be diagonal.
    pub(crate) fn compute_nested_evidence_terms(&self, data: &Design) -> Vec<[f64; 2]> {
        let weight_count = self.prior.dimension();
        let joint = self.solve(data, 0);
        let mut terms = vec![[0.0; 2]; weight_count];
        let mut log_occam_factor = 0.0;
        for (j, term) in terms.iter_mut().enumerate() {
            log_occam_factor += log(self.prior.precision.factor(j, j) / joint.get(j, j));
            term[0] = log_occam_factor;
        }
        let mut squares = joint.get(weight_count, weight_count) * joint.get(weight_count, weight_count);
        for (j, term) in terms.iter_mut().enumerate().rev() {
            term[1] = squares;
            // Removing weight j adds back its explained sum of squares, and removes its row of the prior.
            let explained = joint.get(weight_count, j);
            let prior_target = self.prior.precision.factor(j, j) * self.prior.mean[j];
            squares += explained * explained - prior_target * prior_target;
        }
        terms
    }

    fn monomial_basis(&self) -> NewtonBasis {
        self.basis.monomials(self.prior.dimension())
    }

    /// Chooses Newton nodes by pivoting: each is where the previous feature is largest, at a data point, or at the
    /// basis's center if the prior's rows outweigh the data's. The next feature is zero there, so it is not collinear
    /// with the previous one.
    fn choose_features(&self, xs: &[f64]) -> NewtonBasis {
        let Basis { centre, scale } = self.basis;
        let mut features = self.monomial_basis();
        let mut values = vec![self.precision.sqrt(); xs.len()];
        let mut weights = vec![0.0; self.prior.dimension()];
        weights[0] = 1.0;
        for node in &mut features.nodes {
            let mut largest = self.prior.precision.quadratic_form(&weights).sqrt();
            for (value, &x) in values.iter().zip(xs) {
                if value.abs() > largest {
                    (largest, *node) = (value.abs(), x);
                }
            }
            values.iter_mut().zip(xs).for_each(|(value, x)| *value *= (x - *node) / scale);
            weights = add_scaled(&[&[0.0], &weights[..weights.len() - 1]].concat(), (centre - *node) / scale, &weights);
        }
        features
    }

    /// Least squares over the prior's rows and the data's, in the local basis of `data`, which may have more features
    /// than the model uses.
    ///
    /// The result's rows are the features, the target, and `tracked_count` more that track the prior's rows through the
    /// Givens rotations. So it begins with the factor L of the posterior precision, Lᵀ times the mean, and the residual
    /// norm.
    fn solve(&self, data: &Design, tracked_count: usize) -> CholeskyFactor {
        let weight_count = self.prior.dimension();
        let prior = self.prior.precision.cholesky();
        let powers = self.monomial_basis();
        let mut joint = CholeskyFactor::zeros(weight_count + 1 + tracked_count);
        for (j, target) in prior.transposed_mul_vector(&self.prior.mean).into_iter().enumerate() {
            let row = joint.column_mut(j);
            row[..weight_count].copy_from_slice(prior.column(j));
            powers.convert_features(&mut row[..weight_count], data.local_basis());
            row[weight_count] = target;
            if j < tracked_count {
                row[weight_count + 1 + j] = 1.0;
            }
        }
        let last = data.factor().dimension() - 1;
        let padding = vec![0.0; tracked_count];
        for j in 0..=last {
            let row = data.factor().column(j);
            joint.rank_one_update(&[&row[..weight_count], &row[last..], &padding].concat(), self.precision);
        }
        joint
    }

    /// The posterior over the weights in the local basis, from the result `joint` of [`Self::solve`].
    fn local_posterior(&self, joint: &CholeskyFactor) -> MvGaussian {
        let weight_count = self.prior.dimension();
        let mut factor = CholeskyFactor::zeros(weight_count);
        for j in 0..weight_count {
            factor.column_mut(j).copy_from_slice(&joint.column(j)[..weight_count]);
        }
        let target: Vec<f64> = (0..weight_count).map(|j| joint.get(weight_count, j)).collect();
        MvGaussian { mean: factor.transposed_solve(&target), precision: PositiveDefinite::from_cholesky(factor) }
    }
}

impl Conjugate for LinearRegressionModel {
    type Statistic = Design;
    type Posterior = MvGaussian;
    type Predictive = Regression;

    fn prior(&self) -> &MvGaussian {
        &self.prior
    }

    fn dimension(&self) -> usize {
        2
    }

    fn support(&self) -> Support {
        Support::Real
    }

    fn empty(&self) -> Design {
        Design::empty(self.prior.dimension(), self.basis)
    }

    fn has_lost_precision(&self, data: &Design) -> bool {
        let factor = data.factor();
        let is_well_conditioned = data.local_basis().is_centered_at(self.basis.centre)
            && factor.is_nonsingular()
            && !factor.is_ill_conditioned();
        !is_well_conditioned && self.local_posterior(&self.solve(data, 0)).precision.cholesky().is_ill_conditioned()
    }

    fn empty_for(&self, columns: &[&[f64]]) -> Design {
        Design::with_fixed_basis(self.choose_features(columns[0]), self.basis)
    }

    fn posterior(&self, data: &Design) -> MvGaussian {
        if data.weight() == 0.0 {
            return self.prior.clone();
        }
        if data.local_basis().is_centered_at(self.basis.centre) {
            return self.local_posterior(&self.solve(data, 0));
        }
        let weight_count = self.prior.dimension();
        let powers = self.monomial_basis();
        let joint = self.solve(data, weight_count);
        let mut factor = self.local_posterior(&joint).precision.cholesky().clone();
        for j in 0..weight_count {
            data.local_basis().convert_features(factor.column_mut(j), &powers);
        }
        // Expanding the local polynomial would cancel, so the weights are recovered from the prior rows' residuals.
        let residual = joint.get(weight_count, weight_count);
        let residual_components = &joint.column(weight_count)[weight_count + 1..];
        let mean = add_scaled(&self.prior.mean, -residual, &self.prior.precision.unwhiten(residual_components));
        MvGaussian { mean, precision: PositiveDefinite::from_cholesky(factor) }
    }

    fn predictive(&self, distribution: &MvGaussian) -> Regression {
        Regression {
            weights: distribution.clone(),
            precision: self.precision,
            basis: self.basis,
            features: self.monomial_basis(),
        }
    }

    /// Where the model's basis is ill-conditioned, the result is expressed in the local basis of `data`.
    fn predictive_given(&self, data: &Design, posterior: &MvGaussian) -> Regression {
        if data.local_basis().is_centered_at(self.basis.centre) || !posterior.precision.cholesky().is_ill_conditioned()
        {
            return self.predictive(posterior);
        }
        let weights = self.local_posterior(&self.solve(data, 0));
        let features = NewtonBasis {
            nodes: data.local_basis().nodes[..weights.dimension() - 1].to_vec(),
            scale: self.basis.scale,
        };
        Regression { weights, precision: self.precision, basis: self.basis, features }
    }

    fn log_evidence(&self, data: &Design) -> f64 {
        let weight_count = self.prior.dimension();
        let joint = self.solve(data, 0);
        // The pivots are invariant under a change of nodes.
        let shrinkage: f64 =
            (0..weight_count).map(|j| log(self.prior.precision.factor(j, j)) - log(joint.get(j, j))).sum();
        let residual = joint.get(weight_count, weight_count);
        shrinkage + 0.5 * (data.weight() * (log(self.precision) - LN_2PI) - residual * residual)
    }
}
