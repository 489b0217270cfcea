//! Reads dynamically typed input, with errors that give the path of the invalid field.

use crate::{Error, PositiveDefinite, check};

const MAX_VECTOR_LENGTH: usize = 100_000;
const MAX_MATRIX_ORDER: usize = 256;

/// Property names or string choices. They are static so that an [`Input`] can cache their converted form.
pub type Names = &'static [&'static str];

/// A handle to a dynamically typed value, such as one of JavaScript or JSON.
pub trait Input: Sized {
    /// The error type of reading.
    type Error: From<Error>;

    /// An error with this message.
    fn create_error(message: &str) -> Self::Error;

    /// A short description for an error message, such as `"text"`, `missing` or `an array of length 3`.
    fn describe(&self) -> String;

    /// Whether this stands for a property that was left out.
    fn is_missing(&self) -> bool;

    /// Whether this is an object and not an array.
    fn is_object(&self) -> bool;

    /// The value, if this is a number.
    fn as_number(&self) -> Option<f64>;

    /// The value, if this is a string.
    fn as_text(&self) -> Option<String>;

    /// The length, if this is an array.
    fn array_length(&self) -> Option<usize>;

    /// A property, which may be missing, or `None` if this value cannot have properties.
    fn property(&self, name: &'static str) -> Option<Self>;

    /// An item of an array.
    fn item(&self, index: usize) -> Self;

    /// The index of this string in `names`.
    fn find_index(&self, names: Names) -> Option<usize>;

    /// The first key of this object that is not in `names`, described as a string.
    fn find_unknown_key(&self, names: Names) -> Option<String>;

    /// Fills `target` from this array, beginning at `start`. Returns the count copied before the first non-number.
    fn copy_numbers(&self, start: usize, target: &mut [f64]) -> usize;

    /// An optional fast path for [`Field::copy_arrays_to`]. Returns the count of leading arrays that it copied.
    fn copy_arrays(&self, _length: usize, _start: usize, _target: &mut [f64]) -> usize {
        0
    }
}

/// An input value and its path from a function's argument.
pub struct Field<'a, I> {
    value: I,
    path: Path<'a, I>,
}

