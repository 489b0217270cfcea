//! The rows of grouped data as sufficient statistics, their validation, and the outcome that suits them.
//!
//! The columns are a group's index and a value; or the index, a total and its size; or the index, a mean, its size and
//! a standard deviation.

use bayescope_scene::data::dataset::Dataset;
use bayescope_scene::message::Message;

use super::parameters::Outcome;

const MAX_GROUPS: f64 = 32.0;
/// The limit on a row's total and size, under which every posterior's shape is one that can be compared.
const MAX_TOTAL: f64 = 1e11;

#[derive(Clone, Copy, Default)]
pub struct GroupSummary {
    /// The number of observations or trials, or the exposure.
    pub size: f64,
    pub sum: f64,
    pub mean: f64,
    /// The sum of squared deviations from `mean`.
    pub scatter: f64,
}

impl GroupSummary {
    pub fn from_moments(size: f64, mean: f64, sd: f64) -> Self {
        Self { size, sum: size * mean, mean, scatter: (size - 1.0).max(0.0) * sd * sd }
    }

    pub fn from_row(data: &Dataset, row: usize) -> Self {
        match &data.columns[1..] {
            [means, sizes, sds] => Self::from_moments(sizes[row], means[row], sds[row]),
            [sums, sizes] => Self { sum: sums[row], ..Self::from_moments(sizes[row], sums[row] / sizes[row], 0.0) },
            columns => Self::from_moments(1.0, columns[0][row], 0.0),
        }
    }

    /// The sample standard deviation, or 0 for fewer than two observations.
    pub fn sd(&self) -> f64 {
        if self.size > 1.0 { (self.scatter / (self.size - 1.0)).sqrt() } else { 0.0 }
    }

    pub fn merge(&mut self, other: Self) {
        if other.size > 0.0 {
            let (fraction, offset) = (other.size / (self.size + other.size), other.mean - self.mean);
            self.scatter += other.scatter + self.size * fraction * offset * offset;
            self.mean += fraction * offset;
            self.sum += other.sum;
            self.size += other.size;
        }
    }
}

fn is_count(value: f64) -> bool {
    (0.0..=MAX_TOTAL).contains(&value) && value == value.floor()
}

fn is_group_index(value: f64) -> bool {
    is_count(value) && value < MAX_GROUPS
}

/// A summary for each group, of which there are at least two. Rows with no valid group are left out.
pub fn summarize_groups(data: &Dataset) -> Vec<GroupSummary> {
    let mut summaries = vec![GroupSummary::default(); data.categories.len().max(2)];
    for (row, &group) in data.columns[0].iter().enumerate().filter(|&(_, &group)| is_group_index(group)) {
        summaries.resize(summaries.len().max(group as usize + 1), GroupSummary::default());
        summaries[group as usize].merge(GroupSummary::from_row(data, row));
    }
    summaries
}

/// The first row that `outcome` cannot explain, with the key of the reason.
pub fn find_invalid_row(data: &Dataset, outcome: Outcome) -> Option<(usize, &'static str)> {
    let find_problem = |row: usize| {
        let GroupSummary { size, sum, .. } = GroupSummary::from_row(data, row);
        if !is_group_index(data.columns[0][row]) {
            return Some("invalid.group");
        }
        let (is_valid, key) = match (outcome, data.columns.len()) {
            (Outcome::Mean, 2) => return None,
            (Outcome::Mean, 4) => (is_count(size) && data.columns[3][row] >= 0.0, "invalid.moments"),
            (Outcome::Mean, _) => (false, "invalid.needs-sd"),
            (_, 4) => (false, "invalid.only-means"),
            (Outcome::Proportion, 2) => (sum == 0.0 || sum == 1.0, "invalid.binary"),
            (Outcome::Proportion, _) => (is_count(sum) && is_count(size) && sum <= size, "invalid.successes"),
            (Outcome::Rate, _) if !is_count(sum) => (false, "invalid.events"),
            (Outcome::Rate, _) => (size > 0.0 || size == 0.0 && sum == 0.0, "invalid.exposure"),
        };
        (!is_valid).then_some(key)
    };
    (0..data.row_count()).find_map(|row| Some((row, find_problem(row)?)))
}

/// The name of the group with this index: its label, or else A, B or the number.
pub fn name_group(data: &Dataset, index: usize) -> Message {
    match index {
        0 | 1 if data.categories.is_empty() => ["name.a", "name.b"][index].into(),
        _ => data.category_name(index),
    }
}

/// Pearson's estimate of the variance-to-mean ratio within groups of single counts, and its standard error if they are
/// Poisson.
pub fn estimate_dispersion(summaries: &[GroupSummary]) -> (f64, f64) {
    let (mut statistic, mut dof) = (0.0, 0.0);
    for summary in summaries.iter().filter(|summary| summary.mean > 0.0) {
        statistic += summary.scatter / summary.mean;
        dof += summary.size - 1.0;
    }
    (statistic / dof, (2.0 / dof).sqrt())
}

/// Whole numbers count as rates only if they look Poisson, since that model is overconfident about any others.
pub fn infer_outcome(data: &Dataset, summaries: &[GroupSummary]) -> Outcome {
    let (dispersion, standard_error) = estimate_dispersion(summaries);
    let is_poisson = || {
        (dispersion - 1.0).abs() < 2.0 * standard_error
            && data.columns[1].contains(&0.0)
            && find_invalid_row(data, Outcome::Rate).is_none()
    };
    if find_invalid_row(data, Outcome::Proportion).is_none() {
        Outcome::Proportion
    } else if data.columns.len() == 3 || is_poisson() {
        Outcome::Rate
    } else {
        Outcome::Mean
    }
}
