//! Credible intervals of the mass and kind that the user chose, and their text.

use bayescope::{Univariate, query};

use crate::interval::Interval;
use crate::message::Message;
use crate::parameter::key;
use crate::parameter::settings::Settings;
use crate::round;

/// In the order of the `interval-kind` parameter's choices.
#[derive(Clone, Copy, PartialEq)]
pub enum IntervalKind {
    EqualTailed,
    HighestDensity,
}

#[derive(Clone, Copy)]
pub struct IntervalRule {
    pub mass: f64,
    pub kind: IntervalKind,
}

#[derive(Clone, Copy)]
pub struct CredibleRegion {
    /// From the least value of the region to the greatest.
    pub bounds: Interval,
    /// The part of `bounds` that the highest-density region of a U-shaped density excludes.
    pub gap: Option<Interval>,
    /// The probability of the region. For a discrete distribution it is at least the rule's mass.
    pub coverage: f64,
    rule: IntervalRule,
}

impl IntervalRule {
    pub fn read(settings: &Settings) -> Self {
        let is_highest_density = settings.is_enabled(key::INTERVAL_KIND);
        Self {
            mass: settings.number(key::INTERVAL_MASS),
            kind: if is_highest_density { IntervalKind::HighestDensity } else { IntervalKind::EqualTailed },
        }
    }

    pub fn find_region(self, distribution: &dyn Univariate) -> CredibleRegion {
        let segments = match self.kind {
            IntervalKind::EqualTailed => Vec::new(),
            IntervalKind::HighestDensity => query::highest_density_region(distribution, self.mass),
        };
        let ((low, high), gap) = match segments[..] {
            [] => (distribution.interval(self.mass), None),
            [segment] => (segment, None),
            [first, .., last] => ((first.0, last.1), Some(Interval::new(first.1, last.0))),
        };
        let coverage =
            if distribution.is_discrete() { query::range_probability(distribution, low, high) } else { self.mass };
        CredibleRegion { bounds: Interval::new(low, high), gap, coverage, rule: self }
    }

    /// "mean (mass: from low to high)", or the median where there is no mean.
    pub fn format_estimate(self, distribution: &dyn Univariate) -> Message {
        let region = self.find_region(distribution);
        let key = if distribution.expectation().is_some() { "interval.mean" } else { "interval.median" };
        region.format([key, "interval.gap"], compute_center(distribution), region.format_label())
    }

    /// The message `key`, whose arguments are the mean, the interval's endpoints and its mass.
    pub fn format_caption(self, key: &'static str, distribution: &dyn Univariate) -> Message {
        let region = self.find_region(distribution);
        region.format([key, "interval.gap-caption"], compute_center(distribution), region.format_coverage())
    }

    /// The mass, and the kind if it is not equal-tailed.
    pub fn format_label(self) -> Message {
        self.add_kind(Message::numbers("interval.mass", &[100.0 * self.mass]))
    }

    fn add_kind(self, mass: Message) -> Message {
        match self.kind {
            IntervalKind::EqualTailed => mass,
            IntervalKind::HighestDensity => Message::new("interval.highest-density").with_argument(mass),
        }
    }
}

impl CredibleRegion {
    pub fn segments(&self) -> Vec<Interval> {
        let Interval { min, max } = self.bounds;
        self.gap.map_or(vec![self.bounds], |gap| vec![Interval::new(min, gap.min), Interval::new(gap.max, max)])
    }

    /// The coverage, and the kind if it is not equal-tailed.
    pub fn format_label(&self) -> Message {
        self.rule.add_kind(self.format_coverage())
    }

    fn format_coverage(&self) -> Message {
        let percent = 100.0 * self.coverage;
        let resolution = if self.coverage == self.rule.mass { 1e-6 } else { ((100.0 - percent) / 2.0).min(0.1) };
        Message::numbers("interval.mass", &[round::to_resolution(percent, resolution)])
    }

    /// The first of `keys` with `center`, the endpoints and `mass`, or the second with the gap's endpoints too.
    fn format(&self, keys: [&'static str; 2], center: f64, mass: Message) -> Message {
        let Interval { min, max } = self.bounds;
        // A heavy tail on one side must not decide the digits of the other.
        let scale = (self.bounds.width() / 4.0).min(2.0 * (center - min).abs());
        let message =
            Message::all_rounded(keys[usize::from(self.gap.is_some())], &[center, min, max], scale).with_argument(mass);
        let gap_endpoints = self.gap.iter().flat_map(|gap| [gap.min, gap.max]);
        gap_endpoints.fold(message, |message, endpoint| {
            message.with_argument(Message::rounded(endpoint, (max - endpoint).min(scale)))
        })
    }
}

fn compute_center(distribution: &dyn Univariate) -> f64 {
    distribution.expectation().unwrap_or_else(|| distribution.quantile(0.5))
}
