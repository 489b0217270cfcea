//! Normalizes the labels of categories, and recognizes Boolean ones.

use unicode_normalization::UnicodeNormalization;

/// Pairs of labels for 0 and 1.
const BOOLEAN_LABELS: [[&str; 2]; 14] = [
    ["no", "yes"],
    ["false", "true"],
    ["f", "t"],
    ["n", "y"],
    ["t", "h"],
    ["tails", "heads"],
    ["failure", "success"],
    ["off", "on"],
    ["いいえ", "はい"],
    ["裏", "表"],
    ["なし", "あり"],
    ["無", "有"],
    ["失敗", "成功"],
    ["×", "○"],
];

/// Folds case and character width, and strips a final full stop.
pub(crate) fn normalize_label(label: &str) -> String {
    label.trim_end_matches(['.', '。']).nfkc().flat_map(char::to_lowercase).collect()
}

/// Single letters are excluded: `y` and `t` are as likely to be names.
pub(crate) fn is_boolean_label(text: &str) -> bool {
    (2..12).contains(&text.len()) && BOOLEAN_LABELS.as_flattened().contains(&normalize_label(text).as_str())
}

/// The pair that all the labels belong to.
pub(crate) fn find_boolean_pair(labels: &[String]) -> Option<[&'static str; 2]> {
    BOOLEAN_LABELS.into_iter().find(|pair| labels.iter().all(|label| pair.contains(&normalize_label(label).as_str())))
}
