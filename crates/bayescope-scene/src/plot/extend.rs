//! Extending a plot's domain to show more than the posterior, such as a pinned distribution or the truth.

use crate::interval::{Interval, PlotDomain};

/// The margin beyond `contents`, as a fraction of the extended width.
const MARGIN: f64 = 0.04;

pub fn extend_interval(range: Interval, contents: Interval) -> Interval {
    let margin = MARGIN * range.union(contents).width();
    range.union(Interval::new(contents.min - margin, contents.max + margin))
}

pub fn extend_domain(domain: PlotDomain, contents: PlotDomain) -> PlotDomain {
    [0, 1].map(|axis| extend_interval(domain[axis], contents[axis]))
}

/// `range`, extended toward `target`. Beyond twice its width the extension decays as 1 / distance, so the result is
/// continuous, and ignores a target that is out of reach.
pub fn extend_damped(range: Interval, target: Interval) -> Interval {
    let limit = 2.0 * range.width();
    let damp = |distance: f64| if distance > limit { limit / distance * limit } else { distance.max(0.0) };
    Interval::new(range.min - damp(range.min - target.min), range.max + damp(target.max - range.max))
}
