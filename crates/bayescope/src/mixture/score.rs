//! The log probability of each point of a block under one cluster, up to a term common to all clusters.

use wide::f64x4;

use super::block::{Block, Row, map_halves, row_as_scalars, row_as_scalars_mut, specialize};
use super::limits::MAX_DIMENSION;
use crate::NegativeBinomial;
use crate::math::simd;

#[derive(Clone, Debug)]
pub struct Score {
    pub offset: f64,
    pub function: ScoreFunction,
}

#[derive(Clone, Debug)]
pub enum ScoreFunction {
    /// `slope · x`
    Linear { slope: f64 },
    /// The log mass. The function is a pointer so that only programs that use this variant link it.
    Counts(NegativeBinomial, fn(&NegativeBinomial, f64) -> f64),
    /// −q, or with a power −power · ln(1 + q), where q = |Lᵀ (x − center)|². `factor` holds the columns of the
    /// lower-triangular L from the last to the first, each from its diagonal down.
    Quadratic { center: Vec<f64>, factor: Vec<f64>, power: Option<f64> },
}

impl Score {
    /// `factor` gives the entries of L.
    pub fn quadratic(offset: f64, center: &[f64], factor: &dyn Fn(usize, usize) -> f64, power: Option<f64>) -> Self {
        let mut entries = Vec::new();
        for column in (0..center.len()).rev() {
            entries.extend((column..center.len()).map(|row| factor(row, column)));
        }
        Self { offset, function: ScoreFunction::Quadratic { center: center.to_vec(), factor: entries, power } }
    }

    pub fn fill(&self, block: &Block, out: &mut Row) {
        let (offset, group_count) = (self.offset, block.group_count());
        match &self.function {
            ScoreFunction::Linear { slope } => {
                for (score, &x) in out[..group_count].iter_mut().zip(&block.coordinates[0]) {
                    *score = x * *slope + offset;
                }
            }
            ScoreFunction::Counts(counts, log_mass) => {
                for (score, &x) in
                    row_as_scalars_mut(out)[..4 * group_count].iter_mut().zip(row_as_scalars(&block.coordinates[0]))
                {
                    *score = offset + log_mass(counts, x);
                }
            }
            ScoreFunction::Quadratic { center, factor, power } => {
                let (start, out) = (if power.is_some() { 0.0 } else { offset }, &mut out[..group_count]);
                specialize!(center.len(), fill_quadratic(start, center, factor, &block.coordinates, out));
                if let Some(power) = *power {
                    for score in out {
                        *score = offset - map_halves(-*score, simd::ln_1p) * power;
                    }
                }
            }
        }
    }
}

/// Eight points and two columns of the factor at a time, so that each number loaded serves several sums.
#[expect(clippy::inline_always, reason = "specialized by dimension")]
#[inline(always)]
fn fill_quadratic(
    dimension: usize,
    offset: f64,
    center: &[f64],
    factor: &[f64],
    coordinates: &[Row],
    out: &mut [f64x4],
) {
    let (center, coordinates) = (&center[..dimension], &coordinates[..dimension]);
    let factor = &factor[..dimension * (dimension + 1) / 2];
    let deviations = &mut [[f64x4::ZERO; 2]; MAX_DIMENSION][..dimension];
    for (index, scores) in out.as_chunks_mut::<2>().0.iter_mut().enumerate() {
        let deviation = |axis: usize| coordinates[axis].as_chunks::<2>().0[index].map(|x| x - center[axis]);
        let mut totals = [f64x4::splat(offset); 2];
        if dimension % 2 == 1 {
            deviations[dimension - 1] = deviation(dimension - 1);
            totals = subtract_square(totals, multiply_by_scalar(deviations[dimension - 1], factor[0]));
        }
        for pair in 0..dimension / 2 {
            let below = dimension % 2 + 2 * pair;
            let axis = dimension - 1 - below;
            let (column, next) = factor[below * (below + 1) / 2..][..2 * below + 3].split_at(below + 1);
            let (own, before) = (deviation(axis), deviation(axis - 1));
            (deviations[axis], deviations[axis - 1]) = (own, before);
            let mut whitened =
                [multiply_by_scalar(own, column[0]), add_scaled(multiply_by_scalar(before, next[0]), own, next[1])];
            for ((&later, &entry), &next) in deviations[axis + 1..].iter().zip(&column[1..]).zip(&next[2..]) {
                whitened = [add_scaled(whitened[0], later, entry), add_scaled(whitened[1], later, next)];
            }
            totals = subtract_square(subtract_square(totals, whitened[0]), whitened[1]);
        }
        *scores = totals;
    }
}

type EightLanes = [f64x4; 2];

fn multiply_by_scalar([a, b]: EightLanes, factor: f64) -> EightLanes {
    [a * factor, b * factor]
}

fn add_scaled(sum: EightLanes, [a, b]: EightLanes, factor: f64) -> EightLanes {
    [sum[0] + a * factor, sum[1] + b * factor]
}

fn subtract_square(sum: EightLanes, [a, b]: EightLanes) -> EightLanes {
    [sum[0] - a * a, sum[1] - b * b]
}
