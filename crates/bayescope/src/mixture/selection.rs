//! Choosing K by the evidence lower bound of a converged variational run.

use super::family::Marginals;
use super::inference::{Algorithm, MixtureInference, Start};
use super::limits::MAX_CLUSTERS;
use super::model::MixtureModel;
use super::points::Points;
use super::subsample::{dither_column, estimate_resolution, subsample};
use crate::iterative::{Progress, Stepper, yield_now};
use crate::{Result, Support};

/// A run has converged when an iteration gains less than this.
const ELBO_TOLERANCE: f64 = 0.01;
/// A run is stopped after this many iterations divided by K, but within these limits. Clusters that are really there
/// converge quickly, and surplus ones, which do not, only lower the bound.
const ITERATION_BUDGET: usize = 600;
const MIN_ITERATION_LIMIT: usize = 20;
const MAX_ITERATION_LIMIT: usize = 120;
/// The subsample's size times the multiplications that one point costs in one cluster.
const SUBSAMPLE_BUDGET: usize = 60_000;
const MIN_SUBSAMPLE_SIZE: usize = 1000;
/// Every K up to this one is always fitted.
const ALWAYS_FITTED: usize = 8;
/// A column is dithered if its resolution exceeds this fraction of a cluster's standard deviation under the prior.
const MAX_RELATIVE_RESOLUTION: f64 = 0.25;

/// The ELBO of each K under one prior, computed in slices and cached.
pub struct ElboByK<F: Marginals> {
    model: MixtureModel<F>,
    points: Points,
    start: Start<'static>,
    seed: u32,
    is_dithered: bool,
    /// From K = 1 up, where computed. A run that fails has −∞.
    elbos: [Option<f64>; MAX_CLUSTERS],
    fit: Option<Stepper<MixtureInference<F>>>,
}

impl<F: Marginals> ElboByK<F> {
    /// Uses the prior and the first α of `model`, on a subsample of 1,000 to 3,500 rows of `columns`.
    pub fn new(model: &MixtureModel<F>, columns: &[Vec<f64>], start: Start<'static>, seed: u32) -> Result<Self> {
        crate::check::length("data", columns.len(), model.dimension())?;
        let mut columns = subsample(columns, (SUBSAMPLE_BUDGET / (columns.len().pow(2) + 16)).max(MIN_SUBSAMPLE_SIZE));
        let mut is_dithered = false;
        for (index, column) in columns.iter_mut().enumerate().filter(|_| model.support() == Support::Real) {
            let max_resolution = MAX_RELATIVE_RESOLUTION * model.prior().estimate_moments(index).1.sqrt();
            let resolution = estimate_resolution(column).filter(|_| column.len() > 1);
            if let Some(resolution) = resolution.filter(|&resolution| resolution > max_resolution) {
                dither_column(column, index, resolution);
                is_dithered = true;
            }
        }
        let points = model.points(columns)?;
        Ok(Self { model: model.clone(), points, start, seed, is_dithered, elbos: [None; MAX_CLUSTERS], fit: None })
    }

    /// The number of points that the bounds are of.
    pub fn point_count(&self) -> usize {
        self.points.len()
    }

    /// Whether noise was added to a coarsely rounded column, to break its ties.
    pub fn is_dithered(&self) -> bool {
        self.is_dithered
    }

    /// Does a slice of the search, and in the end gives each candidate K with its finite ELBO, in ascending order.
    ///
    /// The candidates are 1 to 8, those within 1 of `current`, and those within 2 of the best candidate, repeatedly.
    pub fn advance(&mut self, current: usize) -> Progress<Vec<(usize, f64)>> {
        let mut candidates: [bool; MAX_CLUSTERS] =
            std::array::from_fn(|index| index < ALWAYS_FITTED || (index + 1).abs_diff(current) <= 1);
        let mut previous_best = None;
        loop {
            let mut elbos = Vec::new();
            for index in (0..MAX_CLUSTERS).filter(|&index| candidates[index]) {
                let Some(elbo) = self.elbos[index] else {
                    self.advance_fit(index + 1);
                    return Progress::Pending(index as f64 / MAX_CLUSTERS as f64);
                };
                elbos.extend(elbo.is_finite().then_some((index + 1, elbo)));
            }
            let best = find_best(&elbos).map(|(cluster_count, _)| cluster_count);
            let Some(cluster_count) = best.filter(|_| best != previous_best) else { return Progress::Done(elbos) };
            candidates[cluster_count.saturating_sub(3)..MAX_CLUSTERS.min(cluster_count + 2)].fill(true);
            previous_best = best;
        }
    }

