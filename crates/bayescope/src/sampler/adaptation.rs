//! Warm-up: dual averaging of the step size, and estimation of the metric from draws and their gradients.

use libm::{exp, log};
use nalgebra::DMatrix;

use super::config::MetricKind;
use super::metric::{Metric, decompose_positive_definite};
use super::point::Point;

/// Nesterov's dual averaging of the log step size (Hoffman and Gelman, 2014).
#[derive(Clone, Debug, PartialEq)]
pub(super) struct StepSizeAdaptation {
    initial_log_step: f64,
    max_log_step: f64,
    count: f64,
    error_sum: f64,
    averaged_log_step: f64,
}

impl StepSizeAdaptation {
    /// Four times the published value. The iterates then fluctuate less, so that their average attains the target
    /// acceptance probability within a short warm-up.
    const SHRINKAGE: f64 = 0.2;
    const COUNT_OFFSET: f64 = 10.0;
    const MAX_LOG_STEP: f64 = 200.0;

    pub fn new(step_size: f64, max_step_size: f64) -> Self {
        let max_log_step = log(max_step_size).min(Self::MAX_LOG_STEP);
        let initial_log_step = log(step_size).min(max_log_step);
        Self { initial_log_step, max_log_step, count: 0.0, error_sum: 0.0, averaged_log_step: initial_log_step }
    }

    /// Takes the acceptance probability minus its target, and returns the next step size.
    pub fn update_step_size(&mut self, error: f64) -> f64 {
        self.count += 1.0;
        self.error_sum += error;
        let root = self.count.sqrt();
        let shift = root * self.error_sum / (Self::SHRINKAGE * (self.count + Self::COUNT_OFFSET));
        let log_step = (self.initial_log_step + shift).max(-Self::MAX_LOG_STEP).min(self.max_log_step);
        self.averaged_log_step += (log_step - self.averaged_log_step) / (root * root.sqrt());
        exp(log_step)
    }

    pub fn compute_averaged_step_size(&self) -> f64 {
        exp(self.averaged_log_step)
    }

    /// Whether the averaged step size is within 1 % of its maximum.
    pub fn is_saturated(&self) -> bool {
        self.averaged_log_step > self.max_log_step - 0.01
    }
}

/// The iterations after which the metric is estimated: `last_end`, half of it, a quarter, and so on.
#[derive(Clone, Copy, Debug)]
pub(super) struct WindowSchedule {
    pub last_end: u32,
    min_end: u32,
}

impl WindowSchedule {
    /// No window ends before iteration `min_end`. The last iterations of warm-up adapt the step size alone.
    pub fn new(warmup: u32, min_end: u32) -> Self {
        Self { last_end: warmup - (warmup / 6).max(warmup.div_ceil(2).min(50)), min_end }
    }

    pub fn is_window_end(self, iteration: u32) -> bool {
        let shift = iteration.leading_zeros().saturating_sub(self.last_end.leading_zeros());
        iteration >= self.min_end && self.last_end >> shift == iteration
    }
}

/// Welford's running mean and scatter of vectors, with cross terms for the leading `order` entries.
#[derive(Clone, Debug, PartialEq)]
struct RunningScatter {
    mean: Vec<f64>,
    deviation: Vec<f64>,
    diagonal: Vec<f64>,
    /// The lower triangle, row by row.
    triangle: Vec<f64>,
    order: usize,
}

impl RunningScatter {
    fn new(dimension: usize, order: usize) -> Self {
        let zeros = vec![0.0; dimension];
        let triangle = vec![0.0; order * (order + 1) / 2];
        Self { mean: zeros.clone(), deviation: zeros.clone(), diagonal: zeros, triangle, order }
    }

    /// `count` includes `values`.
    fn add_vector(&mut self, values: &[f64], count: f64) {
        let (mean_weight, weight) = (1.0 / count, (count - 1.0) / count);
        let entries = self.mean.iter_mut().zip(&mut self.deviation).zip(&mut self.diagonal);
        for (((mean, deviation), diagonal), value) in entries.zip(values) {
            *deviation = value - *mean;
            *mean += *deviation * mean_weight;
            *diagonal += weight * *deviation * *deviation;
        }
        for row in 0..self.order {
            let factor = weight * self.deviation[row];
            let entries = self.triangle[row * (row + 1) / 2..][..=row].iter_mut();
            entries.zip(&self.deviation).for_each(|(entry, deviation)| *entry += factor * deviation);
        }
    }

