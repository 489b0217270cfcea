//! Turns a table and its columns' roles into the columns that a `GlmModel` takes.

use bayescope::nonconjugate::{GlmModel, Likelihood, MAX_GROUP_COUNT, MAX_ROW_COUNT};
use bayescope_scene::{DataKind, Dataset, Message};

use super::parameters::{Role, Specification};

/// The distinct `values` in ascending order. If `label_count` is positive, they are indices below it.
fn list_distinct(values: &[f64], label_count: usize) -> Vec<f64> {
    if label_count > 0 {
        let mut is_present = vec![false; label_count];
        for &value in values {
            is_present[(value as usize).min(label_count - 1)] = true;
        }
        return (0..label_count).filter(|&index| is_present[index]).map(|index| index as f64).collect();
    }
    // Adding zero turns −0 into 0.
    let mut distinct: Vec<f64> = values.iter().map(|value| value + 0.0).collect();
    distinct.sort_unstable_by(f64::total_cmp);
    distinct.dedup();
    distinct
}

/// A column whose distinct values are categories.
pub struct Factor {
    pub column: usize,
    /// Ascending.
    pub levels: Vec<f64>,
    pub names: Vec<Message>,
}

impl Factor {
    fn new(data: &Dataset, column: usize, max_level_count: usize) -> Result<Self, Message> {
        let labels = data.list_labels(column);
        let levels = list_distinct(&data.columns[column], labels.len());
        if levels.len() > max_level_count {
            let error = Message::numbers("unfit.levels", &[levels.len() as f64, max_level_count as f64]);
            return Err(error.with_argument(data.names[column].clone()));
        }
        let get_name = |&level: &f64| match labels.get(level as usize) {
            Some(label) => Message::literal(label),
            None => Message::numbers("unrounded", &[level, level]),
        };
        Ok(Self { column, names: levels.iter().map(get_name).collect(), levels })
    }

    /// The index of the level nearest to `value`.
    pub fn find_level(&self, value: f64) -> usize {
        let upper = self.levels.partition_point(|&level| level < value).min(self.levels.len() - 1);
        upper - usize::from(upper > 0 && value - self.levels[upper - 1] < self.levels[upper] - value)
    }
}

/// A predictor of the model: a numeric column, or the indicator of one level.
pub struct Term {
    pub name: Message,
    pub column: usize,
    /// The level, and whether each row has it.
    indicator: Option<(f64, Vec<f64>)>,
    /// The column's standard deviation, or 1 for an indicator.
    pub scale: f64,
}

pub struct Design {
    pub data: Dataset,
    pub likelihood: Likelihood,
    pub terms: Vec<Term>,
    pub factors: Vec<Factor>,
    pub groups: Option<Factor>,
    /// The group of each row, or empty.
    pub group_indices: Vec<f64>,
    pub trials_column: Option<usize>,
}

