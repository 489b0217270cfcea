//! Two independent variables of one family, and the distributions of their difference and relative lift.

mod line;
mod operand;
mod pair;
mod side;

use libm::log;
use line::Line;
pub use pair::{Comparison, IndependentPair};
use side::Side;

use super::root::find_quantile;
use crate::{Rng, Univariate};

/// The error of a quantile on the probit scale.
const QUANTILE_TOLERANCE: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ContrastKind {
    Difference,
    RelativeLift,
}

/// The distribution of a function of an [`IndependentPair`], by quadrature. Probabilities and densities have a
/// relative error of about 10⁻⁹, in the tails too.
#[derive(Clone, Copy, Debug)]
pub struct Contrast {
    pair: IndependentPair,
    kind: ContrastKind,
}

impl Contrast {
    /// B − A.
    pub fn difference(pair: IndependentPair) -> Self {
        Self { pair, kind: ContrastKind::Difference }
    }

    /// (B − A) / |A|, which is B / A − 1 for a positive A.
    pub fn relative_lift(pair: IndependentPair) -> Self {
        Self { pair, kind: ContrastKind::RelativeLift }
    }

    /// The values of A and B at which the contrast equals `x`.
    fn create_line(&self, x: f64) -> Line<'_> {
        let [a, b] = &self.pair.operands;
        match self.kind {
            ContrastKind::Difference => Line { a, b, shift: x, lift: 0.0 },
            ContrastKind::RelativeLift => Line { a, b, shift: 0.0, lift: x },
        }
    }

    fn support(&self) -> (f64, f64) {
        let (min, max) = self.pair.operands[0].support();
        match self.kind {
            ContrastKind::Difference => (min - max, max - min),
            ContrastKind::RelativeLift => (if min == 0.0 { -1.0 } else { min }, f64::INFINITY),
        }
    }

    fn compute_tail(&self, x: f64, side: Side) -> f64 {
        let (min, max) = self.support();
        if x <= min || x >= max {
            return f64::from((x <= min) == (side == Side::Above));
        }
        // The tail that is probably the smaller one is integrated, so that the two sum to 1 and reach it exactly.
        let outer_side = if x < self.estimate_center_and_scale().0 { Side::Below } else { Side::Above };
        let line = self.create_line(x);
        let outer_tail = line.compute_probability(outer_side);
        if side == outer_side {
            outer_tail
        } else if outer_tail < 0.9 {
            1.0 - outer_tail
        } else {
            line.compute_probability(side)
        }
    }

    /// The location and scale of a Gaussian approximation.
    fn estimate_center_and_scale(&self) -> (f64, f64) {
        let [a, b] = &self.pair.operands;
        let difference = b.center - a.center;
        let (divisor, slope) = match self.kind {
            ContrastKind::Difference => (1.0, 1.0),
            ContrastKind::RelativeLift => {
                let divisor = a.center.abs().max(a.scale);
                (divisor, b.center / divisor)
            }
        };
        (difference / divisor, crate::special::hypot(slope * a.scale, b.scale) / divisor)
    }

    /// E[(B / A)^`power`], if it is finite.
    fn compute_ratio_moment(&self, power: u8) -> Option<f64> {
        let [a, b] = &self.pair.operands;
        let numerator = if power == 1 { b.center } else { b.center * b.center + b.scale * b.scale };
        Some(numerator * a.compute_inverse_moment(power)?)
    }
}

impl Univariate for Contrast {
    fn log_density(&self, x: f64) -> f64 {
        let (min, max) = self.support();
        if x <= min || x >= max {
            return f64::NEG_INFINITY;
        }
        let line = self.create_line(x);
        log(match self.kind {
            ContrastKind::Difference if x == 0.0 && self.pair.has_pole_at_equality() => f64::INFINITY,
            ContrastKind::Difference => line.integrate_joint_density(&|_, _| 0.0),
            ContrastKind::RelativeLift => line.integrate_joint_density(&|a, _| line.a.compute_log_magnitude(a)),
        })
    }

    fn cdf(&self, x: f64) -> f64 {
        self.compute_tail(x, Side::Below)
    }

    fn survival(&self, x: f64) -> f64 {
        self.compute_tail(x, Side::Above)
    }

    fn quantile(&self, p: f64) -> f64 {
        let (min, max) = self.support();
        if p <= 0.0 || p >= 1.0 {
            return if p <= 0.0 { min } else { max };
        }
        let (center, scale) = self.estimate_center_and_scale();
        find_quantile(self, p, center, scale, QUANTILE_TOLERANCE).clamp(min, max)
    }

    fn expectation(&self) -> Option<f64> {
        let [a, b] = self.pair.operands.each_ref().map(|operand| operand.as_univariate().expectation());
        match self.kind {
            ContrastKind::Difference => Some(b? - a?),
            ContrastKind::RelativeLift => Some(self.compute_ratio_moment(1)? - 1.0),
        }
    }

    fn variance(&self) -> Option<f64> {
        let [a, b] = self.pair.operands.each_ref().map(|operand| operand.as_univariate().variance());
        match self.kind {
            ContrastKind::Difference => Some(a? + b?),
            ContrastKind::RelativeLift => {
                let mean = self.compute_ratio_moment(1)?;
                Some((self.compute_ratio_moment(2)? - mean * mean).max(0.0))
            }
        }
    }

    fn sample(&self, rng: &mut Rng) -> f64 {
        let [a, b] = self.pair.operands.each_ref().map(|operand| operand.as_univariate().sample(rng));
        match self.kind {
            ContrastKind::Difference => b - a,
            ContrastKind::RelativeLift => (b - a) / a.abs(),
        }
    }
}
