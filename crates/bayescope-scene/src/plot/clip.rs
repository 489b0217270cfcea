//! Sutherland-Hodgman clipping of paths, since renderers stall on dashed lines that extend millions of pixels off
//! screen.

use crate::interval::PlotDomain;

/// Parts outside `domain` are replaced by segments along its boundary, which works for both lines and polygons.
pub fn clip_path(mut xy: Vec<f64>, domain: PlotDomain, is_closed: bool) -> Vec<f64> {
    for (axis, range) in domain.into_iter().enumerate() {
        // An infinite density becomes a nearly vertical line that leaves the domain.
        let limits = range.padded(1e6);
        xy.iter_mut()
            .skip(axis)
            .step_by(2)
            .filter(|value| !limits.contains(**value))
            .for_each(|value| *value = limits.clamp(*value));
    }
    for (axis, range) in domain.into_iter().enumerate() {
        if !xy.iter().skip(axis).step_by(2).all(|&value| range.contains(value)) {
            xy = clip_to_half_plane(&xy, axis, range.min, 1.0, is_closed);
            xy = clip_to_half_plane(&xy, axis, range.max, -1.0, is_closed);
        }
    }
    xy
}

fn clip_to_half_plane(xy: &[f64], axis: usize, edge: f64, inward_sign: f64, is_closed: bool) -> Vec<f64> {
    let points = xy.as_chunks::<2>().0;
    let is_inside = |point: &[f64; 2]| (point[axis] - edge) * inward_sign >= 0.0;
    let mut clipped = Vec::with_capacity(xy.len());
    let mut previous = points.last().filter(|_| is_closed);
    for point in points {
        if let Some(from) = previous.filter(|from| is_inside(from) != is_inside(point)) {
            let fraction = (edge - from[axis]) / (point[axis] - from[axis]);
            let mut crossing = [edge; 2];
            crossing[1 - axis] = from[1 - axis] + fraction * (point[1 - axis] - from[1 - axis]);
            clipped.extend(crossing);
        }
        if is_inside(point) {
            clipped.extend(point);
        }
        previous = Some(point);
    }
    clipped
}
