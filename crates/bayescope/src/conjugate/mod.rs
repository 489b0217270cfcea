//! The conjugate pairs, one file each, and their common trait.

mod bernoulli;
mod categorical;
pub mod default_prior;
mod gaussian;
mod gaussian_mean;
mod gaussian_precision;
mod linear_regression;
mod mv_gaussian;
mod mv_gaussian_mean;
mod mv_gaussian_precision;
mod poisson;

pub use bernoulli::BernoulliModel;
pub use categorical::CategoricalModel;
pub use gaussian::GaussianModel;
pub use gaussian_mean::GaussianMeanModel;
pub use gaussian_precision::GaussianPrecisionModel;
pub use linear_regression::LinearRegressionModel;
pub use mv_gaussian::MvGaussianModel;
pub use mv_gaussian_mean::MvGaussianMeanModel;
pub use mv_gaussian_precision::MvGaussianPrecisionModel;
pub use poisson::PoissonModel;

use crate::{Distribution, Error, Requirement, Result, Source, Statistic, Support, Update};

/// A likelihood with its conjugate prior: from a statistic of the data, everything follows in closed form.
///
/// ```
/// use bayescope::{Conjugate, Gamma, PoissonModel, Statistic};
/// let model = PoissonModel::new(Gamma::new(1.0, 1.0)?);
/// let mut data = model.empty();
/// data.add(&[4.0], 1.0);
/// data.add(&[6.0], 0.5);
/// assert_eq!(model.posterior(&data), Gamma::new(8.0, 2.5)?);
/// # Ok::<(), bayescope::Error>(())
/// ```
pub trait Conjugate: Clone {
    /// The sufficient statistic.
    type Statistic: Statistic;
    /// The family of the prior and the posterior.
    type Posterior: Clone + Into<Distribution>;
    /// The family of the next observation.
    type Predictive: Clone + Into<Distribution>;

    /// The prior distribution.
    fn prior(&self) -> &Self::Posterior;

    /// The number of data columns.
    fn dimension(&self) -> usize;

    /// The values that data may take.
    fn support(&self) -> Support;

    /// The statistic of no data.
    fn empty(&self) -> Self::Statistic;

    /// Whether the statistic has lost precision that accumulating it again, into [`Self::empty_for`], would retain.
    fn has_lost_precision(&self, _data: &Self::Statistic) -> bool {
        false
    }

    /// The statistic of no data, in the form that is most accurate for these checked columns.
    fn empty_for(&self, _columns: &[&[f64]]) -> Self::Statistic {
        self.empty()
    }

    /// The posterior distribution given `data`.
    fn posterior(&self, data: &Self::Statistic) -> Self::Posterior;

    /// The predictive distribution of the next observation, when the parameters follow `distribution`.
    fn predictive(&self, distribution: &Self::Posterior) -> Self::Predictive;

    /// [`Self::predictive`] for the `posterior` of `data`. A model may use `data` to improve its accuracy.
    fn predictive_given(&self, _data: &Self::Statistic, posterior: &Self::Posterior) -> Self::Predictive {
        self.predictive(posterior)
    }

    /// ln p(data), with every constant included.
    fn log_evidence(&self, data: &Self::Statistic) -> f64;

    /// [`Self::log_evidence`], given the `posterior` of `data` so that a model need not recompute it.
    fn log_evidence_given(&self, data: &Self::Statistic, _posterior: &Self::Posterior) -> f64 {
        self.log_evidence(data)
    }

    /// Checks the shape and values of data, and returns the number of rows. An error names the column and row.
    fn check(&self, columns: &[&[f64]]) -> Result<usize> {
        self.support().check(self.dimension(), columns)
    }

    /// Validates `columns` and accumulates their sufficient statistic.
    fn summarise(&self, columns: &[&[f64]]) -> Result<Self::Statistic> {
        self.summarise_from(columns)
    }

    /// [`Self::summarise`], for a `source` that may supply its rows in chunks.
    fn summarise_from<S: Source + ?Sized>(&self, source: &S) -> std::result::Result<Self::Statistic, S::Error> {
        let add = |data: &mut Self::Statistic, columns: &[&[f64]]| {
            if columns.len() != self.dimension() || columns.iter().any(|column| column.len() != columns[0].len()) {
                self.check(columns)?;
            }
            data.add_checked(columns, self.support())
        };
        let mut data = self.empty();
        source.read_chunks(&mut |chunk| add(&mut data, chunk))?;
        if self.has_lost_precision(&data) {
            source.read_all(&mut |columns| {
                data = self.empty_for(columns);
                add(&mut data, columns)
            })?;
        }
        Ok(data)
    }

    /// The posterior, predictive and evidence together, or an error if the evidence overflows.
    fn compute_update(&self, data: &Self::Statistic) -> Result<Update> {
        let posterior = self.posterior(data);
        let log_evidence = self.log_evidence_given(data, &posterior);
        if !log_evidence.is_finite() {
            return Err(Error::new("model and data", Requirement::Representable));
        }
        Ok(Update {
            n: data.weight(),
            predictive: self.predictive_given(data, &posterior).into(),
            posterior: posterior.into(),
            log_evidence,
        })
    }
}

/// The weighted mean of `a` and `b`, as an offset from the one with more weight, which avoids cancellation.
fn compute_weighted_mean(a: f64, a_weight: f64, b: f64, b_weight: f64) -> f64 {
    let total = a_weight + b_weight;
    if a_weight >= b_weight { a + b_weight / total * (b - a) } else { b + a_weight / total * (a - b) }
}

/// β n / (β + n): the coefficient of the squared difference between the prior mean and the sample mean.
fn compute_shrinkage_weight(beta: f64, n: f64) -> f64 {
    n * (beta / (beta + n))
}
