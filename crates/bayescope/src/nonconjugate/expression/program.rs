//! A postfix program over dual numbers.

use wide::f64x2;

/// A value with its derivatives with respect to x and y.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dual {
    pub value: f64,
    pub gradient: f64x2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Function {
    Negate,
    Square,
    Exp,
    Log,
    Sqrt,
    Abs,
    Sin,
    Cos,
    Tanh,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Instruction {
    Constant(f64),
    X,
    Y,
    Unary(Function),
    Binary(Operator),
}

/// Runs a well-formed `program`. `stack` is a buffer.
pub(super) fn execute_program(program: &[Instruction], x: f64, y: f64, stack: &mut Vec<Dual>) -> Dual {
    stack.clear();
    let mut top = Dual::default();
    for &instruction in program {
        let (value, gradient) = match instruction {
            Instruction::Constant(value) => (value, [0.0, 0.0]),
            Instruction::X => (x, [1.0, 0.0]),
            Instruction::Y => (y, [0.0, 1.0]),
            Instruction::Unary(function) => {
                top = apply_function(function, top);
                continue;
            }
            Instruction::Binary(operator) => {
                top = apply_operator(operator, stack.pop().unwrap_or_default(), top);
                continue;
            }
        };
        stack.push(std::mem::replace(&mut top, Dual { value, gradient: gradient.into() }));
    }
    top
}

/// `derivative · gradient`, in which a zero entry stays zero even if `derivative` is not finite.
fn apply_chain_rule(derivative: f64, gradient: f64x2) -> f64x2 {
    gradient.simd_eq(f64x2::ZERO).select(f64x2::ZERO, gradient * derivative)
}

fn apply_function(function: Function, Dual { value: x, gradient }: Dual) -> Dual {
    let (value, derivative) = match function {
        Function::Negate => (-x, -1.0),
        Function::Square => (x * x, 2.0 * x),
        Function::Exp => [libm::exp(x); 2].into(),
        Function::Log => (libm::log(x), 1.0 / x),
        Function::Sqrt => (x.sqrt(), 0.5 / x.sqrt()),
        Function::Abs => (x.abs(), f64::from(x > 0.0) - f64::from(x < 0.0)),
        Function::Sin => libm::sincos(x),
        Function::Cos => {
            let (sin, cos) = libm::sincos(x);
            (cos, -sin)
        }
        Function::Tanh => {
            let tanh = libm::tanh(x);
            (tanh, 1.0 - tanh * tanh)
        }
    };
    Dual { value, gradient: apply_chain_rule(derivative, gradient) }
}

fn apply_operator(operator: Operator, left: Dual, right: Dual) -> Dual {
    let (a, b) = (left.value, right.value);
    let (value, left_derivative, right_derivative) = match operator {
        Operator::Add => (a + b, 1.0, 1.0),
        Operator::Subtract => (a - b, 1.0, -1.0),
        Operator::Multiply => (a * b, b, a),
        Operator::Divide => (a / b, 1.0 / b, -a / b / b),
        Operator::Power => {
            let power = libm::pow(a, b);
            (power, b * libm::pow(a, b - 1.0), power * libm::log(a))
        }
    };
    let gradient =
        apply_chain_rule(left_derivative, left.gradient) + apply_chain_rule(right_derivative, right.gradient);
    Dual { value, gradient }
}
