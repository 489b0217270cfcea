//! Integrals along a line in the plane of two operands.
//!
//! The part of the line that is inside both supports is mapped to the whole real line: by the logistic function if it
//! is bounded, the exponential if it has one end, and the hyperbolic sine if it has none. That turns poles and heavy
//! tails into exponential decay.

use std::cell::Cell;

use libm::{exp, expm1, log, log1p};

use super::operand::{Distance, Operand, Point};
use super::side::Side;
use crate::math::special::hypot;
use crate::query::quadrature::{Feature, integrate};

/// A term below this fraction of the largest so far is omitted, which saves evaluating a tail probability.
const NEGLIGIBLE_FRACTION: f64 = 1e-14;
/// The distance between two peaks, in widths of the wider, beyond which they are integrated separately.
const MAX_PEAK_SEPARATION: f64 = 1000.0;
/// No supported distribution has appreciable mass beyond this distance from its center.
const MAX_OFFSET: f64 = 1e300;

/// The line y = x + `shift` + `lift` · |x|, where x is a value of `a` and y of `b`. One of the two terms is 0.
pub(super) struct Line<'a> {
    pub a: &'a Operand,
    pub b: &'a Operand,
    pub shift: f64,
    pub lift: f64,
}

/// The points x and y at one value of the integration variable t, and ln dx/dt.
type Node = ([Point; 2], f64);

/// The part of a line inside supports that begin at 0.
struct Chord {
    /// For x and y, the distance of the chord's start from 0.
    lower_gaps: [f64; 2],
    /// For x and y, the distance of the chord's end from 1, if it has an end.
    upper_gaps: Option<[f64; 2]>,
    /// For x and y, the chord's extent. With no end, their ratio is the slope.
    lengths: [Distance; 2],
}

impl Chord {
    fn new(line: &Line) -> Self {
        let Line { shift, lift, .. } = *line;
        let slope = 1.0 + lift;
        let is_bounded = line.a.support().1.is_finite();
        let length = if is_bounded { (1.0 - shift.abs()) / slope.max(1.0) } else { 1.0 };
        Self {
            lower_gaps: [-shift, shift].map(|gap| gap.max(0.0)),
            upper_gaps: is_bounded.then(|| [shift + lift / slope, -shift - lift].map(|gap| gap.max(0.0))),
            lengths: [length, length * slope].map(Distance::new),
        }
    }

    fn create_node(&self, t: f64) -> Node {
        let (from_start, from_end) = if self.upper_gaps.is_some() {
            let odds = exp(-t.abs());
            let larger = Distance { value: 1.0 / (1.0 + odds), log: -log1p(odds) };
            let smaller = larger.multiply(Distance { value: odds, log: -t.abs() });
            if t < 0.0 { (smaller, larger) } else { (larger, smaller) }
        } else {
            (Distance { value: exp(t), log: t }, Distance::ONE)
        };
        let points = [0, 1].map(|index| Point {
            x: from_start.multiply(self.lengths[index]).add(self.lower_gaps[index]),
            complement: self
                .upper_gaps
                .map_or(Distance::ONE, |gaps| from_end.multiply(self.lengths[index]).add(gaps[index])),
        });
        (points, self.lengths[0].log + from_start.log + from_end.log)
    }

    /// The probability that the operand with this `index` is beyond the chord's end on this `side`.
    fn compute_gap_probability(&self, index: usize, operand: &Operand, side: Side) -> f64 {
        let (gap, t) = match side {
            Side::Below => (self.lower_gaps[index], f64::NEG_INFINITY),
            Side::Above => (self.upper_gaps.map_or(0.0, |gaps| gaps[index]), f64::INFINITY),
        };
        if gap > 0.0 { operand.compute_tail(self.create_node(t).0[index], side) } else { 0.0 }
    }

    /// Where the mass of the operand with this `index` lies, or the end of the chord that is nearest to it.
    fn locate_feature(&self, index: usize, operand: &Operand) -> Feature {
        let (length, scale) = (self.lengths[index].value, operand.scale);
        // At a distance d outside a Gaussian's center, its density decays over a length of scale² / d.
        let floor_distance = |distance: f64| distance.max(scale * (scale / (scale + distance.abs())));
        let from_start = floor_distance(operand.center - self.lower_gaps[index]);
        let Some(gaps) = self.upper_gaps else {
            return Feature { center: log(from_start) - log(length), width: (scale / from_start).min(1.0) };
        };
        let [a, b] = operand.boundary_shapes();
        let from_end = floor_distance(b / (a + b) - gaps[index]);
        let width = scale / from_start.min(length) + scale / from_end.min(length);
        Feature { center: log(from_start.min(length) / from_end.min(length)), width: width.min(1.0) }
    }
}

/// Where a line over the reals passes the center of one operand, as offsets from the two centers.
#[derive(Clone, Copy)]
struct Peak {
    x: f64,
    y: f64,
    /// The operand's scale, measured along x.
    width: f64,
}

impl Peak {
    /// The t at which `self.x` + `self.width` · sinh t is `x`.
    fn to_coordinate(self, x: f64) -> f64 {
        let distance = x - self.x;
        (log(distance.abs() + hypot(distance, self.width)) - log(self.width)).copysign(distance)
    }

    /// The `other` peak, in the coordinate of this one.
    fn locate_peak(self, other: Self) -> Feature {
        Feature {
            center: self.to_coordinate(other.x),
            width: (other.width / hypot(other.x - self.x, self.width)).min(1.0),
        }
    }
}

