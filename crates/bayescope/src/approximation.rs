//! Two ways to approximate a known Gaussian, each updating one coordinate a step (section 4.2).
//!
//! ```
//! use bayescope::approximation::MeanField;
//! use bayescope::{MvGaussian, PositiveDefinite, divergence};
//!
//! let covariance = PositiveDefinite::new("covariance", 2, &[1.0, 0.6, 0.6, 1.0])?;
//! let target = MvGaussian::new(vec![0.0, 0.0], covariance.inverse())?;
//! let mut fit = MeanField::new(&target, &[3.0, -2.0])?;
//! (0..100).for_each(|_| fit.step());
//! // A product of two factors cannot hold a correlation ρ, which costs −½ ln(1 − ρ²).
//! let gap = divergence::gaussians(&MeanField::product(fit.factors())?, &target);
//! assert!((gap + 0.5 * 0.64f64.ln()).abs() < 1e-12);
//! # Ok::<(), bayescope::Error>(())
//! ```

use std::rc::Rc;

use crate::iterative::{self, Iterative, Progress};
use crate::plain::{Plain, Value};
use crate::{Gaussian, Moments, MvGaussian, PositiveDefinite, Result, Rng, Statistic, Univariate, check, divergence};

/// A point whose coordinates are updated in cyclic order.
#[derive(Clone, Debug)]
struct CoordinateCycle {
    target: Rc<MvGaussian>,
    point: Vec<f64>,
    next: usize,
}

impl CoordinateCycle {
    fn new(target: &MvGaussian, start: &[f64]) -> Result<Self> {
        check::length("start", start.len(), target.dimension())?;
        check::each("start", start, check::finite)?;
        Ok(Self { target: Rc::new(target.clone()), point: start.to_vec(), next: 0 })
    }

    /// Advances the cycle. Returns the coordinate to update, and its distribution given the others.
    fn next_conditional(&mut self) -> (usize, Gaussian) {
        let index = self.next;
        self.next = (index + 1) % self.point.len();
        (index, self.target.conditional(index, &self.point))
    }
}

/// Gibbs sampling: each step samples one coordinate given the others.
#[derive(Clone, Debug)]
pub struct GibbsChain {
    cycle: CoordinateCycle,
    rng: Rng,
}

impl GibbsChain {
    /// The chain at its start.
    pub fn new(target: &MvGaussian, start: &[f64], seed: u32) -> Result<Self> {
        Ok(Self { cycle: CoordinateCycle::new(target, start)?, rng: Rng::new(seed, 0, 0) })
    }

    /// Samples the next coordinate.
    pub fn step(&mut self) {
        let (index, conditional) = self.cycle.next_conditional();
        self.cycle.point[index] = conditional.sample(&mut self.rng);
    }

    /// Where the chain is.
    pub fn point(&self) -> &[f64] {
        &self.cycle.point
    }

    /// The Gaussian with the mean and covariance of some samples, once they span every direction.
    pub fn summary(samples: &Moments) -> Option<MvGaussian> {
        let scatter = PositiveDefinite::new("scatter", samples.mean().len(), samples.scatter()).ok()?;
        MvGaussian::new(samples.mean().to_vec(), scatter.inverse().scaled(samples.weight())).ok()
    }
}

/// Mean-field variational inference: each step makes one factor the best that it can be, given the others.
#[derive(Clone, Debug)]
pub struct MeanField {
    cycle: CoordinateCycle,
    factors: Vec<Gaussian>,
}

impl MeanField {
    /// Factors centered on `start`, with a tenth of the target's variances. No step depends on those.
    pub fn new(target: &MvGaussian, start: &[f64]) -> Result<Self> {
        let cycle = CoordinateCycle::new(target, start)?;
        let factor = |index| Gaussian { mean: start[index], precision: 10.0 * target.coordinate(index).precision };
        Ok(Self { cycle, factors: (0..start.len()).map(factor).collect() })
    }

    /// Updates the next factor. For a Gaussian that is the conditional at the other factors' means.
    pub fn step(&mut self) {
        let (index, conditional) = self.cycle.next_conditional();
        self.cycle.point[index] = conditional.mean;
        self.factors[index] = conditional;
    }

