//! Data that the user typed as a summary, in place of rows.

use bayescope::Rng;
use bayescope_schema::{DataKind, DataSchema, MAX_CATEGORIES, MAX_COUNT, MAX_MAGNITUDE, MAX_ROWS};
use serde::Serialize;

use crate::interval::Interval;
use crate::message::Message;
use crate::round;

/// The maximum number of observations that a sufficient statistic stands for.
const MAX_OBSERVATIONS: f64 = 1e12;
/// The maximum total of counts, which `f64` represents exactly.
const MAX_TOTAL: f64 = 1e15;
/// The random stream that orders the rows of a frequency table. Links depend on it.
const SHUFFLE_STREAM: u32 = 102;

/// What a summary's numbers are. Links store the discriminant, so append new kinds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum SummaryKind {
    /// No observations. The numbers are the least and greatest value to plot for each column.
    Empty,
    /// The number of trials, and of successes.
    Trials,
    /// The count of each category.
    Counts,
    /// The number of counts, and their sum.
    Total,
    /// The number of observations, their mean, and their standard deviation on n − 1 degrees of freedom.
    Moments,
    /// Pairs of a value and its frequency. They lose nothing, so they are expanded into rows.
    Frequencies,
}

impl SummaryKind {
    pub const ALL: [Self; 6] = [Self::Empty, Self::Trials, Self::Counts, Self::Total, Self::Moments, Self::Frequencies];

    pub fn id(self) -> &'static str {
        ["empty", "trials", "counts", "total", "moments", "frequencies"][self as usize]
    }

    /// Whether this kind can describe data of `schema`.
    pub(crate) fn fits(self, schema: DataSchema) -> bool {
        let has_matching_values = match self {
            Self::Empty => return true,
            Self::Trials => schema.kind == DataKind::Binary,
            Self::Counts => schema.kind == DataKind::Category,
            Self::Total => schema.kind == DataKind::Count,
            Self::Moments => schema.kind == DataKind::Real,
            Self::Frequencies => !schema.kind.is_categorical(),
        };
        has_matching_values && schema.min == 1 && !schema.has_column_labels()
    }

    /// Whether this is a sufficient statistic, whose observations have no rows.
    pub(crate) fn is_statistic(self) -> bool {
        !matches!(self, Self::Empty | Self::Frequencies)
    }
}

/// A validated summary.
#[derive(Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Summary {
    pub kind: SummaryKind,
    pub numbers: Vec<f64>,
}

impl Summary {
    pub(crate) fn new(kind: SummaryKind, numbers: &[f64], schema: DataSchema) -> Result<Self, Message> {
        let check_size = |n| check_integer("summary.n", n, 1.0, MAX_OBSERVATIONS);
        let (pairs, remainder) = numbers.as_chunks::<2>();
        match (kind, numbers) {
            _ if !kind.fits(schema) => return Err("problem.summary-kind".into()),
            (SummaryKind::Empty, _) if remainder.is_empty() && (schema.min..=schema.max).contains(&pairs.len()) => {
                numbers.iter().try_for_each(|&end| check_real("summary.value", end, -MAX_MAGNITUDE))?;
            }
            (SummaryKind::Trials, &[n, sum]) => {
                check_integer("summary.trials", n, 1.0, MAX_OBSERVATIONS)?;
                check_integer("summary.successes", sum, 0.0, n)?;
            }
            (SummaryKind::Counts, _) if (2..=MAX_CATEGORIES).contains(&numbers.len()) => {
                numbers.iter().try_for_each(|&count| check_integer("summary.count", count, 0.0, MAX_OBSERVATIONS))?;
            }
            (SummaryKind::Counts, _) => {
                return Err(Message::numbers("problem.summary-categories", &[MAX_CATEGORIES as f64]));
            }
            (SummaryKind::Total, &[n, sum]) => {
                check_size(n)?;
                check_integer("summary.sum", sum, 0.0, MAX_TOTAL.min(n * MAX_COUNT))?;
            }
            (SummaryKind::Moments, &[n, mean, sd]) => {
                check_size(n)?;
                check_real("summary.mean", mean, -MAX_MAGNITUDE)?;
                check_real("summary.sd", sd, 0.0)?;
            }
            (SummaryKind::Frequencies, _) if remainder.is_empty() => check_frequencies(pairs, schema.kind)?,
            _ => return Err("problem.mismatch".into()),
        }
        Ok(Self { kind, numbers: numbers.to_vec() })
    }

