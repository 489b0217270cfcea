//! Each point's cluster and its probability of every cluster, as columns for export.

use std::ops::Range;

use bayescope::mixture::{Assignment, Classifier};
use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::message::Message;
use bayescope_scene::results::ResultColumn;

use super::component::Component;
use super::config::FitConfig;
use super::state::InterpolatedState;

/// The most probable cluster, then the probability of each, numbered as on the page. A sampler's probabilities are
/// averaged over its sweeps up to `iteration`, and a last column has the labels of the sweep on screen.
///
/// `alignments` has, for each averaged sweep, the index in it of each of the clusters on screen.
pub fn compute_columns<F: Component>(
    state: &InterpolatedState<F>,
    config: &FitConfig<F>,
    iteration: u32,
    alignments: &[Vec<usize>],
    data: &Dataset,
    rows: Range<usize>,
) -> Vec<ResultColumn> {
    let points: Vec<Vec<f64>> = data.columns.iter().map(|column| column[rows.clone()].to_vec()).collect();
    let clusters = state.sort_clusters();
    let mut probabilities = vec![vec![0.0; rows.len()]; clusters.len()];
    // `indices` has the classifier's index of each cluster on screen.
    let mut accumulate = |classifier: &Classifier, indices: &[usize], weight: f64| {
        classifier.for_each_responsibility(&points, &mut |start, cluster, responsibilities| {
            let Some(column) = clusters.iter().position(|&index| indices[index] == cluster) else { return };
            for (sum, responsibility) in probabilities[column][start..].iter_mut().zip(responsibilities) {
                *sum += weight * responsibility;
            }
        });
    };
    let identity: Vec<usize> = (0..clusters.len()).collect();
    let is_sampler = state.algorithm().is_sampler();
    let posterior = &state.at_step().state.posterior;
    match &state.to.state.assignment {
        Assignment::Responsibilities(classifier) => accumulate(classifier, &identity, 1.0),
        Assignment::Labels(_) if !is_sampler => accumulate(&posterior.variational_classifier(), &identity, 1.0),
        Assignment::Labels(_) if alignments.is_empty() => {
            accumulate(&posterior.predictive_classifier(), &identity, 1.0);
        }
        // Parameters sampled given a sweep's labels are a posterior sample, so the mean of p(label | parameters) over
        // sweeps estimates the posterior probability of the label.
        Assignment::Labels(_) => {
            for (record, indices) in state.run.averaged_records(iteration).iter().zip(alignments) {
                let sample = record.value.posterior.sample_parameters(config.seed, record.iteration + 1);
                accumulate(&sample.classifier(), indices, 1.0 / alignments.len() as f64);
            }
        }
    }

    let mut best_numbers = vec![0.0; rows.len()];
    let mut best_probabilities = vec![-1.0; rows.len()];
    let mut columns = Vec::new();
    for (&index, mut values) in clusters.iter().zip(probabilities) {
        let number = state.number(index);
        for (row, probability) in values.iter_mut().enumerate() {
            *probability = probability.min(1.0);
            if *probability > best_probabilities[row] {
                best_probabilities[row] = *probability;
                best_numbers[row] = number;
            }
        }
        columns.push(ResultColumn { name: Message::numbers("result.cluster-probability", &[number]), values });
    }
    columns.insert(0, ResultColumn { name: "result.cluster".into(), values: best_numbers });
    if is_sampler {
        let labels = state.to.state.labels(&config.points);
        let values = labels[rows].iter().map(|&label| state.number(label.into())).collect();
        columns.push(ResultColumn { name: "result.sampled-cluster".into(), values });
    }
    columns
}
