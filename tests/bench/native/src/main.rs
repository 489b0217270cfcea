//! The benchmark's native runner. It trusts its requests, which come from `tests/bench/runners.ts`. Given an
//! argument, it instead measures that `PosteriorTask` and exits.

mod json;
mod plain_densities;
mod with_bayescope;
mod with_nuts_rs;
mod with_rv;

use std::collections::HashMap;
use std::time::Instant;

use serde_json::{Value, json};

use crate::json::read_field;

/// One implementation's code and input for one job.
trait Workload {
    /// The timed operation.
    fn run(&mut self);
    /// The result of the last run, as the numbers that implementations must agree on.
    fn output(&self) -> Vec<f64>;
}

/// A tuple of the state, the `run` function and the `output` function.
impl<S, W: FnMut(&mut S), A: Fn(&S) -> Vec<f64>> Workload for (S, W, A) {
    fn run(&mut self) {
        self.1(&mut self.0);
    }

    fn output(&self) -> Vec<f64> {
        self.2(&self.0)
    }
}

fn create_workload<S: 'static>(
    state: S,
    run: impl FnMut(&mut S) + 'static,
    output: impl Fn(&S) -> Vec<f64> + 'static,
) -> Box<dyn Workload> {
    Box::new((state, run, output))
}

/// The task's file, and its columns if it has any.
fn read_input(task: &Value) -> (Vec<u8>, Vec<Vec<f64>>) {
    let bytes = task["file"].as_str().map(|file| std::fs::read(file).unwrap()).unwrap_or_default();
    let columns = task["columnCount"].as_u64().map_or(Vec::new(), |count| {
        let decode_column = |bytes: &[u8]| bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect();
        bytes.chunks(bytes.len() / count as usize).map(decode_column).collect()
    });
    (bytes, columns)
}

fn prepare_workload(implementation: &str, task: &Value) -> Box<dyn Workload> {
    let (bytes, columns) = read_input(task);
    if implementation == "rv" {
        with_rv::prepare_collapsed_gibbs(&task["model"], columns)
    } else {
        with_bayescope::prepare_workload(task, columns, bytes)
    }
}

fn measure_milliseconds(workload: &mut dyn Workload, repetitions: usize) -> f64 {
    let start = Instant::now();
    for _ in 0..repetitions {
        workload.run();
    }
    1000.0 * start.elapsed().as_secs_f64()
}

fn main() {
    if let Some(argument) = std::env::args().nth(1) {
        let task = serde_json::from_str(&argument).unwrap();
        return println!("{}", with_nuts_rs::measure_posterior(&task, &read_input(&task).1));
    }
    let mut workloads = HashMap::new();
    for line in std::io::stdin().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let implementation: String = read_field(&request, "implementation");
        if let Some(task) = request.get("task") {
            let mut workload = prepare_workload(&implementation, task);
            measure_milliseconds(&mut *workload, read_field(task, "warmupCount"));
            println!("{}", json!(workload.output()));
            workloads.insert(implementation, workload);
        } else {
            let workload = workloads.get_mut(&implementation).unwrap();
            println!("{}", measure_milliseconds(workload.as_mut(), read_field(&request, "repetitions")));
        }
    }
}
