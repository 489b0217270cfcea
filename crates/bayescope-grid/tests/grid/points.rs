//! Histograms and images of points.

use bayescope_grid::{Bins, Colors, Dots, histogram, histogram_2d, rasterize_points};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::create_seeded_config;

#[test]
fn both_outer_edges_are_counted_and_nothing_beyond() {
    let values = [-0.1, 0.0, 0.05, 0.15, 0.3, 0.31, f64::NAN, f64::INFINITY];
    assert_eq!(histogram(&values, Bins::new(0.0, 0.3, 3)), [2.0, 1.0, 1.0]);
    assert_eq!(histogram(&values, Bins::new(0.3, 0.3, 2)), [0.0, 0.0]);
    let (x, y) = (Bins::new(0.0, 3.0, 3), Bins::new(2.0, 0.0, 2));
    assert_eq!(histogram_2d(&[2.5, 0.5, 0.5], &[1.5, 0.5, 3.0], x, y), [0.0, 0.0, 1.0, 1.0, 0.0, 0.0]);
}

fn rasterize_one_pixel(count: usize, colors: Colors) -> Vec<u8> {
    let centers = vec![0.5; count];
    let dots = Dots { xs: &centers, ys: &centers, colors, radius: 1.0, opacity: [0.5; 2] };
    rasterize_points(&dots, Bins::new(0.0, 1.0, 1), Bins::new(1.0, 0.0, 1))
}

#[test]
fn overlapping_dots_average_colors_and_accumulate_opacity() {
    assert_eq!(rasterize_one_pixel(1, Colors::Uniform(0x10_20_30)), [0x10, 0x20, 0x30, 128]);
    assert_eq!(rasterize_one_pixel(2, Colors::PerPoint(&[0x00c8_0000, 0x0064])), [100, 0, 50, 191]);
    assert_eq!(
        rasterize_one_pixel(2, Colors::ByLabel { labels: &[1, 9], palette: &[0, 0x00_ff_00] }),
        [0, 255, 0, 128]
    );
    assert_eq!(rasterize_one_pixel(70_000, Colors::Uniform(0xff_ff_ff)), [255; 4]);
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn opacity_matches_dots_painted_one_by_one(centers in vec((0..13_u8, 0..9_u8), 0..12), radius in 0.5..6.0_f32) {
        let (xs, ys): (Vec<f64>, Vec<f64>) = centers.iter().map(|&(x, y)| (f64::from(x), f64::from(y))).unzip();
        let dots = Dots { xs: &xs, ys: &ys, colors: Colors::Uniform(0), radius, opacity: [0.2; 2] };
        let image = rasterize_points(&dots, Bins::new(-0.5, 12.5, 13), Bins::new(-0.5, 8.5, 9));
        for (index, pixel) in image.chunks(4).enumerate() {
            let distances = xs.iter().zip(&ys).map(|(x, y)| (x - (index % 13) as f64).hypot(y - (index / 13) as f64));
            let coverage: f64 = distances.map(|distance| (f64::from(radius) + 0.5 - distance).clamp(0.0, 1.0)).sum();
            // Coverage is rounded to 1/16 of a dot, and is linear within one dot.
            prop_assert!((f64::from(pixel[3]) - 255.0 * (1.0 - 0.8_f64.powf(coverage))).abs() < 4.0);
        }
    }
}
