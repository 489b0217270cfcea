//! The components' paths through time, in a scale, order and orientation that the model itself does not identify.

use bayescope::latent::{MAX_STATES, TensorAxis, TensorInference, TensorState};
use bayescope_scene::iterative::{Checkpoint, Tracer};

use crate::latent::Restarted;
use crate::ranking::sort_indices;

/// It is fixed at the end of the precomputed run, so that it is the same at every step.
#[derive(Clone, Copy, Default)]
pub struct Orientation {
    /// For each component as it is numbered on the page, its index in the run. The largest is first.
    order: [u8; MAX_STATES],
    /// By index in the run: whether the path is negated, so that it ends above its start.
    is_negated: [bool; MAX_STATES],
}

/// A time factor times the root mean squares of its row and column factors: the typical size of the component's term.
pub struct Path {
    pub means: Vec<f64>,
    pub deviations: Vec<f64>,
}

pub fn compute_root_mean_square(values: &[f64]) -> f64 {
    (values.iter().map(|value| value * value).sum::<f64>() / values.len().max(1) as f64).sqrt()
}

fn compute_unoriented_paths(state: &TensorState) -> Vec<Path> {
    let [rows, columns, times] = TensorAxis::ALL.map(|axis| state.compute_factor_means(axis));
    let create_path = |(component, variances): (usize, Vec<f64>)| {
        let scale = compute_root_mean_square(&rows[component]) * compute_root_mean_square(&columns[component]);
        Path {
            means: times[component].iter().map(|mean| scale * mean).collect(),
            deviations: variances.iter().map(|variance| scale * variance.max(0.0).sqrt()).collect(),
        }
    };
    state.compute_factor_variances(TensorAxis::Time).into_iter().enumerate().map(create_path).collect()
}

/// In the order of the page.
pub fn compute_paths(checkpoint: &Checkpoint<TensorTracer>) -> Vec<Path> {
    let (paths, Orientation { order, is_negated }) =
        (compute_unoriented_paths(&checkpoint.state), checkpoint.annotation);
    let orient = |&index: &u8| {
        let (path, sign) = (&paths[usize::from(index)], if is_negated[usize::from(index)] { -1.0 } else { 1.0 });
        Path { means: path.means.iter().map(|mean| sign * mean).collect(), deviations: path.deviations.clone() }
    };
    order[..paths.len()].iter().map(orient).collect()
}

#[derive(Clone)]
pub struct TensorTracer;

impl Tracer for TensorTracer {
    type Inference = Restarted<TensorInference>;
    type Record = f64;
    type Annotation = Orientation;

    fn record(&mut self, state: &TensorState, _: bool) -> f64 {
        state.elbo
    }

    fn annotate_precomputed(&self, state: &TensorState) -> Orientation {
        let paths = compute_unoriented_paths(state);
        let keys: Vec<f64> = paths.iter().map(|path| -compute_root_mean_square(&path.means)).collect();
        let mut orientation = Orientation { order: sort_indices(&keys), ..Orientation::default() };
        for (is_negated, path) in orientation.is_negated.iter_mut().zip(&paths) {
            *is_negated = path.means.last() < path.means.first();
        }
        orientation
    }
}
