//! A log density over x and y that is parsed from text, and differentiated in forward mode.

mod integrability;
mod parser;
mod program;

use std::cell::RefCell;

pub use parser::{SyntaxError, SyntaxErrorKind};
use program::{Dual, Instruction};

use crate::sampler::{LogDensity, ParameterName};
use crate::{Error, Requirement, Result};

/// An expression in `x`, `y`, `pi`, numbers, `+ - * / ^`, parentheses and the functions `exp log sqrt abs sin cos tanh`.
/// `^` associates to the right and binds tighter than a leading minus. Where the value is not finite, the density is 0.
#[derive(Clone, Debug)]
pub struct Expression {
    program: Vec<Instruction>,
    stack: RefCell<Vec<Dual>>,
}

impl Expression {
    /// The maximum number of characters.
    pub const MAX_LENGTH: usize = parser::MAX_LENGTH;

    /// Parses `text`.
    pub fn parse(text: &str) -> std::result::Result<Self, SyntaxError> {
        let program = parser::parse(text)?;
        Ok(Self { stack: RefCell::new(Vec::with_capacity(program.len())), program })
    }

    /// The value at a point, or −∞ if it is not finite.
    pub fn evaluate(&self, x: f64, y: f64) -> f64 {
        Some(self.evaluate_at(x, y).value).filter(|value| value.is_finite()).unwrap_or(f64::NEG_INFINITY)
    }

    fn evaluate_at(&self, x: f64, y: f64) -> Dual {
        program::execute_program(&self.program, x, y, &mut self.stack.borrow_mut())
    }
}

impl LogDensity for Expression {
    fn dimension(&self) -> usize {
        2
    }

    fn compute_log_density(&self, position: &[f64], gradient: &mut [f64]) -> f64 {
        let result = self.evaluate_at(position[0], position[1]);
        gradient.copy_from_slice(&result.gradient.to_array());
        result.value
    }

    fn evaluation_cost(&self) -> usize {
        50 + 15 * self.program.len()
    }

    fn check_proper(&self) -> Result<()> {
        if integrability::has_infinite_tail_mass(&|x, y| self.evaluate_at(x, y).value) {
            return Err(Error::new("model.expression", Requirement::Integrable));
        }
        Ok(())
    }

    fn parameter_names(&self) -> Vec<ParameterName> {
        ["x", "y"].map(ParameterName::scalar).into()
    }
}
