//! Polyline simplification by sleeve fitting, since rendering time is proportional to the vertex count.

/// The maximum distance of a removed vertex from the simplified path, in pixels.
const TOLERANCE: f64 = 0.08;

/// `pixel` is the size of one pixel along each axis.
pub fn simplify(xy: &mut Vec<f64>, pixel: [f64; 2]) {
    let points = xy.as_chunks_mut::<2>().0;
    let scale = pixel.map(|size| 1.0 / (size * TOLERANCE));
    let turns_left = |a: [f64; 2], b: [f64; 2]| a[0] * b[1] >= a[1] * b[0];
    // `right` and `left` bound the directions from the last retained vertex that pass within `TOLERANCE` of every later
    // point. `max_length` is the distance to the farthest of those points.
    let mut right = [0.0; 2];
    let mut left = [0.0; 2];
    let mut max_length = 0.0;
    let mut last_retained = 0;
    let mut next = 1;
    while let Some(point) = points.get(next) {
        let [x, y] =
            [(point[0] - points[last_retained][0]) * scale[0], (point[1] - points[last_retained][1]) * scale[1]];
        let length = (x * x + y * y).sqrt();
        if max_length > 0.0 && !(length >= max_length && turns_left(right, [x, y]) && turns_left([x, y], left)) {
            last_retained += 1;
            (points[last_retained], right, left, max_length) = (points[next - 1], [0.0; 2], [0.0; 2], 0.0);
            continue;
        }
        if length > 0.0 {
            let to_right = [x + y / length, y - x / length];
            let to_left = [x - y / length, y + x / length];
            right = if turns_left(right, to_right) { to_right } else { right };
            left = if turns_left(to_left, left) { to_left } else { left };
            max_length = length;
        }
        next += 1;
    }
    if let [_, .., last] = *points {
        points[last_retained + 1] = last;
        xy.truncate(2 * last_retained + 4);
    }
}

#[cfg(test)]
mod tests {
    use bayescope::Rng;

    use super::*;

    fn distance(point: &[f64], segment: &[f64]) -> f64 {
        let along = [0, 1].map(|i| segment[i + 2] - segment[i]);
        let to = [0, 1].map(|i| point[i] - segment[i]);
        let fraction = (along[0] * to[0] + along[1] * to[1]) / (along[0] * along[0] + along[1] * along[1]).max(1e-300);
        (to[0] - fraction.clamp(0.0, 1.0) * along[0]).hypot(to[1] - fraction.clamp(0.0, 1.0) * along[1])
    }

    #[test]
    fn removed_vertices_are_within_tolerance() {
        for seed in 0..200 {
            let rng = &mut Rng::new(seed, 0, 0);
            let mut position = [0.0; 2];
            let mut heading = 0.0_f64;
            let mut xy = Vec::new();
            for _ in 0..=seed {
                xy.extend(position);
                // Mostly small turns, with some zero-length steps and reversals.
                heading += if rng.uniform() < 0.05 { std::f64::consts::PI } else { 0.1 * (rng.uniform() - 0.4) };
                let step = (3.0 * rng.uniform() - 0.3).max(0.0);
                position = [position[0] + step * heading.cos(), position[1] + step * heading.sin()];
            }
            let mut simplified = xy.clone();
            simplify(&mut simplified, [1.0; 2]);
            assert_eq!((&simplified[..2], &simplified[simplified.len() - 2..]), (&xy[..2], &xy[xy.len() - 2..]));
            for point in xy.chunks(2).skip(1) {
                assert!(simplified.windows(4).step_by(2).any(|segment| distance(point, segment) <= TOLERANCE));
            }
            assert!(seed < 100 || 2 * simplified.len() < xy.len());
        }
    }
}
