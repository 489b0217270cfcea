//! Reads the options that every model's `fit` takes.

use bayescope::plain::Names;
use wasm_bindgen::JsError;

use crate::input::{Field, Result};

/// Signed or unsigned, since JavaScript's bit operators give the first. Left out, it is a fresh one.
pub fn read_seed(seed: Field) -> Result<u32> {
    let Some(seed) = seed.into_optional() else {
        return getrandom::u32().map_err(|_| JsError::new("options.seed must be given where there is no randomness"));
    };
    let number = seed.read_number()?;
    let fits = number >= i32::MIN.into() && number <= u32::MAX.into() && number == number.floor();
    if fits { Ok(number as i64 as u32) } else { Err(seed.must_be("a 32-bit integer")) }
}

/// The index in `choices` of the option `name`, or 0 if it is left out.
pub fn read_optional_choice(options: &Field, name: &'static str, choices: Names) -> Result<usize> {
    options.get(name)?.into_optional().map_or(Ok(0), |field| field.read_choice(choices))
}
