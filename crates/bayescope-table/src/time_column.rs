//! Converts a column of dates, times or durations to numbers.

use crate::categories::find_first_row;
use crate::datetime::{SECONDS_PER_DAY, Temporal, count_days, format_date, parse_temporal};
use crate::missing_code::find_range;
use crate::options::Version;
use crate::{DateOrder, Key, Message, Table, Values};

const DAYS_PER_YEAR: f64 = 365.2425;

#[derive(Clone, Copy, PartialEq)]
enum TimeKind {
    Instant,
    Duration,
    Sexagesimal,
}

pub(crate) struct TimeColumn {
    kind: TimeKind,
    /// In seconds, from 1970-01-01 for instants; NaN for a missing or invalid cell.
    seconds: Vec<f64>,
    /// The first cell that is not a valid date or time.
    pub invalid_cell: Option<Message>,
}

/// A time column in a unit that suits its range.
pub(crate) struct ScaledTimes {
    pub values: Vec<f64>,
    /// States the origin and the unit, in symbols that need no translation.
    pub name_suffix: String,
    pub is_decimal_years: bool,
}

impl TimeColumn {
    pub fn scale(&self) -> ScaledTimes {
        let (min, max) = find_range(self.seconds.iter().copied());
        let convert = |offset: f64, unit: f64| self.seconds.iter().map(|seconds| (seconds - offset) / unit).collect();
        let scale_by = |origin, unit, name_suffix| ScaledTimes {
            values: convert(origin, unit),
            name_suffix,
            is_decimal_years: false,
        };
        let year = DAYS_PER_YEAR * SECONDS_PER_DAY;
        let first_day = (min / SECONDS_PER_DAY).floor();
        let scale_from_first_day = |unit, symbol| {
            scale_by(first_day * SECONDS_PER_DAY, unit, format!(" − {} ({symbol})", format_date(first_day)))
        };
        match self.kind {
            TimeKind::Instant if max - min >= 3.0 * year => {
                ScaledTimes { is_decimal_years: true, ..scale_by(-1970.0 * year, year, String::new()) }
            }
            TimeKind::Instant if max - min >= SECONDS_PER_DAY => scale_from_first_day(SECONDS_PER_DAY, "d"),
            TimeKind::Instant => scale_from_first_day(3600.0, "h"),
            TimeKind::Duration if max >= 7200.0 => scale_by(0.0, 3600.0, " (h)".to_owned()),
            TimeKind::Duration if max >= 300.0 => scale_by(0.0, 60.0, " (min)".to_owned()),
            TimeKind::Duration => scale_by(0.0, 1.0, " (s)".to_owned()),
            TimeKind::Sexagesimal => scale_by(0.0, 3600.0, String::new()),
        }
    }
}

impl Table {
    /// Each cell of a date column as days since 1970-01-01, or of a duration column as days; NaN for a missing cell.
    /// It is `None` for any other column, and for dates whose field order is ambiguous.
    pub fn convert_to_days(&self, index: usize) -> Option<Vec<f64>> {
        let times = self.parse_times(index)?.ok().filter(|times| times.kind != TimeKind::Sexagesimal)?;
        Some(times.seconds.iter().map(|seconds| seconds / SECONDS_PER_DAY).collect())
    }

    /// Whether column `index` holds dates, times or durations, judging by its first values.
    pub(crate) fn is_time_column(&self, index: usize) -> bool {
        let column = &self.columns[index];
        self.options.version() == Version::Current
            && match &column.values {
                Values::Text { labels, .. } => {
                    let sample = &labels[..labels.len().min(20)];
                    5 * sample.iter().filter(|label| parse_temporal(label).is_some()).count() > 3 * sample.len()
                }
                Values::Numbers(numbers) => {
                    let name = column.name.to_lowercase();
                    let has_date_name = ["date", "day", "month", "time", "yyyy", "ymd", "日", "月"]
                        .iter()
                        .any(|word| name.contains(word));
                    // Six digits are too often an ordinary number.
                    let is_date = |&value: &f64| {
                        value.is_nan() || (has_date_name || value >= 1e7) && parse_packed_date(value).is_some()
                    };
                    (has_date_name || numbers.len() >= 5)
                        && numbers.iter().all(is_date)
                        && numbers.iter().any(|value| !value.is_nan())
                }
            }
    }