    /// q(z₁), q(z₂), ….
    pub fn factors(&self) -> &[Gaussian] {
        &self.factors
    }

    /// The joint distribution of independent factors.
    pub fn product(factors: &[Gaussian]) -> Result<MvGaussian> {
        let (mean, precisions): (_, Vec<f64>) = factors.iter().map(|factor| (factor.mean, factor.precision)).unzip();
        MvGaussian::new(mean, PositiveDefinite::diagonal("precision", &precisions)?)
    }
}

/// Both approximations of one target from one start, advanced together.
#[derive(Clone, Debug)]
pub struct Approximations {
    initial_mean_field: MeanField,
}

/// Both approximations after one step.
#[derive(Clone, Debug)]
pub struct ApproximationState {
    /// 0 at the start.
    pub step: u32,
    /// The Gibbs chain.
    pub gibbs: GibbsChain,
    /// The mean-field fit.
    pub mean_field: MeanField,
}

impl Approximations {
    /// Checks that `start` is a finite point of the target's dimension.
    pub fn new(target: &MvGaussian, start: &[f64]) -> Result<Self> {
        Ok(Self { initial_mean_field: MeanField::new(target, start)? })
    }

    /// The plain object of an approximation `q` of `target`, with KL(q ‖ target).
    pub fn describe(q: &MvGaussian, target: &MvGaussian) -> Value {
        Value::Object(vec![("distribution", q.to_value()), ("divergence", divergence::gaussians(q, target).into())])
    }
}

impl Iterative for Approximations {
    type State = ApproximationState;
    /// A step is so short that it is complete once begun.
    type Work = ApproximationState;
    type Summary = ApproximationState;

    #[inline]
    fn begin_iteration(&self, previous: Option<&ApproximationState>, seed: u32, step: u32) -> ApproximationState {
        let Some(previous) = previous else {
            let mean_field = self.initial_mean_field.clone();
            let gibbs = GibbsChain { cycle: mean_field.cycle.clone(), rng: Rng::new(seed, 0, 0) };
            return ApproximationState { step, gibbs, mean_field };
        };
        let mut state = ApproximationState { step, ..previous.clone() };
        state.gibbs.step();
        state.mean_field.step();
        state
    }

    #[inline]
    fn advance(&self, work: &mut ApproximationState) -> Result<Progress<ApproximationState>> {
        Ok(Progress::Done(work.clone()))
    }

    #[inline]
    fn summarize(&self, state: &ApproximationState) -> ApproximationState {
        state.clone()
    }
}

impl iterative::Summary for ApproximationState {
    #[inline]
    fn to_properties(&self) -> Vec<(&'static str, Value)> {
        let target = &*self.mean_field.cycle.target;
        let mut properties = vec![("target", target.to_value()), ("step", Value::Number(self.step.into()))];
        if let Ok(product) = MeanField::product(self.mean_field.factors()) {
            properties.push(("meanField", Approximations::describe(&product, target)));
        }
        properties
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target() -> MvGaussian {
        let precision = PositiveDefinite::new("precision", 3, &[2.0, 0.8, -0.5, 0.8, 1.0, 0.2, -0.5, 0.2, 3.0]);
        MvGaussian::new(vec![1.0, -2.0, 0.5], precision.unwrap()).unwrap()
    }

    #[test]
    fn a_conditional_is_the_joint_over_the_others_marginal() {
        let (target, point) = (target(), [0.3, 1.1, -0.7]);
        let expected = target.log_density(&point) - target.marginal(&[0, 2]).log_density(&[0.3, -0.7]);
        assert!((target.conditional(1, &point).log_density(1.1) - expected).abs() < 1e-12);
    }

    #[test]
    fn a_long_chain_has_the_targets_moments() {
        let (mut chain, mut samples) = (GibbsChain::new(&target(), &[0.0; 3], 1).unwrap(), Moments::empty(3));
        for _ in 0..100_000 {
            chain.step();
            samples.add(chain.point(), 1.0);
        }
        assert!(crate::divergence::gaussians(&GibbsChain::summary(&samples).unwrap(), &target()) < 1e-3);
    }
}
