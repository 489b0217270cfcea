//! Detects rows that hold totals, subtotals, means or other statistics of the remaining rows.
//!
//! A candidate row gets log odds of being a summary: a prior for its position, plus a term for its label, plus a log
//! likelihood ratio for each numeric column. A column that equals the statistic contributes `-ln(p)`, where `p` is the
//! probability of such a coincidence, so matches among small integers count for little and matches among zeros for nothing.

mod statistic;

use std::collections::BTreeMap;

pub(crate) use statistic::Statistic;
use statistic::{Accumulator, find_decimal_unit, find_resolution};

use crate::{Table, Values};

/// At or above these log odds a row is skipped. Between 0 and this the user is asked.
const CERTAIN_LOG_ODDS: f64 = 4.5;
const LAST_ROW_LOG_PRIOR: f64 = -4.0;
const FIRST_ROW_LOG_PRIOR: f64 = -5.0;
/// Before division among the inner rows.
const INNER_ROW_LOG_PRIOR: f64 = -6.0;
/// A summary row may hold a rate or an identifier in some columns.
const MISMATCH_LOG_RATIO: f64 = -1.2;
/// The largest difference between a total and the sum of its rounded terms, as a fraction of the total.
const MAX_RELATIVE_ROUNDING: f64 = 0.002;
const MAX_TRAILING_ROW_COUNT: usize = 12;
/// The search for subtotals stops after this many rows without one, which bounds its cost on a large table.
const MAX_GROUP_LENGTH: usize = 2000;

pub(crate) struct SummaryRow {
    pub row: usize,
    pub is_certain: bool,
}

/// The summary rows in ascending order. `numeric_column_labels` lists the labels that numeric columns hold, by row.
pub(crate) fn find_summary_rows(table: &Table, numeric_column_labels: &[(usize, Statistic)]) -> Vec<SummaryRow> {
    let numeric_columns = table.columns.iter().filter_map(|column| column.values.as_numbers());
    let columns: Vec<_> =
        numeric_columns.map(|numbers| NumericColumn { numbers, resolution: find_resolution(numbers) }).collect();
    if table.row_count < 3 || columns.is_empty() {
        return Vec::new();
    }
    let mut detector = Detector { table, columns, numeric_column_labels, log_odds: BTreeMap::new() };
    let row_count = table.row_count;
    if !detector.find_subtotals(0..row_count, 2) {
        detector.find_subtotals((0..row_count).rev(), 2);
    }
    let accumulators = detector.find_trailing_block();
    detector.find_total_elsewhere(&accumulators);
    if detector.log_odds.is_empty() {
        // Rows may have been appended below a total.
        detector.find_subtotals(0..row_count, 1);
    }
    let summaries = detector.log_odds.into_iter();
    summaries.map(|(row, log_odds)| SummaryRow { row, is_certain: log_odds >= CERTAIN_LOG_ODDS }).collect()
}

struct NumericColumn<'a> {
    numbers: &'a [f64],
    resolution: f64,
}

/// How one cell compares with a statistic of the reference rows.
#[derive(Clone, Copy)]
enum Comparison {
    /// Equal, with the probability that an ordinary cell would be.
    Match(f64),
    Mismatch,
    Uninformative,
}

/// The comparisons of one row's cells with one statistic.
#[derive(Clone, Copy, Default)]
struct Evidence {
    log_ratio: f64,
    match_count: usize,
    mismatch_count: usize,
}

impl Evidence {
    fn add(mut self, comparison: Comparison) -> Self {
        match comparison {
            Comparison::Match(probability) => {
                self.log_ratio += (0.7 / probability).max(1.0).ln();
                self.match_count += 1;
            }
            Comparison::Mismatch => {
                self.log_ratio += MISMATCH_LOG_RATIO;
                self.mismatch_count += 1;
            }
            Comparison::Uninformative => {}
        }
        self
    }

    fn is_supported(&self) -> bool {
        self.match_count > 0 && self.match_count >= self.mismatch_count
    }
}

