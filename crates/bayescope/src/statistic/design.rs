//! The statistic of regression: the triangular factor of the design matrix.

use std::ops::Range;

use wide::f64x2;

use super::{is_emptied, split_into_blocks};
use crate::math::cholesky::CholeskyFactor;
use crate::math::newton_basis::NewtonBasis;
use crate::math::vector::{column_fold, column_map, load_pairs, sum_lanes};
use crate::{Basis, Statistic};

/// Rows per strip: few enough that all their features stay in the cache.
const STRIP_ROWS: usize = 824;
/// Rows per Gram matrix: enough to amortize the cost of factorizing and merging.
const BLOCK_ROWS: usize = 5 * STRIP_ROWS;
/// The Gram matrix of a block is used only if each squared Cholesky pivot exceeds this fraction of its diagonal entry.
const MIN_SQUARED_PIVOT: f64 = 0.01;

/// R from the QR decomposition of the rows \[φ(x), y\], with their total weight. A point is \[x, y\].
///
/// Powers of an x far from the basis's center, such as a calendar year, are nearly collinear. So R is stored in powers
/// about the point of the data's range that is nearest to that center, unless the model has chosen other features.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    basis: Basis,
    /// The center of `local_basis`, or `None` if that is a fixed Newton basis.
    center: Option<f64>,
    local_basis: NewtonBasis,
    weight: f64,
    factor: CholeskyFactor,
}

impl Design {
    /// No data, for this many features of a basis.
    pub fn empty(features: usize, basis: Basis) -> Self {
        Self { center: Some(basis.centre), ..Self::with_fixed_basis(basis.monomials(features), basis) }
    }

    /// No data, in the fixed basis `local`.
    pub(crate) fn with_fixed_basis(local: NewtonBasis, basis: Basis) -> Self {
        Self {
            basis,
            center: None,
            factor: CholeskyFactor::zeros(local.nodes.len() + 2),
            local_basis: local,
            weight: 0.0,
        }
    }

    /// The residual sum of squares of least squares with the first `features` features.
    pub fn residual(&self, features: usize) -> f64 {
        let last = self.factor.dimension() - 1;
        (features.min(last)..=last).map(|j| self.factor.get(last, j) * self.factor.get(last, j)).sum()
    }

    /// Rᵀ.
    pub(crate) fn factor(&self) -> &CholeskyFactor {
        &self.factor
    }

    /// The basis in which [`Self::factor`] is expressed.
    pub(crate) fn local_basis(&self) -> &NewtonBasis {
        &self.local_basis
    }

    /// Moves the center of the powers toward the model's, within the data's range extended to `low` and `high`.
    fn recenter(&mut self, low: f64, high: f64) {
        let Some(center) = self.center else { return };
        let (low, high) = if self.weight == 0.0 { (low, high) } else { (low.min(center), high.max(center)) };
        let moved = Basis { centre: self.basis.centre.max(low).min(high), ..self.basis };
        if moved.centre != center {
            self.change_basis(moved.monomials(self.factor.dimension() - 1), Some(moved.centre));
        }
    }

    fn change_basis(&mut self, local: NewtonBasis, center: Option<f64>) {
        let features = self.factor.dimension() - 1;
        for j in 0..features {
            self.local_basis.convert_features(&mut self.factor.column_mut(j)[..features], &local);
        }
        (self.local_basis, self.center) = (local, center);
    }

    /// The Cholesky factor of the Gram matrix of these rows in powers about `center`, unless it is ill-conditioned.
    fn factorize_gram(&self, center: f64, scratch: &mut [f64], xs: &[f64], ys: &[f64]) -> Option<CholeskyFactor> {
        let size = self.factor.dimension();
        let mut products = vec![0.0; size * size];
        for (xs, ys) in xs.chunks(STRIP_ROWS).zip(ys.chunks(STRIP_ROWS)) {
            let (u, power) = scratch[..2 * xs.len()].split_at_mut(xs.len());
            match self.basis.scale {
                1.0 => column_map(u, xs, xs, |_, x, _| x - center),
                scale => column_map(u, xs, xs, |_, x, _| (x - center) / scale),
            }
            products.iter_mut().zip(compute_gram_matrix(size, power, u, ys)).for_each(|(sum, addend)| *sum += addend);
        }
        factor_if_accurate(size, &products)
    }