    /// The scatter of the leading entries after multiplying each by its `factor`, with a ridge that bounds its
    /// condition number.
    fn compute_scaled_scatter(&self, factor: &dyn Fn(usize) -> f64) -> DMatrix<f64> {
        const RIDGE: f64 = 1e-7;
        DMatrix::from_fn(self.order, self.order, |i, j| {
            let (row, column) = (i.max(j), i.min(j));
            let entry = self.triangle[row * (row + 1) / 2 + column] * factor(row) * factor(column);
            if row == column { entry * (1.0 + RIDGE) } else { entry }
        })
    }
}

/// Estimates the covariance Σ that solves Σ cov(gradient) Σ = cov(position), which minimizes the Fisher divergence from
/// a Gaussian. For a Gaussian target it is exact however little of it the draws have explored.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct MetricAdaptation {
    count: usize,
    /// The number of draws that differ from the one before.
    move_count: usize,
    positions: RunningScatter,
    gradients: RunningScatter,
}

impl MetricAdaptation {
    const MIN_MOVE_COUNT: usize = 3;

    pub fn new(dimension: usize, dense_order: usize) -> Self {
        let scatter = RunningScatter::new(dimension, dense_order);
        Self { count: 0, move_count: 0, positions: scatter.clone(), gradients: scatter }
    }

    pub fn add_point(&mut self, point: &Point, has_moved: bool) {
        self.count += 1;
        self.move_count += usize::from(has_moved);
        self.positions.add_vector(point.position(), self.count as f64);
        self.gradients.add_vector(point.gradient(), self.count as f64);
    }

    /// The metric for the draws so far, which are then discarded, or `None` if too few of them are distinct.
    pub fn take_metric(&mut self, kind: MetricKind) -> Option<Metric> {
        let order = self.positions.order;
        let window = std::mem::replace(self, Self::new(self.positions.mean.len(), order));
        let compute_scale = |(&position, &gradient): (&f64, &f64)| {
            // A log density that is linear throughout the window has a constant gradient.
            let variance = if gradient > 0.0 { (position / gradient).sqrt() } else { position / window.count as f64 };
            variance.sqrt()
        };
        let scales: Vec<f64> =
            window.positions.diagonal.iter().zip(&window.gradients.diagonal).map(compute_scale).collect();
        if window.move_count < Self::MIN_MOVE_COUNT || !scales.iter().all(|scale| scale.is_normal()) {
            return None;
        }
        let has_enough_draws = order > 0 && window.move_count > 2 * order + 2;
        Some(Metric::from_estimate(
            kind,
            &scales,
            has_enough_draws.then(|| window.estimate_covariance(&scales)).flatten(),
        ))
    }

    /// With cov(gradient) = G Gᵀ, Σ = G⁻ᵀ (Gᵀ cov(position) G)^½ G⁻¹, in coordinates divided by `scales`.
    fn estimate_covariance(&self, scales: &[f64]) -> Option<DMatrix<f64>> {
        let positions = self.positions.compute_scaled_scatter(&|index| 1.0 / scales[index]);
        let (values, vectors) = decompose_positive_definite(self.gradients.compute_scaled_scatter(&|i| scales[i]))?;
        let root = scale_columns(&vectors, &|column| values[column].sqrt());
        let inverse_root = scale_columns(&vectors, &|column| 1.0 / values[column].sqrt());
        let (values, vectors) = decompose_positive_definite(root.tr_mul(&positions.tr_mul(&root)))?;
        let factor = scale_columns(&vectors, &|column| values[column].sqrt().sqrt()).tr_mul(&inverse_root.transpose());
        Some(factor.tr_mul(&factor))
    }
}

fn scale_columns(matrix: &DMatrix<f64>, factor: &dyn Fn(usize) -> f64) -> DMatrix<f64> {
    DMatrix::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[(row, column)] * factor(column))
}
