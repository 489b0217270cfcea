//! Detects frequency tables, which list each outcome once with its count, and expands them to observations.

use std::collections::BTreeSet;

use crate::distinct::list_distinct;
use crate::label::find_boolean_pair;
use crate::missing_code::find_range;
use crate::options::Version;
use crate::role::{COUNT_NAMES, Role, is_one_of};
use crate::schema::find_violation;
use crate::{DataKind, FrequencyPolicy, Key, Message, Table, Values, limits};

/// Names that mean a frequency and nothing else, unlike `count` and `n`.
const FREQUENCY_NAMES: &str = "freq|frequency|frequencies|tally|häufigkeit|度数|頻度";
const MAX_ROW_COUNT: usize = 10_000;

pub(crate) struct FrequencyColumn {
    pub index: usize,
    pub confidence: Confidence,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Confidence {
    Certain,
    /// The user must be asked.
    Ambiguous,
}

/// What a column's name says about its counts, from the strongest evidence of frequencies to none.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CountName {
    Frequency,
    Count,
    Other,
}

impl CountName {
    fn classify(name: &str) -> Self {
        if is_one_of(name, FREQUENCY_NAMES) {
            Self::Frequency
        } else if is_one_of(name, COUNT_NAMES) {
            Self::Count
        } else {
            Self::Other
        }
    }
}

/// The hypothesis that column `index`, which has this `name`, holds the frequencies of column `outcome`.
struct Candidate {
    outcome: usize,
    index: usize,
    name: CountName,
    kind: DataKind,
}

impl Table {
    pub(crate) fn may_be_frequency_table(&self) -> bool {
        self.options.version() == Version::Current
            && self.options.frequencies != Some(FrequencyPolicy::Ignore)
            && self.row_count <= MAX_ROW_COUNT
    }

