//! Classifies the text of one cell as missing, as a number under either decimal mark, or as text.

use crate::options::{Decimal, Version};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cell {
    Missing,
    /// The same under either mark: 12, 1e3, 1 000.
    Plain(f64),
    /// A number under one mark only: 1.5, 1,5, 1.234,5.
    Marked(Decimal, f64),
    /// 1.234 or 1,234: the mark written, and the value if it is the decimal mark or if it groups thousands.
    Ambiguous {
        written: Decimal,
        fraction: f64,
        grouped: f64,
    },
    Text,
}

/// Stands for a worksheet formula that has no cached result.
pub(crate) const UNCOMPUTED_FORMULA: &str = "#UNCOMPUTED!";

/// Matched case-insensitively.
const MISSING_WORDS: [&str; 9] = ["NA", "NaN", "-NaN", "N/A", "#N/A", "#NA", "<NA>", "NULL", UNCOMPUTED_FORMULA];

/// The missing-value marks of Stata, SAS and FRED (`.`), the World Bank (`..`), UCI (`?`), Eurostat (`:`) and others.
fn is_missing_mark(text: &str) -> bool {
    matches!(text, "." | ".." | "..." | "…" | "?" | "？" | ":" | "///" | "n.a." | "N.A." | "\\N")
        || text.len() >= 3 && text.bytes().all(|byte| byte == b'*')
}

/// The magnitude of a negative number in accounting notation: `(310.25)`, `$(5)`, `▲35`, `△35` or `158.75-`.
pub(crate) fn strip_negative_mark(text: &str) -> Option<&str> {
    let in_parentheses =
        || text.strip_suffix([')', '）'])?.trim_start_matches(['$', '€', '£', '¥', ' ']).strip_prefix(['(', '（']);
    let magnitude =
        text.strip_prefix(['▲', '△']).or_else(|| text.strip_suffix(['-', '−'])).or_else(in_parentheses)?.trim();
    (!magnitude.starts_with(['-', '+', '−', '－'])).then_some(magnitude)
}

/// Whether `text` consists of dashes or similar marks, which may mean either zero or a missing value.
pub(crate) fn is_placeholder(text: &str) -> bool {
    text.chars().all(|c| "-–—−ー?？.…*".contains(c))
}

/// Strips spaces, padding and the control characters left by file concatenation.
#[inline]
pub(crate) fn trim(text: &str) -> &str {
    let bytes = text.as_bytes();
    if bytes.first().is_some_and(u8::is_ascii_graphic) && bytes.last().is_some_and(u8::is_ascii_graphic) {
        return text;
    }
    trim_padding(text)
}

#[inline(never)]
fn trim_padding(text: &str) -> &str {
    let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{1a}' | '\u{200b}' | '\u{feff}'));
    // Quotes that follow a space were not seen as quotes when the line was split.
    text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text)
}

impl Cell {
    /// `text` is already trimmed.
    #[inline]
    pub fn parse(text: &str) -> Self {
        let bytes = text.as_bytes();
        let Some(value) = fast_float2::parse::<f64, _>(bytes).ok().filter(|value| value.is_finite()) else {
            return Self::parse_slow_path(text);
        };
        // A column's number of decimal places seldom varies, so a search from the end is predicted well.
        match bytes.iter().rev().position(|&byte| byte == b'.') {
            None => Self::Plain(value),
            Some(3) if bytes.len() <= 8 => Self::classify_three_decimals(value, bytes),
            Some(_) => Self::Marked(Decimal::Point, value),
        }
    }

    /// Version 1 classified missing-value marks and accounting negatives as text.
    #[inline]
    pub fn parse_as(text: &str, version: Version) -> Self {
        if version == Version::V1 && (is_missing_mark(text) || strip_negative_mark(text).is_some()) {
            Self::Text
        } else {
            Self::parse(text)
        }
    }

    /// 1.234 could be grouped thousands, while 0.234, 1234.567 and 1.2e3 could not.
    fn classify_three_decimals(value: f64, bytes: &[u8]) -> Self {
        match &bytes[usize::from(matches!(bytes[0], b'+' | b'-'))..] {
            [b'1'..=b'9', rest @ ..]
                if rest.len() <= 6 && rest.iter().all(|byte| matches!(byte, b'.' | b'0'..=b'9')) =>
            {
                Self::Ambiguous { written: Decimal::Point, fraction: value, grouped: (value * 1000.0).round() }
            }
            _ => Self::Marked(Decimal::Point, value),
        }
    }

