//! A dense table with SIMD rows, and the kernels that gather and scatter its rows by index.

use std::ops::Range;

use wide::f64x2;

use crate::math::packed::{add_scaled, as_scalars, as_scalars_mut};

/// `target += a · b`, elementwise.
#[inline]
pub(super) fn add_product(target: &mut [f64x2], a: &[f64x2], b: &[f64x2]) {
    target.iter_mut().zip(a).zip(b).for_each(|((target, &a), &b)| *target += a * b);
}

/// `target *= source`, elementwise.
#[inline]
pub(super) fn multiply_elementwise(target: &mut [f64x2], source: &[f64x2]) {
    target.iter_mut().zip(source).for_each(|(target, &source)| *target *= source);
}

/// `target *= factor`.
#[inline]
pub(super) fn multiply_by_scalar(target: &mut [f64x2], factor: f64) {
    for pair in target {
        *pair *= f64x2::splat(factor);
    }
}

/// Row indices into a [`Table`], each with a weight.
#[derive(Clone, Copy)]
pub(super) struct Entries<'a> {
    pub indices: &'a [u32],
    pub weights: &'a [f64],
}

/// Consecutive ranges of at most `max_width` that cover `0..pair_count`.
#[inline]
pub(super) fn split_into_tiles(pair_count: usize, max_width: usize) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, remaining) = (end, pair_count - end);
        end += if remaining > max_width { remaining.div_ceil(2).min(max_width) } else { remaining };
        (remaining > 0).then_some(start..end)
    })
}

/// Calls `$kernel::<WIDTH>(offset, …)` for tiles that cover `0..$pair_count`. The default widths are those whose
/// operands fit in 16 registers.
macro_rules! for_each_tile {
    ($pair_count:expr, $kernel:ident $arguments:tt) => {
        for_each_tile!([1, 2, 3, 4, 5], 6, $pair_count, $kernel $arguments)
    };
    ([$($width:literal),*], $max_width:expr, $pair_count:expr, $kernel:ident $arguments:tt) => {
        for tile in $crate::latent::table::split_into_tiles($pair_count, $max_width) {
            match tile.len() {
                $($width => for_each_tile!(@call $kernel, $width, tile.start, $arguments),)*
                _ => for_each_tile!(@call $kernel, $max_width, tile.start, $arguments),
            }
        }
    };
    (@call $kernel:ident, $width:expr, $offset:expr, ($($argument:expr),*)) => {
        $kernel::<{ $width }>($offset, $($argument),*)
    };
}
pub(super) use for_each_tile;

/// Rows of `width` numbers, each padded to a whole number of pairs.
#[derive(Clone, Debug)]
pub(super) struct Table {
    pairs: Vec<f64x2>,
    stride: usize,
    width: usize,
}

impl Table {
    /// `width` must be at least 1.
    pub fn zeros(row_count: usize, width: usize) -> Self {
        let stride = width.div_ceil(2);
        Self { pairs: vec![f64x2::ZERO; row_count * stride], stride, width }
    }

    pub fn from_fn(row_count: usize, width: usize, get_entry: &mut dyn FnMut(usize, usize) -> f64) -> Self {
        let mut table = Self::zeros(row_count, width);
        for row in 0..row_count {
            table.values_mut(row).iter_mut().enumerate().for_each(|(column, entry)| *entry = get_entry(row, column));
        }
        table
    }

