//! A family chosen at run time, for callers that read the model from a file or from JavaScript. It links both.

use super::poisson::LogRate;
use super::traits::{Cluster, Family};
use crate::mixture::block::{Block, Row};
use crate::mixture::collapsed::PredictiveCache;
use crate::mixture::gaussian_statistic::Scratch;
use crate::mixture::score::Score;
use crate::plain::{Field, Input, Plain, Value};
use crate::{Distribution, Gamma, GaussianWishart, MvGaussian, Rng, Support};

/// A prior or a posterior over one component's parameters, of either family.
#[derive(Clone, Debug, PartialEq)]
pub enum ComponentDistribution {
    /// Over a Poisson's rate.
    Poisson(Gamma),
    /// Over a Gaussian's mean and precision.
    Gaussian(GaussianWishart),
}

/// One component's parameters, of either family.
#[derive(Clone, Debug, PartialEq)]
pub enum ComponentParameters {
    /// A rate.
    Poisson(LogRate),
    /// A mean and a precision.
    Gaussian(MvGaussian),
}

#[derive(Clone, Debug)]
pub enum ComponentStatistic {
    Poisson(<Gamma as Family>::Statistic),
    Gaussian(<GaussianWishart as Family>::Statistic),
}

/// Evaluates the same expression in both variants of an enum, with `$family` as the variant's family.
macro_rules! dispatch {
    ($enum:ident, $value:expr, $inner:ident $(: $family:ident)? => $body:expr) => {
        match $value {
            $enum::Poisson($inner) => {
                $(type $family = Gamma;)?
                $body
            }
            $enum::Gaussian($inner) => {
                $(type $family = GaussianWishart;)?
                $body
            }
        }
    };
}

impl From<Gamma> for ComponentDistribution {
    fn from(distribution: Gamma) -> Self {
        Self::Poisson(distribution)
    }
}

impl From<GaussianWishart> for ComponentDistribution {
    fn from(distribution: GaussianWishart) -> Self {
        Self::Gaussian(distribution)
    }
}

impl From<ComponentDistribution> for Distribution {
    fn from(distribution: ComponentDistribution) -> Self {
        dispatch!(ComponentDistribution, distribution, inner => inner.into())
    }
}

impl Plain for ComponentDistribution {
    fn to_value(&self) -> Value {
        dispatch!(Self, self, inner => inner.to_value())
    }

    fn read<I: Input>(object: &Field<I>) -> Result<Self, I::Error> {
        match object.get("family")?.read_choice(&["gamma", "gaussian-wishart"])? {
            0 => Plain::read(object).map(Self::Poisson),
            _ => Plain::read(object).map(Self::Gaussian),
        }
    }
}

impl Family for ComponentDistribution {
    type Parameters = ComponentParameters;
    type Predictive = Distribution;
    type Statistic = ComponentStatistic;

    fn column_count(&self) -> usize {
        dispatch!(Self, self, inner => inner.column_count())
    }

    fn support(&self) -> Support {
        dispatch!(Self, self, inner => Family::support(inner))
    }

    fn mixture_kind(&self) -> &'static str {
        dispatch!(Self, self, inner => inner.mixture_kind())
    }

    fn predictive(&self) -> Distribution {
        dispatch!(Self, self, inner => Family::predictive(inner).into())
    }

    fn sample_parameters(&self, rng: &mut Rng) -> ComponentParameters {
        match self {
            Self::Poisson(inner) => ComponentParameters::Poisson(inner.sample_parameters(rng)),
            Self::Gaussian(inner) => ComponentParameters::Gaussian(inner.sample_parameters(rng)),
        }
    }

    fn create_statistic(&self) -> ComponentStatistic {
        match self {
            Self::Poisson(inner) => ComponentStatistic::Poisson(inner.create_statistic()),
            Self::Gaussian(inner) => ComponentStatistic::Gaussian(inner.create_statistic()),
        }
    }

    fn accumulate(statistic: &mut ComponentStatistic, block: &Block, weights: &Row, scratch: &mut Scratch) {
        dispatch!(ComponentStatistic, statistic, inner: F => F::accumulate(inner, block, weights, scratch));
    }

    fn compute_cluster(statistic: &ComponentStatistic) -> Cluster<Self> {
        dispatch!(ComponentStatistic, statistic, inner: F => {
            let Cluster { count, log_evidence, distribution } = F::compute_cluster(inner);
            Cluster { count, log_evidence, distribution: distribution.into() }
        })
    }

    fn expected_score(&self, offset: f64) -> Score {
        dispatch!(Self, self, inner => inner.expected_score(offset))
    }

    fn predictive_score(&self, offset: f64) -> Score {
        dispatch!(Self, self, inner => inner.predictive_score(offset))
    }

    fn likelihood_score(parameters: &ComponentParameters, offset: f64) -> Score {
        dispatch!(ComponentParameters, parameters, inner: F => F::likelihood_score(inner, offset))
    }

    fn create_predictive_cache(empty: &ComponentStatistic, clusters: &[(f64, &Self)]) -> Box<dyn PredictiveCache> {
        let (mut poissons, mut gaussians) = (Vec::new(), Vec::new());
        for &(count, distribution) in clusters {
            match distribution {
                Self::Poisson(inner) => poissons.push((count, inner)),
                Self::Gaussian(inner) => gaussians.push((count, inner)),
            }
        }
        match empty {
            ComponentStatistic::Poisson(empty) => Gamma::create_predictive_cache(empty, &poissons),
            ComponentStatistic::Gaussian(empty) => GaussianWishart::create_predictive_cache(empty, &gaussians),
        }
    }

    fn whiten(&self, point: &mut [f64]) {
        dispatch!(Self, self, inner => inner.whiten(point));
    }

    fn whitened_score(&self, center: &[f64]) -> Score {
        dispatch!(Self, self, inner => inner.whitened_score(center))
    }
}