    #[inline(never)]
    fn parse_slow_path(text: &str) -> Self {
        if text.is_empty() || MISSING_WORDS.iter().any(|word| word.eq_ignore_ascii_case(text)) {
            return Self::Missing;
        }
        // Most labels start with a letter, which no number does.
        if text.as_bytes()[0].is_ascii_alphabetic() && text.len() > 4 {
            return Self::Text;
        }
        if is_missing_mark(text) {
            return Self::Missing;
        }
        match strip_negative_mark(text) {
            Some(magnitude) => Self::parse_formatted(magnitude).negate(),
            None => Self::parse_formatted(text),
        }
    }

    fn negate(self) -> Self {
        match self {
            Self::Plain(value) => Self::Plain(0.0 - value),
            Self::Marked(mark, value) => Self::Marked(mark, 0.0 - value),
            Self::Ambiguous { written, fraction, grouped } => {
                Self::Ambiguous { written, fraction: -fraction, grouped: -grouped }
            }
            Self::Missing | Self::Text => self,
        }
    }

    /// Parses a number with thousands separators, a decimal comma, a currency or percent sign, or full-width digits.
    fn parse_formatted(text: &str) -> Self {
        let mut buffer = [0; 64];
        let percent = strip_percent_sign(text);
        let Some(ascii) = to_ascii(percent.unwrap_or(text), &mut buffer) else { return Self::Text };
        let exponent: &[u8] = if percent.is_some() { b"e-2" } else { b"" };
        match (parse_number(ascii, b'.', b',', exponent), parse_number(ascii, b',', b'.', exponent)) {
            (Some(point), Some(comma)) if point == comma => Self::Plain(point),
            (Some(fraction), Some(grouped)) if ascii.contains(&b'.') => {
                Self::Ambiguous { written: Decimal::Point, fraction, grouped }
            }
            (Some(grouped), Some(fraction)) => Self::Ambiguous { written: Decimal::Comma, fraction, grouped },
            (Some(value), None) => Self::Marked(Decimal::Point, value),
            (None, Some(value)) => Self::Marked(Decimal::Comma, value),
            (None, None) => Self::Text,
        }
    }

    pub fn is_number(self) -> bool {
        !matches!(self, Self::Missing | Self::Text)
    }
}

pub(crate) fn strip_percent_sign(text: &str) -> Option<&str> {
    text.strip_suffix(['%', '％']).map(str::trim_end)
}

/// The characters that numbers are written with, in ASCII and without a currency sign; `None` if there is any other.
fn to_ascii<'a>(text: &str, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
    // Shift_JIS has the yen sign where others have a backslash.
    const CURRENCIES: [char; 7] = ['$', '€', '£', '¥', '￥', '\\', '円'];
    let (sign, amount) = text.split_at(usize::from(text.starts_with('-')));
    let amount = amount.strip_prefix(CURRENCIES).or(amount.strip_suffix(CURRENCIES)).map_or(amount, str::trim);
    let mut length = 0;
    for c in sign.chars().chain(amount.chars()) {
        let byte = match c {
            '\u{ff01}'..='\u{ff5e}' => (c as u32 - 0xfee0) as u8,
            '−' | '‐' | '‑' | '‒' | '–' | '—' | '﹣' | 'ー' => b'-',
            '\u{a0}' | '\u{2009}' | '\u{202f}' | '\'' | '’' => b' ',
            _ => u8::try_from(c).ok()?,
        };
        if !matches!(byte, b'0'..=b'9' | b'+'..=b'.' | b'e' | b'E' | b' ') {
            return None;
        }
        *buffer.get_mut(length)? = byte;
        length += 1;
    }
    Some(&buffer[..length])
}

/// The value of `ascii` under one decimal mark, with thousands grouped by `group` or by spaces.
fn parse_number(ascii: &[u8], mark: u8, group: u8, exponent: &[u8]) -> Option<f64> {
    let is_group = |byte: &u8| *byte == group || *byte == b' ';
    let integer_end = ascii.iter().position(|&byte| byte == mark).unwrap_or(ascii.len());
    let (integer_part, fraction) = ascii.split_at(integer_end);
    if fraction.iter().any(is_group) {
        return None;
    }
    if integer_part.iter().any(is_group) {
        let mut groups = integer_part[usize::from(matches!(integer_part[0], b'+' | b'-'))..].split(is_group);
        let is_digits = |group: &[u8]| group.iter().all(u8::is_ascii_digit);
        let has_valid_first_group = groups
            .next()
            .is_some_and(|first| matches!(first, [b'1'..=b'9', ..]) && first.len() <= 3 && is_digits(first));
        if !has_valid_first_group || !groups.all(|group| group.len() == 3 && is_digits(group)) {
            return None;
        }
    }
    let mut plain = [0; 67];
    let mut length = 0;
    for &byte in ascii.iter().filter(|byte| !is_group(byte)).chain(exponent) {
        plain[length] = if byte == mark { b'.' } else { byte };
        length += 1;
    }
    fast_float2::parse(&plain[..length]).ok().filter(|value: &f64| value.is_finite())
}
