//! exp⟨ln ·⟩ of gamma and Dirichlet variables, with their terms of the ELBO, in one SIMD pass.

use std::hint::black_box;

use wide::f64x2;

use crate::math::simd::{Constants, ReducedArgument, splat_each};

/// Weights are at least 10⁻¹⁰⁰, so that a count divided by the product of two of them is finite.
const MIN_LOG_WEIGHT: f64 = -230.0;

/// The constants of [`compute_digamma_and_log_gamma`], which a loop loads as it does [`Constants`].
struct Coefficients {
    small_numbers: [f64x2; 9],
    digamma_series: [f64x2; 6],
    stirling_series: [f64x2; 6],
}

const COEFFICIENTS: &Coefficients = &Coefficients {
    small_numbers: splat_each([0.5, 1.0, 3.5, 4.0, 6.0, 7.0, 8.0, 10.0, 12.0]),
    digamma_series: splat_each([1.0 / 12.0, -1.0 / 120.0, 1.0 / 252.0, -1.0 / 240.0, 1.0 / 132.0, -691.0 / 32_760.0]),
    stirling_series: splat_each([
        1.0 / 12.0,
        -1.0 / 360.0,
        1.0 / 1260.0,
        -1.0 / 1680.0,
        1.0 / 1188.0,
        -691.0 / 360_360.0,
    ]),
};

/// How many pairs go through each stage at a time. Short loops overlap more of their iterations than one long loop.
const CHUNK_LENGTH: usize = 32;

/// ψ(x), and ln Γ(x) up to a constant, for each x = `shape` + count from 10⁻¹⁰ to 10²⁰. Both use their asymptotic series
/// at x + 8. `results` must be as long as `counts`, and at most [`CHUNK_LENGTH`].
#[inline(never)]
fn compute_digamma_and_log_gamma(counts: &[f64x2], shape: f64, results: &mut [[f64x2; 2]]) {
    let (constants, coefficients) = (Constants::load(), black_box(COEFFICIENTS));
    let [half, one, three_and_a_half, four, six, seven, eight, ten, twelve] = coefficients.small_numbers;
    let mut stages = [[f64x2::ZERO; 3]; CHUNK_LENGTH];
    let stages = &mut stages[..counts.len()];
    for ((&count, stage), [digamma, _]) in counts.iter().zip(&mut *stages).zip(&mut *results) {
        let x = count + shape;
        // x (x + 1) … (x + 7), with the factors paired from both ends.
        let y = x * (x + seven);
        let (outer, inner) = (y * (y + twelve), (y + six) * (y + ten));
        let (product, z) = (outer * inner, x + eight);
        let reciprocal = one / (product * z);
        *digamma = (x + three_and_a_half) * four * ((y + six) * inner + (y + eight) * outer) * (reciprocal * z);
        *stage = [z, product, reciprocal * product];
    }
    for [z, product, _] in &mut *stages {
        (*z, *product) = (constants.ln_of_normal(*z), constants.ln_of_normal(*product));
    }
    for ((&count, &[log_z, log_product, r]), result) in counts.iter().zip(&*stages).zip(results) {
        let (z, s, reciprocal_sum) = (count + shape + eight, r * r, result[0]);
        let evaluate = |[a, b, c, d, e, f]: [f64x2; 6]| ((((s * f + e) * s + d) * s + c) * s + b) * s + a;
        *result = [
            log_z - r * half - s * evaluate(coefficients.digamma_series) - reciprocal_sum,
            (z - half) * log_z - z + r * evaluate(coefficients.stirling_series) - log_product,
        ];
    }
}

/// Replaces each count c of `rows` by exp(ψ(`shape` + c) + its entry of `log_scales`), which is one row long. Returns
/// Σ ln Γ(`shape` + c) − ln Γ(`shape`) − c ψ(`shape` + c).
pub(super) fn convert_counts_to_weights(rows: &mut [f64x2], shape: f64, log_scales: &[f64x2]) -> f64 {
    let mut results = [[f64x2::ZERO; 2]; CHUNK_LENGTH];
    compute_digamma_and_log_gamma(&[f64x2::ZERO], shape, &mut results[..1]);
    let [_, prior_log_gamma] = results[0];
    let (constants, min_log_weight) = (Constants::load(), black_box(f64x2::splat(MIN_LOG_WEIGHT)));
    let (mut sum, mut log_scales) = (f64x2::ZERO, log_scales.iter().cycle());
    let mut arguments = [ReducedArgument::default(); CHUNK_LENGTH];
    for chunk in rows.chunks_mut(CHUNK_LENGTH) {
        compute_digamma_and_log_gamma(chunk, shape, &mut results[..chunk.len()]);
        for (((&count, &[digamma, log_gamma]), argument), &log_scale) in
            chunk.iter().zip(&results).zip(&mut arguments).zip(&mut log_scales)
        {
            sum += log_gamma - prior_log_gamma - count * digamma;
            *argument = constants.reduce((digamma + log_scale).fast_max(min_log_weight));
        }
        chunk.iter_mut().zip(&arguments).for_each(|(weight, &argument)| *weight = constants.exp_of_reduced(argument));
    }
    sum.reduce_add()
}

#[cfg(test)]
mod tests {
    use super::compute_digamma_and_log_gamma;
    use crate::math::special::digamma;

    #[test]
    fn kernel_matches_the_scalar_functions() {
        let evaluate = |x: f64| {
            let mut results = [Default::default()];
            compute_digamma_and_log_gamma(&[x.into()], 0.0, &mut results);
            results[0]
        };
        let constant = evaluate(1.0)[1].to_array()[0];
        for x in (-100..=200).map(|step| libm::pow(10.0, f64::from(step) / 10.0)) {
            let [actual_digamma, actual_log_gamma] = evaluate(x);
            for (actual, expected) in [(actual_digamma, digamma(x)), (actual_log_gamma - constant, libm::lgamma(x))] {
                assert!((actual.to_array()[0] - expected).abs() < 1e-13 * expected.abs().max(1.0), "at {x}");
            }
        }
    }
}