    /// Fills `block` with the columns of any features, and y.
    fn fill_features(&self, block: &mut [f64], xs: &[f64], ys: &[f64]) {
        let rows = xs.len();
        block[..rows].fill(1.0);
        for (k, &node) in self.local_basis.nodes.iter().enumerate() {
            let (lower, next) = block[k * rows..].split_at_mut(rows);
            column_map(&mut next[..rows], lower, xs, |_, lower, x| lower * ((x - node) / self.local_basis.scale));
        }
        block[(self.factor.dimension() - 1) * rows..].copy_from_slice(ys);
    }
}

impl Statistic for Design {
    fn weight(&self) -> f64 {
        self.weight
    }

    fn add(&mut self, point: &[f64], weight: f64) {
        if is_emptied(self.weight, weight) {
            *self = Self::empty(self.factor.dimension() - 1, self.basis);
            return;
        }
        self.recenter(point[0], point[0]);
        let mut row = self.local_basis.compute_features(point[0]);
        row.push(point[1]);
        self.factor.rank_one_update(&row, weight);
        self.weight += weight;
    }

    fn merge(&mut self, other: &Self) {
        if other.weight == 0.0 {
            return;
        }
        let mut other = other.clone();
        match other.center {
            Some(center) => self.recenter(center, center),
            None if self.center.is_some() => self.change_basis(other.local_basis.clone(), None),
            None => {}
        }
        other.change_basis(self.local_basis.clone(), self.center);
        self.factor.rank_k_update(&other.factor, 1.0);
        self.weight += other.weight;
    }

    fn add_rows(&mut self, columns: &[&[f64]], rows: Range<usize>) {
        let size = self.factor.dimension();
        let mut buffer = vec![0.0; size * STRIP_ROWS.min(rows.len())];
        for rows in split_into_blocks(rows, BLOCK_ROWS) {
            let count = rows.len();
            let xs = &columns[0][rows.clone()];
            let ys = &columns[1][rows];
            if self.weight == 0.0 || self.center != Some(self.basis.centre) {
                // Comparisons are single instructions on wasm, which `f64::min` is not.
                let widen = |(low, high), &x| (if x < low { x } else { low }, if x > high { x } else { high });
                let (low, high) = xs.iter().fold((xs[0], xs[0]), widen);
                self.recenter(low, high);
            }
            if let Some(factor) = self.center.and_then(|center| self.factorize_gram(center, &mut buffer, xs, ys)) {
                self.factor.rank_k_update(&factor, 1.0);
            } else {
                for (xs, ys) in xs.chunks(STRIP_ROWS).zip(ys.chunks(STRIP_ROWS)) {
                    let strip = &mut buffer[..size * xs.len()];
                    self.fill_features(strip, xs, ys);
                    self.factor.householder_update(strip, xs.len());
                }
            }
            self.weight += count as f64;
        }
    }
}

/// The upper triangle of the Gram matrix of the `size` columns 1, u, u², … and y. `power` is scratch for one column.
fn compute_gram_matrix(size: usize, power: &mut [f64], u: &[f64], y: &[f64]) -> Vec<f64> {
    let rows = u.len();
    let last = size - 1;
    power.fill(1.0);
    let mut products = vec![0.0; size * size];
    products[0] = rows as f64;
    [products[last], products[last * size + last]] =
        column_fold(y, 0.0, |[sum, squares], y| [sum + y, squares + y * y]).map(sum_lanes);
    for j in 1..last {
        [products[(j - 1) * size + j], products[j * size + j], products[j * size + last]] = advance_power(power, u, y);
        // The product of two powers depends only on the sum of their exponents.
        for i in 0..j - 1 {
            products[i * size + j] = products[(i + 1) * size + j - 1];
        }
    }
    products
}

