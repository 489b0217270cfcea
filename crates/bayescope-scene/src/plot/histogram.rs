//! Vertical bars over one axis: histograms, probability mass functions, and the rug plot beneath them.

use std::cell::RefCell;

use bayescope::{Univariate, check};
use bayescope_grid::{Bins, histogram};

use crate::frame::{MarkVariant, Panel, Style};
use crate::interval::Interval;
use crate::round;

const MAX_MASS_BINS: f64 = 500.0;
const MAX_HISTOGRAM_BINS: f64 = 4000.0;
/// The resolution of a histogram that averages adjacent counts: across the domain, and across the counts' own range.
const AVERAGED_BINS: f64 = 70.0;
const BINS_ACROSS_COUNTS: f64 = 24.0;

/// Equal-width bins with round edges. For counts, each bin holds the same number of integers.
#[derive(Clone, Copy, PartialEq)]
pub struct Binning {
    pub start: f64,
    pub width: f64,
    pub bin_count: usize,
}

impl Binning {
    /// At most about `max_bin_count` bins that cover `range`.
    pub fn continuous(range: Interval, max_bin_count: f64) -> Self {
        let range = range.to_axis_range();
        Self::from_width(range, round::up_to_nice_step(range.width() / max_bin_count))
    }

    /// One bin for each integer in `range`, or wider bins if that would exceed about `max_bin_count`.
    pub fn integer(range: Interval, max_bin_count: f64) -> Self {
        let range = Interval::new(range.min.max(0.0).ceil(), range.max.max(0.0).floor());
        let binning = Self::from_width(range, round::up_to_nice_step((range.width() / max_bin_count).max(1.0)));
        Self { start: binning.start - 0.5, ..binning }
    }

    /// For a mass function: a bin for each integer in `range`, or else bins about a pixel wide.
    pub fn for_masses(range: Interval) -> Self {
        Self::integer(range, MAX_MASS_BINS)
    }

    /// For a histogram of `counts`. Where values repeat, each one's frequency is informative and gets its own bar.
    /// Otherwise single values would only be spikes of height 1 / n, so bars average adjacent ones.
    pub fn for_counts(range: Interval, counts: &[f64]) -> Self {
        const SUBSAMPLE_SIZE: usize = 64;
        const MIN_TIE_FRACTION: f64 = 0.02;
        let subsample: Vec<_> = counts.iter().step_by(counts.len().div_ceil(SUBSAMPLE_SIZE).max(1)).copied().collect();
        let count_ties = |(index, value)| subsample[..index].iter().filter(|other| *other == value).count();
        let tie_count: usize = subsample.iter().enumerate().map(count_ties).sum();
        let pair_count = subsample.len() * subsample.len().saturating_sub(1) / 2;
        let has_ties = tie_count as f64 >= MIN_TIE_FRACTION * pair_count as f64;
        if has_ties && range.width() <= MAX_HISTOGRAM_BINS {
            return Self::integer(range, MAX_HISTOGRAM_BINS);
        }
        // Counts that fill a small part of `range` need more bins to show their shape.
        let bin_count = BINS_ACROSS_COUNTS * range.width() / Interval::from_values(&subsample).width();
        Self::integer(range, Interval::new(AVERAGED_BINS, MAX_HISTOGRAM_BINS).clamp(bin_count))
    }

    fn from_width(range: Interval, width: f64) -> Self {
        let start = (range.min / width).floor() * width;
        Self { start, width, bin_count: ((range.max - start) / width) as usize + 1 }
    }

    pub fn bin(self, index: usize) -> Interval {
        Interval::new(self.start + index as f64 * self.width, self.start + (index + 1) as f64 * self.width)
    }

    pub fn range(self) -> Interval {
        Interval::new(self.start, self.start + self.bin_count as f64 * self.width)
    }

    pub fn bins(self) -> Bins {
        Bins::new(self.start, self.range().max, self.bin_count)
    }

    /// The probability of the most probable integer in each bin, which is how a bar for every integer looks at this
    /// resolution. Where bins hold several integers, `distribution` must be unimodal.
    pub fn masses(self, distribution: &dyn Univariate) -> Vec<f64> {
        let mode = if self.width > 1.0 { find_mode(distribution) } else { 0.0 };
        let mass = |index| libm::exp(distribution.log_density(self.integer_range(index).clamp(mode)));
        (0..self.bin_count).map(mass).collect()
    }

    /// The least and greatest integer in a bin of counts.
    pub fn integer_range(self, index: usize) -> Interval {
        let Interval { min, max } = self.bin(index);
        Interval::new(min + 0.5, max - 0.5)
    }

    /// The tops of bars with these heights, as one stepped line.
    pub fn trace_steps(self, heights: &[f64]) -> Vec<f64> {
        let step = |(index, &height): (usize, &f64)| [self.bin(index).min, height, self.bin(index).max, height];
        heights.iter().enumerate().flat_map(step).collect()
    }

