//! Named columns of numbers, from any source.

use std::rc::Rc;

use bayescope_schema::{DataKind, DataSchema, MAX_CATEGORIES, MAX_MAGNITUDE, MAX_ROWS};

use crate::data::summary::Summary;
use crate::interval::Interval;
use crate::message::Message;
use crate::round;

/// Cloning shares the numbers.
#[derive(Clone)]
pub struct Dataset {
    pub names: Vec<Message>,
    /// The names of the values 0, 1, …, or empty if the values have none. Where [`DataSchema::has_column_labels`], it
    /// has one entry for each column instead: see [`Self::list_labels`].
    pub categories: Vec<Message>,
    pub columns: Rc<[Vec<f64>]>,
    /// What the user typed in place of a table.
    pub summary: Option<Rc<Summary>>,
}

impl Dataset {
    pub fn new(names: Vec<Message>, categories: Vec<Message>, columns: Vec<Vec<f64>>) -> Self {
        Self { names, categories, columns: columns.into(), summary: None }
    }

    /// A dataset with user-supplied column and category names.
    pub fn with_literal_names(names: &[String], categories: &[String], columns: Vec<Vec<f64>>) -> Self {
        let to_messages = |texts: &[String]| texts.iter().map(|text| Message::literal(text)).collect();
        Self::new(to_messages(names), to_messages(categories), columns)
    }

    /// Columns named x, or x₁, x₂, …, or x and y for a predictor and a response.
    pub(crate) fn with_default_names(columns: Vec<Vec<f64>>, schema: &DataSchema) -> Self {
        let get_name = |index: usize| {
            if columns.len() == 1 || schema.has_response {
                Message::new(if index == 0 { "axis.x" } else { "axis.y" })
            } else {
                Message::numbers("axis.x-of", &[index as f64 + 1.0])
            }
        };
        Self::new((0..columns.len()).map(get_name).collect(), Vec::new(), columns)
    }

    pub(crate) fn from_summary(summary: &Rc<Summary>, schema: &DataSchema) -> Self {
        let mut dataset = Self::with_default_names(summary.to_columns(), schema);
        dataset.summary = Some(summary.clone());
        if schema.kind == DataKind::Category {
            dataset.number_categories(summary.category_counts().len());
        }
        dataset
    }

    /// Names the categories 1 to `category_count`.
    pub(crate) fn number_categories(&mut self, category_count: usize) {
        self.categories = (1..=category_count).map(|number| Message::number(number as f64)).collect();
    }

    /// The typed sufficient statistic of observations that precede the rows.
    pub fn statistic(&self) -> Option<&Summary> {
        self.summary.as_deref().filter(|summary| summary.kind.is_statistic())
    }

    /// The number of observations that [`Self::location_and_scale`] describes, at most `usize::MAX`.
    pub fn observation_count(&self) -> usize {
        self.statistic().map_or(self.row_count(), |summary| summary.moments()[0] as usize)
    }

    pub fn row_count(&self) -> usize {
        self.columns.first().map_or(0, Vec::len)
    }

    pub fn column_slices(&self) -> Vec<&[f64]> {
        self.columns.iter().map(Vec::as_slice).collect()
    }

    pub fn point(&self, row: usize) -> Vec<f64> {
        point(&self.columns, row)
    }

    /// The interval from a column's minimum to its maximum.
    pub fn extent(&self, column: usize) -> Interval {
        Interval::from_values(&self.columns[column])
    }

    /// The values of each column that a plot should include.
    pub fn extents(&self) -> Vec<Interval> {
        let get_summary_extent =
            |column| self.summary.as_ref().map_or(Interval::EMPTY, |summary| summary.extent(column));
        (0..self.columns.len()).map(|column| self.extent(column).union(get_summary_extent(column))).collect()
    }

