//! A step's results, as the plain object that the element's `results()` returns.

use bayescope::plain::Value;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::data::dataset::Dataset;
use crate::message::Message;
use crate::typed_array::Float64Buffer;

#[derive(Default)]
pub struct Results(pub Vec<(&'static str, ResultValue)>);

/// One result for each of a range of rows, such as a cluster number or a probability. NaN is a blank cell.
pub struct ResultColumn {
    pub name: Message,
    pub values: Vec<f64>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum ResultValue {
    Tag(&'static str),
    Number(f64),
    Numbers(Vec<f64>),
    Columns(Vec<Float64Buffer>),
    /// Messages that the front end translates.
    Messages(Vec<Message>),
    Plain(Value),
    List(Vec<ResultValue>),
    Object(Results),
}

impl ResultValue {
    /// The first `row_count` points.
    pub fn from_dataset(data: &Dataset, row_count: usize) -> Self {
        Self::Columns(data.columns.iter().map(|column| Float64Buffer(column[..row_count].to_vec())).collect())
    }
}

impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Results", self.0.len())?;
        for (name, field) in &self.0 {
            object.serialize_field(name, field)?;
        }
        object.end()
    }
}
