//! Marginal posteriors of each cluster, averaged over a sampler's sweeps.

use super::family::Marginals;
use super::matching::best_matching;
use super::posterior::Posterior;
use crate::Beta;
use crate::iterative::AveragedMarginal;

/// For each cluster of `reference`, the index of the cluster of `sweep` that corresponds to it.
///
/// A sampler may permute its labels between sweeps. This undoes that, by the permutation under which the points of
/// `sweep` are most probable given the means and variances of `reference`.
pub fn align_labels<F: Marginals>(reference: &Posterior<F>, sweep: &Posterior<F>) -> Vec<usize> {
    let cluster_count = reference.clusters.len();
    let mut gains = vec![0.0; cluster_count * cluster_count];
    for column in 0..reference.clusters[0].distribution.column_count() {
        let [reference_moments, sweep_moments] = [reference, sweep].map(|posterior| {
            posterior.clusters.iter().map(|cluster| cluster.distribution.estimate_moments(column)).collect::<Vec<_>>()
        });
        for (row, (reference_mean, reference_variance)) in gains.chunks_mut(cluster_count).zip(reference_moments) {
            let log_variance = libm::log(reference_variance);
            for ((gain, cluster), (mean, variance)) in row.iter_mut().zip(&sweep.clusters).zip(&sweep_moments) {
                let squared_error = variance + (mean - reference_mean) * (mean - reference_mean);
                *gain -= cluster.count * (log_variance + squared_error / reference_variance);
            }
        }
    }
    // `max` also replaces NaN. Ties, as between empty clusters, keep their labels.
    let gain =
        |row: usize, column: usize| gains[row * cluster_count + column].max(-1e15) + 1e-6 * f64::from(row == column);
    best_matching(cluster_count, cluster_count, &gain)
}

/// The mixing weight's marginal, averaged over `sweeps`. Each is a posterior with the cluster's index in it. There is
/// none with K = 1, where the weight is exactly 1.
pub fn average_weight<F>(sweeps: &[(&Posterior<F>, usize)]) -> Option<AveragedMarginal<Beta>> {
    let sweeps = sweeps.iter().filter(|(posterior, _)| posterior.clusters.len() > 1);
    AveragedMarginal::new(sweeps.map(|&(posterior, index)| posterior.weights.marginal(index)).collect())
}

/// The marginal of each column's mean, averaged over those of `sweeps` in which the cluster is occupied. The result is
/// empty if there are none.
pub fn average_means<F: Marginals>(sweeps: &[(&Posterior<F>, usize)]) -> Vec<AveragedMarginal<F::Mean>> {
    let clusters = sweeps.iter().map(|&(posterior, index)| &posterior.clusters[index]);
    let marginals: Vec<_> =
        clusters.filter(|cluster| cluster.is_occupied()).map(|cluster| cluster.distribution.mean_marginals()).collect();
    let average = |column: usize| AveragedMarginal::new(marginals.iter().map(|sweep| sweep[column].clone()).collect());
    (0..marginals.first().map_or(0, Vec::len)).filter_map(average).collect()
}
