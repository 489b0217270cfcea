//! Collapsed Gibbs sampling of the tokens' topics.
//!
//! Counts are single-precision, which is exact for any allowed number of tokens, so that four topics share a SIMD
//! vector. With Q vectors in a row, topic k is in lane k / Q of vector k mod Q: running sums then need no shuffles.

use std::hint::black_box;
use std::ops::Range;

use wide::{bytemuck, f32x4, f64x2, i32x4, u64x2};

use super::corpus::Tokens;
use super::model::LdaModel;
use crate::Rng;
use crate::latent::counts::Factors;
use crate::latent::task::Budget;
use crate::math::special::log_rising;

/// A long document is sampled in ranges of this many tokens, so that the sweep can pause within it.
const MAX_RANGE_LENGTH: usize = 2048;
const MAX_TABULATED_COUNT: usize = 2048;

/// [`Sample::resample_range`] for one Q.
type Kernel = fn(&mut Sample, &LdaModel, usize, &[u32], usize, &[[f32; 2]]);

/// Defines the kernels' values of Q. The last must cover the most topics.
macro_rules! define_kernels {
    ($($vector_count:literal),*) => {
        const KERNELS: &[(usize, Kernel)] = &[$(($vector_count, Sample::resample_range::<$vector_count>)),*];
    };
}
define_kernels!(2, 3, 5, 8, 13, 19, 25, 32);

/// The smallest Q that has room for `topic_count` topics, and its kernel.
fn select_kernel(topic_count: usize) -> (usize, Kernel) {
    KERNELS[KERNELS.partition_point(|&(vector_count, _)| 4 * vector_count < topic_count)]
}

fn as_scalars(vectors: &[f32x4]) -> &[f32] {
    bytemuck::must_cast_slice(vectors)
}

fn as_scalars_mut(vectors: &mut [f32x4]) -> &mut [f32] {
    bytemuck::must_cast_slice_mut(vectors)
}

/// The cost of sampling one token.
pub(super) fn estimate_token_cost(topic_count: usize) -> usize {
    topic_count / 2 + 60
}

/// Each token's topic, and the counts of those topics.
#[derive(Clone, Debug)]
pub(super) struct Sample {
    /// In the order of [`Tokens`].
    pub labels: Vec<u8>,
    /// Each topic's index among the scalars of a row.
    slots: Vec<u8>,
    document_counts: Vec<f32x4>,
    word_counts: Vec<f32x4>,
    /// One row.
    topic_counts: Vec<f32x4>,
}

impl Sample {
    /// Samples each token's topic independently, in proportion to `weights`.
    pub async fn from_weights(tokens: &Tokens, weights: &Factors, rng: &mut Rng, budget: &Budget) -> Self {
        let topic_count = weights.component_count();
        let (vector_count, _) = select_kernel(topic_count);
        let create_rows = |row_count: usize| vec![f32x4::ZERO; row_count * vector_count];
        let mut sample = Self {
            labels: Vec::with_capacity(tokens.words.len()),
            slots: (0..topic_count).map(|topic| (4 * (topic % vector_count) + topic / vector_count) as u8).collect(),
            document_counts: create_rows(tokens.cells.row_count()),
            word_counts: create_rows(tokens.cells.column_count()),
            topic_counts: create_rows(1),
        };
        let mut products = Vec::new();
        for document in 0..tokens.cells.row_count() {
            for &word in &tokens.words[tokens.get_document_range(document)] {
                let word_weights = weights.columns.values(word as usize);
                products.clear();
                products.extend(weights.rows.values(document).iter().zip(word_weights).map(|(a, b)| a * b));
                sample.push_token(document, word as usize, rng.index(&products));
                budget.record_work(6 * topic_count + 60).await;
            }
        }
        sample
    }

