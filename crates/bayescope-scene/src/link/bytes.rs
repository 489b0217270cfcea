//! The lossless variable-length encodings of a link's integers, numbers and strings.

use crate::round::{MAX_DECIMAL_PLACES, power_of_ten};

/// A number's tag is its count of decimal places, or `RAW_TAG` if the eight bytes of an `f64` follow.
const TAG_COUNT: u64 = MAX_DECIMAL_PLACES as u64 + 2;
const RAW_TAG: u64 = TAG_COUNT - 1;

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    fn write_varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    fn write_count(&mut self, count: usize) {
        self.write_varint(count as u64);
    }

    pub fn write_number(&mut self, value: f64) {
        let mut power = 1.0;
        for decimal_places in 0..RAW_TAG {
            let digits = libm::round(value.abs() * power);
            if digits >= 1e15 {
                break;
            }
            if digits / power == value.abs() {
                return self.write_varint(
                    (digits as u64 * 2 + u64::from(value.is_sign_negative())) * TAG_COUNT + decimal_places,
                );
            }
            power *= 10.0;
        }
        self.write_varint(RAW_TAG);
        self.0.extend(value.to_le_bytes());
    }

    pub fn write_numbers(&mut self, values: &[f64]) {
        self.write_count(values.len());
        for &value in values {
            self.write_number(value);
        }
    }

    pub fn write_string(&mut self, text: &str) {
        self.write_count(text.len());
        self.0.extend(text.as_bytes());
    }
}

/// Every method returns `None` for bytes that a [`Writer`] cannot have written.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn read_varint(&mut self) -> Option<u64> {
        let mut value = 0;
        for shift in (0..63).step_by(7) {
            let byte = *self.0.split_off_first()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
        }
        None
    }

    pub fn read_bounded(&mut self, max: usize) -> Option<usize> {
        self.read_varint().filter(|&value| value <= max as u64).map(|value| value as usize)
    }

    /// A count of items that follow. Each takes at least one byte, which bounds what a link can allocate.
    pub fn read_count(&mut self) -> Option<usize> {
        self.read_bounded(self.0.len())
    }

    pub fn read_number(&mut self) -> Option<f64> {
        self.read_cell().filter(|value| value.is_finite())
    }

    /// A number of a dataset, whose schema decides whether it may be NaN.
    pub fn read_cell(&mut self) -> Option<f64> {
        let code = self.read_varint()?;
        if code % TAG_COUNT == RAW_TAG {
            return Some(f64::from_le_bytes(self.0.split_off(..8)?.try_into().ok()?));
        }
        let signed = code / TAG_COUNT;
        let magnitude = (signed / 2) as f64 / power_of_ten((code % TAG_COUNT) as i32);
        Some(if signed % 2 == 1 { -magnitude } else { magnitude })
    }

    pub fn read_numbers(&mut self) -> Option<Vec<f64>> {
        self.read_cells().filter(|values| values.iter().all(|value| value.is_finite()))
    }

    pub fn read_cells(&mut self) -> Option<Vec<f64>> {
        let mut numbers = Vec::new();
        for _ in 0..self.read_count()? {
            numbers.push(self.read_cell()?);
        }
        Some(numbers)
    }

    pub fn read_string(&mut self) -> Option<&'a str> {
        let length = self.read_count()?;
        str::from_utf8(self.0.split_off(..length)?).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_finite_number_round_trips_exactly() {
        let mut rng = crate::random::auxiliary_rng(1);
        let mut values = vec![0.0, -0.0, 0.1, 1e-22, 1e15, 5e-324, f64::MAX, 0.1 + 0.2];
        for _ in 0..5000 {
            values.push(f64::from_bits(rng.bits()));
            values.push(format!("{}e{}", rng.bits() as i32, (rng.bits() % 40) as i32 - 30).parse().unwrap());
        }
        values.retain(|value| value.is_finite());
        let mut writer = Writer::default();
        writer.write_numbers(&values);
        let decoded = Reader(&writer.0).read_numbers().unwrap();
        assert!(decoded.iter().map(|value| value.to_bits()).eq(values.iter().map(|value| value.to_bits())));
    }
}
