//! Groups labeled points into blocks by cluster, for the clusters' statistics.

use super::block::{BLOCK, Block, BlockSink, Row, ZERO_ROW, row_as_scalars_mut, split_into_blocks};
use super::points::Points;

/// The result does not depend on how the points are split among calls.
pub(super) struct ClusterAccumulator {
    block: Block,
    /// Each cluster's points wait here until they fill a block.
    queues: Vec<Queue>,
    /// For tallied counts instead: for each block of values, how often each cluster has them.
    tallies: Vec<Row>,
}

#[derive(Clone)]
struct Queue {
    rows: [u32; BLOCK],
    len: usize,
}

impl ClusterAccumulator {
    #[inline]
    pub fn new(cluster_count: usize, points: &Points) -> Self {
        let value_blocks =
            points.value_counts.as_ref().map_or(0, |value_counts| value_counts.counts.len().div_ceil(BLOCK));
        Self {
            block: Block::new(points.columns().len()),
            queues: vec![Queue { rows: [0; BLOCK], len: 0 }; cluster_count],
            tallies: vec![ZERO_ROW; value_blocks * cluster_count],
        }
    }

    /// Adds the points from row `start` on, and skips those whose label is K or more.
    pub fn add(&mut self, points: &Points, start: usize, labels: &[u8], sink: &mut BlockSink) {
        let cluster_count = self.queues.len();
        if let Some(value_counts) = &points.value_counts {
            for (&value, &label) in value_counts.value_indices[start..].iter().zip(labels) {
                let (value, label) = (usize::from(value), usize::from(label));
                if label < cluster_count {
                    row_as_scalars_mut(&mut self.tallies[value / BLOCK * cluster_count + label])[value % BLOCK] += 1.0;
                }
            }
            return;
        }
        for (row, &label) in (start as u32..).zip(labels) {
            let Some(queue) = self.queues.get_mut(usize::from(label)) else { continue };
            queue.rows[queue.len] = row;
            queue.len += 1;
            if queue.len == BLOCK {
                self.flush(points, label.into(), sink);
            }
        }
    }

    #[inline]
    pub fn finish(&mut self, points: &Points, sink: &mut BlockSink) {
        let cluster_count = self.queues.len();
        if let Some(value_counts) = &points.value_counts {
            for (values, tallies) in
                split_into_blocks(0..value_counts.counts.len()).zip(self.tallies.chunks(cluster_count))
            {
                self.block.load(&value_counts.values, values);
                for (cluster, counts) in tallies.iter().enumerate() {
                    sink(cluster, &self.block, counts);
                }
            }
        }
        for cluster in 0..cluster_count {
            self.flush(points, cluster, sink);
        }
    }

    #[inline(never)]
    fn flush(&mut self, points: &Points, cluster: usize, sink: &mut BlockSink) {
        let queue = &mut self.queues[cluster];
        if queue.len > 0 {
            self.block.load_rows(points.columns(), &queue.rows[..std::mem::take(&mut queue.len)]);
            sink(cluster, &self.block, &self.block.weights);
        }
    }
}
