//! The Laplace approximation: the mode by L-BFGS, and the Hessian by central differences of the gradient.

use super::approximation::GaussianApproximation;
use super::density::LogDensity;
use super::optimizer::Optimizer;
use super::point::Point;
use super::start::StartSearch;
use crate::math::cholesky::CholeskyFactor;
use crate::math::packed::as_scalars_mut;
use crate::math::vector::{difference, dot};
use crate::{Error, Requirement, Result, Rng};

/// The finite-difference step, in estimated standard deviations.
const RELATIVE_STEP: f64 = 1e-4;
/// A Newton step resumes the ascent while the squared distance to the mode, in standard deviations, exceeds this.
const NEWTON_TOLERANCE: f64 = 1e-4;
const MAX_NEWTON_COUNT: u32 = 5;

enum Stage {
    Start(StartSearch),
    Ascent(Optimizer),
    /// The gradients at the positions displaced so far: forward and then backward along each direction.
    Curvature(Optimizer, Vec<Vec<f64>>),
}

/// A fit in progress. It does not depend on a run's seed, so all chains can share its result.
pub(super) struct LaplaceFit {
    stage: Option<Stage>,
    rng: Rng,
    newton_count: u32,
}

impl LaplaceFit {
    pub fn new() -> Self {
        Self { stage: None, rng: Rng::new(0, 0, 0), newton_count: 0 }
    }

    /// Evaluates the density once, and returns the approximation when it is complete.
    pub fn advance(
        &mut self,
        density: &dyn LogDensity,
        fixed_start: Option<&[f64]>,
    ) -> Result<Option<GaussianApproximation>> {
        self.stage = Some(match self.stage.take().unwrap_or_else(|| Stage::Start(StartSearch::default())) {
            Stage::Start(mut search) => match search.advance(density, fixed_start, None, &mut self.rng)? {
                Some(start) => Stage::Ascent(Optimizer::new(start)),
                None => Stage::Start(search),
            },
            Stage::Ascent(mut optimizer) => {
                if optimizer.advance(density) {
                    Stage::Curvature(optimizer, Vec::new())
                } else {
                    Stage::Ascent(optimizer)
                }
            }
            Stage::Curvature(mut optimizer, mut gradients) => {
                let order = density.global_dimension();
                let step = compute_difference_step(&optimizer);
                gradients.push(evaluate_displaced(density, &optimizer.best, gradients.len(), step)?);
                if gradients.len() < 2 * density.dimension().min(order + 1) {
                    Stage::Curvature(optimizer, gradients)
                } else {
                    let approximation = create_approximation(&optimizer, order, &gradients, step)?;
                    let newton_step = approximation.compute_newton_step(optimizer.best.gradient());
                    let squared_distance = dot(&newton_step, optimizer.best.gradient());
                    if squared_distance < NEWTON_TOLERANCE {
                        return Ok(Some(approximation));
                    }
                    self.newton_count += 1;
                    if self.newton_count > MAX_NEWTON_COUNT {
                        return Err(create_mode_error());
                    }
                    optimizer.resume_ascent(&newton_step);
                    Stage::Ascent(optimizer)
                }
            }
        });
        Ok(None)
    }
}

fn create_mode_error() -> Error {
    Error::new("model", Requirement::IsolatedMode)
}

fn compute_difference_step(optimizer: &Optimizer) -> f64 {
    let magnitude = optimizer.best.position().iter().fold(0.0, |max, x| x.abs().max(max));
    (RELATIVE_STEP * optimizer.variance.sqrt()).max(1e-11 * magnitude)
}

/// The gradient at displacement number `index`. Each global coordinate is a direction. The last direction displaces all
/// local coordinates at once, since their block of the Hessian is diagonal.
fn evaluate_displaced(density: &dyn LogDensity, mode: &Point, index: usize, step: f64) -> Result<Vec<f64>> {
    let direction = index / 2;
    let end = if direction < density.global_dimension() { direction + 1 } else { mode.dimension };
    let mut point = mode.clone();
    for x in &mut as_scalars_mut(&mut point.position)[direction..end] {
        *x += if index.is_multiple_of(2) { step } else { -step };
    }
    point.evaluate(density);
    if point.is_finite() { Ok(point.gradient().to_vec()) } else { Err(create_mode_error()) }
}

fn create_approximation(
    optimizer: &Optimizer,
    order: usize,
    gradients: &[Vec<f64>],
    step: f64,
) -> Result<GaussianApproximation> {
    let mode = &optimizer.best;
    let columns: Vec<_> = gradients.chunks_exact(2).map(|pair| difference(&pair[1], &pair[0])).collect();
    let precision = |row: usize, column: usize| columns[column.min(order)][row] / (2.0 * step);
    for (index, &central) in mode.gradient().iter().enumerate() {
        // At a kink or an inflection, the forward and backward differences disagree.
        let pair = &gradients[2 * index.min(order)..];
        let asymmetry = (pair[0][index] + pair[1][index] - 2.0 * central).abs() / step;
        if asymmetry >= precision(index, index) {
            return Err(create_mode_error());
        }
    }
    let compute_entry = |i: usize| 0.5 * (precision(i / order, i % order) + precision(i % order, i / order));
    let mut schur_complement: Vec<f64> = (0..order * order).map(compute_entry).collect();
    let (mut local_slopes, mut local_scales) = (Vec::new(), Vec::new());
    for local in order..mode.dimension {
        let variance = 1.0 / precision(local, local);
        local_scales.push(variance.sqrt());
        local_slopes.extend((0..order).map(|global| -precision(local, global) * variance));
        let slopes = &local_slopes[local_slopes.len() - order..];
        for row in 0..order {
            let entries = schur_complement[row * order..].iter_mut();
            entries.zip(slopes).for_each(|(entry, slope)| *entry += slope * precision(local, row));
        }
    }
    let global_precision = CholeskyFactor::factorize(order, &schur_complement);
    if !global_precision.is_nonsingular() {
        return Err(create_mode_error());
    }
    let (mean, optimizer_path) = (mode.position().to_vec(), optimizer.path.clone());
    Ok(GaussianApproximation { mean, global_precision, local_slopes, local_scales, optimizer_path })
}
