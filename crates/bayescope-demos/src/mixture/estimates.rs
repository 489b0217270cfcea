//! The means and 95 % intervals of each cluster's parameters, averaged over a sampler's sweeps after its burn-in.

use std::rc::Rc;

use bayescope::Univariate;
use bayescope::iterative::Progress;
use bayescope::mixture::{Posterior, align_labels, average_means, average_weight};
use bayescope_scene::interval::Interval;
use bayescope_scene::message::Message;
use bayescope_scene::plot::central_interval;
use bayescope_scene::round;

use super::component::Component;
use super::tracer::MixtureRun;

/// From this Σα̂ on, the interval of a mixing weight is too narrow for the beta's quantile function.
const MAX_CONCENTRATION: f64 = 1e11;

#[derive(Clone)]
pub struct ClusterEstimate {
    pub weight: f64,
    pub weight_interval: Interval,
    /// For each column, unless the cluster is empty.
    pub means: Vec<Message>,
}

impl ClusterEstimate {
    /// `sweeps` has each posterior with this cluster's index in it, and is not empty.
    fn new<F: Component>(sweeps: &[(&Posterior<F>, usize)]) -> Self {
        let marginal = average_weight(sweeps);
        let weight = marginal.as_ref().and_then(Univariate::expectation).unwrap_or(1.0);
        let marginal = marginal.filter(|_| sweeps[0].0.weights.total() < MAX_CONCENTRATION);
        Self {
            weight,
            weight_interval: marginal.map_or(Interval::new(weight, weight), |marginal| central_interval(&marginal)),
            means: average_means(sweeps).iter().map(|mean| Message::estimate(mean)).collect(),
        }
    }

    /// "mean (95 % from low to high)".
    pub fn describe_weight(&self) -> Message {
        let Interval { min, max } = self.weight_interval;
        let exact_values = [self.weight, min, max];
        // An empty cluster's lower bound is shown as 0, and not to two significant digits.
        let values = exact_values.map(|value| round::to_resolution(value, (max - min) / 400.0));
        let numbers = Message::rounded_together(&values, (max - min) / 4.0).into_iter().zip(exact_values);
        numbers.fold("estimate".into(), |text, (number, value)| text.with_argument(number.with_exact_value(value)))
    }
}

/// One run's estimates for one state, computed in slices.
pub struct Estimates<F> {
    /// The posterior whose cluster indices these estimates have.
    reference: Rc<Posterior<F>>,
    /// How many sweeps they are averaged over. With 0 they are those of `reference`.
    pub sweep_count: usize,
    /// For each of those sweeps so far, the index in it of each cluster of `reference`.
    pub alignments: Vec<Vec<usize>>,
    pub clusters: Vec<ClusterEstimate>,
}

impl<F: Component> Estimates<F> {
    /// Does a slice of the work for `reference` and the sweeps up to `iteration`. `cache` is replaced if it is for others.
    pub fn advance(
        cache: &mut Option<Self>,
        run: &MixtureRun<F>,
        reference: &Rc<Posterior<F>>,
        iteration: u32,
    ) -> Progress<()> {
        let records = run.averaged_records(iteration);
        cache.take_if(|cached| !Rc::ptr_eq(&cached.reference, reference) || cached.sweep_count != records.len());
        let Self { alignments, clusters, .. } = cache.get_or_insert_with(|| Self {
            reference: reference.clone(),
            sweep_count: records.len(),
            alignments: Vec::new(),
            clusters: Vec::new(),
        });
        if let Some(record) = records.get(alignments.len()) {
            alignments.push(align_labels(reference, &record.value.posterior));
            return Progress::Pending(0.0);
        }
        let index = clusters.len();
        if index < reference.clusters.len() {
            let aligned =
                records.iter().zip(&*alignments).map(|(record, indices)| (&*record.value.posterior, indices[index]));
            let sweeps = if records.is_empty() { vec![(&**reference, index)] } else { aligned.collect() };
            clusters.push(ClusterEstimate::new(&sweeps));
        }
        Progress::from_counts(clusters.len(), reference.clusters.len())
    }
}
