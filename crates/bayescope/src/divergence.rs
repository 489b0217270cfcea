//! Kullback–Leibler divergences, in nats, from a true distribution to a predictive or approximating one.

use libm::{exp, expm1, log, log1p};

use crate::math::special::hypot;
use crate::math::vector::{difference, dot};
use crate::{Distribution, MvGaussian, MvStudentT, PositiveDefinite, Regression, Univariate};

/// KL(truth ‖ other), for a Gaussian against a Gaussian or a t in any dimension, or for two discrete distributions.
/// Returns `None` for any other pair.
///
/// ```
/// use bayescope::{Gaussian, divergence};
/// let kl = divergence::between(&Gaussian::new(0.0, 1.0)?.into(), &Gaussian::new(1.0, 1.0)?.into());
/// assert_eq!(kl, Some(0.5));
/// # Ok::<(), bayescope::Error>(())
/// ```
pub fn between(truth: &Distribution, other: &Distribution) -> Option<f64> {
    if truth.point_shape() != other.point_shape() {
        return None;
    }
    if truth.is_discrete() && other.is_discrete() {
        return Some(counts(truth.univariate()?, other.univariate()?));
    }
    let truth = as_gaussian(truth)?;
    Some(match other {
        Distribution::MvStudentT(t) => gaussian_to_t(&truth, t),
        Distribution::StudentT(t) => {
            let MvGaussian { mean, precision } = univariate_gaussian(t.mean, t.precision)?;
            gaussian_to_t(&truth, &MvStudentT { mean, precision, dof: t.dof })
        }
        _ => gaussians(&truth, &as_gaussian(other)?),
    })
}

fn univariate_gaussian(mean: f64, precision: f64) -> Option<MvGaussian> {
    Some(MvGaussian { mean: vec![mean], precision: PositiveDefinite::diagonal("precision", &[precision]).ok()? })
}

fn as_gaussian(distribution: &Distribution) -> Option<MvGaussian> {
    match distribution {
        Distribution::Gaussian(d) => univariate_gaussian(d.mean, d.precision),
        Distribution::MvGaussian(d) => Some(d.clone()),
        _ => None,
    }
}

/// KL(truth ‖ other) for two Gaussians of the same dimension.
pub fn gaussians(truth: &MvGaussian, other: &MvGaussian) -> f64 {
    let trace_term = other.precision.trace_of_product(&truth.covariance()) - truth.dimension() as f64;
    let mean_term = other.precision.squared_distance(&truth.mean, &other.mean);
    (0.5 * (trace_term + mean_term + (truth.precision.log_det() - other.precision.log_det()))).max(0.0)
}

/// KL from a Gaussian to a t of the same dimension.
///
/// It needs E ln(1 + q), where q is a quadratic form of the Gaussian. That is ∫ (1 − E e^−sq) e^−s / s ds, one smooth
/// integral in any dimension, and E e^−sq has a closed form along the form's principal axes.
pub fn gaussian_to_t(truth: &MvGaussian, other: &MvStudentT) -> f64 {
    const STEP: f64 = 0.35;
    let axes = compute_principal_terms(truth, other);
    let mean_q: f64 = axes.iter().map(|(variance, squared_mean)| variance + squared_mean).sum();
    let integrand = |s: f64| {
        let term = |&(variance, squared_mean): &(f64, f64)| {
            0.5 * log1p(2.0 * s * variance) + s * squared_mean / (1.0 + 2.0 * s * variance)
        };
        -expm1(-axes.iter().map(term).sum::<f64>()) * exp(-s)
    };
    // The trapezoidal rule in ln s. Below `min_s` the integrand is linear, and the remaining nodes sum geometrically.
    let min_s = (1e-6 / mean_q.max(1.0)).max(f64::MIN_POSITIVE);
    let node_count = ((log(36.0) - log(min_s)) / STEP) as u32;
    let sum: f64 = (0..=node_count).map(|i| integrand(exp(log(min_s) + STEP * f64::from(i)))).sum();
    let expected_log = STEP * (sum + integrand(min_s) / expm1(STEP));
    (0.5 * (other.dof + truth.dimension() as f64) * expected_log - other.log_peak() - truth.entropy()).max(0.0)
}