    fn push_token(&mut self, document: usize, word: usize, topic: usize) {
        self.labels.push(topic as u8);
        let indices = [document, word, 0].map(|row| self.get_index(row, topic));
        for (table, index) in
            [&mut self.document_counts, &mut self.word_counts, &mut self.topic_counts].into_iter().zip(indices)
        {
            as_scalars_mut(table)[index] += 1.0;
        }
    }

    fn get_index(&self, row: usize, topic: usize) -> usize {
        4 * row * self.topic_counts.len() + usize::from(self.slots[topic])
    }

    pub fn get_document_count(&self, document: usize, topic: usize) -> f64 {
        as_scalars(&self.document_counts)[self.get_index(document, topic)].into()
    }

    pub fn get_word_count(&self, word: usize, topic: usize) -> f64 {
        as_scalars(&self.word_counts)[self.get_index(word, topic)].into()
    }

    pub fn get_topic_count(&self, topic: usize) -> f64 {
        as_scalars(&self.topic_counts)[self.get_index(0, topic)].into()
    }

    /// Samples every token's topic in turn, given all the others.
    pub async fn sweep(&mut self, model: &LdaModel, tokens: &Tokens, rng: &mut Rng, budget: &Budget) {
        let (_, resample_range) = select_kernel(self.slots.len());
        let mut buffer = vec![u64x2::ZERO; MAX_RANGE_LENGTH / 2];
        for document in 0..tokens.cells.row_count() {
            let Range { start, end } = tokens.get_document_range(document);
            for first in (start..end).step_by(MAX_RANGE_LENGTH) {
                let range = first..end.min(first + MAX_RANGE_LENGTH);
                let uniforms = sample_uniforms(range.len(), &mut buffer, rng);
                resample_range(self, model, document, &tokens.words[range.clone()], first, uniforms);
                budget.record_work((range.len() + 2) * estimate_token_cost(self.slots.len())).await;
            }
            budget.record_work(10).await;
        }
    }

    /// Resamples the tokens of `document` from `first_token` on, whose words are `words`.
    ///
    /// To sample a token only once the one before it is back in the counts would leave the processor waiting. So a
    /// candidate is drawn without that token, which changes the weight of its own topic alone. That topic then replaces
    /// the candidate with the probability of its added weight, and the result has exactly the conditional distribution.
    fn resample_range<const Q: usize>(
        &mut self,
        model: &LdaModel,
        document: usize,
        words: &[u32],
        first_token: usize,
        uniforms: &[[f32; 2]],
    ) {
        let document_counts = &mut self.document_counts.as_chunks_mut::<Q>().0[document];
        let mut conditional =
            Conditional::new(model, &self.slots, *document_counts, self.topic_counts.as_chunks().0[0]);
        let (word_counts, slots) = (self.word_counts.as_chunks_mut::<Q>().0, &self.slots[..]);
        // The previous token's word and new topic.
        let mut pending = None::<(usize, usize)>;
        for ((&word, label), &[uniform, second_uniform]) in
            words.iter().zip(&mut self.labels[first_token..]).zip(uniforms)
        {
            let word = word as usize;
            conditional.add_count(&mut word_counts[word], slots[usize::from(*label)], -1.0);
            let (mut topic, total) = conditional.sample_topic(&word_counts[word], uniform);
            if let Some((pending_word, pending_topic)) = pending {
                let slot = slots[pending_topic];
                let weight = conditional.get_weight(&word_counts[word], slot);
                conditional.add_count(&mut word_counts[pending_word], slot, 1.0);
                let added_weight = conditional.get_weight(&word_counts[word], slot) - weight;
                if added_weight < 0.0 {
                    // The weight falls only if α > V β. The topic is then sampled directly.
                    topic = conditional.sample_topic(&word_counts[word], uniform).0;
                } else if second_uniform * (total + added_weight) < added_weight {
                    topic = pending_topic;
                }
            }
            topic = topic.min(slots.len() - 1);
            *label = topic as u8;
            pending = Some((word, topic));
        }
        if let Some((word, topic)) = pending {
            conditional.add_count(&mut word_counts[word], slots[topic], 1.0);
        }
        *document_counts = conditional.document_counts;
        self.topic_counts.copy_from_slice(&conditional.topic_counts);
    }

