//! Mixtures, and distributions whose family is known only at run time.

use bayescope::{Distribution, Mixture, PointShape};

use super::{Curve, Surface, fill_pointwise};
use crate::Axis;

/// The number of axes of a grid over this distribution, if that is one or two. A Dirichlet over three categories takes
/// two, and a 1 × 1 matrix counts as a number.
pub fn count_axes(distribution: &Distribution) -> Option<usize> {
    match (distribution, distribution.point_shape()) {
        (_, PointShape::Vector(1) | PointShape::Matrix(1)) => Some(1),
        (_, PointShape::Vector(2) | PointShape::VectorAndMatrix(1))
        | (Distribution::Dirichlet(_), PointShape::Vector(3)) => Some(2),
        (Distribution::Mixture(mixture), _) => {
            mixture.components().iter().all(|component| count_axes(component).is_some()).then_some(2)
        }
        _ => None,
    }
}

/// Sets `out` to Σ weights\[k\] · (what `fill(k, …)` gives). With it, a mixture of one known family links no other.
pub fn fill_mixture(weights: &[f64], out: &mut [f64], fill: &mut dyn FnMut(usize, &mut [f64])) {
    out.fill(0.0);
    let mut component = vec![0.0; out.len()];
    for (k, &weight) in weights.iter().enumerate().filter(|&(_, &weight)| weight > 0.0) {
        fill(k, &mut component);
        add_scaled(out, weight, &component);
    }
}

/// Adds `weight` times a density to `sum`.
pub fn add_scaled(sum: &mut [f64], weight: f64, density: &[f64]) {
    for (total, density) in sum.iter_mut().zip(density) {
        *total += weight * density;
    }
}

impl Curve for Mixture {
    fn fill_curve(&self, x: Axis, out: &mut [f64]) {
        fill_mixture(self.weights(), out, &mut |k, out| self.components()[k].fill_curve(x, out));
    }
}

impl Surface for Mixture {
    fn fill_rows(&self, x: Axis, ys: &[f64], out: &mut [f64]) {
        fill_mixture(self.weights(), out, &mut |k, out| self.components()[k].fill_rows(x, ys, out));
    }
}

/// NaN throughout, unless [`count_axes`] is 1.
impl Curve for Distribution {
    fn fill_curve(&self, x: Axis, out: &mut [f64]) {
        match self {
            Self::Bernoulli(d) => d.fill_curve(x, out),
            Self::Binomial(d) => d.fill_curve(x, out),
            Self::Categorical(d) => d.fill_curve(x, out),
            Self::Poisson(d) => d.fill_curve(x, out),
            Self::NegativeBinomial(d) => d.fill_curve(x, out),
            Self::Beta(d) => d.fill_curve(x, out),
            Self::Gamma(d) => d.fill_curve(x, out),
            Self::Gaussian(d) => d.fill_curve(x, out),
            Self::StudentT(d) => d.fill_curve(x, out),
            Self::MvGaussian(d) if d.dimension() == 1 => d.coordinate(0).fill_curve(x, out),
            Self::MvStudentT(d) if d.dimension() == 1 => d.coordinate(0).fill_curve(x, out),
            Self::Mixture(d) => d.fill_curve(x, out),
            _ => fill_pointwise(&x.points(), out, &|x| self.log_density(&[x]).unwrap_or(f64::NAN)),
        }
    }
}

/// NaN throughout, unless [`count_axes`] is 2.
impl Surface for Distribution {
    fn fill_rows(&self, x: Axis, ys: &[f64], out: &mut [f64]) {
        match self {
            Self::MvGaussian(d) if d.dimension() == 2 => d.fill_rows(x, ys, out),
            Self::MvStudentT(d) if d.dimension() == 2 => d.fill_rows(x, ys, out),
            Self::Dirichlet(d) if d.alpha().len() == 3 => d.fill_rows(x, ys, out),
            Self::GaussianGamma(d) => d.fill_rows(x, ys, out),
            Self::Regression(d) => d.fill_rows(x, ys, out),
            Self::Mixture(d) => d.fill_rows(x, ys, out),
            _ => {
                let xs = x.points();
                for (row, &y) in out.chunks_exact_mut(x.count).zip(ys) {
                    fill_pointwise(&xs, row, &|x| self.log_density(&[x, y]).unwrap_or(f64::NAN));
                }
            }
        }
    }
}