/// The variance and squared mean of each of the independent Gaussians whose squares sum to the t's (x − μ)ᵀΛ(x − μ)/ν.
fn compute_principal_terms(truth: &MvGaussian, other: &MvStudentT) -> Vec<(f64, f64)> {
    let dimension = truth.dimension();
    let covariance = truth.covariance();
    let whiten = |v: &[f64]| other.precision.cholesky().transposed_mul_vector(v);
    let mut axes: Vec<Vec<f64>> = (0..dimension).map(|j| whiten(covariance.cholesky().column(j))).collect();
    // One-sided Jacobi rotations make the axes orthogonal, typically within a few sweeps.
    for _ in 0..20 {
        let mut has_converged = true;
        for j in 1..dimension {
            let (earlier, later) = axes.split_at_mut(j);
            for a in earlier {
                has_converged &= orthogonalize_pair(a, &mut later[0]);
            }
        }
        if has_converged {
            break;
        }
    }
    let mean_shift = whiten(&difference(&truth.mean, &other.mean));
    let term = |axis: &Vec<f64>| {
        let variance = dot(axis, axis);
        let projection = dot(axis, &mean_shift);
        (variance / other.dof, projection / variance * projection / other.dof)
    };
    axes.iter().map(term).collect()
}

/// Applies the Jacobi rotation that makes `a` and `b` orthogonal. Returns true if they already were.
fn orthogonalize_pair(a: &mut [f64], b: &mut [f64]) -> bool {
    let (aa, bb, ab) = (dot(a, a), dot(b, b), dot(a, b));
    if ab.abs() <= 1e-14 * aa.sqrt() * bb.sqrt() {
        return true;
    }
    let cot = (bb - aa) / (2.0 * ab);
    let tan = cot.signum() / (cot.abs() + hypot(1.0, cot));
    let cos = 1.0 / hypot(1.0, tan);
    for (a, b) in a.iter_mut().zip(b) {
        (*a, *b) = (cos * (*a - tan * *b), cos * (*b + tan * *a));
    }
    false
}

/// KL from N(y | `curve(x)`, 1 / `precision`) to a regression's predictive, averaged over x uniform on `range`.
pub fn curves(curve: &dyn Fn(f64) -> f64, precision: f64, range: (f64, f64), other: &Regression) -> f64 {
    // Four-point Gauss–Legendre quadrature on each subinterval. `NODES` holds the positive nodes and their weights.
    const SUBINTERVAL_COUNT: u32 = 24;
    const NODES: [(f64, f64); 2] =
        [(0.339_981_043_584_856_3, 0.652_145_154_862_546_1), (0.861_136_311_594_052_6, 0.347_854_845_137_453_9)];
    let half_width = (range.1 - range.0) / f64::from(2 * SUBINTERVAL_COUNT);
    let divergence_at = |x: f64| {
        let predictive = other.at(x);
        let ratio = predictive.precision / precision;
        let mean_difference = predictive.mean - curve(x);
        // `min` maps NaN to ∞. NaN comes from overflow, which occurs only where the predictive variance is infinite.
        (0.5 * (ratio - 1.0 - log(ratio) + predictive.precision * mean_difference * mean_difference)).min(f64::INFINITY)
    };
    let integrate_subinterval = |index: u32| {
        let midpoint = range.0 + f64::from(2 * index + 1) * half_width;
        NODES
            .iter()
            .map(|(node, weight)| {
                weight * (divergence_at(midpoint - node * half_width) + divergence_at(midpoint + node * half_width))
            })
            .sum::<f64>()
    };
    ((0..SUBINTERVAL_COUNT).map(integrate_subinterval).sum::<f64>() / f64::from(2 * SUBINTERVAL_COUNT)).max(0.0)
}

/// KL(truth ‖ other) for two discrete distributions, over counts or category indices.
pub fn counts(truth: &dyn Univariate, other: &dyn Univariate) -> f64 {
    let (low, high) = (truth.quantile(1e-15), truth.quantile(1.0 - 1e-15).min(crate::check::MAX_COUNT));
    // If `low` exceeds 1000 the mass function is smooth, so about 64 evenly spaced terms approximate the sum.
    let stride = if low > 1000.0 { ((high - low) / 64.0).ceil().max(1.0) } else { 1.0 };
    let term = |i: u32| {
        let k = low + stride * f64::from(i);
        let log_mass = truth.log_density(k);
        if log_mass == f64::NEG_INFINITY { 0.0 } else { exp(log_mass) * (log_mass - other.log_density(k)) }
    };
    (stride * (0..=((high - low) / stride) as u32).map(term).sum::<f64>()).max(0.0)
}
