//! A univariate density as a curve, with a credible interval.

use std::rc::Rc;

use bayescope::{Distribution, Univariate};

use super::curve::{find_max_y, trace_curve};
use super::histogram::Binning;
use crate::credible_region::CredibleRegion;
use crate::frame::{MarkVariant, Panel, Style};
use crate::interval::Interval;
use crate::message::Message;

/// The probability mass of an equal-tailed interval.
const INTERVAL_MASS: f64 = 0.95;

pub fn central_interval(distribution: &dyn Univariate) -> Interval {
    let (low, high) = distribution.interval(INTERVAL_MASS);
    Interval::new(low, high)
}

/// The x range to plot: the central 99.8 %, narrowed if heavy tails would shrink the peak to a line.
pub fn plot_range(distribution: &dyn Univariate) -> Interval {
    const TAIL_MASS: f64 = 0.001;
    let [low, median, high] = [TAIL_MASS, 0.5, 1.0 - TAIL_MASS].map(|mass| distribution.quantile(mass));
    let mean = distribution.expectation().unwrap_or(median);
    let half_width = (2.6 * libm::exp(-distribution.log_density(median))).max(30.0 * (mean - median).abs());
    Interval::from_center(median, half_width).clamp_to(Interval::new(low, high)).including(mean)
}

/// The values that a continuous distribution can take.
pub fn support_range(distribution: &dyn Univariate) -> Interval {
    Interval::new(distribution.quantile(0.0), distribution.quantile(1.0))
}

/// Whether a credible region is shaded and has a bar. It has neither where a question shades its own probability.
#[derive(Clone, Copy, PartialEq)]
pub enum RegionShading {
    Darker,
    None,
}

/// A density evaluated across a range. Its `max_height` sets the y domain before a panel exists.
pub struct DensityCurve {
    pub xy: Vec<f64>,
    /// The upper y limit that the curve needs. A pole is excluded, and is clipped when drawn.
    pub max_height: f64,
}

impl DensityCurve {
    pub fn new(distribution: &dyn Univariate, range: Interval) -> Self {
        let range = range.to_axis_range().clamp_to(support_range(distribution));
        // Moments are far cheaper than quantiles, and `focus` need only be approximate.
        let center = distribution.expectation().unwrap_or_else(|| distribution.quantile(0.5));
        let deviation = distribution.variance().map_or(f64::INFINITY, f64::sqrt);
        let focus =
            Interval::from_center(center, (8.0 * deviation).min(6.0 * libm::exp(-distribution.log_density(center))));
        let xy = trace_curve(range, focus, &|x| distribution.approximate_density(x));
        let has_pole = xy.iter().any(|value| value.is_infinite());
        let scaling_range = if has_pole { range.padded(-0.02) } else { range };
        let top = find_max_y(&slice_curve(&xy, scaling_range));
        Self { xy, max_height: top }
    }

    /// The tops of bars, for labeling.
    pub fn stepped(binning: Binning, heights: &[f64]) -> Self {
        Self { xy: binning.trace_steps(heights), max_height: Interval::from_values(heights).max }
    }

    /// The curve's height at `x`, or 0 beyond its ends.
    pub fn evaluate(&self, x: f64) -> f64 {
        interpolate_height(&self.xy, x)
    }
}

fn interpolate_height(xy: &[f64], x: f64) -> f64 {
    let points = xy.as_chunks::<2>().0;
    let next = points.partition_point(|point| point[0] < x);
    match (points.get(next.wrapping_sub(1)), points.get(next)) {
        (Some(a), Some(b)) if (a[1] + b[1]).is_finite() => {
            Interval::new(a[1], b[1]).lerp(Interval::new(a[0], b[0]).inverse_lerp(x))
        }
        (Some(a), Some(b)) => a[1].max(b[1]),
        (None, Some(first)) if first[0] == x => first[1],
        _ => 0.0,
    }
}

/// The part of a curve over `range`.
fn slice_curve(xy: &[f64], range: Interval) -> Vec<f64> {
    let [first, .., last, _] = *xy else { return Vec::new() };
    let range = range.clamp_to(Interval::new(first, last));
    let [start, end] = [range.min, range.max].map(|x| [x, interpolate_height(xy, x)]);
    let inner = xy.as_chunks::<2>().0.iter().filter(|point| point[0] > range.min && point[0] < range.max);
    [&start].into_iter().chain(inner).chain([&end]).flatten().copied().collect()
}

fn describe_density(distribution: &dyn Univariate, x: f64) -> Vec<Message> {
    let (key, x) = if distribution.is_discrete() { ("probe.mass", libm::round(x)) } else { ("probe.density", x) };
    let height = Message::numbers(key, &[libm::exp(distribution.log_density(x))]);
    vec![height, Message::numbers("probe.below", &[distribution.cdf(x)])]
}

