//! The gamma, beta and Dirichlet families.
//!
//! Each log density is evaluated relative to a reference point near its mean, with the linear part of every logarithm
//! separated, which avoids catastrophic cancellation at large shapes.

use bayescope::simd::{f64x2, ln};
use bayescope::{Beta, Dirichlet, Gamma, Univariate};

use super::{Curve, Surface, exponentiate_row};
use crate::Axis;

/// ln `ratio` minus its tangent at 1.
#[inline]
fn log_minus_tangent(ratio: f64x2) -> f64x2 {
    ln(ratio) - (ratio - 1.0)
}

/// The logarithm of x^(shape − 1) e^(−rate · x), minus its value at x = (shape + 1) / rate. `ratio` is x divided by that point.
#[inline]
fn compute_gamma_term(shape: f64, ratio: f64x2) -> f64x2 {
    log_minus_tangent(ratio) * (shape - 1.0) - (ratio - 1.0) * 2.0
}

impl Curve for Gamma {
    fn fill_curve(&self, x: Axis, out: &mut [f64]) {
        let reference = (self.shape() + 1.0) / self.rate();
        let (log_reference_density, inverse_reference) = (self.log_density(reference), 1.0 / reference);
        exponentiate_row(
            &x.points(),
            out,
            |x| log_reference_density + compute_gamma_term(self.shape(), x * inverse_reference),
            &|x| self.log_density(x),
        );
    }
}

impl Curve for Beta {
    fn fill_curve(&self, x: Axis, out: &mut [f64]) {
        let (a, b) = (self.a(), self.b());
        let reference = (a + 1.0) / (a + b + 2.0);
        let (log_reference_density, inverse_reference, inverse_complement) =
            (self.log_density(reference), 1.0 / reference, 1.0 / (1.0 - reference));
        let slope = (a - 1.0) * inverse_reference - (b - 1.0) * inverse_complement;
        let log_density = |x: f64x2| {
            log_reference_density
                + log_minus_tangent(x * inverse_reference) * (a - 1.0)
                + log_minus_tangent((1.0 - x) * inverse_complement) * (b - 1.0)
                + (x - reference) * slope
        };
        exponentiate_row(&x.points(), out, log_density, &|x| self.log_density(x));
    }
}

/// For three categories only. x and y are the first two proportions, and the density is 0 outside their triangle.
impl Surface for Dirichlet {
    fn fill_rows(&self, x: Axis, ys: &[f64], out: &mut [f64]) {
        // On the triangle it is a product of three gammas of one rate, and those of x are shared by all rows.
        let (xs, alpha) = (x.points(), self.alpha());
        let references = [0, 1, 2].map(|k| (alpha[k] + 1.0) / (alpha[0] + alpha[1] + alpha[2] + 3.0));
        let (log_reference_density, inverse_reference) = (self.log_density(&references), references.map(f64::recip));
        let compute_term =
            |k: usize, proportion: f64x2| compute_gamma_term(alpha[k], proportion * inverse_reference[k]);
        let x_terms: Vec<f64x2> = xs.as_chunks::<2>().0.iter().map(|&x| compute_term(0, x.into())).collect();
        for (row, &y) in out.chunks_exact_mut(x.count).zip(ys) {
            let (max_x, row_term) = (1.0 - y, log_reference_density + compute_term(1, y.into()));
            // Half of the unit square is outside the simplex, where the scalar fallback would be called needlessly.
            let inside_count = xs.iter().rposition(|&x| x <= max_x + 4.0 * f64::EPSILON).map_or(0, |last| last + 1);
            row[inside_count..].fill(0.0);
            let mut x_terms = x_terms.iter();
            let log_density =
                |x: f64x2| row_term + x_terms.next().copied().unwrap_or_default() + compute_term(2, max_x - x);
            // A point on the hypotenuse may have been rounded to just beyond it.
            let scalar_log_density = |x: f64| self.log_density(&[x, y, (max_x - x).max(0.0)]);
            exponentiate_row(&xs[..inside_count], &mut row[..inside_count], log_density, &scalar_log_density);
        }
    }
}
