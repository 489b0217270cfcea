//! Infers what a column is for from its name and values.

use crate::{DataKind, Table, Values};

/// Ordered from the likeliest variable to the least likely.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// The name, such as `y` or `count`, says that this is the variable.
    NamedVariable,
    Measurement,
    /// Years, dates or times.
    Time,
    /// 1, 2, 3, … under a name that does not explain it. It is suggested only to complete a pair.
    Counter,
    RowNumber,
}

const ROW_NAMES: &str = "id|no|no.|nr|#|index|idx|row|rows|rowid|rownames|row.names|obs|...1|番号|連番|通し番号|行|№";
const TIME_NAMES: &str = "year|yr|month|week|day|date|time|t|hour|timestamp|jahr|年|年度|西暦|月|日|日付|時刻";
pub(crate) const COUNT_NAMES: &str = "count|counts|n|freq|frequency|回数|件数|個数|人数|度数";

/// Whether `name` is one of the `|`-separated lower-case `names`.
pub(crate) fn is_one_of(name: &str, names: &str) -> bool {
    let name = name.to_lowercase();
    names.split('|').any(|known| known == name)
}

impl Table {
    /// Whether column `index` only numbers or identifies the rows.
    pub fn is_row_number(&self, index: usize) -> bool {
        self.infer_role(index, DataKind::Real) == Role::RowNumber
    }

    pub(crate) fn infer_role(&self, index: usize, kind: DataKind) -> Role {
        let column = &self.columns[index];
        let name = column.name.to_lowercase();
        let (may_be_id, is_sequence, is_years) = match &column.values {
            Values::Numbers(numbers) => {
                let is_consecutive = self.row_count >= 3
                    && numbers[0].fract() == 0.0
                    && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
                let is_integer = numbers.iter().all(|value| value.is_nan() || value.fract() == 0.0);
                // After rows are filtered out, an index is still increasing.
                let is_index =
                    !self.has_header && self.row_count >= 10 && is_integer && numbers.is_sorted_by(|a, b| a < b);
                (is_integer, is_consecutive || is_index, is_consecutive && (1500.0..2200.0).contains(&numbers[0]))
            }
            Values::Text { labels, .. } => (labels.len() == self.row_count, false, false),
        };
        let has_id_name = is_one_of(&name, ROW_NAMES)
            || name.strip_suffix("id").is_some_and(|rest| rest.ends_with(['_', ' ', '.', '-']))
            || name.starts_with("unnamed: 0")
            || column.name.ends_with("Id")
            || column.name.ends_with("ID") && name != "covid"
            || name.ends_with("番号")
            || !kind.is_categorical() && ["コード", " code", "_code"].iter().any(|suffix| name.ends_with(suffix));
        // R reads an unnamed first column back as X.
        let is_unnamed_index = index == 0
            && (self.has_header && name.is_empty() || column.name == "X" && is_sequence && self.columns.len() > 2);
        let is_time = self.is_time_column(index);
        if self.columns.len() == 1 {
            Role::Measurement
        } else if may_be_id && (has_id_name || is_unnamed_index && !is_time) {
            Role::RowNumber
        } else if is_one_of(&name, TIME_NAMES) && (index == 0 || may_be_id) || is_years || is_time {
            Role::Time
        } else if kind == DataKind::Count && is_one_of(&name, COUNT_NAMES) && !is_sequence
            || kind == DataKind::Real && is_one_of(&name, "x|y") && (!is_sequence || self.columns.len() == 2)
        {
            Role::NamedVariable
        } else if is_sequence && index == 0 {
            Role::Counter
        } else {
            Role::Measurement
        }
    }
}