impl NumericColumn<'_> {
    /// A necessary condition for a match in [`Self::compare_with_sum`], which most cells fail.
    fn is_near_sum(&self, value: f64, reference: &Accumulator) -> bool {
        (value - reference.sum).abs() <= MAX_RELATIVE_ROUNDING * value.abs() + self.resolution
    }

    fn compare_with_sum(&self, value: f64, reference: &Accumulator) -> Comparison {
        // Rounded terms need not add up to their rounded total.
        let rounding_steps = ((value - reference.sum).abs() / self.resolution).round();
        let is_equal = rounding_steps == 0.0
            || rounding_steps <= reference.count.sqrt()
                && rounding_steps * self.resolution < MAX_RELATIVE_ROUNDING * value.abs();
        if !is_equal {
            return Comparison::Mismatch;
        }
        let largest_term = reference.max.abs().max(reference.min.abs());
        // A sum that one term dominates only repeats that term.
        if reference.nonzero_count < 2 || value.abs() == largest_term {
            return Comparison::Match(1.0);
        }
        // An ordinary value seldom exceeds all others by a large factor.
        let tail_probability = (largest_term / value.abs()).min(1.0).powf(1.5);
        Comparison::Match(
            (2.0 * rounding_steps + 1.0) * self.resolution / value.abs().max(largest_term) * tail_probability,
        )
    }

    /// `iter_reference` yields the values that `reference` has accumulated.
    fn compare<I: Iterator<Item = f64>>(
        &self,
        value: f64,
        statistic: Statistic,
        reference: &Accumulator,
        iter_reference: impl Fn() -> I,
    ) -> Comparison {
        if value.is_nan() || reference.count == 0.0 {
            return Comparison::Uninformative;
        }
        if matches!(statistic, Statistic::Sum | Statistic::Aggregate) {
            return self.compare_with_sum(value, reference);
        }
        let unit = find_decimal_unit(value);
        let is_near = |expected: f64| (value - expected).abs() <= 0.501 * unit;
        let count_where =
            |predicate: &dyn Fn(f64) -> bool| iter_reference().filter(|&other| predicate(other)).count() as f64;
        let list_variances = || reference.list_variances();
        let is_equal = match statistic {
            Statistic::Mean => is_near(reference.mean()),
            Statistic::Median => {
                count_where(&|other| other < value - unit / 2.0).max(count_where(&|other| other > value + unit / 2.0))
                    <= reference.count / 2.0
            }
            Statistic::StandardDeviation => list_variances().into_iter().any(|variance| is_near(variance.sqrt())),
            Statistic::StandardError => is_near((list_variances()[0] / reference.count).sqrt()),
            Statistic::Variance => list_variances().into_iter().any(is_near),
            Statistic::Min => value == reference.min,
            Statistic::Max => value == reference.max,
            Statistic::Count => value == reference.count,
            Statistic::Sum | Statistic::Aggregate | Statistic::Other => return Comparison::Uninformative,
        };
        if !is_equal {
            return Comparison::Mismatch;
        }
        // Values concentrate near their mean, and a value that other rows hold is no surprise.
        let step = unit.max(if value % self.resolution == 0.0 { self.resolution } else { 0.0 });
        let width = (2.5 * list_variances()[1].sqrt()).min(reference.max - reference.min);
        let frequency = count_where(&|other| (other - value).abs() <= 0.501 * step) / reference.count;
        Comparison::Match((step / width).max(frequency))
    }
}

struct RowScore {
    log_ratio: f64,
    /// The statistic that fits best, for a row whose label is not exactly the name of one.
    inferred: Option<Statistic>,
}

