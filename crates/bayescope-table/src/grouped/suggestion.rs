//! Suggests the group column, and the columns of outcomes or summaries that go with it.

use super::names::{self, has_term};
use crate::role::Role;
use crate::{DataKind, Table, Values, label, limits};

impl Table {
    /// A group and an outcome; a group, successes and trials; a group, mean, size and sd; or a column for each group.
    pub(crate) fn suggest_grouped_columns(&self) -> Vec<usize> {
        let visible = || (0..self.columns.len()).filter(|&index| !self.columns[index].is_hidden);
        let mut variables: Vec<usize> =
            visible().filter(|&index| self.infer_role(index, DataKind::Real) < Role::Time).collect();
        let mut named_groups: Vec<usize> = visible()
            .filter(|&index| self.numbers(index).is_some() && names::is_group_label(&self.columns[index].name))
            .collect();
        named_groups.truncate(4);
        let best_group = visible().filter_map(|index| Some((self.rank_group_column(index)?, index))).min();
        let has_text_group = best_group.is_some_and(|(_, index)| self.numbers(index).is_none());
        if named_groups.len() >= 2 && !has_text_group {
            return named_groups;
        }
        let Some((_, group)) = best_group else {
            variables.retain(|&index| self.numbers(index).is_some());
            variables.truncate(2);
            return variables;
        };
        variables = visible().filter(|&index| index != group && self.is_outcome_candidate(index)).collect();
        let outcome = variables.iter().copied().min_by_key(|&index| self.rank_outcome_column(index));
        let others = self.find_summary_columns(group, &variables).unwrap_or_else(|| outcome.into_iter().collect());
        [vec![group], others].concat()
    }

    fn numbers(&self, index: usize) -> Option<&[f64]> {
        self.columns[index].values.as_numbers()
    }

    fn is_named(&self, index: usize, terms: &str) -> bool {
        has_term(&self.columns[index].name, terms)
    }

    fn has_counts(&self, index: usize) -> bool {
        self.numbers(index).is_some_and(|numbers| numbers.iter().all(|&x| x.is_nan() || x >= 0.0 && x.fract() == 0.0))
    }

    fn is_binary(&self, index: usize) -> bool {
        match self.numbers(index) {
            Some(numbers) => numbers.iter().all(|&x| x.is_nan() || x == 0.0 || x == 1.0),
            None => self.columns[index].values.count_distinct(limits::MAX_CATEGORIES) == 2,
        }
    }

    fn is_outcome_candidate(&self, index: usize) -> bool {
        let is_variable =
            self.infer_role(index, DataKind::Real) < Role::Time || self.row_count < 5 && !self.is_row_number(index);
        is_variable
            && (self.numbers(index).is_some() || self.is_binary(index))
            && self.columns[index].values.count_distinct(limits::MAX_CATEGORIES) > 0
    }

    /// Lower is likelier. `None` for a column that cannot hold groups.
    fn rank_group_column(&self, index: usize) -> Option<impl Ord + Copy + use<>> {
        let count = self.columns[index].values.count_distinct(limits::MAX_CATEGORIES);
        let is_named = self.is_named(index, names::GROUP);
        let (has_group_labels, is_boolean) = match &self.columns[index].values {
            _ if !(2..=limits::MAX_CATEGORIES).contains(&count) => return None,
            Values::Text { labels, .. } => {
                (labels.iter().any(|label| names::is_group_label(label)), label::find_boolean_pair(labels).is_some())
            }
            Values::Numbers(_) if self.has_counts(index) && (is_named || 2 * count <= self.row_count) => (false, true),
            Values::Numbers(_) => return None,
        };
        let is_unlikely = self.is_time_column(index) || !is_named && self.is_named(index, names::OUTCOME);
        Some((is_unlikely, !is_named, !has_group_labels, is_boolean, count))
    }

    /// Lower is likelier.
    fn rank_outcome_column(&self, index: usize) -> impl Ord + use<> {
        let is_boolean = match &self.columns[index].values {
            Values::Text { labels, .. } => label::find_boolean_pair(labels).is_some(),
            Values::Numbers(_) => self.is_binary(index),
        };
        (!self.is_named(index, names::OUTCOME), !is_boolean, self.numbers(index).is_none())
    }

    fn find_summary_columns(&self, group: usize, variables: &[usize]) -> Option<Vec<usize>> {
        let numeric = || variables.iter().copied().filter(|&index| self.numbers(index).is_some());
        let find = |terms| numeric().find(|&index| self.is_named(index, terms));
        let is_size = |index: &usize| self.has_counts(*index) && self.is_named(*index, names::TRIALS);
        if let (Some(mean), Some(sd)) = (find(names::MEAN), find(names::STANDARD_DEVIATION))
            && let Some(size) = numeric().filter(|&index| index != mean && index != sd).find(is_size)
        {
            return Some(vec![mean, size, sd]);
        }
        let group_count = self.columns[group].values.count_distinct(limits::MAX_CATEGORIES);
        let has_row_for_each_group = self.row_count == group_count;
        let mut pairs = Vec::new();
        // The search is quadratic, and a summary has few columns.
        for &outcome in variables.iter().take(12) {
            for size in numeric().filter(|&size| size != outcome).take(12) {
                let rank = self.rank_summary(outcome, size, has_row_for_each_group);
                pairs.extend(rank.map(|rank| (!self.is_named(outcome, names::OUTCOME), rank, outcome, size)));
            }
        }
        pairs.into_iter().min().map(|(.., outcome, size)| vec![outcome, size])
    }

    /// Lower is likelier. `None` if the two columns are not a total and its size.
    fn rank_summary(&self, outcome: usize, size: usize, has_row_for_each_group: bool) -> Option<u8> {
        let is_frequency = || self.is_named(size, names::FREQUENCY) && self.has_counts(size);
        let is_named_size = self.is_named(size, names::TRIALS);
        let is_named_exposure = self.is_named(size, names::EXPOSURE) && self.is_named(outcome, names::OUTCOME);
        let is_named_failures = self.is_named(size, names::FAILURES) && !is_named_size;
        if !(has_row_for_each_group || is_named_size || is_named_exposure || is_named_failures || is_frequency()) {
            return None;
        }
        if !has_row_for_each_group && self.is_binary(outcome) {
            return (is_frequency() && self.is_outcome_with_frequency(outcome, size)).then_some(0);
        }
        let (totals, sizes) = (self.numbers(outcome)?, self.numbers(size)?);
        let are_trials = self.has_counts(size) && !totals.iter().zip(sizes).any(|(total, size)| total > size);
        [
            is_named_size && are_trials,
            is_named_failures && self.has_counts(size),
            is_named_exposure,
            has_row_for_each_group && are_trials,
        ]
        .iter()
        .position(|&is_match| is_match && self.has_counts(outcome))
        .map(|rank| rank as u8)
    }
}
