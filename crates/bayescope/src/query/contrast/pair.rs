//! Two independent variables of one family: which is greater, and the expected loss of choosing each.

use super::line::Line;
use super::operand::Operand;
use super::side::Side;
use crate::math::special::log_sum_exp;
use crate::{Beta, Distribution, Error, Gamma, Requirement, Result, StudentT};

/// An expected loss below this fraction of the terms that it is the difference of has lost too many digits.
const MIN_RELATIVE_LOSS: f64 = 1e-3;

/// Independent variables A and B of one family: beta, gamma, Gaussian or Student's t.
#[derive(Clone, Copy, Debug)]
pub struct IndependentPair {
    pub(super) operands: [Operand; 2],
}

/// The decision quantities of an [`IndependentPair`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    /// P(B > A).
    pub probability_greater: f64,
    /// P(B < A), which is accurate where P(B > A) rounds to 1.
    pub probability_less: f64,
    /// E max(B − A, 0) and E max(A − B, 0): the losses of choosing A and B. They are infinite if either has no mean.
    pub expected_loss: [f64; 2],
}

impl IndependentPair {
    /// Checks that `a` and `b` are of one supported family. Shapes must be from 10⁻⁶ to 10¹⁸, and degrees of freedom
    /// at least 0.1.
    pub fn new(a: &Distribution, b: &Distribution) -> Result<Self> {
        match (a, b) {
            (Distribution::Beta(a), Distribution::Beta(b)) => Self::from_betas([*a, *b]),
            (Distribution::Gamma(a), Distribution::Gamma(b)) => Self::from_gammas([*a, *b]),
            (Distribution::StudentT(a), Distribution::StudentT(b)) => Self::from_student_ts([*a, *b]),
            (Distribution::Gaussian(a), Distribution::Gaussian(b)) => {
                Self::from_operands([*a, *b].map(|d| Ok(Operand::from_gaussian(d))))
            }
            _ => Err(Error::new("a and b", Requirement::Comparable)),
        }
    }

    /// See [`Self::new`].
    pub fn from_betas(distributions: [Beta; 2]) -> Result<Self> {
        Self::from_operands(distributions.map(Operand::from_beta))
    }

    /// See [`Self::new`].
    pub fn from_gammas(distributions: [Gamma; 2]) -> Result<Self> {
        Self::from_operands(distributions.map(Operand::from_gamma))
    }

    /// See [`Self::new`].
    pub fn from_student_ts(distributions: [StudentT; 2]) -> Result<Self> {
        Self::from_operands(distributions.map(Operand::from_student_t))
    }

    fn from_operands([a, b]: [Result<Operand>; 2]) -> Result<Self> {
        let (a, b) = (a.map_err(|error| error.within("a"))?, b.map_err(|error| error.within("b"))?);
        let is_representable = [a, b].iter().all(|x| x.center.abs() < 1e140 && (1e-140..1e140).contains(&x.scale));
        if is_representable {
            Ok(Self { operands: [a, b] })
        } else {
            Err(Error::new("a and b", Requirement::Representable))
        }
    }

    /// Whether the density of B − A is infinite at 0, because both densities have a pole at one end of the support.
    pub(super) fn has_pole_at_equality(&self) -> bool {
        let [a, b] = self.operands.each_ref().map(Operand::boundary_shapes);
        a[0] + b[0] <= 1.0 || a[1] + b[1] <= 1.0
    }

    /// Computes P(B > A) and the expected losses.
    pub fn compare(&self) -> Comparison {
        let [a, b] = &self.operands;
        let diagonal = Line { a, b, shift: 0.0, lift: 0.0 };
        let [probability_less, probability_greater] = if a.has_same_distribution(b) {
            [0.5, 0.5]
        } else {
            match diagonal.compute_probability(if b.center < a.center { Side::Above } else { Side::Below }) {
                tail if b.center < a.center => [1.0 - tail, tail],
                tail => [tail, 1.0 - tail],
            }
        };
        let expected_loss = if self.operands.iter().all(|operand| operand.as_univariate().expectation().is_some()) {
            // By Stein's identity, E max(B − A, 0) = (E B − E A) P(B > A) + ∫ (τ_A + τ_B) f_A f_B, with kernels τ. This
            // integrand decays quickly even where the tails are heavy.
            let overlap = diagonal.integrate_joint_density(&|x, y| {
                log_sum_exp(&[a.compute_log_stein_kernel(x), b.compute_log_stein_kernel(y)])
            });
            let difference = b.center - a.center;
            let terms =
                [(Side::Above, difference * probability_greater), (Side::Below, -difference * probability_less)];
            terms.map(|(side, term)| {
                // The sum cancels if one mean is many times farther than the other from an end of the support.
                let has_cancelled = a.support().0 == 0.0 && overlap + term < MIN_RELATIVE_LOSS * overlap;
                if has_cancelled { diagonal.integrate_tail_product(side) } else { (overlap + term).max(0.0) }
            })
        } else {
            [f64::INFINITY; 2]
        };
        Comparison { probability_greater, probability_less, expected_loss }
    }
}
