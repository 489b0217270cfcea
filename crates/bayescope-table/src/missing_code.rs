//! Detects numeric codes that stand for a missing value, such as -99.99 and 9999.

use crate::role::is_one_of;
use crate::table::format_number;
use crate::{Key, Message, MissingPolicy, Table, Values};

/// Replaces each column's codes with NaN if `Options::missing_codes` says so, or sets its question if that is unset.
pub(crate) fn resolve_missing_codes(table: &mut Table) {
    let policy = table.options.missing_codes;
    if policy == Some(MissingPolicy::Value) {
        return;
    }
    for (index, column) in table.columns.iter_mut().enumerate() {
        let Values::Numbers(numbers) = &mut column.values else { continue };
        let codes = find_codes(numbers);
        let is_two_digit_year =
            codes.iter().all(|code| (97.0..=99.0).contains(code)) && is_one_of(&column.name, "year|yr|yy");
        if codes.is_empty() || is_two_digit_year {
            continue;
        }
        let rows: Vec<_> = (0..numbers.len()).filter(|&row| codes.contains(&numbers[row])).collect();
        let text = codes.iter().copied().map(format_number).collect::<Vec<_>>().join(", ");
        let make_message =
            |key| Message::at(key, table.lines.get(rows[0]), &text).column(&column.name, index).count(rows.len());
        if policy.is_some() {
            table.notes.push(make_message(Key::MissingCode));
            for &row in &rows {
                numbers[row] = f64::NAN;
            }
        } else {
            column.question = Some(make_message(Key::AmbiguousMissingCode));
        }
    }
}

/// The smallest and largest of `values`, ignoring NaN.
pub(crate) fn find_range(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(min, max), value| {
        (if value < min { value } else { min }, if value > max { value } else { max })
    })
}

/// The number of digits in `value` if it has the form of a code: nines with an optional final 7 or 8 (-99.99, 9998),
/// three or more sevens or eights, a 16-bit limit, a floating-point fill value, -1 or -0.99.
fn count_code_digits(value: f64) -> Option<usize> {
    if value == -1.0 || value == -0.99 {
        return Some(1);
    }
    if [32767.0, 32768.0, 65535.0].contains(&value.abs()) || value.abs() >= 1e20 && value.is_finite() {
        return Some(5);
    }
    let digits: Vec<_> = format_number(value.abs()).bytes().filter(|&byte| byte != b'.').collect();
    let (&last, leading) = digits.split_last()?;
    let is_nines = leading.iter().all(|&digit| digit == b'9')
        && (last == b'9' || !leading.is_empty() && matches!(last, b'7' | b'8'));
    let is_repdigit = digits.len() >= 3 && matches!(last, b'7' | b'8') && leading.iter().all(|&digit| digit == last);
    (is_nines || is_repdigit).then_some(digits.len())
}

/// The values that have the form of a code and lie far outside the range of all other values.
fn find_codes(numbers: &[f64]) -> Vec<f64> {
    const MAX_CODE_COUNT: usize = 6;
    // Removes candidates from both ends of the range until neither end has the form of a code.
    let mut candidates: Vec<f64> = Vec::new();
    let (mut min, mut max) = find_range(numbers.iter().copied());
    while min <= max && candidates.len() < MAX_CODE_COUNT {
        let Some(candidate) = [min, max].into_iter().find(|&value| count_code_digits(value).is_some()) else { break };
        candidates.push(candidate);
        (min, max) = find_range(numbers.iter().copied().filter(|value| !candidates.contains(value)));
    }
    if candidates.is_empty() || min > max {
        return Vec::new();
    }
    let other_count = numbers.iter().filter(|value| (min..=max).contains(value)).count();
    // Single-digit candidates are usually ordinary values, so they count toward the range that larger codes must clear.
    let is_short = |value: &f64| count_code_digits(*value) == Some(1);
    let (low, high) = find_range(candidates.iter().copied().filter(is_short).chain([min, max]));
    candidates.retain(|&code| {
        let count = numbers.iter().filter(|&&value| value == code).count();
        let digit_count = count_code_digits(code).unwrap_or(0);
        let distance = (low - code).max(code - high);
        let is_only_negative = code < 0.0 && min >= 0.0;
        // A range of few values underestimates the spread.
        let spread = if other_count < 3 { (high - low).max(high.abs()) } else { high - low };
        match (digit_count, count) {
            (1, 1) => false,
            (1, _) if code == -1.0 => min >= 5.0,
            (1, _) => is_only_negative,
            (2, 1) => is_only_negative && other_count >= 3,
            (_, 1) => other_count >= 3 && (is_only_negative || distance > 3.0 * spread && code.abs() < 1e20),
            _ => is_only_negative || distance > spread,
        }
    });
    candidates
}