    /// No observations, plotted over `extents`. Those are rounded outward, so that a link reveals no former point.
    pub(crate) fn empty(extents: &[Interval]) -> Self {
        let mut numbers = Vec::new();
        for extent in extents {
            let extent = extent.to_axis_range();
            let step = round::up_to_nice_step(extent.width() / 10.0);
            for step_count in [(extent.min / step).floor(), (extent.max / step).ceil()] {
                let limits = Interval::from_center(0.0, MAX_MAGNITUDE);
                numbers.push(limits.clamp(round::to_resolution(step_count * step, step / 2.0)));
            }
        }
        Self { kind: SummaryKind::Empty, numbers }
    }

    pub(crate) fn column_count(&self) -> usize {
        if self.kind == SummaryKind::Empty { self.numbers.len() / 2 } else { 1 }
    }

    /// The rows: none, or those of a frequency table in a fixed random order, as the timeline assumes.
    pub(crate) fn to_columns(&self) -> Vec<Vec<f64>> {
        let mut columns = vec![Vec::new(); self.column_count()];
        if self.kind == SummaryKind::Frequencies {
            let rows = &mut columns[0];
            for &[value, frequency] in self.numbers.as_chunks::<2>().0 {
                rows.resize(rows.len() + frequency as usize, value);
            }
            let mut rng = Rng::new(0, SHUFFLE_STREAM, 0);
            for index in 1..rows.len() {
                rows.swap(index, (rng.bits() % (index as u64 + 1)) as usize);
            }
        }
        columns
    }

    /// The number, mean and sum of squared deviations of the observations that have no rows. The sum is 0 where the
    /// summary does not give it or no model reads it.
    pub fn moments(&self) -> [f64; 3] {
        match (self.kind, &self.numbers[..]) {
            (SummaryKind::Trials | SummaryKind::Total, &[n, sum]) => [n, sum / n, 0.0],
            (SummaryKind::Moments, &[n, mean, sd]) => [n, mean, (n - 1.0) * sd * sd],
            (SummaryKind::Counts, counts) => [counts.iter().sum(), 0.0, 0.0],
            _ => [0.0; 3],
        }
    }

    /// The count of each category, which is empty unless the observations are categories.
    pub fn category_counts(&self) -> Vec<f64> {
        match (self.kind, &self.numbers[..]) {
            (SummaryKind::Trials, &[n, sum]) => vec![n - sum, sum],
            (SummaryKind::Counts, counts) => counts.to_vec(),
            _ => Vec::new(),
        }
    }

    /// The values of `column` that a plot should include, beyond those of any rows.
    pub(crate) fn extent(&self, column: usize) -> Interval {
        let mean = self.moments()[1];
        match self.kind {
            SummaryKind::Empty => Interval::from_values(&self.numbers[2 * column..][..2]),
            SummaryKind::Total => Interval::new((mean - 3.0 * mean.sqrt()).max(0.0), mean + 3.0 * mean.sqrt()),
            SummaryKind::Moments => Interval::from_center(mean, 3.0 * self.numbers[2]),
            _ => Interval::EMPTY,
        }
    }
}

fn check_frequencies(pairs: &[[f64; 2]], kind: DataKind) -> Result<(), Message> {
    let mut row_count = 0.0;
    for &[value, frequency] in pairs {
        if kind == DataKind::Real {
            check_real("summary.value", value, -MAX_MAGNITUDE)?;
        } else {
            check_integer("summary.value", value, 0.0, MAX_COUNT)?;
        }
        check_integer("summary.frequency", frequency, 0.0, MAX_ROWS as f64)?;
        row_count += frequency;
    }
    check_integer("summary.n", row_count, 1.0, MAX_ROWS as f64)
}

fn check_integer(name: &'static str, value: f64, min: f64, max: f64) -> Result<(), Message> {
    if (min..=max).contains(&value) && value == value.floor() {
        return Ok(());
    }
    Err(Message::numbers("problem.summary-whole", &[min, max]).with_argument(name.into()))
}

fn check_real(name: &'static str, value: f64, min: f64) -> Result<(), Message> {
    if (min..=MAX_MAGNITUDE).contains(&value) {
        return Ok(());
    }
    Err(Message::numbers("problem.summary-between", &[min, MAX_MAGNITUDE]).with_argument(name.into()))
}