    /// Normalizes the bin `counts` of `n` points to a density, which for discrete data is a proportion per integer.
    pub fn densities(self, counts: &[f64], n: usize) -> Vec<f64> {
        counts.iter().map(|count| count / n.max(1) as f64 / self.width).collect()
    }
}

/// The mode of a unimodal count, by bisection. For the binomial, Poisson and negative binomial it is at most the mean
/// rounded up.
fn find_mode(distribution: &dyn Univariate) -> f64 {
    let (mut low, mut high) = (0.0, distribution.expectation().unwrap_or_default().ceil().min(check::MAX_COUNT));
    while low < high {
        let middle = low + (0.5 * (high - low)).floor();
        if distribution.log_density(middle + 1.0) < distribution.log_density(middle) {
            high = middle;
        } else {
            low = middle + 1.0;
        }
    }
    low
}

/// Histograms of prefixes of one fixed column. For an unchanged binning, checkpoints make the cost independent of `n`.
#[derive(Default)]
pub struct PrefixHistogram(RefCell<(Option<Binning>, Vec<Vec<f64>>)>);

impl PrefixHistogram {
    pub fn counts(&self, column: &[f64], n: usize, binning: Binning) -> Vec<f64> {
        const MAX_CHECKPOINTS: usize = 128;
        let spacing = column.len().div_ceil(MAX_CHECKPOINTS).max(1024);
        let (last_binning, checkpoints) = &mut *self.0.borrow_mut();
        if last_binning.replace(binning) != Some(binning) {
            *checkpoints = vec![vec![0.0; binning.bin_count]];
        }
        loop {
            let index = (n / spacing).min(checkpoints.len() - 1);
            let mut counts = histogram(&column[index * spacing..n.min((index + 1) * spacing)], binning.bins());
            counts.iter_mut().zip(&checkpoints[index]).for_each(|(count, earlier)| *count += earlier);
            if index == n / spacing {
                return counts;
            }
            checkpoints.push(counts);
        }
    }
}

impl Panel {
    /// A bar for each bin, from 0 up to its height. To stack bars, add their cumulative sums from the tallest down.
    pub fn add_bin_bars(&mut self, binning: Binning, heights: &[f64], style: Style) {
        let xy = self.layout_bars(binning, heights).flat_map(|(bar, height)| [bar.min, 0.0, bar.max, height]).collect();
        self.add_bars(xy, style);
    }

    /// The outlines of the same bars, as for the truth over a posterior. Narrow bars become one stepped line.
    pub fn add_bin_outlines(&mut self, binning: Binning, heights: &[f64], style: Style) {
        let bars: Vec<_> = self.layout_bars(binning, heights).collect();
        if binning.width < 36.0 * self.pixel_size()[0] {
            return self.add_line(binning.trace_steps(heights), style);
        }
        for (Interval { min, max }, height) in bars {
            self.add_line(vec![min, 0.0, min, height, max, height, max, 0.0], style);
        }
    }

    /// The first `n` points of `column` as ticks at y = `level`. Above `MAX_TICKS`, each occupied pixel gets one tick.
    pub fn add_rug(&mut self, column: &[f64], n: usize, level: f64, prefix_histogram: &PrefixHistogram) {
        const MAX_TICKS: usize = 400;
        let style = Style::POINT.variant(MarkVariant::Tick).size(5.0);
        let xy: Vec<f64> = if n <= MAX_TICKS {
            column[..n].iter().flat_map(|&x| [x, level]).collect()
        } else {
            let pixels =
                Binning { start: self.x.min, width: self.pixel_size()[0], bin_count: self.size[0].ceil() as usize };
            let occupied =
                prefix_histogram.counts(column, n, pixels).into_iter().enumerate().filter(|&(_, count)| count > 0.0);
            occupied.flat_map(|(index, _)| [pixels.bin(index).lerp(0.5), level]).collect()
        };
        self.add_dots(&xy, style);
    }

    /// The x range and height of each bar of positive height, inset by the gap between bars.
    fn layout_bars(&self, binning: Binning, heights: &[f64]) -> impl Iterator<Item = (Interval, f64)> {
        let pixels = binning.width / self.pixel_size()[0];
        let gap = match pixels {
            // Narrow bars touch, and are widened to a pixel so that a lone one stays visible.
            ..3.0 => (0.5 - 0.5 / pixels).min(0.0),
            ..36.0 => (0.6 / pixels).min(0.1),
            _ => 0.14,
        };
        let top = move |(index, &height): (usize, &f64)| (binning.bin(index).padded(-gap), height);
        heights.iter().enumerate().map(top).filter(|&(_, height)| height > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_independent_of_query_order() {
        let column: Vec<_> = (0..5000).map(|row| f64::from(row % 3)).collect();
        let histogram = PrefixHistogram::default();
        for (n, count) in [(7, 3), (5000, 3), (1024, 3), (0, 3), (2047, 2), (4096, 2), (3000, 3)] {
            let expected: Vec<_> = (0..count).map(|value| ((n + 2 - value) / 3) as f64).collect();
            assert_eq!(histogram.counts(&column, n, Binning { start: -0.5, width: 1.0, bin_count: count }), expected);
        }
    }
}