enum Path<'a, I> {
    Argument(&'static str),
    Property(&'a Field<'a, I>, &'static str),
    Item(&'a Field<'a, I>, usize),
}

impl<I: Input> Field<'_, I> {
    /// The argument called `name`.
    pub fn new(name: &'static str, value: impl Into<I>) -> Self {
        Self { value: value.into(), path: Path::Argument(name) }
    }

    /// Formatted only for an error, because that costs more than reading the field.
    fn format_path(&self) -> String {
        match self.path {
            Path::Argument(name) => name.into(),
            Path::Property(object, name) => format!("{}.{name}", object.format_path()),
            Path::Item(array, index) => format!("{}[{index}]", array.format_path()),
        }
    }

    /// The error "`path` must be `expected`, but is `value`".
    pub fn must_be(&self, expected: &str) -> I::Error {
        I::create_error(&format!("{} must be {expected}, but is {}", self.format_path(), self.value.describe()))
    }

    /// Prefixes this object's path to a constructor's error, which names one of its properties.
    pub fn prefix_error<T>(&self, result: crate::Result<T>) -> Result<T, I::Error> {
        result.map_err(|error| error.within(&self.format_path()).into())
    }

    /// Sets the field of a check's error to this path.
    fn locate_error<T>(&self, result: crate::Result<T>) -> Result<T, I::Error> {
        result.map_err(|error| Error { field: self.format_path(), ..error }.into())
    }

    /// This field, unless it is missing.
    pub fn into_optional(self) -> Option<Self> {
        (!self.value.is_missing()).then_some(self)
    }

    /// A property of this object.
    pub fn get(&self, name: &'static str) -> Result<Field<'_, I>, I::Error> {
        let value = self.value.property(name).ok_or_else(|| self.must_be("an object"))?;
        Ok(Field { value, path: Path::Property(self, name) })
    }

    /// Checks that this is an object with no properties but `names`, so that a misspelled one is never ignored.
    pub fn check_keys(&self, names: Names) -> Result<(), I::Error> {
        if !self.value.is_object() {
            return Err(self.must_be("an object"));
        }
        let Some(key) = self.value.find_unknown_key(names) else { return Ok(()) };
        Err(I::create_error(&format!(
            "{} has an unknown field {key}; its fields must be among {}",
            self.format_path(),
            names.join(", ")
        )))
    }

    /// The index of this string in `names`.
    pub fn read_choice(&self, names: Names) -> Result<usize, I::Error> {
        let prefix = if names.len() > 1 { "one of " } else { "" };
        self.value.find_index(names).ok_or_else(|| self.must_be(&format!("{prefix}\"{}\"", names.join("\", \""))))
    }

    /// A number, which may be NaN or infinite.
    pub fn read_number(&self) -> Result<f64, I::Error> {
        self.value.as_number().ok_or_else(|| self.must_be("a number"))
    }

    /// A string.
    pub fn read_text(&self) -> Result<String, I::Error> {
        self.value.as_text().ok_or_else(|| self.must_be("a string"))
    }

    /// The length of this array, at most `max_length`. `item_description` names its items in an error.
    pub fn read_length(&self, item_description: &str, max_length: usize) -> Result<usize, I::Error> {
        let length =
            self.value.array_length().ok_or_else(|| self.must_be(&format!("an array of {item_description}")))?;
        self.locate_error(check::length_between("", length, 0, max_length))?;
        Ok(length)
    }

    /// An item of an array that has passed [`Self::read_length`].
    pub fn item(&self, index: usize) -> Field<'_, I> {
        Field { value: self.value.item(index), path: Path::Item(self, index) }
    }

    /// Fills `target` from an array that has passed [`Self::read_length`], beginning at `start`.
    pub fn copy_to(&self, start: usize, target: &mut [f64]) -> Result<(), I::Error> {
        let copied_count = self.value.copy_numbers(start, target);
        if copied_count == target.len() { Ok(()) } else { Err(self.item(start + copied_count).must_be("a number")) }
    }

    /// Fills `target` from `array_count` arrays of `length` numbers, with an equal range of each from `start`.
    pub fn copy_arrays_to(
        &self,
        array_count: usize,
        length: usize,
        start: usize,
        target: &mut [f64],
    ) -> Result<(), I::Error> {
        for index in self.value.copy_arrays(length, start, target)..array_count {
            let array = self.item(index);
            let range_length = target.len() / array_count;
            array.locate_error(check::length("", array.read_length("numbers", usize::MAX)?, length))?;
            array.copy_to(start, &mut target[index * range_length..][..range_length])?;
        }
        Ok(())
    }

    /// An array of at most `max_length` numbers.
    pub fn read_numbers(&self, max_length: usize) -> Result<Vec<f64>, I::Error> {
        let mut numbers = vec![0.0; self.read_length("numbers", max_length)?];
        self.copy_to(0, &mut numbers)?;
        Ok(numbers)
    }

    /// A vector of parameters.
    pub fn read_vector(&self) -> Result<Vec<f64>, I::Error> {
        self.read_numbers(MAX_VECTOR_LENGTH)
    }

    /// The order of a square matrix, and its entries in row-major order.
    pub fn read_square_matrix(&self) -> Result<(usize, Vec<f64>), I::Error> {
        let order = self.read_length("rows", MAX_MATRIX_ORDER)?;
        let mut entries = vec![0.0; order * order];
        self.copy_arrays_to(order, order, 0, &mut entries)?;
        Ok((order, entries))
    }

    /// A positive-definite matrix.
    pub fn read_matrix(&self) -> Result<PositiveDefinite, I::Error> {
        let (order, entries) = self.read_square_matrix()?;
        self.locate_error(PositiveDefinite::new("", order, &entries))
    }

    /// The positive-definite matrix of which this is the lower Cholesky factor.
    pub fn read_factor(&self) -> Result<PositiveDefinite, I::Error> {
        let (order, entries) = self.read_square_matrix()?;
        self.locate_error(PositiveDefinite::from_factor("", order, &entries))
    }
}