impl Line<'_> {
    /// The probability that B is on this `side` of the line: the integral of one operand's density times the other's
    /// tail probability.
    pub fn compute_probability(&self, side: Side) -> f64 {
        let is_on_reals = self.a.support().0 < 0.0;
        // The narrower density needs fewer tail probabilities. On the reals a lift is not invertible.
        let uses_density_of_b = self.b.scale < self.a.scale * (1.0 + self.lift) && !(is_on_reals && self.lift != 0.0);
        let (index, own, other, side, log_slope) = if uses_density_of_b {
            (1, self.b, self.a, side.opposite(), log1p(self.lift))
        } else {
            (0, self.a, self.b, side, 0.0)
        };
        let max_term = Cell::new(0.0_f64);
        let inside = self.integrate_nodes(&|(points, log_jacobian)| {
            let point = points[index];
            let log_factor = log_jacobian + log_slope - point.x.log - point.complement.log;
            let density = exp(own.compute_log_density(point) + log_factor);
            if density > NEGLIGIBLE_FRACTION * max_term.get() {
                let term = density * other.compute_tail(points[1 - index], side);
                max_term.set(max_term.get().max(term));
                term
            } else {
                0.0
            }
        });
        let outside =
            if is_on_reals { 0.0 } else { Chord::new(self).compute_gap_probability(index, own, side.opposite()) };
        (inside + outside).min(1.0)
    }

    /// `∫ w f_A(x) f_B(y) dx` along the line, where `log_weight` gives ln w from x and y.
    pub fn integrate_joint_density(&self, log_weight: &dyn Fn(Point, Point) -> f64) -> f64 {
        self.integrate_nodes(&|([x, y], log_jacobian)| {
            let log_density = self.a.compute_log_density(x) + self.b.compute_log_density(y);
            let log_constraint = x.x.log + x.complement.log + y.x.log + y.complement.log;
            // Far in a tail the terms are infinite, and `max` replaces NaN.
            exp(log_density + (log_weight(x, y) + log_jacobian - log_constraint)).max(0.0)
        })
    }

    /// `∫ P(A is on the opposite side of x) P(B is on this side of y) dx`. The supports must begin at 0.
    pub fn integrate_tail_product(&self, side: Side) -> f64 {
        self.integrate_nodes(&|([x, y], log_jacobian)| {
            // Where the Jacobian overflows a tail is 0, and `max` replaces NaN.
            (self.a.compute_tail(x, side.opposite()) * exp(log_jacobian) * self.b.compute_tail(y, side)).max(0.0)
        })
    }

    fn integrate_nodes(&self, integrand: &dyn Fn(Node) -> f64) -> f64 {
        if self.a.support().0 < 0.0 {
            return self.integrate_over_reals(integrand);
        }
        let chord = Chord::new(self);
        let features = [chord.locate_feature(0, self.a), chord.locate_feature(1, self.b)];
        integrate(&|t| integrand(chord.create_node(t)), features, None)
    }

    fn integrate_over_reals(&self, integrand: &dyn Fn(Node) -> f64) -> f64 {
        let Self { a, b, shift, lift } = *self;
        let slope = 1.0 + lift * a.center.signum();
        // The offset of y from the center of B, where x is at the center of A.
        let intercept = (a.center - b.center) + shift + lift * a.center.abs();
        let peak_of_a = Peak { x: 0.0, y: intercept, width: a.scale };
        let peak_of_b = Peak { x: -intercept / slope, y: 0.0, width: b.scale / slope.abs() };
        let (narrow, wide) = match peak_of_b.width {
            width if width < a.scale => (peak_of_b, peak_of_a),
            width if width.is_finite() => (peak_of_a, peak_of_b),
            _ => (peak_of_a, peak_of_a),
        };
        if (wide.x - narrow.x).abs() < MAX_PEAK_SEPARATION * wide.width {
            return self.integrate_about(narrow, narrow.locate_peak(wide), &|node, _| integrand(node));
        }
        // One coordinate cannot resolve both peaks, so a smooth partition of unity gives each its own integral.
        let integrate_part = |own: Peak, other: Peak| {
            let transition = Feature { center: own.to_coordinate(other.x), width: 0.3 };
            self.integrate_about(own, transition, &|node, offset| {
                integrand(node) / (1.0 + (offset / (offset + (own.x - other.x))).powi(8))
            })
        };
        integrate_part(narrow, wide) + integrate_part(wide, narrow)
    }

    /// Substitutes x = `origin.x` + `origin.width` · sinh t. The second argument of `integrand` is x − `origin.x`.
    fn integrate_about(&self, origin: Peak, other: Feature, integrand: &dyn Fn(Node, f64) -> f64) -> f64 {
        let (center, lift) = (self.a.center, self.lift);
        let log_width = log(origin.width);
        let evaluate = |t: f64| {
            let growth = expm1(t.abs());
            let sinh = 0.5 * (growth + growth / (growth + 1.0));
            let offset = origin.width * sinh.copysign(t);
            if offset.is_nan() || offset.abs() > MAX_OFFSET {
                return 0.0;
            }
            let x = origin.x + offset;
            // Where x has the opposite sign to the center of A, |x| departs from the line through that center.
            let reflection = 2.0 * lift * (-(center + x) * center.signum()).max(0.0);
            let y = origin.y + (1.0 + lift * center.signum()) * offset + reflection;
            integrand(([x, y].map(Point::from_offset), log_width + log(sinh + 1.0 / (growth + 1.0))), offset)
        };
        integrate(
            &evaluate,
            [Feature { center: 0.0, width: 0.5 }, other],
            Some(origin.to_coordinate(-center)).filter(|_| lift != 0.0),
        )
    }
}