    /// Completes the search around `current`, and returns the best K with its ELBO.
    async fn search(&mut self, current: usize) -> Option<(usize, f64)> {
        loop {
            if let Progress::Done(elbos) = self.advance(current) {
                return find_best(&elbos);
            }
            yield_now().await;
        }
    }

    async fn compute_elbo(&mut self, cluster_count: usize) -> f64 {
        loop {
            match self.elbos[cluster_count - 1] {
                Some(elbo) => return elbo,
                None => self.advance_fit(cluster_count),
            }
            yield_now().await;
        }
    }

    fn advance_fit(&mut self, cluster_count: usize) {
        self.elbos[cluster_count - 1] = self.try_advance_fit(cluster_count).unwrap_or(Some(f64::NEG_INFINITY));
    }

    /// Gives the ELBO once the run has converged.
    fn try_advance_fit(&mut self, cluster_count: usize) -> Result<Option<f64>> {
        let fit = match &mut self.fit {
            Some(fit) if fit.inference().model().cluster_count() == cluster_count => fit,
            fit => {
                let model = self.model.with_cluster_count(cluster_count)?;
                let inference = MixtureInference::new(&model, &self.points, Algorithm::Variational, self.start)?;
                fit.insert(Stepper::new(inference, self.seed))
            }
        };
        let previous_elbo = fit.state().map_or(f64::NEG_INFINITY, |state| state.objective);
        let Progress::Done(state) = fit.advance()? else { return Ok(None) };
        let iteration_limit = (ITERATION_BUDGET / cluster_count).clamp(MIN_ITERATION_LIMIT, MAX_ITERATION_LIMIT);
        let has_converged =
            state.objective - previous_elbo < ELBO_TOLERANCE || state.iteration as usize >= iteration_limit;
        Ok(has_converged.then_some(state.objective))
    }
}

/// The first of the pairs of K and ELBO with the highest ELBO.
pub fn find_best(elbos: &[(usize, f64)]) -> Option<(usize, f64)> {
    elbos.iter().copied().reduce(|best, next| if next.1 > best.1 { next } else { best })
}

/// The K with the highest ELBO under the prior of `model`, and the start that reaches it.
///
/// The search includes the K of `model`, so a good guess lets it cross a range of K over which the ELBO falls. It uses
/// the first of `starts`, unless another does clearly better at that guess or at the K found. [`ElboByK`] with the returned start and K
/// has its maximum at the same K. Run it with [`crate::iterative::block_on`], or in slices.
pub async fn select_cluster_count<F: Marginals>(
    model: &MixtureModel<F>,
    columns: &[Vec<f64>],
    starts: &[Start<'static>],
    seed: u32,
) -> Result<(usize, Start<'static>)> {
    /// In nats. Two starts that reach one optimum differ by less.
    const MIN_START_GAIN: f64 = 1.0;
    let guess = model.cluster_count();
    let (mut selected, mut best_elbo) = ((1, Start::Spread), f64::NEG_INFINITY);
    for &start in starts {
        let mut elbos = ElboByK::new(model, columns, start, seed)?;
        let mut is_promising = false;
        for cluster_count in [guess, selected.0, (selected.0 - 1).max(1)] {
            is_promising = is_promising || elbos.compute_elbo(cluster_count).await >= best_elbo + MIN_START_GAIN;
        }
        if is_promising && let Some((cluster_count, elbo)) = elbos.search(guess).await {
            (selected, best_elbo) = ((cluster_count, start), elbo);
        }
    }
    Ok(selected)
}
