//! Which color, and so which number, each cluster has on the page.

use bayescope::mixture::{Cluster, MAX_CLUSTERS, Posterior, best_matching};

use super::component::Component;
use super::truth::Truth;

/// What a cluster must gain to change color, as a fraction of a true cluster's points. Saved links depend on it.
pub const RELABEL_PENALTY: f64 = 0.3;
/// A penalty that only breaks ties.
pub const TIE_BREAK_PENALTY: f64 = 1e-6;

/// Each cluster's color. Only the first K entries count, and they are distinct.
#[derive(Clone, Copy, Default)]
pub struct LabelPermutation(pub [u8; MAX_CLUSTERS]);

impl LabelPermutation {
    /// Numbers the occupied clusters from left to right, so that two fits that agree are colored alike.
    pub fn sort_by_mean<F: Component>(posterior: &Posterior<F>) -> Self {
        let sort_key = |cluster: &Cluster<F>| {
            if cluster.is_occupied() { cluster.distribution.estimate_moments(0).0 } else { f64::INFINITY }
        };
        let keys: Vec<f64> = posterior.clusters.iter().map(sort_key).collect();
        let mut colors = Self::default();
        for (index, key) in keys.iter().enumerate() {
            let precedes = |&(other, other_key): &(usize, &f64)| other_key < key || (other_key == key && other < index);
            colors.0[index] = keys.iter().enumerate().filter(precedes).count() as u8;
        }
        colors
    }

    /// Gives each cluster the color of the true cluster that it overlaps most, at `penalty` for each change.
    pub fn match_to_truth<F: Component>(self, posterior: &Posterior<F>, truth: &Truth<F>, penalty: f64) -> Self {
        let cluster_count = posterior.clusters.len();
        let color_count = cluster_count.max(truth.mixing_weights.len());
        let (mut overlaps, mut sizes) = (vec![0.0; cluster_count * color_count], vec![0.0_f64; color_count]);
        truth.test_labels.iter().for_each(|&label| sizes[label] += 1.0);
        let classifier = posterior.predictive_classifier();
        classifier.for_each_responsibility(&truth.test_points, &mut |start, cluster, responsibilities| {
            for (responsibility, &label) in responsibilities.iter().zip(&truth.test_labels[start..]) {
                overlaps[cluster * color_count + label] += responsibility / sizes[label];
            }
        });
        let gain = |cluster: usize, color: usize| {
            // `max` replaces the NaN of a true cluster that is too far away to score.
            let overlap = overlaps[cluster * color_count + color].max(0.0);
            overlap + if usize::from(self.0[cluster]) == color { penalty } else { 0.0 }
        };
        let mut matched = Self::default();
        for (color, best) in matched.0.iter_mut().zip(best_matching(cluster_count, color_count, &gain)) {
            *color = best as u8;
        }
        matched
    }

    /// The clusters' indices, in the order of their colors.
    pub fn sort_clusters(&self, cluster_count: usize) -> Vec<usize> {
        (0..MAX_CLUSTERS as u8).filter_map(|color| self.find_cluster(cluster_count, color)).collect()
    }

    pub fn find_cluster(&self, cluster_count: usize, color: u8) -> Option<usize> {
        self.0[..cluster_count].iter().position(|&candidate| candidate == color)
    }

    /// What the page calls a cluster.
    pub fn number(&self, index: usize) -> f64 {
        f64::from(self.0[index]) + 1.0
    }
}
