//! Validation errors: structured fields that callers can localize, and an English `Display` message.

use std::fmt;

/// The result of an operation that validates its input.
pub type Result<T> = std::result::Result<T, Error>;

/// The constraint that a value violates. Some requirements refer to [`Error::bound`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Requirement {
    /// A number that is neither NaN nor infinite.
    Finite,
    /// A finite number above zero.
    Positive,
    /// A finite number of at least zero.
    NonNegative,
    /// A finite number above the bound.
    Above,
    /// A number below the bound.
    Below,
    /// A number of at least the bound.
    AtLeast,
    /// A number of at most the bound.
    AtMost,
    /// A number from 0 to 1.
    Probability,
    /// An integer from 0 to the bound.
    Integer,
    /// A number whose absolute value is at most the bound.
    Magnitude,
    /// Entries that sum to 1.
    SumToOne,
    /// Exactly as many entries as the bound.
    Length,
    /// At least as many entries as the bound.
    MinLength,
    /// At most as many entries as the bound.
    MaxLength,
    /// A square matrix with as many rows as the bound.
    Square,
    /// A symmetric matrix.
    Symmetric,
    /// A positive-definite matrix.
    PositiveDefinite,
    /// Distributions over the same sample space.
    SameSpace,
    /// Distributions of one family that can be compared.
    Comparable,
    /// A distribution over whole points, and not over one coordinate given another.
    Unconditional,
    /// A log density that is finite somewhere, or at a given position.
    FiniteDensity,
    /// A log density whose exponential has a finite integral.
    Integrable,
    /// A log density with a maximum at which its Hessian is negative definite.
    IsolatedMode,
    /// Responses that the predictors do not fit exactly.
    ResidualVariation,
    /// Values whose results fit in double precision.
    Representable,
}

/// An invalid input.
///
/// ```
/// let error = bayescope::Gamma::new(-1.0, 2.0).unwrap_err().within("prior");
/// assert_eq!(error.to_string(), "prior.shape must be a finite number above 0, but is -1");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    /// The path of the field, such as `prior.scale`.
    pub field: String,
    /// The constraint that the field violates.
    pub requirement: Requirement,
    /// The limit that the requirement refers to.
    pub bound: Option<f64>,
    /// The invalid value, length or sum.
    pub value: Option<f64>,
    /// The zero-based index of the invalid data column.
    pub column: Option<usize>,
    /// The zero-based index of the invalid data row or vector entry.
    pub row: Option<usize>,
}

impl Error {
    /// Creates an error with no bound, value or indices.
    #[cold]
    pub fn new(field: &str, requirement: Requirement) -> Self {
        Self { field: field.into(), requirement, bound: None, value: None, column: None, row: None }
    }

    /// Sets the limit that the requirement refers to.
    pub fn with_bound(self, bound: f64) -> Self {
        Self { bound: Some(bound), ..self }
    }

    /// Sets the invalid value.
    pub fn with_value(self, value: f64) -> Self {
        Self { value: Some(value), ..self }
    }

    /// Sets the column index.
    pub fn in_column(self, column: usize) -> Self {
        Self { column: Some(column), ..self }
    }

    /// Sets the index of the data row or vector entry.
    pub fn at_row(self, row: usize) -> Self {
        Self { row: Some(row), ..self }
    }

    /// Prefixes the field path with `parent` and a dot.
    pub fn within(self, parent: &str) -> Self {
        Self { field: [parent, ".", &self.field].concat(), ..self }
    }
}

/// Formats a number in decimal notation if it is 0 or its magnitude is in [10⁻⁶, 10¹⁶), else in scientific notation.
struct CompactFloat(f64);

impl fmt::Display for CompactFloat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.abs() {
            f64::INFINITY => f.write_str(if self.0 > 0.0 { "Infinity" } else { "-Infinity" }),
            0.0 | 1e-6..1e16 => write!(f, "{}", self.0),
            _ => write!(f, "{:e}", self.0),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        use Requirement as R;
        f.write_str(&self.field)?;
        for index in [self.column, self.row].into_iter().flatten() {
            write!(f, "[{index}]")?;
        }
        let bound = CompactFloat(self.bound.unwrap_or_default());
        match self.requirement {
            R::Finite => write!(f, " must be a finite number"),
            R::Positive | R::Above => write!(f, " must be a finite number above {bound}"),
            R::NonNegative => write!(f, " must be a finite number of at least 0"),
            R::Below => write!(f, " must be below {bound}"),
            R::AtLeast => write!(f, " must be at least {bound}"),
            R::AtMost => write!(f, " must be at most {bound}"),
            R::Probability => write!(f, " must be a number from 0 to 1"),
            R::Integer => write!(f, " must be an integer from 0 to {bound}"),
            R::Magnitude => write!(f, " must be a number from -{bound} to {bound}"),
            R::SumToOne => write!(f, " must have a sum of 1"),
            R::Length => write!(f, " must have length {bound}"),
            R::MinLength => write!(f, " must have a length of at least {bound}"),
            R::MaxLength => write!(f, " must have a length of at most {bound}"),
            R::Square => write!(f, " must be a {bound} × {bound} matrix"),
            R::Symmetric => write!(f, " must be a symmetric matrix"),
            R::PositiveDefinite => write!(f, " must be a positive-definite matrix"),
            R::SameSpace => write!(f, " must all be distributions over the same kind of point"),
            R::Comparable => write!(f, " must have the same family: beta, gamma, gaussian or student-t"),
            R::Unconditional => write!(f, " must not be a regression, which has no distribution over x"),
            R::FiniteDensity => write!(f, " must give a finite log density and gradient at the start of a chain"),
            R::Integrable => write!(f, " must be a proper density, but its mass does not decay far from the origin"),
            R::IsolatedMode => write!(f, " must have a smooth, isolated mode for the Laplace approximation"),
            R::ResidualVariation => write!(
                f,
                " must not be constant or an exact linear function of the predictors and groups, since the posterior \
                 of sigma is then improper"
            ),
            R::Representable => write!(f, " must be on a scale at which the result fits in double precision"),
        }?;
        let verb = match self.requirement {
            R::SumToOne => "sums to",
            R::Length | R::MinLength | R::MaxLength => "has length",
            _ => "is",
        };
        self.value.map_or(Ok(()), |value| write!(f, ", but {verb} {}", CompactFloat(value)))
    }
}

impl std::error::Error for Error {}
