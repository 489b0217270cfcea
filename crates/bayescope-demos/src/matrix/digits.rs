//! Images of digits, one in each row of a matrix: handwritten ones, and synthesized ones.

use bayescope::Rng;
use bayescope_scene::data::builtin::BuiltinDataset;
use bayescope_scene::{Dataset, Message};

pub const SYNTHESIZED_SIDE: usize = 12;
const HANDWRITTEN_PIXEL_COUNT: usize = 64;
const MAX_INTENSITY: f64 = 16.0;
const PIXEL_NAME: &str = "column.pixel";

/// The first 500 test images of Alpaydin and Kaynak (1998): a line for each, with a base-17 digit for each pixel.
pub static HANDWRITTEN: BuiltinDataset =
    crate::datasets::file_dataset!("digits", HANDWRITTEN_PIXEL_COUNT, decode_images);

/// The polyline of each digit in a box of 6 × 10 units. A vertex is `0xXY`, and y points down.
const POLYLINES: [&[u8]; 10] = [
    &[0x30, 0x11, 0x04, 0x07, 0x2a, 0x4a, 0x67, 0x63, 0x51, 0x30],
    &[0x12, 0x30, 0x3a],
    &[0x02, 0x20, 0x40, 0x62, 0x54, 0x0a, 0x6a],
    &[0x01, 0x30, 0x51, 0x53, 0x25, 0x66, 0x68, 0x4a, 0x09],
    &[0x4a, 0x40, 0x07, 0x67],
    &[0x60, 0x10, 0x05, 0x44, 0x66, 0x68, 0x4a, 0x09],
    &[0x50, 0x21, 0x05, 0x08, 0x2a, 0x5a, 0x67, 0x45, 0x06],
    &[0x00, 0x60, 0x2a],
    &[0x02, 0x20, 0x40, 0x62, 0x08, 0x2a, 0x4a, 0x68, 0x02],
    &[0x64, 0x25, 0x03, 0x10, 0x40, 0x62, 0x57, 0x2a],
];

fn decode_images(text: &str) -> Dataset {
    let mut columns = vec![Vec::new(); HANDWRITTEN_PIXEL_COUNT];
    for (index, intensity) in text.bytes().filter_map(|byte| char::from(byte).to_digit(17)).enumerate() {
        columns[index % HANDWRITTEN_PIXEL_COUNT].push(intensity.into());
    }
    let names = (1..=HANDWRITTEN_PIXEL_COUNT).map(|number| Message::numbers(PIXEL_NAME, &[number as f64]));
    Dataset::new(names.collect(), Vec::new(), columns)
}

pub fn is_handwritten(data: &Dataset) -> bool {
    data.names[0].key == PIXEL_NAME
}

/// Fills `pixels` with a random digit that has a random slant, width, position and pen.
pub fn synthesize_image(rng: &mut Rng, pixels: &mut [f64]) {
    let polyline = POLYLINES[(rng.bits() % 10) as usize];
    let center = (SYNTHESIZED_SIDE - 1) as f64 / 2.0;
    let [slant, stretch, shift, pen] = [0.08, 0.07, 0.15, 0.08].map(|deviation| deviation * rng.normal());
    let to_pixel_position = |&vertex: &u8| {
        let x = f64::from(vertex >> 4) - 3.0 + 0.18 * rng.normal();
        let y = f64::from(vertex & 15) - 5.0 + 0.18 * rng.normal();
        [center + shift + (1.05 + stretch) * x + slant * y, center + 0.9 * y]
    };
    let vertices: Vec<[f64; 2]> = polyline.iter().map(to_pixel_position).collect();
    for (index, pixel) in pixels.iter_mut().enumerate() {
        let point = [(index % SYNTHESIZED_SIDE) as f64, (index / SYNTHESIZED_SIDE) as f64];
        let distances = vertices.windows(2).map(|segment| compute_squared_distance(point, segment[0], segment[1]));
        let distance = distances.fold(f64::INFINITY, f64::min).sqrt();
        *pixel = libm::round(MAX_INTENSITY * (1.45 + pen - distance).clamp(0.0, 1.0));
    }
}

/// From `point` to the segment between `start` and `end`, which must differ.
fn compute_squared_distance(point: [f64; 2], start: [f64; 2], end: [f64; 2]) -> f64 {
    let ([x, y], [dx, dy]) = ([point[0] - start[0], point[1] - start[1]], [end[0] - start[0], end[1] - start[1]]);
    let fraction = ((x * dx + y * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
    (x - fraction * dx).powi(2) + (y - fraction * dy).powi(2)
}
