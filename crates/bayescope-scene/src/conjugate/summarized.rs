//! A typed summary as a model's sufficient statistic, and as a field of the results.

use bayescope::{CategoryCounts, Counts, Moments};

use crate::data::summary::{Summary, SummaryKind};
use crate::message::Message;
use crate::results::{ResultValue, Results};

/// A sufficient statistic that the user can type.
pub trait FromSummary: Sized {
    /// `empty` is the model's statistic of no data, which gives its shape.
    fn from_summary(summary: &Summary, empty: &Self) -> Result<Self, Message>;
}

impl FromSummary for CategoryCounts {
    fn from_summary(summary: &Summary, empty: &Self) -> Result<Self, Message> {
        let counts = summary.category_counts();
        if counts.len() != empty.counts().len() {
            return Err("problem.mismatch".into());
        }
        Ok(Self::from_counts(counts)?)
    }
}

impl FromSummary for Counts {
    fn from_summary(summary: &Summary, _: &Self) -> Result<Self, Message> {
        let [n, sum] = summary.numbers[..] else { return Err("problem.mismatch".into()) };
        Ok(Self::from_summary(n, sum)?)
    }
}

impl FromSummary for Moments {
    fn from_summary(summary: &Summary, _: &Self) -> Result<Self, Message> {
        let [n, mean, sd] = summary.numbers[..] else { return Err("problem.mismatch".into()) };
        Ok(Self::from_summary(n, mean, sd)?)
    }
}

/// The object that `update` takes in JavaScript.
pub(super) fn describe_summary(summary: &Summary) -> ResultValue {
    let names: &[&'static str] = match summary.kind {
        SummaryKind::Moments => &["n", "mean", "sd"],
        SummaryKind::Counts => {
            return ResultValue::Object(Results(vec![("counts", ResultValue::Numbers(summary.numbers.clone()))]));
        }
        _ => &["n", "sum"],
    };
    let fields = names.iter().zip(&summary.numbers).map(|(&name, &number)| (name, ResultValue::Number(number)));
    ResultValue::Object(Results(fields.collect()))
}
