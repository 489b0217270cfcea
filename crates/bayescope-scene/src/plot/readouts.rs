//! The numbers beside the plots: readouts, and the slots of equations.

use bayescope::{PositiveDefinite, Univariate};

use crate::frame::{Equation, Frame, Readout, Slot};
use crate::interval::Interval;
use crate::message::{Message, MessageArgument};
use crate::round;

impl Frame {
    pub fn add_readout(&mut self, label: impl Into<Message>, value: Message) {
        self.readouts.push(Readout { label: label.into(), value });
    }

    pub fn add_equation(&mut self, key: &'static str, slots: Vec<Slot>) {
        self.equations.push(Equation { key, slots });
    }

    /// An equation whose slots are all single numbers.
    pub fn add_scalar_equation(&mut self, key: &'static str, numbers: &[f64]) {
        self.add_equation(key, numbers.iter().copied().map(Slot::number).collect());
    }
}

/// A smaller probability is written with a power of ten, and a smaller complement as "1 −" and that.
const MIN_DECIMAL_PROBABILITY: f64 = 1e-4;

/// The last argument of a rounded number's message is its exact value, which is exported and not displayed.
impl Message {
    /// "mean (95 % from low to high)", or the median where there is no mean.
    pub fn estimate(distribution: &dyn Univariate) -> Self {
        let (low, high) = distribution.interval(0.95);
        let (key, center) = match distribution.expectation() {
            Some(mean) => ("estimate", mean),
            None => ("estimate.median", distribution.quantile(0.5)),
        };
        Self::all_rounded(key, &[center, low, high], (high - low) / 4.0)
    }

    /// `value` rounded to the digits that are significant relative to `scale`, whatever its magnitude, and at least
    /// two.
    pub fn rounded(value: f64, scale: f64) -> Self {
        let resolution = if scale > 0.0 { (scale / 100.0).min(value.abs() / 10.0) } else { value.abs() / 1e3 };
        // Integer digits are always displayed, so rounding them would only replace them with zeros.
        let resolution = if value.abs() < 1e12 { resolution.min(1.0) } else { resolution };
        Self::numbers("unrounded", &[round::to_resolution(value, resolution), value])
    }

    /// A probability to three significant digits, or to as many more as distinguish it from 1.
    pub fn probability(value: f64) -> Self {
        Self::numbers("unrounded", &[round::to_resolution(value, (value / 100.0).min((1.0 - value) / 2.0)), value])
    }

    /// The answer to a question. `complement` is 1 − `probability`, computed with full relative accuracy.
    pub fn probability_with_complement(probability: f64, complement: f64) -> Self {
        if complement > 0.0 && complement < MIN_DECIMAL_PROBABILITY {
            Self::new("question.one-minus").with_argument(Self::probability(complement))
        } else if probability < MIN_DECIMAL_PROBABILITY || complement == 0.0 {
            Self::probability(probability)
        } else {
            // Three significant digits, trailing zeros included, and at least two of the complement.
            Self::rounded_together(&[probability], probability.min(10.0 * complement)).swap_remove(0)
        }
    }

    /// This rounded number, with `value` as its exact value.
    pub fn with_exact_value(mut self, value: f64) -> Self {
        self.args.pop();
        self.args.push(MessageArgument::Number(value));
        self
    }

    /// The message `key`, whose arguments are `values` rounded by [`Self::rounded_together`].
    pub fn all_rounded(key: &'static str, values: &[f64], scale: f64) -> Self {
        Self::rounded_together(values, scale).into_iter().fold(Self::new(key), Self::with_argument)
    }

    /// The numbers of one interval, with the same decimal places, trailing zeros included.
    ///
    /// There are two exceptions. The integer endpoints of a discrete interval have no decimal places. In an interval of
    /// one sign, a value that is orders of magnitude below `scale` keeps two significant digits.
    pub fn rounded_together(values: &[f64], scale: f64) -> Vec<Self> {
        let range = Interval::from_values(values);
        let is_integer = |value: f64| value == value.floor();
        let is_discrete = is_integer(range.min) && is_integer(range.max);
        let has_one_sign = range.min >= 0.0 || range.max <= 0.0;
        let max_magnitude = range.max.max(-range.min);
        let mut resolution = if scale > 0.0 { scale / 100.0 } else { max_magnitude / 1e3 };
        if max_magnitude < 1e12 {
            resolution = resolution.min(1.0);
        }
        let min_resolution = resolution / 100.0;
        for value in values {
            if has_one_sign && value.abs() / 10.0 >= min_resolution {
                resolution = resolution.min(value.abs() / 10.0);
            }
        }
        let decimal_places = -libm::log10(resolution).floor();
        let round_value = |&value: &f64| {
            let is_tiny = has_one_sign && value != 0.0 && value.abs() / 10.0 < resolution;
            if is_tiny || (is_discrete && is_integer(value)) || !decimal_places.is_finite() {
                Self::rounded(value, scale)
            } else {
                Self::numbers("fixed", &[round::to_resolution(value, resolution), decimal_places, value])
            }
        };
        values.iter().map(round_value).collect()
    }
}

impl Slot {
    pub fn number(value: f64) -> Self {
        Self::vector(&[value])
    }

    pub fn vector(values: &[f64]) -> Self {
        Self { values: values.to_vec(), columns: 1 }
    }

    pub fn matrix(matrix: &PositiveDefinite) -> Self {
        Self { values: matrix.entries().into(), columns: matrix.dimension() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fixed(value: f64, decimal_places: f64, exact_value: f64) -> Message {
        Message::numbers("fixed", &[value, decimal_places, exact_value])
    }

    #[test]
    fn an_interval_has_one_precision() {
        let actual = Message::rounded_together(&[1.0, 0.025_318, 3.688_879], 3.66);
        assert_eq!(actual, [fixed(1.0, 3.0, 1.0), fixed(0.025, 3.0, 0.025_318), fixed(3.689, 3.0, 3.688_879)]);
        let actual = Message::rounded_together(&[0.000_3, -1.96, 1.960_6], 3.92);
        assert_eq!(actual, [fixed(0.0, 2.0, 0.000_3), fixed(-1.96, 2.0, -1.96), fixed(1.96, 2.0, 1.960_6)]);
    }

    #[test]
    fn integer_endpoints_and_tiny_values_keep_their_own_precision() {
        let unrounded = |value, exact_value| Message::numbers("unrounded", &[value, exact_value]);
        let actual = Message::rounded_together(&[4.1, 1.0, 9.0], 2.0);
        assert_eq!(actual, [fixed(4.1, 2.0, 4.1), unrounded(1.0, 1.0), unrounded(9.0, 9.0)]);
        let actual = Message::rounded_together(&[1.234e-9, 0.5], 0.5);
        assert_eq!(actual, [unrounded(1.2e-9, 1.234e-9), fixed(0.5, 3.0, 0.5)]);
    }
}