    /// `None` unless [`Self::is_time_column`]; an error if the dates' field order is ambiguous.
    pub(crate) fn parse_times(&self, index: usize) -> Option<Result<TimeColumn, Message>> {
        if !self.is_time_column(index) {
            return None;
        }
        let (labels, codes) = match &self.columns[index].values {
            Values::Text { labels, codes } => (labels, codes),
            Values::Numbers(numbers) => {
                let seconds = numbers
                    .iter()
                    .map(|&value| parse_packed_date(value).map_or(f64::NAN, |days| days * SECONDS_PER_DAY));
                return Some(Ok(TimeColumn {
                    kind: TimeKind::Instant,
                    seconds: seconds.collect(),
                    invalid_cell: None,
                }));
            }
        };
        let make_message = |key, code: usize| {
            Message::at(key, self.line(find_first_row(codes, code)), &labels[code])
                .column(&self.columns[index].name, index)
        };
        let parsed: Vec<_> = labels.iter().map(|label| parse_temporal(label)).collect();
        let kind = match parsed.iter().flatten().next()? {
            Temporal::Instant(_) => TimeKind::Instant,
            _ if parsed.iter().any(|cell| matches!(cell, Some(Temporal::Duration(_)))) => TimeKind::Duration,
            _ => TimeKind::Sexagesimal,
        };
        let convert_labels = |order: DateOrder| -> Vec<f64> {
            let to_seconds = |cell: &Option<Temporal>| match (*cell, kind) {
                (Some(Temporal::Instant(by_order)), TimeKind::Instant) => by_order[order as usize],
                (Some(Temporal::Duration(seconds)), TimeKind::Duration) => Some(seconds),
                // Beside "1:02:03", as in race results, "59:30" is minutes and seconds.
                (Some(Temporal::Sexagesimal(minutes)), TimeKind::Duration) => Some(minutes * 60.0),
                (Some(Temporal::Sexagesimal(hours)), TimeKind::Sexagesimal) => Some(hours * 3600.0),
                _ => None,
            };
            parsed.iter().map(|cell| to_seconds(cell).unwrap_or(f64::NAN)).collect()
        };
        let [day_first, month_first] = [DateOrder::DayFirst, DateOrder::MonthFirst].map(convert_labels);
        let count_invalid = |seconds: &[f64]| seconds.iter().filter(|value| value.is_nan()).count();
        let by_label = match (self.options.date_order, count_invalid(&day_first).cmp(&count_invalid(&month_first))) {
            (_, std::cmp::Ordering::Less) | (Some(DateOrder::DayFirst), std::cmp::Ordering::Equal) => day_first,
            (_, std::cmp::Ordering::Greater) | (Some(DateOrder::MonthFirst), std::cmp::Ordering::Equal) => month_first,
            (None, std::cmp::Ordering::Equal) => {
                match (0..labels.len()).find(|&code| day_first[code].total_cmp(&month_first[code]).is_ne()) {
                    Some(code) => return Some(Err(make_message(Key::AmbiguousDate, code))),
                    None => day_first,
                }
            }
        };
        let invalid_cell =
            by_label.iter().position(|value| value.is_nan()).map(|code| make_message(Key::NotDate, code));
        let mut seconds: Vec<_> =
            codes.iter().map(|&code| by_label.get(code as usize).copied().unwrap_or(f64::NAN)).collect();
        if kind != TimeKind::Instant {
            unwrap_midnight(&mut seconds);
        }
        Some(Ok(TimeColumn { kind, seconds, invalid_cell }))
    }
}

/// Adds 24 hours to the times of day that follow midnight, if `seconds` advance in short steps for less than a day.
fn unwrap_midnight(seconds: &mut [f64]) {
    const MAX_STEP_SECONDS: f64 = 4.0 * 3600.0;
    let iter_times = || seconds.iter().copied().filter(|time| !time.is_nan());
    let iter_steps =
        || iter_times().zip(iter_times().skip(1)).map(|(from, to)| (to - from).rem_euclid(SECONDS_PER_DAY));
    let is_time_series = iter_times().all(|time| (0.0..SECONDS_PER_DAY).contains(&time))
        && iter_steps().all(|step| step <= MAX_STEP_SECONDS)
        && iter_steps().sum::<f64>() < SECONDS_PER_DAY;
    let first_time = iter_times().next();
    if let Some(start) = first_time.filter(|_| is_time_series) {
        seconds.iter_mut().filter(|time| **time < start).for_each(|time| *time += SECONDS_PER_DAY);
    }
}

/// Days since 1970-01-01 of a date written as the integer `yyyymmdd` or `yyyymm`.
fn parse_packed_date(value: f64) -> Option<f64> {
    let digits = if value < 1e6 { value * 100.0 + 1.0 } else { value };
    let is_plausible = value.fract() == 0.0 && (1800e4..2200e4).contains(&digits);
    let digits = is_plausible.then_some(digits as u32)?;
    count_days(digits / 10_000, digits / 100 % 100, digits % 100)
}
