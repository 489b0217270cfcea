//! The prior that the two groups share, and their posteriors and comparison at one time.

use std::cell::OnceCell;
use std::rc::Rc;

use bayescope::plain::{Plain, Value};
use bayescope::query::{Comparison, Contrast, IndependentPair};
use bayescope::{Beta, Gamma, StudentT, Univariate};
use bayescope_scene::parameter::settings::Settings;

use super::groups::GroupSummary;
use super::memoized::MemoizedContrast;
use super::parameters::{Outcome, PRIOR_EVENTS, PRIOR_EXPOSURE, PRIOR_SD, PRIOR_SIZE};
use crate::keys;

/// Each group has this prior, independently of the other.
#[derive(Clone, Copy)]
pub enum Prior {
    Beta {
        a: f64,
        b: f64,
    },
    /// It is improper if `rate` is 0.
    Gamma {
        shape: f64,
        rate: f64,
    },
    /// The reference prior p(μ, σ²) ∝ 1 / σ², updated with imaginary observations that have this summary.
    PseudoObservations {
        n: f64,
        mean: f64,
        sd: f64,
    },
}

impl Prior {
    pub fn from_settings(settings: &Settings) -> Self {
        let read = |key| settings.number(key);
        match Outcome::from_settings(settings) {
            Outcome::Proportion => Self::Beta { a: read(keys::PRIOR_A), b: read(keys::PRIOR_B) },
            Outcome::Rate => Self::Gamma { shape: read(PRIOR_EVENTS), rate: read(PRIOR_EXPOSURE) },
            Outcome::Mean => {
                Self::PseudoObservations { n: read(PRIOR_SIZE), mean: read(keys::PRIOR_MEAN), sd: read(PRIOR_SD) }
            }
        }
    }

    pub fn to_value(self) -> Value {
        Value::Object(match self {
            Self::Beta { a, b } => vec![("a", a.into()), ("b", b.into())],
            Self::Gamma { shape, rate } => vec![("shape", shape.into()), ("rate", rate.into())],
            Self::PseudoObservations { n, mean, sd } => vec![("n", n.into()), ("mean", mean.into()), ("sd", sd.into())],
        })
    }
}

pub struct Analysis {
    pub posteriors: [Rc<dyn Univariate>; 2],
    /// The posteriors' plain objects.
    pub descriptions: [Value; 2],
    /// The numbers in the equations: each posterior's two shapes, its shape and rate, or its center, scale and dof.
    pub equation_numbers: Vec<f64>,
    pub difference: Rc<dyn Univariate>,
    pub lift: Rc<dyn Univariate>,
    pair: IndependentPair,
    comparison: OnceCell<Comparison>,
}

impl Analysis {
    /// `None` if a posterior is improper, or too extreme to compare.
    pub fn new(prior: Prior, summaries: [GroupSummary; 2]) -> Option<Self> {
        match prior {
            Prior::Beta { a, b } => Self::from_posteriors(
                summaries.map(|data| Beta::new(a + data.sum, b + (data.size - data.sum).max(0.0)).ok()),
                IndependentPair::from_betas,
                |beta| vec![beta.a(), beta.b()],
            ),
            Prior::Gamma { shape, rate } => Self::from_posteriors(
                summaries.map(|data| Gamma::new(shape + data.sum, rate + data.size).ok()),
                IndependentPair::from_gammas,
                |gamma| vec![gamma.shape(), gamma.rate()],
            ),
            Prior::PseudoObservations { n, mean, sd } => {
                let compute_posterior = |mut data: GroupSummary| {
                    data.merge(GroupSummary::from_moments(n, mean, sd));
                    let dof = data.size - 1.0;
                    StudentT::new(data.mean, data.size * dof / data.scatter, dof).ok().filter(|_| dof >= 1.0)
                };
                Self::from_posteriors(summaries.map(compute_posterior), IndependentPair::from_student_ts, |t| {
                    vec![t.mean(), t.precision().sqrt().recip(), t.dof()]
                })
            }
        }
    }

    fn from_posteriors<D: Univariate + Plain + Copy + 'static>(
        [a, b]: [Option<D>; 2],
        create_pair: fn([D; 2]) -> bayescope::Result<IndependentPair>,
        list_numbers: fn(D) -> Vec<f64>,
    ) -> Option<Self> {
        let (a, b) = (a?, b?);
        let pair = create_pair([a, b]).ok()?;
        Some(Self {
            posteriors: [Rc::new(a), Rc::new(b)],
            descriptions: [a.to_value(), b.to_value()],
            equation_numbers: [list_numbers(a), list_numbers(b)].concat(),
            difference: Rc::new(MemoizedContrast::new(Contrast::difference(pair))),
            lift: Rc::new(MemoizedContrast::new(Contrast::relative_lift(pair))),
            pair,
            comparison: OnceCell::new(),
        })
    }

    pub fn comparison(&self) -> Comparison {
        *self.comparison.get_or_init(|| self.pair.compare())
    }

    /// Whether A is almost surely of one sign, without which a relative lift means little.
    pub fn has_meaningful_lift(&self) -> bool {
        !(1e-3..=1.0 - 1e-3).contains(&self.posteriors[0].cdf(0.0))
    }
}
