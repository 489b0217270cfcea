//! Rasterizes into an RGBA image more points than a canvas could draw individually.
//!
//! Points are first summed by pixel, so the cost of the dots themselves is bounded by the image's size.

use wide::{f32x4, i32x4};

use crate::Bins;
use crate::histogram::find_cell_index;

/// A pixel sums its points in four 16-bit fields (blue, green, red, count), which overflow beyond this many.
const MAX_POINTS_PER_PIXEL: u64 = 256;
const ONE_POINT: u64 = 1 << 48;
/// Opacity is looked up by the number of dots that cover a pixel, in steps of 1/16.
const STEPS_PER_DOT: f32 = 16.0;
const OPACITY_STEPS: usize = 4096;
const MAX_RADIUS: f32 = 32.0;

/// Colors are `0xRRGGBB`. Where dots overlap, they are averaged.
#[derive(Clone, Copy, Debug)]
pub enum Colors<'a> {
    Uniform(u32),
    /// A point whose label is not in the palette is left out.
    ByLabel {
        labels: &'a [u8],
        palette: &'a [u32],
    },
    PerPoint(&'a [u32]),
}

#[derive(Clone, Copy, Debug)]
pub struct Dots<'a> {
    pub xs: &'a [f64],
    pub ys: &'a [f64],
    pub colors: Colors<'a>,
    /// In pixels, at most 32.
    pub radius: f32,
    /// Of the first dot on a pixel, and of each subsequent one, from 0 to 1. A lower second value keeps an isolated point
    /// visible without saturating dense regions.
    pub opacity: [f64; 2],
}

/// An image with a pixel for each of the bins, as `ImageData` takes it: RGBA, not premultiplied. For the usual
/// orientation, run `rows` from the top of the window to its bottom.
pub fn rasterize_points(dots: &Dots, columns: Bins, rows: Bins) -> Vec<u8> {
    let (width, height) = (columns.count(), rows.count());
    let sums = sum_by_pixel(dots, &columns, &rows);
    let radius = dots.radius.clamp(0.5, MAX_RADIUS);
    let margin_pixels = (radius - 0.5).ceil() as usize;
    let kernel_width = 2 * margin_pixels + 1;
    let kernel = build_disc_kernel(radius, margin_pixels);
    let opacities = build_opacity_table(dots.opacity);

    // Only the rows that a dot can cover are kept, in a ring buffer, with a margin on both sides.
    let padded_width = width + 2 * margin_pixels;
    let mut ring_buffer = vec![f32x4::ZERO; kernel_width * padded_width];
    let mut image = vec![[0; 4]; width * height];
    let mut dirty_ranges = vec![(padded_width, 0); kernel_width];
    for row in 0..height + margin_pixels {
        let sums = sums.get(row * width..(row + 1) * width).unwrap_or_default();
        let mut occupied = sums.iter().enumerate().filter(|&(_, &sum)| sum != 0).map(|(column, _)| column);
        if let Some(first) = occupied.next() {
            let occupied: Vec<usize> = [first].into_iter().chain(occupied).collect();
            for (offset, weights) in kernel.chunks_exact(kernel_width).enumerate() {
                let slot = (row + offset) % kernel_width;
                let target = &mut ring_buffer[slot * padded_width..][..padded_width];
                for &column in &occupied {
                    let sum = unpack_sums(sums[column]);
                    for (pixel, &weight) in target[column..].iter_mut().zip(weights) {
                        *pixel += sum * weight;
                    }
                }
                dirty_ranges[slot] = (
                    dirty_ranges[slot].0.min(first),
                    dirty_ranges[slot].1.max(occupied[occupied.len() - 1] + kernel_width),
                );
            }
        }
        let slot = row % kernel_width;
        let (start, end) = std::mem::replace(&mut dirty_ranges[slot], (padded_width, 0));
        for column in start..end {
            let sum = std::mem::take(&mut ring_buffer[slot * padded_width + column]);
            if row >= margin_pixels
                && (margin_pixels..width + margin_pixels).contains(&column)
                && sum.as_array()[3] > 0.0
            {
                image[(row - margin_pixels) * width + column - margin_pixels] = resolve_pixel(sum, &opacities);
            }
        }
    }
    image.into_flattened()
}

fn sum_by_pixel(dots: &Dots, columns: &Bins, rows: &Bins) -> Vec<u64> {
    let mut sums = vec![0; columns.count() * rows.count()];
    for (index, (&x, &y)) in dots.xs.iter().zip(dots.ys).enumerate() {
        let color = match &dots.colors {
            Colors::Uniform(color) => Some(color),
            Colors::ByLabel { labels, palette } => labels.get(index).and_then(|&label| palette.get(label as usize)),
            Colors::PerPoint(colors) => colors.get(index),
        };
        if let (Some(pixel), Some(&color)) = (find_cell_index([x, y], columns, rows), color)
            && sums[pixel] < MAX_POINTS_PER_PIXEL * ONE_POINT
        {
            let color = u64::from(color);
            sums[pixel] += ONE_POINT | (color & 0xff_0000) << 16 | (color & 0xff00) << 8 | color & 0xff;
        }
    }
    sums
}

/// Red, green, blue, count.
fn unpack_sums(sum: u64) -> f32x4 {
    f32x4::from_i32x4(i32x4::from([32, 16, 0, 48].map(|shift| i32::from((sum >> shift) as u16))))
}

fn resolve_pixel(sum: f32x4, opacities: &[u8]) -> [u8; 4] {
    let coverage = sum.as_array()[3];
    let [red, green, blue, _] = (sum / coverage).fast_round_int().to_array();
    [red as u8, green as u8, blue as u8, opacities[((coverage * STEPS_PER_DOT + 0.5) as usize).min(OPACITY_STEPS - 1)]]
}

/// The fraction of each pixel that a dot covers, antialiased over one pixel.
fn build_disc_kernel(radius: f32, margin_pixels: usize) -> Vec<f32> {
    let kernel_width = 2 * margin_pixels + 1;
    let compute_coverage = |index: usize| {
        let (dx, dy) = ((index % kernel_width).abs_diff(margin_pixels), (index / kernel_width).abs_diff(margin_pixels));
        (radius + 0.5 - ((dx * dx + dy * dy) as f32).sqrt()).clamp(0.0, 1.0)
    };
    (0..kernel_width * kernel_width).map(compute_coverage).collect()
}

fn build_opacity_table([first, subsequent]: [f64; 2]) -> Vec<u8> {
    let steps = STEPS_PER_DOT as usize;
    let mut transmittance = vec![1.0; OPACITY_STEPS];
    for step in 1..OPACITY_STEPS {
        transmittance[step] = match step.checked_sub(steps) {
            Some(one_dot_fewer) => transmittance[one_dot_fewer] * (1.0 - subsequent),
            None => 1.0 - first * step as f64 / steps as f64,
        };
    }
    transmittance.iter().map(|transmittance| (255.5 - 255.0 * transmittance) as u8).collect()
}
