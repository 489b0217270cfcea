//! Functions of one variable as curves.

use crate::frame::{Panel, Style};
use crate::interval::Interval;

/// Pairs of x and f(x) across `range`, with `STEPS` points inside `focus`, so that a narrow peak is resolved.
pub fn trace_curve(range: Interval, focus: Interval, f: &dyn Fn(f64) -> f64) -> Vec<f64> {
    const STEPS: f64 = 160.0;
    let edges = [range.min, range.clamp(focus.min), range.clamp(focus.max.max(focus.min)), range.max];
    let mut xy = vec![range.min, f(range.min)];
    for (index, edge) in edges.windows(2).enumerate() {
        let part = Interval::new(edge[0], edge[1]);
        let fraction = if index == 1 && part.width() > 0.0 { 1.0 } else { part.width() / range.width() };
        let steps = (STEPS * fraction).ceil() as usize;
        for step in 1..=steps {
            let x = part.lerp(step as f64 / steps as f64).min(part.max);
            xy.extend([x, f(x)]);
        }
    }
    xy
}

/// A curve's greatest finite y.
pub fn find_max_y(xy: &[f64]) -> f64 {
    xy.iter().skip(1).step_by(2).copied().filter(|y| y.is_finite()).fold(0.0, f64::max)
}

impl Panel {
    /// Shades between a curve and y = 0.
    pub fn fill_under_curve(&mut self, xy: &[f64], style: Style) {
        if let [first, .., last, _] = *xy {
            self.add_area([xy, &[last, 0.0, first, 0.0]].concat(), style);
        }
    }

    /// The full `curve` at low opacity, and at full opacity up to the point `current`.
    pub fn add_partial_line(&mut self, curve: &[f64], current: Option<[f64; 2]>, style: Style) {
        self.add_line(curve.to_vec(), style.size(1.0).opacity(0.25));
        if let Some(current) = current {
            let prefix = curve.as_chunks::<2>().0.iter().take_while(|point| point[0] < current[0]);
            self.add_line(prefix.chain([&current]).flatten().copied().collect(), style.size(2.0));
            self.add_dots(&current, style.size(3.5));
        }
    }
}
