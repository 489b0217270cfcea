//! The work on consecutive fibers, a tile of the records at a time so that the sums stay in registers.

use std::ops::Range;

use wide::f64x2;

use super::fibers::{Fibers, Values};
use crate::latent::gaussian_table::Layout;
use crate::latent::limits::MAX_TENSOR_COMPONENTS;
use crate::latent::sparse::SparseRows;
use crate::latent::table::{Table, add_product, for_each_tile, load_tile, split_into_tiles};
use crate::math::packed::add_scaled;

/// A sum along a fiber has no operand to keep in registers, so its tiles are wider than others.
const MAX_SUMMED_WIDTH: usize = 8;
/// The moments of the summed axis of `fibers`. Each tile is stored for all indices before the next, so that its stride
/// is a constant.
pub(super) struct SummedMoments<'a> {
    fibers: &'a Fibers,
    layout: Layout,
    index_count: usize,
    matrices: Vec<f64x2>,
    /// A pair holds two components of an index for sparse values, and a component of two indices for dense ones.
    vectors: Vec<f64x2>,
    total: Vec<f64x2>,
}

impl<'a> SummedMoments<'a> {
    pub fn new(fibers: &'a Fibers, layout: Layout, moments: &Table) -> Self {
        let (index_count, total) = (moments.row_count(), moments.compute_total());
        let mut matrices = Vec::with_capacity(index_count * layout.vector_pair);
        for tile in split_into_tiles(layout.vector_pair, MAX_SUMMED_WIDTH) {
            (0..index_count).for_each(|index| matrices.extend_from_slice(&moments.row(index)[tile.clone()]));
        }
        let mut vectors = Vec::with_capacity(index_count * layout.dimension.div_ceil(2));
        if let Values::Dense(_) = fibers.values {
            for tile in split_into_tiles(layout.dimension, MAX_SUMMED_WIDTH) {
                for index in (0..index_count).step_by(2) {
                    // The values' padding is 0, so any finite mean can fill the last pair.
                    let [first, second] = [index, (index + 1).min(index_count - 1)]
                        .map(|index| &layout.vector(moments.row(index))[tile.clone()]);
                    vectors.extend(first.iter().zip(second).map(|(&first, &second)| f64x2::from([first, second])));
                }
            }
        } else {
            (0..index_count).for_each(|index| vectors.extend_from_slice(&moments.row(index)[layout.vector_pair..]));
        }
        Self { fibers, layout, index_count, matrices, vectors, total }
    }

    /// Writes Σ ⟨xxᵀ⟩ and Σ value · ⟨x⟩ over each fiber of `range` to a record of `sums`.
    #[inline(never)]
    pub fn sum_along_fibers(&self, range: Range<usize>, sums: &mut [f64x2]) {
        let Layout { dimension, vector_pair } = self.layout;
        for_each_tile!(
            [1, 2, 3, 4, 5, 6, 7],
            MAX_SUMMED_WIDTH,
            vector_pair,
            sum_matrix_tile(self, range.clone(), sums)
        );
        match &self.fibers.values {
            Values::Sparse(cells) => for_each_tile!(
                [1, 2, 3, 4, 5, 6, 7],
                MAX_SUMMED_WIDTH,
                dimension.div_ceil(2),
                sum_sparse_vectors(self, cells, range.clone(), sums)
            ),
            Values::Dense(table) => for_each_tile!(
                [1, 2, 3, 4, 5, 6, 7],
                MAX_SUMMED_WIDTH,
                dimension,
                sum_dense_vector_tile(self, table.rows(range.clone()), sums)
            ),
        }
    }
}

#[inline(never)]
fn sum_matrix_tile<const WIDTH: usize>(
    offset: usize,
    moments: &SummedMoments,
    range: Range<usize>,
    sums: &mut [f64x2],
) {
    let tiles = moments.matrices[offset * moments.index_count..].as_chunks::<WIDTH>().0;
    let total = &moments.total[offset..][..WIDTH];
    for ((is_dense, indices), record) in
        moments.fibers.pattern.iter_rows(range).zip(sums.chunks_exact_mut(moments.total.len()))
    {
        let mut sum = [f64x2::ZERO; WIDTH];
        for &index in indices {
            sum.iter_mut().zip(&tiles[index as usize]).for_each(|(sum, &pair)| *sum += pair);
        }
        if is_dense {
            sum.iter_mut().zip(total).for_each(|(sum, &total)| *sum = total - *sum);
        }
        record[offset..][..WIDTH].copy_from_slice(&sum);
    }
}

