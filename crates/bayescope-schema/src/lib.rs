//! The kinds, shapes and limits of the data that a model accepts, shared by inference, scenes and table import.

use serde::{Deserialize, Serialize};

/// The maximum number of observations.
pub const MAX_ROWS: usize = 5_000_000;
/// The maximum number of columns of a multivariate observation.
pub const MAX_DIMENSION: usize = 16;
/// The maximum number of distinct values in a categorical column.
pub const MAX_CATEGORIES: usize = 32;
/// The maximum number of distinct labels in a column of groups, words or tensor indices.
pub const MAX_LABELS: usize = 100_000;
/// The maximum number of columns of a matrix.
pub const MAX_MATRIX_COLUMNS: usize = 1_000;
/// The maximum of rows times columns where the layout is not [`TableLayout::Variables`].
pub const MAX_MATRIX_CELLS: usize = 67_000_000;
/// The maximum observed count. [`MAX_ROWS`] of them still sum exactly.
pub const MAX_COUNT: f64 = 1e9;
/// The maximum absolute value of a real observation. Sums of squares of such numbers cannot overflow.
pub const MAX_MAGNITUDE: f64 = 1e100;

/// The type of the values in a model's columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum DataKind {
    Binary,
    Category,
    Count,
    Real,
}

impl DataKind {
    /// The minimum and maximum value, both inclusive.
    // A quick build drops a module that has no function to link, and its TypeScript types with it.
    #[inline(never)]
    pub fn limits(self) -> (f64, f64) {
        match self {
            Self::Binary => (0.0, 1.0),
            Self::Category => (0.0, MAX_CATEGORIES as f64 - 1.0),
            Self::Count => (0.0, MAX_COUNT),
            Self::Real => (-MAX_MAGNITUDE, MAX_MAGNITUDE),
        }
    }

    /// Whether all `values` are within [`Self::limits`] and, except for `Real`, integers. If not, the error is the
    /// index of the first that is not.
    #[inline]
    pub fn check_values(self, values: &[f64]) -> Result<(), usize> {
        let (min, max) = self.limits();
        let is_valid = |value: f64| value >= min && value <= max && (self == Self::Real || value == value.floor());
        values.iter().position(|&value| !is_valid(value)).map_or(Ok(()), Err)
    }

    /// Whether a value is the index of a category.
    #[inline(never)]
    pub fn is_categorical(self) -> bool {
        matches!(self, Self::Binary | Self::Category)
    }
}

/// The roles of a dataset's columns. A labeled column holds indices into its own list of labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum TableLayout {
    /// A few variables of one kind.
    #[default]
    Variables,
    /// Every numeric column of a table.
    Matrix,
    /// A matrix in which NaN is a missing cell.
    IncompleteMatrix,
    /// A response, and then predictors. Any of them may be labeled.
    Predictors,
    /// An estimate, its standard error, and optionally a labeled name.
    Estimates,
    /// A labeled row, column and time, and then a value, which is NaN if it is missing.
    Tensor,
    /// A labeled document and word for each token.
    Corpus,
}

/// What a model requires of its data.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct DataSchema {
    pub kind: DataKind,
    /// The minimum number of columns.
    pub min: usize,
    /// The maximum number of columns.
    pub max: usize,
    /// The number of columns that are simulated, or suggested from a table.
    #[serde(rename = "preferred")]
    pub default_column_count: usize,
    /// Whether the first column is a predictor of the second.
    #[serde(default, rename = "ordered")]
    pub has_response: bool,
    /// Whether the first column is the index of a group. The others are a value, and optionally the size and the
    /// standard deviation of the observations that it summarizes.
    #[serde(default, rename = "grouped")]
    pub has_groups: bool,
    #[serde(default)]
    pub layout: TableLayout,
}

impl DataSchema {
    /// One real predictor and a real response.
    pub const REGRESSION: Self = Self {
        kind: DataKind::Real,
        min: 2,
        max: 2,
        default_column_count: 2,
        has_response: true,
        has_groups: false,
        layout: TableLayout::Variables,
    };

    /// Observations or summaries, by group.
    pub const GROUPED: Self = Self { max: 4, has_response: false, has_groups: true, ..Self::REGRESSION };

    pub const COUNT_MATRIX: Self =
        Self { kind: DataKind::Count, ..Self::structured(TableLayout::Matrix, 2, MAX_MATRIX_COLUMNS) };
    pub const INCOMPLETE_MATRIX: Self = Self::structured(TableLayout::IncompleteMatrix, 2, MAX_MATRIX_COLUMNS);
    /// A response, up to 64 predictors, a group and the trials.
    pub const PREDICTORS: Self = Self::structured(TableLayout::Predictors, 1, 67);
    pub const ESTIMATES: Self = Self::structured(TableLayout::Estimates, 2, 3);
    pub const TENSOR: Self = Self::structured(TableLayout::Tensor, 4, 4);
    pub const CORPUS: Self = Self { kind: DataKind::Count, ..Self::structured(TableLayout::Corpus, 2, 2) };

    const fn structured(layout: TableLayout, min: usize, max: usize) -> Self {
        Self { min, max, default_column_count: min, layout, ..Self::univariate(DataKind::Real) }
    }

    /// The index from which columns may have missing cells, which the model infers.
    pub fn first_incomplete_column(&self) -> Option<usize> {
        match self.layout {
            TableLayout::IncompleteMatrix => Some(0),
            TableLayout::Tensor => Some(3),
            _ => None,
        }
    }

    /// Whether NaN is a missing cell in `column`.
    pub fn allows_missing(&self, column: usize) -> bool {
        self.first_incomplete_column().is_some_and(|first| column >= first)
    }

    /// Whether a dataset's categories have one entry for each column: its labels, separated by line feeds.
    pub fn has_column_labels(&self) -> bool {
        use TableLayout::{Corpus, Estimates, Predictors, Tensor};
        matches!(self.layout, Predictors | Estimates | Tensor | Corpus)
    }

    pub const fn univariate(kind: DataKind) -> Self {
        Self {
            kind,
            min: 1,
            max: 1,
            default_column_count: 1,
            has_response: false,
            has_groups: false,
            layout: TableLayout::Variables,
        }
    }

    /// From `min` to [`MAX_DIMENSION`] real columns.
    pub const fn multivariate(min: usize) -> Self {
        Self {
            kind: DataKind::Real,
            min,
            max: MAX_DIMENSION,
            default_column_count: 2,
            has_response: false,
            has_groups: false,
            layout: TableLayout::Variables,
        }
    }
}
