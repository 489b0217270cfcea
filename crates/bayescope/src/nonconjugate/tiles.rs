//! Columns of data in tiles of eight rows, which the likelihood kernels keep in SIMD registers.

use wide::f64x2;

use crate::math::vector::load_pairs;

/// The maximum number of rows of data.
pub const MAX_ROW_COUNT: usize = 1_000_000;

pub(super) const TILE_LENGTH: usize = 8;
pub(super) const ZERO_TILE: Tile = [f64x2::ZERO; 4];

pub(super) type Tile = [f64x2; 4];

/// Tile number `index` of `column`, padded with zeros.
pub(super) fn load_tile(column: &[f64], index: usize) -> Tile {
    let mut rows = [0.0; TILE_LENGTH];
    rows.iter_mut().zip(&column[index * TILE_LENGTH..]).for_each(|(row, &value)| *row = value);
    load_pairs(&rows)
}

pub(super) fn create_tiles(column: &[f64]) -> Vec<Tile> {
    (0..column.len().div_ceil(TILE_LENGTH)).map(|index| load_tile(column, index)).collect()
}

/// The sum of the products of two tiles' pairs.
#[expect(clippy::inline_always, reason = "the dev profile would otherwise call it in the innermost loop")]
#[inline(always)]
pub(super) fn multiply_tiles(a: &Tile, b: &Tile) -> f64x2 {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}

#[expect(clippy::inline_always, reason = "the dev profile would otherwise call it in the innermost loop")]
#[inline(always)]
pub(super) fn sum_tile(tile: &Tile) -> f64x2 {
    (tile[0] + tile[1]) + (tile[2] + tile[3])
}
