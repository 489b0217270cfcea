//! `fit` for the mixtures.

use bayescope::check;
use bayescope::iterative::Summary;
use bayescope::mixture::{Algorithm, MixtureModel, Run, Start};
use bayescope::plain::{Plain, Value};
use bayescope_schema::MAX_ROWS;
use wasm_bindgen::JsValue;

use super::options::read_optional_choice;
use super::run::DynamicRun;
use crate::data::Data;
use crate::input::{Field, Result};

/// The first of each is the default.
const ALGORITHMS: [Algorithm; 3] = [Algorithm::Variational, Algorithm::Gibbs, Algorithm::CollapsedGibbs];
const STARTS: [Start; 3] = [Start::Spread, Start::Random, Start::Whitened];
static ALGORITHM_NAMES: [&str; 3] = [ALGORITHMS[0].name(), ALGORITHMS[1].name(), ALGORITHMS[2].name()];
static START_NAMES: [&str; 3] = [STARTS[0].name(), STARTS[1].name(), STARTS[2].name()];

pub fn create_run(model: &Field, data: JsValue, options: &Field, seed: u32) -> Result<Box<dyn DynamicRun>> {
    let model = MixtureModel::read(model)?;
    options.check_keys(&["algorithm", "seed", "labels", "start"])?;
    let algorithm = ALGORITHMS[read_optional_choice(options, "algorithm", &ALGORITHM_NAMES)?];
    let start = STARTS[read_optional_choice(options, "start", &START_NAMES)?];
    let labels = options.get("labels")?.into_optional().map(|labels| read_labels(&labels, &model)).transpose()?;
    if let (Some(_), Some(start)) = (&labels, options.get("start")?.into_optional()) {
        return Err(start.must_be("left out when labels are given"));
    }
    let points = model.points(Data::new(data, model.dimension())?.copy_columns()?)?;
    if let Some(labels) = &labels {
        check::length("options.labels", labels.len(), points.len())?;
    }
    Ok(Box::new(Run::new(&model, &points, algorithm, seed, labels.as_deref().map_or(start, Start::Labels))?))
}

impl DynamicRun for Run {
    fn step(&mut self) -> Result<()> {
        Ok(Run::step(self)?)
    }

    fn summarize(&self) -> Result<Value> {
        let summary = self.summary();
        summary.check_representable()?;
        Ok(Value::Object(summary.to_properties()))
    }

    fn compute_labels(&self) -> Option<Vec<u8>> {
        Some(self.labels().to_vec())
    }

    fn compute_probabilities(&self) -> Option<Vec<Vec<f64>>> {
        Some(self.probabilities())
    }
}

fn read_labels(labels: &Field, model: &MixtureModel) -> Result<Vec<u8>> {
    let last = model.cluster_count() as f64 - 1.0;
    let label = |(row, number): (usize, f64)| match check::integer("options.labels", number, last) {
        Ok(label) => Ok(label as u8),
        Err(error) => Err(error.at_row(row).into()),
    };
    labels.read_numbers(MAX_ROWS)?.into_iter().enumerate().map(label).collect()
}