/// The log odds that consecutive final rows with these `scores` are all summaries.
fn score_block(scores: impl Iterator<Item = RowScore>) -> f64 {
    let mut inferred = Vec::new();
    let mut total = 0.0;
    let mut max_log_ratio = f64::NEG_INFINITY;
    for (position, score) in scores.enumerate() {
        let is_repeated = score.inferred.is_some_and(|statistic| inferred.contains(&statistic));
        if is_repeated || score.log_ratio < 0.0 || position == 0 && score.log_ratio == 0.0 {
            return f64::NEG_INFINITY;
        }
        inferred.extend(score.inferred);
        total += score.log_ratio;
        max_log_ratio = max_log_ratio.max(score.log_ratio);
    }
    // At least one row must be plausible by itself.
    if LAST_ROW_LOG_PRIOR + max_log_ratio > 0.0 { LAST_ROW_LOG_PRIOR + total } else { f64::NEG_INFINITY }
}

struct Detector<'a> {
    table: &'a Table,
    columns: Vec<NumericColumn<'a>>,
    numeric_column_labels: &'a [(usize, Statistic)],
    /// The rows found so far, all with positive log odds.
    log_odds: BTreeMap<usize, f64>,
}

impl Detector<'_> {
    /// The statistic that `row` names, and whether its label also occurs in other rows, as a category's would.
    fn find_label(&self, row: usize) -> Option<(Statistic, bool)> {
        if let Ok(index) = self.numeric_column_labels.binary_search_by_key(&row, |&(row, _)| row) {
            return Some((self.numeric_column_labels[index].1, false));
        }
        self.table.columns.iter().find_map(|column| {
            let statistic = Statistic::from_label(column.values.label(row)?)?;
            let Values::Text { codes, .. } = &column.values else { return None };
            let mut others = (0..codes.len()).filter(|&other| other != row && codes[other] == codes[row]);
            Some((statistic, others.any(|other| !self.log_odds.contains_key(&other))))
        })
    }

    /// The log likelihood ratio of the first column's cell, in a row that names no statistic.
    fn score_leading_cell(&self, row: usize) -> f64 {
        let values = &self.table.columns[0].values;
        let missing_count =
            || (0..self.table.row_count.min(MAX_GROUP_LENGTH)).filter(|&other| values.is_missing(other)).count();
        if values.is_missing(row) && 2 * missing_count() < self.table.row_count { 2.0 } else { 0.0 }
    }

    /// The log likelihood ratio of `row` being any one statistic of the rows in `references`.
    fn score_row(
        &self,
        row: usize,
        references: &[Accumulator],
        is_reference: impl Fn(usize) -> bool + Copy,
    ) -> RowScore {
        let gather_evidence = |statistic| {
            let comparisons = self.columns.iter().zip(references).map(|(column, reference)| {
                let numbers = column.numbers;
                let iter_reference = || {
                    (0..numbers.len())
                        .filter(move |&other| is_reference(other))
                        .map(move |other| numbers[other])
                        .filter(|value| !value.is_nan())
                };
                column.compare(numbers[row], statistic, reference, iter_reference)
            });
            comparisons.fold(Evidence::default(), Evidence::add)
        };
        // An ordinary row often ties with the extremes, so those only support other summary rows.
        let hypotheses = [
            (Statistic::Sum, 0.0, f64::INFINITY),
            (Statistic::Mean, -1.5, f64::INFINITY),
            (Statistic::StandardDeviation, 0.0, 2.0),
            (Statistic::Min, 0.0, 2.0),
            (Statistic::Max, 0.0, 2.0),
        ];
        let mut unlabeled = RowScore { log_ratio: f64::NEG_INFINITY, inferred: None };
        for (statistic, log_prior, max_log_ratio) in hypotheses {
            let evidence = gather_evidence(statistic);
            let log_ratio = evidence.log_ratio.min(max_log_ratio) + log_prior;
            // Only a row of sums has columns of another kind, such as rates.
            let is_consistent = statistic == Statistic::Sum || 3 * evidence.mismatch_count <= evidence.match_count + 1;
            if evidence.is_supported() && is_consistent && log_ratio > unlabeled.log_ratio {
                unlabeled = RowScore { log_ratio, inferred: Some(statistic) };
            }
        }
        let Some((statistic, false)) = self.find_label(row) else {
            // "Class average" and "Below average" differ only in whether the numbers agree.
            let mentioned =
                self.table.columns.iter().find_map(|column| Statistic::from_word_in_label(column.values.label(row)?));
            if let Some(evidence) =
                mentioned.map(gather_evidence).filter(|evidence| evidence.is_supported() && evidence.log_ratio > 0.0)
            {
                return RowScore { log_ratio: unlabeled.log_ratio.max(4.0 + evidence.log_ratio), inferred: mentioned };
            }
            unlabeled.log_ratio += self.score_leading_cell(row).min(unlabeled.log_ratio.max(0.0));
            return unlabeled;
        };
        let evidence = gather_evidence(statistic);
        // "SD" and "N" are also a state and an answer, so short labels need several digits of agreement.
        let label_score = match statistic {
            Statistic::Sum if evidence.match_count > 0 || self.is_largest(row, references) => 10.0,
            Statistic::Sum | Statistic::Mean | Statistic::Median | Statistic::Aggregate if evidence.is_supported() => {
                10.0
            }
            _ if evidence.is_supported() => 6.0,
            Statistic::Sum | Statistic::Mean | Statistic::Median => 5.5,
            Statistic::Aggregate if self.is_largest(row, references) => 5.5,
            _ => 0.0,
        };
        RowScore { log_ratio: unlabeled.log_ratio.max(label_score + evidence.log_ratio.max(0.0)), inferred: None }
    }

    /// Whether `row` exceeds every reference row in at least half of the columns in which it has a value.
    fn is_largest(&self, row: usize, references: &[Accumulator]) -> bool {
        let cells =
            || self.columns.iter().zip(references).map(|(column, reference)| (column.numbers[row], reference.max));
        2 * cells().filter(|(value, max)| value > max).count() >= cells().filter(|(value, _)| !value.is_nan()).count()
    }

    /// The log odds that `row` totals the `group_length` rows that `sums` have accumulated.
    fn score_subtotal(&self, row: usize, sums: &[Accumulator], group_length: usize) -> f64 {
        let comparisons = self.columns.iter().zip(sums).map(|(column, sum)| match column.numbers[row] {
            value if value.is_nan() || sum.count == 0.0 => Comparison::Uninformative,
            value => column.compare_with_sum(value, sum),
        });
        let evidence = comparisons.fold(Evidence::default(), Evidence::add);
        // The prior divides among the positions at which the group could have ended.
        let score = evidence.log_ratio - (group_length as f64).ln() - 1.0;
        if evidence.match_count > 0 && matches!(self.find_label(row), Some((Statistic::Sum | Statistic::Aggregate, _)))
        {
            score.max(0.0) + 6.0
        } else if !evidence.is_supported() || group_length < 2 {
            f64::NEG_INFINITY
        } else {
            score + self.score_leading_cell(row)
        }
    }

    /// Finds rows that equal the sum of the rows that precede them in `order`, back to the previous such row.
    /// They count only if there are at least `min_count`.
    fn find_subtotals(&mut self, order: impl Iterator<Item = usize>, min_count: usize) -> bool {
        let mut sums = vec![Accumulator::EMPTY; self.columns.len()];
        let mut subtotals = Vec::new();
        let mut group_length = 0;
        for row in order {
            let is_candidate =
                self.columns.iter().zip(&sums).any(|(column, sum)| column.is_near_sum(column.numbers[row], sum));
            let score = if is_candidate { self.score_subtotal(row, &sums, group_length) } else { f64::NEG_INFINITY };
            if score > 1.0 {
                subtotals.push((row, score));
                sums.fill(Accumulator::EMPTY);
                group_length = 0;
            } else if group_length == MAX_GROUP_LENGTH {
                break;
            } else {
                sums.iter_mut().zip(&self.columns).for_each(|(sum, column)| *sum = sum.add(column.numbers[row]));
                group_length += 1;
            }
        }
        // Subtotals cover the whole table, except for a grand total and other final statistics.
        let log_odds = INNER_ROW_LOG_PRIOR + subtotals.iter().map(|(_, score)| score).sum::<f64>()
            - group_length.saturating_sub(1).min(8) as f64;
        let is_found = subtotals.len() >= min_count && 2 * group_length <= self.table.row_count && log_odds > 0.0;
        if is_found {
            self.log_odds.extend(subtotals.into_iter().map(|(row, _)| (row, log_odds)));
        }
        is_found
    }

    /// Finds the final rows that are statistics of all rows above them, and returns the accumulators of the data rows.
    fn find_trailing_block(&mut self) -> Vec<Accumulator> {
        let is_data = |row: usize| !self.log_odds.contains_key(&row);
        let row_count = self.table.row_count;
        let min_start = row_count.saturating_sub(MAX_TRAILING_ROW_COUNT).max(2);
        let accumulate = |column: &NumericColumn| {
            let values = column.numbers[..min_start].iter().enumerate();
            values.filter(|&(row, _)| is_data(row)).fold(Accumulator::EMPTY, |sum, (_, &value)| sum.add(value))
        };
        let mut references: Vec<_> = self.columns.iter().map(accumulate).collect();
        let has_number = |row: usize| self.columns.iter().any(|column| !column.numbers[row].is_nan());
        let mut best = (0.0, Vec::new(), Vec::new());
        for start in (min_start..row_count).filter(|&row| is_data(row)) {
            let block: Vec<_> = (start..row_count)
                .filter(|&row| is_data(row) && (has_number(row) || self.find_label(row).is_some()))
                .collect();
            let scores =
                block.iter().map(|&row| self.score_row(row, &references, |other| other < start && is_data(other)));
            let log_odds = if block.first() == Some(&start) { score_block(scores) } else { f64::NEG_INFINITY };
            if log_odds > best.0 {
                best = (log_odds, block, references.clone());
            }
            references.iter_mut().zip(&self.columns).for_each(|(sum, column)| *sum = sum.add(column.numbers[start]));
        }
        let (log_odds, block, block_references) = best;
        self.log_odds.extend(block.iter().map(|&row| (row, log_odds)));
        if block.is_empty() { references } else { block_references }
    }

    /// Finds a total or mean in the first row, or a total in any row. `accumulators` include that row.
    fn find_total_elsewhere(&mut self, accumulators: &[Accumulator]) {
        let row_count = self.table.row_count;
        // A total of all other rows is half of the column's sum, and the column's maximum.
        let inner_rows = self.columns.iter().zip(accumulators).filter_map(|(column, all)| {
            let is_half = (2.0 * all.max - all.sum).abs() <= MAX_RELATIVE_ROUNDING * all.max;
            is_half.then(|| column.numbers.iter().position(|&value| value == all.max))?
        });
        let first_row = (row_count <= MAX_GROUP_LENGTH || self.find_label(0).is_some()).then_some(0);
        let mut candidates: Vec<_> = first_row.into_iter().chain(inner_rows.take(8)).collect();
        candidates.dedup();
        for row in candidates {
            let is_reference = |other: usize| other != row && !self.log_odds.contains_key(&other);
            if self.log_odds.contains_key(&row) || row_count - self.log_odds.len() < 3 {
                continue;
            }
            let accumulate = |column: &NumericColumn| {
                (0..row_count)
                    .filter(|&other| is_reference(other))
                    .fold(Accumulator::EMPTY, |sum, other| sum.add(column.numbers[other]))
            };
            let references: Vec<_> = self.columns.iter().map(accumulate).collect();
            let log_prior = if row == 0 || self.find_label(row).is_some() {
                FIRST_ROW_LOG_PRIOR
            } else {
                INNER_ROW_LOG_PRIOR - (row_count as f64).ln()
            };
            let log_odds = log_prior + self.score_row(row, &references, is_reference).log_ratio;
            if log_odds > 0.0 {
                self.log_odds.insert(row, log_odds);
                return;
            }
        }
    }
}
