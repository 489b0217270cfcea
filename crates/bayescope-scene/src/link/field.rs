//! The tagged fields of a version 2 link.

use super::bytes::{Reader, Writer};
use crate::demo::Demo;

/// The ids of the fields that are not parameters. They never change, and a new one takes the next number.
pub mod id {
    pub const LANGUAGE: u16 = 0;
    pub const STEP: u16 = 1;
    pub const BUILTIN_DATASET: u16 = 2;
    pub const COLUMN: u16 = 3;
    pub const COLUMN_NAME: u16 = 4;
    pub const CATEGORY_NAME: u16 = 5;
    pub const MISSING_DATA: u16 = 6;
    pub const INSERTED: u16 = 7;
    pub const REMOVED: u16 = 8;
    pub const PINNED_POSTERIOR: u16 = 9;
    /// The parameters and edits after this field are those of the pinned scene.
    pub const PINNED_STEP: u16 = 10;
    pub const EXERCISE: u16 = 11;
    pub const SUMMARY: u16 = 12;
    pub const LAST: u16 = SUMMARY;
}

const FIRST_PARAMETER_ID: u32 = 64;
const ID_COUNT: u32 = 1 << 13;

// A tag is `id << 3 | USER_SET | type`.
const ID_SHIFT: u16 = 3;
const USER_SET: u16 = 4;
const TYPE_MASK: u16 = 3;
const TYPE_NUMBER: u16 = 0;
const TYPE_LIST: u16 = 1;
const TYPE_TEXT: u16 = 2;

/// A field has either `numbers` or `text`.
#[derive(Default)]
pub struct Field<'a> {
    pub id: u16,
    pub is_user_set: bool,
    pub numbers: Vec<f64>,
    pub text: &'a str,
}

impl Field<'_> {
    pub fn from_numbers(id: u16, numbers: Vec<f64>) -> Self {
        Self { id, numbers, ..Self::default() }
    }

    pub fn is_known_to(&self, demo: &Demo) -> bool {
        self.id <= id::LAST || demo.parameters.iter().any(|parameter| compute_parameter_id(parameter.key.0) == self.id)
    }
}

/// The 32-bit FNV-1a hash.
const fn hash_text(text: &str) -> u32 {
    let mut hash = 0x811c_9dc5_u32;
    let mut index = 0;
    while index < text.len() {
        hash = (hash ^ text.as_bytes()[index] as u32).wrapping_mul(0x0100_0193);
        index += 1;
    }
    hash
}

pub const fn compute_parameter_id(key: &str) -> u16 {
    (FIRST_PARAMETER_ID + hash_text(key) % (ID_COUNT - FIRST_PARAMETER_ID)) as u16
}

/// The field id of each of `keys`. In a constant, it keeps the strings out of the engine.
pub const fn compute_parameter_ids<const N: usize>(keys: [&str; N]) -> [u16; N] {
    let mut ids = [0; N];
    let mut index = 0;
    while index < N {
        ids[index] = compute_parameter_id(keys[index]);
        index += 1;
    }
    ids
}

/// 16 bits: enough to find a column in its file, and too few to reveal its name.
pub fn hash_name(name: &str) -> u32 {
    hash_text(name) >> 16
}

impl Writer {
    pub fn write_field(&mut self, id: u16, numbers: &[f64]) {
        self.write_tagged_numbers(id << ID_SHIFT, numbers);
    }

    pub fn write_user_set_field(&mut self, id: u16, numbers: &[f64]) {
        self.write_tagged_numbers(id << ID_SHIFT | USER_SET, numbers);
    }

    pub fn write_text_field(&mut self, id: u16, text: &str) {
        self.write_tag(id << ID_SHIFT | TYPE_TEXT);
        self.write_string(text);
    }

    fn write_tagged_numbers(&mut self, tag: u16, numbers: &[f64]) {
        if let [number] = numbers {
            self.write_tag(tag | TYPE_NUMBER);
            self.write_number(*number);
        } else {
            self.write_tag(tag | TYPE_LIST);
            self.write_numbers(numbers);
        }
    }

    fn write_tag(&mut self, tag: u16) {
        self.0.extend(tag.to_le_bytes());
    }
}

/// Bounds the memory of a link that is all empty fields. A scene has at most about a hundred.
const MAX_FIELDS: usize = 4096;

pub fn read_fields(mut input: Reader<'_>) -> Option<Vec<Field<'_>>> {
    let mut fields = Vec::new();
    while !input.0.is_empty() && fields.len() < MAX_FIELDS {
        let tag = u16::from_le_bytes(input.0.split_off(..2)?.try_into().ok()?);
        let mut field = Field { id: tag >> ID_SHIFT, is_user_set: tag & USER_SET != 0, ..Field::default() };
        match tag & TYPE_MASK {
            TYPE_NUMBER if field.id == id::COLUMN => field.numbers.push(input.read_cell()?),
            TYPE_LIST if field.id == id::COLUMN => field.numbers = input.read_cells()?,
            TYPE_NUMBER => field.numbers.push(input.read_number()?),
            TYPE_LIST => field.numbers = input.read_numbers()?,
            TYPE_TEXT => field.text = input.read_string()?,
            _ => return None,
        }
        fields.push(field);
    }
    input.0.is_empty().then_some(fields)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hash_text_matches_the_fnv_1a_test_vectors() {
        assert_eq!(["", "a", "foobar"].map(hash_text), [0x811c_9dc5, 0xe40c_292c, 0xbf9c_f968]);
    }
}
