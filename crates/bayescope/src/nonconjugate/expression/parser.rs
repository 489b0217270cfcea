//! Recursive descent from text to a postfix program.

use std::fmt;

use super::program::{Function, Instruction, Operator};

pub(super) const MAX_LENGTH: usize = 1000;

const FUNCTIONS: [(&str, Function); 7] = [
    ("exp", Function::Exp),
    ("log", Function::Log),
    ("sqrt", Function::Sqrt),
    ("abs", Function::Abs),
    ("sin", Function::Sin),
    ("cos", Function::Cos),
    ("tanh", Function::Tanh),
];

/// What is wrong with an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    /// It has more than 1,000 characters.
    TooLong,
    /// A number, a name or `(` is missing.
    ExpectedOperand,
    /// An operand is followed by something other than an operator.
    ExpectedOperator,
    /// A function's name is not followed by `(`.
    ExpectedOpeningParenthesis,
    /// A `(` has no `)`.
    UnclosedParenthesis,
    /// A `)` has no `(`.
    UnmatchedParenthesis,
    /// A name is not a variable, a constant or a function.
    UnknownName,
    /// A number is malformed or overflows.
    InvalidNumber,
}

/// An error in an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// What is wrong.
    pub kind: SyntaxErrorKind,
    /// The zero-based index of the character at which it is wrong. It is the length if the text ends too early.
    pub position: usize,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let description = match self.kind {
            SyntaxErrorKind::TooLong => "the length must be at most 1000 characters",
            SyntaxErrorKind::ExpectedOperand => "expected a number, a name or \"(\"",
            SyntaxErrorKind::ExpectedOperator => "expected one of the operators + - * / ^",
            SyntaxErrorKind::ExpectedOpeningParenthesis => "expected \"(\" after the function's name",
            SyntaxErrorKind::UnclosedParenthesis => "\"(\" has no matching \")\"",
            SyntaxErrorKind::UnmatchedParenthesis => "\")\" has no matching \"(\"",
            SyntaxErrorKind::UnknownName => "the name must be one of x, y, pi, exp, log, sqrt, abs, sin, cos, tanh",
            SyntaxErrorKind::InvalidNumber => "the number is malformed or too large",
        };
        write!(f, "syntax error at position {}: {description}", self.position)
    }
}

impl std::error::Error for SyntaxError {}

type ParseResult = Result<(), SyntaxError>;

pub(super) fn parse(text: &str) -> Result<Vec<Instruction>, SyntaxError> {
    let characters: Vec<char> = text.chars().take(MAX_LENGTH + 1).map(normalize_character).collect();
    if characters.len() > MAX_LENGTH {
        return Err(SyntaxError { kind: SyntaxErrorKind::TooLong, position: MAX_LENGTH });
    }
    let mut parser = Parser { characters, position: 0, program: Vec::new() };
    parser.parse_operation(0)?;
    match parser.peek_character() {
        None => Ok(parser.program),
        Some(')') => Err(parser.create_error(SyntaxErrorKind::UnmatchedParenthesis)),
        Some(_) => Err(parser.create_error(SyntaxErrorKind::ExpectedOperator)),
    }
}

/// Maps typeset operators and the full-width forms of a Japanese keyboard to ASCII.
fn normalize_character(character: char) -> char {
    match character {
        '−' => '-',
        '×' | '·' => '*',
        '！'..='～' => char::from((character as u32 - '！' as u32) as u8 + b'!'),
        _ => character,
    }
}

struct Parser {
    characters: Vec<char>,
    position: usize,
    program: Vec<Instruction>,
}

impl Parser {
    const SIGN_PRECEDENCE: u8 = 3;

    fn create_error(&self, kind: SyntaxErrorKind) -> SyntaxError {
        SyntaxError { kind, position: self.position }
    }

    fn skip_while(&mut self, predicate: fn(char) -> bool) {
        self.position += self.characters[self.position..].iter().take_while(|&&character| predicate(character)).count();
    }

