//! Priors estimated from the data, which do not depend on the K that they are then used with.
//!
//! The pilot fits are `#[inline]` so that they share the calling crate's instance of [`MixtureInference`].

use super::inference::{Algorithm, MixtureInference, Start, State};
use super::limits::{MAX_CLUSTERS, MAX_DIMENSION};
use super::model::MixtureModel;
use super::points::Points;
use super::posterior::Posterior;
use super::subsample::{dither_column, estimate_resolution, subsample};
use crate::iterative::{compute_iteration, yield_now};
use crate::{Dirichlet, Gamma, GaussianWishart, Moments, PositiveDefinite, Result, Statistic, Support, check};

/// The K of the pilot fits. A fit with too many clusters still estimates their width, so the steps may be large.
const PILOT_CLUSTER_COUNTS: [usize; 9] = [1, 2, 3, 4, 6, 9, 13, 19, 28];
const PILOT_SAMPLE_SIZE: usize = 1000;
/// The same for the fits of single columns.
const COLUMN_CLUSTER_COUNTS: [usize; 6] = [1, 2, 3, 5, 10, 17];
const COLUMN_SAMPLE_SIZE: usize = 500;
/// A fit is stopped after this many iterations divided by K, but after no fewer than the second number.
const PILOT_ITERATION_BUDGET: usize = 60;
const MIN_PILOT_ITERATION_LIMIT: usize = 7;
const PILOT_TOLERANCE: f64 = 0.1;
const PILOT_ALPHA: f64 = 2.0;
/// In nats. The prior is fitted to each pilot, so a larger K must gain more than that fitting gains by chance.
const MIN_PILOT_GAIN: f64 = 2.0;
const MIN_POINTS_PER_CLUSTER: usize = 3;
const MAX_BETA: f64 = 0.1;
/// Correlations shrink by at least this fraction, so that W⁻¹ stays well conditioned on collinear data.
const MIN_SHRINKAGE: f64 = 1e-3;

/// An exponential prior over the rates, whose mean is the size-biased mean Σx² / Σx of the counts. That is close to
/// the largest rate, so that a small cluster of large counts is not shrunk toward the rest.
///
/// It also returns a first guess of K: how many Poissons, four standard deviations apart, cover the counts' range.
pub fn estimate_poisson_prior(counts: &[f64]) -> Result<(Gamma, usize)> {
    let (mut sum, mut squares, mut min, mut max) = (0.0, 0.0, f64::INFINITY, 0.0_f64);
    for &count in counts {
        sum += count;
        squares += count * count;
        min = if count < min { count } else { min };
        max = if count > max { count } else { max };
    }
    // The square root of a count has a standard deviation of ½.
    let cluster_count = ((max.sqrt() - min.sqrt()) / 2.0) as usize;
    Ok((Gamma::new(1.0, if sum > 0.0 { sum / squares } else { 1.0 })?, cluster_count.clamp(1, MAX_CLUSTERS)))
}

/// An empirical Bayes prior over Gaussian components, and the K of the pilot fit that gave it.
///
/// m is the data's mean and ν = D + 1. W⁻¹ / ν is the clusters' typical covariance, and β the ratio of that to the
/// spread of their means. Both maximize the ELBO over variational pilot fits with 1 to 28 clusters.
/// Run it with [`crate::iterative::block_on`], or in slices.
#[inline]
pub async fn estimate_gaussian_prior(columns: &[Vec<f64>]) -> Result<(GaussianWishart, usize)> {
    check::length_between("data", columns.len(), 1, MAX_DIMENSION)?;
    let pilot = Pilot::new(columns, PILOT_SAMPLE_SIZE)?;
    let mut best = pilot.create_initial_fit();
    // Standardizing hides clusters that differ in few columns, so each column is first searched by itself.
    let (mut precisions, mut column_cluster_count) = (Vec::new(), 1);
    for column in columns.chunks(1).filter(|_| columns.len() > 1) {
        let column_pilot = Pilot::new(column, COLUMN_SAMPLE_SIZE)?;
        let mut column_best = column_pilot.create_initial_fit();
        for cluster_count in COLUMN_CLUSTER_COUNTS {
            column_pilot.try_fit(&mut column_best, None, cluster_count, Start::Spread).await;
        }
        precisions.push(column_best.prior.precision_marginal().mean().get(0, 0));
        column_cluster_count = column_cluster_count.max(column_best.cluster_count);
    }
    let column_prior = create_diagonal_prior(best.prior.mean(), &precisions).ok().filter(|_| column_cluster_count > 1);
    for cluster_count in PILOT_CLUSTER_COUNTS {
        pilot.try_fit(&mut best, None, cluster_count, Start::Spread).await;
        // Whitening needs a prior from a fit with a similar K, and changes nothing in one dimension.
        if columns.len() > 1 && (2..=3 * best.cluster_count).contains(&cluster_count) {
            pilot.try_fit(&mut best, None, cluster_count, Start::Whitened).await;
        }
        if column_prior.is_some() && (2..=2 * column_cluster_count).contains(&cluster_count) {
            pilot.try_fit(&mut best, column_prior.as_ref(), cluster_count, Start::Whitened).await;
        }
    }
    Ok((best.prior, best.cluster_count))
}

/// A prior whose expected precision is diagonal.
#[inline]
fn create_diagonal_prior(mean: &[f64], precisions: &[f64]) -> Result<GaussianWishart> {
    let dof = mean.len() as f64 + 1.0;
    GaussianWishart::new(
        mean.to_vec(),
        MAX_BETA,
        dof,
        PositiveDefinite::diagonal("prior.scale", precisions)?.scaled(1.0 / dof),
    )
}