impl Design {
    /// The error says why the table cannot be fitted.
    pub fn new(data: &Dataset, specification: &Specification) -> Result<Self, Message> {
        let Specification { likelihood, roles, .. } = specification;
        if data.row_count() == 0 {
            return Err("unfit.empty".into());
        }
        if data.row_count() > MAX_ROW_COUNT {
            return Err(Message::numbers("problem.too-many-rows", &[MAX_ROW_COUNT as f64]));
        }
        let find_only_column = |role: Role, error_key: &'static str| {
            let mut columns = (0..roles.len()).filter(|&column| roles[column] == role);
            let first = columns.next();
            if columns.next().is_some() { Err(Message::new(error_key)) } else { Ok(first) }
        };
        let trials_column = match likelihood {
            Likelihood::Binomial => Some(find_only_column(Role::Trials, "unfit.trials")?.ok_or("unfit.trials")?),
            _ => None,
        };
        check_responses(data, *likelihood, trials_column)?;
        let group_column = find_only_column(Role::Group, "unfit.two-groups")?;
        let groups = group_column.map(|column| Factor::new(data, column, MAX_GROUP_COUNT)).transpose()?;
        let group_indices = groups.as_ref().map_or_else(Vec::new, |groups| {
            data.columns[groups.column].iter().map(|&value| groups.find_level(value) as f64).collect()
        });
        let (terms, factors, data) = (Vec::new(), Vec::new(), data.clone());
        let mut design = Self { data, likelihood: *likelihood, terms, factors, groups, group_indices, trials_column };
        for (column, role) in roles.iter().enumerate() {
            match role {
                Role::Predictor if design.data.list_labels(column).is_empty() => design.add_number(column),
                Role::Predictor | Role::Categories => design.add_factor(column)?,
                Role::Unused | Role::Group | Role::Trials => {}
            }
            if design.terms.len() > GlmModel::MAX_PREDICTOR_COUNT {
                return Err(Message::numbers("unfit.terms", &[GlmModel::MAX_PREDICTOR_COUNT as f64]));
            }
        }
        // The coefficients could then fit every row exactly, and the posterior would be a funnel toward σ = 0.
        let coefficient_count = design.terms.len() + 1;
        if likelihood.has_scale() && design.data.row_count() <= coefficient_count {
            return Err(Message::numbers("unfit.rows", &[design.data.row_count() as f64, coefficient_count as f64]));
        }
        Ok(design)
    }

    fn add_number(&mut self, column: usize) {
        let (name, scale) = (self.data.names[column].clone(), self.data.location_and_scale(column).1);
        self.terms.push(Term { name, column, indicator: None, scale });
    }

    fn add_factor(&mut self, column: usize) -> Result<(), Message> {
        let factor = Factor::new(&self.data, column, GlmModel::MAX_PREDICTOR_COUNT + 1)?;
        for (&level, level_name) in factor.levels.iter().zip(&factor.names).skip(1) {
            let parts = [&self.data.names[column], level_name, &factor.names[0]];
            let name = parts.into_iter().cloned().fold(Message::new("term.level"), Message::with_argument);
            let values = self.data.columns[column].iter().map(|&value| f64::from(value == level)).collect();
            self.terms.push(Term { name, column, indicator: Some((level, values)), scale: 1.0 });
        }
        self.factors.push(factor);
        Ok(())
    }

    pub fn find_factor(&self, column: usize) -> Option<&Factor> {
        self.factors.iter().find(|factor| factor.column == column)
    }

    pub fn is_predictor(&self, column: usize) -> bool {
        self.terms.iter().any(|term| term.column == column)
    }

    /// The predictors, any group indices, any trials, and the responses.
    pub fn list_columns(&self) -> Vec<&[f64]> {
        let mut columns: Vec<&[f64]> = Vec::new();
        for term in &self.terms {
            columns.push(term.indicator.as_ref().map_or(&self.data.columns[term.column], |(_, values)| values));
        }
        columns.extend(self.groups.as_ref().map(|_| &self.group_indices[..]));
        columns.extend(self.trials_column.map(|column| &self.data.columns[column][..]));
        columns.push(&self.data.columns[0]);
        columns
    }

    /// The model's inputs for a `row` of the table's values, in the group with `group_index`.
    pub fn encode_row(&self, row: &[f64], group_index: usize) -> Vec<f64> {
        let encode_term = |term: &Term| match (&term.indicator, self.find_factor(term.column)) {
            (Some((level, _)), Some(factor)) => f64::from(factor.levels[factor.find_level(row[term.column])] == *level),
            _ => row[term.column],
        };
        let mut inputs: Vec<f64> = self.terms.iter().map(encode_term).collect();
        inputs.extend(self.groups.as_ref().map(|_| group_index as f64));
        let max_trials = DataKind::Count.limits().1;
        inputs.extend(self.trials_column.map(|column| libm::round(row[column]).clamp(1.0, max_trials)));
        inputs
    }

    /// The number of trials in `row`, which is 1 unless the likelihood is binomial.
    pub fn get_trials(&self, row: usize) -> f64 {
        self.trials_column.map_or(1.0, |column| self.data.columns[column][row])
    }

    /// The linear predictor of each of `rows`, without group effects. `coefficients` starts with the intercept.
    pub fn compute_etas(&self, coefficients: &[f64], rows: std::ops::Range<usize>) -> Vec<f64> {
        let mut etas = vec![coefficients[0]; rows.len()];
        for (column, weight) in self.list_columns()[..self.terms.len()].iter().zip(&coefficients[1..]) {
            etas.iter_mut().zip(&column[rows.clone()]).for_each(|(eta, x)| *eta += weight * x);
        }
        etas
    }
}

pub fn check_responses(data: &Dataset, likelihood: Likelihood, trials_column: Option<usize>) -> Result<(), Message> {
    let describe_row = |key: &'static str, column: usize, row: usize| {
        Message::numbers(key, &[row as f64 + 1.0, data.columns[column][row]]).with_argument(data.names[column].clone())
    };
    let label_count = data.list_labels(0).len();
    if label_count > 2 {
        return Err(Message::numbers("unfit.labeled", &[label_count as f64]).with_argument(data.names[0].clone()));
    }
    let (kind, key) = match likelihood {
        Likelihood::Gaussian | Likelihood::StudentT { .. } => return Ok(()),
        Likelihood::Bernoulli => (DataKind::Binary, "unfit.binary"),
        _ => (DataKind::Count, "unfit.count"),
    };
    for column in [0].into_iter().chain(trials_column) {
        kind.check_values(&data.columns[column]).map_err(|row| describe_row(key, column, row))?;
    }
    let trials = trials_column.map_or(&[][..], |column| &data.columns[column]);
    let excess_row = data.columns[0].iter().zip(trials).position(|(successes, trials)| successes > trials);
    excess_row.map_or(Ok(()), |row| Err(describe_row("unfit.successes", 0, row)))
}
