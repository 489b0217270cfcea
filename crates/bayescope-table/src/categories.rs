//! Maps a column of labels or integer codes to category indices from 0.

use crate::label::{find_boolean_pair, normalize_label};
use crate::message::truncate;
use crate::table::{LineMap, format_number};
use crate::{Key, Message, Values, limits};

pub(crate) fn find_first_row(codes: &[u32], code: usize) -> usize {
    codes.iter().position(|&other| other as usize == code).unwrap_or(0)
}

/// A note on a label that may be another's misspelling. They stay apart, since `Aa` and `aa` can differ.
pub(crate) fn find_similar_label(values: &Values, lines: &LineMap) -> Option<Message> {
    let Values::Text { labels, codes } = values else { return None };
    if labels.len() > 2 * limits::MAX_CATEGORIES || find_boolean_pair(labels).is_some() {
        return None;
    }
    let folded: Vec<_> = labels.iter().map(|label| normalize_label(label)).collect();
    let code = (1..folded.len()).find(|&code| folded[..code].contains(&folded[code]))?;
    Some(Message::at(Key::SimilarLabel, lines.get(find_first_row(codes, code)), &labels[code]))
}

/// The categories, and each label's category index.
pub(crate) fn from_labels(labels: &[String]) -> (Vec<String>, Vec<usize>) {
    if let Some(pair) = find_boolean_pair(labels) {
        let find_original_label = |member: &str| {
            labels.iter().find(|label| normalize_label(label) == member).map_or(member.to_owned(), String::clone)
        };
        return (
            pair.map(find_original_label).into(),
            labels.iter().map(|label| usize::from(normalize_label(label) == pair[1])).collect(),
        );
    }
    let mut sorted: Vec<_> = labels.iter().collect();
    sorted.sort_unstable();
    let indices = labels.iter().map(|label| sorted.partition_point(|other| *other < label)).collect();
    (sorted.into_iter().map(|label| truncate(label)).collect(), indices)
}

/// The sorted values that integer codes stand for; if there are too many, one more than the limit.
pub(crate) fn from_codes(numbers: &[f64]) -> Vec<f64> {
    let mut seen: Vec<f64> = Vec::new();
    for &value in numbers.iter().filter(|value| !value.is_nan()) {
        let index = seen.partition_point(|&other| other < value);
        if seen.get(index) != Some(&value) {
            seen.insert(index, value + 0.0);
            if seen.len() > limits::MAX_CATEGORIES {
                break;
            }
        }
    }
    match seen[..] {
        // A short range from 0 or 1, such as the faces of a die, includes its unobserved values.
        [low, .., high] if (low == 0.0 || low == 1.0) && high - low < 10.0 => {
            (low as u8..=high as u8).map(f64::from).collect()
        }
        [0.0 | 1.0] => vec![0.0, 1.0],
        _ => seen,
    }
}

pub(crate) fn format_codes(codes: &[f64]) -> Vec<String> {
    codes.iter().copied().map(format_number).collect()
}
