//! Counts points in equal bins.

/// `count` equal bins between two edges. Both outer edges are inside; an inner edge belongs to the later bin.
/// `from` may be the greater, as for the rows of an image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bins {
    from: f64,
    inverse_width: f64,
    count: u32,
    /// The position of `to`, in bins. Rounding can make it slightly greater than `count`.
    end_position: f64,
}

impl Bins {
    pub fn new(from: f64, to: f64, count: usize) -> Self {
        let inverse_width = count as f64 / (to - from);
        let end_position = if count > 0 && inverse_width.is_finite() { (to - from) * inverse_width } else { -1.0 };
        Self { from, inverse_width, count: count as u32, end_position }
    }

    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// The bin that contains `value`, if any.
    #[inline]
    pub fn index(&self, value: f64) -> Option<usize> {
        let position = (value - self.from) * self.inverse_width;
        (position >= 0.0 && position <= self.end_position).then(|| (position as u32).min(self.count - 1) as usize)
    }
}

/// The index of the two-dimensional bin that contains `point`, with `x` varying fastest.
#[inline]
pub(crate) fn find_cell_index(point: [f64; 2], x: &Bins, y: &Bins) -> Option<usize> {
    Some(y.index(point[1])? * x.count() + x.index(point[0])?)
}

/// The number of `values` in each bin. Counts are floats, ready to be scaled or contoured.
pub fn histogram(values: &[f64], bins: Bins) -> Vec<f64> {
    let mut counts = vec![0.0; bins.count()];
    for index in values.iter().filter_map(|&value| bins.index(value)) {
        counts[index] += 1.0;
    }
    counts
}

/// The number of points in each cell, with `x` varying fastest.
pub fn histogram_2d(xs: &[f64], ys: &[f64], x: Bins, y: Bins) -> Vec<f64> {
    let mut counts = vec![0.0; x.count() * y.count()];
    for index in xs.iter().zip(ys).filter_map(|(&px, &py)| find_cell_index([px, py], &x, &y)) {
        counts[index] += 1.0;
    }
    counts
}
