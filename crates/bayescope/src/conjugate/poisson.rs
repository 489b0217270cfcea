//! The rate of counts, under a gamma prior (section 3.2.3).

use crate::{Conjugate, Counts, Gamma, NegativeBinomial, Statistic, Support, Univariate};

/// x ~ Poi(λ), λ ~ Gam(a, b).
#[derive(Clone, Debug, PartialEq)]
pub struct PoissonModel {
    prior: Gamma,
}

impl PoissonModel {
    /// The model with this prior.
    pub fn new(prior: Gamma) -> Self {
        Self { prior }
    }
}

impl Conjugate for PoissonModel {
    type Statistic = Counts;
    type Posterior = Gamma;
    type Predictive = NegativeBinomial;

    fn prior(&self) -> &Gamma {
        &self.prior
    }

    fn dimension(&self) -> usize {
        1
    }

    fn support(&self) -> Support {
        Support::Integer { max: Support::MAX_COUNT }
    }

    fn empty(&self) -> Counts {
        Counts::default()
    }

    fn posterior(&self, data: &Counts) -> Gamma {
        Gamma { shape: self.prior.shape + data.sum(), rate: self.prior.rate + data.weight() }
    }

    fn predictive(&self, distribution: &Gamma) -> NegativeBinomial {
        distribution.predictive()
    }

    fn log_evidence(&self, data: &Counts) -> f64 {
        // Bayes' rule at the posterior mean. The book's form cancels badly when counts are large.
        let posterior = self.posterior(data);
        let rate = posterior.mean();
        data.log_likelihood(rate) + (self.prior.log_density(rate) - posterior.log_density(rate))
    }
}