    /// The terms of ln p(words, labels) that depend on the counts by document and by word.
    pub async fn sum_count_terms(&self, [alpha_table, beta_table]: &[LogRisingTable; 2], budget: &Budget) -> f64 {
        let mut sum = 0.0;
        for (table, counts) in [(alpha_table, &self.document_counts), (beta_table, &self.word_counts)] {
            budget.for_each_range(counts.len(), 10, &mut |range| sum += table.sum_terms(&counts[range])).await;
        }
        sum
    }
}

/// Samples two multiples of 2⁻²³ from 0 to below 1 for each of `token_count` tokens, in `buffer`. The sampling loop has
/// no registers left for a generator.
#[inline(never)]
fn sample_uniforms<'a>(token_count: usize, buffer: &'a mut [u64x2], rng: &mut Rng) -> &'a [[f32; 2]] {
    // A copy of the generator stays in registers.
    let (buffer, mut local_rng) = (&mut buffer[..token_count.div_ceil(2)], rng.clone());
    bytemuck::must_cast_slice_mut(buffer)[..token_count].fill_with(|| local_rng.bits());
    *rng = local_rng;
    let (high_mantissa, one) = black_box((u64x2::splat(0x7f_ffff << 32), f32x4::ONE));
    for bits in &mut *buffer {
        let mantissas: f32x4 = bytemuck::must_cast((*bits >> 41) | ((*bits << 14) & high_mantissa));
        *bits = bytemuck::must_cast((mantissas | one) - one);
    }
    bytemuck::must_cast_slice(buffer)
}

/// The lanes of `vector` in this `order`.
#[inline]
fn permute_lanes<T: bytemuck::Pod>(vector: T, order: [usize; 4]) -> T {
    let lanes: [u32; 4] = bytemuck::must_cast(vector);
    bytemuck::must_cast(order.map(|lane| lanes[lane]))
}

/// The factors of a token's conditional distribution that do not depend on its word. Counts change by whole vectors,
/// because loading a vector just after storing one of its lanes stalls the processor.
struct Conditional<const Q: usize> {
    document_counts: [f32x4; Q],
    topic_counts: [f32x4; Q],
    /// α, and 0 in the padding.
    alphas: [f32x4; Q],
    /// (document count + α) / (topic count + V β).
    coefficients: [f32x4; Q],
    beta: f32,
    beta_total: f32,
}

impl<const Q: usize> Conditional<Q> {
    #[inline]
    fn new(model: &LdaModel, slots: &[u8], document_counts: [f32x4; Q], topic_counts: [f32x4; Q]) -> Self {
        let (mut alphas, beta_total) = ([f32x4::ZERO; Q], model.beta_total() as f32);
        for &slot in slots {
            as_scalars_mut(&mut alphas)[usize::from(slot)] = model.alpha() as f32;
        }
        let coefficients = std::array::from_fn(|vector| {
            (document_counts[vector] + alphas[vector]) / (topic_counts[vector] + beta_total)
        });
        Self { document_counts, topic_counts, alphas, coefficients, beta: model.beta() as f32, beta_total }
    }