impl Panel {
    /// Makes the tooltip give the density at the pointer's x, or for a count its probability, and the CDF there.
    pub fn set_univariate_tooltip(&mut self, distribution: Distribution) {
        self.set_tooltip(move |[x, _], _| {
            distribution.univariate().map(|distribution| describe_density(distribution, x)).unwrap_or_default()
        });
        self.interaction.hides_y_coordinate = true;
    }

    /// The same for a distribution of any type.
    pub fn set_density_tooltip(&mut self, distribution: Rc<dyn Univariate>) {
        self.set_tooltip(move |[x, _], _| describe_density(&*distribution, x));
        self.interaction.hides_y_coordinate = true;
    }

    /// A density across the domain as a plain line, which it returns for labeling.
    pub fn add_density_line(&mut self, distribution: &dyn Univariate, style: Style) -> DensityCurve {
        let density = DensityCurve::new(distribution, self.domain()[0]);
        self.add_line(density.xy.clone(), style);
        density
    }

    /// A shaded curve, darker over `interval`.
    pub fn add_filled_density(&mut self, density: &DensityCurve, interval: Interval, style: Style) {
        self.fill_under_curve(&density.xy, style.opacity(0.1 * style.opacity));
        self.fill_density_range(density, interval, style.opacity(0.2 * style.opacity));
        self.add_line(density.xy.clone(), style.size(2.2));
    }

    /// Shades under the part of a curve over `range`.
    pub fn fill_density_range(&mut self, density: &DensityCurve, range: Interval, style: Style) {
        if range.width() > 0.0 {
            self.fill_under_curve(&slice_curve(&density.xy, range), style);
        }
    }

    /// A filled curve with its credible `region`. It returns the curve for labeling.
    pub fn add_density_with_region(
        &mut self,
        distribution: &dyn Univariate,
        region: &CredibleRegion,
        shading: RegionShading,
        style: Style,
    ) -> DensityCurve {
        let density = DensityCurve::new(distribution, self.domain()[0]);
        self.add_filled_density(&density, Interval::EMPTY, style);
        for segment in region.segments().into_iter().filter(|_| shading == RegionShading::Darker) {
            self.fill_density_range(&density, segment, style.opacity(0.2 * style.opacity));
            self.add_labeled_interval_bar(segment, region.format_label(), (24.0 / self.size[1]).min(0.25), style);
        }
        density
    }

    /// A bar over `interval` at `fraction` of the panel's height, with its endpoints and a `label` for its mass.
    pub fn add_labeled_interval_bar(&mut self, interval: Interval, label: Message, fraction: f64, style: Style) {
        let [x, y] = self.domain();
        let y = y.lerp(fraction);
        let visible = interval.clamp_to(x);
        let ends = [interval.min, y, interval.max, y];
        self.add_line(ends.to_vec(), style.size(2.0));
        self.add_dots(&ends, style.variant(MarkVariant::Tick).size(4.5));
        if interval.min <= x.max && interval.max >= x.min {
            self.add_label(label, &[visible.lerp(0.5), y], style.variant(MarkVariant::Above));
        }
        let labels = Message::rounded_together(&[interval.min, interval.max], interval.width());
        let sides = [(interval.min, MarkVariant::Left, -1.0), (interval.max, MarkVariant::Right, 1.0)];
        for ((end, side, outward), label) in sides.into_iter().zip(labels) {
            let fits = x.contains(end + outward * 44.0 * self.pixel_size()[0]);
            let side = if fits { side } else { MarkVariant::Below };
            self.add_label(label, &[end, y], style.variant(side));
        }
    }

    /// Labels a curve on the given `side` (`Left` or `Right`) if the label fits there, or else on the other side.
    pub fn label_density(&mut self, text: impl Into<Message>, density: &DensityCurve, side: MarkVariant, style: Style) {
        const LABEL_WIDTH_PIXELS: f64 = 52.0;
        let points = density.xy.as_chunks::<2>().0;
        let top = density.max_height.min(self.y.max);
        let label_width = LABEL_WIDTH_PIXELS * self.pixel_size()[0];
        // A curve this close to the x axis is indistinguishable from the other curves.
        if top < 0.04 * self.y.max {
            return;
        }
        let find_anchor = |side: MarkVariant, fraction: f64| {
            let mut high = points.iter().filter(|point| point[1] >= fraction * top && point[1] <= self.y.max);
            let (point, label_width) =
                if side == MarkVariant::Left { (high.next()?, -label_width) } else { (high.next_back()?, label_width) };
            self.domain()[0].contains(point[0] + label_width).then_some(*point)
        };
        let other = if side == MarkVariant::Left { MarkVariant::Right } else { MarkVariant::Left };
        let side = if find_anchor(side, 0.8).is_some() { side } else { other };
        let positions: Vec<f64> =
            [0.8, 0.6, 0.4].into_iter().filter_map(|fraction| find_anchor(side, fraction)).flatten().collect();
        if positions.is_empty() {
            self.label_line(text.into(), &density.xy, style.role);
        } else {
            self.add_label(
                text.into(),
                &positions,
                Style { cluster: style.cluster, ..Style::new(style.role) }.variant(side),
            );
        }
    }
}