    /// A column's mean and standard deviation, for scaling a prior to the data's units. The deviation is
    /// never zero: for a constant column it is a tenth of the value, or else 1. With a typed statistic, both are its own.
    pub fn location_and_scale(&self, column: usize) -> (f64, f64) {
        let values = &self.columns[column];
        let [n, mean, scatter] = if let Some(summary) = self.statistic() {
            summary.moments()
        } else {
            let Some(&first) = values.first() else { return (0.0, 1.0) };
            let n = values.len() as f64;
            let mean = first + values.iter().map(|value| value - first).sum::<f64>() / n;
            [n, mean, values.iter().map(|value| (value - mean) * (value - mean)).sum()]
        };
        let deviation = (scatter / n).sqrt();
        let is_usable = |scale: &f64| *scale >= 1.0 / MAX_MAGNITUDE;
        (mean, [deviation, mean.abs() / 10.0].into_iter().find(is_usable).unwrap_or(1.0))
    }

    /// The mean point, rounded to a hundredth of each column's standard deviation.
    pub fn rounded_mean(&self) -> Vec<f64> {
        let round_mean = |(mean, scale): (f64, f64)| round::to_resolution(mean, scale / 100.0);
        (0..self.columns.len()).map(|column| round_mean(self.location_and_scale(column))).collect()
    }

    /// The square of each column's scale.
    pub fn variances(&self) -> Vec<f64> {
        (0..self.columns.len()).map(|column| self.location_and_scale(column).1).map(|scale| scale * scale).collect()
    }

    /// The name of the category `index`, or else the number.
    pub fn category_name(&self, index: usize) -> Message {
        self.categories.get(index).cloned().unwrap_or_else(|| Message::number(index as f64))
    }

    /// The labels that the values of `column` index, or none if it holds numbers. It applies where
    /// [`DataSchema::has_column_labels`].
    pub fn list_labels(&self, column: usize) -> Vec<&str> {
        let joined = self.categories.get(column).map_or("", Message::as_literal);
        joined.split_terminator('\n').collect()
    }

    pub(crate) fn validate(&self, schema: DataSchema) -> Result<(), Message> {
        if !(schema.min..=schema.max).contains(&self.columns.len()) || self.names.len() != self.columns.len() {
            return Err(Message::numbers("problem.columns", &[schema.min as f64, schema.max as f64]));
        }
        if self.row_count() > MAX_ROWS {
            return Err(Message::numbers("problem.too-many-rows", &[MAX_ROWS as f64]));
        }
        let max_category_count = if schema.has_column_labels() { self.columns.len() } else { MAX_CATEGORIES };
        if self.categories.len() > max_category_count
            || self.columns.iter().any(|column| column.len() != self.row_count())
        {
            return Err("problem.ragged".into());
        }
        for (index, (name, column)) in self.names.iter().zip(self.columns.iter()).enumerate() {
            let is_invalid = |value: &f64| {
                !(schema.allows_missing(index) && value.is_nan()) && schema.kind.check_values(&[*value]).is_err()
            };
            if let Some(row) = column.iter().position(is_invalid) {
                let (min, max) = schema.kind.limits();
                let key = if schema.kind == DataKind::Real { "problem.row-between" } else { "problem.row-whole" };
                return Err(Message::numbers(key, &[row as f64 + 1.0, min, max]).with_argument(name.clone()));
            }
        }
        for (index, column) in self.columns.iter().enumerate().filter(|_| schema.has_column_labels()) {
            let label_count = self.list_labels(index).len() as f64;
            let is_label = |value: &f64| (0.0..label_count).contains(value) && value.fract() == 0.0;
            if let Some(row) = column.iter().position(|value| label_count > 0.0 && !is_label(value)) {
                let error = Message::numbers("problem.row-whole", &[row as f64 + 1.0, 0.0, label_count - 1.0]);
                return Err(error.with_argument(self.names[index].clone()));
            }
        }
        Ok(())
    }
}

pub fn point(columns: &[Vec<f64>], row: usize) -> Vec<f64> {
    columns.iter().map(|column| column[row]).collect()
}
