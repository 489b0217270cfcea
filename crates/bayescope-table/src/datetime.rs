//! Recognizes dates, times of day and durations in the text of one cell.

use unicode_normalization::UnicodeNormalization;

use crate::DateOrder;

pub(crate) const SECONDS_PER_DAY: f64 = 86_400.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Temporal {
    /// Seconds since 1970-01-01 under each [`DateOrder`], or `None` where that order gives no valid date.
    Instant([Option<f64>; 2]),
    /// `h:mm:ss` or `m:ss.s`, in seconds.
    Duration(f64),
    /// `h:mm` or `m:ss`, in the unit of its first field.
    Sexagesimal(f64),
}

/// Days from 1970-01-01 in the proleptic Gregorian calendar, or `None` for an invalid date.
pub(crate) fn count_days(year: u32, month: u32, day: u32) -> Option<f64> {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    let month_lengths = [31, 28 + u32::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    let month_index = month.checked_sub(1)? as usize;
    if !(1000..3000).contains(&year) || !(1..=*month_lengths.get(month_index)?).contains(&day) {
        return None;
    }
    let count_days_before =
        |year: u32| f64::from(365 * (year - 1) + (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400);
    Some(
        count_days_before(year) - count_days_before(1970)
            + f64::from(month_lengths[..month_index].iter().sum::<u32>() + day - 1),
    )
}

/// Formats `days` from 1970-01-01, which [`count_days`] returned, as an ISO 8601 date.
pub(crate) fn format_date(days: f64) -> String {
    let estimate = (1970.0 + days / 365.2425) as u32;
    let months = (estimate.saturating_sub(1)..=estimate + 1).flat_map(|year| (1..=12).map(move |month| (year, month)));
    let offsets = months.filter_map(|(year, month)| Some((year, month, days - count_days(year, month, 1)?)));
    let mut started = offsets.filter(|&(.., offset)| offset >= 0.0);
    started
        .next_back()
        .map_or_else(String::new, |(year, month, offset)| format!("{year}-{month:02}-{:02}", offset as u32 + 1))
}

pub(crate) fn parse_temporal(text: &str) -> Option<Temporal> {
    if text.len() > 60 {
        return None;
    }
    let text = if text.is_ascii() { text.to_ascii_lowercase() } else { normalize_japanese(text) };
    let Some(colon) = text.find(':') else { return parse_date(&text, 0.0) };
    let (date, time) = text.split_at(text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let (clock, suffix) =
        time.split_at(time.find(|c: char| !c.is_ascii_digit() && c != ':' && c != '.').unwrap_or(time.len()));
    let mut fields = clock.split(':').map(|field| field.parse::<f64>().ok());
    let (mut hours, minutes) = (fields.next()??, fields.next()??);
    let seconds = fields.next().map_or(Some(None), |field| field.map(Some))?;
    if fields.next().is_some() || minutes >= 60.0 || seconds.is_some_and(|seconds| seconds >= 61.0) {
        return None;
    }
    let mut zone = suffix.trim();
    for (marker, offset) in [("am", 0.0), ("pm", 12.0)] {
        if let Some(rest) = zone.strip_prefix(marker) {
            (hours, zone) = (hours % 12.0 + offset, rest.trim());
        }
    }
    let total = hours * 3600.0 + minutes * 60.0 + seconds.unwrap_or(0.0);
    match (date, seconds) {
        ("", None) if suffix.is_empty() && clock.contains('.') => Some(Temporal::Duration(total / 60.0)),
        ("", None) if suffix.is_empty() => Some(Temporal::Sexagesimal(total / 3600.0)),
        ("", _) => zone.is_empty().then_some(Temporal::Duration(total)),
        ("-", Some(_)) => suffix.is_empty().then_some(Temporal::Duration(-total)),
        _ if hours > 24.0 => None,
        // pandas writes a duration as "2 days 03:00:00".
        _ if date.ends_with(" days ") => Some(Temporal::Duration(
            date.split(' ').next()?.parse::<f64>().ok().filter(|days| days.abs() < 1e9)? * SECONDS_PER_DAY + total,
        )),
        _ => parse_date(date.strip_suffix('t').unwrap_or(date), total - parse_utc_offset(zone)?),
    }
}

/// Rewrites `令和6年1月5日(金) 9時30分` as `2024-1-5 9:30`.
fn normalize_japanese(text: &str) -> String {
    const ERAS: [(&str, u32); 5] = [("令和", 2018), ("平成", 1988), ("昭和", 1925), ("大正", 1911), ("明治", 1867)];
    let mut text = text.nfkc().collect::<String>().to_lowercase().replace("元年", "1年").replace("年度", "年");
    for weekday in "月火水木金土日".chars() {
        text = text.replace(&format!("({weekday})"), " ");
    }
    let gregorian = ERAS.iter().find_map(|(era, offset)| {
        let (year, rest) = text.strip_prefix(era)?.split_once('年')?;
        Some(format!("{}年{rest}", offset + u32::from(year.trim().parse::<u8>().ok()?)))
    });
    let mut text = gregorian.unwrap_or(text);
    if text.ends_with('年') {
        text.push('1');
    } else if text.ends_with('時') {
        text.push('0');
    }
    text.trim_end_matches(['分', '秒', '月']).replace(['年', '月'], "-").replace('日', " ").replace(['時', '分'], ":")
}

/// In seconds. A zone's abbreviation counts as 0, since a column's cells share it.
fn parse_utc_offset(zone: &str) -> Option<f64> {
    let offset = zone.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let Some(digits) = offset.strip_prefix(['+', '-']) else {
        return (offset.is_empty() && zone.len() <= 4).then_some(0.0);
    };
    let digits = digits.replace(':', "");
    let number = digits.parse::<u16>().ok()?;
    let minutes = if digits.len() <= 2 { number * 60 } else { number / 100 * 60 + number % 100 };
    Some(f64::from(minutes) * if offset.starts_with('-') { -60.0 } else { 60.0 })
}

#[derive(Clone, Copy)]
enum Token {
    /// The value and its number of digits.
    Number(u32, usize),
    Month(u32),
    /// `Q`, or `M` as in `2024M01`, with the months that each unit spans.
    Period(u32),
}

fn tokenize_text(text: &str) -> Option<Vec<Token>> {
    const MONTHS: &str = "january february march april may june july august september october november december";
    const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
    let find_name =
        |names: &str, word: &str| names.split(' ').position(|name| word.len() >= 3 && name.starts_with(word));
    let mut tokens = Vec::new();
    let classify = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_alphabetic());
    for chunk in text.as_bytes().chunk_by(|a, b| classify(a) == classify(b)) {
        match std::str::from_utf8(chunk).ok()? {
            digits if chunk[0].is_ascii_digit() => tokens.push(Token::Number(digits.parse().ok()?, digits.len())),
            "q" => tokens.push(Token::Period(3)),
            "m" => tokens.push(Token::Period(1)),
            "st" | "nd" | "rd" | "th" => {}
            word if chunk.iter().all(|byte| b"-/., ".contains(byte)) || find_name(WEEKDAYS, word).is_some() => {}
            word => tokens.push(Token::Month(find_name(MONTHS, word)? as u32 + 1)),
        }
    }
    Some(tokens)
}

/// `text` is in lower case, and `time_of_day` is in seconds.
fn parse_date(text: &str, time_of_day: f64) -> Option<Temporal> {
    use Token::{Month, Number, Period};
    // The POSIX convention for two-digit years.
    let expand_year = |year: u32| match year {
        0..69 => year + 2000,
        69..100 => year + 1900,
        _ => year,
    };
    let to_seconds =
        |year, month, day| count_days(expand_year(year), month, day).map(|days| days * SECONDS_PER_DAY + time_of_day);
    let (year, month, day) = match tokenize_text(text)?[..] {
        [Number(year, 4), Number(month, ..=2) | Month(month), Number(day, ..=2)]
        | [Number(day, ..=2), Month(month), Number(year, 2 | 4)]
        | [Month(month), Number(day, ..=2), Number(year, 2 | 4)] => (year, month, day),
        [Number(year, 4), Number(month, ..=2) | Month(month)]
        | [Number(month, ..=2) | Month(month), Number(year, 4)] => (year, month, 1),
        [Month(month), Number(year, 2)] if text.contains('-') => (year, month, 1),
        [Number(year, 4), Period(length), Number(index @ 1..=12, _)]
        | [Period(length), Number(index @ 1..=12, _), Number(year, 4)] => (year, (index - 1) * length + 1, 1),
        [Number(digits, 8)] => (digits / 10_000, digits / 100 % 100, digits % 100),
        [Number(first, ..=2), Number(second, ..=2), Number(year, 2 | 4)] => {
            let mut by_order = [None; 2];
            by_order[DateOrder::DayFirst as usize] = to_seconds(year, second, first);
            // No locale that separates the fields with points puts the month first.
            by_order[DateOrder::MonthFirst as usize] = to_seconds(year, first, second).filter(|_| !text.contains('.'));
            return by_order.iter().any(Option::is_some).then_some(Temporal::Instant(by_order));
        }
        _ => return None,
    };
    Some(Temporal::Instant([Some(to_seconds(year, month, day)?); 2]))
}
