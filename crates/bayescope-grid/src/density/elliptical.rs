//! Gaussians, Student's t, and the families whose conditionals are Gaussian.

use bayescope::simd::{f64x2, ln_1p};
use bayescope::{Gaussian, GaussianGamma, MvGaussian, MvStudentT, Regression, StudentT, Univariate};

use super::gaussian_rows::{GaussianRowKernel, fill_directly};
use super::{Curve, Surface, exponentiate_row};
use crate::Axis;

fn fill_gaussian(gaussian: &Gaussian, xs: &[f64], out: &mut [f64]) {
    fill_directly(xs, gaussian.mean(), gaussian.precision().sqrt(), 0.0, gaussian.log_density(gaussian.mean()), out);
}

impl Curve for Gaussian {
    fn fill_curve(&self, x: Axis, out: &mut [f64]) {
        fill_gaussian(self, &x.points(), out);
    }
}

/// For two dimensions only.
impl Surface for MvGaussian {
    fn fill_rows(&self, x: Axis, ys: &[f64], out: &mut [f64]) {
        let (mean, precision, log_peak) = (self.mean(), self.precision(), self.log_peak());
        let (factor_yx, factor_yy) = (precision.factor(1, 0), precision.factor(1, 1));
        let compute_row = |y: &f64| {
            let dy = y - mean[1];
            let v = factor_yy * dy;
            [factor_yx * dy, log_peak - 0.5 * v * v]
        };
        GaussianRowKernel::new(x, mean[0], precision.factor(0, 0))
            .fill(&ys.iter().map(compute_row).collect::<Vec<_>>(), out);
    }
}

/// exp(`log_peak`) · (1 + u² + v²)^−power, with u = slope · (x − center) + shift.
struct StudentTRow {
    log_peak: f64,
    power: f64,
    center: f64,
    slope: f64,
}

impl StudentTRow {
    fn fill(&self, xs: &[f64], shift: f64, v: f64, out: &mut [f64], scalar_log_density: &dyn Fn(f64) -> f64) {
        let log_density = |x: f64x2| {
            let u = (x - self.center) * self.slope + shift;
            self.log_peak - ln_1p(u * u + v * v) * self.power
        };
        exponentiate_row(xs, out, log_density, scalar_log_density);
    }
}

impl Curve for StudentT {
    fn fill_curve(&self, x: Axis, out: &mut [f64]) {
        let slope = self.precision().sqrt() / self.dof().sqrt();
        let row = StudentTRow { log_peak: self.log_peak(), power: 0.5 * self.dof() + 0.5, center: self.mean(), slope };
        row.fill(&x.points(), 0.0, 0.0, out, &|x| self.log_density(x));
    }
}

/// For two dimensions only.
impl Surface for MvStudentT {
    fn fill_rows(&self, x: Axis, ys: &[f64], out: &mut [f64]) {
        let (xs, mean) = (x.points(), self.mean());
        let [slope, factor_yx, factor_yy] =
            [(0, 0), (1, 0), (1, 1)].map(|(i, j)| self.precision().factor(i, j) / self.dof().sqrt());
        let kernel = StudentTRow { log_peak: self.log_peak(), power: 0.5 * self.dof() + 1.0, center: mean[0], slope };
        for (row, &y) in out.chunks_exact_mut(x.count).zip(ys) {
            let dy = y - mean[1];
            kernel.fill(&xs, factor_yx * dy, factor_yy * dy, row, &|x| self.log_density(&[x, y]));
        }
    }
}

/// The mean is along x, and the precision along y.
impl Surface for GaussianGamma {
    fn fill_rows(&self, x: Axis, ys: &[f64], out: &mut [f64]) {
        let xs = x.points();
        for (row, &precision) in out.chunks_exact_mut(x.count).zip(ys) {
            let slope = self.beta().sqrt() * precision.max(0.0).sqrt();
            fill_directly(&xs, self.mean(), slope, 0.0, self.log_density(self.mean(), precision), row);
        }
    }
}

/// p(y | x): each column is a density.
impl Surface for Regression {
    fn fill_rows(&self, x: Axis, ys: &[f64], out: &mut [f64]) {
        let mut column = vec![0.0; ys.len()];
        for (index, point) in x.points().into_iter().enumerate() {
            fill_gaussian(&self.at(point), ys, &mut column);
            for (value, &density) in out.iter_mut().skip(index).step_by(x.count).zip(&column) {
                *value = density;
            }
        }
    }
}
