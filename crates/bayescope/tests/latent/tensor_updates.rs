//! A tensor's updates equal their sums over single cells, whichever axes its passes sum along and however it is stored.

use bayescope::Rng;
use bayescope::iterative::Run;
use bayescope::latent::{Start, TensorAxis, TensorData, TensorInference, TensorModel, TensorState};

use crate::simulation::{Columns, TensorDesign, sample_tensor};
use crate::support::assert_close;

/// Calls `check` with the cells, the model and two consecutive states, for each shortest axis and density.
fn check_steps(component_count: usize, check: impl Fn(&Columns, &TensorModel, [&TensorState; 2])) {
    for shape in [[5, 9, 12], [11, 6, 9], [9, 10, 5]] {
        for observed_fraction in [0.15, 0.5, 0.9] {
            let design = TensorDesign { shape, rank: 2, factor_mean: 0.5, noise: 0.3, observed_fraction };
            let [mut columns, _] = sample_tensor(&design, &mut Rng::new(1, 96, 0));
            // The first cells are observed twice, and the last index of each axis has no cell.
            for column in &mut columns {
                column.extend_from_within(..10);
            }
            let data = TensorData::with_shape(&columns, shape.map(|length| length + 1)).unwrap();
            assert_eq!(data.shape(), shape.map(|length| length + 1));
            let model = TensorModel::from_data(&data, component_count).unwrap();
            let mut run = Run::new(TensorInference::new(&model, &data, Start::Random).unwrap(), 1).unwrap();
            let previous = run.state().clone();
            run.step().unwrap();
            check(&columns, &model, [&previous, run.state()]);
        }
    }
}

fn get_indices(columns: &Columns, cell: usize) -> [usize; 3] {
    [0, 1, 2].map(|axis| columns[axis][cell] as usize)
}

#[test]
fn the_noise_rate_sums_the_squared_residuals_of_cells() {
    for component_count in [1, 2, 3, 5, 6, 9, 16] {
        check_steps(component_count, |columns, model, [_, state]| {
            let compute_squared_residual = |(cell, value): (usize, &f64)| {
                let indices = get_indices(columns, cell);
                (value - state.predict_mean(indices)).powi(2) + state.predict_variance(indices).unwrap()
                    - 1.0 / state.noise.mean()
            };
            let sum: f64 = columns[3].iter().enumerate().map(compute_squared_residual).sum();
            assert_close(state.noise.rate(), model.noise_prior().rate() + 0.5 * sum, 1e-10);
        });
    }
}

#[test]
fn rank_one_rows_and_columns_add_their_cells_to_the_prior() {
    check_steps(1, |columns, _, [previous, state]| {
        let get_moments = |state: &TensorState, axis: usize, index: usize| {
            let axis = TensorAxis::ALL[axis];
            (state.compute_factor_means(axis)[0][index], state.compute_factor_variances(axis)[0][index])
        };
        // U is updated from the previous V, and V from the new U.
        for (axis, other_state) in [(0, previous), (1, state)] {
            let get_natural_parameters = |index| {
                let (mean, variance) = get_moments(state, axis, index);
                [1.0 / variance, mean / variance]
            };
            let length = state.shape()[axis];
            // An index without cells has the prior's parameters.
            let mut expected = vec![get_natural_parameters(length - 1); length];
            for (cell, value) in columns[3].iter().enumerate() {
                let indices = get_indices(columns, cell);
                let (other, other_variance) = get_moments(other_state, 1 - axis, indices[1 - axis]);
                let (time, time_variance) = get_moments(previous, 2, indices[2]);
                let [precision, shift] = &mut expected[indices[axis]];
                *precision += previous.noise.mean() * (other * other + other_variance) * (time * time + time_variance);
                *shift += previous.noise.mean() * value * other * time;
            }
            for (index, expected) in expected.into_iter().enumerate() {
                for (actual, expected) in get_natural_parameters(index).into_iter().zip(expected) {
                    assert_close(actual, expected, 1e-9);
                }
            }
        }
    });
}
