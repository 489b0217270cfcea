//! The workload for each task kind, through Bayescope's crates.

use std::hint::black_box;

use bayescope::mixture::{Algorithm, MixtureModel, Run, Start};
use bayescope::plain::{Field, Plain};
use bayescope::{Distribution, Model, Univariate};
use bayescope_grid::{Axis, Curve, Grid, Polyline, Surface, contours};
use bayescope_table::{Options, Values};
use serde_json::{Value, json};

use crate::json::{flatten_numbers, read_field};
use crate::{Workload, create_workload};

pub fn prepare_workload(task: &Value, columns: Vec<Vec<f64>>, bytes: Vec<u8>) -> Box<dyn Workload> {
    let read_axis = |name| read_field::<Option<_>>(task, name).map(|(min, max, count)| Axis::new(min, max, count));
    match task["kind"].as_str().unwrap() {
        "update" => {
            let model: Model = read_field(task, "model");
            create_stateless_workload(
                move || model.update(&as_slices(&columns)).unwrap(),
                |update| flatten_numbers(&json!(update.posterior)),
            )
        }
        "fit" => prepare_fit(task, columns),
        "grid" => prepare_density_grid(task, read_axis("x").unwrap(), read_axis("y")),
        "log-density" => {
            let distribution: Distribution = read_field(task, "distribution");
            let point: Vec<f64> = read_field(task, "point");
            create_stateless_workload(
                move || distribution.log_density(black_box(&point)).unwrap(),
                |&value| vec![value],
            )
        }
        "contours" => {
            let grid = Grid { x: read_axis("x").unwrap(), y: read_axis("y").unwrap() };
            let levels: Vec<f64> = read_field(task, "levels");
            create_stateless_workload(
                move || contours(&columns[0], grid, &levels).unwrap(),
                |levels| levels.iter().map(|lines| lines.iter().map(measure_polyline).sum()).collect(),
            )
        }
        "table" => create_stateless_workload(
            move || bayescope_table::read(&bytes, &Options::default(), &mut |_| {}).unwrap(),
            |table| table.columns.iter().map(|column| sum_column(&column.values)).collect(),
        ),
        other => panic!("unknown task kind {other:?}"),
    }
}

/// Creates a workload from `compute`, which returns its complete result on each call.
fn create_stateless_workload<T: 'static>(
    compute: impl Fn() -> T + 'static,
    output: fn(&T) -> Vec<f64>,
) -> Box<dyn Workload> {
    create_workload(None, move |result| *result = Some(compute()), move |result| output(result.as_ref().unwrap()))
}

fn as_slices(columns: &[Vec<f64>]) -> Vec<&[f64]> {
    columns.iter().map(Vec::as_slice).collect()
}

fn prepare_fit(task: &Value, mut columns: Vec<Vec<f64>>) -> Box<dyn Workload> {
    let labels: Vec<u8> = columns.pop().unwrap().iter().map(|&label| label as u8).collect();
    let model = MixtureModel::read(&Field::<Option<&Value>>::new("model", &task["model"])).unwrap();
    let algorithm = match task["algorithm"].as_str().unwrap() {
        "variational" => Algorithm::Variational,
        "gibbs" => Algorithm::Gibbs,
        _ => Algorithm::CollapsedGibbs,
    };
    let run = Run::new(&model, &model.points(columns).unwrap(), algorithm, 1, Start::Labels(&labels)).unwrap();
    // The mean of a cluster's predictive equals the posterior mean of its rate or mean vector.
    let compute_mean = |predictive: &Distribution| match predictive {
        Distribution::NegativeBinomial(predictive) => vec![predictive.expectation().unwrap()],
        Distribution::MvStudentT(predictive) => predictive.mean().to_vec(),
        other => panic!("a cluster's predictive must be negative-binomial or mv-student-t, but is {other:?}"),
    };
    create_workload(
        run,
        |run| run.step().unwrap(),
        move |run| run.state().posterior.predictive().components().iter().flat_map(compute_mean).collect(),
    )
}

fn prepare_density_grid(task: &Value, x: Axis, y: Option<Axis>) -> Box<dyn Workload> {
    let distribution: Distribution = read_field(task, "distribution");
    let stride = read_field(task, "stride");
    create_workload(
        vec![0.0; x.count * y.map_or(1, |y| y.count)],
        move |out| match y {
            Some(y) => distribution.fill_rows(x, &y.points(), out),
            None => distribution.fill_curve(x, out),
        },
        move |out| out.iter().copied().step_by(stride).collect(),
    )
}

fn measure_polyline(line: &Polyline) -> f64 {
    line.as_chunks::<2>().0.windows(2).map(|ends| (ends[1][0] - ends[0][0]).hypot(ends[1][1] - ends[0][1])).sum()
}

fn sum_column(values: &Values) -> f64 {
    let Values::Numbers(numbers) = values else { panic!("the column was read as text") };
    numbers.iter().sum()
}
