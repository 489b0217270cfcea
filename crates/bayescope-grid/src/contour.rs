//! Contour lines and filled outlines of values on a grid, by marching squares.
//!
//! One pass over the grid finds, for all levels at once, each row's upcrossings of a level. Everything outside the
//! grid counts as below every level, so every contour is a loop through an upcrossing, and is traced from there.

use wide::f64x2;

use crate::Grid;

/// x, y pairs in the grid's coordinates. Higher values lie to the left of the direction of travel.
pub type Polyline = Vec<f64>;

/// The most points that one call may produce, over all its levels.
pub const MAX_CONTOUR_POINTS: usize = 10_000_000;

/// The contours would have more than [`MAX_CONTOUR_POINTS`] points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooManyContourPoints;

/// For each level, the lines between values above it and the rest. A line either repeats its first point or has both
/// ends on the grid's edge. NaN counts as lower than any level, and a saddle follows the mean of its four corners.
///
/// ```
/// use bayescope_grid::{Axis, Grid, contours};
///
/// let axis = Axis::new(0.0, 1.0, 2);
/// let ramp = [0.0, 4.0, 0.0, 4.0];
/// let lines = contours(&ramp, Grid { x: axis, y: axis }, &[1.0]).unwrap();
/// assert_eq!(lines[0], [[0.25, 1.0, 0.25, 0.0]]);
/// ```
///
/// # Panics
/// If `values.len()` is not `grid.size()`.
pub fn contours(values: &[f64], grid: Grid, levels: &[f64]) -> Result<Vec<Vec<Polyline>>, TooManyContourPoints> {
    trace_levels(values, grid, levels, push_split_at_boundary)
}

/// Like [`contours`], but every line is closed, along the grid's edge where necessary, so that filling a level's lines
/// (by either winding rule) paints the region above it.
pub fn filled_contours(values: &[f64], grid: Grid, levels: &[f64]) -> Result<Vec<Vec<Polyline>>, TooManyContourPoints> {
    trace_levels(values, grid, levels, push_closed_loop)
}

/// The point at which a contour passes between two adjacent nodes.
#[derive(Clone, Copy)]
struct Crossing {
    point: [f64; 2],
    /// The lower node is outside the grid.
    is_on_boundary: bool,
}

fn trace_levels(
    values: &[f64],
    grid: Grid,
    levels: &[f64],
    emit: fn(&mut [Crossing], &mut Vec<Polyline>),
) -> Result<Vec<Vec<Polyline>>, TooManyContourPoints> {
    assert!(
        values.len() == grid.size(),
        "values.len() must equal grid.size() = {}, but is {}",
        grid.size(),
        values.len()
    );
    let upcrossings = find_upcrossings(values, grid.x.count, levels)?;
    let mut tracer = Tracer {
        values,
        xs: grid.x.points(),
        ys: grid.y.points(),
        untraced: vec![false; values.len()],
        crossings: Vec::new(),
    };
    let mut remaining_points = MAX_CONTOUR_POINTS;
    let mut lines_by_level = Vec::with_capacity(levels.len());
    for (&level, upcrossings) in levels.iter().zip(&upcrossings) {
        let mut lines = Vec::new();
        for &node in upcrossings {
            tracer.untraced[node] = true;
        }
        for &node in upcrossings {
            if tracer.untraced[node] {
                tracer.trace_loop(node, level, remaining_points)?;
                remaining_points -= tracer.crossings.len();
                emit(&mut tracer.crossings, &mut lines);
            }
        }
        lines_by_level.push(lines);
    }
    Ok(lines_by_level)
}

/// For each level, the indices of the nodes that are above it while their left neighbor is not.
fn find_upcrossings(values: &[f64], width: usize, levels: &[f64]) -> Result<Vec<Vec<usize>>, TooManyContourPoints> {
    let mut ascending: Vec<(f64, usize)> = Vec::with_capacity(levels.len());
    for (index, &level) in levels.iter().enumerate().filter(|(_, level)| !level.is_nan()) {
        ascending.insert(ascending.partition_point(|&(other, _)| other < level), (level, index));
    }
    let mut upcrossings = vec![Vec::new(); levels.len()];
    let mut remaining_points = MAX_CONTOUR_POINTS;
    for (row_index, row) in values.chunks_exact(width.max(1)).enumerate() {
        // The current node is above exactly the first `band` levels.
        let (mut band, mut column) = (0_usize, 0);
        loop {
            let lower = band.checked_sub(1).map_or(f64::NEG_INFINITY, |below| ascending[below].0);
            let upper = ascending.get(band).map_or(f64::INFINITY, |&(level, _)| level);
            column += count_leading_within(&row[column..], lower, upper);
            let Some(&value) = row.get(column) else { break };
            while band > 0 && (value <= ascending[band - 1].0 || value.is_nan()) {
                band -= 1;
            }
            while let Some(&(_, index)) = ascending.get(band).filter(|&&(level, _)| value > level) {
                remaining_points = remaining_points.checked_sub(1).ok_or(TooManyContourPoints)?;
                upcrossings[index].push(row_index * width + column);
                band += 1;
            }
            column += 1;
        }
    }
    Ok(upcrossings)
}

