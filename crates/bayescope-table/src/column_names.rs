//! Derives column names from one or more header rows, or from a comment.

use crate::Separator;
use crate::cell::Cell;
use crate::source::{Row, Sample};

/// Joins each column's texts from top to bottom. A group label in an upper row extends right over empty cells.
pub(crate) fn merge_header_rows(rows: &[&Row]) -> Vec<String> {
    let column_count = rows.iter().map(|row| row.extent()).max().unwrap_or(0);
    // A label that every column shares, such as a weather station's name, distinguishes nothing.
    let is_shared = |row: &Row| {
        let mut texts = row.non_empty_texts();
        let first = texts.next();
        row.non_empty_texts().count() + 1 >= column_count.max(3) && texts.all(|text| Some(text) == first)
    };
    let mut parts = vec![Vec::new(); column_count];
    for (index, row) in rows.iter().enumerate() {
        let lower_rows = &rows[index + 1..];
        if !lower_rows.is_empty() && is_shared(row) {
            continue;
        }
        let mut group_label = "";
        for (column, name_parts) in parts.iter_mut().enumerate() {
            let has_lower_text = lower_rows.iter().any(|lower| !lower.text(column).is_empty());
            let text = if row.text(column).is_empty() && has_lower_text { group_label } else { row.text(column) };
            // A vertically merged cell repeats its text, and labels no group.
            let is_group = lower_rows.iter().any(|lower| ![text, ""].contains(&lower.text(column)));
            group_label = if is_group { text } else { "" };
            if !text.is_empty() && !name_parts.contains(&text) {
                name_parts.push(text);
            }
        }
    }
    parts.iter().map(|name_parts| name_parts.join(" ")).collect()
}

/// The comment directly above the data, without its comment mark, if it has one name for each of `column_count` columns.
pub(crate) fn find_commented_names(sample: &Sample, column_count: usize, separator: Option<Separator>) -> Option<Row> {
    let parse_names = |comment: &Row| {
        let mut row = comment.clone();
        // A lone "% fat,weight" is a header whose first name starts with a percent sign.
        let is_name = row.text(0).starts_with('%') && sample.comments.len() == 1 && separator != Some(Separator::Space);
        if !is_name {
            comment.text(0).trim_start_matches(['#', '%', ' ']).clone_into(&mut row.texts[0]);
        }
        if separator == Some(Separator::Space) {
            row.texts.iter_mut().for_each(|text| text.truncate(text.trim_end_matches(',').len()));
            row.texts.retain(|text| !text.is_empty());
        }
        let is_one_word = column_count > 1 || is_name || !row.text(0).contains(' ');
        (row.extent() == column_count && is_one_word && !row.has_number()).then_some(row)
    };
    let last = parse_names(sample.comments.last()?)?;
    let has_units = 3 * last.non_empty_texts().filter(|text| is_unit(text)).count() >= column_count;
    sample.comments.first().filter(|_| has_units).and_then(parse_names).or(Some(last))
}

fn is_unit(text: &str) -> bool {
    const UNITS: &str =
        "- mm cm m km mg g kg ml l ms s sec min h hr yr years days mph ft in lb unit units count 円 人 個 回 分 秒 年";
    let is_symbol = text.chars().count() <= 6 && text.contains(['/', '%', '°', '℃', 'µ']) && !text.starts_with('#');
    is_symbol || text.starts_with(['(', '[', '（']) || UNITS.split(' ').any(|unit| unit.eq_ignore_ascii_case(text))
}

pub(crate) fn is_unit_row(row: &Row) -> bool {
    row.non_empty_texts().all(is_unit) && row.cells.contains(&Cell::Text)
}

/// Whether the row describes columns that another row names: with units, data types, survey questions or JSON.
pub(crate) fn is_description_row(row: &Row) -> bool {
    const TYPES: &str = "int integer float double numeric number string continuous discrete utc";
    let is_type = |text: &str| TYPES.split(' ').any(|name| name.eq_ignore_ascii_case(text));
    row.non_empty_texts()
        .any(|text| text.starts_with("{\"") || text.ends_with(['?', '？']) || is_type(text) || is_unit(text))
}
