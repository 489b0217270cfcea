//! Vectors stored as SIMD pairs. One of odd length is padded with a zero, so that loops have no remainder.

use std::ops::Add;

use wide::{bytemuck, f64x2};

use crate::Rng;
use crate::simd::Constants;

pub(crate) fn create_zeros(length: usize) -> Vec<f64x2> {
    vec![f64x2::ZERO; length.div_ceil(2)]
}

pub(crate) fn pack(values: &[f64]) -> Vec<f64x2> {
    let mut pairs = create_zeros(values.len());
    as_scalars_mut(&mut pairs)[..values.len()].copy_from_slice(values);
    pairs
}

/// The entries, padding included.
#[inline]
pub(crate) fn as_scalars(pairs: &[f64x2]) -> &[f64] {
    bytemuck::cast_slice(pairs)
}

/// The entries, padding included.
#[inline]
pub(crate) fn as_scalars_mut(pairs: &mut [f64x2]) -> &mut [f64] {
    bytemuck::cast_slice_mut(pairs)
}

#[inline]
pub(crate) fn dot(a: &[f64x2], b: &[f64x2]) -> f64 {
    a.iter().zip(b).fold(f64x2::ZERO, |sum, (&a, &b)| sum + a * b).reduce_add()
}

/// Adds `factor · b` to `a`.
#[inline]
pub(crate) fn add_scaled(a: &mut [f64x2], factor: f64, b: &[f64x2]) {
    a.iter_mut().zip(b).for_each(|(a, &b)| *a += b * factor);
}

/// Copies `source` to the start of `destination`. WebAssembly's `memory.copy` is a call into the host, which costs more
/// than a leapfrog step in a few dimensions. The addition stops the compiler from emitting it.
#[inline]
pub(crate) fn copy_entries<T: Copy + Default + Add<Output = T>>(destination: &mut [T], source: &[T]) {
    destination.iter_mut().zip(source).for_each(|(destination, &value)| *destination = value + T::default());
}

/// Fills a vector of `length` entries with standard Gaussian samples. Unlike [`Rng::normal`], it keeps both samples of
/// the polar method, rejects without a branch, and takes two logarithms at once.
pub(crate) fn fill_normals(pairs: &mut [f64x2], length: usize, rng: &mut Rng) {
    let compute_squared_radius = |pair: f64x2| (pair * pair).reduce_add();
    let mut index = 0;
    while let Some(pair) = pairs.get_mut(index) {
        *pair = f64x2::from([rng.uniform(), rng.uniform()]) * 2.0 - 1.0;
        index += usize::from(compute_squared_radius(*pair) < 1.0);
    }
    let constants = Constants::load();
    for chunk in pairs.chunks_mut(2) {
        let squared_radii = f64x2::from([chunk[0], chunk[chunk.len() - 1]].map(compute_squared_radius));
        let [first, second] = (constants.ln_of_normal(squared_radii) * -2.0 / squared_radii).sqrt().to_array();
        chunk[0] *= first;
        if let Some(pair) = chunk.get_mut(1) {
            *pair *= second;
        }
    }
    if let Some(padding) = as_scalars_mut(pairs).get_mut(length) {
        *padding = 0.0;
    }
}

/// The exponential of each value, with no branch or call. Values above 709 saturate.
#[inline]
pub(crate) fn compute_exponentials(values: [f64; 2]) -> [f64; 2] {
    Constants::load().exp(f64x2::from(values).fast_min(f64x2::splat(709.0))).to_array()
}

/// A square matrix, each row of which is packed.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PackedMatrix {
    /// For each pair of rows and each pair of columns, the two rows' entries.
    blocks: Vec<[f64x2; 2]>,
    pair_count: usize,
}

impl PackedMatrix {
    /// A matrix of odd `order` is padded with zeros.
    pub fn from_fn(order: usize, entry: &dyn Fn(usize, usize) -> f64) -> Self {
        let pair_count = order.div_ceil(2);
        let padded_entry = |row, column| if row < order && column < order { entry(row, column) } else { 0.0 };
        let create_block = |index: usize| {
            let (row, column) = (2 * (index / pair_count), 2 * (index % pair_count));
            [row, row + 1].map(|row| f64x2::from([padded_entry(row, column), padded_entry(row, column + 1)]))
        };
        Self { blocks: (0..pair_count * pair_count).map(create_block).collect(), pair_count }
    }

    pub fn pair_count(&self) -> usize {
        self.pair_count
    }

    /// The pairs of the product with the leading entries of `vector`.
    #[inline]
    pub fn multiply(&self, vector: &[f64x2]) -> impl Iterator<Item = f64x2> {
        (0..self.pair_count).map(move |index| {
            let (mut first, mut second) = (f64x2::ZERO, f64x2::ZERO);
            for (block, &x) in self.blocks[index * self.pair_count..][..self.pair_count].iter().zip(vector) {
                first += block[0] * x;
                second += block[1] * x;
            }
            let ([a, b], [c, d]) = (first.to_array(), second.to_array());
            f64x2::from([a, c]) + f64x2::from([b, d])
        })
    }
}
