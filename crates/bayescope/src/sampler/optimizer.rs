//! L-BFGS ascent with a backtracking line search, one evaluation at a time.

use wide::f64x2;

use super::density::LogDensity;
use super::point::Point;
use crate::math::packed::{add_scaled, dot, pack};

const HISTORY_LENGTH: usize = 8;
const MAX_ITERATIONS: u32 = 1000;
const MAX_BACKTRACK_COUNT: u32 = 30;
const BACKTRACK_FACTOR: f64 = 0.3;
/// The fraction of the predicted increase that a step must attain (Armijo's condition).
const MIN_RELATIVE_INCREASE: f64 = 1e-4;
/// The ascent stops when the directional derivative is below this: 10⁻⁴ standard deviations from a Gaussian's mode.
const SLOPE_TOLERANCE: f64 = 1e-8;
const MAX_PATH_DIMENSION: usize = 16;

/// One step and the decrease of the gradient along it.
struct CurvaturePair {
    step: Vec<f64x2>,
    gradient_decrease: Vec<f64x2>,
    product: f64,
}

pub(super) struct Optimizer {
    pub best: Point,
    pub path: Vec<Vec<f64>>,
    /// The estimated variance along the last step, which scales the initial inverse Hessian.
    pub variance: f64,
    history: Vec<CurvaturePair>,
    step: Vec<f64x2>,
    backtrack_count: u32,
    iteration: u32,
}

impl Optimizer {
    /// `start` must have a finite density and gradient.
    pub fn new(start: Point) -> Self {
        let norm = dot(&start.gradient, &start.gradient).sqrt();
        let variance = if norm > 0.0 { 1.0 / norm } else { 1.0 };
        let (path, history, step) = (Vec::new(), Vec::new(), Vec::new());
        let mut optimizer = Self { best: start, path, variance, history, step, backtrack_count: 0, iteration: 0 };
        optimizer.begin_line_search();
        // The first step has unit length, but a small gradient is no evidence of a large variance.
        optimizer.variance = variance.min(1.0);
        optimizer
    }

    /// Resumes the ascent with a line search along `step`.
    pub fn resume_ascent(&mut self, step: &[f64]) {
        (self.step, self.backtrack_count) = (pack(step), 0);
    }

    /// Evaluates the density once, and returns whether the ascent has stopped.
    pub fn advance(&mut self, density: &dyn LogDensity) -> bool {
        let slope = dot(&self.step, &self.best.gradient);
        let mut trial = self.best.clone();
        add_scaled(&mut trial.position, 1.0, &self.step);
        trial.evaluate(density);
        if !(trial.is_finite() && trial.log_density >= self.best.log_density + MIN_RELATIVE_INCREASE * slope) {
            self.step.iter_mut().for_each(|x| *x *= BACKTRACK_FACTOR);
            self.backtrack_count += 1;
            return self.backtrack_count == MAX_BACKTRACK_COUNT;
        }
        let mut gradient_decrease = std::mem::replace(&mut self.best, trial).gradient;
        add_scaled(&mut gradient_decrease, -1.0, &self.best.gradient);
        let product = dot(&self.step, &gradient_decrease);
        if product > 1e-10 * slope {
            self.variance = product / dot(&gradient_decrease, &gradient_decrease);
            if self.history.len() == HISTORY_LENGTH {
                self.history.remove(0);
            }
            self.history.push(CurvaturePair { step: self.step.clone(), gradient_decrease, product });
        } else {
            // The log density is not concave along the step, so a longer one is tried.
            self.history.clear();
            self.variance *= 2.0;
        }
        self.iteration += 1;
        self.begin_line_search();
        self.iteration >= MAX_ITERATIONS || dot(&self.step, &self.best.gradient) < SLOPE_TOLERANCE
    }

    /// Computes the quasi-Newton step by the two-loop recursion.
    fn begin_line_search(&mut self) {
        if self.best.dimension <= MAX_PATH_DIMENSION {
            self.path.push(self.best.position().to_vec());
        }
        let mut step = self.best.gradient.clone();
        let mut coefficients = [0.0; HISTORY_LENGTH];
        for (pair, coefficient) in self.history.iter().zip(&mut coefficients).rev() {
            *coefficient = dot(&pair.step, &step) / pair.product;
            add_scaled(&mut step, -*coefficient, &pair.gradient_decrease);
        }
        for x in &mut step {
            *x *= self.variance;
        }
        for (pair, coefficient) in self.history.iter().zip(coefficients) {
            let correction = coefficient - dot(&pair.gradient_decrease, &step) / pair.product;
            add_scaled(&mut step, correction, &pair.step);
        }
        (self.step, self.backtrack_count) = (step, 0);
    }
}
