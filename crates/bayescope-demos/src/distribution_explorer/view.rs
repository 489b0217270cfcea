//! The state that the distribution explorer's panels are drawn from.

use bayescope::Distribution;
use bayescope_scene::interval::Interval;
use bayescope_scene::plot::RenderContext;
use bayescope_scene::question::{IntervalRule, Question};

use super::samples::Samples;

/// The string-table keys of one family, and the id of the demo that uses it.
pub struct TextKeys {
    pub name: &'static str,
    pub equations: [&'static str; 2],
    pub demo: &'static str,
}

/// The samples at one timeline position.
pub struct ExplorerView<'a> {
    pub distribution: &'a Distribution,
    pub samples: &'a Samples,
    pub text_keys: &'static TextKeys,
    pub context: &'a RenderContext<'a>,
    pub interval_rule: IntervalRule,
    pub question: Option<&'a Question>,
    /// The number of samples shown, including one whose animation is in progress.
    pub n: usize,
    /// The progress of the latest sample's animation, in (0, 1].
    pub step_fraction: f64,
}

/// The union of both ranges, so that a slider moves the curve and not the axis, unless it is over 30 times as wide as
/// `bulk_range`.
pub fn extend_to_default_range(default_range: Interval, bulk_range: Interval) -> Interval {
    let union = default_range.union(bulk_range);
    if bulk_range.width() > 0.0 && union.width() > 30.0 * bulk_range.width() { bulk_range.padded(0.5) } else { union }
}