/// Multiplies `power` by `u`, and returns its dot products with its previous value, with itself and with `y`.
#[inline(never)]
fn advance_power(power: &mut [f64], u: &[f64], y: &[f64]) -> [f64; 3] {
    let step = |sums: &mut [f64x2; 3], [lower, u, y]: [f64x2; 3]| {
        let power = lower * u;
        *sums = [sums[0] + power * lower, sums[1] + power * power, sums[2] + power * y];
        power.to_array()
    };
    let mut sums = [[f64x2::ZERO; 3]; 2];
    let (chunks, rest) = power.as_chunks_mut::<8>();
    let [us, ys] = [u, y].map(|column| column.as_chunks::<8>().0);
    for ((power, u), y) in chunks.iter_mut().zip(us).zip(ys) {
        let lower = load_pairs::<4>(power);
        let u = load_pairs::<4>(u);
        let y = load_pairs::<4>(y);
        for (i, pair) in power.as_chunks_mut().0.iter_mut().enumerate() {
            *pair = step(&mut sums[i % 2], [lower[i], u[i], y[i]]);
        }
    }
    for (row, power) in (8 * chunks.len()..).zip(rest) {
        *power = step(&mut sums[0], [*power, u[row], y[row]].map(|x| [x, 0.0].into()))[0];
    }
    std::array::from_fn(|i| (sums[0][i] + sums[1][i]).reduce_add())
}

/// The Cholesky factor of the Gram matrix `products`, or `None` if Householder QR would be more accurate.
fn factor_if_accurate(size: usize, products: &[f64]) -> Option<CholeskyFactor> {
    let factor = CholeskyFactor::factorize(size, products);
    let is_accurate = |j: usize| factor.get(j, j) * factor.get(j, j) > MIN_SQUARED_PIVOT * products[j * size + j];
    (factor.is_nonsingular() && (0..size).all(is_accurate)).then_some(factor)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Rng;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn blocks_agree_with_rotations(seed: u32, features in 1..8_usize, rows in 30..9000_usize, is_low_noise: bool) {
            let rng = &mut Rng::new(seed, 0, 0);
            let xs: Vec<_> = (0..rows).map(|_| 2.0 * rng.uniform() - 1.0).collect();
            let ys: Vec<_> = xs.iter().map(|x| 1.0 - x + if is_low_noise { 1e-3 } else { 1.0 } * rng.normal()).collect();
            let mut batched = Design::empty(features, Basis::RAW);
            let mut sequential = Design::empty(features, Basis::RAW);
            batched.add_rows(&[&xs, &ys], 0..rows);
            xs.iter().zip(&ys).for_each(|(&x, &y)| sequential.add(&[x, y], 1.0));
            prop_assert!((batched.residual(features) / sequential.residual(features) - 1.0).abs() < 1e-11);
            for j in 0..=features {
                let differences = batched.factor.column(j).iter().zip(sequential.factor.column(j)).map(|(a, b)| (a - b).abs());
                prop_assert!(differences.fold(0.0, f64::max) < 1e-11);
            }
        }
    }

    #[test]
    fn chosen_features_merge_with_powers_in_either_order() {
        // y is a line plus ±1, and each x comes with both signs, so a linear fit has a squared residual of 1 in each
        // row.
        let xs: Vec<_> = (0..40).map(|row| f64::from(row / 2)).collect();
        let ys: Vec<_> = xs.iter().zip([1.0, -1.0].repeat(20)).map(|(x, noise)| 3.0 - 2.0 * x + noise).collect();
        let chosen = NewtonBasis { nodes: vec![2.0, 17.0], ..Basis::RAW.monomials(3) };
        let mut parts = [Design::with_fixed_basis(chosen, Basis::RAW), Design::empty(3, Basis::RAW)];
        parts[0].add_rows(&[&xs, &ys], 0..14);
        parts[1].add_rows(&[&xs, &ys], 14..40);
        for [first, second] in [[0, 1], [1, 0]] {
            let mut merged = parts[first].clone();
            merged.merge(&parts[second]);
            assert_eq!(merged.local_basis.nodes, [2.0, 17.0]);
            // About the mean, the line adds 2 · 2² · 665.
            for (features, expected) in [(1, 5360.0), (2, 40.0), (3, 40.0)] {
                assert!((merged.residual(features) / expected - 1.0).abs() < 1e-12, "{features} features");
            }
        }
    }
}
