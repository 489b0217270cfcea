//! The axes of a long table, and the cell of each of its records.

use bayescope_scene::{Dataset, Message};

use super::gapminder::find_label_keys;

pub const MAX_RECORDS: usize = 500_000;
pub const MAX_TIME_STEPS: usize = 5000;
pub const VALUE_COLUMN: usize = 3;
/// For simulated data, whose columns have no names.
const DEFAULT_NAMES: [&str; 4] = ["axis.row", "axis.column", "axis.time", "axis.value"];

/// A record is one row of the dataset: a row, a column, a time and a value.
pub struct Table {
    pub data: Dataset,
    /// Of the three axes, and then of the values.
    pub names: [Message; 4],
    /// The label of each index on each axis.
    pub labels: [Vec<Message>; 3],
    /// For each record, its index on each axis.
    cells: Vec<[u32; 3]>,
}

impl Table {
    /// A column without labels has an index for each of its distinct numbers, in ascending order.
    pub fn new(data: &Dataset) -> Result<Self, Message> {
        if data.row_count() > MAX_RECORDS {
            return Err(Message::numbers("problem.too-many-rows", &[MAX_RECORDS as f64]));
        }
        let (mut cells, mut labels) = (vec![[0; 3]; data.row_count()], <[Vec<Message>; 3]>::default());
        for (axis, labels) in labels.iter_mut().enumerate() {
            let (column, texts) = (&data.columns[axis], data.list_labels(axis));
            let mut numbers: Vec<f64> = (0..texts.len()).map(|index| index as f64).collect();
            if texts.is_empty() {
                numbers.clone_from(column);
                numbers.sort_unstable_by(f64::total_cmp);
                numbers.dedup();
            }
            *labels = match find_label_keys(data, axis) {
                Some(keys) => keys.iter().copied().map(Message::new).collect(),
                None if texts.is_empty() => {
                    numbers.iter().map(|&number| Message::numbers("precise", &[number])).collect()
                }
                None => texts.into_iter().map(Message::literal).collect(),
            };
            for (cell, value) in cells.iter_mut().zip(column) {
                cell[axis] = numbers.partition_point(|number| number < value) as u32;
            }
            // A link's inserted points are not checked against the labels.
            if cells.iter().any(|cell| cell[axis] as usize >= labels.len()) {
                return Err("problem.mismatch".into());
            }
            if labels.is_empty() {
                labels.push(Message::number(1.0));
            }
        }
        if labels[2].len() > MAX_TIME_STEPS {
            let error = Message::numbers("problem.too-many-times", &[labels[2].len() as f64, MAX_TIME_STEPS as f64]);
            return Err(error.with_argument(data.names[2].clone()));
        }
        let get_name = |column: usize| {
            Some(data.names[column].clone())
                .filter(|name| name.key != "axis.x-of")
                .unwrap_or(DEFAULT_NAMES[column].into())
        };
        Ok(Self { data: data.clone(), names: std::array::from_fn(get_name), labels, cells })
    }

    /// The numbers of rows, columns and time steps, each at least 1.
    pub fn shape(&self) -> [usize; 3] {
        self.labels.each_ref().map(Vec::len)
    }

    pub fn record_count(&self) -> usize {
        self.cells.len()
    }

    pub fn get_cell(&self, record: usize) -> [usize; 3] {
        self.cells[record].map(|index| index as usize)
    }

    /// Each record's value, which is NaN if it is missing.
    pub fn values(&self) -> &[f64] {
        &self.data.columns[VALUE_COLUMN]
    }
}
