//! A coin's bias, under a beta prior (section 3.2.1).

use crate::distribution::dirichlet;
use crate::{Bernoulli, Beta, CategoryCounts, Conjugate, Support};

/// x ~ Bern(μ), μ ~ Beta(a, b).
#[derive(Clone, Debug, PartialEq)]
pub struct BernoulliModel {
    prior: Beta,
}

impl BernoulliModel {
    /// The model with this prior.
    pub fn new(prior: Beta) -> Self {
        Self { prior }
    }
}

impl Conjugate for BernoulliModel {
    type Statistic = CategoryCounts;
    type Posterior = Beta;
    type Predictive = Bernoulli;

    fn prior(&self) -> &Beta {
        &self.prior
    }

    fn dimension(&self) -> usize {
        1
    }

    fn support(&self) -> Support {
        Support::Integer { max: 1.0 }
    }

    fn empty(&self) -> CategoryCounts {
        CategoryCounts::empty(2)
    }

    fn posterior(&self, data: &CategoryCounts) -> Beta {
        Beta { a: self.prior.a + data.counts()[1], b: self.prior.b + data.counts()[0] }
    }

    fn predictive(&self, distribution: &Beta) -> Bernoulli {
        Bernoulli { p: distribution.a / (distribution.a + distribution.b) }
    }

    fn log_evidence(&self, data: &CategoryCounts) -> f64 {
        dirichlet::log_evidence(&[self.prior.b, self.prior.a], data.counts())
    }
}