struct PilotFit {
    prior: GaussianWishart,
    cluster_count: usize,
    elbo: f64,
}

struct Pilot {
    points: Points,
    /// For each column, the variance of its dither.
    min_variances: Vec<f64>,
    initial_prior: GaussianWishart,
}

impl Pilot {
    #[inline]
    fn new(columns: &[Vec<f64>], sample_size: usize) -> Result<Self> {
        let (dimension, mut columns) = (columns.len(), subsample(columns, sample_size));
        let mut moments = Moments::empty(dimension);
        // `add_rows` would link the unweighted kernels, which nothing else in a mixture uses.
        for row in 0..columns[0].len() {
            moments.add(&columns.iter().map(|column| column[row]).collect::<Vec<_>>(), 1.0);
        }
        let (mut min_variances, mut precisions) = (Vec::new(), Vec::new());
        for (index, column) in columns.iter_mut().enumerate() {
            let resolution = estimate_resolution(column).unwrap_or(0.0);
            dither_column(column, index, resolution);
            min_variances.push(resolution * resolution / 6.0);
            let variance = moments.scatter()[index * (dimension + 1)] / moments.weight().max(1.0);
            precisions.push(1.0 / (variance + min_variances[index]));
        }
        let initial_prior = create_diagonal_prior(moments.mean(), &precisions)?;
        Ok(Self { points: Points::new(columns.into(), dimension, Support::Real)?, min_variances, initial_prior })
    }

    #[inline]
    fn create_initial_fit(&self) -> PilotFit {
        PilotFit { prior: self.initial_prior.clone(), cluster_count: 1, elbo: f64::NEG_INFINITY }
    }

    /// Fits from `prior`, or else from that of `best`, and replaces `best` if the fit is clearly better.
    #[inline]
    async fn try_fit(
        &self,
        best: &mut PilotFit,
        prior: Option<&GaussianWishart>,
        cluster_count: usize,
        start: Start<'_>,
    ) {
        if cluster_count > 1 && cluster_count * MIN_POINTS_PER_CLUSTER > self.points.len() {
            return;
        }
        // A fit whose numbers overflow is no candidate.
        if let Ok((prior, elbo)) = self.fit(prior.unwrap_or(&best.prior), cluster_count, start).await
            && elbo > best.elbo + MIN_PILOT_GAIN
        {
            *best = PilotFit { prior, cluster_count, elbo };
        }
    }

    /// Alternates variational iterations with updates of the prior, and returns the last prior with its ELBO.
    #[inline]
    async fn fit(
        &self,
        prior: &GaussianWishart,
        cluster_count: usize,
        start: Start<'_>,
    ) -> Result<(GaussianWishart, f64)> {
        let (mut prior, mut previous) = (prior.clone(), None::<State<GaussianWishart>>);
        let iteration_limit = (PILOT_ITERATION_BUDGET / cluster_count).max(MIN_PILOT_ITERATION_LIMIT);
        loop {
            let model = MixtureModel::new(prior.clone(), Dirichlet::new(vec![PILOT_ALPHA; cluster_count])?)?;
            let inference = MixtureInference::new(&model, &self.points, Algorithm::Variational, start)?;
            let iteration = previous.as_ref().map_or(0, |previous| previous.iteration + 1);
            let state = compute_iteration(&inference, previous.as_ref(), 1, iteration)?;
            let gain = previous.map_or(f64::INFINITY, |previous| state.objective - previous.objective);
            if gain.abs() < PILOT_TOLERANCE || iteration as usize >= iteration_limit {
                return Ok((prior, state.objective));
            }
            prior = self.update_prior(&prior, &state.posterior)?;
            previous = Some(state);
            yield_now().await;
        }
    }

    /// The M-step: νW is the occupied clusters' mean expected precision, and 1 / β the mean squared Mahalanobis
    /// distance of their means from m, for each column.
    #[inline]
    fn update_prior(&self, prior: &GaussianWishart, posterior: &Posterior<GaussianWishart>) -> Result<GaussianWishart> {
        let dimension = prior.dimension();
        let (mut precision_sum, mut distance_sum, mut occupied_count) = (None::<PositiveDefinite>, 0.0, 0.0);
        for cluster in posterior.clusters.iter().filter(|cluster| cluster.is_occupied()) {
            let precision = cluster.distribution.precision_marginal().mean();
            distance_sum += precision.squared_distance(cluster.distribution.mean(), prior.mean());
            occupied_count += 1.0;
            precision_sum = Some(precision_sum.map_or(precision.clone(), |sum| sum.add_scaled(1.0, &precision)));
        }
        let Some(precision_sum) = precision_sum else { return Ok(prior.clone()) };
        let mut covariance = precision_sum.inverse().scaled(occupied_count).entries().into_owned();
        // Few points say little about correlations.
        let relative_dimension = dimension as f64 * occupied_count.sqrt() / self.points.len() as f64;
        let shrinkage = (relative_dimension * relative_dimension).clamp(MIN_SHRINKAGE, 1.0);
        for (index, entry) in covariance.iter_mut().enumerate() {
            let (row, column) = (index / dimension, index % dimension);
            *entry = if row == column { entry.max(self.min_variances[row]) } else { *entry * (1.0 - shrinkage) };
        }
        let inverse_scale = PositiveDefinite::new("prior.scale", dimension, &covariance)?.scaled(prior.dof());
        let beta = (occupied_count * dimension as f64 / distance_sum).min(MAX_BETA);
        GaussianWishart::new(prior.mean().to_vec(), beta, prior.dof(), inverse_scale.inverse())
    }
}
