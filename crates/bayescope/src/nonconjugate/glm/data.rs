//! The roles of a regression's columns, and their validation.

use crate::nonconjugate::{Likelihood, MAX_GROUP_COUNT, MAX_ROW_COUNT};
use crate::{Error, Result, Support, check};

pub(super) const MAX_PREDICTOR_COUNT: usize = 64;

/// Whether the data have a column of group indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    /// There are no groups.
    None,
    /// Each group has its own intercept.
    VaryingIntercept,
}

/// The columns are the predictors, then any group indices, then any binomial trials, and then the responses.
#[derive(Clone, Copy)]
pub(super) struct ColumnLayout {
    pub likelihood: Likelihood,
    pub grouping: Grouping,
    pub predictor_count: usize,
}

/// Validated columns.
pub(super) struct GlmData<'a> {
    pub predictors: &'a [&'a [f64]],
    pub groups: Option<&'a [f64]>,
    pub trials: Option<&'a [f64]>,
    pub responses: &'a [f64],
    /// The largest group index + 1, or 0 without groups.
    pub group_count: usize,
}

impl ColumnLayout {
    /// The layout of data with `column_count` columns.
    pub fn from_column_count(likelihood: Likelihood, grouping: Grouping, column_count: usize) -> Result<Self> {
        let layout = Self { likelihood, grouping, predictor_count: 0 };
        let min_count = layout.input_count() + 1;
        check::length_between("data", column_count, min_count, min_count + MAX_PREDICTOR_COUNT)?;
        Ok(Self { predictor_count: column_count - min_count, ..layout })
    }

    pub fn group_index(self) -> Option<usize> {
        (self.grouping == Grouping::VaryingIntercept).then_some(self.predictor_count)
    }

    pub fn trials_index(self) -> Option<usize> {
        (self.likelihood == Likelihood::Binomial).then(|| self.input_count() - 1)
    }

    pub fn input_count(self) -> usize {
        self.predictor_count
            + usize::from(self.grouping == Grouping::VaryingIntercept)
            + usize::from(self.likelihood == Likelihood::Binomial)
    }

    /// Checks `columns`, of which there must be `column_count`, and returns the number of rows.
    pub fn check_columns(self, columns: &[&[f64]], column_count: usize) -> Result<usize> {
        check::length("data", columns.len(), column_count)?;
        let row_count = columns.first().map_or(1, |column| column.len());
        for (index, column) in columns.iter().enumerate() {
            let support = match Some(index) {
                _ if index == self.input_count() => self.likelihood.support(),
                role if role == self.group_index() => Support::Integer { max: MAX_GROUP_COUNT as f64 - 1.0 },
                role if role == self.trials_index() => Support::Integer { max: Support::MAX_COUNT },
                _ => Support::Real,
            };
            check::length_between("data", column.len(), 0, MAX_ROW_COUNT)
                .and_then(|()| check::length("data", column.len(), row_count))
                .and_then(|()| support.check(1, &[column]))
                .map_err(|error| error.in_column(index))?;
        }
        Ok(row_count)
    }

    pub fn read<'a>(self, columns: &'a [&'a [f64]]) -> Result<GlmData<'a>> {
        self.check_columns(columns, self.input_count() + 1)?;
        let mut data = self.assign_roles(columns, 0);
        for (row, (&y, &trials)) in data.responses.iter().zip(data.trials.unwrap_or_default()).enumerate() {
            check::integer("data", y, trials)
                .map_err(|error: Error| error.in_column(self.input_count()).at_row(row))?;
        }
        data.group_count = data.groups.unwrap_or_default().iter().map(|&group| group as usize + 1).max().unwrap_or(0);
        Ok(data)
    }

    /// `columns` and `group_count` must be those of a successful [`Self::read`].
    pub fn assign_roles<'a>(self, columns: &'a [&'a [f64]], group_count: usize) -> GlmData<'a> {
        GlmData {
            predictors: &columns[..self.predictor_count],
            groups: self.group_index().map(|index| columns[index]),
            trials: self.trials_index().map(|index| columns[index]),
            responses: columns[self.input_count()],
            group_count,
        }
    }
}

impl GlmData<'_> {
    pub fn row_count(&self) -> usize {
        self.responses.len()
    }

    /// The group of a row. Without groups, every row is in group 0.
    pub fn group(&self, row: usize) -> usize {
        self.groups.map_or(0, |groups| groups[row] as usize)
    }

    pub fn trials(&self, row: usize) -> f64 {
        self.trials.map_or(1.0, |trials| trials[row])
    }
}