    /// The next character that is not white space.
    fn peek_character(&mut self) -> Option<char> {
        self.skip_while(char::is_whitespace);
        self.characters.get(self.position).copied()
    }

    /// Parses operands that are joined by operators of at least `min_precedence`.
    fn parse_operation(&mut self, min_precedence: u8) -> ParseResult {
        self.parse_operand()?;
        loop {
            let (operator, precedence) = match self.peek_character() {
                Some('+') => (Operator::Add, 1),
                Some('-') => (Operator::Subtract, 1),
                Some('*') => (Operator::Multiply, 2),
                Some('/') => (Operator::Divide, 2),
                Some('^') => (Operator::Power, 4),
                _ => return Ok(()),
            };
            if precedence < min_precedence {
                return Ok(());
            }
            self.position += 1;
            self.parse_operation(precedence + u8::from(operator != Operator::Power))?;
            let is_square = operator == Operator::Power
                && self.program.pop_if(|last| *last == Instruction::Constant(2.0)).is_some();
            self.program.push(if is_square {
                Instruction::Unary(Function::Square)
            } else {
                Instruction::Binary(operator)
            });
        }
    }

    fn parse_operand(&mut self) -> ParseResult {
        match self.peek_character() {
            Some(sign @ ('+' | '-')) => {
                self.position += 1;
                self.parse_operation(Self::SIGN_PRECEDENCE)?;
                self.program.extend((sign == '-').then_some(Instruction::Unary(Function::Negate)));
                Ok(())
            }
            Some('(') => self.parse_parentheses(),
            Some('0'..='9' | '.') => self.parse_number(),
            Some('a'..='z' | 'A'..='Z' | '_') => self.parse_name(),
            _ => Err(self.create_error(SyntaxErrorKind::ExpectedOperand)),
        }
    }

    fn parse_parentheses(&mut self) -> ParseResult {
        let unclosed_error = self.create_error(SyntaxErrorKind::UnclosedParenthesis);
        self.position += 1;
        self.parse_operation(0)?;
        match self.peek_character() {
            Some(')') => self.position += 1,
            Some(_) => return Err(self.create_error(SyntaxErrorKind::ExpectedOperator)),
            None => return Err(unclosed_error),
        }
        Ok(())
    }

    fn parse_number(&mut self) -> ParseResult {
        let error = self.create_error(SyntaxErrorKind::InvalidNumber);
        self.skip_while(|character| matches!(character, '0'..='9' | '.'));
        if let ['e' | 'E', '0'..='9', ..] | ['e' | 'E', '+' | '-', '0'..='9', ..] = self.characters[self.position..] {
            self.position += 2;
            self.skip_while(|character| character.is_ascii_digit());
        }
        let text: String = self.characters[error.position..self.position].iter().collect();
        let number = text.parse::<f64>().ok().filter(|number| number.is_finite()).ok_or(error)?;
        self.program.push(Instruction::Constant(number));
        Ok(())
    }

    fn parse_name(&mut self) -> ParseResult {
        let error = self.create_error(SyntaxErrorKind::UnknownName);
        self.skip_while(|character| character.is_ascii_alphanumeric() || character == '_');
        let name: String = self.characters[error.position..self.position].iter().collect();
        let instruction = match name.as_str() {
            "x" => Instruction::X,
            "y" => Instruction::Y,
            "pi" => Instruction::Constant(std::f64::consts::PI),
            _ => {
                let &(_, function) = FUNCTIONS.iter().find(|(known, _)| *known == name).ok_or(error)?;
                if self.peek_character() != Some('(') {
                    return Err(self.create_error(SyntaxErrorKind::ExpectedOpeningParenthesis));
                }
                self.parse_parentheses()?;
                Instruction::Unary(function)
            }
        };
        self.program.push(instruction);
        Ok(())
    }
}
