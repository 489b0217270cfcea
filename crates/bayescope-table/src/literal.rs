//! Parses literals copied from code or a console, and detects non-tabular formats.

use crate::cell::Cell;
use crate::label::is_boolean_label;
use crate::{Key, Message};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

/// Rejects formats that would otherwise parse as one text column, such as the HTML page that a wrong URL returns.
pub(crate) fn reject_other_formats(text: &str) -> Result<(), Message> {
    const SIGNATURES: [(&str, &str); 7] = [
        ("<!doctype", "HTML"),
        ("<html", "HTML"),
        ("<?xml", "XML"),
        ("%pdf-", "PDF"),
        ("{\\rtf", "RTF"),
        ("{\"", "JSON"),
        ("[{\"", "JSON"),
    ];
    let start = text.chars().take(200).filter(|c| !c.is_whitespace()).collect::<String>().to_ascii_lowercase();
    let found = SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature));
    found.map_or(Ok(()), |(_, format)| Err(Message::at(Key::OtherFormat, 0, format)))
}

/// The values as lines of tab-separated cells, if `text` is a list or a list of rows in one of the known forms.
pub(crate) fn parse_literal(text: &str) -> Option<String> {
    let text = text.trim();
    parse_bracketed(text).or_else(|| parse_r_output(text)).or_else(|| parse_coin_tosses(text))
}

/// `[1, 2]`, `x <- c(1, 2)`, `np.array([[1, 2], [3, 4]])`, `(1, 2), (3, 4)`.
fn parse_bracketed(text: &str) -> Option<String> {
    let inside = text.strip_suffix(CLOSING)?;
    let inside =
        inside.trim_start_matches(|c: char| c.is_alphabetic() || "._=<- ".contains(c)).strip_prefix(OPENING)?;
    let inside = inside.trim_start_matches(OPENING);
    let mut rows = Vec::new();
    for group in inside.split(OPENING) {
        let (cells, rest) = group.split_once(CLOSING).unwrap_or((group, ""));
        let is_punctuation = rest.chars().all(|c| c == ',' || c.is_whitespace() || CLOSING.contains(&c));
        rows.extend(Some(split_values(cells).filter(|_| is_punctuation)?).filter(|row| !row.is_empty()));
    }
    match &rows[..] {
        [] => None,
        [list] => Some(list.join("\n")),
        // One number in parentheses is a negative in accounting notation.
        [first, ..] if first.len() == 1 && text.starts_with('(') => None,
        _ => Some(rows.iter().map(|row| row.join("\t")).collect::<Vec<_>>().join("\n")),
    }
}

/// Lines that begin with the position of their first value, as in ` [1] 3.6 1.8`.
fn parse_r_output(text: &str) -> Option<String> {
    let lines = text.starts_with("[1] ").then(|| text.lines())?;
    let rows: Option<Vec<_>> =
        lines.map(|line| split_values(line.trim_start().strip_prefix('[')?.split_once("] ")?.1)).collect();
    Some(rows?.concat().join("\n"))
}

/// `HTHHT`, `0110100`, or tosses set apart by spaces on lines of any length.
fn parse_coin_tosses(text: &str) -> Option<String> {
    let is_made_of = |faces: &str| text.chars().all(|c| faces.contains(c) || c == ' ' || c == '\n' || c == '\r');
    let is_run = text.len() > 2 && text.starts_with('0') && text.bytes().all(|byte| byte == b'0' || byte == b'1');
    let is_coin = text.len() > 1 && ["HT", "ht", "表裏"].into_iter().any(is_made_of);
    let faces = text.chars().filter(|c| !c.is_whitespace());
    (is_run || is_coin).then(|| faces.flat_map(|face| [face, '\n']).collect())
}

/// The values of a list, or `None` if any token is not a literal.
fn split_values(list: &str) -> Option<Vec<&str>> {
    let is_quoted = list.trim_start().starts_with(['"', '\'']);
    if is_quoted {
        let parts: Vec<_> = list.split(['"', '\'']).collect();
        let is_separator = |part: &&str| part.chars().all(|c| c == ',' || c.is_whitespace());
        return parts.iter().step_by(2).all(is_separator).then(|| parts.iter().copied().skip(1).step_by(2).collect());
    }
    let tokens = list.split(|c: char| c == ',' || c.is_whitespace()).filter(|token| !token.is_empty());
    let tokens = tokens.map(|token| if token == "None" { "NA" } else { token });
    tokens.map(|token| (Cell::parse(token) != Cell::Text || is_boolean_label(token)).then_some(token)).collect()
}
