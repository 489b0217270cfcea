//! `fit` for the latent-variable models.

use bayescope::iterative::{Iterative, Run, Summary};
use bayescope::latent::{
    Corpus, CountMatrix, HmmAlgorithm, HmmInference, HmmModel, LdaAlgorithm, LdaInference, LdaModel, MAX_COLUMNS,
    NmfInference, NmfModel, PpcaData, PpcaInference, PpcaModel, Start, TensorData, TensorInference, TensorModel,
    check_matrix_shape,
};
use bayescope::plain::{Names, Plain, Value};
use bayescope_schema::MAX_ROWS;
use wasm_bindgen::JsValue;

use super::options::read_optional_choice;
use super::run::DynamicRun;
use crate::data::Data;
use crate::input::{Field, Result};

/// The first of each is the default.
const STARTS: [Start; 3] = [Start::Pilot, Start::Guided, Start::Random];
const HMM_ALGORITHMS: [HmmAlgorithm; 2] = [HmmAlgorithm::Structured, HmmAlgorithm::MeanField];
const LDA_ALGORITHMS: [LdaAlgorithm; 2] = [LdaAlgorithm::Variational, LdaAlgorithm::CollapsedGibbs];
static START_NAMES: Names = &[STARTS[0].name(), STARTS[1].name(), STARTS[2].name()];
static HMM_ALGORITHM_NAMES: Names = &[HMM_ALGORITHMS[0].name(), HMM_ALGORITHMS[1].name()];
static LDA_ALGORITHM_NAMES: Names = &[LDA_ALGORITHMS[0].name(), LDA_ALGORITHMS[1].name()];
static VARIATIONAL_ONLY: Names = &["variational"];

/// The index of the algorithm in `algorithm_names`, and the start.
fn read_options(options: &Field, algorithm_names: Names) -> Result<(usize, Start)> {
    options.check_keys(&["algorithm", "seed", "start"])?;
    let algorithm_index = read_optional_choice(options, "algorithm", algorithm_names)?;
    Ok((algorithm_index, STARTS[read_optional_choice(options, "start", START_NAMES)?]))
}

/// Copies any number of columns, after checking their size.
fn read_matrix(data: JsValue) -> Result<Vec<Vec<f64>>> {
    let field = Field::new("data", data.clone());
    let column_count = field.read_length("columns", MAX_COLUMNS)?;
    let row_count = if column_count == 0 { 0 } else { field.item(0).read_length("numbers", MAX_ROWS)? };
    check_matrix_shape(row_count, column_count)?;
    Data::new(data, column_count)?.copy_columns()
}

pub fn create_hmm_run(model: &Field, data: JsValue, options: &Field, seed: u32) -> Result<Box<dyn DynamicRun>> {
    let model = HmmModel::read(model)?;
    let (algorithm_index, start) = read_options(options, HMM_ALGORITHM_NAMES)?;
    let points = model.points(Data::new(data, model.mixture().dimension())?.copy_columns()?)?;
    Ok(Box::new(Run::new(HmmInference::new(&model, &points, HMM_ALGORITHMS[algorithm_index], start)?, seed)?))
}

pub fn create_ppca_run(model: &Field, data: JsValue, options: &Field, seed: u32) -> Result<Box<dyn DynamicRun>> {
    let model = PpcaModel::read(model)?;
    let (_, start) = read_options(options, VARIATIONAL_ONLY)?;
    let data = PpcaData::new(&read_matrix(data)?)?;
    Ok(Box::new(Run::new(PpcaInference::new(&model, &data, start)?, seed)?))
}

pub fn create_nmf_run(model: &Field, data: JsValue, options: &Field, seed: u32) -> Result<Box<dyn DynamicRun>> {
    let model = NmfModel::read(model)?;
    let (_, start) = read_options(options, VARIATIONAL_ONLY)?;
    let data = CountMatrix::new(&read_matrix(data)?)?;
    Ok(Box::new(Run::new(NmfInference::new(&model, &data, start)?, seed)?))
}

pub fn create_lda_run(model: &Field, data: JsValue, options: &Field, seed: u32) -> Result<Box<dyn DynamicRun>> {
    let model = LdaModel::read(model)?;
    let (algorithm_index, start) = read_options(options, LDA_ALGORITHM_NAMES)?;
    let corpus = Corpus::new(&Data::new(data, 2)?.copy_columns()?, model.vocabulary_size())?;
    Ok(Box::new(Run::new(LdaInference::new(&model, &corpus, LDA_ALGORITHMS[algorithm_index], start)?, seed)?))
}

pub fn create_tensor_run(model: &Field, data: JsValue, options: &Field, seed: u32) -> Result<Box<dyn DynamicRun>> {
    let model = TensorModel::read(model)?;
    let (_, start) = read_options(options, VARIATIONAL_ONLY)?;
    let data = TensorData::new(&Data::new(data, 4)?.copy_columns()?)?;
    Ok(Box::new(Run::new(TensorInference::new(&model, &data, start)?, seed)?))
}

fn summarize_run<I: Iterative>(run: &Run<I>) -> Value {
    Value::Object(run.inference().summarize(run.state()).to_properties())
}

/// Implements [`DynamicRun`] for the run of `$inference`, with any further `$method`s.
macro_rules! implement_run {
    ($inference:ty $(, $method:item)*) => {
        impl DynamicRun for Run<$inference> {
            fn step(&mut self) -> Result<()> {
                Ok(Run::step(self)?)
            }

            fn summarize(&self) -> Result<Value> {
                Ok(summarize_run(self))
            }

            $($method)*
        }
    };
}

implement_run!(PpcaInference);
implement_run!(NmfInference);
implement_run!(
    LdaInference,
    fn compute_labels(&self) -> Option<Vec<u8>> {
        Some(self.state().compute_labels())
    }
);
implement_run!(
    TensorInference,
    fn predict(&self, indices: JsValue) -> Option<Result<Vec<f64>>> {
        Some(read_indices(indices).and_then(|columns| Ok(self.state().predict(&columns)?)))
    }
);

fn read_indices(indices: JsValue) -> Result<Vec<Vec<f64>>> {
    let indices = Field::new("indices", indices);
    (0..indices.read_length("columns", 3)?).map(|index| indices.item(index).read_numbers(MAX_ROWS)).collect()
}

impl DynamicRun for Run<HmmInference> {
    fn step(&mut self) -> Result<()> {
        Ok(Run::step(self)?)
    }

    fn summarize(&self) -> Result<Value> {
        self.state().check_representable()?;
        Ok(summarize_run(self))
    }

    fn compute_labels(&self) -> Option<Vec<u8>> {
        Some(self.state().probabilities.compute_labels())
    }

    fn compute_probabilities(&self) -> Option<Vec<Vec<f64>>> {
        Some(self.state().probabilities.to_columns())
    }

    fn forecast(&self, horizon: f64) -> Option<Result<Value>> {
        let mixtures = self.state().check_representable().and_then(|()| self.state().forecast(horizon));
        Some(mixtures.map(|mixtures| Value::List(mixtures.iter().map(Plain::to_value).collect())).map_err(Into::into))
    }
}
