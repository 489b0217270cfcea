//! Suggests the columns that a user most likely intends for a model.

use crate::role::Role;
use crate::schema::find_violation;
use crate::{DataKind, DataSchema, Table, TableLayout, Values, categories, limits};

#[derive(Clone, Copy)]
struct Candidate {
    index: usize,
    role: Role,
    fit: Fit,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// 0 for a column that satisfies the schema well, and larger the worse it does.
    Penalty(usize),
    WrongType,
}

const GOOD_FIT: Fit = Fit::Penalty(0);

impl Candidate {
    fn is_good_variable(&self) -> bool {
        self.fit == GOOD_FIT && self.role < Role::Time
    }

    /// A measurement with invalid cells, which will be reported, ranks above a valid year.
    fn rank(&self) -> impl Ord + use<> {
        (
            self.fit == Fit::WrongType,
            self.role >= Role::Time,
            self.role != Role::NamedVariable,
            self.fit,
            self.role,
            self.index,
        )
    }
}

impl Table {
    /// The default columns. They may be too few or violate `schema`, which [`Table::to_dataset`] then reports.
    pub fn suggest_columns(&self, schema: &DataSchema) -> Vec<usize> {
        if schema.layout != TableLayout::Variables {
            return self.suggest_structured_columns(schema);
        }
        if schema.has_groups {
            return self.suggest_grouped_columns();
        }
        let mut ranked: Vec<_> = (0..self.columns.len())
            .filter(|&index| !self.columns[index].is_hidden)
            .map(|index| (index, self.infer_role(index, schema.kind)))
            .filter(|&(_, role)| role < Role::Counter || role == Role::Counter && schema.min > 1)
            .filter_map(|(index, role)| Some(Candidate { index, role, fit: self.assess_fit(index, schema.kind)? }))
            .collect();
        ranked.sort_unstable_by_key(Candidate::rank);
        if let Some(outcome) = self.find_outcome_column(schema, ranked.first()) {
            return vec![outcome];
        }
        if !schema.kind.is_categorical() {
            self.demote_uninformative(&mut ranked, schema);
            ranked.sort_unstable_by_key(Candidate::rank);
        }
        let good_count = ranked.iter().filter(|candidate| candidate.is_good_variable()).count();
        let first_variable = self.iter_variables().next();
        let is_leading_time = |candidate: &Candidate| {
            candidate.fit == GOOD_FIT && candidate.role == Role::Time && Some(candidate.index) == first_variable
        };
        if let Some(position) = ranked.iter().position(is_leading_time)
            && schema.has_response
            && ranked[0].role != Role::NamedVariable
        {
            ranked[..=position].rotate_right(1);
        }
        ranked.truncate(good_count.min(schema.default_column_count).max(schema.min).min(schema.max));
        let has_name = |index: usize, name: &str| self.columns[index].name.eq_ignore_ascii_case(name);
        ranked.sort_unstable_by_key(|&Candidate { index, role, .. }| {
            (
                !has_name(index, "x"),
                !(schema.has_response && role >= Role::Time),
                schema.has_response && has_name(index, "y"),
                index,
            )
        });
        ranked.into_iter().map(|candidate| candidate.index).collect()
    }

    /// The outcomes of a frequency table, unless `best` is already a suitable column of labels.
    fn find_outcome_column(&self, schema: &DataSchema, best: Option<&Candidate>) -> Option<usize> {
        let is_labels = |candidate: &Candidate| {
            candidate.fit == GOOD_FIT
                && schema.kind.is_categorical()
                && self.columns[candidate.index].values.as_numbers().is_none()
        };
        if schema.min > 1 || !self.may_be_frequency_table() || best.is_some_and(is_labels) {
            return None;
        }
        let first = self.iter_variables().next()?;
        let is_suitable = match &self.columns[first].values {
            Values::Text { labels, .. } => {
                schema.kind == DataKind::Category || schema.kind == DataKind::Binary && labels.len() <= 2
            }
            // With other numeric variables beside it, the first is no likelier to be intended than they are.
            Values::Numbers(_) => self.is_unique_key(&[first]),
        };
        (is_suitable && self.find_frequency_column(first, schema.kind).is_some()).then_some(first)
    }

    /// A column of one or two values is a constant or an indicator, and not a measurement. An affine function of the
    /// best column adds no information, and makes a mixture merge its clusters.
    fn demote_uninformative(&self, ranked: &mut [Candidate], schema: &DataSchema) {
        let mut best = None;
        for candidate in ranked.iter_mut().filter(|candidate| candidate.is_good_variable()) {
            let Some(numbers) = self.columns[candidate.index].values.as_numbers().filter(|_| self.row_count > 4) else {
                continue;
            };
            if has_at_most_two_values(numbers)
                || !schema.has_response && best.is_some_and(|best| is_collinear(best, numbers))
            {
                candidate.fit = Fit::Penalty(1);
            } else {
                best = best.or(Some(numbers));
            }
        }
    }

    /// `None` for a column with no values.
    fn assess_fit(&self, index: usize, kind: DataKind) -> Option<Fit> {
        let values = &self.columns[index].values;
        let mut present_rows = (0..self.row_count).filter(|&row| !values.is_missing(row));
        present_rows.clone().next()?;
        let is_sparse = present_rows.nth((self.row_count - 1) / 2).is_none();
        let penalty = match (values, kind) {
            (Values::Text { labels, .. }, DataKind::Real) if self.is_time_column(index) => {
                usize::from(labels.len() == 1)
            }
            (Values::Text { .. }, DataKind::Count | DataKind::Real) => return Some(Fit::WrongType),
            (Values::Text { labels, .. }, _) if labels.len() > 2 * limits::MAX_CATEGORIES => {
                self.row_count + labels.len()
            }
            (Values::Text { labels, .. }, _) => match (categories::from_labels(labels).0.len(), kind) {
                (2, _) => 0,
                (3..=limits::MAX_CATEGORIES, DataKind::Category) => usize::from(labels.len() == self.row_count) * 2,
                (count, _) => 2 + count,
            },
            (Values::Numbers(numbers), _) => {
                let violation_count = numbers.iter().filter(|&&value| find_violation(kind, value).is_some()).count();
                // Labels are likelier to be categories than integers are.
                let score_codes =
                    || if categories::from_codes(numbers).len() > limits::MAX_CATEGORIES { self.row_count } else { 1 };
                violation_count + if kind == DataKind::Category { score_codes() } else { 0 }
            }
        };
        Some(Fit::Penalty(penalty + usize::from(is_sparse)))
    }
}

fn has_at_most_two_values(column: &[f64]) -> bool {
    let mut values = column.iter().filter(|value| !value.is_nan());
    let first = values.next();
    let mut others = values.filter(|&value| Some(value) != first);
    others.next().is_none_or(|second| others.all(|value| value == second))
}

/// Whether the points lie on one line, to within rounding.
fn is_collinear(xs: &[f64], ys: &[f64]) -> bool {
    let mut points = xs.iter().zip(ys).filter(|(x, y)| !x.is_nan() && !y.is_nan());
    let Some((x0, y0)) = points.clone().next() else { return false };
    let Some((x1, y1)) = points.clone().find(|&(x, _)| x != x0) else { return false };
    // Relative to the nearer of the two points, so that one far outlier does not make the rest look collinear.
    let tolerance = |y: &f64| 1e-6 * (y - y0).abs().min((y - y1).abs()) + 1e-14 * (y0.abs() + y1.abs());
    points.all(|(x, y)| (y - y0 - (x - x0) / (x1 - x0) * (y1 - y0)).abs() <= tolerance(y))
}
