//! Rounding to short decimals, which are legible in an input and compact in a link.

/// Powers of ten are exact up to this one, so dividing by them rounds as parsing the decimal would.
pub(crate) const MAX_DECIMAL_PLACES: i32 = 22;

pub(crate) fn power_of_ten(exponent: i32) -> f64 {
    (0..exponent).fold(1.0, |power, _| power * 10.0)
}

/// Rounds to the largest power of ten that is at most `resolution`.
pub fn to_resolution(value: f64, resolution: f64) -> f64 {
    let decimal_places = -libm::log10(resolution).floor();
    if decimal_places.is_nan() || decimal_places.abs() > 300.0 {
        return value;
    }
    let power = power_of_ten(decimal_places.abs() as i32);
    let rounded =
        if decimal_places > 0.0 { libm::round(value * power) / power } else { libm::round(value / power) * power };
    // Adding zero turns −0 into 0.
    if rounded.is_finite() { rounded + 0.0 } else { value }
}

pub fn to_significant_digits(value: f64, digits: i32) -> f64 {
    to_resolution(value, value.abs() / power_of_ten(digits - 1))
}

/// The smallest of 1, 2 and 5 times a power of ten that is at least `min_step`.
pub(crate) fn up_to_nice_step(min_step: f64) -> f64 {
    let exponent = libm::log10(min_step).floor().clamp(-307.0, 308.0) as i32;
    let power = if exponent < 0 { power_of_ten(-exponent).recip() } else { power_of_ten(exponent) };
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= min_step).unwrap_or(10.0 * power)
}