    /// Adds `sign`, which is 1 or −1, to the counts of the topic in `slot`.
    #[inline]
    fn add_count(&mut self, word_counts: &mut [f32x4; Q], slot: u8, sign: f32) {
        const UNIT_VECTORS: &[[f32; 4]; 4] =
            &[[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];
        let (vector, unit) = (usize::from(slot) / 4, f32x4::from(UNIT_VECTORS[usize::from(slot) % 4]));
        let add = |count: &mut f32x4| {
            *count = if sign > 0.0 { *count + unit } else { *count - unit };
            *count
        };
        add(&mut word_counts[vector]);
        self.coefficients[vector] = (add(&mut self.document_counts[vector]) + self.alphas[vector])
            / (add(&mut self.topic_counts[vector]) + self.beta_total);
    }

    /// The weight of the topic in `slot`, for a word with these counts.
    #[inline]
    fn get_weight(&self, word_counts: &[f32x4; Q], slot: u8) -> f32 {
        as_scalars(&self.coefficients)[usize::from(slot)] * (as_scalars(word_counts)[usize::from(slot)] + self.beta)
    }

    /// The first topic whose cumulative weight exceeds `uniform` times the total, for a word with these counts, and that
    /// total. Rounding can give an index beyond the last topic.
    #[expect(clippy::inline_always, reason = "a call would spill the loop's registers")]
    #[inline(always)]
    fn sample_topic(&self, word_counts: &[f32x4; Q], uniform: f32) -> (usize, f32) {
        let get_weights = |vector: usize| self.coefficients[vector] * (word_counts[vector] + self.beta);
        let mut running_sums = [get_weights(0); Q];
        // Adding two vectors at a time halves the chain of dependent additions.
        for vector in (1..Q).step_by(2) {
            let (before, weights) = (running_sums[vector - 1], get_weights(vector));
            running_sums[vector] = before + weights;
            if vector + 1 < Q {
                running_sums[vector + 1] = before + (weights + get_weights(vector + 1));
            }
        }
        // With lane totals a, b, c and d, the lanes start at (0, a, 0, c) + (0, 0, a + b, a + b).
        let lane_totals = running_sums[Q - 1];
        let half_totals = lane_totals + permute_lanes(lane_totals, [1, 0, 3, 2]);
        let total = half_totals + permute_lanes(half_totals, [2, 3, 0, 1]);
        let lane_starts = bytemuck::must_cast::<_, f32x4>(bytemuck::must_cast::<_, u64x2>(lane_totals) << 32)
            + bytemuck::must_cast::<_, f32x4>(f64x2::ZERO.interleave_low(bytemuck::must_cast(half_totals)));
        let thresholds = total * uniform - lane_starts;
        // A true comparison is −1.
        let count_exceeded =
            |count: i32x4, sum: &f32x4| count + bytemuck::must_cast::<_, i32x4>(sum.simd_gt(thresholds));
        let mut counts = running_sums.iter().fold(i32x4::ZERO, count_exceeded);
        counts += permute_lanes(counts, [1, 0, 3, 2]);
        counts += permute_lanes(counts, [2, 3, 0, 1]);
        ((4 * Q as i32 + counts.as_array()[0]) as usize, total.as_array()[0])
    }
}

/// ln Γ(shape + n) − ln Γ(shape), tabulated for small n.
#[derive(Debug)]
pub(super) struct LogRisingTable {
    shape: f64,
    values: Vec<f64>,
}

impl LogRisingTable {
    pub fn new(shape: f64, max_count: usize) -> Self {
        Self { shape, values: (0..=max_count.min(MAX_TABULATED_COUNT)).map(|n| log_rising(shape, n as f64)).collect() }
    }

    fn sum_terms(&self, counts: &[f32x4]) -> f64 {
        // Adding 2²³ leaves an integer in the low bits, without the range checks of a cast.
        const SHIFT: f32 = (1 << 23) as f32;
        let shift = black_box(f32x4::splat(SHIFT));
        let get_term = |bits: u32| {
            let count = bits - SHIFT.to_bits();
            self.values.get(count as usize).copied().unwrap_or_else(|| log_rising(self.shape, count.into()))
        };
        let sum_vector = |&counts: &f32x4| {
            let [a, b, c, d]: [u32; 4] = bytemuck::must_cast(counts + shift);
            (get_term(a) + get_term(b)) + (get_term(c) + get_term(d))
        };
        counts.iter().map(sum_vector).sum()
    }
}