/// The number of leading values that are above `lower` and at most `upper`.
fn count_leading_within(values: &[f64], lower: f64, upper: f64) -> usize {
    let is_within = |pair: [f64; 2]| {
        f64x2::from(pair).simd_gt(f64x2::splat(lower)) & f64x2::from(pair).simd_le(f64x2::splat(upper))
    };
    let quads = values.as_chunks().0.iter().take_while(|&&[a, b, c, d]| (is_within([a, b]) & is_within([c, d])).all());
    let skipped = 4 * quads.count();
    skipped + values[skipped..].iter().take_while(|&&value| value > lower && value <= upper).count()
}

struct Tracer<'a> {
    values: &'a [f64],
    xs: Vec<f64>,
    ys: Vec<f64>,
    /// The upcrossings of the current level that no loop has passed yet.
    untraced: Vec<bool>,
    crossings: Vec<Crossing>,
}

#[derive(Clone, Copy)]
struct Node {
    column: isize,
    row: isize,
    value: f64,
}

impl Tracer<'_> {
    fn find_index(&self, column: isize, row: isize) -> Option<usize> {
        let (column, row) = (column as usize, row as usize);
        (column < self.xs.len() && row < self.ys.len()).then(|| row * self.xs.len() + column)
    }

    fn read_node(&self, column: isize, row: isize) -> Node {
        Node { column, row, value: self.find_index(column, row).map_or(f64::NAN, |index| self.values[index]) }
    }

    /// Fills `crossings` with the loop through the upcrossing at `start`, keeping a node above `level` on the
    /// left and one below it on the right.
    fn trace_loop(&mut self, start: usize, level: f64, remaining_points: usize) -> Result<(), TooManyContourPoints> {
        let (column, row) = ((start % self.xs.len()) as isize, (start / self.xs.len()) as isize);
        let (mut high, mut low) = (self.read_node(column, row), self.read_node(column - 1, row));
        self.crossings.clear();
        loop {
            let (east, north) = (high.row - low.row, low.column - high.column);
            if north < 0 {
                let upcrossing = high.row as usize * self.xs.len() + high.column as usize;
                if !std::mem::take(&mut self.untraced[upcrossing]) {
                    return Ok(());
                }
            }
            if self.crossings.len() == remaining_points {
                return Err(TooManyContourPoints);
            }
            self.crossings.push(self.interpolate_crossing(low, high, level));

            let left = self.read_node(high.column + east, high.row + north);
            let right = self.read_node(low.column + east, low.row + north);
            // Summed by diagonals, so that both passes through a saddle round identically.
            let center_value = || (high.value / 4.0 + right.value / 4.0) + (low.value / 4.0 + left.value / 4.0);
            if right.value > level && (left.value > level || center_value() > level) {
                high = right;
            } else if left.value > level {
                (high, low) = (left, right);
            } else {
                low = left;
            }
        }
    }

    fn interpolate_crossing(&self, low: Node, high: Node, level: f64) -> Crossing {
        let position_of = |node: Node| [self.xs[node.column as usize], self.ys[node.row as usize]];
        if self.find_index(low.column, low.row).is_none() {
            return Crossing { point: position_of(high), is_on_boundary: true };
        }
        let (from, to) = (position_of(low), position_of(high));
        // Halved, because the difference of two finite values can overflow.
        let fraction = (level / 2.0 - low.value / 2.0) / (high.value / 2.0 - low.value / 2.0);
        let point = if fraction < 1.0 { [0, 1].map(|d| from[d] + fraction * (to[d] - from[d])) } else { to };
        Crossing { point, is_on_boundary: false }
    }
}

fn push_closed_loop(crossings: &mut [Crossing], lines: &mut Vec<Polyline>) {
    push_line(crossings, Closure::Closed, lines);
}

fn push_split_at_boundary(crossings: &mut [Crossing], lines: &mut Vec<Polyline>) {
    let Some(first_on_boundary) = crossings.iter().position(|crossing| crossing.is_on_boundary) else {
        return push_line(crossings, Closure::Closed, lines);
    };
    crossings.rotate_left(first_on_boundary);
    for segment in crossings.split(|crossing| crossing.is_on_boundary).filter(|segment| !segment.is_empty()) {
        push_line(segment, Closure::Open, lines);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Closure {
    Open,
    Closed,
}

/// Where a value equals the level, several crossings fall on its node: they become one point, and a line of one point
/// is dropped.
fn push_line(crossings: &[Crossing], closure: Closure, lines: &mut Vec<Polyline>) {
    let mut points = Vec::with_capacity(crossings.len() + 1);
    for crossing in crossings.iter().chain(crossings.first().filter(|_| closure == Closure::Closed)) {
        if points.last() != Some(&crossing.point) {
            points.push(crossing.point);
        }
    }
    if points.len() > 1 {
        lines.push(points.into_flattened());
    }
}
