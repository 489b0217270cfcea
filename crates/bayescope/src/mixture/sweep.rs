//! One pass over the points, which can pause after any block. It assigns them, and passes them on by cluster.

use std::mem;
use std::ops::Range;
use std::rc::Rc;

use super::accumulator::ClusterAccumulator;
use super::block::{BLOCK, Block, BlockSink, ZERO_ROW, row_as_scalars_mut, split_into_blocks};
use super::classifier::{Assignment, Classifier};
use super::collapsed::CollapsedSampler;
use super::kmeans::sample_index;
use super::points::Points;
use super::probabilities::ProbabilityBlock;
use crate::iterative::Progress;
use crate::{Error, Requirement, Result, Rng};

/// Roughly how many multiplications a sweep does before it pauses: a few tenths of a millisecond.
const SLICE_FLOP_BUDGET: usize = 300_000;

/// How a sweep labels each point.
pub(super) enum AssignmentRule {
    /// As it is labeled already.
    Keep,
    /// Uniformly at random.
    Uniform,
    /// With its most probable cluster.
    MostProbable(Classifier),
    /// With a sample from its probabilities.
    Sample(Classifier),
    /// The same sample, from cumulative sums computed once for each block of distinct counts.
    SampleByValue(Vec<ProbabilityBlock>),
    /// With a sample given the labels of all other points.
    Collapsed(Box<CollapsedSampler>),
}

enum SweepKind {
    Hard { rule: AssignmentRule, rng: Rng, labels: Vec<u8>, accumulator: Box<ClusterAccumulator> },
    Soft { classifier: Rc<Classifier>, entropy: f64 },
}

pub(super) struct Sweep {
    kind: SweepKind,
    cluster_count: usize,
    remaining_rows: Range<usize>,
    block: Block,
    probabilities: ProbabilityBlock,
}

impl AssignmentRule {
    #[inline]
    pub fn sample_from(classifier: Classifier, points: &Points) -> Self {
        let Some(value_counts) = &points.value_counts else { return Self::Sample(classifier) };
        let mut tables = Vec::new();
        classifier.for_each_block(&value_counts.values, &mut |_, block, probabilities| {
            probabilities.compute_cumulative_sums(&classifier.0, block);
            tables.push(probabilities.clone());
        });
        Self::SampleByValue(tables)
    }
}

impl Sweep {
    /// Gives each point one label, in place of what `labels` holds.
    #[inline]
    pub fn with_hard_assignments(
        cluster_count: usize,
        points: &Points,
        rule: AssignmentRule,
        rng: Rng,
        labels: Vec<u8>,
    ) -> Self {
        let score_count = match &rule {
            AssignmentRule::MostProbable(classifier) => classifier.0.len(),
            _ => cluster_count,
        };
        Self {
            kind: SweepKind::Hard {
                rule,
                rng,
                labels,
                accumulator: ClusterAccumulator::new(cluster_count, points).into(),
            },
            cluster_count,
            remaining_rows: 0..points.len(),
            block: Block::new(points.columns().len()),
            probabilities: ProbabilityBlock::new(score_count),
        }
    }

    /// Gives each point its responsibilities.
    #[inline]
    pub fn with_soft_assignments(points: &Points, classifier: Classifier) -> Self {
        let cluster_count = classifier.0.len();
        let row_count = points.value_counts.as_ref().map_or(points.len(), |value_counts| value_counts.counts.len());
        Self {
            kind: SweepKind::Soft { classifier: Rc::new(classifier), entropy: 0.0 },
            cluster_count,
            remaining_rows: 0..row_count,
            block: Block::new(points.columns().len()),
            probabilities: ProbabilityBlock::new(cluster_count),
        }
    }

    /// Assigns one slice of the rows.
    pub fn advance(&mut self, points: &Points, sink: &mut BlockSink) -> Progress<()> {
        let Range { start, end: row_count } = self.remaining_rows;
        let row_cost = self.cluster_count * (points.columns().len().pow(2) + 16);
        let end = row_count.min(start + (SLICE_FLOP_BUDGET / row_cost).next_multiple_of(BLOCK));
        for rows in split_into_blocks(start..end) {
            self.assign_block(points, rows, sink);
        }
        self.remaining_rows.start = end;
        Progress::from_counts(end, row_count)
    }

    /// After the last slice: flushes the remaining points, and returns the assignment with its entropy.
    #[inline]
    pub fn finish(&mut self, points: &Points, sink: &mut BlockSink) -> Result<(Assignment, f64)> {
        match &mut self.kind {
            SweepKind::Hard { rule: AssignmentRule::Collapsed(sampler), .. } if sampler.has_lost_precision() => {
                Err(Error::new("data", Requirement::Representable))
            }
            SweepKind::Hard { labels, accumulator, .. } => {
                accumulator.finish(points, sink);
                Ok((Assignment::Labels(Rc::new(mem::take(labels))), 0.0))
            }
            SweepKind::Soft { classifier, entropy } => Ok((Assignment::Responsibilities(classifier.clone()), *entropy)),
        }
    }

    fn assign_block(&mut self, points: &Points, rows: Range<usize>, sink: &mut BlockSink) {
        let Self { block, probabilities, cluster_count, .. } = self;
        match &mut self.kind {
            SweepKind::Soft { classifier, entropy } => {
                if let Some(value_counts) = &points.value_counts {
                    block.load(&value_counts.values, rows.clone());
                    row_as_scalars_mut(&mut block.weights)[..rows.len()].copy_from_slice(&value_counts.counts[rows]);
                } else {
                    block.load(points.columns(), rows);
                }
                *entropy += probabilities.compute_responsibilities(&classifier.0, block);
                for (cluster, responsibilities) in probabilities.rows.iter().enumerate() {
                    sink(cluster, block, responsibilities);
                }
            }
            SweepKind::Hard { rule, rng, labels, accumulator } => {
                let block_labels = &mut labels[rows.clone()];
                match rule {
                    AssignmentRule::Keep => {}
                    AssignmentRule::Uniform => block_labels.fill_with(|| sample_index(*cluster_count, rng) as u8),
                    AssignmentRule::MostProbable(classifier) => {
                        block.load(points.columns(), rows.clone());
                        probabilities.find_most_probable(&classifier.0, block, block_labels);
                    }
                    AssignmentRule::Sample(classifier) => {
                        block.load(points.columns(), rows.clone());
                        probabilities.compute_cumulative_sums(&classifier.0, block);
                        // A copy of the generator stays in registers.
                        let (mut uniforms, mut local) = (ZERO_ROW, rng.clone());
                        row_as_scalars_mut(&mut uniforms)[..block_labels.len()].fill_with(|| local.uniform());
                        *rng = local;
                        probabilities.sample_labels(&uniforms, block_labels);
                    }
                    AssignmentRule::SampleByValue(tables) => {
                        let value_counts = points.value_counts.as_ref();
                        let values = value_counts.map_or(&[][..], |counts| &counts.value_indices[rows.clone()]);
                        for (label, &value) in block_labels.iter_mut().zip(values) {
                            let value = usize::from(value);
                            *label = tables[value / BLOCK].sample_label(value % BLOCK, rng.uniform());
                        }
                    }
                    AssignmentRule::Collapsed(sampler) => sampler.relabel(points, rows.clone(), labels, rng),
                }
                accumulator.add(points, rows.start, &labels[rows], sink);
            }
        }
    }
}
