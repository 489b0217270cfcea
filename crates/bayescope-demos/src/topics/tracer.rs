//! A run's trace, and the order in which its topics are numbered and colored.

use std::rc::Rc;

use bayescope::latent::{LdaInference, LdaState};
use bayescope_scene::iterative::Tracer;

use super::documents::Documents;
use super::parameters::MAX_TOPIC_COUNT;
use crate::ranking::sort_indices;

/// The run's index of each displayed topic.
pub type TopicOrder = [u8; MAX_TOPIC_COUNT];

/// The variance of the pixel index is 2 in a horizontal bar, and 50 in a vertical one.
const MIN_VERTICAL_BAR_VARIANCE: f64 = 25.0;

#[derive(Clone)]
pub struct TopicTracer {
    pub documents: Rc<Documents>,
    pub topic_count: usize,
}

impl TopicTracer {
    /// Keys that depend on what a topic holds and not on its index, so that it keeps its color under another seed,
    /// prior or algorithm: the mean index of its words if those are simulated, and otherwise of its documents.
    fn compute_sort_keys(&self, state: &LdaState) -> Vec<f64> {
        let documents = &self.documents;
        if documents.simulated.is_some() {
            let compute_key = |topic| {
                let probabilities = state.compute_topic(topic).mean();
                let compute_moment = |get_term: fn(f64) -> f64| -> f64 {
                    probabilities.iter().enumerate().map(|(word, weight)| weight * get_term(word as f64)).sum()
                };
                let mean = compute_moment(|word| word);
                let variance = compute_moment(|word| word * word) - mean * mean;
                let is_vertical_bar = documents.has_images() && variance > MIN_VERTICAL_BAR_VARIANCE;
                if is_vertical_bar { mean + documents.corpus.vocabulary_size() as f64 } else { mean }
            };
            return (0..self.topic_count).map(compute_key).collect();
        }
        let mut sums = vec![[0.0, f64::MIN_POSITIVE]; self.topic_count];
        for document in 0..documents.corpus.document_count() {
            for (sum, weight) in sums.iter_mut().zip(state.compute_document(document).alpha()) {
                *sum = [sum[0] + weight * document as f64, sum[1] + weight];
            }
        }
        sums.iter().map(|[moment, total]| moment / total).collect()
    }
}

impl Tracer for TopicTracer {
    type Inference = LdaInference;
    type Record = f64;
    type Annotation = TopicOrder;

    fn record(&mut self, state: &LdaState, _: bool) -> f64 {
        state.objective
    }

    fn annotate_precomputed(&self, state: &LdaState) -> TopicOrder {
        sort_indices(&self.compute_sort_keys(state))
    }
}
