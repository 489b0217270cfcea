//! Suggests the columns for a schema whose layout is not [`TableLayout::Variables`].

use bayescope_schema::TableLayout;

use super::conversion::GROUP_NAMES;
use crate::role::{Role, is_one_of};
use crate::schema::find_violation;
use crate::{DataSchema, Table};

const RESPONSE_NAMES: &str =
    "y|response|outcome|target|label|class|value|score|price|sales|yield|count|survived|目的変数|結果|売上|価格";
const STANDARD_ERROR_NAMES: &str =
    "se|sem|sei|s.e.|stderr|std_err|std.error|std_error|std error|standard error|standard_error|標準誤差";
/// These name a standard error only in a table that has no other.
const DEVIATION_NAMES: &str = "sd|sigma|error";
const ESTIMATE_NAMES: &str = "estimate|effect|mean|yi|y|coef|coefficient|beta|推定値|効果|平均";

impl Table {
    pub(crate) fn suggest_structured_columns(&self, schema: &DataSchema) -> Vec<usize> {
        let get_role = |index: usize| self.infer_role(index, schema.kind);
        let is_numeric = |index: usize| self.columns[index].values.as_numbers().is_some();
        let has_values = |index: usize| (0..self.row_count).any(|row| !self.columns[index].values.is_missing(row));
        let visible = || (0..self.columns.len()).filter(|&index| !self.columns[index].is_hidden && has_values(index));
        let measurements: Vec<_> = visible().filter(|&index| self.is_measurement(index, schema.kind)).collect();
        let count_labels = |index: usize| self.columns[index].values.count_distinct(usize::MAX);
        let is_repeated = |index: usize| 3 * count_labels(index) <= 2 * self.row_count;
        let has_name = |index: usize, names: &str| is_one_of(&self.columns[index].name, names);
        let mut selected = match schema.layout {
            TableLayout::Variables | TableLayout::Corpus => Vec::new(),
            TableLayout::Matrix | TableLayout::IncompleteMatrix => {
                // A column with a few invalid cells is selected, so that they are reported.
                let is_mostly_valid = |&index: &usize| {
                    let numbers = self.columns[index].values.as_numbers().unwrap_or_default();
                    2 * numbers.iter().filter(|&&value| find_violation(schema.kind, value).is_some()).count()
                        < self.row_count
                };
                let valid: Vec<_> = measurements.iter().copied().filter(is_mostly_valid).collect();
                let long_form = self.find_long_counts(&visible().collect::<Vec<_>>(), &valid);
                (long_form.filter(|_| schema.layout == TableLayout::Matrix).map(Vec::from))
                    .unwrap_or(if valid.len() < schema.min { measurements } else { valid })
            }
            // Logistic regression: a two-valued response, and at most two numeric predictors.
            TableLayout::Predictors if schema.max <= 3 => {
                let two_valued = || visible().filter(|&index| count_labels(index) == 2);
                let response = (two_valued().find(|&index| has_name(index, RESPONSE_NAMES)))
                    .or(two_valued().next_back())
                    .or(measurements.last().copied());
                let is_predictor = |&index: &usize| Some(index) != response && is_numeric(index);
                let mut predictors: Vec<_> = measurements.iter().copied().filter(is_predictor).collect();
                if predictors.is_empty() {
                    predictors.extend(visible().find(is_predictor));
                }
                response.into_iter().chain(predictors).collect()
            }
            TableLayout::Predictors => {
                let is_variable = |&index: &usize| {
                    if is_numeric(index) {
                        get_role(index) < Role::RowNumber || self.is_group_identifier(index)
                    } else {
                        self.is_time_column(index) || is_repeated(index)
                    }
                };
                let mut variables: Vec<_> = visible().filter(is_variable).collect();
                let can_respond = |index: usize| measurements.contains(&index) || count_labels(index) == 2;
                let named = variables.iter().position(|&index| has_name(index, RESPONSE_NAMES) && can_respond(index));
                // With two variables the second is the response, as in a scatter plot.
                let first = variables.iter().position(|index| measurements.contains(index));
                let last = variables.iter().rposition(|index| measurements.contains(index));
                if let Some(position) = named.or(if variables.len() == 2 { last } else { first }) {
                    variables[..=position].rotate_right(1);
                }
                variables
            }
            TableLayout::Estimates => {
                let is_identifier = |index: usize| has_name(index, GROUP_NAMES) || self.is_group_identifier(index);
                let quantities = || measurements.iter().copied().filter(|&index| !is_identifier(index));
                let find_named = |names: &str| quantities().find(|&index| has_name(index, names));
                let error = find_named(STANDARD_ERROR_NAMES).or(find_named(DEVIATION_NAMES));
                let candidates =
                    || quantities().filter(|&index| Some(index) != error && !has_name(index, DEVIATION_NAMES));
                // A standard error usually follows its estimate.
                let preceding = candidates().rfind(|&index| Some(index) < error);
                let estimate = find_named(ESTIMATE_NAMES).or(preceding).or(candidates().next());
                let mut others = candidates().filter(|&index| Some(index) != estimate);
                let labels = || visible().filter(|&index| !is_numeric(index) || is_identifier(index));
                match labels().find(|&index| is_repeated(index)).filter(|_| error.is_none()) {
                    Some(group) => estimate.into_iter().chain([group]).collect(),
                    None => [estimate, error.or(others.next()), labels().next()]
                        .into_iter()
                        .map_while(|index| index)
                        .collect(),
                }
            }
            TableLayout::Tensor => {
                let value = measurements.iter().copied().max_by_key(|&index| count_labels(index));
                let mut keys: Vec<_> = visible().filter(|&index| Some(index) != value && is_repeated(index)).collect();
                if let Some(position) = keys.iter().position(|&index| get_role(index) == Role::Time) {
                    let time = keys.remove(position);
                    // Panel data have one line for each row and time, and a column for each variable. Any other key
                    // follows from the row, as a country's continent does.
                    let is_panel_row = |&&row: &&usize| {
                        let label_count = self.count_distinct_pairs(row, row);
                        let is_implied = |key: usize| self.count_distinct_pairs(row, key) == label_count;
                        self.identify_rows(row, time)
                            && keys.iter().all(|&key| measurements.contains(&key) || is_implied(key))
                    };
                    if let Some(&row) = keys.iter().find(is_panel_row) {
                        let mut variables = measurements.iter().copied().filter(|&index| index != row);
                        if let Some(first) = variables.next() {
                            return vec![row, first, time, variables.next_back().unwrap_or(first)];
                        }
                    }
                    keys.insert(keys.len().min(2), time);
                }
                keys.truncate(3);
                keys.into_iter().chain(value).collect()
            }
        };
        selected.truncate(schema.max);
        selected
    }

    /// The row, column and count of a matrix in long form. `count_columns` are those of `visible` that hold counts.
    fn find_long_counts(&self, visible: &[usize], count_columns: &[usize]) -> Option<[usize; 3]> {
        let (&count, others) = visible.split_last().filter(|(count, _)| count_columns.contains(count))?;
        let &[row, column] = others.last_chunk()?;
        // An index column may come first.
        let has_only_keys = others.len() == 2 || (others.len() == 3 && !count_columns.contains(&others[0]));
        let is_only_count = count_columns == [count] || self.is_complete_grid(row, column);
        (has_only_keys && is_only_count && self.are_cell_keys(row, column)).then_some([row, column, count])
    }
}