    /// The visible columns other than row numbers.
    pub(crate) fn iter_variables(&self) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(|&index| !self.columns[index].is_hidden && !self.is_row_number(index))
    }

    fn is_count_column(&self, index: usize) -> bool {
        let numbers = self.columns[index].values.as_numbers().unwrap_or_default();
        numbers.iter().any(|&count| count > 1.0)
            && numbers.iter().all(|&count| find_violation(DataKind::Count, count).is_none())
    }

    /// Whether no two rows agree in all of `columns`.
    pub(crate) fn is_unique_key(&self, columns: &[usize]) -> bool {
        let to_key = |row: usize, index: usize| match &self.columns[index].values {
            Values::Numbers(numbers) => numbers[row].to_bits(),
            Values::Text { codes, .. } => codes[row].into(),
        };
        let mut keys = BTreeSet::new();
        (0..self.row_count).all(|row| keys.insert(columns.iter().map(|&index| to_key(row, index)).collect::<Vec<_>>()))
    }

    /// The column that counts how often each row's value of column `outcome` was observed, if there is one.
    pub(crate) fn find_frequency_column(&self, outcome: usize, kind: DataKind) -> Option<FrequencyColumn> {
        if !self.may_be_frequency_table() {
            return None;
        }
        let others: Vec<_> = self.iter_variables().filter(|&index| index != outcome).collect();
        let count_columns = others.iter().copied().filter(|&index| self.is_count_column(index));
        let (name, index) = count_columns.map(|index| (CountName::classify(&self.columns[index].name), index)).min()?;
        let candidate = Candidate { outcome, index, name, kind };
        // Columns of percentages and cumulative counts may follow.
        let max_other_count = if name == CountName::Other { 2 } else { 4 };
        let is_narrow = others.len() <= max_other_count
            && others.iter().all(|&other| self.columns[other].values.as_numbers().is_some());
        let confidence = if is_narrow && self.is_unique_key(&[outcome]) {
            match &self.columns[outcome].values {
                Values::Text { labels, .. } => self.assess_labeled_outcomes(&candidate, labels),
                Values::Numbers(values) => self.assess_numeric_outcomes(&candidate, values),
            }
        } else {
            self.assess_contingency_table(&candidate)
        }?;
        let is_confirmed = self.options.frequencies == Some(FrequencyPolicy::Expand);
        Some(FrequencyColumn { index, confidence: if is_confirmed { Confidence::Certain } else { confidence } })
    }

    fn assess_labeled_outcomes(&self, candidate: &Candidate, labels: &[String]) -> Option<Confidence> {
        let &Candidate { outcome, index, name, kind } = candidate;
        if !kind.is_categorical() || labels.len() > limits::MAX_CATEGORIES || self.is_time_column(outcome) {
            return None;
        }
        if name != CountName::Other || find_boolean_pair(labels).is_some() && self.iter_variables().count() == 2 {
            return Some(Confidence::Certain);
        }
        // A few small values that recur are themselves categories, as in a list of names and die rolls.
        let counts = self.columns[index].values.as_numbers()?;
        let are_categories = counts.iter().all(|&count| count <= 10.0) && !self.is_unique_key(&[index]);
        (!are_categories).then_some(Confidence::Ambiguous)
    }

    /// `values` are distinct, so they may also be row numbers, or observations that no count applies to.
    fn assess_numeric_outcomes(&self, candidate: &Candidate, values: &[f64]) -> Option<Confidence> {
        let &Candidate { outcome, index, name, kind } = candidate;
        let is_valid = values.iter().all(|&value| find_violation(kind, value).is_none());
        if !is_valid || outcome > index || self.infer_role(outcome, kind) == Role::Time {
            return None;
        }
        let counts = self.columns[index].values.as_numbers()?;
        // An open class such as "5+" is NaN.
        let iter_outcomes = || values.iter().filter(|value| !value.is_nan());
        let is_sorted = iter_outcomes().is_sorted() || iter_outcomes().rev().is_sorted();
        let is_pair = self.iter_variables().count() == 2;
        let is_sorted_by_count = counts.len() > 2 && counts.iter().rev().is_sorted();
        // A sample of so few observations is rarer than a frequency table of so few outcomes.
        let has_few_outcomes = (3..=8).contains(&values.len()) && values.iter().any(|&value| value <= 2.0);
        let is_plausible = match (name, kind) {
            (CountName::Frequency, _) => true,
            (CountName::Count, DataKind::Binary | DataKind::Category) => values.len() <= limits::MAX_CATEGORIES,
            (CountName::Other, DataKind::Binary) => is_pair,
            (CountName::Other, DataKind::Category) => {
                // Beside row numbers, observations of a few categories repeat each several times.
                let are_observations = 2 * list_distinct(counts).len() <= counts.len() && counts.len() > 6;
                (is_sorted || is_sorted_by_count) && values.len() <= limits::MAX_CATEGORIES && !are_observations
            }
            (CountName::Count, DataKind::Count | DataKind::Real) => {
                let is_short = (3..=limits::MAX_CATEGORIES).contains(&values.len());
                is_sorted_by_count || is_sorted && (is_short || values.contains(&0.0) || is_unimodal(counts))
            }
            (CountName::Other, DataKind::Count) => {
                is_sorted && (is_unimodal(counts) || is_pair && (has_few_outcomes || values.contains(&0.0)))
            }
            (CountName::Other, DataKind::Real) => {
                // Frequencies often differ by a factor that measurements of one quantity seldom do.
                let (min, max) = find_range(counts.iter().copied());
                is_sorted && (is_unimodal(counts) || is_pair && has_few_outcomes && max > 5.0 * min)
            }
        };
        let is_certain = match kind {
            DataKind::Binary => true,
            DataKind::Category => name != CountName::Other,
            DataKind::Count => name == CountName::Frequency,
            DataKind::Real => false,
        };
        is_plausible.then_some(if is_certain { Confidence::Certain } else { Confidence::Ambiguous })
    }

    /// A contingency table in long form lists each combination of its factors once, with the counts last.
    fn assess_contingency_table(&self, &Candidate { index, name, kind, .. }: &Candidate) -> Option<Confidence> {
        let factors: Vec<_> = self.iter_variables().filter(|&other| other != index).collect();
        let is_factor = |&other: &usize| {
            other < index
                && !self.is_time_column(other)
                && (name == CountName::Frequency || self.columns[other].values.as_numbers().is_none())
        };
        if name == CountName::Other || !factors.iter().all(is_factor) || !self.is_unique_key(&factors) {
            return None;
        }
        let is_certain = name == CountName::Frequency && kind != DataKind::Real;
        Some(if is_certain { Confidence::Certain } else { Confidence::Ambiguous })
    }

    /// The outcomes and counts of a table with one row of counts under a header of outcomes: `heads,tails` over `70,30`.
    pub(crate) fn find_transposed_frequencies(&self, kind: DataKind) -> Option<(Vec<String>, Vec<f64>)> {
        if !self.may_be_frequency_table() || !kind.is_categorical() || self.row_count > 1 || !self.has_header {
            return None;
        }
        let cells = self.iter_variables().map(|index| &self.columns[index]);
        let (labels, counts): (Vec<_>, Vec<_>) =
            cells.filter_map(|column| Some((column.name.clone(), column.values.as_numbers()?[0]))).unzip();
        let are_counts =
            counts.iter().all(|&count| count >= 0.0 && count.fract() == 0.0) && counts.iter().any(|&count| count > 1.0);
        let are_distinct = labels.iter().collect::<BTreeSet<_>>().len() == labels.len();
        (labels.len() > 1 && are_counts && are_distinct).then_some((labels, counts))
    }
}

/// Whether `counts` rise to one peak and fall to under half of it, as a histogram does and unordered values seldom do.
fn is_unimodal(counts: &[f64]) -> bool {
    let [first, _, _, .., last] = *counts else { return false };
    let peak = counts.iter().copied().fold(0.0, f64::max);
    let total_variation: f64 = counts.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum();
    // The second term is the total variation of a strictly unimodal sequence. The factor allows for sampling noise.
    2.0 * last < peak && total_variation <= 1.3 * (2.0 * peak - first - last)
}

/// Repeats each of `values` by its count. Each value's repeats are spaced evenly, because the table gives no order and
/// every prefix of the result should resemble the whole.
pub(crate) fn expand_frequencies(values: &[f64], counts: &[f64]) -> Result<Vec<f64>, Message> {
    limits::check(counts.iter().sum::<f64>() as u64, limits::MAX_ROWS as u64, Key::TooManyObservations)?;
    let repeat = |(&value, &count): (&f64, &f64)| {
        (0..count as u32).map(move |repeat| ((f64::from(repeat) + 0.5) / count, value))
    };
    let mut observations: Vec<_> = values.iter().zip(counts).flat_map(repeat).collect();
    observations.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(observations.into_iter().map(|(_, value)| value).collect())
}
