//! The statistics that a summary row can hold, and the labels that name them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Statistic {
    Sum,
    /// A label such as "All" or "World", over a sum or a weighted mean.
    Aggregate,
    Mean,
    Median,
    StandardDeviation,
    StandardError,
    Variance,
    Min,
    Max,
    Count,
    /// A statistic whose value is not checked, such as a quartile.
    Other,
}

const LABELS: [(Statistic, &str); 11] = [
    (
        Statistic::Sum,
        "total|totals|grand total|subtotal|sub-total|sum|summe|gesamt|insgesamt|totale|totaal|合計|総計|小計|計|総数",
    ),
    (Statistic::Aggregate, "all|overall|world|全国|全体"),
    (Statistic::Mean, "mean|average|avg|mittelwert|durchschnitt|moyenne|平均|平均値"),
    (Statistic::Median, "median|中央値"),
    (Statistic::StandardDeviation, "sd|s.d|std|stdev|stddev|std dev|std. dev|st. dev|standard deviation|標準偏差"),
    (Statistic::StandardError, "se|sem|s.e|std err|standard error|標準誤差"),
    (Statistic::Variance, "var|variance|分散"),
    (Statistic::Min, "min|minimum|lowest|最小|最小値|最低"),
    (Statistic::Max, "max|maximum|highest|最大|最大値|最高"),
    (Statistic::Count, "n|count|件数|個数"),
    (Statistic::Other, "range|iqr|q1|q3|25%|50%|75%|mode|cv|skewness|kurtosis|範囲|最頻値"),
];

impl Statistic {
    pub fn from_label(label: &str) -> Option<Self> {
        if label.len() > 60 {
            return None;
        }
        let label = label.trim_end_matches([':', '：', '.']).to_lowercase().replace('　', "");
        // "Mean (cm)" is a mean.
        let label = label.split(['(', '（']).next().unwrap_or_default().trim();
        let exact = LABELS.iter().find(|(_, labels)| labels.split('|').any(|known| known == label));
        let is_group_total = label.starts_with("total ")
            || [" total", " subtotal", "合計", "小計"].iter().any(|suffix| label.ends_with(suffix));
        exact.map(|&(statistic, _)| statistic).or(is_group_total.then_some(Self::Aggregate))
    }

    /// The statistic named by one word of a short label, as in "Highest score" and "平均点".
    pub fn from_word_in_label(label: &str) -> Option<Self> {
        let japanese_words = ["平均", "最高", "最低", "最大", "最小"].into_iter().filter(|word| label.contains(word));
        let words = label.split(' ').filter(|word| word.len() > 2 && label.split(' ').count() <= 3);
        japanese_words.chain(words).find_map(Self::from_label)
    }
}

/// The count, sum, range and variance of the non-missing values added so far.
#[derive(Clone, Copy)]
pub(super) struct Accumulator {
    pub count: f64,
    pub nonzero_count: u32,
    pub sum: f64,
    pub min: f64,
    pub max: f64,
    /// The first value. Deviations from it give the variance without cancellation.
    origin: f64,
    squared_deviation_sum: f64,
    deviation_sum: f64,
}

impl Accumulator {
    pub const EMPTY: Self = Self {
        count: 0.0,
        nonzero_count: 0,
        sum: 0.0,
        min: f64::INFINITY,
        max: f64::NEG_INFINITY,
        origin: 0.0,
        squared_deviation_sum: 0.0,
        deviation_sum: 0.0,
    };

    #[inline]
    pub fn add(mut self, value: f64) -> Self {
        if !value.is_nan() {
            if self.count == 0.0 {
                self.origin = value;
            }
            let deviation = value - self.origin;
            self.deviation_sum += deviation;
            self.squared_deviation_sum += deviation * deviation;
            self.count += 1.0;
            self.nonzero_count += u32::from(value != 0.0);
            self.sum += value;
            self.min = if value < self.min { value } else { self.min };
            self.max = if value > self.max { value } else { self.max };
        }
        self
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.count
    }

    /// The variance on `count - 1` and on `count` degrees of freedom.
    pub fn list_variances(&self) -> [f64; 2] {
        let squared_error = (self.squared_deviation_sum - self.deviation_sum.powi(2) / self.count).max(0.0);
        [squared_error / (self.count - 1.0), squared_error / self.count]
    }
}

/// The largest power of ten, at most 1, of which `value` is a multiple; the unit of its last printed digit.
pub(super) fn find_decimal_unit(value: f64) -> f64 {
    let floor = value.abs() * 1e-10;
    let mut units =
        std::iter::successors(Some(1.0), |unit| Some(unit / 10.0)).take(20).take_while(|&unit| unit > floor);
    units.find(|&unit| is_multiple(value, unit)).unwrap_or(floor.max(1e-300))
}

/// The spacing of the grid that a column's values lie on, such as 0.1 or 5, estimated from its first values.
pub(super) fn find_resolution(numbers: &[f64]) -> f64 {
    let values = || numbers.iter().copied().filter(|value| !value.is_nan()).take(100);
    let refine_unit = |unit, value| if is_multiple(value, unit) { unit } else { find_decimal_unit(value).min(unit) };
    let unit = values().fold(1.0, refine_unit);
    let mut multiples =
        [1e6, 1e5, 1e4, 1e3, 500.0, 100.0, 50.0, 25.0, 10.0, 5.0].into_iter().map(|factor| factor * unit);
    multiples.find(|&step| values().all(|value| is_multiple(value, step))).unwrap_or(unit)
}

fn is_multiple(value: f64, step: f64) -> bool {
    let ratio = value / step;
    (ratio - ratio.round()).abs() <= 1e-13 * ratio.abs()
}
