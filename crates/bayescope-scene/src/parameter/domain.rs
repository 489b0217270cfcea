//! A parameter's group, length and valid values.

use bayescope_schema::MAX_MAGNITUDE;
use serde::Serialize;

use super::key::ParameterKey;
use crate::interval::Interval;
use crate::message::Message;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Group {
    Prior,
    /// Known quantities, and the model's shape.
    Model,
    /// How data are simulated; hidden for real data.
    Truth,
    /// The inference algorithm and its options.
    Run,
    /// Affects rendering and what is asked of the posterior, but not the inference.
    View,
}

/// The valid values of a parameter's entries, and the range and scale of its sliders.
#[derive(Clone, Copy, PartialEq)]
pub enum Domain {
    /// Any number; the slider has this range.
    Real(f64, f64),
    /// A location in data space: the slider of entry i covers column i.
    Location,
    /// Any number in the units of the last column. A vector of them grows with zeros.
    Coefficient,
    /// Positive, in the data's units: the slider is logarithmic, centered on the initial value.
    Scale,
    /// Positive and without units, like a pseudo-count; the slider is logarithmic over this range.
    Shape(f64, f64),
    /// Like `Shape`, but the text input also accepts 0.
    NonNegative(f64, f64),
    /// A Wishart's degrees of freedom: the slider starts just above one less than the number of columns.
    DegreesOfFreedom,
    /// From 0 to 1.
    Probability,
    /// Only within this range.
    Between(f64, f64),
    Integer(u32, u32),
    /// Positive definite. It is stored as entered: 1 if inverted or else 0, then the upper triangle by rows.
    Matrix,
    /// An index into these message keys.
    Choice(&'static [&'static str]),
    /// An index below the integer parameter `count`. The message `name` gets the one-based and the zero-based index.
    /// If the data have named categories, those are the names instead.
    Index {
        count: ParameterKey,
        name: &'static str,
    },
    /// An index into the data's columns.
    Column,
    Toggle,
    Seed,
    /// Any number of Unicode code points. [`crate::demo::Demo::create_animation`] must reject an empty or invalid text.
    Text,
}

/// A vector's length, or a matrix's order.
#[derive(Clone, Copy)]
pub enum Length {
    Fixed(usize),
    /// The number of the data's columns.
    Dimension,
    /// The value of an integer parameter.
    Of(ParameterKey),
}

impl Domain {
    pub(crate) fn is_integer(self) -> bool {
        matches!(
            self,
            Self::Integer(..)
                | Self::Choice(_)
                | Self::Column
                | Self::Index { .. }
                | Self::Toggle
                | Self::Seed
                | Self::Text
        )
    }

    /// The range of valid values, for data with `dimension` columns.
    pub(crate) fn limits(self, dimension: usize) -> Interval {
        const MAX_VARIANCE: f64 = 1e210;
        let (min, max) = match self {
            Self::Real(..) | Self::Location | Self::Coefficient => (-MAX_MAGNITUDE, MAX_MAGNITUDE),
            Self::Scale => (1.0 / MAX_VARIANCE, MAX_VARIANCE),
            Self::Matrix => (-MAX_VARIANCE, MAX_VARIANCE),
            Self::Shape(..) | Self::DegreesOfFreedom => (1e-6, 1e12),
            Self::NonNegative(..) => (0.0, 1e12),
            Self::Probability | Self::Toggle => (0.0, 1.0),
            Self::Between(min, max) => (min, max),
            Self::Integer(min, max) => (min.into(), max.into()),
            Self::Choice(options) => (0.0, options.len() as f64 - 1.0),
            Self::Column => (0.0, dimension.max(2) as f64 - 1.0),
            Self::Index { .. } => (0.0, u8::MAX.into()),
            Self::Text => (0.0, u32::from(char::MAX).into()),
            Self::Seed => (0.0, u32::MAX.into()),
        };
        Interval::new(min, max)
    }

    pub(crate) fn check_all(self, values: &[f64], dimension: usize) -> Result<(), Message> {
        values.iter().try_for_each(|&value| self.check(value, dimension))
    }

    fn check(self, value: f64, dimension: usize) -> Result<(), Message> {
        let Interval { min, max } = self.limits(dimension);
        let is_integer = self.is_integer();
        if value.is_nan() {
            Err("problem.not-a-number".into())
        } else if self == Self::DegreesOfFreedom && value <= dimension as f64 - 1.0 {
            Err(Message::numbers("problem.above", &[dimension as f64 - 1.0]))
        } else if matches!(self, Self::Scale | Self::Shape(..)) && value <= 0.0 {
            Err("problem.not-positive".into())
        } else if value < min || value > max || (is_integer && value != value.floor()) {
            Err(Message::numbers(if is_integer { "problem.whole-between" } else { "problem.between" }, &[min, max]))
        } else {
            Ok(())
        }
    }
}
