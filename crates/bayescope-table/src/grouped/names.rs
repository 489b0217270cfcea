//! What the names of columns and groups say about their purpose.

use crate::role::is_one_of;

pub const GROUP: &str =
    "group|variant|variation|arm|treatment|condition|version|bucket|cohort|trt|ab|グループ|群|条件|パターン|バージョン";
pub const OUTCOME: &str = "conversion|convert|success|outcome|response|respond|result|click|purchase|order|signup|sign|event|case|death|retention|retained|surviv|revenue|score|value|y|k|cv|yes|コンバージョン|成功|クリック|購入|成約|結果|発生|件数";
pub const TRIALS: &str = "trial|visit|user|total|impression|session|view|sent|recipient|participant|patient|subject|sample|size|count|n|uu|pv|試行|訪問|ユーザー|表示|人数|総数|配信|サンプル|標本";
pub const EXPOSURE: &str = "exposure|years|days|hours|months|weeks|pyears|population|観察|人年|日数";
pub const FAILURES: &str = "fail|not|non|no|失敗|未|非";
pub const FREQUENCY: &str = "freq|count|n|度数|人数|件数";
pub const MEAN: &str = "mean|average|avg|m|平均";
pub const STANDARD_DEVIATION: &str = "sd|std|stdev|stddev|deviation|s|標準偏差";
const BASELINE: &str =
    "control|ctrl|ctl|baseline|placebo|original|old|before|current|対照|統制|コントロール|旧|現行|従来";
const VARIANT: &str = "treat|variant|variation|group|test|new|after|介入|実験|処置|新";

/// Whether `name` has one of the `|`-separated `terms`. An ASCII term must begin a word, or be a whole word if it has
/// fewer than four letters.
pub fn has_term(name: &str, terms: &str) -> bool {
    let mut words = String::new();
    let mut follows_lowercase = false;
    for character in name.chars() {
        if follows_lowercase && character.is_uppercase() {
            words.push(' ');
        }
        follows_lowercase = character.is_lowercase();
        words.extend(character.to_lowercase());
    }
    terms.split('|').any(|term| {
        let matches_word = |word: &str| word == term || term.len() > 3 && word.starts_with(term);
        if term.is_ascii() {
            words.split(|c: char| !c.is_ascii_alphabetic()).any(matches_word)
        } else {
            words.contains(term)
        }
    })
}

/// Whether a group with this label is the one that others are compared with.
pub fn is_baseline(label: &str) -> bool {
    has_term(label, BASELINE)
}

/// Whether `label` is a usual name of one group of an experiment.
pub fn is_group_label(label: &str) -> bool {
    is_one_of(label, "a|b|c|d|a群|b群") || is_baseline(label) || has_term(label, VARIANT)
}
