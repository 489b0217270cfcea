//! The numbers that a scene exports. Scores and loadings are in the principal axes that the figure shows.

use std::ops::Range;

use bayescope::latent::{PpcaModel, PpcaState};
use bayescope::plain::Plain;
use bayescope_scene::Message;
use bayescope_scene::results::{ResultColumn, ResultValue, Results};

use super::estimate::{Axes, Estimate};
use super::table::Table;
use crate::matrix::factors::to_result_columns;

/// `reconstruction` is in the data's units. The model's cell is (value − its column's center) / its column's scale.
pub fn create_results(model: &PpcaModel, state: &PpcaState, axes: &Axes, estimate: &Estimate) -> Results {
    let table = &estimate.table;
    let mut reconstruction = state.compute_reconstruction();
    for (column, scale) in reconstruction.iter_mut().zip(&table.scales) {
        for value in column {
            *value = scale.to_data_units(*value);
        }
    }
    let mut fields = vec![
        ("model", ResultValue::Plain(model.to_value())),
        ("data", ResultValue::from_dataset(&table.data, table.data.row_count())),
        ("centers", ResultValue::Numbers(table.scales.iter().map(|scale| scale.center).collect())),
        ("scales", ResultValue::Numbers(table.scales.iter().map(|scale| scale.scale).collect())),
        ("iteration", ResultValue::Number(state.iteration.into())),
        ("elbo", ResultValue::Number(state.elbo)),
        ("noise", ResultValue::Plain(state.noise().to_value())),
        ("means", ResultValue::Numbers(state.compute_means())),
        ("loadings", to_result_columns(axes.rotate_columns(&state.compute_loadings()))),
        ("latent", to_result_columns(axes.rotate_columns(&state.compute_latent()))),
        ("reconstruction", to_result_columns(reconstruction)),
    ];
    if let Some(score) = estimate.score_erased_cells() {
        let numbers = [
            ("cellCount", score.cell_count),
            ("error", score.model_error),
            ("columnMeanError", score.column_mean_error),
            ("coverage", score.coverage),
        ];
        let object = Results(numbers.map(|(name, number)| (name, ResultValue::Number(number))).into());
        fields.push(("erased", ResultValue::Object(object)));
    }
    Results(fields)
}

/// The scores, and then for each incomplete column its filled-in values and their standard deviations.
pub fn create_row_results(
    model: &PpcaModel,
    state: &PpcaState,
    axes: &Axes,
    table: &Table,
    rows: Range<usize>,
) -> Vec<ResultColumn> {
    let create_score_column = |axis: usize| ResultColumn {
        name: Message::numbers("result.score", &[axis as f64 + 1.0]),
        values: rows.clone().map(|row| axes.project_latent(axis, state.latent_mean(row))).collect(),
    };
    let mut results: Vec<ResultColumn> = (0..model.component_count()).map(create_score_column).collect();
    // A column without any value has no center or scale of its own, so it is left out.
    let is_incomplete = |&column: &usize| (1..table.data.row_count()).contains(&table.scales[column].count);
    let incomplete_columns: Vec<usize> = (0..table.column_count()).filter(is_incomplete).collect();
    for &column in &incomplete_columns {
        for key in ["result.filled-in", "result.deviation"] {
            results.push(ResultColumn {
                name: Message::new(key).with_argument(table.data.names[column].clone()),
                values: Vec::new(),
            });
        }
    }
    for row in rows {
        let slot = table.slot_rows.iter().position(|&slot_row| slot_row == row);
        let mut posterior = None;
        for (&column, pair) in incomplete_columns.iter().zip(results[model.component_count()..].chunks_mut(2)) {
            let (mut value, mut deviation) = (table.data.columns[column][row], f64::NAN);
            if value.is_nan() || slot.is_some_and(|slot| table.is_unobserved(slot, column)) {
                let posterior = posterior.get_or_insert_with(|| state.compute_row_posterior(row));
                value = table.scales[column].to_data_units(posterior.means[column]);
                deviation = table.scales[column].scale * posterior.variances[column].sqrt();
            }
            pair[0].values.push(value);
            pair[1].values.push(deviation);
        }
    }
    results
}
