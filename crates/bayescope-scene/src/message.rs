//! Localizable messages as keys and arguments. The front end holds the string tables and formats the numbers.

use serde::Serialize;

/// An entry of the string tables, whose `{0}`, `{1}`, … are filled from `args`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
pub struct Message {
    /// Looked up in the demo's table, then in the common one. The empty key renders as the empty string.
    pub key: &'static str,
    pub args: Vec<MessageArgument>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum MessageArgument {
    Number(f64),
    /// User-supplied text, such as a column name. It is never translated or parsed as markup.
    Literal(String),
    Message(Message),
}

impl Message {
    /// The text of a [`Self::literal`], or an empty string for any other message.
    pub fn as_literal(&self) -> &str {
        if let [MessageArgument::Literal(literal)] = &self.args[..] { literal } else { "" }
    }

    pub const fn new(key: &'static str) -> Self {
        Self { key, args: Vec::new() }
    }

    pub fn numbers(key: &'static str, numbers: &[f64]) -> Self {
        Self { key, args: numbers.iter().copied().map(MessageArgument::Number).collect() }
    }

    pub fn number(number: f64) -> Self {
        Self::numbers("plain", &[number])
    }

    pub fn literal(text: &str) -> Self {
        Self { key: "plain", args: vec![MessageArgument::Literal(text.to_owned())] }
    }

    /// Appends a nested message as the next argument.
    pub fn with_argument(mut self, argument: Message) -> Self {
        self.args.push(MessageArgument::Message(argument));
        self
    }
}

impl From<&'static str> for Message {
    fn from(key: &'static str) -> Self {
        Self::new(key)
    }
}

impl From<bayescope::Error> for Message {
    fn from(error: bayescope::Error) -> Self {
        use bayescope::Requirement as R;
        let key = match error.requirement {
            R::Positive => "problem.not-positive",
            R::Above => "problem.above",
            R::Below => "problem.below",
            R::Symmetric => "problem.not-symmetric",
            R::PositiveDefinite => "problem.not-positive-definite",
            R::Finite | R::Magnitude | R::Representable => "problem.overflow",
            _ => "problem.mismatch",
        };
        Self::numbers(key, error.bound.as_slice())
    }
}
