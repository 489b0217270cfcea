//! A few hundred points laid out for SIMD, small enough to stay in the first-level cache.

use std::ops::Range;

use wide::{bytemuck, f64x2, f64x4};

/// Points in a full block. Not a power of two, so that the rows of 32 clusters do not compete for one cache set.
pub(crate) const BLOCK: usize = 240;

/// One number for each point of a block.
pub type Row = [f64x4; BLOCK / 4];

pub(crate) const ZERO_ROW: Row = [f64x4::ZERO; BLOCK / 4];

pub(crate) fn row_as_scalars(row: &Row) -> &[f64] {
    bytemuck::must_cast_slice(row)
}

pub(crate) fn row_as_scalars_mut(row: &mut Row) -> &mut [f64] {
    bytemuck::must_cast_slice_mut(row)
}

/// Adds a block of points, with these weights, to the statistic of the cluster with this index.
pub(crate) type BlockSink<'a> = dyn FnMut(usize, &Block, &Row) + 'a;

/// Adds the lanes in one order on every platform.
pub(crate) fn sum_lanes(lanes: f64x4) -> f64 {
    let [a, b, c, d] = lanes.to_array();
    (a + b) + (c + d)
}

#[inline]
pub(super) fn map_halves(lanes: f64x4, kernel: impl Fn(f64x2) -> f64x2) -> f64x4 {
    let [low, high]: [f64x2; 2] = bytemuck::must_cast(lanes);
    bytemuck::must_cast([kernel(low), kernel(high)])
}

/// Calls an always-inlined kernel with a literal dimension where that is 1 or 2, so that its loops unroll.
macro_rules! specialize {
    ($dimension:expr, $($kernel:ident).+($($argument:expr),*)) => {
        match $dimension {
            1 => $($kernel).+(1, $($argument),*),
            2 => $($kernel).+(2, $($argument),*),
            dimension => $($kernel).+(dimension, $($argument),*),
        }
    };
}
pub(super) use specialize;

/// Consecutive indices in runs of at most [`BLOCK`].
pub(crate) fn split_into_blocks(points: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let end = points.end;
    points.step_by(BLOCK).map(move |start| start..end.min(start + BLOCK))
}

/// Up to [`BLOCK`] points, padded to a multiple of eight with zero-weight copies of the last point.
pub struct Block {
    pub coordinates: Vec<Row>,
    /// How many observations each point stands for.
    pub weights: Row,
    pub len: usize,
}

impl Block {
    pub fn new(dimension: usize) -> Self {
        Self { coordinates: vec![ZERO_ROW; dimension], weights: ZERO_ROW, len: 0 }
    }

    /// The number of four-lane groups in use.
    pub fn group_count(&self) -> usize {
        (2 * self.len.div_ceil(8)).min(BLOCK / 4)
    }

    pub fn load(&mut self, columns: &[Vec<f64>], points: Range<usize>) {
        for (row, column) in self.coordinates.iter_mut().zip(columns) {
            row_as_scalars_mut(row)[..points.len()].copy_from_slice(&column[points.clone()]);
        }
        self.pad(points.len());
    }

    pub fn load_rows(&mut self, columns: &[Vec<f64>], points: &[u32]) {
        for (row, column) in self.coordinates.iter_mut().zip(columns) {
            for (slot, &point) in row_as_scalars_mut(row).iter_mut().zip(points) {
                *slot = column[point as usize];
            }
        }
        self.pad(points.len());
    }

    fn pad(&mut self, len: usize) {
        let padding = len..len.next_multiple_of(8);
        for row in &mut self.coordinates {
            let row = row_as_scalars_mut(row);
            let last = row[len - 1];
            row[padding.clone()].fill(last);
        }
        let weights = row_as_scalars_mut(&mut self.weights);
        weights[self.len.min(len)..len].fill(1.0);
        weights[padding].fill(0.0);
        self.len = len;
    }
}