#[inline(never)]
fn sum_sparse_vectors<const WIDTH: usize>(
    offset: usize,
    moments: &SummedMoments,
    cells: &SparseRows,
    range: Range<usize>,
    sums: &mut [f64x2],
) {
    const { assert!(MAX_TENSOR_COMPONENTS <= 2 * MAX_SUMMED_WIDTH, "a vector is one tile") };
    let (vectors, offset) = (moments.vectors.as_chunks::<WIDTH>().0, moments.layout.vector_pair + offset);
    for (entries, record) in cells.iter_rows(range).zip(sums.chunks_exact_mut(moments.total.len())) {
        let mut sum = [f64x2::ZERO; WIDTH];
        for (&index, &value) in entries.indices.iter().zip(entries.weights) {
            add_scaled(&mut sum, value, &vectors[index as usize]);
        }
        record[offset..][..WIDTH].copy_from_slice(&sum);
    }
}

/// `WIDTH` components from `offset` on.
#[inline(never)]
fn sum_dense_vector_tile<const WIDTH: usize>(
    offset: usize,
    moments: &SummedMoments,
    values: &[f64x2],
    sums: &mut [f64x2],
) {
    let (pair_count, record_length) = (moments.index_count.div_ceil(2), moments.total.len());
    let tiles = &moments.vectors[offset * pair_count..].as_chunks::<WIDTH>().0[..pair_count];
    for (values, record) in values.chunks_exact(pair_count).zip(sums.chunks_exact_mut(record_length)) {
        let mut lane_sums = [f64x2::ZERO; WIDTH];
        for (tile, &pair) in tiles.iter().zip(values) {
            add_product(&mut lane_sums, tile, &[pair; WIDTH]);
        }
        moments.layout.vector_mut(record)[offset..][..WIDTH].copy_from_slice(&lane_sums.map(f64x2::reduce_add));
    }
}

/// The result of [`SummedMoments::sum_along_fibers`] for the fibers of one outer index.
#[derive(Clone, Copy)]
pub(super) struct FiberSums<'a> {
    pub records: &'a [f64x2],
    pub inner_indices: &'a [u32],
}

impl FiberSums<'_> {
    /// Adds each fiber's product with its row of `inner_moments` to `outer_sum`.
    #[inline(never)]
    pub fn add_to_outer(self, inner_moments: &Table, outer_sum: &mut [f64x2]) {
        for_each_tile!(outer_sum.len(), add_tile_to_outer(self, inner_moments, outer_sum));
    }

    /// Adds each fiber's product with `outer_moments` to its row of `inner_sums`.
    #[inline(never)]
    pub fn add_to_inner(self, outer_moments: &[f64x2], inner_sums: &mut Table) {
        for_each_tile!(outer_moments.len(), add_tile_to_inner(self, outer_moments, inner_sums));
    }
}

#[inline]
fn add_tile_to_outer<const WIDTH: usize>(
    offset: usize,
    sums: FiberSums,
    inner_moments: &Table,
    outer_sum: &mut [f64x2],
) {
    let mut sum = load_tile::<WIDTH>(outer_sum, offset);
    for (record, &index) in sums.records.chunks_exact(outer_sum.len()).zip(sums.inner_indices) {
        add_product(
            &mut sum,
            &load_tile::<WIDTH>(record, offset),
            &inner_moments.tile::<WIDTH>(index as usize, offset),
        );
    }
    outer_sum[offset..offset + WIDTH].copy_from_slice(&sum);
}

#[inline]
fn add_tile_to_inner<const WIDTH: usize>(
    offset: usize,
    sums: FiberSums,
    outer_moments: &[f64x2],
    inner_sums: &mut Table,
) {
    let outer_tile = load_tile::<WIDTH>(outer_moments, offset);
    for (record, &index) in sums.records.chunks_exact(outer_moments.len()).zip(sums.inner_indices) {
        add_product(
            inner_sums.tile_mut::<WIDTH>(index as usize, offset),
            &load_tile::<WIDTH>(record, offset),
            &outer_tile,
        );
    }
}
