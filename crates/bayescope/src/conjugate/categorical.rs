//! The proportions of categories, under a Dirichlet prior (section 3.2.2).

use crate::math::vector::add_scaled;
use crate::{Categorical, CategoryCounts, Conjugate, Dirichlet, Support};

/// x ~ Cat(π), π ~ Dir(α).
#[derive(Clone, Debug, PartialEq)]
pub struct CategoricalModel {
    prior: Dirichlet,
}

impl CategoricalModel {
    /// The model with this prior.
    pub fn new(prior: Dirichlet) -> Self {
        Self { prior }
    }
}

impl Conjugate for CategoricalModel {
    type Statistic = CategoryCounts;
    type Posterior = Dirichlet;
    type Predictive = Categorical;

    fn prior(&self) -> &Dirichlet {
        &self.prior
    }

    fn dimension(&self) -> usize {
        1
    }

    fn support(&self) -> Support {
        Support::Integer { max: (self.prior.alpha.len() - 1) as f64 }
    }

    fn empty(&self) -> CategoryCounts {
        CategoryCounts::empty(self.prior.alpha.len())
    }

    fn posterior(&self, data: &CategoryCounts) -> Dirichlet {
        Dirichlet { alpha: add_scaled(&self.prior.alpha, 1.0, data.counts()) }
    }

    fn predictive(&self, distribution: &Dirichlet) -> Categorical {
        Categorical { p: distribution.mean() }
    }

    fn log_evidence(&self, data: &CategoryCounts) -> f64 {
        self.prior.log_evidence(data.counts())
    }
}