    pub fn row_count(&self) -> usize {
        self.pairs.len() / self.stride
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// A row of zeros.
    pub fn create_row(&self) -> Vec<f64x2> {
        vec![f64x2::ZERO; self.stride]
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f64x2] {
        self.rows(row..row + 1)
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f64x2] {
        self.rows_mut(row..row + 1)
    }

    #[inline]
    pub fn rows(&self, rows: Range<usize>) -> &[f64x2] {
        &self.pairs[rows.start * self.stride..rows.end * self.stride]
    }

    #[inline]
    pub fn rows_mut(&mut self, rows: Range<usize>) -> &mut [f64x2] {
        &mut self.pairs[rows.start * self.stride..rows.end * self.stride]
    }

    /// A row without its padding.
    #[inline]
    pub fn values(&self, row: usize) -> &[f64] {
        &as_scalars(self.row(row))[..self.width]
    }

    #[inline]
    pub fn values_mut(&mut self, row: usize) -> &mut [f64] {
        let width = self.width;
        &mut as_scalars_mut(self.row_mut(row))[..width]
    }

    /// Each column as a vector, after `transform` of its index and each value.
    pub fn map_columns(&self, transform: &dyn Fn(usize, f64) -> f64) -> Vec<Vec<f64>> {
        let map_column =
            |column| (0..self.row_count()).map(|row| transform(column, self.values(row)[column])).collect();
        (0..self.width).map(map_column).collect()
    }

    /// The sum of all rows.
    pub fn compute_total(&self) -> Vec<f64x2> {
        let mut total = self.create_row();
        for row in self.pairs.chunks_exact(self.stride) {
            total.iter_mut().zip(row).for_each(|(total, &pair)| *total += pair);
        }
        total
    }

    /// Adds the weighted rows of `entries` to `sum`, taking as many pairs as `sum` has from `first_pair` on.
    #[inline(never)]
    pub fn gather(&self, first_pair: usize, entries: Entries, sum: &mut [f64x2]) {
        for_each_tile!(sum.len(), gather_into(self, first_pair, entries, sum));
    }

    /// Adds `vector`, times each weight, to the rows of `entries` from `first_pair` on.
    #[inline(never)]
    pub fn scatter(&mut self, first_pair: usize, entries: Entries, vector: &[f64x2]) {
        for_each_tile!(vector.len(), scatter_from(self, first_pair, entries, vector));
    }

    /// Scatters `vector` into this table, and then multiplies it by what `entries` gather from `source`, which has this
    /// table's shape.
    #[inline(never)]
    pub fn scatter_and_gather(&mut self, source: &Self, entries: Entries, vector: &mut [f64x2]) {
        let source = &source.pairs[..self.pairs.len()];
        for_each_tile!(vector.len(), scatter_and_gather_tile(&mut self.pairs, source, self.stride, entries, vector));
    }

    /// `WIDTH` pairs of a row, from `offset` on.
    #[inline]
    pub fn tile<const WIDTH: usize>(&self, row: usize, offset: usize) -> [f64x2; WIDTH] {
        load_tile(&self.pairs, row * self.stride + offset)
    }

    #[inline]
    pub fn tile_mut<const WIDTH: usize>(&mut self, row: usize, offset: usize) -> &mut [f64x2] {
        let start = row * self.stride + offset;
        &mut self.pairs[start..start + WIDTH]
    }

    /// Adds the dot product of `vector` and each indexed row to `products`. An odd last one is added twice, to
    /// fill its pair.
    #[inline(never)]
    pub fn add_dot_products(&self, indices: &[u32], vector: &[f64x2], products: &mut [f64x2]) {
        for_each_tile!(vector.len(), add_tile_dot_products(&self.pairs, self.stride, indices, vector, products));
    }
}

#[inline]
pub(super) fn load_tile<const WIDTH: usize>(pairs: &[f64x2], start: usize) -> [f64x2; WIDTH] {
    let tile = &pairs[start..start + WIDTH];
    std::array::from_fn(|pair| tile[pair])
}

/// The exclusive limit of a tile's start in `pairs`. Asserting it replaces the two checks of a range by one.
#[inline]
fn get_start_limit(pairs: &[f64x2], width: usize) -> usize {
    pairs[width - 1..].len()
}

#[inline]
fn gather_into<const WIDTH: usize>(
    offset: usize,
    table: &Table,
    first_pair: usize,
    entries: Entries,
    sum: &mut [f64x2],
) {
    let mut sums = load_tile::<WIDTH>(sum, offset);
    for (&index, &weight) in entries.indices.iter().zip(entries.weights) {
        add_scaled(&mut sums, weight, &table.tile::<WIDTH>(index as usize, first_pair + offset));
    }
    sum[offset..offset + WIDTH].copy_from_slice(&sums);
}

#[inline]
fn scatter_from<const WIDTH: usize>(
    offset: usize,
    table: &mut Table,
    first_pair: usize,
    entries: Entries,
    vector: &[f64x2],
) {
    let (pairs, stride, vector) = (&mut table.pairs[..], table.stride, load_tile::<WIDTH>(vector, offset));
    for (&index, &weight) in entries.indices.iter().zip(entries.weights) {
        let start = index as usize * stride + first_pair + offset;
        add_scaled(&mut pairs[start..start + WIDTH], weight, &vector);
    }
}

#[inline]
fn scatter_and_gather_tile<const WIDTH: usize>(
    offset: usize,
    target: &mut [f64x2],
    source: &[f64x2],
    stride: usize,
    entries: Entries,
    vector: &mut [f64x2],
) {
    let (scattered, mut sums) = (load_tile::<WIDTH>(vector, offset), [f64x2::ZERO; WIDTH]);
    let (target, source) = (&mut target[offset..], &source[offset..]);
    let start_limit = get_start_limit(source, WIDTH);
    for (&index, &weight) in entries.indices.iter().zip(entries.weights) {
        let start = index as usize * stride;
        assert!(start < start_limit);
        let (target, source) = (&mut target[start..start + WIDTH], &source[start..start + WIDTH]);
        for pair in 0..WIDTH {
            sums[pair] += source[pair] * weight;
            target[pair] += scattered[pair] * weight;
        }
    }
    multiply_elementwise(&mut vector[offset..offset + WIDTH], &sums);
}

#[inline]
fn add_tile_dot_products<const WIDTH: usize>(
    offset: usize,
    pairs: &[f64x2],
    stride: usize,
    indices: &[u32],
    vector: &[f64x2],
    products: &mut [f64x2],
) {
    let (pairs, vector) = (&pairs[offset..], load_tile::<WIDTH>(vector, offset));
    let start_limit = get_start_limit(pairs, WIDTH);
    let multiply_row = |index: u32| {
        let start = index as usize * stride;
        assert!(start < start_limit);
        let tile = load_tile::<WIDTH>(pairs, start);
        (1..WIDTH).fold(tile[0] * vector[0], |sum, pair| sum + tile[pair] * vector[pair])
    };
    let (index_pairs, last_index) = indices.as_chunks::<2>();
    for (&[first, second], product) in index_pairs.iter().zip(&mut *products) {
        let (first, second) = (multiply_row(first), multiply_row(second));
        *product += first.interleave_low(second) + first.interleave_high(second);
    }
    if let &[index] = last_index {
        products[index_pairs.len()] += f64x2::splat(multiply_row(index).reduce_add());
    }
}
